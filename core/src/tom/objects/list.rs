//! A walk along the object list: what each of the five types of object does.

use super::bitmap::Bitmap;
use super::header::*;
use super::pace::Pace;
use super::{Buffers, ObjectProcessor, Surroundings};
use crate::bus::{DmaBus, map};
use crate::clock::Tick;

/// MEMCON2: the leftmost pixel of a phrase is in its highest bits.
const HILO: u16 = 1 << 13;
/// The part of an address that links and the step to the next phrase can change.
const LIST_SPACE: u32 = 0x3F_FFFF;
const ALL_LANES: u8 = 0xFF;

pub enum End {
    GpuObject,
    Stop {
        interrupt: bool,
    },
    /// Types 5 to 7 end the list, but start no refresh.
    Unknown,
    OutOfTime,
}

pub struct Walk<'a, B> {
    processor: &'a mut ObjectProcessor,
    bus: &'a mut B,
    buffers: &'a mut Buffers,
    around: Surroundings,
    tuned: bool,
    pace: Pace,
}

impl<'a, B: DmaBus> Walk<'a, B> {
    pub fn new(
        processor: &'a mut ObjectProcessor,
        bus: &'a mut B,
        buffers: &'a mut Buffers,
        around: Surroundings,
        tuned: bool,
    ) -> Self {
        let pace = Pace::new(*bus.timing(), processor.time);
        Self { processor, bus, buffers, around, tuned, pace }
    }

    pub fn run(mut self) -> (End, Pace) {
        loop {
            if let Some(end) = self.object() {
                return (end, self.pace);
            }
            if self.pace.now >= self.around.line_ends {
                return (End::OutOfTime, self.pace);
            }
        }
    }

    fn object(&mut self) -> Option<End> {
        let address = self.around.olp & !LIST_SPACE | phrase_address(self.processor.next) & LIST_SPACE;
        let first = self.read(address);
        self.processor.object = first;
        // The second phrase is asked for before the type is known. Its address, like the third's, is
        // made by setting a bit, which is why bitmaps must be aligned.
        self.pace.await_pixels();
        self.pace.transfer(address | 8, false);

        let following = self.processor.next.wrapping_add(1);
        match TYPE.of(first) {
            BITMAP | SCALED_BITMAP => {
                self.bitmap(address, first);
                self.processor.next = LINK.of(first);
            }
            BRANCH => self.processor.next = if self.is_taken(first) { LINK.of(first) } else { following },
            // The manual gives a GPU object a YPOS, but nothing compares it.
            GPU_OBJECT => {
                self.processor.next = following;
                return Some(End::GpuObject);
            }
            STOP => return Some(End::Stop { interrupt: STOP_INTERRUPTS.is_set(first) }),
            _ => return Some(End::Unknown),
        }
        None
    }

    fn is_taken(&self, branch: u64) -> bool {
        let (vc, ypos) = (u32::from(self.processor.vc), YPOS.of(branch));
        match CONDITION.of(branch) {
            ON_YPOS => vc == ypos || ypos == ANY_LINE,
            BEFORE_YPOS => vc < ypos,
            AFTER_YPOS => vc > ypos,
            FLAG_SET => self.processor.flag,
            SECOND_HALF => {
                let Surroundings { second_half, half_ends, half_line, .. } = self.around;
                let halves = self.pace.now.checked_sub(half_ends).map_or(0, |late| late / half_line + 1);
                second_half != (halves % 2 == 1)
            }
            _ => false,
        }
    }

    fn bitmap(&mut self, address: u32, first: u64) {
        let mut header = Header { first, second: 0, scale: None };
        if TYPE.of(first) == SCALED_BITMAP {
            header.scale = Some(self.read(address | 16));
            // One tick to look at the remainder.
            self.pace.now += 1;
        }
        if !header.is_due(self.processor.vc.into()) {
            // Passing over an unscaled bitmap is decided while its second phrase is on the way.
            self.pace.now += Tick::from(header.scale.is_some());
            return;
        }
        let now = self.processor.time;
        header.second = fetch(self.bus, self.buffers, now, address | 8);

        let bitmap = Bitmap::new(&header);
        let extent = bitmap.extent();
        let high_first = self.bus.timing().memcon2() & HILO != 0;
        let drawn = self.tuned && high_first && {
            let data = plain_memory(self.bus, bitmap.address(0));
            self.processor.spans.draw(&bitmap, extent, data, self.buffers)
        };
        if !drawn {
            bitmap.draw(self.buffers, high_first, |buffers, address| fetch(self.bus, buffers, now, address));
        }

        self.pace.bitmap(&bitmap, extent, header.step());
        self.write(address, header.first);
        if let Some(scale) = header.scale {
            self.write(address | 16, scale);
        }
    }

    fn read(&mut self, address: u32) -> u64 {
        self.pace.transfer(address, false);
        fetch(self.bus, self.buffers, self.processor.time, address)
    }

    fn write(&mut self, address: u32, phrase: u64) {
        self.pace.transfer(address, true);
        if address < map::RAM_END {
            self.bus.ram().as_chunks_mut().0[(address & map::RAM_MASK) as usize / 8] = phrase.to_be_bytes();
        } else if let Some(offset) = offset_in_buffers(address) {
            for word in 0..4 {
                self.buffers.write(offset + 2 * word, (phrase >> (48 - 16 * word)) as u16);
            }
        } else {
            self.bus.write_phrase(self.processor.time, address, phrase, ALL_LANES);
        }
    }
}

#[inline]
fn fetch(bus: &mut impl DmaBus, buffers: &Buffers, now: Tick, address: u32) -> u64 {
    if address < map::RAM_END {
        u64::from_be_bytes(bus.ram().as_chunks().0[(address & map::RAM_MASK) as usize / 8])
    } else if let Some(offset) = offset_in_buffers(address) {
        (0..4).fold(0, |phrase, word| phrase << 16 | u64::from(buffers.read(offset + 2 * word)))
    } else {
        bus.read_phrase(now, address, ALL_LANES)
    }
}

/// The object processor can address its own look-up table and line buffers, which are not the bus's to lend.
fn offset_in_buffers(address: u32) -> Option<u32> {
    address.checked_sub(map::TOM).filter(|offset| (Buffers::CLUT..Buffers::END).contains(offset))
}

/// The bytes from an address to the end of the RAM or ROM that holds it.
fn plain_memory(bus: &mut impl DmaBus, address: u32) -> &[u8] {
    if address < map::RAM_END {
        &bus.ram()[(address & map::RAM_MASK) as usize..]
    } else {
        bus.ram_and_source(address).1
    }
}
