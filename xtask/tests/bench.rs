//! What `cargo xtask bench` prints and refuses. How fast anything is, is not a test's business.

use std::process::{Command, Output};

fn xtask(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_xtask")).args(arguments).output().unwrap()
}

#[test]
fn the_report_has_every_figure_and_its_shares_add_up() {
    let output = xtask(&["measure", "--frames=5", "--warmup=1", "--option=onca_region=pal"]);
    let report = String::from_utf8(output.stdout).unwrap();
    let chips = onca_core::debug::Chip::ALL.map(|chip| chip.name());
    for part in
        ["The demo: 5 frames after 1", "median", "p99", "save", "load", "peak memory"].iter().chain(&chips)
    {
        assert!(report.contains(part), "{part} is not in:\n{report}");
    }
    let shares = report.split_whitespace().filter_map(|word| word.strip_suffix('%')?.parse::<f64>().ok());
    assert_eq!(shares.sum::<f64>().round(), 100.0, "{report}");
}

#[test]
fn bad_input_is_refused_before_anything_is_built() {
    for (argument, cause) in [
        ("missing.j64", "there is no such file"),
        ("--option=onca_region=secam", "choose one of: ntsc, pal"),
        ("--option=onca_region", "KEY=VALUE"),
        ("--frames=0", "zero"),
    ] {
        let output = xtask(&["bench", argument]);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && errors.contains(cause) && !errors.contains("Measuring"),
            "{errors}"
        );
    }
}
