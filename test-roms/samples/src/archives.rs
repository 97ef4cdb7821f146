//! Packs files as zip and as 7z.

use std::io::{Cursor, Write};

/// Names and contents.
pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub const PACKERS: [fn(Files) -> Vec<u8>; 2] = [zip, seven_zip];

pub fn zip(files: Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn seven_zip(files: Files) -> Vec<u8> {
    use sevenz_rust2::encoder_options::Lzma2Options;
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    archive.set_content_methods(vec![Lzma2Options::from_level(0).into()]);
    for &(name, bytes) in files {
        archive.push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(bytes)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
