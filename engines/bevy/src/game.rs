//! What the game offers, with its types erased.

#![allow(missing_docs, reason = "internal")]

use std::collections::HashMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::BoxedSystem;
use ethogram_runtime::{ActionId, Handle, Offer, Position, SensorId, Status, Type};

use crate::Audience;
use crate::runner::{RunnerSlot, with_runner};
use crate::values::Datum;

/// One run of an action.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub entity: Entity,
    pub handle: Handle,
}

/// Carries out one action.
pub trait Performer: Send + Sync + 'static {
    fn start(&mut self, world: &mut World, call: Call, arguments: &[Datum]) -> Result<Status>;

    fn update(&mut self, _: &mut World, _: Call) -> Status {
        Status::Running
    }

    fn stop(&mut self, _: &mut World, _: Call) {}

    /// Takes up a run that a saved game holds.
    fn resume(&mut self, _: &mut World, _: Call, _arguments: &[Datum]) -> Result {
        Ok(())
    }
}

type Sensor = Box<dyn FnMut(&mut World, Entity, &[Datum]) -> Result<Datum> + Send + Sync>;
type OutputReader = Arc<dyn Fn(&mut World, Call) -> Datum + Send + Sync>;
type Locator = Box<dyn Fn(&World, Entity) -> Option<Position> + Send + Sync>;
/// Shows the game an event that an agent has sent.
pub(crate) type Announcer = fn(&mut World, Entity, Audience, &[Datum]);

#[derive(Default)]
pub struct Declarations {
    pub(crate) offer: Offer,
    choices: HashMap<String, Type>,
}

impl Declarations {
    pub fn choice(&mut self, name: &str, options: &[&str]) -> Type {
        *self.choices.entry(name.into()).or_insert_with(|| self.offer.choice(name, options))
    }
}

/// Its lists are in the order of the offer's ids.
#[derive(Default)]
pub struct Game {
    pub declarations: Declarations,
    pub(crate) sensors: Vec<Sensor>,
    pub(crate) sensor_ids: HashMap<String, SensorId>,
    pub(crate) actions: Vec<Box<dyn Performer>>,
    pub(crate) action_ids: HashMap<String, ActionId>,
    pub(crate) events: HashMap<String, Announcer>,
    /// Each reports the changes of one sensor.
    pub(crate) watchers: Vec<BoxedSystem>,
    pub(crate) locator: Option<Locator>,
    /// They keep every export from binding, and are reported with whatever it lacks.
    pub(crate) mistakes: Vec<String>,
}

/// Each action's outputs by name. They stay in the world, since an action can be finished in the middle of a tick.
#[derive(Resource, Default)]
pub(crate) struct Outputs(HashMap<String, Vec<(String, OutputReader)>>);

impl Outputs {
    pub fn of(&self, action: &str) -> &[(String, OutputReader)] {
        self.0.get(action).map_or(&[], Vec::as_slice)
    }
}

/// It works before the plug-in is added too, so that the order of a game's plug-ins does not matter.
pub fn with_game(world: &mut World, change: impl FnOnce(&mut Game, &mut World)) {
    world.init_resource::<RunnerSlot>();
    with_runner(world, |runner, world| change(&mut runner.game, world));
}

impl Game {
    fn is_repeated(&mut self, is_known: bool, kind: &str, name: &str) -> bool {
        self.mistakes.extend(is_known.then(|| format!("The game adds the {kind} “{name}” twice.")));
        is_known
    }

    pub fn add_sensor(
        &mut self,
        name: &str,
        parameters: &[(&str, Type)],
        ty: Type,
        read: impl FnMut(&mut World, Entity, &[Datum]) -> Result<Datum> + Send + Sync + 'static,
    ) {
        if !self.is_repeated(self.sensor_ids.contains_key(name), "sensor", name) {
            self.sensor_ids.insert(name.into(), self.declarations.offer.sensor(name, parameters, ty));
            self.sensors.push(Box::new(read));
        }
    }

    pub fn add_action(&mut self, name: &str, parameters: &[(&str, Type)], lasts: bool, performer: impl Performer) {
        if !self.is_repeated(self.action_ids.contains_key(name), "action", name) {
            let add = if lasts { Offer::lasting_action } else { Offer::instant_action };
            self.action_ids.insert(name.into(), add(&mut self.declarations.offer, name, parameters));
            self.actions.push(Box::new(performer));
        }
    }

    pub fn add_event(&mut self, name: &str, fields: &[(&str, Type)], announcer: Announcer) {
        if !self.is_repeated(self.events.contains_key(name), "event", name) {
            self.declarations.offer.event(name, fields);
            self.events.insert(name.into(), announcer);
        }
    }

    /// Pairs the names that the game gave with the types that it wrote.
    pub(crate) fn parameters<'a>(&mut self, owner: &str, names: &[&'a str], types: Vec<Type>) -> Vec<(&'a str, Type)> {
        if names.len() != types.len() {
            let counts = format!("{} and takes {}", names.len(), types.len());
            self.mistakes.push(format!("The game must name each value of “{owner}”. It names {counts}."));
        }
        names.iter().copied().zip(types).collect()
    }
}

pub fn add_output(
    game: &mut Game,
    world: &mut World,
    action: &str,
    (name, ty): (&str, Type),
    read: impl Fn(&mut World, Call) -> Datum + Send + Sync + 'static,
) {
    let Some(&id) = game.action_ids.get(action) else {
        return game.mistakes.push(format!("The game must add the action “{action}” before its output “{name}”."));
    };
    game.declarations.offer.output(id, name, ty);
    world.get_resource_or_init::<Outputs>().0.entry(action.into()).or_default().push((name.into(), Arc::new(read)));
}
