//! A table's goals, and choosing one for a cell, a counter or a strategy.

use egui::Ui;
use ethogram_core::compile::Vocabulary;
use ethogram_core::edit::{self, Refusal};
use ethogram_core::names::Subject as Name;
use ethogram_core::project::{Behaviour, Graph, Id, Ids, Invocation, Table, TablePart, Tree, Work};
use ethogram_core::words::{Words, titled};

use super::Sheet;
use crate::editor::theme::icon;
use crate::editor::widgets::{self, Item};
use crate::editor::{Workspace, builder, naming, sidebar};

#[derive(Clone)]
pub(in crate::editor) enum Choice {
    Present(Id),
    Doing(Work),
    NewTree,
}

pub(in crate::editor) fn items(vocabulary: &Vocabulary<'_>, table: &Table) -> Vec<Item<Choice>> {
    let invoke = |name: &String, parameters| Invocation {
        name: name.clone(),
        arguments: builder::starting_arguments(&Default::default(), parameters),
    };
    let words = Words::new(vocabulary);
    let present =
        table.goals.iter().map(|goal| Item::new(Choice::Present(goal.id), words.desire(goal)).group("Its goals"));
    let own = vocabulary.behaviour.map(|behaviour| behaviour.id);
    let behaviours = vocabulary.project.behaviours.iter().filter(|other| Some(other.id) != own).map(|it| {
        let call = Choice::Doing(Work::Call(invoke(&it.name, &it.parameters)));
        Item::new(call, &it.name).icon(sidebar::icon_of(it)).help(&it.note).group("Behaviours")
    });
    let new = Item::new(Choice::NewTree, "New goal tree…").icon(icon::PLUS).group("Behaviours");
    let actions = vocabulary.model().actions.iter().map(|it| {
        let action = Choice::Doing(Work::Action(invoke(&it.name, &it.parameters)));
        Item::new(action, titled(&it.name)).icon(icon::LIGHTNING).help(&it.help).group("Actions")
    });
    present.chain(behaviours).chain([new]).chain(actions).collect()
}

/// Adds the goal if it is new, and has `place` put it somewhere, in one undo step. What that answers is selected.
pub(in crate::editor) fn choose(
    workspace: &mut Workspace,
    choice: Choice,
    place: impl FnOnce(&mut Table, &mut Ids, Id) -> Option<Id> + 'static,
) {
    let Some(own) = workspace.location.map(|location| location.behaviour) else { return };
    workspace.later(move |editor, _| {
        let mut added = None;
        let placed = editor.workspace.document.try_edit("choose a goal", |project, ids| {
            let choice = match choice {
                Choice::NewTree => {
                    let name = naming::unused("Goal", project.behaviours.iter().map(|other| &other.name));
                    let tree =
                        project.behaviours.push_mut(Behaviour::new(ids.fresh(), &name, Graph::Tree(Tree::default())));
                    added = Some((tree.id, name.clone()));
                    Err(Work::Call(Invocation::new(&name, &[])))
                }
                Choice::Doing(work) => Err(work),
                Choice::Present(goal) => Ok(goal),
            };
            let table = edit::table_of(project.behaviour_mut(own).ok_or_else(Refusal::gone)?)?;
            let goal = choice.unwrap_or_else(|work| edit::goal_doing(table, ids, work));
            Ok(place(table, ids, goal))
        });
        match placed {
            Ok(part) => part.into_iter().for_each(|part| editor.workspace.select([part])),
            Err(Refusal(why)) => editor.workspace.notify(why),
        }
        added.into_iter().for_each(|(id, name)| editor.workspace.ask_to_name(Name::Behaviour(id), &name));
    });
}

impl Sheet<'_, '_> {
    pub(super) fn goals(&mut self, ui: &mut Ui) {
        let (table, adder) = (self.table, widgets::section_adding(ui, "Goals", "Add a goal"));
        let new = || items(self.vocabulary, table).into_iter().skip(table.goals.len()).collect();
        if let Some(choice) = widgets::pick_from(&adder, "", new) {
            choose(self.workspace, choice, |_, _, goal| Some(goal));
        }
        if table.goals.is_empty() {
            widgets::faint(ui, "A goal is any behaviour, or one action. Click an empty cell to choose the first.");
        }
        let running = self.live.as_ref().and_then(|live| live.goal);
        self.tiles(ui, table.goals.iter().map(|goal| (goal.id, TablePart::Goal(goal))), 164.0, running);
    }
}
