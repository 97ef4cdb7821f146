//! Emits a set of blocks as one function, which can be entered at any of them.
//!
//! A block runs only if all of it fits before the deadline. An instruction that has so far been a plain one is
//! compiled as only that, and goes back to the interpreter if it ever is not. One that has been slowed has a call
//! to its helper as well, after which the rest of the block must fit anew.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, BlockArg, Function, InstBuilder, JumpTableData, SigRef, Signature, UserFuncName,
};
use cranelift_codegen::isa::CallConv;

use super::call::{ARRIVE, INDEX_AT, Link, MISSED, TAKEN};
use super::emitted::{Builder, Emitted, Label, Value};
use super::path::Path;
use crate::risc::blocks::{Block, Id};
use crate::risc::datapath;
use crate::risc::decode::Instruction;
use crate::risc::execute::arrival;
use crate::risc::pipeline::duration;
use crate::risc::table::{Unit, match_op};
use crate::risc::wire::constant;

type Jump<'a> = datapath::Jump<Emitted<'a>>;

pub fn emit(unit: Unit, blocks: &[(Id, Block)], convention: CallConv) -> Function {
    let signature = |arguments: usize| Signature {
        params: vec![AbiParam::new(I64); arguments],
        returns: vec![AbiParam::new(I64)],
        call_conv: convention,
    };
    let mut function = Function::with_name_signature(UserFuncName::default(), signature(5));
    let helper = function.import_signature(signature(4));
    let builder = Builder::new(function);

    let (start, [risc, all_blocks, link, entry, now]) = builder.label();
    let heads: Vec<_> = blocks.iter().map(|_| builder.label()).collect();
    let (way_out, [exit, time, count]) = builder.label();
    builder.place(start);
    let (entry, arguments) =
        (builder.narrow(I32, entry), [now, constant(0)].map(|value| BlockArg::Value(builder.value(value))));
    builder.emit(|code| {
        let calls: Vec<_> =
            heads.iter().map(|&(label, _)| code.func.dfg.block_call(label, &arguments)).collect();
        let table = code.func.create_jump_table(JumpTableData::new(calls[0], &calls));
        code.ins().br_table(entry, table)
    });

    let mut region = Region {
        builder: &builder,
        unit,
        blocks,
        heads: &heads,
        risc,
        all_blocks,
        link,
        helper,
        exits: Vec::new(),
    };
    for ((id, block), &(label, [now, count])) in blocks.iter().zip(&heads) {
        builder.place(label);
        let path = Path::new(&builder, risc);
        region.block(Point { id: *id, block, index: 0, now, count, branch: None, path });
    }
    for (label, mut point, missed) in region.exits {
        builder.place_cold(label);
        point.path.flush();
        let mut exit =
            u32::from(point.id.0) | (point.index as u32) << INDEX_AT | if missed { MISSED } else { 0 };
        if let Some(Jump { target, refilled, .. }) = point.branch {
            builder.store(I32, link + offset_of!(Link, target) as i64, target);
            builder.store(I64, link + offset_of!(Link, refilled) as i64, refilled);
            exit |= TAKEN;
        }
        builder.jump(way_out, [constant(exit), point.now, point.count]);
    }
    builder.place_cold(way_out);
    builder.store(I32, link + offset_of!(Link, exit) as i64, exit);
    builder.store(I64, link + offset_of!(Link, instructions) as i64, count);
    let time = builder.value(time);
    builder.emit(|code| code.ins().return_(&[time]));
    builder.finish()
}

/// All that the interpreter would know before an instruction.
#[derive(Clone)]
struct Point<'a> {
    id: Id,
    block: &'a Block,
    index: usize,
    now: Value<'a>,
    /// The instructions in the blocks that have run to their ends.
    count: Value<'a>,
    /// The jump that has been taken, if this is its delay slot.
    branch: Option<Jump<'a>>,
    path: Path<'a>,
}

impl Point<'_> {
    /// A jump's helper would leave the outcome where compiled code does not look, so a jump is never slowed here.
    fn is_slowed(&self, index: usize) -> bool {
        self.block.slowed >> index & 1 != 0 && !self.block.instructions[index].is_jump()
    }

    /// The registers that are touched from here up to the next instruction that has been slowed.
    fn touched_soon(&self) -> u64 {
        let plain =
            (self.index..self.block.code().len()).take_while(|index| self.block.slowed >> index & 1 == 0);
        plain.fold(0, |touches, index| touches | self.block.instructions[index].touches)
    }
}

struct Region<'a> {
    builder: &'a Builder,
    unit: Unit,
    blocks: &'a [(Id, Block)],
    /// For each of those: its label, and the time and the count there.
    heads: &'a [(Label, [Value<'a>; 2])],
    // The function's arguments.
    risc: Value<'a>,
    all_blocks: Value<'a>,
    link: Value<'a>,
    helper: SigRef,
    /// The ways back to the interpreter, and whether each is a miss. They are emitted last.
    exits: Vec<(Label, Point<'a>, bool)>,
}

impl<'a> Region<'a> {
    fn in_block(&self, id: Id, offset: usize) -> Value<'a> {
        self.all_blocks + (usize::from(id.0) * size_of::<Block>() + offset) as i64
    }

    fn find(&self, id: Id) -> Option<(Label, &'a Block)> {
        let index = self.blocks.iter().position(|block| block.0 == id)?;
        Some((self.heads[index].0, &self.blocks[index].1))
    }

    fn exit(&mut self, point: &Point<'a>, missed: bool) -> Label {
        let (label, []) = self.builder.label();
        self.exits.push((label, point.clone(), missed));
        label
    }

    fn leave(&mut self, point: &Point<'a>, missed: bool) {
        self.builder.jump(self.exit(point, missed), []);
    }

    fn go_to(&self, label: Label, mut point: Point<'a>) {
        point.path.flush();
        self.builder.jump(label, [point.now, point.count + i64::from(point.block.len)]);
    }

    fn block(&mut self, mut point: Point<'a>) {
        let gate = self.builder.load(I64, self.in_block(point.id, offset_of!(Block, gate)));
        self.builder.require(point.path.is_due(point.now + gate), self.exit(&point, false));
        let follower = self.find(point.block.follower);
        while point.index < point.block.code().len() {
            let Some(jump) = self.instruction(&mut point, false) else { continue };
            point.path.flush();
            match jump.taken.0.known() {
                Some(0) => {}
                Some(_) => return self.take(point, jump),
                None => {
                    let (not_taken, []) = self.builder.label();
                    self.builder.require(jump.taken, not_taken);
                    self.take(point.clone(), jump);
                    self.builder.place(not_taken);
                }
            }
            if follower.is_none() {
                break;
            }
        }
        match follower {
            Some((label, _)) => self.go_to(label, point),
            None => self.leave(&point, true),
        }
    }

    /// The delay slot of a jump that is taken, and the way to its target. A target in a register is expected to be
    /// what it was last time. If it varies, as a subroutine's return does, compiling again would not help.
    fn take(&mut self, mut point: Point<'a>, jump: Jump<'a>) {
        point.branch = Some(jump);
        let Some((label, target)) = self.find(point.block.target) else {
            let has_gone_on = point.block.target != Id::default();
            self.instruction(&mut point, false);
            return self.leave(&point, has_gone_on || jump.target.0.known().is_some());
        };
        let as_expected = jump.target.equals(i64::from(target.pc));
        if as_expected.0.known() != Some(1) {
            self.builder.require(as_expected, self.exit(&point, false));
        }
        self.instruction(&mut point, true);
        self.go_to(label, point);
    }

    /// Emits the instruction at `point`, and moves that past it: if it `arrives`, to the time of the jump's target.
    fn instruction(&mut self, point: &mut Point<'a>, arrives: bool) -> Option<Jump<'a>> {
        let (instruction, slowed) = (&point.block.instructions[point.index], point.is_slowed(point.index));
        if slowed {
            point.path.flush();
        }
        let (before, soon) = (point.clone(), point.touched_soon());
        let (path, runs) = (&mut point.path, point.now + i64::from(instruction.stall));
        path.require_settled(instruction.touches, soon);
        let outcome =
            match_op!(instruction.op, OP => datapath::plain::<_, OP>(path, self.unit, instruction, runs));
        if outcome.is_none() {
            self.builder.jump(path.give_up(), []);
            self.builder.place(self.builder.label::<0>().0);
        }
        point.index += 1;
        point.now = runs + i64::from(duration(instruction.op));
        let refilled = point.branch.filter(|_| arrives).map(|jump| jump.refilled);
        if let Some(refilled) = refilled {
            point.now = arrival(refilled, instruction, point.now, |_, time| time);
        }
        match path.fallback.take() {
            Some(fallback) if slowed => self.rejoin_after_helper(point, fallback, before, refilled),
            Some(fallback) => {
                let is_news = before.block.slowed >> before.index & 1 == 0;
                self.exits.push((fallback, before, is_news));
            }
            None => {}
        }
        outcome.flatten()
    }

    /// Gives the instruction between `before` and `point` its other way of running, at `fallback`.
    fn rejoin_after_helper(
        &mut self,
        point: &mut Point<'a>,
        fallback: Label,
        before: Point<'a>,
        refilled: Option<Value<'a>>,
    ) {
        let (rejoined, [now]) = self.builder.label();
        point.path.flush();
        self.builder.jump(rejoined, [point.now]);
        point.path = Path::new(self.builder, self.risc);

        self.builder.place(fallback);
        let op = before.block.instructions[before.index].op;
        point.now = self.call(op as usize, &before, before.now, before.now);
        let last_start = point.now + i64::from(point.block.lead(point.index));
        self.builder.require(point.path.is_due(last_start), self.exit(point, false));
        if let Some(refilled) = refilled {
            point.now = self.call(ARRIVE, &before, point.now, refilled);
        }
        self.builder.jump(rejoined, [point.now]);

        self.builder.place(rejoined);
        point.now = now;
    }

    fn call(&self, helper: usize, at: &Point<'a>, now: Value<'a>, refilled: Value<'a>) -> Value<'a> {
        let builder = self.builder;
        let helpers = builder.load(I64, self.link + offset_of!(Link, helpers) as i64);
        let helper = builder.value(builder.load(I64, helpers + (helper * size_of::<fn()>()) as i64));
        let instruction =
            self.in_block(at.id, offset_of!(Block, instructions) + at.index * size_of::<Instruction>());
        let arguments = [self.link, instruction, now, refilled].map(|value| builder.value(value));
        builder.wire(builder.emit(|code| {
            let call = code.ins().call_indirect(self.helper, helper, &arguments);
            code.func.dfg.first_result(call)
        }))
    }
}
