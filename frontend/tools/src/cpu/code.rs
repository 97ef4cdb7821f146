//! The code in the processors' window, as instructions or as source. A click in its margin sets a breakpoint.

use egui::{Button, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use onca_core::debug::{Breakpoint, SourceLine, Trigger, Verdict};

use super::sight::Sight;
use crate::link::{Awaited, Link};
use crate::parts::{accent, cell, close_up, code, lines, marked, prompt};

#[derive(Default)]
pub struct Code {
    pub top: Option<u32>,
    pub rows: usize,
    hides_source: bool,
    /// The line that the source was last scrolled to.
    followed: Option<SourceLine>,
    /// A place, as a breakpoint is written.
    cursor: Option<String>,
    /// What the wheel has turned that is less than a row.
    turned: f32,
    place: String,
    found: Awaited<u32>,
}

impl Code {
    pub fn shows_source(&self, sight: &Sight) -> bool {
        !self.hides_source && sight.line.is_some_and(|line| sight.symbols.text(line).is_some())
    }

    pub fn run_to_cursor(&self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        let button = ui.add_enabled(self.cursor.is_some(), Button::new("Run to cursor"));
        if let Some(place) = self.cursor.clone().filter(|_| button.clicked()) {
            let processor = sight.processor;
            link.decide(move |jaguar| {
                jaguar
                    .inspect()
                    .locate(&place, processor)
                    .map_or(Verdict::Continue, |at| Verdict::RunTo(processor, at))
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        if let Some(address) = self.found.take(link) {
            (self.top, self.hides_source) = (Some(address), true);
        }
        ui.horizontal(|ui| {
            if prompt(ui, "Go to", &mut self.place, "label or $address", 170.0) {
                let (place, processor) = (self.place.clone(), sight.processor);
                self.found = link.act(move |jaguar| jaguar.inspect().locate(&place, processor));
            }
            if ui.add_enabled(self.top.is_some(), Button::new("Follow PC")).clicked() {
                self.top = None;
            }
            if let Some(line) = sight.line {
                ui.selectable_value(&mut self.hides_source, true, "Instructions");
                ui.selectable_value(&mut self.hides_source, false, sight.symbols.place(line));
            }
        });
        match sight.line.filter(|_| self.shows_source(sight)) {
            Some(line) => self.source(ui, link, sight, line),
            None => self.instructions(ui, link, sight),
        }
    }

    /// Starts a row: its margin, and its mark if it is the program counter's. `is_here` picks its breakpoints out.
    fn margin(
        ui: &mut Ui,
        link: &mut Link,
        sight: &Sight,
        (place, is_current): (&str, bool),
        is_here: impl Fn(&Breakpoint, Option<SourceLine>) -> bool,
    ) {
        let height = ui.spacing().interact_size.y;
        if is_current {
            let row = Rect::from_min_size(ui.cursor().min, vec2(ui.clip_rect().width(), height));
            ui.painter().rect_filled(row, 2, ui.visuals().selection.bg_fill);
        }
        let (spot, response) = ui.allocate_exact_size(vec2(height, height), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Break at {place}")));
        let set = sight.breakpoints.iter().find(|(breakpoint, line)| is_here(breakpoint, *line));
        if set.is_some() || response.hovered() {
            let strength = if set.is_some_and(|(breakpoint, _)| breakpoint.enabled) { 1.0 } else { 0.35 };
            ui.painter().circle_filled(
                spot.center(),
                height / 3.2,
                ui.visuals().error_fg_color.gamma_multiply(strength),
            );
        }
        match set.map(|(breakpoint, _)| breakpoint.id) {
            _ if !response.clicked() => {}
            Some(id) => {
                _ = link.act(move |jaguar| Ok(jaguar.debugger().breakpoints().remove(|each| each.id == id)))
            }
            None => {
                let text = format!("{} {place}", sight.processor.keyword());
                link.act(move |jaguar| jaguar.add_breakpoint(&text));
            }
        }
    }

    fn text(&mut self, ui: &mut Ui, text: String, place: String) {
        if cell(ui, marked(ui, text, self.cursor.as_ref() == Some(&place))).clicked() {
            self.cursor = Some(place);
        }
    }

    fn instructions(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight) {
        let (height, area) = (close_up(ui), ui.available_rect_before_wrap());
        self.rows = (area.height() / height) as usize + 1;
        ui.set_clip_rect(area.intersect(ui.clip_rect()));
        if ui.rect_contains_pointer(area) {
            self.scroll(ui.input(|input| input.smooth_scroll_delta.y) / height, sight);
        }
        for (row, line) in &sight.listing {
            if let Some(label) = sight.symbols.exactly(row.address) {
                ui.label(code(format!("{label}:")).color(accent(ui)));
            }
            // By its label, so that a breakpoint moves with the code in the next build.
            let place = sight.symbols.name(row.address).unwrap_or_else(|| format!("${:06X}", row.address));
            let here = Trigger::Code(sight.processor, row.address);
            ui.horizontal(|ui| {
                Self::margin(ui, link, sight, (&place, row.address == sight.pc), |each, _| {
                    each.trigger == here
                });
                let words: String = row.words.iter().map(|word| format!("{word:04X}")).collect();
                ui.label(code(format!("{:06X} {words:<20}", row.address)).weak());
                self.text(ui, format!("{:<34}", row.text), place);
                line.iter().for_each(|&line| _ = cell(ui, code(sight.symbols.place(line)).weak()));
            });
        }
    }

    fn scroll(&mut self, rows: f32, sight: &Sight) {
        self.turned += rows;
        let whole = self.turned as isize;
        self.turned -= whole as f32;
        let known: Vec<_> =
            sight.above.iter().copied().chain(sight.listing.iter().map(|(row, _)| row.address)).collect();
        if whole != 0 {
            self.top = known.get(sight.above.len().saturating_add_signed(-whole)).or(known.last()).copied();
        }
    }

    fn source(&mut self, ui: &mut Ui, link: &mut Link, sight: &Sight, current: SourceLine) {
        let (mut area, text) =
            (ScrollArea::both().id_salt("source"), &sight.symbols.files()[current.file].text);
        if sight.halt.is_some() && self.followed.replace(current) != Some(current) {
            let above = current.number as f32 * close_up(ui) - ui.available_height() / 3.0;
            area = area.vertical_scroll_offset(above.max(0.0));
        }
        lines(ui, area, text.len(), |ui, index| {
            let line = SourceLine { number: index as u32 + 1, ..current };
            let place = sight.symbols.place(line);
            Self::margin(ui, link, sight, (&place, line == current), |_, at| at == Some(line));
            ui.label(code(format!("{:>5}", line.number)).weak());
            self.text(ui, expand_tabs(&text[index]), place);
        });
    }
}

/// Assembly is laid out in stops of eight.
fn expand_tabs(line: &str) -> String {
    let fields = line.split_inclusive('\t').map(|field| match field.strip_suffix('\t') {
        Some(field) => format!("{field:0$}", (field.chars().count() / 8 + 1) * 8),
        None => field.to_owned(),
    });
    fields.collect()
}
