//! The memory window: a grid of bytes that can be typed over.

use std::ops::Range;

use egui::{Button, ComboBox, Panel, ScrollArea, Ui};
use onca_core::bus::map::*;
use onca_core::debug::{DebugError, Processor, canonical};

use crate::link::{Awaited, Feed, Link};
use crate::parts::{Editor, cell, close_up, code, lines, marked, prompt};

const REGIONS: [(&str, Range<u32>); 7] = [
    ("Main RAM", 0..RAM_SIZE as u32),
    ("GPU RAM", GPU_RAM..GPU_RAM + GPU_RAM_SIZE),
    ("DSP RAM", DSP_RAM..DSP_RAM + DSP_RAM_SIZE),
    ("Tom", TOM..GPU_RAM),
    ("Jerry", JERRY..JERRY_END),
    ("Cartridge", CART..CART_END),
    ("Boot ROM", BOOT_ROM..BOOT_ROM + 0x2_0000),
];
/// The rows that are fetched beyond each edge, and the most bytes.
const SPARE_ROWS: u32 = 16;
const MOST_BYTES: u32 = 64 << 10;
const LONGEST_SEARCH: u32 = 4 << 20;

#[derive(Default)]
struct Block {
    start: u32,
    bytes: Vec<Option<u8>>,
    /// Of the byte that is selected.
    name: Option<String>,
}

impl Block {
    fn byte(&self, address: u32) -> Option<u8> {
        *self.bytes.get(address.checked_sub(self.start)? as usize)?
    }

    fn long(&self, address: u32) -> Option<u32> {
        (address..address + 4).try_fold(0, |long, at| Some(long << 8 | u32::from(self.byte(at)?)))
    }
}

pub struct Memory {
    region: usize,
    width: u32,
    feed: Feed<(Range<u32>, u32), Block>,
    /// The last two answers. They stay while the window is scrolled, until the next comes.
    blocks: [Block; 2],
    selected: u32,
    is_selection_new: bool,
    editor: Editor<u32>,
    place: String,
    wanted: String,
    found: Awaited<u32>,
}

impl Default for Memory {
    fn default() -> Self {
        let (feed, blocks, editor, place, wanted, found) = Default::default();
        Self {
            region: 0,
            width: 16,
            feed,
            blocks,
            selected: 0,
            is_selection_new: false,
            editor,
            place,
            wanted,
            found,
        }
    }
}

/// Pairs of digits in hex, or text in quotes.
fn pattern(text: &str) -> Result<Vec<u8>, DebugError> {
    if let Some(quoted) = text.trim().strip_prefix('"') {
        return Ok(quoted.trim_end_matches('"').into());
    }
    let digits: Option<Vec<_>> =
        text.chars().filter(|letter| !" $".contains(*letter)).map(|digit| digit.to_digit(16)).collect();
    match digits.as_deref().map(<[_]>::as_chunks) {
        Some((pairs @ [_, ..], [])) => Ok(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect()),
        _ => Err(DebugError::Syntax("write pairs of digits in hex, or text in quotes".into())),
    }
}

impl Memory {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        if let Some(address) = self.found.take(link) {
            self.select(address, link);
        }
        ui.horizontal_wrapped(|ui| self.controls(ui, link));
        ui.separator();
        Panel::bottom("readout").show(ui, |ui| ui.horizontal(|ui| self.readout(ui, link)));

        let (region, width) = (REGIONS[self.region].1.clone(), self.width);
        let mut area = ScrollArea::both().id_salt(self.region);
        if std::mem::take(&mut self.is_selection_new) {
            let row = (self.selected - region.start) / width;
            area = area.vertical_scroll_offset(row.saturating_sub(2) as f32 * close_up(ui));
        }
        let mut shown = None;
        lines(ui, area, region.len() / width as usize, |ui, row| {
            let start = region.start + row as u32 * width;
            shown.get_or_insert(start..start).end = start + width;
            self.row(ui, link, start..start + width);
        });
        let Some(shown) = shown else { return };
        // In steps, so that scrolling does not void every answer before it comes.
        let spare = SPARE_ROWS * width;
        let start = (shown.start / spare * spare).saturating_sub(spare);
        let question =
            (start..(shown.end.next_multiple_of(spare) + spare).min(start + MOST_BYTES), self.selected);
        let fill = |runner: &mut onca_emu::Runner, (range, selected): (Range<u32>, u32)| {
            let machine = runner.view()?.inspect();
            let bytes = machine.bytes(range.start, range.len() as u32).collect();
            Some(Block { start: range.start, bytes, name: machine.symbols.name(selected) })
        };
        if let Some(block) = self.feed.poll(link, question, fill) {
            self.blocks[1] = std::mem::replace(&mut self.blocks[0], block);
            ui.request_repaint();
        }
    }

    fn select(&mut self, address: u32, link: &mut Link) {
        let address = canonical(address);
        match REGIONS.iter().position(|(_, region)| region.contains(&address)) {
            Some(region) => (self.region, self.selected, self.is_selection_new) = (region, address, true),
            None => link.refuse(DebugError::Nothing(address).to_string()),
        }
    }

    fn controls(&mut self, ui: &mut Ui, link: &mut Link) {
        let before = (self.region, self.width);
        ComboBox::from_id_salt("region")
            .show_index(ui, &mut self.region, REGIONS.len(), |region| REGIONS[region].0);
        for width in [8, 16, 32] {
            ui.selectable_value(&mut self.width, width, width.to_string()).on_hover_text("Bytes in a row");
        }
        let region = REGIONS[self.region].1.clone();
        if before != (self.region, self.width) {
            self.select(if region.contains(&self.selected) { self.selected } else { region.start }, link);
        }
        if prompt(ui, "Go to", &mut self.place, "label or $address", 150.0) {
            let place = self.place.clone();
            self.found = link.act(move |jaguar| jaguar.inspect().locate(&place, Processor::Cpu));
        }
        if prompt(ui, "Find", &mut self.wanted, "4E75 or \"text\"", 130.0) {
            let (wanted, start) = (self.wanted.clone(), self.selected + 1);
            let end = region.end.min(start + LONGEST_SEARCH);
            self.found = link.act(move |jaguar| {
                let found = jaguar.inspect().find(start, end - start, &pattern(&wanted)?);
                found.ok_or_else(|| {
                    DebugError::Syntax(format!("{wanted} is not between ${start:06X} and ${end:06X}"))
                })
            });
        }
    }

    fn readout(&mut self, ui: &mut Ui, link: &mut Link) {
        let (block, selected) = (&self.blocks[0], self.selected);
        let long = block.long(selected);
        let name = block.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let values = long.map(|long| {
            format!("byte {}  word {}  long ${long:08X} {}", long >> 24, long >> 16, long as i32)
        });
        ui.label(code(format!("${selected:06X}{name}  {}", values.unwrap_or_default())));
        if let Some(pointer) = long.filter(|_| ui.add(Button::new("Follow pointer")).clicked()) {
            self.select(pointer, link);
        }
    }

    fn row(&mut self, ui: &mut Ui, link: &mut Link, addresses: Range<u32>) {
        ui.label(code(format!("{:06X} ", addresses.start)).weak());
        for address in addresses.clone() {
            let [byte, before] = self.blocks.each_ref().map(|block| block.byte(address));
            let text = byte.map_or("??".into(), |byte| format!("{byte:02X}"));
            let mut text = marked(ui, text, before.is_some() && byte != before);
            if address == self.selected {
                text = text.background_color(ui.visuals().selection.bg_fill).underline();
            }
            ui.spacing_mut().item_spacing.x = if address % 4 == 3 { 12.0 } else { 5.0 };
            if let Some(value) = self.editor.value(ui, address, text).and_then(|text| link.hex(&text, 1)) {
                link.write(address, 1, value);
            }
        }
        self.selected = self.editor.key().copied().unwrap_or(self.selected);
        let letter = |address| {
            self.blocks[0].byte(address).filter(|byte| (32..127).contains(byte)).map_or('.', char::from)
        };
        cell(ui, code(addresses.map(letter).collect::<String>()).weak());
    }
}
