//! Exporting the open behaviour.

use std::path::Path;

use egui::Context;
use ethogram_core::check::Finding;
use ethogram_core::compile::compile;
use ethogram_core::file::{FileError, link_from, write_atomically};
use ethogram_core::project::{ExportFormat, Id, KeptExport};

use super::file_name;
use crate::editor::dialogs::{Dialog, PathRequest};
use crate::editor::{Editor, Panel};

#[derive(Clone, Copy)]
pub(in crate::editor) enum Export {
    Rust,
    Json,
    Svg,
}

impl Editor {
    pub(in crate::editor) fn export(&mut self, ctx: &Context, export: Export) {
        self.export_then(ctx, export, |_, _, _| {});
    }

    /// Exports the open behaviour now, and again at every save.
    pub(in crate::editor) fn export_on_save(&mut self, ctx: &Context, format: ExportFormat) {
        let export = if format == ExportFormat::Rust { Export::Rust } else { Export::Json };
        self.export_then(ctx, export, move |editor, behaviour, path| {
            let path = link_from(editor.origin.base(), path);
            editor.workspace.document.edit("Export on save", |project, _| {
                project.exports.retain(|kept| kept.path != path);
                project.exports.push(KeptExport { behaviour, format, path });
            });
        });
    }

    pub(in crate::editor) fn stop_exporting_on_save(&mut self) {
        let paths = self.workspace.project().exports.iter().map(|kept| kept.path.clone()).collect();
        let question = Dialog::question("Stop exporting on save?", "These files stay, but are no longer kept current:");
        self.dialogs.push(question.listing(paths).answer("Stop", |editor, _| {
            editor.workspace.document.edit("Stop exporting on save", |project, _| project.exports.clear());
        }));
    }

    pub(super) fn refresh_exports(&mut self) {
        let failures = ethogram_codegen::kept::refresh(&self.workspace.project(), self.origin.base());
        if !failures.is_empty() {
            let message = Dialog::message("An export was not refreshed", "The project itself was saved.");
            self.dialogs.push(message.listing(failures.iter().map(FileError::to_string).collect()));
        }
    }

    fn export_then(&mut self, ctx: &Context, export: Export, then: impl FnOnce(&mut Editor, Id, &Path) + 'static) {
        let (project, Some(location)) = (self.workspace.project(), self.workspace.location) else { return };
        let Some(behaviour) = project.behaviour(location.behaviour) else { return };
        let program = || compile(&project, Some(&behaviour.name));
        let (format, endings, text): (_, &[_], _) = match export {
            Export::Rust => ("Rust", &[".rs"], program().map(|program| ethogram_codegen::to_rust(&program))),
            Export::Json => ("JSON", &[".json"], program().map(|program| ethogram_codegen::to_json(&program))),
            Export::Svg => ("a picture", &[".svg"], Ok(ethogram_codegen::to_svg(&project, behaviour, location.inside))),
        };
        let text = match text {
            Ok(text) => text,
            Err(errors) => {
                return self.refuse_for_errors(format!("“{}” cannot be exported yet", behaviour.name), &errors);
            }
        };
        let (title, new_name) =
            (format!("Export “{}” as {format}", behaviour.name), Some(file_name(&behaviour.name, endings[0])));
        let request = PathRequest { title, verb: "Export", folder: self.origin.folder(), new_name, endings };
        self.ask_path(ctx, request, move |editor, _, path| {
            match editor.refuse_own_file(&path).and_then(|()| write_atomically(&path, text.as_bytes())) {
                Ok(()) => {
                    editor.workspace.notify(format!("Exported {}", path.display()));
                    then(editor, location.behaviour, &path);
                }
                Err(error) => editor.dialogs.push(Dialog::message("Nothing was exported", error)),
            }
        });
    }

    pub(in crate::editor) fn refuse_for_errors(&mut self, title: String, errors: &[Finding]) {
        let project = self.workspace.project();
        let lines = errors.iter().take(20).map(|error| format!("{}: {error}", error.place(&project))).collect();
        let refusal = Dialog::message(title, "These must be put right first:").listing(lines);
        self.dialogs.push(refusal.answer("Show the problems", |editor, _| editor.workspace.show(Panel::Problems)));
    }

    /// Nothing but a save may replace the project's own files, whatever the designer has agreed to.
    pub(super) fn refuse_own_file(&self, path: &Path) -> Result<(), FileError> {
        let mut own = self.origin.path.iter().chain(self.origin.model.as_ref().map(|model| &model.path));
        if path.canonicalize().is_ok_and(|path| own.any(|own| own.canonicalize().is_ok_and(|own| own == path))) {
            return Err(FileError::new("The open project is kept in this file. Choose another name.").in_file(path));
        }
        Ok(())
    }
}
