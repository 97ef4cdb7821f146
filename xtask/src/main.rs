//! `cargo xtask`: set-up, tests and benchmarks.

mod m68000_vectors;
mod test_roms;

fn main() -> anyhow::Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.first().map(String::as_str) {
        Some("m68000-vectors") => m68000_vectors::run(args[1].as_ref()),
        Some("test-roms") => test_roms::run(&args[1..]),
        _ => anyhow::bail!("no such task"),
    }
}
