//! Recording, asking why, tests without code and experiments.

mod between_ticks;
mod games;
mod recording;
mod rewording;
mod sharing;
mod testing;
mod verdicts;
mod why;
mod why_settings;

use std::sync::Arc;

use ethogram_core::Project;
use ethogram_core::bench::{TickInput, Tracer};
use ethogram_core::project::*;
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_core::words::Words;
use ethogram_runtime::{Agent, Program};
use ethogram_tests::draw::*;
use serde_json::Value as Json;

fn sample(name: &str) -> Project {
    ethogram_core::file::from_text(ethogram_samples::named(name).unwrap().text).unwrap()
}

fn arena_edition(project: &Project) -> Edition {
    Edition::new(&Arc::new(project.clone()), Venue::Scenario(project.scenarios[0].id)).unwrap()
}

fn bench_edition(project: &Project) -> Edition {
    Edition::new(&Arc::new(project.clone()), Venue::Bench(project.main_behaviour().unwrap().id)).unwrap()
}

fn run(recording: &mut Recording, ticks: u32) {
    (0..ticks).for_each(|_| assert!(recording.advance()));
}

fn sense(recording: &mut Recording, sensor: &str, value: impl Into<Json>) {
    recording.give(ON_BENCH, Given::Sensor(sensor.into(), value.into())).unwrap();
}

/// The behaviour and the part with this name.
fn part(project: &Project, name: &str) -> (Id, Id) {
    let named = |behaviour: &Behaviour| {
        let mut parts = ethogram_core::testing::coverable(project).into_iter();
        parts.find(|it| it.0 == behaviour.id && Words::plain().part(behaviour, it.1).as_deref() == Some(name))
    };
    project.behaviours.iter().find_map(named).unwrap_or_else(|| panic!("nothing is called {name}"))
}

fn fact(project: &Project, name: &str, does: Does) -> Fact {
    let (behaviour, part) = part(project, name);
    Fact::Part(PartFact { behaviour, part, does })
}

fn game(behaviours: Vec<Behaviour>) -> Project {
    let sensors = vec![sensor("power", Type::Number), sensor("danger", Type::YesNo)];
    let actions = ["Flee", "Chase", "Rest"].map(|name| offered(name, true, Vec::new())).into();
    let events = vec![Event { name: "alarm".into(), ..Event::default() }];
    project(GameModel { name: "Game".into(), sensors, actions, events, ..GameModel::default() }, behaviours)
}

/// It flees from danger, chases while power is above 70, and otherwise rests.
fn hunter() -> Project {
    let rows = vec![("danger", action("Flee")), ("power > 70", action("Chase")), ("", action("Rest"))];
    game(vec![tree("Hunter", priority(rows))])
}

/// The project with one piece of its file's text replaced.
fn edited(project: &Project, old: &str, new: &str) -> Project {
    let text = ethogram_core::file::to_text(project);
    assert!(text.contains(old), "{old} is not in the project");
    ethogram_core::file::from_text(&text.replace(old, new)).unwrap()
}

/// A machine that loops takes a thousand transitions in each tick, and is then cut off wherever it is.
fn loops(program: &Program, script: &[TickInput]) -> bool {
    let (mut tracer, mut agent) = (Tracer::new(program), Agent::new(program, 0));
    script
        .iter()
        .any(|input| tracer.tick(&mut agent, input).is_ok_and(|it| it.fault.is_some_and(|it| it.contains("looping"))))
}
