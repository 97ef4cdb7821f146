//! A GDB stub for the 68000, on this computer's own address. The GPU and the DSP are reached by `monitor`.
//!
//! Nothing here has a thread or waits for long: the host calls [`Stub::serve`] between its calls of
//! [`Jaguar::run_frame`].

mod session;
mod target;

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use crate::Jaguar;
use crate::debug::{Owner, Verdict};
use crate::options::Gdb;
use session::Session;

/// gdb's next packet usually comes within this time of an answer.
const LINGER: Duration = Duration::from_millis(2);
/// A client that takes nothing for this long is dropped.
const WRITE_PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
#[error("the GDB stub cannot listen on port {port}: {cause}")]
pub struct ListenError {
    port: u16,
    cause: io::Error,
}

pub struct Stub {
    listener: TcpListener,
    port: u16,
    client: Option<(TcpStream, Session)>,
}

impl Stub {
    /// For a console that has just been switched on. There is none unless the options ask for one.
    pub fn open(options: Gdb, jaguar: &mut Jaguar) -> Result<Option<Self>, ListenError> {
        if !options.enabled {
            return Ok(None);
        }
        let listen = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { port: listener.local_addr()?.port(), listener, client: None })
        };
        let stub = listen().map_err(|cause| ListenError { port: options.port, cause })?;
        if options.waits {
            jaguar.halt_at_entry(Owner::Gdb);
        }
        Ok(Some(stub))
    }

    /// If the options said 0, the one that the system chose.
    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn is_connected(&self) -> bool {
        self.client.is_some()
    }

    /// Answers what gdb has sent, and tells it of a halt. While the machine is halted and packets keep coming, this
    /// goes on until `deadline`. Returns whether gdb did anything.
    pub fn serve(&mut self, jaguar: &mut Jaguar, deadline: Instant) -> bool {
        // A second client is hung up on.
        if let Ok((stream, _)) = self.listener.accept()
            && self.client.is_none()
            && prepare(&stream).is_ok()
        {
            self.client = Some((stream, Session::default()));
        }
        let Some((stream, session)) = &mut self.client else { return false };
        let (heard, is_over) = (session.bytes_heard, converse(stream, session, jaguar, deadline).is_err());
        if is_over && session.is_attached() {
            leave(jaguar);
        }
        let has_acted = is_over || session.bytes_heard != heard;
        self.client.take_if(|_| is_over);
        has_acted
    }
}

fn prepare(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(LINGER))?;
    stream.set_write_timeout(Some(WRITE_PATIENCE))
}

/// An error ends the connection.
fn converse(
    stream: &mut TcpStream,
    session: &mut Session,
    jaguar: &mut Jaguar,
    deadline: Instant,
) -> io::Result<()> {
    let (mut bytes, mut count) = ([0; 4096], 0);
    loop {
        let reply = session.hear(&bytes[..count], jaguar);
        if !reply.is_empty() {
            stream.set_nonblocking(false)?;
            stream.write_all(&reply)?;
        }
        if session.is_over() {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        let has_time = Instant::now() < deadline;
        if count > 0 && !(has_time && jaguar.stop().is_some()) {
            return Ok(());
        }
        stream.set_nonblocking(!has_time || count == 0 && reply.is_empty())?;
        count = match stream.read(&mut bytes).map_err(|error| error.kind()) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => return Ok(()),
            read => read?,
        };
    }
}

/// However gdb has gone, the game goes on without its breakpoints.
fn leave(jaguar: &mut Jaguar) {
    let debugger = jaguar.debugger();
    debugger.breakpoints().remove(|breakpoint| breakpoint.owner == Owner::Gdb);
    debugger.set_present(Owner::Gdb, false);
    jaguar.resume(Owner::Gdb, Verdict::Continue).ok();
}
