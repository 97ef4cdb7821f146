//! What is in one port, as its wires show it: for each code on the four lines out, the lines in that are low.
//!
//! The pad, the Team Tap, and the rotary and analog controllers are as in Atari's Technical Reference. The mouse
//! adaptor is Matthias Domin's.

use super::wheel::{STEP, Wheel};
use crate::Buttons;
use crate::clock::{NEVER, Tick};
use crate::controls::{Controls, Device};

// The lines in, by their names in the first port. In rows 1 to 3, B0 is how a device names its kind.
const B0: u8 = 1 << 0;
const B1: u8 = 1 << 1;
const J8: u8 = 1 << 2;
const J9: u8 = 1 << 3;
const J10: u8 = 1 << 4;
const J11: u8 = 1 << 5;

const NONE: Buttons = Buttons::empty();
/// A pad's rows, each from B0 to J11.
const MATRIX: [[Buttons; 6]; 4] = [
    [Buttons::PAUSE, Buttons::A, Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT],
    [NONE, Buttons::B, Buttons::STAR, Buttons::KEY_7, Buttons::KEY_4, Buttons::KEY_1],
    [NONE, Buttons::C, Buttons::KEY_0, Buttons::KEY_8, Buttons::KEY_5, Buttons::KEY_2],
    [NONE, Buttons::OPTION, Buttons::HASH, Buttons::KEY_9, Buttons::KEY_6, Buttons::KEY_3],
];
const D_PAD: u8 = J8 | J9 | J10 | J11;

/// For each code, the socket and the row that a Team Tap chooses. Socket 0 has a lone pad's codes.
#[rustfmt::skip]
const SOCKETS_AND_ROWS: [(usize, usize); 16] = [
    (1, 0), (1, 1), (1, 2), (1, 3), (2, 0), (2, 1), (2, 2), (0, 3),
    (2, 3), (3, 0), (3, 1), (0, 2), (3, 2), (0, 1), (0, 0), (3, 3),
];
/// The Team Tap's own diode.
const TEAM_TAP_MARK: (usize, usize) = (3, 1);

/// The lines that are low in each of four rows.
type Rows = [u8; 4];

#[derive(Clone, Default)]
pub struct Plug {
    device: Device,
    /// For each of a Team Tap's sockets, or each of an analog controller's two banks.
    held: [Rows; 4],
    /// Across, and down.
    wheels: [Wheel; 2],
    second_bank: bool,
    after_last_row: bool,
}

crate::state::fields!(Plug { held, wheels, second_bank, after_last_row });

impl Plug {
    pub fn new(device: Device) -> Self {
        let mut plug = Self { device, ..Self::default() };
        plug.set(0, &Controls::default());
        plug
    }

    pub fn device(&self) -> Device {
        self.device
    }

    pub fn set(&mut self, socket: usize, controls: &Controls) {
        let is_held = |button| u8::from(controls.buttons.intersects(button));
        let pad = MATRIX.map(|row| row.into_iter().rfold(0, |lines, button| lines << 1 | is_held(button)));
        let [across, down] = controls.stick.map(i32::from);
        let [brake, accelerator] = controls.pedals.map(i32::from);
        match self.device {
            Device::Pad | Device::ProController | Device::TeamTap | Device::LightGun => {
                self.held[socket] = pad
            }
            Device::Rotary => {
                self.held[0] = [pad[0] & !D_PAD, pad[1], pad[2], pad[3] | B0];
                // A turn of a real knob is about a hundred steps, which a mouse would make in a twitch.
                self.wheels[0].push(controls.travel()[0]);
            }
            Device::StMouse | Device::AmigaMouse => {
                self.held[0][0] = is_held(Buttons::A) * B1 + is_held(Buttons::B) * B0;
                for (wheel, counts) in self.wheels.iter_mut().zip(controls.travel()) {
                    wheel.push(counts.saturating_mul(STEP));
                }
            }
            Device::Analog => self.held[..2].copy_from_slice(&banks(pad, across, -down)),
            Device::Driving => self.held[..2].copy_from_slice(&banks(pad, across, accelerator - brake)),
        }
    }

    /// An analog controller changes bank when row 0 follows row 3. A real one then takes 0.2 ms to answer.
    pub fn select(&mut self, code: u8) {
        if let (Device::Analog | Device::Driving, (0, row)) =
            (self.device, SOCKETS_AND_ROWS[usize::from(code)])
        {
            self.second_bank ^= self.after_last_row && row == 0;
            self.after_last_row = row == 3;
        }
    }

    /// Called before a read.
    pub fn turn(&mut self, code: u8, now: Tick) {
        if self.shows_wheels(code) {
            self.wheels.iter_mut().for_each(|wheel| wheel.turn(now));
        }
    }

    pub fn next_turn(&self, code: u8) -> Tick {
        let [across, down] = &self.wheels;
        if self.shows_wheels(code) { across.next_step().min(down.next_step()) } else { NEVER }
    }

    fn shows_wheels(&self, code: u8) -> bool {
        match self.device {
            Device::StMouse | Device::AmigaMouse => true,
            Device::Rotary => code & 1 == 0,
            _ => false,
        }
    }

    pub fn lines_low(&self, code: u8) -> u8 {
        let [across, down] = &self.wheels;
        let chosen @ (socket, row) = SOCKETS_AND_ROWS[usize::from(code)];
        // Each line out is wired to a row, so a code may choose several.
        let pad = (0..4).filter(|row| code >> row & 1 == 0).fold(0, |low, row| low | self.held[0][row]);
        match self.device {
            Device::Pad | Device::ProController | Device::LightGun => pad,
            Device::TeamTap => self.held[socket][row] | if chosen == TEAM_TAP_MARK { B0 } else { 0 },
            Device::Rotary => pad | if self.shows_wheels(code) { across.lines_low(J11, J10) } else { 0 },
            // The adaptor has no wires to the lines out, so a mouse answers alike in every row.
            Device::StMouse => self.held[0][0] | across.lines_low(J9, J8) | down.lines_low(J10, J11),
            Device::AmigaMouse => self.held[0][0] | across.lines_low(J9, J11) | down.lines_low(J8, J10),
            Device::Analog | Device::Driving if socket == 0 => self.held[usize::from(self.second_bank)][row],
            Device::Analog | Device::Driving => 0,
        }
    }
}

/// An analog controller's banks: four buttons and two axes, four bits a row; then the hat. B0 marks the first bank
/// in row 0, and the kind of device in row 2.
fn banks(pad: Rows, right: i32, forward: i32) -> [Rows; 2] {
    let [x, y] = [right, forward].map(|axis| ((axis >> 8) + 0x80).clamp(0, 0xFF) as u8);
    let (nibbles, marks) = ([x, x >> 4, y, y >> 4], [B0, 0, B0, 0]);
    let first = std::array::from_fn(|row| !nibbles[row] << 2 & D_PAD | pad[row] & B1 | marks[row]);
    [first, [pad[0] & D_PAD, 0, B0, 0]]
}
