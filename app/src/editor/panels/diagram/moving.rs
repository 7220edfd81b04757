//! Dragging cards: whole branches, snapping and guides, a change of order, and dropping on a wire or into a state.

use std::collections::HashSet;

use egui::{Modifiers, Pos2, Rect, Vec2};
use ethogram_core::layout::{self, CardShape, Diagram, Link, Tie};
use ethogram_core::project::{Behaviour, Graph, Id, Machine, Slot, Tree};
use ethogram_core::{Refusal, edit};

use super::target::REACH;
use super::{change, level};
use crate::editor::context::Workspace;
use crate::editor::widgets::diagram::Camera;

/// In a diagram this small, all arrows keep out of the way during a drag, and not only those that are pulled.
const FEW_LINKS: usize = 60;

/// What letting go will do besides moving.
#[derive(Clone, Copy, PartialEq)]
pub enum Landing {
    /// The index of a link.
    Wire(usize),
    /// The index of a card.
    Inside(usize),
    /// A new place among its siblings.
    Rank(usize),
}

struct Carried {
    index: usize,
    from: Rect,
    /// It comes along only as part of a branch.
    follows: bool,
}

pub struct Moving {
    /// The card that is held.
    lead: usize,
    lead_from: Pos2,
    grip: Pos2,
    carried: Vec<Carried>,
    is_carried: Vec<bool>,
    /// Nodes that are folded away below the carried ones.
    hidden: Vec<Id>,
    links: Vec<usize>,
    /// Whether the lead is all that was selected, but for its own branch.
    alone: bool,
    /// The wire on which the lead hangs.
    own_wire: Option<usize>,
    /// The lead is one state that no arrow joins, so it can be dropped on one.
    is_loose_state: bool,
    by: Vec2,
    with_branch: bool,
    pub guides: Vec<[Pos2; 2]>,
    pub landing: Option<Result<Landing, Refusal>>,
}

impl Moving {
    pub fn new(diagram: &Diagram, lead: usize, grip: Pos2, workspace: &Workspace) -> Self {
        let selected = workspace.selection.iter().filter_map(|&id| diagram.card(id));
        let frames = selected.clone().filter(|card| card.shape == CardShape::Frame);
        let framed = frames.flat_map(|frame| {
            diagram
                .cards_in(frame.rect)
                .map(|index| &diagram.cards[index])
                .filter(|card| frame.rect.contains_rect(card.rect))
        });
        let held: HashSet<Id> =
            selected.chain(framed).filter(|card| card.shape != CardShape::Portal).map(|card| card.id).collect();
        let mut all = held.clone();
        let mut alone = held.len() == 1;
        if let Some(tree) = workspace.behaviour().and_then(Behaviour::tree) {
            let tops = tree.tops(&workspace.selection.iter().copied().collect::<Vec<_>>());
            alone = tops == [diagram.cards[lead].id];
            all.extend(tops.into_iter().flat_map(|top| tree.branch(top)));
        }
        let carry = |&id: &Id| {
            diagram.index_of(id).map(|index| Carried {
                index,
                from: diagram.cards[index].rect,
                follows: !held.contains(&id),
            })
        };
        let carried: Vec<Carried> = all.iter().filter_map(carry).collect();
        let mut is_carried = vec![false; diagram.cards.len()];
        carried.iter().for_each(|each| is_carried[each.index] = true);
        let is_joined = diagram.links.iter().any(|link| link.from == lead || link.to == lead);
        let is_loose_state = alone && diagram.cards[lead].shape.is_state() && !is_joined;
        // Arrows must not dodge a state that may be meant for one of them.
        let all_dodge = diagram.links.len() <= FEW_LINKS && !is_loose_state;
        let is_pulled = |link: &Link| all_dodge || is_carried[link.from] || is_carried[link.to];
        Self {
            lead,
            lead_from: diagram.cards[lead].rect.center(),
            grip,
            hidden: all.into_iter().filter(|&id| diagram.card(id).is_none()).collect(),
            links: (0..diagram.links.len()).filter(|&index| is_pulled(&diagram.links[index])).collect(),
            own_wire: diagram.links.iter().position(|link| link.to == lead && matches!(link.tie, Tie::Wire { .. })),
            carried,
            is_carried,
            alone,
            is_loose_state,
            by: Vec2::ZERO,
            with_branch: true,
            guides: Vec::new(),
            landing: None,
        }
    }

    pub fn update(
        &mut self,
        diagram: &mut Diagram,
        camera: &Camera,
        point: Pos2,
        keys: Modifiers,
        workspace: &Workspace,
    ) {
        let free = self.lead_from + (point - self.grip);
        self.guides.clear();
        let centre = if keys.command { free.round() } else { self.snap(diagram, camera, free) };
        let wanted = (centre - self.lead_from, !keys.shift);
        if wanted != (self.by, self.with_branch) {
            (self.by, self.with_branch) = wanted;
            for each in &self.carried {
                let stays = each.follows && !self.with_branch;
                diagram.set_rect(each.index, if stays { each.from } else { each.from.translate(self.by) });
            }
            diagram.reroute(&self.links);
        }
        self.landing = workspace.behaviour().and_then(|behaviour| self.find_landing(diagram, behaviour, point));
    }

    /// To the row or column of a card in view, or failing that to the grid.
    fn snap(&mut self, diagram: &Diagram, camera: &Camera, free: Pos2) -> Pos2 {
        let mut centre = layout::snapped(free);
        if camera.is_far() {
            return centre;
        }
        let others = diagram.cards_in(camera.view()).filter(|&index| !self.is_carried[index]);
        let others: Vec<Pos2> = others.map(|index| diagram.cards[index].rect.center()).collect();
        let partners = [0, 1].map(|axis| {
            let in_line = others.iter().filter(|other| (other[axis] - free[axis]).abs() * camera.zoom < REACH * 0.75);
            let partner = *in_line.min_by(|a, b| a.distance(free).total_cmp(&b.distance(free)))?;
            centre[axis] = partner[axis];
            Some(partner)
        });
        self.guides.extend(partners.into_iter().flatten().map(|partner| [partner, centre]));
        centre
    }

    fn find_landing(&self, diagram: &Diagram, behaviour: &Behaviour, point: Pos2) -> Option<Result<Landing, Refusal>> {
        match &behaviour.graph {
            Graph::Tree(tree) if self.alone => self.landing_in_tree(diagram, tree),
            Graph::Machine(machine) if diagram.cards[self.lead].shape.is_state() => {
                self.landing_in_machine(diagram, machine, point)
            }
            Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => None,
        }
    }

    fn landing_in_machine(
        &self,
        diagram: &Diagram,
        machine: &Machine,
        point: Pos2,
    ) -> Option<Result<Landing, Refusal>> {
        let lead = &diagram.cards[self.lead];
        let is_under = |&index: &usize| {
            let card = &diagram.cards[index];
            !self.is_carried[index] && card.shape.is_state() && card.rect.contains(point)
        };
        let Some(holder) = diagram.cards_in(Rect::from_pos(point)).find(is_under) else {
            let takes_it = |link: &Link| self.is_loose_state && matches!(link.tie, Tie::Transition { target: Some(_) });
            let arrow = diagram.link_at(lead.rect.center(), (lead.rect.height() / 2.0).min(26.0), takes_it)?;
            return Some(edit::can_insert_state(machine, lead.id).map(|()| Landing::Wire(arrow)));
        };
        let allowed = edit::can_reparent(machine, &self.states(diagram), Some(diagram.cards[holder].id));
        Some(allowed.map(|()| Landing::Inside(holder)))
    }

    fn landing_in_tree(&self, diagram: &Diagram, tree: &Tree) -> Option<Result<Landing, Refusal>> {
        let lead = &diagram.cards[self.lead];
        if let Some(wire) = self.own_wire {
            return self.new_rank(diagram, &diagram.links[wire]).map(|rank| Ok(Landing::Rank(rank)));
        }
        let is_other = |link: &Link| !self.is_carried[link.to] && !self.is_carried[link.from];
        let wire = diagram.link_at(lead.rect.center(), lead.rect.height() / 2.0, is_other)?;
        Some(edit::can_insert(tree, lead.id, diagram.links[wire].id).map(|_| Landing::Wire(wire)))
    }

    /// The order changes only when a sibling has been passed, so a layout that ignores it can still be adjusted.
    fn new_rank(&self, diagram: &Diagram, wire: &Link) -> Option<usize> {
        let Tie::Wire { slot: Slot::Nth(rank), .. } = wire.tie else { return None };
        let siblings = diagram.links.iter().filter(|link| link.from == wire.from && link.to != self.lead);
        let left_of = |x: f32| siblings.clone().filter(|link| diagram.cards[link.to].rect.center().x < x).count();
        let now = left_of(self.lead_from.x + self.by.x);
        (now != left_of(self.lead_from.x) && now != rank).then_some(now)
    }

    fn states(&self, diagram: &Diagram) -> Vec<Id> {
        let cards = self.carried.iter().map(|each| &diagram.cards[each.index]);
        cards.filter(|card| card.shape.is_state()).map(|card| card.id).collect()
    }

    /// What letting go will do, or why it will only move.
    pub fn drop_hint(&self, diagram: &Diagram) -> Option<Result<String, &Refusal>> {
        Some(self.landing.as_ref()?.as_ref().map(|landing| match *landing {
            Landing::Wire(_) if self.is_loose_state => "Insert it on this transition".to_owned(),
            Landing::Wire(_) => "Insert it on this wire".to_owned(),
            Landing::Inside(card) => format!("Move it inside “{}”", diagram.cards[card].name),
            Landing::Rank(rank) => format!("Make it number {}", rank + 1),
        }))
    }

    pub fn finish(self, diagram: &Diagram, workspace: &mut Workspace) {
        let moved = self.carried.iter().filter(|each| self.with_branch || !each.follows);
        let moved: Vec<Id> =
            moved.map(|each| diagram.cards[each.index].id).chain(self.hidden.iter().copied()).collect();
        let (lead, level) = (diagram.cards[self.lead].id, level(workspace));
        let landing = self.landing.clone().and_then(Result::ok);
        let label = match landing {
            None => "move",
            Some(Landing::Wire(_)) if self.is_loose_state => "insert a state",
            Some(Landing::Wire(_)) => "insert a node",
            Some(Landing::Inside(_)) => "move into a state",
            Some(Landing::Rank(_)) => "change the order",
        };
        let done = change(workspace, label, |behaviour, ids| {
            if let Some(Landing::Inside(card)) = landing {
                return edit::reparent(behaviour, &self.states(diagram), Some(diagram.cards[card].id));
            }
            layout::shift(behaviour, &moved, self.by);
            match landing {
                Some(Landing::Wire(arrow)) if self.is_loose_state => {
                    layout::make_room(behaviour, level, &[lead]);
                    edit::insert_state(behaviour, ids, lead, diagram.links[arrow].id)
                }
                Some(Landing::Wire(wire)) => edit::insert_above(behaviour, lead, diagram.links[wire].id),
                Some(Landing::Rank(rank)) => {
                    layout::make_room(behaviour, level, &moved);
                    edit::reorder(behaviour, lead, rank)
                }
                _ => Ok(()),
            }
        });
        // The state leaves the picture, and the designer may have meant to draw a transition.
        if let (Some(()), Some(Landing::Inside(holder))) = (done, landing) {
            let [moved, holder] = [self.lead, holder].map(|card| &diagram.cards[card].name);
            workspace
                .notify(format!("Moved “{moved}” inside “{holder}”. For a transition, undo and drag from its edge."));
        }
    }
}
