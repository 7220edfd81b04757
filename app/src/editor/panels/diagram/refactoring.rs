//! Composing behaviours and taking them apart, each as one undo step.

use std::mem::discriminant;

use ethogram_core::project::{Behaviour, Graph, Id, Ids, Project};
use ethogram_core::{Refusal, layout, refactor};

use super::Canvas;
use super::catalogue::Addition;
use crate::editor::context::{Location, Workspace};
use crate::editor::widgets::Item;
use crate::editor::widgets::theme::icon;

/// How another behaviour is combined with the open one.
#[derive(Clone, Copy, PartialEq)]
pub enum Composition {
    /// It takes the place of this node.
    Matching(Id),
    /// It follows the open one, in a new goal tree.
    InOrder,
}

impl Composition {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Matching(_) => "Replace this with a copy of",
            Self::InOrder => "In a new goal, first this and then",
        }
    }

    fn fits(self, open: &Behaviour, other: &Behaviour) -> bool {
        match other.graph {
            _ if other.id == open.id => false,
            Graph::Tree(_) => true,
            Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => self == Self::InOrder,
        }
    }

    /// Whether the project has anything to combine the open behaviour with.
    pub fn has_candidates(self, workspace: &Workspace) -> bool {
        let all = &workspace.document.project().behaviours;
        workspace.behaviour().is_some_and(|open| all.iter().any(|other| self.fits(open, other)))
    }

    pub fn items(self, project: &Project, open: &Behaviour) -> Vec<Item<Addition>> {
        let item = |other: &Behaviour| {
            let icon = match other.graph {
                Graph::Tree(_) => icon::TREE_STRUCTURE,
                Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => icon::FLOW_ARROW,
            };
            Item::new(Addition::Composed(self, other.id), &other.name).icon(icon).help(&other.note)
        };
        project.behaviours.iter().filter(|other| self.fits(open, other)).map(item).collect()
    }

    pub fn apply(self, other: Id, workspace: &mut Workspace) {
        match self {
            Self::Matching(at) => {
                let compose =
                    |project: &mut _, ids: &mut _, open| refactor::compose_matching(project, ids, open, at, other);
                show(change_project(workspace, "replace with a goal tree", compose).into_iter().collect(), workspace);
            }
            Self::InOrder => {
                let compose =
                    |project: &mut _, ids: &mut _, open| refactor::compose_in_order(project, ids, open, other);
                if let Some(new) = change_project(workspace, "compose in order", compose) {
                    workspace.open(Location::top_of(new));
                }
            }
        }
    }
}

/// Whether the selection is one node or state that calls a behaviour of the open one's own kind.
pub fn can_inline(canvas: &Canvas, workspace: &Workspace) -> bool {
    let Some((id, open)) = canvas.only_selected(workspace).zip(workspace.behaviour()) else { return false };
    let called = refactor::call_at(open, id).and_then(|call| workspace.document.project().behaviour_named(&call.name));
    called.is_some_and(|called| discriminant(&called.graph) == discriminant(&open.graph))
}

impl Canvas {
    pub(super) fn extract(&mut self, workspace: &mut Workspace) {
        let parts = self.selected_here(workspace);
        let extract = |project: &mut _, ids: &mut _, open| refactor::extract(project, ids, open, &parts);
        let Some(call) = change_project(workspace, "extract a behaviour", extract) else { return };
        show(vec![call], workspace);
        if let Some(new) = workspace.project().behaviours.last() {
            workspace
                .notify(format!("“{}” is now a behaviour of its own. Double-click the call to open it.", new.name));
        }
    }

    pub(super) fn inline(&mut self, workspace: &mut Workspace) {
        let Some(call) = self.only_selected(workspace) else { return };
        let inline = |project: &mut _, ids: &mut _, open| refactor::inline(project, ids, open, call);
        show(change_project(workspace, "inline a behaviour", inline).unwrap_or_default(), workspace);
    }
}

fn show(parts: Vec<Id>, workspace: &mut Workspace) {
    if let Some(&first) = parts.first() {
        workspace.select(parts);
        workspace.centre_on(Some(first));
    }
}

/// One undo step that starts from the open behaviour and may touch others. A refusal is shown to the designer.
fn change_project<R>(
    workspace: &mut Workspace,
    label: &str,
    edit: impl FnOnce(&mut Project, &mut Ids, Id) -> Result<R, Refusal>,
) -> Option<R> {
    let Location { behaviour, inside } = workspace.location?;
    let result = workspace.document.try_edit(label, |project, ids| {
        layout::fill_in_spots(project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?, inside);
        edit(project, ids, behaviour)
    });
    result.map_err(|refusal| workspace.notify(refusal.0)).ok()
}
