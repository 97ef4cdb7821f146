//! The look: charcoal, with a jaguar's gold.

use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};

pub const GOLD: Color32 = Color32::from_rgb(0xF2, 0xB1, 0x3C);
pub const RED: Color32 = Color32::from_rgb(0xF0, 0x6A, 0x5E);
pub const TEXT: Color32 = Color32::from_rgb(0xEC, 0xE9, 0xE4);
pub const FAINT_TEXT: Color32 = Color32::from_rgb(0xA2, 0x9E, 0x98);
pub const BACKGROUND: Color32 = Color32::from_rgb(0x1A, 0x19, 0x1C);
pub const RAISED: Color32 = Color32::from_rgb(0x30, 0x2E, 0x34);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in [
            (TextStyle::Small, 12.0),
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

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (BACKGROUND, BACKGROUND);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        visuals.window_highlight_topmost = false;
        (visuals.window_corner_radius, visuals.menu_corner_radius) =
            (CornerRadius::same(10), CornerRadius::same(8));
        visuals.weak_text_color = Some(FAINT_TEXT);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (GOLD.gamma_multiply(0.16), GOLD);

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        widgets.noninteractive.fg_stroke.color = TEXT;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (widget.fg_stroke.color, widget.weak_bg_fill) = (TEXT, RAISED);
            widget.corner_radius = CornerRadius::same(5);
        }
    });
}

/// egui's menu style, with more room to click in.
pub fn menu(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(10.0, 4.0);
    style.spacing.item_spacing = vec2(2.0, 2.0);
}
