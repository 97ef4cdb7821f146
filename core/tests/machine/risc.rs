//! What programs rely on where the RISCs meet the pipeline and the rest of the machine.

use onca_core::Content;
use onca_core::risc::table::{Op, Unit};

use crate::programs::{CTRL, Code, EQ, NE, PC, move_long};
use crate::{ENTRY, both_engines, section};

const RESULT: u32 = 0x1_0000;
const STOP: [u16; 2] = [0x4E72, 0x2700];

/// Runs code at `origin` beside some for the 68000, and returns what it leaves in r0.
fn result(unit: Unit, origin: u32, cpu: &[u16], write: impl Fn(&mut Code)) -> u32 {
    let mut code = Code::new(unit, origin);
    write(&mut code);
    let end = code.movei(RESULT, 20).op(Op::Or, 0, 0).op(Op::Store, 20, 0).here();
    code.jr(0, end).nop().nop();
    let start = [move_long(unit.registers() + PC, origin), move_long(unit.registers() + CTRL, 1)].concat();
    let sections = vec![section(origin, &code.words), section(ENTRY, &[&start, cpu, &STOP].concat())];
    let [tuned, reference] = both_engines(&Content { rom: Vec::new(), sections, entry: ENTRY, discs: None })
        .map(|mut jaguar| {
            jaguar.run_frame();
            u32::from_be_bytes(*jaguar.ram()[RESULT as usize..].first_chunk().unwrap())
        });
    assert_eq!(tuned, reference);
    tuned
}

fn on_both(write: impl Fn(&mut Code)) -> [u32; 2] {
    Unit::ALL.map(|unit| result(unit, unit.ram(), &[], &write))
}

#[test]
fn a_quotient_lands_on_top_of_a_later_write() {
    let quotient = on_both(|code| _ = code.movei(42, 0).movei(6, 1).op(Op::Div, 1, 0).op(Op::Moveq, 3, 0));
    assert_eq!(quotient, [7, 7]);
}

#[test]
fn a_divide_in_a_delay_slot_is_finished_before_the_target_runs() {
    let moved = on_both(|code| {
        code.movei(42, 0).movei(6, 1).op(Op::Jr, 1, 0).op(Op::Div, 1, 0).op(Op::Moveq, 3, 0);
    });
    assert_eq!(moved, [3, 3]);
}

#[test]
fn the_instruction_after_a_store_to_the_flags_uses_the_old_bank() {
    for unit in Unit::ALL {
        let read = |gap: u32| {
            result(unit, unit.ram(), &[], |code| {
                code.op(Op::Moveq, 2, 1)
                    .op(Op::Moveta, 1, 1)
                    .op(Op::Moveq, 1, 1)
                    .poke(unit.registers(), 0x4000);
                code.pad_to(code.here() + 2 * gap);
                code.op(Op::Move, 1, 2).nop().op(Op::Movefa, 2, 0).op(Op::Or, 2, 0);
            })
        };
        assert_eq!([read(0), read(1)], [1, 2]);
    }
}

#[test]
fn a_patched_instruction_runs_as_patched() {
    let sums = on_both(|code| {
        let [one, five] = [1, 5].map(|step| u32::from(Op::Addqt.definition().encode(step, 0)) * 0x1_0001);
        let top = code.here() + 16;
        code.movei(top, 1).movei(five, 2).op(Op::Moveq, 0, 0).op(Op::Moveq, 3, 3);
        code.words.extend([one as u16; 2]);
        code.op(Op::Store, 1, 2).op(Op::Subq, 1, 3).jr(NE, top).nop();
    });
    assert_eq!(sums, [22, 22]);
}

#[test]
fn code_in_main_ram_waits_for_a_blit_at_high_priority() {
    let status = |priority: u32| {
        result(Unit::Gpu, 0x8000, &[], |code| {
            code.poke(0xF0_2200, 0x2_0000).poke(0xF0_2204, 0x3020).poke(0xF0_223C, 0x1_4000);
            code.poke(0xF0_2238, 0x1_0000 | priority << 29).nop().nop().nop().op(Op::Load, 10, 0);
        })
    };
    assert_eq!([status(0) & 1, status(1) & 1], [0, 1]);
}

/// The 68000 writes to a mailbox after a delay, and the RISC counts its polls until then. If either could run a
/// whole slice ahead, the count would go up in steps of a line.
#[test]
fn a_poller_sees_a_write_when_it_is_made() {
    for (unit, mailbox) in [(Unit::Gpu, 0xF0_3F00), (Unit::Dsp, 0xF1_BF00), (Unit::Gpu, 0x2_0000)] {
        let polls = |delay: u16| {
            // `addq.l #1,$3000.w` keeps the 68000 busy, round a `dbra`.
            let cpu = [&[0x303C, delay, 0x52B8, 0x3000, 0x51C8, 0xFFFA][..], &move_long(mailbox, 1)].concat();
            result(unit, unit.ram(), &cpu, |code| {
                let top = code.movei(mailbox, 1).here();
                code.op(Op::Load, 1, 2).op(Op::Or, 2, 2).jr(EQ, top).op(Op::Addqt, 1, 0);
            })
        };
        let counts: Vec<u32> = (40..48).map(polls).collect();
        assert!(counts.windows(2).all(|pair| (1..30).contains(&pair[1].wrapping_sub(pair[0]))), "{counts:?}");
    }
}

/// Copies one long, and then spends some 150 ticks without asking the blitter whether it is done.
fn blit_and_dawdle(code: &mut Code, source: u32, target: u32) {
    code.poke(0xF0_2200, target).poke(0xF0_2204, 0x1_3028).poke(0xF0_2224, source).poke(0xF0_2228, 0x1_3028);
    let top = code.poke(0xF0_223C, 0x1_0001).poke(0xF0_2238, 0x180_0001).op(Op::Moveq, 20, 5).here();
    code.op(Op::Subq, 1, 5).jr(NE, top).nop();
}

/// Each of these is tried at many places in a slice.
fn after_delays(cpu: &[u16], write: impl Fn(&mut Code)) -> Vec<u32> {
    let delayed = |delay: u32| {
        result(Unit::Gpu, Unit::Gpu.ram(), cpu, |code| {
            let top = code.movei(400 + 15 * delay, 5).here();
            write(code.op(Op::Subq, 1, 5).jr(NE, top).nop());
        })
    };
    (0..8).map(delayed).collect()
}

#[test]
fn a_blit_to_or_from_local_ram_is_done_on_time_with_nobody_asking() {
    let (local, main) = (0xF0_3800, 0x2_0000);
    let copied = |source: u32, target: u32| {
        after_delays(&[], |code| {
            blit_and_dawdle(code.poke(source, 1), source, target);
            code.poke(source, 2).movei(target, 1).op(Op::Load, 1, 0);
        })
    };
    assert_eq!([copied(local, main), copied(main, local)], [[1; 8], [1; 8]]);
}

#[test]
fn an_interrupt_to_the_68000_does_not_freeze_a_blit_that_is_already_done() {
    // The 68000 enables the GPU's interrupt, masked, and keeps busy: `addq.l #1,$3000.w; bra` back.
    let cpu = [&move_long(0xF0_00E0, 2 << 16)[..], &[0x52B8, 0x3000, 0x60FA]].concat();
    let idle = after_delays(&cpu, |code| {
        blit_and_dawdle(code, 0x2_0000, 0x3_0000);
        code.poke(Unit::Gpu.registers() + CTRL, 3).movei(0xF0_2238, 1).op(Op::Load, 1, 0);
        // Only DMA priority gets the result past a 68000 that is under interrupt.
        code.op(Op::Moveq, 1, 1).op(Op::And, 1, 0).poke(Unit::Gpu.registers(), 1 << 15).nop().nop();
    });
    assert_eq!(idle, [1; 8]);
}

#[test]
fn a_write_to_a_chip_does_not_repeat_a_timer_interrupt() {
    let ticks_for_a_hundred = |written: u32| {
        let ram = Unit::Gpu.ram();
        // The 68000 writes for ever: `move.l #0,written; bra` back.
        let cpu = [move_long(written, 0), vec![0x60F4]].concat();
        result(Unit::Gpu, ram, &cpu, |code| {
            code.movei(ram + 0x40, 1).op(Op::Jump, 1, 0).nop().pad_to(ram + 0x20);
            code.op(Op::Addqt, 1, 2)
                .op(Op::Store, 31, 2)
                .op(Op::Jump, 3, 0)
                .op(Op::Store, 4, 5)
                .pad_to(ram + 0x40);
            code.movei(ram + 0xF00, 31).movei(Unit::Gpu.registers(), 4).movei(0x840, 5).movei(100, 6);
            let top = code.poke(0xF1_0000, 1 << 16 | 0xFFFF).poke(0xF0_0050, 1 << 16 | 249).here() + 8;
            code.movei(top, 3).op(Op::Store, 4, 5).op(Op::Store, 31, 2).op(Op::Cmp, 2, 6).jr(NE, top).nop();
            code.poke(Unit::Gpu.registers(), 0).movei(0xF1_0038, 1).op(Op::Loadw, 1, 0).op(Op::Not, 0, 0);
        }) as u16
    };
    // A hundred periods of 500 ticks, less the first, which expires at once, counted in twos.
    for written in [0x3000, 0xF0_0058] {
        assert!(ticks_for_a_hundred(written).abs_diff(25_000) < 400, "{}", ticks_for_a_hundred(written));
    }
}
