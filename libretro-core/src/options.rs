//! Shows the core's one table of options to the frontend, and reads the user's choices back.

use std::ffi::{CStr, CString, c_uint};
use std::sync::LazyLock;
use std::{mem, ptr};

use libretro_rs::sys::*;
use onca_core::Options;
use onca_core::options::{DEFINITIONS, Definition, PORT_KEYS};

use crate::frontend::{Frontend, c_string};
use crate::input;

/// The frontend has its own menu for the ports.
fn definitions() -> impl Iterator<Item = &'static Definition> {
    DEFINITIONS.iter().filter(|definition| !PORT_KEYS.contains(&definition.key))
}

/// A [`Definition`] in C strings.
struct Texts {
    key: CString,
    label: CString,
    help: CString,
    /// Each value, then its label.
    choices: Vec<[CString; 2]>,
    /// All that a frontend without version 2 gets: `Label; default|other`.
    summary: CString,
}

/// Kept for good, as some frontends hold on to the pointers.
static TEXTS: LazyLock<Vec<Texts>> = LazyLock::new(|| definitions().map(Texts::new).collect());

impl Texts {
    fn new(Definition { key, label, help, choices, .. }: &Definition) -> Self {
        let values: Vec<_> = choices.iter().map(|choice| choice.value).collect();
        Self {
            key: c_string(key),
            label: c_string(label),
            help: c_string(help),
            choices: choices.iter().map(|choice| [choice.value, choice.label].map(c_string)).collect(),
            summary: c_string(format_args!("{label}; {}", values.join("|"))),
        }
    }

    fn definition(&self) -> retro_core_option_v2_definition {
        let mut values = END.values;
        for (slot, [value, label]) in values.iter_mut().zip(&self.choices) {
            *slot = retro_core_option_value { value: value.as_ptr(), label: label.as_ptr() };
        }
        let [key, desc, info] = [&self.key, &self.label, &self.help].map(|text| text.as_ptr());
        retro_core_option_v2_definition { key, desc, info, values, default_value: values[0].value, ..END }
    }

    fn variable(&self) -> retro_variable {
        retro_variable { key: self.key.as_ptr(), value: self.summary.as_ptr() }
    }
}

// SAFETY: every field is a pointer, and libretro ends a list with null ones.
const END: retro_core_option_v2_definition = unsafe { mem::zeroed() };
const NO_VARIABLE: retro_variable = retro_variable { key: ptr::null(), value: ptr::null() };

pub fn declare(frontend: &Frontend) {
    // SAFETY: the command fills in an unsigned number.
    let version = unsafe { frontend.ask::<c_uint>(RETRO_ENVIRONMENT_GET_CORE_OPTIONS_VERSION, 0) };
    if let Some(2..) = version {
        let mut list: Vec<_> = TEXTS.iter().map(Texts::definition).chain([END]).collect();
        let options = retro_core_options_v2 { categories: ptr::null_mut(), definitions: list.as_mut_ptr() };
        // SAFETY: the list has its end mark, and outlives the call.
        unsafe { frontend.tell(RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2, options) };
    } else {
        let mut list: Vec<_> = TEXTS.iter().map(Texts::variable).chain([NO_VARIABLE]).collect();
        // SAFETY: the list has its end mark, and outlives the call.
        unsafe { frontend.call(RETRO_ENVIRONMENT_SET_VARIABLES, list.as_mut_ptr()) };
    }
}

/// The user's choices. One that the frontend lacks, or that this version does not know, keeps its default.
pub fn read(frontend: &Frontend) -> Options {
    let mut options = Options { ports: input::devices(frontend), ..Options::default() };
    for (definition, texts) in definitions().zip(TEXTS.iter()) {
        let question = retro_variable { key: texts.key.as_ptr(), ..NO_VARIABLE };
        // SAFETY: the command fills in a `retro_variable`'s value.
        let answer = unsafe { frontend.ask(RETRO_ENVIRONMENT_GET_VARIABLE, question) };
        let Some(answer) = answer.filter(|answer| !answer.value.is_null()) else { continue };
        // SAFETY: a value that is not null is a C string, good until the next call on the frontend.
        let value = unsafe { CStr::from_ptr(answer.value) }.to_string_lossy();
        if let Err(error) = options.set(definition.key, &value) {
            frontend.error(error);
        }
    }
    options
}

/// The user's choices, if they have changed since they were last read.
pub fn changed(frontend: &Frontend) -> Option<Options> {
    // SAFETY: the command fills in a `bool`.
    unsafe { frontend.ask(RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE, false) }?.then(|| read(frontend))
}
