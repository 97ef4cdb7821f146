//! Small things that several windows draw.

use egui::{Color32, Key, Label, Response, RichText, ScrollArea, Sense, TextEdit, TextStyle, Ui};

pub fn code(text: impl Into<String>) -> RichText {
    RichText::new(text).monospace()
}

pub fn colour(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn accent(ui: &Ui) -> Color32 {
    ui.visuals().selection.stroke.color
}

/// In the accent's colour, if `is_marked`.
pub fn marked(ui: &Ui, text: impl Into<String>, is_marked: bool) -> RichText {
    if is_marked { code(text).color(accent(ui)) } else { code(text) }
}

/// Text that can be clicked, and is not wrapped.
pub fn cell(ui: &mut Ui, text: RichText) -> Response {
    ui.add(Label::new(text).extend().selectable(false).sense(Sense::click()))
}

/// Makes what follows a table of lines of code, and gives a line's height.
pub fn close_up(ui: &mut Ui) -> f32 {
    let height = ui.text_style_height(&TextStyle::Monospace) + 2.0;
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, height);
    height
}

/// Draws those of `count` lines that are in view.
pub fn lines(ui: &mut Ui, area: ScrollArea, count: usize, mut line: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        let height = close_up(ui);
        area.auto_shrink(false).show_rows(ui, height, count, |ui, shown| {
            shown.for_each(|number| _ = ui.horizontal(|ui| line(ui, number)));
        });
    });
}

/// A box to type in. Returns whether Enter has been pressed in it.
pub fn prompt(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> bool {
    let label = ui.label(label);
    let edit = TextEdit::singleline(text).hint_text(hint).font(TextStyle::Monospace).desired_width(width);
    let response = ui.add(edit).labelled_by(label.id);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if is_entered {
        response.request_focus();
    }
    is_entered
}

/// Lets one of a window's values be typed over, after a click on it.
pub struct Editor<K>(Option<(K, String, bool)>);

impl<K> Default for Editor<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq> Editor<K> {
    pub fn key(&self) -> Option<&K> {
        self.0.as_ref().map(|(key, ..)| key)
    }

    /// Returns what has been entered.
    pub fn value(&mut self, ui: &mut Ui, key: K, shown: RichText) -> Option<String> {
        let Some((_, text, is_new)) = self.0.as_mut().filter(|(edited, ..)| *edited == key) else {
            if cell(ui, shown).clicked() {
                self.0 = Some((key, String::new(), true));
            }
            return None;
        };
        let font = TextStyle::Monospace.resolve(ui.style());
        let width = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0')) * shown.text().len() as f32;
        let edit =
            TextEdit::singleline(text).hint_text(shown.text()).font(font).margin(0).desired_width(width);
        let response = ui.add(edit);
        if std::mem::take(is_new) {
            response.request_focus();
        }
        let (_, text, _) = self.0.take_if(|_| response.lost_focus())?;
        (ui.input(|input| input.key_pressed(Key::Enter)) && !text.is_empty()).then_some(text)
    }
}
