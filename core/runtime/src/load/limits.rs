//! Limits well above real use. Past one comes a refusal, so that no file can exhaust the stack, memory or time.

/// The most bytes in one file.
pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
/// The most behaviours in one export of all of them.
pub const MAX_CAST: usize = 1024;
/// The most levels of nodes or states inside each other, counted through calls.
pub const MAX_NESTING: usize = 200;
/// The most nodes, states, transitions, steps and expression parts once every call is expanded.
pub const MAX_EXPANDED_PARTS: u64 = 2_000_000;
/// The most bytes of state in one agent.
pub const MAX_AGENT_BYTES: usize = 16 * 1024 * 1024;
/// The most parameters of a sensor or action, or fields of an event.
pub const MAX_PARAMETERS: usize = 8;
/// The most answers to sensors with arguments that a tick keeps. Any more are asked for each time.
pub const MAX_REMEMBERED_ANSWERS: usize = 4096;
/// The same for the things in lists.
pub const MAX_REMEMBERED_THINGS: usize = 65_536;
/// The most answers of reported sensors that an agent keeps while it is awake in a crowd.
pub const MAX_KEPT_REPORTS: usize = 256;
/// The most variants of one behaviour.
pub const MAX_VARIANTS: usize = 256;
/// The most levels in a compiled expression, which has a conversion between some of the written ones.
pub const MAX_EXPRESSION_DEPTH: usize = 160;
/// The most levels of `count` and `best` inside each other. Each multiplies the work by a list's length.
pub const MAX_SURVEY_DEPTH: usize = 3;
/// The most rows that score in one query.
pub const MAX_SCORES: usize = 8;
/// The most things that one variable keeps a value for.
pub const MAX_THINGS_KEPT: u32 = 1024;
/// The most levels of if/else steps inside each other.
pub const MAX_STEP_DEPTH: usize = 16;
/// The most events that a queue can be set to hold.
pub const MAX_QUEUE_CAPACITY: u32 = 4096;
/// The most innermost states of one machine that can be active at once.
pub const MAX_ACTIVE_STATES: usize = 1024;
/// The most intentions, columns, goals or counters in an intention table.
pub const MAX_TABLE_SIDE: usize = crate::portable::charter::MOST_INTENTIONS;
/// The most strategies, or roles, of a team.
pub const MAX_TEAM_RULES: usize = crate::portable::charter::MOST_TEAM_RULES;
/// The most members of one team.
pub const MAX_TEAM_MEMBERS: usize = crate::portable::charter::MOST_MEMBERS;
/// The most variables that a team shares.
pub const MAX_SHARED_VARIABLES: usize = crate::portable::charter::MOST_SHARED;
/// The most tables that team up.
pub const MAX_TEAM_TABLES: usize = crate::portable::charter::MOST_TABLES;
/// The most means that a team keeps: rows times columns times goals, in each of its tables that learns by them.
pub const MAX_MEANS: usize = crate::portable::charter::MOST_MEANS;
/// For how many rounds a goal must have run before its mean counts.
pub const MEANS_EVIDENCE: std::ops::RangeInclusive<usize> = 1..=100;
/// The steps in an opponent's pattern.
pub const PATTERN_LENGTH: std::ops::RangeInclusive<usize> = 2..=crate::portable::pattern::LONGEST_PATTERN;
/// The other actions that can come between two steps. Each widens the search.
pub const PATTERN_GAPS: std::ops::RangeInclusive<usize> = 0..=3;
/// The actions that are remembered.
pub const PATTERN_WINDOW: std::ops::RangeInclusive<usize> = 4..=crate::portable::pattern::LONGEST_WINDOW;
/// The occurrences that make a pattern.
pub const PATTERN_SUPPORT: std::ops::RangeInclusive<usize> = 2..=32;
/// The broken occurrences in a row after which a pattern is forgotten.
pub const PATTERN_MISSES: std::ops::RangeInclusive<usize> = 1..=32;
/// The most things that a For each can be set to visit.
pub const MAX_VISITS: u32 = 1024;
/// The most children of a node that remembers which of them have had their turn. Each step looks through them all.
pub const MAX_MARKED_CHILDREN: usize = 20_000;
