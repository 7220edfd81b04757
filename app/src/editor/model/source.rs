//! Where the game model comes from, and changing that.

use egui::Ui;
use ethogram_core::project::{GameModel, ModelSource};

use super::own_model;
use crate::editor::dialogs::Dialog;
use crate::editor::inspector::Form;
use crate::editor::storage::LinkedModel;
use crate::editor::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};
use crate::editor::{Editor, Workspace};

#[derive(Clone, Copy)]
enum Change {
    UseArena,
    StartEmpty,
    KeepInside,
    MoveOut,
    UseFile,
}

pub(super) fn ui(ui: &mut Ui, form: &mut Form<'_, '_>, linked: Option<&LinkedModel>) {
    let (source, model) = (&form.vocabulary.project.model, form.vocabulary.model());
    let use_arena = (Change::UseArena, "Use the arena’s");
    let (shown, mut changes) = match source {
        ModelSource::Arena => {
            let copy = (Change::KeepInside, "Start my own from a copy of this");
            ("The arena’s".into(), vec![(Change::StartEmpty, "Start my own, empty"), copy])
        }
        ModelSource::Own(_) => {
            ("This project".into(), vec![(Change::MoveOut, "Move it to a file of its own…"), use_arena])
        }
        ModelSource::File { path, .. } => {
            (path.clone(), vec![(Change::KeepInside, "Keep a copy in this project instead"), use_arena])
        }
    };
    changes.push((Change::UseFile, "Use a game model file…"));
    widgets::property(ui, "Comes from", |ui| {
        let items = || changes.into_iter().map(|(change, text)| Item::new(change, text)).collect();
        if let Some(change) = widgets::pick(ui, "Where the game model comes from", &shown, items) {
            apply(form.workspace, change, source, model);
        }
        if *source == ModelSource::Arena {
            widgets::faint(ui, "It follows from your characters, and cannot be edited.");
        }
    });
    if let Some(error) = linked.and_then(|linked| linked.error.as_ref()) {
        widgets::notice(ui, icon::WARNING, tokens(ui).failure, &error.to_string());
    } else if *source != ModelSource::Arena {
        let mut name = model.name.clone();
        if widgets::property(ui, "Game", |ui| widgets::text_field(ui, "Name of the game", &mut name, "")).changed() {
            form.commit("rename the game", |project| _ = own_model(project).map(|model| model.name = name));
        }
    }
}

fn apply(workspace: &mut Workspace, change: Change, present: &ModelSource, model: &GameModel) {
    let switch = |source: ModelSource| {
        move |editor: &mut Editor, _: &egui::Context| {
            editor.workspace.document.edit("change the game model", |project, _| project.model = source);
        }
    };
    match change {
        Change::MoveOut => workspace.later(Editor::ask_to_move_model_out),
        Change::UseFile => workspace.later(Editor::ask_to_link_model),
        Change::KeepInside => workspace.later(switch(ModelSource::Own(model.clone()))),
        Change::StartEmpty => {
            workspace.later(switch(ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() })))
        }
        Change::UseArena if matches!(present, ModelSource::File { .. }) => workspace.later(switch(ModelSource::Arena)),
        Change::UseArena => {
            let text = "Your own sensors, actions and events are removed from the project. Undo brings them back.";
            workspace.ask(
                Dialog::question("Use the arena’s game model?", text)
                    .answer("Use the arena’s", switch(ModelSource::Arena)),
            );
        }
    }
}
