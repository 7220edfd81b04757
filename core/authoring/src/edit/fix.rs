//! Carries out the repair that a finding offers.

use ethogram_compiler::finding::Fix;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Manner, Node, NodeKind, Pace, Project, Slot, Type, Variable};

use super::time_limits;
use crate::edit;

/// It is refused if the project has changed so that it no longer fits.
pub fn apply_fix(project: &mut Project, ids: &mut Ids, fix: &Fix) -> Result<(), Refusal> {
    match fix {
        Fix::UsePresentNames => ethogram_compiler::references::use_present_names(project),
        &Fix::Delete { behaviour, part } => edit::delete(find(project, behaviour)?, &[part])?,
        &Fix::MoveBefore { behaviour, part, before } => move_before(find(project, behaviour)?, part, before)?,
        &Fix::NeedAction { behaviour, goal } => {
            let kind = &mut edit::node_mut(find(project, behaviour)?, goal)?.kind;
            let NodeKind::Goal { needs_action, .. } = kind else { return Err(Refusal::gone()) };
            *needs_action = true;
        }
        &Fix::RunInOrder { behaviour, group } => {
            let kind = &mut edit::node_mut(find(project, behaviour)?, group)?.kind;
            let NodeKind::Group { pace, .. } = kind else { return Err(Refusal::gone()) };
            *pace = Some(Pace::InOrder);
        }
        Fix::DeleteVariable { behaviour: None, name } => project.variables.retain(|each| each.name != *name),
        Fix::DeleteVariable { behaviour: Some(behaviour), name } => {
            find(project, *behaviour)?.variables.retain(|each| each.name != *name);
        }
        Fix::DeleteEvent(name) => project.events.retain(|each| each.name != *name),
        Fix::AddNights => project.scenarios.iter_mut().for_each(|each| _ = each.night.get_or_insert_default()),
        &Fix::LimitTime { behaviour, node, endless } => {
            time_limits::on_node(laid_out(project, behaviour)?, ids, node, endless)?
        }
        &Fix::LimitGoal { behaviour, intention, goal } => {
            time_limits::on_goal(project, ids, behaviour, intention, goal)?
        }
        &Fix::LimitStep { behaviour, step } => time_limits::on_step(project, ids, behaviour, step)?,
        &Fix::EndWith { behaviour, group, child } => end_with(laid_out(project, behaviour)?, group, child)?,
        &Fix::DrawLessOften { behaviour, node } => draw_less_often(laid_out(project, behaviour)?, ids, node)?,
        &Fix::DrawEachTime { behaviour, row } => draw_each_time(laid_out(project, behaviour)?, ids, row)?,
        &Fix::LetBeInterrupted { behaviour, node } => {
            edit::node_mut(find(project, behaviour)?, node)?.uninterruptible = false;
        }
        &Fix::FallThrough { behaviour, priority } => {
            let kind = &mut edit::node_mut(find(project, behaviour)?, priority)?.kind;
            let NodeKind::Priority { falls_through, .. } = kind else { return Err(Refusal::gone()) };
            *falls_through = true;
        }
        Fix::MakeWhole { behaviour, name } => variable(project, *behaviour, name)?.ty = Type::Whole,
        Fix::NarrowRange { behaviour, name, range } => variable(project, *behaviour, name)?.range = Some(*range),
        Fix::AddMore { behaviour, part, old, new } => {
            find(project, *behaviour)?.each_assignment(&mut |at, _, value| {
                if at == *part && value == old {
                    value.clone_from(new);
                }
            })
        }
    }
    Ok(())
}

fn find(project: &mut Project, id: Id) -> Result<&mut Behaviour, Refusal> {
    project.behaviour_mut(id).ok_or_else(Refusal::gone)
}

/// A file need not say where its nodes lie, and a fix that moves some has to know.
fn laid_out(project: &mut Project, id: Id) -> Result<&mut Behaviour, Refusal> {
    let behaviour = find(project, id)?;
    crate::layout::fill_in_spots(behaviour, None);
    Ok(behaviour)
}

fn variable<'p>(project: &'p mut Project, owner: Option<Id>, name: &str) -> Result<&'p mut Variable, Refusal> {
    let variables = match owner {
        Some(owner) => &mut find(project, owner)?.variables,
        None => &mut project.variables,
    };
    variables.iter_mut().find(|variable| variable.name == name).ok_or_else(Refusal::gone)
}

fn end_with(behaviour: &mut Behaviour, group: Id, child: Id) -> Result<(), Refusal> {
    edit::reorder(behaviour, child, 0)?;
    edit::node_mut(behaviour, group)?.kind.set_manner(Some(Manner::EndingWithFirst));
    crate::layout::tidy_parts(behaviour, None, &[group]);
    Ok(())
}

/// A row that fails after a draw is passed over, so it must not fail, and its own Cooldown must make room for those below.
fn draw_each_time(behaviour: &mut Behaviour, ids: &mut Ids, row: Id) -> Result<(), Refusal> {
    let tree = behaviour.tree().ok_or_else(Refusal::gone)?;
    let cooldown = |node: &Node| {
        let NodeKind::Cooldown { seconds, child, .. } = &node.kind else { return None };
        Some((node.id, seconds.clone(), *child))
    };
    let first_cooldown = tree.leading_nodes(row).find_map(cooldown);
    let branch = match first_cooldown {
        Some((outermost, _, Some(child))) if outermost == row => child,
        inner => {
            let seconds = inner.map_or_else(|| Fix::COOLDOWN.into(), |inner| inner.1);
            edit::wrap(behaviour, ids, &[row], NodeKind::Cooldown { seconds, after_success: false, child: None })?;
            row
        }
    };
    edit::node_mut(behaviour, branch)?.forced = Some(true);
    Ok(())
}

fn draw_less_often(behaviour: &mut Behaviour, ids: &mut Ids, node: Id) -> Result<(), Refusal> {
    let tree = behaviour.tree().ok_or_else(Refusal::gone)?;
    let is_test = tree.nodes.get(&node).is_some_and(|node| matches!(node.kind, NodeKind::Condition(_)));
    let leads = |&row: &Id| is_test && tree.leading_nodes(row).any(|leading| leading.id == node);
    let row = tree.nodes.values().flat_map(Node::rows_that_are_tried).find(leads);
    if let Some(row) = row {
        return draw_each_time(behaviour, ids, row);
    }
    let only_sets = matches!(edit::node_mut(behaviour, node)?.kind, NodeKind::Set { .. });
    let cooldown = NodeKind::Cooldown { seconds: Fix::COOLDOWN.into(), after_success: false, child: None };
    let cooldown = edit::wrap(behaviour, ids, &[node], cooldown)?;
    // Between draws the variable keeps its value, and what follows goes on with that.
    edit::node_mut(behaviour, cooldown)?.forced = only_sets.then_some(true);
    Ok(())
}

fn move_before(behaviour: &mut Behaviour, part: Id, before: Id) -> Result<(), Refusal> {
    match &behaviour.graph {
        Graph::Drives(_) => Err(Refusal::gone()),
        Graph::Tree(tree) => {
            let Some(&(priority, Slot::Nth(place))) = tree.parents().get(&before) else { return Err(Refusal::gone()) };
            edit::reorder(behaviour, part, place)?;
            // The canvas shows a row's order by its place from left to right.
            crate::layout::tidy_parts(behaviour, None, &[priority]);
            Ok(())
        }
        Graph::Table(_) => Err(Refusal::gone()),
        Graph::Machine(machine) => {
            let (state, _) = machine.transition(part).ok_or_else(Refusal::gone)?;
            let place = |id| state.transitions.iter().position(|each| each.id == id).ok_or_else(Refusal::gone);
            edit::change_rank(behaviour, part, place(before)? as isize - place(part)? as isize)
        }
    }
}
