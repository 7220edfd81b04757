//! A small world in which behaviours can be tried. To the runtime it is only a host.
//!
//! A [`Stage`] is a scenario made ready, and never changes. A [`World`] is one run of it, as plain data. An agent
//! is given its own body and its own knowledge and nothing else, so it cannot learn what it has not perceived.

mod body;
mod census;
mod enclosure;
mod floor;
mod geometry;
mod grid;
mod kd_tree;
mod mind;
mod note;
mod path;
mod prepare;
mod script;
mod stage;
mod training;
mod trial;
mod world;

pub use body::{Body, Figure};
pub use geometry::Point;
pub use grid::Grid;
pub use mind::{Knowledge, Sighting};
pub use note::{FailedAction, Message, Note, NoteKind, Reason};
pub use path::{Pathfinder, path_length};
pub use prepare::{findings, limits};
pub use stage::Stage;
pub use training::{Experience, Training};
pub use trial::{Outcome, Trial};
pub use world::{Change, Input, Miss, Noise, Pose, Squad, Watcher, World, experience_of, renumbered};

/// The length of a tick.
pub const TICK_MS: u64 = 20;
const TICK_SECONDS: f32 = TICK_MS as f32 / 1000.0;

/// The nearest whole number of ticks.
pub fn ticks_in(seconds: f64) -> u32 {
    (seconds * 1000.0 / TICK_MS as f64).round() as u32
}
