//! The window's loop. It listens for input until the presenter says that it is time to draw, and then draws.

mod desk;
mod dialog;
mod display;
mod draw;
mod manners;
mod pad_script;
mod perform;
mod screen;
mod window;

use std::cell::RefCell;
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use onca_emu::clock::{self, MS};
use onca_emu::pacing::{Aids, Choices, Counters, Outlook, Presenter, Speed};
use onca_emu::{Alarm, Driver, Emulator, Wedged, priority};
use sdl3::Sdl;
use sdl3::event::{Event, WindowEvent};
use sdl3::gamepad::Button;
use sdl3::mouse::MouseUtil;
use sdl3::video::{FullscreenType, Window};

use crate::action::{Action, Page};
use crate::audio::Speaker;
use crate::cli::{Args, Priority, Switch, Wake};
use crate::host::{Host, Saved};
use crate::input::Input;
use crate::library::Library;
use crate::media::Start;
use crate::notice::{Notice, Notices};
use crate::perf::{self, Meter, Script, Trace};
use crate::settings::config::Placement;
use crate::settings::{Change, Scope, Settings};
use crate::store::Folder;
use crate::ui::{Play, Ui};
use desk::Desk;
use display::Display;
use manners::Manners;
use pad_script::PadScript;
use screen::Screen;

/// The longest sleep. Signals, the disk thread and the file dialog are noticed within this time.
const LONGEST_WAIT: f64 = 100.0 * MS;
/// A wait shorter than this is slept through in naps, which end on time on every system.
const SHORT_WAIT: f64 = 2.0 * MS;
const NAP: f64 = 0.25 * MS;

struct App {
    host: Host,
    speaker: Speaker,
    alarm: Alarm,
    script: Script,
    pad_script: Option<PadScript>,
    library: Library,
    manners: Manners,
    /// Shared with the spinner, which has it while a call waits.
    screen: Rc<RefCell<Screen>>,
    window: Window,
    display: Display,
    presenter: Presenter,
    input: Input,
    ui: Ui,
    desk: Desk,
    meter: Meter,
    trace: Option<Trace>,
    notices: Notices,
    toasts: Receiver<Notice>,
    /// Actions wait here for the loop, whichever thread they come from.
    actions: (Sender<Action>, Receiver<Action>),
    play: Play,
    /// Whether the console was last told to pause and to rewind, and at what speed.
    pace_sent: Option<(bool, bool, Speed)>,
    page: Option<Page>,
    title: String,
    /// These three are as in [`crate::ui::View`].
    offer: Option<Saved>,
    welcome: bool,
    started: f64,
    /// A preset that the GPU is trying, and the change that makes it the setting.
    trial: Option<(PathBuf, Change)>,
    has_focus: bool,
    placement: Placement,
    show_keypad: bool,
    show_performance: bool,
    slot: u8,
    quit: Arc<AtomicBool>,
    late_latch: bool,
    wake: Wake,
    /// The serial of the frame in the window.
    shown: u64,
    presented: u64,
    presented_at: f64,
    /// Drawing has been put off until this time.
    not_before: f64,
    /// How long the graphics driver took to start, until the log has said so.
    gpu_start: Option<f64>,
    /// Keeps this window's number its own.
    _instance: Option<File>,
}

/// It has no size, so pushing it allocates nothing and its events need no unpacking.
struct Rung;

pub fn run(args: &Args, quit: &Arc<AtomicBool>) -> Result<()> {
    // First, so that a wrong file is refused before a window has flashed up.
    let start = args.media.open(args.files.first().map(|path| path.as_path()))?;
    let script = args.tv_test_script.as_deref().map(PadScript::read).transpose()?;
    let shot =
        || Some(PadScript::of_screenshot(args.extras.screenshot.clone()?, args.extras.screenshot_frame));
    let sdl = window::init()?;
    let mut app = App::new(args, &sdl, script.or_else(shot), quit)?;

    let placed = app.placement;
    let played = app.begin(args, start).and_then(|()| app.play_on(&sdl));
    if app.placement != placed && !app.host.settings().config.interface.tv {
        app.host.change(Change::set(Scope::All, "window", serde_json::to_value(app.placement)?))?;
    }
    app.log_summary();
    let traced = app.trace.take().map_or(Ok(()), |trace| trace.finish(&app.meter));
    let closed = app.host.shut_down();
    if closed.as_ref().is_err_and(anyhow::Error::is::<Wedged>) {
        // There is no telling what the thread holds that a destructor would wait for.
        std::mem::forget(app);
    }
    closed.and(played).and(traced)
}

impl App {
    fn new(
        args: &Args,
        sdl: &Sdl,
        mut pad_script: Option<PadScript>,
        quit: &Arc<AtomicBool>,
    ) -> Result<Self> {
        let (notices, toasts) = Notices::channel();
        let mut folder = Folder::new(args.data_dir.as_deref())?;
        let mut settings = Settings::read(&folder, &args.options, &notices);
        if args.tv {
            settings.insist("interface.tv", true);
        }
        let (perf, trace) = (&args.perf, Trace::from_environment(args.perf.perf_frames.is_some())?);
        let (mut window, ui) = (window::create(sdl, settings.config.window)?, Ui::new(notices.clone()));
        let speaker = Speaker::start(notices.clone())?;
        let before_gpu = clock::now();
        let screen = Rc::new(RefCell::new(Screen::new(sdl, &window, ui.context(), quit.clone())?));
        let gpu_start = Some(clock::now() - before_gpu);
        let placement = settings.config.window.unwrap_or_else(|| window::placement(&window, None));
        if placement.fullscreen || settings.config.interface.tv {
            window.set_fullscreen(true).unwrap_or_else(|error| log::warn!("{error}"));
        }
        window.show();
        priority::mark_interactive();

        let events = sdl.event()?;
        events.register_custom_event::<Rung>()?;
        let sender = events.event_sender();
        let alarm =
            Alarm::start(move || _ = sender.push_custom_event(Rung)).context("cannot start a thread")?;
        let (sound, mut emulator) = (speaker.first_sound(), Emulator::start(Driver::Threaded));
        let aids =
            Aids { steer: perf.pace_steer == Switch::On, just_in_time: perf.just_in_time == Switch::On };
        let (bell, priority, spinner) = (alarm.bell(), perf.emu_priority, screen.clone());
        emulator.attend_with(move |waited| spinner.borrow_mut().attend(waited));
        emulator.send(move |runner| {
            runner.set_paused(true);
            runner.keep_recent_input();
            runner.set_bell(bell);
            runner.set_aids(aids);
            sound.into_iter().for_each(|sound| runner.set_sound(sound));
            if priority == Priority::RealTime {
                runner.ask_for_real_time(window::BROKER);
            }
        });

        let late_latch = perf.late_latch == Switch::On;
        let mut input = Input::new(sdl.gamepad()?, notices.clone());
        input.follow(&settings);
        pad_script.iter_mut().try_for_each(|script| script.plug_in(sdl))?;
        let (instance, library) = (folder.claim_instance(), Library::open(&folder));
        let presenter = Presenter::new(choices(&settings, late_latch));
        let mut host = Host::new(emulator, folder, settings, notices.clone())?;
        host.remembers = true;
        host.debug_with(&args.debugging, args.media.placement())?;
        Ok(Self {
            presenter,
            host,
            pad_script,
            library,
            manners: Manners::default(),
            speaker,
            alarm,
            script: Script::new(perf, &events)?,
            screen,
            window,
            display: Display::new(perf.synthetic_vsync),
            input,
            ui,
            desk: Desk::default(),
            meter: Meter::default(),
            trace,
            notices,
            toasts,
            actions: mpsc::channel(),
            play: Play::default(),
            pace_sent: None,
            page: None,
            title: String::new(),
            offer: None,
            welcome: false,
            started: 0.0,
            trial: None,
            has_focus: true,
            placement,
            show_keypad: false,
            show_performance: false,
            slot: 1,
            quit: quit.clone(),
            late_latch,
            wake: perf.latch_wake,
            shown: 0,
            presented: 0,
            presented_at: 0.0,
            not_before: 0.0,
            gpu_start,
            _instance: instance,
        })
    }

    /// With nothing asked for, it shows the library. A newcomer has none, and gets the demo.
    fn begin(&mut self, args: &Args, start: Start) -> Result<()> {
        let config = &self.host.settings().config;
        let is_unasked = args.files.is_empty()
            && matches!(start, Start::Game(_))
            && !args.extras.are_any()
            && !args.debugging.is_asked_for();
        let has_library = !self.library.games.is_empty() || !config.library.folders.is_empty();
        if !is_unasked || !has_library && !config.interface.tv {
            self.start(|host| {
                args.media.start(host, start)?;
                args.media.before_frame(host, 0)?;
                args.extras.start(host, false).map(drop)
            })?;
            self.welcome = is_unasked;
            if !args.extras.are_any()
                && args.media.import_save.is_none()
                && !self.script.has_an_end()
                && self.host.remembers
            {
                self.offer_to_resume()?;
            }
        }
        args.debugging.windows.concat().into_iter().try_for_each(|tool| self.show_tool(tool, true))?;
        self.settle();
        Ok(())
    }

    fn play_on(&mut self, sdl: &Sdl) -> Result<()> {
        while let Some(due) = self.listen()? {
            self.draw(due)?;
            self.draw_desk();
            self.show_pointer(&sdl.mouse());
        }
        Ok(())
    }

    fn show_pointer(&self, pointer: &MouseUtil) {
        let mouse = &self.input.mouse;
        pointer.show_cursor(
            self.ui.wants_pointer() || mouse.is_aiming() || self.ui.has_pointer() && !self.input.by_gamepad,
        );
        if pointer.relative_mouse_mode(&self.window) != mouse.is_captured() {
            pointer.set_relative_mouse_mode(&self.window, mouse.is_captured());
            if mouse.is_captured() {
                self.notices.info(format!(
                    "{} frees the mouse",
                    self.host.settings().bindings(Scope::Game).hotkey(&Action::Back)
                ));
            }
        }
    }

    /// Passes input on as it comes, until it is time to draw. Returns that time, or `None` to quit.
    fn listen(&mut self) -> Result<Option<f64>> {
        // In this order, because the beat may start a frame.
        self.take_events(0.0);
        if let Some(script) = &mut self.pad_script {
            script.release()?;
            self.take_events(0.0);
        }
        self.host.emulator.beat(self.presenter.beat());
        self.host.emulator.pump()?;
        let began = clock::now();
        self.presenter.plan(began, &self.outlook());
        loop {
            self.perform_actions()?;
            self.tend();
            let frame_due = self.host.emulator.pump()?;
            self.tend_desk();
            if self.quit.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let (now, outlook) = (clock::now(), self.outlook());
            let due = self.presenter.wake_at(&outlook).max(self.not_before).max(began);
            if now >= due {
                return Ok(Some(due));
            }
            self.take_events(due.min(frame_due).min(self.input.navigation.due()).min(now + LONGEST_WAIT));
        }
    }

    /// Waits for an event until this time at the latest, and hands the input that has come to the console.
    fn take_events(&mut self, until: f64) {
        let (now, screen) = (clock::now(), self.screen.clone());
        let mut wait_ms = ((until - now) / MS).max(0.0);
        if self.wake == Wake::Plain {
            wait_ms = wait_ms.ceil();
        } else if until - now < SHORT_WAIT {
            clock::sleep_until(until.min(now + NAP));
            wait_ms = 0.0;
        } else {
            self.alarm.set(until);
        }
        for event in screen.borrow_mut().events(wait_ms as u32) {
            self.take_event(&event);
        }
        self.alarm.clear();
        self.meter.published(self.host.emulator.pads.publish());
    }

    fn take_event(&mut self, event: &Event) {
        if self.give_to_desk(event) {
            return;
        }
        self.display.handle(event);
        if let Event::Window { win_event, .. } = event {
            self.placement = window::placement(&self.window, Some(self.placement));
            self.has_focus = *win_event == WindowEvent::FocusGained
                || self.has_focus && *win_event != WindowEvent::FocusLost;
            self.settle();
        }
        let is_listening = self.input.listening().is_some() && matches!(event, Event::KeyDown { .. });
        let is_games = event.is_mouse() && self.input.mouse.is_captured();
        if !is_games && !is_listening && self.ui.handle(event, &self.window, self.is_covered()) {
            return;
        }
        if matches!(event, Event::KeyDown { repeat: false, .. } | Event::GamepadButtonDown { .. }) {
            self.meter.pressed(perf::time_of(event));
        }
        let (before, was_covered) = ((self.input.lit(), self.input.wheel()), self.is_covered());
        let is_start = matches!(event, Event::GamepadButtonDown { button: Button::Start, .. });
        let action =
            self.input.handle(event).or((is_start && self.welcome && !was_covered).then_some(Action::Back));
        action.into_iter().for_each(|action| _ = self.actions.0.send(action));
        self.send_controls();
        if (self.input.lit(), self.input.wheel()) != before && !self.host.emulator.snapshot().running {
            self.ui.redraw_in(Duration::ZERO);
        }
    }

    fn send_controls(&mut self) {
        let frames = self.host.settings().config.controls.turbo_frames;
        for (player, (controls, turbo)) in
            self.input.take_controls().into_iter().zip(self.input.turbo()).enumerate()
        {
            self.host.emulator.pads.set(player, controls);
            self.host.emulator.pads.set_turbo(player, turbo, frames);
        }
    }

    /// Looks after what no event announces: saves, the sound device and other threads' messages.
    fn tend(&mut self) {
        self.host.tend(Instant::now());
        if let Some(sound) = self.speaker.new_sound() {
            self.host.emulator.send(|runner| runner.set_sound(sound));
        }
        self.input.navigation.take(clock::now()).into_iter().for_each(|key| self.ui.press(key));
        // Not at once, or a scan would have the window draw for every file.
        if self.library.tend() && self.page == Some(Page::Library) {
            self.ui.redraw_by(clock::now() + LONGEST_WAIT);
        }
        #[cfg(target_os = "macos")]
        self.ui.chosen().for_each(|action| _ = self.actions.0.send(action));
        for notice in self.toasts.try_iter() {
            self.ui.toast(notice);
        }
        self.presenter.choose(choices(self.host.settings(), self.late_latch));
    }

    fn outlook(&self) -> Outlook {
        let snapshot = self.host.emulator.snapshot();
        // A measured or scripted run goes on through a pause.
        let measured = if self.script.has_an_end() || self.pad_script.is_some() {
            self.presented_at + snapshot.length
        } else {
            f64::INFINITY
        };
        Outlook {
            running: snapshot.running,
            normal_speed: snapshot.speed == Speed::Normal,
            length: snapshot.length,
            meant_for: snapshot.meant_for,
            aim: snapshot.aim,
            fresh: snapshot.serial > self.shown,
            redraw_at: self.ui.redraw_at().min(measured).min(self.desk.redraw_at()),
        }
    }

    fn is_fullscreen(&self) -> bool {
        self.window.fullscreen_state() != FullscreenType::Off
    }

    fn log_summary(&mut self) {
        let Counters { frames, seconds, dropped, underruns } = self.host.emulator.snapshot().counters;
        let rate = if frames == 0 { 0.0 } else { frames as f64 / seconds };
        log::info!(
            "frames={frames} seconds={seconds:.3} fps={rate:.3} dropped={dropped} underruns={underruns} \
             device_underruns={} presented={}",
            self.speaker.underruns(),
            self.presented,
        );
    }
}

fn choices(settings: &Settings, latch: bool) -> Choices {
    let video = &settings.config.video;
    Choices { pacing: video.pacing, vsync: video.vsync, latch }
}
