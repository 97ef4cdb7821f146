//! tom/video
