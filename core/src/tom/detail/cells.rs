//! The cells of the pixels in main RAM.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::{Cell, Dot};
use crate::bus::map::{RAM_MASK, RAM_SIZE};

/// The bytes of main RAM whose cells are allocated together.
pub const PAGE: usize = 256;
const PAGES: usize = RAM_SIZE / PAGE;
/// Room for three screens of 640 by 240 at four times the resolution. Pixels beyond it get no detail.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone)]
struct Page {
    /// Its pixels have `1 << this` bytes: one or two.
    size_log2: u32,
    /// A bit for the first byte of each pixel that has a cell.
    present: [u64; PAGE / 64],
    /// The value that each pixel had when it got its cell. Masters that say nothing of their writes, such as a cheat
    /// or the object processor, give themselves away by changing it.
    values: [u16; PAGE],
    dots: Box<[Dot]>,
}

struct Live {
    page: Page,
    /// A copy that states share, until the page changes.
    frozen: OnceCell<Arc<Page>>,
}

/// The cells as they once were.
#[derive(Default)]
pub struct Frozen(Vec<(usize, Arc<Page>)>);

impl Frozen {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, page)| size_of_val(&*page.dots)).sum()
    }
}

pub struct Cells {
    pages: Box<[Option<Box<Live>>; PAGES]>,
    /// Whether each is there, close together for searching.
    occupied: Box<[bool; PAGES]>,
    bytes: usize,
    /// The pages that have come to have cells. Whoever watches processors' writes takes them from here.
    pub new_pages: Vec<usize>,
}

#[inline(always)]
fn locate(address: u32) -> (usize, usize) {
    ((address & RAM_MASK) as usize / PAGE, address as usize % PAGE)
}

impl Cells {
    pub fn new() -> Self {
        Self {
            pages: Box::new([const { None }; _]),
            occupied: Box::new([false; _]),
            bytes: 0,
            new_pages: Vec::new(),
        }
    }

    /// The size of the pixels that have cells near an address, if any do.
    #[inline(always)]
    pub fn size_log2_near(&self, address: u32) -> Option<u32> {
        self.pages[locate(address).0].as_ref().map(|live| live.page.size_log2)
    }

    /// It errs towards yes. The addresses may wrap round the end of main RAM.
    pub fn any_within(&self, addresses: Range<u64>) -> bool {
        let first = addresses.start / PAGE as u64;
        let count = (addresses.end.div_ceil(PAGE as u64) - first).min(PAGES as u64) as usize;
        let (wrapped, onwards) = self.occupied.split_at(first as usize % PAGES);
        let parts = [&onwards[..count.min(onwards.len())], &wrapped[..count.saturating_sub(onwards.len())]];
        self.bytes != 0
            && !addresses.is_empty()
            && parts.iter().any(|part| part.iter().fold(false, |any, &is| any | is))
    }

    /// The cell of a pixel that now holds `value`.
    #[inline(always)]
    pub fn get<const N: usize>(&self, address: u32, size_log2: u32, value: u16) -> Option<&Cell<N>> {
        let (number, at) = locate(address);
        let page = &self.pages[number].as_ref()?.page;
        let is_there = page.present[at / 64] >> (at % 64) & 1 != 0 && page.size_log2 == size_log2;
        (is_there && page.values[at >> size_log2] == value)
            .then(|| &page.dots.as_chunks().0.as_chunks().0[at >> size_log2])
    }

    /// A cell that shows no more than its pixel does is not kept.
    #[inline(always)]
    pub fn set<const N: usize>(&mut self, address: u32, size_log2: u32, value: u16, cell: &Cell<N>) {
        if cell.as_flattened().iter().fold(true, |plain, &dot| plain & (dot == Dot::plain(value))) {
            return self.remove(address, 1 << size_log2);
        }
        let (number, at) = locate(address);
        if self.size_log2_near(address) != Some(size_log2) {
            self.allocate(number, size_log2, N);
        }
        let Some(live) = &mut self.pages[number] else { return };
        live.frozen.take();
        let page = &mut live.page;
        page.present[at / 64] |= 1 << (at % 64);
        page.values[at >> size_log2] = value;
        page.dots.as_chunks_mut().0.as_chunks_mut().0[at >> size_log2] = *cell;
    }

    /// Removes the cells of the pixels that have any of these bytes, which go no further than their phrase's end.
    #[inline(always)]
    pub fn remove(&mut self, address: u32, bytes: u32) {
        let (number, at) = locate(address);
        let Some(live) = &mut self.pages[number] else { return };
        let (first, end) =
            (at >> live.page.size_log2 << live.page.size_log2, (at + bytes as usize).min((at | 7) + 1));
        let (present, bits) = (&mut live.page.present[at / 64], ((1 << (end - first)) - 1) << (first % 64));
        if *present & bits != 0 {
            *present &= !bits;
            live.frozen.take();
            if live.page.present == [0; _] {
                self.replace(number, None);
            }
        }
    }

    #[inline(never)]
    fn allocate(&mut self, number: usize, size_log2: u32, scale: usize) {
        let page = (self.bytes < MOST_BYTES).then(|| {
            let dots = vec![Dot::default(); (PAGE >> size_log2) * scale * scale].into();
            Live { page: Page { size_log2, present: [0; _], values: [0; _], dots }, frozen: OnceCell::new() }
        });
        self.replace(number, page.map(Box::new));
    }

    #[inline(never)]
    fn replace(&mut self, number: usize, live: Option<Box<Live>>) {
        let bytes = |live: &Option<Box<Live>>| live.as_ref().map_or(0, |live| size_of_val(&*live.page.dots));
        self.new_pages.extend(live.as_ref().map(|_| number));
        self.bytes = self.bytes + bytes(&live) - bytes(&self.pages[number]);
        (self.occupied[number], self.pages[number]) = (live.is_some(), live);
    }

    /// Copies only the pages that have changed since the last call.
    pub fn freeze(&self) -> Frozen {
        let frozen = |live: &Live| live.frozen.get_or_init(|| Arc::new(live.page.clone())).clone();
        Frozen((0..PAGES).filter_map(|number| Some((number, frozen(self.pages[number].as_ref()?)))).collect())
    }

    /// Every page counts as new.
    pub fn restore(&mut self, frozen: &Frozen) {
        let mut wanted = frozen.0.iter().peekable();
        for number in 0..PAGES {
            let page = wanted.next_if(|(at, _)| *at == number).map(|(_, page)| page);
            match (page, &self.pages[number]) {
                (None, None) => {}
                (Some(page), Some(live)) if live.frozen.get().is_some_and(|own| Arc::ptr_eq(own, page)) => {
                    self.new_pages.push(number)
                }
                _ => {
                    let live =
                        |page: &Arc<Page>| Live { page: Page::clone(page), frozen: page.clone().into() };
                    self.replace(number, page.map(live).map(Box::new));
                }
            }
        }
    }
}
