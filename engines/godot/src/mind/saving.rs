//! An agent's part of a saved game: the runtime's bytes, and then as JSON what its node knows besides.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Agent, Event, Handle, PackedEvent, RestoreError, Sleeper, TextId, Type, Value};
use godot::global::Error;
use godot::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::host::ScriptHost;
use super::mail::with_things;
use super::runs::Run;
use super::{Driver, Mind, roster};
use crate::script::wiring::Wiring;
use crate::things::Addresses;
use crate::values::{Converter, Form, place_in};
use crate::{complain, later};

const MARK: &[u8; 8] = b"ETHOGDT1";

pub fn seal_envelope(state: &[u8], rest: &impl Serialize) -> Vec<u8> {
    let rest = serde_json::to_vec(rest).expect("every key is a number or a text");
    [MARK, &(state.len() as u64).to_le_bytes(), state, &rest].concat()
}

pub fn open_envelope<T: DeserializeOwned>(bytes: &[u8]) -> Result<(&[u8], T), RestoreError> {
    let open = || {
        let (length, content) = bytes.strip_prefix(MARK)?.split_first_chunk()?;
        let (state, rest) = content.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        Some((state, serde_json::from_slice(rest).ok()?))
    };
    open().ok_or(RestoreError::Damaged)
}

pub fn refusal(node: InstanceId, error: RestoreError) -> Error {
    complain(node, &format!("Nothing was restored. {error}"));
    if error == RestoreError::Damaged { Error::ERR_FILE_CORRUPT } else { Error::ERR_INVALID_DATA }
}

/// Whether a node can be saved or restored now. It says why not.
pub fn is_at_rest(node: &Gd<Node>) -> bool {
    let hindrance = if later::is_held() {
        "It cannot be saved or restored from inside a sensor or an action. Use call_deferred."
    } else if !node.is_inside_tree() {
        "It cannot be saved or restored until it is in the scene tree."
    } else {
        roster::prepare();
        return node.is_instance_valid();
    };
    complain(node.instance_id(), hindrance);
    false
}

#[derive(Default, Serialize, Deserialize)]
struct Besides {
    addresses: Addresses,
    runs: BTreeMap<u64, SavedRun>,
    events: Vec<PackedEvent>,
}

/// A coroutine cannot be saved, so this is what it takes to call its method again.
#[derive(Serialize, Deserialize)]
struct SavedRun {
    arguments: BTreeMap<String, SavedValue>,
    outputs: BTreeMap<String, SavedValue>,
    untold_end: Option<bool>,
}

/// Options and texts go by name, so that they survive a patch.
#[derive(Serialize, Deserialize)]
enum SavedValue {
    Named(String),
    Plain(Value),
}

impl SavedValue {
    fn of(value: Value, ty: Type, converter: Converter<'_>, addresses: &mut Addresses) -> Self {
        value.as_thing().and_then(|thing| addresses.note(thing));
        match ty {
            Type::Choice(_) | Type::Text => Self::Named(converter.to_variant(value, ty, &Form::Usual).to_string()),
            _ => Self::Plain(value.conform(ty, None)),
        }
    }

    fn value(&self, declared: &Parameter, converter: Converter<'_>) -> Option<Value> {
        Some(match (self, declared.ty) {
            (Self::Named(name), Type::Choice(_)) => Value::Choice(place_in(converter.options(declared.ty), name)?),
            (Self::Named(text), Type::Text) => {
                Value::Text(TextId(place_in(&converter.program.definition().texts, text)?))
            }
            (Self::Named(_), _) | (_, Type::Choice(_) | Type::Text) => return None,
            (Self::Plain(value), ty) => value.conform(ty, declared.range),
        })
    }
}

impl SavedRun {
    fn of(run: &Run, addresses: &mut Addresses) -> Self {
        let converter = Converter { program: &run.binding.program, is_flat: false };
        let action = run.action();
        let mut entry = |it: &Parameter, value| (it.name.clone(), SavedValue::of(value, it.ty, converter, addresses));
        let arguments = action.parameters.iter().zip(&run.arguments).map(|(it, &value)| entry(it, value)).collect();
        let outputs = action.outputs.iter().filter(|_| run.untold_end() == Some(true)).filter_map(|output| {
            Some(entry(output, converter.to_value(&run.output(&output.name)?, output.ty, &Form::Usual)?))
        });
        Self { arguments, outputs: outputs.collect(), untold_end: run.untold_end() }
    }
}

impl Mind {
    pub fn save(self: &Rc<Self>) -> Option<Vec<u8>> {
        is_at_rest(&self.node).then(|| self.require_program())??;
        let mut agent = self.read_agent(Agent::clone)?;
        let state = agent.save();
        let mut besides = Besides::default();
        for action in agent.running_actions() {
            let run = self.runs.borrow().get(&action.handle).cloned();
            besides.runs.extend(run.map(|run| (action.handle.0, SavedRun::of(&run, &mut besides.addresses))));
        }
        for &event in self.inbox.borrow().iter() {
            besides.events.push(agent.pack(&with_things(event, |thing| besides.addresses.note(thing))));
        }
        agent.map_things(|thing| besides.addresses.note(thing));
        Some(seal_envelope(&state, &besides))
    }

    /// If it is refused, the agent is as it was.
    pub fn restore(self: &Rc<Self>, bytes: &[u8]) -> Error {
        if !is_at_rest(&self.node) {
            return Error::ERR_UNAVAILABLE;
        }
        let Ok((cast, _)) = self.wanted().inspect_err(|problem| complain(self.id, problem)) else {
            return Error::ERR_UNCONFIGURED;
        };
        let mut losses = PackedStringArray::new();
        let restored = open_envelope::<Besides>(bytes).and_then(|(state, besides)| {
            Ok((cast.restore_reporting(state, &mut |loss| losses.push(&loss.to_string()))?, besides))
        });
        let (mut agent, besides) = match restored {
            Ok(restored) => restored,
            Err(error) => return refusal(self.id, error),
        };
        let Ok(wiring) = self.wire(agent.program()).inspect_err(|problems| complain(self.id, &problems.join("\n")))
        else {
            return Error::ERR_UNCONFIGURED;
        };

        let find =
            |thing| besides.addresses.find(thing, &self.node).and_then(|found| self.meet(found.into()).as_thing());
        if besides.addresses.is_any_renumbered(&self.node) {
            agent.map_things(find);
        } else {
            agent.forget_things(|thing| find(thing).is_none());
        }
        let events = besides.events.iter().filter_map(|packed| agent.unpack(packed));
        let events: Vec<Event> = events.map(|event| with_things(event, find)).collect();
        // A crowd's seat knows things of the agent that it had. A team's knows only what the team's own save holds.
        if self.with_seat(|_| ()).is_some() {
            self.driver.replace(Driver::None);
        }
        let parameters = self.parameters_set_on(&agent);
        later::hold(|| {
            self.stop_runs();
            let mut settings = self.settings.borrow_mut();
            if !settings.behaviour.is_empty() || agent.program().name() != cast.programs()[0].name() {
                settings.behaviour = agent.program().name().into();
            }
            settings.variant = agent.variant_name().into();
            settings.parameters = parameters.into_iter().collect();
            self.origin.replace(Some((cast, settings.behaviour.clone())));
            drop(settings);
            let running = Vec::from_iter(agent.running_actions().map(|it| (it.name.to_owned(), it.handle)));
            self.agent.replace(Some(agent));
            self.inbox.replace(events);
            self.wiring.replace(self.enrolment.get().map(|_| wiring.clone()));
            for (name, handle) in running {
                self.resume(&wiring, &name, handle, &besides);
            }
            self.emit("restored", vec![losses.to_variant()]);
        });
        self.choose_driver();
        Error::OK
    }

    /// An action that the save does not hold fails in the next tick.
    fn resume(self: &Rc<Self>, wiring: &Wiring, name: &str, handle: Handle, besides: &Besides) -> Option<()> {
        self.enrolment.get()?;
        let converter = wiring.converter();
        let id = converter.program.action(name)?;
        let action = &converter.program.definition().actions[id.index()];
        let saved = besides.runs.get(&handle.0)?;
        let read = |values: &BTreeMap<String, SavedValue>, declared: &Parameter| {
            let value = values.get(&declared.name)?.value(declared, converter)?;
            Some(value.as_thing().map_or(value, |thing| besides.addresses.find(thing, &self.node).into()))
        };
        let arguments =
            Vec::from_iter(action.parameters.iter().map(|it| read(&saved.arguments, it).unwrap_or(it.default)));
        let Some(succeeded) = saved.untold_end else {
            ScriptHost::new(self, wiring, Duration::ZERO).start_run(id, handle, &arguments, true);
            return Some(());
        };
        let run = Run::new(self, &wiring.binding, id, handle, &arguments, true);
        for (output, value) in action.outputs.iter().filter_map(|it| Some((it, read(&saved.outputs, it)?))) {
            run.set_output(&output.name, converter.to_variant(value, output.ty, &Form::Usual));
        }
        run.finish(succeeded);
        self.runs.borrow_mut().insert(handle, run);
        Some(())
    }
}
