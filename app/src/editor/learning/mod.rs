//! What helps a newcomer: the welcome view, templates and samples, the tour, and what to watch for.

mod banner;
mod eat;
mod pointer;
pub(super) mod tour;
pub(super) mod welcome;

use egui::{Context, Key, Ui};
use ethogram_core::project::{Behaviour, GameModel, Graph, Ids, ModelSource, Project, Tree};
use ethogram_samples::Sample;

use super::commands::{Command, Menu, PLAIN};
use super::dialogs::Dialog;
use super::run::Venue;
use super::storage::Origin;
use super::theme::icon;
use super::{Editor, Panel, Workspace, widgets};

/// What the banner above the panels holds.
pub(super) enum Lesson {
    Tour(tour::Tour),
    WhatToWatchFor,
}

const TAKE_TOUR: Command = Command::new("Take the tour", icon::SIGNPOST, tour::start)
    .menu(Menu::Help, 0)
    .key(PLAIN, Key::F1)
    .without_project();
const LEAVE_TOUR: Command = Command::new("Leave the tour", icon::X, |editor, _| editor.lesson = None)
    .menu(Menu::Help, 0)
    .when(|editor| matches!(editor.lesson, Some(Lesson::Tour(_))));
const WHAT_TO_WATCH_FOR: Command = Command::new("Show or hide what to watch for", icon::EYE, |editor, _| {
    editor.lesson = editor.lesson.is_none().then_some(Lesson::WhatToWatchFor);
})
.menu(Menu::Help, 0)
.when(|editor| !matches!(editor.lesson, Some(Lesson::Tour(_))) && what_to_watch_for(&editor.workspace).is_some());

pub const COMMANDS: &[Command] = &[TAKE_TOUR, LEAVE_TOUR, WHAT_TO_WATCH_FOR];

/// The note of what Play would run: the scenario, or on the bench, the open behaviour or else the main one.
fn what_to_watch_for(workspace: &Workspace) -> Option<&str> {
    let project = workspace.document.project();
    if workspace.run.venue() == Venue::Arena {
        let scenario = project.scenarios.iter().find(|scenario| Some(scenario.id) == workspace.scenario)?;
        return Some(scenario.note.as_str()).filter(|note| !note.is_empty());
    }
    let behaviours = workspace.behaviour().into_iter().chain(project.main_behaviour());
    behaviours.map(|behaviour| behaviour.note.as_str()).find(|note| !note.is_empty())
}

pub(super) fn ui(ui: &mut Ui, editor: &mut Editor) {
    let workspace = &mut editor.workspace;
    match &mut editor.lesson {
        Some(Lesson::Tour(tour)) => tour.ui(ui, workspace),
        Some(Lesson::WhatToWatchFor) => {
            let Some(note) = what_to_watch_for(workspace) else { return };
            let text = |ui: &mut Ui| banner::sentence(ui, "What to watch for", note);
            let hide = |ui: &mut Ui| widgets::icon_button(ui, icon::X, "Hide what to watch for").clicked();
            if banner::show(ui, icon::EYE, text, hide) {
                workspace.request(&WHAT_TO_WATCH_FOR);
            }
        }
        None => {}
    }
}

/// One empty goal tree and, with the arena's game model, somebody to run it and somewhere to do so.
fn empty_project(model: ModelSource, behaviour: &str, seed: u64) -> Project {
    let (mut project, mut ids) = (Project::new(model), Ids::seeded(seed));
    project.behaviours.push(Behaviour::new(ids.fresh(), behaviour, Graph::Tree(Tree::default())));
    if project.model == ModelSource::Arena {
        project.furnish(&mut ids);
    }
    project
}

impl Editor {
    pub(super) fn new_project(&mut self, ctx: &Context, for_arena: bool) {
        self.before_dropping_work(ctx, move |editor, _| {
            let own = ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() });
            let seed = editor.next_seed();
            editor.start(empty_project(if for_arena { ModelSource::Arena } else { own }, "Main", seed));
            editor.workspace.show(if for_arena { Panel::Diagram } else { Panel::GameModel });
        });
    }

    /// Opens a sample or a template, as a project with no file.
    pub(super) fn open_sample(&mut self, ctx: &Context, sample: Sample) {
        self.before_dropping_work(ctx, move |editor, _| match ethogram_core::file::from_text(sample.text) {
            Ok(project) => {
                editor.begin(project, Origin::named(sample.name));
                editor.lesson = Some(Lesson::WhatToWatchFor);
            }
            Err(error) => editor.dialogs.push(Dialog::message("The sample could not be opened", error)),
        });
    }
}
