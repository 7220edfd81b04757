//! A crowd's tick, on one thread or on the game's own.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use ethogram_runtime::{AgentId, Status, Turns};

use crate::actor::Actor;
use crate::arguments::{duration, given};
use crate::error::{Error, EthogramCode, Result, catching, guard};
use crate::handles::{EthogramCrowd, wait_for};
use crate::placement::CrowdCell;

/// A game's way of running work on its threads.
#[repr(C)]
pub struct EthogramJobs {
    /// Must call `work(context, part)` for each part from 0 up to `parts`, on any threads, and return only when all
    /// those calls have.
    pub run: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            parts: u32,
            work: unsafe extern "C" fn(context: *mut c_void, part: u32),
            context: *mut c_void,
        ),
    >,
    /// It is passed to `run`.
    pub user: *mut c_void,
    /// The most parts that a tick is split into. The result does not depend on it.
    pub parts: u32,
}

type Failures = Mutex<Vec<(AgentId, Error)>>;

fn run_turns(turns: Turns<'_, Actor>, failures: &Failures) {
    for turn in turns {
        let id = turn.id();
        turn.run_with(|actor, elapsed, events, vigil| {
            catching(|| actor.tick(elapsed, events, Some(vigil))).unwrap_or_else(|error| {
                // Another's callback has freed it in this tick.
                if error.code != EthogramCode::EthogramStaleHandle {
                    wait_for(failures).push((id, error));
                }
                Status::Running
            })
        });
    }
}

struct Split<'a> {
    parts: Vec<Mutex<Option<Turns<'a, Actor>>>>,
    failures: &'a Failures,
}

/// The context must be a [`Split`] that outlasts the call.
unsafe extern "C" fn run_part(context: *mut c_void, part: u32) {
    // Each tick catches its own panics, so this one only keeps them from the game's thread.
    let _ = catching(|| {
        let split = given(unsafe { context.cast::<Split<'_>>().as_ref() }, "context")?;
        let turns = split.parts.get(part as usize).and_then(|part| wait_for(part).take());
        turns.into_iter().for_each(|turns| run_turns(turns, split.failures));
        Ok(())
    });
}

/// `run` must keep to what [`EthogramJobs`] says.
unsafe fn run_on_threads(turns: Turns<'_, Actor>, jobs: &EthogramJobs, failures: &Failures) -> Result {
    fn is_shareable(_: &impl Sync) {}

    let run = given(jobs.run, "jobs->run")?;
    let parts = Vec::from_iter(turns.split(jobs.parts as usize).map(|part| Mutex::new(Some(part))));
    let split = Split { parts, failures };
    is_shareable(&split);
    if !split.parts.is_empty() {
        unsafe { run(jobs.user, split.parts.len() as u32, run_part, std::ptr::from_ref(&split).cast_mut().cast()) };
    }
    Ok(())
}

/// Advances a crowd's clock by the frame's own time, and ticks each agent that is due.
///
/// `turns` is optional, and is set to how many were due, also on a failure. An agent whose tick fails is put back as by
/// `ethogram_agent_tick`, loses that tick's time and events, and is due again. The others have their turns, and the code
/// is that of the first failure.
///
/// Ownership: nothing is kept. Threads: one at a time. The callbacks are on the calling thread if `jobs` is null, and
/// otherwise those of different agents can run at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_crowd_tick(
    crowd: EthogramCrowd,
    seconds: f64,
    jobs: Option<&EthogramJobs>,
    turns: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let elapsed = duration(seconds)?;
        jobs.map(|jobs| given(jobs.run, "jobs->run")).transpose()?;
        let crowd = CrowdCell::of(crowd)?;
        let mut members = crowd.members()?;
        let failures = Failures::default();
        let due = members.crowd.tick(elapsed);
        if let Some(turns) = turns {
            turns.write(due.len());
        }
        match jobs {
            Some(jobs) => unsafe { run_on_threads(due, jobs, &failures) }?,
            None => run_turns(due, &failures),
        }
        let failures = std::mem::take(&mut *wait_for(&failures));
        failures.iter().for_each(|&(id, _)| members.tell_untold_ends(id));
        failures.into_iter().min_by_key(|(id, _)| id.index()).map_or(Ok(()), |(_, error)| Err(error))
    })
}
