//! Answers an agent's sensors, and performs its actions, by calling scripts.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{ActionId, Audience, Event, Fault, Handle, Host, SensorId, Status, Thing, Type, Value};
use godot::prelude::*;

use super::Mind;
use super::runs::{Run, coroutine_in, is_success};
use crate::script::binding::Link;
use crate::script::members::Sort;
use crate::script::wiring::Wiring;
use crate::values::Form;
use crate::{living, things, warn};

pub struct ScriptHost<'a> {
    mind: &'a Rc<Mind>,
    wiring: &'a Wiring,
    elapsed: Duration,
    /// The instant action that has just ended, for its outputs.
    instant: Option<Rc<Run>>,
}

impl<'a> ScriptHost<'a> {
    pub fn new(mind: &'a Rc<Mind>, wiring: &'a Wiring, elapsed: Duration) -> Self {
        Self { mind, wiring, elapsed, instant: None }
    }

    /// There is no answer if the call failed, or if the agent or the script's node is gone.
    fn call(&self, link: &Link, run: Option<&Run>, parameters: &[Parameter], values: &[Value]) -> Option<Variant> {
        if self.mind.is_leaving.get() {
            return None;
        }
        let provider = &self.wiring.providers[link.script];
        if link.sort == Sort::Property {
            return provider.read(&link.identifier);
        }
        let converter = self.wiring.converter();
        let declared = parameters.iter().zip(&link.parameters);
        let values = values.iter().zip(declared).map(|(&value, (parameter, form))| {
            if matches!(form, Form::Node) && value.as_thing().is_some_and(things::is_place) {
                let (method, name) = (&link.identifier, &parameter.name);
                let remedy = "Give it the type Variant, to take both.";
                self.mind.complain_once(format!("In {method}, “{name}” is a Node, so a place came as null. {remedy}"));
            }
            converter.to_variant(value, parameter.ty, form)
        });
        let first = run.filter(|_| link.takes_action).map(|run| run.object.to_variant());
        let answer = provider.call(&link.identifier, &Vec::from_iter(first.into_iter().chain(values)))?;
        answer.map_err(|why| self.mind.complain_once(format!("{} was not called, since {why}.", link.identifier))).ok()
    }

    fn ask(&self, id: SensorId, arguments: &[Value]) -> Option<(&'a Link, Variant)> {
        let binding = &self.wiring.binding;
        let link = binding.sensors.get(id.index())?.as_ref()?;
        Some((link, self.call(link, None, &binding.program.definition().sensors[id.index()].parameters, arguments)?))
    }

    fn checked(&self, what: fmt::Arguments<'_>, given: &Variant, ty: Type, form: &Form) -> Option<Value> {
        let converter = self.wiring.converter();
        let value = converter.to_value(given, ty, form);
        if value.is_none() {
            self.mind.complain_once(converter.mismatch(&what.to_string(), given, ty));
        }
        value.map(|value| self.mind.meet(value))
    }

    /// Calls a lasting action's method. `is_resumed` says that it was running in a saved game.
    pub fn start_run(&self, id: ActionId, handle: Handle, arguments: &[Value], is_resumed: bool) -> Option<Rc<Run>> {
        let binding = &self.wiring.binding;
        let link = binding.actions.get(id.index())?.as_ref()?;
        let run = Run::new(self.mind, binding, id, handle, arguments, is_resumed);
        self.mind.runs.borrow_mut().insert(handle, run.clone());
        run.follow(self.call(link, Some(&run), &run.action().parameters, arguments));
        let is_never_ticked = run.action().reported && self.mind.with_seat(|_| ()).is_some();
        if is_never_ticked && run.object.has_connections(&binding.signal_names.ticked) {
            let name = &run.action().name;
            self.mind
                .complain_once(format!("The action “{name}” waits for ticks, but in a crowd a reported one has none."));
        }
        Some(run)
    }
}

impl Host for ScriptHost<'_> {
    fn sense(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        let Some((link, answer)) = self.ask(id, arguments) else { return Value::Nothing };
        let sensor = &self.wiring.binding.program.definition().sensors[id.index()];
        self.checked(format_args!("The sensor “{}”", sensor.name), &answer, sensor.ty, &link.answer).unwrap_or_default()
    }

    fn list_all(&mut self, id: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let Some((_, answer)) = self.ask(id, arguments) else { return };
        let name = &self.wiring.binding.program.definition().sensors[id.index()].name;
        let Ok(items) = answer.try_to::<AnyArray>() else {
            let what = format!("The sensor “{name}”");
            return self.mind.complain_once(self.wiring.converter().mismatch(&what, &answer, Type::Things));
        };
        for item in items.iter_shared() {
            let what = format_args!("Each item of the sensor “{name}”");
            self.checked(what, &item, Type::Thing, &Form::Usual)
                .and_then(Value::as_thing)
                .into_iter()
                .for_each(&mut *each);
        }
    }

    fn start(&mut self, id: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.instant = None;
        let binding = &self.wiring.binding;
        let action = &binding.program.definition().actions[id.index()];
        if action.lasting {
            return self.start_run(id, handle, arguments, false).map_or(Status::Failure, |run| run.take_status());
        }
        let Some(link) = &binding.actions[id.index()] else { return Status::Failure };
        let run = link.takes_action.then(|| Run::new(self.mind, binding, id, handle, arguments, false));
        let answer = self.call(link, run.as_deref(), &action.parameters, arguments);
        // The behaviour does not wait for an instant action that awaits.
        let succeeded = answer.is_some_and(|answer| coroutine_in(&answer).is_some() || is_success(&answer));
        let Some(run) = run else { return succeeded.into() };
        run.finish(succeeded);
        self.instant.insert(run).take_status()
    }

    fn update(&mut self, _: ActionId, handle: Handle) -> Status {
        let Some(run) = self.mind.runs.borrow().get(&handle).cloned() else { return Status::Failure };
        let ticked = &self.wiring.binding.signal_names.ticked;
        if run.is_running() && run.object.has_connections(ticked) {
            run.object.clone().emit_signal(ticked, &[self.elapsed.as_secs_f64().to_variant()]);
        }
        run.take_status()
    }

    fn stop(&mut self, _: ActionId, handle: Handle) {
        let run = self.mind.runs.borrow_mut().remove(&handle);
        run.inspect(|run| run.stop());
    }

    fn output(&mut self, id: ActionId, handle: Handle, index: usize) -> Value {
        let action = &self.wiring.binding.program.definition().actions[id.index()];
        let output = &action.outputs[index];
        let run = if action.lasting { self.mind.runs.borrow().get(&handle).cloned() } else { self.instant.clone() };
        let Some(given) = run.and_then(|run| run.output(&output.name)) else {
            let sentence =
                format!("The action “{}” succeeded without setting its output “{}”.", action.name, output.name);
            self.mind.complain_once(sentence);
            return output.default;
        };
        let what = format_args!("The output “{}” of “{}”", output.name, action.name);
        self.checked(what, &given, output.ty, &Form::Usual).unwrap_or(output.default)
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        let sender = self.mind.body().and_then(|body| things::thing_of(body.instance_id()));
        self.mind.pass_on(self.wiring.converter(), sender.map_or(*event, |it| event.sent_by(it)), audience);
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.mind.emit("logged", vec![message.to_string().to_variant()]);
    }

    fn fault(&mut self, fault: Fault<'_>) {
        let sentence = fault.to_string();
        if living(self.mind.id).is_some_and(|node| node.has_connections("faulted")) {
            self.mind.emit("faulted", vec![sentence.to_variant()]);
        } else if self.mind.complaints.borrow_mut().insert(sentence.clone()) {
            warn(self.mind.id, &sentence);
        }
    }
}
