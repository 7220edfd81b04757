//! The menus, made from the table of commands.

use egui::containers::menu::SubMenuButton;
use egui::{Button, RichText, Ui};
use ethogram_samples::Sample;

use super::commands::{self, Command, Menu};
use super::learning::welcome;
use super::theme::{icon, tokens};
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
        if menu == Menu::File && place == 0 {
            files_to_open(ui, editor);
        }
    }
}

/// A command as a line of any menu. True if it was chosen.
pub fn entry(ui: &mut Ui, command: &Command, enabled: bool) -> bool {
    line(ui, command.icon, command.label, &command.shortcut_text(ui), enabled)
}

/// A line of a menu. True if it was chosen.
pub fn line(ui: &mut Ui, icon: &str, label: &str, shortcut: &str, enabled: bool) -> bool {
    ui.spacing_mut().button_padding.x = 8.0;
    let icon = RichText::new(icon).size(15.0).color(tokens(ui).text_faint);
    let button = Button::new((icon, label)).gap(10.0).shortcut_text(shortcut);
    widgets::labelled(ui.add_enabled(enabled, button), label).clicked()
}

fn files_to_open(ui: &mut Ui, editor: &mut Editor) {
    let submenu = |ui: &mut Ui, icon: &str, label: &str, contents: &mut dyn FnMut(&mut Ui)| {
        let [icon, caret] =
            [icon, icon::CARET_RIGHT].map(|icon| RichText::new(icon).size(15.0).color(tokens(ui).text_faint));
        let button = SubMenuButton::from_button(Button::new((icon, label)).gap(10.0).right_text(caret));
        widgets::labelled(button.ui(ui, contents).0, label);
    };
    if !editor.preferences.recent.is_empty() {
        submenu(ui, icon::CLOCK_COUNTER_CLOCKWISE, "Open recent", &mut |ui| {
            ui.set_width(360.0);
            welcome::recent_files(ui, editor);
        });
    }
    submenu(ui, icon::COPY, "New from a template", &mut |ui| samples(ui, editor, ethogram_samples::TEMPLATES));
    submenu(ui, icon::PLAY_CIRCLE, "Open a sample", &mut |ui| samples(ui, editor, ethogram_samples::ALL));
}

fn samples(ui: &mut Ui, editor: &mut Editor, samples: &[Sample]) {
    for (place, group) in samples.chunk_by(|a, b| a.is_advanced == b.is_advanced).enumerate() {
        if place > 0 {
            ui.separator();
        }
        for &sample in group {
            if line(ui, icon::PLAY_CIRCLE, &welcome::title(&sample), "", true) {
                editor.workspace.later(move |editor, ctx| editor.open_sample(ctx, sample));
            }
        }
    }
}
