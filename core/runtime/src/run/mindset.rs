//! What a table keeps in an agent's memory.

use super::{Agent, Frame, Memory};
use crate::definition::Behaviour;
use crate::plan::table::Mindset;
use crate::portable::intend::Thought;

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
