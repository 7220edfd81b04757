//! Serves the goals of a set of drives, the most urgent first, and runs their plans.

use super::basics::Status;
use super::flags::{LASTING, LIVE, MET, OVER, SERVED, SHOWN, TICKED, WORKING};
use super::flow::Flow;
use super::ledger::Lack;
use super::maths::milliseconds;
use super::observe::Happening;
use super::society::{Aim, CELL_WORDS, Duty, Engine, Remark, Society, Style, Verdict, long_at, set_long_at, within};

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Acting,
    /// Something that it needs is held by a stronger goal, or is missing.
    Waiting,
    /// No rule applies.
    Stuck,
    Ended(bool),
}

/// One tick, or one stop, of one set of drives.
pub struct Arbiter<'a, E> {
    pub society: Society<'a>,
    pub engine: &'a mut E,
    /// How many goals are to be served, and how many have been.
    pub tasks: usize,
    pub served: usize,
    /// What the goal that is served keeps for its next round.
    carry: u64,
}

impl<'a, E: Engine> Arbiter<'a, E> {
    pub fn new(society: Society<'a>, engine: &'a mut E) -> Self {
        Self { society, engine, tasks: 0, served: 0, carry: 0 }
    }

    pub fn tick(&mut self) {
        let society = self.society;
        for cell in 0..society.cells.len() {
            self.lower(cell, TICKED | SERVED | MET);
        }
        self.open_ledger();
        society.children(0).for_each(|drive| self.appraise(drive));
        self.engine.words_mut()[society.order_start()..][..2 * self.tasks].as_chunks_mut::<2>().0.sort_unstable();
        let flow = *self.engine.flow();
        while self.served < self.tasks {
            self.serve_task(self.task(self.served), flow);
            self.served += 1;
        }
        society.children(0).for_each(|drive| self.hide_if_idle(drive));
        self.engine.words_mut()[society.words_end(0)..].fill(0);
    }

    pub fn stop(&mut self) {
        self.halt(0);
        self.engine.words_mut().fill(0);
    }

    /// Adds a goal to those that are served. Equal urgencies go in the order of the cells.
    pub fn enlist(&mut self, goal: usize, urgency: f32) {
        let slot = self.society.order_start() + 2 * self.tasks;
        self.engine.words_mut()[slot..slot + 2].copy_from_slice(&[!urgency.to_bits(), goal as u32]);
        self.tasks += 1;
    }

    pub fn task(&self, rank: usize) -> usize {
        self.engine.words()[self.society.order_start() + 2 * rank + 1] as usize
    }

    pub fn slot(&self, cell: usize) -> usize {
        self.society.cells[cell].words[0] as usize
    }

    pub fn is(&self, cell: usize, flag: u32) -> bool {
        self.engine.words()[self.slot(cell)] & flag != 0
    }

    pub fn raise(&mut self, cell: usize, flags: u32) {
        let slot = self.slot(cell);
        self.engine.words_mut()[slot] |= flags;
    }

    pub fn lower(&mut self, cell: usize, flags: u32) {
        let slot = self.slot(cell);
        self.engine.words_mut()[slot] &= !flags;
    }

    /// A goal's urgency or a plan's score.
    pub fn rating(&self, cell: usize) -> f32 {
        f32::from_bits(self.engine.words()[self.slot(cell) + 2])
    }

    pub fn rate(&mut self, cell: usize, rating: f32) {
        let slot = self.slot(cell) + 2;
        self.engine.words_mut()[slot] = rating.to_bits();
    }

    pub fn holds(&mut self, test: u32) -> bool {
        self.engine.number(test, None) != 0.0
    }

    pub fn remark(&mut self, cell: usize, remark: Remark) {
        self.engine.remark(self.society.cells[cell].node, remark);
    }

    /// The child that is under way. It is kept as a distance, which an edit elsewhere leaves as it is.
    fn current(&self, cell: usize) -> Option<usize> {
        let child = cell.saturating_add(self.engine.words()[self.slot(cell) + 1] as usize);
        self.society.cells.get(child).is_some_and(|found| child != cell && found.parent == cell).then_some(child)
    }

    fn make_current(&mut self, cell: usize, child: usize) {
        let slot = self.slot(cell) + 1;
        self.engine.words_mut()[slot] = (child - cell) as u32;
    }

    pub fn rest_slot(&self, goal: usize) -> usize {
        self.slot(goal) + CELL_WORDS as usize
    }

    fn serve_task(&mut self, goal: usize, flow: Flow) {
        let Duty::Goal(aim) = self.society.cells[goal].duty else { return };
        let key = self.society.cells[goal].key;
        let listens = aim.urgency.is_some_and(|urgency| self.engine.listens(urgency));
        let carried = long_at(self.engine.words(), self.rest_slot(goal));
        *self.engine.flow() = flow;
        self.engine.flow().since = flow.since.max(carried);
        self.carry = 0;
        if listens {
            self.engine.go_under(key);
        }
        let outcome = self.serve_goal(goal, &aim);
        let verdict = match outcome {
            _ if self.is(goal, MET) => Verdict::Maintained,
            Outcome::Acting => Verdict::Acting,
            Outcome::Waiting => Verdict::Waiting,
            Outcome::Stuck => Verdict::Stuck,
            Outcome::Ended(result) => {
                let now = self.engine.now();
                self.carry = match milliseconds(aim.rests[usize::from(result)].read(self.engine)) {
                    0 => self.engine.flow().carry(),
                    rest => self.engine.flow().time_after(now, rest),
                };
                if result { Verdict::Succeeded } else { Verdict::Failed }
            }
        };
        let slot = self.rest_slot(goal);
        set_long_at(self.engine.words_mut(), slot, self.carry);
        self.remark(goal, Remark::Verdict(verdict));
        self.conclude(goal, outcome);
        if listens {
            self.engine.come_out(key, verdict == Verdict::Acting);
        }
    }

    fn serve_goal(&mut self, goal: usize, aim: &Aim) -> Outcome {
        self.raise(goal, LIVE);
        let needs = self.society.needs_of(goal);
        let Ok(picks) = self.bind(goal, 0..needs.len(), None) else {
            self.cancel(goal);
            return Outcome::Waiting;
        };
        if self.has_changed(goal, &picks) || self.is(goal, MET) {
            self.clear_inside(goal);
        }
        self.commit(goal, &picks);
        if self.is(goal, MET) { Outcome::Waiting } else { self.serve_plans(goal, aim.compete) }
    }

    fn serve_plans(&mut self, goal: usize, compete: bool) -> Outcome {
        let society = self.society;
        let mut next = self.current(goal).filter(|&plan| self.is(plan, LIVE) && (!compete || self.is_shielded(plan)));
        let (mut scored, mut outcome) = (false, Outcome::Stuck);
        loop {
            if next.is_none() && !core::mem::replace(&mut scored, true) {
                society.children(goal).for_each(|plan| self.score(plan));
            }
            let Some(plan) = next.take().or_else(|| self.best_plan(goal)) else { break };
            self.raise(plan, SERVED | LIVE);
            if !compete {
                self.make_current(goal, plan);
            }
            let served = self.serve_plan(plan);
            let served = self.conclude(plan, served);
            match served {
                Outcome::Ended(false) => self.raise(plan, SERVED | OVER),
                Outcome::Stuck => {
                    self.cancel(plan);
                    self.raise(plan, SERVED);
                }
                Outcome::Waiting if compete => outcome = served,
                _ => {
                    outcome = served;
                    break;
                }
            }
        }
        for plan in society.children(goal) {
            if !self.is(plan, SERVED) {
                self.cancel(plan);
            }
        }
        let any_failed = society.children(goal).any(|plan| self.is(plan, OVER));
        if outcome == Outcome::Stuck && any_failed { Outcome::Ended(false) } else { outcome }
    }

    fn score(&mut self, plan: usize) {
        if let Duty::Plan { score, .. } = self.society.cells[plan].duty {
            let score = score.map_or(1.0, |score| self.engine.number(score, None));
            self.rate(plan, score);
        }
    }

    /// The first of the highest scorers that are left.
    fn best_plan(&self, goal: usize) -> Option<usize> {
        let left = self.society.children(goal).filter(|&plan| !self.is(plan, SERVED | OVER) && self.rating(plan) > 0.0);
        left.reduce(|best, plan| if self.rating(plan) > self.rating(best) { plan } else { best })
    }

    fn serve_plan(&mut self, plan: usize) -> Outcome {
        match self.society.cells[plan].duty {
            Duty::Plan { style: Style::Rules, .. } => self.serve_rules(plan),
            Duty::Plan { style: Style::Parallel, .. } => self.serve_parallel(plan),
            _ => self.serve_sequence(plan),
        }
    }

    fn serve_sequence(&mut self, plan: usize) -> Outcome {
        let (mut step, mut previous) = (self.current(plan).unwrap_or(plan + 1), None);
        while step < self.society.cells[plan].end {
            self.make_current(plan, step);
            let next = self.society.cells[step].end;
            let pauses = self.is_shielded(step) && next < self.society.cells[plan].end;
            match self.serve_step(step, previous) {
                // The drives are weighed again before the next step begins.
                Outcome::Ended(true) if pauses => {
                    self.make_current(plan, next);
                    return Outcome::Acting;
                }
                Outcome::Ended(true) => (previous, step) = (Some(step), next),
                outcome => return outcome,
            }
        }
        Outcome::Ended(true)
    }

    fn serve_parallel(&mut self, plan: usize) -> Outcome {
        let mut outcome = Outcome::Ended(true);
        let flow = *self.engine.flow();
        for step in self.society.children(plan) {
            if !self.is(step, OVER) {
                *self.engine.flow() = flow;
                match self.serve_step(step, None) {
                    Outcome::Ended(true) => self.raise(step, OVER),
                    Outcome::Ended(false) => return Outcome::Ended(false),
                    _ => outcome = Outcome::Waiting,
                }
            }
        }
        outcome
    }

    /// The first rule that can be bound, and whose condition holds, proposes its action.
    fn serve_rules(&mut self, plan: usize) -> Outcome {
        let (previous, mut outcome) = (self.current(plan), Outcome::Stuck);
        let shielded = previous.filter(|&rule| self.is_shielded(rule));
        for rule in self.society.children(plan).filter(|&rule| shielded.is_none_or(|only| rule == only)) {
            match self.admit(rule, previous) {
                Ok(picks) => {
                    previous.filter(|&other| other != rule).into_iter().for_each(|other| self.cancel(other));
                    self.make_current(plan, rule);
                    let outcome = self.perform(rule, &picks);
                    let outcome = self.conclude(rule, outcome);
                    if outcome != Outcome::Ended(true) {
                        return outcome;
                    }
                    self.carry = self.engine.flow().carry();
                    return Outcome::Acting;
                }
                Err(Lack::Taken(_)) => outcome = Outcome::Waiting,
                Err(Lack::Absent) => {}
            }
        }
        self.clear_inside(plan);
        outcome
    }

    fn serve_step(&mut self, step: usize, previous: Option<usize>) -> Outcome {
        let outcome = match self.admit(step, previous) {
            Ok(picks) => self.perform(step, &picks),
            Err(Lack::Taken(_)) => {
                self.cancel(step);
                Outcome::Waiting
            }
            Err(Lack::Absent) => Outcome::Ended(false),
        };
        // A delegate with no rule to follow cannot do what it was asked.
        self.conclude(step, if outcome == Outcome::Stuck { Outcome::Ended(false) } else { outcome })
    }

    fn admit(&mut self, step: usize, previous: Option<usize>) -> Result<super::ledger::Picks, Lack> {
        let Duty::Step { before, after, .. } = self.society.cells[step].duty else { return Err(Lack::Absent) };
        if self.is_barred(step, before) {
            return Err(Lack::Absent);
        }
        let named = self.society.needs_of(step).iter().take_while(|need| !need.channel).count();
        let picks = self.bind(step, 0..named, previous)?;
        if self.is_barred(step, after) { Err(Lack::Absent) } else { Ok(picks) }
    }

    fn is_barred(&mut self, step: usize, test: Option<u32>) -> bool {
        let key = self.society.cells[step].key;
        test.is_some_and(|test| !self.is_shielded(step) && self.engine.judge(test, key, 0.0) == 0.0)
    }

    /// Whether work that cannot be interrupted is running in a cell.
    pub fn is_shielded(&mut self, cell: usize) -> bool {
        let cells = self.society.cells;
        self.engine.protects()
            && (cell..cells[cell].end).any(|inner| match cells[inner].duty {
                Duty::Step { work: Some(work), .. } => self.is(inner, WORKING) && self.engine.is_protected(work),
                _ => false,
            })
    }

    /// A step keeps the events that made its condition hold, as a row does.
    fn perform(&mut self, step: usize, picks: &super::ledger::Picks) -> Outcome {
        let Duty::Step { work, before, after } = self.society.cells[step].duty else { return Outcome::Ended(false) };
        let key = self.society.cells[step].key;
        let mut listens = false;
        for test in [before, after].into_iter().flatten() {
            if self.engine.listens(test) {
                listens = true;
                self.engine.attend(test, key, 0.0);
            }
        }
        let outcome = self.work(step, work, picks);
        if listens {
            self.engine.come_out(key, outcome == Outcome::Acting);
        }
        outcome
    }

    fn work(&mut self, step: usize, work: Option<u32>, picks: &super::ledger::Picks) -> Outcome {
        if self.has_changed(step, picks) {
            self.halt(step);
            self.clear_inside(step);
        }
        self.raise(step, LIVE);
        self.commit(step, picks);
        let channels = picks.places.end..self.society.needs_of(step).len();
        let Ok(channels) = self.bind(step, channels.clone(), None).map_err(|_| self.release(step, channels)) else {
            self.halt(step);
            return Outcome::Waiting;
        };
        self.commit(step, &channels);
        let Some(work) = work else { return self.delegate(step + 1) };
        self.take_over(step);
        self.show(step);
        let status = match self.is_shielded(step) {
            true => self.engine.run_protected(work),
            false => self.engine.run(work, !self.is(step, WORKING)),
        };
        if status == Status::Running {
            self.raise(step, WORKING);
            return Outcome::Acting;
        }
        self.lower(step, WORKING);
        Outcome::Ended(status == Status::Success)
    }

    fn delegate(&mut self, goal: usize) -> Outcome {
        let Duty::Goal(aim) = self.society.cells[goal].duty else { return Outcome::Ended(false) };
        let outcome = match self.consult(goal, &aim) {
            Some(result) => Outcome::Ended(result),
            None => self.serve_goal(goal, &aim),
        };
        self.conclude(goal, outcome)
    }

    /// A competing plan that is about to act first stops the one that it has beaten.
    fn take_over(&mut self, mut cell: usize) {
        while cell != 0 {
            let parent = self.society.cells[cell].parent;
            if let Duty::Goal(Aim { compete: true, .. }) = self.society.cells[parent].duty {
                let beaten = self.current(parent).filter(|&plan| !self.is(plan, SERVED));
                beaten.into_iter().for_each(|plan| self.cancel(plan));
                self.make_current(parent, cell);
            }
            cell = parent;
        }
    }

    fn conclude(&mut self, cell: usize, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Ended(result) => self.finish(cell, result),
            Outcome::Waiting if self.is(cell, TICKED) => return Outcome::Acting,
            _ => self.hide_if_idle(cell),
        }
        outcome
    }

    /// A step that ends remembers its things, for the step that follows it.
    pub fn finish(&mut self, cell: usize, result: bool) {
        self.stop_work(cell);
        self.clear_inside(cell);
        self.show(cell);
        self.engine.report(self.society.cells[cell].node, Happening::Ended(result));
        self.lower(cell, SHOWN);
        match self.society.cells[cell].duty {
            Duty::Step { .. } => self.release(cell, 0..self.society.needs_of(cell).len()),
            _ => self.forget(cell),
        }
    }

    /// An observer sees a cell running only in the ticks in which work inside it runs.
    fn show(&mut self, cell: usize) {
        if cell != 0 && !self.is(cell, TICKED) {
            self.show(self.society.cells[cell].parent);
            let happening = if self.is(cell, SHOWN) { Happening::Resumed } else { Happening::Began };
            self.engine.report(self.society.cells[cell].node, happening);
            self.raise(cell, SHOWN | TICKED);
        }
    }

    fn hide_if_idle(&mut self, cell: usize) {
        if !self.is(cell, TICKED) {
            self.hide(cell);
        }
    }

    fn hide(&mut self, cell: usize) {
        if self.is(cell, SHOWN) {
            self.lower(cell, SHOWN | TICKED);
            self.engine.report(self.society.cells[cell].node, Happening::Stopped);
        }
    }

    fn stop_work(&mut self, cell: usize) {
        if let (true, Duty::Step { work: Some(work), .. }) = (self.is(cell, WORKING), &self.society.cells[cell].duty) {
            self.lower(cell, WORKING);
            self.engine.stop(*work);
        }
    }

    /// Stops all work in a cell, from right to left.
    pub fn halt(&mut self, cell: usize) {
        for inner in (cell..self.society.cells[cell].end).rev() {
            self.stop_work(inner);
            self.hide(inner);
        }
    }

    /// Stops what is inside a cell, and forgets its progress.
    pub fn clear_inside(&mut self, cell: usize) {
        let society = self.society;
        if self.is(cell, LIVE) {
            for inner in (cell + 1..society.cells[cell].end).rev() {
                self.stop_work(inner);
                self.hide(inner);
                self.release(inner, 0..society.needs_of(inner).len());
            }
            self.engine.words_mut()[within(society.cells[cell].words).end..society.words_end(cell)].fill(0);
            self.make_current(cell, cell);
        }
    }

    /// Stops a cell, and gives up all that it holds.
    pub fn cancel(&mut self, cell: usize) {
        if self.is(cell, LIVE) {
            self.clear_inside(cell);
            self.stop_work(cell);
            self.hide(cell);
            self.forget(cell);
        }
    }

    fn forget(&mut self, cell: usize) {
        let needs = self.society.needs_of(cell);
        self.release(cell, 0..needs.len());
        needs.iter().for_each(|need| self.engine.words_mut()[need.slot] = 0);
        self.lower(cell, (LASTING - 1) & !MET);
    }
}
