//! The ground as an agent believes it to be: the tiles that it has seen, weighted by its fields.

use ethogram_model::project::stage::Tile;

use super::View;
use crate::arena::TICK_SECONDS;
use crate::arena::geometry::{Point, beside};
use crate::arena::grid::Grid;
use crate::arena::path::{PLAIN, Terrain};

/// The bounds on what fields can multiply a tile's cost by.
const WEIGHTS: [f32; 2] = [0.25, 200.0];

/// The centre of a field. It attracts when its strength is negative.
#[derive(Clone, Copy)]
pub(in crate::arena) struct Source {
    pub at: Point,
    pub strength: f32,
    pub reach: f32,
}

impl Source {
    pub fn felt_at(&self, point: Point) -> f32 {
        let offset = point - self.at;
        let squared = offset.dot(offset);
        if squared < self.reach * self.reach { self.strength * (1.0 - squared.sqrt() / self.reach) } else { 0.0 }
    }
}

pub(super) struct Belief<'a> {
    pub view: View<'a>,
    pub sources: Vec<Source>,
    /// The tiles of the solid things that it remembers, in order.
    pub blocked: Vec<Tile>,
}

impl<'a> View<'a> {
    /// Fields are derived from sightings whenever they are needed, so they add nothing to the state.
    pub(in crate::arena) fn sources(self) -> impl Iterator<Item = Source> {
        self.breed().fields.iter().flat_map(move |(kind, field)| {
            let sightings = self.knowledge.sightings.iter().filter(move |seen| seen.figure.is(*kind, self.me()));
            sightings.filter_map(move |seen| {
                let age = self.now.saturating_sub(seen.tick) as f32 * TICK_SECONDS;
                let left = if age == 0.0 { 1.0 } else { 1.0 - age / field.fade as f32 };
                let strength = field.strength as f32 * left * if field.attracts { -1.0 } else { 1.0 };
                (left > 0.0).then_some(Source { at: seen.figure.at, strength, reach: field.reach as f32 })
            })
        })
    }

    pub(super) fn belief(self) -> Belief<'a> {
        let mut blocked = Vec::new();
        if self.stage.breeds.iter().any(|breed| breed.character.solid) {
            let solid = self.knowledge.sightings.iter().filter(|seen| self.stage.character(seen.figure.kind).solid);
            blocked.extend(solid.filter(|seen| !seen.missing).map(|seen| seen.figure.at.tile()));
            blocked.sort_unstable();
        }
        Belief { view: self, sources: self.sources().collect(), blocked }
    }

    pub(super) fn knows_open(self, tile: Tile) -> bool {
        !self.stage.grid.is_wall(tile) && self.knowledge.has_seen(tile)
    }

    pub(super) fn borders_unknown(self, tile: Tile) -> bool {
        beside(tile).any(|next| self.stage.grid.index(next).is_some() && !self.knowledge.has_seen(next))
    }
}

impl Belief<'_> {
    /// Lets a path end at a solid thing.
    pub fn opening(&self, is_goal: impl Fn(Tile) -> bool) -> Self {
        let blocked = self.blocked.iter().copied().filter(|&tile| !is_goal(tile)).collect();
        Self { view: self.view, sources: self.sources.clone(), blocked }
    }
}

impl Terrain for Belief<'_> {
    fn grid(&self) -> &Grid {
        &self.view.stage.grid
    }

    #[inline]
    fn is_open(&self, tile: Tile) -> bool {
        self.view.knows_open(tile) && self.blocked.binary_search(&tile).is_err()
    }

    #[inline]
    fn cost(&self, tile: Tile) -> u32 {
        let ground = u32::from(self.grid().cost(tile)) * PLAIN;
        if self.sources.is_empty() {
            return ground;
        }
        let field: f32 = self.sources.iter().map(|source| source.felt_at(Point::centre_of(tile))).sum();
        (ground as f32 * (1.0 + field).clamp(WEIGHTS[0], WEIGHTS[1])) as u32
    }

    fn least_cost(&self) -> u32 {
        let attracted = self.sources.iter().any(|source| source.strength < 0.0);
        if attracted { (PLAIN as f32 * WEIGHTS[0]) as u32 } else { PLAIN }
    }

    fn allows_diagonals(&self) -> bool {
        !self.view.breed().character.no_diagonals
    }
}
