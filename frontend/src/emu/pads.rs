//! Carries the pads' buttons to the emulation thread, as numbered snapshots of which only the newest is read.
//!
//! A snapshot also holds a running count of each button's presses. So a tap that begins and ends between two
//! frames is still seen, once, however many snapshots were skipped.

use onca_core::Buttons;
use triple_buffer::{Input, Output, triple_buffer};

pub const PORTS: usize = 2;

#[derive(Clone, Copy, Default, PartialEq)]
struct Snapshot {
    sequence: u64,
    held: [Buttons; PORTS],
    /// For each port, a wrapping count for each bit of [`Buttons`].
    presses: [[u8; 32]; PORTS],
}

pub struct PadWriter {
    snapshot: Snapshot,
    input: Input<Snapshot>,
}

pub struct PadReader {
    last: Snapshot,
    output: Output<Snapshot>,
}

pub fn channel() -> (PadWriter, PadReader) {
    let snapshot = Snapshot::default();
    let (input, output) = triple_buffer(&snapshot);
    (PadWriter { snapshot, input }, PadReader { last: snapshot, output })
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

    /// Hands over what has been noted, and returns the snapshot's number.
    pub fn publish(&mut self) -> u64 {
        self.snapshot.sequence += 1;
        self.input.write(self.snapshot);
        self.snapshot.sequence
    }
}

impl PadReader {
    /// The buttons that are held, or have been pressed since the last poll.
    pub fn poll(&mut self) -> [Buttons; PORTS] {
        let new = *self.output.read();
        let old = std::mem::replace(&mut self.last, new);
        std::array::from_fn(|port| {
            let pressed =
                |&button: &Buttons| new.presses[port][index(button)] != old.presses[port][index(button)];
            new.held[port] | Buttons::all().iter().filter(pressed).collect()
        })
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

    #[test]
    fn a_held_button_is_seen_by_every_frame_until_its_release() {
        let (mut writer, mut reader) = channel();
        writer.set([Buttons::A, Buttons::HASH]);
        writer.publish();
        assert_eq!([reader.poll(), reader.poll()], [[Buttons::A, Buttons::HASH]; 2]);
        writer.set([NONE, Buttons::HASH]);
        let sequence = writer.publish();
        assert_eq!((reader.poll(), reader.sequence()), ([NONE, Buttons::HASH], sequence));
    }

    #[test]
    fn a_tap_between_two_frames_is_seen_exactly_once() {
        let (mut writer, mut reader) = channel();
        for held in [Buttons::B, NONE, Buttons::UP, NONE] {
            writer.set([NONE, held]);
            writer.publish();
        }
        assert_eq!(reader.poll(), [NONE, Buttons::B | Buttons::UP]);
        assert_eq!(reader.poll(), [NONE, NONE]);
    }
}
