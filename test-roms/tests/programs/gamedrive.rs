//! The GameDrive with a card, a large image, and states. `gamedrive.s` checks each call.

use std::fs;

use onca_core::io::card::CardFolder;
use onca_core::options::Presence;
use onca_core::{DriveNote, Jaguar, Options, StateError};
use onca_test_roms::{Cartridge, GAMEDRIVE, Program, Verdict};

const MEGABYTE: usize = 1 << 20;

fn with_card(cartridge: &Cartridge) -> (Jaguar, tempfile::TempDir) {
    let outer = tempfile::tempdir().unwrap();
    fs::create_dir_all(outer.path().join("card/Sub")).unwrap();
    let mut jaguar = Jaguar::new(cartridge.content(), Options::default());
    jaguar.insert_card(Box::new(CardFolder::new(&outer.path().join("card")).unwrap()));
    (jaguar, outer)
}

#[track_caller]
fn pass(jaguar: &mut Jaguar, cartridge: &Cartridge) -> Verdict {
    (0..10).for_each(|_| _ = jaguar.run_frame());
    let verdict = Verdict::read(cartridge, jaguar.ram());
    assert!(verdict.passed(), "{:#?}", verdict.complaints());
    verdict
}

fn state(jaguar: &Jaguar) -> Vec<u8> {
    let mut state = vec![0xAA; jaguar.state_size()];
    jaguar.save_state(&mut state).unwrap();
    state
}

#[test]
fn files_are_read_and_written_in_the_cards_folder_alone() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let (mut jaguar, outer) = with_card(&cartridge);
    assert_eq!(pass(&mut jaguar, &cartridge).checks, 69, "with no card there are 36");
    let read = |name| fs::read(outer.path().join("card").join(name)).unwrap();
    assert!(
        read("A long name, of more than one piece.bin")
            == [&cartridge.image[0x2000..][..4997], b"ello"].concat()
    );
    assert_eq!(read("Sub/note.txt"), b"Hello");
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
    let greeting = DriveNote::Debug("Hello from the Jaguar, in more words than one piece holds".into());
    assert_eq!(jaguar.take_notes(), [greeting]);
}

#[test]
fn a_rehearsal_leaves_the_card_as_it_was() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let (mut jaguar, outer) = with_card(&cartridge);
    let start = state(&jaguar);
    jaguar.rehearse(true);
    (0..10).for_each(|_| _ = jaguar.run_frame());
    assert_eq!(fs::read_dir(outer.path().join("card")).unwrap().count(), 1);
    assert_eq!(jaguar.take_notes(), []);
    jaguar.rehearse(false);
    jaguar.load_state(&start).unwrap();
    pass(&mut jaguar, &cartridge);
}

#[test]
fn the_user_is_told_once_that_a_card_is_wanted_and_the_program_can_reset_the_console() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let mut jaguar = Jaguar::new(cartridge.content(), Options::default());
    pass(&mut jaguar, &cartridge);
    assert!(matches!(&jaguar.take_notes()[..], [_, DriveNote::Fault(fault)] if fault.contains("no folder")));
    jaguar.ram_mut()[cartridge.symbol("reset_wanted").unwrap() as usize] = 1;
    jaguar.run_frame();
    // It finds the banks unsigned again.
    pass(&mut jaguar, &cartridge);
    assert!(matches!(&jaguar.take_notes()[..], [DriveNote::Debug(_)]));
}

#[test]
fn a_state_holds_the_banks_and_a_call_that_is_under_way() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let (mut jaguar, outer) = with_card(&cartridge);
    let fresh = state(&jaguar);
    let written = outer.path().join("card/A long name, of more than one piece.bin");
    while !fs::metadata(&written).is_ok_and(|file| file.len() == 5001) {
        jaguar.halt_at(jaguar.now() + 100_000);
        jaguar.run_frame();
    }
    let reading = state(&jaguar);
    pass(&mut jaguar, &cartridge);
    let end = state(&jaguar);

    for at in [end.len() - 16 * MEGABYTE - 9, end.len() - 1] {
        let mut damaged = reading.clone();
        damaged[at] ^= 1;
        assert_eq!(jaguar.load_state(&damaged), Err(StateError::Damaged));
    }
    assert_eq!(jaguar.load_state(&reading[..reading.len() - 1]), Err(StateError::Truncated));
    assert!(state(&jaguar) == end);

    let mut other = Jaguar::new(cartridge.content(), Options::default());
    other.insert_card(Box::new(CardFolder::new(&outer.path().join("card")).unwrap()));
    other.load_state(&reading).unwrap();
    pass(&mut other, &cartridge);
    assert!(state(&other) == end);

    let (mut jaguar, _outer) = with_card(&cartridge);
    jaguar.load_state(&end).unwrap();
    jaguar.load_state(&fresh).unwrap();
    pass(&mut jaguar, &cartridge);
}

#[test]
fn an_image_of_16_mb_fills_the_banks_in_order() {
    let cartridge = GAMEDRIVE.build().unwrap();
    let mut content = cartridge.content();
    content.rom = content.rom.repeat(16);
    // The program expects these to be erased, and lists what it finds instead, from the last bank down.
    (2..16).for_each(|bank| content.rom[bank * MEGABYTE + 0xF_0000] = bank as u8);
    let mut jaguar = Jaguar::new(content, Options::default());
    jaguar.run_frame();
    let found = Verdict::read(&cartridge, jaguar.ram()).failures.into_iter().map(|failure| failure.got >> 8);
    assert_eq!(Vec::from_iter(found), Vec::from_iter((2..16).rev()));
}

#[test]
fn only_a_program_that_needs_one_has_one_unless_the_user_says() {
    let plain = Program { name: "plain", path: "plain.s", source: "nop" }.build().unwrap().content();
    let large = onca_core::Content { rom: plain.rom.repeat(7), ..plain.clone() };
    let asking = GAMEDRIVE.build().unwrap().content();
    for (content, gamedrive, expected) in [
        (&plain, Presence::Auto, false),
        (&plain, Presence::Enabled, true),
        (&large, Presence::Auto, true),
        (&asking, Presence::Disabled, false),
    ] {
        let jaguar = Jaguar::new(content.clone(), Options { gamedrive, ..Options::default() });
        assert_eq!(jaguar.state_size() > 16 * MEGABYTE, expected);
    }
}

#[test]
fn any_writes_to_its_port_are_harmless() {
    let source = "
        move.l  #1,d0
.more:  mulu    #40503,d0
        addq.l  #7,d0
        rol.l   #5,d0
        move.w  d0,d1
        swap    d0
        and.w   #$83E,d1
        lea     $F16000,a0
        move.w  d0,d2
        and.w   #$7F,d2
        move.w  d2,(a0,d1.w)
        move.w  (a0,d1.w),d2
        move.w  d0,$10(a0)
        move.w  d0,$A00000
        add.l   d3,d0
        addq.l  #1,d3
        tst.w   $F16002
        tst.w   $F16004
        bra     .more";
    let cartridge = Program { name: "noise", path: "noise.s", source }.build().unwrap();
    let (mut jaguar, outer) = with_card(&cartridge);
    (0..100).for_each(|_| _ = jaguar.run_frame());
    jaguar.load_state(&state(&jaguar)).unwrap();
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 1);
}
