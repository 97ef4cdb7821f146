//! One disc in every format and as people really have it, and what is said of broken ones.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use onca_core::cd::{Disc, SECTOR_SIZE};
use onca_core::io::content;
use onca_test_roms::{Format, Master, MasterTrack, small_disc};
use tempfile::TempDir;

struct Rip {
    folder: TempDir,
    path: PathBuf,
}

impl Rip {
    fn of(master: &Master, format: Format) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: master.write(folder.path(), format).unwrap(), folder }
    }

    fn new(format: Format) -> Self {
        Self::of(&small_disc(), format)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn track(&self, number: u8) -> PathBuf {
        self.file(&format!("Gäme 100% (Track {number}).bin"))
    }

    fn retyped(self, change: impl Fn(&str) -> String) -> Self {
        fs::write(&self.path, change(&fs::read_to_string(&self.path).unwrap())).unwrap();
        self
    }

    fn assert_whole(&self) {
        assert!(everything(&open(&self.path).unwrap()[0]) == whole(), "{}", self.path.display());
    }

    fn assert_refused(&self, cause: &str) {
        assert_refused(&self.path, cause);
    }
}

fn open(path: &Path) -> Result<Vec<Disc>, String> {
    content::open(path).map(|content| content.discs.unwrap_or_default()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    let message = open(path).unwrap_err();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

/// The table of contents, the boot program and every track's bytes.
fn everything(disc: &Disc) -> (String, Vec<u8>) {
    let sector = |frame| {
        let mut sector = [0; SECTOR_SIZE];
        assert!(disc.read(frame, &mut sector));
        sector
    };
    let bytes = disc.tracks().iter().flat_map(|track| track.start..track.end).flat_map(sector).collect();
    (format!("{:?} {:?} {}", disc.tracks(), disc.boot_program(), disc.identity()), bytes)
}

fn whole() -> (String, Vec<u8>) {
    let rip = Rip::new(Format::Cue);
    everything(&open(&rip.path).unwrap()[0])
}

#[test]
fn a_disc_is_laid_out_as_it_was_pressed() {
    let rip = Rip::new(Format::Cue);
    let disc = &open(&rip.path).unwrap()[0];
    let tracks: Vec<_> = disc.tracks().iter().map(|track| (track.session, track.start, track.end)).collect();
    assert_eq!(tracks, [(0, 150, 159), (0, 161, 170), (1, 11_570, 11_574), (1, 11_577, 11_580)]);
    let boot = &disc.boot_program().unwrap().section;
    assert_eq!((&*disc.name, boot.address, &boot.bytes[..]), ("Gäme 100%", 0x4000, &b"BOOT"[..]));
    let mastered: Vec<_> =
        small_disc().sessions.into_iter().flatten().flat_map(|track| track.bytes).collect();
    assert!(everything(disc).1 == mastered);
}

/// Debian's chdman writes no session tags.
#[test]
fn it_is_the_same_in_every_format_under_any_extension() {
    for format in Format::ALL {
        let mut rip = Rip::new(format);
        rip.assert_whole();
        fs::rename(&rip.path, rip.file("game.jag")).unwrap();
        rip.path = rip.file("game.jag");
        rip.assert_whole();
    }
}

#[test]
fn data_before_the_boot_track_stays_in_the_first_session() {
    let mut master = small_disc();
    master.sessions[0][1] = MasterTrack::data(1, b"KART");
    let rip = Rip::of(&master, Format::Chd("cdzl"));
    let sessions: Vec<_> = open(&rip.path).unwrap()[0].tracks().iter().map(|track| track.session).collect();
    assert_eq!(sessions, [0, 0, 1, 1]);
}

/// Without the tag this would be an audio CD.
#[test]
fn a_chds_session_tag_comes_before_its_track() {
    let music = small_disc().sessions.remove(0);
    let rip = Rip::of(&Master { name: "music", sessions: vec![music] }, Format::Chd("none"));
    edit(&rip.path, |bytes| {
        // An entry is a name, flags and a length, and the next entry's place.
        let link = bytes.windows(4).position(|name| name == b"CHT2").unwrap() + 8;
        let tag = [b"CHSE\x01\0\0\x0A", &bytes[link..][..8], b"SESSION:2\0"].concat();
        let end = bytes.len() as u64;
        bytes[link..][..8].copy_from_slice(&end.to_be_bytes());
        bytes.extend(tag);
    });
    rip.assert_refused("the game's boot header, which should start track 2, is lost");
}

#[test]
fn a_sheet_reads_the_same_however_it_was_typed() {
    let changes: [fn(&str) -> String; 10] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{FEFF}{text}"),
        str::to_lowercase,
        str::to_uppercase,
        |text| text.replace("  ", "\t").replace("INDEX ", "INDEX \t ").replace('\n', " \n\n"),
        |text| text.replace("FILE \"", "FILE \".\\"),
        |text| text.replace("FILE \"", "FILE \"C:\\Rips\\Jaguar\\"),
        |text| text.replace('"', "").replace(" 0", " "),
        |text| format!("CATALOG 0000000000000\nTITLE \"A game\"\n{}", text.replace("REM SESSION", "REM")),
    ];
    for change in changes {
        Rip::new(Format::Cue).retyped(change).assert_whole();
    }
    let encodings: [fn(&str) -> Vec<u8>; 2] = [
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let rip = Rip::new(Format::Cue);
        edit(&rip.path, |bytes| *bytes = encode(str::from_utf8(bytes).unwrap()));
        rip.assert_whole();
    }
}

#[test]
fn a_letter_that_is_not_utf_8_stands_for_no_plain_one() {
    let rip = Rip::new(Format::SingleBin);
    edit(&rip.path, |bytes| {
        *bytes = str::from_utf8(bytes).unwrap().chars().map(|letter| letter as u8).collect()
    });
    fs::rename(rip.file("Gäme 100%.bin"), rip.file("Game 100%.bin")).unwrap();
    rip.assert_refused("is missing");
}

#[test]
fn tracks_may_be_in_a_folder_or_byte_swapped_or_have_subcode() {
    let rip = Rip::new(Format::Cue).retyped(|text| text.replacen("FILE \"", "FILE \"tracks\\", 1));
    fs::create_dir(rip.file("Tracks")).unwrap();
    fs::rename(rip.track(1), rip.file("Tracks").join(rip.track(1).file_name().unwrap())).unwrap();
    rip.assert_whole();

    for kind in ["BINARY", "MOTOROLA"] {
        let rip = Rip::new(Format::SingleBin).retyped(|text| text.replace("BINARY", kind));
        edit(&rip.file("Gäme 100%.bin"), |bytes| bytes.chunks_mut(2).for_each(<[u8]>::reverse));
        rip.assert_whole();
    }

    let rip = Rip::new(Format::SingleBin).retyped(|text| text.replace("AUDIO", "AUDIOWITHSUB"));
    let with_subcode = |sector: &[u8]| [sector, &[0xFF; 96]].concat();
    edit(&rip.file("Gäme 100%.bin"), |bytes| {
        *bytes = bytes.chunks(SECTOR_SIZE).flat_map(with_subcode).collect()
    });
    rip.assert_whole();
}

#[test]
fn a_list_names_its_discs() {
    let rip = Rip::new(Format::Cue);
    small_disc().write(rip.folder.path(), Format::Cdi2).unwrap();
    let list = rip.file("set.M3U");
    let text = "\u{FEFF}#EXTM3U\r\n#EXTINF:0,One\r\ngäme 100%.CUE\r\n\r\n.\\Gäme 100%-v2.cdi\r\n\"Gäme 100%.cue\" | Three";
    fs::write(&list, text).unwrap();
    let names: Vec<_> = open(&list).unwrap().into_iter().map(|disc| disc.name).collect();
    assert_eq!(names, ["One", "Gäme 100%-v2", "Three"]);
    for (text, cause) in [
        ("# nothing", "it lists no disc"),
        ("set.m3u", "set.m3u: this is not a CUE sheet"),
        ("two.chd", "the file two.chd that it names is missing"),
        ("../game.cue", "outside its own folder"),
        (&"Gäme 100%.cue\n".repeat(17), "the limit is 16"),
    ] {
        fs::write(&list, text).unwrap();
        assert_refused(&list, cause);
    }
}

#[test]
fn a_faulty_sheet_gets_its_line_and_cause() {
    for (from, to, cause) in [
        ("TRACK 02", "TRACK 03", "line 7: track 2 should come next"),
        ("00:00:02", "00:00:75", "line 10: \"00:00:75\" is not a time"),
        ("AUDIO", "MODE1/2048", "line 3: a track of type \"MODE1/2048\" cannot hold"),
        ("BINARY", "MP3", "only BINARY ones can be played"),
        ("INDEX 01 00:00:02", "", "track 2 has no INDEX 01"),
        ("00:00:02", "00:09:00", "(Track 2).bin is truncated"),
        ("(Track 4)", "(Track 5)", "the file Gäme 100% (Track 5).bin that it names is missing"),
        ("FILE \"", "FILE \"..\\", "outside its own folder"),
    ] {
        Rip::new(Format::Cue).retyped(|text| text.replacen(from, to, 1)).assert_refused(cause);
    }
    Rip::new(Format::Cue).retyped(|_| String::new()).assert_refused("it lists no track");
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let (outside, rip) = (Rip::new(Format::Cue), Rip::new(Format::Cue));
    let rip = rip
        .retyped(|text| text.replacen("FILE \"", &format!("FILE \"{}/", outside.folder.path().display()), 1));
    fs::remove_file(rip.track(1)).unwrap();
    rip.assert_refused("is missing");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.track(1), rip.track(1)).unwrap();
        rip.assert_refused("outside its own folder");
    }
}

#[test]
fn a_truncated_image_is_called_that() {
    for format in [Format::Cdi3, Format::Chd("cdlz"), Format::Chd("none")] {
        let rip = Rip::new(format);
        edit(&rip.path, |bytes| bytes.truncate(bytes.len() * 9 / 10));
        rip.assert_refused("truncated");
    }
    let rip = Rip::new(Format::Cue);
    edit(&rip.track(4), |bytes| bytes.truncate(bytes.len() - 1));
    rip.assert_refused("(Track 4).bin is truncated: it ends in the middle of a sector");
}

#[test]
fn a_rip_that_has_lost_its_start_plays_unless_the_boot_header_went_too() {
    let shifted = |lost: usize, format| {
        let mut master = small_disc();
        master.sessions[1][0].bytes.rotate_left(lost);
        master.sessions[1][0].bytes.iter_mut().rev().take(lost).for_each(|byte| *byte = 0);
        Rip::of(&master, format)
    };
    for format in [Format::Cdi2, Format::Chd("cdzl")] {
        let rip = shifted(76, format);
        assert_eq!(open(&rip.path).unwrap()[0].boot_program().unwrap().section.bytes, b"BOOT");
        shifted(200, format).assert_refused("this rip is damaged: the game's boot header");
    }
    let mut master = small_disc();
    master.sessions.remove(0);
    Rip::of(&master, Format::Cue).assert_refused("the audio track that comes before the game is missing");
}

#[test]
fn what_is_no_image_or_is_past_a_limit_is_refused() {
    let rip = Rip::new(Format::Cue);
    fs::write(rip.file("game.iso"), [&[0; 0x8001][..], b"CD001"].concat()).unwrap();
    assert_refused(&rip.file("game.iso"), "an ISO image");
    assert_refused(&rip.track(3), "open its CUE");
    let resize = |path: &Path, size| File::options().write(true).open(path).unwrap().set_len(size).unwrap();
    resize(&rip.track(4), 500_000 * SECTOR_SIZE as u64);
    assert_refused(&rip.track(4), "Open its CUE sheet instead");
    rip.assert_refused("the limit is 1 GB");
    resize(&rip.path, 2 << 20);
    rip.assert_refused("the limit is 1 MB");

    let track = MasterTrack::audio(0, [[1, 1]].into_iter());
    for format in [Format::SingleBin, Format::Cdi35] {
        let of_tracks =
            |count| Rip::of(&Master { name: "many", sessions: vec![vec![track.clone(); count]] }, format);
        assert_eq!(open(&of_tracks(99).path).unwrap()[0].tracks().len(), 99);
        of_tracks(100).assert_refused("the limit is 99");
    }
}
