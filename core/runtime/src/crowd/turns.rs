//! The agents that are due in one tick of a crowd.

use std::ops::Range;
use std::time::Duration;

use super::seat::{Clock, Seat};
use super::{AgentId, RunsIn, Sleeper};
use crate::prefetch::prefetch;
use crate::{Status, Vigil};

/// How many turns ahead an agent's own memory is fetched. Its seat, which says where that is, comes twice as early.
const LOOK_AHEAD: usize = 3;

/// One agent's place in a tick.
#[derive(Clone, Debug)]
pub(super) struct Appointment {
    pub seat: u32,
    /// Among the tick's.
    pub events: Range<u32>,
    pub outcome: Outcome,
}

/// What the crowd has to file, once the threads that run turns are done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Missed,
    Awake,
    /// Until the time that the agenda has already.
    Asleep,
    AsleepUntil(u64),
}

/// The turns of one tick, in the order of the agents' [`index`](AgentId::index). An agent whose turn is not run stays due.
#[must_use = "no agent is ticked until its turn is run"]
pub struct Turns<'a, A: Sleeper> {
    pub(super) appointments: &'a mut [Appointment],
    /// From `first_seat` on.
    pub(super) seats: &'a mut [Seat<A>],
    pub(super) first_seat: usize,
    pub(super) events: &'a [A::Event],
    pub(super) clock: Clock,
}

impl<A: Sleeper> Turns<'_, A> {
    /// Divides them evenly among at most this many parts, each of which can run on a thread of its own.
    pub fn split(mut self, parts: usize) -> impl Iterator<Item = Self> {
        let share = self.len().div_ceil(parts.max(1));
        std::iter::from_fn(move || {
            let appointments = self.appointments.split_off_mut(..share.min(self.appointments.len()))?;
            let first_seat = self.first_seat;
            self.first_seat = appointments.last()?.seat as usize + 1;
            let seats = self.seats.split_off_mut(..self.first_seat - first_seat)?;
            Some(Self { appointments, seats, first_seat, events: self.events, clock: self.clock })
        })
    }

    #[inline]
    fn seat_ahead(&self, turns: usize) -> Option<&Seat<A>> {
        self.seats.get(self.appointments.get(turns)?.seat as usize - self.first_seat)
    }
}

impl<'a, A: Sleeper> Iterator for Turns<'a, A> {
    type Item = Turn<'a, A>;

    #[inline]
    fn next(&mut self) -> Option<Turn<'a, A>> {
        self.seat_ahead(2 * LOOK_AHEAD).into_iter().for_each(prefetch);
        self.seat_ahead(LOOK_AHEAD).and_then(|seat| seat.agent.as_ref()).into_iter().for_each(A::prepare);
        let appointment = self.appointments.split_off_first_mut()?;
        let end = appointment.seat as usize + 1;
        let seat = self.seats.split_off_mut(..end - std::mem::replace(&mut self.first_seat, end))?.last_mut()?;
        let events = &self.events[appointment.events.start as usize..appointment.events.end as usize];
        Some(Turn { appointment, seat, events, clock: self.clock })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.appointments.len(), Some(self.appointments.len()))
    }
}

impl<A: Sleeper> ExactSizeIterator for Turns<'_, A> {}

/// One agent that is due.
#[must_use = "the agent is not ticked until this is run"]
pub struct Turn<'a, A: Sleeper> {
    appointment: &'a mut Appointment,
    seat: &'a mut Seat<A>,
    events: &'a [A::Event],
    clock: Clock,
}

impl<A: Sleeper> Turn<'_, A> {
    /// Whose it is.
    #[inline]
    pub fn id(&self) -> AgentId {
        AgentId { seat: self.appointment.seat, generation: self.seat.generation }
    }

    /// The time that the tick will cover. It is more than the frame's where the agent was not polled in every frame.
    pub fn elapsed(&mut self) -> Duration {
        self.seat.catch_up(self.clock.before);
        Duration::from_nanos(self.clock.now - self.seat.reached)
    }

    /// Ticks the agent, with whatever answers its sensors and performs its actions.
    #[inline]
    pub fn run<G: ?Sized>(self, game: &mut G) -> Status
    where
        A: RunsIn<G>,
    {
        self.run_with(|agent, elapsed, events, vigil| agent.tick_vigilant(elapsed, events, game, vigil))
    }

    /// The same, and adds the tick to the recording that the agent has started. It stays awake for the next.
    pub fn run_recorded<G: ?Sized>(self, game: &mut G, output: &mut dyn FnMut(&[u8])) -> Status
    where
        A: RunsIn<G>,
    {
        self.run_with(|agent, elapsed, events, vigil| agent.tick_on_tape(elapsed, events, game, vigil, output))
    }

    #[doc(hidden)]
    #[inline]
    pub fn run_with(self, tick: impl FnOnce(&mut A, Duration, &[A::Event], &Vigil<'_>) -> Status) -> Status {
        let tick = |agent: &mut A, elapsed, vigil: &Vigil<'_>| tick(agent, elapsed, self.events, vigil);
        let filed = self.seat.due;
        let status = self.seat.take_turn(self.clock, !self.events.is_empty(), tick);
        self.appointment.outcome = match self.seat.wakefulness {
            Some(_) => Outcome::Awake,
            // The agenda has forgotten a time that has come.
            None if self.seat.due == filed && filed > self.clock.now => Outcome::Asleep,
            None => Outcome::AsleepUntil(self.seat.due),
        };
        status
    }
}
