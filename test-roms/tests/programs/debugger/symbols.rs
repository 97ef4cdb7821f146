//! Symbols and source lines, from files laid out as the tools lay them out, and from Debian's gcc.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use onca_core::debug::Processor::{Cpu, Gpu};
use onca_core::debug::Verdict::{Continue, Step};
use onca_core::debug::{Processor, Stride, Symbols};
use onca_core::io::{content, symbols};
use onca_core::{Jaguar, Options};
use onca_samples::{damage, gdb};

use super::{COUNTERS, console, go, says, value};

const MAP: &str = "LOAD MAP\n\nNON-RELOCATABLE SYMBOLS\n\nCOUNT    L  00004002   gpu_main L  00F03000   \n\n\
    TEXT-SEGMENT RELOCATABLE SYMBOLS\n\n         G  00004050   start    G  00004000   .copy    L  00004012   \n";
const GNU_MAP: &str = " .text          0x00004000       0x50 a.o\n                0x00004000                start\n\
    \x20               0x00f03000                gpu_main = 0xf03000\n                0x00004002                COUNT = .\n";
const NM: &str = "00004000 T start\n00f03000 a gpu_main\n00004002 A COUNT\n";

/// The start of [`COUNTERS`]' GPU code as rmac lists it, and another overlay for the same place.
const LISTING: &str = "
                                        a.s                  Page 1       4:17:02 pm 7-Jan-2027        RMAC 2.2.14

    1                                   \t.org\t$f03000
    2  00000100  9801xxxxxxxx           gpu_main: movei\t#tally,r1
    3  00000106  8C02                   \tmoveq\t#0,r2
    4                                   lap:
    5  00000108  0822                   \taddq\t#1,r2
    6  0000010A  BC22                   \tstore\tr2,(r1)
    7                                   \t.org\t$f03000
    8  0000010C  E400                   other:\tnop
Symbol Table

          gpu_main 0000000000F03000  a
               lap 0000000000F03008  a
             other 0000000000F03000  a
";

fn read(folder: &Path, name: &str, bytes: &[u8]) -> Result<Symbols, String> {
    fs::write(folder.join(name), bytes).unwrap();
    let (symbols, errors) = symbols::find(&folder.join("none.bin"), 0x4000, &[folder.join(name)]);
    errors.first().map_or(Ok(symbols), |error| Err(error.to_string()))
}

/// Rows of a name, a type, a line and a value.
fn coff(rows: &[(&str, u8, u16, u32)]) -> Vec<u8> {
    let (mut file, mut names) =
        ([0x0150_0000, 0, 16, rows.len() as u32].map(u32::to_be_bytes).concat(), vec![0; 4]);
    for &(name, kind, line, value) in rows {
        file.extend(
            [names.len() as u32, u32::from(kind) << 24 | u32::from(line), value]
                .map(u32::to_be_bytes)
                .concat(),
        );
        names.extend(name.bytes().chain([0]));
    }
    [file, names].concat()
}

fn tables() -> [Vec<u8>; 2] {
    let coff = coff(&[("start", 5, 0, 0x4000), ("gpu_main", 2, 0, 0xF0_3000), ("COUNT", 2, 0, 0x4002)]);
    let mut abs = [&[0x60, 0x1B][..], &[0; 12], &42_u32.to_be_bytes(), &[0; 18]].concat();
    abs.extend(b"start\0\0\0\xA2\0\0\0\x40\0gpu_main\x80\0\0\xF0\x30\0COUNT\0\0\0\x80\0\0\0\x40\x02");
    [coff, abs]
}

fn line(jaguar: &Jaguar, processor: Processor) -> (u32, String) {
    let machine = jaguar.inspect();
    let line = machine.line_at(machine.pc(processor)).unwrap();
    (line.number, machine.symbols.text(line).unwrap().trim().replace('\t', " "))
}

#[test]
fn every_kind_of_table_gives_labels_and_equates_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let from_windows = format!("\u{FEFF}{}", NM.replace('\n', "\r\n"));
    let texts = [MAP, GNU_MAP, NM, &from_windows].map(|text| text.as_bytes().to_vec());
    for file in texts.into_iter().chain(tables()) {
        let symbols = read(folder.path(), "table", &file).unwrap();
        let names = [0x4002, 0xF0_3004].map(|address| symbols.name(address).unwrap());
        assert_eq!(
            (names, symbols.value("COUNT")),
            (["start+$2", "gpu_main+$4"].map(String::from), Some(0x4002))
        );
    }
}

#[test]
fn rmacs_records_and_its_listing_step_assembly_by_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.s"), "one\ntwo\nthree\nfour\n").unwrap();
    let records = coff(&[
        ("/built/elsewhere/a.s", 0x64, 0, 0x4000),
        ("", 0x44, 0, 0x4000),
        ("", 0x44, 1, 0x4010),
        ("", 0x4C, 2, 0xF0_3000),
        ("", 0x4C, 3, 0xF0_3008),
    ]);
    let mut jaguar = console(COUNTERS);
    jaguar.debugger().set_symbols(Arc::new(read(folder.path(), "a.cof", &records).unwrap()));
    go(&mut jaguar, Step(Cpu, Stride::Line));
    assert_eq!((line(&jaguar, Cpu), value(&jaguar, "pc")), ((2, "two".into()), 0x4010));
    jaguar.add_breakpoint("a.s:3").unwrap();
    assert_eq!(go(&mut jaguar, Continue).processor, Gpu);
    go(&mut jaguar, Step(Gpu, Stride::Line));
    assert_eq!(line(&jaguar, Gpu), (4, "four".into()));

    jaguar.debugger().set_symbols(Arc::new(read(folder.path(), "a.lst", LISTING.as_bytes()).unwrap()));
    assert_eq!(line(&jaguar, Gpu).1, "addq #1,r2");
    let machine = jaguar.inspect();
    assert!(machine.symbols.text(machine.line_at(0xF0_3000).unwrap()).unwrap().contains("movei"));
}

#[test]
fn a_c_program_is_stepped_by_line_with_its_calls_and_variables() {
    let folder = tempfile::tempdir().unwrap();
    let path = gdb::build_program(folder.path());
    let (symbols, errors) = symbols::find(&path, 0, &[]);
    assert!(errors.is_empty(), "{errors:?}");
    let mut jaguar = Jaguar::new(content::open(&path).unwrap(), Options::default());
    jaguar.debugger().set_symbols(Arc::new(symbols));

    jaguar.add_breakpoint(&format!("counter.c:{} if [laps] == 3", gdb::line_of("total += "))).unwrap();
    go(&mut jaguar, Continue);
    assert_eq!(line(&jaguar, Cpu).1, "total += move(&ship, speed);");
    let steps = [Stride::Line, Stride::Line, Stride::Line].map(|stride| {
        go(&mut jaguar, Step(Cpu, stride));
        line(&jaguar, Cpu).1
    });
    assert_eq!(steps, ["{", "int before = moved->x;", "moved->x = before + by;"]);
    let locals = says(&mut jaguar, "locals");
    assert!(locals.contains("(ship)\nby = -2\nbefore = 94"), "{locals}");
    let machine = jaguar.inspect();
    let calls = machine.call_stack();
    let names: Vec<_> = calls.iter().map(|call| machine.symbols.routine(call.pc).unwrap().0).collect();
    assert_eq!(names, ["move", "main", "_start"]);
    assert_eq!(machine.variables(&calls[1]), [("speed".into(), "-2".into())]);
    let ship = "{x: 94, mood: ANGRY, lives: -3, name: \"Onca\", path: [1, 2, 3]}";
    assert!(machine.globals().contains(&("ship".into(), ship.into())), "{:?}", machine.globals());

    go(&mut jaguar, Step(Cpu, Stride::Out));
    go(&mut jaguar, Step(Cpu, Stride::OverLine));
    assert_eq!(line(&jaguar, Cpu).1, "laps++;");
}

#[test]
fn a_bad_file_gets_an_error_and_a_damaged_one_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    let error = |bytes: &[u8]| read(folder.path(), "bad", bytes).unwrap_err();
    assert!(error(b"Dear diary").ends_with("a linker's map or a listing of rmac's"));
    assert!(error(&tables()[0][..30]).ends_with("cut short or damaged"));
    assert_eq!(read(folder.path(), "stripped", &tables()[0][..16]).unwrap().counts(), (0, 0));

    let elf = fs::read(gdb::build_program(folder.path())).unwrap();
    let mut jaguar = Jaguar::new(content::recognise(&elf).unwrap(), Options::default());
    jaguar.run_frame();
    let mut random = fastrand::Rng::with_seed(3);
    for file in tables().into_iter().chain([elf, LISTING.into(), MAP.into()]) {
        for symbols in (0..400).filter_map(|_| read(folder.path(), "bad", &damage(&file, &mut random)).ok()) {
            jaguar.debugger().set_symbols(Arc::new(symbols));
            ["where", "locals", "dis"].into_iter().for_each(|command| _ = says(&mut jaguar, command));
            jaguar.inspect().globals();
        }
    }
}
