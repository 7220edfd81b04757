//! The tour, in which the designer draws "Eat" and plays it.

use egui::{Context, RichText, Ui};
use ethogram_core::project::ModelSource;

use super::eat::{self, Advice, Cast, STEPS};
use super::pointer::{self, Hint};
use super::{LEAVE_TOUR, Lesson, TAKE_TOUR, banner, empty_project};
use crate::editor::theme::{icon, tokens};
use crate::editor::{Editor, Workspace, widgets};

const ENDING: &str = "The Hero has eaten, by a behaviour that you drew. Select a node and press F3 to ask why it ran, or \
                      edit the tree while it plays. File › Open a sample has more to watch.";

pub struct Tour {
    cast: Cast,
    /// The run has been at its start since the tree was last incomplete, so a meal is that of the whole tree.
    is_fresh_run: bool,
    has_eaten: bool,
    hints: Vec<Hint>,
}

pub(super) fn start(editor: &mut Editor, ctx: &Context) {
    editor.before_dropping_work(ctx, |editor, _| {
        let project = empty_project(ModelSource::Arena, "Eat", editor.next_seed());
        let tour = |cast| Tour { cast, is_fresh_run: false, has_eaten: false, hints: Vec::new() };
        let lesson = Cast::of(&project).map(tour).map(Lesson::Tour);
        editor.start(project);
        editor.lesson = lesson;
    });
}

/// Marks the control that the step is about.
pub(in crate::editor) fn point(ctx: &Context, editor: &Editor) {
    if let Some(Lesson::Tour(tour)) = &editor.lesson
        && editor.dialogs.is_empty()
        && editor.palette.is_none()
    {
        pointer::point_at(ctx, &tour.hints);
    }
}

impl Tour {
    /// It follows from the project and the run, and not from what was clicked. With none, the tour is over.
    fn advice(&mut self, ctx: &Context, workspace: &Workspace) -> Option<Advice> {
        if self.has_eaten {
            return None;
        }
        let drawing = eat::drawing(ctx, workspace, self.cast);
        self.is_fresh_run = drawing.is_ok() && (self.is_fresh_run || workspace.run.tick() == 0);
        let advice = drawing.and_then(|()| eat::playing(ctx, workspace, self.cast, self.is_fresh_run)).err();
        self.has_eaten = advice.is_none();
        advice
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let advice = self.advice(ui, workspace);
        let text = |ui: &mut Ui| {
            let Some(Advice { step, text, keys, .. }) = &advice else { return banner::sentence(ui, "Done", ENDING) };
            banner::sentence(ui, &format!("Step {step} of {STEPS}"), text);
            ui.label(RichText::new(format!("By keyboard: {keys}")).size(12.0).color(tokens(ui).text_weak));
        };
        let buttons = |ui: &mut Ui| match advice {
            None => widgets::primary_button(ui, icon::CHECK, "Finish").clicked().then_some(&LEAVE_TOUR),
            Some(_) => [
                (&LEAVE_TOUR, LEAVE_TOUR.icon, LEAVE_TOUR.label),
                (&TAKE_TOUR, icon::SKIP_BACK, "Start the tour again"),
            ]
            .into_iter()
            .filter(|(_, mark, label)| widgets::icon_button(ui, mark, label).clicked())
            .map(|(command, ..)| command)
            .last(),
        };
        if let Some(command) = banner::show(ui, TAKE_TOUR.icon, text, buttons) {
            workspace.request(command);
        }
        self.hints = advice.map(|advice| advice.hints).unwrap_or_default();
    }
}
