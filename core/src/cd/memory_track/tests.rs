use super::*;
use crate::bus::map::RAM_SIZE;

const STACK: u32 = 0x1000;
const BUFFER: u32 = 0x2000;
/// Where the names are.
const GAME: u32 = 0x100;
const OTHER_GAME: u32 = 0x120;
const FILE: u32 = 0x140;

struct Console {
    track: MemoryTrack,
    flash: Box<[u8; SIZE]>,
    ram: Box<Ram>,
}

impl Console {
    fn new() -> Self {
        let (flash, ram) = (vec![0; SIZE].try_into().unwrap(), vec![0; RAM_SIZE].try_into().unwrap());
        let mut console = Self { track: MemoryTrack::default(), flash, ram };
        for (address, name) in [(GAME, "Game 2"), (OTHER_GAME, "OTHER"), (FILE, "A.B")] {
            console.ram[address as usize..][..name.len()].copy_from_slice(name.as_bytes());
        }
        console.call(INITIALISE, &[], &[GAME]);
        console
    }

    /// The words come before the longs.
    fn call(&mut self, opcode: u16, words: &[u16], longs: &[u32]) -> i32 {
        let words = [opcode].into_iter().chain(words.iter().copied()).flat_map(u16::to_be_bytes);
        let bytes = words.chain(longs.iter().copied().flat_map(u32::to_be_bytes));
        (STACK as usize + 4..).zip(bytes).for_each(|(at, byte)| self.ram[at] = byte);
        self.track.write(0, 0, &mut self.flash, &mut self.ram);
        self.track.write(2, STACK as u16, &mut self.flash, &mut self.ram);
        i32::from(self.track.read(0)) << 16 | i32::from(self.track.read(2))
    }
}

#[test]
fn the_flash_holds_a_table_a_directory_and_packed_names() {
    let mut console = Console::new();
    assert_eq!(console.call(CREATE, &[], &[FILE, 513]), 0);
    assert_eq!(console.flash[..11], [0, 12, 0, 2, 0, 0, 0, 0, 9, 1, 0]);
    // G, A and M are digits 6, 0 and 12 in base 40.
    assert_eq!(console.flash[512..516], [8, 2, 0x25, 0x8C]);
    assert_eq!(console.call(SEARCH_FIRST, &[], &[BUFFER, 1]), 0);
    assert_eq!(console.ram[BUFFER as usize..][..30], *b"\0\0\x04\0GAME 2         \0A.B      \0");
}

#[test]
fn games_do_not_open_each_others_files_but_can_delete_them() {
    let mut console = Console::new();
    console.call(CREATE, &[], &[FILE, 1]);
    console.call(INITIALISE, &[], &[OTHER_GAME]);
    assert_eq!(console.call(OPEN, &[], &[FILE]), Error::NotFound as i32);
    assert_eq!(
        [0, 1].map(|own| console.call(SEARCH_FIRST, &[], &[BUFFER, own])),
        [0, Error::NotFound as i32]
    );
    console.call(DELETE, &[], &[GAME, FILE]);
    assert_eq!(console.call(SEARCH_FIRST, &[], &[BUFFER, 0]), Error::NotFound as i32);
}

#[test]
fn a_file_that_does_not_fit_leaves_the_old_one() {
    let mut console = Console::new();
    assert_eq!(console.call(CREATE, &[], &[FILE, 248 * 512]), 0);
    let full = console.flash.clone();
    assert_eq!(console.call(CREATE, &[], &[FILE, 248 * 512 + 1]), Error::NoSpace as i32);
    assert!(console.flash == full);
}

#[test]
fn there_are_three_handles() {
    let mut console = Console::new();
    console.call(CREATE, &[], &[FILE, 1]);
    assert_eq!([(); 3].map(|()| console.call(OPEN, &[], &[FILE])), [1, 2, Error::NoHandles as i32]);
    console.call(CLOSE, &[1], &[]);
    assert_eq!(console.call(READ, &[1], &[BUFFER, 1]), Error::BadHandle as i32);
    assert_eq!(console.call(SEEK, &[0], &[512, 0]), Error::OutOfRange as i32);
}

#[test]
fn any_call_on_any_flash_returns_a_count_or_a_known_error() {
    let mut random = fastrand::Rng::with_seed(1995);
    let mut console = Console::new();
    for _ in 0..2000 {
        random.fill(&mut console.flash[..4096]);
        let longs = [(); 3].map(|()| random.u32(..) >> random.u8(..32));
        let handle = [random.u16(..4)];
        let result = console.call(random.u16(1..12), &handle[..random.usize(..2)], &longs);
        assert!((-7..=SIZE as i32).contains(&result));
    }
}
