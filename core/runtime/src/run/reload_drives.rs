//! Carries drives over to a changed program. A drive whose plans, steps and needs are as they were goes on.

use std::collections::HashMap;

use super::Frame;
use super::reload::Reload;
use crate::definition::shape::shape_of_task;
use crate::definition::{Op, VariableRef};
use crate::portable::society::{Duty, Society};
use crate::{Host, Observer};

/// Each cell of a drive, as what its words mean.
fn shapes<'a>(frame: &Frame<'a>, society: Society<'a>, drive: usize) -> impl Iterator<Item = (u64, usize, u64)> {
    let behaviour = frame.behaviour;
    society.cells[drive..society.cells[drive].end].iter().map(move |cell| {
        let shape = behaviour.task(cell.node).map_or(0, |task| shape_of_task(behaviour, task));
        (cell.key, cell.end - drive, shape)
    })
}

impl<'a, H: Host + ?Sized, O: Observer> Reload<'a, H, O> {
    pub(super) fn keep_drives(&mut self, old: &Frame<'a>, new: &Frame<'a>) -> bool {
        let Some((was, now)) = old.plan.arbiter.as_ref().zip(new.plan.arbiter.as_ref()) else { return false };
        let (was, now) = (was.society(), now.society());
        let places: HashMap<u64, usize> = now.children(0).map(|drive| (now.cells[drive].key, drive)).collect();
        let is_reworded = old.scope.expressions != new.scope.expressions;
        for from in was.children(0) {
            let same = |&to: &usize| shapes(old, was, from).eq(shapes(new, now, to));
            let Some(to) = places.get(&was.cells[from].key).copied().filter(same) else {
                self.run.arbitrate(old, |arbiter| arbiter.wipe(from));
                continue;
            };
            for (cell, other) in (from..was.cells[from].end).zip(to..) {
                if let (Duty::Step { work: Some(work), .. }, Duty::Step { work: now, .. }) =
                    (was.cells[cell].duty, now.cells[other].duty)
                    && self.run.arbitrate(old, |arbiter| arbiter.is_working(cell)) == Some(true)
                    && self.keep_child(old, work, new, now.as_slice()).is_none()
                {
                    self.run.arbitrate(old, |arbiter| arbiter.lose_work(cell));
                }
            }
            // An edit to the urgency counts at once, even where no view has changed.
            if is_reworded {
                self.run.arbitrate(old, |arbiter| arbiter.forget_ratings(from));
            }
            let words = &self.run.memory.words()[old.arbiter_words()];
            let words = &words[was.cells[from].words[0] as usize..was.words_end(from)];
            let start = new.arbiter_words().start + now.cells[to].words[0] as usize;
            self.memory.words_mut()[start..start + words.len()].copy_from_slice(words);
        }
        true
    }

    /// A standing that the designer has changed overrules the one that the drive was switched to.
    pub(super) fn take_new_standings(&mut self, old: &Frame<'a>, new: &Frame<'a>) {
        for aim in new.behaviour.tasks().filter_map(|task| task.aim()) {
            let Op::Variable(VariableRef::Local(index)) = new.scope.expressions[aim.standing as usize].op else {
                continue;
            };
            let variable = &new.scope.variables[index as usize];
            if old.scope.variables.iter().any(|was| was.name == variable.name && was.initial != variable.initial) {
                let initial = variable.initial.conform(variable.ty, variable.range);
                self.memory.set_value(new.base + new.plan.variables[index as usize], initial);
            }
        }
    }
}
