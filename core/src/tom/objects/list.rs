//! A walk along the object list: what each of the five types of object does.

use fearless_simd::Simd;

use super::bitmap::Bitmap;
use super::header::*;
use super::pace::Pace;
use super::{Buffers, ObjectProcessor, Surroundings};
use crate::bus::{DmaBus, MemoryTiming, map};
use crate::clock::Tick;
use crate::tom::detail::Detail;
use crate::vectors::with_vectors;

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

/// A bitmap that shows on this line, and its address. Its second phrase has not been read.
type Due = (u32, Header);

pub struct Walk<'a, 't, B> {
    processor: &'a mut ObjectProcessor,
    bus: &'a mut B,
    buffers: &'a mut Buffers,
    around: Surroundings,
    tuned: bool,
    detail: Option<&'a mut Detail>,
    pace: Pace<'t>,
}

impl<'a, 't, B: DmaBus> Walk<'a, 't, B> {
    pub fn new(
        processor: &'a mut ObjectProcessor,
        bus: &'a mut B,
        buffers: &'a mut Buffers,
        timing: &'t MemoryTiming,
        around: Surroundings,
        tuned: bool,
        detail: Option<&'a mut Detail>,
    ) -> Self {
        let pace = Pace::new(timing, processor.time);
        Self { processor, bus, buffers, around, tuned, detail, pace }
    }

    #[inline(always)]
    pub fn run(mut self) -> (End, Pace<'t>) {
        let end = with_vectors!(simd => self.objects(simd));
        (end, self.pace)
    }

    #[inline(always)]
    fn objects(&mut self, simd: impl Simd) -> End {
        let bank = self.around.olp & !LIST_SPACE;
        loop {
            // A list is nearly always in main RAM, and saying so saves decoding each address.
            let (address, header) = match if bank == 0 { self.seek(0) } else { self.seek_anywhere(bank) } {
                Ok(due) => due,
                Err(end) => return end,
            };
            match header.scale {
                None => self.bitmap(simd, address, Header { scale: None, ..header }),
                Some(scale) => self.bitmap(simd, address, Header { scale: Some(scale), ..header }),
            }
            if self.pace.now >= self.around.line_ends {
                return End::OutOfTime;
            }
        }
    }

    #[inline(never)]
    fn seek_anywhere(&mut self, bank: u32) -> Result<Due, End> {
        self.seek(bank)
    }

    /// Follows the list to the next bitmap that is due. With many sprites, most objects are passed over here.
    #[inline(always)]
    fn seek(&mut self, bank: u32) -> Result<Due, End> {
        let (mut pace, mut next, vc) = (self.pace, self.processor.next, u32::from(self.processor.vc));
        let (object, found) = loop {
            let address = bank | phrase_address(next) & LIST_SPACE;
            pace.transfer(address, false);
            let first = self.fetch(address);
            // The second phrase is asked for before the type is known. Its address, like the third's, is
            // made by setting a bit, which is why bitmaps must be aligned.
            pace.await_pixels();
            pace.transfer(address | 8, false);

            let mut header = Header { first, second: 0, scale: None };
            let kind = TYPE.of(first);
            if kind == BITMAP {
                // Passing over an unscaled bitmap is decided while its second phrase is on the way.
                next = LINK.of(first);
                if header.is_due(vc) {
                    break (first, Ok((address, header)));
                }
            } else if kind == SCALED_BITMAP {
                next = LINK.of(first);
                pace.transfer(address | 16, false);
                header.scale = Some(self.fetch(address | 16));
                // One tick to look at the remainder, and one more to pass over.
                pace.now += 1;
                if header.is_due(vc) {
                    break (first, Ok((address, header)));
                }
                pace.now += 1;
            } else if kind == BRANCH {
                next = if self.is_taken(first, pace.now) { LINK.of(first) } else { next.wrapping_add(1) };
            } else if kind == GPU_OBJECT {
                // The manual gives a GPU object a YPOS, but nothing compares it.
                next = next.wrapping_add(1);
                break (first, Err(End::GpuObject));
            } else if kind == STOP {
                break (first, Err(End::Stop { interrupt: STOP_INTERRUPTS.is_set(first) }));
            } else {
                break (first, Err(End::Unknown));
            }
            if pace.now >= self.around.line_ends {
                break (first, Err(End::OutOfTime));
            }
        };
        (self.pace, self.processor.next, self.processor.object) = (pace, next, object);
        found
    }

    #[inline(always)]
    fn is_taken(&self, branch: u64, now: Tick) -> bool {
        let (vc, ypos) = (u32::from(self.processor.vc), YPOS.of(branch));
        match CONDITION.of(branch) {
            ON_YPOS => vc == ypos || ypos == ANY_LINE,
            BEFORE_YPOS => vc < ypos,
            AFTER_YPOS => vc > ypos,
            FLAG_SET => self.processor.flag,
            SECOND_HALF => {
                let Surroundings { second_half, half_ends, half_line, .. } = self.around;
                let halves = now.checked_sub(half_ends).map_or(0, |late| late / half_line + 1);
                second_half != (halves % 2 == 1)
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn bitmap(&mut self, simd: impl Simd, address: u32, mut header: Header) {
        header.second = self.fetch(address | 8);
        let bitmap = Bitmap::new(&header);
        let extent = bitmap.extent();
        if let Some(detail) = &mut self.detail {
            let (line, clut) = self.buffers.canvas();
            detail.draw_bitmap(self.bus, address, header, line, clut);
        }
        let high_first = is_high_first(self.bus);
        let drawn = !B::WATCHED && self.tuned && high_first && {
            let data = self.bus.plain_memory(bitmap.address(0));
            self.processor.spans.draw(simd, &bitmap, extent, data, self.buffers)
        };
        if !drawn {
            self.draw_plainly(header, high_first);
        }

        self.pace.bitmap(&bitmap, extent, header.step());
        self.write(address, header.first);
        if let Some(scale) = header.scale {
            self.write(address | 16, scale);
        }
    }

    #[inline(never)]
    fn draw_plainly(&mut self, header: Header, high_first: bool) {
        let (bus, now) = (&mut *self.bus, self.processor.time);
        Bitmap::new(&header).draw(self.buffers, high_first, |buffers, at| fetch(bus, buffers, now, at));
    }

    #[inline(always)]
    fn fetch(&mut self, address: u32) -> u64 {
        fetch(self.bus, self.buffers, self.processor.time, address)
    }

    #[inline(always)]
    fn write(&mut self, address: u32, phrase: u64) {
        self.bus.note(address, 8, Some(phrase));
        self.pace.transfer(address, true);
        if address < map::RAM_END {
            self.bus.ram().as_chunks_mut().0[(address & map::RAM_MASK) as usize / 8] = phrase.to_be_bytes();
        } else {
            self.write_elsewhere(address, phrase);
        }
    }

    #[cold]
    fn write_elsewhere(&mut self, address: u32, phrase: u64) {
        if let Some(offset) = offset_in_buffers(address) {
            self.buffers.write_phrase(offset, phrase, ALL_LANES);
        } else {
            self.bus.write_phrase(self.processor.time, address, phrase, ALL_LANES);
        }
    }
}

#[inline(always)]
fn fetch(bus: &mut impl DmaBus, buffers: &Buffers, now: Tick, address: u32) -> u64 {
    bus.note(address, 8, None);
    if address < map::RAM_END {
        u64::from_be_bytes(bus.ram().as_chunks().0[(address & map::RAM_MASK) as usize / 8])
    } else {
        fetch_elsewhere(bus, buffers, now, address)
    }
}

#[inline(never)]
fn fetch_elsewhere(bus: &mut impl DmaBus, buffers: &Buffers, now: Tick, address: u32) -> u64 {
    match offset_in_buffers(address) {
        Some(offset) => {
            (0..4).fold(0, |phrase, word| phrase << 16 | u64::from(buffers.read(offset + 2 * word)))
        }
        None => bus.read_phrase(now, address, ALL_LANES),
    }
}

/// The object processor can address its own look-up table and line buffers, which are not the bus's to lend.
fn offset_in_buffers(address: u32) -> Option<u32> {
    address.checked_sub(map::TOM).filter(|offset| (Buffers::CLUT..Buffers::END).contains(offset))
}

#[inline(always)]
pub fn is_high_first(bus: &impl DmaBus) -> bool {
    bus.timing().memcon2() & HILO != 0
}
