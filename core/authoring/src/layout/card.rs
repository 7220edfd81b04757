//! The box that stands for a node, a state or a remark: what it says and how large that makes it.

use emath::{Pos2, Rect, Vec2, vec2};
use ethogram_compiler::words;
use ethogram_compiler::words::Words;
use ethogram_model::project::{Id, Node, NodeKind, Remark, Side, Slot, State, StateKind};

use super::text::{Block, Face};
use super::to_point;

const TEXT_WIDTH: f32 = 184.0;
pub(super) const MINIATURE: Vec2 = vec2(144.0, 60.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardShape {
    Goal,
    Leaf,
    /// A node that only steers its children, such as AND or Repeat.
    Tag,
    State,
    /// A state inside a parallel one.
    Region,
    Final,
    History,
    /// A state on another level, at the far end of a transition.
    Portal,
    Drive,
    Program,
    Resource,
    Note,
    Frame,
}

impl CardShape {
    pub fn is_remark(self) -> bool {
        matches!(self, Self::Note | Self::Frame)
    }

    pub fn is_node(self) -> bool {
        matches!(self, Self::Goal | Self::Leaf | Self::Tag)
    }

    pub fn is_of_drives(self) -> bool {
        matches!(self, Self::Drive | Self::Program | Self::Resource)
    }

    /// A state on the level that is shown.
    pub fn is_state(self) -> bool {
        matches!(self, Self::State | Self::Region | Self::Final | Self::History)
    }
}

/// The inside of a state, in points from the middle of its picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Miniature {
    pub states: Vec<(Id, Rect)>,
    pub transitions: Vec<[Pos2; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub id: Id,
    pub shape: CardShape,
    pub rect: Rect,
    /// In full, where the title may be cut short.
    pub name: String,
    pub kind: &'static str,
    pub title: Block,
    pub details: Block,
    /// A continuous node or a final state.
    pub double_outline: bool,
    /// Disabled or unattached, so it does not run.
    pub idle: bool,
    /// Where its level starts.
    pub initial: bool,
    /// How many nodes or states are folded away in it.
    pub folded: usize,
    /// Where children can be attached.
    pub sockets: &'static [Slot],
    pub childless: bool,
    pub miniature: Option<Box<Miniature>>,
    pub gauge: Option<super::Gauge>,
    /// It belongs to a set of drives that this one extends.
    pub inherited: bool,
}

impl Card {
    pub(super) fn new(id: Id, shape: CardShape, name: String, kind: &'static str, details: &[String]) -> Self {
        let (face, width, lines) = match shape {
            CardShape::Tag => (Face::Tag, TEXT_WIDTH, 2),
            CardShape::Note => (Face::Note, 220.0, 24),
            _ => (Face::Title, TEXT_WIDTH, 3),
        };
        let title = Block::wrapped(face, if name.trim().is_empty() { kind } else { &name }, width, lines);
        let mut block = Block::empty(Face::Detail);
        details.iter().for_each(|detail| block.append(detail, TEXT_WIDTH, if shape.is_node() { 2 } else { 1 }));
        let (padding, least) = match shape {
            CardShape::Tag => (vec2(28.0, 10.0), vec2(64.0, 26.0)),
            CardShape::Goal => (vec2(44.0, 20.0), vec2(152.0, 52.0)),
            CardShape::History | CardShape::Portal => (vec2(32.0, 14.0), vec2(96.0, 40.0)),
            _ => (vec2(24.0, 20.0), vec2(136.0, 52.0)),
        };
        let text = vec2(title.size.x.max(block.size.x), title.size.y + block.size.y);
        let size = ((text + padding).max(least) / 2.0).ceil() * 2.0;
        Self {
            id,
            shape,
            rect: Rect::from_center_size(Pos2::ZERO, size),
            name,
            kind,
            title,
            details: block,
            double_outline: shape == CardShape::Final,
            idle: false,
            initial: false,
            folded: 0,
            sockets: &[],
            childless: true,
            miniature: None,
            gauge: None,
            inherited: false,
        }
    }

    pub fn of_node(node: &Node, words: Words<'_, '_>) -> Self {
        let (name, kind, sockets) = (words.node(node), words::kind_name(&node.kind), sockets(&node.kind));
        let shape = match sockets {
            [] => CardShape::Leaf,
            [Slot::Side(_), ..] => CardShape::Goal,
            [Slot::Only | Slot::Nth(_), ..] => CardShape::Tag,
        };
        let mut details = words.kind_settings(&node.kind);
        if !node.name.trim().is_empty() {
            let does = words.does(&node.kind);
            if !does.eq_ignore_ascii_case(&words::spaced(&name)) && (shape == CardShape::Tag || does != kind) {
                details.insert(0, does);
            }
        }
        if matches!(node.kind, NodeKind::Group { .. }) && details.len() > 1 {
            details = vec![details.join(", ")];
        }
        details.extend(node.kind.invoked().and_then(words::outputs));
        details.extend(words.node_settings(node));
        details.extend(node.disabled.then(|| "disabled".to_owned()));
        if matches!(node.kind, NodeKind::Call(_)) || details.is_empty() && shape != CardShape::Tag {
            let unfinished = if shape == CardShape::Goal { "not named yet" } else { "not filled in" };
            details.insert(0, if name == kind { unfinished } else { kind }.to_owned());
        }
        Self {
            double_outline: node.continuous.is_some(),
            sockets,
            childless: node.kind.children().is_empty(),
            ..Self::new(node.id, shape, name, kind, &details)
        }
    }

    pub fn of_state(state: &State, is_region: bool, is_collapsed: bool, words: Words<'_, '_>) -> Self {
        let shape = match state.kind {
            kind if kind.is_final() => CardShape::Final,
            kind if kind.is_history() => CardShape::History,
            _ if is_region => CardShape::Region,
            _ => CardShape::State,
        };
        let kind = if shape == CardShape::Region { "Region" } else { state_kind_name(state.kind) };
        let body = state.body.as_ref().map(|body| format!("do: {}", words.body(body)));
        let outputs = state.body.as_ref().and_then(|body| words::outputs((&body.work).into()));
        let lines = [words.steps("on entry", &state.entry), body, outputs, words.steps("on exit", &state.exit)];
        let mut details: Vec<String> = lines.into_iter().flatten().collect();
        if state.kind != StateKind::Plain || details.is_empty() && (is_region || state.children.is_empty()) {
            details.insert(0, if state.kind == StateKind::Plain { kind } else { state_kind_name(state.kind) }.into());
        }
        details.extend(words.state_settings(state));
        let folded = if is_collapsed { state.children.len() } else { 0 };
        details.retain(|_| folded == 0);
        details.extend(state.disabled.then(|| "disabled".to_owned()));
        // The mark is in the title, which is still shown when the details are too small.
        let title = match state.kind {
            StateKind::ShallowHistory => format!("H · {}", state.name),
            StateKind::DeepHistory => format!("H* · {}", state.name),
            _ => state.name.clone(),
        };
        let mut card = Self { name: state.name.clone(), folded, ..Self::new(state.id, shape, title, kind, &details) };
        if !state.children.is_empty() && folded == 0 {
            let text_height = card.title.size.y + card.details.size.y;
            let size = vec2(card.rect.width().max(MINIATURE.x + 24.0), text_height + MINIATURE.y + 28.0);
            card.rect = Rect::from_center_size(Pos2::ZERO, size);
            card.miniature = Some(Box::default());
        }
        card
    }

    pub(super) fn portal(state: &State, detail: &str) -> Self {
        Self::new(state.id, CardShape::Portal, state.name.clone(), "Outside state", &[detail.to_owned()])
    }

    pub fn of_remark(id: Id, remark: &Remark) -> Self {
        let Some(size) = remark.frame else {
            return Self::new(id, CardShape::Note, remark.text.clone(), "Note", &[]).at(to_point(remark.at));
        };
        let mut card = Self::new(id, CardShape::Frame, remark.text.clone(), "Frame", &[]);
        card.rect = Rect::from_center_size(to_point(remark.at), to_point(size).to_vec2().max(vec2(96.0, 64.0)));
        card.title = Block::wrapped(Face::Title, &remark.text, card.rect.width() - 24.0, 1);
        card
    }

    pub fn at(mut self, centre: Pos2) -> Self {
        self.rect.set_center(centre);
        self
    }

    pub fn corner_radius(&self) -> f32 {
        match self.shape {
            CardShape::Goal | CardShape::History => (self.rect.height() / 2.0).min(28.0),
            // It has less padding, which a rounder corner would cut into.
            CardShape::Tag => (self.rect.height() / 2.0).min(20.0),
            CardShape::Leaf | CardShape::Note | CardShape::Program => 7.0,
            CardShape::Resource => 22.0,
            _ => 12.0,
        }
    }

    /// Where the wire of a slot leaves the node.
    pub fn socket(&self, slot: Slot) -> Pos2 {
        let across = match slot {
            Slot::Side(Side::Condition) => -0.21,
            Slot::Side(Side::Action) => 0.21,
            Slot::Only | Slot::Nth(_) => 0.0,
        };
        self.rect.center_bottom() + vec2(across * self.rect.width(), 0.0)
    }

    /// The dot and arrow of the state in which a level starts.
    pub(super) fn start_mark(&self) -> Option<Rect> {
        self.initial.then(|| Rect::from_center_size(self.rect.left_center() - vec2(24.0, 0.0), vec2(40.0, 20.0)))
    }

    /// All that it paints, with its badges and its start arrow.
    pub fn bounds(&self) -> Rect {
        let mut bounds = self.rect.expand(10.0);
        if self.initial {
            bounds.min.x -= 36.0;
        }
        if self.folded > 0 {
            bounds.max.y += 20.0;
        }
        bounds
    }
}

/// `Nth(usize::MAX)` is after the last child.
pub fn sockets(kind: &NodeKind) -> &'static [Slot] {
    use NodeKind::*;
    match kind {
        Goal { .. } => &[Slot::Side(Side::Condition), Slot::Side(Side::Action)],
        Group { .. } | Priority { .. } | WeightedChoice { .. } => &[Slot::Nth(usize::MAX)],
        Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => &[Slot::Only],
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => &[],
    }
}

pub fn state_kind_name(kind: StateKind) -> &'static str {
    match kind {
        StateKind::Plain => "State",
        StateKind::Parallel => "Parallel state",
        StateKind::Final => "Final state",
        StateKind::Failure => "Failure state",
        StateKind::ShallowHistory => "History",
        StateKind::DeepHistory => "Deep history",
    }
}
