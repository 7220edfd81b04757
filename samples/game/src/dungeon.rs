//! The game as a whole: it is begun, played frame by frame, saved and loaded.

use std::time::Duration;

use bevy_app::{App, Update};
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use ethogram_bevy::{
    Agent, AgentError, Agents, EthogramPlugin, Export, Position, Problem, SaveAgents, SavedAgents, Started, ThingNumber,
};
use serde::{Deserialize, Serialize};

use crate::hero::{Hero, adventure};
use crate::monster::{self, FULL_HEALTH, GoTo, Health, Lair, MonsterSystems, Place, Rest, Shouts};

/// How long a frame lasts when the game does not run in real time.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 24);

/// Each one's name, behaviour, variant and lair.
const MONSTERS: [(&str, &str, &str, Position); 4] = [
    ("Goblin 1", "Goblin", "", [12.0, 6.0, 0.0]),
    ("Goblin 2", "Goblin", "", [17.0, 10.0, 0.0]),
    ("Elite goblin", "Goblin", "Elite", [6.0, 10.0, 0.0]),
    ("Ogre", "Ogre", "", [11.0, 18.0, 0.0]),
];

/// The game's own side of a save. The plug-in puts back the components of running actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub hero: Hero,
    pub heros_place: Place,
    /// Each one's place and health.
    pub monsters: [(Place, f32); MONSTERS.len()],
}

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    state: State,
    agents: SavedAgents,
}

/// What happened in one frame.
pub struct Frame {
    pub shouts: Vec<String>,
    pub problems: Vec<Problem>,
    /// How many monsters had a turn. The others slept.
    pub turns_taken: usize,
}

pub struct Dungeon {
    app: App,
    agents: SystemState<Agents<'static>>,
    export: Handle<Export>,
    hero: Entity,
    monsters: Vec<Entity>,
}

impl Dungeon {
    pub fn new(export: Export) -> Self {
        let monsters = MONSTERS.map(|(.., lair)| (Place(lair), FULL_HEALTH));
        Self::with(export, State { hero: Hero::default(), heros_place: Place::default(), monsters })
    }

    fn with(export: Export, state: State) -> Self {
        let mut app = App::new();
        app.add_plugins((EthogramPlugin::default(), monster::plugin));
        app.add_systems(Update, adventure.after(MonsterSystems));
        let world = app.world_mut();
        let export = world.resource_mut::<Assets<Export>>().add(export);
        // By these numbers a saved game finds them again. A monster's is also the seed of its random choices.
        let hero = world.spawn((ThingNumber(0), state.hero, state.heros_place)).id();
        let mut monsters = Vec::new();
        for (((name, behaviour, variant, lair), (place, health)), number) in
            MONSTERS.into_iter().zip(state.monsters).zip(1..)
        {
            let agent = Agent::new(export.clone(), behaviour).with_variant(variant);
            monsters.push(
                world.spawn((ThingNumber(number), Name::new(name), Lair(lair), place, Health(health), agent)).id(),
            );
        }
        Self { agents: SystemState::new(world), app, export, hero, monsters }
    }

    pub fn tick(&mut self, elapsed: Duration) -> Result<Frame> {
        self.app.world_mut().resource_mut::<Time>().advance_by(elapsed);
        self.app.update();
        let world = self.app.world_mut();
        Ok(Frame {
            shouts: std::mem::take(&mut world.resource_mut::<Shouts>().0),
            problems: world.resource_mut::<Messages<Problem>>().drain().collect(),
            turns_taken: self.agents.get_mut(world)?.turns_taken(),
        })
    }

    pub fn state(&self) -> State {
        let world = self.app.world();
        let (hero, &heros_place) = world.entity(self.hero).components::<(&Hero, &Place)>();
        let monsters = std::array::from_fn(|index| {
            let (&place, health) = world.entity(self.monsters[index]).components::<(&Place, &Health)>();
            (place, health.0)
        });
        State { hero: hero.clone(), heros_place, monsters }
    }

    /// Where each monster is going, and whether it rests.
    pub fn errands(&self) -> Vec<(Option<GoTo>, bool)> {
        let monsters = self.monsters.iter().map(|&monster| self.app.world().entity(monster));
        monsters.map(|monster| (monster.get().copied(), monster.contains::<Rest>())).collect()
    }

    pub fn save(&mut self) -> Result<SavedGame> {
        Ok(SavedGame { state: self.state(), agents: self.app.world_mut().save_agents()? })
    }

    /// Also answers what a patch has taken away from the monsters.
    pub fn restore(export: Export, saved: SavedGame) -> Result<(Self, Vec<String>)> {
        let mut dungeon = Self::with(export, saved.state);
        let report = dungeon.app.world_mut().restore_agents(&saved.agents, |_| None)?;
        Ok((dungeon, report))
    }

    /// From the next frame on, the monsters run these behaviours, in the middle of whatever they are doing.
    pub fn reload(&mut self, export: Export) -> Result {
        Ok(self.app.world_mut().resource_mut::<Assets<Export>>().insert(&self.export, export)?)
    }

    /// Records the first goblin from the next frame on.
    pub fn start_recording(&mut self) -> Result {
        let world = self.app.world_mut();
        match self.agents.get_mut(world)?.start_recording(self.monsters[0]) {
            Err(AgentError::NotStarted(goblin)) => {
                world.entity_mut(goblin).observe(|started: On<Started>, mut agents: Agents| -> Result {
                    Ok(agents.start_recording(started.entity)?)
                });
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }

    pub fn stop_recording(&mut self) -> Result<Vec<u8>> {
        Ok(self.agents.get_mut(self.app.world_mut())?.stop_recording(self.monsters[0])?)
    }
}
