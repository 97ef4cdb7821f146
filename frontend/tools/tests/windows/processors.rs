//! The processors' window.

use egui::Key;
use onca_core::io::{content, symbols};
use onca_emu::Plan;
use onca_samples::gdb;
use onca_tools::Tool;

use super::{Window, demo};

#[test]
fn the_gpu_is_halted_stepped_edited_and_stepped_back() {
    let mut window = Window::of(Tool::Cpu);
    window.fill_in("Add", "blit if gpu.pc > G_RAM");
    window.play(2);
    assert!(window.shows("GPU at $F03") && window.shows("breakpoint 1, a blit has started"));
    let pc = window.value("gpu.pc");
    window.click("Step");
    assert!(window.value("gpu.pc") != pc && window.shows(": step"));
    window.click("Step back");
    assert_eq!(window.value("gpu.pc"), pc);

    window.fill_in("Command", "set r9 = $ABCD1234");
    window.click("ABCD1234");
    window.enter("55");
    assert_eq!(window.value("gpu.r9"), 0x55);
    window.fill_in("Add", "nowhere");
    assert!(window.shows("there is no register or symbol named nowhere"));

    window.click("Remove");
    window.press(Key::F9);
    assert!(window.shows("Paused") && window.emulator().snapshot().halt.is_none());
    window.press(Key::F9);
    assert!(window.shows("68000 at") && window.shows(": halted"));
}

#[test]
fn a_c_program_is_followed_in_its_source_and_leaves_nothing_to_the_next_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = gdb::build_program(folder.path());
    let plan = Plan {
        symbols: Some(symbols::find(&path, 0, &[]).0.into()),
        halts_at_entry: true,
        ..Plan::default()
    };
    let mut window = Window::with(Tool::Cpu, content::open(&path).unwrap(), plan);
    window.settle();
    assert!(window.shows("(_start)") && window.shows("the program's entry"));
    window.fill_in("Add", "move");
    window.click("Continue");
    window.click(&format!("Break at counter.c:{}", gdb::line_of("return before")));
    window.click("Step");
    window.click("Over");
    assert!(window.shows("before = 100") && window.shows("by = -2") && window.shows("x: 100, mood: ANGRY"));
    window.click("Continue");
    assert!(window.shows("breakpoint 2") && window.shows("x: 98"));

    window.click("Instructions");
    window.click("rts                               ");
    window.click("Run to cursor");
    assert_eq!(window.value("[pc].w"), 0x4E75);
    assert!(window.shows("1 move") && window.shows("2 cpu counter.c"), "the user's breakpoints stay");

    window.load(demo(), Plan::default());
    assert!(window.shows("802000") && !window.shows("counter.c") && !window.shows("1 move"));
}
