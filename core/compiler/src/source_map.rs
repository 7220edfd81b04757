//! What the designer drew, for each thing in a program. It lies beside the program, and is no part of an export.
//!
//! The ids in a program are keys for handles and saved state. Whoever needs to know what one stands for asks here.

use std::collections::BTreeMap;

use ethogram_model::project::Id;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// In the program's order.
    pub behaviours: Vec<BehaviourMap>,
}

/// Each list is in the order of the lowered behaviour's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BehaviourMap {
    pub id: Id,
    pub nodes: Vec<NodeSource>,
    /// The first stands for the whole machine, and has none.
    pub states: Vec<Option<Id>>,
    pub transitions: Vec<Id>,
    pub resources: Vec<Id>,
    /// The designer's name for each variable that the arbiter sets, by its place. In the program every copy of one
    /// has a name of its own.
    pub written_names: BTreeMap<u32, String>,
}

/// A lowered node's role, with the drawn part that it serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeSource {
    /// This node of a tree, goal of a table, or drive.
    Drawn(Id),
    /// What this state does while it is active.
    Body(Id),
    /// One of the goals that this drive keeps for its things.
    GeneratedGoal(Id),
    /// This drive where a step delegates to it, or this program where a goal uses it.
    Copy(Id),
    /// A plan, a step or a step's work on this card.
    Inside(Id),
    /// Nobody drew it: the arbiter, and the two nodes above a table's goals.
    Implied,
}

impl BehaviourMap {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            nodes: Vec::new(),
            states: Vec::new(),
            transitions: Vec::new(),
            resources: Vec::new(),
            written_names: BTreeMap::new(),
        }
    }
}

impl NodeSource {
    pub fn part(self) -> Option<Id> {
        match self {
            Self::Drawn(part)
            | Self::Body(part)
            | Self::GeneratedGoal(part)
            | Self::Copy(part)
            | Self::Inside(part) => Some(part),
            Self::Implied => None,
        }
    }
}
