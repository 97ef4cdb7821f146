//! Records a video through the user's `ffmpeg`. Picture and sound go down one pipe as uncompressed AVI, so that they
//! stay in step on every system.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TrySendError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, ensure};
use onca_core::{Jaguar, Region};
use onca_emu::Tap;
use onca_emu::still::{Still, Trim};

use crate::notice::Notices;

/// The frames that may wait for the encoder. Beyond them pictures are left out, but no sound.
const BACKLOG: usize = 120;
/// Twice the usual picture, so that the finest that games use lose nothing.
const WIDTH: usize = 704;

pub struct Video(JoinHandle<bool>);

struct Piece {
    still: Still,
    sound: Vec<[i16; 2]>,
}

impl Video {
    pub fn has_ended(&self) -> bool {
        self.0.is_finished()
    }

    /// Once its tap has been dropped, waits for the file. Returns whether it was written.
    pub fn wait(self) -> bool {
        self.0.join().unwrap_or(false)
    }
}

/// The recording lasts until the tap is dropped. How it went becomes a notice.
pub fn start(path: PathBuf, region: Region, waits: bool, notices: Notices) -> Result<(Video, Tap)> {
    let (encoder, (sender, pieces)) = (encoder(&path)?, mpsc::sync_channel(BACKLOG));
    let work = move || {
        let outcome = encode(encoder, &pieces, region).context("the video was not recorded");
        outcome
            .map(|()| notices.info(format!("Saved {}", path.display())))
            .map_err(|error| notices.error(error))
            .is_ok()
    };
    let thread =
        thread::Builder::new().name("recorder".into()).spawn(work).context("cannot start a thread")?;
    let mut sound = Vec::new();
    let tap = move |jaguar: &Jaguar| {
        sound.extend_from_slice(jaguar.audio());
        let piece =
            Piece { still: Still::of(jaguar.picture(), Trim::default()), sound: std::mem::take(&mut sound) };
        if waits {
            sender.send(piece).ok();
        } else if let Err(TrySendError::Full(piece)) = sender.try_send(piece) {
            sound = piece.sound;
        }
    };
    Ok((Video(thread), Box::new(tap)))
}

fn encoder(path: &Path) -> Result<Child> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .with_context(|| format!("cannot write {}", path.display()))?;
    let mut command = Command::new("ffmpeg");
    command.args("-y -loglevel error -f avi -i pipe:0 -pix_fmt yuv420p -crf 18 -preset veryfast".split(' '));
    command.args(["-vf", "scale=960:720:flags=area:out_color_matrix=bt709,setsar=1", "-colorspace", "bt709"]);
    // With the prefix, no name can be taken for an option or an address.
    command.arg([OsString::from("file:"), path.into()].into_iter().collect::<OsString>());
    // Ctrl+C in a terminal must reach Onca alone, which then lets the encoder finish.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    child.context("cannot run ffmpeg, which must be installed to record a video")
}

fn encode(mut encoder: Child, pieces: &Receiver<Piece>, region: Region) -> Result<()> {
    let mut pipe = encoder.stdin.take().context("ffmpeg takes no input")?;
    let (fed, output) = thread::scope(|scope| {
        let output = scope.spawn(|| encoder.wait_with_output());
        let fed = feed(&mut pipe, pieces, region);
        drop(pipe);
        (fed, output.join().expect("waiting does not panic"))
    });
    let output = output?;
    ensure!(output.status.success(), "ffmpeg said: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(fed?)
}

/// The sound keeps the time: a picture is repeated or left out as needed to stay with it.
fn feed(pipe: &mut impl Write, pieces: &Receiver<Piece>, region: Region) -> io::Result<()> {
    let (height, frame_length) =
        (if region == Region::Pal { 576 } else { 480 }, region.samples_per_frame() as u32);
    pipe.write_all(&header(height as u32, frame_length, region.samples_per_second().round() as u32))?;
    let (mut owed, mut picture) = (i64::from(frame_length / 2), Vec::new());
    for Piece { still, sound } in pieces {
        picture.clear();
        for y in 0..height {
            let row = &still.pixels[y * still.height / height * still.width..][..still.width];
            picture.extend((0..WIDTH).map(|x| row[x * still.width / WIDTH]));
        }
        owed += sound.len() as i64;
        while owed >= frame_length.into() {
            pipe.write_all(&chunk(b"00dc", picture.as_flattened()))?;
            owed -= i64::from(frame_length);
        }
        let sound: Vec<_> = sound.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
        pipe.write_all(&chunk(b"01wb", &sound))?;
    }
    Ok(())
}

/// All of an AVI file that comes before its frames. Its lengths are unknown, which `ffmpeg` allows in a pipe.
fn header(height: u32, frame_length: u32, rate: u32) -> Vec<u8> {
    const UNKNOWN: [u8; 4] = [0xFF; 4];
    const PAIR: u32 = 4;
    let longs = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let (code, shorts) =
        (|code: &[u8; 4]| u32::from_le_bytes(*code), |first: u32, second: u32| first | second << 16);
    let stream = |kind, scale, sample_size, format: &[u32]| {
        let head = longs(&[code(kind), 0, 0, 0, 0, scale, rate, 0, 0, 0, 0, sample_size, 0, 0]);
        chunk(b"LIST", &[b"strl".into(), chunk(b"strh", &head), chunk(b"strf", &longs(format))].concat())
    };
    let streams = [
        b"hdrl".into(),
        chunk(b"avih", &longs(&[0, 0, 0, 0, 0, 0, 2, 0, WIDTH as u32, height, 0, 0, 0, 0])),
        // A BITMAPINFOHEADER, and a PCMWAVEFORMAT.
        stream(
            b"vids",
            frame_length,
            0,
            &[40, WIDTH as u32, height, shorts(1, 32), code(b"RGBA"), 0, 0, 0, 0, 0],
        ),
        stream(b"auds", 1, PAIR, &[shorts(1, 2), rate, rate * PAIR, shorts(PAIR, 16)]),
    ];
    [&b"RIFF"[..], &UNKNOWN, b"AVI ", &chunk(b"LIST", &streams.concat()), b"LIST", &UNKNOWN, b"movi"].concat()
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}
