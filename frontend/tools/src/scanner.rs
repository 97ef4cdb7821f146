//! The cheat scanner: it narrows main RAM down to the place that holds a number.

use egui::{Button, ScrollArea, Ui};

use crate::Request;
use crate::link::{Awaited, Feed, Link};
use crate::parts::{Editor, code, lines, prompt};

const MOST_SHOWN: usize = 200;

/// Is given a place's value now, at the last pass, and the number that has been typed.
type Test = fn(u32, u32, u32) -> bool;

const EQUAL: Test = |now, _, wanted| now == wanted;
const TESTS: [(&str, Test); 4] = [
    ("Changed", |now, before, _| now != before),
    ("Unchanged", |now, before, _| now == before),
    ("Greater", |now, before, _| now > before),
    ("Less", |now, before, _| now < before),
];

pub struct Scanner {
    bytes: usize,
    wanted: String,
    /// Main RAM at the last pass, and the places that are left.
    scan: Option<(Vec<u8>, Vec<u32>)>,
    pass: Awaited<(Vec<u8>, Test, u32)>,
    live: Feed<(Vec<u32>, usize), Vec<u32>>,
    editor: Editor<u32>,
}

impl Default for Scanner {
    fn default() -> Self {
        let (wanted, scan, pass, live, editor) = Default::default();
        Self { bytes: 2, wanted, scan, pass, live, editor }
    }
}

fn value(ram: &[u8], address: u32, bytes: usize) -> u32 {
    ram[address as usize..][..bytes].iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

impl Scanner {
    pub fn show(&mut self, ui: &mut Ui, link: &mut Link) {
        if let Some((ram, test, wanted)) = self.pass.take(link) {
            let bytes = self.bytes;
            let everywhere =
                || (ram.clone(), (0..=(ram.len() - bytes) as u32).step_by(bytes.min(2)).collect());
            let (before, mut places) = self.scan.take().unwrap_or_else(everywhere);
            places.retain(|&place| test(value(&ram, place, bytes), value(&before, place, bytes), wanted));
            self.scan = Some((ram, places));
        }
        self.controls(ui, link);
        ui.separator();
        let Some((_, places)) = &self.scan else {
            ui.weak("Search for a number that the game shows. If it shows none, start with every place, play a little, and say how the value has moved.");
            return;
        };
        ui.label(format!("Places left: {}", places.len()));
        let shown = places[..places.len().min(MOST_SHOWN)].to_vec();
        let values = self.live.get(link, (shown.clone(), self.bytes), |runner, (places, bytes)| {
            let ram = runner.view()?.ram();
            Some(places.into_iter().map(|place| value(ram, place, bytes)).collect())
        });
        let rows: Vec<_> = shown.into_iter().zip(values.cloned().unwrap_or_default()).collect();
        lines(ui, ScrollArea::vertical(), rows.len(), |ui, row| self.row(ui, link, rows[row]));
    }

    /// In decimal, or after a dollar in hex. A negative one is in two's complement.
    fn number(&self, text: &str, link: &mut Link) -> Option<u32> {
        if text.trim().starts_with('$') {
            return link.hex(text, self.bytes);
        }
        let limit = 1_i64 << (8 * self.bytes);
        let number = text.trim().parse().ok().filter(|number| (-limit / 2..limit).contains(number));
        if number.is_none() {
            link.refuse(format!("{text:?} is not a number from {} to {}", -limit / 2, limit - 1));
        }
        number.map(|number: i64| number.rem_euclid(limit) as u32)
    }

    fn start_pass(&mut self, link: &mut Link, test: Test, wanted: u32) {
        *link.refusal = None;
        self.pass = link.ask(move |runner| Some((runner.view()?.ram().to_vec(), test, wanted)));
    }

    fn controls(&mut self, ui: &mut Ui, link: &mut Link) {
        ui.horizontal(|ui| {
            for (name, bytes) in [("Byte", 1), ("Word", 2), ("Long", 4)] {
                if ui.selectable_value(&mut self.bytes, bytes, name).changed() {
                    (self.scan, self.pass) = Default::default();
                }
            }
            let is_entered = prompt(ui, "Value", &mut self.wanted, "99 or $63", 110.0);
            if (ui.button("Equal").clicked() || is_entered)
                && let Some(wanted) = self.number(&self.wanted, link)
            {
                self.start_pass(link, EQUAL, wanted);
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Start with every place").clicked() {
                self.scan = None;
                self.start_pass(link, |_, _, _| true, 0);
            }
            for (name, test) in TESTS {
                if ui.add_enabled(self.scan.is_some(), Button::new(name)).clicked() {
                    self.start_pass(link, test, 0);
                }
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, link: &mut Link, (address, value): (u32, u32)) {
        let digits = format!("{value:00$X}", 2 * self.bytes);
        ui.label(code(format!("${address:06X}")).weak());
        if let Some(value) = self
            .editor
            .value(ui, address, code(format!("{value:<10}")))
            .and_then(|text| self.number(&text, link))
        {
            link.write(address, self.bytes, value);
        }
        ui.label(code(format!("${digits}")).weak());
        if ui.link("Make a cheat").clicked() {
            link.requests.extend(format!("{address:06X}:{digits}").parse().ok().map(Request::AddCheat));
        }
    }
}
