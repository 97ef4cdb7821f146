//! The counters, the vertical interrupt and the length of a frame.

use super::*;

fn frame_ticks(rig: &mut Rig) -> Tick {
    let began = rig.now;
    rig.frame();
    rig.now - began
}

#[test]
fn the_counters_follow_the_clock() {
    let mut rig = Rig::new(Region::Ntsc);
    rig.now = 845 + 10;
    assert_eq!((rig.read(HC), rig.read(VC)), (SECOND_HALF | 10, 1));
    assert_eq!(rig.video.steady_until(VC, rig.now), 2 * 845);
    rig.frame();
    rig.now = Region::Ntsc.ticks_per_frame();
    assert_eq!((rig.read(HC), rig.read(VC)), (0, ODD_FIELD));
}

#[test]
fn the_horizontal_period_has_only_ten_bits() {
    let mut rig = Rig::new(Region::Ntsc);
    rig.write(HP, 0x400 | 799);
    rig.now = 800 + 10;
    assert_eq!((rig.read(HC), rig.read(VC)), (SECOND_HALF | 10, 1));
}

#[test]
fn a_usual_frame_has_the_regions_length_and_one_event_a_line() {
    for region in [Region::Ntsc, Region::Pal] {
        let mut rig = Rig::new(region);
        rig.frame();
        assert_eq!(frame_ticks(&mut rig), region.ticks_per_frame());
        let lines = std::iter::repeat_with(|| rig.step()).take_while(|signals| !signals.frame_done).count();
        assert_eq!(lines as Tick, region.half_lines_per_frame() / 2);
    }
}

#[test]
fn the_vertical_interrupt_comes_at_the_displays_end_so_only_on_odd_half_lines() {
    let mut rig = Rig::new(Region::Ntsc);
    rig.write(VI, 507);
    rig.until(|signals| signals.vertical_interrupt);
    assert_eq!((rig.read(VC), rig.read(HC)), (507, 1727));
    rig.write(VI, 506);
    assert!((0..600).all(|_| !rig.step().vertical_interrupt));
}

#[test]
fn lists_run_from_vdb_to_vde_and_at_each_hdb() {
    let lists = |hdb2| {
        let mut rig = Rig::new(Region::Ntsc);
        rig.set(&[(VDE, TOP + 20), (HDB2, hdb2)]);
        (0..200).filter(|_| rig.step().list_ended).count()
    };
    assert_eq!([lists(123), lists(0x7FF), lists(800)], [10, 10, 20]);
}

#[test]
fn frames_run_free_when_the_time_base_is_off_or_far_from_standard() {
    for write in [(VMODE, 0), (HP, 0), (VP, 0), (VP, 0x7FF)] {
        let mut rig = Rig::new(Region::Ntsc);
        rig.set(&[write]);
        assert_eq!([frame_ticks(&mut rig), frame_ticks(&mut rig)], [Region::Ntsc.ticks_per_frame(); 2]);
    }
}

#[test]
fn a_write_from_just_past_an_event_does_not_lose_it() {
    let mut rig = Rig::new(Region::Ntsc);
    rig.step();
    let due = rig.video.next_event();
    rig.video.write(VI, 99, due + 5);
    assert_eq!(rig.video.next_event(), due);
    rig.step();
    rig.write(VI, 101);
    assert_eq!(rig.video.next_event(), due + 2 * 845);
}
