//! The audio scope: the latest sound, left over right.

use egui::{Sense, Slider, Stroke, Ui, pos2, vec2};

use crate::link::{Feed, Link};
use crate::parts::accent;

const FULL_SCALE: f32 = 32768.0;

pub struct Scope {
    feed: Feed<(), Vec<[i16; 2]>>,
    samples: usize,
}

impl Default for Scope {
    fn default() -> Self {
        Self { feed: Feed::default(), samples: 1024 }
    }
}

impl Scope {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        ui.add(Slider::new(&mut self.samples, 64..=4096).logarithmic(true).text("samples"));
        let Some(sound) = self.feed.get(link, (), |runner, ()| Some(runner.scope(true).to_vec())) else {
            return;
        };
        let sound = &sound[sound.len().saturating_sub(self.samples)..];
        let size = vec2(ui.available_width(), (ui.available_height() / 2.0 - 28.0).max(20.0));
        for (channel, name) in ["Left", "Right"].into_iter().enumerate() {
            let peak = sound.iter().map(|pair| pair[channel].unsigned_abs()).max().unwrap_or(0);
            let decibels = 20.0 * (f32::from(peak) / FULL_SCALE).log10();
            ui.weak(if peak == 0 {
                format!("{name}: silent")
            } else {
                format!("{name}: peak {decibels:.1} dB")
            });
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            ui.painter().rect_filled(area, 4, ui.visuals().extreme_bg_color);
            ui.painter().hline(
                area.x_range(),
                area.center().y,
                ui.visuals().widgets.noninteractive.bg_stroke,
            );
            let points = sound.iter().enumerate().map(|(at, pair)| {
                let height = f32::from(pair[channel]) / FULL_SCALE * area.height() / 2.0;
                pos2(area.left() + area.width() * at as f32 / self.samples as f32, area.center().y - height)
            });
            ui.painter().line(points.collect(), Stroke::new(1.0, accent(ui)));
        }
    }
}
