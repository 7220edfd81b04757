//! A game model in a file of its own, which other projects or the game's build may also write.

use std::path::{Path, PathBuf};

use egui::Context;
use ethogram_core::file::{self, FileError};
use ethogram_core::project::{GameModel, ModelSource};

use super::{Digest, PathPurpose, StorageStep, digest_of, file_name, has_changed};
use crate::editor::context::Dialog;
use crate::editor::shell::{Editor, PathRequest};

const MODEL_ENDINGS: &[&str] = &[".model.json", ".json"];

pub struct LinkedModel {
    pub path: PathBuf,
    /// Why the file cannot be read. Until it can, the model is neither edited nor written.
    pub error: Option<FileError>,
    /// The model as it was last read or written. The project's differs from it by the designer's unsaved edits.
    known: GameModel,
    digest: Option<Digest>,
    announced: Option<Digest>,
}

impl Editor {
    /// Starts afresh whenever an edit, an undo or an opened file points the project at another game model.
    pub(super) fn follow_link(&mut self) {
        let path = file::model_path(self.workspace.document.project(), self.origin.base());
        if path.as_ref() == self.origin.model.as_ref().map(|model| &model.path) {
            return;
        }
        self.origin.model = path.map(|path| {
            let (digest, read) = (digest_of(&path), file::load_model(&path));
            let open = self.workspace.project().game_model().into_owned();
            let known = read.clone().unwrap_or_else(|_| open.clone());
            // An undo or a recovery can bring back an older model, which must not replace the file unasked.
            let digest = digest.filter(|_| known == open);
            LinkedModel { path, error: read.err(), known, digest, announced: None }
        });
    }

    pub(super) fn has_model_edits(&self) -> bool {
        self.origin.model.as_ref().is_some_and(|linked| linked.known != *self.workspace.project().game_model())
    }

    pub(super) fn notice_model_change(&mut self) {
        let edited = self.has_model_edits();
        let Some(linked) = &mut self.origin.model else { return };
        let now = digest_of(&linked.path);
        if now == linked.digest {
            return;
        }
        if !edited {
            self.reload_model();
        } else if now.is_some() && std::mem::replace(&mut linked.announced, now) != now {
            let text = format!(
                "{} is not as you last saw it, and the open game model has changes that it lacks.",
                linked.path.display()
            );
            let question = Dialog::question("The game model has changed", text).way_out("Keep mine").cautious();
            self.ask(question.answer("Drop my edits and load it", StorageStep::ReloadModel));
        }
    }

    pub(super) fn reload_model(&mut self) {
        let Some(linked) = &mut self.origin.model else { return };
        linked.digest = digest_of(&linked.path);
        let read = file::load_model(&linked.path);
        linked.error = read.clone().err();
        let Ok(read) = read else {
            return self
                .workspace
                .notify("The game model’s file cannot be read. The last good version is still in use.");
        };
        let base = self.origin.path.clone().unwrap_or_default();
        self.workspace.document.amend(|project| {
            if let (Some(path), ModelSource::File { model, .. }) =
                (file::model_path(project, &base), &mut project.model)
                && path == linked.path
            {
                model.clone_from(&read);
            }
        });
        linked.known = read;
        self.workspace.notify("The game model’s file has changed, and has been loaded again.");
    }

    /// A question, if saving would write the designer's edits over somebody else's.
    pub(super) fn before_overwriting_model(&self) -> Option<Dialog<StorageStep>> {
        let linked = self.origin.model.as_ref().filter(|_| self.has_model_edits())?;
        let changed = (linked.error.is_some() && linked.path.is_file()) || has_changed(&linked.path, linked.digest);
        let text = format!("Another program has changed {}. Overwriting loses those changes.", linked.path.display());
        changed.then(|| Dialog::question("Overwrite the game model?", text).cautious())
    }

    pub(super) fn accept_model_on_disk(&mut self) {
        if let Some(linked) = &mut self.origin.model {
            (linked.digest, linked.error) = (digest_of(&linked.path), None);
        }
    }

    pub(super) fn write_model(&mut self) -> Result<(), FileError> {
        let edited = self.has_model_edits();
        if let Some(linked) = self.origin.model.as_mut().filter(|_| edited) {
            let model = self.workspace.project().game_model().into_owned();
            file::save_model_over(&model, &linked.path)?;
            linked.known = model;
            self.accept_model_on_disk();
        }
        Ok(())
    }

    pub(in crate::editor::shell) fn ask_to_link_model(&mut self, ctx: &Context) {
        let (title, folder) = ("Use a game model file".into(), self.origin.folder());
        let request = PathRequest { title, verb: "Use", folder, new_name: None, endings: MODEL_ENDINGS };
        self.ask_path(ctx, request, PathPurpose::UseModel);
    }

    pub(in crate::editor::shell) fn use_model(&mut self, path: &Path) {
        match file::load_model(path) {
            Ok(model) => self.link(path, model),
            Err(error) => self.ask(Dialog::message("The game model could not be read", error)),
        }
    }

    pub(in crate::editor::shell) fn ask_to_move_model_out(&mut self, ctx: &Context) {
        let title = "Move the game model to a file".into();
        let new_name = Some(file_name(&self.workspace.project().game_model().name, MODEL_ENDINGS[0]));
        let request =
            PathRequest { title, verb: "Save", folder: self.origin.folder(), new_name, endings: MODEL_ENDINGS };
        self.ask_path(ctx, request, PathPurpose::MoveModelOut);
    }

    pub(in crate::editor::shell) fn move_model_out(&mut self, path: &Path) {
        let model = self.workspace.project().game_model().into_owned();
        match file::save_model_over(&model, path) {
            Ok(()) => self.link(path, model),
            Err(error) => self.ask(Dialog::message("The game model was not saved", error)),
        }
    }

    fn link(&mut self, target: &Path, model: GameModel) {
        let path = self.origin.path.as_ref().map_or(target.display().to_string(), |own| file::link_from(own, target));
        self.workspace
            .document
            .edit("use a game model file", |project, _| project.model = ModelSource::File { path, model });
        self.origin.model = None;
    }
}
