//! One canvas of a behaviour as cards and links: a whole tree, or one level of a machine.

use std::collections::HashMap;

use emath::{Pos2, Rect, Vec2};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id, Slot};

use super::text::{Block, Face};
use super::{Card, CardShape, Curve, machine_diagram, route, tree_diagram, union};

/// More lines than this through one view are a solid band.
const MOST_PASSING: usize = 96;
pub(super) const LABEL_WIDTH: f32 = 128.0;

/// What a link stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    /// A child in its parent's slot, among this many. On a condition side its arrow points up.
    Wire { slot: Slot, siblings: usize, upwards: bool },
    /// A transition's arrow to one of its targets, if it has any.
    Transition { target: Option<Id> },
    /// Where a history state leads before it has a record.
    Default,
    /// From a drive to a resource, a program or another drive.
    Asks(super::Asking),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The transition, the child that hangs on the wire, or the history state.
    pub id: Id,
    pub tie: Tie,
    /// Indices of cards.
    pub from: usize,
    pub to: usize,
    pub curve: Curve,
    pub label: Block,
    pub label_rect: Rect,
    /// Set by hand. Without it, the link finds its own way.
    pub bend: Option<Vec2>,
    /// A transition has one bend, which belongs to the level on which both its ends are seen.
    pub can_bend: bool,
    /// It is disabled, or one of its ends is.
    pub idle: bool,
    /// Its place among the links that join the same two cards.
    pub(super) lane: Lane,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Lane {
    pub index: usize,
    pub count: usize,
    /// The largest label in any of the lanes.
    pub label: Vec2,
}

impl Link {
    pub(super) fn new(id: Id, tie: Tie, (from, to): (usize, usize), label: &str) -> Self {
        let label =
            Block::wrapped(Face::Label, label, LABEL_WIDTH, if matches!(tie, Tie::Wire { .. }) { 2 } else { 3 });
        let (curve, lane) = Default::default();
        Self {
            id,
            tie,
            from,
            to,
            curve,
            label,
            label_rect: Rect::NOTHING,
            bend: None,
            can_bend: false,
            idle: false,
            lane,
        }
    }

    pub(super) fn label_size(&self) -> Vec2 {
        self.label.size + Vec2::new(10.0, 2.0)
    }

    pub fn is_transition(&self) -> bool {
        matches!(self.tie, Tie::Transition { .. })
    }

    fn bounds(&self) -> Rect {
        self.curve.bounds().expand(6.0).union(self.label_rect)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// Remarks come last.
    pub cards: Vec<Card>,
    pub links: Vec<Link>,
    /// For each part that is folded away or lies deeper, the card that holds it.
    pub hidden_in: HashMap<Id, Id>,
    index: HashMap<Id, usize>,
    /// Kept apart from the cards and links, so that culling runs through little memory.
    card_bounds: Vec<Rect>,
    link_bounds: Vec<Rect>,
}

impl Diagram {
    /// `level` is the state whose inside is wanted. A part that has no spot yet is put beside the rest.
    pub fn of(behaviour: &Behaviour, level: Option<Id>, words: Words<'_, '_>) -> Self {
        let mut diagram = Self::default();
        match &behaviour.graph {
            Graph::Drives(_) => super::drives_diagram::fill(&mut diagram, behaviour, words),
            Graph::Tree(tree) => tree_diagram::fill(&mut diagram, behaviour, tree, words),
            Graph::Table(table) => super::table_diagram::fill(&mut diagram, table, words),
            Graph::Machine(machine) => machine_diagram::fill(&mut diagram, behaviour, machine, level, words),
        }
        for (&id, remark) in behaviour.markup.remarks.iter().filter(|(_, remark)| remark.inside == level) {
            diagram.push(Card::of_remark(id, remark));
        }
        diagram.link_bounds = vec![Rect::NOTHING; diagram.links.len()];
        route::assign_lanes(&mut diagram.links);
        diagram.reroute(&(0..diagram.links.len()).collect::<Vec<_>>());
        diagram
    }

    pub(super) fn push(&mut self, card: Card) -> usize {
        self.index.insert(card.id, self.cards.len());
        self.card_bounds.push(card.bounds());
        self.cards.push(card);
        self.cards.len() - 1
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.index.get(&id).copied()
    }

    pub fn card(&self, id: Id) -> Option<&Card> {
        self.index_of(id).map(|index| &self.cards[index])
    }

    /// Where a card or a transition's label is.
    pub fn rect_of(&self, id: Id) -> Option<Rect> {
        let label = || self.links.iter().find(|link| link.id == id).map(|link| link.label_rect);
        self.card(id).map(|card| card.rect).or_else(label)
    }

    pub fn bounds(&self) -> Rect {
        let links =
            self.links.iter().map(|link| union(link.curve.points(6).map(Rect::from_pos)).union(link.label_rect));
        union(self.card_bounds.iter().copied().chain(links))
    }

    pub fn cards_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        overlapping(&self.card_bounds, area)
    }

    pub fn links_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        overlapping(&self.link_bounds, area)
    }

    /// The links of the cards in an area, and a sample of any great bundle that only passes through.
    pub fn links_worth_drawing(&self, area: Rect) -> Vec<usize> {
        let ends_here = |&index: &usize| {
            let link = &self.links[index];
            self.card_bounds[link.to].intersects(area) || link.label_rect.intersects(area)
        };
        let (mut links, passing): (Vec<usize>, Vec<usize>) = self.links_in(area).partition(ends_here);
        links.extend(passing.iter().step_by(passing.len() / MOST_PASSING + 1));
        links
    }

    /// The topmost card at a point. A frame is held by its title or its edge, so that its inside stays free.
    pub fn card_at(&self, point: Pos2) -> Option<usize> {
        let holds = |&index: &usize| {
            let Card { rect, shape, .. } = self.cards[index];
            let free = shape == CardShape::Frame && rect.shrink(6.0).with_min_y(rect.top() + 32.0).contains(point);
            rect.contains(point) && !free
        };
        let under_pointer = self.cards_in(Rect::from_pos(point)).filter(holds);
        under_pointer.max_by_key(|&index| self.cards[index].shape != CardShape::Frame)
    }

    /// The nearest link within `reach` that is `wanted`. A label counts as nearer than any line.
    pub fn link_at(&self, point: Pos2, reach: f32, wanted: impl Fn(&Link) -> bool) -> Option<usize> {
        let distance = |link: &Link| if link.label_rect.contains(point) { 0.0 } else { link.curve.distance(point) };
        let near = self
            .links_worth_drawing(Rect::from_pos(point).expand(reach))
            .into_iter()
            .filter(|&index| wanted(&self.links[index]));
        let measured = near.map(|index| (index, distance(&self.links[index]))).filter(|&(_, far)| far <= reach);
        measured.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Moves or resizes a card in the picture alone, as during a drag. Its links wait for [`Self::reroute`].
    pub fn set_rect(&mut self, index: usize, rect: Rect) {
        self.cards[index].rect = rect;
        self.card_bounds[index] = self.cards[index].bounds();
    }

    pub fn reroute(&mut self, links: &[usize]) {
        route::route(&self.cards, &mut self.links, links);
        for &index in links {
            self.link_bounds[index] = self.links[index].bounds();
        }
    }
}

fn overlapping(rects: &[Rect], area: Rect) -> impl Iterator<Item = usize> {
    rects.iter().enumerate().filter(move |(_, rect)| rect.intersects(area)).map(|(index, _)| index)
}
