//! What varies between ticks that take the same steps, as the words that a journal keeps beside those steps.
//!
//! A step says which type its words have. Saved runs hold the words as they are, so their layout is fixed.

use ethogram_runtime::internal::arbitration::{Remark, Verdict};
use ethogram_runtime::internal::table::Thought;
use ethogram_runtime::{TextId, Thing, Value};
use serde::{Deserialize, Serialize};

const VERDICTS: [Verdict; 11] = {
    use Verdict::*;
    [Inanimate, Excluded, Weak, Achieved, Resting, Maintained, Waiting, Stuck, Acting, Succeeded, Failed]
};
const NO_HOLDER: u32 = u32::MAX;
pub(super) const THOUGHT_WORDS: usize = 2;

fn halves(long: u64) -> [u32; 2] {
    [long as u32, (long >> 32) as u32]
}

fn whole(halves: &[u32]) -> u64 {
    u64::from(halves[0]) | u64::from(halves[1]) << 32
}

/// A yes or a no, or else the type of a value that is among the tick's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gave {
    Yes,
    No,
    Nothing,
    Whole,
    Number,
    Choice,
    Text,
    Thing,
    Position,
}

impl Gave {
    pub(super) fn words(self) -> usize {
        match self {
            Self::Yes | Self::No | Self::Nothing => 0,
            Self::Whole | Self::Number | Self::Choice | Self::Text => 1,
            Self::Thing => 2,
            Self::Position => 3,
        }
    }

    #[inline]
    pub(super) fn write(value: Value, words: &mut Vec<u32>) -> Self {
        let mut written = |gave, new: &[u32]| {
            words.extend_from_slice(new);
            gave
        };
        match value {
            Value::YesNo(true) => Self::Yes,
            Value::YesNo(false) => Self::No,
            Value::Whole(number) => written(Self::Whole, &[number as u32]),
            Value::Number(number) => written(Self::Number, &[number.to_bits()]),
            Value::Choice(option) => written(Self::Choice, &[option]),
            Value::Text(text) => written(Self::Text, &[text.0]),
            Value::Thing(thing) => written(Self::Thing, &halves(thing.0)),
            Value::Position(position) => written(Self::Position, &position.map(f32::to_bits)),
            _ => Self::Nothing,
        }
    }

    pub(super) fn read(self, words: &[u32]) -> Value {
        match self {
            Self::Yes | Self::No => Value::YesNo(self == Self::Yes),
            Self::Nothing => Value::Nothing,
            Self::Whole => Value::Whole(words[0] as i32),
            Self::Number => Value::Number(f32::from_bits(words[0])),
            Self::Choice => Value::Choice(words[0]),
            Self::Text => Value::Text(TextId(words[0])),
            Self::Thing => Value::Thing(Thing(whole(words))),
            Self::Position => Value::Position([0, 1, 2].map(|axis| f32::from_bits(words[axis]))),
        }
    }
}

/// Which of the arbiter's remarks is among the tick's words. A need goes by its place among its node's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Urgency,
    About,
    Verdict,
    HoldsThing { need: u8 },
    HoldsAmount { need: u8 },
    Lacks { need: u8 },
}

impl Topic {
    pub(super) fn words(self) -> usize {
        match self {
            Self::Urgency | Self::Verdict | Self::HoldsAmount { .. } | Self::Lacks { .. } => 1,
            Self::About => 2,
            Self::HoldsThing { .. } => 3,
        }
    }

    #[inline]
    pub(super) fn write(remark: Remark, words: &mut Vec<u32>) -> Self {
        match remark {
            Remark::Urgency(urgency) => {
                words.push(urgency.to_bits());
                Self::Urgency
            }
            Remark::About(thing) => {
                words.extend(halves(thing.0));
                Self::About
            }
            Remark::Verdict(verdict) => {
                words.push(VERDICTS.iter().take_while(|&&other| other != verdict).count() as u32);
                Self::Verdict
            }
            Remark::Holds { need, thing: Some(thing), amount } => {
                words.extend(halves(thing.0));
                words.push(amount.to_bits());
                Self::HoldsThing { need: need as u8 }
            }
            Remark::Holds { need, thing: None, amount } => {
                words.push(amount.to_bits());
                Self::HoldsAmount { need: need as u8 }
            }
            Remark::Lacks { need, holder } => {
                words.push(holder.unwrap_or(NO_HOLDER));
                Self::Lacks { need: need as u8 }
            }
        }
    }

    /// There is none for a verdict that does not exist.
    pub(super) fn read(self, words: &[u32]) -> Option<Remark> {
        Some(match self {
            Self::Urgency => Remark::Urgency(f32::from_bits(words[0])),
            Self::About => Remark::About(Thing(whole(words))),
            Self::Verdict => Remark::Verdict(*VERDICTS.get(words[0] as usize)?),
            Self::HoldsThing { need } => {
                Remark::Holds { need: need.into(), thing: Some(Thing(whole(words))), amount: f32::from_bits(words[2]) }
            }
            Self::HoldsAmount { need } => {
                Remark::Holds { need: need.into(), thing: None, amount: f32::from_bits(words[0]) }
            }
            Self::Lacks { need } => {
                Remark::Lacks { need: need.into(), holder: Some(words[0]).filter(|&node| node != NO_HOLDER) }
            }
        })
    }
}

/// Is stored among the bits of `Thought::stayed`, since all eight bytes are taken.
const EXPLORES_BIT: u32 = 7;

/// Each of a thought's numbers fits in a byte. What is pending for the next tick is left out.
pub(super) fn write_thought(mut thought: Thought, words: &mut Vec<u32>) {
    thought.stayed |= thought.followed.explores << EXPLORES_BIT;
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(thought.each_word()).for_each(|(byte, number)| *byte = *number as u8);
    words.extend(halves(u64::from_le_bytes(bytes)));
}

pub(super) fn read_thought(words: &[u32]) -> Thought {
    let mut thought = Thought::BLANK;
    thought.each_word().zip(whole(words).to_le_bytes()).for_each(|(number, byte)| *number = byte.into());
    thought.followed.explores = thought.stayed >> EXPLORES_BIT;
    thought.stayed &= !(1 << EXPLORES_BIT);
    thought
}

#[cfg(test)]
mod tests {
    use ethogram_runtime::internal::limits::MAX_TABLE_SIDE;

    use super::*;

    #[test]
    fn every_remark_reads_back_from_as_many_words_as_its_topic_says() {
        let sword = Thing(1 << 40 | 7);
        let others = [
            Remark::Urgency(0.25),
            Remark::About(sword),
            Remark::Holds { need: 15, thing: Some(sword), amount: 2.0 },
            Remark::Holds { need: 1, thing: None, amount: 0.3 },
            Remark::Lacks { need: 2, holder: Some(49_999) },
            Remark::Lacks { need: 0, holder: None },
        ];
        for remark in VERDICTS.map(Remark::Verdict).into_iter().chain(others) {
            let mut words = Vec::new();
            let topic = Topic::write(remark, &mut words);
            assert_eq!(words.len(), topic.words(), "{remark:?}");
            assert_eq!(topic.read(&words), Some(remark));
        }
    }

    #[test]
    fn a_thought_of_the_largest_table_reads_back() {
        let last = MAX_TABLE_SIDE as u32;
        let mut thought = Thought { intention: last, level: 2, stayed: 3, queued: 4, counter: 5, ..Thought::BLANK };
        thought.followed.recalled = 6;
        thought.followed.ordered = last;
        thought.followed.strategy = 8;
        thought.followed.explores = 1;
        let mut words = Vec::new();
        write_thought(thought, &mut words);
        assert_eq!(words.len(), THOUGHT_WORDS);
        assert_eq!(read_thought(&words), thought);
    }
}
