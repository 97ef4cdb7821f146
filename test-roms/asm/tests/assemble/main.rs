//! The assembler, from source text to bytes or to an error.

mod errors;
mod m68k;
mod risc;
mod syntax;

use onca_asm::{Assembly, Error};

const ORIGIN: u32 = 0x4000;
const INCLUDED: &str = "SHARED equ 7\n dc.b 1\n .end\n dc.b 2";

fn assemble(source: &str) -> Result<Assembly, Error> {
    onca_asm::assemble("main.s", ORIGIN, &|name| match name {
        "main.s" => Some(source.to_owned()),
        "shared.inc" => Some(INCLUDED.to_owned()),
        "broken.inc" => Some("\n\n frob".to_owned()),
        _ => None,
    })
}

/// Holds each source to its bytes, which are in hexadecimal with any spacing.
fn assert_bytes(prelude: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let assembly =
            assemble(&format!("{prelude}\n{source}")).unwrap_or_else(|error| panic!("{source}: {error}"));
        let got: String = assembly.bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        assert_eq!(got, expected.replace(' ', ""), "{source}");
    }
}
