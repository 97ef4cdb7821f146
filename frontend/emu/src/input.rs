//! Carries the controls to the emulation thread, as numbered snapshots of which only the newest is read.
//!
//! A snapshot also holds a running count of each button's presses, and a running total of motion. So a tap or a
//! move that falls between two frames is still seen, once, however many snapshots were skipped.

use onca_core::Buttons;
use triple_buffer::{Input, Output, triple_buffer};

pub const PORTS: usize = 2;

/// What one frame reads.
pub type Controls = [Port; PORTS];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Port {
    pub buttons: Buttons,
    /// How far a mouse or a rotary control has moved since the frame before: across, then down.
    pub motion: [i32; 2],
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Snapshot {
    sequence: u64,
    held: [Buttons; PORTS],
    /// For each port, a wrapping count for each bit of [`Buttons`].
    presses: [[u8; 32]; PORTS],
    travel: [[i32; 2]; PORTS],
}

pub struct PadWriter {
    snapshot: Snapshot,
    input: Input<Snapshot>,
}

pub struct PadReader {
    last: Snapshot,
    output: Output<Snapshot>,
    /// For each button, the polls that are left of a timed press.
    timed: [[u32; 32]; PORTS],
}

pub fn channel() -> (PadWriter, PadReader) {
    let snapshot = Snapshot::default();
    let (input, output) = triple_buffer(&snapshot);
    (PadWriter { snapshot, input }, PadReader { last: snapshot, output, timed: [[0; 32]; PORTS] })
}

impl PadWriter {
    /// Notes what is held now. Call it after every input event, so that no press is missed.
    pub fn set(&mut self, held: [Buttons; PORTS]) {
        for (port, counts) in self.snapshot.presses.iter_mut().enumerate() {
            for button in held[port] - self.snapshot.held[port] {
                counts[index(button)] = counts[index(button)].wrapping_add(1);
            }
        }
        self.snapshot.held = held;
    }

    pub fn add_motion(&mut self, port: usize, motion: [i32; 2]) {
        for (total, step) in self.snapshot.travel[port].iter_mut().zip(motion) {
            *total = total.wrapping_add(step);
        }
    }

    /// Hands over what has been noted, and returns the snapshot's number.
    pub fn publish(&mut self) -> u64 {
        self.snapshot.sequence += 1;
        self.input.write(self.snapshot);
        self.snapshot.sequence
    }
}

impl PadReader {
    /// The buttons that are held or have been pressed since the last poll, and the motion since then.
    pub fn poll(&mut self) -> Controls {
        let old = self.last;
        self.catch_up();
        let new = self.last;
        std::array::from_fn(|port| {
            let mut buttons = new.held[port];
            for button in Buttons::all() {
                let (at, timed) = (index(button), &mut self.timed[port]);
                if new.presses[port][at] != old.presses[port][at] || timed[at] > 0 {
                    buttons |= button;
                }
                timed[at] = timed[at].saturating_sub(1);
            }
            let motion = [0, 1].map(|axis| new.travel[port][axis].wrapping_sub(old.travel[port][axis]));
            Port { buttons, motion }
        })
    }

    /// Holds buttons for this many polls.
    pub fn press(&mut self, port: usize, buttons: Buttons, polls: u32) {
        buttons.iter().for_each(|button| self.timed[port][index(button)] = polls);
    }

    /// Passes over the taps and the motion so far.
    pub fn catch_up(&mut self) {
        self.last = *self.output.read();
    }

    /// The same, and ends the timed presses: none of it was meant for the next game.
    pub fn forget(&mut self) {
        self.catch_up();
        self.timed = [[0; 32]; PORTS];
    }

    /// The number of the snapshot that was polled last.
    pub fn sequence(&self) -> u64 {
        self.last.sequence
    }
}

fn index(button: Buttons) -> usize {
    button.bits().trailing_zeros() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: Buttons = Buttons::empty();

    fn buttons(reader: &mut PadReader) -> [Buttons; PORTS] {
        reader.poll().map(|port| port.buttons)
    }

    #[test]
    fn motion_adds_up_and_arrives_once() {
        let (mut writer, mut reader) = channel();
        for step in [5, 3] {
            writer.add_motion(1, [step, -step]);
            writer.publish();
        }
        assert_eq!([reader.poll()[1].motion, reader.poll()[1].motion], [[8, -8], [0, 0]]);
    }

    #[test]
    fn a_timed_press_lasts_its_number_of_polls() {
        let (_writer, mut reader) = channel();
        reader.press(0, Buttons::KEY_5, 2);
        assert_eq!([(); 3].map(|()| buttons(&mut reader)[0]), [Buttons::KEY_5, Buttons::KEY_5, NONE]);
    }

    #[test]
    fn a_held_button_is_seen_by_every_frame_until_its_release() {
        let (mut writer, mut reader) = channel();
        writer.set([Buttons::A, Buttons::HASH]);
        writer.publish();
        assert_eq!([buttons(&mut reader), buttons(&mut reader)], [[Buttons::A, Buttons::HASH]; 2]);
        writer.set([NONE, Buttons::HASH]);
        let sequence = writer.publish();
        assert_eq!((buttons(&mut reader), reader.sequence()), ([NONE, Buttons::HASH], sequence));
    }

    #[test]
    fn a_tap_between_two_frames_is_seen_exactly_once() {
        let (mut writer, mut reader) = channel();
        for held in [Buttons::B, NONE, Buttons::UP, NONE] {
            writer.set([NONE, held]);
            writer.publish();
        }
        assert_eq!(buttons(&mut reader), [NONE, Buttons::B | Buttons::UP]);
        assert_eq!(buttons(&mut reader), [NONE, NONE]);
    }
}
