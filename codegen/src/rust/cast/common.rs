//! The one game interface of a cast, and each member's view of it.
//!
//! The programs of a project agree on all that is declared. They differ in their texts, in the events that the
//! compiler adds after the declared ones, and in what they use of the arena's model.

use std::collections::{HashMap, HashSet};

use ethogram_runtime::internal::definition::{Definition, EventKind};
use ethogram_runtime::{EventId, Program};

use crate::rust::interface::Interface;
use crate::rust::names::Names;
use crate::rust::outputs;
use crate::rust::survey::Uses;

/// The first program, with the events and texts of all.
pub(super) fn merged(programs: &[Program]) -> Definition {
    let mut merged = programs[0].definition().clone();
    programs.iter().for_each(|program| add_missing(&mut merged, program.definition()));
    merged
}

/// A program with the others' events and texts after its own, so that none of its numbers changes.
pub(super) fn padded(program: &Program, merged: &Definition) -> Definition {
    let mut padded = program.definition().clone();
    add_missing(&mut padded, merged);
    padded
}

fn add_missing(to: &mut Definition, from: &Definition) {
    let places = places_among(&from.events, &to.events);
    let missing = from.events.iter().zip(places).filter(|(_, place)| place.is_none());
    to.events.extend(missing.map(|(event, _)| event.clone()));

    let known: HashSet<&String> = to.texts.iter().collect();
    let missing: Vec<String> = from.texts.iter().filter(|text| !known.contains(text)).cloned().collect();
    to.texts.extend(missing);
}

/// Where each event stands among others. Namesakes, as when two states of one name finish, are paired in order.
fn places_among(events: &[EventKind], others: &[EventKind]) -> Vec<Option<usize>> {
    let mut unpaired: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, other) in others.iter().enumerate().rev() {
        unpaired.entry(&other.name).or_default().push(place);
    }
    events.iter().map(|event| unpaired.get_mut(event.name.as_str())?.pop()).collect()
}

/// It offers all that any member's own export would.
pub(super) fn interface<'a>(merged: &'a Definition, programs: &[Program], adapter: bool) -> Interface<'a> {
    let (mut interface, _) = Interface::new(merged);
    interface.adapter = adapter;
    interface.is_cast = true;
    for definition in programs.iter().map(Program::definition) {
        let uses = Uses::offered(definition);
        let places = places_among(&definition.events, &merged.events);
        interface.uses.events.extend(uses.events.iter().filter_map(|id| places[id.index()]).map(EventId::from_index));
        interface.uses.sensors.extend(uses.sensors);
        interface.uses.actions.extend(uses.actions);
        interface.uses.choices.extend(uses.choices);
        let used = outputs::used_in(definition);
        interface.outputs.iter_mut().for_each(|method| method.is_used |= used.contains(&(method.id, method.index)));
    }
    interface
}

/// A padded program's interface, which knows the shared events by their shared names, and the type names that are left.
pub(super) fn interface_of_member<'a>(padded: &'a Definition, shared: &Interface<'_>) -> (Interface<'a>, Names) {
    let (mut interface, types) = Interface::new(padded);
    interface.adapter = shared.adapter;
    interface.is_cast = true;
    interface.uses.choices.extend(&shared.uses.choices);
    // A patch can leave it with any of them to stop.
    interface.uses.actions.extend(&shared.uses.actions);
    interface.uses.events.clear();
    for (own, place) in places_among(&padded.events, &shared.definition.events).into_iter().enumerate() {
        let Some(place) = place else { continue };
        interface.events[own].variant = shared.events[place].variant.clone();
        if shared.uses.events.contains(&EventId::from_index(place)) {
            interface.uses.events.insert(EventId::from_index(own));
        }
    }
    (interface, types)
}
