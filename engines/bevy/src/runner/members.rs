//! Which entity has which agent, and how agents come and go.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use ethogram_runtime::{AgentId, Event, Program, SensorId, Status, Thing};
use serde::{Deserialize, Serialize};

use super::Runner;
use super::bindings::Binding;
use crate::inbox::Inbox;
use crate::mind::Mind;
use crate::session::Session;
use crate::things::Things;
use crate::values::Datum;
use crate::{Agent, PollEvery, Problem, Started, Team};

pub(crate) struct Member {
    pub id: AgentId,
    pub entity: Entity,
    pub thing: Thing,
    pub program: Program,
    pub status: Status,
    pub outputs: Vec<KeptOutput>,
    pub recording: Option<Vec<u8>>,
    pub(super) binding: Arc<Binding>,
    pub(super) is_compiled: bool,
    pub(super) team: Option<Team>,
    /// Its place among the runner's.
    pub(super) squad: Option<usize>,
    /// The events of its coming tick, if its squad is to be told of them.
    pub(super) heard: Vec<Event>,
}

/// What an action found when it last succeeded, until the agent asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeptOutput {
    pub handle: u64,
    pub name: String,
    pub value: Datum,
}

impl Member {
    /// A sensor of the game's, as its agent numbers it.
    pub(super) fn own_id(&self, sensor: SensorId) -> Option<SensorId> {
        if self.is_compiled { self.binding.compiled_sensors.get(&sensor).copied() } else { Some(sensor) }
    }
}

#[derive(Default)]
pub(crate) struct Members {
    /// By the index of each one's id.
    seats: Vec<Option<Member>>,
    ids: EntityHashMap<AgentId>,
}

impl Members {
    pub fn get(&self, id: AgentId) -> Option<&Member> {
        self.seats.get(id.index())?.as_ref().filter(|member| member.id == id)
    }

    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Member> {
        self.seats.get_mut(id.index())?.as_mut().filter(|member| member.id == id)
    }

    pub fn of(&self, entity: Entity) -> Option<&Member> {
        self.get(*self.ids.get(&entity)?)
    }

    pub fn of_mut(&mut self, entity: Entity) -> Option<&mut Member> {
        self.get_mut(*self.ids.get(&entity)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.seats.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.seats.iter_mut().flatten()
    }

    fn insert(&mut self, member: Member) {
        let index = member.id.index();
        self.seats.resize_with(self.seats.len().max(index + 1), || None);
        self.ids.insert(member.entity, member.id);
        self.seats[index] = Some(member);
    }

    fn remove(&mut self, entity: Entity) -> Option<Member> {
        self.seats[self.ids.remove(&entity)?.index()].take()
    }
}

impl Runner {
    pub(super) fn admit_arrivals(&mut self, world: &mut World) {
        let mut candidates = std::mem::take(&mut self.waiting);
        candidates.append(&mut world.resource_mut::<Inbox>().arrivals);
        for entity in candidates {
            let Some(agent) = world.get::<Agent>(entity).filter(|_| self.members.of(entity).is_none()) else {
                continue;
            };
            match self.bindings.of(agent.export.id()) {
                Some(binding) => self.admit(world, entity, agent.clone(), binding.clone()),
                None => self.waiting.push(entity),
            }
        }
    }

    fn admit(&mut self, world: &mut World, entity: Entity, agent: Agent, binding: Arc<Binding>) {
        let thing = world.resource_mut::<Things>().number(entity);
        match binding.cast.agent(&agent.behaviour, &agent.variant, agent.seed.unwrap_or(thing.0)) {
            Ok(agent) => {
                let id = self.crowd.add(binding.mind(agent));
                self.seat(world, id, entity, binding);
                self.triggers.push(Box::new(move |world| world.trigger(Started { entity })));
            }
            Err(error) => {
                world.write_message(Problem::new(Some(entity), error));
                self.refused.push(entity);
            }
        }
    }

    /// Gives an entity an agent that is in the crowd.
    pub(super) fn seat(&mut self, world: &mut World, id: AgentId, entity: Entity, binding: Arc<Binding>) {
        let Some(mind) = self.crowd.agent(id) else { return };
        self.members.insert(Member {
            id,
            entity,
            thing: world.resource_mut::<Things>().number(entity),
            program: mind.program().clone(),
            status: Status::Running,
            outputs: Vec::new(),
            recording: None,
            binding,
            is_compiled: matches!(mind, Mind::Compiled { .. }),
            team: None,
            squad: None,
            heard: Vec::new(),
        });
        self.apply_settings(world, entity);
    }

    pub(super) fn apply_settings(&mut self, world: &World, entity: Entity) {
        let Some(member) = self.members.of_mut(entity) else { return };
        self.crowd.poll_every(member.id, world.get::<PollEvery>(entity).map_or(1, |every| every.0));
        let team = world.get::<Team>(entity).copied();
        if std::mem::replace(&mut member.team, team) != team {
            self.leave_squad(entity);
            self.join_squad(entity);
        }
    }

    pub fn dismiss_departed(&mut self, world: &mut World) {
        // An exit step can remove another agent.
        while !world.resource::<Inbox>().departures.is_empty() {
            for entity in std::mem::take(&mut world.resource_mut::<Inbox>().departures) {
                self.dismiss(world, entity);
            }
        }
    }

    fn dismiss(&mut self, world: &mut World, entity: Entity) {
        let Some(member) = self.members.of(entity) else { return };
        let id = member.id;
        if let Some(mind) = self.crowd.agent_mut(id) {
            mind.edit(|agent| agent.stop(&mut Session { world, game: &mut self.game, member }));
        }
        // While it is still in its team.
        self.deliver_sendings(world);
        self.leave_squad(entity);
        self.members.remove(entity);
        self.crowd.remove(id);
    }

    /// Makes a despawned entity nothing in the variables, lists and drives that hold it.
    pub(super) fn forget_despawned(&mut self, world: &mut World) {
        // Taken out, since the world's entities are read meanwhile.
        let mut things = std::mem::take(&mut *world.resource_mut::<Things>());
        let despawned = things.take_despawned(world.entities());
        *world.resource_mut::<Things>() = things;
        if despawned.is_empty() {
            return;
        }
        let gone = BTreeSet::from_iter(despawned.iter().map(|(thing, _)| thing.0));
        let knowers = despawned.iter().flat_map(|(_, record)| &record.knowers);
        let mut ids = BTreeSet::from_iter(knowers.filter_map(|&knower| Some(self.members.of(knower)?.id)));
        // A team passes things among its members unseen.
        for squad in &mut self.squads {
            squad.coordinator.map_things(|thing| (!gone.contains(&thing.0)).then_some(thing));
            ids.extend(squad.members.values());
        }
        for id in ids {
            // Each is woken, since a sensor that gave the thing now gives nothing.
            if let Some(mind) = self.crowd.agent_mut(id).filter(|mind| mind.holds_any(&gone)) {
                mind.edit(|agent| agent.forget_things(|thing| gone.contains(&thing.0)));
            }
        }
    }
}
