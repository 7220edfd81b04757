//! The coordinators of agents whose intention tables team up.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use ethogram_runtime::{AgentId, Coordinator, Thing};

use super::Runner;
use super::bindings::Binding;
use crate::session::Session;
use crate::{Export, Problem, Team};

/// Those of one team who plan together. It outlives them, so that the next wave has its experience.
pub(super) struct Squad {
    pub team: Team,
    pub export: AssetId<Export>,
    pub coordinator: Coordinator,
    pub members: BTreeMap<Thing, AgentId>,
    /// They have yet to be told that their roles are gone.
    leavers: Vec<(Thing, AgentId)>,
    was_full: bool,
}

impl Squad {
    pub fn new(team: Team, export: AssetId<Export>, coordinator: Coordinator) -> Self {
        Self { team, export, coordinator, members: BTreeMap::new(), leavers: Vec::new(), was_full: false }
    }
}

impl Runner {
    pub(super) fn join_squad(&mut self, entity: Entity) {
        let Some(member) = self.members.of_mut(entity) else { return };
        let Some(team) = member.team.filter(|_| member.program.has_team()) else { return };
        let export = member.binding.export;
        let place = self.squads.iter().position(|squad| {
            squad.team == team && squad.export == export && squad.coordinator.programs().contains(&member.program)
        });
        member.squad = place.or_else(|| {
            let coordinator = member.binding.cast.team(member.program.name())?.with_seed(team.0);
            self.squads.push(Squad::new(team, export, coordinator));
            Some(self.squads.len() - 1)
        });
        if let Some(place) = member.squad {
            self.squads[place].members.insert(member.thing, member.id);
        }
    }

    pub(super) fn leave_squad(&mut self, entity: Entity) {
        let Some(member) = self.members.of_mut(entity) else { return };
        let Some(squad) = member.squad.take().map(|place| &mut self.squads[place]) else { return };
        member.heard.clear();
        squad.members.remove(&member.thing);
        squad.leavers.push((member.thing, member.id));
        if let Some(mind) = self.crowd.agent(member.id) {
            squad.coordinator.see_off(member.thing, &mind.interpreted());
        }
    }

    /// A table may have gained or lost its team, or team up with others now, so every member joins anew.
    pub(super) fn reload_squads(&mut self, binding: &Binding) {
        for squad in self.squads.iter_mut().filter(|squad| squad.export == binding.export) {
            squad.members.clear();
            let saved = squad.coordinator.save();
            let mut tables = squad.coordinator.programs().iter().filter_map(|old| binding.cast.successor_of(old));
            if let Some(coordinator) = tables.find_map(|table| binding.cast.restore_team(table.name(), &saved).ok()) {
                squad.coordinator = coordinator;
            }
        }
        let mut entities = Vec::new();
        for member in self.members.iter_mut().filter(|member| member.binding.export == binding.export) {
            member.squad = None;
            entities.push(member.entity);
        }
        entities.into_iter().for_each(|entity| self.join_squad(entity));
    }

    /// Has each squad plan, and gives its members their orders for this tick.
    pub(super) fn confer(&mut self, world: &mut World, elapsed: Duration) {
        for squad in &mut self.squads {
            let mut left_out = None;
            for (&thing, &id) in &squad.members {
                let Some((member, mind)) = self.members.get_mut(id).zip(self.crowd.agent_mut(id)) else { continue };
                let heard = std::mem::take(&mut member.heard);
                let session = &mut Session { world, game: &mut self.game, member };
                if !mind.edit(|agent| squad.coordinator.consult(thing, agent, &heard, session)) {
                    left_out = Some(member.entity);
                }
            }
            if left_out.is_some() && !squad.was_full {
                world.write_message(Problem::new(left_out, "Its team is full, so it plans alone."));
            }
            squad.was_full = left_out.is_some();
            squad.coordinator.revise(elapsed);
        }
        // Leavers first, since one may have joined another squad.
        let leavers = self
            .squads
            .iter_mut()
            .enumerate()
            .flat_map(|(place, squad)| squad.leavers.drain(..).map(move |(thing, id)| (place, thing, id)));
        let leavers = Vec::from_iter(leavers);
        let members = self
            .squads
            .iter()
            .enumerate()
            .flat_map(|(place, squad)| squad.members.iter().map(move |(&thing, &id)| (place, thing, id)));
        for (place, thing, id) in leavers.into_iter().chain(members) {
            if let Some(mind) = self.crowd.agent_mut(id) {
                mind.edit(|agent| self.squads[place].coordinator.instruct(thing, agent));
            }
        }
    }
}
