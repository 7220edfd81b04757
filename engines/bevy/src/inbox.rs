//! What the runner has yet to hear. It stays in the world during a tick, so actions and observers can add to it.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use ethogram_runtime::{Audience, Event, Handle, Program};

use crate::values::Datum;

#[derive(Resource, Default)]
pub(crate) struct Inbox {
    /// Entities that have been given an agent.
    pub arrivals: Vec<Entity>,
    pub departures: Vec<Entity>,
    pub notices: Vec<Notice>,
}

pub(crate) enum Notice {
    /// Its team or its level of detail has changed.
    Settings(Entity),
    /// With no entity, it has changed for everyone.
    Changed {
        entity: Option<Entity>,
        sensor: Cow<'static, str>,
    },
    Ended {
        entity: Entity,
        handle: Handle,
        succeeded: bool,
        outputs: Vec<(String, Datum)>,
    },
    Told {
        entity: Entity,
        sender: Option<Entity>,
        event: Cow<'static, str>,
        fields: Vec<Datum>,
    },
    Sent(Box<Sending>),
}

/// An event that an agent addresses to others.
pub(crate) struct Sending {
    pub sender: Entity,
    pub program: Program,
    pub event: Event,
    pub audience: Audience,
}
