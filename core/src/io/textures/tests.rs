//! Packs and dumps, as files.

use std::fs;

use png::{BitDepth, ColorType};

use super::*;
use crate::textures::Shape;

fn png(width: u32, height: u32, colour: ColorType, depth: BitDepth, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![1, 2, 3, 9, 9, 9]);
        encoder.set_trns(vec![0]);
    }
    let mut writer = encoder.write_header().unwrap();
    // With no pixels it is only a header.
    _ = writer.write_image_data(bytes);
    drop(writer);
    file
}

#[test]
fn every_kind_of_png_gives_the_same_art() {
    let folder = tempfile::tempdir().unwrap();
    for (colour, depth, bytes, first) in [
        (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3, 9, 9, 9][..], 0xFF01_0203),
        (ColorType::Rgba, BitDepth::Eight, &[1, 2, 3, 4, 9, 9, 9, 255], 0x0401_0203),
        (ColorType::Rgb, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3, 9, 9, 9, 9, 9, 9], 0xFF01_0203),
        (ColorType::Grayscale, BitDepth::Eight, &[7, 9], 0xFF07_0707),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[7, 0, 9, 255], 0x0007_0707),
        (ColorType::Indexed, BitDepth::One, &[0b0100_0000], 0x0001_0203),
    ] {
        let path = folder.path().join("art.png");
        fs::write(&path, png(2, 1, colour, depth, bytes)).unwrap();
        assert_eq!(read_art(&path, MOST_BYTES).unwrap().pixels, [first, 0xFF09_0909], "{colour:?}");
    }
}

#[test]
fn a_bad_picture_is_skipped_by_name_and_the_rest_are_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let grey =
        |side: u32| png(side, side, ColorType::Grayscale, BitDepth::Eight, &vec![0; (side * side) as usize]);
    for (name, bytes) in [
        ("0000000000000001.png", grey(2)),
        ("0000000000000002.png", grey(2)[..45].to_vec()),
        ("0000000000000003.png", png(60_000, 2, ColorType::Rgb, BitDepth::Eight, &[])),
        ("0000000000000004.png", grey(20)),
        ("00000000000000AB.PNG", grey(2)),
        ("notes.png", Vec::new()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let (pack, news) = pack::load(folder.path(), 1000, || false);
    assert!(pack.len() == 2 && pack.contains_key(&1) && pack.contains_key(&0xAB));
    let starts = [
        "Skipped the texture 0000000000000002.png: it is not a sound PNG file",
        "Skipped the texture 0000000000000003.png: it is 60000 x 2 pixels",
        "Skipped the texture 0000000000000004.png: the pack would take more than",
        "Texture pack: loaded 2, skipped 3",
    ];
    assert_eq!(news.len(), starts.len());
    news.iter().zip(starts).for_each(|(news, start)| assert!(news.to_string().starts_with(start), "{news}"));
}

#[test]
fn a_dumped_tile_is_listed_once_and_installs_only_where_it_fits() {
    let folder = tempfile::tempdir().unwrap();
    let [dump, pack] = ["dump", "pack"].map(|name| folder.path().join(name));
    let shape = Shape { width: 2, height: 1, bits: 16 };
    let tile = |first| Tile { hash: 0xABC, shape, pixels: vec![first, 0x040506] };
    dump::write(&dump, &[tile(0x010203), tile(0)]).unwrap();
    assert_eq!(fs::read_to_string(dump.join(MANIFEST)).unwrap(), "# texdump v1\n0000000000000abc\t2x1\t16\n");
    assert_eq!(dumped_tiles(&dump), [(0xABC, shape)].into());

    let picture = dump.join(file_name(0xABC));
    assert!(matches!(install(&picture, &pack, 7, Shape { height: 2, ..shape }), Err(ArtError::Misfit(_))));
    install(&picture, &pack, 0xABC, shape).unwrap();
    let (loaded, _) = pack::load(&pack, MOST_BYTES, || false);
    assert_eq!((loaded.len(), &loaded[&0xABC].pixels[..]), (1, &[0xFF01_0203, 0xFF04_0506][..]));
}
