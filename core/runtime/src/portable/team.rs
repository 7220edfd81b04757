//! A team's coordinator: it revises its members' planned goals by experience, and then by strategies.
//!
//! It evaluates nothing itself. Each member reports what it believes, so a team works with any game model.

/// The most members of one team.
pub const MOST_MEMBERS: usize = 64;
/// The most intentions in a table.
pub const MOST_INTENTIONS: usize = 64;
/// The most variables that a team shares.
pub const MOST_SHARED: usize = 16;

/// How a team learns.
#[derive(Clone, Copy, Debug)]
pub struct Learning {
    /// These two are expressions.
    pub reward: u32,
    pub only_while: Option<u32>,
    /// Whether a round earns the expression's rise per second. Otherwise it earns its last value.
    pub by_rise: bool,
    pub round_ms: u32,
    /// How many rounds are only watched.
    pub accumulation: u32,
}

/// For how many members a strategy's test must hold.
#[derive(Clone, Copy, Debug)]
pub enum Quorum {
    MoreThanHalf,
    Everybody,
    Nobody,
    AtLeast(u32),
}

/// A rule that has the last word.
#[derive(Clone, Copy, Debug)]
pub struct StrategyRule {
    /// One member's belief in this is enough.
    pub when: Option<u32>,
    pub quorum: Quorum,
    pub test: Option<u32>,
    pub goal: u32,
    /// It is for those with this role, or with 0, for everyone.
    pub role: u32,
}

/// A role that so many members can hold.
#[derive(Clone, Copy, Debug)]
pub struct RoleRule {
    pub key: u64,
    pub places: u32,
    pub claim: Option<u32>,
    /// With none, it is given up when the claim no longer holds.
    pub give_up: Option<u32>,
}

/// All that a designer has laid down for a team. Keys stand for ids and names in a saved state.
#[derive(Clone, Copy)]
pub struct Charter<'a> {
    pub intention_keys: &'a [u64],
    pub goal_keys: &'a [u64],
    pub shared_keys: &'a [u64],
    pub shared_bounds: &'a [super::sharing::SumBounds],
    pub learning: Option<Learning>,
    pub strategy_rules: &'a [StrategyRule],
    pub role_rules: &'a [RoleRule],
}

/// A goal for each seat, or 0.
pub type Joint = [u8; MOST_MEMBERS];

/// The best joint choice so far in one situation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lesson {
    pub reward: f32,
    pub goals: Joint,
    /// What the last round in this situation earned.
    pub latest: f32,
}

impl Lesson {
    /// The goals, up to the last seat that has one.
    pub fn seated_goals(&self) -> &[u8] {
        &self.goals[..self.goals.iter().rposition(|&goal| goal != 0).map_or(0, |last| last + 1)]
    }
}

/// One member. It keeps its seat for as long as it reports.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seat {
    pub member: u64,
    pub role: u32,
    pub directive: super::intend::Directive,
    /// The reward expression as the round began. There is none for one who joined since.
    opening: Option<f32>,
    /// Since the last revision.
    report: Option<Report>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Report {
    intention: u32,
    planned: u32,
    /// The reward expression, while it learns.
    score: Option<f32>,
    /// A bit for each strategy or role.
    whens: u32,
    tests: u32,
    claims: u32,
    keeps_role: bool,
}

/// A team's state, as plain data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Council {
    pub seats: [Option<Seat>; MOST_MEMBERS],
    /// By intention.
    pub lessons: [Option<Lesson>; MOST_INTENTIONS],
    /// How many rounds have been judged.
    pub rounds: u32,
    /// The intention that most members have.
    pub situation: u32,
    joint: Joint,
    round_ms: u64,
    spare_time: super::clock::SpareTime,
    /// As they were last handed out, and what members have done to them since.
    pub shared: [Option<[u64; 2]>; MOST_SHARED],
    mergers: [super::sharing::Merger; MOST_SHARED],
}

fn bits_of(tests: impl Iterator<Item = bool>) -> u32 {
    tests.zip(0..u32::BITS).fold(0, |bits, (holds, place)| bits | u32::from(holds) << place)
}

impl Council {
    pub const BLANK: Self = Self {
        seats: [None; MOST_MEMBERS],
        lessons: [None; MOST_INTENTIONS],
        rounds: 0,
        situation: 0,
        joint: [0; MOST_MEMBERS],
        round_ms: 0,
        spare_time: super::clock::SpareTime::ZERO,
        shared: [None; MOST_SHARED],
        mergers: [super::sharing::Merger::UNHEARD; MOST_SHARED],
    };

    /// Takes a record that was shipped with the behaviour. A team that has one needs no accumulation stage.
    pub fn inherit(&mut self, charter: &Charter<'_>, intention: usize, reward: f32, goals: &[u8]) {
        let mut lesson = Lesson { reward, goals: [0; MOST_MEMBERS], latest: f32::MIN };
        lesson.goals.iter_mut().zip(goals).for_each(|(seat, &goal)| *seat = goal);
        self.lessons[intention] = Some(lesson);
        self.rounds = charter.learning.map_or(0, |learning| learning.accumulation);
    }

    /// Empties the experience table, and begins the accumulation stage again.
    pub fn unlearn(&mut self) {
        (self.lessons, self.rounds) = ([None; MOST_INTENTIONS], 0);
    }

    /// A member's place and its seat.
    pub fn seat_of(&self, member: u64) -> Option<(usize, Seat)> {
        self.seats.iter().enumerate().find_map(|(place, seat)| Some((place, seat.filter(|it| it.member == member)?)))
    }

    /// Takes a member's plan, beliefs and shared variables. A newcomer gets the first free seat, if there is one.
    pub fn hear(
        &mut self,
        charter: &Charter<'_>,
        member: u64,
        thought: &super::intend::Thought,
        shared: impl IntoIterator<Item = super::sharing::MembersCopy>,
        beliefs: super::intend::Beliefs<'_>,
    ) -> bool {
        let known = self.seat_of(member).map(|(place, _)| place);
        let Some(place) = known.or_else(|| self.seats.iter().position(Option::is_none)) else { return false };
        self.hear_changes(member, shared);
        let seat = self.seats[place].get_or_insert(Seat { member, ..Seat::default() });
        let mut holds = |condition| super::intend::believes(beliefs, condition);
        let whens = bits_of(charter.strategy_rules.iter().map(|strategy_rule| holds(strategy_rule.when)));
        let tests = bits_of(charter.strategy_rules.iter().map(|strategy_rule| holds(strategy_rule.test)));
        let mut keeps_role = false;
        let claims = bits_of(charter.role_rules.iter().zip(1..).map(|(role_rule, role)| {
            let (claims, gives_up) = (holds(role_rule.claim), role_rule.give_up.map(|give_up| holds(Some(give_up))));
            keeps_role |= role == seat.role && gives_up.map_or(claims, |gives_up| !gives_up);
            claims && gives_up != Some(true)
        }));
        let learning = charter.learning.filter(|learning| holds(learning.only_while));
        let (score, planned) = (learning.map(|learning| beliefs(learning.reward)), thought.planned_goal());
        seat.report = Some(Report { intention: thought.intention, planned, score, whens, tests, claims, keeps_role });
        true
    }

    /// Takes what a member has done to the shared variables, once in a tick. A newcomer has no say in them yet.
    pub fn hear_changes(&mut self, member: u64, shared: impl IntoIterator<Item = super::sharing::MembersCopy>) {
        let unheard = self.seat_of(member).filter(|(_, seat)| seat.report.is_none());
        for ((copy, handed_out), merger) in shared.into_iter().zip(self.shared).zip(&mut self.mergers) {
            match (handed_out, unheard) {
                (None, _) => merger.found_with(copy),
                (Some(handed_out), Some((place, _))) => merger.merge_in(copy, handed_out, place),
                (Some(_), None) => {}
            }
        }
    }

    fn reports(&self) -> impl Iterator<Item = Report> + '_ {
        self.seats.iter().flatten().filter_map(|seat| seat.report)
    }

    /// Lets go of those who did not report, fills the roles, and revises the plans twice.
    pub fn confer(&mut self, charter: &Charter<'_>, elapsed: impl super::clock::Elapsed) {
        self.seats.iter_mut().for_each(|seat| *seat = seat.filter(|seat| seat.report.is_some()));
        for ((shared, merger), &bounds) in self.shared.iter_mut().zip(&mut self.mergers).zip(charter.shared_bounds) {
            *shared = core::mem::replace(merger, super::sharing::Merger::UNHEARD).merged(*shared, bounds);
        }
        self.appoint(charter.role_rules);
        let situation = self.commonest_intention();
        self.round_ms = self.round_ms.saturating_add(self.spare_time.count_in(elapsed));
        if situation != self.situation || charter.learning.is_some_and(|it| self.round_ms >= it.round_ms.into()) {
            self.judge_round(charter);
        }
        self.situation = situation;
        self.recall(charter);
        self.apply_strategy_rules(charter.strategy_rules);
        let joint = self.joint_choice();
        if joint != self.joint {
            self.judge_round(charter);
            self.joint = joint;
        }
        self.seats.iter_mut().flatten().for_each(|seat| seat.report = None);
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

    /// Between equals, the earlier row.
    fn commonest_intention(&self) -> u32 {
        let mut counts = [0_u8; MOST_INTENTIONS];
        for report in self.reports().filter(|report| (1..=MOST_INTENTIONS as u32).contains(&report.intention)) {
            counts[report.intention as usize - 1] += 1;
        }
        let commonest = counts.into_iter().enumerate().rev().max_by_key(|&(_, count)| count);
        commonest.filter(|&(_, count)| count > 0).map_or(0, |(place, _)| place as u32 + 1)
    }

    /// Ends a round and begins the next. One that was cut off before half its time says too little, and is dropped.
    fn judge_round(&mut self, charter: &Charter<'_>) {
        let lasted = core::mem::take(&mut self.round_ms);
        let Some(learning) = charter.learning else { return };
        let (mut total, mut members) = (0.0, 0.0);
        for (seat, goal) in self.seats.iter_mut().zip(self.joint) {
            let Some(seat) = seat else { continue };
            let score = seat.report.and_then(|report| report.score);
            if let (Some(opening), Some(score), 1..) = (core::mem::replace(&mut seat.opening, score), score, goal) {
                let rise = super::maths::divide(super::maths::subtract(score, opening), super::maths::seconds(lasted));
                total = super::maths::add(total, if learning.by_rise { rise } else { score });
                members += 1.0;
            }
        }
        let lesson = (self.situation as usize).checked_sub(1).and_then(|place| self.lessons.get_mut(place));
        if let Some(lesson) = lesson.filter(|_| members > 0.0 && lasted.saturating_mul(2) >= learning.round_ms.into()) {
            let reward = super::maths::divide(total, members);
            let best = lesson.filter(|best| best.reward >= reward);
            *lesson =
                Some(Lesson { latest: reward, ..best.unwrap_or(Lesson { reward, goals: self.joint, latest: reward }) });
            self.rounds = self.rounds.saturating_add(1);
        }
    }

    /// The first revision. It is for those members who are in the team's situation.
    fn recall(&mut self, charter: &Charter<'_>) {
        let applies = charter.learning.is_some_and(|learning| self.rounds >= learning.accumulation);
        let lesson = super::intend::numbered(&self.lessons, self.situation).copied().flatten();
        let goals = lesson.filter(|it| applies && it.reward > it.latest).map_or([0; MOST_MEMBERS], |it| it.goals);
        for (seat, goal) in self.seats.iter_mut().zip(goals) {
            let Some(seat) = seat else { continue };
            let shares = seat.report.is_some_and(|it| it.intention == self.situation && it.score.is_some());
            seat.directive =
                super::intend::Directive { recalled: if shares { goal.into() } else { 0 }, ordered: 0, strategy: 0 };
        }
    }

    /// The second revision. Each member follows the first strategy that applies to it.
    fn apply_strategy_rules(&mut self, strategy_rules: &[StrategyRule]) {
        let members = self.reports().count();
        for (strategy_rule, place) in strategy_rules.iter().zip(0..u32::BITS) {
            let passing = self.reports().filter(|report| report.tests >> place & 1 != 0).count();
            let has_quorum = match strategy_rule.quorum {
                Quorum::MoreThanHalf => 2 * passing > members,
                Quorum::Everybody => passing == members,
                Quorum::Nobody => passing == 0,
                Quorum::AtLeast(least) => passing >= least as usize,
            };
            if has_quorum && self.reports().any(|report| report.whens >> place & 1 != 0) {
                let is_meant =
                    |seat: &&mut Seat| seat.directive.strategy == 0 && [0, seat.role].contains(&strategy_rule.role);
                for seat in self.seats.iter_mut().flatten().filter(is_meant) {
                    (seat.directive.ordered, seat.directive.strategy) = (strategy_rule.goal, place + 1);
                }
            }
        }
    }

    fn joint_choice(&self) -> Joint {
        self.seats.map(|seat| {
            let goals = seat.and_then(|seat| {
                let report = seat.report.filter(|report| report.intention == self.situation)?;
                [seat.directive.ordered, seat.directive.recalled, report.planned].into_iter().find(|&goal| goal != 0)
            });
            goals.unwrap_or(0) as u8
        })
    }

    /// Saves or restores it. What the charter no longer has is left out.
    pub fn transfer(&mut self, charter: &Charter<'_>, transfer: &mut super::save::Transfer<'_>) {
        let intentions = || charter.intention_keys.iter().copied();
        let joint = |transfer: &mut super::save::Transfer<'_>, path, goals: &mut Joint| {
            for (goal, seat) in goals.iter_mut().zip(0..) {
                *goal =
                    transfer_by_key(transfer, [path, seat], charter.goal_keys.iter().copied(), (*goal).into()) as u8;
            }
        };
        transfer.value(0, "rounds", &mut self.rounds);
        transfer.value(0, "round", &mut self.round_ms);
        transfer.value(0, "spare time", &mut self.spare_time);
        self.situation = transfer_by_key(transfer, [0, super::save::key_of("situation")], intentions(), self.situation);
        joint(transfer, 0, &mut self.joint);
        for (slot, path) in self.seats.iter_mut().zip(1..) {
            let (mut member, mut seat) = (slot.map(|seat| seat.member), slot.unwrap_or_default());
            transfer.value(path, "member", &mut member);
            let roles = charter.role_rules.iter().map(|role_rule| role_rule.key);
            seat.role = transfer_by_key(transfer, [path, super::save::key_of("role")], roles, seat.role);
            seat.opening = transfer_number(transfer, path, "opening", seat.opening);
            *slot = member.map(|member| Seat { member, role: seat.role, opening: seat.opening, ..Seat::default() });
        }
        for (slot, path) in self.lessons.iter_mut().zip(intentions()) {
            let reward = transfer_number(transfer, path, "reward", slot.map(|lesson| lesson.reward));
            let mut lesson = slot.unwrap_or(Lesson { reward: 0.0, goals: [0; MOST_MEMBERS], latest: 0.0 });
            transfer.value(path, "latest", &mut lesson.latest);
            joint(transfer, path, &mut lesson.goals);
            lesson.reward = reward.unwrap_or(0.0);
            *slot = reward.and(Some(lesson));
        }
        for (shared, &path) in self.shared.iter_mut().zip(charter.shared_keys) {
            let mut is_set = shared.is_some();
            transfer.value(path, "shared", &mut is_set);
            *shared = Some(transfer.words(path, 0, shared.unwrap_or_default())).filter(|_| is_set);
        }
    }
}

/// Stands where an agent's saved state has the hash of its structure.
pub const COUNCIL_SHAPE: u64 = super::save::key_of("team");

/// A number, counted from 1, goes by its key, so that it survives a change in order.
fn transfer_by_key(
    transfer: &mut super::save::Transfer<'_>,
    [path, role]: [u64; 2],
    mut keys: impl Iterator<Item = u64> + Clone,
    number: u32,
) -> u32 {
    let key = number.checked_sub(1).and_then(|place| keys.clone().nth(place as usize));
    let [key, _] = transfer.words(path, role, [key.unwrap_or(0), 0]);
    keys.position(|other| other == key).map_or(0, |place| place as u32 + 1)
}

fn transfer_number(
    transfer: &mut super::save::Transfer<'_>,
    path: u64,
    role: &str,
    number: Option<f32>,
) -> Option<f32> {
    let mut bits = number.map(|number| u64::from(number.to_bits()));
    transfer.value(path, role, &mut bits);
    bits.map(|bits| super::maths::finite(f32::from_bits(bits as u32)))
}
