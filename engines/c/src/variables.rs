//! An agent's variables, parameters and variant.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ethogram_runtime::{Thing, Value};

use crate::actor::Actor;
use crate::arguments::{Room, given, optional_text, text};
use crate::error::{Error, EthogramCode, Result, guard};
use crate::handles::EthogramAgent;
use crate::placement::AgentCell;
use crate::value::EthogramValue;

fn no_variable(actor: &Actor, name: &str, is_per_thing: bool) -> Error {
    let kind = if is_per_thing { "with a value for each thing" } else { "with a single value" };
    Error::unknown_name(format!("“{}” has no variable called “{name}” {kind}.", actor.source.program().name()))
}

/// The value must be valid, as the header says.
unsafe fn value_for(actor: &Actor, name: &str, is_per_thing: bool, value: &EthogramValue) -> Result<Value> {
    let definition = actor.source.program().definition();
    let mut variables = definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables);
    let variable = variables.find(|variable| variable.name == name && variable.per_thing.is_some() == is_per_thing);
    let variable = variable.ok_or_else(|| no_variable(actor, name, is_per_thing))?;
    let value = unsafe { value.read(variable.ty, &actor.source, name) }?;
    if value.as_number().is_nan() || value.as_position().iter().any(|axis| axis.is_nan()) {
        return Err(Error::wrong_type(format!("“{name}” cannot hold NaN.")));
    }
    Ok(value)
}

/// Reads a variable of the agent, or a variable or parameter of its behaviour.
///
/// Ownership: a text is the agent's, until it is reloaded or freed. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_get(
    agent: EthogramAgent,
    name: *const c_char,
    value: Option<&mut MaybeUninit<EthogramValue>>,
) -> EthogramCode {
    guard(|| {
        let value = given(value, "value")?;
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.read(|actor| {
            let held = actor.agent.variable(name).ok_or_else(|| no_variable(actor, name, false))?;
            value.write(EthogramValue::of(held, &actor.source));
            Ok(())
        })
    })
}

/// Sets one, within its range. A parameter then no longer follows its variant.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_set(
    agent: EthogramAgent,
    name: *const c_char,
    value: Option<&EthogramValue>,
) -> EthogramCode {
    guard(|| {
        let value = given(value, "value")?;
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.change(|actor| {
            let value = unsafe { value_for(actor, name, false, value) }?;
            actor.agent.set_variable(name, value).then_some(()).ok_or_else(|| no_variable(actor, name, false))
        })
    })
}

/// Reads one thing's value, in a variable that has one for each.
///
/// Ownership: a text is the agent's, until it is reloaded or freed. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_get_for(
    agent: EthogramAgent,
    name: *const c_char,
    thing: u64,
    value: Option<&mut MaybeUninit<EthogramValue>>,
) -> EthogramCode {
    guard(|| {
        let value = given(value, "value")?;
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.read(|actor| {
            let held = actor.agent.variable_for(name, Thing(thing)).ok_or_else(|| no_variable(actor, name, true))?;
            value.write(EthogramValue::of(held, &actor.source));
            Ok(())
        })
    })
}

/// Sets it. It is refused if another thing's value would have to be forgotten.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_set_for(
    agent: EthogramAgent,
    name: *const c_char,
    thing: u64,
    value: Option<&EthogramValue>,
) -> EthogramCode {
    guard(|| {
        let value = given(value, "value")?;
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.change(|actor| {
            let value = unsafe { value_for(actor, name, true, value) }?;
            actor.agent.set_variable_for(name, Thing(thing), value).then_some(()).ok_or_else(|| {
                Error::wrong_argument(format!("“{name}” is full. Set another thing back to the starting value first."))
            })
        })
    })
}

/// Lists the things for which such a variable has been set, from the one that was set longest ago.
///
/// Ownership: the list is yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_things_of(
    agent: EthogramAgent,
    name: *const c_char,
    things: *mut u64,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(things, room, count) }?;
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.read(|actor| {
            actor.agent.variable_for(name, Thing(0)).ok_or_else(|| no_variable(actor, name, true))?;
            room.fill(&Vec::from_iter(actor.agent.variable_by_thing(name).map(|(thing, _)| thing.0)))
        })
    })
}

/// Has a parameter that was set follow its variant and its default again.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_reset_parameter(agent: EthogramAgent, name: *const c_char) -> EthogramCode {
    guard(|| {
        let name = unsafe { text(name, "name") }?;
        AgentCell::of(agent)?.change(|actor| {
            actor.agent.reset_parameter(name).then_some(()).ok_or_else(|| {
                Error::unknown_name(format!("“{}” has no parameter called “{name}”.", actor.source.program().name()))
            })
        })
    })
}

/// Gives a running agent another variant, or with a null or blank name none. Parameters that were set stay set.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_switch_variant(agent: EthogramAgent, variant: *const c_char) -> EthogramCode {
    guard(|| {
        let variant = unsafe { optional_text(variant, "variant") }?;
        AgentCell::of(agent)?.change(|actor| actor.agent.switch_variant(variant).map_err(Error::unknown_name))
    })
}

fn fill_with_name(room: Room<'_, c_char>, name: &str) -> Result {
    room.fill(&Vec::from_iter(name.bytes().chain([0]).map(|byte| byte as c_char)))
}

/// Writes the name of an agent's behaviour, with its ending zero.
///
/// Ownership: the name is yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_behaviour_name(
    agent: EthogramAgent,
    name: *mut c_char,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(name, room, count) }?;
        AgentCell::of(agent)?.read(|actor| fill_with_name(room, actor.source.program().name()))
    })
}

/// The same for its variant, whose name is blank if it has none.
///
/// Ownership: the name is yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_variant_name(
    agent: EthogramAgent,
    name: *mut c_char,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(name, room, count) }?;
        AgentCell::of(agent)?.read(|actor| fill_with_name(room, actor.agent.variant_name()))
    })
}
