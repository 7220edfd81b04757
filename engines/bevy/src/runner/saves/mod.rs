//! All the agents of a world, in a saved game.

mod restoring;

use std::fmt;

use bevy_ecs::prelude::*;
use ethogram_runtime::{self as runtime, PackedEvent};
use serde::{Deserialize, Serialize};

use super::members::KeptOutput;
use super::{Runner, settle, with_runner};
use crate::AgentError;
use crate::lasting::Runs;
use crate::mind::pack;
use crate::things::Things;
use crate::values::{Datum, entity_bits};

const VERSION: u32 = 1;

/// Every agent and team, with running actions and events on their way. Put it in the game's own save, by serde.
///
/// It survives a patch to the behaviours, and either export can restore it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAgents {
    version: u32,
    crowd: Vec<u8>,
    /// In the crowd's order.
    members: Vec<SavedMember>,
    squads: Vec<SavedSquad>,
    things: Vec<SavedThing>,
    next_thing: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedEntity(#[serde(with = "entity_bits")] Entity);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMember {
    entity: SavedEntity,
    runs: Vec<SavedRun>,
    outputs: Vec<KeptOutput>,
    heard: Vec<PackedEvent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRun {
    action: String,
    handle: u64,
    arguments: Vec<Datum>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSquad {
    team: u64,
    /// The ids of their behaviours.
    tables: Vec<String>,
    /// Any one, by which its export is known.
    member: Option<SavedEntity>,
    coordinator: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedThing {
    number: u64,
    entity: SavedEntity,
    knowers: Vec<SavedEntity>,
}

/// Why saved agents could not be restored. The running ones are left as they were.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RestoreError {
    /// This entity's export has not loaded, or does not fit the game.
    NotReady(Entity),
    /// The save is damaged, is of a later release, or holds a behaviour that an entity's export lacks.
    Refused(runtime::RestoreError),
    /// The agents are in a tick, or the plug-in has not been added.
    InTick,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotReady(entity) => {
                write!(f, "The export of entity {entity} has not loaded, or does not fit the game.")
            }
            Self::Refused(error) => fmt::Display::fmt(error, f),
            Self::InTick => fmt::Display::fmt(&AgentError::InTick, f),
        }
    }
}

impl std::error::Error for RestoreError {}

/// Saves and restores the agents of a `World`.
pub trait SaveAgents {
    /// The agents that have started, as they are now.
    fn save_agents(&mut self) -> Result<SavedAgents, AgentError>;

    /// Puts the saved agents in place of the running ones, and answers what a patch has taken from them.
    ///
    /// First spawn the entities, each character with its [`Agent`](crate::Agent) and any [`Team`](crate::Team). A saved
    /// entity is the one with its [`ThingNumber`](crate::ThingNumber), or else the one that `map` gives. With neither,
    /// it is gone. An agent that the save does not hold begins afresh.
    fn restore_agents(
        &mut self,
        saved: &SavedAgents,
        map: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<String>, RestoreError>;
}

impl SaveAgents for World {
    fn save_agents(&mut self) -> Result<SavedAgents, AgentError> {
        settle(self);
        with_runner(self, |runner, world| runner.save(world)).ok_or(AgentError::InTick)
    }

    fn restore_agents(
        &mut self,
        saved: &SavedAgents,
        mut map: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<String>, RestoreError> {
        with_runner(self, |runner, world| runner.restore(world, saved, &mut map)).unwrap_or(Err(RestoreError::InTick))
    }
}

impl Runner {
    fn save(&mut self, world: &mut World) -> SavedAgents {
        self.dismiss_departed(world);
        self.read_notices(world);
        let mut runs = Vec::from_iter(world.resource::<Runs>().0.iter().map(|(&(entity, _), run)| (entity, run)));
        runs.sort_by_key(|&(entity, run)| (entity, run.handle));
        let members =
            self.members.iter().map(|member| {
                let from_first = &runs[runs.partition_point(|&(entity, _)| entity < member.entity)..];
                let own = from_first.iter().take_while(|&&(entity, _)| entity == member.entity).map(|(_, run)| {
                    SavedRun { action: run.action.clone(), handle: run.handle.0, arguments: run.arguments.clone() }
                });
                SavedMember {
                    entity: SavedEntity(member.entity),
                    runs: own.collect(),
                    outputs: member.outputs.clone(),
                    heard: member.heard.iter().map(|event| pack(&member.program, event)).collect(),
                }
            });
        let squads = self.squads.iter().map(|squad| SavedSquad {
            team: squad.team.0,
            tables: squad.coordinator.programs().iter().map(|it| it.definition().behaviours[0].id.clone()).collect(),
            member: squad.members.values().find_map(|&id| Some(SavedEntity(self.members.get(id)?.entity))),
            coordinator: squad.coordinator.save(),
        });
        let things = world.resource::<Things>();
        let records = things.records.iter().map(|(thing, record)| SavedThing {
            number: thing.0,
            entity: SavedEntity(record.entity),
            knowers: record.knowers.iter().copied().map(SavedEntity).collect(),
        });
        SavedAgents {
            version: VERSION,
            members: members.collect(),
            squads: squads.collect(),
            things: records.collect(),
            next_thing: things.next_number,
            crowd: self.crowd.save(),
        }
    }
}
