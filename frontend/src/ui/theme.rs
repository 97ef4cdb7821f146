//! The look: charcoal or paper, with a jaguar's gold, or the player's own colours.

use std::path::Path;

use anyhow::{Context, Result};
use egui::{Color32, CornerRadius, FontId, Id, Margin, Stroke, TextStyle, vec2};
use serde::Deserialize;

use crate::store::json;

/// Sizes of text, in points.
pub const SMALL: f32 = 12.5;
pub const BODY: f32 = 15.0;
pub const LARGE: f32 = 22.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub background: Color32,
    /// What stands on the background: rows and cards.
    pub surface: Color32,
    /// What stands on those: buttons and edges.
    pub raised: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub danger: Color32,
}

/// A theme's file. The colours that it leaves out stay as they were.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Custom {
    #[serde(rename = "version")]
    _version: Option<u32>,
    background: Option<Hex>,
    surface: Option<Hex>,
    raised: Option<Hex>,
    text: Option<Hex>,
    faint: Option<Hex>,
    accent: Option<Hex>,
    danger: Option<Hex>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Hex(Color32);

pub const DARK: Palette =
    Palette::of([0x16_1518, 0x22_2126, 0x37_353C, 0xF2_EFEA, 0xA8_A49E, 0xF2_B13C, 0xF0_6A5E]);
pub const LIGHT: Palette =
    Palette::of([0xF1_EEE8, 0xFF_FFFF, 0xDA_D5CC, 0x16_1518, 0x46_423C, 0x8C_4E00, 0xB8_2A1E]);

impl Palette {
    const fn of([background, surface, raised, text, faint, accent, danger]: [u32; 7]) -> Self {
        const fn colour(rgb: u32) -> Color32 {
            let [_, red, green, blue] = rgb.to_be_bytes();
            Color32::from_rgb(red, green, blue)
        }
        let (background, surface, raised) = (colour(background), colour(surface), colour(raised));
        Self {
            background,
            surface,
            raised,
            text: colour(text),
            faint: colour(faint),
            accent: colour(accent),
            danger: colour(danger),
        }
    }

    pub fn with(self, custom: &Custom) -> Self {
        let or = |own: Option<Hex>, usual| own.map_or(usual, |Hex(colour)| colour);
        Self {
            background: or(custom.background, self.background),
            surface: or(custom.surface, self.surface),
            raised: or(custom.raised, self.raised),
            text: or(custom.text, self.text),
            faint: or(custom.faint, self.faint),
            accent: or(custom.accent, self.accent),
            danger: or(custom.danger, self.danger),
        }
    }
}

impl Custom {
    pub fn read(path: &Path) -> Result<Self> {
        json::read(path)?.with_context(|| format!("there is no theme at {}", path.display()))
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let colour =
            Color32::from_hex(&text).map_err(|_| format!("{text:?} is not a colour such as \"#F2B13C\""));
        colour.map(|colour| Self(colour.to_opaque()))
    }
}

/// The colours in force.
pub fn of(context: &egui::Context) -> Palette {
    context.data(|data| data.get_temp(Id::NULL)).unwrap_or(DARK)
}

pub fn apply(context: &egui::Context, colours: Palette) {
    context.data_mut(|data| data.insert_temp(Id::NULL, colours));
    context.set_theme(egui::Theme::from_dark_mode(colours.background.intensity() < 0.5));
    context.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Small, SMALL),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 17.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.window_margin = Margin::same(14);
        style.spacing.tooltip_width = 300.0;
        style.spacing.scroll.dormant_handle_opacity = 0.4;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (colours.background, colours.background);
        visuals.window_stroke = Stroke::new(1.0, colours.raised);
        visuals.window_highlight_topmost = false;
        (visuals.window_corner_radius, visuals.menu_corner_radius) =
            (CornerRadius::same(10), CornerRadius::same(8));
        (visuals.weak_text_color, visuals.text_edit_bg_color) = (Some(colours.faint), Some(colours.surface));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) =
            (colours.accent.gamma_multiply(0.2), colours.accent);
        // A caret that blinks would keep a window that is otherwise still drawing.
        (visuals.text_cursor.blink, visuals.text_cursor.stroke.color) = (false, colours.accent);
        visuals.error_fg_color = colours.danger;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = colours.raised;
        widgets.noninteractive.fg_stroke.color = colours.text;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (widget.fg_stroke.color, widget.weak_bg_fill) = (colours.text, colours.raised);
            widget.corner_radius = CornerRadius::same(6);
        }
    });
}

/// egui's menu style, with more room to click in.
pub fn menu(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(10.0, 4.0);
    style.spacing.item_spacing = vec2(2.0, 2.0);
}
