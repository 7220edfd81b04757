//! A small game for trying drives: things with numbers, and a host that writes down what it is asked.

use std::collections::{BTreeMap, HashMap};

use ethogram_core::project::*;
use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::{ActionId, Agent, Fault, Handle, Host, Program, SensorId, Status, Thing, Value};
use serde_json::{Value as Json, json};

use crate::draw::{offered, sensor};

pub fn model() -> GameModel {
    let thing = || vec![Parameter { default: "nothing".into(), ..Parameter::new("it", Type::Thing) }];
    let mut sensors = Vec::from(["weapons", "purses", "packs", "enemies"].map(|name| sensor(name, Type::Things)));
    sensors.extend(["a", "b", "c", "health"].map(|name| sensor(name, Type::Number)));
    sensors.extend(["ready", "done"].map(|name| sensor(name, Type::YesNo)));
    sensors.extend(["range_of", "size_of"].map(|name| Sensor { parameters: thing(), ..sensor(name, Type::Number) }));
    let marks = ["is_carried", "is_machine_gun", "is_rocket_launcher", "is_dead"];
    sensors.extend(marks.map(|name| Sensor { parameters: thing(), ..sensor(name, Type::YesNo) }));
    let lasting = |(name, channels): (&str, &[&str])| Action {
        channels: channels.iter().map(|&channel| channel.into()).collect(),
        ..offered(name, true, thing())
    };
    let table: [(&str, &[&str]); 7] = [
        ("walk", &["legs"]),
        ("run", &["legs"]),
        ("shoot", &["hands"]),
        ("talk", &[]),
        ("use", &[]),
        ("pay", &[]),
        ("think", &[]),
    ];
    let mut actions = Vec::from(table.map(lasting));
    let numbered = [vec![Parameter::new("who", Type::Whole)], thing()].concat();
    actions.extend([offered("work", true, numbered), offered("wave", false, thing())]);
    GameModel { name: "Armoury".into(), sensors, actions, ..GameModel::default() }
}

/// A set of drives as a file holds it. Each part that has no id gets one, and a card's name is its id.
pub fn drives(name: &str, mut drives: Json) -> Behaviour {
    fn fill(json: &mut Json, key: &str, next: &mut u32) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(|item| fill(item, key, next)),
            Json::Object(fields) => {
                *next += 1;
                if let ("drives" | "resources" | "programs", Some(name)) = (key, fields.get("name").cloned()) {
                    fields.entry("id").or_insert(name);
                } else if ["plans", "steps", "rules", "needs", "views", "for_each", "about"].contains(&key) {
                    fields.entry("id").or_insert(format!("part{next}").into());
                }
                fields.iter_mut().for_each(|(key, value)| fill(value, key, next));
            }
            _ => {}
        }
    }
    fill(&mut drives, "", &mut 0);
    serde_json::from_value(json!({ "id": name, "name": name, "is": { "drives": drives } })).unwrap()
}

/// A step that does an action, to the thing that an expression gives.
pub fn step(action: &str, thing: &str) -> Json {
    json!({ "do": { "action": { "name": action, "with": { "it": thing } } } })
}

/// The same, with needs.
pub fn needing(needs: Json, action: &str, thing: &str) -> Json {
    json!({ "needs": needs, "do": step(action, thing)["do"] })
}

/// A drive with one plan.
pub fn drive(name: &str, urgency: &str, steps: &[Json]) -> Json {
    json!({ "name": name, "urgency": urgency, "plans": [{ "steps": steps }] })
}

/// An object with more fields.
pub fn with(mut object: Json, more: Json) -> Json {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub struct Armoury {
    program: Program,
    /// By sensor, and by the thing that it asks about, or 0.
    numbers: HashMap<(String, u64), f32>,
    lists: HashMap<String, Vec<u64>>,
    /// The results with which actions end in the next tick.
    endings: HashMap<String, bool>,
    /// Each as "walk 3", with its handle.
    pub running: BTreeMap<Handle, String>,
    /// This tick's starts, stops and faults.
    pub calls: Vec<String>,
    pub reads: BTreeMap<String, usize>,
}

impl Armoury {
    fn definition(&self) -> &Definition {
        self.program.definition()
    }

    fn answer(&mut self, action: ActionId, handle: Handle) -> Status {
        let action = &self.definition().actions[action.index()];
        let ending = self.endings.get(&action.name).copied().or((!action.lasting).then_some(true));
        ending.inspect(|_| _ = self.running.remove(&handle)).map_or(Status::Running, Status::from)
    }
}

impl Host for Armoury {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let sensor = self.definition().sensors[sensor.index()].clone();
        *self.reads.entry(sensor.name.clone()).or_default() += 1;
        let thing = arguments.first().and_then(|it| it.as_thing()).map_or(0, |thing| thing.0);
        let number = self.numbers.get(&(sensor.name, thing)).copied().unwrap_or(0.0);
        if sensor.ty == ethogram_runtime::Type::YesNo { (number != 0.0).into() } else { number.into() }
    }

    fn list(&mut self, sensor: SensorId, _: &[Value], index: usize) -> Option<Thing> {
        let name = self.definition().sensors[sensor.index()].name.clone();
        *self.reads.entry(name.clone()).or_default() += 1;
        self.lists.get(&name)?.get(index).copied().map(Thing)
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        let mut words = self.definition().actions[action.index()].name.clone();
        for argument in arguments {
            match *argument {
                Value::Thing(thing) => words += &format!(" {}", thing.0),
                Value::Whole(whole) => words += &format!(" {whole}"),
                _ => {}
            }
        }
        self.calls.push(format!("start {words}"));
        assert!(self.running.insert(handle, words).is_none(), "a handle was in use");
        self.answer(action, handle)
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        assert!(self.running.contains_key(&handle), "an action that was not running was updated");
        self.answer(action, handle)
    }

    fn stop(&mut self, _: ActionId, handle: Handle) {
        let words = self.running.remove(&handle).expect("an action that was not running was stopped");
        self.calls.push(format!("stop {words}"));
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.calls.push(fault.to_string());
    }
}

/// An agent and its host.
pub struct Play {
    pub agent: Agent,
    pub host: Armoury,
    pub status: Status,
}

/// The first behaviour is the main one.
pub fn project(behaviours: Vec<Behaviour>) -> Project {
    crate::draw::project(model(), behaviours)
}

pub fn compiled(behaviours: Vec<Behaviour>) -> Program {
    ethogram_core::compile(&project(behaviours), None).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

impl Play {
    pub fn of(behaviours: Vec<Behaviour>) -> Self {
        let (program, (numbers, lists, endings, running, calls, reads)) = (compiled(behaviours), Default::default());
        let (agent, status) = (Agent::new(&program, 0), Status::Running);
        Self { agent, host: Armoury { program, numbers, lists, endings, running, calls, reads }, status }
    }

    pub fn new(set: Json) -> Self {
        Self::of(vec![drives("Main", set)])
    }

    pub fn set(&mut self, sensor: &str, value: f32) -> &mut Self {
        self.mark(sensor, &[(0, value)])
    }

    pub fn mark(&mut self, sensor: &str, values: &[(u64, f32)]) -> &mut Self {
        self.host.numbers.extend(values.iter().map(|&(thing, value)| ((sensor.to_owned(), thing), value)));
        self
    }

    pub fn list(&mut self, sensor: &str, things: &[u64]) -> &mut Self {
        self.host.lists.insert(sensor.into(), things.into());
        self
    }

    pub fn end(&mut self, action: &str, result: bool) -> &mut Self {
        self.host.endings.insert(action.into(), result);
        self
    }

    /// A tenth of a second. It answers the starts and stops, in order.
    pub fn tick(&mut self) -> String {
        self.host.reads.clear();
        self.status = self.agent.tick(100, &[], &mut self.host);
        self.host.endings.clear();
        std::mem::take(&mut self.host.calls).join(", ")
    }

    pub fn reload(&mut self, behaviours: Vec<Behaviour>) -> String {
        let program = compiled(behaviours);
        self.agent.reload(&program, &mut self.host);
        self.host.program = program;
        std::mem::take(&mut self.host.calls).join(", ")
    }
}
