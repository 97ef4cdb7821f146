//! tom/objects
