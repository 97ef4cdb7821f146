//! The built library in real RetroArch, playing the demo.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use onca_core::io::content;
use onca_core::io::textures::{Places, dumped_tiles, file_name};
use onca_core::{Jaguar, Options};
use wait_timeout::ChildExt;

const FRAMES: usize = 120;
/// Only there to end a RetroArch that has hung.
const PATIENCE: Duration = Duration::from_secs(300);

/// Cargo does not build a `cdylib` for its own tests, so it is asked to, and for where it put it.
fn build_core() -> PathBuf {
    // Naming xtask gives the dependencies the features that `cargo xtask` has built them with already.
    let arguments =
        "build --lib --package onca-libretro --package xtask --message-format=json-render-diagnostics";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let built = messages.map(Result::unwrap).find(|message| message["target"]["name"] == "onca_libretro");
    built.unwrap()["filenames"][0].as_str().unwrap().into()
}

/// Plays `demo.j64` in the folder, leaving `shot.png`, and gives the log.
fn retroarch(folder: &Path) -> String {
    fs::write(folder.join("retroarch.cfg"), include_str!("retroarch.cfg")).unwrap();
    let log = File::create(folder.join("log")).unwrap();
    let mut child = Command::new("retroarch")
        .args(["--verbose", "--config=retroarch.cfg", "--max-frames-ss", "--max-frames-ss-path=shot.png"])
        .arg(format!("--max-frames={FRAMES}"))
        .arg("--libretro")
        .args([build_core(), folder.join("demo.j64")])
        .current_dir(folder)
        .envs([("HOME", folder), ("XDG_CONFIG_HOME", folder)])
        // RetroArch 1.14 calls GameMode whatever its settings say, and that aborts when it finds no session bus.
        .envs([("DBUS_SESSION_BUS_ADDRESS", "disabled:"), ("DBUS_FATAL_WARNINGS", "0")])
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .expect("this test needs RetroArch, which `cargo xtask test` installs");
    let status = child.wait_timeout(PATIENCE).unwrap();
    if status.is_none() {
        child.kill().unwrap();
    }
    let status = child.wait().unwrap();
    let log = fs::read_to_string(folder.join("log")).unwrap();
    assert!(status.success(), "RetroArch ended with {status}:\n{log}");
    log
}

fn read_png(path: &Path) -> (usize, Vec<u32>) {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let pixels =
        bytes.chunks(frame.color_type.samples()).map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]));
    (frame.width as usize, pixels.collect())
}

fn check(region: &str) {
    const OLD_SAVE: [u8; 128] = [0x5A; 128];
    let demo = onca_test_roms::demo();
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("demo.j64"), &demo).unwrap();
    fs::write(file("demo.srm"), OLD_SAVE).unwrap();
    fs::write(file("options.cfg"), format!("onca_region = \"{region}\"\n")).unwrap();
    let log = retroarch(folder.path());
    assert!(log.contains("[libretro INFO] [Onca] Starting"), "{log}");
    assert!(!log.contains("[Disc]: Failed"), "{log}");

    let mut options = Options::default();
    options.set("onca_region", region).unwrap();
    let mut jaguar = Jaguar::new(content::recognise(&demo).unwrap(), options);
    jaguar.save_ram_mut()[..OLD_SAVE.len()].copy_from_slice(&OLD_SAVE);
    for _ in 0..FRAMES {
        jaguar.run_frame();
    }

    let (width, pixels) = read_png(&file("shot.png"));
    let picture = jaguar.picture();
    assert!(HashSet::<_>::from_iter(&pixels).len() > 16, "the screenshot is blank");
    assert_eq!((width, pixels.len()), (picture.width, picture.pixels.len()));
    assert_eq!(
        pixels.iter().zip(picture.pixels).filter(|(shot, own)| shot != own).count(),
        0,
        "wrong pixels"
    );
    assert_eq!(fs::read(file("demo.srm")).unwrap(), jaguar.save_ram());
}

#[test]
fn the_screenshot_and_the_save_file_are_the_machines_own() {
    check("ntsc");
}

#[test]
fn the_region_option_gives_the_pal_machines_picture() {
    check("pal");
}

#[test]
fn a_pack_that_is_made_from_the_demos_dump_replaces_its_letters() {
    const GREEN: [u8; 3] = [1, 0xFE, 2];
    let (demo, folder) = (onca_test_roms::demo(), tempfile::tempdir().unwrap());
    let file = |name| folder.path().join(name);
    fs::write(file("demo.j64"), &demo).unwrap();
    fs::write(file("options.cfg"), "onca_texture_dump = \"enabled\"\n").unwrap();
    retroarch(folder.path());

    let places = Places::new(folder.path(), &content::recognise(&demo).unwrap());
    fs::create_dir_all(&places.pack).unwrap();
    for (hash, _) in dumped_tiles(&places.dump).into_iter().filter(|(_, shape)| shape.width == 40) {
        let mut encoder = png::Encoder::new(File::create(places.pack.join(file_name(hash))).unwrap(), 80, 72);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&GREEN.repeat(80 * 72)).unwrap();
    }
    let options = "onca_texture_pack = \"enabled\"\nonca_internal_resolution = \"2x\"\n";
    fs::write(file("options.cfg"), options).unwrap();
    let log = retroarch(folder.path());
    assert!(log.contains("Texture pack: loaded 4, skipped 0"), "{log}");
    let (width, pixels) = read_png(&file("shot.png"));
    let green = pixels.iter().filter(|pixel| pixel.to_be_bytes()[1..] == GREEN).count();
    assert!(width == 704 && (8_000..4 * 80 * 72).contains(&green), "{width} wide, with {green} green pixels");
}
