//! One agent's place in a crowd, with what it waits for.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::{AgentId, Sleeper};
use crate::vigil::{ActionEnd, Known, NEVER, bit_of};
use crate::{Status, Vigil, Wakefulness};

const TICKS_TO_SETTLE: u8 = 16;

/// Times here are the crowd's, in nanoseconds. All but the agent fills one cache line, so a report touches no other.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Seat<A> {
    /// Counts the agents that have had it.
    pub generation: u32,
    /// Whether it has an agent.
    is_taken: bool,
    pub wakefulness: Option<Wakefulness>,
    /// How many ticks in a row have left it awake.
    restless_ticks: u8,
    /// The bits of the sensors and the events that would wake it.
    pub sensors: u64,
    pub events: u64,
    /// The time that its agent's clock has reached.
    pub reached: u64,
    /// As the agenda has it.
    pub due: u64,
    first_end: Option<ActionEnd>,
    rest: Option<Box<Rest>>,
    pub agent: Option<A>,
}

/// What most seats never need.
#[derive(Clone, Debug, Default)]
struct Rest {
    further_ends: Vec<Option<ActionEnd>>,
    known: Known,
}

/// The times of the crowd's last two ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub before: u64,
    pub now: u64,
}

pub(super) fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(NEVER)
}

impl<A: Sleeper> Seat<A> {
    pub fn new(generation: u32, agent: Option<A>, reached: u64) -> Self {
        Self {
            generation,
            is_taken: agent.is_some(),
            wakefulness: Some(Wakefulness::Busy),
            restless_ticks: 0,
            sensors: u64::MAX,
            events: u64::MAX,
            reached,
            due: NEVER,
            first_end: None,
            rest: None,
            agent,
        }
    }

    pub fn give_to(&mut self, agent: A) {
        self.agent = Some(agent);
        self.is_taken = true;
    }

    #[inline]
    pub fn holds(&self, id: AgentId) -> bool {
        self.is_taken && self.generation == id.generation
    }

    /// Brings a sleeper's clock up to a time, or as near as it can come without a tick.
    #[inline]
    pub fn catch_up(&mut self, time: u64) {
        let time = time.min(self.due.saturating_sub(1));
        if let Some(agent) = self.agent.as_mut().filter(|_| self.wakefulness.is_none() && time > self.reached) {
            agent.pass_time(Duration::from_nanos(time - self.reached));
            self.reached = time;
        }
    }

    /// For when the game may change the agent, after which nothing that was known of it holds.
    pub fn rouse(&mut self, now: u64) {
        self.catch_up(now);
        self.wakefulness = Some(Wakefulness::Busy);
        self.events = u64::MAX;
        if let Some(rest) = &mut self.rest {
            rest.known.forget_all();
        }
    }

    /// Whether the change matters to it.
    #[inline]
    pub fn note_change(&mut self, sensor: usize) -> bool {
        let matters = self.sensors & bit_of(sensor) != 0;
        if let Some(rest) = self.rest.as_mut().filter(|_| matters) {
            rest.known.forget_sensor(sensor);
        }
        matters
    }

    pub fn listens_for(&self, event: &A::Event) -> bool {
        let number = self.agent.as_ref().and_then(|agent| agent.number_of(event));
        // Only a transition on every event takes one that has no number.
        number.map_or(self.events == u64::MAX, |number| self.events & bit_of(number) != 0)
    }

    #[inline]
    pub fn note_end(&mut self, end: ActionEnd) {
        match self.first_end {
            None => self.first_end = Some(end),
            Some(_) => self.rest.get_or_insert_default().further_ends.push(Some(end)),
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = ActionEnd> {
        let further = self.rest.iter().flat_map(|rest| &rest.further_ends).flatten().copied();
        self.first_end.into_iter().chain(further)
    }

    /// Gives its agent a tick, with all the time that has not been passed in sleep.
    #[inline]
    pub fn take_turn(
        &mut self,
        clock: Clock,
        has_events: bool,
        tick: impl FnOnce(&mut A, Duration, &Vigil<'_>) -> Status,
    ) -> Status {
        self.catch_up(clock.before);
        let keeps_answers = self.stays_awake();
        let Some(agent) = &mut self.agent else { return Status::Failure };
        let is_kept_awake = self.wakefulness > Some(Wakefulness::Busy);
        let may_be_quiet = !(has_events || is_kept_awake || self.first_end.is_some());
        let elapsed = Duration::from_nanos(clock.now - std::mem::replace(&mut self.reached, clock.now));
        let known =
            self.rest.as_mut().filter(|_| keeps_answers).map(|rest| RefCell::new(std::mem::take(&mut rest.known)));
        let further_ends = self.rest.as_mut().map_or(&mut [][..], |rest| &mut rest.further_ends);
        let ends = [std::slice::from_mut(&mut self.first_end), further_ends];
        let vigil = Vigil::new(ends.map(|ends| Cell::from_mut(ends).as_slice_of_cells()), known.as_ref(), may_be_quiet);
        let status = tick(agent, elapsed, &vigil);

        let [sensors, events] = vigil.bits();
        let due = vigil.due_in().map_or(NEVER, |left| clock.now.saturating_add(nanoseconds(left)));
        self.wakefulness = vigil.wakefulness();
        if let Some((known, rest)) = known.zip(self.rest.as_mut()) {
            rest.known = known.into_inner();
        }
        // Only a quiet tick has looked at all that the next would.
        [self.sensors, self.events] = if self.wakefulness.is_none() { [sensors, events] } else { [u64::MAX; 2] };
        if self.wakefulness.is_none() {
            self.due = due;
        }
        self.restless_ticks = if self.wakefulness.is_none() { 0 } else { self.restless_ticks.saturating_add(1) };
        let would_poll_reports = self.stays_awake() && sensors != 0;
        if would_poll_reports || self.rest.is_some() || self.first_end.is_some() {
            self.tidy(would_poll_reports);
        }
        status
    }

    /// Whether it is awake for longer than it takes to come to rest after a change.
    #[inline]
    fn stays_awake(&self) -> bool {
        self.wakefulness > Some(Wakefulness::Busy) || self.restless_ticks > TICKS_TO_SETTLE
    }

    /// Drops the ends of actions that are not running, and the answers that will not be needed.
    #[inline(never)]
    fn tidy(&mut self, keeps_answers: bool) {
        let is_awaited = |end: &ActionEnd| self.agent.as_ref().is_some_and(|agent| agent.runs(end.handle));
        self.first_end = self.first_end.filter(is_awaited);
        if keeps_answers {
            self.rest.get_or_insert_default();
        }
        if let Some(rest) = &mut self.rest {
            rest.further_ends.retain(|end| end.as_ref().is_some_and(is_awaited));
            self.first_end = self.first_end.or_else(|| rest.further_ends.pop().flatten());
            let known = &mut rest.known;
            if keeps_answers { known.forget_unread() } else { known.forget_all() }
        }
    }
}
