//! Runs behaviours exported from Ethogram as JSON.
//!
//! Load a [`Program`] once, make an [`Agent`] for each character, and tick it with a [`Host`] that answers its
//! sensors and performs its actions.

mod agent;
mod chart;
mod decision;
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
mod seating;
mod signature;
mod table;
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
