//! Transfer learning as in section 8.4 of She's thesis: the best joint choice for each situation.

use super::charter::{Learning, MOST_INTENTIONS, MOST_MEMBERS};
use super::maths::{add, divide, seconds, subtract};
use super::team::Council;

/// A goal for each seat, or 0.
pub type JointChoice = [u8; MOST_MEMBERS];

pub const NO_JOINT_CHOICE: JointChoice = [0; MOST_MEMBERS];

/// What is known of one situation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lesson {
    /// The record: the best joint choice so far, and what it earned.
    pub goals: JointChoice,
    pub reward: f32,
    /// The last joint choice that ran as it was planned, and what that earned.
    pub plan: JointChoice,
    pub plan_reward: f32,
}

impl Lesson {
    pub const UNLEARNT: Self = Self { goals: NO_JOINT_CHOICE, reward: 0.0, plan: NO_JOINT_CHOICE, plan_reward: 0.0 };

    /// The goals, up to the last seat that has one.
    pub fn seated_goals(&self) -> &[u8] {
        &self.goals[..self.goals.iter().rposition(|&goal| goal != 0).map_or(0, |last| last + 1)]
    }

    fn after_round(known: Option<Self>, round: &JointRound, reward: f32) -> Self {
        let first = Self { goals: round.joint, reward, plan: round.joint, plan_reward: reward };
        let Some(known) = known else { return first };
        match (round.was_recalled, reward > known.reward) {
            (false, true) => first,
            (false, false) => Self { plan: round.joint, plan_reward: reward, ..known },
            (true, true) => Self { goals: round.joint, reward, ..known },
            // The thesis never lowers a record, which would have a recall that fails be tried for ever.
            (true, false) if reward < known.plan_reward => {
                Self { goals: known.plan, reward: known.plan_reward, ..known }
            }
            (true, false) => known,
        }
    }
}

/// The round under way among the members who run one table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointRound {
    /// How many rounds have been judged.
    pub judged: u32,
    /// The intention that most of them have.
    pub situation: u32,
    pub joint: JointChoice,
    /// Whether the record has changed any member's goal.
    pub was_recalled: bool,
    pub lasted_ms: u64,
    pub spare_time: super::clock::SpareTime,
}

/// Those of a team who run one table, in one tick.
pub struct JointLearners<'a> {
    pub council: &'a mut Council,
    pub table: usize,
    pub learning: Option<Learning>,
    pub round: &'a mut JointRound,
    /// By intention.
    pub lessons: &'a mut [Option<Lesson>],
}

impl JointRound {
    pub const UNBEGUN: Self = Self {
        judged: 0,
        situation: 0,
        joint: NO_JOINT_CHOICE,
        was_recalled: false,
        lasted_ms: 0,
        spare_time: super::clock::SpareTime::ZERO,
    };
}

impl JointLearners<'_> {
    pub fn revise_jointly(&mut self, elapsed_ms: u64) {
        let situation = self.commonest_intention();
        self.round.lasted_ms = self.round.lasted_ms.saturating_add(elapsed_ms);
        let is_due = self.learning.is_some_and(|learning| self.round.lasted_ms >= learning.round_ms.into());
        if is_due || situation != self.round.situation {
            self.judge_round();
        }
        self.round.situation = situation;
        let plan = self.joint_choice();
        self.recall_record(&plan);
        let joint = self.joint_choice();
        if joint != self.round.joint {
            self.judge_round();
            self.round.joint = joint;
        }
        self.round.was_recalled = joint != plan;
    }

    /// Between equals, the earlier row.
    fn commonest_intention(&self) -> u32 {
        let mut counts = [0_u8; MOST_INTENTIONS];
        for report in self.council.members_reports().filter(|report| report.table == self.table) {
            if let Some(count) = counts.get_mut((report.intention as usize).wrapping_sub(1)) {
                *count += 1;
            }
        }
        let commonest = counts.into_iter().enumerate().rev().max_by_key(|&(_, count)| count);
        commonest.filter(|&(_, count)| count > 0).map_or(0, |(place, _)| place as u32 + 1)
    }

    /// Ends a round and begins the next. One that was cut off before half its time says too little, and is dropped.
    fn judge_round(&mut self) {
        let lasted = core::mem::take(&mut self.round.lasted_ms);
        let Some(learning) = self.learning else { return };
        let mut total = 0.0;
        let mut members = 0.0;
        for (seat, goal) in self.council.seats.iter_mut().zip(self.round.joint) {
            let Some(seat) = seat else { continue };
            let Some(report) = seat.report.filter(|report| report.table == self.table) else { continue };
            let opening = core::mem::replace(&mut seat.opening, report.score);
            if let (Some(opening), Some(score), 1..) = (opening, report.score, goal) {
                total = add(
                    total,
                    if learning.by_rise { divide(subtract(score, opening), seconds(lasted)) } else { score },
                );
                members += 1.0;
            }
        }
        let counts = members > 0.0 && lasted > 0 && lasted.saturating_mul(2) >= learning.round_ms.into();
        if let Some(lesson) = self.lessons.get_mut((self.round.situation as usize).wrapping_sub(1)).filter(|_| counts) {
            *lesson = Some(Lesson::after_round(*lesson, self.round, divide(total, members)));
            self.round.judged = self.round.judged.saturating_add(1);
        }
    }

    /// Steps 1 and 2 of section 8.4.3. A plan's reward is known only once it has run, so a new plan runs first.
    fn recall_record(&mut self, plan: &JointChoice) {
        let applies = self.learning.is_some_and(|learning| self.round.judged >= learning.accumulation);
        let lesson = super::intend::numbered(self.lessons, self.round.situation).copied().flatten();
        let Some(lesson) = lesson.filter(|it| applies && it.plan == *plan && it.reward > it.plan_reward) else {
            return;
        };
        for (seat, goal) in self.council.seats.iter_mut().zip(lesson.goals) {
            let Some(seat) = seat else { continue };
            let Some(report) = seat.report.filter(|report| report.score.is_some() && !report.is_protected) else {
                continue;
            };
            if report.table == self.table && report.intention == self.round.situation {
                seat.directive.recalled = goal.into();
            }
        }
    }

    /// The goals of those who are in the situation, as they stand.
    fn joint_choice(&self) -> JointChoice {
        core::array::from_fn(|place| {
            let goal = self.council.seats[place].as_ref().and_then(|seat| {
                let report = seat.report.filter(|it| it.table == self.table && it.intention == self.round.situation)?;
                [seat.directive.ordered, seat.directive.recalled, report.planned].into_iter().find(|&goal| goal != 0)
            });
            goal.unwrap_or(0) as u8
        })
    }
}
