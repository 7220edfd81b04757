//! The shape of a state machine, worked out once for every engine.

use crate::definition::{Behaviour, StateIx, StateKind, Transition, Trigger};
use crate::portable::conflicts::{Reach, Span};

#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The last state inside each state, or the state itself.
    pub last: Vec<StateIx>,
    /// The states directly inside each, leaving out history states.
    pub children: Vec<Vec<StateIx>>,
    pub histories: Vec<Vec<StateIx>>,
    /// Each state's own transitions, in order.
    pub transitions: Vec<Vec<u32>>,
    /// The state whose inside each transition leaves, unless it has no target.
    pub domains: Vec<Option<StateIx>>,
    /// The most innermost states that can be active at once.
    pub width: usize,
    /// The same for the inside of each state.
    widths: Vec<usize>,
    has_eventless: bool,
}

impl Chart {
    /// The states must be in document order.
    pub fn of(machine: &Behaviour) -> Self {
        let states = &machine.states;
        let empty = vec![Vec::new(); states.len()];
        let mut chart = Self {
            last: (0..states.len() as u32).collect(),
            children: empty.clone(),
            histories: empty.clone(),
            transitions: empty,
            ..Self::default()
        };
        for (index, state) in states.iter().enumerate().skip(1) {
            let lists = if state.kind.is_history() { &mut chart.histories } else { &mut chart.children };
            lists[state.parent as usize].push(index as u32);
        }
        let mut widths = vec![1; states.len()];
        for (index, state) in states.iter().enumerate().rev() {
            let inner = chart.children[index].iter().map(|&child| widths[child as usize]);
            let width = if state.kind == StateKind::Parallel { inner.sum() } else { inner.max().unwrap_or(1) };
            widths[index] = width.max(1);
            chart.last[state.parent as usize] = chart.last[state.parent as usize].max(chart.last[index]);
        }
        (chart.width, chart.widths) = (widths.first().copied().unwrap_or(0), widths);
        for (index, transition) in machine.transitions.iter().enumerate() {
            chart.transitions[transition.source as usize].push(index as u32);
            chart.domains.push(chart.domain(machine, transition));
        }
        chart.has_eventless = machine.transitions.iter().any(|transition| transition.trigger == Trigger::None);
        chart
    }

    /// Whether a transition can apply after a state's body has ended that did not before, raised events aside.
    pub fn unsettles(&self, machine: &Behaviour, state: StateIx) -> bool {
        let awaits = |&index: &u32| matches!(machine.transitions[index as usize].trigger, Trigger::BodyEnded(_));
        self.has_eventless || self.transitions[state as usize].iter().any(awaits)
    }

    /// Whether a transition of a state, or of one inside it, leaves it.
    pub fn leaves_itself(&self, state: StateIx) -> bool {
        let inside = self.transitions[state as usize..=self.last[state as usize] as usize].iter().flatten();
        inside.filter_map(|&transition| self.domains[transition as usize]).any(|domain| !self.holds(state, domain))
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn holds(&self, outer: StateIx, inner: StateIx) -> bool {
        outer <= inner && inner <= self.last[outer as usize]
    }

    /// The state directly inside `outer` on the way to the first of the targets that lie inside it.
    pub fn child_towards(&self, machine: &Behaviour, outer: StateIx, targets: &[StateIx]) -> Option<StateIx> {
        let mut state = *targets.iter().find(|&&target| target != outer && self.holds(outer, target))?;
        while machine.states[state as usize].parent != outer {
            state = machine.states[state as usize].parent;
        }
        Some(state)
    }

    /// A place for each state below `width`, so that innermost states that are active at once are in order.
    pub fn places(&self, machine: &Behaviour) -> Vec<usize> {
        let mut places = vec![0; machine.states.len()];
        for (index, state) in machine.states.iter().enumerate() {
            let mut place = places[index];
            for &child in &self.children[index] {
                places[child as usize] = place;
                place += if state.kind == StateKind::Parallel { self.widths[child as usize] } else { 0 };
            }
        }
        places
    }

    pub fn span(&self, state: StateIx) -> Span {
        (state, self.last[state as usize])
    }

    pub(crate) fn reach(&self, machine: &Behaviour, transition: u32) -> Reach {
        let source = self.span(machine.transitions[transition as usize].source);
        Reach { source, domain: self.domains[transition as usize].map(|domain| self.span(domain)) }
    }

    /// A history target counts as itself, so that no state is entered while it is active.
    fn domain(&self, machine: &Behaviour, transition: &Transition) -> Option<StateIx> {
        transition.targets.first()?;
        let encloses = |state: StateIx| {
            machine.states[state as usize].kind == StateKind::Plain
                && transition.targets.iter().all(|&target| target != state && self.holds(state, target))
        };
        let parent = |state: StateIx| machine.states[state as usize].parent;
        let mut domain = if transition.internal { transition.source } else { parent(transition.source) };
        while domain != 0 && !encloses(domain) {
            domain = parent(domain);
        }
        Some(domain)
    }
}
