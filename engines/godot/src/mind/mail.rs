//! Events, from the game and between agents.

use std::rc::Rc;

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Agent, Audience, Event, EventId, Program, Sleeper, Thing};
use godot::prelude::*;

use super::{Mind, roster};
use crate::script::binding::Binding;
use crate::script::members::is_spelt_alike;
use crate::values::{Converter, Form};
use crate::{complain, later, things};

impl Mind {
    /// False if a field is wrong. An event that the behaviour does not know is ignored, as in every engine.
    pub fn send_event(self: &Rc<Self>, name: &str, fields: &AnyDictionary, sender: Option<Gd<Node>>) -> bool {
        let Some(program) = self.require_program() else { return false };
        let known = || program.definition().events.iter().map(|event| event.name.as_str());
        let exact = known().find(|known| *known == name);
        let name = exact.or_else(|| known().find(|known| is_spelt_alike(known, name))).unwrap_or(name);
        let Some(id) = program.event(name) else { return true };
        let declared = &program.definition().events[id.index()];
        let mut given = vec![None; declared.fields.len()];
        for (key, value) in fields.iter_shared() {
            let key = key.to_string();
            let place_where = |fits: fn(&str, &str) -> bool| declared.fields.iter().position(|it| fits(&it.name, &key));
            match place_where(|one, other| one == other).or_else(|| place_where(is_spelt_alike)) {
                Some(place) => given[place] = Some((value, Form::Usual)),
                // An event that is taken for a more general one can have more fields than that.
                None if declared.name != name => {}
                None => {
                    complain(self.id, &format!("The event “{name}” has no field “{key}”."));
                    return false;
                }
            }
        }
        let sender = sender.and_then(|sender| things::thing_of(sender.instance_id()));
        self.make_event(&program, id, given, sender)
    }

    pub(super) fn hear_signal(self: &Rc<Self>, binding: &Binding, signal: usize, fields: &[&Variant]) {
        let (id, link) = &binding.signals[signal];
        let given = link.parameters.iter().zip(fields).map(|(form, &value)| Some((value.clone(), form.clone())));
        self.make_event(&binding.program, *id, given.collect(), None);
    }

    fn make_event(
        self: &Rc<Self>,
        program: &Program,
        id: EventId,
        given: Vec<Option<(Variant, Form)>>,
        sender: Option<Thing>,
    ) -> bool {
        let converter = Converter { program, is_flat: false };
        let declared = &program.definition().events[id.index()];
        let convert = |(field, given): (&Parameter, Option<(Variant, Form)>)| {
            let Some((variant, form)) = given else { return Ok(field.default) };
            let what = || format!("The field “{}” of the event “{}”", field.name, declared.name);
            converter.to_value(&variant, field.ty, &form).ok_or_else(|| converter.mismatch(&what(), &variant, field.ty))
        };
        let fields: Result<Vec<_>, _> = declared.fields.iter().zip(given).map(convert).collect();
        let Ok(fields) = fields.inspect_err(|problem| complain(self.id, problem)) else { return false };
        // Packing gives it its name, by which it is still known after a reload.
        if let Some(event) = program.unpack_event(&program.pack_event(&Event::new(id, &fields))) {
            self.receive(sender.map_or(event, |sender| event.sent_by(sender)));
        }
        true
    }

    fn receive(self: &Rc<Self>, event: Event) {
        let mind = self.clone();
        later::run(move || {
            // One that cannot run would gather events without end.
            if mind.enrolment.get().is_some() && !mind.is_stale.get() && mind.wiring.borrow().is_none() {
                return;
            }
            for &value in event.fields().iter().chain([&event.sender().into()]) {
                mind.meet(value);
            }
            mind.inbox.borrow_mut().push(event);
            mind.with_seat(|seat| seat.send(event));
        });
    }

    /// Tells the game of an event that its agent has sent, and gives it to its audience.
    pub(super) fn pass_on(self: &Rc<Self>, converter: Converter<'_>, event: Event, audience: Audience) {
        let declared = &converter.program.definition().events[event.id().index()];
        let mut fields = VarDictionary::new();
        for (field, &value) in declared.fields.iter().zip(event.fields()) {
            fields.set(field.name.as_str(), &converter.to_variant(value, field.ty, &Form::Usual));
        }
        self.emit("event_sent", vec![StringName::from(&declared.name).to_variant(), fields.to_variant()]);
        self.hearers(converter.program, audience).iter().for_each(|hearer| hearer.receive(event));
    }

    fn hearers(self: &Rc<Self>, program: &Program, audience: Audience) -> Vec<Rc<Self>> {
        let mut hearers = roster::everyone();
        hearers.retain(|other| !Rc::ptr_eq(other, self) || matches!(audience, Audience::Thing(_)));
        match audience {
            Audience::Everyone => {}
            Audience::Team => {
                let team = self.settings.borrow().team;
                let runs_the_same = |other: &Self| other.program().is_some_and(|other| other.name() == program.name());
                hearers
                    .retain(|other| other.settings.borrow().team == team && (team.is_some() || runs_the_same(other)));
            }
            Audience::Thing(thing) => {
                let node = thing.and_then(things::node_of);
                hearers.retain(|other| {
                    node.as_ref().is_some_and(|it| it.instance_id() == other.id || other.body() == node)
                });
            }
            Audience::Within(distance) => {
                let reach = distance * self.settings.borrow().tile_size;
                let here = self.position();
                hearers
                    .retain(|other| here.zip(other.position()).is_some_and(|(here, it)| here.distance_to(it) <= reach));
            }
            _ => hearers.clear(),
        }
        hearers
    }

    fn position(&self) -> Option<Vector3> {
        match self.body().filter(|body| body.is_inside_tree())?.try_cast::<Node2D>() {
            Ok(flat) => Some(flat.get_global_position()).map(|Vector2 { x, y }| Vector3::new(x, y, 0.0)),
            Err(other) => Some(other.try_cast::<Node3D>().ok()?.get_global_position()),
        }
    }

    pub fn drop_events_unless(&self, is_awaited: impl Fn(&Event) -> bool) {
        if !self.inbox.borrow().iter().any(is_awaited) {
            self.inbox.borrow_mut().clear();
        }
    }

    pub(super) fn map_inbox(&self, map: impl Fn(Thing) -> Option<Thing>) {
        self.inbox.borrow_mut().iter_mut().for_each(|event| *event = with_things(*event, &map));
    }
}

pub(super) fn with_things(event: Event, mut map: impl FnMut(Thing) -> Option<Thing>) -> Event {
    Agent::renumber_event(event, &mut |number| map(Thing(number)).map(|thing| thing.0))
}
