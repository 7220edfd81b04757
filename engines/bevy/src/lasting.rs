//! Lasting actions as components.

use std::any::TypeId;
use std::collections::HashMap;

use bevy_ecs::prelude::*;
use ethogram_runtime::internal::maths::finite;
use ethogram_runtime::{Handle, Status};

use crate::game::{Call, Outputs, Performer};
use crate::inbox::{Inbox, Notice};
use crate::values::Datum;

/// The run that each action's component stands for.
#[derive(Resource, Default)]
pub(crate) struct Runs(pub HashMap<(Entity, TypeId), Run>);

pub(crate) struct Run {
    pub action: String,
    pub handle: Handle,
    /// Kept for a saved game, from which the component is made again.
    pub arguments: Vec<Datum>,
    pub remove_component: fn(&mut World, Entity),
}

type Make<C> = Box<dyn Fn(&[Datum]) -> Result<C> + Send + Sync>;

pub(crate) struct AsComponent<C> {
    pub action: String,
    pub make: Make<C>,
}

fn key_of<C: Component>(entity: Entity) -> (Entity, TypeId) {
    (entity, TypeId::of::<C>())
}

fn remove_component<C: Component>(world: &mut World, entity: Entity) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.remove::<C>();
    }
}

impl<C: Component> AsComponent<C> {
    fn note_run(&self, world: &mut World, call: Call, arguments: &[Datum]) {
        let run = Run {
            action: self.action.clone(),
            handle: call.handle,
            arguments: arguments.to_vec(),
            remove_component: remove_component::<C>,
        };
        world.resource_mut::<Runs>().0.insert(key_of::<C>(call.entity), run);
    }
}

impl<C: Component> Performer for AsComponent<C> {
    fn start(&mut self, world: &mut World, call: Call, arguments: &[Datum]) -> Result<Status> {
        let component = (self.make)(arguments)?;
        finish::<C>(world, call.entity, false);
        // Such an end is of an earlier run of the same node.
        world.resource_mut::<Inbox>().notices.retain(|notice| {
            !matches!(*notice, Notice::Ended { entity, handle, .. } if entity == call.entity && handle == call.handle)
        });
        if world.entities().contains_spawned(call.entity) {
            self.note_run(world, call, arguments);
            world.entity_mut(call.entity).insert(component);
        }
        Ok(Status::Running)
    }

    fn stop(&mut self, world: &mut World, call: Call) {
        let key = key_of::<C>(call.entity);
        let mut runs = world.resource_mut::<Runs>();
        if runs.0.get(&key).is_some_and(|run| run.handle == call.handle) {
            runs.0.remove(&key);
            remove_component::<C>(world, call.entity);
        }
    }

    /// A component that the game has restored is kept, with whatever progress it holds.
    fn resume(&mut self, world: &mut World, call: Call, arguments: &[Datum]) -> Result {
        let is_missing = !world.get_entity(call.entity)?.contains::<C>();
        let component = is_missing.then(|| (self.make)(arguments)).transpose()?;
        self.note_run(world, call, arguments);
        if let Some(component) = component {
            world.entity_mut(call.entity).insert(component);
        }
        Ok(())
    }
}

pub(crate) fn fail_on_removal<C: Component>(removal: On<Remove<C>>, mut runs: ResMut<Runs>, mut inbox: ResMut<Inbox>) {
    let entity = removal.entity;
    if let Some(Run { handle, .. }) = runs.0.remove(&key_of::<C>(entity)) {
        inbox.notices.push(Notice::Ended { entity, handle, succeeded: false, outputs: Vec::new() });
    }
}

/// An agent holds only finite numbers, and a saved game in JSON can hold no others.
fn made_finite(datum: Datum) -> Datum {
    match datum {
        Datum::Number(number) => Datum::Number(finite(number)),
        Datum::Position(position) => Datum::Position(position.map(finite)),
        other => other,
    }
}

fn finish<C: Component>(world: &mut World, entity: Entity, succeeded: bool) {
    let run = world.get_resource_mut::<Runs>().and_then(|mut runs| runs.0.remove(&key_of::<C>(entity)));
    if let Some(Run { action, handle, .. }) = run {
        let readers = if succeeded { world.resource::<Outputs>().of(&action).to_vec() } else { Vec::new() };
        let outputs = readers.into_iter().map(|(name, read)| (name, made_finite(read(world, Call { entity, handle }))));
        let ended = Notice::Ended { entity, handle, succeeded, outputs: outputs.collect() };
        world.resource_mut::<Inbox>().notices.push(ended);
    }
    remove_component::<C>(world, entity);
}

/// Ends the lasting action whose component is `C`, and removes that. The agent hears of it in its next tick.
pub trait FinishAction {
    /// Ends it as a success, and reads its outputs.
    fn succeed<C: Component>(&mut self) -> &mut Self;

    /// Ends it as a failure.
    fn fail<C: Component>(&mut self) -> &mut Self;
}

impl FinishAction for EntityCommands<'_> {
    fn succeed<C: Component>(&mut self) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| finish::<C>(world, entity, true));
        self
    }

    fn fail<C: Component>(&mut self) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| finish::<C>(world, entity, false));
        self
    }
}
