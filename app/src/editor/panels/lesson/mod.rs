//! The banner above the panels, which holds the tour or says what to watch for.

mod banner;
mod pointer;
mod steps;
mod tour;

use egui::{Context, Ui};
use ethogram_core::project::Project;

use self::tour::Tour;
use crate::editor::context::commands::{Menu, TAKE_TOUR};
use crate::editor::context::run::VenueKind;
use crate::editor::context::{AnyCommand, PanelCommand, PanelState, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

#[derive(Default)]
pub struct LessonBanner {
    lesson: Option<Lesson>,
}

enum Lesson {
    Tour(Tour),
    WhatToWatchFor,
}

const LEAVE_TOUR: PanelCommand<LessonBanner> =
    PanelCommand::<LessonBanner>::on_panel("Leave the tour", icon::X, |banner, _, _| banner.lesson = None)
        .menu(Menu::Help, 0)
        .when(|banner, _| banner.tour().is_some());
const WHAT_TO_WATCH_FOR: PanelCommand<LessonBanner> =
    PanelCommand::<LessonBanner>::on_panel("Show or hide what to watch for", icon::EYE, |banner, _, _| {
        banner.lesson = banner.lesson.is_none().then_some(Lesson::WhatToWatchFor);
    })
    .menu(Menu::Help, 0)
    .when(|banner, workspace| banner.tour().is_none() && what_to_watch_for(workspace).is_some());

pub const COMMANDS: &[&AnyCommand] = &[&TAKE_TOUR, &LEAVE_TOUR, &WHAT_TO_WATCH_FOR];

impl PanelState for LessonBanner {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match &mut self.lesson {
            Some(Lesson::Tour(tour)) => tour.ui(ui, workspace),
            Some(Lesson::WhatToWatchFor) => {
                let Some(note) = what_to_watch_for(workspace) else { return };
                let text = |ui: &mut Ui| banner::sentence(ui, "What to watch for", note);
                let hide = |ui: &mut Ui| widgets::icon_button(ui, icon::X, "Hide what to watch for").clicked();
                if banner::show(ui, icon::EYE, text, hide) {
                    workspace.request_command(&WHAT_TO_WATCH_FOR);
                }
            }
            None => {}
        }
    }
}

impl LessonBanner {
    pub fn begin_tour(&mut self, project: &Project) {
        self.lesson = Tour::of(project).map(Lesson::Tour);
    }

    pub fn say_what_to_watch_for(&mut self) {
        self.lesson = Some(Lesson::WhatToWatchFor);
    }

    /// Marks the control that the tour's step is about. It comes after all the panels are drawn.
    pub fn point(&self, ctx: &Context) {
        if let Some(tour) = self.tour() {
            pointer::point_at(ctx, &tour.hints);
        }
    }

    fn tour(&self) -> Option<&Tour> {
        match &self.lesson {
            Some(Lesson::Tour(tour)) => Some(tour),
            Some(Lesson::WhatToWatchFor) | None => None,
        }
    }
}

/// The note of what Play would run: the scenario, or on the bench, the open behaviour or else the main one.
fn what_to_watch_for(workspace: &Workspace) -> Option<&str> {
    let project = workspace.document.project();
    if workspace.run.venue() == VenueKind::Arena {
        let scenario = project.scenarios.iter().find(|scenario| Some(scenario.id) == workspace.scenario)?;
        return Some(scenario.note.as_str()).filter(|note| !note.is_empty());
    }
    let behaviours = workspace.behaviour().into_iter().chain(project.main_behaviour());
    behaviours.map(|behaviour| behaviour.note.as_str()).find(|note| !note.is_empty())
}
