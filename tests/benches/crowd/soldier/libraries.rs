//! The same soldier in three other libraries.

use bhv::Bhv;
use bonsai_bt::{BT, Behavior};
use statig::prelude::*;

use super::Brain;
use super::host::{Act, Soldier};

/// `bhv` has no selector that tests its rows again while one runs, so this is one.
pub struct BhvSoldier {
    rows: Vec<(Act, Box<dyn Bhv<Context = Soldier>>)>,
    current: usize,
}

impl Default for BhvSoldier {
    fn default() -> Self {
        let leaf = |act| {
            bhv::async_action(
                move |soldier: &mut Soldier| {
                    if soldier.perform(act) { bhv::Status::Success } else { bhv::Status::Running }
                },
            )
        };
        let rows: Vec<(Act, Box<dyn Bhv<Context = Soldier>>)> = vec![
            (Act::Flee, Box::new(leaf(Act::Flee))),
            (Act::Aim, Box::new(bhv::seq! { leaf(Act::Aim), leaf(Act::Shoot) })),
            (Act::GoTo, Box::new(bhv::seq! { leaf(Act::GoTo), leaf(Act::Look) })),
            (Act::Walk, Box::new(leaf(Act::Walk))),
            (Act::Idle, Box::new(leaf(Act::Idle))),
        ];
        Self { rows, current: 0 }
    }
}

impl Brain for BhvSoldier {
    fn tick(&mut self, soldier: &mut Soldier) {
        let wanted = soldier.senses.row();
        let row = self.rows.iter().position(|row| row.0 == wanted).unwrap_or(0);
        if row != self.current {
            self.rows[self.current].1.reset(bhv::Status::Failure);
            self.current = row;
        }
        self.rows[row].1.update(soldier);
    }
}

/// A leaf is a row and one of its actions. It fails once its row no longer applies.
pub struct BonsaiSoldier(BT<(Act, Act), ()>);

impl Default for BonsaiSoldier {
    fn default() -> Self {
        let rows: [&[Act]; 5] =
            [&[Act::Flee], &[Act::Aim, Act::Shoot], &[Act::GoTo, Act::Look], &[Act::Walk], &[Act::Idle]];
        let row = |acts: &[Act]| Behavior::Sequence(acts.iter().map(|&act| Behavior::Action((acts[0], act))).collect());
        Self(BT::new(Behavior::Select(rows.map(row).into()), ()))
    }
}

impl Brain for BonsaiSoldier {
    fn tick(&mut self, soldier: &mut Soldier) {
        use bonsai_bt::Status::*;
        let event: bonsai_bt::Event = bonsai_bt::UpdateArgs { dt: 0.02 }.into();
        loop {
            let outcome = self.0.tick(&event, &mut |leaf, ()| match *leaf.action {
                (row, _) if row != soldier.senses.row() => (Failure, leaf.dt),
                (_, act) if soldier.perform(act) => (Success, leaf.dt),
                _ => (Running, 0.0),
            });
            if !matches!(outcome, Some((Running, _))) {
                self.0.reset_bt();
            }
            if !matches!(outcome, Some((Failure, _))) {
                return;
            }
        }
    }
}

#[derive(Default)]
pub struct Rules;

pub type StatigSoldier = statig::blocking::StateMachine<Rules>;

/// A state carries on while its row applies, and otherwise leaves the choice to the state around it.
fn carry_on(soldier: &mut Soldier, row: Act, act: Act, next: impl FnOnce(&mut Soldier) -> State) -> Outcome<State> {
    if soldier.senses.row() != row {
        soldier.stop(act);
        return Super;
    }
    if soldier.update(act) { Transition(next(soldier)) } else { Handled }
}

fn begin(soldier: &mut Soldier, act: Act) -> State {
    soldier.start(act);
    [State::flee, State::aim, State::shoot, State::go_to, State::look, State::walk, State::ready][act as usize]()
}

#[state_machine(initial = "State::ready()")]
impl Rules {
    #[superstate]
    fn alive(context: &mut Soldier) -> Outcome<State> {
        Transition(begin(context, context.senses.row()))
    }

    #[state(superstate = "alive")]
    fn ready() -> Outcome<State> {
        Super
    }

    #[state(superstate = "alive")]
    fn flee(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::Flee, Act::Flee, |_| State::ready())
    }

    #[state(superstate = "alive")]
    fn aim(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::Aim, Act::Aim, |soldier| begin(soldier, Act::Shoot))
    }

    #[state(superstate = "alive")]
    fn shoot(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::Aim, Act::Shoot, |_| State::ready())
    }

    #[state(superstate = "alive")]
    fn go_to(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::GoTo, Act::GoTo, |soldier| begin(soldier, Act::Look))
    }

    #[state(superstate = "alive")]
    fn look(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::GoTo, Act::Look, |_| State::ready())
    }

    #[state(superstate = "alive")]
    fn walk(context: &mut Soldier) -> Outcome<State> {
        carry_on(context, Act::Walk, Act::Walk, |_| State::ready())
    }
}

impl Brain for StatigSoldier {
    #[inline]
    fn tick(&mut self, soldier: &mut Soldier) {
        self.handle_with_context(&(), soldier);
    }
}
