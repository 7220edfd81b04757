//! Binds resource variables, and keeps count of what is held.
//!
//! The ledger counts only what has been granted in this tick, so a goal never sees what a weaker one holds. Amounts are
//! whole thousandths, which add up exactly.

use core::ops::Range;

use super::arbiter::Arbiter;
use super::basics::Thing;
use super::save::stir;
use super::society::{
    Duty, ENTRY_WORDS, Engine, MAX_NEEDS, MAX_RANKS, Need, Reader, Remark, Society, long_at, set_long_at, within,
};

const UNIT: u32 = 1000;

/// A need's flag while it remembers a thing.
const KEPT: u32 = 1;
const HELD: u32 = 1 << 1;
/// It has been granted in this tick.
const GRANTED: u32 = 1 << 2;

/// An entry starts with its resource's number plus 1 and its thing. Then comes the amount granted,
const TAKEN: usize = 3;
/// how much of that the steps of the last goal to take any may still use,
const SPARE: usize = 4;
/// that goal's cell,
const USER: usize = 5;
/// and whether anyone held it as the tick began.
const WANTED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Lack {
    Absent,
    /// The goal in this cell has it.
    Taken(usize),
}

#[derive(Clone, Copy, Default)]
struct Pick {
    resource: u32,
    thing: u64,
    amount: u32,
    total: u32,
}

/// What some of a cell's needs would be given.
pub struct Picks {
    pub places: Range<usize>,
    picks: [Pick; MAX_NEEDS],
}

fn thousandths(amount: f32) -> u32 {
    (f64::from(amount) * f64::from(UNIT) + 0.5) as u32
}

/// Where a thing's entry is, or would be.
fn entry(society: Society<'_>, words: &[u32], resource: u32, thing: u64) -> usize {
    let (start, mut place) = (society.words_end(0), (stir(u64::from(resource) << 48, thing) >> 32) as usize);
    loop {
        place %= society.entries;
        let slot = start + place * ENTRY_WORDS;
        if words[slot] == 0 || (words[slot] == resource + 1 && long_at(words, slot + 1) == thing) {
            return slot;
        }
        place += 1;
    }
}

/// One need's search for a thing.
struct ThingSearch<'a> {
    society: Society<'a>,
    need: &'a Need,
    task: usize,
    amount: Option<u32>,
    /// What the cell's earlier needs have picked.
    earlier: &'a [Pick],
}

impl ThingSearch<'_> {
    fn assess(&self, reader: &mut dyn Reader, it: Option<Thing>) -> Result<Pick, Lack> {
        let (need, thing) = (self.need, it.map_or(0, |thing| thing.0));
        if need.required.is_some_and(|test| reader.number(test, it) == 0.0) {
            return Err(Lack::Absent);
        }
        let total = need.quantity.map_or(UNIT, |quantity| thousandths(reader.number(quantity, it)));
        let amount = self.amount.unwrap_or(if need.channel { total.min(UNIT) } else { total });
        let same = self.earlier.iter().filter(|pick| (pick.resource, pick.thing) == (need.resource, thing));
        let wanted = same.fold(u64::from(amount), |sum, pick| sum + u64::from(pick.amount));
        if total == 0 || wanted > u64::from(total) {
            return Err(Lack::Absent);
        }
        let words = reader.words();
        let entry = &words[entry(self.society, words, need.resource, thing)..];
        let spare = if entry[USER] as usize == self.task { entry[SPARE] } else { 0 };
        if wanted + u64::from(entry[TAKEN].saturating_sub(spare)) > u64::from(total) {
            return Err(Lack::Taken(entry[USER] as usize));
        }
        Ok(Pick { resource: need.resource, thing, amount, total })
    }

    /// Among equals, a thing that nobody holds is better, and then the first.
    fn best(&self, engine: &mut impl Engine, things: u32) -> Result<Pick, Lack> {
        let (mut best, mut highest) = (Err(Lack::Absent), [0.0; MAX_RANKS + 1]);
        engine.survey(things, &mut |reader, thing| {
            match self.assess(reader, Some(thing)) {
                Ok(pick) => {
                    let mut ranks = [0.0; MAX_RANKS + 1];
                    for (rank, &expression) in ranks.iter_mut().zip(&self.society.ranks[within(self.need.ranks)]) {
                        *rank = reader.number(expression, Some(thing));
                    }
                    let words = reader.words();
                    ranks[MAX_RANKS] = -(words[entry(self.society, words, pick.resource, thing.0) + WANTED] as f32);
                    if best.is_err() || ranks > highest {
                        (best, highest) = (Ok(pick), ranks);
                    }
                }
                Err(lack) if matches!(best, Err(Lack::Absent)) => best = Err(lack),
                Err(_) => {}
            }
            true
        });
        best
    }

    fn choose(&self, engine: &mut impl Engine, kept: Option<u64>) -> Result<Pick, Lack> {
        let Some(things) = self.need.among else { return self.assess(engine, None) };
        let mut again = None;
        if let Some(kept) = kept {
            engine.survey(things, &mut |reader, thing| {
                if thing.0 == kept {
                    again = self.assess(reader, Some(thing)).ok();
                }
                thing.0 != kept
            });
        }
        again.map_or_else(|| self.best(engine, things), Ok)
    }
}

impl<E: Engine> Arbiter<'_, E> {
    pub fn open_ledger(&mut self) {
        for need in self.society.needs {
            let words = self.engine.words_mut();
            words[need.slot] &= !GRANTED;
            if words[need.slot] & HELD != 0 && !need.shared {
                let thing = need.among.map_or(0, |_| long_at(words, need.slot + 1));
                let entry = self.open_entry(need.resource, thing);
                self.engine.words_mut()[entry + WANTED] = 1;
            }
        }
    }

    fn open_entry(&mut self, resource: u32, thing: u64) -> usize {
        let words = self.engine.words_mut();
        let slot = entry(self.society, words, resource, thing);
        words[slot] = resource + 1;
        set_long_at(words, slot + 1, thing);
        slot
    }

    /// The thing that a variable is bound to in a cell.
    fn kept(&self, cell: usize, variable: Option<u32>) -> Option<u64> {
        let words = self.engine.words();
        let mut needs = self.society.needs_of(cell).iter();
        let need = needs.find(|need| need.variable == variable && words[need.slot] & KEPT != 0)?;
        variable.map(|_| long_at(words, need.slot + 1))
    }

    /// Sets the variables of some of a cell's needs, and takes nothing yet. A variable that the step before it had too
    /// keeps its thing.
    pub fn bind(&mut self, cell: usize, places: Range<usize>, previous: Option<usize>) -> Result<Picks, Lack> {
        let (society, task, mut picks) = (self.society, self.task(self.served), [Pick::default(); MAX_NEEDS]);
        for place in places.clone() {
            let need = &society.needs_of(cell)[place];
            let amount = need.amount.map(|amount| thousandths(self.engine.number(amount, None)));
            let kept = self.kept(cell, need.variable).or_else(|| self.kept(previous?, need.variable));
            let search = ThingSearch { society, need, task, amount, earlier: &picks[places.start..place] };
            let pick = search.choose(self.engine, kept).inspect_err(|&lack| {
                let holder = if let Lack::Taken(goal) = lack { Some(society.cells[goal].node) } else { None };
                self.engine.remark(society.cells[cell].node, Remark::Lacks { need: place, holder });
            })?;
            need.variable.into_iter().for_each(|variable| self.engine.set_thing(variable, Some(Thing(pick.thing))));
            picks[place] = pick;
        }
        Ok(Picks { places, picks })
    }

    /// Whether any of these is not what the cell holds.
    pub fn has_changed(&self, cell: usize, picks: &Picks) -> bool {
        let (words, needs) = (self.engine.words(), self.society.needs_of(cell));
        picks.places.clone().any(|place| {
            words[needs[place].slot] & HELD == 0 || long_at(words, needs[place].slot + 1) != picks.picks[place].thing
        })
    }

    /// Takes what was picked, and stops the weaker goals that held it.
    pub fn commit(&mut self, cell: usize, picks: &Picks) {
        let (needs, task, mut grown) = (self.society.needs_of(cell), self.task(self.served) as u32, [false; MAX_NEEDS]);
        for place in picks.places.clone() {
            let (need, Pick { resource, thing, amount, .. }) = (&needs[place], picks.picks[place]);
            let holding = &mut self.engine.words_mut()[need.slot..];
            grown[place] = holding[0] & HELD == 0 || long_at(holding, 1) != thing || holding[3] < amount;
            (holding[0], holding[3]) = (KEPT | HELD | GRANTED, amount);
            set_long_at(holding, 1, thing);
            let (shown, units) = (need.among.map(|_| Thing(thing)), amount as f32 / UNIT as f32);
            self.remark(cell, Remark::Holds { need: place, thing: shown, amount: units });
            if !need.shared {
                let entry = self.open_entry(resource, thing);
                let entry = &mut self.engine.words_mut()[entry..];
                let spare = if entry[USER] == task { entry[SPARE] } else { 0 };
                entry[TAKEN] = entry[TAKEN].saturating_add(amount.saturating_sub(spare));
                (entry[SPARE], entry[USER]) = (spare.saturating_sub(amount), task);
            }
        }
        for place in picks.places.clone().filter(|&place| !needs[place].shared) {
            // What a goal holds is there for its steps to use.
            if let Duty::Goal(_) = self.society.cells[cell].duty {
                self.spare(&needs[place]);
            }
        }
        for place in picks.places.clone().filter(|&place| grown[place] && !needs[place].shared) {
            self.displace(picks.picks[place]);
        }
    }

    fn spare(&mut self, need: &Need) {
        let words = self.engine.words_mut();
        let entry = entry(self.society, words, need.resource, long_at(words, need.slot + 1));
        words[entry + SPARE] = words[entry + SPARE].saturating_add(words[need.slot + 3]);
    }

    /// What was granted stays taken until the tick ends, but the same goal's next step can use it. A part of a thing
    /// is taken to have been spent.
    pub fn release(&mut self, cell: usize, places: Range<usize>) {
        let is_step = matches!(self.society.cells[cell].duty, Duty::Step { .. });
        for need in &self.society.needs_of(cell)[places] {
            let is_spent = need.among.is_some() && need.amount.is_some();
            let is_granted = self.engine.words()[need.slot] & GRANTED != 0;
            if is_step && is_granted && self.served < self.tasks && !need.shared && !is_spent {
                self.spare(need);
            }
            self.engine.words_mut()[need.slot] &= KEPT;
        }
    }

    /// Goes through those still to be served, strongest first, and stops each whose share is no longer there.
    fn displace(&mut self, Pick { resource, thing, total, .. }: Pick) {
        let (society, words) = (self.society, self.engine.words());
        let entry = &words[entry(society, words, resource, thing)..];
        if entry[WANTED] == 0 {
            return;
        }
        let (mut left, mut spare) = (total.saturating_sub(entry[TAKEN]), entry[SPARE]);
        for rank in self.served..self.tasks {
            let task = self.task(rank);
            for cell in task..society.cells[task].end {
                let words = self.engine.words();
                let held = society.needs_of(cell).iter().filter(|need| {
                    let is_stale = words[need.slot] & (HELD | GRANTED) == HELD;
                    is_stale && need.resource == resource && long_at(words, need.slot + 1) == thing
                });
                // One that needs the whole needs it at its present size.
                let share =
                    |need: &Need| if need.amount.is_none() && !need.channel { total } else { words[need.slot + 3] };
                let amount = held.map(share).fold(0, u32::saturating_add);
                let Some(rest) = left.checked_sub(amount.saturating_sub(spare)) else {
                    self.halt(cell);
                    self.clear_inside(cell);
                    self.release(cell, 0..society.needs_of(cell).len());
                    continue;
                };
                let is_goal = matches!(society.cells[cell].duty, Duty::Goal(_));
                (left, spare) = (rest, if is_goal { spare.max(amount) } else { spare.saturating_sub(amount) });
            }
            spare = 0;
        }
    }
}
