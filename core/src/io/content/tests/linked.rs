//! ELF, relocatable GEMDOS programs, and the addresses that a user gives.

use super::*;

fn placed(name: &str, file: &[u8], load: Option<u32>, run: Option<u32>) -> Result<Content, ContentError> {
    Ok(open_placed(&folder(&[(name, file)]).path().join(name), Placement { load, run })?.content)
}

#[test]
fn an_elf_file_loads_as_the_same_program_does_from_coff() {
    for (text, data) in [(0x4000, 0x8000), (0x80_2000, 0x80_3000)] {
        assert!(recognise(&elf(text, data)).unwrap() == recognise(&coff(text, data)).unwrap());
    }
}

#[test]
fn an_elf_file_with_no_sections_loads_its_whole_segments() {
    let mut file = elf(0x4000, 0x8000);
    file[0x31] = 0;
    assert_eq!(recognise(&file).unwrap(), in_ram(&[(0x3F00, &file[..0x132]), (0x8000, b"data")], 0x4000));
}

#[test]
fn an_elf_file_that_cannot_run_says_why() {
    for (at, byte, cause) in
        [(0x13, 62, "another processor"), (5, 1, "another processor"), (0x11, 1, "link it")]
    {
        let mut file = elf(0x4000, 0x8000);
        file[at] = byte;
        assert_refused(recognise(&file), cause);
    }
    assert_refused(recognise(&elf(0x4000, 0xF0_3000)), "outside main RAM");
}

#[test]
fn a_gemdos_program_is_relocated_to_the_usual_address_or_the_users() {
    assert_eq!(recognise(&relocatable()).unwrap(), in_ram(&[(0x4000, &with_pointer(0x4000))], 0x4000));
    let moved = placed("a.prg", &relocatable(), Some(0x2_0000), None).unwrap();
    assert_eq!(moved, in_ram(&[(0x2_0000, &with_pointer(0x2_0000))], 0x2_0000));

    // ORI.W #$0700,SR, which is $077C00 when it is read backwards.
    let code = [&[0x00, 0x7C, 0x07, 0x00][..], &program(0), &[0; 4]].concat();
    let table = [&(code.len() as u32 - 4).to_be_bytes()[..], &[0]].concat();
    assert_eq!(recognise(&gemdos(&code, &table)).unwrap().entry, 0x4000);

    assert_refused(recognise(&gemdos(&program(0), &[0, 0, 0, 26, 24, 0])), "outside the program");
    assert_refused(recognise(&gemdos(&program(0), &[0, 0, 0, 26, 6])), "cut short");
    assert_refused(recognise(&gemdos(&program(0)[24..], &[0, 0, 0, 2, 0])), "Atari ST");
}

#[test]
fn the_users_addresses_outrank_the_name_and_the_name_outranks_the_bytes() {
    let (code, noise) = (program(0x5000), random_bytes(5, 64));
    for (name, file, load, run, expected) in [
        ("a.bin", &noise, Some(0x1234), None, (0x1234, 0x1234)),
        ("a.bin", &code, Some(0x6000), Some(0x6008), (0x6000, 0x6008)),
        ("a.bin", &code, None, Some(0x5008), (0x5000, 0x5008)),
        ("a@0x7000.bin", &noise, None, None, (0x7000, 0x7000)),
        ("a.b@0x7000,0x7010.bin", &code, None, None, (0x7000, 0x7010)),
        ("a@0x7000,0x7010.bin", &code, Some(0x8000), None, (0x8000, 0x8000)),
        ("party@2024.bin", &code, None, None, (0x5000, 0x5000)),
    ] {
        assert_eq!(
            placed(name, file, load, run).unwrap(),
            in_ram(&[(expected.0, file)], expected.1),
            "{name}"
        );
    }
    assert_refused(placed("a.bin", &code, Some(0x1F_FFF0), None), "outside main RAM");
    assert_refused(placed("a.bin", &code, Some(0x4000), Some(0x5000)), "starts at $005000");
    assert_refused(placed("a.bin", &code, None, Some(0x5001)), "starts at $005001");
}

#[test]
fn an_address_is_hexadecimal_however_it_is_typed() {
    assert!(
        ["802000", "$802000", "0x00802000", " 0X802000\r"]
            .iter()
            .all(|text| parse_address(text) == Ok(0x80_2000))
    );
    assert!(["", "$", "1000000", "-4", "40g0"].iter().all(|text| parse_address(text).is_err()));
}
