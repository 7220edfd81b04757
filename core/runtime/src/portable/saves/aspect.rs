//! What a node, state or transition can keep. Saved games hold these names, so none may change.

use super::save::{key_after, key_of, stir};

/// What a node, state or transition can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// When it began, if an expression asks.
    Began,
    /// Whether a continuous node's inside is running.
    Running,
    /// A goal's side: 0 for its condition, and then [`ACTING`] or [`ACTION_TO_BEGIN`].
    Acting,
    /// Whether a group's result is settled.
    Decided,
    /// The place of the child that runs, perhaps with [`CHILD_TO_BEGIN`].
    Child,
    /// Whether a child of a group that runs together is running.
    Unfinished,
    /// When a wait or a time limit is over.
    Due,
    /// When a cooldown is over.
    Ready,
    /// How many rounds a repeat has left.
    Left,
    /// Whether a round of a repeat is running.
    UnderWay,
    /// How many regions of a parallel state are active.
    Regions,
    /// The active child of a plain state.
    State,
    /// How a state's body stands.
    Body,
    /// Whether a history has a record.
    Recorded,
    /// When a transition's delay is over.
    Timer,
    /// The time that a loop's next round, or a body that waits for the next tick, counts from.
    Carry,
    /// Whether a node or state that cannot be interrupted is holding out.
    Protected,
    /// How often a node with a run limit has run.
    Runs,
    /// A hash of the arguments that an action or a call began with.
    Arguments,
    /// What the draws of a node or a state follow from.
    Seed,
    /// The same for one round of a node.
    RoundSeed,
    /// 1 if a group that runs together waits to be false, and 2 if to be true.
    Closing,
    /// Whether a transition has been blocked, and waits to be taken.
    Pending,
    /// Whether a machine has started all that a patch added to its active states.
    Whole,
}

impl Aspect {
    /// Its name in a key.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Began => "began",
            Self::Running => "running",
            Self::Acting => "acting",
            Self::Decided => "decided",
            Self::Child => "child",
            Self::Unfinished => "unfinished",
            Self::Due => "due",
            Self::Ready => "ready",
            Self::Left => "left",
            Self::UnderWay => "under way",
            Self::Regions => "regions",
            Self::State => "state",
            Self::Body => "body",
            Self::Recorded => "recorded",
            Self::Timer => "timer",
            Self::Carry => "carry",
            Self::Protected => "protected",
            Self::Runs => "runs",
            Self::Arguments => "arguments",
            Self::Seed => "seed",
            Self::RoundSeed => "round seed",
            Self::Closing => "closing",
            Self::Pending => "pending",
            Self::Whole => "whole",
        }
    }

    /// Its key for the part whose id has the key `part`.
    pub const fn key_in(self, part: u64) -> u64 {
        key_after(key_after(part, " "), self.word())
    }
}

/// A goal's action side runs.
pub const ACTING: u32 = 1;
/// A goal's action side begins in the next tick.
pub const ACTION_TO_BEGIN: u32 = 2;

/// Set beside a group's place when a patch has taken away its running child.
pub const CHILD_TO_BEGIN: u32 = 1 << 30;

/// A state's body has yet to begin.
pub const BODY_WAITING: u32 = 0;
/// It has begun and not ended.
pub const BODY_RUNNING: u32 = 1;
/// It waits for its state to be entered again.
pub const BODY_ENDED: u32 = 2;

/// The order of a timer that a patch has added to an active state.
pub const TIMER_TO_START: u64 = u64::MAX;

/// The key of what a node remembers of a child. Marks that outlive a run are told from those that are left over.
pub const fn mark_key(parent: u64, child: u64, outlives_run: bool) -> u64 {
    stir(stir(parent, if outlives_run { key_of("lasting mark") } else { key_of("mark") }), child)
}
