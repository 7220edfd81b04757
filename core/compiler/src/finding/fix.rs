//! Repairs that the designer can ask for with one click.

use ethogram_model::project::Id;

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
}

impl Fix {
    /// What its button says.
    pub fn label(&self) -> &'static str {
        match self {
            Self::UsePresentNames => "Use the new names",
            Self::Delete { .. } | Self::DeleteVariable { .. } | Self::DeleteEvent(_) => "Delete it",
            Self::MoveBefore { .. } => "Move it up",
            Self::NeedAction { .. } => "Make it need its action",
            Self::RunInOrder { .. } => "Run them in order",
            Self::AddNights => "Add nights",
        }
    }
}
