//! Where the difference between two versions of a behaviour can be seen.

use std::collections::BTreeSet;

use ethogram_model::project::{Behaviour, Graph, Id, Machine, State};

/// The levels of `now` that differ from `then`, the most telling first. There is none if no diagram differs.
pub fn changed_levels(then: &Behaviour, now: &Behaviour) -> Vec<Option<Id>> {
    match &now.graph {
        Graph::Machine(machine) => levels_of_machine(then, now, machine),
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {
            let differs = (&then.graph, &then.layout, &then.markup) != (&now.graph, &now.layout, &now.markup);
            differs.then_some(None).into_iter().collect()
        }
    }
}

fn levels_of_machine(then: &Behaviour, now: &Behaviour, machine: &Machine) -> Vec<Option<Id>> {
    let mut levels = Vec::new();
    let mut crossed = BTreeSet::new();
    for (own, other) in [(now, then), (then, now)] {
        let (Some(states), Some(others)) = (own.machine(), other.machine()) else { continue };
        let parents = states.parents();
        for (id, state) in &states.states {
            let twin = others.states.get(id);
            let looks = |it: &Behaviour| (it.layout.get(id).copied(), it.markup.collapsed.contains(id));
            let outside = |it: &State| State { children: Vec::new(), initial: Vec::new(), ..it.clone() };
            if twin.is_some_and(|twin| (&twin.children, &twin.initial) != (&state.children, &state.initial)) {
                levels.push(if state.kind.is_history() { parents.get(id).copied() } else { Some(*id) });
            }
            if looks(own) != looks(other) || twin.is_none_or(|twin| twin != state && outside(twin) != outside(state)) {
                levels.push(parents.get(id).copied());
            }
            for transition in &state.transitions {
                let is_rebent = own.markup.bends.get(&transition.id) != other.markup.bends.get(&transition.id);
                if is_rebent || twin.is_none_or(|twin| !twin.transitions.contains(transition)) {
                    // A transition is drawn on each level that it passes through.
                    let ends = transition.targets.iter().chain([id]);
                    let chain =
                        |end| std::iter::successors(parents.get(end), |&it| parents.get(it)).take(parents.len());
                    let chains: Vec<BTreeSet<&Id>> = ends.map(|end| chain(end).collect()).collect();
                    let is_shared = |level: &&Id| chains.iter().all(|chain| chain.contains(level));
                    levels.push(chain(id).find(is_shared).copied());
                    crossed
                        .extend(chains.iter().flatten().filter(|level| !is_shared(level)).map(|&&level| Some(level)));
                }
            }
        }
        if (&states.top, &states.initial) != (&others.top, &others.initial) {
            levels.push(None);
        }
        let remarks = own.markup.remarks.iter().filter(|(id, remark)| other.markup.remarks.get(id) != Some(remark));
        levels.extend(remarks.map(|(_, remark)| remark.inside));
    }
    levels.extend(crossed);
    levels.retain(|level| level.is_none_or(|id| machine.states.contains_key(&id)));
    levels
}
