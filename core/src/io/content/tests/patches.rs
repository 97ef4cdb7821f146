//! IPS and BPS.

use onca_samples::patches::*;

use super::*;

#[test]
fn a_patch_beside_the_game_is_applied_and_named() {
    for (name, patch) in [("Game.ips", ips()), ("game.BPS", bps(&bps_body())), ("Game.j64.ips", ips())] {
        let folder = folder(&[("Game.j64", &original()), (name, &patch), ("Other.ips", b"?")]);
        let opened = open_placed(&folder.path().join("Game.j64"), Placement::default()).unwrap();
        assert!(opened.content.rom == patched() && opened.patch.as_deref() == Some(name));
        assert!(fs::read(folder.path().join("Game.j64")).unwrap() == original());
    }
}

#[test]
fn a_patch_fits_any_dump_of_its_game_and_one_that_has_it_already() {
    for file in dumps(&original()).into_iter().chain([patched()]) {
        assert!(patch::apply(&bps(&bps_body()), &file).unwrap() == patched());
        assert!(patch::apply(&ips(), &file).unwrap().starts_with(&patched()));
    }
}

#[test]
fn an_ips_patch_can_cut_the_image() {
    assert_eq!(patch::apply(b"PATCH\0\0\x01\0\x01XEOF\0\0\x03", b"abcdef").unwrap(), b"aXc");
}

#[test]
fn a_bad_patch_is_named_with_its_fault() {
    let (rom, good) = (original(), bps(&bps_body()));
    let fill_over_and_over = [&b"PATCH"[..], &b"\0\0\0\0\0\xFF\xFF\0".repeat(2000), b"EOF"].concat();
    for (patch, cause) in [
        (&good[..good.len() - 1], "the patch a.bps is damaged"),
        (&ips()[..20], "is cut short"),
        (b"<html>", "is neither IPS nor BPS"),
        (b"", "cannot be read: the file is empty"),
        (&bps(&numbers(&[0x4000, 1 << 30, 0])), "larger than a cartridge"),
        (b"PATCH\xFF\xFF\xFF\0\0\xFF\xFF\0EOF", "larger than a cartridge"),
        (&fill_over_and_over, "is damaged"),
    ] {
        assert_refused(open_among(&[("a.j64", &rom), ("a.bps", patch)]), cause);
    }
    let wanted = format!("is for another ROM: one with CRC32 {:08x}", crc32fast::hash(&rom));
    assert_refused(open_among(&[("a.j64", &cartridge(0x80_2002, 0x4000)), ("a.bps", &good)]), &wanted);
    assert_refused(open_among(&[("a.j64", &rom), ("a.bps", &good), ("a.ips", &ips())]), "keep only one");
    assert_refused(open_among(&[("a.ips", &ips())]), "an IPS patch; put it beside");
}

#[test]
fn a_damaged_bps_patch_never_gives_a_wrong_game_and_a_damaged_ips_one_stays_in_bounds() {
    let (rom, mut random) = (original(), fastrand::Rng::with_seed(6));
    let mut refused = 0;
    for _ in 0..300 {
        match patch::apply(&bps(&damage(&bps_body(), &mut random)), &rom) {
            Ok(image) => assert!(image == patched()),
            Err(_) => refused += 1,
        }
        let image = patch::apply(&[&damage(&ips()[..26], &mut random), &ips()[26..]].concat(), &rom);
        assert!(image.unwrap_or_default().len() as u64 <= MAX_FILE_SIZE);
    }
    assert!(refused > 200);
}
