//! Offers an export's whole game model, and has the bench answer for it.

use std::collections::HashSet;

use bevy_ecs::prelude::*;
use ethogram_bevy::internal::{Call, Datum, Game, Interceptor, Performer, add_output, with_game};
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Program, Status, Type};

use crate::bench::{Bench, ask, datum_of, entity_for, words_of};

/// The kind and the name of all that has been offered, since a reloaded export may list more.
#[derive(Resource, Default)]
struct Offered(HashSet<(&'static str, String)>);

fn is_new(world: &mut World, kind: &'static str, name: &str) -> bool {
    world.get_resource_or_init::<Offered>().0.insert((kind, name.into()))
}

fn offered_type(game: &mut Game, program: &Program, ty: Type) -> Type {
    let Type::Choice(place) = ty else { return ty };
    let choice = &program.definition().choices[place as usize];
    game.declarations.choice(&choice.name, &Vec::from_iter(choice.options.iter().map(String::as_str)))
}

fn offered<'a>(game: &mut Game, program: &Program, parameters: &'a [Parameter]) -> Vec<(&'a str, Type)> {
    parameters.iter().map(|parameter| (&*parameter.name, offered_type(game, program, parameter.ty))).collect()
}

pub fn add_all(world: &mut World, program: &Program) {
    let definition = program.definition();
    world.insert_resource(Interceptor(send));
    with_game(world, |game, world| {
        for sensor in definition.sensors.iter().filter(|sensor| is_new(world, "sensor", &sensor.name)) {
            let parameters = offered(game, program, &sensor.parameters);
            let ty = offered_type(game, program, sensor.ty);
            let name = sensor.name.clone();
            game.add_sensor(&sensor.name, &parameters, ty, move |world, _, arguments| sense(world, &name, arguments));
        }
        for action in &definition.actions {
            if !is_new(world, "action", &action.name) {
                continue;
            }
            let parameters = offered(game, program, &action.parameters);
            game.add_action(&action.name, &parameters, action.lasting, OnBench(action.name.clone()));
            for (place, output) in offered(game, program, &action.outputs).into_iter().enumerate() {
                let on_bench = OnBench(action.name.clone());
                let read = move |world: &mut World, call| on_bench.output(world, call, place).unwrap_or_default();
                add_output(game, world, &action.name, output, read);
            }
        }
        for event in definition.events.iter().filter(|event| !event.own && is_new(world, "event", &event.name)) {
            let fields = offered(game, program, &event.fields);
            game.add_event(&event.name, &fields, |_, _, _, _| {});
        }
    });
}

fn program_of(world: &World) -> Program {
    world.resource::<Bench>().program.clone()
}

fn sense(world: &mut World, name: &str, arguments: &[Datum]) -> Result<Datum> {
    let program = program_of(world);
    let place = program.sensor(name).ok_or("The bench has no such sensor.")?.index();
    let sensor = &program.definition().sensors[place];
    let arguments = words_of(world, &sensor.parameters, arguments);
    if sensor.ty != Type::Things {
        return datum_of(world, sensor.ty, &ask(&format!("sense {place} {arguments}"))?);
    }
    let answer = ask(&format!("list {place} {arguments}"))?;
    let things = answer.split_whitespace().map(|word| Ok(entity_for(world, word.trim_start_matches('h').parse()?)));
    Ok(Datum::Things(things.collect::<Result<_>>()?))
}

fn send(world: &mut World, name: &str, fields: &[Datum]) {
    let program = program_of(world);
    if let Some(place) = program.event(name).map(|event| event.index()) {
        println!("@ send {place} {}", words_of(world, &program.definition().events[place].fields, fields));
    }
}

/// The action with this name.
struct OnBench(String);

fn ask_status(question: &str) -> Result<Status> {
    let statuses = [Status::Running, Status::Success, Status::Failure];
    Ok(*statuses.get(ask(question)?.parse::<usize>()?).ok_or("The bench said what is no status.")?)
}

impl OnBench {
    fn place(&self, world: &World) -> Result<usize> {
        Ok(world.resource::<Bench>().program.action(&self.0).ok_or("The bench has no such action.")?.index())
    }

    fn output(&self, world: &mut World, call: Call, output: usize) -> Result<Datum> {
        let place = self.place(world)?;
        let ty = program_of(world).definition().actions[place].outputs[output].ty;
        datum_of(world, ty, &ask(&format!("output {place} {} {output}", call.handle.0))?)
    }
}

impl Performer for OnBench {
    fn start(&mut self, world: &mut World, call: Call, arguments: &[Datum]) -> Result<Status> {
        let place = self.place(world)?;
        let arguments = words_of(world, &program_of(world).definition().actions[place].parameters, arguments);
        ask_status(&format!("start {place} {} {arguments}", call.handle.0))
    }

    fn update(&mut self, world: &mut World, call: Call) -> Status {
        let status = self.place(world).and_then(|place| ask_status(&format!("update {place} {}", call.handle.0)));
        status.unwrap_or(Status::Failure)
    }

    fn stop(&mut self, world: &mut World, call: Call) {
        if let Ok(place) = self.place(world) {
            println!("@ stop {place} {}", call.handle.0);
        }
    }
}
