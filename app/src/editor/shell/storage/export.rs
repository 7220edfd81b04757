//! Exporting the open behaviour, or all of them.

use std::path::Path;
use std::sync::Arc;

use egui::Context;
use ethogram_codegen::kept;
use ethogram_codegen::target::{Refusal, Source};
use ethogram_core::Project;
use ethogram_core::file::{FileError, Kind, link_from, read_text, write_atomically};
use ethogram_core::project::{Behaviour, Id, KeptExport};

use super::{PathPurpose, file_name};
use crate::editor::context::{Dialog, Export};
use crate::editor::shell::{Editor, PathRequest};

/// An export that lacks only a file.
pub struct Exported {
    export: Export,
    /// As it was when the export was asked for.
    project: Arc<Project>,
    /// With none, it is of all behaviours.
    behaviour: Option<Id>,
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
        let location = self.workspace.location.filter(|_| !export.all);
        let behaviour = location.and_then(|location| project.behaviour(location.behaviour));
        if behaviour.is_none() && !export.all {
            return;
        }
        let made = match behaviour {
            Some(behaviour) => {
                let level = location.and_then(|location| location.inside);
                export.target.make(&Source { level, ..Source::new(&project, behaviour) })
            }
            None => export.target.make_all(&project, false),
        };
        let Some(text) = self.take_or_refuse(behaviour, made) else { return };
        let (what, stem) = match behaviour {
            _ if export.target.is_interface => ("the game model".into(), "game_model"),
            Some(behaviour) => (format!("“{}”", behaviour.name), &*behaviour.name),
            None => ("all behaviours".into(), "behaviours"),
        };
        let request = PathRequest {
            title: format!("Export {what} as {}", export.target.title),
            verb: "Export",
            folder: self.origin.folder(),
            new_name: Some(file_name(stem, export.target.ending)),
            endings: std::slice::from_ref(&export.target.ending),
        };
        let behaviour = behaviour.map(|behaviour| behaviour.id);
        let exported = Exported { export, project, behaviour, text };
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
        if needs_adapter {
            let behaviour = behaviour.and_then(|id| project.behaviour(id));
            let made = match behaviour {
                Some(behaviour) => export.target.make(&Source { adapter: true, ..Source::new(&project, behaviour) }),
                None => export.target.make_all(&project, true),
            };
            let Some(with_adapter) = self.take_or_refuse(behaviour, made) else { return };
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

    fn take_or_refuse(&mut self, behaviour: Option<&Behaviour>, made: Result<String, Refusal>) -> Option<String> {
        let what = behaviour.map_or("The behaviours".into(), |behaviour| format!("“{}”", behaviour.name));
        let title = format!("{what} cannot be exported yet");
        match made {
            Ok(text) => return Some(text),
            Err(Refusal::Errors(errors)) => self.workspace.refuse_for_errors(title, &errors),
            Err(Refusal::Unusable(unusable)) => self.ask(Dialog::message(title, unusable)),
        }
        None
    }
}
