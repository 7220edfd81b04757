//! The edits that commands make to the selection.

use egui::Vec2;
use ethogram_core::layout::{self, Card, CardShape};
use ethogram_core::project::{Behaviour, Graph, Id, Slot};
use ethogram_core::{Refusal, edit};

use super::search::SearchFor;
use super::{Canvas, change, deleting, level, open_graph};
use crate::editor::context::Workspace;

/// Expands every collapsed node above this one.
pub fn unfold_to(workspace: &mut Workspace, id: Id) {
    change(workspace, "expand a branch", |behaviour, _| {
        let (mut parents, mut id) = (behaviour.tree().map(|tree| tree.parents()).unwrap_or_default(), id);
        while let Some((parent, _)) = parents.remove(&id) {
            behaviour.markup.collapsed.remove(&parent);
            id = parent;
        }
        Ok(())
    });
}

impl Canvas {
    pub(super) fn only_selected(&self, workspace: &Workspace) -> Option<Id> {
        workspace.selection.first().copied().filter(|_| workspace.selection.len() == 1 && self.wire.is_none())
    }

    pub(super) fn selected_cards<'a>(&'a self, workspace: &'a Workspace) -> impl Iterator<Item = &'a Card> {
        let cards = workspace.selection.iter().filter(|_| self.wire.is_none()).filter_map(|&id| self.diagram.card(id));
        cards.filter(|card| card.shape != CardShape::Portal)
    }

    pub(super) fn selected_states(&self, workspace: &Workspace) -> Vec<Id> {
        self.selected_cards(workspace).filter(|card| card.shape.is_state()).map(|card| card.id).collect()
    }

    /// The selection without portals, which only stand for states elsewhere.
    pub(super) fn selected_here(&self, workspace: &Workspace) -> Vec<Id> {
        let mut parts = self.selected(workspace);
        parts.retain(|&id| self.diagram.card(id).is_none_or(|card| card.shape != CardShape::Portal));
        parts
    }

    /// Edits each selected node or state, all in one step.
    pub(super) fn each(
        &self,
        workspace: &mut Workspace,
        label: &str,
        edit: impl Fn(&mut Behaviour, Id) -> Result<(), Refusal>,
    ) {
        let parts: Vec<Id> =
            self.selected_cards(workspace).filter(|it| !it.shape.is_remark()).map(|it| it.id).collect();
        change(workspace, label, |behaviour, _| parts.into_iter().try_for_each(|id| edit(behaviour, id)));
    }

    pub(super) fn delete(&mut self, workspace: &mut Workspace) {
        let parts = self.selected_here(workspace);
        match (open_graph(workspace), self.wire) {
            (None, _) => {}
            (Some(Graph::Drives(_)), _) => self.delete_cards(&parts, workspace),
            (Some(Graph::Tree(_)), Some((_, child))) => {
                change(workspace, "detach", |behaviour, _| edit::disconnect(behaviour, child));
            }
            (Some(Graph::Machine(_)), Some((history, _))) => {
                change(workspace, "detach", |behaviour, _| {
                    edit::state_mut(behaviour, history).map(|it| it.initial.clear())
                });
            }
            (Some(Graph::Tree(_) | Graph::Machine(_)), None) | (Some(Graph::Table(_)), _) => {
                return deleting::delete(workspace, parts, edit::delete);
            }
        }
        self.wire = None;
        workspace.select([]);
    }

    pub(super) fn dissolve(&mut self, workspace: &mut Workspace) {
        let dissolve =
            |behaviour: &mut Behaviour, parts: &[Id]| parts.iter().try_for_each(|&id| edit::dissolve(behaviour, id));
        let parts = self.selected_here(workspace);
        deleting::delete(workspace, parts, dissolve);
    }

    pub(super) fn toggle_disabled(&mut self, workspace: &mut Workspace) {
        let mut parts = self.selected_here(workspace);
        parts.retain(|&id| self.diagram.card(id).is_none_or(|card| !card.shape.is_remark()));
        change(workspace, "disable or enable", |behaviour, _| {
            parts.into_iter().try_for_each(|id| edit::toggle_disabled(behaviour, id))
        });
    }

    pub(super) fn make_start(&mut self, workspace: &mut Workspace) {
        self.each(workspace, "change the start", |behaviour, id| match behaviour.graph {
            Graph::Tree(_) => edit::make_root(behaviour, id),
            Graph::Machine(_) => edit::make_initial(behaviour, id),
            Graph::Table(_) | Graph::Drives(_) => Err(Refusal::gone()),
        });
    }

    /// Among a node's siblings, a state's siblings or a state's transitions.
    pub(super) fn change_rank(&mut self, places: isize, workspace: &mut Workspace) {
        let Some(id) = self.only_selected(workspace) else { return };
        change(workspace, "change the order", |behaviour, _| {
            let tree = match &behaviour.graph {
                Graph::Tree(tree) => tree,
                Graph::Machine(_) | Graph::Table(_) => return edit::change_rank(behaviour, id, places),
                Graph::Drives(_) => return edit::drives::change_rank(behaviour, id, places),
            };
            let Some(&(parent, Slot::Nth(rank))) = tree.parents().get(&id) else {
                return edit::reorder(behaviour, id, 0);
            };
            if let Some(to) =
                rank.checked_add_signed(places).filter(|&to| to < tree.nodes[&parent].kind.children().len())
            {
                edit::reorder(behaviour, id, to)?;
                layout::tidy_parts(behaviour, None, &[parent]);
            }
            Ok(())
        });
    }

    /// Asks what a node hangs from, where a state leads, or where a transition leads.
    pub(super) fn ask_to_connect(&mut self, as_well: bool, workspace: &mut Workspace) {
        let Some((id, behaviour)) = self.only_selected(workspace).zip(workspace.behaviour()) else { return };
        self.ask(match &behaviour.graph {
            Graph::Tree(_) => SearchFor::Attach(id),
            Graph::Machine(machine) if let Some((_, transition)) = machine.transition(id) => SearchFor::Retarget {
                transition: id,
                leaving: transition.targets.first().copied().filter(|_| !as_well),
            },
            Graph::Machine(_) | Graph::Drives(_) => SearchFor::Transition { from: id, at: None },
            Graph::Table(_) => return,
        });
    }

    pub(super) fn straighten(&mut self, workspace: &mut Workspace) {
        let parts = self.selected(workspace);
        change(workspace, "straighten a transition", |behaviour, _| {
            behaviour.markup.bends.retain(|id, _| !parts.contains(id));
            Ok(())
        });
    }

    pub(super) fn tidy(&mut self, workspace: &mut Workspace) {
        let level = level(workspace);
        change(workspace, "tidy", |behaviour, _| {
            layout::tidy_level(behaviour, level);
            Ok(())
        });
        self.sync(workspace);
        self.fit(workspace);
    }

    pub(super) fn tidy_selection(&mut self, workspace: &mut Workspace) {
        let (level, parts) = (level(workspace), self.selected(workspace));
        change(workspace, "tidy the selection", |behaviour, _| {
            layout::tidy_parts(behaviour, level, &parts);
            Ok(())
        });
    }

    /// Lines the selection up on its middle. `across` is the direction in which its cards move.
    pub(super) fn align(&mut self, across: Vec2, workspace: &mut Workspace) {
        let cards = self.selected_cards(workspace).map(|card| (card.id, card.rect)).collect();
        let level = level(workspace);
        change(workspace, "align", |behaviour, _| {
            layout::line_up(behaviour, level, cards, across);
            Ok(())
        });
    }
}
