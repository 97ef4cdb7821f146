//! The console, and the public API.

use crate::bus::map::RAM_SIZE;
use crate::{Buttons, Content, Options, Picture, Region, StateError, Tick};

/// How a call to [`Jaguar::run_frame`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The frame is finished: its picture and sound are ready.
    Done,
    /// The frame stopped part of the way. The next call resumes it, with the same result.
    Halted(Halt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The time given to [`Jaguar::halt_at`] has come.
    Time,
}

pub struct Jaguar {
    region: Region,
    now: Tick,
    ram: Vec<u8>,
    save: Vec<u8>,
    pixels: Vec<u32>,
    audio: Vec<[i16; 2]>,
}

impl Jaguar {
    /// Switches a console on, with `content` started.
    pub fn new(_content: Content, options: Options) -> Self {
        let (pixels, audio) = (vec![0x33_6699; 352 * 240], vec![[0; 2]; 800]);
        Self { region: options.region, now: 0, ram: vec![0; RAM_SIZE], save: vec![0xFF; 2048], pixels, audio }
    }

    /// The engine changes at once, and the region at the next reset.
    pub fn set_options(&mut self, _options: Options) {}

    /// Switches the console off and on. Saved games stay.
    pub fn reset(&mut self) {}

    /// The region that is running, which gives the frame and sample rates. A reset or a state can change it.
    pub fn region(&self) -> Region {
        self.region
    }

    pub fn now(&self) -> Tick {
        self.now
    }

    /// Sets the buttons held on the pad in port 0 or 1.
    pub fn set_pad(&mut self, _port: usize, _buttons: Buttons) {}

    /// Makes [`Self::run_frame`] halt once, as soon after `time` as it can.
    pub fn halt_at(&mut self, _time: Tick) {}

    pub fn run_frame(&mut self) -> Outcome {
        self.now += self.region.ticks_per_frame();
        Outcome::Done
    }

    /// The last finished frame.
    pub fn picture(&self) -> Picture<'_> {
        Picture { pixels: &self.pixels, width: 352, height: 240, aspect: 4.0 / 3.0 }
    }

    /// The last finished frame's sound, left then right, at [`Region::samples_per_second`]. Its length is the
    /// frame's duration: [`Region::samples_per_frame`], unless the program has changed the video timing.
    pub fn audio(&self) -> &[[i16; 2]] {
        &self.audio
    }

    /// Main RAM, in the Jaguar's byte order. It never moves.
    pub fn ram(&self) -> &[u8] {
        &self.ram
    }

    pub fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.ram
    }

    /// The cartridge's EEPROM, as a host stores it. It never moves. A shorter file goes at its start.
    pub fn save_ram(&self) -> &[u8] {
        &self.save
    }

    pub fn save_ram_mut(&mut self) -> &mut [u8] {
        &mut self.save
    }

    /// The same for as long as this content is loaded.
    pub fn state_size(&self) -> usize {
        8
    }

    pub fn save_state(&self, out: &mut [u8]) -> Result<(), StateError> {
        *out.first_chunk_mut().ok_or(StateError::NoRoom(8))? = self.now.to_le_bytes();
        Ok(())
    }

    /// A state that is refused changes nothing.
    pub fn load_state(&mut self, state: &[u8]) -> Result<(), StateError> {
        self.now = u64::from_le_bytes(*state.first_chunk().ok_or(StateError::Truncated)?);
        Ok(())
    }
}
