//! Making, ticking, stopping and reloading one agent.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use crate::actor::Actor;
use crate::arguments::{Room, duration, given, items, optional_text};
use crate::bridge::Attachment;
use crate::cast::Loaded;
use crate::error::{Error, EthogramCode, guard};
use crate::event::EthogramEvent;
use crate::handles::{EthogramAgent, EthogramCast};
use crate::host::{EthogramHost, EthogramStatus, status_number};
use crate::placement::AgentCell;

/// An action that has been started and has not ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramRunningAction {
    /// The one that it was started with.
    pub handle: u64,
    /// As `start` was given it.
    pub action: u32,
}

/// Makes an agent, which begins on its first tick. Its random choices follow from the seed.
///
/// A null or blank behaviour is the cast's first, and a null or blank variant is none.
///
/// Ownership: the agent is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_new(
    cast: EthogramCast,
    behaviour: *const c_char,
    variant: *const c_char,
    seed: u64,
    agent: Option<&mut MaybeUninit<EthogramAgent>>,
) -> EthogramCode {
    guard(|| {
        let agent = given(agent, "agent")?;
        let loaded = Loaded::of(cast)?;
        let behaviour = loaded.behaviour(unsafe { optional_text(behaviour, "behaviour") }?);
        let variant = unsafe { optional_text(variant, "variant") }?;
        let made = loaded.cast.agent(behaviour, variant, seed).map_err(Error::unknown_name)?;
        let source = loaded.source_of(made.program());
        agent.write(AgentCell::register(Actor::new(made, source)));
        Ok(())
    })
}

/// Makes an agent that carries on exactly as this one would, as for a rollback. It has no host, and is in no crowd.
///
/// Ownership: the copy is yours to free. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_copy(
    agent: EthogramAgent,
    copy: Option<&mut MaybeUninit<EthogramAgent>>,
) -> EthogramCode {
    guard(|| {
        let copy = given(copy, "copy")?;
        let actor = AgentCell::of(agent)?.read(|original| {
            let mut actor = Actor::new(original.agent.clone(), original.source.clone());
            actor.ledger = original.ledger.clone();
            actor.status = original.status;
            Ok(actor)
        })?;
        copy.write(AgentCell::register(actor));
        Ok(())
    })
}

/// Gives an agent its callbacks, and the pointer that each of them gets. That can be null.
///
/// Ownership: the host is copied. The body stays yours, and must last while the agent can be ticked, stopped, reloaded
/// or consulted. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_attach(
    agent: EthogramAgent,
    host: Option<&EthogramHost>,
    body: *mut c_void,
) -> EthogramCode {
    guard(|| {
        let attachment = Attachment { host: *given(host, "host")?, body };
        AgentCell::of(agent)?.change(|actor| {
            actor.attachment = Some(attachment);
            Ok(())
        })
    })
}

/// Advances an agent's clock by the frame's own time, and runs it with the events that have arrived. `status` is optional.
///
/// If a callback abandons the tick or gives a wrong answer, the agent is put back as it was, and no more callbacks come
/// but a `stop` for each action that the tick has started. An action that ended or was stopped in that tick is not
/// asked again: the next tick has its result, which for a stop is failure.
///
/// Ownership: nothing is kept. Threads: one at a time, with the callbacks on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_tick(
    agent: EthogramAgent,
    seconds: f64,
    events: *const EthogramEvent,
    event_count: usize,
    status: Option<&mut MaybeUninit<EthogramStatus>>,
) -> EthogramCode {
    guard(|| {
        let elapsed = duration(seconds)?;
        let events = unsafe { items(events, event_count, "events") }?;
        let cell = AgentCell::of(agent)?;
        let result =
            cell.alone(|actor| actor.with_events(events, |actor, events| actor.tick(elapsed, events, None)))?;
        if let Some(status) = status {
            status.write(status_number(result));
        }
        Ok(())
    })
}

/// How an agent's last tick ended, in a crowd or by itself. It is running before the first.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_status(
    agent: EthogramAgent,
    status: Option<&mut MaybeUninit<EthogramStatus>>,
) -> EthogramCode {
    guard(|| {
        given(status, "status")?.write(AgentCell::of(agent)?.read(|actor| Ok(status_number(actor.status)))?);
        Ok(())
    })
}

/// Stops an agent's running actions and leaves its states. It begins afresh if it is ticked again.
///
/// If a callback abandons this, the agent still stops, and so do all its actions.
///
/// Ownership: nothing. Threads: one at a time, with the callbacks on the calling thread.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_stop(agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        AgentCell::of(agent)?.change(|actor| {
            actor.with_host(false, |agent, bridge, _| {
                let mut observer = bridge.calls;
                agent.stop_observed(bridge, &mut observer);
            })
        })
    })
}

/// Switches an agent to its behaviour in another cast, and keeps all that still exists.
///
/// What is gone is stopped during the call, with the old cast's numbers. If a callback abandons this, the agent is still
/// reloaded. Bind both casts to one offer, and the numbers stay the same.
///
/// Ownership: the cast stays yours. Threads: one at a time, with the callbacks on the calling thread.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_reload(agent: EthogramAgent, cast: EthogramCast) -> EthogramCode {
    guard(|| {
        let loaded = Loaded::of(cast)?;
        AgentCell::of(agent)?.change(|actor| {
            let old = actor.source.program();
            let program = loaded.cast.successor_of(old).ok_or_else(|| {
                Error::unknown_name(format!("The export does not have the behaviour “{}”.", old.name()))
            })?;
            let mut is_reloaded = false;
            let outcome = actor.with_host(false, |agent, bridge, _| {
                agent.reload(program, bridge);
                is_reloaded = true;
            });
            if is_reloaded {
                actor.source = loaded.source_of(program);
            }
            outcome
        })
    })
}

/// Lists the actions that an agent has started and will go on with, as after a restore.
///
/// Ownership: the list is yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_running_actions(
    agent: EthogramAgent,
    actions: *mut EthogramRunningAction,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(actions, room, count) }?;
        AgentCell::of(agent)?.read(|actor| {
            let running = actor.running_actions().filter_map(|running| {
                Some(EthogramRunningAction {
                    handle: running.handle.0,
                    action: actor.source.program().action(running.name)?.0,
                })
            });
            room.fill(&Vec::from_iter(running))
        })
    })
}

/// Frees an agent, and takes it out of its crowd. It calls no callback, so stop it first if its actions should end.
///
/// Ownership: the handle ends, and the body is never used again. Threads: any at once, and from another agent's
/// callback, but not while this one is calling its own.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_free(agent: EthogramAgent) -> EthogramCode {
    guard(|| if agent.id == 0 { Ok(()) } else { AgentCell::free(agent) })
}
