//! A whole team: its members and what it has learnt, through a tick and to and from bytes.

use super::charter::{Charter, SharedRule, TableRule, transfer_by_key, transfer_in_span, transfer_number};
use super::clock::Elapsed;
use super::lessons::{JointChoice, JointLearners, JointRound, Lesson};
use super::means::{GoalMean, GoalTrial, MeansLearner};
use super::random::Random;
use super::save::{Transfer, key_of, stir};
use super::team::{Council, Seat};

/// Stands where an agent's saved state has the hash of its structure.
pub const COUNCIL_SHAPE: u64 = key_of("team");

/// A team's state. The interpreter keeps the three lists on the heap, and generated Rust in arrays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordination<Rounds, Lessons, Means> {
    pub council: Council,
    /// One for each table.
    pub rounds: Rounds,
    /// One for each intention.
    pub lessons: Lessons,
    pub means: Means,
    pub random: Random,
    /// Whether it has given up the means that were shipped.
    was_cleared: bool,
}

impl<Rounds, Lessons, Means> Coordination<Rounds, Lessons, Means>
where
    Rounds: AsMut<[JointRound]>,
    Lessons: AsRef<[Option<Lesson>]> + AsMut<[Option<Lesson>]>,
    Means: AsRef<[GoalMean]> + AsMut<[GoalMean]>,
{
    /// The lists must be at least as long as the charter's.
    pub fn with_lists(rounds: Rounds, lessons: Lessons, means: Means) -> Self {
        Self { council: Council::BLANK, rounds, lessons, means, random: Random::seeded(0), was_cleared: false }
    }

    /// Takes a record that was shipped with a table, which then needs no accumulation stage.
    pub fn inherit(&mut self, charter: &Charter<'_>, intention: usize, reward: f32, goals: &[u8]) {
        let mut lesson = Lesson { reward, ..Lesson::UNLEARNT };
        lesson.goals.iter_mut().zip(goals).for_each(|(seat, &goal)| *seat = goal);
        self.lessons.as_mut()[intention] = Some(lesson);
        for (table, round) in charter.tables.iter().zip(self.rounds.as_mut()) {
            if table.intentions.places().contains(&intention) {
                round.judged = table.learning.map_or(0, |learning| learning.accumulation);
            }
        }
    }

    /// Forgets all records and means, and begins the accumulation stage again.
    pub fn unlearn(&mut self) {
        self.lessons.as_mut().fill(None);
        self.means.as_mut().fill(GoalMean::UNTRIED);
        self.rounds.as_mut().iter_mut().for_each(|round| round.judged = 0);
        self.council.seats.iter_mut().flatten().for_each(|seat| seat.goal_trial = None);
        self.was_cleared = true;
    }

    /// Each record, with its table and the place of its intention among the team's.
    pub fn each_record<'a>(&'a self, charter: Charter<'a>) -> impl Iterator<Item = (&'a TableRule, usize, &'a Lesson)> {
        let rows = charter.tables.iter().flat_map(|table| table.intentions.places().map(move |row| (table, row)));
        rows.filter_map(move |(table, row)| Some((table, row, self.lessons.as_ref()[row].as_ref()?)))
    }

    /// Each mean that has been tried, with the places of its intention, column and goal among the team's.
    pub fn each_mean<'a>(&'a self, charter: Charter<'a>) -> impl Iterator<Item = ([usize; 3], GoalMean)> + 'a {
        let all = charter.tables.iter().flat_map(places_of_means);
        all.zip(self.means.as_ref().iter().copied()).filter(|(_, mean)| mean.tried_ms > 0)
    }

    /// Revises the plans of those who have reported, by experience and by strategies.
    pub fn confer(&mut self, charter: &Charter<'_>, elapsed: impl Elapsed) {
        // Strategies have the last word, and depend on nothing that is learnt. So learning can know what will run.
        self.council.convene(charter);
        for (table, (rule, round)) in charter.tables.iter().zip(self.rounds.as_mut()).enumerate() {
            let elapsed_ms = round.spare_time.count_in(elapsed);
            if let Some((learning, rule)) = rule.learning.and_then(|learning| Some((learning, learning.means?))) {
                let means = self.means.as_mut();
                let mut learner = MeansLearner { charter, table, learning, rule, means, random: &mut self.random };
                self.council.seats.iter_mut().flatten().for_each(|seat| learner.revise_member(seat, elapsed_ms));
            } else {
                let lessons = &mut self.lessons.as_mut()[rule.intentions.places()];
                JointLearners { council: &mut self.council, table, learning: rule.learning, round, lessons }
                    .revise_jointly(elapsed_ms);
            }
        }
        self.council.seats.iter_mut().flatten().for_each(|seat| seat.report = None);
    }

    /// Saves it, or restores it into a new team. What the charter no longer has is left out.
    pub fn transfer_team(&mut self, charter: &Charter<'_>, transfer: &mut Transfer<'_>) {
        // Copies of a table can have the same ids, so each table of a mixed team has paths of its own.
        let mut is_mixed = charter.tables.len() > 1;
        transfer.value(0, "mixed", &mut is_mixed);
        let path_of = |table: &TableRule| if is_mixed { table.key } else { 0 };
        for (table, round) in charter.tables.iter().zip(self.rounds.as_mut()) {
            transfer_round(transfer, path_of(table), charter, table, round);
        }
        for (slot, path) in self.council.seats.iter_mut().zip(1..) {
            transfer_seat(transfer, path, charter, slot);
        }
        for table in charter.tables {
            for row in table.intentions.places() {
                let path = path_of(table) ^ charter.intention_keys[row];
                let goal_keys = &charter.goal_keys[table.goals.places()];
                transfer_lesson(transfer, path, goal_keys, &mut self.lessons.as_mut()[row]);
            }
        }
        for (place, (shared, rule)) in self.council.shared.iter_mut().zip(charter.shared_rules).enumerate() {
            let mut is_set = shared.is_some();
            let path = saved_path(charter, place, rule, transfer);
            transfer.value(path, "shared", &mut is_set);
            let mut type_key = rule.type_key;
            transfer.value(path, "type", &mut type_key);
            // A value of another type is begun afresh from a member's copy. Version 1 does not give the type.
            let fits = is_set && [0, rule.type_key].contains(&type_key);
            *shared = Some(transfer.words(path, 0, shared.unwrap_or_default())).filter(|_| fits);
        }
        if charter.tables.iter().any(|table| table.means.count > 0) {
            self.transfer_means(charter, transfer);
        }
    }

    fn transfer_means(&mut self, charter: &Charter<'_>, transfer: &mut Transfer<'_>) {
        transfer.value(0, "random", &mut self.random.0);
        transfer.value(0, "cleared", &mut self.was_cleared);
        for table in charter.tables {
            for ([row, column, goal], mean) in
                places_of_means(table).zip(&mut self.means.as_mut()[table.means.places()])
            {
                let path = stir(stir(table.key, charter.intention_keys[row]), charter.level_keys[column]);
                let words = [mean.tried_ms.into(), mean.reward.to_bits().into()];
                let [tried_ms, reward] = transfer.words(path, charter.goal_keys[goal], words);
                // Where the saved team knew nothing, it takes what a patch has shipped since.
                if tried_ms != 0 || self.was_cleared {
                    let reward = super::maths::finite(f32::from_bits(reward as u32));
                    *mean = GoalMean { reward, tried_ms: tried_ms as u32 };
                }
            }
        }
    }
}

/// Of the intention, column and goal of each of a table's means.
fn places_of_means(table: &TableRule) -> impl Iterator<Item = [usize; 3]> + '_ {
    (0..table.means.count).map(|own| {
        let cell = own / table.goals.count;
        let row = table.intentions.first + cell / table.levels.count;
        [row, table.levels.first + cell % table.levels.count, table.goals.first + own % table.goals.count]
    })
}

/// The key of a shared variable's name, or of a former one that the bytes have it under.
fn saved_path(charter: &Charter<'_>, place: usize, rule: &SharedRule, transfer: &mut Transfer<'_>) -> u64 {
    let former = charter.former_shared.iter().filter(|former| former.0 == place).map(|former| former.1);
    // Asking with nothing to write writes nothing, and finds nothing while saving.
    let is_saved = |&path: &u64| transfer.words(path, key_of("shared"), [0; 2]) != [0; 2];
    core::iter::once(rule.key).chain(former).find(is_saved).unwrap_or(rule.key)
}

fn transfer_joint(transfer: &mut Transfer<'_>, path: u64, goal_keys: &[u64], goals: &mut JointChoice) {
    for (goal, seat) in goals.iter_mut().zip(0..) {
        *goal = transfer_by_key(transfer, [path, seat], goal_keys.iter().copied(), (*goal).into()) as u8;
    }
}

fn transfer_round(
    transfer: &mut Transfer<'_>,
    path: u64,
    charter: &Charter<'_>,
    table: &TableRule,
    round: &mut JointRound,
) {
    transfer.value(path, "rounds", &mut round.judged);
    transfer.value(path, "round", &mut round.lasted_ms);
    transfer.value(path, "spare time", &mut round.spare_time);
    transfer.value(path, "recalled", &mut round.was_recalled);
    transfer_in_span(transfer, path, "situation", (charter.intention_keys, table.intentions), &mut round.situation);
    transfer_joint(transfer, path, &charter.goal_keys[table.goals.places()], &mut round.joint);
}

fn transfer_seat(transfer: &mut Transfer<'_>, path: u64, charter: &Charter<'_>, slot: &mut Option<Seat>) {
    let mut member = slot.map(|seat| seat.member);
    transfer.value(path, "member", &mut member);
    *slot = member.map(|member| {
        let seat = slot.unwrap_or_default();
        let roles = charter.role_rules.iter().map(|role_rule| role_rule.key);
        Seat {
            member,
            role: transfer_by_key(transfer, [path, key_of("role")], roles, seat.role),
            opening: transfer_number(transfer, path, "opening", seat.opening),
            goal_trial: transfer_trial(transfer, path, charter, seat.goal_trial),
            ..Seat::default()
        }
    });
}

fn transfer_trial(
    transfer: &mut Transfer<'_>,
    path: u64,
    charter: &Charter<'_>,
    trial: Option<GoalTrial>,
) -> Option<GoalTrial> {
    let tables = charter.tables.iter().map(|table| table.key);
    let number = transfer_by_key(transfer, [path, key_of("table")], tables, trial.map_or(0, |it| it.table as u32 + 1));
    let mut trial = GoalTrial { table: (number as usize).checked_sub(1)?, ..trial.unwrap_or_default() };
    let table = Some(&charter.tables[trial.table]).filter(|table| table.means.count > 0)?;
    transfer_in_span(transfer, path, "intention", (charter.intention_keys, table.intentions), &mut trial.intention);
    transfer_in_span(transfer, path, "level", (charter.level_keys, table.levels), &mut trial.level);
    transfer_in_span(transfer, path, "goal", (charter.goal_keys, table.goals), &mut trial.goal);
    transfer.value(path, "exploring", &mut trial.is_exploring);
    transfer.value(path, "lasted", &mut trial.lasted_ms);
    Some(trial)
}

fn transfer_lesson(transfer: &mut Transfer<'_>, path: u64, goal_keys: &[u64], slot: &mut Option<Lesson>) {
    let reward = transfer_number(transfer, path, "reward", slot.map(|lesson| lesson.reward));
    *slot = reward.map(|reward| {
        let mut lesson = Lesson { reward, ..slot.unwrap_or(Lesson::UNLEARNT) };
        transfer.value(path, "latest", &mut lesson.plan_reward);
        transfer_joint(transfer, path, goal_keys, &mut lesson.goals);
        let mut plan_differs = lesson.plan != lesson.goals && slot.is_some();
        transfer.value(path, "plan differs", &mut plan_differs);
        if plan_differs {
            transfer_joint(transfer, stir(path, key_of("plan")), goal_keys, &mut lesson.plan);
        } else {
            lesson.plan = lesson.goals;
        }
        lesson
    });
}
