//! How a machine's transitions reach the bodies of the states that they enter, and whose turn it is.
//!
//! A machine, with the machines that its states call, is a family. A family has one sitting in each tick.

use super::flow::{Flow, Fork};
use super::mail::Queue;

/// The turn in which a body last ran, or a called machine began. It means nothing outside its tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp(pub u32);

/// So an agent that is restored equals the one that was saved.
impl PartialEq for Stamp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Set in a called machine's stamp if it ended in the turn in which it began. Turns are even.
const SPENT: u32 = 1;

/// How a state was entered, kept until its body begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival<E> {
    body: u64,
    flow: Flow,
    event: Option<E>,
}

/// Which machines of a family are offered an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    /// All of them.
    Family,
    /// Only the one at this call path, a state of which has finished.
    Only(u64),
    /// All but the one at this call path, if it has begun afresh since it delayed the event.
    DelayedBy(u64),
}

impl Address {
    /// Whether the transitions of the machine at a call path may take the event.
    #[inline]
    pub fn reaches(self, path: u64) -> bool {
        !matches!(self, Self::Only(only) if only != path)
    }
}

/// An event that a step has raised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raised<E> {
    /// What is offered.
    pub event: E,
    /// To whom.
    pub address: Address,
}

/// One tick of one family.
#[derive(Clone, Copy, Debug)]
pub struct Sitting<E> {
    first_turn: u32,
    /// The turn with which the bodies that run are stamped.
    lap: u32,
    fork: Fork,
    /// The event that the family's caller was reading.
    event: Option<E>,
    /// How many arrivals belong to the families around it.
    outer_arrivals: usize,
    /// Whether a transition waits for something that cannot be interrupted.
    pub is_held_up: bool,
}

/// Where a tick has got to.
#[derive(Debug)]
pub struct Scene<E, Q> {
    /// What led to the part that runs.
    pub flow: Flow,
    /// The event that a machine took on the way here, whose fields come before those of any other.
    pub current: Option<E>,
    /// Of the bodies that have yet to begin.
    pub arrivals: Q,
    /// It moves on with each sitting, event and delay.
    pub turn: u32,
    /// Of the innermost family that runs.
    pub sitting: Sitting<E>,
}

impl<E: Copy, Q: Queue<Item = Arrival<E>>> Scene<E, Q> {
    /// `arrivals` must be empty, and `last` is the agent's latest turn.
    #[inline]
    pub fn new(before: u64, last: Stamp, arrivals: Q) -> Self {
        let fork = Fork::default();
        let sitting = Sitting { first_turn: 0, lap: 0, fork, event: None, outer_arrivals: 0, is_held_up: false };
        Self { flow: Flow::after(before), current: None, arrivals, turn: last.0, sitting }
    }

    #[inline]
    fn next_turn(&mut self) -> u32 {
        self.turn = self.turn.wrapping_add(2);
        self.turn
    }

    /// Begins a sitting, where no other can be under way and nothing flows.
    #[inline]
    pub fn open_plain(&mut self) {
        self.sitting.lap = self.next_turn();
        self.sitting.first_turn = self.sitting.lap;
    }

    /// Begins a sitting, and answers the one around it, which `close_sitting` needs.
    #[inline]
    pub fn open_sitting(&mut self) -> Sitting<E> {
        let outer = self.sitting;
        self.open_plain();
        self.sitting.fork = Fork::at(self.flow);
        self.sitting.event = self.current;
        self.sitting.outer_arrivals = self.arrivals.count();
        self.sitting.is_held_up = false;
        outer
    }

    /// Goes back to the family's caller.
    #[inline]
    pub fn close_sitting(&mut self, outer: Sitting<E>) {
        while self.arrivals.take(self.sitting.outer_arrivals).is_some() {}
        self.sitting.fork.gather(&self.flow, false);
        self.flow = self.sitting.fork.decided_at(self.flow.since);
        self.current = self.sitting.event;
        self.sitting = outer;
    }

    /// Begins the turn of an event.
    #[inline]
    pub fn turn_to_event(&mut self, event: E) {
        self.next_turn();
        self.current = Some(event);
        self.flow.is_superseded = false;
    }

    /// Begins the turn of a delay that was due at this time.
    #[inline]
    pub fn turn_to_delay(&mut self, due: u64) {
        self.next_turn();
        self.current = self.sitting.event;
        self.flow.came_due(due);
    }

    #[inline]
    fn is_of_this_sitting(&self, stamp: Stamp) -> bool {
        let first = self.sitting.first_turn;
        (stamp.0 & !SPENT).wrapping_sub(first) <= self.turn.wrapping_sub(first)
    }

    #[inline]
    fn place_of_arrival(&self, body: u64) -> Option<usize> {
        let mut own = self.sitting.outer_arrivals..self.arrivals.count();
        own.find(|&place| self.arrivals.at(place).is_some_and(|arrival| arrival.body == body))
    }

    /// Notes how the state of a body is entered.
    #[inline]
    pub fn arrive(&mut self, body: u64) {
        self.arrivals.add(Arrival { body, flow: self.flow, event: self.current });
    }

    /// Notes that the state of a body is left.
    #[inline]
    pub fn depart(&mut self, body: u64) {
        if let Some(place) = self.place_of_arrival(body) {
            self.arrivals.take(place);
        }
    }

    /// Marks a body as having run in this sitting, and says whether it had not.
    #[inline]
    pub fn admit_plain(&self, stamp: &mut Stamp) -> bool {
        core::mem::replace(&mut stamp.0, self.sitting.lap) != self.sitting.lap
    }

    /// Whether a body is owed a tick. If so, the flow becomes the one that reaches it.
    ///
    /// A body runs once in a sitting, and once more for each further event that its loop goes round for. `carry` is
    /// the time that it counts from if its state was entered in the last tick.
    #[inline]
    pub fn admit(&mut self, body: u64, stamp: &mut Stamp, carry: u64) -> bool {
        let place = self.place_of_arrival(body);
        let mut arrival = place.and_then(|place| self.arrivals.at(place)).copied();
        if self.is_of_this_sitting(*stamp) {
            let Some(Arrival { flow, .. }) = &mut arrival else { return false };
            if !flow.is_extra_lap || stamp.0 == self.sitting.lap {
                if !flow.goes_again() {
                    return false;
                }
                flow.is_extra_lap = true;
                self.sitting.lap = self.next_turn();
            }
        }
        stamp.0 = self.sitting.lap;
        self.depart(body);
        self.sitting.fork.gather(&self.flow, false);
        if let Some(arrival) = arrival {
            self.flow = arrival.flow;
            self.current = arrival.event;
        } else {
            self.start_over(carry);
        }
        true
    }

    /// Goes back to the flow that the sitting began with, but for the time to count from.
    #[inline]
    pub fn start_over(&mut self, since: u64) {
        self.flow = self.sitting.fork.start;
        self.flow.since = since;
        self.current = self.sitting.event;
    }

    /// Lets a repeating body that has just ended begin again, if a further event waits. It began with `earlier`.
    pub fn come_round(&mut self, body: u64, earlier: &Flow) {
        if self.flow.has_taken_since(earlier) {
            self.arrive(body);
        }
    }

    /// Whether a called machine begins with its state. If it would end at once again, it waits for the next tick.
    #[inline]
    pub fn begins_now(&self, stamp: &mut Stamp) -> bool {
        let begins = stamp.0 != self.turn | SPENT;
        if begins {
            stamp.0 = self.turn;
        }
        begins
    }

    /// Whether a called machine that is waiting since an earlier tick begins.
    #[inline]
    pub fn begins_late(&self, stamp: &mut Stamp) -> bool {
        !self.is_of_this_sitting(*stamp) && self.begins_now(stamp)
    }

    /// Notes that a called machine has ended.
    #[inline]
    pub fn note_ending(&self, stamp: &mut Stamp) {
        stamp.0 = if stamp.0 == self.turn { self.turn | SPENT } else { self.sitting.first_turn };
    }

    /// Whether the running machine at a call path is offered this turn's event, after its caller.
    #[inline]
    pub fn is_offered(&self, stamp: Stamp, path: u64, address: Address) -> bool {
        stamp.0 != self.turn && !(address == Address::DelayedBy(path) && self.is_of_this_sitting(stamp))
    }
}
