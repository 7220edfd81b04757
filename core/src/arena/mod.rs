//! A small world in which behaviours can be tried. To the runtime it is only a host.
//!
//! A [`Stage`] is a scenario made ready, and never changes. A [`World`] is one run of it, as plain data. An agent
//! is given its own body and its own knowledge and nothing else, so it cannot learn what it has not perceived.

mod geometry;
mod grid;
mod mind;
mod path;
mod prepare;
mod rename;
mod script;
mod stage;
mod trial;
mod wall_windows;
mod world;

pub use geometry::Point;
pub use grid::Grid;
pub use mind::{Figure, Knowledge, Sighting};
pub use path::{Pathfinder, path_length};
pub(crate) use prepare::findings;
pub use prepare::{Scope, limits};
pub use rename::{Part, namesakes, rename, rename_everywhere, uses};
pub use stage::Stage;
pub use trial::{Outcome, Trial};
pub(crate) use world::renumbered;
pub use world::{Body, Change, Input, Noise, Note, NoteKind, Pose, Squad, Watcher, World, experience_of};

/// The length of a tick.
pub const TICK_MS: u64 = 20;
const TICK_SECONDS: f32 = TICK_MS as f32 / 1000.0;

/// The nearest whole number of ticks.
pub fn ticks_in(seconds: f64) -> u32 {
    (seconds * 1000.0 / TICK_MS as f64).round() as u32
}
