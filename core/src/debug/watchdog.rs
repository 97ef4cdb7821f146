//! Says why the screen is black. It looks at the machine between frames, and needs no hooks.

use super::stop::exception_name;
use super::{Inspector, Processor};
use crate::Jaguar;
use crate::bus::map::{ADDRESS_MASK, VIDEO_MEMORY};
use crate::machine::Place;

/// Half a second of the same trouble is a crash.
const PATIENCE: u32 = 30;
/// A program may emulate some instructions in a handler, but not this many in every frame.
const LOOP: u32 = 200;

/// The 68000's exceptions that a program does not ask for. They are no part of a state.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    count: u32,
    /// The vector, and roughly where.
    first: Option<(u8, u32)>,
}

impl Faults {
    pub fn note(&mut self, vector: u8, pc: u32) {
        if matches!(vector, 3 | 4 | 8 | 10 | 11) {
            self.count = self.count.saturating_add(1);
            self.first.get_or_insert((vector, pc & ADDRESS_MASK));
        }
    }
}

/// One for each game that is loaded.
#[derive(Default)]
pub struct Watchdog {
    troubled_frames: u32,
    /// The first exception of the trouble, which is nearest its cause.
    first_fault: Option<(u8, u32)>,
}

impl Watchdog {
    /// Call it after each frame. It speaks once for each crash.
    pub fn check(&mut self, jaguar: &mut Jaguar) -> Option<String> {
        let faults = std::mem::take(&mut jaguar.system.faults);
        let machine = jaguar.inspect();
        let lost = Processor::SHOWN.into_iter().find(|&processor| is_lost(&machine, processor));
        let is_troubled = faults.count >= LOOP || machine.cpu.is_halted() || lost.is_some();
        self.troubled_frames = if is_troubled { self.troubled_frames.saturating_add(1) } else { 0 };
        self.first_fault = self.first_fault.filter(|_| is_troubled).or(faults.first);
        (self.troubled_frames == PATIENCE).then(|| {
            let cause = self.first_fault.map(|(vector, pc)| {
                format!(
                    " The first exception was: {} near {}.",
                    exception_name(vector),
                    machine.describe_code(pc)
                )
            });
            let trouble = match lost {
                _ if machine.cpu.is_halted() => "The 68000 has halted on a double fault".into(),
                Some(lost) => format!(
                    "The {} is lost at ${:06X}, where there is no code",
                    lost.name(),
                    machine.pc(lost)
                ),
                None => "The 68000 is in a loop of exceptions".into(),
            };
            format!("{trouble}.{}", cause.unwrap_or_default())
        })
    }
}

fn is_lost(machine: &Inspector, processor: Processor) -> bool {
    let pc = machine.pc(processor);
    let is_blank = || machine.number(pc, 8) == Some(u64::MAX);
    machine.is_running(processor)
        && match Place::of(pc) {
            Place::Ram(_) | Place::RiscRam(..) => false,
            Place::Cart | Place::BootRom => is_blank(),
            Place::Tom(address) => address < VIDEO_MEMORY,
            _ => true,
        }
}
