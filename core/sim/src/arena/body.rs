//! A thing in the arena: as it can be perceived, and as it really is.

use std::sync::Arc;

use ethogram_runtime::Thing;
use ethogram_runtime::internal::{Accrual, maths};

use super::geometry::Point;
use super::stage::{Kind, Stage};

/// What can be perceived of a thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub id: Thing,
    /// Its character's place in the project.
    pub kind: u16,
    /// Its character's place in an order in which each is followed by its kinds.
    pub(super) rank: u16,
    /// 0 is none.
    pub team: u16,
    pub at: Point,
    pub heading: f32,
    /// Whether it moves by itself.
    pub animate: bool,
    /// In its character's order.
    pub properties: Arc<[f32]>,
}

impl Figure {
    /// Becomes a copy, and leaves the count of shared properties alone when they are the same.
    pub(super) fn catch_up(&mut self, present: &Self) {
        let Self { id, kind, rank, team, at, heading, animate, ref properties } = *present;
        (self.id, self.kind, self.team, self.at, self.heading, self.animate) = (id, kind, team, at, heading, animate);
        self.rank = rank;
        if !Arc::ptr_eq(&self.properties, properties) && self.properties != *properties {
            self.properties = Arc::clone(properties);
        }
    }

    pub(super) fn is(&self, kind: Kind, to: &Figure) -> bool {
        match kind {
            Kind::Character(family) => family.has(self.rank),
            Kind::Anything => true,
            Kind::Enemy => self.team != 0 && self.team != to.team,
            Kind::Friend => self.team != 0 && self.team == to.team,
        }
    }
}

/// A thing as it really is.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub figure: Figure,
    /// Where it was before the last tick, for drawing between ticks.
    pub was_at: Point,
    pub carrier: Option<Thing>,
    /// Counted from 1 among those of its character.
    pub(super) number: u32,
    pub(super) home: Point,
    /// Tiles a second, while it rolls.
    pub(super) velocity: Point,
    pub(super) route: Option<u32>,
    /// The sum of each property's rate. There are none until a rate has been applied.
    pub(super) accruals: Vec<Accrual>,
    /// It leaves at the end of the tick, so that rules can still ask about it.
    pub(super) gone: bool,
}

impl Body {
    pub(super) fn new(figure: Figure) -> Self {
        let (at, velocity) = (figure.at, Point::default());
        Self {
            figure,
            was_at: at,
            carrier: None,
            number: 0,
            home: at,
            velocity,
            route: None,
            accruals: Vec::new(),
            gone: false,
        }
    }

    pub(super) fn find(bodies: &[Self], thing: Thing) -> Option<usize> {
        bodies.binary_search_by_key(&thing, |body| body.figure.id).ok()
    }

    /// Does not keep it within its range.
    pub(super) fn add_to(&mut self, slot: usize, amount: f32) {
        let value = &mut Arc::make_mut(&mut self.figure.properties)[slot];
        *value = maths::add(*value, amount);
    }

    pub(super) fn set_property(&mut self, stage: &Stage, slot: usize, value: f32) {
        let range = stage.character(self.figure.kind).properties[slot].range;
        let value = maths::within(value, range.0 as f32, range.1 as f32);
        if self.figure.properties[slot] != value {
            Arc::make_mut(&mut self.figure.properties)[slot] = value;
        }
    }

    /// Moves its properties on by their rates, and brings each back within its range.
    pub(super) fn apply_rates(&mut self, stage: &Stage, elapsed_ms: u64) {
        let breed = stage.breed(self.figure.kind);
        if !breed.has_rates && Arc::ptr_eq(&self.figure.properties, &breed.properties) {
            return;
        }
        for (slot, property) in breed.character.properties.iter().enumerate() {
            let mut value = self.figure.properties[slot];
            if property.rate != 0.0 {
                self.accruals.resize(self.figure.properties.len(), Accrual::UNBEGUN);
                let bounds = [property.range.0, property.range.1].map(|end| maths::finite(end as f32));
                value = self.accruals[slot].accrue(value, maths::finite(property.rate as f32), elapsed_ms, bounds);
            }
            self.set_property(stage, slot, value);
        }
    }

    /// Whether it can be seen and touched.
    pub(super) fn is_present(&self) -> bool {
        !self.gone && self.carrier.is_none()
    }
}
