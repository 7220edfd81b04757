//! Crowds: their members, and their saves.

mod reports;
mod ticking;

use std::ffi::c_void;
use std::mem::MaybeUninit;

use ethogram_runtime::{Crowd, RestoreError};

use crate::arguments::{Room, given, items};
use crate::cast::Loaded;
use crate::error::{Error, EthogramCode, guard};
use crate::handles::{self, EthogramAgent, EthogramCast, EthogramCrowd};
use crate::placement::{AgentCell, CrowdCell};
use crate::saving::{EthogramReport, EthogramThingMap, Restorer, thing_map};

/// One agent of a crowd.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramMember {
    /// Its handle.
    pub agent: EthogramAgent,
    /// It is the same after a restore, so save it with the agent's body.
    pub key: u64,
}

/// Makes a crowd with nobody in it.
///
/// Ownership: the crowd is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_crowd_new(crowd: Option<&mut MaybeUninit<EthogramCrowd>>) -> EthogramCode {
    guard(|| {
        given(crowd, "crowd")?.write(CrowdCell::register(Crowd::new()));
        Ok(())
    })
}

/// Has a crowd tick an agent from now on. All else is done to the agent as before. `key` is optional.
///
/// Ownership: the agent stays yours. Threads: one at a time for both.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_crowd_add(
    crowd: EthogramCrowd,
    agent: EthogramAgent,
    key: Option<&mut MaybeUninit<u64>>,
) -> EthogramCode {
    guard(|| {
        let id = CrowdCell::of(crowd)?.add(agent)?;
        if let Some(key) = key {
            key.write(id.to_bits());
        }
        Ok(())
    })
}

/// Takes an agent out of its crowd, without the events and ends that it has yet to hear of. Its actions go on.
///
/// Ownership: the agent stays yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_leave_crowd(agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        let (crowd, id) = AgentCell::of(agent)?.seat_in_crowd()?;
        crowd.members()?.release(id);
        Ok(())
    })
}

/// Lists a crowd's agents, in the order in which they take their turns.
///
/// Ownership: the list is yours, and makes no new handles. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_crowd_members(
    crowd: EthogramCrowd,
    members: *mut EthogramMember,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(members, room, count) }?;
        let crowd = CrowdCell::of(crowd)?;
        let members = crowd.members()?;
        room.fill(&Vec::from_iter(
            members.handles.values().map(|&(id, agent)| EthogramMember { agent, key: id.to_bits() }),
        ))
    })
}

/// Sets the most agents that have a turn in one tick, or with 0 lifts the limit. Nobody is starved.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_crowd_set_limit(crowd: EthogramCrowd, agents: usize) -> EthogramCode {
    guard(|| {
        CrowdCell::of(crowd)?.members()?.crowd.set_limit(Some(agents).filter(|&agents| agents > 0));
        Ok(())
    })
}

/// Writes a crowd as bytes: its agents, their keys and levels of detail, and what they have yet to hear of.
///
/// Ownership: the bytes are yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_crowd_save(
    crowd: EthogramCrowd,
    bytes: *mut u8,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(bytes, room, count) }?;
        room.fill(&CrowdCell::of(crowd)?.members()?.crowd.save())
    })
}

/// Makes a crowd that carries on as the saved one would have, after any patch. Attach a host to each of its members.
///
/// Ownership: the bytes are only read. The crowd is yours to free, and so is each member. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_crowd_restore(
    cast: EthogramCast,
    bytes: *const u8,
    length: usize,
    report: EthogramReport,
    user: *mut c_void,
    crowd: Option<&mut MaybeUninit<EthogramCrowd>>,
) -> EthogramCode {
    guard(|| {
        let crowd = given(crowd, "crowd")?;
        let bytes = unsafe { items(bytes, length, "bytes") }?;
        let loaded = Loaded::of(cast)?;
        let mut restorer = Restorer::default();
        let restored = Crowd::restore_some(bytes, |id, bytes| restorer.restore_member(&loaded, id, bytes));
        let restored = restored.map_err(Error::bad_save)?;
        if restorer.has_lost_all() {
            return Err(Error::bad_save(RestoreError::Changed));
        }
        unsafe { restorer.report(report, user) };
        crowd.write(CrowdCell::register(restored));
        Ok(())
    })
}

/// Gives every thing that a restored crowd's agents remember, or have yet to hear of, its present number.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_crowd_map_things(
    crowd: EthogramCrowd,
    map: EthogramThingMap,
    user: *mut c_void,
) -> EthogramCode {
    guard(|| {
        let map = unsafe { thing_map(map, user) }?;
        CrowdCell::of(crowd)?.members()?.crowd.map_things(map);
        Ok(())
    })
}

/// Frees a crowd. Each of its agents is by itself again.
///
/// Ownership: the handle ends, and the agents stay yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_crowd_free(crowd: EthogramCrowd) -> EthogramCode {
    guard(|| {
        if crowd.id == 0 {
            return Ok(());
        }
        match CrowdCell::of(crowd)?.members() {
            Ok(mut members) => Vec::from_iter(members.crowd.ids()).into_iter().for_each(|id| members.release(id)),
            Err(error) if error.code == EthogramCode::EthogramBusy => return Err(error),
            // One that has failed cannot give its agents back, and can still be freed.
            Err(_) => {}
        }
        handles::remove::<CrowdCell>(crowd.id).map(drop)
    })
}
