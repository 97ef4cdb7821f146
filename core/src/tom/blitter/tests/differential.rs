//! Seeded random blits: the tuned path against the plain one, states, and `touches`.

use fastrand::Rng;

use super::super::tuned::SHAPES;
use super::*;
use crate::bus::map::{GPU_RAM, RAM_END, TOM_WIDE, VIDEO_MEMORY};
use crate::state::Reader;

fn noisy_rig(random: &mut Rng) -> Rig {
    let mut rig = Rig::new();
    random.fill(&mut rig.bus.ram[..]);
    random.fill(&mut rig.bus.rom);
    // Zeros give the comparators something to match.
    let (phrases, _) = rig.bus.ram.as_chunks_mut::<8>();
    phrases.iter_mut().step_by(3).for_each(|phrase| phrase[2..6].fill(0));
    rig
}

/// Mostly the given value, and now and then garbage.
fn usually(random: &mut Rng, value: u32) -> u32 {
    if random.u8(..24) == 0 { random.u32(..) } else { value }
}

/// Near the other window, or near the end of something.
fn base(random: &mut Rng, writable: bool) -> u32 {
    let video = VIDEO_MEMORY - 0x100 + random.u32(..0x1D00) + TOM_WIDE * random.u32(..2);
    let rom = if writable { video } else { CART };
    let ends = [RAM_SIZE as u32, RAM_END, CART + ROM_SIZE as u32, 1 << 24].map(|end| end - 0x200);
    let places =
        [SOURCE, SOURCE, SOURCE, TARGET - 0x100, TARGET - 0x100, rom, rom, GPU_RAM, ends[random.usize(..4)]];
    places[random.usize(..places.len())] + random.u32(..0x200)
}

fn flags(random: &mut Rng, depth: u32, phrases: bool) -> u32 {
    let movement = match random.u8(..8) {
        _ if phrases => BY_PHRASES,
        0 => random.u32(1..4) << 16 | random.u32(..8) << 18,
        1 | 2 => BY_INCREMENT,
        _ => BY_PIXELS,
    };
    let pitch = if random.bool() { 0 } else { random.u32(..4) };
    let masked = u32::from(random.u8(..10) == 0) << 15;
    movement | masked | random.u32(8..40) << 9 | random.u32(..4) << 6 | depth << 3 | pitch
}

/// Starts a blit of one of the tuned shapes, with a register or two gone wrong.
fn start_random_blit(rig: &mut Rig, random: &mut Rng) {
    let any_depth = if random.bool() { random.u32(BYTES..=LONGS) } else { random.u32(..8) };
    let switches = random.u64(..) & random.u64(..) & !(NOGO | DEPTH) | depth(any_depth);
    let mode = SHAPES[random.usize(..SHAPES.len())].impose(Mode(switches));
    let (depth, width) = (mode.depth(), if random.bool() { random.i32(0..40) } else { random.i32(0..700) });
    let mut target = [base(random, true), flags(random, depth, mode.has(PHRASE))];
    if mode.has(DSTENZ | DSTWRZ) && random.bool() {
        target[1] = target[1] & !0xC3 | WITH_Z;
    }
    let source = [base(random, false), flags(random, depth, mode.has(SOURCE_PHRASE))];
    let (a1, a2) = if mode.has(DSTA2) { (source, target) } else { (target, source) };
    let mut near = |x: i32, y: i32| pair(x + random.i32(-2..12), y + random.i32(-1..3));
    let [a1_pixel, a2_pixel, edge_pixel, clip] =
        [near(0, 1), near(0, 1), near(0x7FE0, 0xFFE), near(width / 2, 3)];
    let (a1_step, a2_step) = (near(-width, 0), near(-width, 0));
    let registers = [
        (A1_BASE, a1[0]),
        (A1_FLAGS, a1[1]),
        (A1_CLIP, if mode.has(CLIP_A1) || random.bool() { clip } else { 0 }),
        (A1_PIXEL, if random.u8(..20) == 0 { edge_pixel } else { a1_pixel }),
        (A1_STEP, a1_step),
        (A1_INC, pair(random.i32(-1..3), random.i32(-1..1))),
        (A2_BASE, a2[0]),
        (A2_FLAGS, a2[1]),
        (A2_PIXEL, a2_pixel),
        (A2_STEP, a2_step),
        (B_COUNT, pair(width, random.i32(1..5))),
    ];
    rig.set(&[(B_STOP, ABORT | if mode.has(STOPEN) { STOP_ENABLE } else { 0 })]);
    for register in (0..END).step_by(4).filter(|&register| register != B_CMD && register != B_STOP) {
        let value = match registers.iter().find(|listed| listed.0 == register) {
            Some(&(_, value)) => usually(random, value),
            None => random.u32(..),
        };
        rig.set(&[(register, value)]);
    }
    // Long rows have gentle slopes.
    for (register, bits) in [(B_IINC, if mode.has(TOPBEN) { !0 } else { 0xFF_FFFF }), (B_ZINC, !0)] {
        let slope = (random.i32(..) >> random.u32(..24)) as u32 & bits;
        rig.set(&[(register, usually(random, slope))]);
    }
    if random.bool() {
        rig.set_phrase(B_PATD, 0);
    }
    rig.set(&[(B_CMD, mode.0 as u32)]);
}

#[test]
fn the_tuned_path_matches_the_plain_one_across_pauses_writes_and_states() {
    let random = &mut Rng::with_seed(1);
    let mut plain = noisy_rig(random);
    let mut tuned = plain.clone();
    for case in 0..40_000 {
        crate::vectors::choose(case);
        plain.blitter = Blitter::default();
        start_random_blit(&mut plain, random);
        tuned.blitter = plain.blitter.clone();
        for _ in 0..8 {
            let until = plain.blitter.clock + random.u64(..900);
            assert_eq!(tuned.run(until, true), plain.run(until, false), "case {case}");
            let state = plain.state();
            assert_eq!(tuned.state(), state, "case {case}");
            let both = [&mut plain, &mut tuned];
            match random.u8(..12) {
                0 => {
                    let write = [(random.u32(..0x100), random.u32(..))];
                    both.into_iter().for_each(|rig| rig.set(&write));
                }
                1 => both.into_iter().for_each(|rig| rig.set(&[(B_STOP, RESUME | STOP_ENABLE)])),
                2..5 => both.into_iter().for_each(|rig| rig.blitter.close_row()),
                5 | 6 => {
                    tuned.blitter = Blitter::default();
                    tuned.blitter.load(&mut Reader(&state)).unwrap();
                }
                _ => {}
            }
        }
        // Comparing all of RAM is slow, so it is done only now and then where blits seldom go.
        let span = ..if case % 64 == 63 { RAM_SIZE } else { 2 * TARGET as usize };
        assert!(tuned.bus.ram[span] == plain.bus.ram[span], "case {case}");
        assert!(tuned.bus.video_memory == plain.bus.video_memory, "case {case}");
        assert!(tuned.bus.device_writes.drain(..).eq(plain.bus.device_writes.drain(..)), "case {case}");
    }
    assert!(tuned.bus == plain.bus);
}

#[test]
fn any_state_is_refused_or_runs_for_a_bounded_time() {
    let random = &mut Rng::with_seed(2);
    let (mut rig, mut accepted) = (Rig::new(), 0);
    for _ in 0..4000 {
        rig.blitter = Blitter::default();
        start_random_blit(&mut rig, random);
        let mut state = rig.state();
        state.iter_mut().for_each(|byte| *byte = if random.u8(..4) == 0 { random.u8(..) } else { *byte });
        if rig.blitter.load(&mut Reader(&state)).is_ok() {
            accepted += 1;
            rig.blitter.touches(random.u32(..RAM_END));
            rig.get(A1_PIXEL_READ);
            // The slowest step has six cycles of 80 ticks, and SRCENX adds two more.
            assert!(rig.run(rig.blitter.clock + 845, random.bool()) < 845 + 800);
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn memory_that_a_blit_does_not_touch_is_neither_read_nor_written() {
    let random = &mut Rng::with_seed(3);
    let (mut rig, mut spared) = (noisy_rig(random), 0);
    for case in 0..300 {
        rig.blitter = Blitter::default();
        start_random_blit(&mut rig, random);
        rig.run(random.u64(..300), true);
        // Single phrases where the windows mostly are, and samples elsewhere.
        let phrases = (0..0x8000).step_by(8).chain((0x8000..RAM_SIZE).step_by(520));
        let untouched: Vec<_> = phrases.filter(|&at| !rig.blitter.touches(at as u32)).collect();
        let invert = |rig: &mut Rig| {
            untouched
                .iter()
                .for_each(|&at| rig.bytes(at as u32, 8).iter_mut().for_each(|byte| *byte = !*byte));
        };
        let mut disturbed = rig.clone();
        invert(&mut disturbed);
        assert_eq!(disturbed.run(30_000, true), rig.run(30_000, true), "case {case}");
        invert(&mut disturbed);
        assert!(disturbed.bus == rig.bus && disturbed.state() == rig.state(), "case {case}");
        rig.bus.device_writes.clear();
        spared += usize::from(!untouched.is_empty());
    }
    assert!(spared > 100);
}
