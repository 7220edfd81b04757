//! Menus.

use egui::{Button, RichText, Ui};

use super::labelled;
use super::theme::tokens;

/// A line of a menu. True if it was chosen.
pub fn menu_line(ui: &mut Ui, icon: &str, label: &str, shortcut: &str, enabled: bool) -> bool {
    ui.spacing_mut().button_padding.x = 8.0;
    let icon = RichText::new(icon).size(15.0).color(tokens(ui).text_faint);
    let button = Button::new((icon, label)).gap(10.0).shortcut_text(shortcut);
    labelled(ui.add_enabled(enabled, button), label).clicked()
}
