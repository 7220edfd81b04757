//! Colours by role, type sizes and spacing. Nothing else in the editor names a colour.

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, Context, FontFamily, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, vec2};
pub use egui_phosphor::regular as icon;
use ethogram_core::project::stage::Colour;

/// The unit of the spacing grid.
pub const GRID: f32 = 8.0;
/// The height of a button, field or list row.
pub const ROW_HEIGHT: f32 = 26.0;
pub const RADIUS: u8 = 6;
pub const TEXT_SIZE: f32 = 13.0;
pub const SMALL_SIZE: f32 = 11.5;
pub const STRONG_FAMILY: &str = "strong";

#[derive(Debug)]
pub struct Tokens {
    /// The deepest background: behind diagrams and maps.
    pub canvas: Color32,
    pub panel: Color32,
    /// Nodes, buttons and fields.
    pub raised: Color32,
    pub hovered: Color32,
    /// Between panels.
    pub line: Color32,
    /// Idle wires, walls and the outlines of nodes.
    pub outline: Color32,
    pub text: Color32,
    pub text_weak: Color32,
    pub text_faint: Color32,
    pub accent: Color32,
    /// Text on the accent or on a status colour.
    pub on_accent: Color32,
    /// Behind what is selected.
    pub selected: Color32,
    pub running: Color32,
    /// A result of true.
    pub success: Color32,
    /// A result of false, or an error.
    pub failure: Color32,
    pub warning: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const DARK: Tokens = Tokens {
    canvas: rgb(0x111317),
    panel: rgb(0x191c22),
    raised: rgb(0x252a34),
    hovered: rgb(0x313745),
    line: rgb(0x2b303b),
    outline: rgb(0x4a5263),
    text: rgb(0xe8ebf1),
    text_weak: rgb(0xb0b7c5),
    text_faint: rgb(0x8b93a5),
    accent: rgb(0x5c9dff),
    on_accent: rgb(0x0c1220),
    selected: rgb(0x233754),
    running: rgb(0xf6b940),
    success: rgb(0x4cc38a),
    failure: rgb(0xf4726d),
    warning: rgb(0xf09a52),
};

pub const LIGHT: Tokens = Tokens {
    canvas: rgb(0xf6f7f9),
    panel: rgb(0xffffff),
    raised: rgb(0xeceef3),
    hovered: rgb(0xdfe3ea),
    line: rgb(0xdadee6),
    outline: rgb(0xa3abba),
    text: rgb(0x171b24),
    text_weak: rgb(0x424a5a),
    text_faint: rgb(0x626b7d),
    accent: rgb(0x1d63d8),
    on_accent: rgb(0xffffff),
    selected: rgb(0xd9e7fd),
    running: rgb(0x946200),
    success: rgb(0x137a49),
    failure: rgb(0xc4312c),
    warning: rgb(0xad4f08),
};

pub fn tokens(ctx: &Context) -> &'static Tokens {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

pub fn character_colour(ctx: &Context, colour: Colour) -> Color32 {
    let (dark, light) = match colour {
        Colour::Blue => (0x5c9dff, 0x1d63d8),
        Colour::Green => (0x4cc38a, 0x188a55),
        Colour::Red => (0xf4726d, 0xd23b35),
        Colour::Yellow => (0xf6d048, 0xb38600),
        Colour::Purple => (0xb48cff, 0x7a45d6),
        Colour::Orange => (0xf59a4b, 0xcc5f0a),
        Colour::Teal => (0x3fd0d4, 0x0b8a8f),
        Colour::Pink => (0xf58ac8, 0xc93a8c),
        Colour::Grey => (0xb0b7c5, 0x626b7d),
    };
    rgb(if ctx.theme() == Theme::Dark { dark } else { light })
}

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG_FAMILY.into()))
}

pub fn install(ctx: &Context) {
    ctx.style_mut_of(Theme::Dark, |style| apply_tokens(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply_tokens(style, &LIGHT));
}

fn apply_tokens(style: &mut Style, tokens: &Tokens) {
    style.text_styles = [
        (TextStyle::Small, regular(SMALL_SIZE)),
        (TextStyle::Body, regular(TEXT_SIZE)),
        (TextStyle::Button, regular(TEXT_SIZE)),
        (TextStyle::Heading, strong(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(GRID, 4.0);
    spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(16);
    (spacing.icon_width, spacing.icon_width_inner, spacing.icon_spacing) = (16.0, 9.0, GRID);
    spacing.tooltip_width = 340.0;
    // The handle always shows, so that a panel with more below says so.
    spacing.scroll = ScrollStyle {
        bar_width: 8.0,
        floating_width: 3.0,
        floating_allocated_width: 0.0,
        foreground_color: true,
        dormant_background_opacity: 0.0,
        active_background_opacity: 0.0,
        dormant_handle_opacity: 0.2,
        active_handle_opacity: 0.3,
        interact_handle_opacity: 0.5,
        ..ScrollStyle::thin()
    };

    let visuals = &mut style.visuals;
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: RADIUS.into(),
        fg_stroke: Stroke::new(1.5, text),
        expansion: 0.0,
    };
    let line = Stroke::new(1.0, tokens.line);
    let focus = Stroke::new(1.0, tokens.accent);
    visuals.widgets.noninteractive = WidgetVisuals { bg_stroke: line, ..widget(tokens.panel, tokens.text) };
    visuals.widgets.inactive = widget(tokens.raised, tokens.text);
    visuals.widgets.hovered = widget(tokens.hovered, tokens.text);
    visuals.widgets.active = WidgetVisuals { bg_stroke: focus, ..widget(tokens.hovered, tokens.text) };
    visuals.widgets.open = widget(tokens.hovered, tokens.text);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (tokens.selected, focus);
    visuals.weak_text_color = Some(tokens.text_faint);
    visuals.hyperlink_color = tokens.accent;
    (visuals.panel_fill, visuals.window_fill) = (tokens.panel, tokens.panel);
    (visuals.faint_bg_color, visuals.extreme_bg_color) = (tokens.raised, tokens.canvas);
    (visuals.text_edit_bg_color, visuals.code_bg_color) = (Some(tokens.raised), tokens.raised);
    (visuals.warn_fg_color, visuals.error_fg_color) = (tokens.warning, tokens.failure);
    visuals.window_stroke = Stroke::new(1.0, tokens.hovered);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: shade };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    // A blinking cursor would repaint an idle editor twice a second.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, tokens.accent);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contrast ratio of WCAG 2.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let luminance = |colour: Color32| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        (luminance(a) / luminance(b)).max(luminance(b) / luminance(a))
    }

    #[test]
    fn every_text_colour_is_readable_on_every_background() {
        for t in [&DARK, &LIGHT] {
            for text in [t.text, t.text_weak, t.text_faint, t.accent, t.running, t.success, t.failure, t.warning] {
                for background in [t.canvas, t.panel, t.raised] {
                    assert!(contrast(text, background) >= 4.5, "{text:?} on {background:?}");
                }
            }
            assert!(contrast(t.on_accent, t.accent) >= 4.5);
        }
    }
}
