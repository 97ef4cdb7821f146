//! Pads and keys, as a program on the Jaguar reads them.

use libretro_rs::sys::*;
use onca_core::Buttons;

use super::host::{Host, Record, record};
use super::{SCAN, console, pad_scanner};
use crate::exports as abi;

const B: u16 = 1 << RETRO_DEVICE_ID_JOYPAD_B;
const L: u16 = 1 << RETRO_DEVICE_ID_JOYPAD_L;
const R: u16 = 1 << RETRO_DEVICE_ID_JOYPAD_R;
const L2: u16 = 1 << RETRO_DEVICE_ID_JOYPAD_L2;
const R2: u16 = 1 << RETRO_DEVICE_ID_JOYPAD_R2;
const NOTHING: Buttons = Buttons::empty();

/// The core running the scanner, and what the scanner finds for each button that is held alone.
struct Rig {
    host: Host,
    idle: Vec<u8>,
    alone: Vec<(usize, Buttons, Vec<u8>)>,
}

impl Rig {
    fn new(old: bool) -> Self {
        let scanner = pad_scanner();
        let mut jaguar = console(&scanner);
        let mut scan = |port, button| {
            jaguar.set_pad(port, button);
            jaguar.run_frame();
            jaguar.set_pad(port, NOTHING);
            jaguar.ram()[SCAN].to_vec()
        };
        let idle = scan(0, NOTHING);
        let buttons =
            [0, 1].into_iter().flat_map(|port| Buttons::all().iter().map(move |button| (port, button)));
        let alone = buttons.map(|(port, button)| (port, button, scan(port, button))).collect();
        let host = Host::start(Record { old, ..Record::default() });
        assert!(host.load(None, Some(&scanner)));
        Self { host, idle, alone }
    }

    /// Holds these for a frame, and gives the buttons whose bits the scanner saw change.
    fn press(&mut self, pads: [u16; 2], keys: &[retro_key]) -> [Buttons; 2] {
        record(|record| (record.pads, record.keys) = (pads, keys.to_vec()));
        self.host.run(1);
        let seen = &self.host.memory(RETRO_MEMORY_SYSTEM_RAM)[SCAN];
        let mut held = [NOTHING; 2];
        for (port, button, alone) in &self.alone {
            let changed =
                (0..seen.len()).any(|at| (self.idle[at] ^ alone[at]) & (self.idle[at] ^ seen[at]) != 0);
            held[*port].set(*button, changed);
        }
        held
    }
}

#[test]
fn a_pad_of_twelve_buttons_presses_each_of_the_21_alone_on_either_port() {
    for (old, port) in [(false, 0), (true, 1)] {
        let mut rig = Rig::new(old);
        let mut reached = NOTHING;
        for id in RETRO_DEVICE_ID_JOYPAD_B..=RETRO_DEVICE_ID_JOYPAD_X {
            for shift in [0, L, R, L | R] {
                let mut pads = [0; 2];
                pads[port] = 1 << id | shift;
                let held = rig.press(pads, &[]);
                assert_eq!(held[1 - port], NOTHING);
                if held[port].iter().count() == 1 {
                    reached |= held[port];
                }
            }
        }
        assert_eq!(reached, Buttons::all());
    }
}

#[test]
fn the_shifts_choose_the_keypads_row() {
    let mut rig = Rig::new(false);
    let held = [L, R, L | R, L2, R2].map(|shift| rig.press([B | shift, 0], &[])[0]);
    assert_eq!(held, [Buttons::KEY_2, Buttons::KEY_5, Buttons::KEY_8, Buttons::KEY_8, Buttons::KEY_0]);
    assert_eq!(rig.press([1 << RETRO_DEVICE_ID_JOYPAD_R3, L], &[]), [Buttons::KEY_6, NOTHING]);
}

#[test]
fn the_keyboard_presses_every_button_of_the_first_pad() {
    let mut rig = Rig::new(false);
    let keys = b"0123456789-=xza\r".map(retro_key::from).into_iter();
    let keys = keys.chain(retro_key_RETROK_UP..=retro_key_RETROK_LEFT).chain([retro_key_RETROK_RSHIFT]);
    let mut held: Vec<_> = keys.map(|key| rig.press([0; 2], &[key])[0]).collect();
    assert_eq!(held[7], Buttons::KEY_7);
    held.sort_by_key(Buttons::bits);
    assert_eq!(held, Vec::from_iter(Buttons::all()));
}

#[test]
fn a_key_that_the_frontend_has_made_a_pad_button_is_not_read_twice() {
    let mut rig = Rig::new(false);
    assert_eq!(rig.press([L | B, 0], &[retro_key_RETROK_z]), [Buttons::KEY_2, NOTHING]);
    assert_eq!(rig.press([0, B], &[retro_key_RETROK_z, retro_key_RETROK_KP3]), [Buttons::KEY_3, Buttons::B]);
}

#[test]
fn an_unknown_device_is_a_pad() {
    let mut rig = Rig::new(false);
    abi::retro_set_controller_port_device(0, RETRO_DEVICE_NONE);
    abi::retro_set_controller_port_device(1, 0x7701);
    abi::retro_set_controller_port_device(u32::MAX, u32::MAX);
    assert_eq!(rig.press([B, B], &[retro_key_RETROK_1]), [NOTHING, Buttons::B]);
}

#[test]
fn every_button_of_both_ports_is_described() {
    let _host = Host::playing(&pad_scanner());
    let mut described = record(|record| record.descriptors.clone());
    described.sort();
    assert_eq!(described, Vec::from_iter((0..32).map(|place| (place / 16, place % 16))));
}
