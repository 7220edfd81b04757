//! Drawing a map and what stands on it, in the arena or as a small picture.

mod camera;
pub mod scene;
pub mod sprite;
mod thumbnail;

pub use camera::Camera;
use ethogram_core::project::Id;
use ethogram_runtime::Thing;
pub use scene::Scene;
pub use sprite::{ICONS, Sprite};
pub use thumbnail::paint_thumbnail;

/// What is selected on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Picked {
    Placement(Id),
    /// It exists only in the run.
    Spawned(Thing),
    Route(usize),
    Zone(usize),
}
