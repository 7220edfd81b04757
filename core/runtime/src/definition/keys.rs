//! What each part of an agent's saved state is called, in both engines. Saved games hold these, so none may change.
//!
//! An entry is found by a hash of its key and a call path. Teams and drives need none of these: both engines save
//! them with the same code, in `portable`.

use std::fmt;

use super::NodeIx;
use super::table::GOALS_NODE;

/// A table's thought is saved as if this node called it.
pub const THOUGHT_NODE: NodeIx = 0;
/// And what it has seen of its opponent, as if this one did.
pub const DOSSIER_NODE: NodeIx = GOALS_NODE;

/// It prints as the text that is hashed.
#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    /// Whether the agent has begun and not ended.
    Running,
    Now,
    /// What has passed beyond the clock's whole milliseconds.
    SpareTime,
    Random,
    /// How many delays have been started.
    Delays,
    /// How many letters wait for a later tick. Each is keyed as if its place in the queue, from 1, were a call path.
    Waiting,
    LetterEvent,
    LetterDue,
    LetterOwner,
    /// By the field's name.
    LetterField(&'a str),
    /// The time that the agent counts from when it begins afresh.
    Carry,
    /// How many events outlast their tick. Each is keyed as a letter is, with its place counted down from the last path.
    Held,
    HeldForTransition,
    HeldSender,
    /// By name.
    AgentVariable(&'a str),
    /// One of a behaviour's, by name.
    Variable(&'a str),
    /// The sum of the rate of an agent's variable, by its name.
    AgentAccrual(&'a str),
    /// The same for one of a behaviour's.
    Accrual(&'a str),
    /// What the agent has done to a shared variable, by its name.
    Contribution(&'a str),
    /// Something that the node, state or transition with this id keeps.
    Part(&'a str, Aspect),
    /// The child of a state that a history remembers, by their ids.
    Record {
        history: &'a str,
        state: &'a str,
    },
}

/// What a node, state or transition can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// When it began, if an expression asks.
    Began,
    /// Whether a continuous node's inside is running.
    Running,
    /// Whether a goal is past its condition.
    Acting,
    /// Whether a group's result is settled.
    Decided,
    /// The place of the child that runs.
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
    /// What its parent remembers of a node: see `portable::marks`.
    Mark,
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running => f.write_str("running"),
            Self::Now => f.write_str("now"),
            Self::SpareTime => f.write_str("spare time"),
            Self::Random => f.write_str("random"),
            Self::Delays => f.write_str("delays"),
            Self::Waiting => f.write_str("waiting"),
            Self::Carry => f.write_str("carry"),
            Self::Held => f.write_str("held"),
            Self::HeldForTransition => f.write_str("for transition"),
            Self::HeldSender => f.write_str("sender"),
            Self::LetterEvent => f.write_str("event"),
            Self::LetterDue => f.write_str("due"),
            Self::LetterOwner => f.write_str("owner"),
            Self::LetterField(name) => write!(f, "field {name}"),
            Self::AgentVariable(name) => write!(f, "agent variable {name}"),
            Self::Variable(name) => write!(f, "variable {name}"),
            Self::AgentAccrual(name) => write!(f, "agent accrual {name}"),
            Self::Accrual(name) => write!(f, "accrual {name}"),
            Self::Contribution(name) => write!(f, "contribution {name}"),
            Self::Part(id, aspect) => write!(f, "{id} {aspect}"),
            Self::Record { history, state } => write!(f, "{history} record of {state}"),
        }
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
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
            Self::Mark => "mark",
        })
    }
}
