//! A frontend for the tests. It knows the core only by its exports, and notes all that it is told.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{mem, ptr, slice};

use libretro_rs::sys::*;

use crate::exports as abi;

#[derive(Default)]
pub struct Record {
    /// Behave as an old frontend: no options v2, no extended messages, no input bitmasks.
    pub old: bool,
    pub variables: Vec<(&'static CStr, &'static CStr)>,
    pub system_folder: Option<&'static CStr>,
    pub variables_changed: bool,
    pub pads: [u16; 2],
    pub keys: Vec<retro_key>,
    /// Any other input that is not zero: its port, device, index and id, then its value.
    pub inputs: Vec<([c_uint; 4], i16)>,

    pub options: Vec<String>,
    pub descriptors: Vec<(c_uint, c_uint)>,
    pub messages: Vec<String>,
    pub disk_control: Option<retro_disk_control_ext_callback>,
    /// The extensions of the files that the core wants read for it.
    pub by_data: String,
    pub memory_map: Vec<retro_memory_descriptor>,
    pub new_rates: Vec<retro_system_timing>,
    pub new_sizes: Vec<(c_uint, c_uint)>,
    pub pixels: Vec<u32>,
    pub repeated_pictures: usize,
    /// Since the last poll.
    pub sound: Vec<[i16; 2]>,
}

thread_local! {
    static RECORD: RefCell<Record> = RefCell::default();
}

pub fn record<T>(work: impl FnOnce(&mut Record) -> T) -> T {
    RECORD.with_borrow_mut(work)
}

/// The core, started. There is one to a process, so tests take turns.
pub struct Host(#[expect(unused, reason = "held, not read")] MutexGuard<'static, ()>);

impl Host {
    pub fn start(settings: Record) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let host = Self(TURN.lock().unwrap_or_else(PoisonError::into_inner));
        RECORD.set(settings);
        // SAFETY: the callbacks below keep to `libretro.h`.
        unsafe {
            abi::retro_set_environment(Some(environment));
            abi::retro_set_video_refresh(Some(video));
            abi::retro_set_audio_sample_batch(Some(audio));
            abi::retro_set_input_poll(Some(poll));
            abi::retro_set_input_state(Some(input));
        }
        abi::retro_init();
        host
    }

    pub fn playing(content: &[u8]) -> Self {
        let host = Self::start(Record::default());
        assert!(host.load(None, Some(content)), "{:?}", host.messages());
        host
    }

    pub fn load(&self, path: Option<&[u8]>, data: Option<&[u8]>) -> bool {
        let path = path.map(|path| CString::new(path).unwrap());
        let info = retro_game_info {
            path: path.as_deref().map_or(ptr::null(), CStr::as_ptr),
            data: data.map_or(ptr::null(), |data| data.as_ptr().cast()),
            size: data.map_or(0, <[u8]>::len),
            meta: ptr::null(),
        };
        // SAFETY: every pointer is null or outlives the call.
        unsafe { abi::retro_load_game(&info) }
    }

    pub fn run(&self, frames: usize) {
        (0..frames).for_each(|_| abi::retro_run());
    }

    pub fn memory(&mut self, id: c_uint) -> &mut [u8] {
        let data = abi::retro_get_memory_data(id);
        assert!(!data.is_null());
        // SAFETY: the core gave both, and the borrow of the host keeps the core from running meanwhile.
        unsafe { slice::from_raw_parts_mut(data.cast(), abi::retro_get_memory_size(id)) }
    }

    pub fn save(&self, out: &mut [u8]) -> bool {
        // SAFETY: the pointer and the size are of one slice.
        unsafe { abi::retro_serialize(out.as_mut_ptr().cast(), out.len()) }
    }

    pub fn state(&self) -> Vec<u8> {
        let mut state = vec![0; abi::retro_serialize_size()];
        assert!(self.save(&mut state));
        state
    }

    pub fn restore(&self, state: &[u8]) -> bool {
        // SAFETY: the pointer and the size are of one slice.
        unsafe { abi::retro_unserialize(state.as_ptr().cast(), state.len()) }
    }

    pub fn cheat(&self, index: c_uint, enabled: bool, code: &CStr) {
        // SAFETY: the code is a C string.
        unsafe { abi::retro_cheat_set(index, enabled, code.as_ptr()) }
    }

    /// The messages shown since the last call.
    pub fn messages(&self) -> Vec<String> {
        record(|record| mem::take(&mut record.messages))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        abi::retro_deinit();
    }
}

/// The name, the version and the extensions.
pub fn system_info() -> [String; 3] {
    let mut info = mem::MaybeUninit::uninit();
    // SAFETY: the core fills the whole structure in, with C strings.
    unsafe {
        abi::retro_get_system_info(info.as_mut_ptr());
        let info: retro_system_info = info.assume_init();
        [info.library_name, info.library_version, info.valid_extensions].map(|string| text(string))
    }
}

pub fn av_info() -> retro_system_av_info {
    let mut info = mem::MaybeUninit::uninit();
    // SAFETY: the core fills the whole structure in.
    unsafe {
        abi::retro_get_system_av_info(info.as_mut_ptr());
        info.assume_init()
    }
}

unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller has a C string.
    unsafe { CStr::from_ptr(string) }.to_str().unwrap().to_owned()
}

/// The items of a list that ends at the first whose `name` is null.
unsafe fn list<T: Copy>(first: *const T, name: fn(&T) -> *const c_char) -> impl Iterator<Item = T> {
    // SAFETY: the caller has a list with such an end, and nothing past it is read.
    (0..).map(move |place| unsafe { *first.add(place) }).take_while(move |item| !name(item).is_null())
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    // RetroArch calls back in from these, which would hang a core that held a lock.
    if matches!(command, RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO | RETRO_ENVIRONMENT_SET_MEMORY_MAPS) {
        abi::retro_get_memory_size(RETRO_MEMORY_SYSTEM_RAM);
        abi::retro_set_controller_port_device(7, RETRO_DEVICE_JOYPAD);
    }
    // SAFETY: each arm uses the type that `libretro.h` gives for its command.
    record(|record| unsafe {
        match command {
            RETRO_ENVIRONMENT_GET_CAN_DUPE => *data.cast() = true,
            RETRO_ENVIRONMENT_SET_PIXEL_FORMAT => {
                return *data.cast::<c_uint>() == retro_pixel_format_RETRO_PIXEL_FORMAT_XRGB8888;
            }
            RETRO_ENVIRONMENT_GET_INPUT_BITMASKS => return !record.old,
            RETRO_ENVIRONMENT_GET_CORE_OPTIONS_VERSION if !record.old => *data.cast::<c_uint>() = 2,
            RETRO_ENVIRONMENT_GET_MESSAGE_INTERFACE_VERSION if !record.old => *data.cast::<c_uint>() = 1,
            RETRO_ENVIRONMENT_SET_MESSAGE => record.messages.push(text((*data.cast::<retro_message>()).msg)),
            RETRO_ENVIRONMENT_SET_MESSAGE_EXT if !record.old => {
                record.messages.push(text((*data.cast::<retro_message_ext>()).msg));
            }
            RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2 if !record.old => {
                for option in list((*data.cast::<retro_core_options_v2>()).definitions, |option| option.key) {
                    let choices = list(option.values.as_ptr(), |choice| choice.value);
                    let choices: Vec<_> = choices.map(|c| [text(c.value), text(c.label)].join("=")).collect();
                    let [key, label, default] =
                        [option.key, option.desc, option.default_value].map(|s| text(s));
                    record.options.push(format!("{key}: {label} [{default}] {}", choices.join(", ")));
                }
            }
            RETRO_ENVIRONMENT_SET_VARIABLES => {
                let variables = list(data.cast::<retro_variable>(), |variable| variable.key);
                record.options.extend(variables.map(|v| [text(v.key), text(v.value)].join(": ")));
            }
            RETRO_ENVIRONMENT_GET_VARIABLE => {
                let variable = &mut *data.cast::<retro_variable>();
                let found = record.variables.iter().find(|(key, _)| *key == CStr::from_ptr(variable.key));
                variable.value = found.map_or(ptr::null(), |(_, value)| value.as_ptr());
            }
            RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY => {
                *data.cast() = record.system_folder.map_or(ptr::null(), CStr::as_ptr)
            }
            RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE => *data.cast() = mem::take(&mut record.variables_changed),
            RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS => {
                let descriptors = list(data.cast::<retro_input_descriptor>(), |input| input.description);
                record.descriptors = descriptors.map(|input| (input.port, input.id)).collect();
            }
            RETRO_ENVIRONMENT_SET_MEMORY_MAPS => {
                let map = *data.cast::<retro_memory_map>();
                record.memory_map =
                    slice::from_raw_parts(map.descriptors, map.num_descriptors as usize).to_vec();
            }
            RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO => {
                record.new_rates.push((*data.cast::<retro_system_av_info>()).timing);
            }
            RETRO_ENVIRONMENT_SET_DISK_CONTROL_EXT_INTERFACE if !record.old => {
                record.disk_control = Some(*data.cast());
            }
            RETRO_ENVIRONMENT_SET_CONTENT_INFO_OVERRIDE if !record.old => {
                let kinds = list(data.cast::<retro_system_content_info_override>(), |kind| kind.extensions);
                record.by_data =
                    kinds.filter(|kind| !kind.need_fullpath).map(|kind| text(kind.extensions)).collect();
            }
            RETRO_ENVIRONMENT_SET_GEOMETRY => {
                let geometry = *data.cast::<retro_game_geometry>();
                record.new_sizes.push((geometry.base_width, geometry.base_height));
            }
            _ => return false,
        }
        true
    })
}

unsafe extern "C" fn video(data: *const c_void, width: c_uint, height: c_uint, pitch: usize) {
    record(|record| {
        if data.is_null() {
            record.repeated_pictures += 1;
            return;
        }
        record.pixels.clear();
        for row in 0..height as usize {
            // SAFETY: the core gives `height` rows of `width` pixels, `pitch` bytes apart.
            record.pixels.extend(unsafe {
                slice::from_raw_parts(data.byte_add(row * pitch).cast::<u32>(), width as usize)
            });
        }
    })
}

/// Takes less than a frame's sound at a time, as some frontends do.
unsafe extern "C" fn audio(data: *const i16, pairs: usize) -> usize {
    let taken = pairs.min(512);
    // SAFETY: the core gives `pairs` stereo pairs.
    record(|record| record.sound.extend(unsafe { slice::from_raw_parts(data.cast::<[i16; 2]>(), taken) }));
    taken
}

extern "C" fn poll() {
    record(|record| record.sound.clear());
}

extern "C" fn input(port: c_uint, device: c_uint, index: c_uint, id: c_uint) -> i16 {
    let other = |record: &Record| {
        record.inputs.iter().find(|input| input.0 == [port, device, index, id]).map(|input| input.1)
    };
    record(|record| match (device, id) {
        _ if port >= 2 || other(record).is_some() => other(record).unwrap_or(0),
        (RETRO_DEVICE_JOYPAD, RETRO_DEVICE_ID_JOYPAD_MASK) if !record.old => {
            record.pads[port as usize] as i16
        }
        (RETRO_DEVICE_JOYPAD, 0..16) => (record.pads[port as usize] >> id & 1) as i16,
        (RETRO_DEVICE_KEYBOARD, _) => record.keys.contains(&id).into(),
        _ => 0,
    })
}
