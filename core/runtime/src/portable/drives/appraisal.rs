//! Decides which goals there are, and how urgent each is.

use super::arbiter::Arbiter;
use super::basics::Thing;
use super::flags::{ACHIEVED, ACTIVE, FULL, MET, OCCUPIED, RATED, SHOWN};
use super::maths;
use super::society::{Aim, Duty, Engine, MAX_GOALS, Remark, Verdict, View, long_at, set_long_at, within};

/// The values of a drive's standing. Any lower one is animate.
const ACTIVATED: f32 = 1.0;
const INANIMATE: f32 = 2.0;
const EXCLUDED: f32 = 3.0;

/// The urgency of a goal whose work cannot be interrupted.
const ABOVE_ALL: f32 = 2.0;

/// Where a view keeps these, after the word that says whether it has read anything.
const VALUE: usize = 1;
const SPEED: usize = 4;
const READ_AT: usize = 7;
const ANCHOR: usize = 9;

impl<E: Engine> Arbiter<'_, E> {
    /// Enlists the goals of a drive that are to be served, and stops the others.
    pub fn appraise(&mut self, drive: usize) {
        let duty = self.society.cells[drive].duty;
        let (Duty::Generator { standing, .. } | Duty::Goal(Aim { standing, .. })) = duty else { return };
        let standing = self.engine.number(standing, None);
        if standing >= INANIMATE && !self.is_shielded(drive) {
            self.wipe(drive);
            let verdict = if standing >= EXCLUDED { Verdict::Excluded } else { Verdict::Inanimate };
            return self.remark(drive, Remark::Verdict(verdict));
        }
        let Duty::Generator { things, filter, .. } = duty else { return self.weigh(drive, standing) };
        self.generate(drive, things, filter);
        for goal in self.society.children(drive) {
            if self.is(goal, OCCUPIED) {
                self.weigh(goal, standing);
            }
        }
    }

    /// Stops a cell, and forgets even what it has seen.
    pub fn wipe(&mut self, cell: usize) {
        let words = self.slot(cell)..self.society.words_end(cell);
        self.halt(cell);
        self.engine.words_mut()[words].fill(0);
    }

    fn thing_slot(&self, goal: usize) -> usize {
        self.society.goal_thing_slot(goal)
    }

    /// A thing keeps its goal for as long as it passes the filter.
    fn generate(&mut self, generator: usize, things: u32, filter: Option<u32>) {
        let (mut known, mut seen, mut new) = ([None; MAX_GOALS], [false; MAX_GOALS], [Thing(0); MAX_GOALS + 1]);
        let (mut capacity, mut newcomers) = (0, 0);
        for goal in self.society.children(generator) {
            let thing = Thing(long_at(self.engine.words(), self.thing_slot(goal)));
            known[capacity] = self.is(goal, OCCUPIED).then_some(thing);
            capacity += 1;
        }
        self.engine.survey(things, &mut |reader, thing| {
            if filter.is_none_or(|test| reader.number(test, Some(thing)) != 0.0) {
                match known[..capacity].iter().position(|&other| other == Some(thing)) {
                    Some(place) => seen[place] = true,
                    None if newcomers <= capacity && !new[..newcomers].contains(&thing) => {
                        new[newcomers] = thing;
                        newcomers += 1;
                    }
                    None => {}
                }
            }
            true
        });
        let mut new = new[..newcomers].iter();
        for (place, goal) in self.society.children(generator).enumerate().filter(|&(place, _)| !seen[place]) {
            if self.is_shielded(goal) {
                continue;
            }
            if known[place].is_some() {
                self.wipe(goal);
            }
            if let Some(thing) = new.next() {
                let slot = self.thing_slot(goal);
                set_long_at(self.engine.words_mut(), slot, thing.0);
                self.raise(goal, OCCUPIED);
            }
        }
        if new.next().is_none() {
            self.lower(generator, FULL);
        } else if !self.is(generator, FULL) {
            self.raise(generator, FULL);
            self.engine.overflow(self.society.cells[generator].node);
        }
    }

    fn weigh(&mut self, goal: usize, standing: f32) {
        let Duty::Goal(aim) = self.society.cells[goal].duty else { return };
        if let Some(variable) = aim.about {
            let thing = Thing(long_at(self.engine.words(), self.thing_slot(goal)));
            self.engine.set_thing(variable, Some(thing));
            self.remark(goal, Remark::About(thing));
        }
        if standing >= INANIMATE && !self.is_shielded(goal) {
            return self.wipe(goal);
        }
        let key = self.society.cells[goal].key;
        let listener = aim.urgency.filter(|&urgency| self.engine.listens(urgency));
        if listener.is_some() {
            self.engine.go_under(key);
        }
        let is_committed = aim.finishes && self.is(goal, SHOWN);
        if self.look(&aim) || !self.is(goal, RATED) || listener.is_some() {
            self.rate_urgency(goal, &aim, is_committed);
        }
        let urgency = self.rating(goal);
        self.remark(goal, Remark::Urgency(urgency));
        if self.is(goal, ACHIEVED) && !aim.met.is_some_and(|test| self.holds(test)) {
            // It is wanted afresh, so it must pass its threshold and not only what it stays above.
            self.lower(goal, ACTIVE | ACHIEVED);
        }
        let bar = self.bar(goal, &aim);
        let is_shielded = self.is_shielded(goal);
        let verdict = if is_shielded {
            None
        } else if standing >= ACTIVATED || urgency > bar || is_committed {
            self.raise(goal, ACTIVE);
            self.hindrance(goal, &aim)
        } else {
            self.lower(goal, ACTIVE | ACHIEVED);
            Some(Verdict::Weak)
        };
        match verdict {
            None => self.enlist(goal, if is_shielded { ABOVE_ALL } else { urgency }),
            Some(verdict) => self.leave_out(goal, verdict),
        }
        if let Some(listener) = listener {
            self.engine.attend(listener, key, bar);
            self.engine.come_out(key, verdict.is_none());
        }
    }

    /// What its urgency must be above.
    fn bar(&mut self, goal: usize, aim: &Aim) -> f32 {
        let threshold = aim.threshold.read(self.engine);
        if self.is(goal, ACTIVE) { maths::min(aim.stays_above.read(self.engine), threshold) } else { threshold }
    }

    /// A goal that is committed to finishing grows no weaker until it has.
    fn rate_urgency(&mut self, goal: usize, aim: &Aim, is_committed: bool) {
        let key = self.society.cells[goal].key;
        let bar = self.bar(goal, aim);
        let urgency = aim.urgency.map_or(0.0, |urgency| self.engine.judge(urgency, key, bar));
        let urgency = if urgency > 0.0 { maths::min(urgency, 1.0) } else { 0.0 };
        if is_committed && urgency < self.rating(goal) {
            return self.lower(goal, RATED);
        }
        self.rate(goal, urgency);
        self.raise(goal, RATED);
        for view in &self.society.views[within(aim.views)] {
            let believed = self.believed(view);
            self.set_vector_at(view.slot + ANCHOR, believed);
        }
    }

    fn leave_out(&mut self, goal: usize, verdict: Verdict) {
        self.cancel(goal);
        self.remark(goal, Remark::Verdict(verdict));
        if !self.is_resting(goal) {
            // Its next round does not follow its last, so it carries no time.
            let slot = self.rest_slot(goal);
            set_long_at(self.engine.words_mut(), slot, 0);
        }
    }

    fn is_resting(&self, goal: usize) -> bool {
        !self.engine.has_come(long_at(self.engine.words(), self.rest_slot(goal)))
    }

    /// Why a goal that is urgent enough is not served.
    fn hindrance(&mut self, goal: usize, aim: &Aim) -> Option<Verdict> {
        if !self.is(goal, ACHIEVED) && self.is_achieved(goal, aim) {
            self.finish(goal, true);
            self.raise(goal, ACHIEVED);
        }
        if self.is(goal, ACHIEVED) {
            Some(Verdict::Achieved)
        } else {
            self.is_resting(goal).then_some(Verdict::Resting)
        }
    }

    fn is_achieved(&mut self, goal: usize, aim: &Aim) -> bool {
        let is_met = aim.met.is_some_and(|test| self.holds(test));
        if is_met && aim.maintain {
            self.raise(goal, MET);
        }
        is_met && !aim.maintain
    }

    /// Lets a goal that a plan delegates to look at the world. It answers a result if there is nothing to do.
    pub fn consult(&mut self, goal: usize, aim: &Aim) -> Option<bool> {
        if self.is_shielded(goal) {
            self.look(aim);
            return None;
        }
        if self.engine.number(aim.standing, None) >= EXCLUDED {
            self.remark(goal, Remark::Verdict(Verdict::Excluded));
            return Some(false);
        }
        self.look(aim);
        self.is_achieved(goal, aim).then_some(true)
    }

    /// Brings a goal's views up to date, and says whether its urgency is to be computed again.
    fn look(&mut self, aim: &Aim) -> bool {
        let (mut is_lazy, mut has_moved) = (false, false);
        for view in &self.society.views[within(aim.views)] {
            if view.available.is_none_or(|test| self.holds(test)) {
                self.read(view);
            }
            let value = self.believed(view);
            self.engine.set_vector(view.variable, value);
            let change = maths::distance(value, self.vector_at(view.slot + ANCHOR));
            let significant = view.significant.read(self.engine);
            has_moved |= change > 0.0 && change >= significant;
            is_lazy |= significant > 0.0;
        }
        has_moved || !is_lazy
    }

    fn read(&mut self, view: &View) {
        let mut value = self.engine.vector(view.reading);
        if let Some(filter) = view.filter {
            self.engine.set_vector(view.variable, value);
            value = self.engine.vector(filter);
        }
        let (last, seconds, now) = (self.vector_at(view.slot + VALUE), self.age(view), self.engine.now());
        if core::mem::replace(&mut self.engine.words_mut()[view.slot], 1) != 0 {
            let change = maths::each_axis(value, last, maths::subtract);
            let smoothing = view.smoothing.read(self.engine);
            if smoothing > seconds {
                value = moved(last, change, maths::divide(seconds, smoothing));
            }
            if seconds > 0.0 {
                let change = maths::each_axis(value, last, maths::subtract);
                self.set_vector_at(view.slot + SPEED, maths::each_axis(change, [seconds; 3], maths::divide));
            }
        }
        self.set_vector_at(view.slot + VALUE, value);
        set_long_at(self.engine.words_mut(), view.slot + READ_AT, now);
    }

    /// Seconds since it was last read.
    fn age(&self, view: &View) -> f32 {
        // The answer will be another in a moment, so the agent must not sleep past that.
        self.engine.has_come(self.engine.now().saturating_add(1));
        maths::seconds(self.engine.now().saturating_sub(long_at(self.engine.words(), view.slot + READ_AT)))
    }

    fn believed(&mut self, view: &View) -> [f32; 3] {
        let seconds = maths::min(self.age(view), view.extrapolate.read(self.engine));
        moved(self.vector_at(view.slot + VALUE), self.vector_at(view.slot + SPEED), seconds)
    }

    fn vector_at(&self, slot: usize) -> [f32; 3] {
        [0, 1, 2].map(|axis| maths::finite(f32::from_bits(self.engine.words()[slot + axis])))
    }

    fn set_vector_at(&mut self, slot: usize, value: [f32; 3]) {
        self.engine.words_mut()[slot..slot + 3].copy_from_slice(&value.map(f32::to_bits));
    }
}

fn moved(from: [f32; 3], step: [f32; 3], times: f32) -> [f32; 3] {
    maths::each_axis(from, maths::each_axis(step, [times; 3], maths::multiply), maths::add)
}
