//! The stub's packets. Each host's tests have the real gdb.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use onca_core::debug::{Owner, Processor, Stride, Verdict};
use onca_core::io::gdb::Stub;
use onca_core::options::Gdb;
use onca_core::{Jaguar, Outcome};

use super::{COUNTERS, console, go, value};

struct Rig {
    jaguar: Jaguar,
    stub: Stub,
    client: TcpStream,
}

fn framed(body: &str) -> String {
    format!("${body}#{:02x}", body.bytes().fold(0, u8::wrapping_add))
}

impl Rig {
    fn new() -> Self {
        let mut jaguar = console(COUNTERS);
        let stub = Stub::open(Gdb { enabled: true, port: 0, waits: true }, &mut jaguar).unwrap().unwrap();
        let client = TcpStream::connect(("127.0.0.1", stub.port())).unwrap();
        client.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
        client.set_nodelay(true).unwrap();
        Self { jaguar, stub, client }
    }

    /// Sends bytes, and plays until what has come back `is_whole`, or the stub hangs up.
    fn exchange(&mut self, bytes: &str, is_whole: impl Fn(&str) -> bool) -> String {
        self.client.write_all(bytes.as_bytes()).unwrap();
        let (mut heard, mut buffer) = (String::new(), [0; 4096]);
        for _ in 0..5000 {
            self.stub.serve(&mut self.jaguar, Instant::now());
            match self.client.read(&mut buffer) {
                Ok(0) => return heard,
                count => heard += str::from_utf8(&buffer[..count.unwrap_or(0)]).unwrap(),
            }
            if is_whole(&heard) {
                return heard;
            }
            self.jaguar.run_frame();
        }
        panic!("{bytes} got only {heard:?}");
    }

    /// The body of the first packet that is not output for the console.
    fn ask(&mut self, body: &str) -> String {
        let answer = |heard: &str| {
            let bodies = heard.split('$').filter_map(|packet| packet.split_once('#')).map(|(body, _)| body);
            bodies.into_iter().find(|body| *body == "OK" || !body.starts_with('O')).map(str::to_owned)
        };
        answer(&self.exchange(&framed(body), |heard| answer(heard).is_some())).unwrap()
    }
}

#[test]
fn the_least_client_is_served_from_the_first_instruction() {
    let mut rig = Rig::new();
    let store = value(&rig.jaguar, "store");
    assert!(rig.ask("qSupported").contains("QStartNoAckMode+"));
    assert_eq!(
        ["QStartNoAckMode", "?", "m4000,2"].map(|packet| rig.ask(packet)),
        ["OK", "T05thread:1;", "4ff9"]
    );
    assert!(rig.ask("g").ends_with("00004000"));
    assert_eq!(rig.ask(&format!("Z0,{store:x},2")), "OK");
    assert!(rig.ask("c").starts_with("T05") && rig.ask("g").ends_with(&format!("{store:08x}")));
    assert!(rig.ask("s").starts_with("T05") && value(&rig.jaguar, "[count]") == 1);
    assert_eq!(rig.ask(&format!("z0,{store:x},2")), "OK");
    assert!(rig.exchange(&(framed("c") + "\x03"), |heard| heard.contains('#')).starts_with("$T02"));
    assert_eq!(rig.ask("D"), "OK");
    assert!(rig.jaguar.run_frame() == Outcome::Done && !rig.jaguar.is_debugged());
}

#[test]
fn a_bad_packet_gets_an_error_and_the_talk_goes_on() {
    let mut rig = Rig::new();
    assert_eq!(rig.exchange("$g#00", |heard| !heard.is_empty()), "-");
    rig.ask("QStartNoAckMode");
    let long = "m".repeat(5000);
    for packet in ["mzz", "m4000", "M802000,1:00", "G12", "Z2,0,0", "mf30000,4", "M0,4:0", "vCont;x", &long] {
        assert!(rig.ask(packet).starts_with('E'), "{packet}");
        assert_eq!(rig.exchange(&framed("m4000,2"), |heard| heard.contains('#')), framed("4ff9"));
    }
}

#[test]
fn what_is_not_gdb_is_hung_up_on_unheard() {
    let mut rig = Rig::new();
    let request = format!("POST / HTTP/1.1\r\n\r\n{}", framed("M4000,2:0000"));
    assert_eq!(rig.exchange(&request, |_| false), "");
    assert_eq!(value(&rig.jaguar, "[start].w"), 0x4FF9);
}

#[test]
fn a_verdict_on_a_halt_that_the_user_has_left_is_dropped() {
    let mut rig = Rig::new();
    rig.ask("?");
    let stop = go(&mut rig.jaguar, Verdict::Step(Processor::Cpu, Stride::Instruction));
    assert!(rig.ask("c").starts_with("T05"));
    assert_eq!(rig.jaguar.stop(), Some(&stop));
    rig.jaguar.command(Owner::User, "break put").unwrap();
    let heard = rig.exchange(&framed("c"), |heard| heard.contains("$T05"));
    assert!(heard.contains("$O475055206174"), "gdb is told \"GPU at\": {heard}");
}

#[test]
fn the_stub_is_off_by_default_and_a_busy_port_is_an_error() {
    let mut rig = Rig::new();
    assert!(Stub::open(Gdb::default(), &mut rig.jaguar).unwrap().is_none());
    let port = rig.stub.port();
    let error = Stub::open(Gdb { enabled: true, port, waits: false }, &mut rig.jaguar).err().unwrap();
    assert!(error.to_string().contains(&format!("cannot listen on port {port}")));
}
