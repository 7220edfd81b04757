//! Extracting some states as a machine of their own.
//!
//! A called machine has one way in, and two ways out: ending as true, and ending as false.

use std::collections::{BTreeSet, HashSet};

use ethogram_compiler::words::free_name;
use ethogram_model::Refusal;
use ethogram_model::project::{
    Behaviour, Body, Graph, Id, Ids, Machine, Project, State, StateKind, Transition, Trigger, Work,
};

use super::locals::hand_over;
use super::{find, find_mut, new_behaviour};
use crate::{edit, layout};

const ENDINGS: [(StateKind, &str, Trigger); 2] =
    [(StateKind::Final, "Done", Trigger::BodyTrue), (StateKind::Failure, "Given up", Trigger::BodyFalse)];

/// The states that are to go, and how they are joined to the rest.
struct Region {
    level: Option<Id>,
    /// In document order.
    tops: Vec<Id>,
    states: HashSet<Id>,
    way_in: Vec<Id>,
    ways_out: Vec<Vec<Id>>,
}

/// One state that holds others stays, with its steps and transitions, and calls what was its inside.
pub(super) fn extract(project: &mut Project, ids: &mut Ids, source: Id, chosen: &[Id]) -> Result<Id, Refusal> {
    let machine = find(project, source)?.machine().ok_or_else(Refusal::gone)?;
    let states = Vec::from_iter(chosen.iter().filter_map(|id| machine.states.get(id)));
    let ends = |id: &Id| machine.states.get(id).is_some_and(|state| state.kind.is_final());
    match states[..] {
        [outer] if outer.kind == StateKind::Plain && !outer.children.is_empty() && !outer.children.iter().any(ends) => {
            let outer = outer.clone();
            let caller = extract_side_by_side(project, ids, source, &outer.children, Some(&outer.name))?;
            fold_into(find_mut(project, source)?, caller, outer.id)
        }
        _ => extract_side_by_side(project, ids, source, chosen, None),
    }
}

/// Lets a state take over the call of its only child, where that changes nothing. Gives the state that calls.
fn fold_into(behaviour: &mut Behaviour, caller: Id, outer: Id) -> Result<Id, Refusal> {
    let machine = behaviour.machine_mut().ok_or_else(Refusal::gone)?;
    let mut transitions = machine.states.values().flat_map(|state| &state.transitions);
    let is_entered_alone = transitions.any(|each| each.targets.contains(&caller));
    let holder = &machine.states[&outer];
    if is_entered_alone || holder.body.is_some() || holder.uninterruptible || !holder.initial_steps.is_empty() {
        return Ok(caller);
    }
    redirect(machine, &[caller], &[outer]);
    let inner = machine.states.remove(&caller).ok_or_else(Refusal::gone)?;
    let holder = edit::state_mut(behaviour, outer)?;
    (holder.body, holder.children, holder.initial) = (inner.body, Vec::new(), Vec::new());
    holder.transitions.splice(0..0, inner.transitions);
    behaviour.layout.remove(&caller);
    Ok(outer)
}

fn extract_side_by_side(
    project: &mut Project,
    ids: &mut Ids,
    source: Id,
    chosen: &[Id],
    name: Option<&str>,
) -> Result<Id, Refusal> {
    let machine = find(project, source)?.machine().ok_or_else(Refusal::gone)?;
    let region = Region::of(machine, chosen)?;
    region.refuse_memory(machine)?;
    let transitions = region.states.iter().flat_map(|id| &machine.states[id].transitions).map(|each| each.id);
    let moving: HashSet<Id> = transitions.chain(region.states.iter().copied()).collect();
    let name = name.unwrap_or(&machine.states[region.way_in.first().unwrap_or(&region.tops[0])].name);
    let mut new = new_behaviour(project, ids, name, Graph::Machine(Machine::default()));
    let invocation = hand_over(project, source, &moving, false, &mut new)?;

    let behaviour = find_mut(project, source)?;
    let mut caller = State::new(ids.fresh(), &new.name);
    caller.body = Some(Body { work: Work::Call(invocation), repeat: false });
    new.layout.extend(behaviour.layout.extract_if(.., |id, _| moving.contains(id)));
    behaviour.layout.extend(new.layout.get(&region.tops[0]).map(|&spot| (caller.id, spot)));
    behaviour.markup.bends.retain(|id, _| !moving.contains(id));
    new.markup.collapsed.extend(behaviour.markup.collapsed.extract_if(.., |id| moving.contains(id)));
    let is_inside = |inside: Option<Id>| inside.is_some_and(|state| moving.contains(&state));
    new.markup.remarks.extend(behaviour.markup.remarks.extract_if(.., |_, remark| is_inside(remark.inside)));

    let machine = behaviour.machine_mut().ok_or_else(Refusal::gone)?;
    let states = machine.states.extract_if(.., |id, _| moving.contains(id)).collect();
    let mut inner = Machine { top: region.tops.clone(), initial: region.way_in.clone(), states };
    for (targets, (kind, name, trigger)) in region.ways_out.iter().zip(ENDINGS) {
        let name = free_name(name, ' ', |name| inner.states.values().any(|state| state.name == name));
        let ending = inner.insert(None, State { kind, ..State::new(ids.fresh(), &name) });
        redirect(&mut inner, targets, &[ending]);
        caller.transitions.push(Transition::new(ids.fresh(), trigger, targets.clone()));
    }
    let id = caller.id;
    machine.states.insert(id, caller);
    let siblings = region
        .level
        .and_then(|level| machine.states.get_mut(&level))
        .map_or(&mut machine.top, |level| &mut level.children);
    siblings.iter_mut().filter(|each| **each == region.tops[0]).for_each(|first| *first = id);
    siblings.retain(|each| !region.states.contains(each));
    redirect(machine, &region.way_in, &[id]);
    new.graph = Graph::Machine(inner);
    layout::tidy_level(&mut new, None);
    project.behaviours.push(new);
    Ok(id)
}

/// Makes whatever leads to exactly these states lead to those.
pub(super) fn redirect(machine: &mut Machine, from: &[Id], to: &[Id]) {
    each_link(machine, |links| {
        if links == from {
            *links = to.to_vec();
        }
    });
}

/// Every list of states that something leads to.
pub(super) fn each_link(machine: &mut Machine, mut change: impl FnMut(&mut Vec<Id>)) {
    let of_states = machine.states.values_mut().flat_map(|state| {
        state.transitions.iter_mut().map(|transition| &mut transition.targets).chain([&mut state.initial])
    });
    of_states.chain([&mut machine.initial]).filter(|links| !links.is_empty()).for_each(&mut change);
}

impl Region {
    fn of(machine: &Machine, chosen: &[Id]) -> Result<Self, Refusal> {
        let chosen = Vec::from_iter(chosen.iter().copied().filter(|id| machine.states.contains_key(id)));
        let first = chosen.first().ok_or_else(|| Refusal::new("Select the states to extract first."))?;
        let level = machine.parents().get(first).copied();
        let tops = Vec::from_iter(machine.children(level).iter().copied().filter(|id| chosen.contains(id)));
        let states = machine.with_insides(&tops);
        if chosen.iter().any(|id| !states.contains(id)) {
            return Err(Refusal::new("These states lie on different levels. Select states of one level."));
        } else if let Some(ending) = tops.iter().map(|id| &machine.states[id]).find(|state| state.kind.is_final()) {
            return Err(Refusal(format!(
                "“{}” ends the level that it is on, so it must stay. Leave it out.",
                ending.name
            )));
        } else if tops.len() > 1 && level.is_some_and(|level| machine.states[&level].kind == StateKind::Parallel) {
            return Err(Refusal::new("Regions run side by side. Extract them one at a time, or the whole state."));
        }
        let mut region = Self { level, tops, states, way_in: Vec::new(), ways_out: Vec::new() };
        region.find_ways(machine)?;
        Ok(region)
    }

    fn find_ways(&mut self, machine: &Machine) -> Result<(), Refusal> {
        let name = |ids: &[Id]| ids.first().and_then(|id| machine.states.get(id)).map_or("", |state| &state.name);
        let is_inside = |id: &Id| self.states.contains(id);
        let level_start = self.level.map_or(&machine.initial, |level| &machine.states[&level].initial);
        let is_parallel = self.level.is_some_and(|level| machine.states[&level].kind == StateKind::Parallel);
        let first =
            machine.children(self.level).iter().find(|id| machine.states.get(id).is_some_and(|s| !s.kind.is_history()));
        let starts_here = is_parallel || (level_start.is_empty() && first.is_some_and(is_inside));
        let mut ways_in: BTreeSet<&[Id]> = starts_here.then(|| &self.tops[..1]).into_iter().collect();
        let order = machine.document_order();
        let of_states = order.iter().map(|id| &machine.states[id]).flat_map(|state| {
            state
                .transitions
                .iter()
                .map(|each| &each.targets)
                .chain([&state.initial])
                .map(|links| (is_inside(&state.id), links))
        });
        for (from_inside, links) in of_states.chain([(false, &machine.initial)]).filter(|(_, links)| !links.is_empty())
        {
            match (from_inside, links.iter().any(is_inside), links.iter().all(is_inside)) {
                (_, true, false) => {
                    return Err(Refusal::new(
                        "A transition leads both into these states and elsewhere. Select all its targets.",
                    ));
                }
                (false, true, _) => _ = ways_in.insert(links),
                (true, false, _) if !self.ways_out.contains(links) => self.ways_out.push(links.clone()),
                _ => {}
            }
        }
        if let [a, b, ..] = Vec::from_iter(ways_in.iter().map(|links| name(links)))[..] {
            return Err(Refusal(format!(
                "These states are entered both at “{a}” and at “{b}”, and a behaviour has one start. Select more or fewer."
            )));
        }
        if let [a, b, c, ..] = Vec::from_iter(self.ways_out.iter().map(|links| name(links)))[..] {
            return Err(Refusal(format!(
                "These states lead to “{a}”, “{b}” and “{c}”, and a behaviour can end in only two ways. Select more or fewer."
            )));
        }
        self.way_in = ways_in.first().map(|links| links.to_vec()).unwrap_or_default();
        Ok(())
    }

    /// A history reaches no further than its own machine, and is cleared when that ends.
    fn refuse_memory(&self, machine: &Machine) -> Result<(), Refusal> {
        let (parents, above) = (machine.parents(), machine.ancestors(self.tops[0]));
        let remembers = |state: &&State| match (state.kind, parents.get(&state.id).copied()) {
            (kind, _) if !kind.is_history() => false,
            (_, parent) if parent == self.level || self.states.contains(&state.id) => true,
            (kind, parent) => kind == StateKind::DeepHistory && parent.is_some_and(|parent| above.contains(&parent)),
        };
        match machine.states.values().find(remembers) {
            Some(history) => Err(Refusal(format!(
                "“{}” remembers these states, and could not once they are another behaviour’s. Remove that history first.",
                history.name
            ))),
            None => Ok(()),
        }
    }
}
