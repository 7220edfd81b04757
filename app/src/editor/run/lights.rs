//! What is lit on the diagram for one agent.

use std::collections::HashMap;

use ethogram_core::project::{Behaviour, Id, Project};
use ethogram_runtime::{Happening, Observer, Part, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// A running node or an active state.
    Running,
    /// It last ended true, or it is a transition that has just been taken.
    True,
    False,
    /// It was interrupted.
    Stopped,
}

/// One thing that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub happening: Happening,
    pub kind: Part,
    pub behaviour: Id,
    pub part: Id,
    /// Which call site of the behaviour it was.
    pub path: u64,
}

impl Moment {
    /// A state's body is shown by its state, so it has no moments of its own.
    pub(super) fn new(happening: Happening, place: Place<'_>) -> Option<Self> {
        let (behaviour, part) = (Id::parse(place.behaviour)?, Id::parse(place.id)?);
        Some(Self { happening, kind: place.part, behaviour, part, path: place.path })
    }

    /// Completes a sentence that starts with the part's name.
    pub fn verb(&self) -> &'static str {
        match (self.happening, self.kind) {
            (Happening::Began, Part::Transition) => "is taken",
            (Happening::Began, Part::InnermostState | Part::OuterState) => "is entered",
            (Happening::Began, _) => "begins",
            (Happening::Ended(true), _) => "is true",
            (Happening::Ended(false), _) => "is false",
            (Happening::Stopped, _) => "is stopped",
            (Happening::Left, _) => "is left",
            _ => "carries on",
        }
    }
}

pub(super) struct Recorder<'a>(pub &'a mut Vec<Moment>);

impl Observer for Recorder<'_> {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.0.extend(Moment::new(happening, place));
    }
}

#[derive(Clone, Default)]
struct Lamp {
    /// The call sites in which it runs, since a behaviour can run in several at once.
    running: Vec<u64>,
    result: Option<Light>,
}

#[derive(Clone, Default)]
pub(super) struct Lights {
    lamps: HashMap<(Id, Id), Lamp>,
    /// The transition that each machine took last.
    taken: HashMap<Id, Id>,
}

impl Lights {
    pub fn get(&self, behaviour: Id, part: Id) -> Option<Light> {
        match self.lamps.get(&(behaviour, part)) {
            Some(lamp) if lamp.running.is_empty() => lamp.result,
            Some(_) => Some(Light::Running),
            None => (self.taken.get(&behaviour) == Some(&part)).then_some(Light::True),
        }
    }

    pub fn show(&mut self, moment: &Moment, project: &Project) {
        if moment.kind == Part::Transition {
            self.taken.insert(moment.behaviour, moment.part);
            return;
        }
        let is_state = matches!(moment.kind, Part::InnermostState | Part::OuterState);
        let lamp = self.lamps.entry((moment.behaviour, moment.part)).or_default();
        lamp.running.retain(|&path| path != moment.path);
        match moment.happening {
            Happening::Began | Happening::Resumed => lamp.running.push(moment.path),
            Happening::Ended(result) => lamp.result = Some(if result { Light::True } else { Light::False }),
            _ => lamp.result = (!is_state).then_some(Light::Stopped),
        }
        if moment.happening == Happening::Began
            && let Some(behaviour) = project.behaviour(moment.behaviour)
        {
            self.darken_below(behaviour, moment.part);
        }
    }

    /// A node that begins afresh must not show the results of its last round.
    fn darken_below(&mut self, behaviour: &Behaviour, top: Id) {
        let mut pending = vec![top];
        while let Some(node) = pending.pop().and_then(|id| behaviour.tree()?.nodes.get(&id)) {
            for (_, child) in node.kind.children() {
                if self.lamps.get(&(behaviour.id, child)).is_some_and(|lamp| lamp.running.is_empty()) {
                    self.lamps.remove(&(behaviour.id, child));
                    pending.push(child);
                }
            }
        }
    }
}
