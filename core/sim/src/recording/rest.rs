//! Whether an agent would now sleep in a game's crowd, and what it would wait for or be kept awake by.

use std::collections::BTreeSet;
use std::time::Duration;

use ethogram_compiler::words::{list, spaced};
use ethogram_runtime::internal::definition::{Definition, OTHER_EVENT};
use ethogram_runtime::{ActionId, Handle, Host, RunsIn, SensorId, Status, Thing, Value, Vigil, Wakefulness};

use super::Simulation;

/// It may take a tick to act on the present readings, and another to begin a loop's next round.
const TICKS_TO_SETTLE: usize = 3;
const TICK: Duration = Duration::from_millis(1);

#[derive(Debug, PartialEq)]
pub struct Rest {
    /// There is none if it would sleep.
    pub wakefulness: Option<Wakefulness>,
    /// The sensors and actions that keep it awake, or else those that it waits for, with its events.
    pub names: Vec<String>,
    pub due_in: Option<Duration>,
}

/// Answers as the simulation now does, and lets no action end.
struct Standstill<'a> {
    simulation: &'a Simulation,
    thing: Thing,
    definition: &'a Definition,
    read: BTreeSet<SensorId>,
}

impl Host for Standstill<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.read.insert(sensor);
        self.simulation.sense(self.thing, sensor, arguments)
    }

    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        self.read.insert(sensor);
        self.simulation.list(self.thing, sensor, arguments).into_iter().for_each(each);
    }

    fn start(&mut self, action: ActionId, _: Handle, _: &[Value]) -> Status {
        if self.definition.actions[action.index()].lasting { Status::Running } else { Status::Success }
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Running
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}

impl Simulation {
    /// It is found by ticking a copy of the agent, so it has no effects.
    pub fn rest_of(&self, thing: Thing) -> Option<Rest> {
        let original = self.agent(thing)?;
        let definition = original.program().definition();
        let mut agent = original.clone();
        let mut host = Standstill { simulation: self, thing, definition, read: BTreeSet::new() };
        let mut vigil = Vigil::default();
        for _ in 0..TICKS_TO_SETTLE {
            host.read.clear();
            vigil = Vigil::default();
            agent.tick_vigilant(TICK, &[], &mut host, &vigil);
            if vigil.wakefulness().is_none() {
                break;
            }
        }
        let sleeps = vigil.wakefulness().is_none();
        let sensors = host.read.iter().map(|id| &definition.sensors[id.index()]).map(|it| (&it.name, it.reported));
        let is_running = |name: &String| agent.running_actions().any(|running| running.name == name);
        let actions = definition.actions.iter().filter(|it| is_running(&it.name)).map(|it| (&it.name, it.reported));
        let named = sensors.chain(actions).filter(|&(_, is_reported)| is_reported == sleeps).map(|it| it.0);
        let [_, listened] = vigil.bits();
        let events =
            definition.events.iter().zip(0..).filter(|&(_, place)| sleeps && listened >> (place % 64) & 1 == 1);
        let events = events.map(|it| &it.0.name).filter(|name| *name != OTHER_EVENT);
        Some(Rest {
            wakefulness: vigil.wakefulness(),
            names: named.chain(events).cloned().collect(),
            due_in: vigil.due_in(),
        })
    }
}

impl Rest {
    pub fn sentence(&self) -> String {
        let names = || self.names.iter().map(|name| format!("“{}”", spaced(name)));
        match self.wakefulness {
            None => {
                let time = self.due_in.map(|time| format!("{:.1} s to pass", time.as_secs_f32()));
                match Vec::from_iter(names().chain(time)) {
                    awaited if awaited.is_empty() => "It would sleep, with nothing left to wait for.".into(),
                    awaited => format!("It would sleep, waiting for {}.", awaited.join(" or ")),
                }
            }
            Some(Wakefulness::Polling) => format!(
                "It would stay awake to poll {}. It can sleep once the game model says that the game reports {}.",
                list(names()),
                if self.names.len() == 1 { "that" } else { "those" }
            ),
            Some(Wakefulness::Following) => "It would stay awake to follow a time, or a number that has a rate. \
                It can sleep where that is only compared, as in “hunger is above 70”."
                .into(),
            Some(_) => "It would stay awake, since it does something in every tick. A Wait would let it sleep.".into(),
        }
    }
}
