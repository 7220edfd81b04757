//! What `engines/trace bevy` runs: a game that passes every call of its agent to Ethogram's bench.
//!
//! It is no model for a game. It learns its sensors and actions from the export, so it adds them without types.

mod bench;
mod offer;

use std::path::Path;
use std::time::Duration;

use bevy_app::App;
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use ethogram_bevy::internal::{settle, tell_by_name};
use ethogram_bevy::{Agent, Agents, EthogramPlugin, Export, GameValue, SaveAgents, Team, ThingNumber};
use ethogram_runtime::{Cast, Program, Type};

use self::bench::Bench;

struct Puppet {
    app: App,
    json: String,
    export: Handle<Export>,
    agent: Entity,
}

/// The bench is asked in every tick how an action stands, and a crowd would not ask about one that is reported.
fn with_polled_actions(json: &mut serde_json::Value) {
    match json {
        serde_json::Value::Object(members) => {
            if members.contains_key("lasting") {
                members.remove("reported");
            }
            members.values_mut().for_each(with_polled_actions);
        }
        serde_json::Value::Array(items) => items.iter_mut().for_each(with_polled_actions),
        _ => {}
    }
}

fn read_export(path: impl AsRef<Path>) -> Result<String> {
    let mut json = serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?;
    with_polled_actions(&mut json);
    Ok(json.to_string())
}

fn first_program(json: &str) -> Result<Program> {
    Ok(Cast::from_json(json)?.programs().first().ok_or("The export has no behaviour.")?.clone())
}

impl Puppet {
    fn new(json: String) -> Result<Self> {
        let program = first_program(&json)?;
        let mut app = App::new();
        app.add_plugins(EthogramPlugin::default()).insert_resource(Bench::new(program.clone()));
        let world = app.world_mut();
        offer::add_all(world, &program);
        let export = world.resource_mut::<Assets<Export>>().add(Export::from_json(&json)?);
        let agent = if program.has_team() { bench::entity_for(world, 1) } else { world.spawn_empty().id() };
        world.entity_mut(agent).insert((Agent::new(export.clone(), program.name()).with_seed(0), Team(0)));
        Ok(Self { app, json, export, agent })
    }

    fn with_agents<T>(&mut self, work: impl FnOnce(Agents) -> T) -> Result<T> {
        let world = self.app.world_mut();
        Ok(work(SystemState::<Agents>::new(world).get_mut(world)?))
    }

    fn program(&self) -> Program {
        self.app.world().resource::<Bench>().program.clone()
    }

    fn hear(&mut self, event: &str, sender: &str, fields: &[&str]) -> Result {
        let program = self.program();
        let declared = program.definition().events.get(event.parse::<usize>()?).ok_or("There is no such event.")?;
        let world = self.app.world_mut();
        let sender = GameValue::from_datum(&bench::datum_of(world, Type::Thing, sender)?).flatten();
        let fields = declared.fields.iter().zip(fields).map(|(field, word)| bench::datum_of(world, field.ty, word));
        let fields = fields.collect::<Result<_>>()?;
        tell_by_name(world, self.agent, sender, declared.name.clone(), fields);
        Ok(())
    }

    fn tick(&mut self, elapsed: Duration) -> Result<u8> {
        let program = self.program();
        // The bench does not say which have changed.
        let reported = program.definition().sensors.iter().filter(|sensor| sensor.reported);
        self.with_agents(|mut agents| reported.for_each(|sensor| agents.report_change_to_all(sensor.name.clone())))?;
        self.app.world_mut().resource_mut::<Time>().advance_by(elapsed);
        self.app.update();
        let agent = self.agent;
        match self.with_agents(|agents| agents.status(agent))? {
            Ok(status) => Ok(status as u8),
            Err(error) => Err(format!("{error} {}", self.problems()).into()),
        }
    }

    fn problems(&self) -> String {
        let problems = self.app.world().resource::<Messages<ethogram_bevy::Problem>>();
        Vec::from_iter(problems.get_cursor().read(problems).map(ToString::to_string)).join("\n")
    }

    /// Carries on in a new app, whose entities are others.
    fn save_and_restore(&mut self) -> Result {
        let world = self.app.world_mut();
        let saved = serde_json::to_string(&world.save_agents()?)?;
        let things = Vec::from_iter(world.query::<&ThingNumber>().iter(world).map(|number| number.0));
        let old = std::mem::replace(self, Self::new(self.json.clone())?);
        let world = self.app.world_mut();
        for number in things.into_iter().rev() {
            bench::entity_for(world, number);
        }
        world.restore_agents(&serde_json::from_str(&saved)?, |entity| (entity == old.agent).then_some(self.agent))?;
        Ok(())
    }

    fn reload(&mut self, path: &str) -> Result {
        self.json = read_export(path)?;
        let program = first_program(&self.json)?;
        let world = self.app.world_mut();
        settle(world);
        offer::add_all(world, &program);
        world.resource_mut::<Assets<Export>>().insert(&self.export, Export::from_json(&self.json)?)?;
        settle(world);
        world.resource_mut::<Bench>().program = program;
        Ok(())
    }
}

fn main() -> Result {
    let export = std::env::args_os().nth(1).ok_or("Run this through engines/trace.")?;
    let mut puppet = Puppet::new(read_export(export)?)?;
    while let Some(line) = bench::listen()? {
        let status = match Vec::from_iter(line.split(' '))[..] {
            ["event", event, sender, ref fields @ ..] => {
                puppet.hear(event, sender, fields)?;
                continue;
            }
            ["tick", nanoseconds] => puppet.tick(Duration::from_nanos(nanoseconds.parse()?))?,
            ["save"] => puppet.save_and_restore().map(|()| 0)?,
            ["reload", ref path @ ..] => puppet.reload(&path.join(" ")).map(|()| 0)?,
            _ => return Err(format!("The bench said “{line}”, which makes no sense.").into()),
        };
        println!("@ done {status}");
    }
    Ok(())
}
