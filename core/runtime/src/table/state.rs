//! What a table keeps in an agent's memory.

use super::Arrangement;
use super::definition::{GOALS_NODE, Heading, Table};
use crate::Agent;
use crate::definition::Behaviour;
use crate::portable::basics::call_path;
use crate::portable::intend::{Thought, numbered};
use crate::portable::pattern::Dossier;
use crate::portable::save::{Transfer, key_of, stir};
use crate::run::{Frame, Memory};

/// One table's state at one call site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mindset {
    pub thought: Thought,
    /// There is one if the table reads an opponent.
    pub dossier: Option<Dossier>,
}

impl Mindset {
    fn blank(table: &Arrangement) -> Self {
        Self { thought: Thought::BLANK, dossier: table.study.map(|_| Dossier::BLANK) }
    }

    fn each_word(&mut self) -> impl Iterator<Item = &mut u32> {
        self.thought.each_word().chain(self.dossier.iter_mut().flat_map(Dossier::each_word))
    }

    pub(crate) fn words_for(table: &Arrangement) -> usize {
        Self::blank(table).each_word().count()
    }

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

/// A thought as one value, for an observer that explains. Each of its numbers fits in a byte.
pub fn pack(mut thought: Thought) -> u64 {
    thought.each_word().zip(0..8).fold(0, |packed, (word, place)| packed | u64::from(*word as u8) << (8 * place))
}

pub fn unpack(packed: u64) -> Thought {
    let mut thought = Thought::BLANK;
    thought.each_word().zip(packed.to_le_bytes()).for_each(|(word, byte)| *word = byte.into());
    thought
}

/// A hash of what the numbers in a saved thought depend on.
pub(crate) fn shape(table: &Table) -> u64 {
    let ids = table.intentions.iter().chain(&table.levels).map(|heading| key_of(&heading.id));
    ids.fold(u64::from(table.reading.is_some()), stir)
}

pub(crate) fn transfer(frame: &Frame<'_>, memory: &mut Memory, transfer: &mut Transfer<'_>) {
    let Some(mut mindset) = Mindset::load(frame, memory) else { return };
    let path = |node: u32| call_path(frame.path, frame.plan.nodes[node as usize].key);
    mindset.thought.transfer(transfer, path(0));
    mindset.dossier.iter_mut().for_each(|dossier| dossier.transfer(transfer, path(GOALS_NODE)));
    mindset.store(frame, memory);
}

/// After a reload, the row and the column stay if they still exist, and so does what was seen of the opponent.
pub(crate) fn carry_over((old, from): (&Frame<'_>, &Memory), (new, to): (&Frame<'_>, &mut Memory)) {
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
