//! All that a designer has laid down for a team. Keys stand for ids and names in a saved state.

use super::save::{Transfer, key_of};
use super::sharing::SumBounds;

/// The most members of one team.
pub const MOST_MEMBERS: usize = 64;
/// The most intentions in a table.
pub const MOST_INTENTIONS: usize = 64;
/// The most variables that a team shares.
pub const MOST_SHARED: usize = 16;
/// The most strategies, or roles, of a team. A report has a bit for each.
pub const MOST_TEAM_RULES: usize = u32::BITS as usize;
/// The most tables that team up.
pub const MOST_TABLES: usize = 16;
/// The most means that a team keeps.
pub const MOST_MEANS: usize = 8192;

/// How the members who run one table learn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Learning {
    /// Whether a round earns the reward's rise per second. Otherwise it earns its last value.
    pub by_rise: bool,
    pub round_ms: u32,
    /// How many rounds are only watched, before a joint choice is recalled.
    pub accumulation: u32,
    /// With none, they keep the best joint choice for each situation.
    pub means: Option<MeansRule>,
}

/// Learning that keeps a mean for each row, column and goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeansRule {
    /// The share of rounds in which a member tries another goal, from 0 to 1.
    pub exploration: f32,
    /// For how many rounds a goal must have run before its mean counts.
    pub evidence: u32,
}

/// One table's part of a list that all the team's tables have a part in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableSpan {
    pub first: usize,
    pub count: usize,
}

impl TableSpan {
    pub fn places(self) -> core::ops::Range<usize> {
        self.first..self.first + self.count
    }

    /// The place in the whole list of one that its table numbers from 1.
    pub fn place_of_number(self, number: u32) -> Option<usize> {
        (number as usize).checked_sub(1).filter(|&own| own < self.count).map(|own| self.first + own)
    }
}

/// One of the tables that a team's members run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableRule {
    pub key: u64,
    pub intentions: TableSpan,
    pub levels: TableSpan,
    pub goals: TableSpan,
    /// Row by row, and then column by column. It is empty unless the table learns by means.
    pub means: TableSpan,
    pub learning: Option<Learning>,
}

/// For how many members a strategy's test must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quorum {
    MoreThanHalf,
    Everybody,
    Nobody,
    AtLeast(u32),
}

/// A rule that has the last word. It counts the whole team, and orders those who run its table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrategyRule {
    pub table: usize,
    /// Among those of its table.
    pub number: u32,
    pub quorum: Quorum,
    pub goal: u32,
    /// It is for those with this role, or with 0, for all.
    pub role: u32,
}

/// A role that so many members can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoleRule {
    pub key: u64,
    pub places: u32,
}

/// A variable that has one value for the team.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedRule {
    pub key: u64,
    pub type_key: u64,
    pub bounds: SumBounds,
}

/// A team's rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charter<'a> {
    pub tables: &'a [TableRule],
    pub intention_keys: &'a [u64],
    /// For each intention, a bit for each goal that may be tried in it.
    pub candidates: &'a [u64],
    pub level_keys: &'a [u64],
    pub goal_keys: &'a [u64],
    pub shared_rules: &'a [SharedRule],
    /// The place of a shared variable, and the key of a name that it had.
    pub former_shared: &'a [(usize, u64)],
    pub strategy_rules: &'a [StrategyRule],
    pub role_rules: &'a [RoleRule],
}

/// The expressions by which a member answers for one of the team's strategies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrategyQuestion {
    pub place: u32,
    /// One member's belief in this is enough.
    pub when: Option<u32>,
    pub test: Option<u32>,
    /// A member that cannot answer the test counts neither for it nor against it.
    pub is_counted: bool,
}

/// The expressions by which a member claims one of the team's roles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoleQuestion {
    pub role: u32,
    pub claim: Option<u32>,
    /// With none, it is given up when the claim no longer holds.
    pub give_up: Option<u32>,
}

/// What a team asks of those who run one of its tables, by the numbers of their own expressions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Questionnaire<'a> {
    pub table: usize,
    pub reward: Option<u32>,
    pub only_while: Option<u32>,
    pub strategy_questions: &'a [StrategyQuestion],
    /// In the order of the table's own roles.
    pub role_questions: &'a [RoleQuestion],
    /// For each of the table's own shared variables, its place among the team's.
    pub shared_places: &'a [usize],
}

/// Saves or restores a number that is counted from 1. It goes by its key, so that it survives a change in order.
pub fn transfer_by_key(
    transfer: &mut Transfer<'_>,
    [path, role]: [u64; 2],
    mut keys: impl Iterator<Item = u64> + Clone,
    number: u32,
) -> u32 {
    let key = number.checked_sub(1).and_then(|place| keys.clone().nth(place as usize));
    let [key, _] = transfer.words(path, role, [key.unwrap_or(0), 0]);
    keys.position(|other| other == key).map_or(0, |place| place as u32 + 1)
}

/// The same for a row, a column or a goal of one table.
pub fn transfer_in_span(
    transfer: &mut Transfer<'_>,
    path: u64,
    role: &str,
    (keys, span): (&[u64], TableSpan),
    number: &mut u32,
) {
    *number = transfer_by_key(transfer, [path, key_of(role)], keys[span.places()].iter().copied(), *number);
}

pub fn transfer_number(transfer: &mut Transfer<'_>, path: u64, role: &str, number: Option<f32>) -> Option<f32> {
    let mut bits = number.map(|number| u64::from(number.to_bits()));
    transfer.value(path, role, &mut bits);
    bits.map(|bits| super::maths::finite(f32::from_bits(bits as u32)))
}
