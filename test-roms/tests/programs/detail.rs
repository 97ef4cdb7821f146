//! True colour, internal resolution and texture packs: what they show, and that no program can tell.

use std::collections::HashSet;
use std::sync::Arc;

use onca_core::options::{Engine, Resolution};
use onca_core::textures::{Art, Pack, Shape};
use onca_core::{Jaguar, Options};
use onca_test_roms::{DEMO, DETAIL, PROGRAMS, Program, SATURATED};

use crate::engines::{difference, state};

const RESOLUTIONS: [Resolution; 3] = [Resolution::Double, Resolution::Triple, Resolution::Quadruple];
/// As in `detail.s`.
const PANEL: usize = 32;
const SIDE: usize = 16;

fn enhanced(internal_resolution: Resolution) -> Options {
    Options { internal_resolution, true_colour: true, ..Options::default() }
}

fn after(program: &Program, options: Options, frames: u32) -> Jaguar {
    let mut jaguar = Jaguar::new(program.build().unwrap().content(), options);
    run(&mut jaguar, frames);
    jaguar
}

fn run(jaguar: &mut Jaguar, frames: u32) {
    (0..frames).for_each(|_| _ = jaguar.run_frame());
}

/// The test program's picture, from its canvas's corner on.
struct Canvas {
    jaguar: Jaguar,
    corner: [usize; 2],
}

impl Canvas {
    fn new(options: Options) -> Self {
        let plain = after(&DETAIL, Options::default(), 8);
        let first = plain.picture().pixels.iter().position(|&pixel| pixel != 0).unwrap();
        Self {
            jaguar: after(&DETAIL, options, 8),
            corner: [first % plain.picture().width, first / plain.picture().width],
        }
    }

    /// `x` and `y` are in dots.
    fn dot(&self, panel: usize, x: usize, y: usize) -> u32 {
        let (picture, [left, top]) = (self.jaguar.picture(), self.corner);
        picture.pixels[(top * picture.scale + y) * picture.width + (left + panel * PANEL) * picture.scale + x]
    }

    fn assert_shows(&self, panel: usize, wanted: impl Fn(usize, usize) -> u32) {
        let scale = self.jaguar.picture().scale;
        for (x, y) in (0..SIDE * scale).flat_map(|y| (0..SIDE * scale).map(move |x| (x, y))) {
            assert_eq!(self.dot(panel, x, y), wanted(x, y), "panel {panel} at {scale}x, dot {x}, {y}");
        }
    }
}

/// At twice the resolution, the object at half size shows each of the texture's pixels.
fn texture() -> impl Fn(usize, usize) -> u32 {
    let canvas = Canvas::new(enhanced(Resolution::Double));
    move |x, y| canvas.dot(7, x, y)
}

#[test]
fn a_scaled_object_shows_the_pixels_that_the_console_passes_over() {
    let (plain, texture) = (Canvas::new(Options::default()), texture());
    // The first line shows the first row, with none above it.
    plain.assert_shows(6, |x, y| texture(x, y + 1));
    plain.assert_shows(7, |x, y| texture(2 * x + 1, 2 * y + 1));
}

#[test]
fn a_shrunk_texture_gains_its_own_pixels_and_none_of_its_neighbours() {
    let texture = texture();
    for resolution in RESOLUTIONS {
        let (canvas, scale) = (Canvas::new(enhanced(resolution)), resolution.factor());
        // The last that the program itself samples is number 22.
        let texel =
            |x: usize, y: usize| texture((3 * x / (2 * scale)).min(22), (3 * y / (2 * scale)).min(22) + 1);
        canvas.assert_shows(0, texel);
        let (within, beneath) = (|dot: usize| 3 * dot / (2 * scale), |x, y| canvas.dot(6, x, y));
        canvas.assert_shows(8, |x, y| if within(x.max(y)) < 11 { texel(x, y) } else { beneath(x, y) });
        canvas.assert_shows(9, |x, y| if [x, y].map(within) != [2, 2] { texel(x, y) } else { beneath(x, y) });
        // A polygon's row has its dots between itself and the row before.
        canvas.assert_shows(1, |x, y| texel(x, y.saturating_sub(scale - 1)));
        // A copy, one pixel into its panel.
        canvas.assert_shows(5, |x, y| x.checked_sub(scale).map_or(0, |x| texel(x, y)));
    }
}

#[test]
fn plain_art_and_pixels_that_are_written_again_have_no_detail() {
    let plain = Canvas::new(Options::default());
    for resolution in RESOLUTIONS {
        let (canvas, scale) = (Canvas::new(enhanced(resolution)), resolution.factor());
        for panel in [2, 3, 4, 6] {
            canvas.assert_shows(panel, |x, y| plain.dot(panel, x / scale, y / scale));
        }
    }
}

#[test]
fn true_colour_makes_a_ramp_of_four_bands_rise_all_the_way() {
    let levels = |true_colour| {
        let canvas = Canvas::new(Options { true_colour, ..Options::default() });
        let green = |x: usize| canvas.dot(0, x, 19) >> 8 & 0xFF;
        (0..16).map(|part| (16 * part..16 * part + 16).map(green).sum()).collect::<Vec<u32>>()
    };
    let [banded, smooth] = [false, true].map(levels);
    assert_eq!(HashSet::<_>::from_iter(&banded).len(), 4);
    assert!(smooth.is_sorted_by(u32::lt), "{smooth:?}");
}

#[test]
fn no_program_can_tell_and_the_engines_agree() {
    for program in PROGRAMS {
        let all = Options { texture_dump: true, ..enhanced(Resolution::Double) };
        let [mut plain, mut ours, mut reference] =
            [Options::default(), all, Options { engine: Engine::Reference, ..all }]
                .map(|options| after(program, options, 0));
        let frames = if [DEMO.name, SATURATED.name].contains(&program.name) { 36 } else { 4 };
        for frame in 0..frames {
            [&mut plain, &mut ours, &mut reference].into_iter().for_each(|jaguar| run(jaguar, 1));
            assert!(
                state(&plain) == state(&ours) && plain.audio() == ours.audio(),
                "{}, frame {frame}",
                program.name
            );
            assert_eq!(difference(&ours, &reference), None, "{}, frame {frame}", program.name);
        }
    }
}

#[test]
fn run_ahead_keeps_the_detail_and_an_older_state_has_none_from_another_time() {
    let options = enhanced(Resolution::Double);
    let [mut steady, mut ahead] = [(); 2].map(|()| after(&SATURATED, options, 30));
    let old = state(&steady);
    for frame in 0..10 {
        let saved = state(&ahead);
        run(&mut ahead, 3);
        ahead.load_state(&saved).unwrap();
        run(&mut ahead, 1);
        run(&mut steady, 1);
        assert_eq!(difference(&ahead, &steady), None, "frame {frame}");
    }
    let mut fresh = after(&SATURATED, options, 0);
    for jaguar in [&mut ahead, &mut fresh] {
        jaguar.load_state(&old).unwrap();
        run(jaguar, 1);
    }
    assert_eq!(difference(&ahead, &fresh), None);
}

#[test]
fn the_options_change_the_picture_at_once_and_back() {
    let [mut plain, mut changed] = [(); 2].map(|()| after(&DEMO, Options::default(), 40));
    changed.set_options(enhanced(Resolution::Triple));
    assert_eq!((changed.picture().width, changed.picture().height), (3 * 352, 3 * 240));
    run(&mut changed, 3);
    changed.set_options(Options::default());
    run(&mut plain, 3);
    assert_eq!(difference(&changed, &plain), None);
}

#[test]
fn art_replaces_the_demos_letters_and_art_of_the_wrong_size_is_named() {
    const COLOURS: [u32; 2] = [0xFF12_3456, 0xFF65_4321];
    let mut jaguar =
        after(&DEMO, Options { texture_dump: true, texture_pack: true, ..enhanced(Resolution::Double) }, 40);
    let shape = Shape { width: 40, height: 36, bits: 8 };
    let letters: Vec<_> = jaguar.take_tiles().into_iter().filter(|tile| tile.shape == shape).collect();
    assert_eq!(letters.len(), 4);
    let stripes = |name: &str, width: usize| {
        Arc::new(Art {
            name: name.into(),
            width,
            height: 72,
            pixels: (0..width * 72).map(|at| COLOURS[at % 2]).collect(),
        })
    };
    jaguar.set_texture_pack(
        Pack::from([(letters[0].hash, stripes("o.png", 80)), (letters[1].hash, stripes("n.png", 81))]).into(),
    );
    run(&mut jaguar, 3);

    // The art keeps to the letter's outline, and has both its stripes in each pixel.
    let first_letter = DEMO.build().unwrap().symbol("letter_pixels").unwrap() as usize;
    let opaque = jaguar.ram()[first_letter..][..shape.pixels()].iter().filter(|&&pixel| pixel != 0).count();
    let stripe = COLOURS.map(|colour| colour & 0xFF_FFFF);
    assert_eq!(jaguar.picture().pixels.array_windows().filter(|&&pair| pair == stripe).count(), 2 * opaque);
    let misfits: Vec<_> = jaguar.take_misfits().iter().map(ToString::to_string).collect();
    assert_eq!(misfits, ["n.png is 81 x 72 pixels, but has to be 40 x 36 or a whole multiple of that"]);
}
