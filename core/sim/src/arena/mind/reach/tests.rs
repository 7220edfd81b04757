use std::sync::Arc;

use ethogram_model::project::stage::{Ground, Map, Placement};
use ethogram_model::project::{Character, Ids, ModelSource, Project, Scenario};
use ethogram_runtime::internal::Random;

use super::*;
use crate::arena::geometry::Point;
use crate::arena::mind::{Knowledge, View};
use crate::arena::{Body, Stage, World};

/// One thing on a map, whose knowledge a test writes.
struct Walker {
    stage: Arc<Stage>,
    body: Body,
    knowledge: Knowledge,
    blocked: Vec<Tile>,
}

impl Walker {
    fn new(mut map: Map, knows_layout: bool) -> Self {
        map.paint(Tile(0, 0), Ground::OPEN);
        let mut ids = Ids::seeded(1);
        let mut project = Project::new(ModelSource::Arena);
        project.characters.push(Character::new(ids.fresh(), "Walker"));
        let things = vec![Placement::new(ids.fresh(), "Walker", Tile(0, 0))];
        project.scenarios.push(Scenario { map, things, ..Scenario::new(ids.fresh(), "test") });
        let stage = Stage::new(&project, &project.scenarios[0]).unwrap();
        let body = World::new(&stage, 1).bodies()[0].clone();
        let knowledge = Knowledge::new(stage.grid(), knows_layout);
        Self { stage, body, knowledge, blocked: Vec::new() }
    }

    fn belief(&self) -> Belief<'_> {
        let view = View { stage: &self.stage, now: 0, body: &self.body, knowledge: &self.knowledge, whole: None };
        Belief { blocked: self.blocked.clone(), ..view.belief() }
    }
}

/// Visits all that can be reached, with no shortcut, and takes the first of the nearest tiles.
fn by_a_whole_search(belief: &Belief<'_>, goal: Tile) -> Vec<Tile> {
    Pathfinder::default().towards_without_bound(&belief.opening(|tile| tile == goal), belief.here(), goal)
}

#[test]
fn what_is_remembered_changes_no_answer() {
    let mut random = Random::seeded(1);
    let any_tile = |random: &mut Random| Tile(random.between(0, 10) as i32, random.between(0, 10) as i32);
    let mut reached = [0; 2];
    for round in 0..60 {
        let map = Map::from_fn(10, 10, |_| if random.fraction() < 0.25 { Ground::Wall } else { Ground::OPEN });
        let mut walker = Walker::new(map, round % 2 == 0);
        let paths = &mut Pathfinder::default();
        for _ in 0..100 {
            match random.between(0, 3) {
                0 => walker.body.figure.at = Point::centre_of(any_tile(&mut random)),
                1 => (0..25).for_each(|_| walker.knowledge.seen.insert(any_tile(&mut random))),
                2 => walker.blocked = (0..round % 5 * 3).map(|_| any_tile(&mut random)).collect(),
                _ => {}
            }
            walker.blocked.sort_unstable();
            let belief = walker.belief();
            let here = belief.here();
            let goal = any_tile(&mut random);
            let path = by_a_whole_search(&belief, goal);
            let arrives = belief.view.knows_open(goal) && *path.last().unwrap_or(&here) == goal;
            reached[usize::from(arrives)] += 1;
            assert_eq!(belief.path_towards(goal, paths), path);
            assert_eq!(belief.can_reach(goal, paths), arrives);
            assert_eq!(belief.path_to(goal, paths), arrives.then_some(path));

            let fresh = &mut Pathfinder::default();
            let is_goal = |tile| tile == goal;
            assert_eq!(belief.nearest_of(&[goal], paths), fresh.nearest(&belief.opening(is_goal), here, is_goal));
            assert_eq!(belief.frontier(paths), fresh.nearest(&belief, here, |tile| belief.view.borders_unknown(tile)));
        }
    }
    assert!(reached.iter().all(|&count| count > 1000), "{reached:?}");
}

const VAULT: Tile = Tile(50, 50);
const DOOR: Tile = Tile(49, 50);

/// An open map of 10,000 tiles, with one that has walls all round it but for its door.
fn vault(door: Ground, knows_layout: bool) -> Walker {
    let mut map = Map::from_fn(100, 100, |_| Ground::OPEN);
    map.fill([Tile(49, 49), Tile(51, 51)], Ground::Wall);
    map.paint(VAULT, Ground::OPEN);
    map.paint(DOOR, door);
    Walker::new(map, knows_layout)
}

/// How many tiles are visited by each kind of search for the vault, from every other tile of the diagonal before it.
fn visits_on_the_way(walker: &mut Walker) -> u64 {
    let paths = &mut Pathfinder::default();
    for step in (0..48).step_by(2) {
        walker.body.figure.at = Point::centre_of(Tile(step, step));
        let belief = walker.belief();
        assert!(!belief.can_reach(VAULT, paths) && belief.nearest_of(&[VAULT], paths).is_none());
        assert_eq!(
            belief.path_towards(VAULT, paths).last().map(|end| end.0.abs_diff(50) + end.1.abs_diff(50)),
            Some(2)
        );
    }
    paths.visited
}

#[test]
fn a_sealed_place_costs_at_most_one_search_of_the_map() {
    let walled = visits_on_the_way(&mut vault(Ground::Wall, true));
    assert!(walled < 5000, "{walled}");

    let locked = visits_on_the_way(&mut Walker { blocked: vec![DOOR], ..vault(Ground::OPEN, true) });
    assert!(locked < 15_000, "{locked}");

    let mut stranger = vault(Ground::OPEN, false);
    stranger.stage.grid().area().tiles().filter(|&tile| tile != DOOR).for_each(|it| stranger.knowledge.seen.insert(it));
    let unseen = visits_on_the_way(&mut stranger);
    assert!(unseen < 15_000, "{unseen}");
}

#[test]
fn a_map_that_is_all_explored_is_searched_once() {
    let mut walker = vault(Ground::Wall, false);
    walker.stage.grid().area().tiles().for_each(|tile| walker.knowledge.seen.insert(tile));
    let paths = &mut Pathfinder::default();
    for _ in 0..10 {
        assert_eq!(walker.belief().frontier(paths), None);
    }
    assert_eq!(paths.visited, 100 * 100 - 9);
}
