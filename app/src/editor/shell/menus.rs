//! The menus, made from the table of commands.

use egui::containers::menu::SubMenuButton;
use egui::{Button, RichText, Ui};
use ethogram_samples::Sample;

use super::{Editor, command_table};
use crate::editor::context::FileRequest;
use crate::editor::context::commands::Menu;
use crate::editor::panels::welcome;
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

const MENUS: [(Menu, &str); 6] = [
    (Menu::File, "File"),
    (Menu::Edit, "Edit"),
    (Menu::Diagram, "Diagram"),
    (Menu::View, "View"),
    (Menu::Run, "Run"),
    (Menu::Help, "Help"),
];

pub fn ui(ui: &mut Ui, editor: &mut Editor) {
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
    let mut listed: Vec<_> =
        command_table::all().filter(|command| command.menu.is_some_and(|at| at.0 == menu)).collect();
    listed.sort_by_key(|command| command.menu.map(|at| at.1));
    for (place, group) in listed.chunk_by(|a, b| a.menu == b.menu).enumerate() {
        if place > 0 {
            ui.separator();
        }
        for &command in group {
            if command.menu_line(ui, editor.can_run(command)) {
                editor.workspace.request_command(command);
            }
        }
        if menu == Menu::File && place == 0 {
            files_to_open(ui, editor);
        }
    }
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
            welcome::recent_files(ui, &mut editor.workspace, &editor.preferences.recent);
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
            if widgets::menu_line(ui, icon::PLAY_CIRCLE, &welcome::title(&sample), "", true) {
                editor.workspace.request(FileRequest::OpenSample(sample));
            }
        }
    }
}
