//! What a game puts on a character.

use bevy_asset::Handle;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::Export;
use crate::inbox::{Inbox, Notice};
use crate::runner::with_runner;

/// Has its entity run a behaviour, from the first frame in which the export is loaded and fits the game.
///
/// Removing or replacing it stops the agent's actions, and runs its exit and clean-up steps.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = note_arrival, on_discard = note_departure)]
pub struct Agent {
    pub(crate) export: Handle<Export>,
    pub(crate) behaviour: String,
    pub(crate) variant: String,
    pub(crate) seed: Option<u64>,
}

impl Agent {
    /// An agent of the behaviour with this name.
    pub fn new(export: Handle<Export>, behaviour: impl Into<String>) -> Self {
        Self { export, behaviour: behaviour.into(), variant: String::new(), seed: None }
    }

    /// Starts it with the values of one of the behaviour's variants. A blank name is no variant.
    #[must_use]
    pub fn with_variant(self, variant: impl Into<String>) -> Self {
        Self { variant: variant.into(), ..self }
    }

    /// Has its random choices follow from this seed, and not from its number as a thing.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

/// Is triggered when an [`Agent`] has been made, before its first tick. This is the time to set its variables.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Started {
    /// The agent.
    pub entity: Entity,
}

/// Agents with the same number hear what one sends to its team. Those whose intention tables team up plan together.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(immutable, on_insert = note_setting, on_remove = note_setting)]
pub struct Team(pub u64);

/// An agent's level of detail: while it is awake, it is ticked once in this many frames.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(immutable, on_insert = note_setting, on_remove = note_setting)]
pub struct PollEvery(pub u16);

fn note_arrival(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut inbox) = world.get_resource_mut::<Inbox>() {
        inbox.arrivals.push(context.entity);
    }
}

fn note_departure(mut world: DeferredWorld, context: HookContext) {
    let Some(mut inbox) = world.get_resource_mut::<Inbox>() else { return };
    inbox.departures.push(context.entity);
    // At once, so that exit steps still find an entity that the next command despawns.
    world.commands().queue(|world: &mut World| {
        with_runner(world, |runner, world| runner.dismiss_departed(world));
    });
}

fn note_setting(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut inbox) = world.get_resource_mut::<Inbox>() {
        inbox.notices.push(Notice::Settings(context.entity));
    }
}
