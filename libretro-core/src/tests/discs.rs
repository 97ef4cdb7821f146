//! Discs, by path and through disk control.

use std::ffi::{CStr, CString, c_uint};
use std::path::Path;
use std::{fs, ptr};

use libretro_rs::sys::*;
use onca_core::cd::SAVE_SIZE;
use onca_test_roms::{CD_SWITCH, Format, audio_disc};
use tempfile::TempDir;

use super::host::{Host, Record, record};

/// The number of sessions, in the BIOS's table of contents.
const SESSIONS: usize = 0x2C04;

fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_encoded_bytes()).unwrap()
}

/// A list of a game that asks for another disc, and an audio CD.
fn started() -> (Host, retro_disk_control_ext_callback, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    CD_SWITCH.master().unwrap().master.write(folder.path(), Format::Cue).unwrap();
    audio_disc().write(folder.path(), Format::Cdi3).unwrap();
    fs::write(folder.path().join("set.m3u"), "cd_switch.cue\naudio-v3.cdi|Music\n").unwrap();
    let host = Host::start(Record::default());
    (host, record(|record| record.disk_control).unwrap(), folder)
}

fn load(host: &Host, folder: &TempDir) {
    assert!(
        host.load(Some(c_path(&folder.path().join("set.m3u")).as_bytes()), None),
        "{:?}",
        host.messages()
    );
}

fn text(get: retro_get_image_label_t, index: c_uint) -> Option<String> {
    let mut out = [0xFF_u8; 256];
    // SAFETY: the pointer and the size are of one array.
    let is_known = unsafe { get.unwrap()(index, out.as_mut_ptr().cast(), 256) };
    is_known.then(|| CStr::from_bytes_until_nul(&out).unwrap().to_str().unwrap().to_owned())
}

#[test]
fn discs_are_changed_in_the_frontends_menu() {
    let (mut host, control, folder) = started();
    assert_eq!(record(|record| record.by_data.clone()), "j64|jag|rom|abs|cof|bin|prg|elf|zip|7z");
    load(&host, &folder);
    assert_eq!(host.memory(RETRO_MEMORY_SAVE_RAM).len(), SAVE_SIZE);
    let labels = [0, 1, 2].map(|index| text(control.get_image_label, index));
    assert_eq!(labels, [Some("cd_switch".into()), Some("Music".into()), None]);
    host.run(5);
    let before = host.state();
    // SAFETY: these take no pointers.
    unsafe {
        assert!(!control.set_image_index.unwrap()(1));
        assert!(control.set_eject_state.unwrap()(true) && control.get_eject_state.unwrap()());
        assert!(control.set_image_index.unwrap()(1) && control.set_eject_state.unwrap()(false));
        host.run(60);
        assert_eq!(host.memory(RETRO_MEMORY_SYSTEM_RAM)[SESSIONS], 1);
        assert_eq!(host.memory(RETRO_MEMORY_SYSTEM_RAM)[0x4000..][..12], *b"DONE\0\0\0\x07\0\0\0\0");
        assert_eq!(control.get_image_index.unwrap()(), 1);
        assert!(host.restore(&before));
        assert_eq!(control.get_image_index.unwrap()(), 0);
    }
}

#[test]
fn a_disc_is_added_refused_or_removed() {
    let (host, control, folder) = started();
    load(&host, &folder);
    let replace = |name: &str| {
        let path = c_path(&folder.path().join(name));
        let info = retro_game_info { path: path.as_ptr(), data: ptr::null(), size: 0, meta: ptr::null() };
        // SAFETY: the path outlives the call.
        unsafe { control.replace_image_index.unwrap()(2, &info) }
    };
    assert!(!replace("audio-v3.cdi"));
    // SAFETY: the only pointer may be null.
    unsafe {
        assert!(control.add_image_index.unwrap()());
        assert!(!replace("set.m3u"));
        assert!(host.messages()[0].ends_with("this is not a CUE sheet, a CDI image or a CHD image"));
        assert!(replace("audio-v3.cdi"));
        assert!(control.replace_image_index.unwrap()(1, ptr::null()));
        assert_eq!(control.get_num_images.unwrap()(), 2);
    }
    assert_eq!(text(control.get_image_label, 1).unwrap(), "audio-v3");
}

#[test]
fn a_list_resumes_at_the_disc_that_was_in_use() {
    let (mut host, control, folder) = started();
    load(&host, &folder);
    let path = CString::new(text(control.get_image_path, 1).unwrap()).unwrap();
    for (path, sessions) in [(&*path, 1), (c"a disc that has left the list", 2)] {
        // SAFETY: the path is a C string.
        assert!(unsafe { control.set_initial_image.unwrap()(1, path.as_ptr()) });
        load(&host, &folder);
        assert_eq!(host.memory(RETRO_MEMORY_SYSTEM_RAM)[SESSIONS], sessions);
    }
}

#[test]
fn a_frontend_that_has_read_the_sheet_itself_still_gets_the_disc() {
    let (host, _, folder) = started();
    let path = folder.path().join("cd_switch.cue");
    assert!(host.load(Some(c_path(&path).as_bytes()), Some(&fs::read(path).unwrap())));
}
