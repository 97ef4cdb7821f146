//! One small program, in each format.

use crate::random_bytes;

pub fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// Sets three registers and calls three routines, which follow it.
pub fn program(base: u32) -> Vec<u8> {
    const RTS: [u8; 2] = [0x4E, 0x75];
    let stores = [0xF0_0028, 0xF0_0058, 0xF1_4000].map(|register| longs(&[0x33FC_0000, register]));
    let calls = [44, 46, 48].map(|offset| [&[0x4E, 0xB9], &longs(&[base + offset])[..]].concat());
    [stores.concat(), calls.concat(), RTS.repeat(4)].concat()
}

pub fn cartridge(entry: u32, size: usize) -> Vec<u8> {
    let mut image = random_bytes(1, size);
    image[0] = 0xF6;
    image[0x400..0x408].copy_from_slice(&longs(&[0x0404_0404, entry]));
    image
}

/// Data comes before text in the file, with a gap, as only the section table can tell.
pub fn coff(text: u32, data: u32) -> Vec<u8> {
    let row = |address, size, offset, flags| longs(&[0, 0, address, address, size, offset, 0, 0, 0, flags]);
    let headers = longs(&[0x0150_0003, 0, 0, 0, 0x001C_0003, 0x107, 50, 4, 0x100, text, text, data]);
    let table = [row(text, 50, 0xB0, 0x20), row(data, 4, 0xA8, 0x40), row(0x9000, 0x100, 0xE2, 0x80)];
    [headers, table.concat(), b"data....".to_vec(), program(text)].concat()
}

pub fn abs(text: u32, data: u32) -> Vec<u8> {
    let parts = [&[0x60, 0x1B], &longs(&[50, 4, 0, 0, 0, text])[..], &[0xFF; 2], &longs(&[data, 0])];
    [parts.concat(), program(text), b"data".to_vec()].concat()
}

pub fn gemdos(body: &[u8], rest: &[u8]) -> Vec<u8> {
    [&[0x60, 0x1A], &longs(&[body.len() as u32, 0, 0, 0, 0, 0])[..], &[0; 2], body, rest].concat()
}

pub fn jag_server(command: u8, fields: &[u32]) -> Vec<u8> {
    gemdos(&[b"JAGR", &[0, command][..], &longs(fields), &program(fields[0])].concat(), &[])
}

/// As GNU's linker lays one out: the first segment starts at the file's header, and the data runs in RAM.
pub fn elf(text: u32, data: u32) -> Vec<u8> {
    const TEXT: u32 = 0x100;
    let header = longs(&[0x7F45_4C46, 0x0102_0100, 0, 0, 0x0002_0004, 1, text, 0x34, 0x138, 0, 0x0034_0020]);
    let counts = longs(&[0x0003_0028, 0x0003_0000]);
    let segment =
        |kind, offset, address, size| longs(&[kind, offset, 0x1_0000, address, size, size + 64, 7, 2]);
    let section = |kind, flags, offset| longs(&[0, kind, flags, 0, offset, 0, 0, 0, 2, 0]);
    let segments = [segment(1, 0, text - TEXT, TEXT + 50), segment(4, 0, 0, 16), segment(1, 0x134, data, 4)];
    let mut file = [header, counts, segments.concat()].concat();
    file.resize(TEXT as usize, 0);
    let sections = [section(0, 0, 0), section(1, 6, TEXT), section(1, 3, 0x134)];
    [file, program(text), b"..data".to_vec(), sections.concat()].concat()
}

/// The three calls, and a pointer that is too far on for one step.
pub fn relocatable() -> Vec<u8> {
    gemdos(&with_pointer(0), &[0, 0, 0, 26, 6, 6, 1, 8, 0])
}

pub fn with_pointer(base: u32) -> Vec<u8> {
    [program(base), vec![0; 250], longs(&[base + 2])].concat()
}

/// Every format but the cartridge.
pub fn all() -> Vec<Vec<u8>> {
    vec![
        coff(0x4000, 0x80_4000),
        abs(0x4000, 0x8000),
        jag_server(3, &[0x4000, 50, 0x4000]),
        gemdos(&program(0x4000), &[0; 4]),
        program(0x4000),
        relocatable(),
        elf(0x4000, 0x80_4000),
    ]
}
