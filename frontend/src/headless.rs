//! Runs with no display, GPU or sound device, for scripts and tests.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use onca_core::options::DEFINITIONS;
use onca_emu::{Driver, Emulator, Frame, Patience, Runner};

use crate::cli::{Args, Checks, Switch, USUAL_FRAMES};
use crate::host::Host;
use crate::media::{self, Start};
use crate::notice::Notices;
use crate::settings::Settings;
use crate::store::Folder;

/// How far a state's round trip runs.
const ROUND_TRIP: u64 = 60;

pub fn run(args: &Args, quit: &Arc<AtomicBool>) -> Result<()> {
    let (notices, _) = Notices::channel();
    let folder = Folder::new(args.data_dir.as_deref())?;
    let mut settings = Settings::read(&folder, &args.options, &notices);
    // The hash is that of the frame that was asked for, whatever the player likes.
    ["emulation.run_ahead", "emulation.rewind_mib"].into_iter().for_each(|key| settings.insist(key, 0));
    for definition in DEFINITIONS.iter().filter(|_| args.verbose) {
        writeln!(io::stdout(), "{}={}", definition.key, settings.value(definition))?;
    }
    let driver = if args.emu_thread == Switch::On { Driver::Threaded } else { Driver::Inline };
    let mut emulator = Emulator::start(driver);
    let signalled = quit.clone();
    emulator.attend_with(move |_| Patience::given(signalled.load(Ordering::Relaxed)));
    emulator.send(|runner| runner.set_paused(true));
    let mut host = Host::new(emulator, folder, settings, notices)?;
    // A script should neither depend on the player's own saves nor change them.
    host.keeps_saves = args.data_dir.is_some();
    host.debug_with(&args.debugging, args.media.placement())?;

    let mut paths: Vec<_> = args.files.iter().map(|path| Some(path.as_path())).collect();
    if paths.is_empty() {
        paths.push(None);
    }
    let (mut loaded, mut ok) = (0, true);
    for &path in paths.iter().take_while(|_| !quit.load(Ordering::Relaxed)) {
        let outcome = args.media.open(path).and_then(|start| {
            loaded += 1;
            let played = play(&mut host, start, args, quit);
            host.close().and(played)
        });
        if let Err(error) = outcome {
            ok = false;
            host.report(error)?;
        }
    }

    let closed = host.shut_down();
    ok &= closed.is_ok();
    writeln!(io::stdout(), "{}: {loaded} of {} loaded", if ok { "OK" } else { "FAIL" }, paths.len())?;
    closed?;
    ensure!(ok, "the run failed");
    Ok(())
}

/// Runs one game, describes the run in a line, and checks it.
fn play(host: &mut Host, start: Start, args: &Args, quit: &AtomicBool) -> Result<()> {
    let failures = host.failures;
    args.media.start(host, start)?;
    args.debugging.check_start(host, failures)?;
    // There is nobody to ask.
    match host.question.take() {
        Some(error) if args.media.import_save.is_some() => return Err(error.into()),
        Some(error) => host.report(error.into())?,
        None => {}
    }
    let (movie, failures) = (args.extras.start(host, true)?, host.failures);
    let (start, frames) = (Instant::now(), args.frames.or(movie).unwrap_or(USUAL_FRAMES));
    for done in 0..frames {
        if quit.load(Ordering::Relaxed) {
            let title = host.title();
            writeln!(io::stdout(), "{title}: interrupted after {done} frames")?;
            let has_checks = args.checks != Checks::default() || args.debugging.has_checks();
            ensure!(!has_checks && movie.is_none(), "{title} was not checked");
            return Ok(());
        }
        args.media.before_frame(host, done)?;
        args.debugging.run_frame(host, [done, frames - done - 1], quit)?;
        host.tend(Instant::now());
    }
    let (seconds, hash) = (start.elapsed().as_secs_f64(), last_hash(&mut host.emulator)?);
    let (rate, title) = (frames as f64 / seconds, host.title().to_owned());
    writeln!(
        io::stdout(),
        "{title}: {frames} frames in {seconds:.3} s ({rate:.1} a second) hash={hash:08x}"
    )?;
    args.extras.screenshot.iter().try_for_each(|png| host.screenshot(Some(png.clone())))?;
    ensure!(
        movie.is_none() || host.failures == failures,
        "{title}: the movie did not play as it was recorded"
    );
    args.debugging.check(host).context(title.clone())?;
    let bioses = args.checks.expect_bios.iter().try_for_each(|expected| media::check_bios(host, expected));
    bioses.and_then(|()| check(&mut host.emulator, &args.checks, hash)).context(title)
}

fn check(emulator: &mut Emulator, checks: &Checks, hash: u32) -> Result<()> {
    if let Some(expected) = checks.expect_hash {
        ensure!(hash == expected, "the hash is {hash:08x}, not {expected:08x}");
    }
    for (address, expected) in &checks.expect_ram {
        let range = *address..address + expected.len();
        let found = emulator.call(|runner| runner.jaguar().map(|jaguar| jaguar.ram()[range].to_vec()))??;
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02X}")).collect::<String>();
        ensure!(found == *expected, "RAM at {address:X} holds {}, not {}", hex(&found), hex(expected));
    }
    if checks.state_roundtrip {
        let state = emulator.call(Runner::save_state)??;
        emulator.advance(ROUND_TRIP)?;
        let first = last_hash(emulator)?;
        emulator.call(move |runner| runner.load_state(&state))??;
        emulator.advance(ROUND_TRIP)?;
        let second = last_hash(emulator)?;
        ensure!(first == second, "a state led to the hash {first:08x}, and once loaded to {second:08x}");
    }
    Ok(())
}

fn last_hash(emulator: &mut Emulator) -> Result<u32> {
    emulator.frame().map(hash).context("no frame was drawn")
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
