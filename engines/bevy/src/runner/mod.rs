//! The crowd of all agents, and the steps of its frame.

mod bindings;
mod members;
mod notices;
pub(crate) mod saves;
mod teams;

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use ethogram_runtime::Crowd;

use self::bindings::Bindings;
pub(crate) use self::members::Member;
use self::members::Members;
use self::teams::Squad;
use crate::Problem;
use crate::game::Game;
use crate::mind::Mind;
use crate::session::Session;

type Trigger = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Runner {
    pub game: Game,
    pub crowd: Crowd<Mind>,
    pub members: Members,
    pub turns_taken: usize,
    bindings: Bindings,
    squads: Vec<Squad>,
    /// Entities whose export has yet to load and bind.
    waiting: Vec<Entity>,
    /// Those whose export lacks their behaviour or variant. They try again when an export changes.
    refused: Vec<Entity>,
    /// They wait until the runner is back in the world, so that observers can reach the agents.
    triggers: Vec<Trigger>,
}

/// It is empty while the runner is calling the game, which needs the whole world.
#[derive(Resource)]
pub(crate) struct RunnerSlot(pub Option<Box<Runner>>);

impl Default for RunnerSlot {
    fn default() -> Self {
        Self(Some(Box::default()))
    }
}

/// There is no answer if the runner is at work already.
pub(crate) fn with_runner<T>(world: &mut World, work: impl FnOnce(&mut Runner, &mut World) -> T) -> Option<T> {
    let mut runner = world.get_resource_mut::<RunnerSlot>()?.0.take()?;
    let answer = work(&mut runner, world);
    let triggers = std::mem::take(&mut runner.triggers);
    world.get_resource_mut::<RunnerSlot>()?.0 = Some(runner);
    for trigger in triggers {
        trigger(world);
        world.flush();
    }
    Some(answer)
}

/// Brings the agents into line with the world and the exports, and ticks none.
pub fn settle(world: &mut World) {
    with_runner(world, |runner, world| {
        runner.dismiss_departed(world);
        runner.forget_despawned(world);
        runner.follow_exports(world);
        runner.admit_arrivals(world);
    });
    // Apart, so that what observers of `Started` do counts in the first tick.
    with_runner(world, |runner, world| {
        runner.watch_sensors(world);
        runner.read_notices(world);
    });
}

pub(crate) fn run_agents(world: &mut World) {
    settle(world);
    let elapsed = world.resource::<Time>().delta();
    with_runner(world, |runner, world| {
        runner.confer(world, elapsed);
        runner.take_turns(world, elapsed);
        runner.dismiss_departed(world);
        // Now, so that a distance is measured from where the sender stood.
        runner.read_notices(world);
    });
}

impl Runner {
    fn watch_sensors(&mut self, world: &mut World) {
        for watcher in &mut self.game.watchers {
            if let Err(error) = watcher.run((), world) {
                world.write_message(Problem::new(None, error));
            }
        }
    }

    fn take_turns(&mut self, world: &mut World, elapsed: Duration) {
        let turns = self.crowd.tick(elapsed);
        self.turns_taken = turns.len();
        for turn in turns {
            let Some(member) = self.members.get_mut(turn.id()) else { continue };
            let mut recording = member.recording.take();
            let session = Session { world, game: &mut self.game, member };
            let status = turn.run_with(|mind, elapsed, events, vigil| {
                mind.tick(elapsed, events, session, vigil, recording.as_mut())
            });
            member.status = status;
            member.recording = recording;
        }
    }
}
