//! Debian's gdb, attached to the core.

use std::time::Duration;
use std::{fs, thread};

use onca_samples::gdb;

use super::host::{Host, Record, record};

#[test]
fn gdb_debugs_a_c_program_while_the_frontend_keeps_its_frames() {
    let folder = tempfile::tempdir().unwrap();
    let program = gdb::build_program(folder.path());
    let variables = vec![(c"onca_gdb", c"enabled"), (c"onca_gdb_port", c"0"), (c"onca_gdb_wait", c"enabled")];
    let host = Host::start(Record { variables, ..Record::default() });
    assert!(host.load(None, Some(&fs::read(&program).unwrap())));
    let port = host.messages().iter().find_map(|text| text.split_once("127.0.0.1:")?.1.parse().ok()).unwrap();
    host.run(3);
    assert_eq!(record(|record| record.repeated_pictures), 3);
    let session = thread::spawn(move || gdb::check_host(&program, port));
    while !session.is_finished() {
        host.run(1);
        thread::sleep(Duration::from_millis(2));
    }
    session.join().unwrap();
}
