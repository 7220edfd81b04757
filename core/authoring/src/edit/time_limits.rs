//! Giving an end to what has none: a Time limit, which counts as true when it runs out.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_compiler::words::{free_name, titled};
use ethogram_model::Refusal;
use ethogram_model::expression::Expr;
use ethogram_model::project::{
    Behaviour, Deed, Formula, Graph, Id, Ids, Invocation, Invoked, Node, NodeKind, Project, Tree, Work,
};

use crate::{edit, layout};

fn time_limit(child: Option<Id>) -> NodeKind {
    NodeKind::TimeLimit { seconds: Fix::TIME_LIMIT.into(), child }
}

/// `endless` is at or below `node`. Nothing on the way to it may refuse to be stopped, or the limit would wait.
pub(super) fn on_node(behaviour: &mut Behaviour, ids: &mut Ids, node: Id, endless: Id) -> Result<(), Refusal> {
    let limit = edit::wrap(behaviour, ids, &[node], time_limit(None))?;
    edit::node_mut(behaviour, limit)?.forced = Some(true);
    let mut parents = behaviour.tree().ok_or_else(Refusal::gone)?.parents();
    let mut at = endless;
    while at != limit {
        edit::node_mut(behaviour, at)?.uninterruptible = false;
        at = parents.remove(&at).ok_or_else(Refusal::gone)?.0;
    }
    Ok(())
}

/// The table's other rows keep the goal as it is.
pub(super) fn on_goal(project: &mut Project, ids: &mut Ids, table: Id, intention: Id, goal: Id) -> Result<(), Refusal> {
    let work = project.behaviour(table).and_then(|it| it.table()?.goal(goal)).ok_or_else(Refusal::gone)?.work.clone();
    let limited = Work::Call(add_limited(project, ids, (&work).into())?);
    let table = edit::table_of(project.behaviour_mut(table).ok_or_else(Refusal::gone)?)?;
    if table.cells.iter().all(|cell| cell.goal != goal || cell.intention == intention) {
        table.goals.iter_mut().filter(|it| it.id == goal).for_each(|it| it.work = limited.clone());
        return Ok(());
    }
    let limited = edit::goal_doing(table, ids, limited);
    let in_row = table.cells.iter_mut().filter(|cell| cell.goal == goal && cell.intention == intention);
    in_row.for_each(|cell| cell.goal = limited);
    Ok(())
}

pub(super) fn on_step(project: &mut Project, ids: &mut Ids, drives: Id, step: Id) -> Result<(), Refusal> {
    let found = project.behaviour(drives).and_then(|it| it.drives()?.steps().find(|it| it.id == step));
    let deed = found.ok_or_else(Refusal::gone)?.deed.clone();
    let limited = Deed::Call(add_limited(project, ids, deed.invoked().ok_or_else(Refusal::gone)?)?);
    let drives = project.behaviour_mut(drives).and_then(Behaviour::drives_mut).ok_or_else(Refusal::gone)?;
    drives.steps_mut().filter(|it| it.id == step).for_each(|it| it.deed = limited.clone());
    Ok(())
}

/// Only a tree can hold a Time limit. This adds one that takes the same values as the work, and gives the call to it.
fn add_limited(project: &mut Project, ids: &mut Ids, work: Invoked<'_>) -> Result<Invocation, Refusal> {
    let vocabulary = Vocabulary::new(project);
    let (given, parameters, as_node): (_, _, fn(Invocation) -> NodeKind) = match work {
        Invoked::Action(it) => (it, vocabulary.action(&it.name).map(|it| &it.parameters), NodeKind::Action),
        Invoked::Call(it) => (it, vocabulary.called(&it.name).map(|it| &it.parameters), NodeKind::Call),
    };
    let mut parameters = parameters.ok_or_else(Refusal::gone)?.clone();
    parameters.retain(|parameter| given.arguments.contains_key(&parameter.name));
    let arguments = parameters.iter().map(|it| (it.name.clone(), Formula::from(&Expr::name(&it.name)))).collect();
    let inner = Invocation { name: given.name.clone(), arguments, ..Invocation::default() };

    let mut tree = Tree::default();
    let inner = tree.insert(Node::new(ids.fresh(), "", as_node(inner)));
    let limit = Node { forced: Some(true), ..Node::new(ids.fresh(), "", time_limit(Some(inner))) };
    tree.root = Some(tree.insert(limit));
    let name =
        free_name(&format!("{} for a while", titled(&given.name)), ' ', |it| project.behaviour_named(it).is_some());
    let mut limited = Behaviour { parameters, ..Behaviour::new(ids.fresh(), &name, Graph::Tree(tree)) };
    layout::tidy(&mut limited);
    project.behaviours.push(limited);
    Ok(Invocation { name, outputs: Default::default(), ..given.clone() })
}
