//! Colour: how the words of a line buffer become red, green and blue, and how CRY values are added.

/// The red ROM of the CRY converter, by a colour's upper and lower nibble, as Atari's manual lists it. The
/// blue ROM is this one upside down.
#[rustfmt::skip]
const RED: [[u8; 16]; 16] = [
    [  0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0],
    [ 34,  34,  34,  34,  34,  34,  34,  34,  34,  34,  34,  34,  34,  34,  19,   0],
    [ 68,  68,  68,  68,  68,  68,  68,  68,  68,  68,  68,  68,  64,  43,  21,   0],
    [102, 102, 102, 102, 102, 102, 102, 102, 102, 102, 102,  95,  71,  47,  23,   0],
    [135, 135, 135, 135, 135, 135, 135, 135, 135, 135, 130, 104,  78,  52,  26,   0],
    [169, 169, 169, 169, 169, 169, 169, 169, 169, 170, 141, 113,  85,  56,  28,   0],
    [203, 203, 203, 203, 203, 203, 203, 203, 203, 183, 153, 122,  91,  61,  30,   0],
    [237, 237, 237, 237, 237, 237, 237, 237, 230, 197, 164, 131,  98,  65,  32,   0],
    [255, 255, 255, 255, 255, 255, 255, 255, 247, 214, 181, 148, 115,  82,  49,  17],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 235, 204, 173, 143, 112,  81,  51],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 227, 198, 170, 141, 113,  85],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 249, 223, 197, 171, 145, 119],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 248, 224, 200, 177, 153],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 252, 230, 208, 187],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 240, 221],
    [255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255],
];

/// The upper half of the green ROM. The lower half is its mirror image.
#[rustfmt::skip]
const GREEN: [[u8; 16]; 8] = [
    [  0,  17,  34,  51,  68,  85, 102, 119, 136, 153, 170, 187, 204, 221, 238, 255],
    [  0,  19,  38,  57,  77,  96, 115, 134, 154, 173, 192, 211, 231, 250, 255, 255],
    [  0,  21,  43,  64,  86, 107, 129, 150, 172, 193, 215, 236, 255, 255, 255, 255],
    [  0,  23,  47,  71,  95, 119, 142, 166, 190, 214, 238, 255, 255, 255, 255, 255],
    [  0,  26,  52,  78, 104, 130, 156, 182, 208, 234, 255, 255, 255, 255, 255, 255],
    [  0,  28,  56,  85, 113, 141, 170, 198, 226, 255, 255, 255, 255, 255, 255, 255],
    [  0,  30,  61,  91, 122, 153, 183, 214, 244, 255, 255, 255, 255, 255, 255, 255],
    [  0,  32,  65,  98, 131, 164, 197, 230, 255, 255, 255, 255, 255, 255, 255, 255],
];

/// Every word, converted: one look-up a pixel is quicker than three multiplications.
static CRY: [u32; 1 << 16] = table(false);
static MIXED: [u32; 1 << 16] = table(true);

const fn table(mixed: bool) -> [u32; 1 << 16] {
    let mut table = [0; _];
    let mut index = 0;
    while index < table.len() {
        let word = index as u16;
        table[index] = if mixed && word & 1 != 0 { rgb16(word & !1) } else { cry(word) };
        index += 1;
    }
    table
}

/// How the pixel generator reads a line buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Cry,
    Rgb16,
    /// Each word's lowest bit chooses RGB16 over CRY.
    Mixed,
    Rgb24,
    /// Words go straight to the red and green pins, two in each pixel's time.
    Direct,
}

impl Encoding {
    pub fn words_per_pixel(self) -> usize {
        match self {
            Self::Cry | Self::Rgb16 | Self::Mixed => 1,
            Self::Rgb24 | Self::Direct => 2,
        }
    }

    /// Converts `words` to `0x00RRGGBB`, until either they or `pixels` run out.
    #[inline(always)]
    pub fn convert(self, words: &[u16], pixels: &mut [u32]) {
        #[inline(always)]
        fn each<T: Copy>(from: &[T], to: &mut [u32], convert: impl Fn(T) -> u32) {
            to.iter_mut().zip(from).for_each(|(pixel, &value)| *pixel = convert(value));
        }
        match self {
            Self::Cry => each(words, pixels, |word| CRY[usize::from(word)]),
            Self::Rgb16 => each(words, pixels, rgb16),
            Self::Mixed => each(words, pixels, |word| MIXED[usize::from(word)]),
            Self::Rgb24 => each(words.as_chunks().0, pixels, rgb24),
            Self::Direct => each(words.as_chunks().0, pixels, direct),
        }
    }
}

/// A word's red, green and blue at full intensity.
#[inline(always)]
const fn hue(word: u16) -> [u32; 3] {
    let (row, column) = (word as usize >> 12, word as usize >> 8 & 15);
    let green = GREEN[if row < 8 { row } else { 15 - row }][column];
    [RED[row][column] as u32, green as u32, RED[15 - row][column] as u32]
}

const fn cry(word: u16) -> u32 {
    let ([red, green, blue], intensity) = (hue(word), word as u32 & 0xFF);
    ((red * intensity) >> 8) << 16 | ((green * intensity) >> 8) << 8 | (blue * intensity) >> 8
}

/// [`hue`], by a word's upper byte, as `0x00RRGGBB`.
pub static HUES: [u32; 256] = {
    let (mut table, mut index) = ([0; _], 0);
    while index < table.len() {
        let [red, green, blue] = hue((index as u16) << 8);
        table[index] = red << 16 | green << 8 | blue;
        index += 1;
    }
    table
};

/// One of [`HUES`] at an intensity with eight bits of fraction. `dither`, in 256ths of a level, is added to each
/// colour before its own fraction is dropped.
#[inline(always)]
pub fn fine_cry(hue: u32, intensity: u32, dither: u32) -> u32 {
    let colour =
        |shift: u32| (hue >> shift & 0xFF).wrapping_mul(intensity).wrapping_add(dither << 8) >> 16 << shift;
    colour(16) | colour(8) | colour(0)
}

/// Five bits of red, five of blue and six of green. The bits below them are zero, so white is not quite full.
const fn rgb16(word: u16) -> u32 {
    let word = word as u32;
    (word & 0xF800) << 8 | (word & 0x3F) << 10 | (word & 0x7C0) >> 3
}

/// Green and red, then a spare byte and blue. The border registers have this layout too.
pub fn rgb24([green_red, blue]: [u16; 2]) -> u32 {
    u32::from(green_red.swap_bytes()) << 8 | u32::from(blue & 0xFF)
}

/// The mode is meant for an outside multiplexer. A console has none, so its television sees the mean of the
/// two words, and the "video active" flag that is put out on bit 1 of blue.
fn direct(words: [u16; 2]) -> u32 {
    const VIDEO_ACTIVE: u16 = 1 << 1;
    let [first, second] = words.map(u16::to_be_bytes);
    let mean = [first[0].midpoint(second[0]), first[1].midpoint(second[1])];
    rgb24([u16::from_be_bytes(mean), VIDEO_ACTIVE])
}

/// Adds signed offsets to the two colour nibbles and the intensity of a CRY word. Each saturates.
#[inline(always)]
pub fn add_offsets(word: u16, offsets: u16) -> u16 {
    let field = |shift: u32, bits: u32| {
        let most = (1 << bits) - 1;
        let offset = (offsets << (16 - bits - shift)) as i16 >> (16 - bits);
        (((word >> shift) as i16 & most) + offset).clamp(0, most) << shift
    };
    (field(12, 4) | field(8, 4) | field(0, 8)) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(encoding: Encoding, words: &[u16]) -> u32 {
        let mut pixel = [0];
        encoding.convert(words, &mut pixel);
        pixel[0]
    }

    #[test]
    fn the_corners_of_the_cry_square_are_blue_cyan_red_and_yellow() {
        let corners = [0x00FF, 0x0FFF, 0xF0FF, 0xFFFF].map(|word| converted(Encoding::Cry, &[word]));
        assert_eq!(corners, [0x0000FE, 0x00FEFE, 0xFE0000, 0xFEFE00]);
    }

    #[test]
    fn intensity_scales_a_cry_colour() {
        assert_eq!(converted(Encoding::Cry, &[0x8800]), 0);
        assert_eq!(converted(Encoding::Cry, &[0x8880]), 0x7B7F73);
    }

    #[test]
    fn rgb_modes_put_blue_and_green_in_the_jaguars_places() {
        let primaries = [0xF800, 0x003F, 0x07C0].map(|word| converted(Encoding::Rgb16, &[word]));
        assert_eq!(primaries, [0xF80000, 0x00FC00, 0x0000F8]);
        assert_eq!(converted(Encoding::Rgb24, &[0x2211, 0xFF33]), 0x112233);
        assert_eq!(converted(Encoding::Direct, &[0x2010, 0x4030]), 0x203002);
    }

    #[test]
    fn the_lowest_bit_of_a_mixed_word_only_chooses_its_encoding() {
        assert_eq!(converted(Encoding::Mixed, &[0x003F]), 0x00F800);
        assert_eq!(converted(Encoding::Mixed, &[0xF0FE]), 0xFD0000);
    }

    #[test]
    fn offsets_are_signed_and_saturate_field_by_field() {
        assert_eq!(add_offsets(0x4580, 0x1FF0), 0x5470);
        assert_eq!(add_offsets(0xE2F0, 0x787F), 0xF0FF);
        assert_eq!(add_offsets(0x1E10, 0x8780), 0x0F00);
    }
}
