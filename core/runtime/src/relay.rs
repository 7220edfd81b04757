//! Events on their way from one agent to another, whose program may number them differently.

use std::borrow::Cow;

use crate::definition::words::{value_of, words_of};
use crate::definition::{OTHER_EVENT, Parameter};
use crate::host::SendersNames;
use crate::load::limits::MAX_PARAMETERS;
use crate::portable::parcel::{self, Parcel};
use crate::portable::save::key_of;
use crate::program::Linked;
use crate::{Event, EventId, Program, Type, Value};

const _: () = assert!(size_of::<Parcel>() / size_of::<[u64; 3]>() > MAX_PARAMETERS, "every field needs a row");

impl Program {
    /// One of its events as plain numbers, for an agent of a Rust export, a saved game or another machine.
    ///
    /// The event, its fields and their options go by their names. The sender is not included.
    pub fn pack_event(&self, event: &Event) -> [[u64; 3]; 9] {
        let definition = self.definition();
        let Some(event) = self.0.own_form(event) else { return Parcel::default() };
        let Some(declared) = definition.events.get(event.id.index()) else { return Parcel::default() };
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

fn short_key(name: &str) -> u32 {
    key_of(name) as u32
}

impl Linked {
    /// One of its events as it leaves for other agents, who know it by its name.
    pub fn addressed(&self, mut event: Event) -> Event {
        event.names = self.names_of(&event);
        event
    }

    fn names_of(&self, event: &Event) -> SendersNames {
        let Some(declared) = self.definition.events.get(event.id.index()) else { return SendersNames::default() };
        let mut names = SendersNames { event: self.event_keys[event.id.index()], ..SendersNames::default() };
        for (place, field) in declared.fields.iter().enumerate() {
            names.fields[place] = short_key(&field.name);
            let option = event.fields().get(place).and_then(|it| self.options_of(field).get(it.as_choice() as usize));
            names.options[place] = option.map_or(0, |option| short_key(option));
        }
        names
    }

    fn options_of(&self, field: &Parameter) -> &[String] {
        if let Type::Choice(choice) = field.ty { &self.definition.choices[choice as usize].options } else { &[] }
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
        events.iter().filter_map(|event| self.own_form(event)).collect()
    }

    /// An event that the game made has no name, and goes by the number that the game gave it.
    #[inline]
    fn numbers_alike(&self, event: &Event) -> bool {
        event.names.event == 0 || event.names == self.names_of(event)
    }

    /// A field that the sender did not have takes its default, and so does one with an option that is not known here.
    pub fn own_form(&self, event: &Event) -> Option<Event> {
        if self.numbers_alike(event) {
            return Some(*event);
        }
        let id = self.event_with_key(event.names.event)?;
        let read = |field: &Parameter| {
            let place = event.names.fields.iter().position(|&key| key == short_key(&field.name))?;
            let option = self.options_of(field).iter().position(|it| short_key(it) == event.names.options[place]);
            let value = match event.fields().get(place)? {
                Value::Choice(_) => Value::Choice(option? as u32),
                other => *other,
            };
            self.definition.admits(field.ty, value).then_some(value)
        };
        let declared = &self.definition.events[id.index()].fields;
        let mut fields = [Value::Nothing; MAX_PARAMETERS];
        for (value, field) in fields.iter_mut().zip(declared) {
            *value = read(field).unwrap_or(field.default);
        }
        let own = Event::new(id, &fields[..declared.len()]);
        Some(self.addressed(event.sender().map_or(own, |sender| own.sent_by(sender))))
    }

    /// One that it does not know still reaches a transition on every event.
    fn event_with_key(&self, key: u64) -> Option<EventId> {
        let known = self.event_keys.iter().position(|&known| known == key);
        let other = || self.definition.events.iter().position(|event| event.name == OTHER_EVENT);
        known.or_else(other).map(|place| EventId(place as u32))
    }
}
