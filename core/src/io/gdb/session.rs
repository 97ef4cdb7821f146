//! One client's conversation. `gdbstub` answers its packets. They are framed here first, because that gives up at
//! the first bad one, and because the user at the window can halt and resume the machine behind gdb's back.

use std::convert::Infallible;

use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as Machine;
use gdbstub::stub::{GdbStub, SingleThreadStopReason as StopReason};
use gdbstub::target::ext::base::reverse_exec::ReplayLogPosition;
use gdbstub::target::ext::breakpoints::WatchKind;

use crate::Jaguar;
use crate::debug::{Event, Owner, Processor, Reason, Stop, Trigger};

const LONGEST_PACKET: usize = 4096;
const INTERRUPT: u8 = 3;
const STOPPED: &[u8] = b"T05thread:1;";
const REFUSED: &[u8] = b"E01";
const NO_ACKNOWLEDGEMENTS: &[u8] = b"QStartNoAckMode";

#[derive(Default)]
struct Outbox(Vec<u8>);

impl Connection for Outbox {
    type Error = Infallible;

    fn write(&mut self, byte: u8) -> Result<(), Infallible> {
        self.0.push(byte);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}

type Protocol = Machine<'static, Jaguar, Outbox>;

#[derive(Default)]
pub struct Session {
    pub bytes_heard: usize,
    /// It is made afresh after an error.
    protocol: Option<Protocol>,
    /// The packet that is coming in, from its `$`.
    packet: Vec<u8>,
    reply: Vec<u8>,
    is_attached: bool,
    is_over: bool,
    is_unacknowledged: bool,
    /// The serial of the last halt that gdb was told of.
    told: Option<u64>,
}

fn framed(body: &[u8]) -> Vec<u8> {
    let sum = body.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte));
    [b"$", body, format!("#{sum:02x}").as_bytes()].concat()
}

fn outbox(protocol: &mut Protocol) -> &mut Vec<u8> {
    match protocol {
        Machine::Idle(inner) => &mut inner.borrow_conn().0,
        Machine::Running(inner) => &mut inner.borrow_conn().0,
        Machine::CtrlCInterrupt(inner) => &mut inner.borrow_conn().0,
        Machine::Disconnected(inner) => &mut inner.borrow_conn().0,
    }
}

fn feed(protocol: Protocol, body: &[u8], jaguar: &mut Jaguar) -> Option<Protocol> {
    framed(body).into_iter().try_fold(protocol, |protocol, byte| match protocol {
        Machine::Idle(inner) => inner.incoming_data(jaguar, byte).ok(),
        Machine::Running(inner) => inner.incoming_data(jaguar, byte).ok(),
        other => Some(other),
    })
}

impl Session {
    /// Whether it has sent a whole packet, and so is a debugger.
    pub fn is_attached(&self) -> bool {
        self.is_attached
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Takes bytes from the client, and gives those for it.
    pub fn hear(&mut self, bytes: &[u8], jaguar: &mut Jaguar) -> Vec<u8> {
        self.bytes_heard += bytes.len();
        self.report_stop(jaguar);
        for &byte in bytes {
            match byte {
                _ if self.is_over => break,
                b'$' => self.packet = vec![byte],
                _ if !self.packet.is_empty() => self.extend_packet(byte, jaguar),
                INTERRUPT if self.is_attached => jaguar.halt_now(Owner::Gdb),
                b'+' | b'-' | INTERRUPT => {}
                // Such as a web page's request, whose body could hold packets.
                _ => self.is_over = !self.is_attached,
            }
        }
        self.report_stop(jaguar);
        std::mem::take(&mut self.reply)
    }

    fn extend_packet(&mut self, byte: u8, jaguar: &mut Jaguar) {
        self.packet.push(byte);
        let is_whole = matches!(self.packet[..], [.., b'#', _, _]);
        if is_whole {
            let packet = std::mem::take(&mut self.packet);
            let (body, sum) = packet[1..].split_at(packet.len() - 4);
            match framed(body).ends_with(&sum.to_ascii_lowercase()) {
                true => self.answer(body, jaguar),
                false if self.is_unacknowledged => self.say(REFUSED),
                false => self.reply.push(b'-'),
            }
        } else if self.packet.len() > LONGEST_PACKET {
            self.packet.clear();
            self.say(REFUSED);
        }
    }

    fn say(&mut self, body: &[u8]) {
        self.reply.extend((!self.is_unacknowledged).then_some(b'+'));
        self.reply.extend(framed(body));
    }

    fn answer(&mut self, body: &[u8], jaguar: &mut Jaguar) {
        if !std::mem::replace(&mut self.is_attached, true) {
            jaguar.debugger().set_present(Owner::Gdb, true);
            jaguar.halt_now(Owner::Gdb);
            self.told = serial(jaguar);
        }
        let moves =
            matches!(body, [b'c' | b'C' | b's' | b'S', ..] | b"bc" | b"bs") || body.starts_with(b"vCont;");
        // A verdict on a halt that the user has since left for another is dropped.
        if body == b"?" || moves && serial(jaguar).is_some_and(|serial| Some(serial) != self.told) {
            self.told = serial(jaguar);
            return self.say(STOPPED);
        }
        if is_short_write(body) {
            return self.say(REFUSED);
        }
        // `gdbstub` takes this only with a list of features.
        let body = if body == b"qSupported" { b"qSupported:multiprocess-" } else { body };
        let protocol = self.protocol.take().or_else(|| self.start(jaguar));
        self.protocol = protocol.and_then(|protocol| feed(protocol, body, jaguar));
        match &mut self.protocol {
            Some(protocol) => self.reply.append(outbox(protocol)),
            None => self.say(REFUSED),
        }
        self.is_unacknowledged |= body == NO_ACKNOWLEDGEMENTS;
        self.is_over = matches!(self.protocol, Some(Machine::Disconnected(_)));
        if body.starts_with(b"qRcmd") {
            self.told = serial(jaguar);
        }
    }

    fn start(&self, jaguar: &mut Jaguar) -> Option<Protocol> {
        let stub = GdbStub::builder(Outbox::default()).packet_buffer_size(LONGEST_PACKET).build().ok()?;
        let mut protocol = stub.run_state_machine(jaguar).ok()?;
        if self.is_unacknowledged {
            protocol = feed(protocol, NO_ACKNOWLEDGEMENTS, jaguar)?;
            outbox(&mut protocol).clear();
        }
        Some(protocol)
    }

    fn report_stop(&mut self, jaguar: &mut Jaguar) {
        let Some(stop) = jaguar.stop().cloned() else { return };
        let Some(Machine::Running(running)) = self.protocol.take_if(|it| matches!(it, Machine::Running(_)))
        else {
            return;
        };
        // gdb knows only of the 68000 and of its own breakpoints, so the rest goes to its console in words.
        let is_elsewhere = matches!(stop.reason, Reason::Breakpoint(_, Event::Accessed(_, None)));
        if stop.owner == Owner::User || stop.processor != Processor::Cpu || is_elsewhere {
            let text = stop.describe(&jaguar.inspect()) + "\n";
            let digits: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
            self.reply.extend(framed(format!("O{digits}").as_bytes()));
        }
        self.told = Some(stop.serial);
        let reason = reason(&stop, jaguar);
        self.protocol = running.report_stop(jaguar, reason).ok();
        self.protocol.iter_mut().for_each(|protocol| self.reply.append(outbox(protocol)));
    }
}

/// `gdbstub` would write what there is, whatever length the packet gives.
fn is_short_write(body: &[u8]) -> bool {
    let parts =
        str::from_utf8(body).ok().and_then(|text| text.strip_prefix('M')?.split_once(',')?.1.split_once(':'));
    parts.is_some_and(|(length, digits)| usize::from_str_radix(length, 16) != Ok(digits.len() / 2))
}

fn serial(jaguar: &Jaguar) -> Option<u64> {
    jaguar.stop().map(|stop| stop.serial)
}

fn reason(stop: &Stop, jaguar: &mut Jaguar) -> StopReason<u32> {
    let signal = |signal| StopReason::SignalWithThread { tid: (), signal };
    let list = jaguar.debugger().breakpoints().list();
    let own =
        |id| list.iter().find(|each| each.id == id && each.owner == Owner::Gdb).map(|each| &each.trigger);
    match stop.reason {
        Reason::Request => signal(Signal::SIGINT),
        Reason::NoHistory => StopReason::ReplayLog { tid: None, pos: ReplayLogPosition::Begin },
        Reason::Breakpoint(id, _) => match own(id) {
            Some(Trigger::Memory { range, reads, writes, .. }) => {
                let kind = match (reads, writes) {
                    (true, true) => WatchKind::ReadWrite,
                    (true, false) => WatchKind::Read,
                    _ => WatchKind::Write,
                };
                StopReason::Watch { tid: (), kind, addr: range.start }
            }
            Some(_) => StopReason::SwBreak(()),
            None => signal(Signal::SIGTRAP),
        },
        Reason::Entry | Reason::Step => signal(Signal::SIGTRAP),
    }
}
