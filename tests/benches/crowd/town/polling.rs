//! The townsman by hand: a machine over any way of running its trees, and the tuned form that all is measured against.

use super::Town;
use super::world::{Act, Body, News, Time};

pub const HUNGRY_ABOVE: f32 = 70.0;
pub const LOOK_MS: u32 = 6000;
pub const REST_MS: u32 = 2000;
pub const BREAK_MS: u32 = 1000;
const NEVER: u32 = u32::MAX;

/// One agent, which is polled in every frame.
pub trait Brain: Default {
    fn tick<const CALLED: bool>(&mut self, body: &mut Body, time: Time, alarm: Option<u16>);
}

pub struct Polling<B, const CALLED: bool>(Vec<B>);

impl<B: Brain, const CALLED: bool> Polling<B, CALLED> {
    pub fn new(agents: usize) -> Self {
        Self((0..agents).map(|_| B::default()).collect())
    }
}

impl<B: Brain, const CALLED: bool> Town for Polling<B, CALLED> {
    fn play(&mut self, bodies: &mut [Body], time: Time, news: &News) {
        for &change in &news.changes {
            bodies[change.agent].change(change);
        }
        // Those who hear nothing are ticked in runs, so that they need not be asked.
        let mut first = 0;
        for alarm in news.alarms.iter().map(Some).chain([None]) {
            let end = alarm.map_or(bodies.len(), |alarm| alarm.0);
            for (brain, body) in self.0[first..end].iter_mut().zip(&mut bodies[first..end]) {
                brain.tick::<CALLED>(body, time, None);
            }
            if let Some(&(agent, place)) = alarm {
                self.0[agent].tick::<CALLED>(&mut bodies[agent], time, Some(place));
            }
            first = end + 1;
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Work,
    Eat,
    Look,
    Flee,
    Rest,
}

impl State {
    /// What its tree does once it has gone to its place.
    pub fn deed(self) -> Option<Act> {
        [Some(Act::Work), Some(Act::Eat), Some(Act::Look), None, None][self as usize]
    }
}

/// The bodies of the states.
pub trait Errands: Default {
    /// Answers whether it has ended, and then begins again when it is next ticked. The place is asked for as it begins.
    fn tick(&mut self, state: State, body: &mut Body, time: Time, place: impl FnOnce(&Body) -> u16) -> bool;

    fn abandon(&mut self, state: State);
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ByHand {
    #[default]
    ToBegin,
    Going,
    Doing,
    PausingUntil(u32),
}

impl Errands for ByHand {
    #[inline]
    fn tick(&mut self, state: State, body: &mut Body, time: Time, place: impl FnOnce(&Body) -> u16) -> bool {
        *self = match *self {
            Self::ToBegin => {
                body.start(Act::GoTo, place(body), time.frame);
                Self::Going
            }
            Self::PausingUntil(due) if time.milliseconds >= due => Self::ToBegin,
            Self::PausingUntil(_) => return false,
            _ if !body.update(time.frame) => return false,
            Self::Going => state.deed().map_or(Self::ToBegin, |deed| {
                body.start(deed, 0, time.frame);
                Self::Doing
            }),
            Self::Doing if state == State::Work => Self::PausingUntil(time.milliseconds + BREAK_MS),
            Self::Doing => Self::ToBegin,
        };
        *self == Self::ToBegin
    }

    #[inline]
    fn abandon(&mut self, _: State) {
        *self = Self::ToBegin;
    }
}

/// The place of a state's errand.
#[inline]
pub fn place_for<const CALLED: bool>(state: State, body: &Body, alarm: u16) -> u16 {
    match state {
        State::Work => body.workplace::<CALLED>(),
        State::Eat => body.inn::<CALLED>(),
        State::Flee => body.home::<CALLED>(),
        State::Look | State::Rest => alarm,
    }
}

#[derive(Default)]
pub struct Machine<E> {
    state: State,
    is_home: bool,
    /// Of the state's delay, where it has one.
    due: u32,
    errands: E,
}

impl<E: Errands> Machine<E> {
    #[inline]
    fn enter(&mut self, state: State, body: &mut Body, time: Time) {
        body.stop(time.frame);
        self.errands.abandon(self.state);
        self.state = state;
        self.is_home = false;
        self.due = time.milliseconds + if state == State::Look { LOOK_MS } else { REST_MS };
    }
}

impl<E: Errands> Brain for Machine<E> {
    #[inline]
    fn tick<const CALLED: bool>(&mut self, body: &mut Body, time: Time, alarm: Option<u16>) {
        let danger = body.danger::<CALLED>();
        if danger != (self.state == State::Flee) {
            self.enter(if danger { State::Flee } else { State::Rest }, body, time);
        }
        if alarm.is_some() && !danger {
            self.enter(State::Look, body, time);
        }
        loop {
            let state = self.state;
            let place = |body: &Body| place_for::<CALLED>(state, body, alarm.unwrap_or(0));
            let next = match state {
                State::Work if body.hunger::<CALLED>() > HUNGRY_ABOVE => State::Eat,
                State::Look | State::Rest if time.milliseconds >= self.due => State::Work,
                State::Rest => return,
                _ if self.is_home || !self.errands.tick(state, body, time, place) => return,
                State::Work => return,
                State::Flee => return self.is_home = true,
                State::Eat => State::Rest,
                State::Look => State::Work,
            };
            self.enter(next, body, time);
        }
    }
}

/// What would move it is worked out when it moves, so that a tick in which nothing does has one branch.
#[derive(Default)]
pub struct Tuned {
    machine: Machine<ByHand>,
    /// The first of its timers, or 0 if it has something to begin.
    due: u32,
    flees: bool,
    works: bool,
}

impl Brain for Tuned {
    #[inline(always)]
    fn tick<const CALLED: bool>(&mut self, body: &mut Body, time: Time, alarm: Option<u16>) {
        let moves = (body.danger::<CALLED>() != self.flees)
            | (self.works & (body.hunger::<CALLED>() > HUNGRY_ABOVE))
            | (time.frame >= body.ends_at)
            | (time.milliseconds >= self.due);
        if moves || alarm.is_some() {
            self.think::<CALLED>(body, time, alarm);
        }
    }
}

impl Tuned {
    #[inline(never)]
    fn think<const CALLED: bool>(&mut self, body: &mut Body, time: Time, alarm: Option<u16>) {
        self.machine.tick::<CALLED>(body, time, alarm);
        let Machine { state, due, errands, .. } = self.machine;
        self.flees = state == State::Flee;
        self.works = state == State::Work;
        self.due = match (state, errands) {
            (State::Look | State::Rest, _) => due,
            (State::Work, ByHand::ToBegin) => 0,
            (_, ByHand::PausingUntil(due)) => due,
            _ => NEVER,
        };
    }
}
