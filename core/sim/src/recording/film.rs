//! How the arena looked in each tick of a run, for viewing it without simulating.

use std::collections::BTreeMap;

use ethogram_model::project::is_default;
use serde::{Deserialize, Serialize};

use super::{CHAPTER_TICKS, Recording, Simulation};
use crate::arena::Pose;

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

    pub fn show(&self, simulation: &mut Simulation, start: u32, tick: u32) {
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
            Simulation::Bench(run) => run.ticks = tick,
        }
    }
}
