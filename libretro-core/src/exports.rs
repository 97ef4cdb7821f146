//! The 25 functions of `libretro.h`, whose contract is the safety condition of those that take pointers.

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::sync::LazyLock;
use std::{ptr, slice};

use libretro_rs::sys::*;
use onca_core::io::content::{self, Opened};
use onca_core::io::gdb::Stub;
use onca_core::io::textures::{Folders, News, Places};
use onca_core::{DriveNote, Region, StateError};

use crate::frontend::{Frontend, c_string};
use crate::game::{self, Game};
use crate::slot::{self, guard};
use crate::{av, discs, input, options};

#[unsafe(no_mangle)]
pub extern "C" fn retro_api_version() -> c_uint {
    RETRO_API_VERSION
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_get_system_info(info: *mut retro_system_info) {
    static VERSION: LazyLock<CString> = LazyLock::new(|| c_string(env!("CARGO_PKG_VERSION")));
    static EXTENSIONS: LazyLock<CString> = LazyLock::new(|| c_string(content::EXTENSIONS.join("|")));
    guard(|| {
        let answer = retro_system_info {
            library_name: c"Onca".as_ptr(),
            library_version: VERSION.as_ptr(),
            valid_extensions: EXTENSIONS.as_ptr(),
            // No frontend may read a whole disc. One that takes exceptions is asked to read the other files, so that
            // its soft patches work.
            need_fullpath: true,
            block_extract: false,
        };
        // SAFETY: the frontend gives room for the answer.
        unsafe { answer_in(info, answer) }
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_get_system_av_info(info: *mut retro_system_av_info) {
    // SAFETY: the frontend gives room for the answer.
    guard(|| unsafe { answer_in(info, announced().av_info()) })
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_region() -> c_uint {
    guard(|| match announced().region {
        Region::Ntsc => RETRO_REGION_NTSC,
        Region::Pal => RETRO_REGION_PAL,
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_environment(callback: retro_environment_t) {
    guard(|| {
        Frontend::update(|frontend| frontend.environment = callback);
        options::declare(&Frontend::get());
        discs::declare(&Frontend::get());
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_video_refresh(callback: retro_video_refresh_t) {
    guard(|| Frontend::update(|frontend| frontend.video = callback))
}

/// Sound goes out in batches.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_audio_sample(_callback: retro_audio_sample_t) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_audio_sample_batch(callback: retro_audio_sample_batch_t) {
    guard(|| Frontend::update(|frontend| frontend.audio = callback))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_input_poll(callback: retro_input_poll_t) {
    guard(|| Frontend::update(|frontend| frontend.input_poll = callback))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_input_state(callback: retro_input_state_t) {
    guard(|| Frontend::update(|frontend| frontend.input_state = callback))
}

/// It takes effect at the next frame. RetroArch calls this from inside other calls.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_controller_port_device(port: c_uint, device: c_uint) {
    guard(|| {
        Frontend::update(|frontend| {
            if let Some(chosen) = frontend.chosen.get_mut(port as usize) {
                *chosen = device;
            }
        });
        input::describe(&Frontend::get());
    })
}

/// Nothing is made until there is a game.
#[unsafe(no_mangle)]
pub extern "C" fn retro_init() {}

/// The library may stay in memory, and the next start must find it as new.
#[unsafe(no_mangle)]
pub extern "C" fn retro_deinit() {
    retro_unload_game();
    guard(|| Frontend::update(|frontend| frontend.chosen = input::ALL_PADS))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_load_game(info: *const retro_game_info) -> bool {
    guard(|| {
        let frontend = Frontend::get();
        // SAFETY: the frontend gives null or a whole `retro_game_info`.
        let opened =
            unsafe { game::read_content(info.as_ref()) }.inspect_err(|refusal| frontend.error(refusal));
        let Ok((Opened { content, patch }, path)) = opened else { return false };
        if let Some(patch) = patch {
            frontend.announce(format_args!("Patched with {patch}"));
        }
        if !av::choose_pixel_format(&frontend) {
            frontend.error("Onca needs a frontend that can show 32-bit (XRGB8888) pictures.");
            return false;
        }
        let options = options::read(&frontend);
        frontend.info(format_args!("Starting at ${:06X} with {options:?}", content.entry));
        let foreign_save = path.and_then(|path| game::find_save(&frontend, &path, &content));
        let textures =
            game::system_folder(&frontend).map(|system| Folders::new(Places::new(&system, &content)));
        let mut game = Game {
            foreign_save,
            textures,
            ..Game::new(content, options, game::read_boot_rom(&frontend, options))
        };
        if let Some(card) = game::find_card(&frontend) {
            game.jaguar.insert_card(Box::new(card));
        }
        game.stub =
            Stub::open(options.gdb, &mut game.jaguar).map_err(|error| frontend.error(error)).ok().flatten();
        if let Some(stub) = &game.stub {
            frontend.announce(format_args!("gdb can connect to 127.0.0.1:{}", stub.port()));
        }
        slot::replace(Some(game));
        input::declare(&frontend);
        if let Some(ram) = memory(RETRO_MEMORY_SYSTEM_RAM) {
            // SAFETY: the machine's RAM never moves.
            unsafe { frontend.map_memory(ram) };
        }
        true
    })
}

/// The core declares no subsystem.
#[unsafe(no_mangle)]
pub extern "C" fn retro_load_game_special(
    _kind: c_uint,
    _info: *const retro_game_info,
    _count: usize,
) -> bool {
    false
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_unload_game() {
    guard(|| slot::replace(None))
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_reset() {
    guard(|| {
        // A user who picks a region and restarts does both in the menu, with no frame in between.
        let frontend = Frontend::get();
        let options = options::read(&frontend);
        let boot_rom = game::read_boot_rom(&frontend, options);
        slot::running(|game| {
            game.configure(options, boot_rom);
            game.jaguar.reset();
        });
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_run() {
    guard(|| {
        let frontend = Frontend::get();
        if let Some(options) = options::changed(&frontend) {
            let boot_rom = game::read_boot_rom(&frontend, options);
            slot::running(|game| game.configure(options, boot_rom));
        }
        match slot::running(Game::import_save).flatten() {
            Some(Ok(name)) => frontend.announce(format_args!("Imported the save {name}")),
            Some(Err(error)) => frontend
                .error(format_args!("{error}. To try again, close the game and delete its .srm file.")),
            None => {}
        }
        let textures = slot::running(|game| Some(game.textures.as_mut()?.serve(&mut game.jaguar)));
        for news in textures.flatten().unwrap_or_default() {
            match news {
                News::Loaded { .. } => frontend.announce(news),
                _ => frontend.error(news),
            }
        }
        let controls = input::read(&frontend);
        let frame = slot::running(|game| game.run_frame(input::devices(&frontend), &controls)).flatten();
        let has_run = frame.is_some();
        match frame {
            // SAFETY: a frontend does not run, load or unload from inside a callback.
            Some(frame) => unsafe { frame.present(&frontend) },
            None => av::repeat_picture(&frontend, announced()),
        }
        for note in slot::running(|game| game.jaguar.take_notes()).into_iter().flatten() {
            match note {
                DriveNote::Debug(text) => frontend.info(text),
                DriveNote::Fault(fault) => frontend.error(fault),
            }
        }
        let text = slot::running(|game| game.jaguar.take_console_text()).unwrap_or_default();
        text.lines().for_each(|line| frontend.info(line));
        if has_run && let Some(crash) = slot::running(|game| game.watchdog.check(&mut game.jaguar)).flatten()
        {
            frontend.error(crash);
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_serialize_size() -> usize {
    guard(|| slot::running(|game| game.jaguar.state_size()).unwrap_or(0))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    guard(|| {
        let out = match data.is_null() {
            true => &mut [],
            // SAFETY: the frontend lends `size` bytes, which are only written.
            false => unsafe { slice::from_raw_parts_mut(data.cast(), size) },
        };
        on_state("save", |game| game.jaguar.save_state(out))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    guard(|| {
        let state = match data.is_null() {
            true => &[],
            // SAFETY: the frontend lends `size` bytes.
            false => unsafe { slice::from_raw_parts(data.cast(), size) },
        };
        let speeds = || slot::running(|game| game.jaguar.speeds());
        let (before, loaded) = (speeds(), on_state("load", |game| game.jaguar.load_state(state)));
        if speeds() != before {
            Frontend::get().announce(onca_core::options::STATES_OWN_SPEEDS);
        }
        loaded
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_cheat_reset() {
    guard(|| _ = slot::running(|game| game.cheats.clear()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_cheat_set(index: c_uint, enabled: bool, code: *const c_char) {
    guard(|| {
        slot::running(|game| game.cheats.remove(&index));
        // SAFETY: a code that is not null is a C string.
        let code = if code.is_null() { c"" } else { unsafe { CStr::from_ptr(code) } };
        // A cheat that RetroArch applies itself, to the RAM that it was shown, has an empty code.
        if enabled && !code.is_empty() {
            match code.to_string_lossy().parse() {
                Ok(cheat) => _ = slot::running(|game| game.cheats.insert(index, cheat)),
                Err(error) => Frontend::get().error(format_args!("Cheat #{index} is off: {error}")),
            }
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_data(id: c_uint) -> *mut c_void {
    guard(|| memory(id).map_or(ptr::null_mut(), <*mut [u8]>::cast))
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_size(id: c_uint) -> usize {
    guard(|| memory(id).map_or(0, <*mut [u8]>::len))
}

fn announced() -> av::Format {
    slot::loaded(|game| game.announced).unwrap_or_default()
}

fn memory(id: c_uint) -> Option<*mut [u8]> {
    slot::loaded(|game| game.memory(id))?
}

/// Saves or loads a state, and tells the user why if that is refused.
fn on_state(verb: &str, work: impl FnOnce(&mut Game) -> Result<(), StateError>) -> bool {
    let complain = |error: &StateError| Frontend::get().error(format_args!("Cannot {verb}: {error}"));
    slot::running(work).is_some_and(|result| result.inspect_err(complain).is_ok())
}

/// # Safety
/// `place` is null, or has room for a `T`.
unsafe fn answer_in<T>(place: *mut T, answer: T) {
    if !place.is_null() {
        // SAFETY: the caller vouches for the room.
        unsafe { place.write(answer) };
    }
}
