//! Cartridges whose boot block is a program, on the built-in boot.

use num_bigint::BigUint;
use onca_core::io::content;
use onca_core::{Content, Jaguar};

use super::{both_engines, frame, section};

const NO_LOGO: u16 = 1;
const NOP: u16 = 0xE400;
/// Where the boot block goes on, in the clear.
const SEQUEL: u32 = 0x80_0410;
const RESULTS: usize = 0x2000;

/// The game: keeps SR and VC.
const GAME: [u16; 8] = [0x40F8, 0x2000, 0x31F9, 0x00F0, 0x0006, 0x2002, 0x60FE, 0];

/// A boot block that starts with these words. With an exponent of 3 that needs no private key: the top of the
/// number is the cube root of the mark, and its bottom the cube root, modulo 2^128, of the program's differences.
fn block(words: [u16; 7]) -> Vec<u8> {
    /// That root exists when the first byte is odd, as this instruction's is.
    const MOVEQ_8_R30: u16 = 0x8D1E;
    let bytes = section(0, &[&[MOVEQ_8_R30], &words[..]].concat()).bytes;
    let difference = |at: usize| bytes[at].wrapping_sub(at.checked_sub(1).map_or(0, |before| bytes[before]));
    let wanted = u128::from_le_bytes(std::array::from_fn(difference));
    let bottom = (1..128).fold(1_u128, |root, bit| root | (root.wrapping_pow(3) ^ wanted) & 1 << bit);
    let top = (BigUint::from(0x1580_u32) << 504_u32).cbrt() >> 128_u32 << 128_u32;
    let mut piece = (top + bottom).to_bytes_le();
    piece.resize(65, 0);
    [vec![0xFF], piece].concat()
}

fn movei(value: u32, register: u16) -> [u16; 3] {
    [0x9800 | register, value as u16, (value >> 16) as u16]
}

/// Stores a long, through R0 and R1.
fn store(value: u32, address: u32) -> Vec<u16> {
    [&movei(value, 0)[..], &movei(address, 1), &[0xBC20]].concat()
}

/// Holds what Atari's check is known by, and would never finish.
pub fn signature_check() -> Vec<u8> {
    let [opcode, low, high] = movei(0x6745_2301, 16);
    block([opcode, low, high, 0xD7E0, NOP, NOP, NOP])
}

pub fn cartridge(block: &[u8], flags: u16, sequel: &[u16], game: &[u8]) -> Content {
    let mut rom = block.to_vec();
    rom.resize(0x400, 0xFF);
    rom.extend(section(0, &[&[0x0404, 0x0404, 0x80, 0x2000, 0, flags, 0, 0], sequel].concat()).bytes);
    rom.resize(0x2000, 0xFF);
    rom.extend(game);
    content::recognise(&rom).unwrap()
}

/// A cartridge whose block runs `sequel`, and then waits.
fn running(flags: u16, sequel: &[u16]) -> Content {
    let [opcode, low, high] = movei(SEQUEL, 31);
    let jump_to_sequel = block([opcode, low, high, 0xD3E0, NOP, NOP, NOP]);
    cartridge(&jump_to_sequel, flags, &[sequel, &[NOP, 0xD7E0, NOP]].concat(), &section(0, &GAME).bytes)
}

/// Runs a few frames, on which the engines must agree.
fn run(content: &Content) -> Jaguar {
    let [mut jaguar, mut reference] = both_engines(content);
    (0..4).for_each(|_| assert!(frame(&mut jaguar) == frame(&mut reference)));
    jaguar
}

fn word(jaguar: &Jaguar, address: usize) -> u16 {
    u16::from_be_bytes([jaguar.ram()[address], jaguar.ram()[address + 1]])
}

fn system_byte(jaguar: &Jaguar) -> u8 {
    jaguar.ram()[RESULTS]
}

#[test]
fn the_game_starts_once_the_block_has_approved_it_and_stopped() {
    let (approve, stop) = (store(0x03D0_DEAD, 0xF0_3000), store(0, 0xF0_2114));
    let both = [&approve[..], &stop].concat();
    for (flags, status) in [(NO_LOGO, 0x27), (0, 0x20)] {
        let started = [&both, &approve, &stop].map(|sequel| system_byte(&run(&running(flags, sequel))));
        assert_eq!(started, [status, 0, 0]);
    }
    let [without_logo, with] = [NO_LOGO, 0].map(|flags| word(&run(&running(flags, &both)), RESULTS + 2));
    assert!(without_logo == 0 && with != 0, "only the logo starts the time base");
}

#[test]
fn ataris_check_and_a_damaged_block_are_not_run() {
    let mut damaged = signature_check();
    damaged[22] ^= 1;
    let started = [signature_check(), damaged, vec![0xF6; 0x300], Vec::new()]
        .map(|block| system_byte(&run(&cartridge(&block, 0, &[], &section(0, &GAME).bytes))));
    assert_eq!(started, [0x20, 0x27, 0x27, 0x27]);
}

#[test]
fn the_block_finds_what_the_decryption_left_in_its_registers() {
    const STORE_R14_AT_R1: u16 = 0xBC2E;
    let jaguar = run(&running(0, &[&movei(RESULTS as u32, 1)[..], &[STORE_R14_AT_R1]].concat()));
    assert_eq!([word(&jaguar, RESULTS), word(&jaguar, RESULTS + 2)], [0xF0, 0x35E8]);
}

#[test]
fn a_block_can_draw_on_one_screen_buffer_and_keep_it_shown() {
    let draw = store(0x88FF_88FF, 0x10_0000 + 100 * 640 + 200);
    let shown = |sequel: &[u16]| {
        let mut jaguar = run(&running(0, sequel));
        (0..4).filter(|_| frame(&mut jaguar).1.iter().any(|&pixel| pixel & 0xFF_FFFF != 0)).count()
    };
    assert_eq!(shown(&draw), 2);
    assert_eq!(shown(&[draw, store(0, 0x5064), store(0x10_0000, 0x3_720C)].concat()), 4);
}

#[test]
fn a_block_may_fill_low_memory_while_the_display_runs() {
    const ILLEGAL: u32 = 0x4AFC_4AFC;
    let mut sequel: Vec<_> = (0x400..0x480).step_by(4).flat_map(|address| store(ILLEGAL, address)).collect();
    sequel.extend([store(0x03D0_DEAD, 0xF0_3000), store(0, 0xF0_2114)].concat());
    assert_eq!(system_byte(&run(&running(0, &sequel))), 0x20);
}

#[test]
fn a_block_that_switches_the_interrupt_off_on_seeing_the_count_change_has_the_last_word() {
    const FRAME_COUNT: u32 = 0x3_721C;
    // load (r2),r3; cmpq #0,r3; jr eq,back; nop
    let wait = [&movei(FRAME_COUNT, 2)[..], &[0xA443, 0x7C03, 0xD7A2, NOP]].concat();
    let jaguar = run(&running(0, &[wait, store(0, 0xF0_00E0)].concat()));
    assert_eq!(word(&jaguar, FRAME_COUNT as usize + 2), 1);
}

#[test]
fn a_block_that_takes_the_vector_has_the_bus_to_itself() {
    /// Counts in main RAM, with the interrupt off.
    fn count(vector: &[u16]) -> u32 {
        // addq #1,r3; jr back; store r3,(r2)
        let counting = [&movei(RESULTS as u32, 2)[..], &[0x8C03, 0x0823, 0xD7C0, 0xBC43]].concat();
        let jaguar = run(&running(0, &[vector, &store(0, 0xF0_00E0), &counting].concat()));
        u32::from_be_bytes(*jaguar.ram()[RESULTS..].first_chunk().unwrap())
    }
    assert!(count(&store(0, 0x100)) > count(&store(0, 0x104)) * 5 / 4);
}
