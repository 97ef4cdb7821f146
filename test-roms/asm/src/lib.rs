//! An assembler for the 68000, the GPU and the DSP, in the syntax of rmac. `docs/test-roms.md` describes it.
//!
//! Like rmac it reads the source once, and patches forward references at the end. So the size of an
//! instruction never depends on a later symbol.

mod cursor;
mod directives;
mod expr;
mod flow;
mod m68k;
mod macros;
mod output;
mod risc;
mod source;
mod statement;
mod symbols;
// Shared as source, because the core is built with this crate.
#[path = "../../../core/src/risc/table.rs"]
#[expect(unused, reason = "the table's macro is for the core's engines")]
pub mod table;

use std::collections::HashMap;
use std::rc::Rc;

pub use source::Location;
use source::Place;
use table::Unit;

/// What went wrong in one statement. The caller knows where.
type Fallible<T = ()> = Result<T, String>;

/// Why a source cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct Error {
    pub location: Location,
    pub cause: String,
}

/// An assembled program.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub bytes: Vec<u8>,
    symbols: symbols::Symbols,
    /// The offset at which each statement starts, in order.
    statements: Vec<(usize, Place)>,
}

impl Assembly {
    /// The value of a label or an equate.
    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.value(name).map(i32::cast_unsigned)
    }

    /// The line that made a byte. For the bytes of a macro, that is the line which called it.
    pub fn location(&self, offset: usize) -> Option<Location> {
        let after = self.statements.partition_point(|(start, _)| *start <= offset);
        let (_, place) = self.statements[..after].last().filter(|_| offset < self.bytes.len())?;
        Some(place.site.clone())
    }
}

/// Assembles the file `name` for the address `origin`. `read` gives the text of it and of all that it includes.
pub fn assemble(name: &str, origin: u32, read: &dyn Fn(&str) -> Option<String>) -> Result<Assembly, Error> {
    let place = Place::in_file(Location { file: name.into(), line: 1 });
    let mut assembler = Assembler {
        read,
        symbols: symbols::Symbols::default(),
        macros: HashMap::new(),
        output: output::Output::new(origin, place),
        risc: None,
        in_delay_slot: false,
        budget: flow::Budget::default(),
    };
    match assembler.include(name).and_then(|_| assembler.output.patch(&assembler.symbols)) {
        Ok(()) => Ok(assembler.output.finish(assembler.symbols)),
        Err(cause) => Err(assembler.output.place.error(cause)),
    }
}

struct Assembler<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    symbols: symbols::Symbols,
    macros: HashMap<String, Rc<macros::Macro>>,
    output: output::Output,
    /// The processor that instructions are for, if it is not the 68000.
    risc: Option<Unit>,
    /// The last instruction was a RISC jump.
    in_delay_slot: bool,
    budget: flow::Budget,
}
