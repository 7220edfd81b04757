//! A program as a recording refers to it: its parts by call site, and what lies above each.

use std::hash::BuildHasher;

use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{Behaviour, Definition, NodeIx, NodeKind, Role, StateIx, Task};
use ethogram_runtime::internal::{Chart, call_path, key_of};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::project::Id;

/// A node, state or transition at one call site. It is the same after an edit that keeps the part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub path: u64,
    key: u64,
}

impl Site {
    #[inline]
    pub fn new(path: u64, id: &str) -> Self {
        Self { path, key: FxBuildHasher.hash_one(id) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Node(NodeIx),
    State(StateIx),
    Transition(u32),
}

struct Shape {
    pieces: FxHashMap<u64, Piece>,
    /// The node, or the state whose body it is.
    node_parents: Vec<Option<Piece>>,
    chart: Chart,
    /// The copies of each drive or program that a delegation or a goal has, by its key.
    copies: FxHashMap<u64, Vec<NodeIx>>,
}

pub struct Outline {
    program: Program,
    shapes: Vec<Shape>,
    /// For each call path, the behaviour that runs there and the node that calls it.
    calls: FxHashMap<u64, (usize, Option<Site>)>,
    /// Callers come before what they call.
    paths: Vec<u64>,
}

impl Outline {
    pub fn new(program: &Program) -> Self {
        let behaviours = &program.definition().behaviours;
        let (mut calls, mut paths, mut pending) = (FxHashMap::default(), Vec::new(), vec![(0, 0, None)]);
        while let Some((path, index, caller)) = pending.pop() {
            calls.insert(path, (index, caller));
            paths.push(path);
            for node in behaviours[index].nodes.iter().rev() {
                if let NodeKind::Call { behaviour, .. } = node.kind {
                    let caller = Site::new(path, &node.id);
                    pending.push((call_path(path, key_of(&node.id)), behaviour as usize, Some(caller)));
                }
            }
        }
        Self { program: program.clone(), shapes: behaviours.iter().map(Shape::of).collect(), calls, paths }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn definition(&self) -> &Definition {
        self.program.definition()
    }

    pub fn behaviour_at(&self, path: u64) -> Option<&Behaviour> {
        self.calls.get(&path).map(|call| &self.definition().behaviours[call.0])
    }

    pub fn locate(&self, site: Site) -> Option<Located<'_>> {
        let index = self.calls.get(&site.path)?.0;
        let piece = *self.shapes[index].pieces.get(&site.key)?;
        Some(Located { outline: self, index, path: site.path, piece })
    }

    /// The root of each intention table, at each call site.
    pub fn tables(&self) -> impl Iterator<Item = Located<'_>> {
        let root = |&path: &u64| Located { outline: self, index: self.calls[&path].0, path, piece: Piece::Node(0) };
        self.paths.iter().map(root).filter(|root| root.behaviour().table.is_some())
    }

    /// A part of the project, at each call site of its behaviour.
    pub fn find(&self, behaviour: Id, part: Id) -> impl Iterator<Item = Located<'_>> {
        self.roots_of(behaviour).flat_map(move |root| {
            let site = Site::new(root.path, part.as_str());
            let copies = self.shapes[root.index].copies.get(&site.key).into_iter().flatten();
            self.locate(site).into_iter().chain(copies.map(move |&node| root.beside(Piece::Node(node))))
        })
    }

    /// A behaviour's first node at each of its call sites. A machine need not have one.
    pub fn roots_of(&self, behaviour: Id) -> impl Iterator<Item = Located<'_>> {
        let root = |&path: &u64| Located { outline: self, index: self.calls[&path].0, path, piece: Piece::Node(0) };
        self.paths.iter().map(root).filter(move |root| root.behaviour().id == behaviour.as_str())
    }
}

impl Shape {
    fn of(behaviour: &Behaviour) -> Self {
        let nodes = behaviour.nodes.iter().zip(0..).map(|(node, index)| (&node.id, Piece::Node(index)));
        let states = behaviour.states.iter().zip(0..).skip(1).map(|(state, index)| (&state.id, Piece::State(index)));
        let transitions = behaviour.transitions.iter().zip(0..).map(|(it, index)| (&it.id, Piece::Transition(index)));
        let pieces = nodes.chain(states).chain(transitions).map(|(id, piece)| (Site::new(0, id).key, piece)).collect();
        let mut node_parents = vec![None; behaviour.nodes.len()];
        for (node, index) in behaviour.nodes.iter().zip(0..) {
            node.kind.children().into_iter().for_each(|child| node_parents[child as usize] = Some(Piece::Node(index)));
        }
        for (state, index) in behaviour.states.iter().zip(0..) {
            state.body.into_iter().for_each(|body| node_parents[body as usize] = Some(Piece::State(index)));
        }
        let mut copies: FxHashMap<u64, Vec<NodeIx>> = FxHashMap::default();
        for (node, index) in behaviour.nodes.iter().zip(0..).filter(|(node, _)| !node.id.contains('/')) {
            let is_generated = |parent| matches!(parent, Piece::Node(parent) if behaviour.task(parent).is_some_and(|it| matches!(it.role, Role::Generator { .. })));
            if let Some((card, _)) =
                node.id.split_once('@').filter(|_| !node_parents[index as usize].is_some_and(is_generated))
            {
                copies.entry(Site::new(0, card).key).or_default().push(index);
            }
        }
        Self { pieces, node_parents, chart: Chart::of(behaviour), copies }
    }
}

/// A site, found in its program.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    outline: &'a Outline,
    index: usize,
    pub path: u64,
    pub piece: Piece,
}

impl<'a> Located<'a> {
    pub fn behaviour(self) -> &'a Behaviour {
        &self.outline.definition().behaviours[self.index]
    }

    pub fn chart(self) -> &'a Chart {
        &self.outline.shapes[self.index].chart
    }

    /// Another part at the same call site.
    pub fn beside(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    pub fn id(self) -> &'a str {
        match self.piece {
            Piece::Node(node) => &self.behaviour().nodes[node as usize].id,
            Piece::State(state) => &self.behaviour().states[state as usize].id,
            Piece::Transition(transition) => &self.behaviour().transitions[transition as usize].id,
        }
    }

    pub fn site(self) -> Site {
        Site::new(self.path, self.id())
    }

    /// The ids of its behaviour and of itself in the project. A body counts as its state, and a plan as its drive.
    pub fn ids(self) -> Option<(Id, Id)> {
        Some((Id::parse(&self.behaviour().id)?, Id::parse(self.id().split(['/', '@']).next()?)?))
    }

    pub fn is_body(self) -> bool {
        matches!(self.piece, Piece::Node(_)) && self.behaviour().is_machine()
    }

    /// Whether its name says what the agent is doing, as that of a group or a timer does not.
    pub fn is_telling(self) -> bool {
        matches!(self.kind(), None | Some(NodeKind::Goal { .. } | NodeKind::Action(_) | NodeKind::Call { .. }))
            || self.task().is_some_and(|task| task.aim().is_some())
    }

    pub fn task(self) -> Option<&'a Task> {
        self.kind()?.task()
    }

    pub fn is_action(self) -> bool {
        matches!(self.kind(), Some(NodeKind::Action(_)))
    }

    pub fn kind(self) -> Option<&'a NodeKind> {
        if let Piece::Node(node) = self.piece { Some(&self.behaviour().nodes[node as usize].kind) } else { None }
    }

    /// A transition is "Patrol → Chase", and then what it waits for if another goes the same way.
    pub fn name(self) -> String {
        let behaviour = self.behaviour();
        let state = |state: &StateIx| behaviour.states[*state as usize].name.as_str();
        match self.piece {
            Piece::Node(node) if self.is_body() => crate::words::titled(&behaviour.nodes[node as usize].name),
            Piece::Node(node) => behaviour.nodes[node as usize].name.clone(),
            Piece::State(index) => state(&index).to_owned(),
            Piece::Transition(index) => {
                let transition = &behaviour.transitions[index as usize];
                let targets: Vec<&str> = transition.targets.iter().map(state).collect();
                let source = state(&transition.source);
                let name =
                    format!("{source} → {}", if targets.is_empty() { "stay".into() } else { targets.join(", ") });
                let mut others =
                    self.chart().transitions[transition.source as usize].iter().filter(|&&other| other != index);
                match others.any(|&other| behaviour.transitions[other as usize].targets == transition.targets) {
                    true => format!(
                        "{name} ({})",
                        crate::why::transition_words(self.outline.definition(), behaviour, transition)
                    ),
                    false => name,
                }
            }
        }
    }

    /// What must be running for it to run: its parent, a transition's source, or the call of its behaviour.
    pub fn above(self) -> Option<Self> {
        let inside = match self.piece {
            Piece::Node(node) => self.outline.shapes[self.index].node_parents[node as usize],
            Piece::State(state) => Some(Piece::State(self.behaviour().states[state as usize].parent)),
            Piece::Transition(index) => Some(Piece::State(self.behaviour().transitions[index as usize].source)),
        };
        match inside.filter(|&piece| piece != Piece::State(0)) {
            Some(piece) => Some(self.beside(piece)),
            None => self.outline.locate(self.outline.calls.get(&self.path)?.1?),
        }
    }

    /// Itself, and then each part above it.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |part| part.above())
    }

    /// A state's body.
    pub fn body(self) -> Option<Self> {
        let Piece::State(state) = self.piece else { return None };
        self.behaviour().states[state as usize].body.map(|body| self.beside(Piece::Node(body)))
    }

    /// A node's children. For a call, the root or the outermost states of what it calls.
    pub fn children(self) -> Vec<Self> {
        match self.kind() {
            Some(&NodeKind::Call { behaviour, .. }) => {
                let root = Self { index: behaviour as usize, path: call_path(self.path, key_of(self.id())), ..self };
                if root.behaviour().is_machine() {
                    root.chart().children[0].iter().map(|&state| root.beside(Piece::State(state))).collect()
                } else {
                    vec![root.beside(Piece::Node(0))]
                }
            }
            Some(kind) => kind.children().into_iter().map(|child| self.beside(Piece::Node(child))).collect(),
            None => Vec::new(),
        }
    }
}
