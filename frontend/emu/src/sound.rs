//! Carries sound to the device: resampled to its rate on the emulation thread, then through a ring that its
//! callback drains with no lock and no allocation.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rtrb::{Consumer, Producer, RingBuffer};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Adjustable, Async, FixedAsync, PolynomialDegree, Resampler, Resizable};

/// Left, then right.
pub type Pair = [f32; 2];

/// The most pairs that are resampled at a time.
const CHUNK: usize = 1024;
/// The resampler is built for this source rate, and follows any within a tenth of it.
const NOMINAL_RATE: f64 = 48_000.0;
/// After a silence the reader waits for this many seconds of sound. Starting on the first frame's alone would
/// run dry again if the second were at all late.
const RUN_UP: f64 = 0.030;

pub struct SoundWriter {
    ring: Producer<Pair>,
    written: u64,
    /// The reader skips every pair written before this count. Only the reader may take from the ring.
    flushed: Arc<AtomicU64>,
    device_rate: f64,
    resampler: Async<f32>,
    source: Vec<f32>,
    resampled: Vec<Pair>,
}

pub struct SoundReader {
    ring: Consumer<Pair>,
    read: u64,
    playing: bool,
    /// [`RUN_UP`], in pairs.
    run_up: usize,
    flushed: Arc<AtomicU64>,
}

pub fn channel(device_rate: u32) -> anyhow::Result<(SoundWriter, SoundReader)> {
    // Two seconds: the pacer discards the queue at one.
    let (producer, consumer) = RingBuffer::new(2 * device_rate as usize);
    let (device_rate, flushed) = (f64::from(device_rate), Arc::new(AtomicU64::new(0)));
    let ratio = device_rate / NOMINAL_RATE;
    let resampler = Async::new_poly(ratio, 1.1, PolynomialDegree::Septic, CHUNK, 2, FixedAsync::Input)?;
    let writer = SoundWriter {
        ring: producer,
        written: 0,
        flushed: flushed.clone(),
        device_rate,
        source: Vec::with_capacity(2 * CHUNK),
        resampled: vec![[0.0; 2]; resampler.output_frames_max()],
        resampler,
    };
    let run_up = (RUN_UP * device_rate) as usize;
    Ok((writer, SoundReader { ring: consumer, read: 0, playing: false, run_up, flushed }))
}

impl SoundWriter {
    /// Queues sound that was made at `rate` pairs a second. What does not fit is dropped.
    pub fn push(&mut self, pairs: impl IntoIterator<Item = [i16; 2]>, rate: f64) {
        let mut samples = pairs.into_iter().flatten().map(|sample| f32::from(sample) / 32768.0).peekable();
        while samples.peek().is_some() {
            self.source.clear();
            self.source.extend(samples.by_ref().take(2 * CHUNK));
            let count = self.resample(rate).expect("the buffers and the ratio's range fit any region");
            self.written += self.ring.push_partial_slice(&self.resampled[..count]).0.len() as u64;
        }
    }

    /// The seconds of sound that are queued. `None` if the reader is gone, or has not run since a flush: a
    /// device that has stopped must not look like an empty queue, which would be refilled for ever.
    pub fn level(&self) -> Option<f64> {
        let queued = (self.ring.buffer().capacity() - self.ring.slots()) as u64;
        let draining =
            self.written - queued >= self.flushed.load(Ordering::Relaxed) && !self.ring.is_abandoned();
        draining.then(|| queued as f64 / self.device_rate)
    }

    /// Has the reader throw away everything queued so far.
    pub fn flush(&mut self) {
        self.flushed.store(self.written, Ordering::Release);
    }

    fn resample(&mut self, rate: f64) -> anyhow::Result<usize> {
        let pairs = self.source.len() / 2;
        self.resampler.set_resample_ratio(self.device_rate / rate, false)?;
        self.resampler.set_chunk_size(pairs)?;
        let room = self.resampled.len();
        let source = InterleavedSlice::new(&self.source, 2, pairs)?;
        let mut resampled = InterleavedSlice::new_mut(self.resampled.as_flattened_mut(), 2, room)?;
        Ok(self.resampler.process_into_buffer(&source, &mut resampled, None)?.1)
    }
}

impl SoundReader {
    /// The sound to play next, going on as silence once the ring is empty.
    pub fn pairs(&mut self) -> impl Iterator<Item = Pair> {
        let stale = self.flushed.load(Ordering::Acquire).saturating_sub(self.read);
        if let Ok(chunk) = self.ring.read_chunk(stale as usize) {
            chunk.commit_all();
            self.read += stale;
        }
        self.playing = (self.playing && stale == 0) || self.ring.slots() >= self.run_up;
        std::iter::repeat_with(|| {
            let pair = if self.playing { self.ring.pop().ok() } else { None };
            self.playing = pair.is_some();
            self.read += u64::from(self.playing);
            pair.unwrap_or([0.0; 2])
        })
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use onca_core::Region;

    use super::*;

    #[test]
    fn a_tone_keeps_its_pitch_and_stays_smooth_at_any_device_rate_and_frame_length() {
        for (region, device_rate) in [(Region::Ntsc, 48_000), (Region::Pal, 44_100), (Region::Ntsc, 96_000)] {
            let rate = region.samples_per_second();
            let wave = |index: usize| ((TAU * 440.0 * index as f64 / rate).sin() * 16384.0) as i16;
            let tone: Vec<_> = (0..rate as usize).map(|index| [wave(index), 0]).collect();
            let (mut writer, mut reader) = channel(device_rate).unwrap();
            let (mut rest, mut random) = (&tone[..], fastrand::Rng::with_seed(1));
            while !rest.is_empty() {
                let length = [0, 1, 800, 960, random.usize(..3000)][random.usize(..5)];
                writer.push(rest.split_off(..length.min(rest.len())).unwrap().iter().copied(), rate);
            }
            let level = writer.level().unwrap();
            assert!((level - 1.0).abs() < 0.000_2, "a second of sound became {level}");

            let heard: Vec<_> = reader.pairs().skip(100).take(device_rate as usize * 9 / 10).collect();
            // Any three samples of a sine of this pitch obey this, wherever they fall.
            let twice_cosine = 2.0 * (TAU * 440.0 / f64::from(device_rate)).cos() as f32;
            assert!(heard.windows(3).all(|s| (s[0][0] + s[2][0] - twice_cosine * s[1][0]).abs() < 0.000_2));
            assert!(heard.iter().any(|pair| pair[0] > 0.499) && heard.iter().all(|pair| pair[1] == 0.0));
        }
    }

    #[test]
    fn a_flush_drops_what_came_before_it_and_keeps_what_came_after() {
        let (mut writer, mut reader) = channel(48_000).unwrap();
        writer.push([[16384; 2]; 800], 48_000.0);
        writer.flush();
        writer.push([[-16384; 2]; 1600], 48_000.0);
        let heard: Vec<_> = reader.pairs().take(2400).map(|pair| (pair[0] * 2.0).round()).collect();
        assert!(heard[10..1590].iter().all(|&sample| sample == -1.0));
        assert!(heard[1610..].iter().all(|&sample| sample == 0.0));
    }

    #[test]
    fn sound_starts_once_two_frames_are_queued_and_then_plays_to_the_end() {
        let (mut writer, mut reader) = channel(48_000).unwrap();
        let mut is_heard = |count| reader.pairs().take(count).last() != Some([0.0; 2]);
        for _ in 0..2 {
            writer.push([[16384; 2]; 800], 48_000.0);
            assert!(!is_heard(512));
            writer.push([[16384; 2]; 800], 48_000.0);
            assert_eq!([512; 4].map(&mut is_heard), [true, true, true, false]);
        }
    }

    #[test]
    fn a_reader_that_has_stopped_or_gone_gives_no_level() {
        let (mut writer, mut reader) = channel(48_000).unwrap();
        writer.push([[1; 2]; 800], 48_000.0);
        writer.flush();
        assert_eq!(writer.level(), None);
        reader.pairs().next();
        assert_eq!(writer.level(), Some(0.0));
        drop(reader);
        assert_eq!(writer.level(), None);
    }
}
