//! Where the game model comes from, and changing that.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::edit::growing;
use ethogram_core::project::ModelSource;

use crate::editor::context::{Dialog, Edit, FileRequest, Workspace};
use crate::editor::forms::{Form, bindings};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};

#[derive(Clone, Copy)]
enum SourceChange {
    UseArena,
    StartEmpty,
    KeepInside,
    MoveOut,
    UseFile,
}

pub(super) fn ui(ui: &mut Ui, form: &mut Form<'_, '_>) {
    let (source, model) = (&form.vocabulary.project.model, form.vocabulary.model());
    let use_arena = (SourceChange::UseArena, "Use the arena’s");
    let (shown, mut changes) = match source {
        ModelSource::Arena => {
            let copy = (SourceChange::KeepInside, "Start my own from a copy of this");
            ("The arena’s".into(), vec![(SourceChange::StartEmpty, "Start my own, without the arena’s"), copy])
        }
        ModelSource::Own(_) => {
            ("This project".into(), vec![(SourceChange::MoveOut, "Move it to a file of its own…"), use_arena])
        }
        ModelSource::File { path, .. } => {
            (path.clone(), vec![(SourceChange::KeepInside, "Keep a copy in this project instead"), use_arena])
        }
    };
    changes.push((SourceChange::UseFile, "Use a game model file…"));
    widgets::property(ui, "Comes from", |ui| {
        let items = || changes.into_iter().map(|(change, text)| Item::new(change, text)).collect();
        if let Some(change) = widgets::pick(ui, "Where the game model comes from", &shown, items) {
            apply(form.workspace, change);
        }
        if *source == ModelSource::Arena {
            widgets::faint(ui, "It follows from your characters, and you can add to it.");
        }
    });
    if let Some(error) = &form.workspace.files.model_error {
        widgets::notice(ui, icon::WARNING, tokens(ui).failure, &error.to_string());
    } else if *source != ModelSource::Arena {
        let mut name = model.name.clone();
        if widgets::property(ui, "Game", |ui| widgets::text_field(ui, "Name of the game", &mut name, "")).changed() {
            form.commit("rename the game", |project| project.own_model_mut().name = name);
        }
        if !form.vocabulary.project.scenarios.is_empty() {
            bindings::offer_to_bind_by_name(ui, form.workspace);
        }
    }
}

fn apply(workspace: &mut Workspace, change: SourceChange) {
    let edit = |change: fn(&mut Project)| Edit::new("change the game model", change);
    match change {
        SourceChange::MoveOut => workspace.request(FileRequest::MoveModelOut),
        SourceChange::UseFile => workspace.request(FileRequest::ChooseModel),
        SourceChange::KeepInside => workspace.request(edit(growing::copy_game_model)),
        SourceChange::StartEmpty => workspace.request(edit(growing::keep_only_additions)),
        SourceChange::UseArena => {
            let text = "Your own sensors, actions and events are added to it. \
                Where the arena has one of the same name, that takes the place of yours.";
            let question = Dialog::question("Use the arena’s game model?", text);
            workspace.ask(question.answer("Use the arena’s", edit(growing::use_arenas_model)));
        }
    }
}
