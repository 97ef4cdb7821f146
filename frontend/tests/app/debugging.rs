//! The debugger from the command line, with no display.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

use onca_samples::gdb;

use crate::common::onca;
use crate::headless::run;

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn gdb_debugs_a_c_program_on_either_driver() {
    for threaded in ["off", "on"] {
        let folder = tempfile::tempdir().unwrap();
        let program = gdb::build_program(folder.path());
        let options = ["onca_gdb=enabled", "onca_gdb_port=0", "onca_gdb_wait=enabled"]
            .map(|it| format!("--option={it}"));
        let mut command = onca();
        command
            .args(["--headless", "--frames=1000000", "--emu-thread", threaded, "--data-dir"])
            .arg(folder.path());
        let mut app = Killed(command.args(options).arg(&program).stderr(Stdio::piped()).spawn().unwrap());
        let mut log = BufReader::new(app.0.stderr.take().unwrap());
        let port =
            log.by_ref().lines().find_map(|line| line.unwrap().split_once("127.0.0.1:")?.1.parse().ok());
        gdb::check_host(&program, port.unwrap());
    }
}

#[test]
fn a_run_for_ci_fails_on_a_breakpoint_a_report_or_a_wrong_value() {
    let folder = tempfile::tempdir().unwrap();
    gdb::build_program(folder.path());
    let check = |arguments: &[&str]| {
        run(folder.path(), &[&["--headless", "--frames=3", "counter.elf"], arguments].concat())
    };
    assert_eq!(check(&["--break", "exception", "--expect", "[laps] > 10"]).code, Some(0));

    let failures: [(&[&str], &str); 5] = [
        (&["--expect", "[laps] == 0"], "--expect [laps] == 0 does not hold"),
        (&["--break", "write ship,4"], "the 68000 wrote $00000062 to"),
        (&["--break", "nowhere"], "there is no register or symbol named nowhere"),
        (&["--symbols", "counter.c"], "cannot read symbols from counter.c"),
        // The program leaves its zeroed variables to chance.
        (&["--strict"], "(total) [unwritten-ram]"),
    ];
    for (arguments, cause) in failures {
        let run = check(arguments);
        assert!(run.code == Some(1) && run.errors.contains(cause), "{arguments:?}: {}", run.errors);
    }
    assert_eq!(check(&["--strict", "--allow", "unwritten-ram"]).code, Some(0));
}

#[test]
fn a_trace_and_a_profile_are_written_and_change_no_hash_as_a_press_does() {
    let folder = tempfile::tempdir().unwrap();
    let demo = |arguments: &[&str]| run(folder.path(), &[&["--headless", "--frames=70"], arguments].concat());
    let watched = demo(&["--trace=trace.txt", "--trace-only=gpu G_RAM,$100", "--profile=profile.json"]);
    let plain = demo(&[]);
    assert_eq!((watched.code, watched.hashes()), (Some(0), plain.hashes()), "{}", watched.errors);
    assert!(watched.out.contains("pipeline"));
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(
        read("trace.txt").lines().count() > 100
            && read("trace.txt").lines().all(|line| line.contains(" GPU   F030"))
    );
    assert!(read("profile.json").contains("bus: blitter"));
    assert_ne!(demo(&["--press=60:a"]).hashes(), plain.hashes());
}
