//! Saving, and asking before work is dropped.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use ethogram_core::file::{self, FileError};
use ethogram_core::project::Project;

use super::{Next, Origin, PROJECT_ENDING, PathPurpose, StorageStep, digest_of, file_name, has_changed};
use crate::editor::context::Dialog;
use crate::editor::shell::{Editor, PathRequest};

impl Editor {
    /// `next` follows only if the save succeeds.
    pub(in crate::editor::shell) fn save(&mut self, ctx: &Context, next: Option<Next>) {
        let Some(path) = self.origin.path.clone() else { return self.save_as(ctx, next) };
        if !has_changed(&path, self.origin.digest) {
            return self.write(ctx, path, next);
        }
        let text = format!(
            "Another program has changed {} since you opened it. Overwriting loses those changes.",
            path.display()
        );
        self.ask(
            Dialog::question("Overwrite the other changes?", text)
                .answer("Save as…", StorageStep::SaveAs(None))
                .answer("Overwrite", StorageStep::Write { path, next }),
        );
    }

    pub(in crate::editor::shell) fn save_as(&mut self, ctx: &Context, next: Option<Next>) {
        let (folder, new_name) = (self.origin.folder(), Some(file_name(&self.origin.name, PROJECT_ENDING)));
        let request = PathRequest {
            title: "Save the project".into(),
            verb: "Save",
            folder,
            new_name,
            endings: &[PROJECT_ENDING],
        };
        self.ask_path(ctx, request, PathPurpose::SaveProject(next));
    }

    pub(in crate::editor::shell) fn write(&mut self, ctx: &Context, path: PathBuf, next: Option<Next>) {
        if let Some(question) = self.before_overwriting_model() {
            return self.ask(question.answer("Overwrite", StorageStep::WriteWithModel { path, next }));
        }
        match self.write_files(&path) {
            Ok(()) => {
                self.refresh_exports();
                if let Some(next) = next {
                    self.go_on_to(ctx, next);
                }
            }
            Err(error) => {
                let text = format!("{error}\n\nYour work is still open, and that file is as it was.");
                let failure = Dialog::message("The project was not saved", text);
                self.ask(failure.answer("Save as…", StorageStep::SaveAs(next)));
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
        file::save_over(&project, path)?;

        let document = &mut self.workspace.document;
        let has_left_exports = project.exports.len() < document.project().exports.len();
        // Undo must not bring back a link that was right only for the old file.
        if path != base {
            document.amend(relink);
        }
        document.mark_saved();
        self.origin = Origin { model: self.origin.model.take(), ..Origin::at(path, digest_of(path)) };
        self.preferences.note_recent(path);
        self.workspace.notify(match has_left_exports {
            true => format!("Saved {}. Only the original goes on exporting on save.", path.display()),
            false => format!("Saved {}", path.display()),
        });
        Ok(())
    }

    pub(in crate::editor::shell) fn has_unsaved_work(&self) -> bool {
        self.has_project && self.workspace.document.is_dirty()
    }

    /// Goes on at once if nothing would be lost, and otherwise asks.
    pub(in crate::editor::shell) fn before_dropping_work(&mut self, ctx: &Context, next: Next) {
        if !self.workspace.finish_saving(ctx) {
            return;
        }
        if !self.has_unsaved_work() {
            return self.go_on_to(ctx, next);
        }
        let after_saving = Some(next.clone());
        self.ask(
            Dialog::question(format!("Save “{}”?", self.origin.name), "It has changes that are not saved.")
                .answer("Save", StorageStep::Save(after_saving))
                .answer("Don’t save", StorageStep::GoOn(next)),
        );
    }

    /// Holds the window open until unsaved work has been asked about.
    pub(in crate::editor::shell) fn guard_closing(&mut self, ctx: &Context) {
        let is_typing = self.has_project && (self.draft.is_some() || ctx.text_edit_focused());
        let could_lose_work = is_typing || self.has_unsaved_work() || self.workspace.job.is_saving();
        if !ctx.input(|input| input.viewport().close_requested()) || !could_lose_work {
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
}
