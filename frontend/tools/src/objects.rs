//! The object list's window: the objects as they are at the top of the picture, and a bitmap's pixels.

use egui::{Button, CentralPanel, Color32, ColorImage, DragValue, Image, Panel, ScrollArea, Sense};
use egui::{TextureHandle, TextureOptions, Ui};
use onca_core::debug::Encoding;
use onca_core::debug::objects::{Bitmap, Kind, Object, ObjectList};
use onca_emu::Runner;

use crate::Request;
use crate::link::{Feed, Link};
use crate::parts::{cell, code, colour, lines, marked, prompt};

/// A preview is cut to this many pixels each way.
const LARGEST: u32 = 1024;

#[derive(Default)]
pub struct Objects {
    /// With none, the display's first.
    half_line: Option<u16>,
    /// Also whether it was captured there, or is only what can be reached from OLP now.
    feed: Feed<Option<u16>, (ObjectList, bool)>,
    /// By its address, and failing that by its place, since many programs have two lists in turn.
    selected: Option<(u32, usize)>,
    encoding: Option<Encoding>,
    preview: Preview,
}

#[derive(Default)]
struct Preview {
    feed: Feed<(Bitmap, Encoding), ColorImage>,
    texture: Option<TextureHandle>,
    zoom: u8,
    paints: bool,
    ink: String,
}

fn capture(runner: &mut Runner, half_line: Option<u16>) -> Option<(ObjectList, bool)> {
    let jaguar = runner.view()?;
    let capture = jaguar.debugger().logs().objects();
    capture.arm(half_line);
    let captured = capture.list().cloned().filter(|_| jaguar.stop().is_none());
    Some(captured.map_or_else(|| (jaguar.inspect().object_list(), false), |list| (list, true)))
}

fn picture(runner: &mut Runner, (bitmap, encoding): (Bitmap, Encoding)) -> Option<ColorImage> {
    let machine = runner.view()?.inspect();
    let [width, height] = [bitmap.width(), bitmap.height].map(|size| size.clamp(1, LARGEST));
    let pixel =
        |at| bitmap.colour(&machine, at % width, at / width, encoding).map_or(Color32::TRANSPARENT, colour);
    Some(ColorImage::new([width as usize, height as usize], (0..width * height).map(pixel).collect()))
}

impl Objects {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        ui.horizontal(|ui| {
            let mut is_chosen = self.half_line.is_some();
            ui.checkbox(&mut is_chosen, "Capture at VC");
            self.half_line = is_chosen.then(|| self.half_line.unwrap_or(100));
            self.half_line.iter_mut().for_each(|line| _ = ui.add(DragValue::new(line).range(2..=624)));
            let is_paused = !link.emulator.snapshot().running && link.halt().is_none();
            if ui.add_enabled(is_paused, Button::new("Next frame")).clicked() {
                link.requests.push(Request::NextFrame);
            }
        });
        let Some((list, is_captured)) = self.feed.get(link, self.half_line, capture).cloned() else { return };
        let how = if is_captured { "captured" } else { "read from OLP" };
        ui.weak(format!("{} objects, {how} at VC {}", list.objects.len(), list.half_line));
        ui.separator();

        let place =
            |(address, place)| list.objects.iter().position(|each| each.address == address).unwrap_or(place);
        let first_bitmap = || list.objects.iter().position(|each| matches!(each.kind, Kind::Bitmap(_)));
        let selected = self.selected.map(place).or_else(first_bitmap);
        Panel::left("list").resizable(true).default_size(430.0).show(ui, |ui| {
            lines(ui, ScrollArea::both(), list.objects.len(), |ui, row| {
                let Object { address, kind, .. } = &list.objects[row];
                if cell(ui, marked(ui, format!("{address:06X} {kind}"), selected == Some(row))).clicked() {
                    self.selected = Some((*address, row));
                }
            });
        });
        if let Some(object) = selected.and_then(|row| list.objects.get(row)) {
            CentralPanel::default().show(ui, |ui| self.details(ui, link, object, &list));
        }
    }

    fn details(&mut self, ui: &mut Ui, link: &mut Link, object: &Object, list: &ObjectList) {
        ui.label(
            code(object.phrases.iter().map(|phrase| format!("{phrase:016X}")).collect::<Vec<_>>().join(" "))
                .weak(),
        );
        let Kind::Bitmap(bitmap) = &object.kind else { return };
        let Bitmap { link: next, image_width, data_width, pitch, palette, .. } = bitmap;
        let (column, row) = list.position(bitmap);
        ui.label(format!("On the screen at {column},{row}. The next object is at ${next:06X}."));
        ui.label(code(format!(
            "IWIDTH {image_width}  DWIDTH {data_width}  PITCH {pitch}  palette {palette}"
        )));
        let flags = [
            ("REFLECT", bitmap.reflect),
            ("RMW", bitmap.add),
            ("TRANS", bitmap.transparent),
            ("RELEASE", bitmap.release),
        ];
        let scale = bitmap
            .scale
            .map(|scale| scale.map(|part| part as f32 / 32.0))
            .map(|[x, y]| format!("scaled {x} by {y}"));
        let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_owned());
        ui.label(code(flags.chain(scale).collect::<Vec<_>>().join("  ")));
        let usual = if list.encoding.words_per_pixel() == 1 { list.encoding } else { Encoding::Cry };
        let encoding = self.encoding.unwrap_or(usual);
        ui.horizontal(|ui| {
            for (name, choice) in
                [("CRY", Encoding::Cry), ("RGB16", Encoding::Rgb16), ("Mixed", Encoding::Mixed)]
            {
                if ui.selectable_label(encoding == choice, name).clicked() {
                    self.encoding = Some(choice);
                }
            }
        });
        self.preview.show(ui, link, bitmap, encoding);
    }
}

impl Preview {
    fn show(&mut self, ui: &mut Ui, link: &mut Link, bitmap: &Bitmap, encoding: Encoding) {
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut self.zoom).range(1..=16).prefix("Zoom "));
            ui.checkbox(&mut self.paints, "Paint");
            prompt(ui, "with $", &mut self.ink, "0", 70.0);
        });
        if let Some(image) = self.feed.poll(link, (bitmap.clone(), encoding), picture) {
            self.texture = Some(ui.load_texture("bitmap", image, TextureOptions::NEAREST));
        }
        let (Some(texture), zoom) = (&self.texture, f32::from(self.zoom.max(1))) else { return };
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let image = Image::new(texture).fit_to_original_size(zoom).bg_fill(ui.visuals().extreme_bg_color);
            let response = ui.add(image.alt_text("The bitmap").sense(Sense::click_and_drag()));
            if let Some(at) =
                response.interact_pointer_pos().filter(|&at| self.paints && response.rect.contains(at))
                && let Some(ink) = link.hex(if self.ink.is_empty() { "0" } else { &self.ink }, 4)
            {
                let (at, bitmap) = ((at - response.rect.min) / zoom, bitmap.clone());
                link.act(move |jaguar| {
                    jaguar.edit(bitmap.paint(&jaguar.inspect(), at.x as u32, at.y as u32, ink))
                });
            }
        });
    }
}
