//! An intention table's tick. Its goals are the rows of a Priority, which starts and stops them.

use super::{Frame, Run};
use crate::definition::ExprIx;
use crate::plan::table::Mindset;
use crate::portable::intend::numbered;
use crate::portable::reaction::Reacting;
use crate::portable::save::key_of;
use crate::{Host, Observer, Status, Value, Wakefulness};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Chooses the goal, and says whether there is one.
    #[inline(never)]
    pub(super) fn plan(&mut self, frame: &Frame<'a>) -> bool {
        let Some(mindset) = self.deliberate(frame) else { return false };
        mindset.store(frame, self.memory);
        if let Some(vigil) = self.observer.vigil().filter(|_| mindset.dossier.is_some_and(|it| it.is_timing())) {
            vigil.stay_awake(Wakefulness::Following);
        }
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

    /// Runs the goals under the chosen row, which keeps the events that made it hold.
    pub(super) fn under_intention(&mut self, frame: &Frame<'a>, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let chosen = Mindset::thought_in(frame, self.memory).intention;
        let row = frame.behaviour.table.as_ref().and_then(|table| numbered(&table.intentions, chosen));
        let listener =
            row.and_then(|row| Some((row, row.when.filter(|&when| !frame.plan.kinds_heard(when).is_empty())?)));
        let Some((row, when)) = listener else { return run(self) };
        let holder = frame.path ^ key_of(&row.id);
        self.attend(frame, when, holder, 0.0);
        let status = run(self);
        self.come_out(holder, status == Status::Running);
        status
    }

    pub fn belief(&mut self, frame: &Frame<'a>, expr: ExprIx) -> f32 {
        if !frame.plan.kinds_heard(expr).is_empty()
            && let Some(table) = &frame.behaviour.table
            && let Some(row) = table.intentions.iter().find(|row| row.when == Some(expr))
        {
            return self.judge(frame, expr, frame.path ^ key_of(&row.id), 0.0);
        }
        match self.evaluate(frame, expr) {
            Value::YesNo(yes) => f32::from(yes),
            Value::Choice(option) => option as f32,
            other => other.as_number(),
        }
    }
}
