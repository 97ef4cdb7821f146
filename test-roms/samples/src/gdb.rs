//! A C program built by Debian's gcc, and a session of Debian's gdb with it that each host must pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCE: &str = include_str!("counter.c");
const MISSING: &str = "this test needs the m68k gcc and gdb-multiarch, which `cargo xtask test` installs";

/// Returns the path of the ELF file.
pub fn build_program(folder: &Path) -> PathBuf {
    build_source(folder, SOURCE)
}

pub fn build_source(folder: &Path, source: &str) -> PathBuf {
    fs::write(folder.join("counter.c"), source).unwrap();
    let arguments = "-m68000 -g -O0 -ffreestanding -nostdlib -static -Wl,-N,-Ttext=0x4000,--build-id=none \
        -o counter.elf counter.c";
    let built = Command::new("m68k-linux-gnu-gcc")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .expect(MISSING);
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    folder.join("counter.elf")
}

/// The number of the first line that holds some text.
pub fn line_of(text: &str) -> usize {
    SOURCE.lines().position(|line| line.contains(text)).unwrap() + 1
}

/// Runs commands, and checks that what follows each is in gdb's output, in order.
fn session(program: &Path, port: u16, script: &[(&str, &str)]) {
    let mut gdb = Command::new("gdb-multiarch");
    gdb.args(["--batch", "--nx", "-ex", "set remotetimeout 60", "-ex"])
        .arg(format!("target remote 127.0.0.1:{port}"));
    // A file is there so that both of gdb's streams keep their order.
    let log = program.with_extension("log");
    let file = fs::File::create(&log).unwrap();
    gdb.args(script.iter().flat_map(|(command, _)| ["-ex", command])).arg(program);
    gdb.stdout(file.try_clone().unwrap()).stderr(file).status().expect(MISSING);
    let output = fs::read_to_string(log).unwrap();
    script.iter().fold(&*output, |rest, (command, wanted)| {
        rest.split_once(wanted).unwrap_or_else(|| panic!("{command:?} did not give {wanted:?}:\n{output}")).1
    });
}

/// The host has loaded [`build_program`]'s file, waits for gdb, and plays on meanwhile.
pub fn check_host(program: &Path, port: u16) {
    session(
        program,
        port,
        &[
            ("info symbol $pc", "_start in section"),
            ("break move if laps == 3", "Breakpoint 1"),
            ("continue", "by=-2"),
            ("next", "moved->x = before + by;"),
            ("print before", "= 94"),
            ("backtrace", "in main ()"),
            ("delete", ""),
            ("set var ship.x = 1000", ""),
            ("set var before = 500", ""),
            ("watch ship.x", "Hardware watchpoint 2"),
            ("continue", "New value = 498"),
            ("reverse-continue", "New value = 1000"),
            ("delete", ""),
            ("set $d7 = 0x1234", ""),
            ("stepi", ""),
            ("monitor print d7", "$1234"),
            ("monitor back", "68000 at"),
            ("monitor regs gpu", "pc 00F03000"),
            ("shell (sleep 1; kill -INT $PPID) &", ""),
            ("continue", "SIGINT"),
            ("print laps > 3", "= 1"),
            ("detach", "detached"),
        ],
    );
    // This one dies in the middle of a halt, with a breakpoint set.
    session(
        program,
        port,
        &[
            ("set breakpoint always-inserted on", ""),
            ("break move", ""),
            ("continue", "Breakpoint 1, move"),
            ("set var laps = -1000000000", ""),
            ("shell kill -KILL $PPID", ""),
        ],
    );
    let waits = "python [(gdb.execute('detach'), gdb.execute('target remote 127.0.0.1:PORT')) \
        for _ in range(500) if gdb.parse_and_eval('laps < -999999000')]";
    let waits = waits.replace("PORT", &port.to_string());
    session(
        program,
        port,
        &[(&waits, ""), ("print laps >= -999999000 && laps < 0", "= 1"), ("detach", "detached")],
    );
}
