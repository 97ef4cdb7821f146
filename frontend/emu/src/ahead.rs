//! Run-ahead. Most games take a frame or more to show a press. So after each real frame the console runs on with
//! the same controls, for the sake of the picture alone, and is then put back, cartridge save and all.

use onca_core::cheats::Cheat;
use onca_core::{Halt, Jaguar, Outcome, StateError};

#[derive(Default)]
pub struct RunAhead {
    pub frames: u32,
    /// The state to come back to.
    home: Vec<u8>,
    away: bool,
}

impl RunAhead {
    pub fn leave(&mut self, jaguar: &mut Jaguar, frames: u32, cheats: &[Cheat]) {
        if frames == 0 {
            return;
        }
        self.home.resize(jaguar.state_size(), 0);
        self.away = jaguar.save_state(&mut self.home).is_ok();
        jaguar.rehearse(true);
        let run_frame = |_| {
            cheats.iter().for_each(|cheat| cheat.apply(jaguar.ram_mut()));
            jaguar.run_frame()
        };
        let halt = (0..frames).map(run_frame).find(|&outcome| outcome != Outcome::Done);
        if halt == Some(Outcome::Halted(Halt::Time)) {
            // That halt belongs to the real frame, which is still to come.
            jaguar.halt_at(jaguar.now());
        }
    }

    pub fn come_back(&mut self, jaguar: &mut Jaguar) -> Result<(), StateError> {
        if std::mem::take(&mut self.away) { jaguar.load_state(&self.home) } else { Ok(()) }
    }
}
