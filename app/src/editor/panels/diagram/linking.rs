//! Dragging a wire or a transition. Whether it may land where it is held is known, with the reason, all the way.

use egui::{Modifiers, Pos2, Vec2};
use ethogram_core::layout::{self, Card, Curve, Diagram, Tie};
use ethogram_core::project::{Behaviour, Graph, Id, Side, Slot};
use ethogram_core::{Refusal, edit};

use super::search::SearchFor;
use super::{Canvas, change, open_graph};
use crate::editor::context::Workspace;

/// A shorter drag that ends on its own state was a slip, and not a loop.
const LEAST_LOOP: f32 = 16.0;

/// Where the drag began. The numbers are indices of the diagram's cards and links.
#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    Socket(usize, Slot),
    Plug(usize),
    /// A wire that has been pulled from its parent.
    Wire(usize),
    Outlet(usize),
    Head(usize),
    Tail(usize),
}

/// The edit that letting go makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Connect { parent: Id, slot: Slot, child: Id },
    Link { from: Id, to: Option<Id> },
    Retarget { transition: Id, leaving: Option<Id>, target: Id },
    ChangeSource { transition: Id, source: Id },
}

impl Join {
    pub fn check(self, behaviour: &Behaviour) -> Result<(), Refusal> {
        match (&behaviour.graph, self) {
            (Graph::Drives(_), Self::Link { .. }) => Ok(()),
            (Graph::Tree(tree), Self::Connect { parent, slot, child }) => edit::can_connect(tree, parent, slot, child),
            (Graph::Machine(machine), Self::Link { from, to }) => edit::can_link(machine, from, to.unwrap_or(from)),
            (Graph::Machine(machine), Self::Retarget { transition, leaving, target }) => {
                edit::can_retarget(machine, transition, leaving, target)
            }
            (Graph::Machine(machine), Self::ChangeSource { source, .. }) => edit::can_leave_from(machine, source),
            (Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_), _) => Err(Refusal::gone()),
        }
    }

    pub fn apply(self, workspace: &mut Workspace) {
        match (open_graph(workspace), self) {
            (Some(Graph::Drives(_)), Self::Link { from, to: Some(to) }) => super::drives::wire(from, to, workspace),
            (Some(Graph::Tree(_) | Graph::Machine(_)), _) => self.join_parts(workspace),
            (Some(Graph::Drives(_) | Graph::Table(_)) | None, _) => {}
        }
    }

    fn join_parts(self, workspace: &mut Workspace) {
        let label = match self {
            Self::Connect { .. } => "connect",
            Self::Link { .. } => "add a transition",
            _ => "reattach a transition",
        };
        let joined = change(workspace, label, |behaviour, ids| match self {
            Self::Connect { parent, slot, child } => edit::connect(behaviour, ids, parent, slot, child).map(|()| child),
            Self::Link { from, to } => edit::link(behaviour, ids, from, to),
            Self::Retarget { transition, leaving, target } => {
                edit::retarget(behaviour, transition, leaving, target).map(|()| transition)
            }
            Self::ChangeSource { transition, source } => {
                edit::change_source(behaviour, transition, source).map(|()| transition)
            }
        });
        if joined.is_some() {
            workspace.select(joined);
        }
    }
}

pub struct Linking {
    pub held: Held,
    origin: Pos2,
    point: Pos2,
    has_travelled: bool,
    /// The card under the pointer, what joining it would do, and whether that is allowed.
    pub over: Option<(usize, Join, Result<(), Refusal>)>,
}

impl Linking {
    pub fn new(held: Held, origin: Pos2) -> Self {
        Self { held, origin, point: origin, has_travelled: false, over: None }
    }

    pub fn update(&mut self, diagram: &Diagram, point: Pos2, keys: Modifiers, workspace: &Workspace) {
        self.point = point;
        self.has_travelled |= point.distance(self.origin) > LEAST_LOOP;
        let is_under = |&index: &usize| {
            let card = &diagram.cards[index];
            !card.shape.is_remark() && card.rect.expand(8.0).contains(point)
        };
        let card = diagram.cards_in(egui::Rect::from_pos(point)).filter(is_under).last().filter(|_| self.has_travelled);
        let wanted = card.map(|index| (index, self.join(diagram, &diagram.cards[index], keys.shift)));
        if wanted != self.over.as_ref().map(|over| (over.0, over.1)) {
            let behaviour = workspace.behaviour();
            self.over = wanted.zip(behaviour).map(|((card, join), behaviour)| (card, join, join.check(behaviour)));
        }
    }

    fn join(&self, diagram: &Diagram, card: &Card, as_well: bool) -> Join {
        let id = |index: usize| diagram.cards[index].id;
        let below_card = |child: Id| {
            let side = if self.point.x < card.rect.center().x { Side::Condition } else { Side::Action };
            let slot = if let &[only] = card.sockets { only } else { Slot::Side(side) };
            Join::Connect { parent: card.id, slot, child }
        };
        match self.held {
            Held::Socket(parent, slot) => Join::Connect { parent: id(parent), slot, child: card.id },
            Held::Plug(child) => below_card(id(child)),
            Held::Wire(link) => below_card(diagram.links[link].id),
            Held::Outlet(from) => Join::Link { from: id(from), to: Some(card.id) },
            Held::Tail(link) => Join::ChangeSource { transition: diagram.links[link].id, source: card.id },
            Held::Head(link) => {
                let link = &diagram.links[link];
                let leaving =
                    if let Tie::Transition { target } = link.tie { target.filter(|_| !as_well) } else { None };
                Join::Retarget { transition: link.id, leaving, target: card.id }
            }
        }
    }

    pub fn curve(&self, diagram: &Diagram) -> Curve {
        let rect = |index: usize| diagram.cards[index].rect;
        let from_border = |index: usize| Curve::arc(rect(index).clamp(self.point), self.point, Vec2::ZERO);
        match self.held {
            Held::Socket(card, slot) => Curve::hanging(diagram.cards[card].socket(slot), self.point),
            Held::Plug(card) => Curve::hanging(self.point, rect(card).center_top()),
            Held::Wire(link) => Curve::hanging(self.point, diagram.links[link].curve.end()),
            Held::Outlet(card) if rect(card).contains(self.point) => Curve::arc(self.origin, self.point, Vec2::ZERO),
            Held::Outlet(card) => from_border(card),
            Held::Head(link) => from_border(diagram.links[link].from),
            Held::Tail(link) => from_border(diagram.links[link].to).reversed(),
        }
    }

    /// What letting go will do, or why it will do nothing.
    pub fn drop_hint(&self) -> Option<Result<String, &Refusal>> {
        let words = match (&self.over, self.held) {
            (Some((_, _, Err(refusal))), _) => return Some(Err(refusal)),
            (Some((_, Join::Connect { slot: Slot::Side(Side::Condition), .. }, _)), _) => "As a condition",
            (Some((_, Join::Connect { slot: Slot::Side(Side::Action), .. }, _)), _) => "As an action",
            (Some((_, Join::Link { from, to }, _)), _) if Some(*from) == *to => "Back to itself",
            (None, Held::Wire(_)) => "Detach",
            _ => return None,
        };
        Some(Ok(words.to_owned()))
    }
}

impl Canvas {
    pub(super) fn finish_linking(&mut self, linking: Linking, workspace: &mut Workspace) {
        let (at, id) = (layout::snapped(linking.point), |index: usize| self.diagram.cards[index].id);
        match (linking.over, linking.held) {
            _ if !linking.has_travelled => {}
            (Some((_, join, _)), _) => join.apply(workspace),
            (None, Held::Socket(card, slot)) => {
                self.ask(SearchFor::Child { parent: id(card), slot: Some(slot), at: Some(at + Vec2::new(0.0, 24.0)) });
            }
            (None, Held::Plug(card)) => self.ask(SearchFor::Insert { child: id(card), at }),
            (None, Held::Outlet(card)) => self.ask(SearchFor::Transition { from: id(card), at: Some(at) }),
            (None, Held::Wire(link)) => {
                change(workspace, "detach", |behaviour, _| edit::disconnect(behaviour, self.diagram.links[link].id));
            }
            (None, Held::Head(_) | Held::Tail(_)) => {}
        }
    }
}
