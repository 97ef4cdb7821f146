//! The palette window: the colour table at both of its addresses, and every CRY colour to pick from.

use egui::{
    ColorImage, DragValue, Image, Rect, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    vec2,
};
use onca_core::bus::map::VIDEO_MEMORY;
use onca_core::debug::Encoding;

use crate::link::{Feed, Link};
use crate::parts::{Editor, accent, code, colour};

const ENTRIES: u32 = 256;
const SIDE: f32 = 256.0;

#[derive(Default)]
pub struct Palette {
    feed: Feed<(), (Vec<u16>, Encoding)>,
    /// Counted on through the second table.
    selected: u32,
    editor: Editor<()>,
    /// For each of CRY's 256 colours, a square of its 256 intensities.
    cry: Option<TextureHandle>,
}

/// The CRY word at a place in [`Palette::cry`].
fn cry_at(x: usize, y: usize) -> u16 {
    ((y / 16) << 12 | (x / 16) << 8 | (y % 16) << 4 | (x % 16)) as u16
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        let answer = self.feed.get(link, (), |runner, ()| {
            let machine = runner.view()?.inspect();
            let words = (0..2 * ENTRIES).map(|entry| machine.word(VIDEO_MEMORY + 2 * entry));
            Some((words.collect::<Option<_>>()?, machine.encoding()))
        });
        let Some((words, encoding)) = answer.cloned() else { return };
        // Outside the 16-bit modes the table is not used.
        let encoding = if encoding.words_per_pixel() == 1 { encoding } else { Encoding::Cry };
        ui.horizontal_top(|ui| {
            for first in [0, ENTRIES] {
                ui.vertical(|ui| {
                    self.table(ui, first, &words[first as usize..][..ENTRIES as usize], encoding)
                });
            }
            ui.vertical(|ui| self.picker(ui, link));
        });
        ui.separator();
        ui.horizontal(|ui| {
            let label = ui.label("Entry");
            ui.add(DragValue::new(&mut self.selected).range(0..=2 * ENTRIES - 1)).labelled_by(label.id);
            let (address, word) = (VIDEO_MEMORY + 2 * self.selected, words[self.selected as usize]);
            ui.label(code(format!("at ${address:06X} holds")));
            if let Some(value) =
                self.editor.value(ui, (), code(format!("{word:04X}"))).and_then(|text| link.hex(&text, 2))
            {
                link.write(address, 2, value);
            }
            ui.label(code(format!("which as {encoding:?} is #{:06X}", encoding.colour_of(&[word]))));
        });
    }

    fn table(&mut self, ui: &mut Ui, first: u32, words: &[u16], encoding: Encoding) {
        ui.label(format!("Table at ${:06X}", VIDEO_MEMORY + 2 * first));
        let (area, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::click());
        for (entry, &word) in (first..).zip(words) {
            let place = vec2((entry % 16) as f32, (entry % ENTRIES / 16) as f32) * SIDE / 16.0;
            let square = Rect::from_min_size(area.min + place, Vec2::splat(SIDE / 16.0));
            ui.painter().rect_filled(square.shrink(0.5), 0, colour(encoding.colour_of(&[word])));
            if response.clicked() && response.interact_pointer_pos().is_some_and(|at| square.contains(at)) {
                self.selected = entry;
            }
            if entry == self.selected {
                ui.painter().rect_stroke(square, 0, Stroke::new(2.0, accent(ui)), StrokeKind::Inside);
            }
        }
    }

    fn picker(&mut self, ui: &mut Ui, link: &mut Link) {
        ui.label("CRY: click to set the entry");
        let texture = self.cry.get_or_insert_with(|| {
            let pixels =
                (0..1 << 16).map(|at| colour(Encoding::Cry.colour_of(&[cry_at(at % 256, at / 256)])));
            ui.load_texture("cry", ColorImage::new([256; 2], pixels.collect()), TextureOptions::NEAREST)
        });
        let response = ui.add(Image::new(&*texture).alt_text("CRY colours").sense(Sense::click()));
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let at = (at - response.rect.min).min(Vec2::splat(SIDE - 1.0));
            link.write(VIDEO_MEMORY + 2 * self.selected, 2, cry_at(at.x as usize, at.y as usize).into());
        }
    }
}
