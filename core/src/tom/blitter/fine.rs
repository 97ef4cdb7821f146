//! The cells of what a blit draws. After each step, the data path's own comparator, adders and logic unit are run
//! again for each dot of each pixel.

use super::Blitter;
use super::data::{Data, Outcome, Place};
use super::lanes::{self, Operands};
use super::loops::Stepper;
use super::memory::{AnyMemory, load};
use super::mode::*;
use super::plan::{Plan, Sample, intensity, place_of};
use super::tuned::{COPY, CRY_GOURAUD, FILL, GOURAUD_Z, SHADED};
use super::window::{Clip, Layout, Point};
use crate::bus::DmaBus;
use crate::bus::map::{RAM_END, RAM_MASK};
use crate::clock::Tick;
use crate::tom::detail::{Cell, Cells, Detail, Dot, with_scale};

impl Blitter {
    /// Called after a write that starts a blit, or changes one that is under way.
    #[inline(never)]
    pub fn plan_detail(&self, bus: &mut impl DmaBus, detail: &mut Detail, is_new: bool) {
        let (mode, settings) = (self.mode, detail.settings);
        let art = is_new.then(|| detail.tiles.meet(self, bus)).flatten();
        let mut plan = if is_new { detail.tracer.plan(self, settings, art) } else { Plan::default() };
        let [target, source] = self.reach().map(|addresses| detail.cells.any_within(addresses));
        plan.source_has_cells = source && mode.has(SRCEN) && self.source.layout.base < RAM_END;
        let keeps_fraction =
            settings.true_colour && mode.has_all(SRCEN | SRCSHADE) && self.data.intensity_step as u16 != 0;
        let makes_detail =
            (plan.makes_detail(settings) || keeps_fraction || source) && self.target.layout.base < RAM_END;
        detail.tracer.plan = (makes_detail || target).then_some(plan);
    }

    /// [`Self::run`], with the same pixels and ticks.
    #[inline(never)]
    pub fn run_with_detail(
        &mut self,
        bus: &mut impl DmaBus,
        until: Tick,
        tuned: bool,
        detail: &mut Detail,
    ) -> Tick {
        let start = self.clock;
        let Some(plan) = detail.tracer.plan.as_ref().filter(|_| self.is_active() && start < until) else {
            return self.run(bus, until, tuned);
        };
        let (cells, source, clip, true_colour) =
            (&mut detail.cells, self.source.layout, self.a1_clip, detail.settings.true_colour);
        with_scale!(N = detail.settings.scale => self.draw_finely(bus, until, tuned, Fine::<N> { plan, cells, source, clip, true_colour }));
        self.clock - start
    }

    /// The commonest blits have the loop to themselves, as in `tuned`.
    fn draw_finely<const N: usize, B: DmaBus>(
        &mut self,
        bus: &mut B,
        until: Tick,
        tuned: bool,
        mut fine: Fine<N>,
    ) {
        macro_rules! shapes {
            ($($shape:expr),*) => {$(
                let mode = const { $shape }.impose(self.mode);
                if !B::WATCHED && tuned && mode == self.mode {
                    return out_of_line(|| self.draw::<false>(bus, const { $shape }.impose(mode), until, &mut fine));
                }
            )*};
        }
        shapes!(
            FILL.phrases(),
            CRY_GOURAUD.phrases_of(WORDS),
            GOURAUD_Z.phrases_of(WORDS),
            COPY.pixels(BYTES),
            COPY.pixels(WORDS),
            SHADED.pixels(WORDS)
        );
        self.draw::<false>(bus, self.mode, until, &mut fine);
    }
}

#[inline(never)]
fn out_of_line(work: impl FnOnce()) {
    work()
}

struct Fine<'a, const N: usize> {
    plan: &'a Plan,
    cells: &'a mut Cells,
    source: Layout,
    clip: Clip,
    true_colour: bool,
}

/// One pixel of a step.
#[derive(Clone, Copy)]
struct Pixel {
    address: u32,
    size_log2: u32,
    /// Its value before the step, and after.
    old: u16,
    new: u16,
    operands: Operands<u64>,
    place: [i32; 2],
    sample: Sample,
    source_address: u32,
}

impl<const N: usize> Stepper for Fine<'_, N> {
    #[inline(always)]
    fn step(
        &mut self,
        data: &mut Data,
        mode: Mode,
        place: Place,
        pointers: [Point; 2],
        memory: &mut AnyMemory<impl DmaBus>,
    ) -> Outcome {
        let size = mode.target_size();
        if place.target.pixel >= RAM_END {
            return data.step(mode, place, memory);
        }
        let address = place.target.pixel & RAM_MASK & !(size - 1);
        let (old, before) = (load(&memory.bus.ram()[address as usize..], size), *data);
        let outcome = data.step(mode, place, memory);
        if mode.has(DSTWRZ) && !place.clipped && place.target.z < RAM_END {
            self.cells.remove(place.target.z & !(size - 1), size);
        }
        self.follow(mode, place, pointers, (address, old), &before, &outcome, memory.bus);
        outcome
    }
}

impl<const N: usize> Fine<'_, N> {
    /// Brings the cells of a step's pixels up to date. `old` is what `address` held.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "they are all that a step knows, and are inlined away")]
    fn follow(
        &mut self,
        mode: Mode,
        place: Place,
        [source, target]: [Point; 2],
        (address, old): (u32, u64),
        before: &Data,
        outcome: &Outcome,
        bus: &mut impl DmaBus,
    ) {
        let (size, phrase, plan) = (mode.target_size(), mode.has(PHRASE), self.plan);
        let wrote = !(place.clipped || outcome.collided);
        let mut size_log2 = mode.depth().wrapping_sub(BYTES);
        if phrase && plan.source_has_cells && mode.only_copies() && !mode.has(DCOMPEN) {
            // Memory is often copied with no regard for what its pixels are.
            size_log2 = self
                .cells
                .size_log2_near(place.source.pixel)
                .or(self.cells.size_log2_near(place.source.pixel.wrapping_sub(8)))
                .unwrap_or(size_log2);
        }
        let has_input = plan.shaded
            || mode.has(SRCEN)
                && (plan.samples || plan.source_has_cells || self.true_colour && mode.has(SRCSHADE));
        let reworks = mode.has(DSTEN) && self.cells.size_log2_near(address).is_some();
        if size_log2 > 1 || mode.has(BCOMPEN) || !(has_input || reworks) {
            let kept = if mode.has(DSTEN) { !outcome.changed } else { 0 };
            let gone = if wrote { place.written & !kept & u64::MAX >> (64 - 8 * size) } else { 0 };
            if gone == u64::MAX {
                return self.cells.remove(address, size);
            }
            return (0..size)
                .filter(|byte| (gone >> (8 * (size - 1 - byte))) as u8 != 0)
                .for_each(|byte| self.cells.remove(address + byte, 1));
        }

        let (new, bytes) = (load(&bus.ram()[address as usize..], size), 1 << size_log2);
        let shift_bytes = if phrase { before.shift_in_bytes() as u32 } else { 0 };
        for number in 0..size >> size_log2 {
            let (byte, shift) = (number * bytes, 8 * (size - (number + 1) * bytes));
            let lane = |value: u64| value >> shift & ((1 << (8 * bytes)) - 1);
            if lane(place.written) == 0 {
                continue;
            }
            let Operands { pattern, source: shaded, target: beneath, .. } = outcome.operands;
            let within = |pointer: Point, shift: u32| match phrase {
                true => pointer.at_column(
                    (pointer.column() & !(7 >> size_log2))
                        .wrapping_add(number)
                        .wrapping_sub(shift >> size_log2),
                ),
                false => pointer,
            };
            let (from, source_gap) =
                (within(source, shift_bytes), if byte < shift_bytes { self.source.gap } else { 0 });
            let pixel = Pixel {
                address: address + byte,
                size_log2,
                old: lane(old) as u16,
                new: lane(new) as u16,
                operands: Operands {
                    pattern: lane(pattern),
                    source: lane(shaded),
                    target: lane(beneath),
                    z: 0,
                    target_z: 0,
                },
                place: place_of(within(target, 0)),
                sample: [from.x() as i32, from.y() as i32, intensity(pattern, before.source, shift)],
                source_address: ((place.source.pixel & !(size - 1)) + byte)
                    .wrapping_sub(shift_bytes + source_gap),
            };
            // A texture's holes and its clipped edge are decided dot by dot. Z is not.
            let is_drawn = wrote && lane(outcome.changed) != 0;
            let shows_through = plan.samples | plan.source_has_cells
                && lane(place.changed) != 0
                && !mode.has(ZMODE | CMPDST)
                && (!place.clipped || mode.has(DSTA2));
            let is_covered = wrote && !mode.has(DSTEN);
            if is_drawn || shows_through {
                self.draw_pixel(mode, &pixel, is_drawn, is_covered, before.intensity_step, bus);
            } else if is_covered {
                self.cells.remove(pixel.address, bytes);
            }
        }
    }

    /// `is_covered` if the pixel has been written, if only with B_DSTD.
    #[inline(always)]
    fn draw_pixel(
        &mut self,
        mode: Mode,
        pixel: &Pixel,
        is_drawn: bool,
        is_covered: bool,
        intensity_step: u32,
        bus: &mut impl DmaBus,
    ) {
        let (plan, Pixel { address, size_log2, old, new, operands, .. }) = (self.plan, *pixel);
        let keeps_fraction = self.true_colour && size_log2 == 1;
        let dots = plan.dots::<N>(pixel.sample, pixel.place);
        if plan.shaded && is_drawn {
            let cell = plan.shaded_cell::<N>(&dots, new, keeps_fraction);
            return self.cells.set(address, size_log2, new, &cell);
        }

        let point = |row, column| {
            let [x, y, _] = plan.at(&dots, row, column);
            Point::new(x as u32, y as u32)
        };
        let is_cut = |row, column| mode.has_all(CLIP_A1 | DSTA2) && self.clip.excludes(point(row, column));
        if !is_drawn && !is_covered && [0, N - 1].into_iter().all(|row| is_cut(row, 0) && is_cut(row, N - 1))
        {
            return;
        }

        let path = Path {
            mode,
            operands,
            intensity_step,
            mask: if size_log2 == 0 { 0xFF } else { 0xFFFF },
            keeps_fraction,
        };
        let texture = Texture::new(self.source, size_log2, bus, plan.source_has_cells.then_some(self.cells));
        // The chip has quirks that the dots do not follow. They show up as another result for the pixel itself.
        let own = mode
            .has(SRCEN)
            .then(|| texture.pixel::<N>(pixel.source_address.wrapping_sub(self.source.base)))
            .flatten();
        let own = own.filter(|&(value, _)| path.shade(value) == operands.source as u16);
        let is_followed = operands.new_pixels(mode) as u16 & path.mask == new;
        if is_drawn && !is_followed || mode.has(SRCEN) && own.is_none() && (is_drawn || !plan.samples) {
            return if is_drawn || is_covered {
                self.cells.remove(address, 1 << size_log2)
            };
        }

        let keeps_any = mode.has(DSTEN | DCOMPEN | CLIP_A1);
        let mut cell = keeps_any
            .then(|| self.cells.get(address, size_log2, old).copied())
            .flatten()
            .unwrap_or([[Dot::plain(old); N]; N]);
        let (own_value, own_cell) = own.unwrap_or((operands.source as u16, None));
        for (row, cell) in cell.iter_mut().enumerate() {
            for (column, to) in cell.iter_mut().enumerate() {
                let (mut value, mut dot) =
                    (own_value, own_cell.map_or(Dot::plain(own_value), |cell| cell[row][column]));
                if plan.samples {
                    if is_cut(row, column) {
                        continue;
                    }
                    let point = point(row, column);
                    (value, dot) = texture.dot::<N>(point).unwrap_or((value, dot));
                    dot = plan.art.as_ref().and_then(|art| art.dot(point)).unwrap_or(dot);
                }
                *to = path.apply((*to, old), (dot, value));
            }
        }
        self.cells.set(address, size_log2, new, &cell);
    }
}

/// The source window's pixels.
struct Texture<'a> {
    layout: Layout,
    size_log2: u32,
    bytes: &'a [u8],
    cells: Option<&'a Cells>,
}

impl<'a> Texture<'a> {
    #[inline(always)]
    fn new(layout: Layout, size_log2: u32, bus: &'a mut impl DmaBus, cells: Option<&'a Cells>) -> Self {
        Self {
            layout: layout.of_depth(size_log2 + BYTES),
            size_log2,
            bytes: bus.plain_memory(layout.base),
            cells,
        }
    }

    #[inline(always)]
    fn pixel<const N: usize>(&self, offset: u32) -> Option<(u16, Option<&'a Cell<N>>)> {
        let value = match self.size_log2 {
            0 => u16::from(*self.bytes.get(offset as usize)?),
            _ => u16::from_be_bytes(*self.bytes.as_chunks().0.get(offset as usize / 2)?),
        };
        Some((
            value,
            self.cells.and_then(|cells| cells.get(self.layout.base + offset, self.size_log2, value)),
        ))
    }

    /// The value of the pixel at a point, and its dot there.
    #[inline(always)]
    fn dot<const N: usize>(&self, point: Point) -> Option<(u16, Dot)> {
        let (value, cell) = self.pixel::<N>(self.layout.offset(point))?;
        let within = |coordinate: u32| (usize::from(coordinate as u16) * N) >> 16;
        Some((value, cell.map_or(Dot::plain(value), |cell| cell[within(point.y())][within(point.x())])))
    }
}

/// The data path, with one pixel's registers in it.
struct Path {
    mode: Mode,
    operands: Operands<u64>,
    intensity_step: u32,
    mask: u16,
    keeps_fraction: bool,
}

impl Path {
    #[inline(always)]
    fn shade(&self, value: u16) -> u16 {
        match self.mode.has_all(SRCEN | SRCSHADE) {
            true => {
                lanes::shade(self.mode, value.into(), self.operands.target, self.intensity_step) as u16
                    & self.mask
            }
            false => value,
        }
    }

    /// What a dot of the target becomes under a dot of the source. Each comes with its pixel's value.
    #[inline(always)]
    fn apply(&self, (beneath, old): (Dot, u16), (dot, pixel): (Dot, u16)) -> Dot {
        let (mode, value) = (self.mode, dot.value_or(pixel));
        let target = if mode.has(DSTEN) { beneath.value_or(old).into() } else { self.operands.target };
        let operands = Operands { source: self.shade(value).into(), target, ..self.operands };
        let compared =
            if mode.reads_after_source() { operands } else { Operands { source: value.into(), ..operands } };
        if compared.forbidden(Mode(mode.0 & !ZMODE)) as u8 != 0 {
            return if mode.skips_writes() || mode.has(DSTEN) { beneath } else { Dot::plain(target as u16) };
        }
        let result = operands.new_pixels(mode) as u16 & self.mask;
        if mode.only_copies() {
            dot
        } else if mode.has(SRCEN) && mode.replaces() {
            dot.relit(value, result, if self.keeps_fraction { (self.intensity_step >> 8) as u8 } else { 0 })
        } else if mode.has_all(ADDDSEL | DSTEN) && self.mask > 0xFF {
            beneath.relit(target as u16, result, 0)
        } else {
            Dot::plain(result)
        }
    }
}
