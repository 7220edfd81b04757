//! What is lit on the diagram for the watched agent.

use std::collections::HashMap;

use ethogram_core::project::Id;
use ethogram_runtime::{Happening, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// A running node or an active state.
    Running,
    /// It last ended true, or it is the transition that last left its state.
    True,
    False,
    /// It was interrupted.
    Stopped,
}

/// One thing that happened in a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub happening: Happening,
    pub kind: Part,
    pub behaviour: Id,
    pub part: Id,
    /// Which call site of the behaviour it was.
    pub path: u64,
    pub name: String,
}

#[derive(Default)]
pub(super) struct Lights(HashMap<(Id, Id), Light>);

impl Lights {
    pub fn get(&self, behaviour: Id, part: Id) -> Option<Light> {
        self.0.get(&(behaviour, part)).copied()
    }
}
