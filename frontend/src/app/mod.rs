//! The window's loop. It sleeps until there is an event or a frame, and draws only what is new.

mod perform;
mod waker;
mod window;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sdl3::event::Event;
use sdl3::video::{FullscreenType, Window};
use sdl3::{EventPump, Sdl};

use crate::action::Action;
use crate::audio::Speaker;
use crate::cli::Args;
use crate::emu::{Driver, Emulator};
use crate::game::Game;
use crate::host::Host;
use crate::input::{Input, hotkeys};
use crate::notice::{Notice, Notices};
use crate::pacing::Counters;
use crate::settings::Settings;
use crate::store::Folder;
use crate::ui::{Ui, View};
use crate::video::Video;
use waker::Waker;

/// The longest sleep. Signals, the disk thread and the file dialog are noticed within this time.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// How soon to try again when the window cannot be drawn in, as when it is hidden.
const REDRAW_RETRY: Duration = Duration::from_millis(30);
/// The longest that a software GPU stands aside for a console that is behind.
const LONGEST_YIELD: Duration = Duration::from_millis(150);

struct App {
    host: Host,
    speaker: Option<Speaker>,
    video: Video,
    window: Window,
    input: Input,
    ui: Ui,
    notices: Notices,
    toasts: Receiver<Notice>,
    /// Actions wait here for the loop, whichever thread they come from.
    actions: (Sender<Action>, Receiver<Action>),
    paused: bool,
    fast_forward: bool,
    show_controls: bool,
    slot: u8,
    quitting: bool,
    /// The serial of the frame in the window.
    shown: Option<u64>,
    presented_at: Instant,
    presented: u64,
    device_underruns: u64,
}

pub fn run(args: &Args, quit: &AtomicBool) -> Result<()> {
    // First, so that a wrong file is refused before a window has flashed up.
    let game = Game::open(args.files.first().map(|path| path.as_path()))?;
    let sdl = window::init()?;
    let mut events = sdl.event_pump()?;
    let waker = Waker::start(&sdl)?;
    let mut app = App::new(args, &sdl, &waker)?;
    app.play(game)?;
    if args.files.is_empty() {
        let [open, controls] =
            [Action::ChooseFile, Action::ToggleControls].map(|action| hotkeys::name(&action));
        let text = format!("Drop a game here, or press {open} to open one. {controls} shows the controls.");
        app.ui.toast(Notice { text, is_error: false });
    }

    while !app.quitting && !quit.load(Ordering::Relaxed) {
        app.take_events(&mut events)?;
        waker.rearm();
        app.perform_actions()?;
        app.tend();
        app.draw_if_needed()?;
        sdl.mouse().show_cursor(app.paused || app.ui.wants_pointer());
    }
    app.log_summary();
    app.host.close()
}

impl App {
    fn new(args: &Args, sdl: &Sdl, waker: &Waker) -> Result<Self> {
        let (notices, toasts) = Notices::channel();
        let folder = Folder::new(args.data_dir.as_deref())?;
        let settings = Settings::read(&folder, &args.options, &notices);
        let mut window = window::create(sdl)?;
        let video = Video::new(&window)
            .context("no usable GPU was found; Onca needs Vulkan, Metal, DirectX 12 or OpenGL 3.3")?;
        window.show();
        let mut emulator = Emulator::start(Driver::Threaded, waker.thread());
        Ok(Self {
            speaker: connect_speaker(&mut emulator, &notices),
            host: Host::new(emulator, folder, settings, notices.clone())?,
            video,
            window,
            input: Input::new(sdl.gamepad()?, notices.clone()),
            ui: Ui::new(),
            notices,
            toasts,
            actions: mpsc::channel(),
            paused: false,
            fast_forward: false,
            show_controls: false,
            slot: 1,
            quitting: false,
            shown: None,
            presented_at: Instant::now(),
            presented: 0,
            device_underruns: 0,
        })
    }

    /// Sleeps until there is something to do, and hands the input that has come to the console.
    fn take_events(&mut self, events: &mut EventPump) -> Result<()> {
        let redraw = self.ui.redraw_at().map(|at| at.saturating_duration_since(Instant::now()));
        let wait = self.host.emulator.pump()?.min(redraw.unwrap_or(Duration::MAX)).min(LONGEST_WAIT);
        // SDL waits in whole milliseconds, and rounding down would spin through the last one.
        let first = events.wait_event_timeout_ms(wait.as_micros().div_ceil(1000) as u32);
        for event in first.into_iter().chain(events.poll_iter()) {
            self.take_event(&event);
        }
        self.host.emulator.pads.publish();
        Ok(())
    }

    fn take_event(&mut self, event: &Event) {
        if self.ui.handle(event, &self.window) {
            return;
        }
        let before = self.input.held();
        if let Some(action) = self.input.handle(event) {
            self.actions.0.send(action).ok();
        }
        let held = self.input.held();
        self.host.emulator.pads.set(held);
        if event.is_window() || (self.show_controls && held != before) {
            self.ui.redraw_in(Duration::ZERO);
        }
    }

    /// Looks after what no event announces: saves, the sound device and other threads' messages.
    fn tend(&mut self) {
        self.host.autosave(Instant::now());
        self.device_underruns += self.speaker.as_ref().map_or(0, Speaker::take_underruns);
        if self.speaker.take_if(|speaker| speaker.has_failed()).is_some() {
            log::warn!("the sound device has failed; opening the default one again");
            self.speaker = connect_speaker(&mut self.host.emulator, &self.notices);
        }
        for notice in self.toasts.try_iter() {
            self.ui.toast(notice);
        }
    }

    fn draw_if_needed(&mut self) -> Result<()> {
        let is_new = self.host.emulator.frame().map(|frame| frame.serial) != self.shown;
        if !is_new && self.ui.redraw_at().is_none_or(|at| at > Instant::now()) {
            return Ok(());
        }
        let target =
            if self.window.is_minimized() || self.should_yield() { None } else { self.video.acquire()? };
        let Some(target) = target else {
            self.ui.redraw_in(REDRAW_RETRY);
            return Ok(());
        };

        let view = View {
            title: self.host.title(),
            settings: self.host.settings(),
            paused: self.paused,
            fast_forward: self.fast_forward,
            fullscreen: self.is_fullscreen(),
            show_controls: self.show_controls,
            slot: self.slot,
            held: self.input.held(),
            pad_names: self.input.pad_names(),
        };
        let (scene, actions) = self.ui.build(&self.window, &view);
        for action in actions {
            self.actions.0.send(action).ok();
        }
        let frame = self.host.emulator.frame();
        self.shown = frame.map(|frame| frame.serial);
        self.video.present(target, frame, scene);
        self.presented_at = Instant::now();
        self.presented += 1;
        Ok(())
    }

    /// A software GPU competes with the console, and a skipped picture hurts less than broken sound.
    fn should_yield(&mut self) -> bool {
        self.video.is_software
            && self.host.emulator.status().behind
            && self.presented_at.elapsed() < LONGEST_YIELD
    }

    fn is_fullscreen(&self) -> bool {
        self.window.fullscreen_state() != FullscreenType::Off
    }

    fn log_summary(&mut self) {
        let Counters { frames, seconds, dropped, underruns } = self.host.emulator.status().counters;
        let rate = if frames == 0 { 0.0 } else { frames as f64 / seconds };
        log::info!(
            "frames={frames} seconds={seconds:.3} fps={rate:.3} dropped={dropped} underruns={underruns} \
             device_underruns={} presented={}",
            self.device_underruns,
            self.presented,
        );
    }
}

/// With no device, the game plays on in silence.
fn connect_speaker(emulator: &mut Emulator, notices: &Notices) -> Option<Speaker> {
    let (speaker, sound) =
        Speaker::open().map_err(|error| notices.error(error.context("playing without sound"))).ok()?;
    emulator.send(|runner| runner.set_sound(sound));
    Some(speaker)
}
