//! The GPU and the DSP.
#![allow(dead_code)]

pub mod table;
