//! Assembles our CD BIOS, with the test ROMs' assembler and their names for the hardware.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// `src/boot/cd/mod.rs` loads them at these addresses.
const PROGRAMS: [(&str, u32); 2] = [("calls", 0x3000), ("player", 0x4000)];
const FOLDERS: [&str; 2] = ["src/boot/cd", "../test-roms/programs"];

fn main() -> Result<(), Box<dyn Error>> {
    let read = |name: &str| {
        let path = FOLDERS.iter().map(|folder| Path::new(folder).join(name)).find(|path| path.exists())?;
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read_to_string(path).ok()
    };
    for (name, origin) in PROGRAMS {
        let program =
            onca_asm::assemble(&format!("{name}.s"), origin, &read).map_err(|error| error.to_string())?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), program.bytes)?;
    }
    Ok(())
}
