//! The interpreter's agent in a crowd.

use std::fmt;
use std::time::Duration;

use super::{PackedEvent, RunsIn, Sleeper, Turn};
use crate::definition::words::{value_of, words_of};
use crate::definition::{Definition, Sensor};
use crate::portable::save::fingerprint;
use crate::prefetch::prefetch;
use crate::{
    ActionId, Agent, Audience, Event, Fault, Handle, Host, Observer, SensorId, Status, Thing, Value, Vigil, Wakefulness,
};

impl Sleeper for Agent {
    type Event = Event;

    #[inline]
    fn pass_time(&mut self, elapsed: Duration) {
        self.let_time_pass(elapsed);
    }

    #[inline]
    fn prepare(&self) {
        prefetch(self.memory.words());
        self.post.as_deref().into_iter().for_each(prefetch);
    }

    fn number_of(&self, event: &Event) -> Option<usize> {
        self.program.0.own_form(event).map(|own| own.id().index())
    }

    fn runs(&self, handle: u64) -> bool {
        self.running_actions().any(|action| action.handle.0 == handle)
    }

    fn saved(&self) -> Vec<u8> {
        self.save()
    }

    fn pack(&self, event: &Event) -> PackedEvent {
        (event.sender().map(|sender| sender.0), self.program.pack_event(event))
    }

    fn unpack(&self, (sender, packed): &PackedEvent) -> Option<Event> {
        let event = self.program.unpack_event(packed)?;
        Some(sender.map_or(event, |sender| event.sent_by(Thing(sender))))
    }

    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) {
        self.map_things(|thing| map(thing.0).map(Thing));
    }

    fn renumber_event(event: Event, map: &mut dyn FnMut(u64) -> Option<u64>) -> Event {
        event.with_things(|thing| map(thing.0).map(Thing))
    }
}

impl<H: Host + ?Sized> RunsIn<H> for Agent {
    #[inline]
    fn tick_vigilant(&mut self, elapsed: Duration, events: &[Event], host: &mut H, vigil: &Vigil<'_>) -> Status {
        self.tick_in_crowd(elapsed, events, host, &mut (), vigil)
    }

    fn tick_on_tape(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut H,
        vigil: &Vigil<'_>,
        output: &mut dyn FnMut(&[u8]),
    ) -> Status {
        self.tick_recorded_in_crowd(elapsed, events, host, &mut (), vigil, output)
    }
}

/// For an engine's plug-in, whose crowd holds agents inside a type of its own.
#[doc(hidden)]
impl Agent {
    #[inline]
    pub fn tick_in_crowd(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
        observer: &mut impl Observer,
        vigil: &Vigil<'_>,
    ) -> Status {
        let program = self.program.clone();
        let host = &mut Watched { host, definition: program.definition(), vigil };
        self.tick_under(vigil, elapsed, events, host, observer)
    }

    pub fn tick_recorded_in_crowd(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
        observer: &mut impl Observer,
        vigil: &Vigil<'_>,
        output: &mut dyn FnMut(&[u8]),
    ) -> Status {
        let program = self.program.clone();
        let host = &mut Watched { host, definition: program.definition(), vigil };
        self.tick_recorded_and_observed(elapsed, events, host, observer, output)
    }
}

impl Turn<'_, Agent> {
    /// Like [`run`](Self::run), and tells an observer each step. It hears nothing of the ticks that are slept through.
    pub fn run_observed(self, host: &mut (impl Host + ?Sized), observer: &mut impl Observer) -> Status {
        self.run_with(|agent, elapsed, events, vigil| agent.tick_in_crowd(elapsed, events, host, observer, vigil))
    }
}

/// A host whose calls are noted, and which is not asked for what it reports.
struct Watched<'a, H: ?Sized> {
    host: &'a mut H,
    definition: &'a Definition,
    vigil: &'a Vigil<'a>,
}

fn key_of_arguments(definition: &Definition, sensor: &Sensor, arguments: &[Value]) -> u64 {
    let each = sensor.parameters.iter().zip(arguments);
    fingerprint(each.map(|(parameter, &value)| words_of(definition, parameter.ty, value)))
}

impl<H: Host + ?Sized> Host for Watched<'_, H> {
    #[inline]
    fn sense(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        let definition = self.definition;
        let sensor = &definition.sensors[id.index()];
        if !sensor.reported {
            self.vigil.stay_awake(Wakefulness::Polling);
            return self.host.sense(id, arguments);
        }
        self.vigil.sense(
            id.index(),
            || key_of_arguments(definition, sensor, arguments),
            || self.host.sense(id, arguments),
            |&value| words_of(definition, sensor.ty, value),
            |words| value_of(definition, sensor.ty, words),
        )
    }

    fn list_all(&mut self, id: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let sensor = &self.definition.sensors[id.index()];
        let key = || key_of_arguments(self.definition, sensor, arguments);
        let read = |things: &mut Vec<u64>| self.host.list_all(id, arguments, &mut |thing| things.push(thing.0));
        if !sensor.reported {
            self.vigil.stay_awake(Wakefulness::Polling);
        } else if let Some(kept) = self.vigil.list(id.index(), key, read) {
            return kept.map(Thing).for_each(each);
        }
        self.host.list_all(id, arguments, each);
    }

    #[inline]
    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.vigil.note_action(Some(handle.0));
        self.host.start(action, handle, arguments)
    }

    #[inline]
    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        if let Some(succeeded) = self.vigil.reported_end(handle.0) {
            return succeeded.into();
        }
        if self.definition.actions[action.index()].reported {
            return Status::Running;
        }
        let status = self.host.update(action, handle);
        match status {
            Status::Running => self.vigil.stay_awake(Wakefulness::Polling),
            Status::Success | Status::Failure => self.vigil.note_action(Some(handle.0)),
        }
        status
    }

    #[inline]
    fn stop(&mut self, action: ActionId, handle: Handle) {
        self.vigil.note_action(Some(handle.0));
        self.host.stop(action, handle);
    }

    fn output(&mut self, action: ActionId, handle: Handle, index: usize) -> Value {
        self.host.output(action, handle, index)
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        self.vigil.stay_awake(Wakefulness::Busy);
        self.host.send(event, audience);
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.vigil.stay_awake(Wakefulness::Busy);
        self.host.log(message);
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.vigil.stay_awake(Wakefulness::Busy);
        self.host.fault(fault);
    }
}
