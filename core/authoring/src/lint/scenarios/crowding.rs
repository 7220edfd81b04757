//! Spawns that cannot fit their zone, and teams with more members than seats.

use std::collections::{BTreeMap, HashSet};

use ethogram_compiler::finding::Lack;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::offer::ANYWHERE;
use ethogram_model::project::stage::{Effect, Ground, Map, Occasion, Rule, Tile};
use ethogram_model::project::{Formula, Graph, Id, Project, Scenario, find_named};
use ethogram_runtime::internal::limits::MAX_TEAM_MEMBERS;

use super::Actor;

/// A spawn whose count is a plain number.
struct Spawn<'p> {
    actor: Actor<'p>,
    count: usize,
    zone: &'p str,
    /// It is sure to happen before the first tick.
    opens_the_run: bool,
}

pub(super) fn lacks(vocabulary: &Vocabulary<'_>, scenario: &Scenario, cast: &[Actor<'_>]) -> Vec<Lack> {
    let spawns = spawns(vocabulary.project, scenario);
    let mut lacks = short_of_room(scenario, &spawns);
    let placed = cast.iter().filter(|actor| actor.placement.is_some()).map(|&actor| (actor, 1));
    let spawned = spawns.iter().filter(|spawn| spawn.opens_the_run).map(|spawn| (spawn.actor, spawn.count));
    lacks.extend(short_of_seats(vocabulary, placed.chain(spawned)));
    lacks
}

fn plain_count(formula: &Formula) -> Option<usize> {
    match formula.parse().ok()?.kind {
        ExprKind::Whole(whole) => usize::try_from(whole).ok(),
        ExprKind::Number(number) => Some(number as usize),
        _ => None,
    }
}

fn spawns<'p>(project: &'p Project, scenario: &'p Scenario) -> Vec<Spawn<'p>> {
    let spawn = |rule: &Rule, effect: &'p Effect| {
        let Effect::Spawn { character, count, zone } = effect else { return None };
        Some(Spawn {
            actor: Actor { character: find_named(&project.characters, character)?, placement: None },
            count: plain_count(count)?,
            zone,
            opens_the_run: rule.on == Occasion::Start && rule.who.is_empty() && rule.when.is_blank(),
        })
    };
    let of_rule = |rule: &'p Rule| rule.then.iter().filter_map(move |effect| spawn(rule, effect));
    scenario.rules.iter().flat_map(of_rule).collect()
}

fn short_of_room(scenario: &Scenario, spawns: &[Spawn<'_>]) -> Vec<Lack> {
    let opening = scenario.rules.iter().filter(|rule| rule.on == Occasion::Start).flat_map(|rule| &rule.then);
    let may_clear_tiles = { opening }.any(|effect| matches!(effect, Effect::Move { .. } | Effect::Remove { .. }));
    let stood_on: HashSet<Tile> = scenario.things.iter().map(|placement| placement.at).collect();
    let mut filled = Vec::<([Tile; 2], usize)>::new();
    let mut lacks = Vec::new();
    for spawn in spawns {
        let (zone, corners) = match find_named(&scenario.zones, spawn.zone) {
            Some(zone) => (&*zone.name, zone.corners()),
            None if spawn.zone == ANYWHERE => (ANYWHERE, [Tile(0, 0), Tile(i32::MAX, i32::MAX)]),
            None => continue,
        };
        // Later on, whatever stood there may have walked away.
        let knows_who_is_there = spawn.opens_the_run && !may_clear_tiles;
        let inside = filled.iter().filter(|(other, _)| knows_who_is_there && encloses(corners, *other));
        let earlier = inside.map(|(_, count)| count).sum();
        let tiles = open_tiles(&scenario.map, corners).filter(|tile| !(knows_who_is_there && stood_on.contains(tile)));
        let free = tiles.skip(earlier).take(spawn.count).count();
        if knows_who_is_there {
            filled.push((corners, free));
        }
        if free < spawn.count {
            let character = spawn.actor.character.name.clone();
            lacks.push(Lack::Room { character, zone: zone.to_owned(), wanted: spawn.count, free });
        }
    }
    lacks
}

fn encloses([first, last]: [Tile; 2], inner: [Tile; 2]) -> bool {
    inner.iter().all(|Tile(x, y)| (first.0..=last.0).contains(x) && (first.1..=last.1).contains(y))
}

fn open_tiles(map: &Map, [first, last]: [Tile; 2]) -> impl Iterator<Item = Tile> {
    let span = |from: i32, to: i32, side: usize| from.max(0)..=to.min(side.min(Map::MAX_SIDE) as i32 - 1);
    let columns = span(first.0, last.0, map.width());
    let tiles = span(first.1, last.1, map.height()).flat_map(move |y| columns.clone().map(move |x| Tile(x, y)));
    tiles.filter(|&tile| matches!(map.ground(tile), Some(Ground::Cost(_))))
}

/// A team is those of one side who run one table, or tables that team up. With no side, those of one character stand in for one.
fn short_of_seats<'p>(vocabulary: &Vocabulary<'_>, counted: impl Iterator<Item = (Actor<'p>, usize)>) -> Vec<Lack> {
    let mut teams = BTreeMap::<(&str, bool, Id), usize>::new();
    for (actor, count) in counted {
        let Some(behaviour) = actor.behaviour(vocabulary) else { continue };
        let team = match &behaviour.graph {
            Graph::Table(table) => table.team.as_ref(),
            Graph::Tree(_) | Graph::Machine(_) | Graph::Drives(_) => None,
        };
        if let Some(team) = team {
            let has_side = !actor.team().is_empty();
            let name = if has_side { actor.team() } else { &actor.character.name };
            let members = teams.entry((name, has_side, team.alliance.unwrap_or(behaviour.id))).or_default();
            *members = members.saturating_add(count);
        }
    }
    let over = teams.into_iter().filter(|&(_, members)| members > MAX_TEAM_MEMBERS);
    over.map(|((name, ..), members)| Lack::Seats { team: name.to_owned(), members }).collect()
}
