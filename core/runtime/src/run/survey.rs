//! Going through a list of things: to count them, or to find the best.

use super::{Frame, Run};
use crate::definition::{ExprIx, Op, ScoreRow};
use crate::load::limits::{MAX_SCORES, MAX_SURVEY_DEPTH};
use crate::portable::ranking::Spread;
use crate::{Host, Observer, Thing, Value};

/// The things that the surveys around the innermost one are considering, from the nearest outwards.
pub(super) type Outer = [Option<Thing>; MAX_SURVEY_DEPTH];

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    pub(super) fn outer_thing(&self, surveys_between: u32) -> Option<Thing> {
        self.outer?.get(surveys_between as usize).copied()?
    }

    /// Calls `visit` for each thing that passes the filter, while that thing is `it`.
    pub(super) fn each_passing(
        &mut self,
        frame: &Frame<'a>,
        list: ExprIx,
        filter: Option<ExprIx>,
        mut visit: impl FnMut(&mut Self, Thing),
    ) {
        let Op::Sensor(id, arguments) = &frame.scope.expressions[list as usize].op else { return };
        let parameters = &self.program.definition.sensors[id.index()].parameters;
        self.with_arguments(frame, arguments, parameters, |run, values| {
            let around = run.outer;
            let mut outer = around.unwrap_or_default();
            outer.rotate_right(1);
            outer[0] = run.it;
            run.outer = Some(outer);
            let list = run.host.open_list(*id, values);
            for place in list.places.clone() {
                let Some(thing) = run.host.listed(place) else { break };
                run.it = Some(thing);
                if run.applies(frame, filter) {
                    visit(run, thing);
                }
            }
            run.host.close_list(list);
            run.it = outer[0];
            run.outer = around;
        });
    }

    pub(super) fn survey(
        &mut self,
        frame: &Frame<'a>,
        list: ExprIx,
        filter: Option<ExprIx>,
        score: Option<ExprIx>,
    ) -> Value {
        let Some(score) = score else {
            let mut count = 0_i32;
            self.each_passing(frame, list, filter, |_, _| count = count.saturating_add(1));
            return count.into();
        };
        self.best(frame, list, filter, |run| run.evaluate(frame, score).as_number())
    }

    /// The first of the highest scorers.
    fn best<S: PartialOrd + Copy>(
        &mut self,
        frame: &Frame<'a>,
        list: ExprIx,
        filter: Option<ExprIx>,
        mut score: impl FnMut(&mut Self) -> S,
    ) -> Value {
        let mut best = None;
        self.each_passing(frame, list, filter, |run, thing| {
            let score = score(run);
            if best.is_none_or(|(highest, _)| score > highest) {
                best = Some((score, thing));
            }
        });
        best.map(|(_, thing)| thing).into()
    }

    /// It goes through the list twice, since a tick has no room to keep every candidate's values.
    pub(super) fn rank(&mut self, frame: &Frame<'a>, list: ExprIx, filter: Option<ExprIx>, rows: &[ScoreRow]) -> Value {
        let numbers = |run: &mut Self, part: fn(&ScoreRow) -> ExprIx| {
            let mut numbers = [0.0; MAX_SCORES];
            for (number, row) in numbers.iter_mut().zip(rows) {
                *number = run.evaluate(frame, part(row)).as_number();
            }
            numbers
        };
        let weights = numbers(self, |row| row.weight);
        let mut spreads = [Spread::NONE_SEEN; MAX_SCORES];
        self.each_passing(frame, list, filter, |run, _| {
            Spread::widen_all(&mut spreads, &numbers(run, |row| row.value))
        });
        self.best(frame, list, filter, |run| Spread::weighted_sum(&spreads, &weights, &numbers(run, |row| row.value)))
    }
}
