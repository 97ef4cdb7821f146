//! Who runs when. Time passes in slices, which end at the next event and last at most a line. In each,
//! the processors take a turn, the busy ones before those that wait, and nobody is ever rewound.

use super::board::{Board, Roms, gpu_source};
use super::contention::Contention;
use super::cpu_view::CpuView;
use super::risc_view::{Pulses, RiscView};
use super::sharing::{Lap, Processor, Sharing};
use crate::boot::Start;
use crate::bus::map::RAM_SIZE;
use crate::cart::Rom;
use crate::clock::{NEVER, Region, Tick};
use crate::debug::{Chip, Faults, Hooks, Lent, Sight, Tapped};
use crate::m68k::M68k;
use crate::risc::{self, Interpreter, Unit};
use crate::state::fields;
use crate::tom::blitter::Blitter;
use crate::tom::detail::Detail;
use crate::tom::interrupts::Source;
use crate::tom::video::Screen;

/// An NTSC line, or a PAL one. The object processor's next start usually ends a slice just before this would.
const LONGEST_SLICE: Tick = 1702;
/// After a handshake, a slice lasts as long as the time since it, and at least this. So a reply is late by a
/// fraction of its own delay, and a lone handshake costs six slices.
const SHORTEST_SLICE: Tick = 32;

#[derive(Default)]
pub struct Slice {
    /// Every chip has reached this time.
    pub start: Tick,
    /// While the slice runs this can come sooner, never later.
    pub end: Tick,
    last_handshake: Tick,
    /// When Tom's timer next interrupts the 68000.
    next_timer: Tick,
    /// By [`Processor`]: it changed something in the last slice, and so is not just waiting.
    busy: [bool; 3],
}

fields!(Slice { start, last_handshake, next_timer, busy });

impl Slice {
    pub fn is_plausible(&self) -> bool {
        self.last_handshake < self.start + Region::Pal.ticks_per_frame()
    }
}

/// The whole machine.
pub struct System {
    pub board: Board,
    pub blitter: Blitter,
    /// Taken out while it runs.
    pub cpu: Option<Box<M68k>>,
    pub slice: Slice,
    pub sharing: Sharing,
    pub contention: Contention,
    pub pulses: [Pulses; 2],

    // What follows is not part of a state.
    pub screen: Screen,
    pub detail: Option<Box<Detail>>,
    pub tuned: bool,
    /// Taken out while their processor runs.
    pub interpreters: [Option<Box<Interpreter>>; 2],
    pub cpu_deadline: Tick,
    pub cpu_stored: bool,
    pub laps: [Lap; 3],
    pub faults: Faults,
}

impl System {
    pub fn new(cart: Rom, region: Region) -> Self {
        let ram = vec![0; RAM_SIZE].try_into().expect("the length is the array's");
        Self {
            screen: Screen::new(region),
            board: Board::new(ram, Roms::new(cart), region),
            blitter: Blitter::default(),
            cpu: Some(Box::new(M68k::new(0, 0))),
            slice: Slice { next_timer: NEVER, ..Slice::default() },
            sharing: Sharing::new(),
            contention: Contention::default(),
            pulses: Default::default(),
            detail: None,
            tuned: true,
            interpreters: Unit::ALL.map(|unit| Some(Box::new(Interpreter::new(unit)))),
            cpu_deadline: 0,
            cpu_stored: false,
            laps: Default::default(),
            faults: Faults::default(),
        }
    }

    /// Makes every chip new. Main RAM and the saves keep their contents, and stay where they are.
    pub fn power_cycle(&mut self, region: Region) {
        let mut fresh = Self::new(Rom::new(Vec::new()), region);
        std::mem::swap(&mut fresh.board.ram, &mut self.board.ram);
        std::mem::swap(&mut fresh.board.roms, &mut self.board.roms);
        fresh.board.jerry.eeprom.bytes_mut().copy_from_slice(self.board.jerry.eeprom.bytes());
        fresh.board.jerry.ports.plug(self.board.jerry.ports.devices());
        std::mem::swap(&mut fresh.interpreters, &mut self.interpreters);
        fresh.board.cd = self.board.cd.take();
        fresh.board.cd.iter_mut().for_each(|cd| cd.power_cycle(region));
        fresh.tuned = self.tuned;
        fresh.adopt_detail(self.detail.take());
        *self = fresh;
    }

    pub fn start(&mut self, start: Start) {
        let mut cpu = M68k::new(start.entry, start.stack);
        cpu.set_sr(start.status);
        self.cpu = Some(Box::new(cpu));
        for (risc, registers) in self.board.riscs.iter_mut().zip(start.risc_registers) {
            risc.set_registers(registers);
        }
        self.board.schedule_changed = false;
    }

    fn next_event(&self) -> Tick {
        let real = self.board.video.next_event().min(self.board.jerry.next_cpu_event());
        self.board.gear.machine(real).min(self.slice.next_timer)
    }

    /// Two processors have talked: each should see the other's next move soon.
    pub fn handshake(&mut self, now: Tick) {
        self.slice.last_handshake = self.slice.last_handshake.max(now);
        self.cut_slice(now + SHORTEST_SLICE);
    }

    fn cut_slice(&mut self, end: Tick) {
        if end < self.slice.end {
            self.slice.end = end.max(self.slice.start);
            self.alert_all();
        }
    }

    fn alert_all(&mut self) {
        self.cpu_deadline = 0;
        self.board.riscs.iter_mut().for_each(risc::Risc::alert);
    }

    /// Follows up a write, made at `now`, to a chip that has events.
    #[inline]
    pub fn follow_write(&mut self, now: Tick) {
        if std::mem::take(&mut self.board.schedule_changed) {
            self.reschedule(now);
        }
    }

    #[inline(never)]
    pub fn reschedule(&mut self, now: Tick) {
        if self.slice.next_timer > now {
            self.plan_timer(now);
        }
        for unit in Unit::ALL {
            self.replan_pulses(unit, now);
        }
        self.cut_slice(self.next_event());
        self.alert_all();
    }

    fn plan_timer(&mut self, after: Tick) {
        let wanted = self.board.interrupts.listens_to(Source::Timer);
        self.slice.next_timer = if wanted { self.board.next_pit(after) } else { NEVER };
    }

    fn is_stopped(&self, processor: Processor) -> bool {
        match processor.unit() {
            Some(unit) => !self.board.riscs[unit as usize].is_running(),
            None => !self.contention.cpu_is_running && self.board.interrupts.level() == 0,
        }
    }

    /// Whether it is in the middle of an instruction, and so ahead of whoever runs now.
    pub fn is_in_turn(&self, unit: Unit) -> bool {
        self.interpreters[unit as usize].is_none()
    }

    /// Whether any of `processors`, a bit each, could answer a write.
    pub fn any_awake(&self, processors: u8) -> bool {
        Processor::ALL
            .into_iter()
            .any(|processor| processors & processor.bit() != 0 && !self.is_stopped(processor))
    }
}

/// The machine while a frame runs.
pub struct Run<'a, H> {
    pub system: &'a mut System,
    pub hooks: &'a mut H,
}

impl<H: Hooks> Run<'_, H> {
    fn reborrow(&mut self) -> Run<'_, H> {
        Run { system: self.system, hooks: self.hooks }
    }

    #[inline(always)]
    pub fn see(&mut self, sight: Sight) {
        self.hooks.see(Lent(self.system), sight);
    }

    /// Runs the events that are due. Returns true if the frame has ended.
    pub fn events(&mut self) -> bool {
        let system = &mut *self.system;
        let now = system.slice.start;
        if system.slice.next_timer <= now {
            system.board.interrupts.raise(Source::Timer);
            system.plan_timer(now);
        }
        let now = system.board.gear.real(now);
        while system.board.jerry.next_cpu_event() <= now {
            if system.board.jerry.run_cpu_event() {
                system.board.jerry_interrupt();
            }
        }
        while system.board.video.next_event() <= now {
            self.hooks.enter(Chip::Video);
            let (video, mut memory) = system.board.split_video();
            let detail = system.detail.as_deref_mut();
            let signals = if H::WATCHES {
                let mut memory = Tapped { bus: &mut memory, hooks: self.hooks, master: Chip::Video };
                video.run_event(&mut memory, &mut system.screen, system.tuned, detail)
            } else {
                video.run_event(&mut memory, &mut system.screen, system.tuned, detail)
            };
            self.hooks.leave();
            self.hooks.see(Lent(system), Sight::Video(signals));
            system.book_objects(signals.bus_ticks, signals.list_ended);
            let board = &mut system.board;
            if signals.vertical_interrupt {
                board.interrupts.raise(Source::Video);
            }
            if signals.object_interrupt {
                board.interrupts.raise(Source::Object);
            }
            if signals.gpu_interrupt {
                board.risc(Unit::Gpu).interrupt(gpu_source::OBJECT);
            }
            if signals.frame_done {
                self.hooks.enter(Chip::Sound);
                board.jerry.end_frame(now, &mut board.sound);
                self.hooks.leave();
                return true;
            }
        }
        false
    }

    pub fn slice(&mut self) {
        let system = &mut *self.system;
        system.book_overdue_refresh();
        let Slice { start, last_handshake, busy, .. } = system.slice;
        let length = start.saturating_sub(last_handshake).clamp(SHORTEST_SLICE, LONGEST_SLICE);
        system.slice.end = system.next_event().min(start + length);

        let stores = system.board.riscs.each_ref().map(risc::Risc::stores);
        system.cpu_stored = false;
        let interrupted = system.board.interrupts.level() != 0;
        let rank = Processor::ALL.map(|processor| match system.is_stopped(processor) {
            true => 2,
            false => u8::from(!(busy[processor as usize] || processor == Processor::Cpu && interrupted)),
        });
        for turn in 0..3 {
            for processor in Processor::ALL {
                if rank[processor as usize] == turn {
                    self.catch_up(processor, NEVER);
                }
            }
        }
        self.run_blitter(self.system.slice.end);

        let system = &mut *self.system;
        let [gpu, dsp] = [0, 1].map(|unit| system.board.riscs[unit].stores() != stores[unit]);
        system.slice.busy = [gpu, dsp, system.cpu_stored];
        if system.board.gear.is_overclocked() {
            system.rest_riscs();
        }
        system.slice.start = system.slice.end;
    }

    /// Runs a processor until `time`, or the slice's end if that is sooner. Returns whether it ran: it does not
    /// if it is already there, or is the one that is waiting for this call.
    #[inline]
    pub fn catch_up(&mut self, processor: Processor, time: Tick) -> bool {
        match processor {
            Processor::Gpu => self.run_risc::<{ Unit::Gpu as usize }>(time),
            Processor::Dsp => self.run_risc::<{ Unit::Dsp as usize }>(time),
            Processor::Cpu => self.run_cpu(time),
        }
    }

    #[inline(never)]
    fn run_risc<const UNIT: usize>(&mut self, limit: Tick) -> bool {
        let system = &mut *self.system;
        let (in_turn, end) = (system.is_in_turn(Unit::ALL[UNIT]), limit.min(system.slice.end));
        let risc = &mut system.board.riscs[UNIT];
        if in_turn || risc.clock >= end {
            return false;
        }
        if risc.is_dormant() && system.pulses[UNIT].is_idle() {
            risc.clock = end;
            return false;
        }
        let (mut interpreter, tuned) = (system.interpreters[UNIT].take(), system.tuned);
        self.hooks.enter([Chip::Gpu, Chip::Dsp][UNIT]);
        risc::run(
            &mut RiscView::<H, UNIT> { run: self.reborrow(), limit },
            interpreter.as_deref_mut().filter(|_| tuned),
        );
        self.hooks.leave();
        self.system.interpreters[UNIT] = interpreter;
        true
    }

    #[inline(never)]
    fn run_cpu(&mut self, limit: Tick) -> bool {
        let end = limit.min(self.system.slice.end);
        let Some(mut cpu) = self.system.cpu.take_if(|cpu| cpu.clock < end) else {
            return false;
        };
        self.hooks.enter(Chip::M68k);
        while let end = limit.min(self.system.slice.end)
            && cpu.clock < end
        {
            // The blitter outranks the 68000, which gets the time that is left.
            self.run_blitter(end);
            let end = end.min(self.system.slice.end);
            cpu.clock = self.system.cpu_resumes(cpu.clock, end, cpu.is_stopped());
            self.system.cpu_deadline = end;
            let (skip_idle, resumed) = (self.system.tuned && !H::WATCHES, cpu.clock);
            cpu.run_watched(&mut CpuView(self.reborrow()), skip_idle, CpuView::look);
            self.system.contention.follow_cpu(&cpu, end, self.system.cpu_stored);
            if self.system.board.gear.is_overclocked() && !cpu.is_stopped() {
                cpu.clock += self.system.cpu_lag(cpu.clock - resumed);
            }
        }
        self.hooks.leave();
        self.system.cpu = Some(cpu);
        true
    }

    /// Draws until `time`, if there is anything to draw. Returns whether there was.
    #[inline]
    pub fn run_blitter(&mut self, time: Tick) -> bool {
        let behind = self.system.blitter.is_active() && self.system.blitter.clock < time;
        if behind {
            self.draw(time);
        }
        behind
    }

    #[inline(never)]
    fn draw(&mut self, time: Tick) {
        let system = &mut *self.system;
        if system.board.interrupts.cpu_has_priority() && !system.blitter.high_priority() {
            system.blitter.clock = time;
            return;
        }
        self.hooks.enter(Chip::Blitter);
        let held = match system.detail {
            _ if H::WATCHES => system.draw_watched(time, self.hooks),
            None => system.blitter.run(&mut system.board, time, system.tuned),
            Some(_) => system.draw_with_detail(time),
        };
        self.hooks.leave();
        let held = if system.board.gear.is_overclocked() { system.slow_blitter(held) } else { held };
        system.charge_blit(held);
        if !system.blitter.is_active() && !system.blitter.is_stopped() {
            system.plan_blitter_pulse();
        }
        system.follow_write(system.blitter.clock);
        self.hooks.see(Lent(system), Sight::Blitted(held));
    }
}
