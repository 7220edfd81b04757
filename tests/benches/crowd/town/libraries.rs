//! The townsman in three other libraries. `statig` gives the machine, and the other two give the trees.

use bhv::Bhv;
use bonsai_bt::{BT, Behavior};
use statig::prelude::*;

use super::polling::{self, BREAK_MS, Brain, ByHand, Errands, HUNGRY_ABOVE, LOOK_MS, REST_MS, place_for};
use super::world::{Act, Body, Time};

/// A leaf of a tree.
#[derive(Clone, Copy, Debug)]
pub enum Leaf {
    Do(Act),
    Pause,
}

fn leaves(state: polling::State) -> impl Iterator<Item = Leaf> {
    let pause = (state == polling::State::Work).then_some(Leaf::Pause);
    [Act::GoTo].into_iter().chain(state.deed()).map(Leaf::Do).chain(pause)
}

const WITH_BODIES: [polling::State; 4] =
    [polling::State::Work, polling::State::Eat, polling::State::Look, polling::State::Flee];

/// What leaves work on. Neither library lends them a borrowed context.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    body: Body,
    time: Time,
    /// There is none until the tree begins.
    place: Option<u16>,
    pausing_until: Option<u32>,
}

impl Visit {
    #[inline]
    fn open(&mut self, body: &Body, time: Time, place: impl FnOnce(&Body) -> u16) {
        self.body = *body;
        self.time = time;
        self.place.get_or_insert_with(|| place(body));
    }

    #[inline]
    fn close(&mut self, body: &mut Body, has_ended: bool) -> bool {
        *body = self.body;
        if has_ended {
            *self = Self::default();
        }
        has_ended
    }

    /// Answers whether the leaf has ended.
    #[inline]
    fn run(&mut self, leaf: Leaf) -> bool {
        match leaf {
            Leaf::Pause => {
                self.time.milliseconds >= *self.pausing_until.get_or_insert(self.time.milliseconds + BREAK_MS)
            }
            Leaf::Do(_) if self.body.running.is_some() => self.body.update(self.time.frame),
            Leaf::Do(act) => {
                self.body.start(act, self.place.filter(|_| act == Act::GoTo).unwrap_or(0), self.time.frame);
                false
            }
        }
    }
}

pub struct BhvErrands {
    trees: [Box<dyn Bhv<Context = Visit>>; 4],
    visit: Visit,
}

impl Default for BhvErrands {
    fn default() -> Self {
        let node = |leaf| {
            let status = |has_ended| if has_ended { bhv::Status::Success } else { bhv::Status::Running };
            bhv::async_action(move |visit: &mut Visit| status(visit.run(leaf)))
        };
        let go = || node(Leaf::Do(Act::GoTo));
        let trees: [Box<dyn Bhv<Context = Visit>>; 4] = [
            Box::new(bhv::seq! { go(), node(Leaf::Do(Act::Work)), node(Leaf::Pause) }),
            Box::new(bhv::seq! { go(), node(Leaf::Do(Act::Eat)) }),
            Box::new(bhv::seq! { go(), node(Leaf::Do(Act::Look)) }),
            Box::new(go()),
        ];
        Self { trees, visit: Visit::default() }
    }
}

impl Errands for BhvErrands {
    #[inline]
    fn tick(&mut self, state: polling::State, body: &mut Body, time: Time, place: impl FnOnce(&Body) -> u16) -> bool {
        self.visit.open(body, time, place);
        let status = self.trees[state as usize].update(&mut self.visit);
        self.visit.close(body, status != bhv::Status::Running)
    }

    fn abandon(&mut self, state: polling::State) {
        self.trees.get_mut(state as usize).into_iter().for_each(|tree| tree.reset(bhv::Status::Failure));
        self.visit = Visit::default();
    }
}

pub struct BonsaiErrands {
    trees: [BT<Leaf, ()>; 4],
    visit: Visit,
}

impl Default for BonsaiErrands {
    fn default() -> Self {
        let tree = |state| BT::new(Behavior::Sequence(leaves(state).map(Behavior::Action).collect()), ());
        Self { trees: WITH_BODIES.map(tree), visit: Visit::default() }
    }
}

impl Errands for BonsaiErrands {
    #[inline]
    fn tick(&mut self, state: polling::State, body: &mut Body, time: Time, place: impl FnOnce(&Body) -> u16) -> bool {
        use bonsai_bt::Status::{Running, Success};
        self.visit.open(body, time, place);
        let event: bonsai_bt::Event = bonsai_bt::UpdateArgs { dt: 1.0 / 60.0 }.into();
        let tree = &mut self.trees[state as usize];
        let outcome = tree.tick(&event, &mut |leaf, ()| {
            if self.visit.run(*leaf.action) { (Success, leaf.dt) } else { (Running, 0.0) }
        });
        let has_ended = !matches!(outcome, Some((Running, _)));
        if has_ended {
            tree.reset_bt();
        }
        self.visit.close(body, has_ended)
    }

    fn abandon(&mut self, state: polling::State) {
        self.trees.get_mut(state as usize).into_iter().for_each(BT::reset_bt);
        self.visit = Visit::default();
    }
}

/// One tick, as `statig`'s states see it.
pub struct Moment<'a> {
    body: &'a mut Body,
    time: Time,
    danger: bool,
    hunger: fn(&Body) -> f32,
    place_for: fn(polling::State, &Body, u16) -> u16,
    alarm: Option<u16>,
    has_heard: bool,
    has_moved: bool,
}

impl Moment<'_> {
    fn is_disturbed(&self) -> bool {
        self.danger || (self.alarm.is_some() && !self.has_heard)
    }
}

#[derive(Default)]
pub struct Rules(ByHand);

pub type StatigTownsman = statig::blocking::StateMachine<Rules>;

impl Rules {
    fn go(&mut self, moment: &mut Moment<'_>, next: State) -> Outcome<State> {
        moment.body.stop(moment.time.frame);
        moment.has_moved = true;
        self.0 = ByHand::ToBegin;
        Transition(next)
    }

    fn ends(&mut self, moment: &mut Moment<'_>, state: polling::State) -> bool {
        let Moment { place_for, alarm, .. } = *moment;
        self.0.tick(state, moment.body, moment.time, |body| place_for(state, body, alarm.unwrap_or(0)))
    }
}

#[state_machine(initial = "State::work()")]
impl Rules {
    #[superstate]
    fn calm(&mut self, context: &mut Moment<'_>) -> Outcome<State> {
        context.has_heard = true;
        let next = if context.danger { State::flee(false) } else { State::look(context.time.milliseconds + LOOK_MS) };
        self.go(context, next)
    }

    #[state(superstate = "calm")]
    fn work(&mut self, context: &mut Moment<'_>) -> Outcome<State> {
        if context.is_disturbed() {
            Super
        } else if (context.hunger)(context.body) > HUNGRY_ABOVE {
            self.go(context, State::eat())
        } else {
            self.ends(context, polling::State::Work);
            Handled
        }
    }

    #[state(superstate = "calm")]
    fn eat(&mut self, context: &mut Moment<'_>) -> Outcome<State> {
        if context.is_disturbed() {
            Super
        } else if self.ends(context, polling::State::Eat) {
            self.go(context, State::rest(context.time.milliseconds + REST_MS))
        } else {
            Handled
        }
    }

    #[state(superstate = "calm")]
    fn look(&mut self, due: &u32, context: &mut Moment<'_>) -> Outcome<State> {
        if context.is_disturbed() {
            Super
        } else if context.time.milliseconds >= *due || self.ends(context, polling::State::Look) {
            self.go(context, State::work())
        } else {
            Handled
        }
    }

    #[state(superstate = "calm")]
    fn rest(&mut self, due: &u32, context: &mut Moment<'_>) -> Outcome<State> {
        if context.is_disturbed() {
            Super
        } else if context.time.milliseconds >= *due {
            self.go(context, State::work())
        } else {
            Handled
        }
    }

    #[state]
    fn flee(&mut self, is_home: &mut bool, context: &mut Moment<'_>) -> Outcome<State> {
        if !context.danger {
            return self.go(context, State::rest(context.time.milliseconds + REST_MS));
        }
        *is_home = *is_home || self.ends(context, polling::State::Flee);
        Handled
    }
}

impl Brain for StatigTownsman {
    #[inline]
    fn tick<const CALLED: bool>(&mut self, body: &mut Body, time: Time, alarm: Option<u16>) {
        let mut moment = Moment {
            danger: body.danger::<CALLED>(),
            body,
            time,
            hunger: Body::hunger::<CALLED>,
            place_for: place_for::<CALLED>,
            alarm,
            has_heard: false,
            has_moved: true,
        };
        while std::mem::take(&mut moment.has_moved) {
            self.handle_with_context(&(), &mut moment);
        }
    }
}
