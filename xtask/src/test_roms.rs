//! Builds the test programs, runs each on every engine and in both regions, and prints a table.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use onca_core::options::Engine;
use onca_core::{Options, Region};
use onca_test_roms::{PROGRAMS, Program};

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
        let cartridge = program.build()?;
        let path = folder.join(program.name).with_extension("j64");
        fs::write(&path, &cartridge.image).with_context(|| format!("cannot write {}", path.display()))?;

        let runs = COLUMNS
            .map(|(_, (region, engine))| cartridge.run(Options { region, engine, ..Options::default() }));
        let results = runs.each_ref().map(|(verdict, _)| if verdict.passed() { "pass" } else { "FAIL" });
        let (first, frames) = &runs[0];
        print_row(program.name, &first.checks.to_string(), &frames.to_string(), results);
        if let Some(((title, _), (verdict, _))) =
            COLUMNS.iter().zip(&runs).find(|(_, (verdict, _))| !verdict.passed())
        {
            failed += 1;
            verdict.complaints().iter().for_each(|complaint| println!("    {title}: {complaint}"));
        }
    }
    println!("The cartridges are in {}", folder.display());
    ensure!(failed == 0, "{failed} of {} test programs failed", programs.len());
    Ok(())
}

/// The programs with these names, or all if there are no names.
fn choose(names: &[String]) -> Result<Vec<&'static Program>> {
    let find = |name: &String| {
        PROGRAMS.iter().find(|program| program.name == name).with_context(|| {
            let known: Vec<_> = PROGRAMS.iter().map(|program| program.name).collect();
            format!("there is no test program named {name:?}; choose from: {}", known.join(", "))
        })
    };
    if names.is_empty() { Ok(PROGRAMS.iter().collect()) } else { names.iter().map(find).collect() }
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
