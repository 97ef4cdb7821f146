//! The command line's word on what goes in the console: addresses, discs, a BIOS, a card and a save.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use onca_core::Options;
use onca_core::io::boot_rom::Bios;
use onca_core::io::content::{Placement, parse_address};

use crate::game::Game;
use crate::host::Host;

#[derive(clap::Args)]
#[command(next_help_heading = "What goes in the console")]
pub struct Media {
    /// Load FILE at this address, in hex, as a raw program
    #[arg(long, value_name = "ADDR", value_parser = parse_address, requires = "files")]
    load_address: Option<u32>,

    /// Start FILE at this address, in hex
    #[arg(long, value_name = "ADDR", value_parser = parse_address, requires = "files")]
    run_address: Option<u32>,

    /// Start with no game, from the `cart` or the `cd` BIOS: your image if there is one, or else Onca's own
    #[arg(long, value_name = "KIND", conflicts_with = "files")]
    boot_bios: Option<Bios>,

    /// Put this disc in the CD unit once the console is on
    #[arg(long, value_name = "DISC")]
    disc_insert: Option<PathBuf>,

    /// How many frames of a headless run come before the disc is put in
    #[arg(long, value_name = "N", requires_all = ["disc_insert", "headless"], default_value_t = 0)]
    disc_insert_at: u64,

    /// Let GameDrive games read and write this folder, as their memory card
    #[arg(long, value_name = "DIR")]
    gamedrive_card: Option<PathBuf>,

    /// Give the game this save from another emulator or a GameDrive. The save that it had is kept beside it
    #[arg(long, value_name = "SAVE", requires = "files")]
    pub import_save: Option<PathBuf>,
}

/// What a run starts with.
pub enum Start {
    Game(Box<Game>),
    Bios(Bios),
}

impl Media {
    /// Reads a FILE, and touches nothing else.
    pub fn open(&self, path: Option<&Path>) -> Result<Start> {
        let bios = self.boot_bios.or(self.disc_insert.as_ref().map(|_| Bios::Cd)).filter(|_| path.is_none());
        match bios {
            Some(bios) => Ok(Start::Bios(bios)),
            None => Ok(Start::Game(Game::open_placed(path, self.placement())?.into())),
        }
    }

    pub fn placement(&self) -> Placement {
        Placement { load: self.load_address, run: self.run_address }
    }

    pub fn start(&self, host: &mut Host, start: Start) -> Result<()> {
        self.gamedrive_card.iter().try_for_each(|folder| host.choose_card(folder))?;
        match start {
            Start::Game(game) => host.play(*game)?,
            Start::Bios(bios) => host.boot_bios(bios)?,
        }
        self.import_save.iter().try_for_each(|save| host.import_save(save, None))
    }

    /// Puts the disc in, if its time has come.
    pub fn before_frame(&self, host: &mut Host, frame: u64) -> Result<()> {
        self.disc_insert
            .iter()
            .filter(|_| frame == self.disc_insert_at)
            .try_for_each(|disc| host.add_discs(disc))
    }

    /// What is wrong with these flags, given the run's length and how many files it has.
    pub fn complaint(&self, frames: u64, files: usize) -> Option<&'static str> {
        let complaints = [
            (self.disc_insert_at >= frames, "--disc-insert-at must be less than --frames"),
            (self.import_save.is_some() && files > 1, "--import-save is for one FILE"),
        ];
        complaints.into_iter().find_map(|(applies, complaint)| applies.then_some(complaint))
    }
}

/// Reads `cd:builtin` and the like: a kind of BIOS, and one of its option's values.
pub fn expected_bios(text: &str) -> Result<(Bios, String)> {
    let (kind, value) = text.split_once(':').context("write it as KIND:SOURCE, such as cd:builtin")?;
    let bios: Bios = kind.parse().map_err(anyhow::Error::msg)?;
    Options::default().set(bios.option_key(), value)?;
    Ok((bios, value.to_owned()))
}

pub fn check_bios(host: &mut Host, (bios, expected): &(Bios, String)) -> Result<()> {
    ensure!(*bios == Bios::Cart || host.discs().is_some(), "there is no CD unit");
    let running = host.running_bios(*bios)?;
    ensure!(running == expected, "the {} is {running}, not {expected}", bios.label());
    Ok(())
}
