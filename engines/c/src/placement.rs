//! Where an agent is kept: by itself, or in a crowd. Its handle reaches it in either.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use ethogram_runtime::{AgentId, Crowd, Handle, SensorId};

use crate::actor::{Actor, Phase};
use crate::error::{Error, Result};
use crate::event::EthogramEvent;
use crate::handles::{self, EthogramAgent, EthogramCrowd, Object, borrow, stale, wait_for};

pub(crate) struct AgentCell {
    /// There is none while it is in a crowd.
    lone: Mutex<Option<Actor>>,
    seat: Mutex<Option<(Arc<CrowdCell>, AgentId)>>,
    phase: Arc<Phase>,
}

impl Object for AgentCell {
    const NOUN: &str = "agent";
}

impl AgentCell {
    pub fn register(actor: Actor) -> EthogramAgent {
        let cell = Self { phase: actor.phase.clone(), lone: Mutex::new(Some(actor)), seat: Mutex::default() };
        EthogramAgent { id: handles::add(Arc::new(cell)) }
    }

    pub fn of(agent: EthogramAgent) -> Result<Arc<Self>> {
        handles::get(agent.id)
    }

    pub fn free(agent: EthogramAgent) -> Result {
        let cell = Self::of(agent)?;
        cell.phase.free()?;
        if let Some((crowd, id)) = wait_for(&cell.seat).take() {
            crowd.post(Report::Freed(id));
        }
        handles::remove::<Self>(agent.id).map(drop)
    }

    fn seat(&self) -> Option<(Arc<CrowdCell>, AgentId)> {
        wait_for(&self.seat).clone()
    }

    pub fn seat_in_crowd(&self) -> Result<(Arc<CrowdCell>, AgentId)> {
        self.seat().ok_or_else(|| Error::wrong_argument("The agent is in no crowd. Add it to one first."))
    }

    pub fn alone<T>(&self, work: impl FnOnce(&mut Actor) -> Result<T>) -> Result<T> {
        let mut lone = borrow(&self.lone, "agent")?;
        work(lone.as_mut().ok_or_else(|| Error::wrong_argument("The agent is in a crowd, which ticks it."))?)
    }

    /// One that sleeps sleeps on.
    pub fn read<T>(&self, work: impl FnOnce(&Actor) -> Result<T>) -> Result<T> {
        let Some((crowd, id)) = self.seat() else { return self.alone(|actor| work(actor)) };
        work(crowd.members()?.crowd.agent(id).ok_or_else(stale::<Self>)?)
    }

    /// One that sleeps is woken.
    pub fn change<T>(&self, work: impl FnOnce(&mut Actor) -> Result<T>) -> Result<T> {
        let Some((crowd, id)) = self.seat() else { return self.alone(work) };
        let mut members = crowd.members()?;
        let actor = members.crowd.agent_mut(id).ok_or_else(stale::<Self>)?;
        let result = work(actor);
        crowd.note_sensors_of(actor);
        result
    }
}

/// What the game has said, perhaps from a callback, and the crowd takes in before it next does anything.
#[allow(clippy::large_enum_variant, reason = "a box would allocate in a steady tick")]
pub(crate) enum Report {
    Change(AgentId, SensorId),
    ChangeToAll(SensorId),
    End(AgentId, Handle, bool),
    Event(AgentId, EthogramEvent),
    Detail(AgentId, u16),
    Freed(AgentId),
}

pub(crate) struct Members {
    pub crowd: Crowd<Actor>,
    pub handles: BTreeMap<usize, (AgentId, EthogramAgent)>,
}

pub(crate) struct CrowdCell {
    members: Mutex<Members>,
    inbox: Mutex<Vec<Report>>,
    /// The most that any member's game model has.
    sensor_count: AtomicUsize,
}

impl Object for CrowdCell {
    const NOUN: &str = "crowd";
}

impl CrowdCell {
    /// Each agent that it has already gets a handle.
    pub fn register(crowd: Crowd<Actor>) -> EthogramCrowd {
        let members = Mutex::new(Members { crowd, handles: BTreeMap::new() });
        let cell = Arc::new(Self { members, inbox: Mutex::default(), sensor_count: AtomicUsize::new(0) });
        let mut members = wait_for(&cell.members);
        let Members { crowd, handles } = &mut *members;
        for (id, actor) in crowd.agents_mut() {
            cell.note_sensors_of(actor);
            let seat = Mutex::new(Some((cell.clone(), id)));
            let agent = AgentCell { lone: Mutex::default(), seat, phase: actor.phase.clone() };
            handles.insert(id.index(), (id, EthogramAgent { id: handles::add(Arc::new(agent)) }));
        }
        drop(members);
        EthogramCrowd { id: handles::add(cell) }
    }

    pub fn of(crowd: EthogramCrowd) -> Result<Arc<Self>> {
        handles::get(crowd.id)
    }

    pub fn post(&self, report: Report) {
        wait_for(&self.inbox).push(report);
    }

    fn note_sensors_of(&self, actor: &Actor) {
        self.sensor_count.fetch_max(actor.source.program().definition().sensors.len(), Ordering::Relaxed);
    }

    pub fn sensor(&self, number: u32) -> Result<SensorId> {
        match self.sensor_count.load(Ordering::Relaxed) {
            count @ 1.. if number as usize >= count => {
                Err(Error::wrong_argument(format!("There is no sensor {number}: the game model has {count}.")))
            }
            _ => Ok(SensorId(number)),
        }
    }

    pub fn members(&self) -> Result<MutexGuard<'_, Members>> {
        let mut members = borrow(&self.members, "crowd")?;
        wait_for(&self.inbox).drain(..).for_each(|report| members.take_in(report));
        Ok(members)
    }

    pub fn add(self: &Arc<Self>, agent: EthogramAgent) -> Result<AgentId> {
        let cell = AgentCell::of(agent)?;
        let mut members = self.members()?;
        let actor = borrow(&cell.lone, "agent")?.take();
        let actor = actor.ok_or_else(|| Error::wrong_argument("The agent is in a crowd already. Remove it first."))?;
        self.note_sensors_of(&actor);
        let id = members.crowd.add(actor);
        members.handles.insert(id.index(), (id, agent));
        members.tell_untold_ends(id);
        *wait_for(&cell.seat) = Some((self.clone(), id));
        Ok(id)
    }
}

impl Members {
    fn take_in(&mut self, report: Report) {
        let crowd = &mut self.crowd;
        match report {
            Report::Change(id, sensor) => crowd.report_change(id, sensor),
            Report::ChangeToAll(sensor) => crowd.report_change_to_all(sensor),
            Report::End(id, handle, succeeded) => crowd.report_end(id, handle, succeeded),
            Report::Event(id, event) => {
                if let Some(event) = crowd.agent(id).and_then(|actor| event.for_program(actor.source.program())) {
                    crowd.send(id, event);
                }
            }
            Report::Detail(id, ticks) => crowd.poll_every(id, ticks),
            Report::Freed(id) => self.release(id),
        }
    }

    /// After an abandoned tick. It also makes the agent forget what its sensors seemed to say in that.
    pub fn tell_untold_ends(&mut self, id: AgentId) {
        let ends = self.crowd.agent_mut(id).map(|actor| actor.ledger.untold().to_vec());
        for (handle, status) in ends.into_iter().flatten() {
            self.crowd.report_end(id, handle, status == ethogram_runtime::Status::Success);
        }
    }

    /// Lets an agent be by itself again, unless it has been freed.
    pub fn release(&mut self, id: AgentId) {
        let Some(actor) = self.crowd.remove(id) else { return };
        if let Some(cell) = self.handles.remove(&id.index()).and_then(|(_, agent)| AgentCell::of(agent).ok()) {
            *wait_for(&cell.lone) = Some(actor);
            *wait_for(&cell.seat) = None;
        }
    }
}
