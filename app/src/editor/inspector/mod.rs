//! The settings of whatever is selected. Each form edits a copy, which replaces the original if it differs.

pub(super) mod declarations;
mod drives;
mod form;
mod node;
mod owners;
mod state;
mod steps;
mod table;
mod team;
mod transition;

use egui::Ui;
use ethogram_core::compile::Vocabulary;
use ethogram_core::project::{Behaviour, Graph, Id};
pub(super) use form::{Form, action_items, readable};

use super::arena::ArenaPanel;
use super::theme::icon;
use super::{Subject, Workspace, problems, run, widgets};

#[derive(Clone, Copy, Default, PartialEq, Hash, Debug)]
struct Target {
    subject: Subject,
    behaviour: Option<Id>,
    part: Option<Id>,
    several: bool,
}

#[derive(Default)]
pub(super) struct Inspector {
    shown: Target,
    was_typing: bool,
}

impl Inspector {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, arena: &mut ArenaPanel) {
        let wanted = Target {
            subject: workspace.subject,
            behaviour: workspace.location.map(|location| location.behaviour),
            part: workspace.selection.first().copied(),
            several: workspace.selection.len() > 1,
        };
        if wanted != self.shown && self.was_typing {
            // The old form stays for one more frame, in which its field hands over what was typed.
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.request_repaint();
        } else {
            self.shown = wanted;
        }
        let area = ui.max_rect();
        ui.push_id(self.shown, |ui| widgets::scrolled(ui, |ui| show(ui, self.shown, workspace, arena)));
        let focused = ui.memory(|memory| memory.focused());
        let field = focused.and_then(|id| ui.viewport(|viewport| viewport.this_pass.widgets.get(id).copied()));
        let is_here = field.is_some_and(|field| area.contains(field.rect.center()));
        self.was_typing = wanted == self.shown && is_here && ui.text_edit_focused();
    }
}

fn show(ui: &mut Ui, target: Target, workspace: &mut Workspace, arena: &mut ArenaPanel) {
    if let Subject::Test(id) = target.subject {
        return super::tests::form::ui(ui, workspace, id);
    }
    if !matches!(target.subject, Subject::Diagram | Subject::Project) {
        let wanted = std::mem::replace(&mut workspace.subject, target.subject);
        arena.inspector(ui, workspace);
        if wanted != target.subject {
            workspace.subject = wanted;
        }
        return;
    }
    let project = workspace.project();
    let everywhere = Vocabulary::new(&project);
    let behaviour = target.behaviour.and_then(|id| project.behaviour(id));
    let Some(behaviour) = behaviour.filter(|_| target.subject == Subject::Diagram) else {
        return Form { workspace, vocabulary: &everywhere }.project(ui);
    };
    let mut form = Form { workspace, vocabulary: &everywhere.within(behaviour) };
    match target.part {
        _ if target.several => {
            let advice =
                format!("{} things are selected. Select one to see its settings.", form.workspace.selection.len());
            widgets::empty(ui, icon::SELECTION_ALL, &advice);
        }
        Some(part) if form.part(ui, behaviour, part) => run::live_values(ui, form.workspace, behaviour.id, part),
        _ => form.behaviour(ui, behaviour),
    }
}

impl Form<'_, '_> {
    /// False if it is no node, state or transition.
    fn part(&mut self, ui: &mut Ui, behaviour: &Behaviour, id: Id) -> bool {
        let shown = match &behaviour.graph {
            Graph::Drives(_) => self.drives_card(ui, id).then_some(()),
            Graph::Tree(tree) => tree.nodes.get(&id).map(|node| self.node(ui, behaviour, tree, node)),
            Graph::Table(table) => self.table_part(ui, behaviour, table, id),
            Graph::Machine(machine) => match machine.states.get(&id) {
                Some(state) => {
                    self.state(ui, behaviour, machine, state);
                    Some(())
                }
                None => machine.transition(id).map(|(source, it)| self.transition(ui, behaviour, machine, source, it)),
            },
        };
        shown.is_some()
    }

    /// They come after the settings, so that no control moves from under the pointer when one appears.
    fn problems(&mut self, ui: &mut Ui, behaviour: Option<Id>, part: Option<Id>) {
        let findings: Vec<_> = self.workspace.findings.at(behaviour, part).take(8).cloned().collect();
        ui.push_id("problems", |ui| findings.iter().for_each(|finding| problems::card(ui, self.workspace, finding)));
    }
}
