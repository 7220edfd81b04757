//! Entities as things. Each has a number that outlasts a saved game, since random draws follow from it.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entities, EntityHashMap};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ethogram_runtime::Thing;

use crate::Problem;

/// Far above the numbers that a game would choose.
const FIRST_AUTOMATIC_NUMBER: u64 = 1 << 48;

/// Chooses the number by which agents know an entity, and by which a saved game finds it again. Spawn it with this.
///
/// Any other entity is numbered when an agent first meets it, from 2⁴⁸ on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(immutable, on_insert = take_chosen_number)]
pub struct ThingNumber(pub u64);

fn take_chosen_number(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(&ThingNumber(number)) = world.get(entity) else { return };
    let Some(things) = world.get_resource::<Things>() else { return };
    let holder = things.entity_of(Thing(number), world.entities());
    let refusal = match (things.thing_of(entity), holder) {
        (_, Some(holder)) if holder == entity => return,
        (_, Some(holder)) => format!("Entity {holder} has that number."),
        (Some(_), None) => "It is known by another already: give it its number as it is spawned.".into(),
        (None, None) => return world.resource_mut::<Things>().assign(entity, Thing(number)),
    };
    world.write_message(Problem::new(Some(entity), format!("It cannot be thing {number}. {refusal}")));
}

#[derive(Resource)]
pub(crate) struct Things {
    numbers: EntityHashMap<Thing>,
    pub records: BTreeMap<Thing, Record>,
    /// Despawned ones whose numbers have been chosen again, and which agents have yet to forget.
    displaced: Vec<(Thing, Record)>,
    pub next_number: u64,
}

pub(crate) struct Record {
    pub entity: Entity,
    /// The agents that may remember it. Only these are woken when it is despawned.
    pub knowers: BTreeSet<Entity>,
    knowers_when_pruned: usize,
}

impl Default for Things {
    fn default() -> Self {
        Self {
            numbers: EntityHashMap::default(),
            records: BTreeMap::new(),
            displaced: Vec::new(),
            next_number: FIRST_AUTOMATIC_NUMBER,
        }
    }
}

impl Things {
    /// There is none once it is despawned.
    pub fn entity_of(&self, thing: Thing, entities: &Entities) -> Option<Entity> {
        self.records.get(&thing).map(|record| record.entity).filter(|&entity| entities.contains_spawned(entity))
    }

    pub fn thing_of(&self, entity: Entity) -> Option<Thing> {
        self.numbers.get(&entity).copied()
    }

    pub fn assign(&mut self, entity: Entity, thing: Thing) {
        self.numbers.insert(entity, thing);
        let record = Record { entity, knowers: BTreeSet::new(), knowers_when_pruned: 0 };
        if let Some(earlier) = self.records.insert(thing, record) {
            self.numbers.remove(&earlier.entity);
            self.displaced.push((thing, earlier));
        }
    }

    /// Numbers it if it has no number.
    pub fn number(&mut self, entity: Entity) -> Thing {
        self.thing_of(entity).unwrap_or_else(|| {
            while self.records.contains_key(&Thing(self.next_number)) {
                self.next_number = self.next_number.wrapping_add(1);
            }
            let thing = Thing(self.next_number);
            self.next_number = self.next_number.wrapping_add(1);
            self.assign(entity, thing);
            thing
        })
    }

    /// Its number, for an agent that may then remember it.
    pub fn show(&mut self, entity: Entity, knower: Entity) -> Thing {
        let thing = self.number(entity);
        self.note_knower(thing, knower);
        thing
    }

    pub fn note_knower(&mut self, thing: Thing, knower: Entity) {
        if let Some(record) = self.records.get_mut(&thing) {
            record.knowers.insert(knower);
        }
    }

    /// Takes out those that have been despawned. Bevy tells of a despawn only through a component, and to add one in
    /// the middle of a tick would reorder the game's queries.
    pub fn take_despawned(&mut self, entities: &Entities) -> Vec<(Thing, Record)> {
        let is_despawned = |_: &Thing, record: &mut Record| {
            if record.knowers.len() > 2 * record.knowers_when_pruned {
                record.knowers.retain(|&knower| entities.contains_spawned(knower));
                record.knowers_when_pruned = record.knowers.len();
            }
            !entities.contains_spawned(record.entity)
        };
        let mut despawned = std::mem::take(&mut self.displaced);
        despawned.extend(self.records.extract_if(.., is_despawned));
        for (_, record) in &despawned {
            self.numbers.remove(&record.entity);
        }
        despawned
    }
}

/// The thing that an agent is to know an entity as. A despawned one is nothing.
pub(crate) fn show(world: &mut World, entity: Entity, knower: Entity) -> Option<Thing> {
    world.entities().contains_spawned(entity).then(|| world.resource_mut::<Things>().show(entity, knower))
}

pub(crate) fn entity_of(world: &World, thing: Thing) -> Option<Entity> {
    world.resource::<Things>().entity_of(thing, world.entities())
}
