//! What a restore tells a game.

use super::basics::Handle;

/// An action that has been started and has not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunningAction<'a> {
    /// As the game model spells it.
    pub name: &'a str,
    /// The one that it was started with.
    pub handle: Handle,
}

/// Something in a saved state that was not carried over a patch. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss<'a> {
    /// The save is of version 1, and the structure has changed. The agent begins afresh, and does not know which
    /// actions were running, so the game must end them all.
    Progress,
    /// Running nodes and active states are gone, or are no longer where they were.
    Parts {
        /// How many.
        count: usize,
    },
    /// A running action does not go on. The agent stops it at the start of its next tick.
    Action {
        /// Its name.
        name: &'a str,
        /// The one that it was started with.
        handle: Handle,
    },
    /// A running action does not go on, and the game must end it: it no longer offers that action, or a generated
    /// agent has no room to remember more.
    UnstoppedAction {
        /// The one that it was started with.
        handle: Handle,
    },
    /// A variable has another type, or held an option or a text that is gone. It has its starting value.
    Value {
        /// Its name.
        variable: &'a str,
    },
    /// A variable with a value for each thing now keeps fewer things than it held.
    Things {
        /// Its name.
        variable: &'a str,
        /// How many it keeps.
        capacity: usize,
    },
    /// Variables are gone.
    Variables {
        /// How many.
        count: usize,
    },
    /// Events that the agent had sent to itself will not arrive.
    Events {
        /// How many.
        count: usize,
    },
    /// Its variant is gone, and it has none.
    Variant,
}

impl core::fmt::Display for Loss<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match *self {
            Self::Progress => f.write_str(
                "The save is of version 1 and the behaviour has changed, so the agent begins afresh. \
                 End the actions that it was running.",
            ),
            Self::Parts { count: 1 } => f.write_str("A node or state that was running is gone or has moved."),
            Self::Parts { count } => write!(f, "{count} nodes or states that were running are gone or have moved."),
            Self::Action { name, .. } => write!(f, "The action “{name}” will be stopped in the next tick."),
            Self::UnstoppedAction { handle: Handle(handle) } => {
                write!(f, "The action with the handle {handle} does not go on, and the agent cannot stop it. End it.")
            }
            Self::Value { variable } => {
                write!(f, "“{variable}” held a value that it can no longer have, so it has its starting value.")
            }
            Self::Things { variable, capacity } => {
                write!(f, "“{variable}” now has room for {capacity}, so it has forgotten some things.")
            }
            Self::Variables { count: 1 } => f.write_str("A variable is gone."),
            Self::Variables { count } => write!(f, "{count} variables are gone."),
            Self::Events { count: 1 } => f.write_str("An event that the agent had sent to itself will not arrive."),
            Self::Events { count } => write!(f, "{count} events that the agent had sent to itself will not arrive."),
            Self::Variant => f.write_str("The agent's variant is gone, so it has its behaviour's defaults."),
        }
    }
}
