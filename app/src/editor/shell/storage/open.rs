//! Opening a file, and following what others do to it.

use std::path::{Path, PathBuf};

use egui::Context;
use ethogram_core::import::{self, Found, Opened, map, open_for_editing};
use ethogram_core::project::stage::Map;

use super::map_import::MapUse;
use super::{Next, Origin, PathPurpose, StorageStep, digest_of};
use crate::editor::context::{Dialog, Files, project_name};
use crate::editor::shell::{Editor, PathRequest};

impl Editor {
    pub(in crate::editor::shell) fn ask_to_open(&mut self, ctx: &Context) {
        let endings = &[".json", ".gobt", ".scxml", ".tmx", ".tmj", ".map"];
        self.ask_for_file(ctx, "Open a project", endings);
    }

    pub(in crate::editor::shell) fn ask_to_import(&mut self, ctx: &Context) {
        self.ask_for_file(ctx, "Import a goal tree or a state machine", &[".gobt", ".scxml"]);
    }

    fn ask_for_file(&mut self, ctx: &Context, title: &str, endings: &'static [&'static str]) {
        let request =
            PathRequest { title: title.into(), verb: "Open", folder: self.origin.folder(), new_name: None, endings };
        self.ask_path(ctx, request, PathPurpose::Open);
    }

    /// Opens a project or imports a file. If that fails, whatever is open stays open.
    pub fn open(&mut self, ctx: &Context, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        if path.to_string_lossy().ends_with(ethogram_core::recording::ENDING) {
            return self.open_recording(ctx, path);
        }
        // The file is read before the question, so that a bad one costs nothing, and after, in case the answer saved it.
        match import::read(&path) {
            Err(error) => self.ask(Dialog::message("The file could not be opened", error)),
            Ok(Found::Project(_)) => self.before_dropping_work(ctx, Next::File(path)),
            Ok(Found::TiledMap(file)) => self.ask_what_blocks(project_name(&path), file, MapUse::ProjectFrom(path)),
        }
    }

    pub(super) fn begin_with_map(&mut self, path: &Path, map: Map) {
        self.adopt(Opened::imported(map::project_of(map, path)), path, Origin::at(path, None));
    }

    pub(super) fn read(&mut self, path: &Path) {
        let origin = Origin::at(path, digest_of(path));
        match open_for_editing(path) {
            Err(error) => self.ask(Dialog::message("The file could not be opened", error)),
            Ok(opened) => self.adopt(opened, path, origin),
        }
    }

    fn adopt(&mut self, opened: Opened, path: &Path, mut origin: Origin) {
        origin.path.take_if(|_| opened.imported);
        let is_here = |id: &&_| opened.project.scenarios.iter().any(|scenario| scenario.id == **id);
        let last_shown = self.preferences.scenarios.iter().find(is_here).copied();
        self.begin(opened.project, origin);
        self.workspace.scenario = last_shown.or(self.workspace.scenario);
        if opened.imported {
            self.workspace.document.mark_unsaved();
            self.workspace.notify("Imported. Saving makes a new project, and leaves that file as it is.");
        }
        self.preferences.note_recent(path);
    }

    /// Runs in every frame. It waits while a question is open, so that none is asked twice.
    pub(in crate::editor::shell) fn follow_files(&mut self) {
        self.follow_link();
        let paths = self.origin.path.iter().chain(self.origin.model.as_ref().map(|model| &model.path)).cloned();
        if self.dialogs.is_empty() && self.watcher.may_have_changed(paths.collect()) {
            self.notice_model_change();
            self.notice_project_change();
        }
        self.workspace.files = Files {
            project: self.origin.path.clone(),
            data_folder: self.surroundings.data_folder.clone(),
            model_error: self.origin.model.as_ref().and_then(|model| model.error.clone()),
        };
    }

    fn notice_project_change(&mut self) {
        let Some(path) = self.origin.path.clone() else { return };
        let now = digest_of(&path);
        if now.is_none() && self.origin.digest.is_some() && !self.workspace.document.is_dirty() {
            self.workspace.document.mark_unsaved();
            self.workspace.notify(format!("{} is no longer there. Save to write it again.", path.display()));
        }
        if now.is_none() || now == self.origin.digest || std::mem::replace(&mut self.origin.announced, now) == now {
            return;
        }
        // What is open is now held by no file, whichever way the question is answered.
        self.workspace.document.mark_unsaved();
        let text = format!(
            "Another program has changed {}. If you load it, Undo brings back what is open now.",
            path.display()
        );
        let question = Dialog::question("The file has changed", text).way_out("Keep mine").cautious();
        self.ask(question.answer("Load the file", StorageStep::Reload(path)));
    }

    pub(super) fn reload(&mut self, path: &Path) {
        let digest = digest_of(path);
        match open_for_editing(path) {
            Err(error) => self.ask(Dialog::message("The file could not be loaded", error)),
            Ok(opened) => {
                self.workspace.document.replace("load the file", opened.project);
                self.workspace.document.mark_saved();
                self.origin = Origin::at(path, digest);
            }
        }
    }
}
