//! What each type of object does.

use super::*;

const REFLECT: u64 = 1 << 45;
const RMW: u64 = 1 << 46;
const TRANS: u64 = 1 << 47;
const RELEASE: u64 = 1 << 48;
const FIRSTPIX: u32 = 49;
const INDEX: u32 = 38;
const GPU_OBJECT: u64 = 2;
const COUNTING: [u64; 3] = [0x0001_0002_0003_0004, 0x0005_0006_0007_0008, 0x0009_000A_000B_000C];

fn scale(horizontal: u64, vertical: u64, remainder: u64) -> Option<u64> {
    Some(horizontal | vertical << 8 | remainder << 16)
}

fn with_palette(mut rig: Rig) -> Rig {
    (0..256).for_each(|index| rig.write(Buffers::CLUT + 2 * index, 0x100 | index as u16));
    rig
}

#[test]
fn small_pixels_take_their_upper_bits_from_the_index() {
    let line = |depth| {
        with_palette(bitmap(second_phrase(0, depth, 1) | 0x55 << INDEX, None, &[0x9C12 << 48])).line()
    };
    assert_eq!(line(0), [0x1AB, 0x1AA]);
    assert_eq!(line(1), [0x1AA, 0x1A9]);
    assert_eq!(line(2), [0x1A9, 0x1AC]);
    assert_eq!(line(3), [0x19C, 0x112]);
    assert_eq!(line(4), [0x9C12, 0]);
}

#[test]
fn a_bitmap_is_clipped_at_both_ends_of_the_line_buffer_in_both_directions() {
    assert_eq!(bitmap(second_phrase(-5, 4, 2), None, &COUNTING).line(), [6, 7, 8, 0]);
    assert_eq!(bitmap(second_phrase(2, 4, 2) | REFLECT, None, &COUNTING).line(), [3, 2, 1, 0]);
    for (second, last) in
        [(second_phrase(718, 4, 2), [0, 1, 2]), (second_phrase(725, 4, 2) | REFLECT, [0, 8, 7])]
    {
        let mut rig = bitmap(second, None, &COUNTING);
        assert_eq!((rig.line(), rig.words(717)), ([0; 8], last));
    }
}

#[test]
fn pitch_skips_phrases_and_a_width_of_zero_is_one() {
    assert_eq!(bitmap(second_phrase(0, 4, 2) + (1 << 15), None, &COUNTING).line(), [1, 2, 3, 4, 9, 10]);
    assert_eq!(bitmap(second_phrase(0, 4, 0), None, &COUNTING).line(), [1, 2, 3, 4, 0]);
}

#[test]
fn only_a_scaled_bitmap_can_start_on_an_odd_pixel() {
    let second = second_phrase(0, 4, 2) | 0x31 << FIRSTPIX;
    assert_eq!(bitmap(second, None, &COUNTING).line(), [3, 4, 5]);
    assert_eq!(bitmap(second, scale(32, 32, 32), &COUNTING).line(), [4, 5, 6]);
}

#[test]
fn zero_is_transparent_except_at_24_bits_and_rmw_adds() {
    let over_grey = |second| {
        let mut rig = bitmap(second, None, &[0x0000_1FF0 << 32]);
        rig.set(&[(Buffers::LINE_DRAWN, 0x8880), (Buffers::LINE_DRAWN + 2, 0x8880)]);
        rig.line()
    };
    assert_eq!(over_grey(second_phrase(0, 4, 1) | TRANS), [0x8880, 0x1FF0]);
    assert_eq!(over_grey(second_phrase(0, 5, 1) | TRANS), [0, 0x1FF0]);
    assert_eq!(over_grey(second_phrase(0, 4, 1) | RMW), [0x8880, 0x9770]);
}

#[test]
fn without_hilo_a_phrase_is_drawn_from_its_low_end() {
    let mut rig = bitmap(second_phrase(0, 4, 1), None, &COUNTING);
    rig.memory.timing = MemoryTiming::new(0x1865, 0x15CC);
    assert_eq!(rig.line(), [4, 3, 2, 1]);
}

#[test]
fn data_can_come_from_rom_or_the_look_up_table() {
    let from = |data| {
        let mut rig =
            with_palette(Rig::with_list(&[first_phrase(false, 1, data), second_phrase(0, 4, 1), 0, 0, STOP]));
        rig.memory.rom = COUNTING[1].to_be_bytes().into();
        rig.line()
    };
    assert_eq!(from(map::CART), [5, 6]);
    assert_eq!(from(map::TOM + Buffers::CLUT + 8), [0x104, 0x105]);
}

#[test]
fn horizontal_scaling_repeats_and_drops_pixels() {
    let line = |hscale| bitmap(second_phrase(0, 4, 2), scale(hscale, 32, 32), &COUNTING).line();
    assert_eq!(line(48), [1, 2, 2, 3, 4, 4]);
    assert_eq!(line(16), [2, 4, 6, 8, 0, 0]);
    assert_eq!(line(0), [0; 6]);
}

#[test]
fn a_bitmap_is_written_back_until_its_height_is_spent() {
    let mut rig = bitmap(second_phrase(0, 4, 1), None, &COUNTING);
    rig.put(LIST, &[first_phrase(false, 2, PIXELS)]);
    assert_eq!([rig.line(), rig.line(), rig.line(), rig.line()], [[1], [5], [0], [0]]);
    assert_eq!(rig.phrase(LIST), first_phrase(false, 0, PIXELS + 16));
}

#[test]
fn a_scaled_bitmap_steps_when_its_remainder_falls_below_one() {
    let mut rig = bitmap(second_phrase(0, 4, 1), scale(32, 48, 48), &COUNTING);
    assert_eq!([rig.line(), rig.line(), rig.line(), rig.line()], [[1], [5], [5], [9]]);
    assert_eq!(Some(rig.phrase(LIST + 16)), scale(32, 48, 64));
    let mut rig = bitmap(second_phrase(0, 4, 1), scale(32, 16, 32), &COUNTING);
    assert_eq!([rig.line(), rig.line()], [[1], [9]]);
}

#[test]
fn branches_test_the_line_the_flag_and_the_half() {
    let taken = |condition: u64, ypos: u16, writes: &[(u32, u16)]| {
        let branch = 3 | u64::from(ypos) << 3 | condition << 14 | u64::from(LIST + 16) << 21;
        let mut rig = Rig::with_list(&[branch, STOP, STOP | 8]);
        rig.set(writes);
        rig.until(|signals| signals.list_ended).object_interrupt
    };
    let around = |condition| [TOP - 1, TOP, TOP + 1, 0x7FF].map(|ypos| taken(condition, ypos, &[]));
    assert_eq!(around(0), [false, true, false, true]);
    assert_eq!(around(1), [false, false, true, true]);
    assert_eq!(around(2), [true, false, false, false]);
    assert_eq!([taken(3, 0, &[]), taken(3, 0, &[(OBF, 1)])], [false, true]);
    assert_eq!([taken(4, 0, &[]), taken(4, 0, &[(HDB1, 0x410), (HDB2, 0x410)])], [false, true]);
}

#[test]
fn a_gpu_object_interrupts_when_it_is_reached_and_waits_for_obf() {
    let mut rig = bitmap(second_phrase(0, 4, 80), None, &[]);
    rig.put(LIST + 32, &[GPU_OBJECT | 0x1234 << 48, STOP]);
    let held = rig.until(|signals| signals.bus_ticks > 0);
    let began = rig.now;
    assert!(!held.gpu_interrupt && rig.step().gpu_interrupt);
    assert_eq!((rig.now, rig.read(OB0), rig.read(OB3)), (began + held.bus_ticks, 2, 0x1234));

    assert_eq!([rig.step(), rig.step()], [Signals::default(); 2]);
    rig.now += 100;
    rig.write(OBF, 0);
    assert_eq!(rig.video.next_event(), rig.now + 1);
    assert!(rig.step().list_ended);
    // Lines have begun meanwhile, so the list starts again without waiting for another.
    assert!(rig.video.next_event() < rig.now + 16);
}

#[test]
fn a_gpu_object_fires_whatever_its_ypos() {
    for ypos in [0, 300, 0x7FE] {
        let mut rig = Rig::with_list(&[GPU_OBJECT | ypos << 3, STOP]);
        assert!(rig.until(|signals| signals.gpu_interrupt || signals.list_ended).gpu_interrupt, "{ypos}");
    }
}

#[test]
fn no_interrupt_can_be_felt_before_its_object_is_reached() {
    let mut rig = Rig::with_list(&[GPU_OBJECT, GPU_OBJECT, STOP]);
    rig.until(|signals| signals.gpu_interrupt);
    let resumed = rig.now;
    rig.write(OBF, 0);
    rig.until(|signals| signals.gpu_interrupt);
    assert_eq!(rig.now - resumed, 1 + 7);

    let mut rig = bitmap(second_phrase(0, 0, 10) | RELEASE, None, &[]);
    rig.put(LIST + 32, &[STOP | 8]);
    assert!(!rig.until(|signals| signals.list_ended).object_interrupt);
    let began = rig.now;
    assert!(rig.step().object_interrupt && rig.now > began + 320);
}

#[test]
fn an_endless_list_keeps_the_bus_but_frames_go_on() {
    let mut rig = Rig::with_list(&[3 | 0x7FF << 3 | u64::from(LIST) << 21]);
    rig.frame();
    let (began, mut held) = (rig.now, 0);
    while let Signals { frame_done: false, bus_ticks, list_ended, .. } = rig.step() {
        assert!(!list_ended);
        held += bus_ticks;
    }
    assert_eq!(rig.now - began, Region::Ntsc.ticks_per_frame());
    assert!(held.abs_diff(rig.now - began) < 2000);
}

#[test]
fn bus_time_follows_the_slower_of_fetching_and_writing() {
    let per_phrase = |depth, flags, scale| {
        let held = |phrases| {
            let mut rig = bitmap(second_phrase(0, depth, phrases) | flags, scale, &[]);
            rig.until(|signals| signals.list_ended).bus_ticks
        };
        (held(20) - held(10)) / 10
    };
    assert_eq!(per_phrase(4, 0, None), 3);
    assert_eq!(per_phrase(3, 0, None), 4);
    assert_eq!(per_phrase(3, RMW, None), 8);
    assert_eq!(per_phrase(3, 0, scale(64, 32, 32)), 16);
    assert_eq!(per_phrase(1, 0, None), 16);
    assert_eq!(per_phrase(1, RELEASE, None), 5);
}

/// The figures are those of the netlist, simulated with the boot ROM's memory timing.
#[test]
fn whole_lists_take_the_time_that_they_do_in_the_netlist() {
    let ticks = |mut rig: Rig| rig.until(|signals| signals.list_ended).bus_ticks;
    let mut not_due = bitmap(second_phrase(0, 4, 1), scale(64, 32, 32), &[]);
    not_due.put(LIST, &[first_phrase(true, 300, PIXELS) | 0x400 << 3]);
    assert_eq!(ticks(not_due), 15);
    assert!(ticks(bitmap(second_phrase(240, 4, 80), None, &[])).abs_diff(259) <= 1);
    assert!(ticks(bitmap(second_phrase(150, 0, 80), None, &[])).abs_diff(309) <= 1);
    assert!(ticks(bitmap(second_phrase(193, 3, 17), scale(136, 32, 32), &[])).abs_diff(548) <= 2);
}
