//! The profiler's window: one frame's timeline, and what each routine or instruction cost.

use std::sync::Arc;

use egui::ecolor::Hsva;
use egui::{Align2, Button, DragValue, FontId, Rect, ScrollArea, Sense, Ui, vec2};
use onca_core::debug::profile::{Profile, Span, Track};
use onca_core::debug::{Processor, Symbols};
use onca_emu::Runner;

use crate::link::{Feed, Link};
use crate::parts::{cell, code, lines};
use crate::{Request, perfetto};

const TRACK_HEIGHT: f32 = 18.0;
const NAME_WIDTH: f32 = 140.0;
const MOST_ROWS: usize = 500;

struct Taken {
    profile: Arc<Profile>,
    symbols: Arc<Symbols>,
    /// By [`Processor`]: its routines' lines, and its instructions'.
    tables: [[Vec<String>; 2]; 3],
}

pub struct Profiler {
    frames: u32,
    /// While a profile is awaited.
    feed: Option<Feed<(), Taken>>,
    taken: Option<Taken>,
    processor: Processor,
    by_instruction: bool,
    /// The part of the frame that is in view.
    view: [f32; 2],
}

impl Default for Profiler {
    fn default() -> Self {
        Self {
            frames: 1,
            feed: None,
            taken: None,
            processor: Processor::Gpu,
            by_instruction: false,
            view: [0.0, 1.0],
        }
    }
}

fn take(runner: &mut Runner, (): ()) -> Option<Taken> {
    let jaguar = runner.view()?;
    let (profile, symbols) = (jaguar.debugger().logs().take_profile()?, jaguar.debugger().symbols().clone());
    let tables = Processor::ALL
        .map(|each| [false, true].map(|by| profile.table(&jaguar.inspect(), each, by, MOST_ROWS)));
    Some(Taken { profile: profile.into(), symbols, tables })
}

impl Profiler {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        if let Some(taken) = self.feed.as_mut().and_then(|feed| feed.poll(link, (), take)) {
            (self.taken, self.feed, self.view) = (Some(taken), None, [0.0, 1.0]);
        }
        ui.horizontal(|ui| {
            if ui.button("Profile").clicked() {
                let frames = self.frames;
                link.tell(move |jaguar| jaguar.debugger().logs().start_profile(frames));
                self.feed = Some(Feed::default());
            }
            ui.add(DragValue::new(&mut self.frames).range(1..=600).prefix("Frames: "));
            let export = ui.add_enabled(self.taken.is_some(), Button::new("Export for Perfetto"));
            let taken = self.taken.as_ref().filter(|_| export.clicked());
            link.requests.extend(
                taken.map(|taken| Request::ExportProfile(taken.profile.clone(), taken.symbols.clone())),
            );
            ui.weak(if self.feed.is_some() {
                "Waiting for the game to run…"
            } else {
                "The wheel zooms, and a drag moves."
            });
        });
        let Some(taken) = self.taken.take() else { return };
        ui.separator();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            taken.profile.timeline.iter().for_each(|(&track, spans)| self.track(ui, &taken, track, spans));
        });
        ui.separator();
        ui.horizontal(|ui| {
            Processor::SHOWN
                .into_iter()
                .for_each(|each| _ = ui.selectable_value(&mut self.processor, each, each.name()));
            ui.separator();
            ui.selectable_value(&mut self.by_instruction, false, "Routines");
            ui.selectable_value(&mut self.by_instruction, true, "Instructions");
        });
        let table = &taken.tables[self.processor as usize][usize::from(self.by_instruction)];
        lines(ui, ScrollArea::both(), table.len(), |ui, row| {
            cell(ui, if row == 0 { code(&table[row]).weak() } else { code(&table[row]) });
        });
        self.taken = Some(taken);
    }

    fn track(&mut self, ui: &mut Ui, taken: &Taken, track: Track, spans: &[Span]) {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), TRACK_HEIGHT), Sense::drag());
        let (area, font) = (row.with_min_x(row.left() + NAME_WIDTH), FontId::proportional(12.0));
        ui.painter().text(
            row.left_center(),
            Align2::LEFT_CENTER,
            track,
            font.clone(),
            ui.visuals().text_color(),
        );
        let (painter, frame, [from, to]) = (ui.painter_at(area), &taken.profile.frame, self.view);
        painter.rect_filled(area, 0, ui.visuals().extreme_bg_color);
        let x = |time: u64| {
            let part = time.saturating_sub(frame.start) as f32 / (frame.end - frame.start) as f32;
            area.left() + (part - from) / (to - from) * area.width()
        };
        // There can be hundreds of spans to a pixel, so each pixel is drawn once, as strongly as it is filled.
        let mut pixels = vec![(0.0, None); area.width().max(0.0) as usize];
        for span in spans {
            let (left, right) = (x(span.time.start) - area.left(), x(span.time.end) - area.left());
            for (pixel, at) in pixels.iter_mut().zip(0..right.ceil() as u32).skip(left as usize) {
                *pixel = (pixel.0 + right.min(at as f32 + 1.0) - left.max(at as f32), Some(span));
            }
        }
        for (&(filled, span), at) in pixels.iter().zip(0..) {
            let hue = span
                .and_then(|span| span.code)
                .map_or(0.11, |code| (code.wrapping_mul(0x9E37_79B9) >> 24) as f32 / 256.0);
            let column = Rect::from_min_size(area.min + vec2(at as f32, 0.0), vec2(1.0, TRACK_HEIGHT));
            painter.rect_filled(column, 0, Hsva::new(hue, 0.7, 0.6, f32::min(filled, 1.0)));
        }

        let Some(pointer) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        let (at, zoom) =
            ((pointer.x - area.left()) / area.width(), ui.input(|input| input.smooth_scroll_delta.y));
        let width = ((to - from) * (-zoom / 200.0).exp()).clamp(0.001, 1.0);
        let from = (from + at * (to - from - width) - response.drag_delta().x / area.width() * width)
            .clamp(0.0, 1.0 - width);
        self.view = [from, from + width];
        if let Some(span) = pixels.get((pointer.x - area.left()) as usize).and_then(|pixel| pixel.1) {
            let name = perfetto::name(track, span, &taken.symbols);
            response.on_hover_text_at_pointer(format!("{name}: {} ticks", span.time.end - span.time.start));
        }
    }
}
