//! The debugger in real windows.

use std::fs;

use onca_samples::gdb;

use super::desktop;
use crate::common::wait_until;

#[test]
fn a_breakpoint_follows_its_label_into_a_new_build_and_a_halted_app_quits() {
    let desktop = desktop();
    let program = gdb::build_program(&desktop.path(""));
    let flags = ["--reload", "--break=move if [laps] == 2", "--show-window=cpu"];
    let app = desktop.launch(|onca| onca.arg(&program).args(flags));
    app.wait_for_log("68000 at $004000 (move) counter.c");

    let source = fs::read_to_string(desktop.path("counter.c")).unwrap();
    gdb::build_source(&desktop.path(""), &format!("void earlier(void) {{}}\n{source}"));
    app.wait_for_log("68000 at $00400A (move) counter.c");
    app.process.signal("TERM");
    app.exits_with(0);
}

#[test]
fn the_keys_halt_step_and_continue_and_a_halt_refuses_to_save() {
    let desktop = desktop();
    let mut app = desktop.launch(|onca| onca);
    app.focus();
    for (key, answer) in [("F9", ": halted"), ("F10", ": step"), ("F5", "F9 continues")] {
        app.xdotool(&format!("key {key}"));
        app.wait_for_log(answer);
    }
    app.xdotool("key F9");
    wait_until("it runs, and saves", || {
        app.xdotool("key F5");
        app.log().contains("Saved to slot 1")
    });
}
