//! Variants, kinds of character, and the parameters that follow them.

mod drives;
mod editing;
mod experiments;
mod following;
mod kinds;
mod running;
mod spreadsheets;

use std::sync::Arc;

use ethogram_core::Project;
use ethogram_core::project::stage::{Measure, Placement, Property, Tile};
use ethogram_core::project::{Character, Ids, ModelSource, Parameter, Range, Scenario, Type, Variant, Venue};
use ethogram_core::recording::{Edition, Recording};
use ethogram_runtime::{Agent, Thing};
use ethogram_tests::draw::{id, set, tree, variable};

const GUARD: Thing = Thing(1);
const CAPTAIN: Thing = Thing(2);

fn number(name: &str, default: &str) -> Parameter {
    Parameter { default: default.into(), ..Parameter::new(name, Type::Number) }
}

fn variant(name: &str, extends: Option<&str>, values: &[(&str, &str)]) -> Variant {
    let values = values.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
    Variant { extends: extends.map(str::to_owned), values, ..Variant::new(id(name), name) }
}

/// Two run "Watch", which adds its pace to a total in each tick: a guard, and a captain, who is an elite kind of guard.
fn barracks() -> Project {
    let mut ids = Ids::seeded(19);
    let mut watch = tree("Watch", set("total", "total + pace"));
    let pace = Parameter { range: Some(Range(0.0, 2000.0)), unit: "m/s".into(), ..number("pace", "1") };
    watch.parameters = vec![pace, number("nerve", "10")];
    watch.variants = vec![variant("Elite", None, &[("pace", "2")]), variant("Boss", Some("Elite"), &[("nerve", "99")])];

    let mut guard = Character::new(id("Guard"), "Guard");
    guard.behaviour = Some("Watch".into());
    guard.speed = 5.0;
    guard.properties = vec![Property { initial: 50.0, ..Property::new("health") }];
    let mut captain = Character::new(id("Captain"), "Captain");
    captain.kind_of = Some("Guard".into());
    captain.variant = Some("Elite".into());

    let mut yard = Scenario::new(ids.fresh(), "Yard");
    yard.things =
        vec![Placement::new(ids.fresh(), "Guard", Tile(2, 2)), Placement::new(ids.fresh(), "Captain", Tile(5, 2))];
    yard.measures.push(Measure { value: "total(health, Guard)".into(), ..Measure::new("strength") });

    let mut project = Project::new(ModelSource::Arena);
    project.variables.push(variable("total", Type::Number));
    project.behaviours.push(watch);
    project.characters = vec![guard, captain];
    project.scenarios.push(yard);
    project
}

fn edition(project: &Project) -> Edition {
    Edition::new(&Arc::new(project.clone()), Venue::Scenario(project.scenarios[0].id)).unwrap()
}

fn run_for(project: &Project, ticks: u32) -> Recording {
    let mut run = Recording::new(edition(project), 1, Vec::new());
    advance(&mut run, ticks);
    run
}

fn advance(run: &mut Recording, ticks: u32) {
    (0..ticks).for_each(|_| assert!(run.advance()));
}

fn of(agent: &Agent, name: &str) -> f32 {
    agent.variable(name).unwrap().as_number()
}

fn read(run: &Recording, thing: Thing, name: &str) -> f32 {
    of(run.now().agent(thing).unwrap(), name)
}

fn errors(project: &Project) -> Vec<String> {
    ethogram_core::check(project).into_iter().filter(|it| it.is_error()).map(|it| it.message).collect()
}
