//! Runs with no display, GPU or sound device, for scripts and tests.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::cli::{Args, Switch};
use crate::emu::{Driver, Emulator, Frame, Runner};
use crate::game::Game;
use crate::host::Host;
use crate::notice::Notices;
use crate::settings::Settings;
use crate::store::Folder;

pub fn run(args: &Args, quit: &AtomicBool) -> Result<()> {
    let (notices, _) = Notices::channel();
    let folder = Folder::new(args.data_dir.as_deref())?;
    let settings = Settings::read(&folder, &args.options, &notices);
    let driver = if args.emu_thread == Switch::On { Driver::Threaded } else { Driver::Inline };
    let mut emulator = Emulator::start(driver, None);
    emulator.send(|runner| runner.set_paused(true));
    let mut host = Host::new(emulator, folder, settings, notices)?;
    // A script should neither depend on the player's own saves nor change them.
    host.keeps_saves = args.data_dir.is_some();

    let mut paths: Vec<_> = args.files.iter().map(|path| Some(path.as_path())).collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let (mut loaded, mut ok) = (0, true);
    for &path in paths.iter().take_while(|_| !quit.load(Ordering::Relaxed)) {
        let outcome = Game::open(path).and_then(|game| {
            loaded += 1;
            let report = play(&mut host, game, args.frames, quit)?;
            writeln!(io::stdout(), "{report}")?;
            host.close()
        });
        if let Err(error) = outcome {
            ok = false;
            host.report(error)?;
        }
    }

    writeln!(io::stdout(), "{}: {loaded} of {} loaded", if ok { "OK" } else { "FAIL" }, paths.len())?;
    ensure!(ok, "the run failed");
    Ok(())
}

/// Runs one game, and describes the run in a line.
fn play(host: &mut Host, game: Game, frames: u64, quit: &AtomicBool) -> Result<String> {
    host.play(game)?;
    let start = Instant::now();
    for done in 0..frames {
        if quit.load(Ordering::Relaxed) {
            return Ok(format!("{}: interrupted after {done} frames", host.title()));
        }
        host.emulator.call(Runner::run_frame)?;
        host.autosave(Instant::now());
    }
    let seconds = start.elapsed().as_secs_f64();
    let hash = hash(host.emulator.frame().context("no frame was drawn")?);
    let rate = frames as f64 / seconds;
    Ok(format!("{}: {frames} frames in {seconds:.3} s ({rate:.1} a second) hash={hash:08x}", host.title()))
}

/// 32-bit FNV-1a over the pixels' little-endian bytes.
fn hash(frame: &Frame) -> u32 {
    let bytes = frame.pixels.iter().flat_map(|pixel| pixel.to_le_bytes());
    bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fnv_1a_of_the_pixel_bytes() {
        let frame = Frame { pixels: vec![u32::from_le_bytes(*b"foob")], ..Frame::default() };
        assert_eq!(hash(&frame), 0x3F50_76EF, "FNV's published value for \"foob\"");
    }
}
