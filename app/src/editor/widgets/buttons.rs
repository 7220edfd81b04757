//! Buttons.

use egui::{Button, Popup, Response, RichText, Ui, Vec2};

use super::labelled;
use super::theme::{self, ROW_HEIGHT, tokens};

fn with_icon(icon: &str, text: &str) -> String {
    if icon.is_empty() { text.to_owned() } else { format!("{icon}  {text}") }
}

/// The icon can be empty.
pub fn button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    labelled(ui.add(Button::new(with_icon(icon, text)).wrap_mode(egui::TextWrapMode::Extend)), text)
}

/// The one thing that the designer most likely wants to do next.
pub fn primary_button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    let tokens = tokens(ui);
    let shown = RichText::new(with_icon(icon, text)).font(theme::strong(theme::TEXT_SIZE)).color(tokens.on_accent);
    let response = ui.add(Button::new(shown).fill(tokens.accent).min_size(Vec2::new(76.0, ROW_HEIGHT)));
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, theme::RADIUS, (1.5, tokens.text), egui::StrokeKind::Outside);
    }
    labelled(response, text)
}

/// A quiet button, with no background until it is hovered.
pub fn flat_button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    let shown = RichText::new(with_icon(icon, text)).color(tokens(ui).text_weak);
    labelled(ui.add(Button::new(shown).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend)), text)
}

/// The label is also its tooltip.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    toggle(ui, icon, label, false)
}

/// An icon button that shows whether it is on.
pub fn toggle(ui: &mut Ui, icon: &str, label: &str, on: bool) -> Response {
    let tokens = tokens(ui);
    let shown = RichText::new(icon).size(15.0).color(if on { tokens.accent } else { tokens.text_weak });
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, Vec2::new(5.0, 2.0));
    let button = Button::new(shown).frame_when_inactive(on).min_size(Vec2::splat(ROW_HEIGHT - 2.0));
    let response = ui.add(if on { button.selected(true) } else { button });
    ui.spacing_mut().button_padding = padding;
    labelled(response, label).on_hover_text(label).on_disabled_hover_text(label)
}

/// An icon button that opens a menu.
pub fn menu_button(ui: &mut Ui, icon: &str, label: &str, contents: impl FnOnce(&mut Ui)) {
    Popup::menu(&icon_button(ui, icon, label)).show(contents);
}
