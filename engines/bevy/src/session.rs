//! One agent's calls to the game.

use std::fmt;

use bevy_ecs::prelude::*;
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{ActionId, Audience, Event, Fault, Handle, Host, Program, SensorId, Status, Thing, Type, Value};

use crate::Problem;
use crate::game::{Call, Game, Outputs};
use crate::inbox::{Inbox, Notice, Sending};
use crate::runner::Member;
use crate::things::{entity_of, show};
use crate::values::Datum;

/// The game is never called for an entity that has been despawned, even by the action before.
pub(crate) struct Session<'a> {
    pub world: &'a mut World,
    pub game: &'a mut Game,
    pub member: &'a Member,
}

impl<'a> Session<'a> {
    pub fn program(&self) -> &'a Program {
        &self.member.program
    }

    fn call(&self, handle: Handle) -> Option<Call> {
        let entity = self.member.entity;
        self.world.entities().contains_spawned(entity).then_some(Call { entity, handle })
    }

    pub fn report(&mut self, text: impl fmt::Display) {
        self.world.write_message(Problem::new(Some(self.member.entity), text));
    }

    pub fn read(&mut self, sensor: SensorId, arguments: &[Datum]) -> Datum {
        let Some(Call { entity, .. }) = self.call(Handle(0)) else { return Datum::Nothing };
        self.game.sensors[sensor.index()](self.world, entity, arguments).unwrap_or_else(|error| {
            let name = &self.program().definition().sensors[sensor.index()].name;
            self.report(format_args!("The sensor “{name}” has no answer. {error}"));
            Datum::Nothing
        })
    }

    pub fn read_list(&mut self, sensor: SensorId, arguments: &[Datum]) -> impl Iterator<Item = Thing> {
        let entities = if let Datum::Things(entities) = self.read(sensor, arguments) { entities } else { Vec::new() };
        entities.into_iter().filter_map(|entity| self.show(entity))
    }

    pub fn begin(&mut self, action: ActionId, handle: Handle, arguments: &[Datum]) -> Status {
        let Some(call) = self.call(handle) else { return Status::Failure };
        self.game.actions[action.index()].start(self.world, call, arguments).unwrap_or_else(|error| {
            let name = &self.program().definition().actions[action.index()].name;
            self.report(format_args!("The action “{name}” has failed. {error}"));
            Status::Failure
        })
    }

    /// Those of a component were read as it was finished.
    pub fn read_output(&mut self, action: &str, handle: Handle, output: &str) -> Datum {
        if let Some(kept) = self.member.outputs.iter().find(|kept| kept.handle == handle.0 && kept.name == output) {
            return kept.value.clone();
        }
        let mut readers = self.world.resource::<Outputs>().of(action).iter();
        let reader = readers.find(|(name, _)| name == output).map(|(_, reader)| reader.clone());
        reader.zip(self.call(handle)).map_or(Datum::Nothing, |(read, call)| read(self.world, call))
    }

    pub fn show(&mut self, entity: Entity) -> Option<Thing> {
        show(self.world, entity, self.member.entity)
    }

    fn data(&self, parameters: &[Parameter], values: &[Value]) -> Vec<Datum> {
        Datum::of_each(self.program(), parameters, values, |thing| entity_of(self.world, thing))
    }

    fn value(&mut self, datum: &Datum, ty: Type) -> Value {
        datum.value(self.program(), ty, |entity| self.show(entity)).unwrap_or_default()
    }
}

impl Host for Session<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let declared = &self.program().definition().sensors[sensor.index()];
        let answer = self.read(sensor, &self.data(&declared.parameters, arguments));
        self.value(&answer, declared.ty)
    }

    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let arguments = self.data(&self.program().definition().sensors[sensor.index()].parameters, arguments);
        self.read_list(sensor, &arguments).for_each(each);
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        let arguments = self.data(&self.program().definition().actions[action.index()].parameters, arguments);
        self.begin(action, handle, &arguments)
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        self.call(handle).map_or(Status::Failure, |call| self.game.actions[action.index()].update(self.world, call))
    }

    fn stop(&mut self, action: ActionId, handle: Handle) {
        if let Some(call) = self.call(handle) {
            self.game.actions[action.index()].stop(self.world, call);
        }
    }

    fn output(&mut self, action: ActionId, handle: Handle, index: usize) -> Value {
        let action = &self.program().definition().actions[action.index()];
        let output = &action.outputs[index];
        let datum = self.read_output(&action.name, handle, &output.name);
        self.value(&datum, output.ty)
    }

    fn send(&mut self, &event: &Event, audience: Audience) {
        let event = event.sent_by(self.member.thing);
        let sending = Sending { sender: self.member.entity, program: self.program().clone(), event, audience };
        self.world.resource_mut::<Inbox>().notices.push(Notice::Sent(Box::new(sending)));
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        log::info!("{} {}: {message}", self.program().name(), self.member.entity);
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.report(fault);
    }
}
