//! An intention table's tick. Its goals are the rows of a Priority, which starts and stops them.

use super::{Frame, Run};
use crate::definition::ExprIx;
use crate::plan::table::Mindset;
use crate::{Host, Observer, Value};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Chooses the goal, and says whether there is one.
    #[inline(never)]
    pub(super) fn plan(&mut self, frame: &Frame<'a>) -> bool {
        let Some(mindset) = self.deliberate(frame) else { return false };
        mindset.store(frame, self.memory);
        if O::EXPLAINING {
            self.observer.planned(frame.path, mindset.thought);
        }
        mindset.thought.final_goal() != 0
    }

    #[inline(never)]
    pub(super) fn pursues(&self, frame: &Frame<'a>, goal: u32) -> bool {
        Mindset::thought_in(frame, self.memory).final_goal().checked_sub(1) == Some(goal)
    }

    /// What the table would choose now. Nothing is changed.
    pub fn deliberate(&mut self, frame: &Frame<'a>) -> Option<Mindset> {
        let (table, mut mindset, now) = (frame.plan.table.as_ref()?, Mindset::load(frame, self.memory)?, self.now);
        let beliefs = &mut |expr| self.belief(frame, expr);
        mindset.thought.deliberate(table.grid(), beliefs);
        if let (Some(study), Some(dossier)) = (&table.study, &mut mindset.dossier) {
            mindset.thought.counter = dossier.study(study, &table.ripostes, now, beliefs);
        }
        Some(mindset)
    }

    pub fn belief(&mut self, frame: &Frame<'a>, expr: ExprIx) -> f32 {
        match self.evaluate(frame, expr) {
            Value::YesNo(yes) => f32::from(yes),
            Value::Choice(option) => option as f32,
            other => other.as_number(),
        }
    }
}
