//! A loaded game: the console, and what the core keeps beside it.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_uint};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{ptr, slice};

use libretro_rs::sys::*;
use onca_core::cheats::Cheat;
use onca_core::controls::PORTS;
use onca_core::debug::Watchdog;
use onca_core::io::boot_rom;
use onca_core::io::card::{self, CardFolder};
use onca_core::io::content::{self, Opened};
use onca_core::io::gdb::Stub;
use onca_core::io::saves::{self, ImportError, Imported};
use onca_core::io::textures::Folders;
use onca_core::{BootRom, Content, Controls, Device, Jaguar, Options, Outcome};

use crate::av::{Format, Frame};
use crate::discs::Changer;
use crate::frontend::Frontend;

/// How much of a frame's time gdb may have while the game is halted.
const GDB_TURN: Duration = Duration::from_millis(12);

pub struct Game {
    pub jaguar: Jaguar,
    /// The enabled cheats, by their place in the frontend's list.
    pub cheats: BTreeMap<c_uint, Cheat>,
    /// What the frontend was last told.
    pub announced: Format,
    /// Another emulator's save, until the first frame. Only then has the frontend loaded its own, if it has one.
    pub foreign_save: Option<Result<Imported, ImportError>>,
    pub discs: Changer,
    /// If the frontend has a system folder.
    pub textures: Option<Folders>,
    pub stub: Option<Stub>,
    pub watchdog: Watchdog,
}

impl Game {
    pub fn new(content: Content, options: Options, boot_rom: BootRom) -> Self {
        let mut discs = Changer::new(&content);
        let mut jaguar = Jaguar::with_boot_rom(content, options, boot_rom);
        discs.resume(&mut jaguar);
        Self {
            announced: Format::of(&jaguar),
            cheats: BTreeMap::new(),
            foreign_save: None,
            textures: None,
            jaguar,
            discs,
            stub: None,
            watchdog: Watchdog::default(),
        }
    }

    pub fn configure(&mut self, options: Options, boot_rom: BootRom) {
        self.jaguar.set_options(options);
        self.jaguar.set_boot_rom(boot_rom);
    }

    /// Takes the foreign save if the game has none of its own, and gives its name.
    pub fn import_save(&mut self) -> Option<Result<String, ImportError>> {
        let found = self.foreign_save.take().filter(|_| saves::is_blank(self.jaguar.save_ram()))?;
        Some(found.map(|save| {
            save.put_in(self.jaguar.save_ram_mut());
            save.name
        }))
    }

    /// There is no frame while gdb has the game halted.
    pub fn run_frame(&mut self, devices: [Device; PORTS], controls: &[Controls]) -> Option<Frame> {
        // What is done to a halted machine is undone as it goes on, and gdb would see it meanwhile.
        if self.jaguar.stop().is_none() {
            self.jaguar.plug(devices);
            for (player, controls) in controls.iter().enumerate() {
                self.jaguar.set_controls(player, controls);
            }
            for cheat in self.cheats.values() {
                cheat.apply(self.jaguar.ram_mut());
            }
        }
        let deadline = Instant::now() + GDB_TURN;
        loop {
            let has_acted = self.stub.as_mut().is_some_and(|stub| stub.serve(&mut self.jaguar, deadline));
            let was_halted = self.jaguar.stop().is_some();
            if self.jaguar.run_frame() == Outcome::Done {
                return Some(Frame::of(&self.jaguar, &mut self.announced));
            }
            if was_halted && !has_acted || Instant::now() >= deadline {
                return None;
            }
        }
    }

    /// The memory that the frontend knows as `id`. It stays where it is until the game is unloaded.
    pub fn memory(&mut self, id: c_uint) -> Option<*mut [u8]> {
        match id {
            RETRO_MEMORY_SAVE_RAM => Some(ptr::from_mut(self.jaguar.save_ram_mut())),
            RETRO_MEMORY_SYSTEM_RAM => Some(ptr::from_mut(self.jaguar.ram_mut())),
            _ => None,
        }
    }
}

/// Recognises what the frontend handed over, or gives the message that says why not.
///
/// # Safety
/// `info.path` is null or a C string, and `info.data` is null or `info.size` bytes.
pub unsafe fn read_content(info: Option<&retro_game_info>) -> Result<(Opened, Option<PathBuf>), String> {
    let info = info.filter(|info| !(info.path.is_null() && info.data.is_null()));
    let info = info.ok_or("Onca needs a cartridge or a program to load.")?;
    // SAFETY: the caller vouches for the path.
    let path = (!info.path.is_null()).then(|| path_of(unsafe { CStr::from_ptr(info.path) }));
    // SAFETY: the caller vouches for the data.
    let data = (!info.data.is_null()).then(|| unsafe { slice::from_raw_parts(info.data.cast(), info.size) });
    let content = match &path {
        Some(path) => content::open_loaded(path, data),
        None => content::recognise(data.unwrap_or_default()).map(|content| Opened { content, patch: None }),
    };
    let content = content.map_err(|error| match path.as_ref().and_then(|path| path.file_name()) {
        Some(name) => format!("Cannot load {}: {error}", name.display()),
        None => format!("Cannot load the game: {error}"),
    });
    Ok((content?, path))
}

/// Looks beside the game and in the frontend's folder of saves. A `.srm` file is the frontend's own business.
pub fn find_save(
    frontend: &Frontend,
    game: &Path,
    content: &Content,
) -> Option<Result<Imported, ImportError>> {
    let extensions: Vec<_> =
        saves::EXTENSIONS.iter().copied().filter(|&extension| extension != "srm").collect();
    let folder = folder(frontend, RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY);
    saves::find(&content::namesake(game), content, folder.as_deref(), &extensions)
}

/// The boot ROM that the user chose, or else a message and the built-in one.
pub fn read_boot_rom(frontend: &Frontend, options: Options) -> BootRom {
    let found = boot_rom::find(system_folder(frontend).as_deref(), options);
    found.errors.iter().for_each(|error| frontend.error(error));
    found.boot_rom
}

/// The GameDrive's card, if the user has made a folder for it.
pub fn find_card(frontend: &Frontend) -> Option<CardFolder> {
    CardFolder::new(&system_folder(frontend)?.join(card::FOLDER_NAME)).ok()
}

pub fn system_folder(frontend: &Frontend) -> Option<PathBuf> {
    folder(frontend, RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY)
}

/// `command` is one of those that ask for a directory.
fn folder(frontend: &Frontend, command: c_uint) -> Option<PathBuf> {
    // SAFETY: the command fills in a pointer.
    let folder = unsafe { frontend.ask(command, ptr::null::<c_char>()) };
    // SAFETY: a pointer that is not null is a C string.
    folder.filter(|text| !text.is_null()).map(|text| path_of(unsafe { CStr::from_ptr(text) }))
}

/// A Unix path is any bytes.
#[cfg(unix)]
pub fn path_of(text: &CStr) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(text.to_bytes()).into()
}

/// Elsewhere libretro's paths are UTF-8.
#[cfg(not(unix))]
pub fn path_of(text: &CStr) -> PathBuf {
    text.to_string_lossy().into_owned().into()
}
