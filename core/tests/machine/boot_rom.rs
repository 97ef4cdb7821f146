//! A user's boot ROM, for which a few words of our own stand in.

use onca_core::{BootRom, Content, Jaguar, Options, StateError};

use super::boot_block::{cartridge, signature_check};
use super::{ENTRY, frame, section, state};

const MARK: usize = 0x2000;
const BY_PROGRAM: u16 = 0x600D;

/// Writes `mark`, and waits.
fn marking(mark: u16) -> Vec<u8> {
    section(0, &[0x31FC, mark, MARK as u16, 0x60FE]).bytes
}

fn image(mark: u16) -> BootRom {
    let mut image = [section(0, &[0, 0x4000, 0xE0, 8]).bytes, marking(mark)].concat();
    image.resize(BootRom::SIZE, 0);
    BootRom::from_image(image[..].try_into().unwrap())
}

fn signed_cartridge() -> Content {
    cartridge(&signature_check(), 0, &[], &marking(BY_PROGRAM))
}

fn mark(jaguar: &mut Jaguar) -> u16 {
    jaguar.run_frame();
    u16::from_be_bytes([jaguar.ram()[MARK], jaguar.ram()[MARK + 1]])
}

#[test]
fn only_a_cartridge_with_a_boot_block_goes_through_it() {
    let program = onca_core::content::Section { address: ENTRY, bytes: marking(BY_PROGRAM) };
    let uploaded = Content { rom: Vec::new(), sections: vec![program], entry: ENTRY, discs: None };
    let marks = [signed_cartridge(), cartridge(&[], 0, &[], &marking(BY_PROGRAM)), uploaded]
        .map(|content| mark(&mut Jaguar::with_boot_rom(content, Options::default(), image(1))));
    assert_eq!(marks, [1, BY_PROGRAM, BY_PROGRAM]);
}

#[test]
fn a_change_waits_for_a_reset() {
    let mut jaguar = Jaguar::with_boot_rom(signed_cartridge(), Options::default(), image(1));
    jaguar.set_boot_rom(BootRom::default());
    assert_eq!(mark(&mut jaguar), 1);
    jaguar.reset();
    assert_eq!(mark(&mut jaguar), BY_PROGRAM);
}

#[test]
fn a_state_takes_its_boot_rom_with_it_or_is_refused() {
    let [mut builtin, mut first, mut second] = [BootRom::default(), image(1), image(2)]
        .map(|boot_rom| Jaguar::with_boot_rom(signed_cartridge(), Options::default(), boot_rom));
    let [of_builtin, of_first, of_second] = [&builtin, &first, &second].map(state);
    assert_eq!(of_builtin.len(), of_first.len());

    assert_eq!(second.load_state(&of_first), Err(StateError::OtherBootRom));
    assert!(state(&second) == of_second);
    second.set_boot_rom(image(1));
    second.load_state(&of_first).unwrap();
    assert_eq!(mark(&mut second), 1);

    first.load_state(&of_builtin).unwrap();
    assert!(frame(&mut first) == frame(&mut builtin));
    first.load_state(&of_first).unwrap();
    assert_eq!(mark(&mut first), 1);
}

#[test]
fn beside_a_wider_cartridge_only_the_low_byte_lane_is_driven() {
    let read_at_width = |boot_rom: BootRom, memcon1: u16| {
        // move.w #memcon1,MEMCON1; move.l $E00010,MARK; bra.s *
        let words = [0x33FC, memcon1, 0x00F0, 0, 0x21F9, 0x00E0, 0x0010, MARK as u16, 0x60FE];
        let cartridge = cartridge(&signature_check(), 0, &[], &section(0, &words).bytes);
        let mut jaguar = Jaguar::with_boot_rom(cartridge, Options::default(), boot_rom);
        jaguar.run_frame();
        u32::from_be_bytes(*jaguar.ram()[MARK..].first_chunk().unwrap())
    };
    let mut image = section(0, &[0, 0x4000, 0x80, 0x2000, 0, 0, 0, 0, 0x1234, 0x5678]).bytes;
    image.resize(BootRom::SIZE, 0);
    let boot_rom = BootRom::from_image(image[..].try_into().unwrap());
    let longs = [0x1861, 0x1863, 0x1865].map(|memcon1| read_at_width(boot_rom.clone(), memcon1));
    assert_eq!(longs, [0x1234_5678, 0xFF34_FF78, 0xFFFF_FF78]);
    assert_eq!(read_at_width(BootRom::default(), 0x1865), u32::MAX);
}
