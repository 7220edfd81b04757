//! Telling agents of changes, ends and events.

use bevy_ecs::prelude::*;
use ethogram_runtime::{self as runtime, Event, Handle, Value};

use super::members::KeptOutput;
use super::{Member, Runner};
use crate::events::Interceptor;
use crate::inbox::{Inbox, Notice, Sending};
use crate::things::{Things, entity_of, show};
use crate::values::Datum;
use crate::{Audience, Problem};

impl Runner {
    pub(super) fn read_notices(&mut self, world: &mut World) {
        let notices = std::mem::take(&mut world.resource_mut::<Inbox>().notices);
        self.read(world, notices);
    }

    /// Leaves the other notices, which may be for agents that have yet to be admitted.
    pub(super) fn deliver_sendings(&mut self, world: &mut World) {
        let notices = &mut world.resource_mut::<Inbox>().into_inner().notices;
        let sendings = notices.extract_if(.., |notice| matches!(notice, Notice::Sent(_))).collect();
        self.read(world, sendings);
    }

    fn read(&mut self, world: &mut World, notices: Vec<Notice>) {
        for notice in notices {
            match notice {
                Notice::Settings(entity) => self.apply_settings(world, entity),
                Notice::Changed { entity, sensor } => self.report_change(world, entity, &sensor),
                Notice::Ended { entity, handle, succeeded, outputs } => {
                    self.report_end(entity, handle, succeeded, outputs);
                }
                Notice::Told { entity, sender, event, fields } => self.tell(world, entity, sender, &event, &fields),
                Notice::Sent(sending) => self.deliver(world, &sending),
            }
        }
    }

    fn report_change(&mut self, world: &mut World, entity: Option<Entity>, name: &str) {
        let Some(&sensor) = self.game.sensor_ids.get(name) else {
            world.write_message(Problem::new(entity, format!("The game reports “{name}”, which is not its sensor.")));
            return;
        };
        let report = |member: &Member| {
            if let Some(sensor) = member.own_id(sensor) {
                self.crowd.report_change(member.id, sensor);
            }
        };
        match entity {
            Some(entity) => self.members.of(entity).into_iter().for_each(report),
            None => self.members.iter().for_each(report),
        }
    }

    fn report_end(&mut self, entity: Entity, handle: Handle, succeeded: bool, outputs: Vec<(String, Datum)>) {
        let Some(member) = self.members.of_mut(entity) else { return };
        member.outputs.retain(|kept| kept.handle != handle.0);
        member.outputs.extend(outputs.into_iter().map(|(name, value)| KeptOutput { handle: handle.0, name, value }));
        self.crowd.report_end(member.id, handle, succeeded);
    }

    fn tell(&mut self, world: &mut World, entity: Entity, sender: Option<Entity>, name: &str, fields: &[Datum]) {
        let Some(Member { program, .. }) = self.members.of(entity) else { return };
        let Some(id) = program.event(name) else { return };
        let declared = &program.definition().events[id.index()].fields;
        let values = Vec::from_iter(declared.iter().zip(fields).map(|(field, datum)| {
            datum.value(program, field.ty, |thing| show(world, thing, entity)).unwrap_or(field.default)
        }));
        let event = Event::new(id, &values);
        let sender = sender.and_then(|sender| show(world, sender, entity));
        self.post(world, entity, sender.map_or(event, |sender| event.sent_by(sender)));
    }

    fn post(&mut self, world: &mut World, entity: Entity, event: Event) {
        let Some(member) = self.members.of_mut(entity) else { return };
        let mut things = world.resource_mut::<Things>();
        for thing in event.fields().iter().copied().filter_map(Value::as_thing).chain(event.sender()) {
            things.note_knower(thing, entity);
        }
        member.heard.extend(member.squad.map(|_| event));
        self.crowd.send(member.id, event);
    }

    fn deliver(&mut self, world: &mut World, &Sending { sender, ref program, event, audience }: &Sending) {
        let declared = &program.definition().events[event.id().index()];
        let fields = Datum::of_each(program, &declared.fields, event.fields(), |thing| entity_of(world, thing));
        if let Some(&Interceptor(intercept)) = world.get_resource() {
            return intercept(world, &declared.name, &fields);
        }
        let audience = match audience {
            runtime::Audience::Team => Audience::Team,
            runtime::Audience::Thing(thing) => Audience::Thing(thing.and_then(|thing| entity_of(world, thing))),
            runtime::Audience::Within(distance) => Audience::Within(distance),
            _ => Audience::Everyone,
        };
        if matches!(audience, Audience::Within(_)) && self.game.locator.is_none() {
            let text = format!("“{}” is sent over a distance, so the game must call locate_agents.", declared.name);
            world.write_message(Problem::new(Some(sender), text));
        }
        for listener in self.listeners(world, sender, audience) {
            self.post(world, listener, event);
        }
        if let Some(&announce) = self.game.events.get(&declared.name).filter(|_| !declared.own) {
            self.triggers.push(Box::new(move |world| announce(world, sender, audience, &fields)));
        }
    }

    fn listeners(&self, world: &World, sender: Entity, audience: Audience) -> Vec<Entity> {
        let others = |hears: &dyn Fn(&Member) -> bool| {
            let members = self.members.iter().filter(|member| member.entity != sender && hears(member));
            members.map(|member| member.entity).collect()
        };
        match audience {
            Audience::Everyone => others(&|_| true),
            Audience::Thing(entity) => Vec::from_iter(entity),
            Audience::Team => {
                let team = self.members.of(sender).and_then(|member| member.team);
                others(&|member| team.is_some() && member.team == team)
            }
            Audience::Within(reach) => {
                let place_of = |entity| self.game.locator.as_ref()?(world, entity);
                let Some(origin) = place_of(sender) else { return Vec::new() };
                let distance = |place: [f32; 3]| {
                    let offsets = place.iter().zip(origin).map(|(axis, origin)| axis - origin);
                    offsets.map(|offset| offset * offset).sum::<f32>().sqrt()
                };
                others(&|member| place_of(member.entity).is_some_and(|place| distance(place) <= reach))
            }
        }
    }
}
