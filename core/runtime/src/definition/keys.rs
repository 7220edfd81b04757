//! What each part of an agent's saved state is called, in both engines. Saved games hold these, so none may change.
//!
//! An entry is found by a hash of its key and a call path. Variables, events, teams and drives need none of these:
//! both engines save them with the same code, in `portable`.

use super::table::{GOALS_NODE, Heading};
use super::{Behaviour, NodeIx, NodeKind, Order};
pub use crate::portable::aspect::{Aspect, mark_key};
use crate::portable::save::{key_after, key_of};

/// A table's thought is saved as if this node called it.
pub const THOUGHT_NODE: NodeIx = 0;
/// And what it has seen of its opponent, as if this one did.
pub const DOSSIER_NODE: NodeIx = GOALS_NODE;

#[derive(Clone, Copy, Debug)]
pub enum Key<'a> {
    Now,
    /// What has passed beyond the clock's whole milliseconds.
    SpareTime,
    Random,
    /// How many delays have been started.
    Delays,
    /// The time that the agent counts from when it begins afresh.
    Carry,
    /// Something that the node, state or transition with this id keeps.
    Part(&'a str, Aspect),
    /// The child of a state that a history remembers, by their ids.
    Record {
        history: &'a str,
        state: &'a str,
    },
}

impl Key<'_> {
    pub fn hashed(self) -> u64 {
        match self {
            Self::Now => key_of("now"),
            Self::SpareTime => key_of("spare time"),
            Self::Random => key_of("random"),
            Self::Delays => key_of("delays"),
            Self::Carry => key_of("carry"),
            Self::Part(id, aspect) => aspect.key_in(key_of(id)),
            Self::Record { history, state } => [history, " record of ", state].into_iter().fold(0, key_after),
        }
    }
}

impl Aspect {
    /// Whether it says what is running, and so means nothing in a patched program until it has been mended.
    pub fn is_progress(self) -> bool {
        use Aspect::*;
        match self {
            Running | Acting | Decided | Child | Unfinished | UnderWay | Regions | State | Body | Timer | Carry
            | Protected | Closing | Pending | Whole => true,
            Began | Due | Ready | Left | Recorded | Runs | Arguments | Seed | RoundSeed => false,
        }
    }
}

impl NodeKind {
    /// Whether its marks count in its next run too. Any others are progress.
    pub fn has_lasting_marks(&self) -> bool {
        matches!(self, Self::Group { resumes: true, .. } | Self::Group { order: Order::TakingTurns, .. })
    }
}

impl Behaviour {
    /// The keys of the ids of a table's rows, columns and goals.
    pub fn keys_of_thought(&self) -> [Vec<u64>; 3] {
        let Some(table) = &self.table else { return Default::default() };
        let keys = |headings: &[Heading]| headings.iter().map(|heading| key_of(&heading.id)).collect();
        [keys(&table.intentions), keys(&table.levels), self.goals().map(|goal| key_of(&goal.id)).collect()]
    }
}
