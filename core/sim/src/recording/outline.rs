//! A program as a recording refers to it: its parts by call site, and what lies above each.

use std::hash::BuildHasher;

use ethogram_compiler::compile::Compiled;
use ethogram_compiler::source_map::{BehaviourMap, NodeSource};
use ethogram_model::project::Id;
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{Behaviour, BehaviourKind, Definition, NodeIx, NodeKind, StateIx, Task};
use ethogram_runtime::internal::{Chart, call_path, key_of};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::phrase::Phrases;

/// A node, state or transition at one call site. It is the same after an edit that keeps the part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartSite {
    pub path: u64,
    key: u64,
}

impl PartSite {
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

struct BehaviourOutline {
    pieces: FxHashMap<u64, Piece>,
    /// The node, or the state whose body it is.
    node_parents: Vec<Option<Piece>>,
    chart: Chart,
    /// The copies of each drive or program that a delegation or a goal has.
    copies: FxHashMap<Id, Vec<NodeIx>>,
}

pub struct ProgramOutline {
    compiled: Compiled,
    behaviours: Vec<BehaviourOutline>,
    /// For each call path, the behaviour that runs there and the node that calls it.
    calls: FxHashMap<u64, (usize, Option<PartSite>)>,
    /// Callers come before what they call.
    paths: Vec<u64>,
}

impl ProgramOutline {
    pub fn new(compiled: Compiled) -> Self {
        let behaviours = &compiled.program.definition().behaviours;
        let (mut calls, mut paths, mut pending) = (FxHashMap::default(), Vec::new(), vec![(0, 0, None)]);
        while let Some((path, index, caller)) = pending.pop() {
            calls.insert(path, (index, caller));
            paths.push(path);
            for node in behaviours[index].nodes.iter().rev() {
                if let NodeKind::Call { behaviour, .. } = node.kind {
                    let caller = PartSite::new(path, &node.id);
                    pending.push((call_path(path, key_of(&node.id)), behaviour as usize, Some(caller)));
                }
            }
        }
        let maps = &compiled.source_map.behaviours;
        let outlines =
            behaviours.iter().enumerate().map(|(index, it)| BehaviourOutline::of(it, maps.get(index))).collect();
        Self { compiled, behaviours: outlines, calls, paths }
    }

    pub fn compiled(&self) -> &Compiled {
        &self.compiled
    }

    pub fn program(&self) -> &Program {
        &self.compiled.program
    }

    pub fn definition(&self) -> &Definition {
        self.program().definition()
    }

    pub fn behaviour_at(&self, path: u64) -> Option<&Behaviour> {
        self.calls.get(&path).map(|call| &self.definition().behaviours[call.0])
    }

    pub fn locate(&self, site: PartSite) -> Option<Located<'_>> {
        let index = self.calls.get(&site.path)?.0;
        let piece = *self.behaviours[index].pieces.get(&site.key)?;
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
            let site = PartSite::new(root.path, part.as_str());
            let copies = self.behaviours[root.index].copies.get(&part).into_iter().flatten();
            self.locate(site).into_iter().chain(copies.map(move |&node| root.beside(Piece::Node(node))))
        })
    }

    /// A behaviour's first node at each of its call sites. A machine need not have one.
    pub fn roots_of(&self, behaviour: Id) -> impl Iterator<Item = Located<'_>> {
        let root = |&path: &u64| Located { outline: self, index: self.calls[&path].0, path, piece: Piece::Node(0) };
        self.paths.iter().map(root).filter(move |root| root.source_map().is_some_and(|map| map.id == behaviour))
    }
}

impl BehaviourOutline {
    fn of(behaviour: &Behaviour, map: Option<&BehaviourMap>) -> Self {
        let nodes = behaviour.nodes.iter().zip(0..).map(|(node, index)| (&node.id, Piece::Node(index)));
        let states = behaviour.states.iter().zip(0..).skip(1).map(|(state, index)| (&state.id, Piece::State(index)));
        let transitions = behaviour.transitions.iter().zip(0..).map(|(it, index)| (&it.id, Piece::Transition(index)));
        let pieces =
            nodes.chain(states).chain(transitions).map(|(id, piece)| (PartSite::new(0, id).key, piece)).collect();
        let mut node_parents = vec![None; behaviour.nodes.len()];
        for (node, index) in behaviour.nodes.iter().zip(0..) {
            node.kind.children().into_iter().for_each(|child| node_parents[child as usize] = Some(Piece::Node(index)));
        }
        for (state, index) in behaviour.states.iter().zip(0..) {
            state.body.into_iter().for_each(|body| node_parents[body as usize] = Some(Piece::State(index)));
        }
        let mut copies: FxHashMap<Id, Vec<NodeIx>> = FxHashMap::default();
        for (source, index) in map.iter().flat_map(|map| &map.nodes).zip(0..) {
            if let NodeSource::Copy(card) = *source {
                copies.entry(card).or_default().push(index);
            }
        }
        Self { pieces, node_parents, chart: Chart::of(behaviour), copies }
    }
}

/// A site, found in its program.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    outline: &'a ProgramOutline,
    index: usize,
    pub path: u64,
    pub piece: Piece,
}

impl<'a> Located<'a> {
    pub fn behaviour(self) -> &'a Behaviour {
        &self.outline.definition().behaviours[self.index]
    }

    /// That of its behaviour.
    pub fn source_map(self) -> Option<&'a BehaviourMap> {
        self.outline.compiled.source_map.behaviours.get(self.index)
    }

    /// For the expressions of its behaviour. Things go by their numbers.
    pub(crate) fn phrases(self) -> Phrases<'a> {
        Phrases {
            definition: self.outline.definition(),
            behaviour: self.behaviour(),
            source_map: self.source_map(),
            journal: None,
        }
    }

    pub fn chart(self) -> &'a Chart {
        &self.outline.behaviours[self.index].chart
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

    pub fn site(self) -> PartSite {
        PartSite::new(self.path, self.id())
    }

    /// The ids of its behaviour and of itself in the project. A body counts as its state, and a plan as its drive.
    pub fn ids(self) -> Option<(Id, Id)> {
        let map = self.source_map()?;
        let part = match self.piece {
            Piece::Node(node) => map.nodes.get(node as usize)?.part()?,
            Piece::State(state) => (*map.states.get(state as usize)?)?,
            Piece::Transition(transition) => *map.transitions.get(transition as usize)?,
        };
        Some((map.id, part))
    }

    pub fn is_body(self) -> bool {
        let Piece::Node(node) = self.piece else { return false };
        matches!(self.source_map().and_then(|map| map.nodes.get(node as usize)), Some(NodeSource::Body(_)))
    }

    /// Whether its name says what the agent is doing, as that of a group or a timer does not.
    pub fn is_telling(self) -> bool {
        use NodeKind::*;
        self.kind().is_none_or(|kind| match kind {
            Goal { .. } | Action(_) | Call { .. } => true,
            Task(task) => task.aim().is_some(),
            Condition(_) | Group { .. } | Priority(_) | WeightedChoice(_) | Not(_) | Set(..) | Send(_) => false,
            Wait { .. } | Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => false,
        })
    }

    /// Whether it is a node that picks one of its children to run.
    pub fn chooses(self) -> bool {
        use NodeKind::*;
        self.kind().is_some_and(|kind| match kind {
            Priority(_) | WeightedChoice(_) => true,
            Condition(_) | Action(_) | Goal { .. } | Group { .. } | Call { .. } | Task(_) | Not(_) | Set(..) => false,
            Send(_) | Wait { .. } | Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => false,
        })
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
            Piece::Node(node) if self.is_body() => {
                ethogram_compiler::words::titled(&behaviour.nodes[node as usize].name)
            }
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
                    true => format!("{name} ({})", self.phrases().transition(transition)),
                    false => name,
                }
            }
        }
    }

    /// What must be running for it to run: its parent, a transition's source, or the call of its behaviour.
    pub fn above(self) -> Option<Self> {
        let inside = match self.piece {
            Piece::Node(node) => self.outline.behaviours[self.index].node_parents[node as usize],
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
        let Some(kind) = self.kind() else { return Vec::new() };
        let &NodeKind::Call { behaviour, .. } = kind else {
            return kind.children().into_iter().map(|child| self.beside(Piece::Node(child))).collect();
        };
        let root = Self { index: behaviour as usize, path: call_path(self.path, key_of(self.id())), ..self };
        match root.behaviour().kind() {
            BehaviourKind::Machine => {
                root.chart().children[0].iter().map(|&state| root.beside(Piece::State(state))).collect()
            }
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => vec![root.beside(Piece::Node(0))],
        }
    }
}
