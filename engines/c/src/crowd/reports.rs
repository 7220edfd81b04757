//! What a game tells the agents of a crowd, and what they wait for.

use std::mem::MaybeUninit;

use ethogram_runtime::{AgentId, Handle, Wakefulness};

use crate::arguments::given;
use crate::error::{EthogramCode, Result, guard};
use crate::event::EthogramEvent;
use crate::handles::{EthogramAgent, EthogramCrowd, stale};
use crate::placement::{AgentCell, CrowdCell, Report};

/// Whether an agent of a crowd sleeps, or why not. Later versions may add more.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramRest {
    /// It sleeps.
    EthogramAsleep = 0,
    /// It did something in its last tick, or the game has done something to it.
    EthogramAwakeBusy = 1,
    /// It uses a number that changes with time, other than by comparing it.
    EthogramAwakeFollowing = 2,
    /// It depends on a sensor or an action that the game does not report.
    EthogramAwakePolling = 3,
}

/// What an agent waits for, as of its last tick.
#[repr(C)]
pub struct EthogramWaits {
    /// Whether it sleeps.
    pub rest: EthogramRest,
    /// How long it sleeps at the most. It is infinite if it is awake, or if no timer or rate will wake it.
    pub due_in_seconds: f64,
}

fn post(agent: EthogramAgent, report: impl FnOnce(&CrowdCell, AgentId) -> Result<Report>) -> EthogramCode {
    guard(|| {
        let (crowd, id) = AgentCell::of(agent)?.seat_in_crowd()?;
        crowd.post(report(&crowd, id)?);
        Ok(())
    })
}

/// Says that a reported sensor may now give an agent of a crowd another answer.
///
/// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_report_change(agent: EthogramAgent, sensor: u32) -> EthogramCode {
    post(agent, |crowd, id| Ok(Report::Change(id, crowd.sensor(sensor)?)))
}

/// The same for every agent of a crowd, as when night falls.
///
/// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_crowd_report_change(crowd: EthogramCrowd, sensor: u32) -> EthogramCode {
    guard(|| {
        let crowd = CrowdCell::of(crowd)?;
        crowd.post(Report::ChangeToAll(crowd.sensor(sensor)?));
        Ok(())
    })
}

/// Says that an action of an agent of a crowd has ended. It is ignored if none with that handle is running.
///
/// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_report_end(agent: EthogramAgent, handle: u64, succeeded: bool) -> EthogramCode {
    post(agent, |_, id| Ok(Report::End(id, Handle(handle), succeeded)))
}

/// Gives an agent of a crowd an event for its next tick. It sleeps on if it is not listening for that.
///
/// Ownership: the event is copied. Threads: any at once, also from a callback.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_send(agent: EthogramAgent, event: Option<&EthogramEvent>) -> EthogramCode {
    post(agent, |_, id| Ok(Report::Event(id, *given(event, "event")?)))
}

/// Sets the level of detail of an agent of a crowd: while it is awake, it is ticked once in so many ticks.
///
/// Ownership: nothing. Threads: any at once, also from a callback.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_poll_every(agent: EthogramAgent, ticks: u16) -> EthogramCode {
    post(agent, |_, id| Ok(Report::Detail(id, ticks)))
}

/// Says whether an agent of a crowd sleeps, and for how long.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_waits(
    agent: EthogramAgent,
    waits: Option<&mut MaybeUninit<EthogramWaits>>,
) -> EthogramCode {
    guard(|| {
        let out = given(waits, "waits")?;
        let (crowd, id) = AgentCell::of(agent)?.seat_in_crowd()?;
        let members = crowd.members()?;
        let waits = members.crowd.waits(id).ok_or_else(stale::<AgentCell>)?;
        let rest = match waits.wakefulness() {
            None => EthogramRest::EthogramAsleep,
            Some(Wakefulness::Following) => EthogramRest::EthogramAwakeFollowing,
            Some(Wakefulness::Polling) => EthogramRest::EthogramAwakePolling,
            Some(_) => EthogramRest::EthogramAwakeBusy,
        };
        out.write(EthogramWaits { rest, due_in_seconds: waits.due_in().map_or(f64::INFINITY, |it| it.as_secs_f64()) });
        Ok(())
    })
}
