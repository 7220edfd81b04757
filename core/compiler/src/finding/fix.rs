//! Repairs that the designer can ask for with one click.

use ethogram_model::project::{Formula, Id, Range};

#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// Replace every former name in the project with the present one.
    UsePresentNames,
    /// Delete a node with its branch.
    Delete {
        behaviour: Id,
        part: Id,
    },
    /// Move a row, given by its child, or a transition in front of another.
    MoveBefore {
        behaviour: Id,
        part: Id,
        before: Id,
    },
    NeedAction {
        behaviour: Id,
        goal: Id,
    },
    RunInOrder {
        behaviour: Id,
        group: Id,
    },
    DeleteVariable {
        behaviour: Option<Id>,
        name: String,
    },
    DeleteEvent(String),
    /// Give days and nights to every scenario.
    AddNights,
    /// Put a node under a Time limit that is true when it runs out. `endless` is the node in it that needs one.
    LimitTime {
        behaviour: Id,
        node: Id,
        endless: Id,
    },
    /// The same for a table's goal, in the cells of one row.
    LimitGoal {
        behaviour: Id,
        intention: Id,
        goal: Id,
    },
    /// The same for a step of a drive's plan.
    LimitStep {
        behaviour: Id,
        step: Id,
    },
    /// Move a child to the front of a group that runs together, and let the group end with it.
    EndWith {
        behaviour: Id,
        group: Id,
        child: Id,
    },
    /// Put a node that draws under a Cooldown.
    DrawLessOften {
        behaviour: Id,
        node: Id,
    },
    /// Have a row that begins with a draw end true however that falls, under a Cooldown.
    DrawEachTime {
        behaviour: Id,
        row: Id,
    },
    LetBeInterrupted {
        behaviour: Id,
        node: Id,
    },
    FallThrough {
        behaviour: Id,
        priority: Id,
    },
    MakeWhole {
        behaviour: Option<Id>,
        name: String,
    },
    NarrowRange {
        behaviour: Option<Id>,
        name: String,
        range: Range,
    },
    /// Replace the value that a part sets a variable to.
    AddMore {
        behaviour: Id,
        part: Id,
        old: Formula,
        new: Formula,
    },
}

impl Fix {
    /// The seconds of the Time limit that a fix adds, as its label says.
    pub const TIME_LIMIT: &str = "5";
    /// The same for a Cooldown.
    pub const COOLDOWN: &str = "1";

    /// What its button says.
    pub fn label(&self) -> &'static str {
        match self {
            Self::UsePresentNames => "Use the new names",
            Self::Delete { .. } | Self::DeleteVariable { .. } | Self::DeleteEvent(_) => "Delete it",
            Self::MoveBefore { .. } => "Move it up",
            Self::NeedAction { .. } => "Make it need its action",
            Self::RunInOrder { .. } => "Run them in order",
            Self::AddNights => "Add nights",
            Self::LimitTime { .. } | Self::LimitGoal { .. } | Self::LimitStep { .. } => "Stop it after 5 s",
            Self::EndWith { .. } => "End the group with it",
            Self::DrawLessOften { .. } => "Draw once a second",
            Self::DrawEachTime { .. } => "Draw each time it has cooled",
            Self::LetBeInterrupted { .. } => "Let it be interrupted",
            Self::FallThrough { .. } => "Try the next row",
            Self::MakeWhole { .. } => "Make it a whole number",
            Self::NarrowRange { .. } => "Narrow its range",
            Self::AddMore { .. } => "Add enough to count",
        }
    }
}
