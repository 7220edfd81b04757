//! The game model's events as Bevy's.

use bevy_ecs::prelude::*;

use crate::Values;
use crate::inbox::{Inbox, Notice};
use crate::values::Datum;

/// A type that stands for one of the game model's events.
pub trait AgentEvent: Send + Sync + 'static {
    /// The event's name in the game model.
    const NAME: &'static str;
    /// The names of its fields there, in order.
    const FIELDS: &'static [&'static str];
    /// A tuple of those fields.
    type Fields: Values;

    /// Its fields, for an agent.
    fn fields(&self) -> Self::Fields;

    /// The event that an agent has sent with these fields.
    fn from_fields(fields: Self::Fields) -> Self;
}

/// Trigger this to give an agent an event for its next tick. One that still waits for its export misses it.
#[derive(EntityEvent, Clone, Debug)]
pub struct Tell<E: AgentEvent> {
    entity: Entity,
    sender: Option<Entity>,
    event: E,
}

impl<E: AgentEvent> Tell<E> {
    /// An event for this agent, with no sender.
    pub fn new(agent: Entity, event: E) -> Self {
        Self { entity: agent, sender: None, event }
    }

    /// The same event, from a sender.
    #[must_use]
    pub fn sent_by(self, sender: Entity) -> Self {
        Self { sender: Some(sender), ..self }
    }
}

/// Is triggered after a tick, for each event that an agent has sent. The plug-in has passed it to the other agents.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Sent<E: AgentEvent> {
    /// The sender.
    pub entity: Entity,
    /// Who it is for.
    pub audience: Audience,
    /// The event.
    pub event: E,
}

/// Who an agent has sent an event to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Audience {
    /// Every other agent.
    Everyone,
    /// The others with the sender's [`Team`](crate::Team).
    Team,
    /// One thing, or nobody.
    Thing(Option<Entity>),
    /// Every other agent within this distance of the sender.
    Within(f32),
}

pub(crate) fn pass_on<E: AgentEvent>(tell: On<Tell<E>>, mut inbox: ResMut<Inbox>) {
    let Tell { entity, sender, ref event } = *tell.event();
    inbox.notices.push(Notice::Told { entity, sender, event: E::NAME.into(), fields: event.fields().into_data() });
}

pub(crate) fn announce<E: AgentEvent>(world: &mut World, entity: Entity, audience: Audience, fields: &[Datum]) {
    if let Some(fields) = E::Fields::from_data(fields) {
        world.trigger(Sent { entity, audience, event: E::from_fields(fields) });
    }
}

/// Gives an agent any event, the project's own included.
pub fn tell_by_name(world: &mut World, entity: Entity, sender: Option<Entity>, event: String, fields: Vec<Datum>) {
    world.resource_mut::<Inbox>().notices.push(Notice::Told { entity, sender, event: event.into(), fields });
}

/// Takes the name and the fields of every event that an agent sends, in place of its audience.
#[derive(Resource, Clone, Copy)]
pub struct Interceptor(pub fn(&mut World, &str, &[Datum]));
