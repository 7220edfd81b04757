//! A machine's states, numbered in document order.

use std::collections::HashMap;

use ethogram_compiler::words::Words;
use ethogram_model::project::{Id, Machine, State, StateKind, Transition};

pub(super) struct Hierarchy<'p> {
    pub machine: &'p Machine,
    pub states: Vec<&'p State>,
    pub parents: Vec<Option<usize>>,
    /// The last state inside each, or the state itself.
    pub last: Vec<usize>,
    numbers: HashMap<Id, usize>,
}

impl<'p> Hierarchy<'p> {
    /// The machine has no cycles.
    pub fn of(machine: &'p Machine) -> Self {
        let ((states, parents, last), numbers) = (Default::default(), HashMap::with_capacity(machine.states.len()));
        let mut hierarchy = Self { machine, states, parents, last, numbers };
        let mut pending = Vec::from_iter(machine.top.iter().rev().map(|&id| (id, None)));
        while let Some((id, parent)) = pending.pop() {
            let (Some(state), number) = (machine.states.get(&id), hierarchy.states.len()) else { continue };
            hierarchy.numbers.insert(id, number);
            hierarchy.states.push(state);
            hierarchy.parents.push(parent);
            hierarchy.last.push(number);
            pending.extend(state.children.iter().rev().map(|&child| (child, Some(number))));
        }
        for (number, parent) in hierarchy.parents.iter().enumerate().rev() {
            parent
                .iter()
                .for_each(|&parent| hierarchy.last[parent] = hierarchy.last[parent].max(hierarchy.last[number]));
        }
        hierarchy
    }

    pub fn numbers(&self, ids: &[Id]) -> Vec<usize> {
        ids.iter().filter_map(|id| self.numbers.get(id).copied()).collect()
    }

    pub fn kind(&self, state: usize) -> StateKind {
        self.states[state].kind
    }

    /// "Patrol → Chase (on alarm)", with its number if another of the state's transitions reads the same.
    pub fn label(&self, words: Words<'_, '_>, source: &State, transition: &Transition) -> String {
        let describe = |transition: &Transition| match self.numbers(&transition.targets).first() {
            Some(&target) => {
                format!("{} → {} ({})", source.name, self.states[target].name, words.transition(transition))
            }
            None => format!("{}, {}", source.name, words.transition(transition)),
        };
        let is_twin = |other: &Transition| {
            other.id != transition.id
                && (&other.targets, &other.trigger, &other.when)
                    == (&transition.targets, &transition.trigger, &transition.when)
        };
        match source.transitions.iter().position(|each| each.id == transition.id) {
            Some(place) if source.transitions.iter().any(is_twin) => {
                format!("{}, number {}", describe(transition), place + 1)
            }
            _ => describe(transition),
        }
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..=self.last[outer]).contains(&inner)
    }

    /// A state, and then those around it from the inside out.
    pub fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.parents[state])
    }

    /// The states directly inside one, or the outermost ones, leaving out histories.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let ids = parent.map_or(&self.machine.top, |parent| &self.states[parent].children);
        ids.iter().filter_map(|id| self.numbers.get(id).copied()).filter(|&child| !self.kind(child).is_history())
    }

    pub fn is_innermost(&self, state: usize) -> bool {
        !self.kind(state).is_history() && self.children(Some(state)).next().is_none()
    }

    /// Where the inside of a state or of the machine starts, or where a history leads before it has a record.
    pub fn starts(&self, state: Option<usize>) -> Vec<usize> {
        let named = self.numbers(state.map_or(&self.machine.initial, |state| &self.states[state].initial));
        let holder =
            state.and_then(|state| if self.kind(state).is_history() { self.parents[state] } else { Some(state) });
        let is_parallel = holder.is_some_and(|holder| self.kind(holder) == StateKind::Parallel);
        if named.is_empty() {
            self.children(holder).take(if is_parallel { usize::MAX } else { 1 }).collect()
        } else {
            named
        }
    }

    /// The state whose inside a transition with targets leaves. With none, it is the whole machine.
    pub fn domain(&self, source: usize, transition: &Transition) -> Option<usize> {
        let targets = self.numbers(&transition.targets);
        let encloses = |&state: &usize| {
            self.kind(state) == StateKind::Plain
                && targets.iter().all(|&target| target != state && self.holds(state, target))
        };
        self.outwards(source).skip(usize::from(!transition.internal)).find(encloses)
    }
}
