//! Where the game model comes from, and changing that.

use egui::Ui;
use ethogram_core::project::{GameModel, ModelSource};

use crate::editor::context::{Dialog, Edit, FileRequest, Workspace, own_model};
use crate::editor::forms::Form;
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
            ("The arena’s".into(), vec![(SourceChange::StartEmpty, "Start my own, empty"), copy])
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
            apply(form.workspace, change, source, model);
        }
        if *source == ModelSource::Arena {
            widgets::faint(ui, "It follows from your characters, and cannot be edited.");
        }
    });
    if let Some(error) = &form.workspace.files.model_error {
        widgets::notice(ui, icon::WARNING, tokens(ui).failure, &error.to_string());
    } else if *source != ModelSource::Arena {
        let mut name = model.name.clone();
        if widgets::property(ui, "Game", |ui| widgets::text_field(ui, "Name of the game", &mut name, "")).changed() {
            form.commit("rename the game", |project| _ = own_model(project).map(|model| model.name = name));
        }
    }
}

fn apply(workspace: &mut Workspace, change: SourceChange, present: &ModelSource, model: &GameModel) {
    let switch = |source: ModelSource| Edit::new("change the game model", |project| project.model = source);
    match change {
        SourceChange::MoveOut => workspace.request(FileRequest::MoveModelOut),
        SourceChange::UseFile => workspace.request(FileRequest::ChooseModel),
        SourceChange::KeepInside => workspace.request(switch(ModelSource::Own(model.clone()))),
        SourceChange::StartEmpty => {
            workspace.request(switch(ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() })))
        }
        SourceChange::UseArena if matches!(present, ModelSource::File { .. }) => {
            workspace.request(switch(ModelSource::Arena))
        }
        SourceChange::UseArena => {
            let text = "Your own sensors, actions and events are removed from the project. Undo brings them back.";
            workspace.ask(
                Dialog::question("Use the arena’s game model?", text)
                    .answer("Use the arena’s", switch(ModelSource::Arena)),
            );
        }
    }
}
