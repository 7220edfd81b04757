//! A team's members, with their roles, strategies and shared variables.
//!
//! It evaluates nothing itself. Each member reports what it believes, so a team works with any game model.

use super::charter::{Charter, MOST_MEMBERS, MOST_SHARED, Questionnaire, Quorum, RoleRule, StrategyRule};
use super::intend::{Beliefs, Directive, Grid, Thought, believes};
use super::means::GoalTrial;
use super::sharing::{MembersCopy, Merger};

/// One member. It keeps its seat for as long as it reports.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seat {
    pub member: u64,
    /// Among the team's roles, from 1.
    pub role: u32,
    pub directive: Directive,
    /// The reward expression as the round began. There is none for one who joined since.
    pub opening: Option<f32>,
    /// The round under way, if its table learns by means.
    pub goal_trial: Option<GoalTrial>,
    /// Since the last revision.
    pub report: Option<MembersReport>,
}

/// What one member has planned, and believes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MembersReport {
    pub table: usize,
    pub intention: u32,
    pub level: u32,
    pub planned: u32,
    pub is_countering: bool,
    pub is_protected: bool,
    /// The reward expression, while it learns.
    pub score: Option<f32>,
    /// A bit for each strategy or role.
    whens: u32,
    counted: u32,
    tests: u32,
    claims: u32,
    keeps_role: bool,
}

/// A team's members and what they share, as plain data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Council {
    pub seats: [Option<Seat>; MOST_MEMBERS],
    /// As they were last handed out, and what members have done to them since.
    pub shared: [Option<[u64; 2]>; MOST_SHARED],
    mergers: [Merger; MOST_SHARED],
}

impl Council {
    pub const BLANK: Self =
        Self { seats: [None; MOST_MEMBERS], shared: [None; MOST_SHARED], mergers: [Merger::UNHEARD; MOST_SHARED] };

    /// A member's place and its seat.
    pub fn seat_of(&self, member: u64) -> Option<(usize, Seat)> {
        self.seats.iter().enumerate().find_map(|(place, seat)| Some((place, seat.filter(|it| it.member == member)?)))
    }

    /// Takes a member's plan, beliefs and shared variables. A newcomer gets the first free seat, if there is one.
    pub fn hear(
        &mut self,
        asked: &Questionnaire<'_>,
        member: u64,
        (grid, thought): (Grid<'_>, &Thought),
        shared: impl IntoIterator<Item = MembersCopy>,
        beliefs: Beliefs<'_>,
    ) -> bool {
        let known = self.seat_of(member).map(|(place, _)| place);
        let Some(place) = known.or_else(|| self.seats.iter().position(Option::is_none)) else { return false };
        self.hear_changes(asked, member, shared);
        let seat = self.seats[place].get_or_insert(Seat { member, ..Seat::default() });
        let mut report = MembersReport {
            table: asked.table,
            intention: thought.intention,
            level: thought.level,
            planned: thought.planned_goal(),
            is_countering: thought.counter != 0,
            is_protected: thought.is_protected(grid),
            ..MembersReport::default()
        };
        for question in asked.strategy_questions {
            report.whens |= u32::from(believes(beliefs, question.when)) << question.place;
            report.counted |= u32::from(question.is_counted) << question.place;
            report.tests |= u32::from(question.is_counted && believes(beliefs, question.test)) << question.place;
        }
        for question in asked.role_questions {
            let claims = believes(beliefs, question.claim);
            let gives_up = question.give_up.map(|give_up| believes(beliefs, Some(give_up)));
            report.keeps_role |= question.role == seat.role && gives_up.map_or(claims, |gives_up| !gives_up);
            report.claims |= u32::from(claims && gives_up != Some(true)) << (question.role - 1);
        }
        report.score = asked.reward.filter(|_| believes(beliefs, asked.only_while)).map(beliefs);
        seat.report = Some(report);
        true
    }

    /// Takes what a member has done to the shared variables, once in a tick. A newcomer has no say in them yet.
    pub fn hear_changes(
        &mut self,
        asked: &Questionnaire<'_>,
        member: u64,
        shared: impl IntoIterator<Item = MembersCopy>,
    ) {
        let unheard = self.seat_of(member).filter(|(_, seat)| seat.report.is_none());
        for (copy, &place) in shared.into_iter().zip(asked.shared_places) {
            match (self.shared[place], unheard) {
                (None, _) => self.mergers[place].found_with(copy),
                (Some(handed_out), Some((seat, _))) => self.mergers[place].merge_in(copy, handed_out, seat),
                (Some(_), None) => {}
            }
        }
    }

    pub fn members_reports(&self) -> impl Iterator<Item = MembersReport> + '_ {
        self.seats.iter().flatten().filter_map(|seat| seat.report)
    }

    /// Lets go of those who did not report, merges the shared variables, fills the roles and gives the orders.
    pub fn convene(&mut self, charter: &Charter<'_>) {
        self.seats.iter_mut().for_each(|seat| *seat = seat.filter(|seat| seat.report.is_some()));
        self.seats.iter_mut().flatten().for_each(|seat| seat.directive = Directive::default());
        for ((shared, merger), rule) in self.shared.iter_mut().zip(&mut self.mergers).zip(charter.shared_rules) {
            *shared = core::mem::replace(merger, Merger::UNHEARD).merged(*shared, rule.bounds);
        }
        self.appoint(charter.role_rules);
        self.apply_strategy_rules(charter.strategy_rules);
    }

    fn appoint(&mut self, role_rules: &[RoleRule]) {
        for seat in self.seats.iter_mut().flatten().filter(|seat| seat.report.is_some_and(|it| !it.keeps_role)) {
            seat.role = 0;
        }
        for (role_rule, role) in role_rules.iter().zip(1..=u32::BITS) {
            let holders = self.seats.iter_mut().flatten().filter(|seat| seat.role == role);
            holders.skip(role_rule.places as usize).for_each(|seat| seat.role = 0);
            let held = self.seats.iter().flatten().filter(|seat| seat.role == role).count();
            let claims =
                |seat: &&mut Seat| seat.role == 0 && seat.report.is_some_and(|it| it.claims >> (role - 1) & 1 != 0);
            let claimants = self.seats.iter_mut().flatten().filter(claims);
            claimants.take(role_rule.places as usize - held).for_each(|seat| seat.role = role);
        }
    }

    /// Each member follows the first strategy that applies to it.
    fn apply_strategy_rules(&mut self, strategy_rules: &[StrategyRule]) {
        for (rule, place) in strategy_rules.iter().zip(0..u32::BITS) {
            let count = |bits: fn(&MembersReport) -> u32| {
                self.members_reports().filter(|report| bits(report) >> place & 1 != 0).count()
            };
            let members = count(|report| report.counted);
            let passing = count(|report| report.tests);
            let has_quorum = match rule.quorum {
                Quorum::MoreThanHalf => 2 * passing > members,
                Quorum::Everybody => passing == members,
                Quorum::Nobody => passing == 0,
                Quorum::AtLeast(least) => passing >= least as usize,
            };
            if !has_quorum || count(|report| report.whens) == 0 {
                continue;
            }
            for seat in self.seats.iter_mut().flatten() {
                let runs_its_table = seat.report.is_some_and(|report| report.table == rule.table);
                if runs_its_table && seat.directive.strategy == 0 && [0, seat.role].contains(&rule.role) {
                    seat.directive.ordered = rule.goal;
                    seat.directive.strategy = rule.number;
                }
            }
        }
    }
}
