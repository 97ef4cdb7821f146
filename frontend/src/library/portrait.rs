//! A picture for a game that has no cover, taken by running it for a moment where nobody sees.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use onca_core::{Jaguar, Options};
use onca_emu::still::{Still, Trim};

use crate::game::Game;

/// It is looked at this many times, so many frames apart. By the last, most games are past their makers' logos.
const LOOKS: usize = 8;
const FRAMES_BETWEEN_LOOKS: usize = 90;
/// Leaves out the border that most games have.
const CROP: [usize; 2] = [16, 4];

/// The most colourful of its first pictures. It has no save and no card, so it can change nothing.
pub fn take(path: &Path) -> Result<Still> {
    let mut jaguar = Jaguar::new(Game::open(Some(path))?.content, Options::default());
    let looks = (0..LOOKS).map(|_| {
        (0..FRAMES_BETWEEN_LOOKS).for_each(|_| _ = jaguar.run_frame());
        Still::of(jaguar.picture(), Trim { crop: CROP, ..Trim::default() })
    });
    let colours = |still: &Still| still.pixels.iter().step_by(7).collect::<HashSet<_>>().len();
    Ok(looks.max_by_key(colours).expect("there is more than one look"))
}
