//! `--tv-test-script`: works the app through a virtual gamepad, and reads the screen as a player would.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use egui::Galley;
use onca_emu::clock;
use sdl3::Sdl;
use sdl3::gamepad::Axis;
use sdl3::joystick::{Joystick, JoystickType, VirtualJoystickConnection, VirtualJoystickDescription};

use crate::input::bindings::{Chord, Control};
use crate::store;

/// How long a text may take to come or go, in seconds.
const PATIENCE: f64 = 30.0;
const MOST_REPEATS: usize = 10_000;
/// In SDL's order, in which a virtual pad numbers them. [`Control::all`] has the buttons in that order too.
const AXES: [Axis; 6] =
    [Axis::LeftX, Axis::LeftY, Axis::RightX, Axis::RightY, Axis::TriggerLeft, Axis::TriggerRight];

#[derive(Clone)]
enum Step {
    Set(Control, bool),
    /// Until a text is on the screen, or is not.
    See(String, bool),
    Wait(f64),
    /// Until the console has run this many frames.
    Frame(u64),
    Shot(PathBuf),
}

pub struct PadScript {
    /// Each with its line's number.
    steps: VecDeque<(usize, Step)>,
    /// When the first of them began.
    since: f64,
    pad: Option<(Joystick, VirtualJoystickConnection)>,
}

impl PadScript {
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            store::read_text(path)?.with_context(|| format!("there is no script at {}", path.display()))?;
        let mut steps = VecDeque::new();
        for (number, line) in (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        {
            let parsed = parse(line).with_context(|| format!("{}, line {number}", path.display()))?;
            steps.extend(parsed.into_iter().map(|step| (number, step)));
        }
        Ok(Self { steps, since: 0.0, pad: None })
    }

    /// All that `--screenshot` does.
    pub fn of_screenshot(path: PathBuf, frame: u64) -> Self {
        Self { steps: [(1, Step::Frame(frame)), (2, Step::Shot(path))].into(), since: 0.0, pad: None }
    }

    pub fn plug_in(&mut self, sdl: &Sdl) -> Result<()> {
        self.since = clock::now();
        if self.steps.iter().any(|(_, step)| matches!(step, Step::Set(..))) {
            sdl3::hint::set("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1");
            let buttons = Control::all().filter_map(|control| {
                if let Control::Button(button) = control { Some(button) } else { None }
            });
            let description = VirtualJoystickDescription::new()
                .name("A scripted gamepad")
                .joystick_type(JoystickType::Gamepad);
            let joysticks = sdl.joystick()?;
            let plug =
                joysticks.attach_virtual_joystick(description.with_buttons(buttons).with_axes(AXES))?;
            self.pad = Some((joysticks.open(plug.id())?, plug));
        }
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes one step if it can, given what is about to be drawn. Returns where to save that drawing, if anywhere.
    pub fn step(&mut self, texts: &[Arc<Galley>], frames: u64) -> Result<Option<PathBuf>> {
        let (Some((line, step)), waited) = (self.steps.front(), clock::now() - self.since) else {
            return Ok(None);
        };
        match step {
            Step::Set(control, down) => self.set(*control, *down)?,
            Step::See(wanted, seen) if texts.iter().any(|text| text.text().contains(wanted)) != *seen => {
                let texts: Vec<_> = texts.iter().map(|text| text.text()).collect();
                ensure!(
                    waited < PATIENCE,
                    "line {line} of the script waited in vain; the screen has {texts:?}"
                );
                return Ok(None);
            }
            Step::Wait(seconds) if waited < *seconds => return Ok(None),
            Step::Frame(frame) if frames < *frame => return Ok(None),
            _ => {}
        }
        self.since = clock::now();
        Ok(if let Some((_, Step::Shot(path))) = self.steps.pop_front() { Some(path) } else { None })
    }

    /// Lets go as soon as a press has been seen, so that it never repeats, however slowly the window is drawn.
    pub fn release(&mut self) -> Result<()> {
        while let Some((_, Step::Set(control, _))) =
            self.steps.pop_front_if(|(_, step)| matches!(step, Step::Set(_, false)))
        {
            self.set(control, false)?;
        }
        Ok(())
    }

    fn set(&self, control: Control, down: bool) -> Result<()> {
        let (pad, _) = self.pad.as_ref().context("the script's gamepad is not plugged in")?;
        match control {
            Control::Axis(axis, sign) => {
                let rest = if matches!(axis, Axis::TriggerLeft | Axis::TriggerRight) { i16::MIN } else { 0 };
                let index = AXES.iter().take_while(|&&other| other != axis).count();
                pad.set_virtual_axis(index as u32, if down { sign * i16::MAX } else { rest })?;
            }
            _ => pad.set_virtual_button(
                Control::all().take_while(|&other| other != control).count() as u32,
                down,
            )?,
        }
        Ok(())
    }
}

fn parse(line: &str) -> Result<Vec<Step>> {
    let (verb, rest) =
        line.split_once(char::is_whitespace).map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
    Ok(match &verb.to_lowercase()[..] {
        "press" => {
            let (chord, times) = rest.split_once('*').unwrap_or((rest, "1"));
            let times = times.trim().parse().ok().filter(|times| (1..=MOST_REPEATS).contains(times));
            let Chord { shift, control } = chord.trim().to_owned().try_into().map_err(anyhow::Error::msg)?;
            let once = [true, false]
                .map(|down| shift.into_iter().chain([control]).map(move |control| Step::Set(control, down)));
            let once: Vec<_> = once.into_iter().flatten().collect();
            vec![once; times.with_context(|| format!("a press is repeated from 1 to {MOST_REPEATS} times"))?]
                .concat()
        }
        "see" => vec![Step::See(rest.into(), true)],
        "gone" => vec![Step::See(rest.into(), false)],
        "wait" => {
            vec![Step::Wait(rest.parse().with_context(|| format!("{rest:?} is not a number of seconds"))?)]
        }
        "frame" => {
            vec![Step::Frame(rest.parse().with_context(|| format!("{rest:?} is not a number of frames"))?)]
        }
        "shot" => vec![Step::Shot(rest.into())],
        _ => bail!("{verb:?} is not one of press, see, gone, wait, frame and shot"),
    })
}
