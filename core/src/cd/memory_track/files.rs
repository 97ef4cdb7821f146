//! The Memory Track's file system, in blocks of 512 bytes.
//!
//! | Place | Holds |
//! | --- | --- |
//! | Bytes 0 and 1 | The sum of the rest of block 0 |
//! | Byte 3 | The number of blocks in use |
//! | Bytes 8 to 255 | For each block: 0 if it is free, 1 if it ends a file, or else the next |
//! | Blocks 1 to 7 | The directory. An entry is a first block, a count of blocks, and two packed names. |

pub const SIZE: usize = 128 << 10;
pub const APPLICATION_WORDS: usize = 5;
const FILE_WORDS: usize = 3;

const BLOCK: usize = 512;
const USED: usize = 3;
const FIRST_DATA_BLOCK: u8 = 8;
const DATA_BLOCKS: usize = SIZE / BLOCK - FIRST_DATA_BLOCK as usize;
const FREE: u8 = 0;
const LAST: u8 = 1;
/// The first block of a file that has none.
const EMPTY_FILE: u8 = 2;
const ENTRY_SIZE: usize = 2 + 2 * (APPLICATION_WORDS + FILE_WORDS);
const ENTRIES: u8 = ((FIRST_DATA_BLOCK as usize - 1) * BLOCK / ENTRY_SIZE) as u8;

/// Three of these go in a word. Anything else is a space, and so is the rest of a short name.
const CHARACTERS: &[u8; 40] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:'. ";
const RADIX: u16 = CHARACTERS.len() as u16;

pub fn pack<const WORDS: usize>(text: impl Iterator<Item = u8>) -> [u16; WORDS] {
    let mut text = text.take_while(|&byte| byte != 0).fuse();
    let mut digit = || {
        let character = text.next().unwrap_or(b' ').to_ascii_uppercase();
        CHARACTERS.iter().position(|&known| known == character).map_or(RADIX - 1, |digit| digit as u16)
    };
    std::array::from_fn(|_| (digit() * RADIX + digit()) * RADIX + digit())
}

/// With its spaces, and a zero at the end.
pub fn unpack(words: &[u16]) -> impl Iterator<Item = u8> {
    let digits = words.iter().flat_map(|word| [word / RADIX / RADIX, word / RADIX, *word]);
    digits.map(|digit| CHARACTERS[usize::from(digit % RADIX)]).chain([0])
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name {
    pub application: [u16; APPLICATION_WORDS],
    pub file: [u16; FILE_WORDS],
}

pub struct Entry {
    pub number: u8,
    pub first_block: u8,
    pub size: u32,
    pub name: Name,
}

pub struct Files<'a>(pub &'a mut [u8; SIZE]);

impl Files<'_> {
    /// As Atari's driver does. Only the directory is lost.
    pub fn format_if_damaged(&mut self) {
        if !self.0.starts_with(&self.checksum()) {
            self.0[..usize::from(FIRST_DATA_BLOCK) * BLOCK].fill(0);
        }
    }

    pub fn total_and_free(&self) -> [u32; 2] {
        [DATA_BLOCKS, self.free_blocks().count()].map(|blocks| (blocks * BLOCK) as u32)
    }

    pub fn entries(&self, from: u8) -> impl Iterator<Item = Entry> {
        (from..ENTRIES).filter_map(|number| {
            let bytes = &self.0[Self::entry_place(number)..];
            let word = |index: usize| u16::from_be_bytes([bytes[2 + 2 * index], bytes[3 + 2 * index]]);
            let file = std::array::from_fn(|index| word(APPLICATION_WORDS + index));
            let name = Name { application: std::array::from_fn(word), file };
            let (first_block, size) = (bytes[0], u32::from(bytes[1]) * BLOCK as u32);
            (first_block != FREE).then_some(Entry { number, first_block, size, name })
        })
    }

    pub fn find(&self, name: Name) -> Option<Entry> {
        self.entries(0).find(|entry| entry.name == name)
    }

    /// Replaces any file of that name, and returns the first block. If there is no room, nothing changes.
    pub fn create(&mut self, name: Name, size: u32) -> Option<u8> {
        let count = (size as usize).div_ceil(BLOCK);
        let freed = self.find(name).map_or(0, |old| self.chain(old.first_block).len());
        if count > self.free_blocks().count() + freed {
            return None;
        }
        self.delete(name);
        let place = (0..ENTRIES).map(Self::entry_place).find(|&place| self.0[place] == FREE)?;
        let blocks: Vec<_> = self.free_blocks().take(count).collect();
        for (index, &block) in blocks.iter().enumerate() {
            self.0[usize::from(block)] = blocks.get(index + 1).copied().unwrap_or(LAST);
        }
        let first_block = blocks.first().copied().unwrap_or(EMPTY_FILE);
        let head = u16::from_be_bytes([first_block, blocks.len() as u8]);
        let words = [head].into_iter().chain(name.application).chain(name.file);
        (place..).zip(words.flat_map(u16::to_be_bytes)).for_each(|(place, byte)| self.0[place] = byte);
        self.seal();
        Some(first_block)
    }

    pub fn delete(&mut self, name: Name) {
        if let Some(entry) = self.find(name) {
            self.chain(entry.first_block).into_iter().for_each(|block| self.0[usize::from(block)] = FREE);
            self.0[Self::entry_place(entry.number)..][..2].fill(0);
            self.seal();
        }
    }

    /// Where each of a file's bytes is, from one on.
    pub fn places(&self, first_block: u8, from: u32) -> impl Iterator<Item = usize> + use<> {
        let bytes = |block| usize::from(block) * BLOCK..(usize::from(block) + 1) * BLOCK;
        self.chain(first_block).into_iter().flat_map(bytes).skip(from as usize)
    }

    /// It ends even if a damaged table goes round in a circle.
    fn chain(&self, first: u8) -> Vec<u8> {
        let blocks = std::iter::successors(Some(first), |&block| Some(self.0[usize::from(block)]));
        blocks.take_while(|&block| block >= FIRST_DATA_BLOCK).take(DATA_BLOCKS).collect()
    }

    fn free_blocks(&self) -> impl Iterator<Item = u8> {
        (FIRST_DATA_BLOCK..=u8::MAX).filter(|&block| self.0[usize::from(block)] == FREE)
    }

    fn entry_place(number: u8) -> usize {
        BLOCK + usize::from(number) * ENTRY_SIZE
    }

    fn checksum(&self) -> [u8; 2] {
        self.0[2..BLOCK].iter().fold(0_u16, |sum, &byte| sum.wrapping_add(byte.into())).to_be_bytes()
    }

    fn seal(&mut self) {
        self.0[USED] = (DATA_BLOCKS - self.free_blocks().count()) as u8;
        let checksum = self.checksum();
        self.0[..2].copy_from_slice(&checksum);
    }
}
