//! Exporting the open behaviour.

use std::path::Path;

use egui::Context;
use ethogram_codegen::kept;
use ethogram_core::check::Finding;
use ethogram_core::compile::compile;
use ethogram_core::file::{FileError, is_same_file, link_from, read_text, refuse_source, write_atomically};
use ethogram_core::project::{ExportFormat, Id, KeptExport};

use super::file_name;
use crate::editor::dialogs::{Dialog, PathRequest};
use crate::editor::{Editor, Panel};

#[derive(Clone, Copy)]
pub(in crate::editor) enum Export {
    For(ExportFormat),
    Svg,
}

impl Editor {
    pub(in crate::editor) fn export(&mut self, ctx: &Context, export: Export) {
        self.export_then(ctx, export, |_, _, _| {});
    }

    /// Exports the open behaviour now, and again at every save.
    pub(in crate::editor) fn export_on_save(&mut self, ctx: &Context, format: ExportFormat) {
        self.export_then(ctx, Export::For(format), move |editor, behaviour, path| {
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
        let failures = kept::refresh(&self.workspace.project(), self.origin.base());
        if !failures.is_empty() {
            let message = Dialog::message("An export was not refreshed", "The project itself was saved.");
            self.dialogs.push(message.listing(failures.iter().map(FileError::to_string).collect()));
        }
    }

    fn export_then(&mut self, ctx: &Context, export: Export, then: impl FnOnce(&mut Editor, Id, &Path) + 'static) {
        let (project, Some(location)) = (self.workspace.project(), self.workspace.location) else { return };
        let Some(behaviour) = project.behaviour(location.behaviour) else { return };
        let (format, endings): (_, &[_]) = match export {
            Export::For(ExportFormat::Rust) => ("Rust", &[".rs"]),
            Export::For(ExportFormat::Json) => ("JSON", &[".json"]),
            Export::Svg => ("a picture", &[".svg"]),
        };
        let text_for: Box<dyn FnOnce(&Path) -> String> = match export {
            Export::For(format) => match compile(&project, Some(&behaviour.name)) {
                Ok(program) => Box::new(move |path| {
                    let present = path.is_file().then(|| read_text(path).ok()).flatten();
                    kept::replacing(present.as_deref(), &program, format)
                }),
                Err(errors) => {
                    return self.refuse_for_errors(format!("“{}” cannot be exported yet", behaviour.name), &errors);
                }
            },
            Export::Svg => {
                let picture = ethogram_codegen::to_svg(&project, behaviour, location.inside);
                Box::new(|_| picture)
            }
        };
        let (title, new_name) =
            (format!("Export “{}” as {format}", behaviour.name), Some(file_name(&behaviour.name, endings[0])));
        let request = PathRequest { title, verb: "Export", folder: self.origin.folder(), new_name, endings };
        self.ask_path(ctx, request, move |editor, _, path| {
            match editor.refuse_work(&path).and_then(|()| write_atomically(&path, text_for(&path).as_bytes())) {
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

    pub(super) fn refuse_work(&self, path: &Path) -> Result<(), FileError> {
        self.refuse_own_file(path).and_then(|()| refuse_source(path))
    }

    /// Nothing but a save may replace the project's own files, whatever the designer has agreed to.
    pub(super) fn refuse_own_file(&self, path: &Path) -> Result<(), FileError> {
        let mut own = self.origin.path.iter().chain(self.origin.model.as_ref().map(|model| &model.path));
        if own.any(|own| is_same_file(own, path)) {
            return Err(FileError::new("The open project is kept in this file. Choose another name.").in_file(path));
        }
        Ok(())
    }
}
