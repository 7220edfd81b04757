//! The monsters' agents, in a crowd of one export or the other.

use std::error::Error;
use std::time::Duration;

use bevy_ecs::prelude::Resource;
use ethogram_runtime::{AgentId, Cast, Crowd, RunsIn, SensorId, Turns};

use crate::export::{Agent, Handle, JsonAgent, Message, Position};
use crate::monster::{Body, Deeds, View};

/// A real game would pick one when it is built: JSON while developing, and Rust for release.
#[derive(Resource)]
pub enum Brains {
    Rust(Crowd<Agent>),
    Json(Crowd<JsonAgent>, Cast),
}

macro_rules! either {
    ($brains:expr, $crowd:ident => $code:expr) => {
        match $brains {
            Brains::Rust($crowd) => $code,
            Brains::Json($crowd, _) => $code,
        }
    };
}

/// What the monsters think about in one frame.
pub struct Scene<'a> {
    /// By the index of each one's agent.
    pub bodies: Vec<&'a mut Body>,
    pub places: Vec<Position>,
    pub deeds: &'a mut Deeds,
}

impl Scene<'_> {
    fn view(&mut self, id: AgentId) -> View<'_> {
        View { body: self.bodies[id.index()], places: &self.places, deeds: self.deeds }
    }
}

/// Answers how many had a turn. The first monster's goes into the recording, if there is one.
fn take_turns<A: for<'a> RunsIn<View<'a>>>(
    turns: Turns<'_, A>,
    scene: &mut Scene<'_>,
    mut recording: Option<&mut Vec<u8>>,
) -> usize {
    let count = turns.len();
    for turn in turns {
        let view = &mut scene.view(turn.id());
        match recording.as_mut().filter(|_| turn.id().index() == 0) {
            Some(recording) => turn.run_recorded(view, &mut |bytes| recording.extend(bytes)),
            None => turn.run(view),
        };
    }
    count
}

impl Brains {
    /// They run this JSON export, or with none, the compiled Rust.
    pub fn new(json: Option<&Cast>) -> Self {
        json.map_or_else(|| Self::Rust(Crowd::new()), |cast| Self::Json(Crowd::new(), cast.clone()))
    }

    pub fn add(&mut self, behaviour: &str, variant: &str, seed: u64) -> Result<AgentId, Box<dyn Error>> {
        Ok(match self {
            Self::Rust(crowd) => crowd.add(Agent::new(behaviour, variant, seed)?),
            Self::Json(crowd, cast) => crowd.add(cast.agent(behaviour, variant, seed)?.into()),
        })
    }

    /// Whether each body has one of them, in order, and none is left over.
    pub fn are_those_of(&self, bodies: &[Body]) -> bool {
        let is_in_order = bodies.iter().enumerate().all(|(place, body)| body.id().index() == place);
        is_in_order && either!(self, crowd => crowd.ids().eq(bodies.iter().map(Body::id)))
    }

    pub fn report_change(&mut self, id: AgentId, sensor: SensorId) {
        either!(self, crowd => crowd.report_change(id, sensor));
    }

    pub fn report_success(&mut self, id: AgentId, handle: u64) {
        either!(self, crowd => crowd.report_end(id, Handle(handle), true));
    }

    pub fn send(&mut self, id: AgentId, message: Message) {
        either!(self, crowd => crowd.send(id, message));
    }

    /// Answers how many had a turn.
    pub fn tick(&mut self, elapsed: Duration, scene: &mut Scene<'_>, recording: Option<&mut Vec<u8>>) -> usize {
        either!(self, crowd => take_turns(crowd.tick(elapsed), scene, recording))
    }

    /// The beginning of a recording of one of them, which is woken for it.
    pub fn start_recording(&mut self, id: AgentId) -> Vec<u8> {
        let mut recording = Vec::new();
        let output = &mut |bytes: &[u8]| recording.extend(bytes);
        match self {
            Self::Rust(crowd) => crowd.agent_mut(id).map(|agent| agent.start_recording(output)),
            Self::Json(crowd, _) => crowd.agent_mut(id).map(|json| json.agent.start_recording(output)),
        };
        recording
    }

    pub fn save(&mut self) -> Vec<u8> {
        either!(self, crowd => crowd.save())
    }

    /// Whatever a patch has taken away from a monster is told to `report`.
    pub fn restore(json: Option<&Cast>, saved: &[u8], report: &mut Vec<String>) -> Result<Self, Box<dyn Error>> {
        Ok(match json {
            None => Self::Rust(Crowd::restore(saved, |bytes| {
                Ok(Agent::restore_reporting(bytes, &mut |loss| report.push(loss.to_string()))?)
            })?),
            Some(cast) => {
                let crowd = Crowd::restore(saved, |bytes| {
                    Ok(cast.restore_reporting(bytes, &mut |loss| report.push(loss.to_string()))?.into())
                });
                Self::Json(crowd?, cast.clone())
            }
        })
    }

    /// Gives changed behaviours to monsters that run JSON, in the middle of whatever they are doing.
    pub fn reload(&mut self, changed: &Cast, scene: &mut Scene<'_>) {
        let Self::Json(crowd, cast) = self else { return };
        *cast = changed.clone();
        for (id, json) in crowd.agents_mut() {
            if let Some(program) = cast.successor_of(json.agent.program()) {
                json.reload(program, &mut scene.view(id));
            }
        }
    }
}
