//! Intention tables, teams and reading an opponent, mostly on the thesis's own examples as the samples have them.

mod editing;
mod patterns;
mod samples;
mod sharing;
mod tables;
mod teams;

use std::collections::HashMap;

use ethogram_core::project::{Formula, Table};
use ethogram_core::{Project, compile, file};
use ethogram_runtime::internal::table::Mindset;
use ethogram_runtime::{ActionId, Agent, Handle, Host, Program, SensorId, Status, Value};

const XMAN: (&str, &str) = ("xman", "Xman’s mind");
const SQUADS: (&str, &str) = ("squads", "Squad member");
const DUEL: (&str, &str) = ("duel", "Fighter");

/// A sample, with its table as the main behaviour.
fn open((sample, table): (&str, &str)) -> Project {
    let mut project = file::from_text(ethogram_samples::named(sample).unwrap().text).unwrap();
    project.main = Some(table.into());
    project
}

fn table_in(project: &mut Project) -> &mut Table {
    let id = project.main_behaviour().unwrap().id;
    project.behaviour_mut(id).unwrap().table_mut().unwrap()
}

fn changed(sample: (&str, &str), change: impl FnOnce(&mut Table)) -> Project {
    let mut project = open(sample);
    change(table_in(&mut project));
    project
}

fn program(project: &Project) -> Program {
    compile(project, None).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

fn blank() -> Formula {
    Formula::default()
}

/// Answers each sensor by its name, whatever it is asked about. Lasting actions never end.
#[derive(Clone)]
struct Game {
    program: Program,
    sensors: HashMap<&'static str, Value>,
    calls: Vec<String>,
}

impl Game {
    fn note(&mut self, call: &str, action: ActionId) -> Status {
        let action = &self.program.definition().actions[action.index()];
        self.calls.push(format!("{call} {}", action.name));
        if action.lasting { Status::Running } else { Status::Success }
    }
}

impl Host for Game {
    fn sense(&mut self, sensor: SensorId, _: &[Value]) -> Value {
        self.sensors.get(&*self.program.definition().sensors[sensor.index()].name).copied().unwrap_or_default()
    }

    fn start(&mut self, action: ActionId, _: Handle, _: &[Value]) -> Status {
        self.note("start", action)
    }

    fn update(&mut self, action: ActionId, _: Handle) -> Status {
        self.note("update", action)
    }

    fn stop(&mut self, action: ActionId, _: Handle) {
        self.note("stop", action);
    }
}

#[derive(Clone)]
struct Actor {
    agent: Agent,
    game: Game,
}

impl Actor {
    /// The parameters that are named are set to yes.
    fn new(program: &Program, switches: &[&str]) -> Self {
        let mut agent = Agent::new(program, 0);
        assert!(switches.iter().all(|switch| agent.set_variable(switch, true.into())));
        let sensors = HashMap::from([("distance_to", 5.0.into()), ("time_since_seen", 9999.0.into())]);
        Self { agent, game: Game { program: program.clone(), sensors, calls: Vec::new() } }
    }

    fn set(&mut self, sensor: &'static str, value: impl Into<Value>) -> &mut Self {
        self.game.sensors.insert(sensor, value.into());
        self
    }

    /// Answers the goal that it ran.
    fn tick(&mut self, elapsed_ms: u64) -> String {
        self.game.calls.clear();
        self.agent.tick(elapsed_ms, &[], &mut self.game);
        self.name(self.mindset().thought.final_goal())
    }

    fn mindset(&self) -> Mindset {
        self.agent.mindsets()[0].2
    }

    fn name(&self, goal: u32) -> String {
        self.game.program.definition().behaviours[0].goal(goal).map_or("none".into(), |goal| goal.name.clone())
    }
}
