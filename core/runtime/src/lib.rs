//! Runs behaviours exported from Ethogram as JSON.
//!
//! Load a [`Program`] once and bind it to the game's [`Offer`]. Then make an [`Agent`] for each character, and tick
//! it with a [`Host`] that answers its sensors and performs its actions.
//!
//! ```
//! use ethogram_runtime::{ActionId, Agent, Handle, Host, Offer, Program, SensorId, Status, Type, Value};
//!
//! // The goal tree "Eat" chews if it is hungry.
//! let mut offer = Offer::new();
//! offer.sensor("hungry", &[], Type::YesNo);
//! offer.instant_action("chew", &[]);
//! let program = offer.bind(&Program::from_json(&std::fs::read_to_string("examples/eat.json")?)?)?;
//!
//! struct Cow {
//!     mouthfuls: u32,
//! }
//!
//! // With more sensors or actions, compare the id with those that the offer gave out.
//! impl Host for Cow {
//!     fn sense(&mut self, _: SensorId, _: &[Value]) -> Value {
//!         (self.mouthfuls < 2).into()
//!     }
//!     fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
//!         self.mouthfuls += 1;
//!         Status::Success
//!     }
//!     // These two are for lasting actions.
//!     fn update(&mut self, _: ActionId, _: Handle) -> Status {
//!         Status::Success
//!     }
//!     fn stop(&mut self, _: ActionId, _: Handle) {}
//! }
//!
//! let (mut agent, mut cow) = (Agent::new(&program, 7), Cow { mouthfuls: 0 });
//! let results = [16, 16, 16].map(|elapsed_ms| agent.tick(elapsed_ms, &[], &mut cow));
//! assert_eq!(results, [Status::Success, Status::Success, Status::Failure]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What is hidden from these pages is internal, as is the feature `schemars`. Any release may change it.

#![deny(missing_docs)]

mod agent;
#[allow(missing_docs, reason = "internal")]
mod chart;
mod decision;
#[allow(missing_docs, reason = "internal")]
mod definition;
mod host;
mod load;
mod offer;
mod plan;
mod portable;
mod program;
mod record;
mod run;
mod save;
#[allow(missing_docs, reason = "internal")]
mod seating;
#[allow(missing_docs, reason = "internal")]
mod signature;
#[allow(missing_docs, reason = "internal")]
mod table;
#[allow(missing_docs, reason = "internal")]
mod tasks;
mod value;

pub use agent::Agent;
pub use host::{Event, Host};
pub use load::LoadError;
pub use offer::{BindError, Offer};
pub use portable::basics::{Audience, Handle, Position, Status, Thing};
pub use portable::fault::Fault;
pub use portable::observe::{Happening, Observer, Part, Place};
pub use portable::save::RestoreError;
pub use program::Program;
pub use signature::{ActionId, EventId, SensorId};
pub use table::Coordinator;
pub use value::{TextId, Type, Value};

/// Internal: shared between Ethogram's own crates, and free to change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod definition {
        pub use crate::definition::*;
        pub use crate::signature::*;
    }
    pub mod limits {
        pub use crate::load::limits::*;
    }
    pub mod maths {
        pub use crate::portable::maths::*;
    }
    pub mod arbitration {
        pub use crate::portable::ARBITER_SOURCES;
        pub use crate::portable::society::{MAX_GOALS, MAX_NEEDS, MAX_RANKS, Verdict};
        pub use crate::run::Topic;
        pub use crate::seating::Seating;
    }
    pub mod table {
        pub use crate::portable::intend::{Thought, numbered};
        pub use crate::portable::pattern::{Dossier, frequency};
        pub use crate::portable::team::Council;
        pub use crate::table::definition::*;
        pub use crate::table::{Arrangement, Mindset, unpack, variable_of};
    }
    pub use crate::chart::Chart;
    pub use crate::portable::PORTABLE_SOURCES;
    pub use crate::portable::basics::call_path;
    pub use crate::portable::random::Random;
    pub use crate::portable::save::{key_of, word_at};
    pub use crate::portable::tape::{Entry, TAPE_MARK, TAPE_VERSION};
    pub use crate::save::{shape_of, value_of};
}
