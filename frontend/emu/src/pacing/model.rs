//! A computer with a display, a sound device and two threads, on a fake clock. It drives the app's own [`Pacer`]
//! and [`Presenter`], and measures what a player would see and hear.

use onca_core::Region;

use super::{
    Aids, Beat, Cadence, Choices, DEFAULT_TARGET_MS, Fallback, MS, Outlook, Pacer, Pacing, Presenter,
};
use super::{Queue, Speed, Swap};

/// As in the app's own trace, a longer latency is a stall and not a sample.
pub const LONGEST_LATENCY: f64 = 250.0 * MS;

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub choices: Choices,
    pub aids: Aids,
    /// A frame's length on the console.
    pub length: f64,
    pub target: f64,
    /// The display's true rate, and the one that its mode claims. With variable pacing, its highest.
    pub hertz: f64,
    pub nominal_hertz: f64,
    /// How fast the sound device's clock runs, in parts per million, if there is a device.
    pub device_ppm: Option<f64>,
    /// What the device takes at a time.
    pub pull: f64,
    pub cost: f64,
    /// The share of frames that cost 1 to 7 ms more.
    pub spikes: f64,
    /// A build takes the first of these, give or take up to the second.
    pub build: (f64, f64),
    /// A thread wakes up to this late.
    pub lateness: f64,
    /// The window's thread is blocked for this long, half way through each minute.
    pub stall_a_minute: f64,
}

impl Setup {
    /// The app's defaults, with frames of this cost.
    pub fn new(pacing: Pacing, hertz: f64, cost_ms: f64) -> Self {
        Self {
            choices: Choices { pacing, vsync: true, latch: true },
            aids: Aids::default(),
            length: 1.0 / Region::Ntsc.frames_per_second(),
            target: f64::from(DEFAULT_TARGET_MS) * MS,
            hertz,
            nominal_hertz: hertz.round(),
            device_ppm: Some(0.0),
            pull: 512.0 / 48_000.0,
            cost: cost_ms * MS,
            spikes: 0.0,
            build: (2.0 * MS, 0.3 * MS),
            lateness: 0.1 * MS,
            stall_a_minute: 0.0,
        }
    }
}

/// What happened in one [`Model::run`].
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// From an input event to the poll that reads it, and to the vblank that shows that frame.
    pub to_poll: Latency,
    pub to_present: Latency,
    pub cadence: Cadence,
    pub underruns: u64,
    pub dropped: u64,
    /// When each frame started, and how many of them were in mode B.
    pub starts: Vec<f64>,
    pub matched_frames: usize,
    pub swaps: u64,
    pub misses: u64,
    pub notices: Vec<Fallback>,
    /// The time that the two threads worked for.
    pub work: f64,
}

/// The mean over events at every instant, worked out and not sampled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Latency {
    /// Events up to this time have been counted.
    through: f64,
    span: f64,
    sum: f64,
}

impl Latency {
    pub fn mean_ms(&self) -> f64 {
        self.sum / self.span / MS
    }

    fn add(&mut self, heard: f64, now: f64) {
        let from = self.through.max(now - LONGEST_LATENCY);
        let span = (heard - from).max(0.0);
        self.sum += span * (now - (from + heard) / 2.0);
        (self.span, self.through) = (self.span + span, self.through.max(heard));
    }
}

/// When a display of this rate shows a picture that was ready at `started`. It showed the one before at `last`.
pub fn vblank(choices: Choices, hertz: f64, started: f64, last: f64) -> f64 {
    match choices {
        Choices { vsync: false, .. } => started,
        Choices { pacing: Pacing::Variable, .. } => started.max(last + 1.0 / hertz),
        _ => (started * hertz).ceil() / hertz,
    }
}

#[derive(Clone, Copy, Default)]
struct Picture {
    serial: u64,
    /// It polled the events up to this time.
    heard: f64,
    meant_for: Option<f64>,
}

#[derive(Clone, Copy)]
enum Window {
    Listening,
    Swapping { swap: Swap, vblank: f64, picture: Picture },
    Blocked { since: f64 },
}

pub struct Model {
    /// It may be changed between runs, but for the choices, the aids and the target.
    pub setup: Setup,
    pub now: f64,
    /// The sound that is queued.
    pub queued: f64,
    pub pacer: Pacer,
    pub presenter: Presenter,
    random: fastrand::Rng,
    report: Report,
    next_pull: f64,
    /// The frame in progress.
    running: Option<Picture>,
    /// When each thread next acts, and a time before which the emulation thread cannot.
    core_at: f64,
    window_at: f64,
    core_stalled_until: f64,
    window: Window,
    block: Option<f64>,
    delay: f64,
    drain: bool,
    /// What the threads have published to each other.
    newest: Picture,
    aim: Option<f64>,
    beat: Option<Beat>,
    shown: Picture,
    last_vblank: f64,
}

impl Model {
    pub fn new(setup: Setup) -> Self {
        let mut pacer = Pacer::new(setup.target);
        pacer.aids = setup.aids;
        Self {
            setup,
            now: 0.0,
            queued: 0.0,
            pacer,
            presenter: Presenter::new(setup.choices),
            random: fastrand::Rng::with_seed(1),
            report: Report::default(),
            next_pull: 0.0,
            running: None,
            core_at: 0.0,
            window_at: 0.0,
            core_stalled_until: 0.0,
            window: Window::Listening,
            block: None,
            delay: 0.0,
            drain: false,
            newest: Picture::default(),
            aim: None,
            beat: None,
            shown: Picture::default(),
            last_vblank: 0.0,
        }
    }

    /// One that has played for long enough to be steady.
    pub fn settled(setup: Setup) -> Self {
        let mut model = Self::new(setup);
        model.run(60.0);
        model
    }

    /// Blocks the window's thread after its next swap, as a drag or a native menu does.
    pub fn block_window(&mut self, seconds: f64) {
        self.block = Some(seconds);
    }

    /// Keeps the emulation thread from starting a frame.
    pub fn stall_core(&mut self, seconds: f64) {
        self.core_stalled_until = self.now + seconds;
    }

    pub fn slow_next_frame(&mut self, by: f64) {
        self.delay = by;
    }

    /// Keeps the sound device from taking anything.
    pub fn stall_device(&mut self, seconds: f64) {
        self.next_pull += seconds;
    }

    /// Empties the sound queue just as the next frame starts.
    pub fn drain_sound(&mut self) {
        self.drain = true;
    }

    pub fn run(&mut self, seconds: f64) -> Report {
        let (before, misses, end) = (self.pacer.counters(), self.presenter.misses(), self.now + seconds);
        self.presenter.set_display(self.now, Some(1.0 / self.setup.nominal_hertz), false);
        let unheard = Latency { through: self.now, ..Latency::default() };
        let mut cadence = self.report.cadence;
        (cadence.repeats, cadence.skips) = (0, 0);
        self.report = Report { to_poll: unheard, to_present: unheard, cadence, ..Report::default() };
        while self.now < end {
            let last = std::mem::replace(&mut self.now, self.core_at.min(self.window_at));
            if self.setup.stall_a_minute > 0.0 && (last / 60.0).round() < (self.now / 60.0).round() {
                self.block_window(self.setup.stall_a_minute);
            }
            self.play_sound();
            if self.core_at <= self.window_at { self.core_acts() } else { self.window_acts() }
        }
        let after = self.pacer.counters();
        (self.report.underruns, self.report.dropped) =
            (after.underruns - before.underruns, after.dropped - before.dropped);
        self.report.misses = self.presenter.misses() - misses;
        self.report.clone()
    }

    fn play_sound(&mut self) {
        while self.next_pull <= self.now {
            self.queued = (self.queued - self.setup.pull).max(0.0);
            self.next_pull += self.setup.pull / (1.0 + self.setup.device_ppm.unwrap_or(0.0) / 1e6);
        }
    }

    fn core_acts(&mut self) {
        let length = self.setup.length;
        if let Some(picture) = self.running.take() {
            if self.pacer.speed() == Speed::Normal {
                self.queued += length / self.pacer.ratio();
            }
            self.pacer.end_frame(self.now, length);
            (self.newest, self.aim) = (picture, self.pacer.aim());
            if matches!(self.window, Window::Listening) {
                self.window_at = self.window_at.min(self.woken(self.now));
            }
        }
        self.pacer.hear(self.beat);
        let due = self.pacer.due().max(self.core_stalled_until);
        if self.now < due {
            self.core_at = self.woken(due);
            return;
        }

        if std::mem::take(&mut self.drain) {
            self.queued = 0.0;
        }
        if self.pacer.begin_frame(self.now, self.setup.device_ppm.map(|_| self.queued)) == Queue::Discard {
            self.queued = 0.0;
        }
        let heard = match self.window {
            Window::Listening => self.now,
            Window::Swapping { swap: Swap { woke: since, .. }, .. } | Window::Blocked { since } => since,
        };
        let spike =
            if self.random.f64() < self.setup.spikes { (1.0 + 6.0 * self.random.f64()) * MS } else { 0.0 };
        self.running =
            Some(Picture { serial: self.newest.serial + 1, heard, meant_for: self.pacer.meant_for() });
        self.core_at = self.now + self.setup.cost + spike + std::mem::take(&mut self.delay);
        self.report.to_poll.add(heard, self.now);
        self.report.starts.push(self.now);
        self.report.matched_frames += usize::from(self.pacer.tick().is_some());
        self.report.work += self.setup.cost + spike;
    }

    fn window_acts(&mut self) {
        if let Window::Swapping { swap, vblank, picture } = self.window {
            self.finish_swap(swap, vblank, picture);
            if let Some(seconds) = self.block.take() {
                (self.window, self.window_at) = (Window::Blocked { since: self.now }, self.now + seconds);
                return;
            }
        }
        if !matches!(self.window, Window::Listening) {
            self.window = Window::Listening;
            self.presenter.plan(self.now, &self.outlook());
        }
        let wake = self.presenter.wake_at(&self.outlook());
        if self.now < wake {
            self.window_at = self.woken(wake);
            return;
        }

        let (mean, spread) = self.setup.build;
        let started = self.now + mean + spread * (2.0 * self.random.f64() - 1.0);
        let vblank = vblank(self.setup.choices, self.setup.hertz, started, self.last_vblank);
        let picture = if self.presenter.takes(&self.outlook()) { self.newest } else { self.shown };
        let swap = Swap { woke: self.now, started, returned: self.woken(vblank) };
        (self.window, self.window_at) = (Window::Swapping { swap, vblank, picture }, swap.returned);
        self.report.work += started - self.now;
    }

    fn finish_swap(&mut self, swap: Swap, vblank: f64, picture: Picture) {
        (self.shown, self.last_vblank) = (picture, vblank);
        let outlook = self.outlook();
        self.presenter.swapped(swap, &outlook);
        self.beat = self.presenter.beat();
        if self.running.is_none() {
            self.core_at = self.core_at.min(self.woken(self.now));
        }
        let period = (self.setup.choices.pacing != Pacing::Variable).then_some(1.0 / self.setup.hertz);
        self.report.cadence.shown(picture.serial, vblank, period, outlook.length);
        self.report.to_present.add(picture.heard, vblank);
        self.report.notices.extend(self.presenter.take_notice());
        self.report.swaps += 1;
    }

    fn outlook(&self) -> Outlook {
        Outlook {
            running: true,
            normal_speed: self.pacer.speed() == Speed::Normal,
            length: self.setup.length,
            aim: self.aim,
            fresh: self.newest.serial != self.shown.serial,
            meant_for: self.newest.meant_for,
            redraw_at: f64::INFINITY,
        }
    }

    fn woken(&mut self, time: f64) -> f64 {
        time + self.setup.lateness * self.random.f64()
    }
}
