//! Edits of a state machine.

use std::collections::{HashMap, HashSet};

use emath::{Pos2, Rect};
use ethogram_model::project::{Behaviour, Id, Ids, Machine, State, StateKind, Transition, Trigger};

use super::{Refusal, centre_of, forget, move_item};
use crate::layout;
use crate::layout::{state_kind_name, to_spot};

fn machine_of(behaviour: &mut Behaviour) -> Result<&mut Machine, Refusal> {
    behaviour.machine_mut().ok_or_else(|| Refusal::new("States belong in a state machine. Open one, or call one."))
}

fn state(machine: &Machine, id: Id) -> Result<&State, Refusal> {
    machine.states.get(&id).ok_or_else(Refusal::gone)
}

pub fn state_mut(behaviour: &mut Behaviour, id: Id) -> Result<&mut State, Refusal> {
    machine_of(behaviour)?.states.get_mut(&id).ok_or_else(Refusal::gone)
}

pub fn transition_mut(behaviour: &mut Behaviour, id: Id) -> Result<&mut Transition, Refusal> {
    machine_of(behaviour)?.transition_mut(id).ok_or_else(Refusal::gone)
}

/// Hands out names that no state of a machine has.
pub(super) struct StateNames {
    taken: HashSet<String>,
    /// The number to try next after each stem.
    numbers: HashMap<String, u32>,
}

impl StateNames {
    pub fn of(machine: &Machine) -> Self {
        Self { taken: machine.states.values().map(|state| state.name.clone()).collect(), numbers: HashMap::new() }
    }

    /// `wanted`, or failing that "`wanted` 2" and so on.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem =
            wanted.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
        let (number, mut name) = (self.numbers.entry(stem.to_owned()).or_insert(2), wanted.to_owned());
        while !self.taken.insert(name.clone()) {
            name = format!("{stem} {number}");
            *number += 1;
        }
        name
    }
}

/// Says why a state of this kind cannot lie in `level`, if it cannot.
pub fn can_hold(machine: &Machine, level: Option<Id>, kind: StateKind) -> Result<(), Refusal> {
    let owner = level.map(|id| state(machine, id)).transpose()?;
    Err(Refusal(match owner {
        None if kind.is_history() => "History remembers the inside of a state. Open a state and add it there.".into(),
        Some(owner) if owner.kind.is_final() || owner.kind.is_history() => {
            format!("“{}” cannot hold states. Change it to an ordinary state first.", owner.name)
        }
        Some(owner) if owner.kind == StateKind::Parallel && kind.is_final() => {
            "A final state cannot be a region. Put it inside one of the regions.".into()
        }
        _ => return Ok(()),
    }))
}

pub fn add_state(
    behaviour: &mut Behaviour,
    ids: &mut Ids,
    level: Option<Id>,
    kind: StateKind,
    name: &str,
    at: Pos2,
) -> Result<Id, Refusal> {
    let machine = machine_of(behaviour)?;
    can_hold(machine, level, kind)?;
    let name = StateNames::of(machine).claim(if name.is_empty() { state_kind_name(kind) } else { name });
    let id = machine.insert(level, State { kind, ..State::new(ids.fresh(), &name) });
    behaviour.layout.insert(id, to_spot(at));
    Ok(id)
}

/// Says why no arrow can go from one state to the other, if none can.
pub fn can_link(machine: &Machine, from: Id, to: Id) -> Result<(), Refusal> {
    let source = state(machine, from)?;
    let target = state(machine, to)?;
    let leads_inside = || machine.parents().get(&from).is_some_and(|owner| machine.ancestors(to).contains(owner));
    if source.kind.is_final() {
        Err(Refusal(format!("“{}” is final, so nothing can leave it. Start from another state.", source.name)))
    } else if source.kind.is_history() && (target.kind.is_history() || !leads_inside()) {
        Err(Refusal::new("History can only lead to an ordinary state beside it."))
    } else {
        Ok(())
    }
}

/// Adds a transition and returns it. From a history state, it sets where that leads at first, and returns the state.
pub fn link(behaviour: &mut Behaviour, ids: &mut Ids, from: Id, to: Option<Id>) -> Result<Id, Refusal> {
    can_link(machine_of(behaviour)?, from, to.unwrap_or(from))?;
    let source = state_mut(behaviour, from)?;
    if source.kind.is_history() {
        source.initial = to.into_iter().collect();
        return Ok(from);
    }
    // With no trigger, a transition that comes back to its own state would never stop.
    let trigger = if to.is_none_or(|to| to == from) { Trigger::After("1".into()) } else { Trigger::None };
    let id = ids.fresh();
    source.transitions.push(Transition::new(id, trigger, to.into_iter().collect()));
    Ok(id)
}

/// Says why a transition cannot enter `target` as well as its targets other than `leaving`, if it cannot.
pub fn can_retarget(machine: &Machine, transition: Id, leaving: Option<Id>, target: Id) -> Result<(), Refusal> {
    let (_, transition) = machine.transition(transition).ok_or_else(Refusal::gone)?;
    state(machine, target)?;
    let path = |id: Id| [machine.ancestors(id), vec![id]].concat();
    let own = path(target);
    for other in transition.targets.iter().filter(|&&other| Some(other) != leaving).map(|&other| path(other)) {
        let parting = own.iter().zip(&other).position(|(a, b)| a != b);
        let shared = parting.and_then(|depth| machine.states.get(&own[depth.checked_sub(1)?]));
        if shared.is_none_or(|shared| shared.kind != StateKind::Parallel) {
            return Err(Refusal::new("Several targets must lie in different regions of one parallel state."));
        }
    }
    Ok(())
}

/// Enters `target` in place of `leaving`, or with nothing left, as well as the others.
pub fn retarget(behaviour: &mut Behaviour, transition: Id, leaving: Option<Id>, target: Id) -> Result<(), Refusal> {
    can_retarget(machine_of(behaviour)?, transition, leaving, target)?;
    let targets = &mut transition_mut(behaviour, transition)?.targets;
    match targets.iter_mut().find(|each| Some(**each) == leaving) {
        Some(old) if *old == target => return Ok(()),
        Some(old) => *old = target,
        None => targets.push(target),
    }
    behaviour.markup.bends.remove(&transition);
    Ok(())
}

pub fn can_leave_from(machine: &Machine, source: Id) -> Result<(), Refusal> {
    if state(machine, source)?.kind.is_history() {
        return Err(Refusal::new("History is never active, so no transition can leave it."));
    }
    can_link(machine, source, source)
}

/// Makes a transition leave from another state.
pub fn change_source(behaviour: &mut Behaviour, id: Id, source: Id) -> Result<(), Refusal> {
    let machine = machine_of(behaviour)?;
    can_leave_from(machine, source)?;
    let (old, index) = find_transition(machine, id)?;
    if old != source {
        let transition = state_mut(behaviour, old)?.transitions.remove(index);
        state_mut(behaviour, source)?.transitions.push(transition);
        behaviour.markup.bends.remove(&id);
    }
    Ok(())
}

fn find_transition(machine: &Machine, id: Id) -> Result<(Id, usize), Refusal> {
    let place = |state: &State| Some((state.id, state.transitions.iter().position(|each| each.id == id)?));
    machine.states.values().find_map(place).ok_or_else(Refusal::gone)
}

/// Moves a transition among those of its state, or a state among its siblings, by some places.
pub fn change_rank(behaviour: &mut Behaviour, id: Id, places: isize) -> Result<(), Refusal> {
    let machine = machine_of(behaviour)?;
    if let Ok((source, index)) = find_transition(machine, id) {
        move_item(&mut state_mut(behaviour, source)?.transitions, index, index.saturating_add_signed(places));
        return Ok(());
    }
    let level = machine.parents().get(&id).copied();
    let is_parallel = level.is_some_and(|level| machine.states[&level].kind == StateKind::Parallel);
    let first = machine.children(level).iter().find(|id| state(machine, **id).is_ok_and(|s| !s.kind.is_history()));
    let first = first.copied().filter(|_| !is_parallel);
    let (siblings, initial) = lists(machine, level)?;
    // The level must go on starting where it did.
    if initial.is_empty() {
        initial.extend(first);
    }
    let index = siblings.iter().position(|&each| each == id).ok_or_else(Refusal::gone)?;
    move_item(siblings, index, index.saturating_add_signed(places));
    Ok(())
}

/// A level's states, and where it starts.
pub(super) fn lists(machine: &mut Machine, level: Option<Id>) -> Result<(&mut Vec<Id>, &mut Vec<Id>), Refusal> {
    let Some(level) = level else { return Ok((&mut machine.top, &mut machine.initial)) };
    let owner = machine.states.get_mut(&level).ok_or_else(Refusal::gone)?;
    Ok((&mut owner.children, &mut owner.initial))
}

/// Makes its level start in this state.
pub fn make_initial(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    let machine = machine_of(behaviour)?;
    state(machine, id)?;
    let level = machine.parents().get(&id).copied();
    if level.is_some_and(|level| machine.states[&level].kind == StateKind::Parallel) {
        return Err(Refusal::new("All regions of a parallel state start together. Open one to choose its start."));
    }
    *lists(machine, level)?.1 = vec![id];
    Ok(())
}

pub fn change_state_kind(behaviour: &mut Behaviour, id: Id, kind: StateKind) -> Result<(), Refusal> {
    let machine = machine_of(behaviour)?;
    can_hold(machine, machine.parents().get(&id).copied(), kind)?;
    let own = state(machine, id)?;
    let has_steps = !own.entry.is_empty() || !own.exit.is_empty();
    let is_busy = !own.children.is_empty() || !own.transitions.is_empty() || own.body.is_some();
    if kind.is_final() && is_busy || kind.is_history() && (is_busy || has_steps) {
        let parts = if kind.is_final() { "“While active”" } else { "“While active”, steps" };
        return Err(Refusal(format!("First remove the {parts}, inner states and ways out of “{}”.", own.name)));
    }
    let holds_final = own.children.iter().any(|&child| state(machine, child).is_ok_and(|child| child.kind.is_final()));
    if kind == StateKind::Parallel && holds_final {
        return Err(Refusal::new("A final state cannot be a region. Wrap it in a state first."));
    }
    let own = state_mut(behaviour, id)?;
    if kind == StateKind::Parallel || kind.is_history() != own.kind.is_history() {
        own.initial.clear();
    }
    own.kind = kind;
    Ok(())
}

/// Says why these states cannot move into `level`, if they cannot.
pub fn can_reparent(machine: &Machine, states: &[Id], level: Option<Id>) -> Result<(), Refusal> {
    if level.is_some_and(|level| machine.with_insides(states).contains(&level)) {
        return Err(Refusal::new("A state cannot go inside itself."));
    }
    states.iter().try_for_each(|&id| can_hold(machine, level, state(machine, id)?.kind))
}

/// Moves states to another level. Their transitions stay as they are.
pub fn reparent(behaviour: &mut Behaviour, states: &[Id], level: Option<Id>) -> Result<(), Refusal> {
    let machine = machine_of(behaviour)?;
    can_reparent(machine, states, level)?;
    let moved: HashSet<Id> = states.iter().copied().collect();
    let in_order: Vec<Id> = machine.document_order().into_iter().filter(|id| moved.contains(id)).collect();
    let carried = machine.with_insides(states);
    machine.top.retain(|id| !moved.contains(id));
    machine.states.values_mut().for_each(|state| state.children.retain(|id| !moved.contains(id)));
    lists(machine, level)?.0.extend(&in_order);
    drop_stray_starts(machine, &carried);
    layout::make_room(behaviour, level, &in_order);
    Ok(())
}

/// A state cannot start in one that is no longer inside it.
fn drop_stray_starts(machine: &mut Machine, moved: &HashSet<Id>) {
    let parents = machine.parents();
    let mut strays = Vec::new();
    for state in machine.states.values() {
        let owner = if state.kind.is_history() { parents.get(&state.id).copied() } else { Some(state.id) };
        let is_outside = |start: Id| owner.is_none_or(|owner| !machine.ancestors(start).contains(&owner));
        let affected = state.initial.iter().filter(|start| moved.contains(start) || moved.contains(&state.id));
        strays.extend(affected.filter(|&&start| is_outside(start)).map(|&start| (state.id, start)));
    }
    for (id, start) in strays {
        machine.states.entry(id).and_modify(|state| state.initial.retain(|&each| each != start));
    }
}

/// Puts states of one level inside a new state, which takes their place.
pub fn wrap_states(behaviour: &mut Behaviour, ids: &mut Ids, states: &[Id], kind: StateKind) -> Result<Id, Refusal> {
    let first = *states.first().ok_or_else(|| Refusal::new("Select the states to wrap first."))?;
    let level = machine_of(behaviour)?.parents().get(&first).copied();
    let span = Rect::from_points(&states.iter().map(|&id| centre_of(behaviour, id)).collect::<Vec<_>>());
    let name = if kind == StateKind::Plain { "Group" } else { "" };
    let wrapper = add_state(behaviour, ids, level, kind, name, span.center())?;
    let (siblings, initial) = lists(machine_of(behaviour)?, level)?;
    let (place, last) = (siblings.iter().position(|id| states.contains(id)).unwrap_or(0), siblings.len() - 1);
    move_item(siblings, last, place);
    let start = initial.iter().copied().find(|id| states.contains(id)).filter(|_| initial.len() == 1);
    if start.is_some() {
        *initial = vec![wrapper];
    }
    reparent(behaviour, states, Some(wrapper))?;
    state_mut(behaviour, wrapper)?.initial.extend(start.filter(|_| kind == StateKind::Plain));
    layout::make_room(behaviour, level, &[wrapper]);
    Ok(wrapper)
}

/// Says why a state cannot be put on a transition's way, if it cannot.
pub fn can_insert_state(machine: &Machine, id: Id) -> Result<(), Refusal> {
    let own = state(machine, id)?;
    if own.kind.is_final() || own.kind.is_history() {
        return Err(Refusal(format!("No transition can leave “{}”. Insert an ordinary state.", own.name)));
    }
    Ok(())
}

/// The transition now leads to the state, which goes on to the former targets when its body ends, or at once.
pub fn insert_state(behaviour: &mut Behaviour, ids: &mut Ids, id: Id, transition: Id) -> Result<(), Refusal> {
    can_insert_state(machine_of(behaviour)?, id)?;
    let targets = std::mem::replace(&mut transition_mut(behaviour, transition)?.targets, vec![id]);
    if targets.is_empty() {
        return Err(Refusal::new("This transition leads to no state. Give it a target first."));
    }
    let inserted = state_mut(behaviour, id)?;
    let trigger = if inserted.body.is_some() { Trigger::BodyEnded } else { Trigger::None };
    inserted.transitions.push(Transition::new(ids.fresh(), trigger, targets));
    behaviour.markup.bends.remove(&transition);
    Ok(())
}

pub(super) fn delete_parts(behaviour: &mut Behaviour, parts: &[Id]) -> Result<(), Refusal> {
    let gone = machine_of(behaviour)?.remove(parts);
    forget(behaviour, &gone);
    Ok(())
}
