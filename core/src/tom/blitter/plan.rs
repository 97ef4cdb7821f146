//! How a blit's texture position and intensity change from one dot to the next.
//!
//! The registers give the slope along a row, and across the rows if there are several. A polygon is one blit for each
//! row, so there the slope across is found from the blit before. Either way a dot stays within the box round what
//! the program itself has sampled, so it never shows a neighbour of the texture.

use std::collections::VecDeque;

use fearless_simd::{i32x16, prelude::*};

use super::Blitter;
use super::mode::*;
use super::tiles::Replacement;
use super::window::Point;
use crate::tom::detail::{Cell, Dot, Settings};
use crate::vectors::with_vectors;

/// X and Y in the source, and the intensity, all in 16.16.
pub type Sample = [i32; 3];
const INTENSITY: usize = 2;

const ONE: i32 = 1 << 16;
const FRACTION: i32 = ONE - 1;
/// A row may be drawn in many parts, to follow perspective.
const REMEMBERED: usize = 48;
/// A greater step in intensity from one row to the next is an edge between two surfaces.
const STEEPEST_SHADE: i32 = 24 * ONE;

/// A blit of one row or one column.
#[derive(Clone, Copy)]
struct Strip {
    /// All that two strips of one polygon have in common.
    surface: [u32; 5],
    axis: usize,
    start: [i32; 2],
    /// The least and the greatest place along the axis.
    extent: [i32; 2],
    sample: Sample,
    slope: Sample,
    bounds: [Sample; 2],
}

#[derive(Clone, Default)]
pub struct Plan {
    /// The source is sampled for each dot, and not just copied cell for cell.
    pub samples: bool,
    /// The source moves by fractions of a pixel.
    textured: bool,
    pub shaded: bool,
    pub source_has_cells: bool,
    pub art: Option<Replacement>,
    /// For a pixel rightwards and downwards.
    slopes: [Sample; 2],
    neighbour: Option<Strip>,
    pub bounds: [Sample; 2],
}

#[derive(Clone, Default)]
pub struct Tracer {
    /// None if the blit under way neither makes detail nor meets any.
    pub(super) plan: Option<Plan>,
    strips: VecDeque<Strip>,
}

#[inline(always)]
fn each(part: impl Fn(usize) -> i32) -> Sample {
    [part(0), part(1), part(2)]
}

/// The axis of a movement by one pixel, and its sign.
fn direction(by: Point) -> Option<(usize, i32)> {
    match [by.x() as i32, by.y() as i32] {
        [x, 0] if x.unsigned_abs() == ONE as u32 => Some((0, x.signum())),
        [0, y] if y.unsigned_abs() == ONE as u32 => Some((1, y.signum())),
        _ => None,
    }
}

pub fn place_of(pointer: Point) -> [i32; 2] {
    [pointer.x() as i32 >> 16, pointer.y() as i32 >> 16]
}

/// The intensity of the lane that lies `shift` bits up.
#[inline(always)]
pub fn intensity(pattern: u64, fractions: u64, shift: u32) -> i32 {
    i32::from((pattern >> shift) as u8) << 16 | i32::from((fractions >> shift) as u16)
}

impl Tracer {
    /// The plan for a blit that has just been started, if it makes any detail.
    pub(super) fn plan(&mut self, blitter: &Blitter, settings: Settings, art: Option<Replacement>) -> Plan {
        let Blitter { mode, source, target, data, .. } = blitter;
        let (width, rows) = (u32::from(blitter.width.max(1)), u32::from(blitter.rows_left.max(1)));
        let (phrase, depth) = (mode.has(PHRASE), mode.depth());
        let shaded = mode.has_all(GOURD | PATDSEL)
            && !mode.has(SRCEN | ADDDSEL)
            && (depth == WORDS || depth == BYTES && !phrase);
        let by_pixels = mode.has(SRCEN) && !phrase && !source.by_phrases() && source.depth() == depth;

        // What a pixel and what a row add to the sample, and how each moves the target.
        let sample = |point: Point, intensity: i32| match (by_pixels, shaded) {
            (true, _) => [point.x() as i32, point.y() as i32, 0],
            (_, true) => [0, 0, intensity],
            _ => [0; 3],
        };
        let (extra, shade) =
            (u32::from(mode.has(SRCENX)), (data.intensity_step << 8) as i32 >> 8 >> mode.step_pixels_log2());
        let lane = if phrase { 48 - 16 * (target.pointer.column() % 4) } else { 0 };
        let start = sample(
            source.pointer.plus_many(source.each_step.by, extra),
            intensity(data.pattern, data.source, lane),
        );
        let along = sample(source.each_step.by, shade);
        let down = sample(
            source.each_row.by.plus_many(source.each_step.by, width + extra),
            shade.saturating_mul(width as i32),
        );
        let inner = if target.scans { Some((0, 1)) } else { direction(target.each_step.by) }
            .filter(|_| width > 1 || rows == 1);
        let outer =
            direction(target.each_row.by.plus_many(target.each_step.by, width)).filter(|&(axis, _)| {
                rows > 1
                    && !phrase
                    && inner.is_none_or(|(other, _)| other != axis)
                    && down[INTENSITY].unsigned_abs() <= STEEPEST_SHADE as u32
            });

        let mut plan =
            Plan { shaded: shaded && (settings.scale > 1 || settings.true_colour), art, ..Plan::default() };
        for (direction, step) in [(inner, along), (outer, down)] {
            if let Some((axis, sign)) = direction {
                plan.slopes[axis] = step.map(|part| part.wrapping_mul(sign));
            }
        }
        plan.bounds = [i64::min, i64::max].map(|extreme| {
            each(|part| {
                let reach =
                    |step: Sample, count: u32| extreme(0, i64::from(step[part]) * i64::from(count - 1));
                let end = i64::from(start[part]) + reach(along, width) + reach(down, rows);
                let range = if part == INTENSITY { 0..=256 * ONE - 1 } else { i32::MIN..=i32::MAX };
                end.clamp((*range.start()).into(), (*range.end()).into()) as i32
            })
        });
        for part in 0..INTENSITY {
            (plan.bounds[0][part], plan.bounds[1][part]) =
                (plan.bounds[0][part] & !FRACTION, plan.bounds[1][part] | FRACTION);
        }

        // Whole steps may be a way to shuffle bytes, and what they pass over then is no part of the picture.
        let moves = || plan.slopes.iter().flat_map(|slope| &slope[..INTENSITY]);
        let starts_within = (start[0] | start[1]) & FRACTION != 0;
        plan.textured =
            moves().any(|step| step & FRACTION != 0 || starts_within && step.unsigned_abs() > ONE as u32);
        if !plan.textured {
            let turned = plan
                .slopes
                .map(|slope| slope[0].unsigned_abs().saturating_add(slope[1].unsigned_abs()) == ONE as u32);
            for axis in (0..2).filter(|&axis| !turned[axis]) {
                let own = if turned[1 - axis] && plan.slopes[1 - axis][axis] != 0 { 1 - axis } else { axis };
                (plan.slopes[axis][own], plan.slopes[axis][1 - own]) = (ONE, 0);
            }
        }
        plan.samples =
            by_pixels && (plan.textured || plan.slopes != [[ONE, 0, 0], [0, ONE, 0]]) || plan.art.is_some();
        if !by_pixels {
            (plan.bounds[0][..INTENSITY]).fill(i32::MIN);
            (plan.bounds[1][..INTENSITY]).fill(i32::MAX);
        }

        let lone = match (inner, outer) {
            (Some(direction), _) if rows == 1 => Some((direction, width)),
            (_, Some(direction)) if width == 1 => Some((direction, rows)),
            _ => None,
        };
        if let Some(((axis, sign), count)) = lone.filter(|_| settings.scale > 1 && (plan.textured || shaded))
        {
            let colour = if shaded { (data.pattern >> lane) as u32 & 0xFF00 } else { source.base };
            let surface =
                [blitter.command, target.base, target.flags, if shaded { 0 } else { source.flags }, colour];
            let place = place_of(target.pointer);
            let end = place[axis] + sign * (count as i32 - 1);
            let (extent, slope, bounds) =
                ([place[axis].min(end), place[axis].max(end)], plan.slopes[axis], plan.bounds);
            self.join(&mut plan, Strip { surface, axis, start: place, extent, sample: start, slope, bounds });
        }
        plan
    }

    /// Looks for the strip that was drawn beside this one.
    fn join(&mut self, plan: &mut Plan, strip: Strip) {
        let length = |[first, last]: [i32; 2]| last - first + 1;
        plan.neighbour = self.strips.iter().copied().find(|other| {
            let shared = length([strip.extent[0].max(other.extent[0]), strip.extent[1].min(other.extent[1])]);
            (other.surface, other.axis) == (strip.surface, strip.axis)
                && other.start[1 - strip.axis].abs_diff(strip.start[1 - strip.axis]) == 1
                && 2 * shared >= length(strip.extent).min(length(other.extent))
        });
        plan.neighbour.take_if(|other| are_apart(other, &strip));
        if let Some(Strip { bounds: [least, most], .. }) = plan.neighbour {
            let [own_least, own_most] = plan.bounds;
            plan.bounds =
                [each(|part| own_least[part].min(least[part])), each(|part| own_most[part].max(most[part]))];
        }
        self.strips.truncate(REMEMBERED - 1);
        self.strips.push_front(strip);
    }
}

/// Whether two strips are too far apart, at the middle of what they share, to be of one surface.
fn are_apart(other: &Strip, strip: &Strip) -> bool {
    let middle = strip.extent[0].max(other.extent[0]).midpoint(strip.extent[1].min(other.extent[1]));
    let (theirs, ours) = (other.at(middle), strip.at(middle));
    let gap = |part: usize| u64::from(theirs[part].abs_diff(ours[part]));
    let step = u64::from(strip.slope[0].unsigned_abs().max(strip.slope[1].unsigned_abs()));
    gap(0).max(gap(1)) > 4 * step + ONE as u64 || gap(INTENSITY) > STEEPEST_SHADE as u64
}

impl Strip {
    #[inline(always)]
    fn at(&self, along: i32) -> Sample {
        let steps = along - self.start[self.axis];
        each(|part| self.sample[part].wrapping_add(self.slope[part].wrapping_mul(steps)))
    }
}

impl Plan {
    pub fn makes_detail(&self, settings: Settings) -> bool {
        self.shaded || self.textured && settings.scale > 1 || self.art.is_some()
    }

    /// The sample of a pixel's first dot, and what each dot rightwards and downwards adds.
    #[inline(always)]
    pub fn dots<const N: usize>(&self, mut sample: Sample, place: [i32; 2]) -> (Sample, [Sample; 2]) {
        let mut steps = self.slopes.map(|slope| slope.map(|part| part / N as i32));
        if !self.textured {
            // The cell covers one pixel of the source exactly, whichever way round.
            for part in 0..INTENSITY {
                let back = (steps[0][part] + steps[1][part]) * (N as i32 - 1) / 2;
                sample[part] = (sample[part] & !FRACTION) + ONE / 2 - back;
            }
        }
        if let Some(neighbour) = &self.neighbour {
            let (axis, theirs) = (1 - neighbour.axis, neighbour.at(place[neighbour.axis]));
            let comes_first = neighbour.start[axis] < place[axis];
            for part in 0..3 {
                let towards = theirs[part].wrapping_sub(sample[part]);
                // Rows or columns that take whole pixels in turn have nothing between them.
                let is_whole =
                    part != INTENSITY && towards & FRACTION == 0 && towards.unsigned_abs() <= ONE as u32;
                let step = if is_whole { 0 } else { towards / N as i32 };
                steps[axis][part] = if comes_first { step.wrapping_neg() } else { step };
                if comes_first {
                    sample[part] = sample[part].wrapping_add(step.wrapping_mul(N as i32 - 1));
                }
            }
        }
        (sample, steps)
    }

    #[inline(always)]
    pub fn at(&self, (first, steps): &(Sample, [Sample; 2]), row: usize, column: usize) -> Sample {
        each(|part| {
            let offset = steps[0][part]
                .wrapping_mul(column as i32)
                .wrapping_add(steps[1][part].wrapping_mul(row as i32));
            first[part].wrapping_add(offset).max(self.bounds[0][part]).min(self.bounds[1][part])
        })
    }

    /// The cell of a Gouraud-shaded pixel that has this value.
    #[inline(always)]
    pub fn shaded_cell<const N: usize>(
        &self,
        (first, steps): &(Sample, [Sample; 2]),
        value: u16,
        keeps_fraction: bool,
    ) -> Cell<N> {
        let ([across, down], [least, most]) =
            (steps.map(|step| step[INTENSITY]), self.bounds.map(|bound| bound[INTENSITY]));
        let dots = with_vectors!(simd => {
            let (rows, columns) = (i32x16::from_fn(simd, |dot| (dot / N) as i32), i32x16::from_fn(simd, |dot| (dot % N) as i32));
            let intensities = (rows * down + columns * across + first[INTENSITY]).max(least).min(most);
            Dot::all_shaded(value, intensities, if keeps_fraction { !0 } else { 0 })
        });
        dots.as_chunks().0.as_chunks().0[0]
    }
}
