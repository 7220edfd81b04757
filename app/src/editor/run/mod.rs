//! Running the project, in the arena or on the bench.

mod lights;

use ethogram_core::project::Id;
use ethogram_runtime::Thing;
use lights::Lights;
pub use lights::{Light, Moment};

#[derive(Default)]
pub struct Run {
    /// The agent in the arena whose nodes are lit. With none, the run chooses one.
    pub watched: Option<Thing>,
    lights: Lights,
    current: Option<Moment>,
    playing: bool,
    tick: u64,
}

impl Run {
    pub fn light(&self, behaviour: Id, part: Id) -> Option<Light> {
        self.lights.get(behaviour, part)
    }

    /// What "Step node" has just come to.
    pub fn current(&self) -> Option<&Moment> {
        self.current.as_ref()
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// How many ticks have run. At 0, the run follows every edit.
    pub fn tick(&self) -> u64 {
        self.tick
    }
}
