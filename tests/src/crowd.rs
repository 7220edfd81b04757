//! The arena's benchmark: a crowd on a large map that none of it knows.

use ethogram_core::Project;
use ethogram_core::project::stage::{Effect, Ground, Map, Occasion, Rule, Tile};
use ethogram_core::project::{Character, Ids, ModelSource, NodeKind, Scenario};
use ethogram_runtime::internal::Random;

use crate::draw::{above, action, action_with, sequence, tree};

/// That of 1,000 agents on a map of 200 by 200.
const TILES_AN_AGENT: usize = 40;

/// Each agent has the usual field of view. It explores, wanders, and then plans its way back to where it began.
///
/// Past 1,000 agents, the map grows with them.
pub fn crowd(agents: usize) -> Project {
    let side = (agents.max(1000) * TILES_AN_AGENT).isqrt();
    let (mut ids, mut random) = (Ids::seeded(1), Random::seeded(1));
    let map = Map::from_fn(side, side, |Tile(x, y)| {
        let is_room_wall = (x % 20 == 0 && y % 10 > 2) || (y % 20 == 0 && x % 10 > 2);
        match random.between(0, 99) {
            _ if is_room_wall => Ground::Wall,
            0..8 => Ground::Wall,
            8..14 => Ground::Cost(3),
            _ => Ground::OPEN,
        }
    });
    let for_a_time = |seconds: &str, name| {
        let limited = above(action(name), |child| NodeKind::TimeLimit { seconds: seconds.into(), child });
        above(limited, NodeKind::Not)
    };
    let go_home = action_with("move_to", &[("target", "starting_place")]);
    let day =
        sequence(vec![for_a_time("if sees(Walker) then 12 else 16", "explore"), for_a_time("6", "wander"), go_home]);

    let spawn = Effect::Spawn {
        character: "Walker".into(),
        count: agents.to_string().as_str().into(),
        zone: "Anywhere".into(),
    };
    let rules = vec![Rule::new("", Occasion::Start, vec![spawn])];
    let mut project = Project::new(ModelSource::Arena);
    project.behaviours.push(tree("Day", day));
    project.characters.push(Character { behaviour: Some("Day".into()), ..Character::new(ids.fresh(), "Walker") });
    project.scenarios.push(Scenario { map, rules, ..Scenario::new(ids.fresh(), "crowd") });
    project
}
