//! Learning that keeps a mean reward for each row, column and goal, and now and then tries another goal.

use super::charter::{Charter, Learning, MeansRule, TableRule};
use super::maths::finite;
use super::random::Random;
use super::team::{MembersReport, Seat};

/// A mean weighs as much as this many rounds at most, so that it follows an opponent who changes.
pub const REMEMBERED_ROUNDS: u32 = 200;

/// What one goal has earned in one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GoalMean {
    pub reward: f32,
    /// How much running it rests on.
    pub tried_ms: u32,
}

impl GoalMean {
    pub const UNTRIED: Self = Self { reward: 0.0, tried_ms: 0 };

    /// A round weighs as much as it lasted, so one that is cut short is neither lost nor overrated.
    fn take_in_round(&mut self, reward: f64, lasted_ms: u32, round_ms: u32) {
        let total_ms = self.tried_ms.saturating_add(lasted_ms);
        let before = f64::from(self.reward);
        self.reward = finite((before + (reward - before) * f64::from(lasted_ms) / f64::from(total_ms)) as f32);
        self.tried_ms = total_ms.min(REMEMBERED_ROUNDS.saturating_mul(round_ms.max(lasted_ms)));
    }

    pub fn has_evidence(self, rule: MeansRule, round_ms: u32) -> bool {
        self.tried_ms >= rule.evidence.saturating_mul(round_ms).max(1)
    }
}

/// One member's round with one goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GoalTrial {
    pub table: usize,
    pub intention: u32,
    pub level: u32,
    pub goal: u32,
    pub is_exploring: bool,
    pub lasted_ms: u32,
}

impl TableRule {
    /// Where a cell's means lie among the team's, goal by goal.
    pub fn means_of_cell(&self, intention: u32, level: u32) -> Option<core::ops::Range<usize>> {
        let row = self.intentions.place_of_number(intention)? - self.intentions.first;
        let column = self.levels.place_of_number(level)? - self.levels.first;
        let first = self.means.first + (row * self.levels.count + column) * self.goals.count;
        (self.means.count > 0).then_some(first..first + self.goals.count)
    }
}

/// One table's means, in one tick.
pub struct MeansLearner<'a> {
    pub charter: &'a Charter<'a>,
    pub table: usize,
    pub learning: Learning,
    pub rule: MeansRule,
    /// The whole team's.
    pub means: &'a mut [GoalMean],
    pub random: &'a mut Random,
}

impl MeansLearner<'_> {
    /// Judges a member's round if it is over, and chooses the goal for its next.
    pub fn revise_member(&mut self, seat: &mut Seat, elapsed_ms: u64) {
        let Some(report) = seat.report.filter(|report| report.table == self.table) else { return };
        let is_free =
            report.score.is_some() && !report.is_protected && !report.is_countering && seat.directive.ordered == 0;
        let candidates = self.candidates_for(&report);
        seat.goal_trial = seat.goal_trial.filter(|trial| trial.table == self.table).and_then(|mut trial| {
            trial.lasted_ms = trial.lasted_ms.saturating_add(elapsed_ms.try_into().unwrap_or(u32::MAX));
            let is_in_cell = trial.intention == report.intention && trial.level == report.level;
            let is_allowed = candidates.clone().any(|goal| goal == trial.goal);
            if is_free && is_in_cell && is_allowed && trial.lasted_ms < self.learning.round_ms {
                return Some(trial);
            }
            self.judge_trial(&trial, seat.opening, report.score);
            None
        });
        if is_free && seat.goal_trial.is_none() {
            seat.goal_trial = self.next_trial(&report, candidates);
            seat.opening = report.score;
        }
        if let Some(trial) = seat.goal_trial.filter(|trial| trial.goal != report.planned) {
            seat.directive.recalled = trial.goal;
            seat.directive.explores = trial.is_exploring.into();
        }
    }

    fn candidates_for(&self, report: &MembersReport) -> impl Iterator<Item = u32> + Clone + use<> {
        let table = &self.charter.tables[self.table];
        let bits = table.intentions.place_of_number(report.intention).map_or(0, |row| self.charter.candidates[row]);
        (1..=table.goals.count as u32).filter(move |goal| bits >> (goal - 1) & 1 != 0)
    }

    fn judge_trial(&mut self, trial: &GoalTrial, opening: Option<f32>, score: Option<f32>) {
        let cell = self.charter.tables[self.table].means_of_cell(trial.intention, trial.level);
        let place = cell.and_then(|mut cell| cell.nth((trial.goal as usize).checked_sub(1)?));
        let (Some(place), Some(opening), Some(score), 1..) = (place, opening, score, trial.lasted_ms) else { return };
        let rise = (f64::from(score) - f64::from(opening)) * 1000.0 / f64::from(trial.lasted_ms);
        let reward = if self.learning.by_rise { rise } else { score.into() };
        self.means[place].take_in_round(reward, trial.lasted_ms, self.learning.round_ms);
    }

    /// There is none for a member that matched no column.
    fn next_trial(
        &mut self,
        report: &MembersReport,
        candidates: impl Iterator<Item = u32> + Clone,
    ) -> Option<GoalTrial> {
        let cell = &self.means[self.charter.tables[self.table].means_of_cell(report.intention, report.level)?];
        let rule = self.rule;
        let round_ms = self.learning.round_ms;
        let known = |goal| {
            let mean = super::intend::numbered(cell, goal)?;
            mean.has_evidence(rule, round_ms).then_some(mean.reward)
        };
        // The designer's goal stands until both it and a better one have been tried enough.
        let beats = |goal, best| known(goal).zip(known(best)).is_some_and(|(own, other)| own > other);
        let best = candidates.clone().fold(report.planned, |best, goal| if beats(goal, best) { goal } else { best });

        let others = candidates.filter(|&goal| goal != best);
        let has_unknown = others.clone().any(|goal| known(goal).is_none());
        let mut worth_trying = others.filter(|&goal| !has_unknown || known(goal).is_none());
        let count = worth_trying.clone().count() as u64;
        let is_exploring = count > 0 && self.random.fraction() < rule.exploration.into();
        let goal = if is_exploring { worth_trying.nth(self.random.between(0, count - 1) as usize)? } else { best };
        let MembersReport { table, intention, level, .. } = *report;
        Some(GoalTrial { table, intention, level, goal, is_exploring, lasted_ms: 0 })
    }
}
