//! A stream to the sound device. Its callback drains the ring that the emulation thread fills.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize};
use onca_emu::sound::{self, SoundReader, SoundWriter};

/// A stream has failed once it has played nothing for this long after an error. One error is not enough: ALSA's
/// PulseAudio plug-in reports some while it recovers from an underrun.
const RECOVERY_MS: u64 = 1000;
const HEALTHY: u64 = u64::MAX;

/// Plays for as long as it lives.
pub struct Stream {
    _stream: cpal::Stream,
    health: Arc<Health>,
}

struct Health {
    opened: Instant,
    /// The age of the stream at the first error since it last played, or [`HEALTHY`].
    failing_since_ms: AtomicU64,
    underruns: Arc<AtomicU64>,
}

impl Health {
    fn age_ms(&self) -> u64 {
        self.opened.elapsed().as_millis() as u64
    }
}

impl Stream {
    /// Opens the default device, at its own rate and format. `underruns` counts the times that it runs dry.
    pub fn open(underruns: Arc<AtomicU64>) -> Result<(Self, SoundWriter)> {
        // ALSA would print several lines at every try for as long as there is no device.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let device = cpal::default_host().default_output_device().context("there is no sound device")?;
        let config = device.default_output_config()?;
        let (writer, reader) = sound::channel(config.sample_rate())?;
        let build = match config.sample_format() {
            SampleFormat::F32 => build::<f32>,
            SampleFormat::F64 => build::<f64>,
            SampleFormat::I16 => build::<i16>,
            SampleFormat::I24 => build::<cpal::I24>,
            SampleFormat::I32 => build::<i32>,
            SampleFormat::U16 => build::<u16>,
            other => bail!("the sound device wants {other} samples, which Onca does not make"),
        };
        let health = Arc::new(Health { opened: Instant::now(), failing_since_ms: HEALTHY.into(), underruns });
        let stream = build(&device, stream_config(config), reader, health.clone())?;
        stream.play()?;
        Ok((Self { _stream: stream, health }, writer))
    }

    /// Whether the stream has broken, as it does when the device is unplugged.
    pub fn has_failed(&self) -> bool {
        self.health.age_ms().saturating_sub(self.health.failing_since_ms.load(Ordering::Relaxed))
            > RECOVERY_MS
    }
}

/// On Linux the callback runs on an ordinary thread, and ALSA's default buffer can run dry when that thread is
/// 11 ms late, however much sound is queued. So ask for periods of 1,024 pairs at 48 kHz, as PipeWire uses.
fn stream_config(supported: cpal::SupportedStreamConfig) -> cpal::StreamConfig {
    let buffer_size = match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } if cfg!(target_os = "linux") => {
            BufferSize::Fixed((supported.sample_rate() * 1024 / 48_000).max(min).min(max))
        }
        _ => BufferSize::Default,
    };
    cpal::StreamConfig { buffer_size, ..supported.into() }
}

fn build<T: SizedSample + FromSample<f32> + 'static>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    reader: SoundReader,
    health: Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let mut play = player::<T>(config.channels.into(), reader, health.clone());
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun => _ = health.underruns.fetch_add(1, Ordering::Relaxed),
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => _ = health.failing_since_ms.fetch_min(health.age_ms(), Ordering::Relaxed),
    };
    device.build_output_stream(config, move |samples: &mut [T], _: &_| play(samples), on_error, None)
}

/// The callback.
fn player<T: SizedSample + FromSample<f32>>(
    channels: usize,
    mut reader: SoundReader,
    health: Arc<Health>,
) -> impl FnMut(&mut [T]) {
    move |samples| {
        health.failing_since_ms.store(HEALTHY, Ordering::Relaxed);
        fill(samples, channels, reader.pairs());
    }
}

/// A mono device gets both sides mixed, and a surround one gets its front pair.
fn fill<T: SizedSample + FromSample<f32>>(
    samples: &mut [T],
    channels: usize,
    pairs: impl Iterator<Item = sound::Pair>,
) {
    for (frame, [left, right]) in samples.chunks_exact_mut(channels).zip(pairs) {
        match frame {
            [mono] => *mono = T::from_sample((left + right) / 2.0),
            [front_left, front_right, rest @ ..] => {
                (*front_left, *front_right) = (T::from_sample(left), T::from_sample(right));
                rest.fill(T::EQUILIBRIUM);
            }
            [] => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_callback_allocates_nothing_whether_it_plays_flushes_or_runs_dry() {
        let (mut writer, reader) = sound::channel(44_100).unwrap();
        let health =
            Health { opened: Instant::now(), failing_since_ms: HEALTHY.into(), underruns: Arc::default() };
        let (mut play, mut samples) = (player(2, reader, Arc::new(health)), [0_i16; 1024]);
        let mut is_heard = || {
            assert_eq!(allocation_counter::measure(|| play(&mut samples)).count_total, 0);
            samples[1023] != 0
        };
        writer.push([[1000; 2]; 4800], 48_000.0);
        assert!(is_heard());
        writer.flush();
        assert!(!is_heard());
    }

    #[test]
    fn stereo_fits_a_device_with_any_number_of_channels() {
        let filled = |channels| {
            let mut samples = [1_i16; 4];
            fill(&mut samples, channels, std::iter::repeat([0.5, -0.25]));
            samples
        };
        assert_eq!(filled(1), [4096; 4]);
        assert_eq!(filled(2), [16384, -8192, 16384, -8192]);
        assert_eq!(filled(4), [16384, -8192, 0, 0]);
    }
}
