//! Teams. In each tick, consult every member, revise, and then instruct and tick each.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use ethogram_runtime::{Coordinator, Thing};

use crate::arguments::{Room, ZeroEnded, duration, given, items, optional_text};
use crate::cast::Loaded;
use crate::error::{Error, EthogramCode, Result, guard};
use crate::event::EthogramEvent;
use crate::handles::{self, EthogramAgent, EthogramCast, EthogramTeam, Object, borrow};
use crate::placement::AgentCell;
use crate::saving::{EthogramThingMap, thing_map};

struct TeamCell(Mutex<Coordinator>);

impl Object for TeamCell {
    const NOUN: &str = "team";
}

fn register(team: Coordinator) -> EthogramTeam {
    EthogramTeam { id: handles::add(Arc::new(TeamCell(Mutex::new(team)))) }
}

fn with_team(team: EthogramTeam, work: impl FnOnce(&mut Coordinator) -> Result) -> Result {
    let cell = handles::get::<TeamCell>(team.id)?;
    work(&mut *borrow(&cell.0, TeamCell::NOUN)?)
}

fn new_team(loaded: &Loaded, behaviour: &str) -> Result<Coordinator> {
    let lack = || Error::unknown_name(format!("The export has no intention table with a team called “{behaviour}”."));
    loaded.cast.team(behaviour).ok_or_else(lack)
}

/// Something that a team has learnt of a goal.
#[repr(C)]
pub struct EthogramLesson {
    /// The name of the row.
    pub intention: *const c_char,
    /// For a mean, the name of the column. It is null for a seat's part in a best joint choice.
    pub column: *const c_char,
    /// The name of the goal.
    pub goal: *const c_char,
    /// For a joint choice, the seat, from 0.
    pub seat: u32,
    /// The mean reward, or that of the whole joint choice.
    pub reward: f32,
}

/// Makes a team for an intention table and all that it teams up with. The seed decides what it explores.
///
/// Ownership: the team is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_new(
    cast: EthogramCast,
    behaviour: *const c_char,
    seed: u64,
    team: Option<&mut MaybeUninit<EthogramTeam>>,
) -> EthogramCode {
    guard(|| {
        let team = given(team, "team")?;
        let loaded = Loaded::of(cast)?;
        let behaviour = loaded.behaviour(unsafe { optional_text(behaviour, "behaviour") }?);
        team.write(register(new_team(&loaded, behaviour)?.with_seed(seed)));
        Ok(())
    })
}

/// Has a member plan, with the events of its coming tick. It reads sensors, and starts no action. A new member joins.
///
/// If a callback abandons this, the team takes the sensors that were not read for no, zero or nothing, in this one round.
///
/// Ownership: nothing is kept. Threads: one at a time for both, with the callbacks on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_consult(
    team: EthogramTeam,
    member: u64,
    agent: EthogramAgent,
    events: *const EthogramEvent,
    event_count: usize,
) -> EthogramCode {
    guard(|| {
        let events = unsafe { items(events, event_count, "events") }?;
        with_team(team, |team| {
            let has_seat = AgentCell::of(agent)?.change(|actor| {
                actor.with_events(events, |actor, events| {
                    actor.with_host(true, |agent, bridge, _| team.consult(Thing(member), agent, events, bridge))
                })
            })?;
            has_seat.then_some(()).ok_or_else(|| {
                Error::wrong_argument(
                    "The team is full, or the agent runs none of its tables, so it plans alone. \
                     After a reload, restore the team with the new cast.",
                )
            })
        })
    })
}

/// Revises the plans of those who were consulted since the last time. Any other member has left the team.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_team_revise(team: EthogramTeam, seconds: f64) -> EthogramCode {
    guard(|| with_team(team, |team| duration(seconds).map(|elapsed| team.revise(elapsed))))
}

/// Gives a member its goal for its next tick, its role and the shared variables.
///
/// Ownership: nothing is kept. Threads: one at a time for both.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_team_instruct(team: EthogramTeam, member: u64, agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        with_team(team, |team| {
            AgentCell::of(agent)?.change(|actor| {
                team.instruct(Thing(member), &mut actor.agent);
                Ok(())
            })
        })
    })
}

/// Takes what a member did to the shared variables in its last tick, when it dies or leaves.
///
/// Ownership: nothing is kept. Threads: one at a time for both.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_team_see_off(team: EthogramTeam, member: u64, agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        with_team(team, |team| {
            AgentCell::of(agent)?.read(|actor| {
                team.see_off(Thing(member), &actor.agent);
                Ok(())
            })
        })
    })
}

/// Calls back with each thing that a team has learnt.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_experience(
    team: EthogramTeam,
    visit: Option<unsafe extern "C" fn(user: *mut c_void, lesson: *const EthogramLesson)>,
    user: *mut c_void,
) -> EthogramCode {
    guard(|| {
        let visit = given(visit, "visit")?;
        let tell = |intention: &str, column: Option<&str>, goal: &str, seat: u32, reward: f32| {
            let [intention, goal] = [intention, goal].map(ZeroEnded::new);
            let column = column.map(ZeroEnded::new);
            let column = column.as_ref().map_or(std::ptr::null(), ZeroEnded::as_ptr);
            let lesson = EthogramLesson { intention: intention.as_ptr(), column, goal: goal.as_ptr(), seat, reward };
            unsafe { visit(user, &lesson) };
        };
        with_team(team, |team| {
            team.means().for_each(|(intention, column, goal, reward)| tell(intention, Some(column), goal, 0, reward));
            for (intention, reward, goals) in team.experience() {
                let seated = (0..).zip(goals).filter_map(|(seat, goal)| Some((seat, goal?)));
                seated.for_each(|(seat, goal)| tell(intention, None, goal, seat, reward));
            }
            Ok(())
        })
    })
}

/// Makes a team forget all that it has learnt.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_team_clear_experience(team: EthogramTeam) -> EthogramCode {
    guard(|| {
        with_team(team, |team| {
            team.clear_experience();
            Ok(())
        })
    })
}

/// Writes a team's members, roles, shared variables and experience as bytes, between two ticks.
///
/// Ownership: the bytes are yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_save(
    team: EthogramTeam,
    bytes: *mut u8,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(bytes, room, count) }?;
        with_team(team, |team| room.fill(&team.save()))
    })
}

/// Makes a team that carries on as the saved one would have, after any patch. It is also how a team follows a reload.
///
/// Ownership: the bytes are only read, and the team is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_restore(
    cast: EthogramCast,
    behaviour: *const c_char,
    bytes: *const u8,
    length: usize,
    team: Option<&mut MaybeUninit<EthogramTeam>>,
) -> EthogramCode {
    guard(|| {
        let team = given(team, "team")?;
        let bytes = unsafe { items(bytes, length, "bytes") }?;
        let loaded = Loaded::of(cast)?;
        let behaviour = loaded.behaviour(unsafe { optional_text(behaviour, "behaviour") }?);
        new_team(&loaded, behaviour)?;
        team.write(register(loaded.cast.restore_team(behaviour, bytes).map_err(Error::bad_save)?));
        Ok(())
    })
}

/// Gives a restored team's members, and the things that they share, their present numbers.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_team_map_things(
    team: EthogramTeam,
    map: EthogramThingMap,
    user: *mut c_void,
) -> EthogramCode {
    guard(|| {
        let map = unsafe { thing_map(map, user) }?;
        with_team(team, |team| {
            team.map_things(|thing| map(thing.0).map(Thing));
            Ok(())
        })
    })
}

/// Frees a team. Its members plan alone from then on.
///
/// Ownership: the handle ends. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_team_free(team: EthogramTeam) -> EthogramCode {
    guard(|| if team.id == 0 { Ok(()) } else { handles::remove::<TeamCell>(team.id).map(drop) })
}
