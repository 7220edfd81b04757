//! Lists of instant steps, with if and else.

use egui::{RichText, Ui};
use ethogram_core::project::*;
use ethogram_runtime::internal::limits::MAX_STEP_DEPTH;

use crate::editor::context::formulas::unchosen;
use crate::editor::forms::builder::Wanted;
use crate::editor::forms::{Form, order_buttons};
use crate::editor::widgets::theme::{self, icon};
use crate::editor::widgets::{self, Item};

/// Each kind as it starts, with its name and what it is for.
fn kinds() -> [(Step, &'static str, &'static str); 6] {
    let (variable, text, value) = Default::default();
    let branch = Branch { when: unchosen(), steps: Vec::new() };
    [
        (Step::Do(Invocation::default()), "Do an action", "Performs an action that takes no time."),
        (
            Step::Set { variable, of: Default::default(), value: Formula::default() },
            "Set a variable",
            "Gives a variable a new value.",
        ),
        (Step::Send(Sending::default()), "Send an event", "To this agent, at once or later, or to others."),
        (Step::Raise(Invocation::default()), "Raise an event", "For this machine alone, ahead of any other event."),
        (Step::Log { text, value }, "Write to the log", "Shows a message in the Log panel, or passes it to the game."),
        (Step::If(vec![branch]), "If … otherwise", "Runs the steps of the first branch that applies."),
    ]
}

impl Form<'_, '_> {
    fn offer_step(&self, button: &egui::Response, steps: &mut Vec<Step>) {
        let in_machine = self.vocabulary.behaviour.is_some_and(|behaviour| behaviour.graph.has_states());
        let items = || {
            let fitting = kinds().into_iter().filter(|(step, ..)| in_machine || !matches!(step, Step::Raise(_)));
            fitting.map(|(step, name, help)| Item::new(step, name).help(help)).collect()
        };
        steps.extend(widgets::pick_from(button, "", items));
    }

    pub(super) fn steps(&mut self, ui: &mut Ui, heading: &str, steps: &mut Vec<Step>) {
        ui.push_id(heading, |ui| {
            self.offer_step(
                &widgets::section_adding(ui, heading, &format!("Add a step {}", heading.to_lowercase())),
                steps,
            );
            self.step_list(ui, steps, 0);
        });
    }

    fn step_list(&mut self, ui: &mut Ui, steps: &mut Vec<Step>, depth: usize) {
        let (mut moved, mut removed, count) = (None, None, steps.len());
        for (place, step) in steps.iter_mut().enumerate() {
            let same = |kind: &(Step, &str, &str)| std::mem::discriminant(&kind.0) == std::mem::discriminant(step);
            let name = kinds().into_iter().find(same).map_or("", |kind| kind.1);
            let card = |ui: &mut Ui| {
                let text = |ui: &mut Ui| {
                    _ = ui.add(egui::Label::new(RichText::new(name).font(theme::strong(12.0))).truncate())
                };
                widgets::line_with(ui, text, |ui| {
                    let what = format!("step {}", place + 1);
                    removed = removed
                        .or(widgets::icon_button(ui, icon::X, &format!("Remove {what}")).clicked().then_some(place));
                    moved = moved.or(order_buttons(ui, &what, place, count).map(|to| (place, to)));
                });
                self.step(ui, step, depth);
            };
            ui.push_id(place, |ui| widgets::card(ui, card));
        }
        if let Some((from, to)) = moved {
            steps.swap(from, to);
        } else if let Some(place) = removed {
            steps.remove(place);
        }
    }

    fn step(&mut self, ui: &mut Ui, step: &mut Step, depth: usize) {
        match step {
            Step::Do(action) => self.action(ui, "Action", action, true),
            Step::Set { variable, of, value } => self.assignment(ui, variable, of, value),
            Step::Raise(event) => self.event(ui, event),
            Step::Send(sending) => self.sending(ui, sending),
            Step::Log { text, value } => {
                widgets::property(ui, "Message", |ui| widgets::text_field(ui, "Message", text, ""));
                self.formula(ui, "Value", value, Wanted::default().or_blank("no value").drawing());
            }
            Step::If(_) if depth >= MAX_STEP_DEPTH => _ = widgets::faint(ui, "This is nested too deeply to run."),
            Step::If(branches) => self.branches(ui, branches, depth),
        }
    }

    fn branches(&mut self, ui: &mut Ui, branches: &mut Vec<Branch>, depth: usize) {
        let mut removed = None;
        for (place, branch) in branches.iter_mut().enumerate() {
            ui.push_id(place, |ui| {
                if place == 0 {
                    self.formula(ui, "If", &mut branch.when, Wanted::condition().or_blank("always").drawing());
                } else {
                    self.formula(
                        ui,
                        "Otherwise",
                        &mut branch.when,
                        Wanted::condition().or_blank("in any other case").drawing(),
                    );
                }
                self.step_list(ui, &mut branch.steps, depth + 1);
                ui.horizontal_wrapped(|ui| {
                    let add = widgets::flat_button(ui, icon::PLUS, "Step");
                    self.offer_step(
                        &widgets::labelled(add, &format!("Add a step to branch {}", place + 1)),
                        &mut branch.steps,
                    );
                    if place > 0 && widgets::flat_button(ui, icon::X, "Remove this branch").clicked() {
                        removed = Some(place);
                    }
                });
            });
        }
        if let Some(place) = removed {
            branches.remove(place);
        }
        if branches.last().is_none_or(|last| !last.when.is_blank())
            && widgets::flat_button(ui, icon::PLUS, "Add an otherwise").clicked()
        {
            branches.push(Branch::default());
        }
    }
}
