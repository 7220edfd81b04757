//! The edit sequence between two state machines.

use std::collections::{BTreeMap, BTreeSet};

use ethogram_authoring::{edit, names};
use ethogram_compiler::references::Subject;
use ethogram_compiler::words::{Words, free_name};
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Id, Ids, Machine, Project, State, StateKind, Transition};

use super::{Change, Difference, place_near};
use crate::library::shape::{is_blank, is_stand_in};

/// Keeps only the states that have a new id.
pub(super) fn renumber(machine: &mut Machine, new_ids: &BTreeMap<Id, Id>) {
    let renumbered = |list: &[Id]| Vec::from_iter(list.iter().filter_map(|id| new_ids.get(id).copied()));
    let (order, states) = (renumbered(&machine.document_order()), std::mem::take(&mut machine.states));
    for mut state in states.into_values() {
        let Some(&id) = new_ids.get(&state.id) else { continue };
        (state.id, state.children, state.initial) = (id, renumbered(&state.children), renumbered(&state.initial));
        state.transitions.retain_mut(|transition| {
            let had_targets = !transition.targets.is_empty();
            transition.targets = renumbered(&transition.targets);
            had_targets != transition.targets.is_empty()
        });
        machine.states.insert(id, state);
    }
    let parents = machine.parents();
    machine.top = order.into_iter().filter(|id| !parents.contains_key(id)).collect();
    machine.initial = renumbered(&machine.initial);
}

fn arrows(state: &State, to: Id) -> impl Iterator<Item = &Transition> + Clone {
    state.transitions.iter().filter(move |transition| transition.targets.contains(&to))
}

/// The nearest state around one in the sketch that is there already.
fn holder(goal: &Machine, own: &Machine, id: Id) -> Option<Id> {
    goal.ancestors(id).into_iter().rfind(|id| own.states.contains_key(id))
}

/// The state with whatever the sketch says of it, but for its name. What the sketch leaves blank stays as it is.
fn filled(own: &State, asked: &State) -> State {
    let mut state = own.clone();
    if asked.body.is_some() || !asked.entry.is_empty() || !asked.exit.is_empty() {
        (state.body, state.entry, state.exit) = (asked.body.clone(), asked.entry.clone(), asked.exit.clone());
    }
    if asked.kind != StateKind::Plain || state.body.is_some() && own.kind != StateKind::Parallel {
        state.kind = asked.kind;
    }
    if state.kind.is_final() || state.kind.is_history() {
        state.body = None;
    }
    state.uninterruptible |= asked.uninterruptible;
    state.descriptors.extend(asked.descriptors.clone());
    state
}

pub(super) fn compare(goal: &Machine, own: &Machine, inserted: &BTreeSet<Id>, found: &mut Vec<Difference>) {
    let (words, parents) = (Words::plain(), own.parents());
    for asked in goal.document_order().iter().map(|id| &goal.states[id]) {
        let id = asked.id;
        let Some(state) = own.states.get(&id) else {
            let text = format!("Add the state “{}”, with its transitions", asked.name);
            found.push(Difference::new(Change::Add(id), None, text));
            continue;
        };
        let (name, is_renamed) = (&state.name, state.name != asked.name && !is_stand_in(&asked.name));
        let body = asked.body.as_ref().filter(|_| asked.body != state.body);
        let does = body.map_or("take the sketch’s settings".into(), |it| format!("do “{}”", words.body(it)));
        let text = match (is_renamed, filled(state, asked) != *state) {
            (true, true) => Some(format!("Rename “{name}” to “{}”, and make it {does}", asked.name)),
            (true, false) => Some(format!("Rename “{name}” to “{}”", asked.name)),
            (false, true) => Some(format!("Make “{name}” {does}")),
            (false, false) => None,
        };
        found.extend(text.map(|text| Difference::new(Change::Relabel(id), Some(id), text)));
        let (wanted, present) = (holder(goal, own, id), parents.get(&id).copied());
        if wanted != present && (wanted.is_some() || present.is_some_and(|it| goal.states.contains_key(&it))) {
            let into = wanted.map_or("to the outermost level".into(), |it| format!("into “{}”", own.states[&it].name));
            found.push(Difference::new(Change::Move(id), Some(id), format!("Move “{name}” {into}")));
        }
        let targets = asked.transitions.iter().chain(&state.transitions).flat_map(|transition| &transition.targets);
        for &to in BTreeSet::from_iter(targets).into_iter().filter(|to| goal.states.contains_key(to)) {
            let Some(target) = own.states.get(&to).map(|target| &target.name) else { continue };
            let meaning = |it: &Transition| (it.trigger.clone(), it.when.clone(), it.steps.clone());
            let (wanted, present) = (arrows(asked, to), arrows(state, to));
            let when = wanted.clone().find(|it| !is_blank(it)).map(|it| words.transition(it));
            let ends = format!("from “{name}” to “{target}”");
            let (change, text) = match (wanted.clone().next(), present.clone().next(), when) {
                (None, ..) => (Change::Unlink(id, to), format!("Remove the transition {ends}")),
                (_, None, None) => (Change::Link(id, to), format!("Add a transition {ends}")),
                (_, None, Some(when)) => (Change::Link(id, to), format!("Add a transition {ends}: {when}")),
                (_, _, Some(when)) if !wanted.map(meaning).eq(present.map(meaning)) => {
                    (Change::Link(id, to), format!("Change the transition {ends}: {when}"))
                }
                _ => continue,
            };
            found.push(Difference::new(change, Some(id), text));
        }
    }
    for id in own.document_order().into_iter().filter(|id| inserted.contains(id) && !goal.states.contains_key(id)) {
        let text = format!("Remove the state “{}”, which is not in the sketch", own.states[&id].name);
        found.push(Difference::new(Change::Remove(id), Some(id), text));
    }
}

pub(super) fn accept(
    goal: &Machine,
    change: Change,
    (project, behaviour): (&mut Project, Id),
    ids: &mut Ids,
) -> Result<(), Refusal> {
    let own = project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?;
    let machine = own.machine().ok_or_else(Refusal::gone)?;
    let asked = |id: Id| goal.states.get(&id).ok_or_else(Refusal::gone);
    match change {
        Change::Add(id) => add(goal, asked(id)?, own, ids),
        Change::Remove(id) => {
            let (inside, level) = (machine.children(Some(id)).to_vec(), machine.parents().get(&id).copied());
            if !inside.is_empty() {
                edit::reparent(own, &inside, level)?;
            }
            edit::delete(own, &[id])
        }
        Change::Move(id) => {
            let level = holder(goal, machine, id);
            // The sketch may have two states inside each other the other way round.
            if let Some(level) = level.filter(|&level| machine.ancestors(level).contains(&id)) {
                let outside = machine.parents().get(&id).copied();
                edit::reparent(own, &[level], outside)?;
            }
            edit::reparent(own, &[id], level)
        }
        Change::Link(from, to) | Change::Unlink(from, to) => relink(asked(from)?, to, own, ids),
        Change::Relabel(id) => {
            let (state, asked) = (edit::state_mut(own, id)?, asked(id)?);
            *state = filled(state, asked);
            if is_stand_in(&asked.name) {
                return Ok(());
            }
            // A state that has the name now makes way. It is to be renamed or removed in its turn.
            let states = own.machine().into_iter().flat_map(|machine| machine.states.values());
            let namesake = states.filter(|it| it.id != id && it.name == asked.name).map(|it| it.id).next();
            if let Some(other) = namesake {
                names::rename(
                    project,
                    &Subject::Part { behaviour, id: other },
                    &format!("{} (as inserted)", asked.name),
                )?;
            }
            names::rename(project, &Subject::Part { behaviour, id }, &asked.name)
        }
    }
}

fn add(goal: &Machine, asked: &State, own: &mut Behaviour, ids: &mut Ids) -> Result<(), Refusal> {
    let (id, machine) = (asked.id, own.machine_mut().ok_or_else(Refusal::gone)?);
    let level = holder(goal, machine, id).filter(|&level| edit::can_hold(machine, Some(level), asked.kind).is_ok());
    let name = free_name(&asked.name, ' ', |name| machine.states.values().any(|state| state.name == name));
    let (children, initial, transitions) = Default::default();
    machine.insert(level, State { name, children, initial, transitions, ..asked.clone() });

    let there: Vec<&State> = goal.states.values().filter(|it| machine.states.contains_key(&it.id)).collect();
    let inside = Vec::from_iter(asked.children.iter().copied().filter(|it| machine.states.contains_key(it)));
    let near = there.iter().find(|it| it.id != id && (arrows(it, id).chain(arrows(asked, it.id))).next().is_some());
    place_near(own, level, id, near.map(|near| near.id));
    for other in there {
        relink(other, id, own, ids)?;
        relink(asked, other.id, own, ids)?;
    }
    if inside.is_empty() { Ok(()) } else { edit::reparent(own, &inside, Some(id)) }
}

/// Makes the transitions from one state to another those of the sketch. They take the rank of the first that was there.
fn relink(asked: &State, to: Id, own: &mut Behaviour, ids: &mut Ids) -> Result<(), Refusal> {
    let transitions = &mut edit::state_mut(own, asked.id)?.transitions;
    let rank = transitions.iter().position(|it| it.targets.contains(&to)).unwrap_or(transitions.len());
    let mut gone = Vec::new();
    for transition in transitions.iter_mut().filter(|it| it.targets.contains(&to)) {
        transition.targets.retain(|&target| target != to);
        gone.extend(transition.targets.is_empty().then_some(transition.id));
    }
    let copies = arrows(asked, to).map(|it| Transition { id: ids.fresh(), targets: vec![to], ..it.clone() });
    transitions.splice(rank..rank, copies);
    edit::delete(own, &gone)
}
