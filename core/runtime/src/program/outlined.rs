//! Derives a program's [`Outline`]. Saves hold its seats and forms, so what goes into them must never change.

use std::collections::{BTreeSet, HashMap};

use crate::definition::shape::{shape_of, shape_of_task};
use crate::definition::words::words_of;
use crate::definition::{
    Behaviour, Definition, EventId, Expr, NodeIx, NodeKind, Op, Order, Recipient, Sending, StateIx, StateKind, Step,
    Trigger,
};
use crate::plan::arbiter::ArbiterLayout;
use crate::plan::chart::Chart;
use crate::plan::traits::{BehaviourTraits, Traits};
use crate::portable::outline::*;
use crate::portable::save::{key_of, stir};

/// What a piece stands for in its behaviour.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// With the node above it, and its place among that one's children.
    Node(NodeIx, Option<(NodeIx, usize)>),
    State(StateIx),
    Transition(u32),
    Wording,
}

/// What an [`Outline`] borrows from.
#[derive(Debug)]
pub struct Outlined {
    behaviour: u64,
    shape: u64,
    layout: u64,
    pieces: Vec<Piece>,
    pub(crate) origins: Vec<Origin>,
    /// An instant action has 0, so that the places are those of the program's actions.
    lasting_actions: Vec<u64>,
    mailed: Vec<u64>,
    delayed: Vec<u64>,
    variants: Vec<u64>,
    renames: Vec<[u64; 2]>,
}

impl Outlined {
    /// The definition must be valid.
    pub fn of(definition: &Definition) -> Self {
        let main = &definition.behaviours[0];
        let (pieces, origins) = pieces_of(definition);
        let shape = shape_of(definition);
        let hashed = pieces.iter().flat_map(|piece| [piece.key, piece.seat, piece.form, piece.flags.into()]);
        let actions = definition.actions.iter().map(|action| if action.lasting { key_of(&action.name) } else { 0 });
        Self {
            behaviour: key_of(&main.id),
            shape,
            layout: hashed.fold(shape, stir),
            pieces,
            origins,
            lasting_actions: actions.collect(),
            mailed: keys_sent(definition, |sending| sending.to == Recipient::Myself || sending.is_delayed()),
            delayed: keys_sent(definition, Sending::is_delayed),
            variants: main.variants.iter().map(|variant| key_of(&variant.id)).collect(),
            renames: definition.renamed.iter().map(|(former, present)| [key_of(former), key_of(present)]).collect(),
        }
    }

    /// As the shared code reads it.
    pub fn outline(&self) -> Outline<'_> {
        let Self { behaviour, shape, layout, .. } = *self;
        let Self { pieces, lasting_actions, mailed, delayed, variants, renames, .. } = self;
        Outline { behaviour, shape, layout, pieces, lasting_actions, mailed, delayed, variants, renames }
    }

    /// The most actions that can be running at once.
    pub fn most_running(&self) -> usize {
        let mut most = vec![0_usize; self.pieces.len()];
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            let mut beside = usize::from(piece.kind == PieceKind::Action);
            let mut instead = 0;
            let children = piece.children[0] as usize..piece.children[1] as usize;
            for (child, &running) in self.pieces[children.clone()].iter().zip(&most[children]) {
                use PieceKind::*;
                let is_body = piece.is_state() && child.is_node();
                if is_body || matches!(piece.kind, Together | Parallel | Drives | Drive(_) | Task(_)) {
                    beside = beside.saturating_add(running);
                } else {
                    instead = running.max(instead);
                }
            }
            most[index] = beside.saturating_add(instead);
        }
        most[0]
    }
}

fn keys_sent(definition: &Definition, is_wanted: impl Fn(&Sending) -> bool) -> Vec<u64> {
    let mut sendings = Vec::new();
    for behaviour in &definition.behaviours {
        for node in &behaviour.nodes {
            if let NodeKind::Send(sending) = &node.kind {
                sendings.push(sending);
            }
        }
        for step in behaviour.steps() {
            if let Step::Send(sending) = step {
                sendings.push(sending);
            }
        }
    }
    let wanted = sendings.into_iter().filter(|sending| is_wanted(sending));
    Vec::from_iter(BTreeSet::from_iter(wanted.map(|sending| key_of(&definition.events[sending.event.index()].name))))
}

/// Each behaviour's pieces lie together, breadth first, so every piece comes before its children.
fn pieces_of(definition: &Definition) -> (Vec<Piece>, Vec<Origin>) {
    let traits = Traits::of(definition);
    let mut pieces: Vec<Piece> = Vec::new();
    let mut origins = Vec::new();
    let mut roots = Vec::new();
    let mut calls = Vec::new();
    for (behaviour, traits) in definition.behaviours.iter().zip(&traits.behaviours) {
        let cutter = Cutter::of(definition, behaviour, traits);
        let root = if behaviour.is_machine() { Origin::State(0) } else { Origin::Node(0, None) };
        let mut next = pieces.len();
        roots.push(next as u32);
        pieces.push(cutter.piece(root, key_of(&behaviour.id)));
        origins.push(root);
        while let Some(&origin) = origins.get(next) {
            let first = pieces.len() as u32;
            for (child, seat) in cutter.children(origin, pieces[next].key) {
                pieces.push(cutter.piece(child, seat));
                origins.push(child);
            }
            pieces[next].children = [first, pieces.len() as u32];
            if let Origin::Node(node, _) = origin {
                calls.extend(behaviour.nodes[node as usize].kind.called().map(|called| (next, called as usize)));
            }
            next += 1;
        }
    }
    for (call, called) in calls {
        pieces[call].children = [roots[called], roots[called] + 1];
    }
    (pieces, origins)
}

fn flags<const N: usize>(all: [(bool, u16); N]) -> u16 {
    all.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum()
}

/// Makes the pieces of one behaviour.
struct Cutter<'a> {
    definition: &'a Definition,
    behaviour: &'a Behaviour,
    traits: &'a BehaviourTraits,
    chart: Chart,
    arbiter: Option<ArbiterLayout>,
    /// The cell of each task.
    cells: HashMap<NodeIx, usize>,
}

impl<'a> Cutter<'a> {
    fn of(definition: &'a Definition, behaviour: &'a Behaviour, traits: &'a BehaviourTraits) -> Self {
        let arbiter = ArbiterLayout::of(behaviour);
        let cells = arbiter.iter().flat_map(|arbiter| arbiter.society().cells).map(|cell| cell.node).zip(0..).collect();
        Self { definition, behaviour, traits, chart: Chart::of(behaviour), arbiter, cells }
    }

    /// Each with its seat, which follows from the key of their parent.
    fn children(&self, origin: Origin, parent: u64) -> Vec<(Origin, u64)> {
        let seat = stir(parent, 0);
        match origin {
            Origin::Node(index, _) => {
                let wording = (index == 0 && self.arbiter.is_some()).then_some((Origin::Wording, seat));
                let children = self.behaviour.nodes[index as usize].kind.children().into_iter().enumerate();
                let nodes = children.map(|(place, child)| {
                    (Origin::Node(child, Some((index, place))), stir(parent, self.is_action_side(index, child).into()))
                });
                wording.into_iter().chain(nodes).collect()
            }
            Origin::State(index) => {
                let state = &self.behaviour.states[index as usize];
                let body = state.body.map(|body| (Origin::Node(body, None), seat));
                let keeps_state = |&&transition: &&u32| match self.behaviour.transitions[transition as usize].trigger {
                    Trigger::None => false,
                    Trigger::After(_) => true,
                    Trigger::AnyEvent | Trigger::Events(_) | Trigger::BodyEnded(_) => self.traits.whole.protects,
                };
                let transitions = self.chart.transitions[index as usize].iter().filter(keeps_state);
                let transitions = transitions.map(|&transition| (Origin::Transition(transition), seat));
                let inside = &self.chart.children[index as usize];
                // Regions are all active or none is, so each goes on only among the same others.
                let regions = inside.iter().filter(|_| state.kind == StateKind::Parallel);
                let regions = regions.map(|&region| self.state(region, 0)).map(|piece| stir(piece.key, piece.form));
                let seat = stir(parent, regions.fold(0, u64::wrapping_add));
                let states = inside.iter().map(|&child| (Origin::State(child), seat));
                body.into_iter().chain(transitions).chain(states).collect()
            }
            Origin::Transition(_) | Origin::Wording => Vec::new(),
        }
    }

    fn is_action_side(&self, parent: NodeIx, child: NodeIx) -> bool {
        matches!(self.behaviour.nodes[parent as usize].kind, NodeKind::Goal { action, .. } if action == Some(child))
    }

    fn piece(&self, origin: Origin, seat: u64) -> Piece {
        match origin {
            Origin::Node(index, parent) => self.node(index, parent.map(|(parent, _)| parent), seat),
            Origin::State(index) => self.state(index, seat),
            Origin::Transition(index) => {
                let transition = &self.behaviour.transitions[index as usize];
                let is_timed = matches!(transition.trigger, Trigger::After(_));
                let hashes = [key_of(&transition.id), seat, 1 + u64::from(is_timed)];
                Piece::of(PieceKind::Transition, hashes, flags([(is_timed, IS_TIMED)]), [0; 2])
            }
            Origin::Wording => {
                let form = self.behaviour.scope.expressions.iter().map(|expr| self.wording(expr)).fold(1, stir);
                Piece::of(PieceKind::Wording, [key_of("wording"), seat, form], 0, [0; 2])
            }
        }
    }

    fn state(&self, index: StateIx, seat: u64) -> Piece {
        let state = &self.behaviour.states[index as usize];
        let kind = match state.kind {
            _ if index == 0 => PieceKind::Machine,
            StateKind::Parallel => PieceKind::Parallel,
            _ => PieceKind::State,
        };
        let hashes = [key_of(&state.id), seat, 1 + state.kind as u64];
        Piece::of(kind, hashes, flags([(state.repeat_body, REPEATS_BODY)]), [0; 2])
    }

    fn node(&self, index: NodeIx, parent: Option<NodeIx>, seat: u64) -> Piece {
        let node = &self.behaviour.nodes[index as usize];
        let traits = &self.traits.nodes[index as usize];
        let mut set = flags([
            (node.continuous.is_some(), IS_CONTINUOUS),
            (traits.round_lasts, ROUND_LASTS),
            (traits.has_marks, KEEPS_MARKS),
            (node.kind.has_lasting_marks(), MARKS_OUTLIVE),
            (parent.is_some_and(|parent| self.is_action_side(parent, index)), ON_ACTION_SIDE),
        ]);
        if let NodeKind::Group { stop_early, ends_with_first, order, .. } = node.kind {
            let is_drawn = order == Order::Drawn;
            set |= flags([
                (stop_early, STOPS_EARLY),
                (stop_early || ends_with_first, CAN_CLOSE),
                (is_drawn, RUNS_AS_DRAWN),
            ]);
        }
        let (kind, form) = self.kind_and_form(index);
        Piece::of(kind, [key_of(&node.id), seat, form], set, [0; 2])
    }

    fn kind_and_form(&self, index: NodeIx) -> (PieceKind, u64) {
        // No name of an action has a space at its end.
        let named = |kind, name| (kind, key_of(&format!("{name} ")));
        match &self.behaviour.nodes[index as usize].kind {
            NodeKind::Action(call) => (PieceKind::Action, key_of(&self.definition.actions[call.action.index()].name)),
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) => named(PieceKind::Leaf, "instant"),
            NodeKind::Wait { seconds: None, .. } => named(PieceKind::Leaf, "wait"),
            NodeKind::Wait { .. } => named(PieceKind::Leaf, "timed wait"),
            NodeKind::Goal { .. } => named(PieceKind::Goal, "goal"),
            NodeKind::Group { together: true, any, .. } => {
                named(PieceKind::Together, if *any { "any at once" } else { "all at once" })
            }
            NodeKind::Group { any, .. } => {
                named(PieceKind::InOrder, if *any { "any in order" } else { "all in order" })
            }
            NodeKind::Priority(_) => named(PieceKind::Priority, "priority"),
            NodeKind::WeightedChoice(_) => named(PieceKind::Drawing, "weighted choice"),
            NodeKind::Not(_) => named(PieceKind::Wrapper, "not"),
            NodeKind::TimeLimit { .. } => named(PieceKind::Wrapper, "time limit"),
            NodeKind::Cooldown { .. } => named(PieceKind::Wrapper, "cooldown"),
            NodeKind::Repeat { .. } => named(PieceKind::Rounds, "repeat"),
            NodeKind::ForEach(_) => named(PieceKind::Rounds, "for each"),
            NodeKind::Call { behaviour, .. } => {
                named(PieceKind::Call, &self.definition.behaviours[*behaviour as usize].id)
            }
            NodeKind::Task(_) if index == 0 => named(PieceKind::Drives, "drives"),
            NodeKind::Task(_) => self.task(index).unwrap_or((PieceKind::Leaf, 1)),
        }
    }

    fn task(&self, index: NodeIx) -> Option<(PieceKind, u64)> {
        let cells = self.arbiter.as_ref()?.society().cells;
        let first = *self.cells.get(&index)?;
        let own = &cells[first];
        let entries = (own.words[1] - own.words[0]).div_ceil(4);
        if own.parent != 0 {
            return Some((PieceKind::Task(entries), 1));
        }
        let meanings = cells[first..own.end].iter().flat_map(|cell| {
            let shape = self.behaviour.task(cell.node).map_or(0, |task| shape_of_task(self.behaviour, task));
            [cell.key, (cell.end - first) as u64, shape]
        });
        Some((PieceKind::Drive(entries), meanings.fold(1, stir)))
    }

    /// It goes by names, which binding to a game leaves as they are. A change to it only has urgencies computed again.
    fn wording(&self, expr: &Expr) -> u64 {
        let event = |id: &EventId| &self.definition.events[id.index()].name;
        key_of(&match &expr.op {
            Op::Constant(value) => format!("{:?}", words_of(self.definition, expr.ty, *value)),
            Op::Sensor(id, arguments) => format!("{} {arguments:?}", self.definition.sensors[id.index()].name),
            Op::Heard(events) => format!("{:?}", BTreeSet::from_iter(events.iter().map(event))),
            Op::Field(id, place) => format!("{} {place}", event(id)),
            Op::Sender(id) => format!("{} sender", event(id)),
            other => format!("{other:?}"),
        })
    }
}
