//! tom/blitter
