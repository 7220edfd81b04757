//! What a sleeper waits for, and what it costs the game meanwhile.

use std::time::Duration;

use ethogram_core::project::{Behaviour, Range, Trigger, Type, Variable};
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, AgentId, Crowd, Event, Program, Value, Wakefulness};
use ethogram_tests::draw::{
    self, action, condition, machine, on, priority, sequence, set, state, tree, variable, wait,
};
use ethogram_tests::random;

use crate::world::World;

const FRAME: Duration = Duration::from_millis(20);

/// All is reported but `speed` and `look`.
pub fn project(behaviour: Behaviour) -> Project {
    let mut model = random::model();
    model.sensors.iter_mut().for_each(|sensor| sensor.reported = sensor.name != "speed");
    model.actions.iter_mut().for_each(|action| action.reported = action.lasting && action.name != "look");
    let mut project = draw::project(model, vec![behaviour]);
    let hunger = Variable { rate: "0.5".into(), range: Some(Range(0.0, 100.0)), ..variable("hunger", Type::Number) };
    project.variables = vec![hunger, variable("seen", Type::Number)];
    project
}

struct Game {
    program: Program,
    crowd: Crowd<Agent>,
    id: AgentId,
    world: World,
}

impl Game {
    /// No action ends, since the world's frame stands still.
    fn settled(behaviour: Behaviour) -> Self {
        let program = compile(&project(behaviour), None).unwrap();
        let mut crowd = Crowd::new();
        let id = crowd.add(Agent::new(&program, 0));
        let mut game = Self { world: World::new(&program, 1), program, crowd, id };
        game.turns_in(3);
        game
    }

    fn turns_in(&mut self, frames: usize) -> usize {
        let mut turns = 0;
        for _ in 0..frames {
            for turn in self.crowd.tick(FRAME) {
                turn.run(&mut self.world);
                turns += 1;
            }
        }
        turns
    }

    fn wakefulness(&self) -> Option<Wakefulness> {
        self.crowd.waits(self.id).unwrap().wakefulness()
    }
}

#[test]
fn it_knows_the_sensors_events_and_time_that_it_waits_for_now() {
    let first = state("First", vec![]).to("Second", Trigger::None, "power > 500").to("Second", on("alarm"), "");
    let second = state("Second", vec![]).to("First", on("noise"), "ammo > 9");
    let mut game = Game::settled(machine("Main", vec![first.to("Second", Trigger::After("2".into()), ""), second]));
    let [power, ammo] = ["power", "ammo"].map(|name| game.program.sensor(name).unwrap());
    let [alarm, noise] = ["alarm", "noise"].map(|name| Event::new(game.program.event(name).unwrap(), &[]));
    let waits = game.crowd.waits(game.id).unwrap();
    assert!(waits.depends_on(power) && !waits.depends_on(ammo));
    assert!(waits.listens_for(&alarm) && !waits.listens_for(&noise));
    assert_eq!(waits.due_in(), Some(Duration::from_millis(1960)));

    game.crowd.report_change(game.id, ammo);
    game.crowd.send(game.id, noise);
    assert_eq!(game.turns_in(10), 0);
    game.crowd.report_change_to_all(power);
    assert_eq!(game.turns_in(10), 1);
}

#[test]
fn it_sleeps_until_a_rate_or_a_time_reaches_its_threshold() {
    for test in ["hunger >= 30", "30 <= hunger", "time_in(First) >= 59.97"] {
        let first = state("First", vec![]).to("Second", Trigger::None, test);
        let mut game = Game::settled(machine("Main", vec![first, state("Second", vec![]).doing("wave")]));
        assert_eq!(game.turns_in(1497), 0, "{test}");
        assert_eq!(game.crowd.agent(game.id).unwrap().variable("hunger"), Some(Value::Number(15.0)));
        assert!(game.turns_in(1499) <= 3 && game.world.calls.is_empty(), "{test}");
        game.turns_in(1);
        assert_eq!(game.world.calls.len(), 1, "{test}");
    }
}

#[test]
fn it_says_what_keeps_it_awake() {
    let wakefulness = |root| Game::settled(tree("Main", root)).wakefulness();
    assert_eq!(wakefulness(condition("a and power > 500")), None);
    assert_eq!(wakefulness(sequence(vec![wait("", "", "alarm"), action("look")])), None);
    assert_eq!(wakefulness(condition("speed > 500")), Some(Wakefulness::Polling));
    assert_eq!(wakefulness(action("look")), Some(Wakefulness::Polling));
    assert_eq!(wakefulness(condition("hunger * hunger > 50")), Some(Wakefulness::Following));
    assert_eq!(wakefulness(set("seen", "seen + 1")), Some(Wakefulness::Busy));
    assert_eq!(wakefulness(action("wave")), Some(Wakefulness::Busy));
}

#[test]
fn reported_sensors_are_not_polled_while_something_else_keeps_it_awake() {
    let never = "power > 500 or count(others(Calm), `size of`(it) > 500) > 0";
    let mut game = Game::settled(tree("Main", priority(vec![(never, action("wave")), ("", action("look"))])));
    let reads = game.world.reads_of_reported_sensors.get();
    assert_eq!((game.turns_in(50), game.world.reads_of_reported_sensors.get()), (50, reads));
    game.crowd.report_change(game.id, game.program.sensor("power").unwrap());
    assert_eq!((game.turns_in(50), game.world.reads_of_reported_sensors.get()), (50, reads + 1));
}

#[test]
fn the_interpreter_reads_a_sensor_once_until_an_action_starts() {
    let reads = |root| {
        let program = compile(&project(tree("Main", root)), None).unwrap();
        let mut world = World::new(&program, 1);
        Agent::new(&program, 0).tick(20, &[], &mut world);
        world.reads_of_reported_sensors.get()
    };
    let test = || condition("power < 500 and (sees(Calm) or yes) and (sees(Angry) or yes) and count(others(Calm)) < 9");
    assert_eq!(reads(sequence(vec![test(), test(), test()])), 4);
    let wave = action("wave").with(|node| node.forced = Some(true));
    assert_eq!(reads(sequence(vec![test(), wave, test()])), 8);
}

#[test]
fn events_that_nothing_takes_cause_no_reads_in_either_export() {
    use ethogram_runtime::internal::Engine;

    let first = state("First", vec![]).to("Second", Trigger::None, "power > 500 or ammo > 9");
    let second = state("Second", vec![]).to("First", on("noise"), "");
    let main = machine("Main", vec![first.to("Second", on("alarm"), "power < -5"), second]);
    let program = compile(&project(main), None).unwrap();
    let build = ethogram_codegen::compiled::Build::new(std::slice::from_ref(&program)).unwrap();
    let reads = |names: &[&str]| {
        let event = |name: &&str| Event::new(program.event(name).unwrap(), &[]);
        let events = Vec::from_iter(names.iter().map(event));
        let mut worlds = [(); 2].map(|()| World::new(&program, 1));
        Agent::new(&program, 0).tick(FRAME, &events, &mut worlds[0]);
        build.agent(0, 0).unwrap().run_tick(FRAME, &events, &mut worlds[1], &mut ()).unwrap();
        worlds.map(|world| world.reads_of_reported_sensors.get())
    };
    assert_eq!([reads(&[]), reads(&["noise", "noise.loud"].repeat(5))], [[2, 2]; 2]);
    assert_eq!(reads(&["alarm"; 10]), [2, 3], "a transition's condition is tested once");
}
