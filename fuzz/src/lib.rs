//! What must hold for any input to each of Onca's parsers. `cargo test` tries seeded damage to good inputs, and
//! `cargo fuzz` searches for as long as it is left to (`docs/files.md`).

pub mod discs;
pub mod files;
pub mod state;

use std::path::Path;
use std::{fs, io};

pub struct Target {
    /// Good inputs, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Panics if something is wrong, and otherwise says whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
}

impl Target {
    /// Puts the seeds where `cargo fuzz run NAME` will read them.
    pub fn sow(&self, name: &str) -> io::Result<()> {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
        fs::create_dir_all(&corpus)?;
        (0..).zip((self.seeds)()).try_for_each(|(n, seed)| fs::write(corpus.join(format!("seed-{n}")), seed))
    }

    /// Checks each file on the command line.
    pub fn replay(&self) -> io::Result<()> {
        for path in std::env::args_os().skip(1) {
            let verdict = if (self.check)(&fs::read(&path)?) { "accepted" } else { "refused" };
            println!("{}: {verdict}", path.display());
        }
        Ok(())
    }
}

/// A fuzzer under `cargo fuzz`. Under `cargo run` it replays what one found, and needs no libFuzzer.
#[macro_export]
macro_rules! main {
    ($target:expr) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(init: $target.sow(env!("CARGO_BIN_NAME")).unwrap(), |input: &[u8]| {
            ($target.check)(input);
        });

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            $target.replay()
        }
    };
}

#[cfg(test)]
mod tests {
    macro_rules! survives_damage {
        ($($name:ident: $target:expr, $rounds:literal;)*) => {$(
            #[test]
            fn $name() {
                let (seeds, mut random) = (($target.seeds)(), fastrand::Rng::with_seed(1));
                assert!(seeds.iter().all(|seed| ($target.check)(seed)));
                let damaged = seeds.iter().cycle().map(|seed| onca_samples::damage(seed, &mut random));
                let accepted = damaged.take($rounds).filter(|input| ($target.check)(input)).count();
                assert!((1..$rounds).contains(&accepted), "{accepted} were accepted");
            }
        )*};
    }

    survives_damage! {
        program: crate::files::PROGRAM, 1000;
        archive: crate::files::ARCHIVE, 1000;
        patch: crate::files::PATCH, 500;
        save: crate::files::SAVE, 2000;
        text: crate::files::TEXT, 5000;
        sheet: crate::discs::SHEET, 600;
        cdi: crate::discs::CDI, 600;
        chd: crate::discs::CHD, 400;
        boot_track: crate::discs::BOOT_TRACK, 400;
        state: crate::state::STATE, 200;
    }
}
