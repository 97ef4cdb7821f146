//! Carries the controls to the emulation thread, as numbered snapshots of which only the newest is read.
//!
//! A snapshot also holds a running count of each button's presses, and a running total of motion. So a tap or a
//! move that falls between two frames is still seen, once, however many snapshots were skipped.

use onca_core::controls::MAX_PLAYERS;
use onca_core::{Buttons, Controls};
use triple_buffer::{Input, Output, triple_buffer};

/// What one frame reads.
pub type Players = [Controls; MAX_PLAYERS];

#[derive(Clone, Copy, Default)]
struct Snapshot {
    sequence: u64,
    players: [Player; MAX_PLAYERS],
}

#[derive(Clone, Copy, Default)]
struct Player {
    /// Its motion is the wrapping total.
    controls: Controls,
    /// A wrapping count for each bit of [`Buttons`].
    presses: [u8; 32],
    /// Buttons that press and release themselves, and the frames for which they do each.
    turbo: (Buttons, u32),
}

pub struct PadWriter {
    snapshot: Snapshot,
    input: Input<Snapshot>,
}

pub struct PadReader {
    last: Snapshot,
    output: Output<Snapshot>,
    /// For each button, the polls that are left of a timed press.
    timed: [[u32; 32]; MAX_PLAYERS],
    /// The polls since each player began to hold a turbo button.
    turbo: [u32; MAX_PLAYERS],
}

pub fn channel() -> (PadWriter, PadReader) {
    let snapshot = Snapshot::default();
    let (input, output) = triple_buffer(&snapshot);
    (
        PadWriter { snapshot, input },
        PadReader { last: snapshot, output, timed: Default::default(), turbo: Default::default() },
    )
}

impl PadWriter {
    /// Notes what a player is doing now; the motion is what there has been since the last call. Call it after
    /// every input event, so that no press is missed.
    pub fn set(&mut self, player: usize, now: Controls) {
        let Player { controls, presses, .. } = &mut self.snapshot.players[player];
        for button in now.buttons - controls.buttons {
            presses[index(button)] = presses[index(button)].wrapping_add(1);
        }
        let motion = [0, 1].map(|axis| controls.motion[axis].wrapping_add(now.motion[axis]));
        *controls = Controls { motion, ..now };
    }

    /// Has these buttons pressed for so many frames, released for as many, and so on.
    pub fn set_turbo(&mut self, player: usize, buttons: Buttons, frames: u32) {
        self.snapshot.players[player].turbo = (buttons, frames);
    }

    /// Hands over what has been noted, and returns the snapshot's number.
    pub fn publish(&mut self) -> u64 {
        self.snapshot.sequence += 1;
        self.input.write(self.snapshot);
        self.snapshot.sequence
    }
}

impl PadReader {
    /// The controls as they are, with the taps and the motion since the last poll.
    pub fn poll(&mut self) -> Players {
        let before = self.last.players;
        self.catch_up();
        std::array::from_fn(|player| {
            let (old, new, timed) = (&before[player], &self.last.players[player], &mut self.timed[player]);
            let pressed = |&button: &Buttons| {
                new.presses[index(button)] != old.presses[index(button)] || timed[index(button)] > 0
            };
            let mut buttons = new.controls.buttons | Buttons::all().iter().filter(pressed).collect();
            let ((turbo, frames), polls) = (new.turbo, &mut self.turbo[player]);
            if (*polls / frames.max(1)).is_multiple_of(2) {
                buttons |= turbo;
            }
            *polls = if turbo.is_empty() { 0 } else { polls.wrapping_add(1) };
            *timed = timed.map(|polls| polls.saturating_sub(1));
            let motion = [0, 1].map(|axis| new.controls.motion[axis].wrapping_sub(old.controls.motion[axis]));
            Controls { buttons, motion, ..new.controls }
        })
    }

    /// Holds buttons for this many polls.
    pub fn press(&mut self, player: usize, buttons: Buttons, polls: u32) {
        buttons.iter().for_each(|button| self.timed[player][index(button)] = polls);
    }

    /// Passes over the taps and the motion so far.
    pub fn catch_up(&mut self) {
        self.last = *self.output.read();
    }

    /// The same, and ends the timed presses: none of it was meant for the next game.
    pub fn forget(&mut self) {
        self.catch_up();
        self.timed = Default::default();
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

    fn buttons(reader: &mut PadReader) -> [Buttons; 2] {
        let [first, second, ..] = reader.poll();
        [first.buttons, second.buttons]
    }

    #[test]
    fn motion_adds_up_and_arrives_once() {
        let (mut writer, mut reader) = channel();
        for step in [5, 3] {
            writer.set(1, Controls { motion: [step, -step], ..Controls::default() });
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
    fn turbo_starts_with_a_press_and_counts_polls() {
        let (mut writer, mut reader) = channel();
        reader.poll();
        writer.set_turbo(0, Buttons::B, 2);
        writer.publish();
        assert_eq!(
            [(); 5].map(|()| buttons(&mut reader)[0]),
            [Buttons::B, Buttons::B, NONE, NONE, Buttons::B]
        );
    }

    #[test]
    fn a_held_button_is_seen_by_every_frame_until_its_release() {
        let (mut writer, mut reader) = channel();
        writer.set(0, Buttons::A.into());
        writer.set(1, Buttons::HASH.into());
        writer.publish();
        assert_eq!([buttons(&mut reader), buttons(&mut reader)], [[Buttons::A, Buttons::HASH]; 2]);
        writer.set(0, NONE.into());
        let sequence = writer.publish();
        assert_eq!((buttons(&mut reader), reader.sequence()), ([NONE, Buttons::HASH], sequence));
    }

    #[test]
    fn a_tap_between_two_frames_is_seen_exactly_once() {
        let (mut writer, mut reader) = channel();
        for held in [Buttons::B, NONE, Buttons::UP, NONE] {
            writer.set(1, held.into());
            writer.publish();
        }
        assert_eq!(buttons(&mut reader), [NONE, Buttons::B | Buttons::UP]);
        assert_eq!(buttons(&mut reader), [NONE, NONE]);
    }
}
