//! Repairs that the designer can apply with one click.

use crate::edit::{self, Refusal};
use crate::project::{Behaviour, Graph, Id, NodeKind, Pace, Project, Slot};

#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Replace every former name in the project with the present one.
    UsePresentNames,
    /// Delete a node with its branch.
    Delete {
        behaviour: Id,
        part: Id,
    },
    /// Move a row, given by its child, or a transition in front of another.
    MoveBefore {
        behaviour: Id,
        part: Id,
        before: Id,
    },
    NeedAction {
        behaviour: Id,
        goal: Id,
    },
    RunInOrder {
        behaviour: Id,
        group: Id,
    },
    DeleteVariable {
        behaviour: Option<Id>,
        name: String,
    },
    DeleteEvent(String),
    /// Give days and nights to every scenario.
    AddNights,
}

impl Fix {
    /// What its button says.
    pub fn label(&self) -> &'static str {
        match self {
            Self::UsePresentNames => "Use the new names",
            Self::Delete { .. } | Self::DeleteVariable { .. } | Self::DeleteEvent(_) => "Delete it",
            Self::MoveBefore { .. } => "Move it up",
            Self::NeedAction { .. } => "Make it need its action",
            Self::RunInOrder { .. } => "Run them in order",
            Self::AddNights => "Add nights",
        }
    }

    /// It is refused if the project has changed so that it no longer fits.
    pub fn apply(&self, project: &mut Project) -> Result<(), Refusal> {
        match self {
            Self::UsePresentNames => crate::names::use_present_names(project),
            &Self::Delete { behaviour, part } => edit::delete(find(project, behaviour)?, &[part])?,
            &Self::MoveBefore { behaviour, part, before } => move_before(find(project, behaviour)?, part, before)?,
            &Self::NeedAction { behaviour, goal } => match &mut edit::node_mut(find(project, behaviour)?, goal)?.kind {
                NodeKind::Goal { needs_action, .. } => *needs_action = true,
                _ => return Err(Refusal::gone()),
            },
            &Self::RunInOrder { behaviour, group } => match &mut edit::node_mut(find(project, behaviour)?, group)?.kind
            {
                NodeKind::Group { pace, .. } => *pace = Some(Pace::InOrder),
                _ => return Err(Refusal::gone()),
            },
            Self::DeleteVariable { behaviour: None, name } => project.variables.retain(|each| each.name != *name),
            Self::DeleteVariable { behaviour: Some(behaviour), name } => {
                find(project, *behaviour)?.variables.retain(|each| each.name != *name);
            }
            Self::DeleteEvent(name) => project.events.retain(|each| each.name != *name),
            Self::AddNights => project.scenarios.iter_mut().for_each(|each| _ = each.night.get_or_insert_default()),
        }
        Ok(())
    }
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
