//! What the demo shows and plays, which it cannot judge for itself.

use std::collections::HashSet;

use onca_core::{Buttons, Jaguar, Options};
use onca_test_roms::{DEMO, demo};

use crate::REGIONS;

/// By now the scenery is painted.
const STARTED: u32 = 40;

fn boot(options: Options) -> Jaguar {
    Jaguar::new(onca_core::io::content::recognise(&demo()).unwrap(), options)
}

/// Gives the sound of those frames.
fn play(jaguar: &mut Jaguar, buttons: Buttons, frames: u32) -> Vec<[i16; 2]> {
    jaguar.set_pad(0, buttons);
    let frame = |_| {
        jaguar.run_frame();
        jaguar.audio().to_vec()
    };
    (0..frames).flat_map(frame).collect()
}

fn percent_changed(before: &[u32], after: &[u32]) -> usize {
    before.iter().zip(after).filter(|(a, b)| a != b).count() * 100 / before.len()
}

#[test]
fn the_picture_is_colourful_and_moves_every_frame() {
    for region in REGIONS {
        let mut jaguar = boot(Options { region, ..Options::default() });
        play(&mut jaguar, Buttons::empty(), STARTED);
        let colours: HashSet<_> = jaguar.picture().pixels.iter().collect();
        assert!(colours.len() > 500, "{} colours", colours.len());
        for _ in 0..10 {
            let before = jaguar.picture().pixels.to_vec();
            play(&mut jaguar, Buttons::empty(), 1);
            assert!((5..30).contains(&percent_changed(&before, jaguar.picture().pixels)));
        }
    }
}

#[test]
fn the_music_starts_at_once_in_stereo_and_does_not_clip() {
    let sound = play(&mut boot(Options::default()), Buttons::empty(), 30);
    let peak = |level: fn(&[i16; 2]) -> i32| sound.iter().map(|sample| level(sample).abs()).max().unwrap();
    assert!((4_000..30_000).contains(&peak(|&[left, _]| left.into())));
    assert!((4_000..30_000).contains(&peak(|&[_, right]| right.into())));
    assert!(peak(|&[left, right]| i32::from(left) - i32::from(right)) > 2_000);
}

#[test]
fn each_control_leaves_a_lasting_change() {
    let after = |buttons| {
        let mut jaguar = boot(Options::default());
        play(&mut jaguar, Buttons::empty(), STARTED);
        play(&mut jaguar, buttons, 10);
        play(&mut jaguar, Buttons::empty(), 10);
        jaguar.picture().pixels.to_vec()
    };
    let untouched = after(Buttons::empty());
    for (button, least) in
        [(Buttons::A, 40), (Buttons::B, 20), (Buttons::C, 15), (Buttons::LEFT, 8), (Buttons::UP, 8)]
    {
        let percent = percent_changed(&untouched, &after(button));
        assert!(percent >= least, "{button:?} changed {percent}% of the picture");
    }
}

/// A span's rounding could carry from its intensity into its colour, and a pose could leave the buffer.
#[test]
fn every_shape_keeps_its_hue_and_stays_in_its_buffer() {
    let cartridge = DEMO.build().unwrap();
    let symbol = |name| cartridge.symbol(name).unwrap() as usize;
    let (width, height, row_bytes) = (symbol("VIEW_WIDTH"), symbol("VIEW_HEIGHT"), symbol("VIEW_ROW_BYTES"));
    let mut jaguar = boot(Options::default());
    play(&mut jaguar, Buttons::empty(), STARTED);
    for frame in 0..90 {
        let next_shape = if frame % 30 == 29 { Buttons::C } else { Buttons::empty() };
        play(&mut jaguar, Buttons::RIGHT | Buttons::DOWN | next_shape, 1);
        let word = |at: usize| u16::from_be_bytes([jaguar.ram()[at], jaguar.ram()[at + 1]]);
        let buffer = symbol("view_buffers") + usize::from(word(symbol("shown_row"))) * row_bytes;
        let pixel = |x: usize, y: usize| word(buffer + y * row_bytes + x / 4 * 16 + x % 4 * 2);
        let drawn =
            (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).filter(|&(x, y)| pixel(x, y) != 0);
        let hues: HashSet<_> = drawn.clone().map(|(x, y)| pixel(x, y) >> 8).collect();
        assert_eq!(hues.len(), 1, "frame {frame}: {hues:X?}");
        assert!(drawn.into_iter().all(|(x, y)| (1..width - 1).contains(&x) && (1..height - 1).contains(&y)));
    }
}
