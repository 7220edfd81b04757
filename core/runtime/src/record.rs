//! Recording what a game tells one agent, so that a designer can replay it in the editor.

use std::fmt;

use crate::definition::words::words_of;
use crate::definition::{Definition, Parameter};
use crate::portable::save::{Words, key_of};
use crate::portable::tape::{Bookmark, Entry, Tape};
use crate::{ActionId, Agent, Audience, Elapsed, Event, Fault, Handle, Host, Observer, SensorId, Status, Thing, Value};

impl Agent {
    /// Writes the beginning of a recording: the agent as it is now.
    pub fn start_recording(&self, output: &mut dyn FnMut(&[u8])) {
        let state = self.save();
        Tape::new(output).begin(&self.program.definition().behaviours[0].id, state.len());
        output(&state);
    }

    /// Like [`tick`](Self::tick), and adds the tick's events, sensors and action results to a recording.
    ///
    /// Whatever the game has done to the agent since its last recorded tick goes in too.
    pub fn tick_recorded(
        &mut self,
        elapsed: impl Elapsed,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
        output: &mut dyn FnMut(&[u8]),
    ) -> Status {
        self.tick_recorded_and_observed(elapsed, events, host, &mut (), output)
    }

    #[doc(hidden)]
    pub fn tick_recorded_and_observed(
        &mut self,
        elapsed: impl Elapsed,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
        observer: &mut impl Observer,
        output: &mut dyn FnMut(&[u8]),
    ) -> Status {
        let program = self.program.clone();
        let events = &*program.0.received(events);
        let mut recorder = Recorder { host, definition: program.definition(), tape: Tape::new(output) };
        recorder.tape.catch_up(self.bookmark, &|output| output(&self.save()));
        recorder.tape.begin_tick(elapsed);
        for (event, declared) in
            events.iter().filter_map(|event| Some((event, program.definition().events.get(event.id().index())?)))
        {
            recorder.note(Entry::Event, &declared.name, &[event.sender().to_words()], &declared.fields, event.fields());
        }
        let status = self.tick_observed(elapsed, events, &mut recorder, observer);
        recorder.tape.note(Entry::End, status as u64, &[]);
        self.bookmark = Bookmark::at(&|output| output(&self.save()));
        status
    }
}

struct Recorder<'a, H: ?Sized> {
    host: &'a mut H,
    definition: &'a Definition,
    tape: Tape<'a>,
}

impl<H: ?Sized> Recorder<'_, H> {
    fn note(&self, entry: Entry, name: &str, first: &[[u64; 2]], parameters: &[Parameter], values: &[Value]) {
        let rest =
            parameters.iter().zip(values).map(|(parameter, &value)| words_of(self.definition, parameter.ty, value));
        self.tape.note(entry, key_of(name), &first.iter().copied().chain(rest).collect::<Vec<_>>());
    }
}

impl<H: Host + ?Sized> Host for Recorder<'_, H> {
    fn sense(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        let (sensor, value) = (&self.definition.sensors[id.index()], self.host.sense(id, arguments));
        self.note(
            Entry::Sensor,
            &sensor.name,
            &[words_of(self.definition, sensor.ty, value)],
            &sensor.parameters,
            arguments,
        );
        value
    }

    fn list_all(&mut self, id: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let sensor = &self.definition.sensors[id.index()];
        let mut things = Vec::new();
        self.host.list_all(id, arguments, &mut |thing| things.push(thing));
        for (thing, place) in things.iter().copied().map(Some).chain([None]).zip(0..) {
            self.note(Entry::Listed, &sensor.name, &[thing.to_words(), [place, 0]], &sensor.parameters, arguments);
        }
        things.into_iter().for_each(each);
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.tape.answer(&self.definition.actions[action.index()].name, self.host.start(action, handle, arguments))
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        self.tape.answer(&self.definition.actions[action.index()].name, self.host.update(action, handle))
    }

    fn stop(&mut self, action: ActionId, handle: Handle) {
        self.host.stop(action, handle);
        self.tape.note(Entry::Stop, key_of(&self.definition.actions[action.index()].name), &[]);
    }

    fn output(&mut self, id: ActionId, handle: Handle, index: usize) -> Value {
        let action = &self.definition.actions[id.index()];
        let declared = &action.outputs[index];
        let value = self.host.output(id, handle, index);
        self.tape.output(&action.name, &declared.name, words_of(self.definition, declared.ty, value));
        value
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        self.host.send(event, audience);
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.host.log(message);
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.host.fault(fault);
    }
}
