//! How long blits take. The ticks a step agree with a simulation of the netlist.

use super::super::loops::OVERSHOOT;
use super::*;

const COPY: u64 = SRCEN | LFU_REPLACE;

/// What one more step adds, with A2's base here.
fn ticks_a_step(flags: u32, source: u32, command: u64) -> Tick {
    let [short, long] = [4, 8].map(|width| {
        let mut rig = Rig::with_windows(WORDS, flags);
        rig.set(&[(A2_BASE, source)]);
        rig.blit(width, 1, command)
    });
    (long - short) / if flags & BY_PIXELS != 0 { 4 } else { 1 }
}

#[test]
fn a_step_takes_its_bus_cycles_and_a_tick_to_turn_from_reading_to_writing() {
    assert_eq!(ticks_a_step(BY_PHRASES, SOURCE, PATDSEL | GOURD), 2);
    assert_eq!(ticks_a_step(BY_PIXELS, SOURCE, PATDSEL), 2);
    assert_eq!(ticks_a_step(BY_PHRASES, SOURCE, DSTEN), 5);
    assert_eq!(ticks_a_step(BY_PHRASES | WITH_Z, SOURCE, DSTEN | DSTENZ | DSTWRZ | GOURZ), 9);
}

#[test]
fn a_copy_pays_for_where_its_source_is() {
    assert_eq!(ticks_a_step(BY_PHRASES, TARGET + 0x400, COPY), 5);
    assert_eq!(ticks_a_step(BY_PHRASES, SOURCE, COPY), 11);
    assert_eq!(ticks_a_step(BY_PHRASES, CART, COPY), 23);
    assert_eq!(ticks_a_step(BY_PIXELS, CART, COPY), 13);
}

#[test]
fn a_skipped_write_waits_for_the_comparator_but_leaves_the_sources_row_open() {
    assert_eq!(ticks_a_step(BY_PIXELS, SOURCE, COPY | DCOMPEN), 6);
}

#[test]
fn a_change_of_row_takes_a_tick_for_each_addition() {
    let gaps = [0, UPDA1, UPDA1 | UPDA2, UPDA1F | UPDA2].map(|updates| {
        let [two, three] = [2, 3].map(|rows| Rig::with_windows(WORDS, BY_PIXELS).blit(4, rows, updates));
        three - two - 4 * 2
    });
    assert_eq!(gaps, [1, 1, 2, 3]);
}

#[test]
fn the_status_is_busy_until_the_clock_has_passed() {
    let mut rig = Rig::with_windows(WORDS, BY_PIXELS);
    rig.start(16, 1, PATDSEL);
    assert_eq!(rig.blitter.read(B_CMD, NEVER) & IDLE, 0);
    rig.run(NEVER, true);
    let end = rig.blitter.clock;
    assert_eq!([end - 1, end].map(|now| rig.blitter.read(B_CMD, now) & IDLE), [0, IDLE]);
}

#[test]
fn the_largest_blit_does_only_what_time_allows() {
    let mut rig = Rig::with_windows(WORDS, BY_PIXELS);
    rig.start(0xFFFF, 0xFFFF, PATDSEL);
    rig.run(10_000, true);
    assert!(rig.blitter.is_active() && (10_000..10_005 + OVERSHOOT).contains(&rig.blitter.clock));
}
