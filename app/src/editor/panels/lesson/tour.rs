//! The tour, in which the designer draws "Eat" and plays it.

use egui::{Context, RichText, Ui};
use ethogram_core::project::Project;

use super::pointer::Hint;
use super::steps::{self, Instruction, STEPS, TourIds};
use super::{LEAVE_TOUR, banner};
use crate::editor::context::commands::TAKE_TOUR;
use crate::editor::context::{AnyCommand, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

const ENDING: &str = "The Hero has eaten, by a behaviour that you drew. Select a node and press F3 to ask why it ran, or \
                      edit the tree while it plays. File › Open a sample has more to watch.";

pub(super) struct Tour {
    ids: TourIds,
    /// The run has been at its start since the tree was last incomplete, so a meal is that of the whole tree.
    is_fresh_run: bool,
    has_eaten: bool,
    pub hints: Vec<Hint>,
}

impl Tour {
    pub fn of(project: &Project) -> Option<Self> {
        Some(Self { ids: TourIds::of(project)?, is_fresh_run: false, has_eaten: false, hints: Vec::new() })
    }

    /// It follows from the project and the run, and not from what was clicked. With none, the tour is over.
    fn instruction(&mut self, ctx: &Context, workspace: &Workspace) -> Option<Instruction> {
        if self.has_eaten {
            return None;
        }
        let drawing = steps::drawing(ctx, workspace, self.ids);
        self.is_fresh_run = drawing.is_ok() && (self.is_fresh_run || workspace.run.tick() == 0);
        let instruction = drawing.and_then(|()| steps::playing(ctx, workspace, self.ids, self.is_fresh_run)).err();
        self.has_eaten = instruction.is_none();
        instruction
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let instruction = self.instruction(ui, workspace);
        let text = |ui: &mut Ui| {
            let Some(Instruction { step, text, keys, .. }) = &instruction else {
                return banner::sentence(ui, "Done", ENDING);
            };
            banner::sentence(ui, &format!("Step {step} of {STEPS}"), text);
            ui.label(RichText::new(format!("By keyboard: {keys}")).size(12.0).color(tokens(ui).text_weak));
        };
        let buttons = |ui: &mut Ui| -> Option<&'static AnyCommand> {
            if instruction.is_none() {
                return widgets::primary_button(ui, icon::CHECK, "Finish").clicked().then_some(&LEAVE_TOUR);
            }
            let leaves = widgets::icon_button(ui, LEAVE_TOUR.icon, LEAVE_TOUR.label).clicked();
            let restarts = widgets::icon_button(ui, icon::SKIP_BACK, "Start the tour again").clicked();
            if restarts { Some(&TAKE_TOUR) } else { leaves.then_some(&LEAVE_TOUR) }
        };
        if let Some(command) = banner::show(ui, TAKE_TOUR.icon, text, buttons) {
            workspace.request_command(command);
        }
        self.hints = instruction.map(|instruction| instruction.hints).unwrap_or_default();
    }
}
