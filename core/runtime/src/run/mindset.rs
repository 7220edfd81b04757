//! What a table keeps in an agent's memory.

use super::{Agent, Frame, Memory};
use crate::definition::Behaviour;
use crate::definition::table::Heading;
use crate::plan::table::Mindset;
use crate::portable::intend::{Thought, numbered};

impl Mindset {
    /// There is none if the frame is not a table's.
    pub(crate) fn load(frame: &Frame<'_>, memory: &Memory) -> Option<Self> {
        let mut mindset = Self::blank(frame.plan.table.as_ref()?);
        let words = &memory.words()[frame.base + frame.plan.mindset..];
        mindset.each_word().zip(words).for_each(|(word, stored)| *word = *stored);
        Some(mindset)
    }

    pub(crate) fn thought_in(frame: &Frame<'_>, memory: &Memory) -> Thought {
        let mut thought = Thought::BLANK;
        thought.each_word().zip(frame.base + frame.plan.mindset..).for_each(|(word, slot)| *word = memory[slot]);
        thought
    }

    pub(crate) fn store(mut self, frame: &Frame<'_>, memory: &mut Memory) {
        self.each_word().zip(frame.base + frame.plan.mindset..).for_each(|(word, slot)| memory[slot] = *word);
    }
}

/// After a reload, the row and the column stay if they still exist, and so does what was seen of the opponent.
pub(super) fn carry_over((old, from): (&Frame<'_>, &Memory), (new, to): (&Frame<'_>, &mut Memory)) {
    let (Some(before), Some(mut after)) = (Mindset::load(old, from), Mindset::load(new, to)) else { return };
    let (Some(was), Some(is)) = (&old.behaviour.table, &new.behaviour.table) else { return };
    let number = |place: Option<usize>| place.map_or(0, |place| place as u32 + 1);
    let heading = |were: &[Heading], are: &[Heading], old| {
        number(numbered(were, old).and_then(|old| are.iter().position(|new| new.id == old.id)))
    };
    let goal =
        |goal| number(old.behaviour.goal(goal).and_then(|old| new.behaviour.goals().position(|it| it.id == old.id)));
    after.thought.intention = heading(&was.intentions, &is.intentions, before.thought.intention);
    after.thought.level = heading(&was.levels, &is.levels, before.thought.level);
    after.thought.queued = goal(before.thought.queued);
    after.dossier = after.dossier.map(|blank| before.dossier.unwrap_or(blank));
    after.store(new, to);
}

impl Agent {
    /// Internal: each of its tables, with its call path and its state.
    #[doc(hidden)]
    pub fn mindsets(&self) -> Vec<(&Behaviour, u64, Mindset)> {
        let (program, mut found) = (&*self.program.0, Vec::new());
        let mut pending = vec![Frame::main(program)];
        while let Some(frame) = pending.pop() {
            found.extend(Mindset::load(&frame, &self.memory).map(|mindset| (frame.behaviour, frame.path, mindset)));
            pending.extend((0..frame.plan.nodes.len() as u32).rev().filter_map(|node| frame.called_by(program, node)));
        }
        found
    }
}
