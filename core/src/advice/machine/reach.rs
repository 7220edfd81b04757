//! Which states can be entered, and which can be left. Both err towards yes.

use super::{Live, Outline};
use crate::project::StateKind;

/// Whether each state can ever be active, or a history ever be followed.
pub(super) fn reachable(outline: &Outline<'_>, live: &[Vec<Live<'_>>]) -> Vec<bool> {
    let flags = vec![false; outline.states.len()];
    let (reached, started, restored) = (flags.clone(), flags.clone(), flags);
    let mut reach = Reach { outline, live, reached, started, restored, pending: outline.starts(None) };
    while let Some(target) = reach.pending.pop() {
        reach.enter(target);
    }
    reach.reached
}

struct Reach<'a, 'p> {
    outline: &'a Outline<'p>,
    live: &'a [Vec<Live<'p>>],
    reached: Vec<bool>,
    /// It has been a target, so its inside has been started in the usual way.
    started: Vec<bool>,
    /// A history can bring back any child of it that has been active.
    restored: Vec<bool>,
    /// States that are entered as targets.
    pending: Vec<usize>,
}

impl Reach<'_, '_> {
    fn enter(&mut self, target: usize) {
        let outline = self.outline;
        if std::mem::replace(&mut self.started[target], true) {
            return;
        }
        self.pending.extend(outline.starts(Some(target)));
        if outline.kind(target).is_history() {
            self.restore(outline.parents[target]);
        }
        for state in outline.outwards(target) {
            if std::mem::replace(&mut self.reached[state], true) {
                break;
            }
            self.pending.extend(self.live[state].iter().flat_map(|each| outline.numbers(&each.transition.targets)));
            if outline.parents[state].is_some_and(|parent| self.restored[parent]) {
                self.pending.push(state);
            }
            if outline.kind(state) == StateKind::Parallel {
                self.pending.extend(outline.children(Some(state)));
            }
        }
    }

    fn restore(&mut self, parent: Option<usize>) {
        // The machine as a whole is never left, so a history among its outermost states has no record.
        if parent.is_some_and(|parent| !std::mem::replace(&mut self.restored[parent], true)) {
            self.pending.extend(self.outline.children(parent).filter(|&child| self.reached[child]));
        }
    }
}

/// Whether a transition can take each state out of the active ones.
pub(super) fn can_be_left(outline: &Outline<'_>, live: &[Vec<Live<'_>>], reached: &[bool]) -> Vec<bool> {
    let mut left = vec![false; outline.states.len()];
    for source in (0..left.len()).filter(|&source| reached[source]) {
        for transition in live[source].iter().map(|each| each.transition).filter(|each| !each.targets.is_empty()) {
            let domain = outline.domain(source, transition);
            let exited = outline.outwards(source).take_while(|&state| Some(state) != domain);
            // Leaving a parallel state leaves the other regions too.
            match exited.filter(|&state| outline.kind(state) == StateKind::Parallel).last() {
                Some(parallel) => left[parallel] = true,
                None if outline.is_innermost(source) && transition.targets == [outline.states[source].id] => {}
                None => left[source] = true,
            }
        }
    }
    for state in 0..left.len() {
        left[state] |= outline.parents[state].is_some_and(|parent| left[parent]);
    }
    left
}
