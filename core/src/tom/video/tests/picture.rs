//! Where pixels, border and blanking fall in the picture.

use super::*;

const RED: u32 = 0xFE0000;
const CRY_RED: u16 = 0xF0FF;
const BORDER: u32 = 0x112233;
/// The row that shows the line drawn at `TOP`.
const FIRST_ROW: usize = 2;

impl Rig {
    /// A row of the last picture, as runs of one colour.
    fn runs(&self, row: usize) -> Vec<(u32, usize)> {
        let picture = self.screen.picture();
        let row = &picture.pixels[row * picture.width..][..picture.width];
        row.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
    }
}

/// One red pixel on every line, and a border.
fn dot(x: i32) -> Rig {
    let mut rig = bitmap(second_phrase(x, 4, 1), None, &[u64::from(CRY_RED) << 48; 300]);
    rig.set(&[(BORD1, 0x2211), (BORD2, 0x33)]);
    rig
}

#[test]
fn the_picture_has_a_column_for_each_pixel_and_a_televisions_shape() {
    for (region, height) in [(Region::Ntsc, 240), (Region::Pal, 288)] {
        for (pwidth, width) in [(0, 1408), (1, 704), (2, 470), (3, 352), (7, 176)] {
            let mut rig = Rig::new(region);
            rig.write(VMODE, pwidth << 9 | 1);
            rig.frame();
            let picture = rig.screen.picture();
            assert_eq!(
                (picture.width, picture.height, picture.pixels.len()),
                (width, height, width * height)
            );
            assert!((picture.aspect - 1.355).abs() < 0.005);
        }
    }
}

#[test]
fn a_line_is_shown_after_it_is_drawn_between_border_and_blanking() {
    let mut rig = dot(0);
    rig.set(&[(HDB1, 163), (HDB2, 163), (HDE, 563), (HBB, SECOND_HALF | 80)]);
    rig.frame();
    assert_eq!(rig.runs(FIRST_ROW - 1), [(BORDER, 200), (0, 152)]);
    assert_eq!(rig.runs(FIRST_ROW), [(BORDER, 11), (RED, 1), (0, 99), (BORDER, 89), (0, 152)]);
    assert_eq!(rig.runs(237), rig.runs(FIRST_ROW));
    assert_eq!(rig.runs(238), [(0, 352)]);
}

#[test]
fn bg_replaces_only_what_has_been_shown() {
    let mut rig = Rig::new(Region::Ntsc);
    rig.write(BG, 7);
    rig.frame();
    assert_eq!(rig.words(354), [7, 7, 0]);

    rig.line::<0>();
    rig.now += 400;
    rig.write(BG, 9);
    rig.line::<0>();
    assert_eq!(rig.words(99), [7, 9]);

    rig.set(&[(VMODE, CRY_MODE & !0x80), (Buffers::LINE_DRAWN, 1)]);
    assert_eq!([rig.line(), rig.line()], [[9], [1]]);
}

#[test]
fn two_starts_show_two_line_buffers_in_a_row() {
    let mut rig = dot(1);
    rig.write(HDB2, 523);
    rig.frame();
    assert_eq!(rig.runs(10), [(BORDER, 1), (0, 1), (RED, 1), (0, 99), (RED, 1), (0, 249)]);
}

#[test]
fn columns_narrow_to_fit_every_pixel_width_in_the_frame() {
    let mut rig = dot(2);
    rig.write(VMODE, CRY_MODE | 7 << 9);
    for pwidth in [3, 7] {
        (0..30).for_each(|_| _ = rig.line::<0>());
        rig.write(VMODE, CRY_MODE | pwidth << 9);
    }
    rig.frame();
    let wide = [(BORDER, 2), (0, 4), (RED, 2), (0, 344)];
    assert_eq!([rig.runs(29), rig.runs(60)], [wide; 2]);
    assert_eq!([rig.runs(30), rig.runs(59)], [[(BORDER, 1), (0, 2), (RED, 1), (0, 348)]; 2]);
}

#[test]
fn a_24_bit_pixel_is_two_words() {
    let mut rig = bitmap(second_phrase(2, 5, 1), None, &[0x5544_0066 << 32]);
    rig.write(VMODE, CRY_MODE | 1 << 1);
    rig.frame();
    assert_eq!(rig.runs(FIRST_ROW), [(0, 1), (0x445566, 1), (0, 350)]);
}

/// Shows one field with a dot `x` pixels in, and returns the row and column of each red pixel in the picture.
fn interlaced_dots(rig: &mut Rig, x: i32) -> Vec<(usize, usize)> {
    rig.set(&[(VP, 524), (VDE, 500)]);
    rig.put(LIST, &[first_phrase(false, 1, PIXELS), second_phrase(x, 4, 1)]);
    rig.frame();
    let picture = rig.screen.picture();
    assert_eq!(picture.height, 480);
    let red = (0..picture.pixels.len()).filter(|&at| picture.pixels[at] == RED);
    red.map(|at| (at / picture.width, at % picture.width)).collect()
}

#[test]
fn an_interlaced_field_is_woven_with_the_one_before() {
    let mut rig = dot(0);
    let pictures = [10, 20, 30].map(|x| interlaced_dots(&mut rig, x));
    assert_eq!(pictures, [[(4, 11), (5, 11)], [(4, 11), (5, 21)], [(4, 31), (5, 21)]]);
}

#[test]
fn a_field_is_not_woven_with_one_from_another_time_or_of_another_width() {
    let mut rig = dot(0);
    interlaced_dots(&mut rig, 10);
    let saved = (rig.video.clone(), rig.now);
    for x in [20, 30] {
        interlaced_dots(&mut rig, x);
    }
    (rig.video, rig.now) = saved;
    assert_eq!(interlaced_dots(&mut rig, 40), [(5, 41), (6, 41)]);
    rig.write(VMODE, CRY_MODE | 7 << 9);
    assert_eq!(interlaced_dots(&mut rig, 50), [(4, 51), (5, 51)]);
}

#[test]
fn a_display_that_starts_left_of_the_window_is_cut_there() {
    // From the end of the line before, 180 ticks earlier than usual.
    for (start, x, row) in [(103, 5, FIRST_ROW), (SECOND_HALF | 788, 45, FIRST_ROW + 1)] {
        let mut rig = dot(x);
        rig.set(&[(HDB1, start), (HDB2, start)]);
        rig.frame();
        assert_eq!(rig.runs(row), [(0, 1), (RED, 1), (0, 350)]);
    }
}
