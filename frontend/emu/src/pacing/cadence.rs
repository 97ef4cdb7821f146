//! Counts the faults in a run of frames as a viewer sees them.

#[derive(Clone, Copy, Debug, Default)]
pub struct Cadence {
    /// Vblanks for which a frame stayed longer than the two rates make necessary.
    pub repeats: u64,
    /// Frames that were never shown.
    pub skips: u64,
    /// The frame on the screen, and when it appeared.
    showing: Option<(u64, f64)>,
}

impl Cadence {
    /// The frame with this serial is on the screen at `time`. `period` is the display's, if it has one, and
    /// `length` a frame's.
    pub fn shown(&mut self, serial: u64, time: f64, period: Option<f64>, length: f64) {
        if let Some((last, since)) = self.showing {
            if serial == last {
                return;
            }
            let period = period.unwrap_or(length);
            // The hundredth lets rates that all but match count as matching.
            let needed = (length / period - 0.01).ceil();
            self.repeats += (((time - since) / period).round() - needed).max(0.0) as u64;
            self.skips += serial - last - 1;
        }
        self.showing = Some((serial, time));
    }

    /// Play has stopped, so the wait for the next frame is no fault.
    pub fn interrupt(&mut self) {
        self.showing = None;
    }

    /// The skips that come from the game being faster than the display. Each of the others makes up for a repeat,
    /// and so for a missed deadline.
    pub fn beat_skips(&self) -> u64 {
        self.skips.saturating_sub(self.repeats)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_may_stay_as_long_as_the_rates_need() {
        let faults = |hertz: f64, serials: &[u64]| {
            let mut cadence = Cadence::default();
            for (vblank, &serial) in serials.iter().enumerate() {
                cadence.shown(serial, vblank as f64 / hertz, Some(1.0 / hertz), 1.0 / 60.05);
            }
            (cadence.repeats, cadence.skips, cadence.beat_skips())
        };
        assert_eq!(faults(60.0, &[1, 2, 2, 4, 5, 7]), (1, 2, 1));
        assert_eq!(faults(120.0, &[1, 1, 2, 2, 3, 3, 3, 4]), (1, 0, 0));
        assert_eq!(faults(144.0, &[1, 1, 2, 2, 2, 3, 3, 4]), (0, 0, 0));
    }
}
