//! A game that has exported all its behaviours loads a save of its last release, compiled and through the adapter.

mod export {
    include!(concat!(env!("OUT_DIR"), "/patched.rs"));
}

use ethogram_codegen::target::Target;
use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::compile;
use ethogram_runtime::{Cast, Value};

use self::export::{Agent, Game, Handle, JsonAgent, Loss, RestoreError, RunningAction, Status, Thing};
use super::project::{SWARM, release};

/// Writes down the calls.
#[derive(Default)]
struct World(Vec<(&'static str, Handle)>);

impl World {
    fn note(&mut self, call: &'static str, handle: Handle) -> Status {
        self.0.push((call, handle));
        Status::Running
    }
}

impl Game for World {
    fn nearest(&self) -> Option<Thing> {
        None
    }
    fn start_walk(&mut self, handle: Handle) -> Status {
        self.note("start walk", handle)
    }
    fn update_walk(&mut self, handle: Handle) -> Status {
        self.note("update walk", handle)
    }
    fn stop_walk(&mut self, handle: Handle) {
        self.note("stop walk", handle);
    }
    fn start_watch(&mut self, handle: Handle) -> Status {
        self.note("start watch", handle)
    }
    fn update_watch(&mut self, handle: Handle) -> Status {
        self.note("update watch", handle)
    }
    fn stop_watch(&mut self, handle: Handle) {
        self.note("stop watch", handle);
    }
}

/// After one tick of the first release, with the handles of its running actions.
fn old_save(behaviour: &str) -> (Vec<u8>, Vec<Handle>) {
    let program = compile(&release(false), Some(behaviour)).unwrap();
    let mut agent = ethogram_runtime::Agent::new(&program, 0);
    let inputs = parse_script(r#"{"set": {"nearest": 4}}"#, &program).unwrap();
    Tracer::new(&program).tick(&mut agent, &inputs[0]).unwrap();
    (agent.save(), agent.running_actions().map(|action| Handle(action.handle.0)).collect())
}

fn loaded() -> Cast {
    export::load_json(&Target::named("json").unwrap().make_all(&release(true), false).unwrap()).unwrap()
}

const GUARDS_REPORT: [&str; 4] = [
    "“remark” held a value that it can no longer have, so it has its starting value.",
    "A node or state that was running is gone or has moved.",
    "A variable is gone.",
    "The action “watch” will be stopped in the next tick.",
];

fn renumber(thing: Thing) -> Option<Thing> {
    Some(Thing(thing.0 + 100))
}

fn listed<'a>(actions: impl Iterator<Item = RunningAction<'a>>) -> Vec<(&'a str, Handle)> {
    actions.map(|action| (action.name, action.handle)).collect()
}

#[test]
fn the_one_agent_type_reports_renumbers_lists_and_stops() {
    let (saved, handles) = old_save("Guard");
    let mut report = Vec::new();
    let mut agent = Agent::restore_reporting(&saved, &mut |loss| report.push(loss.to_string())).unwrap();
    assert_eq!(agent.behaviour_name(), "Guard");
    assert_eq!(report, GUARDS_REPORT);
    agent.map_things(renumber);
    assert_eq!(agent.enemy(), Some(Thing(104)));
    assert_eq!(listed(agent.running_actions()), [("walk", handles[0])]);

    let mut world = World::default();
    (0..2).for_each(|_| _ = agent.tick(20, &[], &mut world));
    assert_eq!(world.0, [("stop watch", handles[1]), ("update walk", handles[0]), ("update walk", handles[0])]);
}

#[test]
fn the_adapter_does_the_same() {
    let (saved, handles) = old_save("Guard");
    let cast = loaded();
    let mut report = Vec::new();
    let tell = &mut |loss: Loss<'_>| report.push(loss.to_string());
    let mut agent = JsonAgent::restore_reporting(cast.program("Guard").unwrap(), &saved, tell).unwrap();
    assert_eq!(report, GUARDS_REPORT);
    assert_eq!(cast.restore(&saved).as_ref(), Ok(&agent.agent));
    agent.map_things(renumber);
    assert_eq!(listed(agent.running_actions()), [("walk", handles[0])]);

    let mut saved_again = Vec::new();
    agent.save(&mut |bytes| saved_again.extend(bytes));
    assert_eq!(Agent::restore(&saved_again).unwrap().enemy(), Some(Thing(104)));
    let mut world = World::default();
    agent.tick(20, &[], &mut world);
    assert_eq!(world.0, [("stop watch", handles[1]), ("update walk", handles[0])]);
}

#[test]
fn stopping_a_restored_agent_stops_what_is_gone_too() {
    let (saved, handles) = old_save("Guard");
    let mut world = World::default();
    Agent::restore(&saved).unwrap().stop(&mut world);
    JsonAgent::from(loaded().restore(&saved).unwrap()).stop(&mut world);
    assert_eq!(world.0, [("stop watch", handles[1]), ("stop walk", handles[0])].repeat(2));
}

#[test]
fn actions_that_a_generated_agent_has_no_room_for_are_left_to_the_game() {
    let (saved, handles) = old_save("Swarm");
    let mut left = Vec::new();
    let tell = &mut |loss: Loss<'_>| {
        left.extend(if let Loss::UnstoppedAction { handle } = loss { Some(handle) } else { None })
    };
    let mut agent = Agent::restore_reporting(&saved, tell).unwrap();
    let mut world = World::default();
    agent.tick(20, &[], &mut world);
    let stops = handles[3..SWARM].iter().rev().map(|&handle| ("stop watch", handle));
    assert_eq!(world.0, Vec::from_iter(stops.chain([("update watch", handles[0])])));
    assert_eq!(left, [handles[2], handles[1]]);
}

#[test]
fn a_set_parameter_that_loses_its_value_follows_its_variant_again() {
    let program = compile(&release(false), Some("Tuned")).unwrap();
    let mut old = ethogram_runtime::Agent::new(&program, 0);
    assert!(old.set_variable("motto", old.variable("motto").unwrap()));
    assert!(old.set_variable("keen", Value::Whole(5)) && old.set_variable("pace", Value::Whole(7)));
    old.switch_variant("Elite").unwrap();

    let compiled = export::behaviours::tuned::Agent::restore(&old.save()).unwrap();
    assert_eq!((compiled.keen(), compiled.motto(), compiled.pace()), (true, "Charge", 7));
    let cast = loaded();
    let (restored, new) = (cast.restore(&old.save()).unwrap(), cast.agent("Tuned", "Elite", 0).unwrap());
    let wanted = [Some(Value::YesNo(true)), new.variable("motto"), Some(Value::Whole(7))];
    assert_eq!(["keen", "motto", "pace"].map(|name| restored.variable(name)), wanted);
}

#[test]
fn only_damaged_bytes_and_another_behaviours_are_refused() {
    let (saved, _) = old_save("Swarm");
    assert_eq!(export::behaviours::guard::Agent::restore(&saved), Err(RestoreError::Changed));
    assert_eq!(JsonAgent::restore(loaded().program("Guard").unwrap(), &saved).unwrap_err(), RestoreError::Changed);
    for place in (16..saved.len() - 16).step_by(7) {
        let mut damaged = saved.clone();
        damaged[place] ^= 1;
        assert_eq!(Agent::restore(&damaged), Err(RestoreError::Damaged));
    }

    let mut stranger = release(true);
    stranger.behaviours[0].id = ethogram_tests::draw::id("stranger");
    let saved = ethogram_runtime::Agent::new(&compile(&stranger, None).unwrap(), 0).save();
    assert_eq!(Agent::restore(&saved), Err(RestoreError::Changed));
    assert_eq!(loaded().restore(&saved), Err(ethogram_runtime::RestoreError::Changed));
}
