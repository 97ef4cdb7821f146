//! The test discs on the whole machine, and our BIOS's player.

use std::fs::File;

use onca_core::cd::{Disc, SAVE_SIZE};
use onca_core::clock::Speed;
use onca_core::io::disc;
use onca_core::options::{Engine, Overclock};
use onca_core::{Buttons, Content, Jaguar, Options, StateError};
use onca_test_roms::{CD, CD_STREAM, CD_SWITCH, Format, Master, TONE_AMPLITUDE, TONES, TestDisc, audio_disc};
use tempfile::TempDir;

use crate::REGIONS;
use crate::engines::{difference, state};

struct Shelf(TempDir);

impl Shelf {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn disc(&self, master: &Master) -> Disc {
        disc::open(&master.write(self.0.path(), Format::Cue).unwrap()).unwrap()
    }

    fn console(&self, master: &Master, options: Options) -> Jaguar {
        Jaguar::new(Content::of_discs(vec![self.disc(master)]), options)
    }
}

fn assert_passes(disc: &TestDisc, jaguar: &mut Jaguar) {
    let (verdict, _) = disc.run(jaguar);
    assert!(verdict.passed(), "{:#?}", verdict.complaints());
}

fn run(jaguar: &mut Jaguar, frames: u32) {
    (0..frames).for_each(|_| _ = jaguar.run_frame());
}

/// The pitches of the left and right channels over the next tenth of a second, or zeros for silence.
fn assert_hears(jaguar: &mut Jaguar, pitches: [u32; 2]) {
    let mut sound = Vec::new();
    while sound.len() < 4800 {
        jaguar.run_frame();
        sound.extend_from_slice(jaguar.audio());
    }
    for (channel, pitch) in pitches.into_iter().enumerate() {
        let samples: Vec<_> = sound[..4800].iter().map(|pair| pair[channel]).collect();
        let rises = samples.windows(2).filter(|pair| pair[0] < 1000 && pair[1] >= 1000).count() as u32;
        assert!((rises * 10).abs_diff(pitch) <= 10, "channel {channel} has {rises} waves, for {pitch} Hz");
        let peak = samples.iter().max().unwrap();
        assert!(peak.abs_diff(if pitch == 0 { 0 } else { TONE_AMPLITUDE }) < 200, "the peak is {peak}");
    }
}

fn press(jaguar: &mut Jaguar, buttons: Buttons) {
    jaguar.set_pad(0, buttons);
    run(jaguar, 3);
    jaguar.set_pad(0, Buttons::empty());
    run(jaguar, 12);
}

#[test]
fn the_cd_passes_and_plays_and_the_engines_agree_on_it() {
    let (shelf, disc) = (Shelf::new(), CD.master().unwrap());
    for region in REGIONS {
        let [mut ours, mut reference] = [Engine::Recompiler, Engine::Reference]
            .map(|engine| shelf.console(&disc.master, Options { region, engine, ..Options::default() }));
        for frame in 0..900 {
            run(&mut ours, 1);
            run(&mut reference, 1);
            assert_eq!(difference(&ours, &reference), None, "on {region:?}, in frame {frame}");
            if disc.verdict(&ours).done {
                break;
            }
        }
        assert_passes(&disc, &mut ours);
        assert_hears(&mut ours, TONES[0]);
    }
}

#[test]
fn a_fast_drive_loads_sooner_and_overclocking_leaves_the_pitch_alone() {
    let (shelf, disc) = (Shelf::new(), CD_STREAM.master().unwrap());
    let [stock, fast] = [Speed::Stock, Speed::Quadruple].map(|cd| {
        let options = Options { overclock: Overclock { cd, ..Overclock::default() }, ..Options::default() };
        let (verdict, frames) = disc.run(&mut shelf.console(&disc.master, options));
        assert!(verdict.passed(), "{:#?}", verdict.complaints());
        frames
    });
    assert!(2 * fast < stock, "{fast} frames against {stock}");

    let overclock = Overclock { all: Speed::Quadruple, cd: Speed::Quadruple, ..Overclock::default() };
    let mut jaguar = shelf.console(&audio_disc(), Options { overclock, ..Options::default() });
    run(&mut jaguar, 40);
    assert_hears(&mut jaguar, TONES[0]);
}

#[test]
fn both_saves_last_through_a_reset_and_into_another_console() {
    let (shelf, disc) = (Shelf::new(), CD.master().unwrap());
    let runs = |jaguar: &mut Jaguar| {
        run(jaguar, 5);
        assert_passes(&disc, jaguar);
        ["eeprom_runs", "track_runs"].map(|name| jaguar.ram()[disc.symbol(name).unwrap() as usize + 1])
    };
    let [mut first, mut second] = [(); 2].map(|()| shelf.console(&disc.master, Options::default()));
    assert_eq!(runs(&mut first), [1, 1]);
    first.reset();
    assert_eq!(runs(&mut first), [2, 2]);
    // The unit's word 5, and the first file's first word.
    let save = first.save_ram();
    assert_eq!((save.len(), save[128 + 11], save[256 + 4097]), (SAVE_SIZE, 1, 2));
    second.save_ram_mut().copy_from_slice(save);
    assert_eq!(runs(&mut second), [3, 3]);
}

#[test]
fn a_state_from_any_frame_goes_on_in_another_console() {
    let (shelf, disc) = (Shelf::new(), CD.master().unwrap());
    let [mut first, mut second] = [(); 2].map(|()| shelf.console(&disc.master, Options::default()));
    for frame in (0..300).step_by(5) {
        run(&mut first, 3);
        second.load_state(&state(&first)).unwrap();
        run(&mut first, 2);
        run(&mut second, 2);
        assert_eq!(difference(&first, &second), None, "after frame {frame}");
    }
}

#[test]
fn a_game_gets_the_disc_that_it_asks_for_however_quick_the_change() {
    let (shelf, disc) = (Shelf::new(), CD_SWITCH.master().unwrap());
    for frames_open in [0, 10] {
        let mut jaguar = shelf.console(&disc.master, Options::default());
        run(&mut jaguar, 10);
        assert!(!disc.verdict(&jaguar).done);
        jaguar.open_lid();
        run(&mut jaguar, frames_open);
        jaguar.close_lid(Some(shelf.disc(&audio_disc())));
        assert_passes(&disc, &mut jaguar);

        let mut other = shelf.console(&disc.master, Options::default());
        assert_eq!(other.load_state(&state(&jaguar)), Err(StateError::OtherDisc));
        other.add_disc(shelf.disc(&audio_disc()));
        assert_eq!(other.load_state(&state(&jaguar)), Ok(()));
    }
}

#[test]
fn a_disc_that_is_put_in_an_empty_drive_boots() {
    let (shelf, disc) = (Shelf::new(), CD_STREAM.master().unwrap());
    let mut jaguar = Jaguar::new(Content::empty_drive(), Options::default());
    run(&mut jaguar, 10);
    let notice = jaguar.picture().pixels.to_vec();
    jaguar.open_lid();
    run(&mut jaguar, 5);
    assert!(jaguar.picture().pixels != notice);
    jaguar.close_lid(Some(shelf.disc(&disc.master)));
    assert_passes(&disc, &mut jaguar);
}

#[test]
fn an_audio_cd_plays_with_no_bios_file() {
    let shelf = Shelf::new();
    let mut jaguar = shelf.console(&audio_disc(), Options::default());
    run(&mut jaguar, 40);
    let picture = jaguar.picture();
    let rows: Vec<_> = picture
        .pixels
        .chunks(picture.width)
        .map(|row| row[30..320].iter().any(|&it| it != row[30]))
        .collect();
    let heights = rows.chunk_by(|one, next| one == next).filter(|run| run[0]).map(<[_]>::len);
    assert_eq!(
        Vec::from_iter(heights),
        [10, 10, 3, 10, 10],
        "the title, the track, the bar and two lines of help"
    );
    assert_hears(&mut jaguar, TONES[0]);
    press(&mut jaguar, Buttons::B);
    assert_hears(&mut jaguar, [0, 0]);
    press(&mut jaguar, Buttons::B);
    assert_hears(&mut jaguar, TONES[0]);
    press(&mut jaguar, Buttons::RIGHT);
    assert_hears(&mut jaguar, TONES[1]);
    // At the end it waits at the first track.
    run(&mut jaguar, 60);
    assert_hears(&mut jaguar, [0, 0]);
    press(&mut jaguar, Buttons::B);
    assert_hears(&mut jaguar, TONES[0]);
}

#[test]
fn an_image_that_fails_in_play_is_reported_once() {
    let (shelf, disc) = (Shelf::new(), CD_STREAM.master().unwrap());
    let mut jaguar = shelf.console(&disc.master, Options::default());
    File::create(shelf.0.path().join("cd_stream (Track 4).bin")).unwrap();
    let mut faults = Vec::new();
    for _ in 0..60 {
        jaguar.run_frame();
        faults.extend(jaguar.disc().unwrap().take_fault());
    }
    assert!(
        matches!(&faults[..], [fault] if fault.starts_with("The disc cannot be read at 02:4")),
        "{faults:?}"
    );
}
