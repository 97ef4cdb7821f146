//! The files that players bring, and the text that they type.

use std::path::Path;
use std::sync::{LazyLock, Mutex};

use onca_core::bus::map::{ADDRESS_MASK, RAM_SIZE};
use onca_core::cheats::Cheat;
use onca_core::io::content::{self, ContentError, MAX_FILE_SIZE, patch};
use onca_core::io::saves;
use onca_core::{Content, Options};
use onca_samples::archives::PACKERS;
use onca_samples::{patches, programs, random_bytes};

use crate::Target;

/// Cartridges and programs, as their bytes say and at an address that the user gives.
pub const PROGRAM: Target = Target {
    seeds: || [programs::all(), vec![programs::cartridge(0x80_2000, 0x2400)]].concat(),
    check: |file| {
        fits(placed("@0x6000.bin", file));
        fits(content::recognise(file))
    },
};

pub const ARCHIVE: Target = Target {
    seeds: || {
        let (program, patch) = (programs::coff(0x4000, 0x8000), b"PATCH\0\0\xA8\0\x01DEOF");
        let lists =
            [&[("a", &program[..])][..], &[("read.me", b"Hello"), ("a.cof", &program), ("a.ips", patch)]];
        PACKERS.iter().flat_map(|pack| lists.map(pack)).collect()
    },
    check: |file| fits(content::recognise(&with_7z_checksums(file).unwrap_or_else(|| file.to_vec()))),
};

/// What is not IPS is taken for the actions of a BPS patch, and given the right checksums.
pub const PATCH: Target = Target {
    seeds: || vec![patches::ips(), patches::bps_body()],
    check: |input| {
        static ROMS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| [patches::original(), patches::patched()]);
        let [original, patched] = &*ROMS;
        let raw = patch::apply(input, original).inspect(|rom| assert!(rom.len() as u64 <= MAX_FILE_SIZE));
        let sealed = patch::apply(&patches::bps(input), original);
        raw.is_ok() | sealed.inspect(|rom| assert_eq!(crc32fast::hash(rom), crc32fast::hash(patched))).is_ok()
    },
};

/// A cartridge's and a CD game's.
const SAVE_SIZES: [usize; 2] = [2048, 131_328];

/// A file's name, a slash, and its bytes. An import may change the order of each word's bytes, and nothing else.
pub const SAVE: Target = Target {
    seeds: || {
        let files = [
            ("a.srm", 128),
            ("a.srm", 256),
            ("a.little.e2p", 512),
            ("a.big.sav", 2048),
            ("a.jce", 128),
            ("a.big.jmc", 131_072),
        ];
        files.map(|(name, size)| [name.as_bytes(), b"/", &random_bytes(1, size)].concat()).into()
    },
    check: |input| {
        let mut parts = input.splitn(2, |&byte| byte == b'/');
        let [name, file] = [(); 2].map(|()| parts.next().unwrap_or_default());
        let accepted = SAVE_SIZES.map(|size| {
            let imported = saves::convert(&String::from_utf8_lossy(name), file, size, None).ok()?;
            let mut save = vec![0; size];
            imported.put_in(&mut save);
            let holds = |start: usize, flip: usize| (0..128).all(|at| save[start + at] == file[at ^ flip]);
            assert!([0, 128, 256].into_iter().any(|start| holds(start, 0) || holds(start, 1)));
            Some(())
        });
        accepted != [None; 2]
    },
};

/// Cheat codes, addresses, the addresses in a file's name, and options.
pub const TEXT: Target = Target {
    seeds: || {
        ["1FFFFC:01020304 + 00000005 56", "$802000", "a@0x4000,0x4002.bin", "onca_region=pal"]
            .map(Vec::from)
            .into()
    },
    check: |input| {
        static RAM: LazyLock<Mutex<Vec<u8>>> = LazyLock::new(|| Mutex::new(vec![0; RAM_SIZE]));
        let text = String::from_utf8_lossy(input);
        text.parse::<Cheat>().map(|cheat| cheat.apply(&mut RAM.lock().unwrap())).is_ok()
            | content::parse_address(&text).inspect(|&address| assert!(address <= ADDRESS_MASK)).is_ok()
            | fits(placed(&text, b"code"))
            | text.split_once('=').is_some_and(|(key, value)| Options::default().set(key, value).is_ok())
    },
};

/// As if a frontend had read the file, from a folder that cannot exist.
fn placed(name: &str, file: &[u8]) -> Result<Content, ContentError> {
    Ok(content::open_loaded(Path::new(&format!("\0/{name}")), Some(file))?.content)
}

/// Whatever is accepted can be put in a console, and whatever is refused has a message that is safe to print.
fn fits(outcome: Result<Content, ContentError>) -> bool {
    match &outcome {
        Ok(Content { rom, sections, entry, .. }) => {
            assert!(entry.is_multiple_of(2) && rom.len() <= 16 << 20);
            assert!(sections.iter().all(|part| part.address as usize + part.bytes.len() <= RAM_SIZE));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
    outcome.is_ok()
}

/// Two checksums guard a 7z archive's listing, and no search would get past them.
fn with_7z_checksums(file: &[u8]) -> Option<Vec<u8>> {
    const START: usize = 32;
    let mut file = file.starts_with(b"7z").then(|| file.to_vec())?;
    let number = |at: usize| usize::try_from(u64::from_le_bytes(*file.get(at..)?.first_chunk()?)).ok();
    let listing = crc32fast::hash(file.get(START..)?.get(number(12)?..)?.get(..number(20)?)?);
    file[28..START].copy_from_slice(&listing.to_le_bytes());
    let start = crc32fast::hash(&file[12..START]);
    file[8..12].copy_from_slice(&start.to_le_bytes());
    Some(file)
}
