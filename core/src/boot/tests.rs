//! The state that a boot leaves, read back from a record of its writes.

use std::collections::HashMap;

use super::*;

struct Booted {
    start: Start,
    words: HashMap<u32, u16>,
}

impl Booted {
    fn new(rom: Vec<u8>, sections: &[(u32, &[u8])], region: Region) -> Self {
        let sections: Vec<_> =
            sections.iter().map(|&(address, bytes)| Section { address, bytes: bytes.to_vec() }).collect();
        let mut words = HashMap::new();
        let mut write = |address, value| _ = words.insert(address, value);
        let start = start(&Rom::new(rom), &sections, 0x80_2000, region, &mut write);
        assert!(words.keys().all(|address| address % 2 == 0));
        Self { start, words }
    }

    fn long(&self, address: u32) -> u32 {
        u32::from(self.words[&address]) << 16 | u32::from(self.words[&(address + 2)])
    }

    fn object_list(&self) -> u32 {
        self.long(0xF0_0020).rotate_left(16)
    }
}

#[test]
fn the_header_chooses_the_cartridge_timing() {
    let memcon1 = |rom| Booted::new(rom, &[], Region::Ntsc).words[&0xF0_0000];
    assert_eq!([vec![4; 0x3000], vec![0xFB; 0x3000], Vec::new()].map(memcon1), [0x1865, 0x187B, 0x1865]);
}

#[test]
fn the_video_timing_gives_the_regions_frame() {
    for region in [Region::Ntsc, Region::Pal] {
        let words = Booted::new(Vec::new(), &[], region).words;
        let period = |register| u64::from(words[&register]) + 1;
        assert_eq!(period(0xF0_002E) * period(0xF0_003E), region.ticks_per_frame());
        assert_eq!(words[&0xF0_004E], 0x207);
    }
}

#[test]
fn every_vector_leads_to_a_return() {
    const RTE: u16 = 0x4E73;
    let booted = Booted::new(Vec::new(), &[], Region::Ntsc);
    let rom = Rom::new(rom::image());
    let words_before_return = |vector: u32| {
        (booted.long(4 * vector)..).step_by(2).take(16).position(|address| rom.word(address) == RTE)
    };
    for vector in 2..256 {
        let expected = match vector {
            2 | 3 => 1,
            64 => 8,
            _ => 0,
        };
        assert_eq!(words_before_return(vector), Some(expected), "vector {vector}");
    }
}

#[test]
fn the_stack_and_the_object_list_keep_clear_of_the_program() {
    for (address, stack, list) in [(0x4000, 0x4000, 0x1000), (0x800, 0x1F_FFF8, 0x1F_FFF8)] {
        let booted = Booted::new(Vec::new(), &[(address, &[0xAA; 0x4000])], Region::Pal);
        assert_eq!((booted.start, booted.object_list()), (Start::new(0x80_2000, stack), list));
        assert_eq!([booted.long(list), booted.long(list + 4)], [0, 4]);
    }
}

#[test]
fn sections_may_meet_inside_a_word() {
    let booted = Booted::new(Vec::new(), &[(0x4001, &[1, 2]), (0x4003, &[3, 4, 5, 6])], Region::Ntsc);
    assert_eq!([booted.long(0x4000), booted.long(0x4004)], [0x0001_0203, 0x0405_0600]);
}

#[test]
fn a_list_in_cleared_memory_links_to_a_stop() {
    let booted = Booted::new(Vec::new(), &[], Region::Ntsc);
    assert_eq!([booted.long(0), booted.long(4)], [0, 4]);
}
