//! Many agents, of which only those that are due are ticked.

mod agenda;
mod interpreted;
mod saving;
mod schedule;
mod seat;
mod sleeper;
mod turns;

use std::collections::BTreeSet;
use std::time::Duration;

use self::schedule::Schedule;
use self::seat::{Clock, Seat, nanoseconds};
pub use self::sleeper::{PackedEvent, RunsIn, Sleeper};
pub use self::turns::{Turn, Turns};
use crate::vigil::{ActionEnd, NEVER, bit_of};
use crate::{Handle, SensorId, Wakefulness};

/// One agent of a [`Crowd`]. It is the same after a restore, and stands for no other once its agent is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    seat: u32,
    generation: u32,
}

impl AgentId {
    /// A small number that no other agent in the crowd has now, for indexing the game's own lists.
    pub const fn index(self) -> usize {
        self.seat as usize
    }

    /// It as a number, for a saved game.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.seat as u64
    }

    /// The id that gave this number.
    pub const fn from_bits(bits: u64) -> Self {
        Self { seat: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// Many agents, which sleep while they wait, and act just as if each were ticked in every frame.
///
/// An agent sleeps if all that it depends on is marked as reported in the game model. The game then says when a
/// sensor [changes](Self::report_change) and when an action [ends](Self::report_end). Whatever is said of an agent that
/// has been removed is ignored.
///
/// ```
/// use std::time::Duration;
///
/// use ethogram_runtime::{Agent, Crowd, Host};
///
/// fn think(crowd: &mut Crowd<Agent>, bodies: &mut [impl Host], elapsed: Duration) {
///     for turn in crowd.tick(elapsed) {
///         let body = &mut bodies[turn.id().index()];
///         turn.run(body);
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Crowd<A: Sleeper> {
    seats: Vec<Seat<A>>,
    vacant: BTreeSet<u32>,
    clock: Clock,
    schedule: Schedule<A::Event>,
}

impl<A: Sleeper> Default for Crowd<A> {
    fn default() -> Self {
        Self { seats: Vec::new(), vacant: BTreeSet::new(), clock: Clock::default(), schedule: Schedule::default() }
    }
}

impl<A: Sleeper> Crowd<A> {
    /// A crowd with nobody in it, and no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in an agent, which is due in the next tick.
    pub fn add(&mut self, agent: A) -> AgentId {
        let seat = self.vacant.pop_first().unwrap_or_else(|| {
            self.seats.push(Seat::new(0, None, 0));
            self.schedule.make_room(self.seats.len());
            self.seats.len() as u32 - 1
        });
        let id = AgentId { seat, generation: self.seats[seat as usize].generation };
        self.seats[id.index()] = Seat::new(id.generation, Some(agent), self.clock.now);
        self.schedule.wake(id.index());
        id
    }

    /// Gives an agent back. Its actions still run until the game stops it.
    pub fn remove(&mut self, id: AgentId) -> Option<A> {
        self.agent(id)?;
        self.schedule.file(&self.seats);
        self.schedule.clear_seat(id.index());
        self.vacant.insert(id.seat);
        std::mem::replace(&mut self.seats[id.index()], Seat::new(id.generation.wrapping_add(1), None, 0)).agent
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.seats.len() - self.vacant.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every agent's id, by index.
    pub fn ids(&self) -> impl Iterator<Item = AgentId> {
        let taken = self.seats.iter().zip(0..).filter(|(seat, _)| seat.agent.is_some());
        taken.map(|(seat, place)| AgentId { seat: place, generation: seat.generation })
    }

    #[inline]
    fn seat(&self, id: AgentId) -> Option<&Seat<A>> {
        self.seats.get(id.index()).filter(|seat| seat.holds(id))
    }

    #[inline]
    fn seat_mut(&mut self, id: AgentId) -> Option<&mut Seat<A>> {
        self.seat(id)?;
        self.seats.get_mut(id.index())
    }

    /// An agent, to read. One that sleeps has its clock and its variables brought up to date, and sleeps on.
    pub fn agent(&mut self, id: AgentId) -> Option<&A> {
        let now = self.clock.now;
        let seat = self.seat_mut(id)?;
        seat.catch_up(now);
        seat.agent.as_ref()
    }

    /// An agent, to set its variables, stop it, reload it or give it a team's orders. It is due in the next tick.
    pub fn agent_mut(&mut self, id: AgentId) -> Option<&mut A> {
        self.seat(id)?;
        self.schedule.wake(id.index());
        let seat = &mut self.seats[id.index()];
        seat.rouse(self.clock.now);
        seat.agent.as_mut()
    }

    /// Every agent, as [`agent_mut`](Self::agent_mut) gives one.
    pub fn agents_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut A)> {
        let Self { seats, schedule, clock, .. } = self;
        seats.iter_mut().zip(0..).filter(|(seat, _)| seat.agent.is_some()).filter_map(|(seat, place)| {
            schedule.wake(place as usize);
            seat.rouse(clock.now);
            Some((AgentId { seat: place, generation: seat.generation }, seat.agent.as_mut()?))
        })
    }

    /// Says that a reported sensor may now give one agent another answer, for any arguments.
    #[inline]
    pub fn report_change(&mut self, id: AgentId, sensor: SensorId) {
        if self.seat_mut(id).is_some_and(|seat| seat.note_change(sensor.index())) {
            self.schedule.wake(id.index());
        }
    }

    /// The same for every agent, as when night falls.
    pub fn report_change_to_all(&mut self, sensor: SensorId) {
        for (place, seat) in self.seats.iter_mut().enumerate() {
            if seat.agent.is_some() && seat.note_change(sensor.index()) {
                self.schedule.wake(place);
            }
        }
    }

    /// Says that a running action has succeeded or failed. It is ignored if no action with that handle is running.
    #[inline]
    pub fn report_end(&mut self, id: AgentId, handle: impl Into<Handle>, succeeded: bool) {
        if let Some(seat) = self.seat_mut(id) {
            seat.note_end(ActionEnd { handle: handle.into().0, succeeded });
            self.schedule.wake(id.index());
        }
    }

    /// Gives an agent an event for its next tick. It sleeps on if it is not listening for that.
    #[inline]
    pub fn send(&mut self, id: AgentId, event: impl Into<A::Event>) {
        self.schedule.post(id, event.into());
    }

    /// Sets an agent's level of detail: while it is awake, it is ticked once in this many ticks of the crowd.
    ///
    /// Agents of one level take turns. A change, an end, an event or a new level makes one due at once. It starts at 1.
    pub fn poll_every(&mut self, id: AgentId, ticks: u16) {
        if self.seat(id).is_some() {
            self.schedule.set_detail(&self.seats, id.index(), ticks.max(1));
        }
    }

    /// Sets the most agents that have a turn in one tick. The others stay due, and each has its turn before any has two.
    pub fn set_limit(&mut self, agents: Option<usize>) {
        self.schedule.limit = agents.map_or(usize::MAX, |agents| agents.max(1));
    }

    /// Advances the crowd's clock by the frame's own duration, and gives a turn to each agent that is due.
    #[inline]
    pub fn tick(&mut self, elapsed: Duration) -> Turns<'_, A> {
        let now = self.clock.now.saturating_add(nanoseconds(elapsed)).min(NEVER - 1);
        self.clock = Clock { before: self.clock.now, now };
        let (appointments, events) = self.schedule.appoint(&self.seats, now);
        Turns { appointments, seats: &mut self.seats, first_seat: 0, events, clock: self.clock }
    }

    /// What an agent waits for, as of its last tick.
    pub fn waits(&self, id: AgentId) -> Option<Waits<'_, A>> {
        Some(Waits { seat: self.seat(id)?, now: self.clock.now })
    }

    /// Gives every thing that its agents remember, or have yet to hear of, its present number.
    pub fn map_things(&mut self, mut map: impl FnMut(u64) -> Option<u64>) {
        self.schedule.file(&self.seats);
        self.agents_mut().for_each(|(_, agent)| agent.renumber(&mut map));
        self.schedule.letters.iter_mut().for_each(|letter| letter.event = A::renumber_event(letter.event, &mut map));
    }
}

/// What one agent waits for, besides the ends of its running actions.
pub struct Waits<'a, A> {
    seat: &'a Seat<A>,
    now: u64,
}

impl<A: Sleeper> Waits<'_, A> {
    /// Why it is awake. There is none if it sleeps.
    pub fn wakefulness(&self) -> Option<Wakefulness> {
        self.seat.wakefulness
    }

    /// Whether a change in this sensor would make it due.
    pub fn depends_on(&self, sensor: SensorId) -> bool {
        self.seat.sensors & bit_of(sensor.index()) != 0
    }

    /// Whether this event would.
    pub fn listens_for(&self, event: &A::Event) -> bool {
        self.seat.listens_for(event)
    }

    /// How long it sleeps at the most. There is none if it is awake, or if no timer or rate will wake it.
    pub fn due_in(&self) -> Option<Duration> {
        let is_timed = self.seat.wakefulness.is_none() && self.seat.due != NEVER;
        is_timed.then(|| Duration::from_nanos(self.seat.due.saturating_sub(self.now)))
    }
}
