//! Loads, stores and fetches: to local RAM, to the registers on the local bus, or through the gateway.
//!
//! Each takes the time at which its instruction could run and returns the time at which it did, less any
//! [`super::slack`], or `None` if the processor is kept off the bus and must try again.

use super::control::FLAGS;
use super::datapath;
use super::decode::Instruction;
use super::pipeline::{CROWDED, INDEXING, MEMORY_LATENCY};
use super::table::{DEFINITIONS, Definition, Op};
use super::wire::constant;
use super::{Delayed, Host, Risc, Unit, Watched};
use crate::bus::map::ADDRESS_MASK;
use crate::clock::Tick;
use crate::state::fields;

pub const PC_MASK: u32 = ADDRESS_MASK & !1;

/// A jump asks for its target this long before the target could run from local RAM (PREFETCH.NET).
const JUMP_LEAD: Tick = 3;
/// The queue asks for the next long as it takes one in, which is this long before that one's first word runs.
const PREFETCH_LEAD: Tick = 2;

/// A load, store or fetch beyond the gateway.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// When the instruction runs.
    pub now: Tick,
    pub address: u32,
    /// 1, 2, 4 or 8.
    pub bytes: u32,
}

/// When the bus served a [`Request`].
#[derive(Clone, Copy)]
pub(crate) struct Served {
    /// The gateway can take another request.
    pub gateway_free: Tick,
    /// An instruction can use what was read.
    pub data_ready: Tick,
    /// The transfer's last tick on Tom's bus.
    pub bus_left: Tick,
}

/// The prefetch queue, while code comes from beyond the gateway.
#[derive(Clone, Copy, Default)]
pub struct Fetched {
    address: u32,
    /// The long at that address, and the next, which may still be on its way.
    longs: [u32; 2],
}

fields!(Fetched { address, longs });

/// One load or store.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: u32,
    pub bytes: u32,
    pub indexed: bool,
}

impl Access {
    #[inline(always)]
    fn of<const OP: usize>(risc: &mut Risc, instruction: &Instruction) -> Self {
        let Definition { op, form, .. } = DEFINITIONS[OP];
        let bytes = match op {
            Op::Loadb | Op::Storeb => 1,
            Op::Loadw | Op::Storew => 2,
            Op::Loadp | Op::Storep => 8,
            _ => 4,
        };
        let address = datapath::address::<_, OP>(risc, instruction).0 as u32;
        Self { address, bytes, indexed: form.base().is_some() }
    }

    fn request(self, now: Tick) -> Request {
        let now = now + if self.indexed { INDEXING.into() } else { 0 };
        Request { now, address: self.address, bytes: self.bytes }
    }
}

#[inline(always)]
pub fn load<H: Host, const OP: usize>(
    host: &mut H,
    instruction: &Instruction,
    mut now: Tick,
) -> Option<Tick> {
    let risc = host.risc();
    let (access, core) = (Access::of::<OP>(risc, instruction), &mut risc.core);
    let waited = core.late.next_load > now;
    if waited {
        now = core.late.settle(&mut core.registers, instruction.awaits, core.late.next_load);
    }
    host.see(Watched::Access(access, None, now));
    let risc = host.risc();
    if H::UNIT.ram_offset(access.address).is_some() {
        return risc.run_plain::<OP>(H::UNIT, instruction, now).map(|()| now);
    }
    (risc.pc, risc.reached_out) = (instruction.address, true);
    // On the chip an unaligned load returns some bytes that were left on the bus. Rounding down is a guess.
    let request = Access { address: access.address & !(access.bytes - 1), ..access }.request(now);
    if H::UNIT.is_local(access.address) {
        load_register(host, instruction, request.now, access.address & !3);
        return Some(now);
    }
    let prospect = risc.slack.prospect(H::UNIT, &risc.ram, instruction, waited);
    if host.is_at_hand(request, false) {
        let (phrase, served) = host.load_ram(request);
        host.risc().receive(instruction, request, phrase, served);
    } else {
        load_slowly(host, instruction, request)?;
    }
    Some(prospect.settle(host.risc().core.late.landings(), now))
}

#[inline(never)]
fn load_register<H: Host>(host: &mut H, instruction: &Instruction, now: Tick, address: u32) {
    let value = match address == H::UNIT.registers() + FLAGS {
        true => host.risc().read_register(FLAGS),
        false => host.load_local(now, address),
    };
    host.risc().core.registers[usize::from(instruction.target & 63)] = value;
}

#[cold]
#[inline(never)]
fn load_slowly<H: Host>(host: &mut H, instruction: &Instruction, request: Request) -> Option<()> {
    let (phrase, served) = host.load(request, false)?;
    host.risc().receive(instruction, request, phrase, served);
    Some(())
}

impl Risc {
    #[inline(always)]
    fn receive(&mut self, load: &Instruction, request: Request, phrase: u64, served: Served) {
        let value = (phrase << (8 * (request.address & 7)) >> (64 - 8 * request.bytes)) as u32;
        // Every load from outside changes the high long (Tom bug 16).
        self.core.high_data = (phrase >> 32) as u32;
        self.core.late.load(&mut self.core.registers, load.target & 63, value, served);
    }
}

#[inline(always)]
pub fn store_register<H: Host, const OP: usize>(
    host: &mut H,
    instruction: &Instruction,
    mut now: Tick,
) -> Option<Tick> {
    let risc = host.risc();
    let (access, core) = (Access::of::<OP>(risc, instruction), &mut risc.core);
    let waited = core.late.next_store > now;
    if waited {
        // It reads two registers, so it cannot run in the tick in which another is written.
        let clashes = core.late.next_store == now + 1 && instruction.target & CROWDED != 0;
        now = core.late.next_store + Tick::from(clashes);
        now = core.late.settle(&mut core.registers, instruction.awaits, now);
    }
    let value = core.registers[usize::from(instruction.target & 63)];
    let next = match waited {
        true => risc.slack.prospect(H::UNIT, &risc.ram, instruction, true).settle([0; 2], now),
        false => now,
    };
    store(host, instruction.address, access, value, now).map(|()| next)
}

/// `from` is the address of the instruction.
#[inline(always)]
pub fn store<H: Host>(host: &mut H, from: u32, access: Access, value: u32, now: Tick) -> Option<()> {
    host.see(Watched::Access(access, Some(value), now));
    match datapath::store(host.risc(), H::UNIT, constant(access.address), constant(value)) {
        None => store_far(host, from, access.request(now), value),
        done => done,
    }
}

#[inline(always)]
fn store_far<H: Host>(host: &mut H, from: u32, request: Request, value: u32) -> Option<()> {
    let Request { now, address, bytes } = request;
    let risc = host.risc();
    risc.pc = from;
    // The data is repeated across the bus, so an unaligned store fills each byte from the lane that an aligned one
    // would use.
    let phrase = match bytes {
        1 => u64::from(value as u8) * 0x0101_0101_0101_0101,
        2 => u64::from(value as u16) * 0x0001_0001_0001_0001,
        4 => u64::from(value) * 0x0000_0001_0000_0001,
        _ => u64::from(risc.core.high_data) << 32 | u64::from(value),
    };
    if H::UNIT.is_local(address) {
        store_local(host, now, address & !3, value);
        return Some(());
    }
    let served = if H::UNIT == Unit::Dsp && bytes == 4 && address & 3 != 0 {
        store_halves(host, request, value)?
    } else if host.is_at_hand(request, true) {
        host.store_ram(request, phrase)
    } else {
        host.store(request, phrase)?
    };
    let core = &mut host.risc().core;
    core.late.occupy_gateway(served);
    core.count_store();
    Some(())
}

/// To a register, or to a long of local RAM that somebody must hear of.
#[inline(always)]
fn store_local<H: Host>(host: &mut H, now: Tick, address: u32, value: u32) {
    let risc = host.risc();
    if let Some(offset) = H::UNIT.ram_offset(address) {
        if risc.ram.long(offset) == value {
            return;
        }
        let watchers = risc.ram.take_watchers(offset);
        if watchers != 0 {
            host.warn(now, watchers);
        }
        host.risc().write_ram(offset, value);
    } else if address == H::UNIT.registers() + FLAGS {
        risc.flags_store = Some(Delayed { value, time: now + Tick::from(MEMORY_LATENCY) });
        risc.alert();
    } else {
        host.store_local(now, address, value);
    }
    host.risc().core.count_store();
}

/// Jerry's bus is 16 bits wide, and it sets address bit 1 for a long's second word (JMEM.NET).
#[cold]
fn store_halves<H: Host>(host: &mut H, request: Request, value: u32) -> Option<Served> {
    let half = |host: &mut H, address: u32, word: u16| {
        host.store(Request { address, bytes: 2, ..request }, u64::from(word) * 0x0001_0001_0001_0001)
    };
    let first = half(host, request.address, (value >> 16) as u16)?;
    host.risc().core.late.occupy_gateway(first);
    half(host, request.address | 2, value as u16)
}

/// A word of the instruction stream.
#[inline(always)]
pub fn fetch<H: Host>(host: &mut H, address: u32, now: Tick) -> Option<(u16, Tick)> {
    match H::UNIT.ram_offset(address) {
        Some(offset) => Some((host.risc().ram.word(offset), now)),
        None => fetch_far(host, address & PC_MASK, now),
    }
}

/// The two words after a MOVEI, of which the first is the low one, when they are not both in local RAM.
#[inline(never)]
pub fn operand<H: Host>(host: &mut H, movei: &Instruction, now: Tick) -> Option<(u32, Tick)> {
    let (low, now) = fetch(host, movei.address + 2, now)?;
    let (high, now) = fetch(host, movei.address + 4, now)?;
    let core = &mut host.risc().core;
    Some((u32::from(high) << 16 | u32::from(low), core.late.settle(&mut core.registers, movei.awaits, now)))
}

/// The queue is always a long ahead. So a load or store in main RAM's code waits for the gateway, but then finds
/// the bus already granted.
#[inline(never)]
fn fetch_far<H: Host>(host: &mut H, word_address: u32, mut now: Tick) -> Option<(u16, Tick)> {
    let address = word_address & !3;
    host.risc().reached_out = true;
    let after = |address: u32| address.wrapping_add(4) & ADDRESS_MASK;
    let long = match host.risc().fetched {
        Some(fetched) if fetched.address == address => fetched.longs[0],
        _ if H::UNIT.is_local(address) => {
            host.risc().fetched = None;
            host.load_local(now, address)
        }
        last => {
            let long = match last {
                Some(fetched) if after(fetched.address) == address => fetched.longs[1],
                _ => prefetch(host, address, now.saturating_sub(JUMP_LEAD))?,
            };
            now = now.max(host.risc().core.late.code_ready);
            let next = prefetch(host, after(address), now.saturating_sub(PREFETCH_LEAD))?;
            host.risc().fetched = Some(Fetched { address, longs: [long, next] });
            long
        }
    };
    Some(((long >> (16 - 8 * (word_address & 2))) as u16, now))
}

fn prefetch<H: Host>(host: &mut H, address: u32, now: Tick) -> Option<u32> {
    let request = Request { now, address, bytes: 4 };
    let (phrase, served) =
        if host.is_at_hand(request, false) { host.load_ram(request) } else { host.load(request, true)? };
    let late = &mut host.risc().core.late;
    late.occupy_gateway(served);
    late.code_ready = served.data_ready;
    Some((phrase >> (32 - 8 * (address & 4))) as u32)
}
