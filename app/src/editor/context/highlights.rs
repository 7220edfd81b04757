//! What other panels ask the diagram to draw over its cards.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ethogram_core::project::Id;

use super::Workspace;
use crate::editor::widgets::diagram::Light;

#[derive(Default)]
pub struct Highlights {
    overlay: Option<Overlay>,
    /// The step of an execution order to light in place of the run. The diagram takes it, so it lasts only while it is
    /// offered again in every frame.
    pub order_step: Option<Arc<OrderStep>>,
    pub differences: Option<Differences>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlay {
    /// The share of the watched agent's time that each part took.
    Heat,
    /// The parts that no test reached.
    Coverage,
}

pub struct OrderStep {
    pub current: Id,
    pub lights: HashMap<Id, Light>,
    /// The children of each AND that the order has come to.
    pub bonds: Vec<Vec<Id>>,
}

/// How a behaviour differs from the query that found it.
pub struct Differences {
    pub behaviour: Id,
    /// What is said of each part that differs, or holds one that does.
    pub by_part: BTreeMap<Id, Vec<String>>,
}

impl Highlights {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlay == Some(overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlay = (!self.shows(overlay)).then_some(overlay);
    }
}

impl Workspace {
    /// How a part of the open behaviour differs from the query that found it.
    pub fn differences_at(&self, part: Id) -> &[String] {
        let is_open = |it: &&Differences| self.location.is_some_and(|at| at.behaviour == it.behaviour);
        let differences = self.highlights.differences.as_ref().filter(is_open);
        differences.and_then(|it| it.by_part.get(&part)).map_or(&[], Vec::as_slice)
    }
}
