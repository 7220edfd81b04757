//! How the arena looked in each tick of a run, for viewing it without simulating.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use ethogram_model::project::{Given, Intervention, is_default};
use serde::{Deserialize, Serialize};

use super::{CHAPTER_TICKS, ON_BENCH, Recording, Simulation};
use crate::arena::Pose;
use crate::bench::{USUAL_TICK, tick_length};

/// How a tick differs from the one before. The first of each chapter is whole.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Frame {
    /// Things that are new, or have changed in more than their place.
    #[serde(skip_serializing_if = "is_default")]
    poses: Vec<Pose>,
    #[serde(skip_serializing_if = "is_default")]
    moves: Vec<(u64, [f32; 3])>,
    #[serde(skip_serializing_if = "is_default")]
    gone: Vec<u64>,
}

impl Frame {
    fn between(before: &[Pose], after: &[Pose]) -> Self {
        let find = |poses: &[Pose], thing| poses.binary_search_by_key(&thing, |pose| pose.thing).ok();
        let gone = before.iter().map(|pose| pose.thing).filter(|&thing| find(after, thing).is_none()).collect();
        let mut frame = Self { gone, ..Self::default() };
        for pose in after {
            let mut old = find(before, pose.thing).map(|place| before[place].clone());
            let moved = old.as_mut().is_some_and(|old| std::mem::replace(&mut old.at, pose.at) != pose.at);
            if old.as_ref() != Some(pose) {
                frame.poses.push(pose.clone());
            } else if moved {
                frame.moves.push((pose.thing, pose.at));
            }
        }
        frame
    }
}

/// A frame for each tick from the journal's start. On the bench there are none.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Film(Vec<Frame>);

impl Film {
    pub fn of(recording: &Recording) -> Self {
        let (mut replay, mut frames, mut before) = (recording.replay(0), Vec::new(), Vec::new());
        while let Some(world) = replay.simulation.world() {
            let (poses, is_whole) = (world.poses(), world.ticks().is_multiple_of(CHAPTER_TICKS));
            frames.push(Frame::between(if is_whole { &[] } else { &before }, &poses));
            before = poses;
            if !replay.advance(recording) {
                break;
            }
        }
        Self(frames)
    }

    pub fn show(&self, simulation: &mut Simulation, script: &[Intervention], start: u32, tick: u32) {
        let (last, mut poses) = ((tick - start) as usize, BTreeMap::new());
        for frame in self.0.iter().take(last + 1).skip(last - (tick % CHAPTER_TICKS) as usize) {
            frame.gone.iter().for_each(|thing| _ = poses.remove(thing));
            poses.extend(frame.poses.iter().map(|pose| (pose.thing, pose.clone())));
            for (thing, at) in &frame.moves {
                poses.entry(*thing).and_modify(|pose| pose.at = *at);
            }
        }
        match simulation {
            Simulation::Arena(world) => world.show(tick, poses.into_values()),
            Simulation::Bench(run) => {
                run.ticks = tick;
                run.known_until = 0;
                run.elapsed = time_taken(script, tick);
                show_sensors(simulation, script, tick);
            }
        }
    }
}

/// By this many ticks on the bench.
fn time_taken(script: &[Intervention], ticks: u32) -> Duration {
    let mut taken = Duration::ZERO;
    let mut counted = 0;
    let mut length = USUAL_TICK;
    for input in script.iter().take_while(|input| input.after < ticks) {
        if let Given::TickMs(milliseconds) = input.give {
            taken = taken.saturating_add(length.saturating_mul(input.after - counted));
            counted = input.after;
            length = tick_length(milliseconds).unwrap_or(length);
        }
    }
    taken.saturating_add(length.saturating_mul(ticks - counted))
}

/// Gives each sensor on the bench the last value that it had been given by a tick.
fn show_sensors(simulation: &mut Simulation, script: &[Intervention], tick: u32) {
    let mut seen = HashSet::new();
    let so_far = &script[..script.partition_point(|input| input.after <= tick)];
    let is_latest = |input: &&Intervention| matches!(&input.give, Given::Sensor(key, _) if seen.insert(key.clone()));
    let latest: Vec<_> = so_far.iter().rev().filter(is_latest).collect();
    for input in latest.into_iter().rev() {
        // One that only a later version of the project has cannot be shown.
        let _ = simulation.give(ON_BENCH, &input.give);
    }
}
