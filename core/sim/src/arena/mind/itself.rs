//! What a character does to itself. It sees that at once, though the world changes only when all have decided.

use std::borrow::Cow;
use std::sync::Arc;

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Thing;
use ethogram_runtime::internal::maths;

use super::actions::{Actor, Doing, Intent};
use super::{Knowledge, View};
use crate::arena::body::Body;
use crate::arena::path::Pathfinder;
use crate::arena::stage::{Breed, Kind, Stage};

/// What an action does to the one who does it.
#[derive(Clone, Copy, Debug)]
pub(in crate::arena) enum OwnChange {
    Mark(Tile, u32),
    /// With no tile, every mark of this sort.
    Unmark(Option<Tile>, u32),
    Forget(Kind),
    Property {
        slot: usize,
        by: f32,
    },
    Drop(Thing),
}

/// One character while it decides.
pub(super) struct Decider<'a> {
    stage: &'a Stage,
    now: u32,
    /// It is copied when the character first changes one of its properties.
    body: Cow<'a, Body>,
    knowledge: &'a mut Knowledge,
    pub doing: &'a mut Doing,
    paths: &'a mut Pathfinder,
    intents: &'a mut Vec<(Thing, Intent)>,
    /// What the action under way has done to it.
    changes: Vec<OwnChange>,
    overshoots: Vec<Overshoot>,
}

/// A change that took a property past the end of its range.
struct Overshoot {
    slot: usize,
    /// Its place among the intents.
    intent: usize,
    /// How much of it fitted.
    fitted: f32,
}

impl<'a> Decider<'a> {
    pub fn new(
        (stage, now, body): (&'a Stage, u32, &'a Body),
        knowledge: &'a mut Knowledge,
        doing: &'a mut Doing,
        paths: &'a mut Pathfinder,
        intents: &'a mut Vec<(Thing, Intent)>,
    ) -> Self {
        let body = Cow::Borrowed(body);
        Self { stage, now, body, knowledge, doing, paths, intents, changes: Vec::new(), overshoots: Vec::new() }
    }

    pub fn breed(&self) -> &'a Breed {
        self.stage.breed(self.body.figure.kind)
    }

    /// What it does to itself through this is not seen until [`take_in_changes`](Self::take_in_changes).
    pub fn actor(&mut self) -> Actor<'_> {
        let view = View { stage: self.stage, now: self.now, body: &self.body, knowledge: self.knowledge, whole: None };
        Actor { view, doing: self.doing, paths: self.paths, intents: self.intents, changes: &mut self.changes }
    }

    pub fn take_in_changes(&mut self) {
        std::mem::take(&mut self.changes).into_iter().for_each(|change| self.take_in(change));
    }

    fn take_in(&mut self, change: OwnChange) {
        match change {
            OwnChange::Mark(tile, mark) => self.knowledge.mark(tile, mark),
            OwnChange::Unmark(tile, mark) => {
                let marks = Arc::make_mut(&mut self.knowledge.marks);
                marks.retain(|each| each.1 != mark || tile.is_some_and(|tile| tile != each.0));
            }
            OwnChange::Forget(kind) => {
                let me = &self.body.figure;
                self.knowledge.sightings.retain(|seen| seen.tick == self.now || !seen.figure.is(kind, me));
            }
            OwnChange::Property { slot, by } => self.change_property(slot, by),
            OwnChange::Drop(thing) => self.put_down(thing),
        }
    }

    fn change_property(&mut self, slot: usize, by: f32) {
        // The world applies a range only once, after all changes. This one must start from what was read.
        if let Some(place) = self.overshoots.iter().position(|overshoot| overshoot.slot == slot) {
            let Overshoot { intent, fitted, .. } = self.overshoots.swap_remove(place);
            self.intents[intent].1 = Intent::Change { slot, by: fitted };
        }
        let body = self.body.to_mut();
        let before = body.figure.properties[slot];
        let wanted = maths::add(before, by);
        body.set_property(self.stage, slot, wanted);
        let after = body.figure.properties[slot];
        if after != wanted {
            let fitted = maths::subtract(after, before);
            self.overshoots.push(Overshoot { slot, intent: self.intents.len(), fitted });
        }
        self.intents.push((body.figure.id, Intent::Change { slot, by }));
    }

    /// It no longer carries the thing, and sees it at its feet.
    fn put_down(&mut self, thing: Thing) {
        let Some(place) = self.knowledge.carried.iter().position(|figure| figure.id == thing) else { return };
        let mut figure = self.knowledge.carried.remove(place);
        figure.at = self.body.figure.at;
        self.knowledge.note(&figure, self.now);
        if let Err(place) = self.knowledge.in_sight.binary_search(&thing) {
            self.knowledge.in_sight.insert(place, thing);
        }
        self.intents.push((self.body.figure.id, Intent::Drop(thing)));
    }
}
