//! The command line's word on what is done with a game once it is in the console.

use std::path::PathBuf;

use anyhow::Result;
use onca_core::cheats::Cheat;

use crate::host::Host;
use crate::store::Slot;

#[derive(clap::Args)]
#[command(next_help_heading = "What is done with the game")]
pub struct Extras {
    /// Load a state: a slot from 1 to 9, or `auto` for where the game was left
    #[arg(long, value_name = "SLOT", value_parser = slot)]
    state: Option<Slot>,

    /// Write this to RAM before each frame, for this run only, such as 00A3F0:0063
    #[arg(long = "cheat", value_name = "ADDR:VALUE")]
    cheats: Vec<Cheat>,

    /// Play an input movie, or the one in a report. A headless run then lasts as long as it does
    #[arg(long, value_name = "MOVIE", conflicts_with = "state")]
    movie: Option<PathBuf>,

    /// Record a video with ffmpeg, in the format that its extension names
    #[arg(long, value_name = "VIDEO")]
    record_video: Option<PathBuf>,

    /// Save a PNG of a headless run's last frame; or else of the window, and then quit
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,

    /// The frame at which the window is saved
    #[arg(
        long,
        value_name = "N",
        requires = "screenshot",
        conflicts_with = "headless",
        default_value_t = 120
    )]
    pub screenshot_frame: u64,
}

impl Extras {
    /// Whether anything is asked for that needs a game.
    pub fn are_any(&self) -> bool {
        self.state.is_some()
            || !self.cheats.is_empty()
            || self.movie.is_some()
            || self.record_video.is_some()
            || self.screenshot.is_some()
    }

    /// Call this before the first frame. Returns the movie's length, if there is one.
    pub fn start(&self, host: &mut Host, is_headless: bool) -> Result<Option<u64>> {
        self.state.iter().try_for_each(|&slot| host.load_state(slot))?;
        host.add_passing_cheats(&self.cheats)?;
        let frames = self.movie.as_ref().map(|movie| host.play_movie(movie)).transpose()?;
        self.record_video.iter().try_for_each(|video| host.record_video(Some(video.clone()), is_headless))?;
        Ok(frames)
    }
}

fn slot(text: &str) -> Result<Slot, &'static str> {
    let number = text.parse().ok().filter(|number| (1..=Slot::COUNT).contains(number)).map(Slot::Number);
    number.or((text == "auto").then_some(Slot::Auto)).ok_or("give a number from 1 to 9, or auto")
}
