//! The settings of whatever is selected. Each form edits a copy, which replaces the original if it differs.

mod children;
mod drives;
mod for_each;
mod named;
mod node;
mod owners;
mod stage;
mod state;
mod steps;
mod table;
mod team;
mod test_case;
mod transition;

use egui::Ui;
use ethogram_core::project::{Behaviour, Graph, Id};
use ethogram_core::vocabulary::Vocabulary;

use crate::editor::context::run::values;
use crate::editor::context::{PanelState, Subject, Workspace};
use crate::editor::forms::{Form, builder, problem};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

#[derive(Clone, Copy, Default, PartialEq, Hash, Debug)]
struct Inspected {
    subject: Subject,
    behaviour: Option<Id>,
    part: Option<Id>,
    several: bool,
}

#[derive(Default)]
pub struct InspectorPanel {
    shown: Inspected,
    was_typing: bool,
    /// The sensor or action whose binding a scenario's form is to unfold.
    binding_to_show: Option<String>,
}

impl PanelState for InspectorPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let wanted = Inspected {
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
        ui.push_id(self.shown, |ui| {
            widgets::scrolled(ui, |ui| show(ui, self.shown, workspace, &mut self.binding_to_show))
        });
        let focused = ui.memory(|memory| memory.focused());
        let field = focused.and_then(|id| ui.viewport(|viewport| viewport.this_pass.widgets.get(id).copied()));
        let is_here = field.is_some_and(|field| area.contains(field.rect.center()));
        self.was_typing = wanted == self.shown && is_here && ui.text_edit_focused();
    }
}

impl InspectorPanel {
    pub fn show_binding(&mut self, name: String) {
        self.binding_to_show = Some(name);
    }
}

fn show(ui: &mut Ui, inspected: Inspected, workspace: &mut Workspace, binding_to_show: &mut Option<String>) {
    if let Subject::Test(id) = inspected.subject {
        return test_case::ui(ui, workspace, id);
    }
    if !matches!(inspected.subject, Subject::Diagram | Subject::Project | Subject::Expression(_)) {
        let wanted = std::mem::replace(&mut workspace.subject, inspected.subject);
        stage::ui(ui, workspace, binding_to_show);
        if wanted != inspected.subject {
            workspace.subject = wanted;
        }
        return;
    }
    builder::with_naming(ui, workspace, |ui, workspace| in_the_agent(ui, inspected, workspace));
}

/// What an agent is made of: its behaviours, variables, events and named expressions.
fn in_the_agent(ui: &mut Ui, inspected: Inspected, workspace: &mut Workspace) {
    let project = workspace.project();
    let everywhere = Vocabulary::new(&project);
    if let Subject::Expression(id) = inspected.subject
        && let Some(named) = project.expression(id)
    {
        return Form { workspace, vocabulary: &everywhere.within_expression(named) }.named_expression(ui, named);
    }
    let behaviour = inspected.behaviour.and_then(|id| project.behaviour(id));
    let Some(behaviour) = behaviour.filter(|_| inspected.subject == Subject::Diagram) else {
        return Form { workspace, vocabulary: &everywhere }.project(ui);
    };
    let mut form = Form { workspace, vocabulary: &everywhere.within(behaviour) };
    match inspected.part {
        _ if inspected.several => {
            let advice =
                format!("{} things are selected. Select one to see its settings.", form.workspace.selection.len());
            widgets::empty(ui, icon::SELECTION_ALL, &advice);
        }
        Some(part) if form.part(ui, behaviour, part) => live_values(ui, form.workspace, behaviour.id, part),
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
        ui.push_id("problems", |ui| findings.iter().for_each(|finding| problem::card(ui, self.workspace, finding)));
    }
}

/// The values behind one node, state or transition, at the foot of its form.
fn live_values(ui: &mut Ui, workspace: &Workspace, behaviour: Id, part: Id) {
    let Some(readings) = values::of_part(&workspace.run, behaviour, part).filter(|it| !it.lines.is_empty()) else {
        return;
    };
    ui.separator();
    widgets::property(ui, &readings.who, |ui| {
        for (name, value) in &readings.lines {
            let text = egui::RichText::new(format!("{name}: {value}  ")).color(tokens(ui).text_weak);
            ui.add(egui::Label::new(text).extend());
        }
    });
}
