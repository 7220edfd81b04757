//! An agent's searches for a way. Proving that there is none takes all the ground that it can reach, so each first
//! asks what is already known: the map's regions, and the enclosure that its last vain search found. Neither changes
//! an answer, so the agent learns nothing from them.

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Thing;

use super::terrain::Belief;
use crate::arena::enclosure::{Believed, Enclosure};
use crate::arena::geometry::beside;
use crate::arena::path::{Pathfinder, Terrain};

impl Belief<'_> {
    /// The cheapest path to a tile, or failing that, to the reachable tile nearest to it. A solid thing may be there.
    pub fn path_towards(&self, goal: Tile, paths: &mut Pathfinder) -> Vec<Tile> {
        let is_shut_out = self.is_shut_out_of(&[goal], paths);
        let enclosure = if is_shut_out { paths.enclosures.remove(&self.owner()) } else { None };
        let is_inside = |tile| enclosure.as_ref().is_none_or(|enclosure| enclosure.contains(tile));
        let might_reach = |tile| is_inside(tile) && self.shares_region_with(tile);
        let path = paths.towards(&self.opening(|tile| tile == goal), self.here(), goal, might_reach);
        paths.enclosures.extend(enclosure.map(|enclosure| (self.owner(), enclosure)));
        // A search for what is far outside may run out of ground as well, and shows nothing new.
        if !is_shut_out {
            self.remember_if_in_vain(paths);
        }
        path
    }

    /// The cheapest path that ends on a tile.
    pub fn path_to(&self, goal: Tile, paths: &mut Pathfinder) -> Option<Vec<Tile>> {
        if !self.view.knows_open(goal) || !self.shares_region_with(goal) || self.is_shut_out_of(&[goal], paths) {
            return None;
        }
        let path = paths.towards(&self.opening(|tile| tile == goal), self.here(), goal, |_| true);
        self.remember_if_in_vain(paths);
        (*path.last().unwrap_or(&self.here()) == goal).then_some(path)
    }

    pub fn can_reach(&self, goal: Tile, paths: &mut Pathfinder) -> bool {
        match self.grid().floor().region(self.here()) {
            Some(region) if self.is_the_bare_map() => self.grid().floor().region(goal) == Some(region),
            _ => self.path_to(goal, paths).is_some(),
        }
    }

    /// The one that is cheapest to walk to. They are in order, and solid things may be on them.
    pub fn nearest_of(&self, goals: &[Tile], paths: &mut Pathfinder) -> Option<Tile> {
        if !goals.iter().any(|&goal| self.shares_region_with(goal)) || self.is_shut_out_of(goals, paths) {
            return None;
        }
        let is_goal = |tile| goals.binary_search(&tile).is_ok();
        let found = paths.nearest(&self.opening(is_goal), self.here(), is_goal);
        self.remember_if_in_vain(paths);
        found
    }

    /// The nearest known tile that borders on an unknown one. The search can be asked for the path to it.
    pub fn frontier(&self, paths: &mut Pathfinder) -> Option<Tile> {
        if self.is_enclosed(paths, |enclosure| !enclosure.borders_unseen()) {
            return None;
        }
        let found = paths.nearest(self, self.here(), |tile| self.view.borders_unknown(tile));
        self.remember_if_in_vain(paths);
        found
    }

    fn owner(&self) -> Thing {
        self.view.me().id
    }

    fn here(&self) -> Tile {
        self.view.me().at.tile()
    }

    fn is_the_bare_map(&self) -> bool {
        self.view.knowledge.seen.is_everything() && self.blocked.is_empty()
    }

    /// A rule about the scenario asks from the middle of the map, which may be a wall between regions.
    fn shares_region_with(&self, tile: Tile) -> bool {
        let floor = self.grid().floor();
        floor.region(self.here()).is_none_or(|region| floor.region(tile) == Some(region))
    }

    fn believed(&self, tile: Tile) -> Believed {
        if self.is_open(tile) {
            Believed::Open
        } else if self.grid().index(tile).is_some() && !self.view.knowledge.has_seen(tile) {
            Believed::Unseen
        } else if self.grid().is_wall(tile) {
            Believed::Wall
        } else {
            Believed::Blocked
        }
    }

    /// False may mean only that it is not known.
    fn is_shut_out_of(&self, goals: &[Tile], paths: &mut Pathfinder) -> bool {
        self.is_enclosed(paths, |enclosure| {
            // A path may end on a solid thing, which is just outside.
            let is_next_door = |goal| self.view.knows_open(goal) && beside(goal).any(|tile| enclosure.contains(tile));
            !goals.iter().any(|&goal| enclosure.contains(goal) || is_next_door(goal))
        })
    }

    /// Whether it stands in an enclosure that passes a test. One that fails as it is is not brought up to date.
    fn is_enclosed(&self, paths: &mut Pathfinder, test: impl Fn(&Enclosure) -> bool) -> bool {
        let Some(enclosure) = paths.enclosures.get_mut(&self.owner()).filter(|it| test(it)) else { return false };
        enclosure.catch_up(self.view.knowledge.seen.count, &self.blocked, |tile| self.believed(tile));
        enclosure.contains(self.here()) && test(enclosure)
    }

    fn remember_if_in_vain(&self, paths: &mut Pathfinder) {
        if paths.ran_out() && !self.is_the_bare_map() && self.view.knows_open(self.here()) {
            let seen = self.view.knowledge.seen.count;
            let enclosure = Enclosure::around(self.here(), seen, &self.blocked, |tile| self.believed(tile));
            paths.enclosures.insert(self.owner(), enclosure);
        }
    }
}

#[cfg(test)]
mod tests;
