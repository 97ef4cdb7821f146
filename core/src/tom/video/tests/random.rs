//! Seeded garbage: the tuned path is held to the plain one, states are complete, and nothing panics or stalls.

use fastrand::Rng;

use super::*;
use crate::state::{Field, Reader, Writer};

const OBJECTS: u32 = 12;
const DATA_BYTES: usize = 0x2_0000;

fn state(video: &Video) -> Vec<u8> {
    let mut bytes = vec![0; 0x2000];
    let mut writer = Writer::new(&mut bytes);
    video.save(&mut writer);
    let size = writer.written();
    assert!(size <= bytes.len());
    bytes.truncate(size);
    bytes
}

/// A machine whose low RAM, ROM and look-up table hold noise with many zeros.
fn noisy(seed: u64, tuned: bool) -> Rig {
    let mut random = Rng::with_seed(seed);
    let mut rig = Rig { tuned, ..Rig::new(if random.bool() { Region::Ntsc } else { Region::Pal }) };
    for phrase in rig.memory.ram[..DATA_BYTES].as_chunks_mut().0 {
        *phrase = (random.u64(..) & [0, 0xFFFF_0000_FF00_0FF0, !0, !0][random.usize(..4)]).to_be_bytes();
    }
    rig.memory.rom = rig.memory.ram[..0x1004].into();
    (0..256).for_each(|index| rig.write(Buffers::CLUT + 2 * index, random.u16(..)));
    rig
}

/// Mostly bitmaps that are due and can be seen, with any settings; sometimes anything at all.
fn object(random: &mut Rng, number: u32) -> [u64; 4] {
    let mut phrases = [(); 4].map(|()| random.u64(..));
    if random.u8(..16) > 0 {
        let base = [0, 0, 0, map::CART, map::RAM_SIZE as u32 - 0x1000, map::TOM][random.usize(..6)];
        let data = u64::from((base + random.u32(..0x2000)) & !7);
        phrases[0] =
            random.u64(..2) | random.u64(..8) << 14 | u64::from(LIST + 32 * (number + 1)) << 21 | data << 40;
        let width = [3, 20, 200, 1024][random.usize(..4)];
        let shape = second_phrase(random.i32(-200..900), random.u64(..6), random.u64(..width));
        let kept = [0, 0, 7 << 15, 0x7FFF][random.usize(..4)] | !0 << 38;
        phrases[1] = phrases[1] & kept | shape & !kept;
        if random.u8(..4) == 0 {
            phrases[2] = phrases[2] & !0xFF | 32;
        }
    }
    phrases
}

/// Gives the machine a new list, and perhaps writes some registers.
fn disturb(rig: &mut Rig, random: &mut Rng, wild: bool) {
    let list: Vec<_> = (0..OBJECTS).flat_map(|number| object(random, number)).chain([STOP]).collect();
    rig.put(LIST, &list);
    rig.set(&[(OBF, random.u16(..)), (BG, random.u16(..)), (VMODE, random.u16(..) | 1)]);
    if wild {
        let value = random.u16(..) >> random.u8(..12);
        rig.video.write(2 * random.u32(..0x30), value, rig.now + random.u64(..900));
    }
}

#[test]
fn tuned_spans_match_the_plain_path() {
    for seed in 0..24 {
        crate::vectors::choose(seed);
        let [mut plain, mut tuned] = [false, true].map(|tuned| noisy(seed, tuned));
        let mut random = Rng::with_seed(seed);
        for event in 0..1200 {
            disturb(&mut plain, &mut random.clone(), seed % 3 == 0);
            disturb(&mut tuned, &mut random, seed % 3 == 0);
            // A list of garbage may never end by itself.
            if event % 16 == 0 {
                (plain.video.objects, tuned.video.objects) = Default::default();
            }
            assert_eq!((plain.step(), plain.now), (tuned.step(), tuned.now), "seed {seed}");
            assert!(state(&plain.video) == state(&tuned.video), "seed {seed}, event {event}");
        }
        assert!(plain.memory.ram == tuned.memory.ram, "seed {seed}");
    }
}

#[test]
fn retouched_rows_match_rows_painted_afresh() {
    for seed in 0..8 {
        crate::vectors::choose(seed);
        let mut rigs = [false, true].map(|tuned| noisy(seed, tuned));
        for frame in 0..24 {
            for rig in &mut rigs {
                let mut random = Rng::with_seed(seed << 8 | frame);
                // The same list comes again for a few frames, with a few pixels changed.
                let mut lasting = Rng::with_seed(seed << 8 | (frame / 6));
                let list: Vec<_> =
                    (0..3).flat_map(|number| object(&mut lasting, number)).chain([STOP]).collect();
                rig.put(LIST, &list);
                rig.set(&[
                    (VMODE, lasting.u16(..) & !0x0800 | 1),
                    (VP, 523 + u16::from(lasting.u8(..6) == 0)),
                ]);
                for _ in 0..random.u32(..300) {
                    if rig.step().frame_done {
                        break;
                    }
                }
                let register = [BG, BORD1, VMODE, HBB, HBE, HDB1, HDB2, HDE, VBB][random.usize(..9)];
                if random.u8(..3) == 0 {
                    rig.write(register, random.u16(..) | 1);
                }
                rig.write(Buffers::LINE_DRAWN + 2 * random.u32(..400), random.u16(..));
                rig.frame();
            }
            let [plain, tuned] = &rigs;
            assert!(plain.screen.picture().pixels == tuned.screen.picture().pixels, "{seed}, frame {frame}");
        }
    }
}

#[test]
fn frames_keep_coming_whatever_is_written() {
    for seed in 0..12 {
        let (mut rig, mut random) = (noisy(seed, true), Rng::with_seed(seed));
        let nominal = rig.video.region.ticks_per_frame();
        for _ in 0..6 {
            let began = rig.now;
            let finished = (0..20_000).any(|_| {
                let before = rig.now;
                if random.u8(..8) == 0 {
                    disturb(&mut rig, &mut random, true);
                }
                let signals = rig.step();
                assert!(rig.now >= before, "seed {seed}");
                signals.frame_done
            });
            assert!(finished && (nominal / 2..=nominal * 3 / 2).contains(&(rig.now - began)), "seed {seed}");
        }
    }
}

#[test]
fn a_state_from_any_event_resumes_exactly_and_decides_the_next_whole_picture() {
    for seed in 0..12 {
        let (mut rig, mut random) = (noisy(seed, true), Rng::with_seed(seed));
        for _ in 0..random.u32(..600) {
            disturb(&mut rig, &mut random, seed % 2 == 0);
            rig.step();
        }
        let mut copy = noisy(seed, true);
        copy.frame();
        copy.video.load(&mut Reader(&state(&rig.video))).unwrap();
        copy.memory.ram.copy_from_slice(&*rig.memory.ram);
        for _ in 0..2 {
            rig.frame();
            copy.frame();
        }
        assert!(state(&rig.video) == state(&copy.video), "seed {seed}");
        assert!(rig.screen.picture().pixels == copy.screen.picture().pixels, "seed {seed}");
    }
}

#[test]
fn a_damaged_state_is_refused_or_harmless() {
    let (mut rig, mut random) = (noisy(0, true), Rng::with_seed(0));
    (0..100).for_each(|_| _ = rig.step());
    let (sound, mut accepted) = (state(&rig.video), 0);
    for _ in 0..1500 {
        let mut bytes = sound.clone();
        // All but the pixels is near one end or the other.
        for _ in 0..3 {
            let place =
                if random.u8(..4) > 0 { random.usize(..110) } else { bytes.len() - random.usize(1..30) };
            bytes[place] = [random.u8(..), 0x7F, 0x80, 0xFF][random.usize(..4)];
        }
        if rig.video.load(&mut Reader(&bytes)).is_ok() {
            accepted += 1;
            rig.now = rig.video.next_event();
            disturb(&mut rig, &mut random, true);
            (0..8).for_each(|_| _ = rig.step());
        }
    }
    assert!((100..1400).contains(&accepted));
}
