//! Carries out the repair that a finding offers.

use ethogram_compiler::finding::Fix;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, NodeKind, Pace, Project, Slot};

use crate::edit;

/// It is refused if the project has changed so that it no longer fits.
pub fn apply_fix(project: &mut Project, fix: &Fix) -> Result<(), Refusal> {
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
    }
    Ok(())
}

fn find(project: &mut Project, id: Id) -> Result<&mut Behaviour, Refusal> {
    project.behaviour_mut(id).ok_or_else(Refusal::gone)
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
