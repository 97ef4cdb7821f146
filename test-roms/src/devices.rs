//! What `programs/tests/devices.s` has found in the ports, decoded by the tables in Atari's Technical Reference.

use onca_core::{Buttons, Device};

use crate::Cartridge;

/// Where each bit of [`Buttons`] is in a socket's long.
const PLACES: [u32; 21] = [0, 1, 2, 3, 5, 11, 17, 4, 23, 12, 9, 15, 21, 8, 14, 20, 7, 13, 19, 6, 18];
const BITS_PER_ROW: u32 = 6;
/// Within a row.
const B0: u32 = 4;

/// A view of the program's RAM.
pub struct Ports<'a> {
    pub cartridge: &'a Cartridge,
    pub ram: &'a [u8],
}

impl Ports<'_> {
    /// The buttons held on the pad in a socket. A lone pad is in socket 0.
    pub fn pad(&self, port: usize, socket: usize) -> Buttons {
        buttons(self.long("sockets", 2 * socket + port))
    }

    /// The kind of device that a port claims to have, as far as its identifying lines can tell.
    pub fn kind(&self, port: usize) -> Device {
        let is_marked = |socket: usize, row: u32| {
            self.long("sockets", 2 * socket + port) >> (row * BITS_PER_ROW + B0) & 1 != 0
        };
        match (is_marked(0, 2), is_marked(0, 3)) {
            (true, false) => Device::Analog,
            (false, true) => Device::Rotary,
            (false, false) if is_marked(3, 1) => Device::TeamTap,
            _ => Device::Pad,
        }
    }

    /// The steps that the driver for a mouse or a knob has counted, right then down; nothing if it missed any.
    pub fn travel(&self, port: usize, driver: Device) -> Option<[i16; 2]> {
        let count = |counter| {
            let first = 3 * (5 * port + counter);
            (self.word("counters", first + 1) == 0).then(|| self.word("counters", first) as i16)
        };
        match driver {
            Device::StMouse => Some([count(0)?, count(1)?]),
            Device::AmigaMouse => Some([count(2)?, count(3)?]),
            _ => Some([count(4)?, 0]),
        }
    }

    /// An analog controller's two axes, and its buttons and hat.
    pub fn analog(&self, port: usize) -> ([u8; 2], Buttons) {
        let [first, second] = [0, 1].map(|bank| self.long("banks", 2 * port + bank));
        let nibble = |row: u32| (!first >> (row * BITS_PER_ROW)) as u8 & 0xF;
        let fire = buttons(first) & (Buttons::A | Buttons::B | Buttons::C | Buttons::OPTION);
        ([0, 2].map(|row| nibble(row) | nibble(row + 1) << 4), fire | buttons(second))
    }

    /// Where on an NTSC raster the light pen last pulsed: in ticks into the line, and in lines.
    pub fn pen(&self) -> [u16; 2] {
        const HALF_LINE: u16 = 845;
        let [lph, lpv] = [0, 1].map(|register| self.word("pen", register) & 0x7FF);
        [lph % 0x400 + lph / 0x400 * HALF_LINE, lpv / 2]
    }

    fn word(&self, name: &str, index: usize) -> u16 {
        let address = self.cartridge.symbol(name).expect("the cartridge is the devices program") as usize;
        u16::from_be_bytes(self.ram[address..].as_chunks().0[index])
    }

    fn long(&self, name: &str, index: usize) -> u32 {
        u32::from(self.word(name, 2 * index)) << 16 | u32::from(self.word(name, 2 * index + 1))
    }
}

fn buttons(long: u32) -> Buttons {
    Buttons::all()
        .iter()
        .zip(PLACES)
        .filter(|(_, place)| long >> place & 1 != 0)
        .map(|(button, _)| button)
        .collect()
}
