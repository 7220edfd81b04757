//! Outputs as a game gives them: through `Host`, through generated Rust and its adapter, and in a recording.

use ethogram_codegen::to_json;
use ethogram_core::bench::read_game_recording;
use ethogram_core::recording::script_of;
use ethogram_runtime::{ActionId, Handle, Host, Offer, Program, SensorId, Status, Type as Runtime};

use super::*;

#[allow(dead_code, reason = "a game uses only some of what an export offers")]
mod export {
    include!(concat!(env!("OUT_DIR"), "/shelter.rs"));
}

/// It has no method for the output that nothing uses.
#[derive(Default)]
struct Soldier {
    search: Option<export::Handle>,
    went_to: Vec<(Option<export::Thing>, f32)>,
}

impl export::Game for Soldier {
    fn start_find_cover(&mut self, handle: export::Handle) -> export::Status {
        self.search = Some(handle);
        export::Status::Running
    }

    fn update_find_cover(&mut self, _: export::Handle) -> export::Status {
        export::Status::Success
    }

    fn stop_find_cover(&mut self, _: export::Handle) {}

    fn find_cover_spot(&mut self, handle: export::Handle) -> Option<export::Thing> {
        (self.search == Some(handle)).then_some(export::Thing(7))
    }

    fn find_cover_quality(&mut self, _: export::Handle) -> i32 {
        99
    }

    fn start_go_to(&mut self, _: export::Handle, target: Option<export::Thing>, hurry: f32) -> export::Status {
        self.went_to.push((target, hurry));
        export::Status::Running
    }

    fn update_go_to(&mut self, _: export::Handle) -> export::Status {
        export::Status::Running
    }

    fn stop_go_to(&mut self, _: export::Handle) {}
}

#[test]
fn one_typed_game_serves_generated_rust_and_the_json_export() {
    let mut soldier = Soldier::default();
    let mut generated = export::Agent::new(0);
    (0..2).for_each(|_| _ = generated.tick(20, &[], &mut soldier));
    let program = export::load_json(&to_json(&compile(&shelter(), None).unwrap())).unwrap();
    let mut loaded = export::JsonAgent::new(&program, 0);
    (0..2).for_each(|_| _ = loaded.tick(20, &[], &mut soldier));
    assert_eq!(soldier.went_to, [(Some(export::Thing(7)), 10.0); 2]);
}

#[test]
fn an_output_that_the_game_was_not_built_to_give_is_refused_on_loading() {
    let mut project = edited(&shelter(), r#""spot": "found""#, r#""spot": "found", "unwanted": "flag""#);
    project.variables.push(variable("flag", Type::YesNo));
    let error = export::load_json(&to_json(&compile(&project, None).unwrap())).unwrap_err();
    let message = "The game does not offer the “find_cover” output “unwanted”, which the behaviour needs as YesNo.";
    assert_eq!(error.to_string(), message);
}

#[test]
fn a_games_recording_replays_with_its_outputs_and_only_with_them() {
    let project = shelter();
    let program = compile(&project, None).unwrap();
    let mut loaded = export::JsonAgent::new(&export::load_json(&to_json(&program)).unwrap(), 0);
    let mut soldier = Soldier::default();
    let mut bytes = Vec::new();
    loaded.agent.start_recording(&mut |part| bytes.extend(part));
    (0..2).for_each(|_| _ = loaded.tick_recorded(20, &[], &mut soldier, &mut |part| bytes.extend(part)));

    let recorded = read_game_recording(&bytes, &project).unwrap();
    let ticks = Vec::from_iter(recorded.ticks.into_iter().map(|tick| tick.input));
    let edition = Edition::new(&Arc::new(project.clone()), Venue::Bench(project.behaviours[0].id)).unwrap();
    let mut replay = Recording::new(edition, 0, script_of(&program, &ticks));
    (0..2).for_each(|_| assert!(replay.advance()));
    assert_eq!(replay.now().agent(ON_BENCH).unwrap().variable("cover"), Some(Thing(7).into()));

    let changed = edited(&project, r#""quality": "safety", "#, "");
    let refusal = read_game_recording(&bytes, &changed).unwrap_err().to_string();
    assert!(refusal.contains("acts differently from tick 2"), "{refusal}");
}

/// Every action succeeds at once.
#[derive(Default)]
struct Plain {
    outputs: Vec<Value>,
    arguments: Vec<Value>,
}

impl Host for Plain {
    fn sense(&mut self, _: SensorId, _: &[Value]) -> Value {
        Value::Nothing
    }

    fn start(&mut self, _: ActionId, _: Handle, arguments: &[Value]) -> Status {
        self.arguments.extend(arguments);
        Status::Success
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Success
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}

    fn output(&mut self, _: ActionId, _: Handle, index: usize) -> Value {
        self.outputs[index]
    }
}

#[test]
fn an_offer_numbers_outputs_in_its_own_order() {
    let program: Program = compile(&shelter(), None).unwrap();
    let mut offer = Offer::new();
    offer.lasting_action("go_to", &[("target", Runtime::Thing), ("hurry", Runtime::Number)]);
    let find = offer.lasting_action("find_cover", &[]);
    assert_eq!(offer.output(find, "quality", Runtime::Whole), 0);
    let mut wrong = offer.clone();
    assert_eq!(offer.output(find, "spot", Runtime::Thing), 1);
    let mut host = Plain { outputs: vec![Value::Whole(-4), Thing(3).into()], ..Plain::default() };
    Agent::new(&offer.bind(&program).unwrap(), 0).tick(20, &[], &mut host);
    assert_eq!(host.arguments, [Thing(3).into(), Value::Number(0.0)]);

    wrong.output(find, "spot", Runtime::Position);
    let message = "The behaviour needs the “find_cover” output “spot” as Thing, and the game offers it as Position.";
    assert_eq!(wrong.bind(&program).unwrap_err().to_string(), message);
}
