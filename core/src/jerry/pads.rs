//! The two controller ports. A pad is a matrix: the console drives rows low, and held buttons pull columns low.

use crate::{Buttons, Region};

const NONE: Buttons = Buttons::empty();
/// Each row's columns: two for JOYBUTS, then four for JOYSTICK. The gaps are how a standard pad names itself.
const MATRIX: [[Buttons; 6]; 4] = [
    [Buttons::PAUSE, Buttons::A, Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT],
    [NONE, Buttons::B, Buttons::STAR, Buttons::KEY_7, Buttons::KEY_4, Buttons::KEY_1],
    [NONE, Buttons::C, Buttons::KEY_0, Buttons::KEY_8, Buttons::KEY_5, Buttons::KEY_2],
    [NONE, Buttons::OPTION, Buttons::HASH, Buttons::KEY_9, Buttons::KEY_6, Buttons::KEY_3],
];

const OUTPUT_ENABLE: u16 = 1 << 15;
/// JOYBUTS's fixed bits. The boot ROM reads bit 5 as "the DRAM has 256 columns", and bit 7 is tied low.
const STRAPS: u16 = 0xFF60;
const NTSC: u16 = 1 << 4;

#[derive(Clone, Default)]
pub struct Pads {
    /// The lines J0 to J7 that are driven low.
    driven_low: u8,
    /// For each port and row, the columns whose buttons are held.
    held: [[u8; 4]; 2],
}

crate::state::fields!(Pads { driven_low, held });

impl Pads {
    pub fn hold(&mut self, port: usize, buttons: Buttons) {
        let columns = |row: [Buttons; 6]| {
            row.iter().rfold(0, |bits, &key| bits << 1 | u8::from(buttons.intersects(key)))
        };
        if let Some(held) = self.held.get_mut(port) {
            *held = MATRIX.map(columns);
        }
    }

    /// A write to JOYSTICK.
    pub fn select(&mut self, value: u16) {
        self.driven_low = if value & OUTPUT_ENABLE != 0 { !value as u8 } else { 0 };
    }

    /// The lines J0 to J15.
    pub fn joystick(&self) -> u16 {
        let [first, second] = self.columns_low();
        !(second >> 2 << 12 | first >> 2 << 8 | u16::from(self.driven_low))
    }

    pub fn joybuts(&self, region: Region) -> u16 {
        let [first, second] = self.columns_low();
        let buttons = !((second & 3) << 2 | first & 3) & 0xF;
        STRAPS | buttons | if region == Region::Ntsc { NTSC } else { 0 }
    }

    /// The first port's rows are J0 to J3, and the second's are J7 down to J4.
    fn columns_low(&self) -> [u16; 2] {
        let columns = |port: usize, rows: u8| {
            let selected = (0..4).filter(|row| rows >> row & 1 != 0);
            selected.fold(0, |low, row| low | u16::from(self.held[port][row]))
        };
        [columns(0, self.driven_low), columns(1, self.driven_low.reverse_bits())]
    }
}
