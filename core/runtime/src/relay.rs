//! Events on their way from one agent to another, whose program may number them differently.

use std::borrow::Cow;

use crate::definition::words::{value_of, words_of};
use crate::definition::{OTHER_EVENT, Parameter};
use crate::load::limits::MAX_PARAMETERS;
use crate::portable::parcel::{self, Parcel};
use crate::program::Linked;
use crate::{Event, EventId, Program, Value};

const _: () = assert!(size_of::<Parcel>() / size_of::<[u64; 3]>() > MAX_PARAMETERS, "every field needs a row");

impl Program {
    /// One of its events as plain numbers, for an agent of a Rust export, a saved game or another machine.
    ///
    /// The event, its fields and their options go by their names. The sender is not included.
    pub fn pack_event(&self, event: &Event) -> [[u64; 3]; 9] {
        let definition = self.definition();
        let Some(declared) = self.0.own_number(event).and_then(|id| definition.events.get(id.index())) else {
            return Parcel::default();
        };
        let fields = declared.fields.iter().zip(event.fields());
        parcel::wrap(
            &declared.name,
            fields.map(|(field, &value)| (&*field.name, words_of(definition, field.ty, value))),
        )
    }

    /// The event that either export packed, or `None` if this program would ignore it.
    ///
    /// A field that the sender did not have takes its default.
    pub fn unpack_event(&self, packed: &[[u64; 3]; 9]) -> Option<Event> {
        let definition = self.definition();
        let id = self.0.event_with_key(parcel::event_key(packed))?;
        let declared = &definition.events[id.index()].fields;
        let read = |field: &Parameter| value_of(definition, field.ty, parcel::field_in(packed, &field.name)?);
        let mut fields = [Value::Nothing; MAX_PARAMETERS];
        for (value, field) in fields.iter_mut().zip(declared) {
            *value = read(field).unwrap_or(field.default);
        }
        Some(self.0.addressed(Event::new(id, &fields[..declared.len()])))
    }
}

impl Linked {
    /// One of its events as it leaves for other agents, who know it by its name.
    pub fn addressed(&self, mut event: Event) -> Event {
        event.name_key = self.event_keys[event.id.index()];
        event
    }

    /// A tick's events by this program's own numbers, without those that it does not know.
    #[inline]
    pub fn received<'e>(&self, events: &'e [Event]) -> Cow<'e, [Event]> {
        if events.iter().all(|event| self.numbers_alike(event)) {
            events.into()
        } else {
            self.renumbered(events).into()
        }
    }

    #[cold]
    fn renumbered(&self, events: &[Event]) -> Vec<Event> {
        let renumbered = |mut event: Event| {
            event.id = self.own_number(&event)?;
            Some(self.addressed(event))
        };
        let each = |&event: &Event| if self.numbers_alike(&event) { Some(event) } else { renumbered(event) };
        events.iter().filter_map(each).collect()
    }

    /// An event that the game made has no name, and goes by the number that the game gave it.
    #[inline]
    fn numbers_alike(&self, event: &Event) -> bool {
        event.name_key == 0 || self.event_keys.get(event.id.index()) == Some(&event.name_key)
    }

    fn own_number(&self, event: &Event) -> Option<EventId> {
        if self.numbers_alike(event) { Some(event.id) } else { self.event_with_key(event.name_key) }
    }

    /// One that it does not know still reaches a transition on every event.
    fn event_with_key(&self, key: u64) -> Option<EventId> {
        let known = self.event_keys.iter().position(|&known| known == key);
        let other = || self.definition.events.iter().position(|event| event.name == OTHER_EVENT);
        known.or_else(other).map(|place| EventId(place as u32))
    }
}
