//! Getting about the diagram: from part to part, into states and calls, and out again.

use egui::{Pos2, Vec2};
use ethogram_core::edit;
use ethogram_core::layout::{self, CardShape};
use ethogram_core::project::{Id, Part};

use super::{Canvas, change, strip};
use crate::editor::context::{Location, Workspace};

impl Canvas {
    /// In a tree, up and down follow the wires. Otherwise it is the nearest card or label that way.
    pub(super) fn select_towards(&mut self, direction: Vec2, workspace: &mut Workspace) {
        let from = workspace.selection.iter().find_map(|&id| Some((id, self.diagram.rect_of(id)?.center())));
        let next = match from {
            Some((id, centre)) => self.along_wire(id, direction).or_else(|| self.nearest(id, centre, direction)),
            None => self.diagram.cards.iter().find(|card| card.initial).or(self.diagram.cards.first()).map(|it| it.id),
        };
        if next.is_some() {
            self.wire = None;
            workspace.select(next);
            self.to_centre = next;
        }
    }

    fn along_wire(&self, id: Id, direction: Vec2) -> Option<Id> {
        let own =
            self.diagram.index_of(id).filter(|&own| direction.x == 0.0 && self.diagram.cards[own].shape.is_node())?;
        let mut ends = self
            .diagram
            .links
            .iter()
            .map(|link| if direction.y > 0.0 { (link.from, link.to) } else { (link.to, link.from) });
        ends.find(|ends| ends.0 == own).map(|ends| self.diagram.cards[ends.1].id)
    }

    fn nearest(&self, own: Id, from: Pos2, direction: Vec2) -> Option<Id> {
        let labels =
            self.diagram.links.iter().filter(|link| link.is_transition()).map(|link| (link.id, link.label_rect));
        let parts = self.diagram.cards.iter().map(|card| (card.id, card.rect)).chain(labels);
        let ahead = parts
            .map(|(id, rect)| (id, rect.center() - from))
            .filter(|&(id, way)| id != own && way.dot(direction) > 1.0);
        let cost = |way: Vec2| way.dot(direction) + 4.0 * way.dot(direction.rot90()).abs();
        ahead.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1))).map(|(id, _)| id)
    }

    pub(super) fn nudge(&mut self, direction: Vec2, workspace: &mut Workspace) {
        let mut parts = self.selected(workspace);
        parts.retain(|&id| self.diagram.card(id).is_some_and(|card| card.shape != CardShape::Portal));
        change(workspace, "move", |behaviour, _| {
            let parts = edit::with_branches(behaviour, &parts);
            layout::shift(behaviour, &parts, direction * 2.0 * layout::GRID);
            Ok(())
        });
    }

    /// Opens a nested state, a call or a portal, and says whether it did.
    pub(super) fn open_part(&mut self, id: Id, even_if_empty: bool, workspace: &mut Workspace) -> bool {
        let project = workspace.project();
        let Some(behaviour) = workspace.location.and_then(|at| project.behaviour(at.behaviour)) else { return false };
        if self.diagram.card(id).is_some_and(|card| card.shape == CardShape::Portal) {
            workspace.reveal(behaviour.id, Some(id));
            return true;
        }
        let state = behaviour.machine().and_then(|machine| machine.states.get(&id));
        let holds_states = state.is_some_and(|state| !state.children.is_empty());
        let call = behaviour.part(id).and_then(Part::call).filter(|_| !holds_states);
        let can_enter = |state: &&ethogram_core::project::State| {
            !state.children.is_empty() || even_if_empty && !state.kind.is_final() && !state.kind.is_history()
        };
        if let Some(called) = call.and_then(|call| project.behaviour_named(&call.name)) {
            workspace.descend(Location::top_of(called.id));
        } else if state.filter(can_enter).is_some() {
            workspace.open(Location { behaviour: behaviour.id, inside: Some(id) });
        } else {
            return false;
        }
        true
    }

    pub(super) fn open_selected(&mut self, workspace: &mut Workspace) {
        if let Some(id) = self.only_selected(workspace).filter(|&id| !self.open_part(id, true, workspace)) {
            self.begin_rename(id, workspace);
        }
    }

    /// The state that was left stays selected.
    pub(super) fn go_up(&mut self, workspace: &mut Workspace) {
        let left = super::level(workspace);
        if let Some(&(location, _)) = strip::crumbs(workspace).iter().rev().nth(1) {
            workspace.open(location);
            workspace.select(left);
        }
    }

    pub(super) fn select_all(&mut self, workspace: &mut Workspace) {
        self.wire = None;
        workspace.select(self.diagram.cards.iter().filter(|card| card.shape != CardShape::Portal).map(|card| card.id));
    }

    pub(super) fn fit(&mut self, _: &mut Workspace) {
        self.bounds.into_iter().for_each(|bounds| self.camera.fit_all(bounds));
    }

    pub(super) fn fit_selection(&mut self, workspace: &mut Workspace) {
        match layout::union(workspace.selection.iter().filter_map(|&id| self.diagram.rect_of(id))) {
            around if around.is_positive() => self.camera.fit(around.expand(16.0)),
            _ => self.fit(workspace),
        }
    }

    pub(super) fn zoom_by(&mut self, factor: f32) {
        self.camera.zoom_by(factor, self.camera.area.center());
    }
}
