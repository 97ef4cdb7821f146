//! A running game: frames, formats, memory, states and cheats.

use libretro_rs::sys::*;
use onca_core::Region;
use onca_test_roms::demo;

use super::host::{Host, av_info, record};
use super::{cartridge, console, pad_scanner};
use crate::exports as abi;

#[test]
fn every_frame_is_the_machines_picture_and_all_of_its_sound() {
    let demo = demo();
    let (host, mut jaguar) = (Host::playing(&demo), console(&demo));
    for frame in 0..30 {
        host.run(1);
        jaguar.run_frame();
        let same =
            record(|record| record.pixels == jaguar.picture().pixels && record.sound == jaguar.audio());
        assert!(same, "frame {frame}");
    }
}

#[test]
fn a_frame_allocates_nothing() {
    let host = Host::playing(&pad_scanner());
    host.cheat(0, true, c"1F0000 1234");
    host.run(5);
    assert_eq!(allocation_counter::measure(|| host.run(5)).count_total, 0);
}

#[test]
fn a_new_picture_size_is_announced_once() {
    let host = Host::playing(&cartridge(include_str!("narrow_pixels.s")));
    let first = av_info().geometry;
    host.run(10);
    let now = av_info().geometry;
    assert!(now.base_width > first.base_width);
    record(|record| {
        assert_eq!(record.new_sizes, [(now.base_width, now.base_height)]);
        assert_eq!(record.pixels.len(), (now.base_width * now.base_height) as usize);
        assert!(record.new_rates.is_empty());
    });
}

#[test]
fn a_reset_or_a_state_that_changes_the_region_announces_the_new_rates() {
    let host = Host::playing(&demo());
    let ntsc = host.state();
    record(|record| (record.variables, record.variables_changed) = (vec![(c"onca_region", c"pal")], true));
    host.run(1);
    assert_eq!(abi::retro_get_region(), RETRO_REGION_NTSC);

    abi::retro_reset();
    host.run(2);
    assert_eq!((abi::retro_get_region(), abi::retro_serialize_size()), (RETRO_REGION_PAL, ntsc.len()));
    assert!(host.restore(&ntsc));
    host.run(2);
    let rates: Vec<_> =
        record(|record| record.new_rates.iter().map(|new| (new.fps, new.sample_rate)).collect());
    assert_eq!(
        rates,
        [Region::Pal, Region::Ntsc].map(|to| (to.frames_per_second(), to.samples_per_second()))
    );
}

#[test]
fn memory_stays_where_the_frontend_was_shown_it() {
    let mut host = Host::playing(&demo());
    let places = || [RETRO_MEMORY_SYSTEM_RAM, RETRO_MEMORY_SAVE_RAM].map(|id| abi::retro_get_memory_data(id));
    let before = places();
    let [map] = record(|record| record.memory_map[..].try_into().unwrap());
    assert_eq!((map.ptr, map.start, map.len), (before[0], 0, 2 << 20));
    assert_eq!(map.flags, u64::from(RETRO_MEMDESC_SYSTEM_RAM | RETRO_MEMDESC_BIGENDIAN));

    host.memory(RETRO_MEMORY_SAVE_RAM)[..4].copy_from_slice(b"SAVE");
    host.run(2);
    assert!(host.restore(&host.state()));
    abi::retro_reset();
    assert_eq!(places(), before);
    assert_eq!(&host.memory(RETRO_MEMORY_SAVE_RAM)[..4], b"SAVE");
    assert!(abi::retro_get_memory_data(RETRO_MEMORY_VIDEO_RAM).is_null());
}

#[test]
fn a_state_replays_the_same_frames() {
    let host = Host::playing(&demo());
    let size = abi::retro_serialize_size();
    host.run(10);
    let state = host.state();
    let play = || {
        host.run(5);
        (record(|record| (record.pixels.clone(), record.sound.clone())), host.state())
    };
    let once = play();
    assert!(once.1 != state && state.len() == size);
    assert!(host.restore(&state));
    assert!(play() == once);
}

#[test]
fn a_refused_state_is_explained_and_changes_nothing() {
    let other = Host::playing(&pad_scanner()).state();
    let host = Host::playing(&demo());
    let own = host.state();
    host.run(2);
    let before = host.state();
    for (state, cause) in [
        (&vec![7; own.len()][..], "this is not an Onca save state"),
        (&own[..own.len() / 2], "the save state is cut short"),
        (&other, "the save state belongs to another game"),
    ] {
        assert!(!host.restore(state));
        assert_eq!(host.messages(), [format!("Cannot load: {cause}")]);
    }
    assert!(!host.save(&mut [0; 100]));
    assert_eq!(host.messages(), [format!("Cannot save: a save state needs {} bytes of room", own.len())]);
    assert!(host.state() == before);
}

#[test]
fn cheats_are_written_on_every_frame_while_they_are_on() {
    let mut host = Host::playing(&pad_scanner());
    let written = |host: &mut Host| {
        host.memory(RETRO_MEMORY_SYSTEM_RAM)[0x1_0000..][..4].fill(0);
        host.run(1);
        u32::from_be_bytes(*host.memory(RETRO_MEMORY_SYSTEM_RAM)[0x1_0000..].first_chunk().unwrap())
    };
    host.cheat(0, true, c"010000:1234+010002:56");
    host.cheat(9, true, c"010003:78");
    host.cheat(1, true, c"");
    assert_eq!([written(&mut host), written(&mut host)], [0x1234_5678; 2]);
    host.cheat(0, false, c"010000:1234+010002:56");
    assert_eq!(written(&mut host), 0x78);
    abi::retro_cheat_reset();
    host.cheat(2, true, c"010000:12+F03000:00");
    assert_eq!(written(&mut host), 0);
    assert_eq!(
        host.messages(),
        ["Cheat #2 is off: a write to $F03000 is outside main RAM ($000000 to $1FFFFF)"]
    );
}
