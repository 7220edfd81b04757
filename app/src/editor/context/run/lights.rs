//! What is lit on the diagram for the watched agent, at the tick and step on show.

use std::collections::HashMap;

use ethogram_core::project::Id;
use ethogram_core::recording::watch::{self, Latest};
use ethogram_core::recording::{Piece, Step};
use ethogram_core::why::values_behind;
use ethogram_runtime::{Happening, Thing};

use super::{Run, VenueKind};
use crate::editor::widgets::diagram::Light;

/// One thing that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub happening: Happening,
    pub behaviour: Id,
    pub part: Id,
    piece: Piece,
}

impl Moment {
    /// Completes a sentence that starts with the part's name.
    pub fn verb(&self) -> &'static str {
        match (self.happening, self.piece) {
            (Happening::Began, Piece::Transition(_)) => "is taken",
            (Happening::Began, Piece::State(_)) => "is entered",
            (Happening::Began, _) => "begins",
            (Happening::Ended(true), _) => "is true",
            (Happening::Ended(false), _) => "is false",
            (Happening::Stopped, _) => "is stopped",
            (Happening::Left, _) => "is left",
            _ => "carries on",
        }
    }
}

/// The recording's generation, the agent, the tick and the step.
type Viewpoint = ((VenueKind, usize), Option<Thing>, u64, Option<usize>);

#[derive(Default)]
pub(super) struct Lights {
    of: Option<Viewpoint>,
    latest: HashMap<(Id, Id), Latest>,
    /// The last tick in which each machine took a transition.
    moved: HashMap<Id, u32>,
    current: Option<Moment>,
}

impl Run {
    pub fn light(&self, behaviour: Id, part: Id) -> Option<Light> {
        let latest = self.lights.latest.get(&(behaviour, part))?;
        match (latest.piece, latest.happening) {
            (Piece::Transition(_), _) => {
                (self.lights.moved.get(&behaviour) == Some(&latest.tick)).then_some(Light::True)
            }
            (_, Happening::Began | Happening::Resumed) => Some(Light::Running),
            (_, Happening::Ended(result)) => Some(if result { Light::True } else { Light::False }),
            (Piece::State(_), _) => None,
            _ => Some(Light::Stopped),
        }
    }

    /// The values behind a part's last result: "power was 42".
    pub fn values_behind(&self, behaviour: Id, part: Id) -> Option<String> {
        let latest = self.light(behaviour, part).and(self.lights.latest.get(&(behaviour, part)))?;
        values_behind(self.recording()?.journal(), self.agent()?, latest.tick, latest.site)
    }

    /// What "Step node" has just come to.
    pub fn current(&self) -> Option<&Moment> {
        self.lights.current.as_ref()
    }

    /// True if anything had moved.
    pub(super) fn relight(&mut self) -> bool {
        if self.lights.of.is_some_and(|of| of.1 != self.agent()) {
            self.runner_mut().step = None;
        }
        let step = self.runner().step;
        let of = Some((self.generation(), self.agent(), self.tick(), step));
        if self.lights.of == of {
            return false;
        }
        let mut lights = Lights { of, ..Lights::default() };
        if let Some((recording, agent)) = self.recording().zip(self.agent()) {
            lights.latest = watch::latest(recording.journal(), agent, recording.tick(), step);
            for (&(behaviour, _), latest) in
                lights.latest.iter().filter(|it| matches!(it.1.piece, Piece::Transition(_)))
            {
                let moved = lights.moved.entry(behaviour).or_default();
                *moved = latest.tick.max(*moved);
            }
            lights.current = recording.journal().look(agent, recording.tick()).and_then(|look| {
                let Step::Happened(site, happening) = *look.turn.steps.get(step?)? else { return None };
                let located = look.outline().locate(site)?;
                located.ids().map(|(behaviour, part)| Moment { happening, behaviour, part, piece: located.piece })
            });
        }
        self.lights = lights;
        true
    }
}
