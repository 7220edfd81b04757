//! A team's shared variables. Each member changes its own copy, and the team merges what they did in a tick.

/// What one member has done to a shared variable since the team handed it out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    was_set: bool,
    /// The bits of the number to which it first added.
    added_to: Option<u32>,
    added: f64,
}

impl Contribution {
    pub const UNTOUCHED: Self = Self { was_set: false, added_to: None, added: 0.0 };
    /// A set takes the place of the member's own earlier additions, as it would with no team.
    pub const OVERWRITTEN: Self = Self { was_set: true, ..Self::UNTOUCHED };

    /// Notes an addition. `to` has not been brought into the variable's range.
    pub fn note_addition<T: super::save::Words + Into<f64>>(&mut self, from: T, to: T) {
        self.added_to.get_or_insert(from.to_words()[0] as u32);
        self.added += to.into() - from.into();
    }
}

impl super::save::Words for Contribution {
    fn to_words(&self) -> [u64; 2] {
        let added_to = self.added_to.map_or(0, |bits| u64::from(bits) << 32 | 2);
        [added_to | u64::from(self.was_set), self.added.to_bits()]
    }

    fn from_words([flags, added]: [u64; 2]) -> Option<Self> {
        let added = f64::from_bits(added);
        let added_to = (flags & 2 != 0).then_some((flags >> 32) as u32);
        added.is_finite().then_some(Self { was_set: flags & 1 != 0, added_to, added })
    }
}

/// A member's copy of a shared variable, and how it came by it.
pub type MembersCopy = ([u64; 2], Contribution);

/// What the sum of a shared number is kept within.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SumBounds {
    pub is_whole: bool,
    pub least: f64,
    pub most: f64,
}

/// What the members have done to one shared variable in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merger {
    winner: Option<Proposal>,
    added: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Proposal {
    words: [u64; 2],
    /// A set beats what only a rate has moved, and then the later seat wins.
    rank: (bool, usize),
}

impl Merger {
    pub const UNHEARD: Self = Self { winner: None, added: 0.0 };

    /// A variable that has never been handed out starts from the copy of the first member to join.
    pub fn found_with(&mut self, (words, _): MembersCopy) {
        self.winner.get_or_insert(Proposal { words, rank: (false, 0) });
    }

    pub fn merge_in(&mut self, (words, contribution): MembersCopy, handed_out: [u64; 2], seat: usize) {
        let words = contribution.added_to.map_or(words, |bits| [bits.into(), 0]);
        let rank = (contribution.was_set, seat);
        let is_change = contribution.was_set || words != handed_out;
        if is_change && self.winner.is_none_or(|winner| winner.rank <= rank) {
            self.winner = Some(Proposal { words, rank });
        }
        self.added += contribution.added;
    }

    /// The value to hand out next.
    pub fn merged(self, handed_out: Option<[u64; 2]>, bounds: SumBounds) -> Option<[u64; 2]> {
        let words = self.winner.map(|winner| winner.words).or(handed_out)?;
        if self.added == 0.0 {
            return Some(words);
        }
        let sum = |base: f64| super::maths::clamp(base + self.added, bounds.least, bounds.most);
        let bits = words[0] as u32;
        let bits = if bounds.is_whole {
            sum((bits as i32).into()) as i32 as u32
        } else {
            (sum(f32::from_bits(bits).into()) as f32).to_bits()
        };
        Some([bits.into(), 0])
    }
}
