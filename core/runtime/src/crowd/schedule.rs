//! Choosing who has a turn in each tick of a crowd, and with which events.

use std::ops::Range;

use super::agenda::{Agenda, Seats};
use super::seat::Seat;
use super::turns::{Appointment, Outcome};
use super::{AgentId, Sleeper};
use crate::vigil::NEVER;

/// The order of the first letter that is posted. Those of a missed turn go back in before it.
const FIRST_POSTED: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Letter<E> {
    pub to: AgentId,
    order: u64,
    pub event: E,
}

/// An agent that is awake is polled in the ticks whose number, with its phase added, `every` divides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Detail {
    pub every: u16,
    pub phase: u16,
}

const FULL_DETAIL: Detail = Detail { every: 1, phase: 0 };

#[derive(Clone, Debug)]
pub(super) struct Schedule<E> {
    pub ticks: u64,
    pub limit: usize,
    /// The seat from which a tick that is over the limit takes its turns.
    pub cursor: usize,
    pub details: Vec<Detail>,
    /// For each level of detail in use, the phase of the next agent to be given it.
    pub next_phases: Vec<Detail>,
    pub letters: Vec<Letter<E>>,
    posted: u64,
    due: Seats,
    awake: Seats,
    agenda: Agenda,
    /// Those of the last tick, until they are filed.
    appointments: Vec<Appointment>,
    handed_out: Vec<E>,
}

impl<E> Default for Schedule<E> {
    fn default() -> Self {
        Self {
            ticks: 0,
            limit: usize::MAX,
            cursor: 0,
            details: Vec::new(),
            next_phases: Vec::new(),
            letters: Vec::new(),
            posted: FIRST_POSTED,
            due: Seats::default(),
            awake: Seats::default(),
            agenda: Agenda::default(),
            appointments: Vec::new(),
            handed_out: Vec::new(),
        }
    }
}

impl<E: Copy> Schedule<E> {
    pub fn make_room(&mut self, seats: usize) {
        self.details.resize(seats, FULL_DETAIL);
        self.due.make_room(seats);
        self.awake.make_room(seats);
        self.agenda.make_room(seats);
    }

    #[inline]
    pub fn wake(&mut self, seat: usize) {
        self.due.insert(seat);
    }

    #[inline]
    pub fn post(&mut self, to: AgentId, event: E) {
        self.posted += 1;
        self.letters.push(Letter { to, order: self.posted, event });
    }

    pub fn set_detail<A>(&mut self, seats: &[Seat<A>], seat: usize, every: u16) {
        if self.details[seat].every == every {
            return;
        }
        // One whose level kept changing could otherwise miss its phase for ever.
        self.file(seats);
        if self.awake.contains(seat) {
            self.due.insert(seat);
        }
        let level = self.next_phases.iter().position(|next| next.every == every).unwrap_or_else(|| {
            self.next_phases.push(Detail { every, phase: 0 });
            self.next_phases.len() - 1
        });
        let next = &mut self.next_phases[level];
        self.details[seat] = *next;
        next.phase = (next.phase + 1) % every;
    }

    pub fn clear_seat(&mut self, seat: usize) {
        self.details[seat] = FULL_DETAIL;
        self.due.remove(seat);
        self.awake.remove(seat);
        self.agenda.set(seat, NEVER);
    }

    /// Takes in how the last tick's turns went.
    pub fn file<A>(&mut self, seats: &[Seat<A>]) {
        for Appointment { seat, events, outcome } in self.appointments.drain(..) {
            let place = seat as usize;
            match outcome {
                Outcome::Awake => self.awake.insert(place),
                Outcome::Asleep => self.awake.remove(place),
                Outcome::AsleepUntil(due) => {
                    self.awake.remove(place);
                    self.agenda.set(place, due);
                }
                Outcome::Missed => {
                    self.due.insert(place);
                    let to = AgentId { seat, generation: seats[place].generation };
                    let again = |order: u32| Letter { to, order: order.into(), event: self.handed_out[order as usize] };
                    self.letters.extend(events.map(again));
                }
            }
        }
        self.handed_out.clear();
    }

    /// Puts the letters in order of seat, and then of posting.
    pub fn sort_letters(&mut self) {
        self.letters.sort_unstable_by_key(|letter| (letter.to.seat, letter.order));
    }

    /// The turns of a tick, in order of seat, and their events.
    pub fn appoint<A: Sleeper<Event = E>>(&mut self, seats: &[Seat<A>], now: u64) -> (&mut [Appointment], &[E]) {
        self.file(seats);
        self.ticks += 1;
        self.agenda.take_due(now, &mut self.due);
        self.poll_the_awake();
        self.wake_listeners(seats);
        self.choose_turns();
        self.hand_out_letters();
        (&mut self.appointments, &self.handed_out)
    }

    fn poll_the_awake(&mut self) {
        let has_levels = !self.next_phases.is_empty();
        self.awake.visit(0..self.details.len(), |seat| {
            let Detail { every, phase } = if has_levels { self.details[seat] } else { FULL_DETAIL };
            if every == 1 || (self.ticks + u64::from(phase)).is_multiple_of(every.into()) {
                self.due.insert(seat);
            }
            true
        });
    }

    /// An agent that has a turn gets all its events, as it would if it never slept.
    fn wake_listeners<A: Sleeper<Event = E>>(&mut self, seats: &[Seat<A>]) {
        self.letters.retain(|Letter { to, event, .. }| {
            let seat = seats.get(to.index()).filter(|seat| seat.holds(*to));
            if seat.is_some_and(|seat| seat.listens_for(event)) {
                self.due.insert(to.index());
            }
            seat.is_some()
        });
        self.letters.retain(|letter| self.due.contains(letter.to.index()));
    }

    fn choose_turns(&mut self) {
        let first = if self.due.count() > self.limit { self.cursor } else { 0 };
        for range in [first..self.details.len(), 0..first].into_iter().filter(|range| !range.is_empty()) {
            self.due.visit(range, |seat| {
                let has_room = self.appointments.len() < self.limit;
                if has_room {
                    self.appointments.push(Appointment { seat: seat as u32, events: 0..0, outcome: Outcome::Missed });
                }
                has_room
            });
        }
        if self.due.count() > self.limit {
            self.cursor = self.appointments.last().map_or(0, |last| last.seat as usize + 1);
            let from_cursor = self.appointments.partition_point(|appointment| appointment.seat as usize >= first);
            self.appointments.rotate_left(from_cursor);
        }
        self.appointments.iter().for_each(|appointment| self.due.remove(appointment.seat as usize));
    }

    fn hand_out_letters(&mut self) {
        self.sort_letters();
        self.letters.retain(|letter| {
            let Ok(place) = self.appointments.binary_search_by_key(&letter.to.seat, |it| it.seat) else { return true };
            let events = &mut self.appointments[place].events;
            let next = self.handed_out.len() as u32;
            let first = if Range::is_empty(events) { next } else { events.start };
            *events = first..next + 1;
            self.handed_out.push(letter.event);
            false
        });
    }
}
