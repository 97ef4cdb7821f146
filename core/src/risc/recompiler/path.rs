//! The processor as compiled code sees it, along one path through a block.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Type};

use super::emitted::{Builder, Emitted, Label, Value};
use crate::risc::Risc;
use crate::risc::datapath::{Cell, Datapath};

#[derive(Clone)]
pub struct Path<'a> {
    builder: &'a Builder,
    risc: Value<'a>,
    known: Vec<Known<'a>>,
    /// The times that have been seen to be past.
    past: Vec<Cell>,
    /// A bit for each register that has been seen to have no late result pending.
    settled: u64,
    /// Where the present instruction goes if it has to give up, once it has had a reason to.
    pub fallback: Option<Label>,
}

/// A cell whose value is at hand. A register is also stored at once, so that giving up costs little code. The flags
/// and the accumulator are not, since most of their values are never looked at.
#[derive(Clone, Copy)]
struct Known<'a> {
    cell: Cell,
    value: Value<'a>,
    stored: bool,
}

impl<'a> Path<'a> {
    pub fn new(builder: &'a Builder, risc: Value<'a>) -> Self {
        Self { builder, risc, known: Vec::new(), past: Vec::new(), settled: 0, fallback: None }
    }

    fn field(&self, offset: usize) -> Value<'a> {
        self.risc + offset as i64
    }

    fn place(&self, cell: Cell) -> (Type, Value<'a>) {
        let (size, offset) = match cell {
            Cell::Register(number) => (I32, offset_of!(Risc, core.registers) + 4 * usize::from(number & 63)),
            Cell::Result => (I64, offset_of!(Risc, core.flags.result)),
            Cell::Carry => (I8, offset_of!(Risc, core.flags.carry)),
            Cell::Accumulator => (I64, offset_of!(Risc, core.accumulator)),
            Cell::Modulo => (I32, offset_of!(Risc, control.modulo)),
            Cell::Stores => (I32, offset_of!(Risc, core.stores)),
            Cell::NextLoad => (I64, offset_of!(Risc, core.late.next_load)),
            Cell::NextStore => (I64, offset_of!(Risc, core.late.next_store)),
        };
        (size, self.field(offset))
    }

    fn store(&self, cell: Cell, value: Value) {
        let (size, address) = self.place(cell);
        self.builder.store(size, address, value);
    }

    /// Brings the processor's fields up to date.
    pub fn flush(&mut self) {
        self.known.iter().filter(|known| !known.stored).for_each(|known| self.store(known.cell, known.value));
        self.known.iter_mut().for_each(|known| known.stored = true);
    }

    /// Whether `time` is before the deadline.
    pub fn is_due(&self, time: Value<'a>) -> Value<'a> {
        time.below(self.builder.load(I64, self.field(offset_of!(Risc, deadline))))
    }

    /// Requires that none of `registers` has a late result pending. If that takes a test, it tests `soon` as well.
    pub fn require_settled(&mut self, registers: u64, soon: u64) {
        if registers & !self.settled != 0 {
            let pending = self.builder.load(I64, self.field(offset_of!(Risc, core.late.registers)));
            self.require((pending & (registers | soon) as i64).equals(0));
            self.settled |= registers | soon;
        }
    }

    pub fn give_up(&mut self) -> Label {
        *self.fallback.get_or_insert_with(|| self.builder.label::<0>().0)
    }
}

impl<'a> Datapath for Path<'a> {
    type Number = Emitted<'a>;

    fn get(&mut self, cell: Cell) -> Value<'a> {
        self.known.iter().find(|known| known.cell == cell).map(|known| known.value).unwrap_or_else(|| {
            let (size, address) = self.place(cell);
            let value = self.builder.load(size, address);
            self.known.push(Known { cell, value, stored: true });
            value
        })
    }

    fn set(&mut self, cell: Cell, value: Value<'a>) {
        let stored = matches!(cell, Cell::Register(_) | Cell::Stores);
        if stored {
            self.store(cell, value);
        }
        self.known.retain(|known| known.cell != cell);
        self.known.push(Known { cell, value, stored });
    }

    fn read(&mut self, offset: Value<'a>) -> Value<'a> {
        let bytes = self.builder.load_narrow(I32, self.field(offset_of!(Risc, ram.bytes)) + offset);
        self.builder.widen(self.builder.emit(|code| code.ins().bswap(bytes)))
    }

    fn write(&mut self, offset: Value<'a>, value: Value<'a>) {
        let value = self.builder.narrow(I32, value);
        let bytes = self.builder.emit(|code| code.ins().bswap(value));
        self.builder.store_narrow(self.field(offset_of!(Risc, ram.bytes)) + offset, bytes);
    }

    fn marks(&mut self, offset: Value<'a>) -> Value<'a> {
        self.builder.load(I8, self.field(offset_of!(Risc, ram.marks)) + (offset >> 2))
    }

    fn require(&mut self, condition: Value<'a>) -> Option<()> {
        match condition.0.known() {
            Some(known) => (known != 0).then_some(()),
            None => {
                let fallback = self.give_up();
                self.builder.require(condition, fallback);
                Some(())
            }
        }
    }

    fn require_past(&mut self, cell: Cell, now: Value<'a>) -> Option<()> {
        if self.past.contains(&cell) {
            return Some(());
        }
        self.past.push(cell);
        let is_past = self.get(cell).less(now + 1);
        self.require(is_past)
    }
}
