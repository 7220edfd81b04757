//! How a group runs its children, as its several settings come to.

use super::{GroupOrder, NodeKind, Pace, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    InOrder,
    Shuffled,
    TakingTurns,
    Together,
    /// Together, until its leftmost child ends.
    EndingWithFirst,
}

impl Manner {
    /// Whether its result is that of one child, so that AND, OR and stopping early make no difference.
    pub fn follows_one_child(self) -> bool {
        matches!(self, Self::TakingTurns | Self::EndingWithFirst)
    }
}

impl NodeKind {
    /// A group's manner on this side of a goal. A setting that is for the other pace counts for nothing.
    pub fn manner(&self, side: Option<Side>) -> Option<Manner> {
        let &Self::Group { order, ends_with_first, .. } = self else { return None };
        Some(match order {
            _ if self.runs_together(side) && ends_with_first => Manner::EndingWithFirst,
            _ if self.runs_together(side) => Manner::Together,
            GroupOrder::Drawn => Manner::InOrder,
            GroupOrder::Shuffled => Manner::Shuffled,
            GroupOrder::TakingTurns => Manner::TakingTurns,
        })
    }

    /// Gives a group a manner that it keeps on either side, or with none, the one that is usual for its side.
    pub fn set_manner(&mut self, manner: Option<Manner>) {
        let Self::Group { pace, order, ends_with_first, stop_early, .. } = self else { return };
        *pace = manner.map(|manner| match manner {
            Manner::InOrder | Manner::Shuffled | Manner::TakingTurns => Pace::InOrder,
            Manner::Together | Manner::EndingWithFirst => Pace::Together,
        });
        *order = match manner {
            Some(Manner::Shuffled) => GroupOrder::Shuffled,
            Some(Manner::TakingTurns) => GroupOrder::TakingTurns,
            Some(Manner::InOrder | Manner::Together | Manner::EndingWithFirst) | None => GroupOrder::Drawn,
        };
        *ends_with_first = manner == Some(Manner::EndingWithFirst);
        *stop_early &= !manner.is_some_and(Manner::follows_one_child);
    }
}
