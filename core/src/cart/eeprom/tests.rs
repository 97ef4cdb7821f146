//! The EEPROM, driven with the bit sequences of Atari's driver, and with their longer addresses.

use super::*;

const READ: u32 = 0b110;
const WRITE: u32 = 0b101;
const ERASE: u32 = 0b111;
const EWEN: u32 = 0b1_0011;
const ERAL: u32 = 0b1_0010;
const WRAL: u32 = 0b1_0001;
const EWDS: u32 = 0b1_0000;

struct Driver {
    chip: Eeprom,
    address_bits: u32,
}

impl Driver {
    fn new(address_bits: u32) -> Self {
        Self { chip: Eeprom::default(), address_bits }
    }

    fn send(&mut self, value: u32, bits: u32) {
        (0..bits).rev().for_each(|bit| self.chip.clock(Some(value >> bit & 1 != 0)));
    }

    fn addressed(&mut self, opcode: u32, address: u32) {
        self.chip.deselect();
        self.send(opcode << self.address_bits | address, 3 + self.address_bits);
    }

    fn unaddressed(&mut self, opcode: u32) {
        self.chip.deselect();
        self.send(opcode << (self.address_bits - 2), 3 + self.address_bits);
    }

    fn receive(&mut self, data_in: Option<bool>) -> u16 {
        (0..16).fold(0, |word, _| {
            self.chip.clock(data_in);
            word << 1 | u16::from(self.chip.data_out())
        })
    }

    fn read(&mut self, address: u32) -> u16 {
        self.addressed(READ, address);
        self.receive(None)
    }

    fn write(&mut self, address: u32, value: u16) {
        self.unaddressed(EWEN);
        self.addressed(WRITE, address);
        self.send(value.into(), 16);
        self.chip.deselect();
        assert!(self.chip.data_out(), "not ready");
        self.unaddressed(EWDS);
        self.chip.deselect();
    }
}

#[test]
fn each_size_keeps_every_word_and_touches_no_others() {
    for address_bits in ADDRESS_BITS {
        let (mut driver, mut random) = (Driver::new(address_bits), fastrand::Rng::with_seed(1));
        let words: Vec<_> = (0..1 << address_bits).map(|_| random.u16(..)).collect();
        (0..).zip(&words).for_each(|(address, &word)| driver.write(address, word));

        let mut expected: Vec<_> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        expected.resize(2048, 0xFF);
        assert_eq!(driver.chip.bytes(), expected);

        // After power-on the very first READ has to tell the size.
        for (address, &word) in (0..).zip(&words) {
            let mut driver = Driver::new(address_bits);
            driver.chip.bytes_mut().copy_from_slice(&expected);
            assert_eq!(driver.read(address), word);
        }
    }
}

#[test]
fn a_read_starts_with_a_zero_and_runs_on_round_the_chip() {
    for data_in in [None, Some(false), Some(true)] {
        let mut driver = Driver::new(6);
        driver.write(63, 0x8123);
        driver.write(0, 0x4567);
        driver.addressed(READ, 63);
        assert!(!driver.chip.data_out());
        assert_eq!([driver.receive(data_in), driver.receive(data_in)], [0x8123, 0x4567]);
    }
}

#[test]
fn nothing_changes_unless_writes_are_enabled_and_the_command_is_whole() {
    let mut driver = Driver::new(6);
    driver.write(5, 0x1234);
    driver.addressed(WRITE, 5);
    driver.send(0, 16);
    driver.addressed(ERASE, 5);
    driver.unaddressed(ERAL);
    driver.unaddressed(EWEN);
    driver.addressed(WRITE, 5);
    driver.send(0, 15);
    assert_eq!(driver.read(5), 0x1234);
}

#[test]
fn it_fills_and_erases() {
    let mut driver = Driver::new(8);
    driver.unaddressed(EWEN);
    driver.unaddressed(WRAL);
    driver.send(0xA55A, 16);
    driver.addressed(ERASE, 200);
    assert_eq!([0, 200, 255].map(|address| driver.read(address)), [0xA55A, 0xFFFF, 0xA55A]);
    assert_eq!(driver.chip.bytes()[512], 0xFF);
    driver.unaddressed(ERAL);
    assert_eq!(driver.chip.bytes(), [0xFF; 2048]);
}

#[test]
fn zeros_before_the_start_bit_are_ignored() {
    let mut driver = Driver::new(6);
    driver.write(9, 0xBEEF);
    driver.send(READ << 6 | 9, 16);
    assert_eq!(driver.receive(None), 0xBEEF);
}
