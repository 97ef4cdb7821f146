//! The debugger, on small programs written for it and on the test programs.

mod gdb;
mod halting;
mod logs;
mod strict;
mod symbols;
mod words;

use std::sync::Arc;

use onca_core::content::Section;
use onca_core::debug::{Owner, Processor, Stop, Symbols, Verdict};
use onca_core::{Content, Halt, Jaguar, Options, Outcome};

const ENTRY: u32 = 0x4000;

/// The 68000 counts in `count`, calling `double` each time, under the video interrupt. The GPU counts in `tally`.
const COUNTERS: &str = "
start:  lea     $200000,sp
        move.l  #handler,TOM_VECTOR
        move.w  #101,VI
        move.w  #C_VIDENA,INT1
        move.w  #SR_UNMASKED,sr
        start_gpu
        moveq   #0,d0
again:  addq.l  #1,d0
call:   bsr.w   double
store:  move.l  d0,count
stored: bra.s   again
double: move.l  d0,d1
        add.l   d1,d1
        rts
handler: addq.l #1,fields
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        rte
        .long
count:  dc.l    0
fields: dc.l    0
tally:  dc.l    0
        risc_code gpu,G_RAM
        movei   #tally,r1
        moveq   #0,r2
lap:    addq    #1,r2
put:    store   r2,(r1)
back:   jr      lap
        nop
        end_risc_code
";

const MACROS: &str = r"
        .macro  risc_code unit,ram
        .long
code:
        .\unit
        .org    \ram
        .endm
        .macro  end_risc_code
        .68000
        .long
code_end:
        .endm
        .macro  start_risc flags,ram
        lea     code,a0
        lea     \ram,a1
.copy\~: move.l (a0)+,(a1)+
        cmp.l   #code_end,a0
        blo.s   .copy\~
        move.l  #\ram,\flags+RISC_PC
        move.l  #RISCGO,\flags+RISC_CTRL
        .endm
        .macro  start_gpu
        start_risc G_FLAGS,G_RAM
        .endm
";

/// A console with this source in RAM, whose labels the debugger knows.
fn console_with(source: &str, options: Options) -> Jaguar {
    let text = [include_str!("../../../programs/lib/jaguar.inc"), MACROS, source].concat();
    let assembly = onca_asm::assemble("test.s", ENTRY, &|_| Some(text.clone()))
        .unwrap_or_else(|error| panic!("{error}"));
    let mut symbols = Symbols::new();
    for (label, _) in source.lines().filter_map(|line| line.split_once(':')) {
        assembly.symbol(label).into_iter().for_each(|address| symbols.add_label(label, address));
    }
    let sections = vec![Section { address: ENTRY, bytes: assembly.bytes }];
    let mut jaguar = Jaguar::new(Content { sections, entry: ENTRY, ..Content::default() }, options);
    jaguar.debugger().set_symbols(Arc::new(symbols));
    jaguar
}

fn console(source: &str) -> Jaguar {
    console_with(source, Options::default())
}

/// Goes on until the next halt, which must come within a second.
#[track_caller]
fn go(jaguar: &mut Jaguar, verdict: Verdict) -> Stop {
    jaguar.resume(Owner::User, verdict).unwrap();
    (0..60).find(|_| jaguar.run_frame() == Outcome::Halted(Halt::Debugger)).expect("it never halted");
    jaguar.stop().unwrap().clone()
}

#[track_caller]
fn value(jaguar: &Jaguar, expression: &str) -> i64 {
    jaguar.inspect().evaluate(expression, Processor::Cpu).unwrap()
}

#[track_caller]
fn says(jaguar: &mut Jaguar, command: &str) -> String {
    jaguar.command(Owner::User, command).unwrap_or_else(|error| error.to_string())
}

fn described(jaguar: &Jaguar) -> String {
    jaguar.stop().unwrap().describe(&jaguar.inspect())
}
