//! Which of a crowd's seats are due. Neither structure allocates but to grow, and both give seats in order.

use std::ops::Range;

use crate::vigil::NEVER;

/// So that a group of times fills a cache line.
const GROUP: usize = 8;

/// A time for each seat. Above them, level by level, is a time that none in each group comes before.
#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    levels: Vec<Vec<[u64; GROUP]>>,
}

impl Agenda {
    pub fn make_room(&mut self, seats: usize) {
        if self.levels.first().is_some_and(|leaves| leaves.len() * GROUP >= seats) {
            return;
        }
        let old = std::mem::take(&mut self.levels).into_iter().next().unwrap_or_default();
        let mut groups = seats.next_power_of_two().div_ceil(GROUP);
        self.levels.push(vec![[NEVER; GROUP]; groups]);
        while groups > 1 {
            groups = groups.div_ceil(GROUP);
            self.levels.push(vec![[NEVER; GROUP]; groups]);
        }
        old.into_iter().flatten().enumerate().for_each(|(seat, due)| self.set(seat, due));
    }

    #[inline]
    pub fn set(&mut self, seat: usize, due: u64) {
        self.levels[0][seat / GROUP][seat % GROUP] = due;
        let mut place = seat;
        for level in &mut self.levels[1..] {
            place /= GROUP;
            let bound = &mut level[place / GROUP][place % GROUP];
            if *bound <= due {
                break;
            }
            *bound = due;
        }
    }

    /// Adds the seats whose time has come to a set, and forgets their times.
    pub fn take_due(&mut self, now: u64, into: &mut Seats) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.take_within(top, 0, now, into);
        }
    }

    /// Answers the earliest time that is left in the group.
    fn take_within(&mut self, level: usize, group: usize, now: u64, into: &mut Seats) -> u64 {
        let times = self.levels[level][group];
        let mut come = (0..GROUP).fold(0_u32, |bits, place| bits | u32::from(times[place] <= now) << place);
        while come != 0 {
            let place = come.trailing_zeros() as usize;
            come &= come - 1;
            let below = group * GROUP + place;
            self.levels[level][group][place] = match level.checked_sub(1) {
                Some(lower) => self.take_within(lower, below, now, into),
                None => {
                    into.insert(below);
                    NEVER
                }
            };
        }
        self.levels[level][group].into_iter().fold(NEVER, u64::min)
    }
}

/// A set of seats.
#[derive(Clone, Debug, Default)]
pub(super) struct Seats {
    words: Vec<u64>,
    count: usize,
}

impl Seats {
    pub fn make_room(&mut self, seats: usize) {
        self.words.resize(seats.div_ceil(64), 0);
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, seat: usize) -> bool {
        self.words[seat / 64] >> (seat % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, seat: usize) {
        self.count += usize::from(!self.contains(seat));
        self.words[seat / 64] |= 1 << (seat % 64);
    }

    #[inline]
    pub fn remove(&mut self, seat: usize) {
        self.count -= usize::from(self.contains(seat));
        self.words[seat / 64] &= !(1 << (seat % 64));
    }

    /// Visits its seats within a range, in order, until the visitor answers false.
    #[inline]
    pub fn visit(&self, range: Range<usize>, mut visit: impl FnMut(usize) -> bool) {
        if self.count == 0 {
            return;
        }
        for (place, &word) in self.words.iter().enumerate().take(range.end.div_ceil(64)).skip(range.start / 64) {
            let mut left = word;
            while left != 0 {
                let seat = place * 64 + left.trailing_zeros() as usize;
                left &= left - 1;
                if range.contains(&seat) && !visit(seat) {
                    return;
                }
            }
        }
    }
}
