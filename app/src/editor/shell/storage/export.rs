//! Exporting the open behaviour.

use std::path::Path;
use std::sync::Arc;

use egui::Context;
use ethogram_codegen::kept;
use ethogram_codegen::target::{Refusal, Source};
use ethogram_core::Project;
use ethogram_core::file::{FileError, Kind, link_from, read_text, write_atomically};
use ethogram_core::project::{Id, KeptExport};

use super::{PathPurpose, file_name};
use crate::editor::context::{Dialog, Export};
use crate::editor::shell::{Editor, PathRequest};

/// An export that lacks only a file.
pub struct Exported {
    export: Export,
    /// As it was when the export was asked for.
    project: Arc<Project>,
    behaviour: Id,
    text: String,
}

impl Exported {
    pub fn kind(&self) -> Kind {
        self.export.target.kind
    }
}

impl Editor {
    pub(in crate::editor::shell) fn export(&mut self, ctx: &Context, export: Export) {
        let project = self.workspace.project();
        let Some(location) = self.workspace.location else { return };
        let Some(behaviour) = project.behaviour(location.behaviour) else { return };
        let source = Source { level: location.inside, ..Source::new(&project, behaviour) };
        let Some(text) = self.make_or_refuse(export, &source) else { return };
        let request = PathRequest {
            title: format!("Export “{}” as {}", behaviour.name, export.target.title),
            verb: "Export",
            folder: self.origin.folder(),
            new_name: Some(file_name(&behaviour.name, export.target.ending)),
            endings: std::slice::from_ref(&export.target.ending),
        };
        let exported = Exported { export, project, behaviour: location.behaviour, text };
        self.ask_path(ctx, request, PathPurpose::Export(exported));
    }

    pub(super) fn refresh_exports(&mut self) {
        let failures = kept::refresh(&self.workspace.project(), self.origin.base());
        if !failures.is_empty() {
            let message = Dialog::message("An export was not refreshed", "The project itself was saved.");
            self.ask(message.listing(failures.iter().map(FileError::to_string).collect()));
        }
    }

    pub(in crate::editor::shell) fn write_export(&mut self, exported: Exported, path: &Path) {
        let Exported { export, project, behaviour, mut text } = exported;
        let needs_adapter =
            export.target.takes_adapter && path.is_file() && read_text(path).is_ok_and(|text| kept::has_adapter(&text));
        if needs_adapter && let Some(behaviour) = project.behaviour(behaviour) {
            let source = Source { adapter: true, ..Source::new(&project, behaviour) };
            let Some(with_adapter) = self.make_or_refuse(export, &source) else { return };
            text = with_adapter;
        }
        if let Err(error) = write_atomically(path, text.as_bytes()) {
            return self.ask(Dialog::message("Nothing was exported", error));
        }
        self.workspace.notify(format!("Exported {}", path.display()));
        if let Some(format) = export.target.kept_as.filter(|_| export.on_every_save) {
            let path = link_from(self.origin.base(), path);
            self.workspace.document.edit("Export on save", |project, _| {
                project.exports.retain(|kept| kept.path != path);
                project.exports.push(KeptExport { behaviour, format, path });
            });
        }
    }

    fn make_or_refuse(&mut self, export: Export, source: &Source<'_>) -> Option<String> {
        let title = format!("“{}” cannot be exported yet", source.behaviour.name);
        match export.target.make(source) {
            Ok(text) => return Some(text),
            Err(Refusal::Errors(errors)) => self.workspace.refuse_for_errors(title, &errors),
            Err(Refusal::Unusable(unusable)) => self.ask(Dialog::message(title, unusable)),
        }
        None
    }
}
