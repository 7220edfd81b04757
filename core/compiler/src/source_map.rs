//! What the designer drew, for each thing in a program. It lies beside the program, and is no part of an export.
//!
//! The ids in a program are keys for handles and saved state. Whoever needs to know what one stands for asks here.

use std::collections::BTreeMap;

use ethogram_model::project::Id;
use ethogram_runtime::internal::definition::ExprIx;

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
    /// In the order of their expressions. Of two with the same one, the later is the outer.
    pub named_uses: Vec<NamedUse>,
}

/// A named condition, value or query, as it was written out in one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedUse {
    /// The expression that it became.
    pub at: ExprIx,
    pub id: Id,
    pub name: String,
    /// For each parameter, the first copy of its argument. There is none if it is never read.
    pub arguments: Vec<Option<ExprIx>>,
    pub rows: Option<QueryRows>,
}

/// What each row of a query became. Filters and scores are about `it`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryRows {
    /// The sensor that lists the candidates.
    pub list: ExprIx,
    /// In the order in which they are tested, so those of a query that it looks among come first.
    pub filters: Vec<FilterRow>,
    /// Each row's value before it is scaled and weighted, turned so that higher is better.
    pub scores: Vec<ExprIx>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilterRow {
    pub at: ExprIx,
    pub query: Id,
    /// Its place among that query's filters.
    pub row: usize,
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
            named_uses: Vec::new(),
        }
    }

    /// The named expressions that became this one, the outermost first.
    pub fn names_of(&self, expr: ExprIx) -> impl Iterator<Item = &NamedUse> {
        let end = self.named_uses.partition_point(|named| named.at <= expr);
        self.named_uses[..end].iter().rev().take_while(move |named| named.at == expr)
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
