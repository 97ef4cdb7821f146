//! Builds the test programs, runs each on every engine and in both regions, and prints a table.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use onca_core::io::content;
use onca_core::options::Engine;
use onca_core::{Jaguar, Options, Region};
use onca_test_roms::{DISC_PROGRAMS, Format, PROGRAMS, Program, Verdict, audio_disc};

use crate::command;

const COLUMNS: [(&str, (Region, Engine)); 4] = [
    ("NTSC", (Region::Ntsc, Engine::Recompiler)),
    ("NTSC reference", (Region::Ntsc, Engine::Reference)),
    ("PAL", (Region::Pal, Engine::Recompiler)),
    ("PAL reference", (Region::Pal, Engine::Reference)),
];

pub fn run(names: &[String]) -> Result<()> {
    let programs = choose(names)?;
    let folder = target_folder()?.join("test-roms");
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;

    print_row("program", "checks", "frames", COLUMNS.map(|(title, _)| title));
    let mut failed = 0;
    for program in &programs {
        let is_disc = DISC_PROGRAMS.iter().any(|disc| disc.name == program.name);
        let passed = if is_disc { try_disc(program, &folder) } else { try_cartridge(program, &folder) };
        failed += usize::from(!passed?);
    }
    println!("The cartridges and discs are in {}", folder.display());
    ensure!(failed == 0, "{failed} of {} test programs failed", programs.len());
    Ok(())
}

fn try_cartridge(program: &Program, folder: &Path) -> Result<bool> {
    let cartridge = program.build()?;
    let path = folder.join(program.name).with_extension("j64");
    fs::write(&path, &cartridge.image).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(report(program, |options| cartridge.run(options)))
}

/// It also has to give the same state, picture and sound in every format.
fn try_disc(program: &Program, folder: &Path) -> Result<bool> {
    let (disc, cannot) = (program.master()?, || format!("cannot master a disc in {}", folder.display()));
    audio_disc().write(folder, Format::Cue).with_context(cannot)?;
    let (mut content, mut hashes) = (Default::default(), Vec::new());
    for format in Format::ALL {
        content = content::open(&disc.master.write(folder, format).with_context(cannot)?)?;
        let mut jaguar = Jaguar::new(content.clone(), Options::default());
        disc.run(&mut jaguar);
        let (mut state, mut hasher) = (vec![0; jaguar.state_size()], DefaultHasher::new());
        for _ in 0..30 {
            jaguar.run_frame();
            (jaguar.picture().pixels, jaguar.audio()).hash(&mut hasher);
        }
        jaguar.save_state(&mut state)?;
        state.hash(&mut hasher);
        hashes.push((format, hasher.finish()));
    }
    let passed = report(program, |options| disc.run(&mut Jaguar::new(content.clone(), options)));
    let agree = hashes.iter().all(|(_, hash)| *hash == hashes[0].1);
    match agree {
        true => println!("    the same in {} formats: {:016x}", hashes.len(), hashes[0].1),
        false => println!("    FAIL: the formats differ: {hashes:016x?}"),
    }
    Ok(passed && agree)
}

/// Prints a program's row, and tells whether it passed.
fn report(program: &Program, run: impl Fn(Options) -> (Verdict, u32)) -> bool {
    let runs = COLUMNS.map(|(_, (region, engine))| run(Options { region, engine, ..Options::default() }));
    let results = runs.each_ref().map(|(verdict, _)| if verdict.passed() { "pass" } else { "FAIL" });
    let (first, frames) = &runs[0];
    print_row(program.name, &first.checks.to_string(), &frames.to_string(), results);
    let failure = COLUMNS.iter().zip(&runs).find(|(_, (verdict, _))| !verdict.passed());
    if let Some(((title, _), (verdict, _))) = failure {
        verdict.complaints().iter().for_each(|complaint| println!("    {title}: {complaint}"));
    }
    failure.is_none()
}

/// The programs with these names, or all if there are no names.
fn choose(names: &[String]) -> Result<Vec<&'static Program>> {
    let all = || PROGRAMS.iter().chain(DISC_PROGRAMS);
    let find = |name: &String| {
        all().find(|program| program.name == name).with_context(|| {
            let known: Vec<_> = all().map(|program| program.name).collect();
            format!("there is no test program named {name:?}; choose from: {}", known.join(", "))
        })
    };
    if names.is_empty() { Ok(all().collect()) } else { names.iter().map(find).collect() }
}

fn print_row(name: &str, checks: &str, frames: &str, results: [&str; COLUMNS.len()]) {
    let cells =
        COLUMNS.iter().zip(results).map(|((title, _), result)| format!("  {result:0$}", title.len().max(4)));
    println!("{name:12}{checks:>7}{frames:>8}{}", cells.collect::<String>().trim_end());
}

/// Asks cargo, since its configuration can move the folder.
fn target_folder() -> Result<PathBuf> {
    let text = command::output(&mut command::cargo("metadata --no-deps --format-version 1"));
    let metadata: serde_json::Value = serde_json::from_str(&text.context("`cargo metadata` failed")?)?;
    metadata["target_directory"]
        .as_str()
        .map(PathBuf::from)
        .context("`cargo metadata` named no target folder")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let error = choose(&["demo".into(), "vdp".into()]).unwrap_err().to_string();
        assert!(error.starts_with("there is no test program named \"vdp\"; choose from: "), "{error}");
        assert!(error.contains("demo"), "{error}");
    }
}
