//! Checks a scenario's map and what stands on it.

use std::sync::Arc;

use ethogram_compiler::compile::ArenaScope;
use ethogram_model::project::offer::{ANYWHERE, OWN_ROUTE, Offer, ROUTE, ZONE};
use ethogram_model::project::stage::{Ground, Map, Placement, Route, Scenario, Tile};
use ethogram_model::project::{Parameter, Topic, Type, find_named};

use super::scope::Names;
use super::{Preparer, limits};
use crate::arena::geometry::Area;
use crate::arena::grid::Grid;
use crate::arena::stage::{Act, Breed, Role, Stage};

/// Counted from 1, as the editor shows it.
fn at(Tile(x, y): Tile) -> String {
    format!("column {}, row {}", i64::from(x) + 1, i64::from(y) + 1)
}

impl Stage {
    pub(super) fn spawned_kinds(&self) -> Vec<u16> {
        let acts = self.laws.iter().flat_map(|law| &law.then);
        acts.filter_map(|act| if let Act::Spawn { kind, .. } = act { Some(*kind) } else { None }).collect()
    }
}

impl<'a> Preparer<'a> {
    /// A stage with all but its scenario, breeds and wires.
    pub(super) fn scenario(&mut self, scenario: &'a Scenario, breeds: &[Breed]) -> Stage {
        self.part = Some(scenario.id);
        let has_map = self.check_map(&scenario.map);
        scenario.seconds.into_iter().for_each(|seconds| self.within("The length of a run", seconds, limits::SECONDS));
        if let Some(night) = scenario.night {
            self.within("The length of a day", night.after, limits::SECONDS);
            self.within("The length of a night", night.lasts, limits::SECONDS);
        }
        if scenario.things.len() > limits::MAX_THINGS {
            self.error(
                "over-limit",
                format!("More than the limit of {} things are placed.", limits::MAX_THINGS),
                "Remove some.",
            );
        }
        let blank = Map::default();
        let mut stage = Stage {
            scenario: Scenario::new(scenario.id, ""),
            grid: Grid::new(if self.compiles && has_map { &scenario.map } else { &blank }),
            breeds: Vec::new(),
            kinds: self.kinds(),
            zones: self.zones(scenario, has_map),
            routes: self.routes(scenario, has_map),
            cast: Vec::new(),
            cues: Vec::new(),
            laws: Vec::new(),
            measures: Vec::new(),
            sensors: Vec::new(),
            actions: Vec::new(),
            outputs: Vec::new(),
            compiled: Vec::new(),
        };
        for (place, placement) in scenario.things.iter().enumerate() {
            let reported = self.findings.len();
            if has_map {
                self.check_tile(&scenario.map, placement.at, &format!("“{}”", placement.character));
            }
            self.context = format!("For “{}” at {}: ", placement.character, at(placement.at));
            stage.cast.extend(self.role(placement, scenario, breeds));
            self.context.clear();
            self.findings[reported..]
                .iter_mut()
                .filter(|each| each.site.behaviour.is_none())
                .for_each(|each| each.related.push(placement.id));
            stage.cues.extend(placement.script.iter().map(|cue| (cue.clone(), place)));
        }
        stage.cues.sort_by_key(|(cue, _)| cue.0);
        self.rules_and_measures(scenario, &mut stage);
        stage
    }

    fn rules_and_measures(&mut self, scenario: &Scenario, stage: &mut Stage) {
        self.distinct("measure", scenario.measures.iter().map(|measure| (None, &*measure.name)));
        let measures = scenario.measures.iter().map(|measure| measure.name.as_str());
        let scope = ArenaScope::new(self.project, self.offer.clone().for_rules(measures), &[]);
        let names = Names::of(&scope);
        for measure in &scenario.measures {
            if Offer::reserves(&measure.name) && measure.value.0.trim() != measure.name {
                let message =
                    format!("The measure “{}” has the name of a sensor, so rules cannot ask for it.", measure.name);
                self.warn("duplicate-name", vec![Topic::Measure(measure.name.clone())], message, "Rename it.");
            }
            self.context = format!("In the measure “{}”: ", measure.name);
            let wanted = Parameter::new("value", Type::Number);
            stage.measures.push((!measure.value.is_blank()).then(|| self.script(&names, &measure.value, &wanted)));
        }
        stage.laws = self.laws(scenario, &stage.zones, &names);
        self.context.clear();
    }

    fn check_map(&mut self, map: &Map) -> bool {
        let (width, height, most) = (map.width(), map.height(), Map::MAX_SIDE);
        let reported = self.findings.len();
        let unknown = |(y, row): (usize, &Arc<str>)| {
            let x = row.bytes().position(|symbol| Ground::of(symbol).is_none())?;
            Some((Tile(x as i32, y as i32), row[x..].chars().next()?))
        };
        if map.0.iter().all(|row| row.is_empty()) {
            self.error("bad-map", "The map has no tiles.", "Give it a width and a height, or import one.");
        } else if width > most || height > most {
            let message = format!("The map is {width} by {height} tiles, and the limit is {most} by {most}.");
            self.error("over-limit", message, "Make it smaller.");
        } else if let Some((tile, symbol)) = map.0.iter().enumerate().find_map(unknown) {
            let remedy = "Use # for a wall, a full stop for open ground, or 2 to 9 for slow ground.";
            self.error("bad-map", format!("The map has “{}” at {}.", symbol.escape_debug(), at(tile)), remedy);
        } else if let Some(row) = map.0.iter().position(|row| row.len() != width) {
            let message =
                format!("Row {} of the map is {} tiles long, and the first is {width}.", row + 1, map.0[row].len());
            self.error("bad-map", message, "Set the map's width again.");
        } else if map.is_all_wall() {
            self.error("bad-map", "The map is all wall.", "Paint some ground.");
        }
        self.findings.len() == reported
    }

    fn check_tile(&mut self, map: &Map, tile: Tile, what: &str) {
        match map.ground(tile) {
            Some(Ground::Cost(_)) => {}
            Some(Ground::Wall) => {
                self.error(
                    "in-wall",
                    format!("{what} is in a wall, at {}.", at(tile)),
                    "Move it, or paint ground there.",
                );
            }
            None => self.error(
                "off-map",
                format!("{what} is off the map, at {}.", at(tile)),
                "Move it, or make the map larger.",
            ),
        }
    }

    fn zones(&mut self, scenario: &Scenario, has_map: bool) -> Vec<Option<Area>> {
        self.distinct(
            "zone",
            [ANYWHERE].into_iter().chain(scenario.zones.iter().map(|zone| &*zone.name)).map(|name| (None, name)),
        );
        let whole = Area(Tile(0, 0), Tile(scenario.map.width() as i32 - 1, scenario.map.height() as i32 - 1));
        let mut zones = vec![None; self.offer.options(ZONE).len()];
        for zone in &scenario.zones {
            let [first, last] = zone.corners();
            let area = Area(first, last).within(whole);
            if has_map && !area.contains(area.0) {
                self.error(
                    "off-map",
                    format!("The zone “{}” is off the map.", zone.name),
                    "Remove it, or make the map larger.",
                );
            }
            self.offer.option(ZONE, &zone.name).into_iter().for_each(|option| zones[option] = Some(area));
        }
        zones[0] = Some(whole);
        zones
    }

    fn routes(&mut self, scenario: &Scenario, has_map: bool) -> Vec<Option<Route>> {
        let names = [OWN_ROUTE].into_iter().chain(scenario.routes.iter().map(|route| &*route.name));
        self.distinct("route", names.map(|name| (None, name)));
        for route in scenario.routes.iter().filter(|_| has_map) {
            for (point, number) in route.points.iter().zip(1..) {
                self.check_tile(&scenario.map, *point, &format!("Point {number} of the route “{}”", route.name));
            }
        }
        let here = |name: &String| scenario.routes.iter().find(|route| route.name == *name).cloned();
        self.offer.options(ROUTE).iter().map(here).collect()
    }

    fn role(&mut self, placement: &'a Placement, scenario: &Scenario, breeds: &[Breed]) -> Option<Role> {
        let kind = self.character(&placement.character)?;
        let breed = &breeds[usize::from(kind)];
        let behaviour = match &placement.behaviour {
            Some(name) => self.behaviour(name),
            None => breed.character.behaviour.as_deref().and_then(|name| self.project.behaviour_named(name)),
        };
        let mut properties = Arc::clone(&breed.properties);
        for (name, value) in &placement.properties {
            let own = &breed.character.properties;
            match find_named(own, name).and_then(|found| own.iter().position(|each| each.name == found.name)) {
                Some(slot) => {
                    Arc::make_mut(&mut properties)[slot] = value.max(own[slot].range.0).min(own[slot].range.1) as f32
                }
                None => self.warn(
                    "extra-argument",
                    vec![Topic::Character(breed.character.id), Topic::Text(name.clone())],
                    format!("It has no “{name}”, so that value is ignored."),
                    "Remove the value.",
                ),
            }
        }
        let route = placement.route.as_ref().and_then(|name| {
            let found = find_named(&scenario.routes, name).and_then(|route| self.offer.option(ROUTE, &route.name));
            self.found(found, "route", name, scenario.routes.iter().map(|route| &*route.name))
        });
        Some(Role {
            kind,
            team: placement.team.as_deref().map_or(breed.team, |team| self.team(team)),
            program: behaviour.and_then(|behaviour| self.program(&behaviour.name)),
            tuning: behaviour.map(|run| self.placed_tuning(breed.character.id, placement, run)).unwrap_or_default(),
            properties,
            route: route.map(|route| route as u32),
        })
    }
}
