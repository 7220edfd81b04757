//! Putting saved agents in place of the running ones. All that can be refused is done before anything is changed.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use ethogram_runtime::{self as runtime, Crowd, Handle, Sleeper, Thing};

use super::{RestoreError, SavedAgents, SavedEntity, SavedMember, SavedRun, SavedSquad, VERSION};
use crate::game::Call;
use crate::inbox::{Inbox, Notice};
use crate::lasting::Runs;
use crate::mind::{Mind, unpack};
use crate::runner::Runner;
use crate::runner::bindings::Binding;
use crate::runner::members::KeptOutput;
use crate::runner::teams::Squad;
use crate::things::Things;
use crate::values::Datum;
use crate::{Agent, GameValue, Team, ThingNumber};

const DAMAGED: RestoreError = RestoreError::Refused(runtime::RestoreError::Damaged);

/// What has become of the saved entities and their numbers.
struct Translation<'a> {
    things: Things,
    entities: EntityHashMap<Option<Entity>>,
    numbers: BTreeMap<u64, u64>,
    map: &'a mut dyn FnMut(Entity) -> Option<Entity>,
}

impl<'a> Translation<'a> {
    fn new(world: &mut World, saved: &SavedAgents, map: &'a mut dyn FnMut(Entity) -> Option<Entity>) -> Self {
        let mut things = Things::default();
        things.next_number = saved.next_thing;
        let chosen = Vec::from_iter(world.query_filtered::<(Entity, &ThingNumber), Allow<Disabled>>().iter(world));
        for (entity, &ThingNumber(number)) in chosen {
            if !things.records.contains_key(&Thing(number)) {
                things.assign(entity, Thing(number));
            }
        }
        let mut translation = Self { things, entities: EntityHashMap::default(), numbers: BTreeMap::new(), map };
        for thing in &saved.things {
            if let Some(entity) = translation.things.entity_of(Thing(thing.number), world.entities()) {
                translation.entities.insert(thing.entity.0, Some(entity));
            }
            let Some(entity) = translation.entity(world, thing.entity) else { continue };
            if translation.things.thing_of(entity).is_none() {
                translation.things.assign(entity, Thing(thing.number));
            }
            translation.numbers.insert(thing.number, translation.things.number(entity).0);
        }
        for thing in &saved.things {
            let Some(&number) = translation.numbers.get(&thing.number) else { continue };
            for &knower in &thing.knowers {
                if let Some(knower) = translation.entity(world, knower) {
                    translation.things.note_knower(Thing(number), knower);
                }
            }
        }
        translation
    }

    fn entity(&mut self, world: &World, SavedEntity(saved): SavedEntity) -> Option<Entity> {
        let mapped = || (self.map)(saved).filter(|&entity| world.entities().contains_spawned(entity));
        *self.entities.entry(saved).or_insert_with(mapped)
    }

    fn datum(&mut self, world: &World, datum: &Datum) -> Datum {
        match *datum {
            Datum::Thing(saved) => self.entity(world, SavedEntity(saved)).into_datum(),
            ref other => other.clone(),
        }
    }

    fn number(&self, saved: u64) -> Option<u64> {
        self.numbers.get(&saved).copied()
    }
}

/// The entity of a saved agent, and its export. There is none if it is gone.
type Home = Option<(Entity, Arc<Binding>)>;

impl Runner {
    pub(super) fn restore(
        &mut self,
        world: &mut World,
        saved: &SavedAgents,
        map: &mut dyn FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<String>, RestoreError> {
        if saved.version > VERSION {
            return Err(RestoreError::Refused(runtime::RestoreError::Newer));
        }
        self.dismiss_departed(world);
        self.follow_exports(world);
        let mut report = Vec::new();
        let mut translation = Translation::new(world, saved, map);
        let mut homes = self.homes(world, saved, &mut translation)?;
        let mut crowd = restored_crowd(saved, &mut homes, &mut report)?;
        let mut squads = Vec::new();
        for squad in &saved.squads {
            let restored = self.restored_squad(world, squad, &mut translation)?;
            report.extend(restored.is_none().then(|| format!("The tables of team {} are gone.", squad.team)));
            squads.extend(restored);
        }
        let ids = Vec::from_iter(crowd.ids());
        // Renumbering costs an agent its memory of the arguments that its actions began with.
        if saved.things.iter().any(|thing| translation.number(thing.number) != Some(thing.number)) {
            crowd.map_things(|number| translation.number(number));
        }

        self.crowd = crowd;
        self.squads = squads;
        self.waiting.extend(std::mem::take(&mut self.members).iter().map(|member| member.entity));
        // They are about the agents that have just been replaced.
        world.resource_mut::<Inbox>().notices.clear();
        *world.resource_mut::<Things>() = std::mem::take(&mut translation.things);
        let mut runs = Vec::new();
        let kept = homes.into_iter().zip(&saved.members).filter_map(|(home, member)| Some((home?, member)));
        for (id, ((entity, binding), member)) in ids.into_iter().zip(kept) {
            self.seat(world, id, entity, binding);
            self.restore_member(world, entity, member, &mut translation);
            runs.extend(member.runs.iter().map(|run| {
                let arguments = run.arguments.iter().map(|datum| translation.datum(world, datum)).collect();
                (entity, SavedRun { arguments, ..run.clone() })
            }));
        }
        self.resume(world, &runs, &mut report);
        Ok(report)
    }

    fn homes(
        &self,
        world: &World,
        saved: &SavedAgents,
        translation: &mut Translation<'_>,
    ) -> Result<Vec<Home>, RestoreError> {
        let mut taken = HashSet::new();
        let home = |member: &SavedMember| {
            let entity = translation.entity(world, member.entity).filter(|&entity| taken.insert(entity));
            let Some((entity, agent)) = entity.and_then(|it| Some((it, world.get::<Agent>(it)?))) else {
                return Ok(None);
            };
            let binding = self.bindings.of(agent.export.id()).ok_or(RestoreError::NotReady(entity))?;
            Ok(Some((entity, binding.clone())))
        };
        saved.members.iter().map(home).collect()
    }

    fn restored_squad(
        &self,
        world: &World,
        saved: &SavedSquad,
        translation: &mut Translation<'_>,
    ) -> Result<Option<Squad>, RestoreError> {
        let member = saved.member.and_then(|member| world.get::<Agent>(translation.entity(world, member)?));
        let bindings = self.bindings.iter().filter(|it| member.is_none_or(|agent| agent.export.id() == it.export));
        for binding in bindings {
            let mut tables = binding.cast.programs().iter().filter(|program| program.has_team());
            let Some(table) = tables.find(|it| saved.tables.contains(&it.definition().behaviours[0].id)) else {
                continue;
            };
            let restored = binding.cast.restore_team(table.name(), &saved.coordinator);
            let mut coordinator = restored.map_err(RestoreError::Refused)?;
            coordinator.map_things(|thing| translation.number(thing.0).map(Thing));
            return Ok(Some(Squad::new(Team(saved.team), binding.export, coordinator)));
        }
        Ok(None)
    }

    fn restore_member(
        &mut self,
        world: &World,
        entity: Entity,
        saved: &SavedMember,
        translation: &mut Translation<'_>,
    ) {
        let Some(member) = self.members.of_mut(entity) else { return };
        let outputs = saved.outputs.iter();
        member.outputs =
            outputs.map(|it| KeptOutput { value: translation.datum(world, &it.value), ..it.clone() }).collect();
        let heard = saved.heard.iter().filter_map(|event| unpack(&member.program, event));
        member.heard = heard.map(|event| Mind::renumber_event(event, &mut |it| translation.number(it))).collect();
    }

    /// Leaves the entities with the components of just these runs.
    fn resume(&mut self, world: &mut World, runs: &[(Entity, SavedRun)], report: &mut Vec<String>) {
        let arguments = BTreeMap::from_iter(runs.iter().map(|(entity, run)| ((*entity, run.handle), &run.arguments)));
        let mut earlier = Vec::from_iter(std::mem::take(&mut world.resource_mut::<Runs>().0));
        earlier.sort_by_key(|((entity, _), run)| (*entity, run.handle));
        for ((entity, _), run) in earlier {
            if arguments.get(&(entity, run.handle.0)) != Some(&&run.arguments) {
                (run.remove_component)(world, entity);
            }
        }
        for &(entity, ref run) in runs {
            let Some(action) = self.game.action_ids.get(&run.action) else { continue };
            let handle = Handle(run.handle);
            if let Err(error) = self.game.actions[action.index()].resume(world, Call { entity, handle }, &run.arguments)
            {
                report.push(format!("The action “{}” fails. {}", run.action, error.to_string().trim_end()));
                let failed = Notice::Ended { entity, handle, succeeded: false, outputs: Vec::new() };
                world.resource_mut::<Inbox>().notices.push(failed);
            }
        }
    }
}

/// An agent whose behaviour is gone loses its home too.
fn restored_crowd(
    saved: &SavedAgents,
    homes: &mut [Home],
    report: &mut Vec<String>,
) -> Result<Crowd<Mind>, RestoreError> {
    let gone = homes.iter().filter(|home| home.is_none()).count();
    report.extend(
        (gone > 0).then(|| format!("{gone} of the saved agents are left out: no entity with an Agent is theirs.")),
    );
    let mut each_home = homes.iter_mut();
    let crowd = Crowd::restore_some(&saved.crowd, |_, bytes| {
        let home = each_home.next().ok_or(runtime::RestoreError::Damaged)?;
        let Some((entity, binding)) = home else { return Ok(None) };
        match binding.cast.restore_reporting(bytes, &mut |loss| report.push(loss.to_string())) {
            Err(runtime::RestoreError::Changed) => {
                report.push(format!("The behaviour that {entity} was saved with is gone, so it begins afresh."));
                *home = None;
                Ok(None)
            }
            restored => Ok(Some(binding.mind(restored?))),
        }
    });
    let crowd = crowd.map_err(RestoreError::Refused)?;
    if each_home.next().is_none() { Ok(crowd) } else { Err(DAMAGED) }
}
