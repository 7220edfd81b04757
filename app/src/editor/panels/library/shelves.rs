//! The libraries that are searched: the built-in one, the personal one, and those that the project names.

use std::path::Path;

use egui::Ui;
use ethogram_core::library::{Library, Shelf};

use super::LibraryPanel;
use crate::editor::context::{FileRequest, Workspace};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, ListRow};
use crate::home;

const MOST_DAMAGE_SHOWN: usize = 10;

/// The project's come last.
pub(super) fn of(workspace: &Workspace) -> Vec<Shelf> {
    let folder = workspace.files.project.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut shelves = home::usual_shelves(workspace.files.data_folder.as_deref());
    shelves.extend(Shelf::named_by(workspace.document.project(), folder));
    shelves
}

impl LibraryPanel {
    pub(super) fn shelf_list(&mut self, ui: &mut Ui, workspace: &mut Workspace, library: &Library) {
        widgets::section(ui, "Libraries", |ui| {
            if widgets::icon_button(ui, icon::PLUS, "Add a library to the project").clicked() {
                workspace.request(FileRequest::ChooseLibrary);
            }
            self.must_load |= widgets::icon_button(ui, icon::ARROW_CLOCKWISE, "Read the libraries again").clicked();
        });
        let mut named = 0..;
        for shelf in &self.shelves {
            let (name, place) = (shelf.name(), matches!(shelf, Shelf::Folder(_)).then(|| named.next()).flatten());
            let count = library.cases.iter().filter(|case| case.shelf == name).count().to_string();
            let row = |ui: &mut Ui| {
                let row = ListRow { icon: icon::BOOKS, text: &name, detail: &count, ..ListRow::default() }.show(ui);
                shelf.folder().map(|folder| row.on_hover_text(folder.display().to_string()));
            };
            let label = format!("Stop using the library {name}");
            if widgets::line_with(ui, row, |ui| place.is_some() && widgets::icon_button(ui, icon::X, &label).clicked())
            {
                workspace.document.edit("stop using a library", |project, _| {
                    place.filter(|&place| place < project.libraries.len()).map(|place| project.libraries.remove(place))
                });
            }
        }
        for error in library.damaged.iter().take(MOST_DAMAGE_SHOWN) {
            widgets::notice(ui, icon::WARNING, tokens(ui).warning, &format!("Left out: {error}"));
        }
        if let Some(more) = library.damaged.len().checked_sub(MOST_DAMAGE_SHOWN).filter(|&more| more > 0) {
            widgets::faint(ui, &format!("{more} more could not be read."));
        }
    }
}
