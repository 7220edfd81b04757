//! Carrying on a run with another version of its project, and showing a run that was only filmed.

use std::sync::Arc;

use ethogram_model::project::Arguments;
use ethogram_model::project::stage::Placement;
use ethogram_runtime::{Event, Program, Thing};
use serde::{Deserialize, Serialize};

use super::{Body, World};
use crate::arena::body::Figure;
use crate::arena::geometry::Point;
use crate::arena::stage::{Breed, Role, Stage, Tuning};

impl Stage {
    /// Whether all that a world holds by number means the same on the other stage.
    pub fn can_become(&self, other: &Self) -> bool {
        let breed = |breed: &Breed| {
            (breed.character.id, breed.family, breed.team, breed.slots.clone(), breed.program.is_some())
        };
        let placement = |placement: &Placement| Placement {
            behaviour: None,
            variant: None,
            arguments: Arguments::new(),
            ..placement.clone()
        };
        let counts = |stage: &Self| [stage.zones.len(), stage.laws.len(), stage.measures.len(), stage.sensors.len()];
        self.grid == other.grid
            && counts(self) == counts(other)
            && self.routes == other.routes
            && self.breeds.iter().map(breed).eq(other.breeds.iter().map(breed))
            && self.scenario.things.iter().map(placement).eq(other.scenario.things.iter().map(placement))
            && self.cast.iter().map(|it| it.program.is_some()).eq(other.cast.iter().map(|it| it.program.is_some()))
            && self.actions.iter().map(|action| &action.0).eq(other.actions.iter().map(|action| &action.0))
    }

    /// There is none for a thing that was spawned.
    fn role_of(&self, figure: &Figure) -> Option<&Role> {
        self.cast.get(usize::try_from(figure.id.0 - 1).ok()?)
    }

    fn program_of(&self, figure: &Figure) -> Option<&Program> {
        self.role_of(figure).map_or(&self.breed(figure.kind).program, |role| &role.program).as_ref()
    }

    pub(super) fn tuning_of(&self, figure: &Figure) -> &Tuning {
        self.role_of(figure).map_or(&self.breed(figure.kind).tuning, |role| &role.tuning)
    }
}

/// What can be seen of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub thing: u64,
    /// Its x, y and heading.
    pub at: [f32; 3],
    kind: u16,
    team: u16,
    number: u32,
    animate: bool,
    carrier: Option<u64>,
    properties: Arc<[f32]>,
}

impl World {
    /// Agents keep their variables and the running nodes that still exist. The stage must be one that its own
    /// [`can_become`](Stage::can_become).
    pub fn reload(&mut self, stage: &Arc<Stage>) {
        let programs = |world: &Self| -> Vec<Option<Program>> {
            world.minds.iter().map(|mind| Some(mind.as_ref()?.agent.as_ref()?.program().clone())).collect()
        };
        let before = programs(self);
        for (body, mind) in self.bodies.iter().zip(&mut self.minds) {
            if let (Some(mind), Some(program)) = (mind, stage.program_of(&body.figure)) {
                mind.reload(
                    program,
                    (&self.stage, self.ticks, body),
                    &mut self.scratch.paths,
                    &mut self.scratch.intents,
                );
                if let Some(agent) = &mut mind.agent {
                    stage.tuning_of(&body.figure).apply(agent, self.stage.tuning_of(&body.figure));
                }
            }
        }
        for ((old, new), mind) in before.into_iter().zip(programs(self)).zip(&mut self.minds) {
            if let (Some(old), Some(new), Some(mind)) = (old, new, mind) {
                mind.inbox = mind.inbox.iter().filter_map(|event| renumbered(event, &old, &new)).collect();
            }
        }
        self.stage = Arc::clone(stage);
        self.reload_squads();
        // The exit steps of states that were stopped.
        if !self.scratch.intents.is_empty() {
            self.apply_deeds(0);
            self.scratch.successes.clear();
            self.sweep();
        }
    }

    pub fn poses(&self) -> Vec<Pose> {
        let pose = |body: &Body| {
            let Figure { id, kind, team, at, heading, animate, properties, .. } = body.figure.clone();
            let (at, number, carrier) = ([at.x, at.y, heading], body.number, body.carrier.map(|carrier| carrier.0));
            Pose { thing: id.0, at, kind, team, number, animate, carrier, properties }
        };
        self.bodies.iter().map(pose).collect()
    }

    /// Becomes a still picture, with no minds. The poses are in order of their things.
    pub fn show(&mut self, ticks: u32, poses: impl Iterator<Item = Pose>) {
        let fits = |pose: &Pose| {
            let breed = self.stage.breeds.get(usize::from(pose.kind));
            pose.thing > 0 && breed.is_some_and(|breed| breed.properties.len() == pose.properties.len())
        };
        let body = |Pose { thing, at: [x, y, heading], kind, team, number, animate, carrier, properties }| {
            let rank = self.stage.breed(kind).family.first;
            let figure =
                Figure { id: Thing(thing), kind, rank, team, at: Point::new(x, y), heading, animate, properties };
            Body { number, carrier: carrier.map(Thing), ..Body::new(figure) }
        };
        self.bodies = poses.filter(fits).map(body).collect();
        self.noises.clear();
        (self.ticks, self.minds) = (ticks, vec![None; self.bodies.len()]);
    }
}

/// The same event as another version of a program knows it, if it does.
pub fn renumbered(event: &Event, old: &Program, new: &Program) -> Option<Event> {
    let same = Event::new(new.event(old.event_name(event.id()))?, event.fields());
    Some(event.sender().map_or(same, |sender| same.sent_by(sender)))
}
