//! Disc images. They are opened from a folder, so each input is written there beside the rest of a good rip.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use onca_core::bus::map::RAM_SIZE;
use onca_core::cd::SECTOR_SIZE;
use onca_core::io::disc::{self, MAX_TRACKS};
use onca_test_roms::{Format, Master, MasterTrack, small_disc};
use tempfile::TempDir;

use crate::Target;

/// CUE sheets and m3u lists.
pub const SHEET: Target = Target {
    seeds: || {
        let list = "#EXTINF:0,One\nsmall.cue\n.\\SMALL-V2.CDI | Two\n";
        RIPS.with(|rips| vec![rips.read(Format::Cue), rips.read(Format::SingleBin), list.into()])
    },
    check: |text| RIPS.with(|rips| rips.try_as("input.cue", text) | rips.try_as("input.m3u", text)),
};

/// The table at a CDI image's end.
pub const CDI: Target = Target {
    seeds: || {
        let formats = [Format::Cdi2, Format::Cdi3, Format::Cdi35];
        RIPS.with(|rips| formats.map(|format| rips.read(format).split_off(rips.cdi_tracks as usize)).into())
    },
    check: |table| {
        RIPS.with(|rips| {
            let mut image = File::options().write(true).open(&rips.cdi).unwrap();
            image.set_len(rips.cdi_tracks).and_then(|()| image.seek(SeekFrom::End(0))).unwrap();
            image.write_all(table).unwrap();
            is_sound(&rips.cdi)
        })
    },
};

/// Silence takes no room even with no codec, which leaves an image that is all header and has no checksums.
pub const CHD: Target = Target {
    seeds: || {
        let track = MasterTrack::audio(0, [[0, 0]].into_iter());
        let silent = Master { name: "silent", sessions: vec![vec![track; 2]] };
        RIPS.with(|rips| {
            let plain = fs::read(silent.write(rips.folder.path(), Format::Chd("none")).unwrap()).unwrap();
            ["cdlz", "cdzl", "cdfl"]
                .map(|codec| rips.read(Format::Chd(codec)))
                .into_iter()
                .chain([plain])
                .collect()
        })
    },
    check: |image| RIPS.with(|rips| rips.try_as("input.chd", image)),
};

/// The start of a game's first track, in a rip that does not say where its second session is.
pub const BOOT_TRACK: Target = Target {
    seeds: || vec![small_disc().sessions[1][0].bytes[..120].to_vec()],
    check: |start| {
        const SHEET: &str = "FILE \"small (Track 1).bin\"\nTRACK 1 AUDIO\nINDEX 1 0:0:0\n\
                             FILE boot.bin\nTRACK 2 AUDIO\nINDEX 1 0:0:0";
        let mut track = start.to_vec();
        track.resize((start.len() + 1).next_multiple_of(SECTOR_SIZE), 0);
        RIPS.with(|rips| {
            fs::write(rips.folder.path().join("boot.bin"), track).unwrap();
            rips.try_as("boot.cue", SHEET.as_bytes())
        })
    },
};

thread_local!(pub(crate) static RIPS: Rips = Rips::new());

pub(crate) struct Rips {
    pub folder: TempDir,
    /// An image whose table can be replaced, and the size of what comes before that.
    cdi: PathBuf,
    cdi_tracks: u64,
}

impl Rips {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [.., cdi] = [Format::Cue, Format::SingleBin, Format::Cdi2, Format::Cdi35]
            .map(|format| small().write(folder.path(), format).unwrap());
        let cdi = fs::rename(cdi, folder.path().join("input.cdi"))
            .map(|()| folder.path().join("input.cdi"))
            .unwrap();
        let size = fs::metadata(&cdi).unwrap().len();
        Self { folder, cdi, cdi_tracks: size - size % SECTOR_SIZE as u64 }
    }

    fn read(&self, format: Format) -> Vec<u8> {
        fs::read(small().write(self.folder.path(), format).unwrap()).unwrap()
    }

    fn try_as(&self, name: &str, bytes: &[u8]) -> bool {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        is_sound(&path)
    }
}

fn small() -> Master {
    Master { name: "small", ..small_disc() }
}

/// Whatever is accepted has its tracks in order and can be read, and whatever is refused has a message that is safe
/// to print.
fn is_sound(path: &Path) -> bool {
    let discs = disc::open_list(path);
    let discs =
        discs.inspect_err(|error| assert!(!error.to_string().contains(char::is_control), "{error:?}"));
    for disc in discs.iter().flatten() {
        let tracks = disc.tracks();
        assert!((1..=MAX_TRACKS).contains(&tracks.len()));
        assert!(tracks.iter().flat_map(|track| [track.pause, track.start, track.end]).is_sorted());
        let boot = disc.boot_program().map(|boot| &boot.section);
        assert!(boot.is_none_or(|boot| boot.address as usize + boot.bytes.len() <= RAM_SIZE));
        for frame in [tracks[0].start, disc.end() - 1] {
            disc.read(frame, &mut [0; SECTOR_SIZE]);
        }
    }
    discs.is_ok()
}
