//! Inlining the machine that a state calls.

use std::collections::HashMap;

use ethogram_compiler::references::{Subject, uses};
use ethogram_model::Refusal;
use ethogram_model::expression::quote_name;
use ethogram_model::project::{Formula, Id, Ids, Machine, Project, State, StateKind, Step, Transition, Trigger};

use super::extract_states::{each_link, redirect};
use super::locals::{Callee, take_in};
use super::{find, find_mut};
use crate::{edit, layout};

/// Gives the behaviour that was called, and the states that stand where the caller did.
pub(super) fn inline(project: &mut Project, ids: &mut Ids, host: Id, caller: Id) -> Result<(Id, Vec<Id>), Refusal> {
    let is_asked_about = !uses(project, &Subject::Part { behaviour: host, id: caller }).is_empty();
    let Callee { original, copy, assignments, outputs } = take_in(project, ids, host, caller, false)?;
    let refusal = || Refusal(format!("“{}” is a goal tree, so it cannot become part of a state machine.", copy.name));
    let callee = copy.machine().ok_or_else(refusal)?;
    let machine = find(project, host)?.machine().ok_or_else(Refusal::gone)?;
    refuse_misfit(&machine.states[&caller], callee)?;
    let level = machine.parents().get(&caller).copied();
    let has_memory = machine.states.values().any(|state| state.kind.is_history());
    let is_region = level.is_some_and(|level| machine.states[&level].kind == StateKind::Parallel);

    let behaviour = find_mut(project, host)?;
    let (inner, fresh) = with_fresh_ids(callee, ids);
    behaviour.layout.extend(copy.layout.iter().filter_map(|(id, &spot)| Some((*fresh.get(id)?, spot))));
    let machine = behaviour.machine_mut().ok_or_else(Refusal::gone)?;
    let mut state = machine.states.remove(&caller).ok_or_else(Refusal::gone)?;
    (state.body, state.children, state.initial) = (None, inner.top, inner.initial);
    state.entry.extend(assignments.into_iter().map(|(variable, value)| Step::Set {
        variable,
        of: Default::default(),
        value,
    }));
    machine.states.extend(inner.states);
    put_outputs_on_success(machine, &state.children, &outputs);
    skip_plain_endings(machine, &mut state).iter().for_each(|gone| _ = behaviour.layout.remove(gone));
    let machine = behaviour.machine_mut().ok_or_else(Refusal::gone)?;
    wait_for_endings(machine, &mut state);

    let is_bare =
        state.entry.is_empty() && state.exit.is_empty() && state.transitions.is_empty() && state.note.is_empty();
    let holds_an_ending = state.children.iter().any(|id| machine.states[id].kind.is_final());
    if !is_bare || holds_an_ending || is_asked_about || is_region || has_memory {
        machine.states.insert(caller, state);
        return Ok((original, vec![caller]));
    }
    redirect(machine, &[caller], if state.initial.is_empty() { &state.children[..1] } else { &state.initial });
    let (siblings, initial) = match level.and_then(|level| machine.states.get_mut(&level)) {
        Some(level) => (&mut level.children, &mut level.initial),
        None => (&mut machine.top, &mut machine.initial),
    };
    let place = siblings.iter().position(|&id| id == caller).ok_or_else(Refusal::gone)?;
    if place == 0 && initial.is_empty() && state.initial != state.children[..1] {
        initial.clone_from(&state.initial);
    }
    siblings.splice(place..=place, state.children.iter().copied());
    let offset = edit::centre_of(behaviour, caller) - edit::centre_of(behaviour, state.children[0]);
    behaviour.layout.remove(&caller);
    layout::shift(behaviour, &state.children, offset);
    layout::make_room(behaviour, level, &state.children);
    Ok((original, state.children))
}

/// A call's outputs were put after the exit steps of its final state, so those move ahead of them.
fn put_outputs_on_success(machine: &mut Machine, top: &[Id], outputs: &[(String, Formula)]) {
    let is_success = |state: &&mut State| state.kind == StateKind::Final && top.contains(&state.id);
    for ending in machine.states.values_mut().filter(is_success).filter(|_| !outputs.is_empty()) {
        ending.entry.append(&mut ending.exit);
        ending.entry.extend(outputs.iter().cloned().map(|(variable, value)| Step::Set {
            variable,
            of: Default::default(),
            value,
        }));
    }
}

fn refuse_misfit(caller: &State, callee: &Machine) -> Result<(), Refusal> {
    Err(Refusal(if !caller.children.is_empty() || caller.kind != StateKind::Plain {
        format!("“{}” is not a plain, empty state. Move its call to a state of its own first.", caller.name)
    } else if caller.body.as_ref().is_some_and(|body| body.repeat) {
        format!("“{}” begins again when it ends, which states cannot do. Change “When it ends” first.", caller.name)
    } else if caller.uninterruptible {
        format!(
            "“{}” cannot be interrupted until its call ends, and would have none. Turn that off first.",
            caller.name
        )
    } else if let Some(history) = callee.states.values().find(|state| state.kind.is_history()) {
        format!(
            "“{}” is cleared when its machine ends, and would no longer be. Remove that history first.",
            history.name
        )
    } else if callee.children(None).iter().all(|id| !callee.states.contains_key(id)) {
        "The called machine has no states. Add one first.".to_owned()
    } else {
        return Ok(());
    }))
}

fn with_fresh_ids(machine: &Machine, ids: &mut Ids) -> (Machine, HashMap<Id, Id>) {
    let fresh: HashMap<Id, Id> = machine.states.keys().map(|&id| (id, ids.fresh())).collect();
    let renew = |links: &mut Vec<Id>| *links = links.iter().filter_map(|id| fresh.get(id).copied()).collect();
    let mut copy = Machine { states: Default::default(), ..machine.clone() };
    for mut state in machine.states.values().cloned() {
        state.id = fresh[&state.id];
        renew(&mut state.children);
        state.transitions.iter_mut().for_each(|transition| transition.id = ids.fresh());
        copy.states.insert(state.id, state);
    }
    renew(&mut copy.top);
    each_link(&mut copy, renew);
    (copy, fresh)
}

fn follows(transition: &Transition, ending: StateKind) -> bool {
    match transition.trigger {
        Trigger::BodyEnded => ending.is_final(),
        Trigger::BodyTrue => ending == StateKind::Final,
        Trigger::BodyFalse => ending == StateKind::Failure,
        _ => false,
    }
}

/// Where an ending only passes control on, leads straight to where that goes. Gives the endings that are gone.
fn skip_plain_endings(machine: &mut Machine, caller: &mut State) -> Vec<Id> {
    let mut gone = Vec::new();
    for &id in caller.children.iter().skip(1).filter(|id| !caller.initial.contains(id)) {
        let ending = &machine.states[&id];
        if let Some(onward) = caller.transitions.iter().find(|each| follows(each, ending.kind))
            && onward.when.is_blank()
            && !onward.targets.is_empty()
            && [&onward.steps, &ending.entry, &ending.exit].iter().all(|steps| steps.is_empty())
        {
            redirect(machine, &[id], &onward.targets);
            machine.states.remove(&id);
            gone.push(id);
        }
    }
    caller.children.retain(|id| !gone.contains(id));
    gone
}

/// Makes the transitions that waited for the body wait for the inside to reach the same endings.
fn wait_for_endings(machine: &Machine, caller: &mut State) {
    let endings =
        Vec::from_iter(caller.children.iter().map(|id| &machine.states[id]).filter(|state| state.kind.is_final()));
    caller.transitions.retain_mut(|transition| {
        if !follows(transition, StateKind::Final) && !follows(transition, StateKind::Failure) {
            return true;
        }
        let awaited = endings.iter().filter(|ending| follows(transition, ending.kind));
        let tests = Vec::from_iter(awaited.map(|ending| format!("in_state({})", quote_name(&ending.name))));
        if tests.len() < endings.len() {
            let (tests, when) = (tests.join(" or "), &transition.when);
            transition.when = Formula(if when.is_blank() { tests } else { format!("({tests}) and ({})", when.0) });
        }
        transition.trigger = Trigger::Finished;
        !tests.is_empty()
    });
}
