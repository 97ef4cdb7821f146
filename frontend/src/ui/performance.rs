//! The performance overlay: how the game is paced and why, and plots of its last four seconds.

use egui::{Align, Align2, Layout, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};
use onca_emu::clock::MS;
use onca_emu::pacing::Pacing;

use super::overlay::{INSET, plate, sign};
use super::{MENU_HEIGHT, View, theme};
use crate::perf::{Meter, PLOTTED, Pace, Series};

const PLOT_SIZE: egui::Vec2 = vec2(PLOTTED as f32, 36.0);

pub fn overlay(ui: &Ui, view: &View, meter: &Meter) {
    let (snapshot, cadence) = (view.snapshot, meter.cadence);
    let (length, target) = ((snapshot.length / MS) as f32, view.settings.config.audio.target_ms as f32);
    sign("performance", Align2::LEFT_TOP, vec2(INSET, MENU_HEIGHT + INSET)).show(ui, |ui| {
        plate(ui).show(ui, |ui| {
            ui.set_width(PLOT_SIZE.x);
            ui.colored_label(theme::of(ui).accent, describe(&view.pace));
            let rate =
                view.pace.period.map_or("unknown".into(), |period| format!("{:.2} Hz", period.recip()));
            let latch = if view.pace.locked { "locked" } else { "not locked" };
            small(ui, format!("Display {rate}, late latch {latch}"));

            plot(ui, "Frame cost", &meter.costs, length);
            plot(ui, "Sound queued", &meter.levels, target);
            plot(ui, "Poll to screen", &meter.ages, length);
            ui.add_space(2.0);
            if let Some(latency) = meter.last_press {
                small(ui, format!("Last press to screen: {:.1} ms", latency / MS));
            }
            let (repeats, skips, underruns) = (cadence.repeats, cadence.skips, snapshot.counters.underruns);
            small(ui, format!("Repeats {repeats}, skips {skips}, underruns {underruns}"));
            small(ui, format!("Rewind holds {:.0} s", snapshot.history as f64 * snapshot.length));
        });
    });
}

fn name(pacing: Pacing) -> &'static str {
    match pacing {
        Pacing::Jaguar => "Jaguar rate",
        Pacing::Display => "Match display",
        Pacing::Variable => "Variable refresh",
    }
}

/// The mode in force, with the reason if another was chosen.
pub fn describe(pace: &Pace) -> String {
    let mode = name(pace.mode);
    pace.fallback.map_or(mode.into(), |reason| format!("{mode}: {reason}"))
}

fn small(ui: &mut Ui, text: String) {
    ui.label(RichText::new(text).small().weak());
}

/// A line at `mark` goes through the middle.
fn plot(ui: &mut Ui, label: &str, Series(values): &Series, mark: f32) {
    let mean = values.iter().sum::<f32>() / values.len().max(1) as f32;
    let most = values.iter().copied().fold(0.0, f32::max);
    ui.horizontal(|ui| {
        ui.small(label);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            small(ui, format!("{mean:.1} ms, at most {most:.1}"));
        });
    });
    let (response, painter) = ui.allocate_painter(PLOT_SIZE, Sense::hover());
    let area = response.rect;
    painter.rect_filled(area, 3, theme::of(ui).surface);
    painter.hline(area.x_range(), area.center().y, Stroke::new(1.0, theme::of(ui).raised));
    let point = |(age, value): (usize, &f32)| {
        pos2(
            area.right() - age as f32,
            area.bottom() - 1.0 - (area.height() - 2.0) * (value / mark / 2.0).min(1.0),
        )
    };
    painter.add(Shape::line(
        values.iter().rev().enumerate().map(point).collect(),
        Stroke::new(1.0, theme::of(ui).accent),
    ));
}
