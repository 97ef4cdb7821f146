//! What blits draw and leave behind: one test for each rule, above all where the manual is silent or wrong.

use super::*;

fn each(word: u16) -> u64 {
    u64::from(word) * 0x0001_0001_0001_0001
}

const COPY: u64 = SRCEN | LFU_REPLACE;
const PATTERN: u64 = 0x1111_2222_3333_4444;

/// 16-bit windows, a pattern, and a source that counts from 1.
fn word_rig(flags: u32) -> Rig {
    let mut rig = Rig::with_windows(WORDS, flags);
    rig.put_words(SOURCE, &std::array::from_fn::<_, 64, _>(|index| index as u16 + 1));
    rig.set_phrase(B_PATD, PATTERN);
    rig
}

#[test]
fn phrase_mode_masks_both_ends_and_leaves_x_at_the_next_phrase() {
    let mut rig = word_rig(BY_PHRASES);
    rig.set(&[(A1_BASE, TARGET | 7), (A1_PIXEL, 2)]);
    rig.blit(5, 1, PATDSEL);
    assert_eq!(rig.words(TARGET), [0, 0, 0x3333, 0x4444, 0x1111, 0x2222, 0x3333, 0]);
    assert_eq!(rig.get(A1_PIXEL_READ), 8);
}

#[test]
fn pixel_mode_takes_the_low_end_of_the_pattern_and_no_step_after_the_last_row() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(A1_STEP, pair(-2, 1))]);
    rig.blit(2, 2, PATDSEL | UPDA1);
    assert_eq!([rig.words(TARGET), rig.words(TARGET + 32)], [[0x4444, 0x4444, 0]; 2]);
    assert_eq!(rig.get(A1_PIXEL_READ), pair(2, 1));
}

#[test]
fn pixel_mode_takes_the_low_end_of_the_z_register_too() {
    let mut rig = word_rig(BY_PIXELS | WITH_Z);
    rig.set_phrase(B_SRCZ1, 0x000A_000B_000C_000D);
    rig.blit(3, 1, PATDSEL | DSTWRZ);
    assert_eq!(rig.words(TARGET + 8), [0xD, 0xD, 0xD, 0]);
}

#[test]
fn both_bases_ignore_their_low_three_bits() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(A1_BASE, TARGET | 4), (A2_BASE, SOURCE | 6)]);
    rig.blit(2, 1, COPY);
    assert_eq!(rig.words(TARGET), [1, 2, 0, 0]);
}

#[test]
fn a_width_of_zero_is_one_pixel_and_nogo_starts_nothing() {
    let mut rig = word_rig(BY_PIXELS);
    rig.blit(8, 1, PATDSEL | NOGO);
    rig.blit(0, 1, PATDSEL);
    assert_eq!(rig.words(TARGET), [0x4444, 0]);
}

#[test]
fn srcenx_fills_the_shifter_when_the_source_is_further_into_its_phrase() {
    let mut rig = word_rig(BY_PHRASES);
    rig.set(&[(A1_PIXEL, 1), (A2_PIXEL, 3)]);
    rig.blit(6, 1, COPY | SRCENX);
    assert_eq!(rig.words(TARGET), [0, 4, 5, 6, 7, 8, 9, 0]);
}

#[test]
fn the_logic_unit_gives_all_sixteen_functions() {
    for function in 0..16 {
        let mut rig = word_rig(BY_PIXELS);
        rig.put_words(SOURCE, &[0xCCCC]);
        rig.put_words(TARGET, &[0xAAAA]);
        rig.blit(1, 1, SRCEN | DSTEN | (function * LFU_NEITHER));
        assert_eq!(rig.words(TARGET), [function as u16 * 0x1111]);
    }
}

#[test]
fn small_pixels_are_rotated_into_place_except_by_two_bits() {
    let copied = |depth: u32, x: u32| {
        let mut rig = Rig::with_windows(depth, BY_PIXELS);
        rig.bytes(SOURCE, 1)[0] = 0b1001_0011;
        rig.set(&[(A1_PIXEL, x)]);
        rig.blit(1, 1, COPY | DSTEN);
        rig.bytes(TARGET, 1)[0]
    };
    assert_eq!([copied(0, 3), copied(2, 1)], [0b0001_0000, 0b0000_1001]);
    // The source's first pixel is 0b10, but its second is written.
    assert_eq!(copied(1, 1), 0b0001_0000);
}

#[test]
fn bits_expand_to_pixels_with_the_last_at_bit_zero() {
    let painted = |flags: u32, x: u32, width: i32| {
        let mut rig = Rig::with_windows(BYTES, flags);
        rig.bytes(SOURCE, 1)[0] = 0b1100_0101;
        rig.set(&[(A1_PIXEL, x), (A2_FLAGS, BY_PIXELS | BYTES << 3)]);
        rig.set_phrase(B_PATD, each(0x0707));
        rig.set_phrase(B_DSTD, each(0x0101));
        rig.blit(width, 1, BCOMPEN | PATDSEL | SRCENX);
        rig.bytes(TARGET + x, width as usize).to_vec()
    };
    assert_eq!(painted(BY_PIXELS, 0, 4), [0, 7, 0, 7]);
    assert_eq!(painted(BY_PHRASES, 3, 8), [7, 7, 1, 1, 1, 7, 1, 7]);
}

#[test]
fn intensity_carries_from_its_fraction_saturates_and_goes_on_in_the_next_blit() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(B_I3, 0xFB_0000), (B_IINC, 0x1_8000)]);
    rig.blit(3, 1, PATDSEL | GOURD);
    rig.blit(2, 1, PATDSEL | GOURD);
    assert_eq!(rig.words(TARGET), [0x44FB, 0x44FC, 0x44FE, 0x44FF, 0x44FF]);
}

#[test]
fn topben_and_topnen_choose_the_adders_fields() {
    let sums = [0, TOPNEN, TOPBEN, TOPBEN | TOPNEN].map(|carries| {
        let mut rig = word_rig(BY_PIXELS);
        rig.put_words(SOURCE, &[0x2820]);
        rig.put_words(TARGET, &[0xE9F0]);
        rig.blit(1, 1, SRCEN | DSTEN | ADDDSEL | carries);
        rig.words::<1>(TARGET)[0]
    });
    assert_eq!(sums, [0x01FF, 0x11FF, 0x1210, 0xFFFF]);
}

#[test]
fn z_is_tested_and_written_pixel_by_pixel_in_a_phrase() {
    let mut rig = word_rig(BY_PHRASES | WITH_Z);
    rig.put_words(TARGET, &[9, 9, 9, 9, 0x7FFF, 0x8000, 0x8001, 0]);
    rig.set_phrase(B_SRCZ1, each(0x8000));
    rig.blit(4, 1, PATDSEL | DSTEN | DSTENZ | DSTWRZ | GOURZ | ZMODE_LT | ZMODE_EQ);
    assert_eq!(rig.words(TARGET), [0x1111, 9, 9, 0x4444, 0x8000, 0x8000, 0x8001, 0x8000]);
}

#[test]
fn without_bkgwren_the_previous_pixels_z_decides_whether_to_write() {
    let drawn = |extra: u64| {
        let mut rig = word_rig(BY_PIXELS | WITH_Z);
        rig.put_words(TARGET + 8, &[2; 4]);
        rig.set(&[(B_ZINC, 1 << 16)]);
        rig.blit(4, 1, PATDSEL | DSTEN | DSTENZ | DSTWRZ | GOURZ | ZMODE_LT | extra);
        rig.words(TARGET)
    };
    assert_eq!(drawn(BKGWREN), [0, 0, 0x4444, 0x4444]);
    assert_eq!(drawn(0), [0, 0, 0, 0x4444]);
}

#[test]
fn transparency_is_decided_before_shading_and_a_match_after_it_writes_dstd() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(B_PATD, 2), (B_DSTD, 0xD), (B_IINC, 1 << 16)]);
    rig.blit(3, 1, COPY | SRCSHADE | GOURZ | DCOMPEN);
    assert_eq!(rig.words(TARGET), [0xD, 0, 4]);
}

#[test]
fn srcshade_adds_the_intensity_step_only_with_gourz() {
    let shaded = |extra: u64| {
        let mut rig = word_rig(BY_PIXELS);
        rig.set(&[(B_IINC, 0x10 << 16)]);
        rig.blit(2, 1, COPY | SRCSHADE | extra);
        rig.words(TARGET)
    };
    assert_eq!([shaded(GOURZ), shaded(0)], [[0x11, 0x12], [1, 2]]);
}

#[test]
fn an_unaligned_source_shifts_z_that_it_did_not_supply() {
    let depths = |source_x: u32| {
        let mut rig = word_rig(BY_PHRASES | WITH_Z);
        rig.set(&[(A2_PIXEL, source_x)]);
        rig.set_phrase(B_SRCZ1, 0x000A_000B_000C_000D);
        rig.set_phrase(B_SRCZ2, each(0xF));
        rig.blit(4, 1, COPY | DSTWRZ);
        rig.words(TARGET + 8)
    };
    assert_eq!([depths(0), depths(3)], [[0xA, 0xB, 0xC, 0xD], [0xF, 0xA, 0xB, 0xC]]);
}

#[test]
fn clipping_comes_a_pixel_early_after_a_read() {
    let drawn = |command: u64| {
        let mut rig = word_rig(BY_PIXELS);
        rig.set(&[(A1_CLIP, pair(3, 1))]);
        rig.blit(4, 1, command | CLIP_A1);
        rig.words(TARGET)
    };
    assert_eq!(drawn(PATDSEL), [0x4444, 0x4444, 0x4444, 0]);
    assert_eq!(drawn(COPY), [1, 2, 0, 0]);
}

#[test]
fn the_clip_width_cuts_its_phrase_even_when_clipping_is_off() {
    let mut rig = word_rig(BY_PHRASES);
    rig.set(&[(A1_CLIP, 2)]);
    rig.blit(6, 1, COPY);
    assert_eq!(rig.words(TARGET), [1, 2, 0, 0, 5, 6]);
}

#[test]
fn a1s_clip_width_cuts_a2s_phrase_when_that_is_the_target() {
    let mut rig = word_rig(BY_PHRASES);
    rig.set(&[(A1_BASE, SOURCE), (A2_BASE, TARGET), (A1_CLIP, 2)]);
    rig.blit(6, 1, COPY | DSTA2);
    assert_eq!(rig.words(TARGET), [1, 2, 0, 0, 5, 6]);
}

#[test]
fn the_last_pixel_before_the_clip_window_is_drawn_after_a_read() {
    let drawn = |command: u64| {
        let mut rig = word_rig(BY_PIXELS);
        rig.set(&[(A1_CLIP, pair(8, 2)), (A1_PIXEL, pair(0, 3)), (A1_INC, pair(0, -1))]);
        rig.set(&[(A1_FLAGS, BY_INCREMENT | WIDTH_16 | WORDS << 3)]);
        rig.blit(3, 1, command | CLIP_A1);
        [3, 2, 1].map(|y| rig.words::<1>(TARGET + 32 * y)[0])
    };
    assert_eq!([drawn(PATDSEL), drawn(COPY)], [[0, 0, 0x4444], [0, 2, 3]]);
}

#[test]
fn a_texture_is_walked_in_fractions_and_clipped_at_its_source() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(A1_BASE, SOURCE), (A1_FLAGS, BY_INCREMENT | WIDTH_16 | WORDS << 3), (A2_BASE, TARGET)]);
    rig.set(&[(A1_FINC, 0xC000), (A1_CLIP, pair(3, 2)), (A1_STEP, pair(-4, 1)), (A1_FSTEP, 0x8000)]);
    rig.blit(5, 2, COPY | DSTA2 | CLIP_A1 | UPDA1F);
    assert_eq!(rig.words(TARGET), [1, 1, 2, 3, 0, 17, 18, 18, 19, 0]);
    assert_eq!([rig.get(A1_PIXEL_READ), rig.get(A1_FPIXEL)], [pair(4, 1), 0]);
}

#[test]
fn a2s_mask_repeats_a_tile_and_shows_in_its_pointer() {
    let mut rig = word_rig(BY_PIXELS | 1 << 15);
    rig.set(&[(A2_MASK, 3), (A2_PIXEL, pair(6, 1))]);
    rig.blit(5, 1, COPY);
    assert_eq!(rig.words(TARGET), [3, 4, 1, 2, 3]);
    assert_eq!(rig.get(A2_PIXEL_READ), 3);
}

#[test]
fn a1s_y_bit_moves_a2_as_well() {
    let mut rig = word_rig(BY_PIXELS);
    rig.set(&[(A1_FLAGS, 1 << 18 | BY_PIXELS | WIDTH_16 | WORDS << 3)]);
    rig.blit(3, 1, COPY);
    assert_eq!(rig.get(A2_PIXEL_READ), pair(3, 3));
}

#[test]
fn a_collision_stops_two_pixels_on_and_is_resumed_or_aborted() {
    for (order, pixels, x) in [(RESUME, [1, 2, 0, 4, 5, 6], 6), (ABORT, [1, 2, 0, 0, 0, 0], 4)] {
        let mut rig = word_rig(BY_PIXELS);
        rig.set(&[(B_PATD, 3), (B_STOP, STOP_ENABLE)]);
        rig.blit(6, 1, COPY | DCOMPEN);
        assert_eq!((rig.get(B_CMD) & STOPPED, rig.get(A1_PIXEL_READ)), (STOPPED, 4));
        assert!(rig.blitter.is_stopped() && !rig.blitter.is_active());
        rig.set(&[(B_STOP, order)]);
        rig.run(NEVER, false);
        assert_eq!((rig.get(B_CMD) & (IDLE | STOPPED), rig.get(A1_PIXEL_READ)), (IDLE, x));
        assert_eq!(rig.words(TARGET), pixels);
    }
}

#[test]
fn the_data_registers_are_locked_during_a_blit() {
    let mut rig = word_rig(BY_PIXELS);
    rig.start(1, 1, PATDSEL);
    rig.set(&[(B_PATD, 5)]);
    rig.run(NEVER, false);
    assert_eq!(rig.words(TARGET), [0x4444]);
}

#[test]
fn a_device_gets_only_the_lanes_that_are_written() {
    let mut rig = word_rig(BY_PHRASES);
    rig.set(&[(A1_BASE, 0xF0_3000), (A1_PIXEL, 1)]);
    rig.blit(2, 1, PATDSEL);
    rig.set(&[(A1_FLAGS, BY_PIXELS | WORDS << 3), (A1_PIXEL, 5)]);
    rig.blit(1, 1, PATDSEL);
    let writes: Vec<_> = rig
        .bus
        .device_writes
        .iter()
        .map(|&(_, at, value, lanes)| (at, (value >> 32) as u16, lanes))
        .collect();
    assert_eq!(writes, [(0xF0_3000, 0x2222, 0b0011_1100), (0xF0_3008, 0x4444, 0b0011_0000)]);
}
