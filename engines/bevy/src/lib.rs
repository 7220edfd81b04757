//! Runs behaviours exported from Ethogram in a Bevy game.
//!
//! Add the [`EthogramPlugin`], and say what the game offers with [`EthogramApp`]. Then load an [`Export`], and give
//! each character an [`Agent`]. The manual's page `bevy.md` makes a whole game that way.
//!
//! What is hidden from these pages is internal. Any release may change it.

#![deny(missing_docs)]

mod agents;
mod app;
mod compiled;
mod components;
mod events;
mod export;
mod game;
mod inbox;
mod lasting;
mod mind;
mod plugin;
mod problem;
mod runner;
mod session;
mod things;
mod values;

pub use ethogram_runtime::{LoadError, Position, Status};

pub use self::agents::{AgentError, Agents};
pub use self::app::EthogramApp;
pub use self::components::{Agent, PollEvery, Started, Team};
pub use self::events::{AgentEvent, Audience, Sent, Tell};
pub use self::export::Export;
pub use self::lasting::FinishAction;
pub use self::plugin::{AgentSystems, EthogramPlugin};
pub use self::problem::Problem;
pub use self::runner::saves::{RestoreError, SaveAgents, SavedAgents};
pub use self::things::ThingNumber;
pub use self::values::{Answer, Choice, Constructor, GameValue, Input, Outcome, Values};

/// Internal: what the macro expands to, and the untyped layer under [`EthogramApp`].
#[doc(hidden)]
pub mod internal {
    pub use ethogram_runtime as runtime;

    pub use crate::compiled::Body;
    pub use crate::events::{Interceptor, tell_by_name};
    pub use crate::game::{Call, Declarations, Game, Performer, add_output, with_game};
    pub use crate::runner::settle;
    pub use crate::values::Datum;
}
