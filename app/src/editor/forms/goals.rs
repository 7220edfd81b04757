//! Choosing a goal for a table's cell, counter or strategy.

use ethogram_core::project::{Behaviour, Graph, Id, Ids, Invocation, Table, Tree, Work};
use ethogram_core::references::Subject as Name;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{Words, titled};
use ethogram_core::{Refusal, edit};

use super::builder;
use crate::editor::context::{Edit, FollowUp, Workspace, naming};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

#[derive(Clone)]
pub enum Choice {
    Present(Id),
    Doing(Work),
    NewTree,
}

pub fn items(vocabulary: &Vocabulary<'_>, table: &Table) -> Vec<Item<Choice>> {
    let invoke = |name: &String, parameters| Invocation {
        name: name.clone(),
        arguments: builder::starting_arguments(&Default::default(), parameters),
        ..Invocation::default()
    };
    let words = Words::new(vocabulary);
    let present =
        table.goals.iter().map(|goal| Item::new(Choice::Present(goal.id), words.desire(goal)).group("Its goals"));
    let own = vocabulary.behaviour.map(|behaviour| behaviour.id);
    let behaviours = vocabulary.project.behaviours.iter().filter(|other| Some(other.id) != own).map(|it| {
        let call = Choice::Doing(Work::Call(invoke(&it.name, &it.parameters)));
        Item::new(call, &it.name).icon(widgets::icon_of(it)).help(&it.note).group("Behaviours")
    });
    let new = Item::new(Choice::NewTree, "New goal tree…").icon(icon::PLUS).group("Behaviours");
    let actions = vocabulary.model().actions.iter().map(|it| {
        let action = Choice::Doing(Work::Action(invoke(&it.name, &it.parameters)));
        Item::new(action, titled(&it.name)).icon(icon::LIGHTNING).help(&it.help).group("Actions")
    });
    present.chain(behaviours).chain([new]).chain(actions).collect()
}

/// Adds the goal if it is new, and has `place` put it somewhere, in one undo step. What that answers is selected.
pub fn choose(
    workspace: &mut Workspace,
    choice: Choice,
    place: impl FnOnce(&mut Table, &mut Ids, Id) -> Option<Id> + 'static,
) {
    let Some(own) = workspace.location.map(|location| location.behaviour) else { return };
    workspace.request(Edit::with_follow_ups("choose a goal", move |project, ids| {
        let mut naming = None;
        let choice = match choice {
            Choice::NewTree => {
                let name = naming::unused("Goal", project.behaviours.iter().map(|other| &other.name));
                let tree =
                    project.behaviours.push_mut(Behaviour::new(ids.fresh(), &name, Graph::Tree(Tree::default())));
                naming = Some(FollowUp::AskToName { name: Name::Behaviour(tree.id), stand_in: name.clone() });
                Err(Work::Call(Invocation::new(&name, &[])))
            }
            Choice::Doing(work) => Err(work),
            Choice::Present(goal) => Ok(goal),
        };
        let table = edit::table_of(project.behaviour_mut(own).ok_or_else(Refusal::gone)?)?;
        let goal = choice.unwrap_or_else(|work| edit::goal_doing(table, ids, work));
        let selecting = place(table, ids, goal).map(|part| FollowUp::Select(vec![part]));
        Ok(selecting.into_iter().chain(naming).collect())
    }));
}
