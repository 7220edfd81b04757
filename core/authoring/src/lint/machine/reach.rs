//! Which states can be entered, and which can be left. Both err towards yes.

use std::collections::HashSet;

use ethogram_model::project::StateKind;

use super::{Hierarchy, Live};

/// Whether each state can ever be active, or a history ever be followed.
pub(super) fn reachable(hierarchy: &Hierarchy<'_>, live: &[Vec<Live<'_>>]) -> Vec<bool> {
    let reached = vec![false; hierarchy.states.len()];
    let started = reached.clone();
    let mut reach =
        Reach { hierarchy, live, reached, started, restored: HashSet::new(), pending: hierarchy.starts(None) };
    while let Some(target) = reach.pending.pop() {
        reach.enter(target);
    }
    reach.reached
}

struct Reach<'a, 'p> {
    hierarchy: &'a Hierarchy<'p>,
    live: &'a [Vec<Live<'p>>],
    reached: Vec<bool>,
    /// It has been a target, so its inside has been started in the usual way.
    started: Vec<bool>,
    /// The states of which a history can bring back any child that has been active. `None` is the whole machine.
    restored: HashSet<Option<usize>>,
    /// States that are entered as targets.
    pending: Vec<usize>,
}

impl Reach<'_, '_> {
    fn enter(&mut self, target: usize) {
        let hierarchy = self.hierarchy;
        if std::mem::replace(&mut self.started[target], true) {
            return;
        }
        self.pending.extend(hierarchy.starts(Some(target)));
        if hierarchy.kind(target).is_history() {
            self.restore(hierarchy.parents[target]);
        }
        for state in hierarchy.outwards(target) {
            if std::mem::replace(&mut self.reached[state], true) {
                break;
            }
            self.pending.extend(self.live[state].iter().flat_map(|each| hierarchy.numbers(&each.transition.targets)));
            if self.restored.contains(&hierarchy.parents[state]) {
                self.pending.push(state);
            }
            if hierarchy.kind(state) == StateKind::Parallel {
                self.pending.extend(hierarchy.children(Some(state)));
            }
        }
    }

    fn restore(&mut self, parent: Option<usize>) {
        // A history among the outermost states has a record too, once a caller has stopped the machine.
        if self.restored.insert(parent) {
            self.pending.extend(self.hierarchy.children(parent).filter(|&child| self.reached[child]));
        }
    }
}

/// Whether a transition can take each state out of the active ones.
pub(super) fn can_be_left(hierarchy: &Hierarchy<'_>, live: &[Vec<Live<'_>>], reached: &[bool]) -> Vec<bool> {
    let mut left = vec![false; hierarchy.states.len()];
    for source in (0..left.len()).filter(|&source| reached[source]) {
        for transition in live[source].iter().map(|each| each.transition).filter(|each| !each.targets.is_empty()) {
            let domain = hierarchy.domain(source, transition);
            let exited = hierarchy.outwards(source).take_while(|&state| Some(state) != domain);
            // Leaving a parallel state leaves the other regions too.
            match exited.filter(|&state| hierarchy.kind(state) == StateKind::Parallel).last() {
                Some(parallel) => left[parallel] = true,
                None if hierarchy.is_innermost(source) && transition.targets == [hierarchy.states[source].id] => {}
                None => left[source] = true,
            }
        }
    }
    for state in 0..left.len() {
        left[state] |= hierarchy.parents[state].is_some_and(|parent| left[parent]);
    }
    left
}
