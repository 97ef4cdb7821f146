//! Disk control: the frontend's list of discs, and the CD unit's lid.

use std::ffi::{CStr, c_char, c_uint};
use std::path::PathBuf;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use libretro_rs::sys::*;
use onca_core::cd::Disc;
use onca_core::io::{content, disc};
use onca_core::{Content, Jaguar};

use crate::frontend::{Frontend, c_string};
use crate::game::{Game, path_of};
use crate::slot::{self, guard};

/// The disc that was in the drive when the game was last closed. The frontend names it just before loading.
static RESUMED: Mutex<Option<(usize, PathBuf)>> = Mutex::new(None);

pub struct Changer {
    /// The frontend adds an empty place first, and then fills it.
    places: Vec<Option<Disc>>,
    /// What goes in when the lid closes. Past the list's end is no disc.
    chosen: usize,
}

impl Changer {
    pub fn new(content: &Content) -> Self {
        Self { places: content.discs.iter().flatten().cloned().map(Some).collect(), chosen: 0 }
    }

    pub fn resume(&mut self, jaguar: &mut Jaguar) {
        let resumed = RESUMED.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some((place, path)) = resumed else { return };
        if let Some(disc) = self.disc(place).filter(|disc| place > 0 && disc.path == path) {
            jaguar.close_lid(Some(disc.clone()));
            jaguar.reset();
            self.chosen = place;
        }
    }

    fn disc(&self, place: usize) -> Option<&Disc> {
        self.places.get(place)?.as_ref()
    }

    /// A state can have put another disc in the drive.
    fn follow(&mut self, jaguar: &Jaguar) {
        if !jaguar.lid_is_open() && self.disc(self.chosen) != jaguar.disc() {
            let holds_it = |place: &Option<Disc>| place.as_ref() == jaguar.disc();
            self.chosen = self.places.iter().position(holds_it).unwrap_or(self.places.len());
        }
    }
}

pub fn declare(frontend: &Frontend) {
    let mut small = content::EXTENSIONS.to_vec();
    small.retain(|extension| !disc::EXTENSIONS.contains(extension));
    let extensions = c_string(small.join("|"));
    let kind = |extensions| retro_system_content_info_override {
        extensions,
        need_fullpath: false,
        persistent_data: false,
    };
    let control = retro_disk_control_ext_callback {
        set_eject_state: Some(set_eject_state),
        get_eject_state: Some(get_eject_state),
        get_image_index: Some(get_image_index),
        set_image_index: Some(set_image_index),
        get_num_images: Some(get_num_images),
        replace_image_index: Some(replace_image_index),
        add_image_index: Some(add_image_index),
        set_initial_image: Some(set_initial_image),
        get_image_path: Some(get_image_path),
        get_image_label: Some(get_image_label),
    };
    // SAFETY: the list ends with a null, and the frontend copies it. The old interface is the new one's start.
    unsafe {
        frontend.tell(
            RETRO_ENVIRONMENT_SET_CONTENT_INFO_OVERRIDE,
            [kind(extensions.as_ptr()), kind(ptr::null())],
        );
        if !frontend.tell(RETRO_ENVIRONMENT_SET_DISK_CONTROL_EXT_INTERFACE, control) {
            frontend.tell(RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE, control);
        }
    }
}

/// With no CD unit the answer is false, or zero.
fn with_unit<T: Default>(work: impl FnOnce(&mut Jaguar, &mut Changer) -> T) -> T {
    let on_game = |Game { jaguar, discs, .. }: &mut Game| {
        discs.follow(jaguar);
        jaguar.has_cd_unit().then(|| work(jaguar, discs))
    };
    guard(|| slot::running(on_game).flatten().unwrap_or_default())
}

extern "C" fn set_eject_state(ejected: bool) -> bool {
    with_unit(|jaguar, discs| {
        match ejected {
            true => jaguar.open_lid(),
            false => _ = jaguar.close_lid(discs.disc(discs.chosen).cloned()),
        }
        true
    })
}

extern "C" fn get_eject_state() -> bool {
    with_unit(|jaguar, _| jaguar.lid_is_open())
}

extern "C" fn get_image_index() -> c_uint {
    with_unit(|_, discs| discs.chosen as c_uint)
}

extern "C" fn set_image_index(index: c_uint) -> bool {
    with_unit(|jaguar, discs| {
        if jaguar.lid_is_open() {
            discs.chosen = index as usize;
        }
        jaguar.lid_is_open()
    })
}

extern "C" fn get_num_images() -> c_uint {
    with_unit(|_, discs| discs.places.len() as c_uint)
}

extern "C" fn add_image_index() -> bool {
    with_unit(|_, discs| {
        discs.places.push(None);
        true
    })
}

/// With no `info`, the place is removed.
unsafe extern "C" fn replace_image_index(index: c_uint, info: *const retro_game_info) -> bool {
    guard(|| {
        // SAFETY: the frontend gives null or a whole `retro_game_info`, whose path is null or a C string.
        let path = unsafe { info.as_ref().map(|info| path_at(info.path).unwrap_or_default()) };
        let complain = |path: &PathBuf, error: &_| {
            Frontend::get().error(format_args!("Cannot load {}: {error}", path.display()));
        };
        let opened = path.map(|path| disc::open(&path).inspect_err(|error| complain(&path, error)));
        let (Ok(disc), place) = (opened.transpose(), index as usize) else { return false };
        with_unit(|jaguar, discs| {
            match disc {
                _ if place >= discs.places.len() => return false,
                Some(disc) => jaguar.add_disc(discs.places[place].insert(disc).clone()),
                None => {
                    discs.places.remove(place);
                    discs.chosen -= usize::from(discs.chosen > place);
                }
            }
            true
        })
    })
}

unsafe extern "C" fn set_initial_image(index: c_uint, path: *const c_char) -> bool {
    guard(|| {
        // SAFETY: the frontend gives null or a C string.
        let resumed = unsafe { path_at(path) }.map(|path| (index as usize, path));
        *RESUMED.lock().unwrap_or_else(PoisonError::into_inner) = resumed;
        true
    })
}

unsafe extern "C" fn get_image_path(index: c_uint, out: *mut c_char, room: usize) -> bool {
    // SAFETY: the frontend lends `room` bytes.
    unsafe { describe(index, out, room, |disc| disc.path.as_os_str().as_encoded_bytes()) }
}

unsafe extern "C" fn get_image_label(index: c_uint, out: *mut c_char, room: usize) -> bool {
    // SAFETY: the frontend lends `room` bytes.
    unsafe { describe(index, out, room, |disc| disc.name.as_bytes()) }
}

/// # Safety
/// `out` is null, or has `room` bytes.
unsafe fn describe(index: c_uint, out: *mut c_char, room: usize, text: fn(&Disc) -> &[u8]) -> bool {
    let text = with_unit(|_, discs| Some(discs.disc(index as usize).map(|disc| text(disc).to_vec())));
    // With no CD unit it is empty. If that failed, RetroArch would show an error about discs for every cartridge.
    let text = text.unwrap_or(Some(Vec::new())).filter(|text| text.len() < room && !out.is_null());
    let Some(mut text) = text else { return false };
    text.push(0);
    // SAFETY: the text and its terminator fit.
    unsafe { out.copy_from(text.as_ptr().cast(), text.len()) };
    true
}

/// # Safety
/// `text` is null or a C string.
unsafe fn path_at(text: *const c_char) -> Option<PathBuf> {
    // SAFETY: the caller vouches for it.
    (!text.is_null()).then(|| path_of(unsafe { CStr::from_ptr(text) }))
}
