//! What the emulation thread tells the rest of the app, and the channels that it does so by. None of them makes
//! either side wait.

use std::sync::mpsc::{self, Receiver, Sender};

use onca_core::{Halt, Region};
use rtrb::{Consumer, Producer, RingBuffer};
use triple_buffer::{Input, Output, triple_buffer};

use crate::movie::Reel;
use crate::pacing::{Counters, Speed};

/// Enough for a window that is blocked for a minute. Later ones are lost.
const TIMINGS_KEPT: usize = 4096;

/// A finished picture. Only the newest is read.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// `width * height` pixels, row after row, each `0x00RRGGBB`.
    pub pixels: Vec<u32>,
    pub width: usize,
    pub height: usize,
    pub aspect: f32,
    /// The internal resolution.
    pub scale: usize,
    /// Counts frames, and keeps rising from one game to the next.
    pub serial: u64,
    /// The [`Snapshot::epoch`] that it was drawn in.
    pub epoch: u64,
    /// The number of the input snapshot that it polled, and when.
    pub input: u64,
    pub polled: f64,
}

/// How things stood after the last frame or batch of commands. Only the newest is read.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Rises with every load and unload.
    pub epoch: u64,
    /// The serial of the newest frame.
    pub serial: u64,
    /// Whether frames are coming by themselves.
    pub running: bool,
    pub halt: Option<Stop>,
    pub has_game: bool,
    /// Rises whenever the console may have been changed other than by running.
    pub revision: u64,
    pub region: Region,
    /// The last frame's length on the console.
    pub length: f64,
    pub speed: Speed,
    /// The vblanks that the newest frame and the next are meant for.
    pub meant_for: Option<f64>,
    pub aim: Option<f64>,
    /// The console is running, and is short of processor time.
    pub behind: bool,
    /// The sound queue has had time to fill, which runs frames early.
    pub settled: bool,
    pub counters: Counters,
    /// The identity of the disc in the CD unit.
    pub disc: Option<u64>,
    pub lid_open: bool,
    /// How many frames can be rewound.
    pub history: usize,
    pub reel: Reel,
}

/// A halt in the middle of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// Tells this halt from every other, so that a late answer to it cannot end the next.
    pub serial: u64,
    pub why: Halt,
}

/// Something that happened. Every one is read, in order.
#[derive(Debug)]
pub enum Event {
    /// A line for the log, whose lock the emulation thread must not take.
    Log(log::Level, String),
    /// Something to show the player.
    Message(String),
    /// A command that nobody was waiting for has failed.
    Failed(anyhow::Error),
}

/// How one paced frame went.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub serial: u64,
    /// When it could have started, when it did, and when its picture was published.
    pub due: f64,
    pub start: f64,
    pub end: f64,
    /// The processor time between the last two.
    pub work: f64,
    /// The number of the input snapshot that it polled.
    pub input: u64,
    /// The sound that was queued as it started.
    pub level: Option<f64>,
    /// In mode B, the last vblank that it had heard of.
    pub tick: Option<u64>,
    /// The frames that were given up just before it.
    pub dropped: u64,
}

pub(crate) struct Writer {
    pub frames: Input<Frame>,
    pub snapshots: Input<Snapshot>,
    pub events: Sender<Event>,
    pub timings: Producer<Timing>,
}

pub(crate) struct Reader {
    pub frames: Output<Frame>,
    pub snapshots: Output<Snapshot>,
    pub events: Receiver<Event>,
    pub timings: Consumer<Timing>,
}

pub(crate) fn channel() -> (Writer, Reader) {
    let (frames, snapshots) = (triple_buffer(&Frame::default()), triple_buffer(&Snapshot::default()));
    let (events, timings) = (mpsc::channel(), RingBuffer::new(TIMINGS_KEPT));
    (
        Writer { frames: frames.0, snapshots: snapshots.0, events: events.0, timings: timings.0 },
        Reader { frames: frames.1, snapshots: snapshots.1, events: events.1, timings: timings.1 },
    )
}
