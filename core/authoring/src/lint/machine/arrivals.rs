//! The innermost states that a transition can lead to.

use ethogram_model::project::{StateKind, Step, Transition};

use super::Hierarchy;

/// The most regions, or states that a history may restore, that are followed from one transition.
const MOST_FOLLOWED: usize = 16;

/// A history brings back `state` only if that was active when `holder` was last left.
#[derive(Clone, Copy)]
pub(super) struct Restoring {
    pub holder: usize,
    pub state: usize,
}

pub(super) struct Arrival<'p> {
    pub state: usize,
    /// The steps that run on the way.
    pub blocks: Vec<&'p [Step]>,
    pub restores: Option<Restoring>,
    /// Outermost first.
    entered: Vec<usize>,
}

/// `from` is the innermost active state, and `source` is the transition's own.
pub(super) fn arrivals<'p>(
    hierarchy: &Hierarchy<'p>,
    reached: &[bool],
    from: usize,
    source: usize,
    transition: &'p Transition,
) -> Vec<Arrival<'p>> {
    if transition.targets.is_empty() {
        return vec![Arrival { state: from, blocks: vec![&transition.steps], restores: None, entered: Vec::new() }];
    }
    let domain = hierarchy.domain(source, transition);
    let within = |state: usize| hierarchy.outwards(state).take_while(move |&each| Some(each) != domain);
    let mut pending = Vec::from_iter(hierarchy.numbers(&transition.targets).into_iter().map(|target| (target, None)));
    let mut arrivals = Vec::new();
    while let Some((target, restores)) = pending.pop().filter(|_| arrivals.len() < MOST_FOLLOWED) {
        let holder = hierarchy.parents[target].filter(|_| hierarchy.kind(target).is_history());
        if hierarchy.is_innermost(target) {
            let mut entered = Vec::from_iter(within(target));
            entered.reverse();
            let mut blocks = Vec::from_iter(within(from).map(|left| &hierarchy.states[left].exit[..]));
            blocks.push(&transition.steps);
            let states = with_other_regions(hierarchy, &entered, transition).into_iter().map(|it| hierarchy.states[it]);
            blocks.extend(states.flat_map(|state| [&state.entry[..], &state.initial_steps[..]]));
            arrivals.push(Arrival { state: target, blocks, restores, entered });
        } else if let Some(holder) = holder.filter(|&holder| within(target).any(|entered| entered == holder)) {
            let is_deep = hierarchy.kind(target) == StateKind::DeepHistory;
            let is_kept = |&state: &usize| match is_deep {
                true => hierarchy.is_innermost(state),
                false => hierarchy.parents[state] == Some(holder) && !hierarchy.kind(state).is_history(),
            };
            let kept = (holder + 1..=hierarchy.last[holder]).filter(|&state| reached[state]).filter(is_kept);
            pending.extend(kept.take(MOST_FOLLOWED).map(|state| (state, Some(Restoring { holder, state }))));
        } else {
            // It only ever leads inwards, even where a start is wrong, so this ends.
            let is_inside = |outer: usize, start: usize| start != outer && hierarchy.holds(outer, start);
            let leads_on = |&start: &usize| match hierarchy.kind(target).is_history() {
                true => !hierarchy.kind(start).is_history() && holder.is_none_or(|holder| is_inside(holder, start)),
                false => is_inside(target, start),
            };
            let starts = hierarchy.starts(Some(target)).into_iter().filter(leads_on);
            pending.extend(starts.take(MOST_FOLLOWED).map(|start| (start, restores)));
        }
    }
    arrivals
}

/// The states that are entered, and those that are sure to be entered beside them, in document order.
fn with_other_regions(hierarchy: &Hierarchy<'_>, entered: &[usize], transition: &Transition) -> Vec<usize> {
    let is_parallel = |state: usize| hierarchy.kind(state) == StateKind::Parallel;
    let targets = hierarchy.numbers(&transition.targets);
    // Only the way to a single target is followed, and a history may lead anywhere.
    let is_known = matches!(targets[..], [only] if !hierarchy.kind(only).is_history());
    let parallels = entered.iter().filter(|&&state| is_parallel(state));
    let regions = parallels.flat_map(|&state| hierarchy.children(Some(state)));
    let mut pending = Vec::from_iter(regions.filter(|region| !entered.contains(region)).take(MOST_FOLLOWED));
    let mut all = entered.to_vec();
    while let Some(state) = pending.pop().filter(|_| all.len() < entered.len() + MOST_FOLLOWED) {
        all.push(state);
        let is_child = |&start: &usize| hierarchy.parents[start] == Some(state) && !hierarchy.kind(start).is_history();
        if is_known {
            pending.extend(hierarchy.starts(Some(state)).into_iter().filter(is_child).take(MOST_FOLLOWED));
        }
    }
    all.sort_unstable();
    all
}

impl Arrival<'_> {
    /// The states whose inside it finishes, the inner one first.
    pub fn finished(&self, hierarchy: &Hierarchy<'_>) -> Vec<usize> {
        let is_final = |&state: &usize| hierarchy.kind(state).is_final();
        let Some(parent) = self.entered.last().copied().filter(is_final).and_then(|state| hierarchy.parents[state])
        else {
            return Vec::new();
        };
        let ends_at_once = |region: usize| region == parent || hierarchy.starts(Some(region)).iter().any(is_final);
        let all_regions_end = |&outer: &usize| {
            hierarchy.kind(outer) == StateKind::Parallel
                && self.entered.contains(&outer)
                && hierarchy.children(Some(outer)).all(ends_at_once)
        };
        [parent].into_iter().chain(hierarchy.parents[parent].filter(all_regions_end)).collect()
    }
}
