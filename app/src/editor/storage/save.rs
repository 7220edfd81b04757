//! Saving, and asking before work is dropped.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use ethogram_core::file::{self, FileError};
use ethogram_core::project::Project;

use super::{Origin, PROJECT_ENDING, digest_of, file_name};
use crate::editor::Editor;
use crate::editor::dialogs::{Dialog, PathRequest, Then};

impl Editor {
    /// `then` runs only if the save succeeds.
    pub(in crate::editor) fn save(&mut self, ctx: &Context, then: Then) {
        let Some(path) = self.origin.path.clone() else { return self.save_as(ctx, then) };
        if digest_of(&path).is_none_or(|now| Some(now) == self.origin.digest) {
            return self.write(ctx, path, then);
        }
        let text = format!(
            "Another program has changed {} since you opened it. Overwriting loses those changes.",
            path.display()
        );
        self.dialogs.push(
            Dialog::question("Overwrite the other changes?", text)
                .answer("Save as…", |editor, ctx| editor.save_as(ctx, Box::new(|_, _| {})))
                .answer("Overwrite", |editor, ctx| editor.write(ctx, path, then)),
        );
    }

    pub(in crate::editor) fn save_as(&mut self, ctx: &Context, then: Then) {
        let (folder, new_name) = (self.origin.folder(), Some(file_name(&self.origin.name, PROJECT_ENDING)));
        let request = PathRequest {
            title: "Save the project".into(),
            verb: "Save",
            folder,
            new_name,
            endings: &[PROJECT_ENDING],
        };
        self.ask_path(ctx, request, |editor, ctx, path| editor.write(ctx, path, then));
    }

    fn write(&mut self, ctx: &Context, path: PathBuf, then: Then) {
        if let Some(question) = self.before_overwriting_model() {
            return self.dialogs.push(question.answer("Overwrite", |editor, ctx| {
                editor.accept_model_on_disk();
                editor.write(ctx, path, then);
            }));
        }
        match self.write_files(&path) {
            Ok(()) => {
                self.refresh_exports();
                then(self, ctx);
            }
            Err(error) => {
                let text = format!("{error}\n\nYour work is still open, and that file is as it was.");
                let failure = Dialog::message("The project was not saved", text);
                self.dialogs.push(failure.answer("Save as…", |editor, ctx| editor.save_as(ctx, then)));
            }
        }
    }

    /// The game model goes first: a project that uses a name the model lacks is broken, and the reverse is not.
    fn write_files(&mut self, path: &Path) -> Result<(), FileError> {
        let base = self.origin.base().to_owned();
        let relink = |project: &mut Project| file::relink_model(project, &base, path);
        let mut project = Project::clone(&self.workspace.project());
        relink(&mut project);
        self.write_model()?;
        file::save(&project, path)?;

        let document = &mut self.workspace.document;
        if project != **document.project() {
            document.amend(relink);
        }
        document.mark_saved();
        self.origin = Origin { model: self.origin.model.take(), ..Origin::at(path, digest_of(path)) };
        self.preferences.note_recent(path);
        self.workspace.notify(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(in crate::editor) fn has_unsaved_work(&self) -> bool {
        self.has_project && self.workspace.document.is_dirty()
    }

    /// Runs `then` at once if nothing would be lost, and otherwise asks.
    pub(in crate::editor) fn before_dropping_work(
        &mut self,
        ctx: &Context,
        then: impl Fn(&mut Editor, &Context) + Clone + 'static,
    ) {
        if !self.has_unsaved_work() {
            return then(self, ctx);
        }
        let after_saving = Box::new(then.clone());
        let question = Dialog::question(format!("Save “{}”?", self.origin.name), "It has changes that are not saved.");
        self.dialogs
            .push(question.answer("Save", |editor, ctx| editor.save(ctx, after_saving)).answer("Don’t save", then));
    }

    /// Holds the window open until unsaved work has been asked about.
    pub(in crate::editor) fn guard_closing(&mut self, ctx: &Context) {
        let is_typing = self.has_project && (self.draft.is_some() || ctx.text_edit_focused());
        if !ctx.input(|input| input.viewport().close_requested()) || !(is_typing || self.has_unsaved_work()) {
            return;
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        if self.dialogs.is_empty() {
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            // It goes the way of the Quit shortcut, in which a field first hands over what was typed.
            self.closing = true;
            ctx.request_repaint();
        }
    }

    pub(in crate::editor) fn quit(&mut self, ctx: &Context) {
        self.before_dropping_work(ctx, |editor, ctx| {
            editor.close_project();
            ctx.send_viewport_cmd(ViewportCommand::Close);
        });
    }
}
