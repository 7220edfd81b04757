//! The values of a variable that has one for each other thing.

use super::basics::{Thing, call_path};
use super::carrying::{Conform, Declared};
use super::loss::Loss;
use super::save::{Transfer, stir};

/// The words of one entry: its thing, its value, and the sum of its rate.
const ENTRY_WORDS: usize = 10;
/// Where a pair of long words begins in an entry.
const VALUE_AT: usize = 2;
const ACCRUAL_AT: usize = 6;

/// A count, and then the entries, from the one that was set longest ago. Unused words are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ByThing<W>(pub W);

/// The words that a [`ByThing`] needs for so many things.
pub const fn words_for_things(capacity: usize) -> usize {
    1 + ENTRY_WORDS * capacity
}

/// What every thing has until it is set, by which a full variable judges what it can best do without.
#[derive(Clone, Copy)]
pub enum StartingValue {
    /// Of a whole number.
    Whole(i32),
    /// Of a number.
    Number(f32),
    /// The words of any other type.
    Other([u64; 2]),
}

impl StartingValue {
    /// It is 0 only for the starting value itself.
    fn gap_to(self, value: [u64; 2]) -> f64 {
        match self {
            Self::Whole(start) => (f64::from(value[0] as u32 as i32) - f64::from(start)).abs(),
            Self::Number(start) => (f64::from(f32::from_bits(value[0] as u32)) - f64::from(start)).abs(),
            Self::Other(start) => f64::from(u8::from(value != start)),
        }
    }
}

impl<W: AsRef<[u32]>> ByThing<W> {
    /// How many things it has room for.
    pub fn room(&self) -> usize {
        self.0.as_ref().len() / ENTRY_WORDS
    }

    /// How many things have a value.
    pub fn kept(&self) -> usize {
        self.0.as_ref()[0] as usize
    }

    /// The thing in a place below [`Self::kept`], with its value.
    pub fn entry_at(&self, place: usize) -> (Thing, [u64; 2]) {
        (Thing(self.long_at(place, 0)), self.pair_at(place, VALUE_AT))
    }

    /// The saved form of the sum of an entry's rate.
    pub fn accrual_at(&self, place: usize) -> [u64; 2] {
        self.pair_at(place, ACCRUAL_AT)
    }

    /// The rate that the number in a place last had.
    pub fn rate_at(&self, place: usize) -> f32 {
        let accrual: Option<super::accrual::Accrual> = super::save::Words::from_words(self.accrual_at(place));
        accrual.map_or(0.0, |accrual| accrual.per_second())
    }

    /// The same for a thing, whose number stands still if it has none of its own.
    pub fn rate_for(&self, thing: Option<super::basics::Thing>) -> f32 {
        thing.and_then(|thing| self.place_of(thing)).map_or(0.0, |place| self.rate_at(place))
    }

    fn long_at(&self, place: usize, word: usize) -> u64 {
        let words = &self.0.as_ref()[words_for_things(place) + word..];
        u64::from(words[0]) | u64::from(words[1]) << 32
    }

    fn pair_at(&self, place: usize, word: usize) -> [u64; 2] {
        [self.long_at(place, word), self.long_at(place, word + 2)]
    }

    fn place_of(&self, thing: Thing) -> Option<usize> {
        (0..self.kept()).find(|&place| self.entry_at(place).0 == thing)
    }

    /// There is none for nothing, or for a thing that has its starting value still.
    pub fn value_for(&self, thing: Option<Thing>) -> Option<[u64; 2]> {
        Some(self.entry_at(self.place_of(thing?)?).1)
    }

    /// The entry that is nearest to the starting value, and of those the one that was set longest ago.
    fn weakest(&self, start: StartingValue) -> Option<(usize, f64)> {
        let gaps = (0..self.kept()).map(|place| (place, start.gap_to(self.entry_at(place).1)));
        gaps.reduce(|weakest, next| if next.1 < weakest.1 { next } else { weakest })
    }

    /// Whether a thing can be given this value only by forgetting another's.
    pub fn would_forget(&self, thing: Thing, value: [u64; 2], start: StartingValue) -> bool {
        self.kept() == self.room()
            && self.place_of(thing).is_none()
            && start.gap_to(value) > 0.0
            && self.weakest(start).is_some_and(|(_, gap)| gap > 0.0)
    }
}

impl<W: AsRef<[u32]> + AsMut<[u32]>> ByThing<W> {
    fn write_longs(&mut self, place: usize, word: usize, longs: &[u64]) {
        let words = &mut self.0.as_mut()[words_for_things(place) + word..];
        for (halves, &long) in words.chunks_exact_mut(2).zip(longs) {
            halves.copy_from_slice(&[long as u32, (long >> 32) as u32]);
        }
    }

    /// Moves on the number in a place, at a rate and within its bounds.
    pub fn accrue_entry(&mut self, place: usize, per_second: f32, elapsed_ms: u64, bounds: [f32; 2]) {
        use super::save::Words;
        let value = f32::from_words(self.entry_at(place).1).unwrap_or(0.0);
        let mut accrual = Words::from_words(self.accrual_at(place)).unwrap_or(super::accrual::Accrual::UNBEGUN);
        let moved = accrual.accrue(value, per_second, elapsed_ms, bounds);
        self.write_longs(place, VALUE_AT, &moved.to_words());
        self.write_longs(place, ACCRUAL_AT, &accrual.to_words());
    }

    /// Gives a thing a value, and says whether another's had to be forgotten. Nothing keeps no value.
    pub fn remember(&mut self, thing: Option<Thing>, value: [u64; 2], start: StartingValue) -> bool {
        let Some(thing) = thing else { return false };
        let forgets = self.would_forget(thing, value, start);
        let kept = self.kept();
        let known = self.place_of(thing);
        let accrual = known.map_or([0; 2], |place| self.accrual_at(place));
        let leaving = match known {
            Some(place) => Some(place),
            None if kept < self.room() => None,
            // It reads as this already, which is no reason to forget another.
            None if start.gap_to(value) == 0.0 => return false,
            None => self.weakest(start).map(|(place, _)| place),
        };
        let words = self.0.as_mut();
        match leaving {
            Some(place) => words[words_for_things(place)..words_for_things(kept)].rotate_left(ENTRY_WORDS),
            None => words[0] += 1,
        }
        self.write_longs(self.kept() - 1, 0, &[thing.0, value[0], value[1], accrual[0], accrual[1]]);
        forgets
    }

    /// Saves or restores it. Each entry is keyed as if its place, from 1, were a call.
    pub fn transfer_entries(
        &mut self,
        transfer: &mut Transfer<'_>,
        declared: &Declared<'_>,
        start: StartingValue,
        conform: Conform<'_>,
    ) {
        if transfer.is_mapping() {
            return self.map_entries(transfer, declared);
        }
        let Some(source) = transfer.meet_variable(0, declared) else { return };
        let key = declared.key_for(source.name);
        let [count, _] = transfer.words(0, key, [self.kept() as u64, 0]);
        let most = transfer.as_restoring().map_or(count, |restoring| restoring.saved.entries.len() as u64 + 1);
        let mut has_lost = false;
        let mut has_forgotten = false;
        for place in 0..count.min(most) as usize {
            let is_own = transfer.as_restoring().is_none();
            let own = |word| if is_own { self.pair_at(place, word) } else { [0; 2] };
            let path = call_path(0, place as u64 + 1);
            let [thing, _] = transfer.words(path, stir(key, 1), [own(0)[0], 0]);
            let value = transfer.words(path, stir(key, 2), own(VALUE_AT));
            let accrual = transfer.words(path, stir(key, 3), own(ACCRUAL_AT));
            let Some(restoring) = transfer.as_restoring() else { continue };
            let Some(value) = restoring.convert(value, source.sort, declared.sort, conform) else {
                has_lost = true;
                continue;
            };
            has_forgotten |= self.remember(Some(Thing(thing)), value, start);
            if let Some(place) = self.place_of(Thing(thing)) {
                self.write_longs(place, ACCRUAL_AT, &accrual);
            }
        }
        let variable = declared.names[0];
        if has_lost {
            transfer.report_loss(Loss::Value { variable });
        }
        if has_forgotten {
            transfer.report_loss(Loss::Things { variable, capacity: self.room() });
        }
    }

    /// Where two things have become one, the value that was set first stays.
    fn map_entries(&mut self, transfer: &mut Transfer<'_>, declared: &Declared<'_>) {
        let count = core::mem::take(&mut self.0.as_mut()[0]) as usize;
        for place in 0..count {
            let (thing, value) = self.entry_at(place);
            let accrual = self.accrual_at(place);
            if let Some(thing) = transfer.mapped(thing).filter(|&thing| self.place_of(thing).is_none()) {
                let value = transfer.mapped_words(declared.sort, value);
                self.write_longs(self.kept(), 0, &[thing.0, value[0], value[1], accrual[0], accrual[1]]);
                self.0.as_mut()[0] += 1;
            }
        }
        let unused = words_for_things(self.kept());
        self.0.as_mut()[unused..].fill(0);
    }
}
