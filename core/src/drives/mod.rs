//! What the compiler, the canvas and the debugger all need to know about a set of drives.

pub mod edit;
mod family;
pub mod report;
pub mod wording;

pub use family::{Family, Member, Source, Want, channel_id, matches_goal};
