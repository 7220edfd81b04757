//! Runs behaviours exported from Ethogram as JSON.
//!
//! Load a [`Program`] once and bind it to the game's [`Offer`]. Then make an [`Agent`] for each character, and tick
//! it with a [`Host`] that answers its sensors and performs its actions. A [`Cast`] holds the programs of an export of
//! all behaviours, and a [`Crowd`] ticks only those of many agents that are due.
//!
//! ```
//! use std::time::Duration;
//!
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
//! let frames = [Duration::from_secs_f64(1.0 / 60.0); 3];
//! let results = frames.map(|elapsed| agent.tick(elapsed, &[], &mut cow));
//! assert_eq!(results, [Status::Success, Status::Success, Status::Failure]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What is hidden from these pages is internal, as is the feature `schemars`. Any release may change it.

#![deny(missing_docs)]

mod cast;
mod coordinator;
mod crowd;
#[allow(missing_docs, reason = "internal")]
mod definition;
mod engine;
mod host;
mod load;
mod observer;
mod offer;
#[allow(missing_docs, reason = "internal")]
mod plan;
mod portable;
mod prefetch;
mod program;
mod record;
mod relay;
mod run;
mod save;
mod value;
mod vigil;

pub use cast::Cast;
pub use coordinator::Coordinator;
pub use crowd::{AgentId, Crowd, PackedEvent, RunsIn, Sleeper, Turn, Turns, Waits};
pub use definition::{ActionId, EventId, SensorId};
pub use host::{Event, Host};
pub use load::LoadError;
pub use observer::Observer;
pub use offer::{BindError, Offer};
pub use portable::basics::{Audience, Handle, Position, Status, Thing};
pub use portable::clock::Elapsed;
pub use portable::fault::Fault;
pub use portable::loss::{Loss, RunningAction};
pub use portable::observe::{Happening, Part, Place};
pub use portable::save::RestoreError;
pub use portable::tuning::UnknownName;
pub use program::Program;
pub use run::Agent;
pub use value::{TextId, Type, Value};
pub use vigil::{Drift, KeptList, Vigil, Wakefulness};

/// Internal: shared between Ethogram's own crates, and free to change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod definition {
        pub use crate::definition::*;
    }
    pub mod keys {
        pub use crate::definition::keys::*;
    }
    pub mod limits {
        pub use crate::load::limits::*;
    }
    pub mod maths {
        pub use crate::portable::maths::*;
    }
    pub mod arbitration {
        pub use crate::plan::arbiter::ArbiterLayout;
        pub use crate::portable::ARBITER_SOURCES;
        pub use crate::portable::society::{MAX_GOALS, MAX_NEEDS, MAX_RANKS, Remark, Verdict};
    }
    pub mod table {
        pub use crate::definition::table::*;
        pub use crate::plan::table::{Mindset, TableLayout};
        pub use crate::plan::team::{TeamLayout, TeamTable};
        pub use crate::portable::intend::{Directive, Thought, numbered};
        pub use crate::portable::means::REMEMBERED_ROUNDS;
        pub use crate::portable::pattern::{Dossier, frequency};
        pub use crate::portable::team::Council;
    }
    pub use crate::definition::shape::shape_of;
    pub use crate::definition::words::{starting_value, value_of};
    pub use crate::engine::Engine;
    pub use crate::observer::Hindrance;
    pub use crate::offer::Needs;
    pub use crate::plan::chart::Chart;
    pub use crate::plan::extras::Extras;
    pub use crate::plan::traits::{BehaviourTraits, Features, NodeTraits, Traits, heard_in};
    pub use crate::portable::PORTABLE_SOURCES;
    pub use crate::portable::accrual::Accrual;
    pub use crate::portable::basics::call_path;
    pub use crate::portable::by_thing::StartingValue;
    pub use crate::portable::clock::duration_of;
    pub use crate::portable::random::Random;
    pub use crate::portable::save::{Words, key_of, word_at};
    pub use crate::portable::tape::{Entry, TAPE_MARK, TAPE_VERSION};
    pub use crate::portable::visits::words_for_visits;
    pub use crate::program::Outlined;
}
