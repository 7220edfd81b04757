//! Actions that find a place, and give it as their output.

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Value;

use super::actions::{Actor, DONE, Progress};
use crate::arena::geometry::{Point, first_block};
use crate::arena::note::{Missed, Reason};

impl Actor<'_> {
    pub(super) fn find_cover(&mut self, threat: Value, distance: Value) -> Progress {
        let threat = self.target(threat)?;
        let view = self.view;
        let is_known_wall = |tile| view.stage.grid.is_wall(tile) && view.knowledge.has_seen(tile);
        let mut cover = None;
        self.visit_reachable(distance.as_number(), |tile| {
            cover = first_block(threat, Point::centre_of(tile), is_known_wall).map(|_| tile);
            cover.is_some()
        });
        self.give(cover.ok_or(Reason::NoCover)?)
    }

    pub(super) fn pick_place(&mut self, zone: Value, distance: Value) -> Progress {
        let zone = self.view.stage.zone(zone).ok_or_else(|| self.miss(Missed::Zone, Reason::NoSuchZone))?;
        let here = self.view.me().at.tile();
        let mut tiles = Vec::new();
        self.visit_reachable(distance.as_number(), |tile| {
            tiles.extend((tile != here && zone.contains(tile)).then_some(tile));
            false
        });
        let last = tiles.len().checked_sub(1).ok_or(Reason::NowhereToGo)?;
        let drawn = self.doing.random.between(0, last as u64);
        self.give(tiles[drawn as usize])
    }

    fn give(&mut self, found: Tile) -> Progress {
        self.doing.found = Some(Point::centre_of(found).as_place());
        DONE
    }

    /// Shows the tiles within a distance that it knows a way to, the easiest to reach first, until one is wanted.
    fn visit_reachable(&mut self, distance: f32, mut is_wanted: impl FnMut(Tile) -> bool) {
        let view = self.view;
        let here = view.me().at.tile();
        let is_near = |tile| Point::centre_of(tile).distance(Point::centre_of(here)) <= distance;
        // Twice the square around it leaves room for a way round a wall, and keeps a large map from being searched.
        let side = 2 * distance as usize + 3;
        let mut tiles_left = 2 * side * side;
        self.paths.nearest(&view.belief(), here, |tile| {
            tiles_left = tiles_left.saturating_sub(1);
            (is_near(tile) && view.knows_open(tile) && is_wanted(tile)) || tiles_left == 0
        });
    }
}
