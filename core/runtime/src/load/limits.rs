//! Limits well above real use. Past one comes a refusal, so that no file can exhaust the stack, memory or time.

/// The most bytes in one file.
pub const MAX_FILE_BYTES: usize = 64 * 1024 * 1024;
/// The most levels of nodes or states inside each other, counted through calls.
pub const MAX_NESTING: usize = 200;
/// The most nodes, states, transitions, steps and expression parts once every call is expanded.
pub const MAX_EXPANDED_PARTS: u64 = 2_000_000;
/// The most bytes of state in one agent.
pub const MAX_AGENT_BYTES: usize = 16 * 1024 * 1024;
/// The most parameters of a sensor or action, or fields of an event.
pub const MAX_PARAMETERS: usize = 8;
/// The most levels in a compiled expression, which has a conversion between some of the written ones.
pub const MAX_EXPRESSION_DEPTH: usize = 160;
/// The most levels of `count` and `best` inside each other. Each multiplies the work by a list's length.
pub const MAX_SURVEY_DEPTH: usize = 3;
/// The most levels of if/else steps inside each other.
pub const MAX_STEP_DEPTH: usize = 16;
/// The most events that a queue can be set to hold.
pub const MAX_QUEUE_CAPACITY: u32 = 4096;
/// The most innermost states of one machine that can be active at once.
pub const MAX_ACTIVE_STATES: usize = 1024;
