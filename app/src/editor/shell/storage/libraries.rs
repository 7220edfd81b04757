//! Naming a folder as one of the project's libraries.

use std::path::Path;

use egui::Context;
use ethogram_core::file::link_from;

use super::PathPurpose;
use crate::editor::shell::{Editor, PathRequest};

impl Editor {
    pub(in crate::editor::shell) fn ask_for_library(&mut self, ctx: &Context) {
        let (title, folder) = ("Choose a library’s folder".into(), self.origin.folder());
        let request = PathRequest { title, verb: "Use this folder", folder, new_name: None, endings: &[] };
        self.ask_path(ctx, request, PathPurpose::AddLibrary);
    }

    pub(in crate::editor::shell) fn add_library(&mut self, folder: &Path) {
        // Until the project has a file, there is nothing for a link to be relative to.
        let link = self.origin.path.as_ref().map_or_else(|| folder.display().to_string(), |it| link_from(it, folder));
        self.workspace.document.edit("add a library", |project, _| {
            project.libraries.retain(|other| *other != link);
            project.libraries.push(link);
        });
    }
}
