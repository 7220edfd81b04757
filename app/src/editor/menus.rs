//! The menus, made from the table of commands.

use egui::{Button, RichText, Ui};

use super::commands::{self, Command, Menu};
use super::theme::tokens;
use super::{Editor, widgets};

const MENUS: [(Menu, &str); 6] = [
    (Menu::File, "File"),
    (Menu::Edit, "Edit"),
    (Menu::Diagram, "Diagram"),
    (Menu::View, "View"),
    (Menu::Run, "Run"),
    (Menu::Help, "Help"),
];

pub(super) fn ui(ui: &mut Ui, editor: &mut Editor) {
    for (menu, title) in MENUS {
        ui.menu_button(RichText::new(title).color(tokens(ui).text_weak), |ui| {
            let height = ui.content_rect().height() - 72.0;
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                entries(ui, editor, menu);
            });
        });
    }
}

fn entries(ui: &mut Ui, editor: &mut Editor, menu: Menu) {
    ui.set_min_width(240.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut listed: Vec<_> = commands::all().filter(|command| command.menu.is_some_and(|at| at.0 == menu)).collect();
    listed.sort_by_key(|command| command.menu.map(|at| at.1));
    for (place, group) in listed.chunk_by(|a, b| a.menu == b.menu).enumerate() {
        if place > 0 {
            ui.separator();
        }
        for &command in group {
            if entry(ui, command, command.is_enabled(editor)) {
                editor.workspace.request(command);
            }
        }
    }
}

/// A command as a line of any menu. True if it was chosen.
pub fn entry(ui: &mut Ui, command: &Command, enabled: bool) -> bool {
    let icon = RichText::new(command.icon).size(15.0).color(tokens(ui).text_faint);
    let button = Button::new((icon, command.label)).gap(10.0).shortcut_text(command.shortcut_text(ui));
    widgets::labelled(ui.add_enabled(enabled, button), command.label).clicked()
}
