//! The pads, the lines to the EEPROM, and the UART.

use super::*;
use crate::Buttons;
use crate::controls::{Controls, Device, Seat};

/// The lines that are low with `rows` selected: JOYSTICK's inputs in the high byte, and JOYBUTS's in the low.
fn lines_low(bench: &mut Bench, rows: u16) -> u16 {
    bench.write(0, &[(JOYSTICK, rows)]);
    !bench.jerry.read(JOYSTICK, 0) & 0xFF00 | !bench.jerry.read(JOYBUTS, 0) & 0xF
}

#[test]
fn buttons_are_where_the_manual_puts_them() {
    let cases = [
        (0, Buttons::PAUSE | Buttons::UP, 0x81FE, 0x0101),
        (0, Buttons::B | Buttons::KEY_1, 0x81FD, 0x0802),
        (0, Buttons::KEY_0 | Buttons::KEY_5, 0x81FB, 0x0500),
        (0, Buttons::OPTION | Buttons::KEY_9, 0x81F7, 0x0202),
        (1, Buttons::A | Buttons::RIGHT, 0x817F, 0x8008),
        (1, Buttons::STAR, 0x81BF, 0x1000),
        (1, Buttons::C, 0x81DF, 0x0008),
        (1, Buttons::KEY_6, 0x81EF, 0x4000),
    ];
    for (port, buttons, row, low) in cases {
        let mut bench = Bench::new(Region::Ntsc);
        bench.jerry.ports.set(Seat { port, socket: 0, device: Device::Pad }, &buttons.into());
        assert_eq!(lines_low(&mut bench, row), low, "{buttons:?}");
        assert_eq!(lines_low(&mut bench, 0x8100), low, "all rows at once");
        assert_eq!(lines_low(&mut bench, row ^ 0xFF), 0, "the other rows");
        assert_eq!(lines_low(&mut bench, row & 0x7FFF), 0, "outputs off");
    }
}

#[test]
fn a_mouse_steps_at_a_read_once_its_last_step_is_old_enough() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.jerry.ports.plug([Device::Pad, Device::StMouse]);
    let seat = Seat { port: 1, socket: 0, device: Device::StMouse };
    bench.jerry.ports.set(seat, &Controls { motion: [2, 0], ..Controls::default() });
    let seen = [10, 20, 900_000, 2_000_000]
        .map(|now| (bench.jerry.steady_until(JOYSTICK, now), !bench.jerry.read(JOYSTICK, now) >> 12));
    assert_eq!(seen, [(10, 0b10), (21_010, 0b10), (900_000, 0b11), (NEVER, 0b11)]);
}

#[test]
fn joybuts_tells_the_region() {
    assert_eq!(
        [Region::Ntsc, Region::Pal].map(|region| Jerry::new(region).read(JOYBUTS, 0)),
        [0xFF7F, 0xFF6F]
    );
}

#[test]
fn reading_the_pads_does_not_clock_the_eeprom() {
    const READ_WORD_1: u16 = 0b1_1000_0001;
    let mut bench = Bench::new(Region::Ntsc);
    bench.jerry.eeprom.bytes_mut()[2..4].copy_from_slice(&[0x9A, 0x35]);
    bench.jerry.read(GPIO1, 0);
    (0..9).rev().for_each(|bit| bench.write(0, &[(GPIO0, READ_WORD_1 >> bit)]));
    let word = (0..16).fold(0, |word, _| {
        let [.., data] = [GPIO0, JOYSTICK, JOYBUTS, JOYSTICK].map(|offset| bench.jerry.read(offset, 0));
        word << 1 | data & 1
    });
    assert_eq!(word, 0x9A35);
}

#[test]
fn the_uart_sends_at_its_baud_rate_and_receives_nothing() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.write(0, &[(ASICLK, 9), (J_INT, 0x0010), (ASIDATA, 0x55)]);
    bench.write(200, &[(ASIDATA, 0xAA), (ASICTRL, 0x0010)]);
    let second_byte_starts = 160 + 11 * 160;
    assert_eq!(bench.jerry.next_cpu_event(), second_byte_starts);
    assert_eq!(bench.jerry.read(ASISTAT, second_byte_starts - 1), 0x2010);
    assert_eq!(bench.jerry.read(ASISTAT, second_byte_starts), 0x2110);
}
