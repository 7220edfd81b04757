//! What is worked out once for a whole crowd agrees with going through it thing by thing.

use ethogram_core::arena::{Body, Point};
use ethogram_core::project::stage::{Effect, Ground, Measure, Occasion, Rule, Zone};
use ethogram_tests::draw::action_with;

use super::*;

const CROWD: usize = 120;

/// A and F are spawned in a corner of a map much larger than they fill, and each has one more in its top row.
fn crowd(rules: Vec<Rule>) -> Project {
    let mut project = staged(&["AF"]);
    let scenario = &mut project.scenarios[0];
    scenario.map = Map::from_fn(300, 300, |_| Ground::OPEN);
    scenario.zones.push(Zone { name: "Camp".into(), from: Tile(50, 50), to: Tile(79, 79), ..Zone::default() });
    let count = (CROWD - 1).to_string();
    let spawn =
        |name: &str| Effect::Spawn { character: name.into(), count: count.as_str().into(), zone: "Camp".into() };
    scenario.rules = [Rule::new("", Occasion::Start, vec![spawn("A"), spawn("F")])].into_iter().chain(rules).collect();
    scenario.measures = vec![Measure::new("score")];
    project
}

fn set_power(to: &str) -> Effect {
    Effect::Set { whom: "".into(), property: "power".into(), to: to.into() }
}

fn score(amount: &str) -> Effect {
    Effect::Add { measure: "score".into(), amount: amount.into() }
}

fn bodies<'a>(world: &'a World, name: &str) -> Vec<&'a Body> {
    all(world, name).into_iter().map(|thing| world.body(thing).unwrap()).collect()
}

#[test]
fn counts_and_totals_follow_each_effect() {
    let spawn = Effect::Spawn { character: "F".into(), count: "1".into(), zone: "Camp".into() };
    let remove = Effect::Remove { whom: "".into() };
    for (effect, count, total) in [(set_power("1"), 120.0, 120.0), (spawn, 240.0, 12_000.0), (remove, 0.0, 0.0)] {
        for (asked, before, then) in [("number_of(F)", 120.0, count), ("total(power, F)", 6000.0, total)] {
            let rule = Rule::new("F", Occasion::Start, vec![score(asked), effect.clone(), score(asked)]);
            assert_eq!(start(&crowd(vec![rule])).measures(), [("score", 120.0 * (before + then))], "{effect:?}");
        }
    }
}

#[test]
fn a_rules_nearest_is_the_first_of_the_nearest_after_all_have_moved() {
    let scatter = Effect::Move { whom: "".into(), zone: "Camp".into() };
    let bearing = || set_power("bearing_to(nearest(F)) / 10 + 50");
    let world = start(&crowd(vec![Rule::new("F", Occasion::Start, vec![bearing(), scatter, bearing()])]));
    let food = bodies(&world, "F");
    for me in &food {
        let offsets = food.iter().filter(|other| other != &me).map(|other| other.figure.at - me.figure.at);
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let bearing = (power(&world, me.figure.id) - 50.0) * 10.0;
        assert!(Point::towards(bearing).distance(nearest.unit()) < 0.001, "{me:?}");
    }
    let tiles = std::collections::BTreeSet::from_iter(world.bodies().iter().map(|body| body.figure.at.tile()));
    assert_eq!(tiles.len(), 2 * CROWD);
}

#[test]
fn every_touch_is_found() {
    let sensed = Rule { when: "touching(F)".into(), ..Rule::new("A", Occasion::Holds, vec![set_power("1")]) };
    let mut project = crowd(vec![sensed, Rule::new("A", Occasion::Touches("F".into()), vec![score("1")])]);
    character(&mut project, "F").size = 4.0;
    let world = after(&project, 1);
    let food = bodies(&world, "F");
    let mut pairs = 0;
    for me in bodies(&world, "A") {
        let touched = food.iter().filter(|other| other.figure.at.distance(me.figure.at) <= 2.4).count();
        assert_eq!(power(&world, me.figure.id) == 1.0, touched > 0);
        pairs += touched;
    }
    assert!(pairs > CROWD);
    assert_eq!(world.measures(), [("score", pairs as f64)]);
}

#[test]
fn each_of_many_zones_finds_who_is_in_it() {
    let column = |x: i32| format!("Column{x}");
    let rules = (50..80).map(|x| Rule::new("A", Occasion::Enters(column(x)), vec![set_power(&x.to_string())]));
    let mut project = crowd(rules.collect());
    let zones = (50..80).map(|x| Zone { name: column(x), from: Tile(x, 50), to: Tile(x, 79), ..Zone::default() });
    project.scenarios[0].zones.extend(zones);
    let world = after(&project, 1);
    for body in &bodies(&world, "A")[1..] {
        assert_eq!(power(&world, body.figure.id), body.figure.at.tile().0 as f32);
    }
}

#[test]
fn a_noise_reaches_all_who_are_near_enough() {
    let heard = Rule { when: "hears_noise".into(), ..Rule::new("A", Occasion::Holds, vec![set_power("1")]) };
    let mut project = crowd(vec![heard]);
    behave(&mut project, "A", action_with("stand", &[]));
    behave(&mut project, "F", action_with("make_noise", &[("loudness", "2")]));
    let world = after(&project, 1);
    let makers = bodies(&world, "F");
    let mut hearers = 0;
    for me in bodies(&world, "A") {
        let is_near = makers.iter().any(|maker| maker.figure.at.distance(me.figure.at) <= 2.0);
        assert_eq!(power(&world, me.figure.id) == 1.0, is_near);
        hearers += usize::from(is_near);
    }
    assert!((1..CROWD).contains(&hearers), "{hearers}");
}
