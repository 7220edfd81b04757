//! An agent's state as bytes. Every engine writes and reads the same ones.

use super::basics::Thing;
use super::loss::Loss;

/// A number that stands for an id or a name, and so survives edits elsewhere.
pub const fn key_of(text: &str) -> u64 {
    key_after(0, text)
}

/// The key of a text whose beginning has this key.
pub const fn key_after(mut key: u64, text: &str) -> u64 {
    let mut place = 0;
    while place < text.len() {
        key = stir(key, text.as_bytes()[place] as u64);
        place += 1;
    }
    key
}

/// Takes one more word into a hash.
pub const fn stir(hash: u64, word: u64) -> u64 {
    super::random::Random::seeded(hash ^ word).bits()
}

/// A hash of some values, which is never 0.
pub fn fingerprint(values: impl IntoIterator<Item = [u64; 2]>) -> u64 {
    values.into_iter().flatten().fold(1, stir) | 1
}

/// A value as two words. Both are 0 for no, zero and nothing.
pub trait Words: Sized {
    /// The words for a value.
    fn to_words(&self) -> [u64; 2];

    /// The value for some words, if they stand for one.
    fn from_words(words: [u64; 2]) -> Option<Self>;
}

impl Words for bool {
    fn to_words(&self) -> [u64; 2] {
        [u64::from(*self), 0]
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        (words[0] < 2).then_some(words[0] == 1)
    }
}

impl Words for u8 {
    fn to_words(&self) -> [u64; 2] {
        [u64::from(*self), 0]
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        words[0].try_into().ok()
    }
}

impl Words for u32 {
    fn to_words(&self) -> [u64; 2] {
        [u64::from(*self), 0]
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        words[0].try_into().ok()
    }
}

impl Words for u64 {
    fn to_words(&self) -> [u64; 2] {
        [*self, 0]
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        Some(words[0])
    }
}

impl Words for i32 {
    fn to_words(&self) -> [u64; 2] {
        (*self as u32).to_words()
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        u32::from_words(words).map(|bits| bits as i32)
    }
}

impl Words for f32 {
    fn to_words(&self) -> [u64; 2] {
        self.to_bits().to_words()
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        u32::from_words(words).map(|bits| super::maths::finite(f32::from_bits(bits)))
    }
}

impl Words for [f32; 3] {
    fn to_words(&self) -> [u64; 2] {
        let [x, y, z] = self.map(|axis| u64::from(axis.to_bits()));
        [x | y << 32, z]
    }

    fn from_words([xy, z]: [u64; 2]) -> Option<Self> {
        Some([xy, xy >> 32, z].map(|bits| super::maths::finite(f32::from_bits(bits as u32))))
    }
}

impl Words for Option<u64> {
    fn to_words(&self) -> [u64; 2] {
        [u64::from(self.is_some()), self.unwrap_or(0)]
    }

    fn from_words([is_some, value]: [u64; 2]) -> Option<Self> {
        Some((is_some != 0).then_some(value))
    }
}

impl Words for Option<Thing> {
    fn to_words(&self) -> [u64; 2] {
        self.map(|thing| thing.0).to_words()
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        Option::<u64>::from_words(words).map(|number| number.map(Thing))
    }
}

impl Words for Option<super::mail::Due> {
    fn to_words(&self) -> [u64; 2] {
        self.map_or([0; 2], |due| [due.order, due.at])
    }

    fn from_words([order, at]: [u64; 2]) -> Option<Self> {
        Some((order != 0).then_some(super::mail::Due { at, order }))
    }
}

/// Why a saved state was not restored. It prints as a sentence with a remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes are not a saved state, or are not all there.
    Damaged,
    /// A later release saved it.
    Newer,
    /// It is the state of another behaviour.
    Changed,
}

impl core::fmt::Display for RestoreError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::Damaged => "This is not an agent's saved state, or it is damaged. Start a new agent.",
            Self::Newer => "This state was saved by a newer Ethogram. Update the runtime, or export again.",
            Self::Changed => {
                "This state was saved from another behaviour. Restore it with that one, or start a new agent."
            }
        })
    }
}

impl core::error::Error for RestoreError {}

/// Takes bytes as they are written.
pub type Output<'a> = &'a mut dyn FnMut(&[u8]);

/// Gives a thing's present number, or none if it is gone.
pub type ThingMap<'a> = &'a mut dyn FnMut(Thing) -> Option<Thing>;

/// Stands for a thing that is gone, where there must be one. No list has it, so it is given up in the next tick.
const GONE_THING: Thing = Thing(u64::MAX);

const SAVE_MARK: u64 = u64::from_le_bytes(*b"ETHOSAVE");
/// Version 1 lacks some entries, which read as zero.
const SAVE_VERSION: u64 = 2;

/// The word at a place in some bytes.
pub fn word_at(bytes: &[u8], place: usize) -> Option<u64> {
    bytes.as_chunks().0.get(place).copied().map(u64::from_le_bytes)
}

/// Saved bytes that have been found to be all there.
#[derive(Clone, Copy)]
pub struct Saved<'a> {
    /// Whether they are of version 1, which holds positions and no ids.
    pub is_positional: bool,
    /// A hash of the structure that they were saved from.
    pub shape: u64,
    /// Each is a key and two words.
    pub entries: &'a [[u8; 24]],
}

impl<'a> Saved<'a> {
    /// Checks the bytes.
    pub fn open_save(bytes: &'a [u8]) -> Result<Self, RestoreError> {
        let version = match [0, 1].map(|place| word_at(bytes, place)) {
            [Some(SAVE_MARK), Some(version @ 1..=SAVE_VERSION)] => version,
            [Some(SAVE_MARK), Some(version)] if version > SAVE_VERSION => return Err(RestoreError::Newer),
            _ => return Err(RestoreError::Damaged),
        };
        let ([header, entries @ .., end], []) = bytes.as_chunks::<24>() else { return Err(RestoreError::Damaged) };
        let checksum = (0..3 * (1 + entries.len())).filter_map(|place| word_at(bytes, place)).fold(0, stir);
        if word_at(end, 0) != Some(checksum) {
            return Err(RestoreError::Damaged);
        }
        Ok(Self { is_positional: version == 1, shape: word_at(header, 2).unwrap_or(0), entries })
    }

    /// The words under a call path and a key. An entry that was left out reads as zero.
    pub fn saved_words(self, path: u64, key: u64) -> [u64; 2] {
        self.look_up(path, key, &mut 0)
    }

    /// Whether there is such an entry.
    pub fn has_entry(self, path: u64, key: u64) -> bool {
        self.saved_words(path, key) != [0; 2]
    }

    /// Entries are mostly asked for in the order in which they were written, so the search begins at `next`.
    fn look_up(self, path: u64, key: u64, next: &mut usize) -> [u64; 2] {
        let key = stir(path, key).to_le_bytes();
        let mut places = (*next..self.entries.len()).chain(0..*next);
        let Some(place) = places.find(|&place| self.entries[place].starts_with(&key)) else { return [0; 2] };
        *next = place + 1;
        [1, 2].map(|word| word_at(&self.entries[place], word).unwrap_or(0))
    }
}

/// A restore that is under way.
pub struct Restoring<'a> {
    /// What is read.
    pub saved: Saved<'a>,
    /// Whether the structure has changed, so that saved positions mean nothing.
    pub is_patched: bool,
    /// The keys of a former name and the present one, for options, actions and events.
    pub renames: &'a [[u64; 2]],
    /// Is told what is not carried over.
    pub on_loss: &'a mut dyn FnMut(Loss<'_>),
    /// How many of the entries of a save of version 1 have been put down to variables.
    pub explained: usize,
}

enum Direction<'a> {
    Save {
        output: Output<'a>,
        checksum: u64,
    },
    Restore {
        restoring: Restoring<'a>,
        next: usize,
    },
    /// Reaches one entry of a live agent, and leaves in `words` what that held.
    Probe {
        path: u64,
        key: u64,
        words: [u64; 2],
        writes: bool,
    },
    Map(ThingMap<'a>),
}

/// Carries an agent's state to or from bytes, so that one list of its parts serves both ways.
///
/// The same list lets the shared code read or write one part of either engine's agent, and renumber its things.
pub struct Transfer<'a> {
    direction: Direction<'a>,
    /// How many variables have been saved, or found in the save.
    pub variables_met: u64,
    refused: bool,
}

impl<'a> Transfer<'a> {
    fn towards(direction: Direction<'a>) -> Self {
        Self { direction, variables_met: 0, refused: false }
    }

    /// Writes the parts that `list` names. `shape` is a hash of the behaviour's structure.
    pub fn save(shape: u64, output: Output<'a>, list: impl FnOnce(&mut Self)) {
        let mut transfer = Self::towards(Direction::Save { output, checksum: 0 });
        transfer.write([SAVE_MARK, SAVE_VERSION, shape]);
        list(&mut transfer);
        if let Direction::Save { checksum, .. } = transfer.direction {
            transfer.write([checksum, 0, 0]);
        }
    }

    /// Reads the parts that `list` names, from bytes that were saved with this shape.
    pub fn restore(shape: u64, bytes: &[u8], list: impl FnOnce(&mut Transfer<'_>)) -> Result<(), RestoreError> {
        let saved = Saved::open_save(bytes)?;
        if saved.shape != shape {
            return Err(RestoreError::Changed);
        }
        let restoring = Restoring { saved, is_patched: false, renames: &[], on_loss: &mut |_| {}, explained: 0 };
        let mut transfer = Transfer::reading(restoring);
        list(&mut transfer);
        transfer.verdict()
    }

    /// One that restores.
    pub fn reading(restoring: Restoring<'a>) -> Self {
        Self::towards(Direction::Restore { restoring, next: 0 })
    }

    /// One that gives things new numbers, and changes nothing else.
    pub fn mapping(map: ThingMap<'a>) -> Self {
        Self::towards(Direction::Map(map))
    }

    /// Answers the words of one of the parts that `list` names, and puts others in their place if any are given.
    pub fn probe(path: u64, key: u64, given: Option<[u64; 2]>, list: impl FnOnce(&mut Self)) -> [u64; 2] {
        let words = given.unwrap_or([0; 2]);
        let mut transfer = Self::towards(Direction::Probe { path, key, words, writes: given.is_some() });
        list(&mut transfer);
        if let Direction::Probe { words, .. } = transfer.direction { words } else { [0; 2] }
    }

    fn write(&mut self, words: [u64; 3]) {
        if let Direction::Save { output, checksum } = &mut self.direction {
            *checksum = words.into_iter().fold(*checksum, stir);
            output(words.map(u64::to_le_bytes).as_flattened());
        }
    }

    /// There is none unless it restores.
    pub fn as_restoring(&mut self) -> Option<&mut Restoring<'a>> {
        if let Direction::Restore { restoring, .. } = &mut self.direction { Some(restoring) } else { None }
    }

    /// Whether it restores to a structure that has changed. What says where an agent stands is then left out.
    pub fn is_after_patch(&self) -> bool {
        matches!(&self.direction, Direction::Restore { restoring, .. } if restoring.is_patched)
    }

    /// Whether it wants only one entry, which is no variable's.
    pub fn is_probing(&self) -> bool {
        matches!(self.direction, Direction::Probe { .. })
    }

    /// Whether it renumbers things.
    pub fn is_mapping(&self) -> bool {
        matches!(self.direction, Direction::Map(_))
    }

    /// The thing itself, unless things are being renumbered.
    pub fn mapped(&mut self, thing: Thing) -> Option<Thing> {
        if let Direction::Map(map) = &mut self.direction { map(thing) } else { Some(thing) }
    }

    /// The same, where nothing will not do.
    pub fn mapped_number(&mut self, thing: u64) -> u64 {
        Some(Thing(thing)).filter(|&it| it != GONE_THING).and_then(|it| self.mapped(it)).unwrap_or(GONE_THING).0
    }

    /// Saves these words, or answers the saved ones. The key follows from a call path and a part's id and role.
    pub fn words(&mut self, path: u64, key: u64, own: [u64; 2]) -> [u64; 2] {
        match &mut self.direction {
            Direction::Save { .. } if own != [0; 2] => self.write([stir(path, key), own[0], own[1]]),
            Direction::Restore { restoring, next } => return restoring.saved.look_up(path, key, next),
            Direction::Probe { path: at, key: wanted, words, writes } if (*at, *wanted) == (path, key) => {
                let given = core::mem::replace(words, own);
                return if *writes { given } else { own };
            }
            _ => {}
        }
        own
    }

    /// Saves or restores one value.
    pub fn keyed<T: Words>(&mut self, path: u64, key: u64, value: &mut T) {
        match T::from_words(self.words(path, key, value.to_words())) {
            Some(restored) => *value = restored,
            None => self.refuse(),
        }
    }

    /// The same, by the text of its key.
    pub fn value<T: Words>(&mut self, path: u64, role: &str, value: &mut T) {
        self.keyed(path, key_of(role), value);
    }

    /// Notes that what was saved is nothing that an agent could have held.
    pub fn refuse(&mut self) {
        self.refused = true;
    }

    /// How a restore has gone.
    pub fn verdict(&self) -> Result<(), RestoreError> {
        if self.refused { Err(RestoreError::Damaged) } else { Ok(()) }
    }
}
