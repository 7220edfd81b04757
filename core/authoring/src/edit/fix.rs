//! Carries out the repair that a finding offers.

use ethogram_compiler::finding::Fix;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Manner, NodeKind, Pace, Project, Slot, Type, Variable};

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

fn draw_less_often(behaviour: &mut Behaviour, ids: &mut Ids, node: Id) -> Result<(), Refusal> {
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
