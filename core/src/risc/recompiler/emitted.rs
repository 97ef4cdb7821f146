//! Numbers that are not known until compiled code runs, and the function that they are emitted into.

use std::cell::{Cell, RefCell};

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, BlockArg, Function, InstBuilder, MemFlagsData, Type};

use crate::risc::wire::{LONG, Number, Operator, Wire};

pub type Label = ir::Block;
pub type Value<'a> = Wire<Emitted<'a>>;

/// A function that is being written. Every value in it has 64 bits.
pub struct Builder {
    function: RefCell<Function>,
    label: Cell<Label>,
}

impl Builder {
    pub fn new(mut function: Function) -> Self {
        let start = function.dfg.make_block();
        Self { function: RefCell::new(function), label: Cell::new(start) }
    }

    pub fn finish(self) -> Function {
        self.function.into_inner()
    }

    pub fn emit<T>(&self, write: impl FnOnce(&mut FuncCursor) -> T) -> T {
        write(&mut FuncCursor::new(&mut self.function.borrow_mut()).at_bottom(self.label.get()))
    }

    /// A place to jump to with `N` values, and those values as they are there.
    pub fn label<const N: usize>(&self) -> (Label, [Value<'_>; N]) {
        let graph = &mut self.function.borrow_mut().dfg;
        let label = graph.make_block();
        (label, [(); N].map(|()| self.wire(graph.append_block_param(label, I64))))
    }

    /// Goes on at `label`, which is put after all that has been written.
    pub fn place(&self, label: Label) {
        self.function.borrow_mut().layout.append_block(label);
        self.label.set(label);
    }

    pub fn place_cold(&self, label: Label) {
        self.place(label);
        self.function.borrow_mut().layout.set_cold(label);
    }

    pub fn jump<const N: usize>(&self, label: Label, values: [Value; N]) {
        let values = values.map(|value| BlockArg::Value(self.value(value)));
        self.emit(|code| code.ins().jump(label, &values));
    }

    /// Goes to `otherwise` unless `condition` is 1.
    pub fn require(&self, condition: Value, otherwise: Label) {
        let (condition, (next, [])) = (self.value(condition), self.label());
        self.emit(|code| code.ins().brif(condition, next, &[], otherwise, &[]));
        self.place(next);
    }

    /// Reads an unsigned number.
    pub fn load(&self, size: Type, address: Value) -> Value<'_> {
        let value = self.load_narrow(size, address);
        self.widen(value)
    }

    pub fn load_narrow(&self, size: Type, address: Value) -> ir::Value {
        let (base, offset) = self.address(address);
        self.emit(|code| code.ins().load(size, MemFlagsData::new().with_notrap(), base, offset))
    }

    pub fn store(&self, size: Type, address: Value, value: Value) {
        self.store_narrow(address, self.narrow(size, value));
    }

    pub fn store_narrow(&self, address: Value, value: ir::Value) {
        let (base, offset) = self.address(address);
        self.emit(|code| code.ins().store(MemFlagsData::new().with_notrap(), value, base, offset));
    }

    fn address(&self, address: Value) -> (ir::Value, i32) {
        let offset = address.0.offset as i32;
        (self.value(address - i64::from(offset)), offset)
    }

    pub fn narrow(&self, size: Type, value: Value) -> ir::Value {
        let value = self.value(value);
        if size == I64 { value } else { self.emit(|code| code.ins().ireduce(size, value)) }
    }

    pub fn widen(&self, value: ir::Value) -> Value<'_> {
        let is_wide = self.function.borrow().dfg.value_type(value) == I64;
        self.wire(if is_wide { value } else { self.emit(|code| code.ins().uextend(I64, value)) })
    }

    pub fn wire(&self, value: ir::Value) -> Value<'_> {
        Wire(Emitted { base: Some((value, self)), offset: 0 })
    }

    pub fn value(&self, Wire(Emitted { base, offset }): Value) -> ir::Value {
        self.emit(|code| match base {
            Some((base, _)) if offset == 0 => base,
            Some((base, _)) => {
                let offset = code.ins().iconst(I64, offset);
                code.ins().iadd(base, offset)
            }
            None => code.ins().iconst(I64, offset),
        })
    }
}

/// A constant, or a constant added to a value. Keeping the two apart means that planned time costs no code until it
/// is needed, and that two such times are compared while compiling.
#[derive(Clone, Copy)]
pub struct Emitted<'a> {
    base: Option<(ir::Value, &'a Builder)>,
    offset: i64,
}

impl From<i64> for Emitted<'_> {
    fn from(offset: i64) -> Self {
        Self { base: None, offset }
    }
}

impl Emitted<'_> {
    pub fn known(self) -> Option<i64> {
        self.base.is_none().then_some(self.offset)
    }
}

impl Number for Emitted<'_> {
    fn apply(self, operator: Operator, other: Self) -> Self {
        let offset = self.offset.apply(operator, other.offset);
        let Some(base @ (_, builder)) = self.base.or(other.base) else { return offset.into() };
        let same_base = self.base.map(|base| base.0) == other.base.map(|base| base.0);
        let emit = |write: &dyn Fn(&mut FuncCursor, ir::Value, ir::Value) -> ir::Value| {
            let (a, b) = (builder.value(Wire(self)), builder.value(Wire(other)));
            builder.widen(builder.emit(|code| write(code, a, b))).0
        };
        let compare = |how: IntCC| emit(&|code, a, b| code.ins().icmp(how, a, b));
        match operator {
            Operator::Add => match (self.base, other.base) {
                (Some((a, _)), Some((b, _))) => {
                    Self { base: Some((builder.emit(|code| code.ins().iadd(a, b)), builder)), offset }
                }
                _ => Self { base: Some(base), offset },
            },
            Operator::Subtract if other.base.is_none() => Self { offset, ..self },
            // No number here is near enough to overflowing for these to be wrong.
            Operator::Min | Operator::Max if same_base => Self { offset, ..self },
            Operator::Equal | Operator::Less if same_base => offset.into(),
            Operator::And if other.known() == Some(LONG) => builder.widen(builder.narrow(I32, Wire(self))).0,
            Operator::Subtract => emit(&|code, a, b| code.ins().isub(a, b)),
            Operator::Multiply => emit(&|code, a, b| code.ins().imul(a, b)),
            Operator::And => emit(&|code, a, b| code.ins().band(a, b)),
            Operator::Or => emit(&|code, a, b| code.ins().bor(a, b)),
            Operator::Xor => emit(&|code, a, b| code.ins().bxor(a, b)),
            Operator::ShiftLeft => emit(&|code, a, b| code.ins().ishl(a, b)),
            Operator::ShiftRight => emit(&|code, a, b| code.ins().sshr(a, b)),
            Operator::RotateLong => emit(&|code, a, b| {
                let long = code.ins().ireduce(I32, a);
                code.ins().rotr(long, b)
            }),
            Operator::Min => emit(&|code, a, b| code.ins().smin(a, b)),
            Operator::Max => emit(&|code, a, b| code.ins().smax(a, b)),
            Operator::Equal => compare(IntCC::Equal),
            Operator::Less => compare(IntCC::SignedLessThan),
            Operator::Below => compare(IntCC::UnsignedLessThan),
            Operator::LeadingZeros => emit(&|code, a, _| code.ins().clz(a)),
            Operator::Reverse => emit(&|code, a, _| code.ins().bitrev(a)),
        }
    }

    fn choose(self, if_set: Self, if_clear: Self) -> Self {
        let Some((_, builder)) = self.base else { return if self.offset != 0 { if_set } else { if_clear } };
        match (if_set.known(), if_clear.known()) {
            (Some(a), Some(b)) if a == b => if_set,
            (Some(1), Some(0)) => self,
            (Some(0), Some(1)) => Wire(self).equals(0).0,
            _ => {
                let [condition, a, b] = [self, if_set, if_clear].map(|value| builder.value(Wire(value)));
                builder.wire(builder.emit(|code| code.ins().select(condition, a, b))).0
            }
        }
    }
}
