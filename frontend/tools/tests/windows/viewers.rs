//! The other windows.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;

use egui_kittest::kittest::Queryable;
use onca_core::Content;
use onca_core::content::Section;
use onca_emu::Plan;
use onca_tools::{Request, Tool, perfetto};

use super::{Window, demo};

/// A program of these words, at $4000.
fn program(words: &[u16]) -> Content {
    let bytes = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    Content { sections: vec![Section { address: 0x4000, bytes }], entry: 0x4000, ..Content::default() }
}

/// `bra.s *`, a pointer to $F1B000, and some text.
fn idler() -> Content {
    program(&[0x60FE, 0x00F1, 0xB000, 0x4F6E, 0x6361])
}

#[test]
fn memory_is_searched_edited_and_followed_but_rom_is_not_written() {
    let mut window = Window::with(Tool::Memory, idler(), Plan::default());
    window.fill_in("Find", "\"Onca\"");
    assert!(window.shows("$004006  byte 79") && window.shows("Onca"));
    window.click("6E");
    window.enter("72");
    assert!(window.shows("Orca") && window.value("[$4007].b") == 0x72);
    window.fill_in("Go to", "$4002");
    window.click("Follow pointer");
    assert!(window.shows("$F1B000 (D_RAM)"));

    window.fill_in("Go to", "$802000");
    window.click("FF");
    window.enter("0");
    assert!(window.shows("is in ROM"));
    window.fill_in("Find", "4E7");
    assert!(window.shows("write pairs of digits"));

    window.fill_in("Go to", "$4000");
    window.load(program(&[0x60FE]), Plan::default());
    window.fill_in("Go to", "$4000");
    assert!(window.shows("long $60FE0000") && !window.shows("Orca"));
}

#[test]
fn every_window_fills_in_a_pause_and_then_leaves_the_console_alone() {
    let signs =
        ["802000", "000000", "Table at", "Byte", "objects, ", "A1_BASE", "Left: ", "Profile", "Clear"];
    for (tool, sign) in Tool::ALL.into_iter().zip(signs) {
        let (mut window, commands) =
            (Window::with(tool, demo(), Plan::default()), Arc::new(AtomicU32::new(0)));
        assert!(window.shows(sign), "{tool:?}");
        let counter = commands.clone();
        window.emulator().send(|runner| runner.set_bell(move || _ = counter.fetch_add(1, Ordering::Relaxed)));
        std::thread::sleep(std::time::Duration::from_millis(120));
        window.settle();
        assert_eq!(commands.load(Ordering::Relaxed), 1, "{tool:?} keeps asking");

        window.play(1);
        let (tools, emulator) = window.0.state_mut();
        tools.set_open(tool, false, emulator);
        emulator.advance(2).unwrap();
        assert!(
            !emulator.call(|runner| runner.view().unwrap().is_debugged()).unwrap(),
            "{tool:?} costs when closed"
        );
    }
}

#[test]
fn an_answer_to_an_earlier_question_or_game_is_never_shown() {
    let mut window = Window::with(Tool::Memory, idler(), Plan::default());
    window.0.get_all_by_label("32").next().unwrap().click();
    window.0.step();
    // The answer about the first game is waiting, unread.
    window.emulator().call(|runner| _ = runner.unload()).unwrap();
    window.0.step();
    assert!(window.shows("Open a game") && !window.shows("000000"));
}

#[test]
fn a_palette_entry_is_typed_over_or_picked() {
    let mut window = Window::with(Tool::Palette, idler(), Plan::default());
    window.click("0000");
    window.enter("F0FF");
    assert!(window.value("[CLUT].w") == 0xF0FF && window.shows("#FE0000"));
    window.click("CRY colours");
    assert_eq!(window.value("[CLUT].w >> 8"), 0x88);
}

#[test]
fn the_scanner_narrows_ram_to_a_counter_and_makes_a_cheat_of_it() {
    // `addq.w #1,$5000.w`, and back to it.
    let mut window = Window::with(Tool::Scanner, program(&[0x5278, 0x5000, 0x60FA]), Plan::default());
    window.click("Start with every place");
    assert!(window.shows("Places left: 1048576"));
    window.play(1);
    window.click("Greater");
    assert!(window.shows("Places left: 1") && window.shows("$005000"));
    let count = window.value("[$5000].w");
    window.click(&format!("{count:<10}"));
    window.enter("-1");
    window.click("Make a cheat");
    let requests = window.0.state_mut().0.take_requests();
    assert!(matches!(&requests[..], [Request::AddCheat(cheat)] if *cheat == "005000:FFFF".parse().unwrap()));
    window.fill_in("Value", "70000");
    assert!(window.shows("is not a number from -32768 to 65535"));
}

#[test]
fn the_object_list_is_captured_and_a_bitmap_is_painted() {
    let mut window = Window::of(Tool::Objects);
    window.play(2);
    assert!(window.shows("captured at VC") && window.shows("On the screen at") && window.shows(" stop"));
    let ram =
        |window: &mut Window| window.emulator().call(|runner| runner.view().unwrap().ram().to_vec()).unwrap();
    let before = ram(&mut window);
    window.click("Paint");
    window.fill_in("with $", "5A5B");
    window.click("The bitmap");
    let changed = ram(&mut window).into_iter().zip(before).filter(|(now, before)| now != before).count();
    assert!((1..=2).contains(&changed), "{changed} bytes changed");
    window.click("Next frame");
    assert!(matches!(window.0.state_mut().0.take_requests()[..], [Request::NextFrame]));
}

#[test]
fn the_blitter_log_counts_what_it_loses_and_can_be_frozen_and_cleared() {
    let mut window = Window::of(Tool::Blitter);
    assert!(window.shows("256 listed, ") && !window.shows(" 0 lost"));
    window.play(0);
    assert!(window.shows("256 listed, "), "no launch is listed twice");
    window.fill_in("Filter", "gourd");
    window.0.get_all_by_label_contains(" GPU ").nth(3).unwrap().click();
    window.settle();
    assert!(window.shows("Launch ") && window.shows("16 bits"));
    window.click("Freeze");
    window.click("Clear");
    window.play(2);
    assert!(window.shows("0 listed, 0 lost"));
}

#[test]
fn the_scope_shows_the_demos_music_and_another_games_silence() {
    let mut window = Window::of(Tool::Scope);
    assert!(window.shows("Left: peak -") && window.shows("Right: peak -"));
    window.load(idler(), Plan::default());
    assert!(window.shows("Left: silent"));
}

#[test]
fn a_profile_is_taken_and_exported_in_slices_that_do_not_overlap() {
    let mut window = Window::of(Tool::Profiler);
    window.click("Profile");
    window.play(1);
    assert!(window.shows("pipeline") && window.shows("$F03"));
    window.click("Export for Perfetto");
    let [Request::ExportProfile(profile, symbols)] = &window.0.state_mut().0.take_requests()[..] else {
        panic!()
    };
    let trace = perfetto::export(profile, symbols);
    let events = trace["traceEvents"].as_array().unwrap();
    let titles: Vec<_> = events.iter().filter_map(|event| event["args"]["name"].as_str()).collect();
    assert!(
        ["GPU", "DSP", "bus: blitter", "bus: object processor"].iter().all(|title| titles.contains(title))
    );
    let times =
        events.iter().filter_map(|it| Some((it["tid"].as_u64()?, it["ts"].as_f64()?, it["dur"].as_f64()?)));
    assert!(times.collect::<Vec<_>>().is_sorted_by(|a, b| a.0 < b.0 || a.1 + a.2 <= b.1 && b.1 < 17_000.0));
}

#[test]
fn strict_reports_are_switched_on_and_listed() {
    // `move.w d0,$802000`, and back to it.
    let mut window = Window::with(Tool::Reports, program(&[0x33C0, 0x0080, 0x2000, 0x60F8]), Plan::default());
    let (sender, notes) = mpsc::channel();
    window.emulator().send(|runner| runner.send_notes_to(sender));
    window.click("Report what would go wrong on a console");
    window.play(2);
    notes.try_iter().for_each(|note| window.0.state_mut().0.hear(&note));
    window.settle();
    assert_eq!(window.0.query_all_by_label_contains("68000 at $004000: a write to ROM: $802000").count(), 1);
}
