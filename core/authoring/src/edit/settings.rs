//! Turning on one setting of a part, as the node search offers it.

use ethogram_model::project::{Behaviour, Graph, Id, Invocation, Node, NodeKind, Row, State, Step, Tree, Work};

use super::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    OnlyOnce,
    Forced(bool),
    Uninterruptible,
    CleanUp,
    Restarts,
    /// Of the Priority's row that the node hangs in.
    StaysWhile,
    /// Of a drive, or of the Priority's row that the node hangs in.
    Finishes,
}

/// Gives the part whose inspector shows the setting, which for a row's is its Priority.
pub fn turn_on(behaviour: &mut Behaviour, part: Id, setting: Setting) -> Result<Id, Refusal> {
    match &mut behaviour.graph {
        Graph::Tree(tree) => return on_node(tree, part, setting),
        Graph::Machine(machine) => on_state(machine.states.get_mut(&part).ok_or_else(Refusal::gone)?, setting)?,
        Graph::Drives(own) => {
            let drive = own.drives.iter_mut().find(|drive| drive.id == part).filter(|_| setting == Setting::Finishes);
            drive.ok_or_else(|| Refusal::new("Select a drive of this set first."))?.finishes = true;
        }
        Graph::Table(_) => return Err(super::tree::not_a_tree()),
    }
    Ok(part)
}

fn on_node(tree: &mut Tree, id: Id, setting: Setting) -> Result<Id, Refusal> {
    let node = tree.nodes.get_mut(&id).ok_or_else(Refusal::gone)?;
    match setting {
        Setting::OnlyOnce => node.run_limit = Some(1),
        Setting::Forced(result) => node.forced = Some(result),
        Setting::Uninterruptible if node.kind.is_instant() => {
            return Err(Refusal::new("This ends at once, so nothing can interrupt it. Choose a node that takes time."));
        }
        Setting::Uninterruptible => node.uninterruptible = true,
        Setting::CleanUp => node.clean_up.push(Step::Do(Invocation::default())),
        Setting::Restarts => {
            let refusal = || Refusal::new("Only an action or a call is given values. Select one first.");
            node.kind.invocation_mut().ok_or_else(refusal)?.restarts = true;
        }
        // It starts as the row's own condition, for the designer to loosen.
        Setting::StaysWhile => {
            return on_row(tree, id, |row| {
                if row.stays_while.is_blank() {
                    row.stays_while = if row.when.is_blank() { "yes".into() } else { row.when.clone() };
                }
            });
        }
        Setting::Finishes => return on_row(tree, id, |row| row.finishes = true),
    }
    Ok(id)
}

fn on_row(tree: &mut Tree, child: Id, change: impl FnOnce(&mut Row)) -> Result<Id, Refusal> {
    let parent = tree.parents().get(&child).and_then(|(parent, _)| tree.nodes.get_mut(parent));
    let Some(Node { id, kind: NodeKind::Priority { rows, .. }, .. }) = parent else {
        return Err(Refusal::new("This is a setting of a Priority’s row. Select a node directly below a Priority."));
    };
    change(rows.iter_mut().find(|row| row.child == child).ok_or_else(Refusal::gone)?);
    Ok(*id)
}

fn on_state(state: &mut State, setting: Setting) -> Result<(), Refusal> {
    match setting {
        Setting::Uninterruptible if state.kind.is_history() || state.kind.is_final() => {
            return Err(Refusal::new(
                "A final or history state does nothing that could be interrupted. Choose another.",
            ));
        }
        Setting::Uninterruptible => state.uninterruptible = true,
        Setting::Restarts => {
            let body = state.body.as_mut();
            let body =
                body.ok_or_else(|| Refusal::new("This state does nothing yet. Fill in “While active” first."))?;
            let (Work::Action(invocation) | Work::Call(invocation)) = &mut body.work;
            invocation.restarts = true;
        }
        Setting::OnlyOnce | Setting::Forced(_) | Setting::CleanUp | Setting::StaysWhile | Setting::Finishes => {
            return Err(super::tree::not_a_tree());
        }
    }
    Ok(())
}
