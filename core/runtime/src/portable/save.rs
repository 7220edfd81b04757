//! An agent's state as bytes. Every engine writes and reads the same ones.

/// A number that stands for an id or a name, and so survives edits elsewhere.
pub const fn key_of(text: &str) -> u64 {
    let (mut key, mut place) = (0, 0);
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

impl Words for Option<super::basics::Thing> {
    fn to_words(&self) -> [u64; 2] {
        self.map(|thing| thing.0).to_words()
    }

    fn from_words(words: [u64; 2]) -> Option<Self> {
        Option::<u64>::from_words(words).map(|number| number.map(super::basics::Thing))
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
    /// The behaviour has gained, lost or rearranged nodes, states or variables since.
    Changed,
}

impl core::fmt::Display for RestoreError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::Damaged => "This is not an agent's saved state, or it is damaged. Start a new agent.",
            Self::Newer => "This state was saved by a newer Ethogram. Update the runtime, or export again.",
            Self::Changed => {
                "This state was saved from another behaviour, or before its nodes, states or variables were changed. \
                 Use the behaviour as it was, or start a new agent."
            }
        })
    }
}

impl core::error::Error for RestoreError {}

/// Takes bytes as they are written.
pub type Output<'a> = &'a mut dyn FnMut(&[u8]);

const SAVE_MARK: u64 = u64::from_le_bytes(*b"ETHOSAVE");
/// Version 1 lacks some entries, which read as zero.
const SAVE_VERSION: u64 = 2;

/// Carries an agent's state to or from bytes, so that one list of its parts serves both ways.
pub struct Transfer<'a> {
    /// Where a save goes.
    output: Option<Output<'a>>,
    checksum: u64,
    /// What a restore reads: entries of a key and two words.
    entries: &'a [[u8; 24]],
    /// Entries are mostly asked for in the order in which they were written.
    next: usize,
    refused: bool,
}

/// The key of the entry that says which behaviour an agent's saved state is of.
pub const ORIGIN_KEY: u64 = key_of("behaviour");

/// Which behaviour some saved bytes are of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SavedOrigin {
    /// The key of its id. Version 1 does not have it.
    pub behaviour: Option<u64>,
    /// A hash of its structure when it was saved.
    pub shape: u64,
}

impl SavedOrigin {
    /// Checks the bytes, and reads it from them.
    pub fn read_from(bytes: &[u8]) -> Result<Self, RestoreError> {
        let shape = word_at(bytes, 2).unwrap_or(0);
        let mut behaviour = 0;
        Transfer::restore(shape, bytes, |transfer| behaviour = transfer.words(0, ORIGIN_KEY, [0; 2])[0])?;
        Ok(Self { behaviour: (behaviour != 0).then_some(behaviour), shape })
    }

    /// Whether they are surely of the behaviour with this id and this shape.
    pub fn is_of(self, id: &str, shape: u64) -> bool {
        self.behaviour.map_or(self.shape == shape, |behaviour| behaviour == key_of(id))
    }
}

/// The word at a place in some bytes.
pub fn word_at(bytes: &[u8], place: usize) -> Option<u64> {
    bytes.as_chunks().0.get(place).copied().map(u64::from_le_bytes)
}

impl<'a> Transfer<'a> {
    /// Writes the parts that `list` names. `shape` is a hash of the behaviour's structure.
    pub fn save(shape: u64, output: Output<'a>, list: impl FnOnce(&mut Self)) {
        let mut transfer = Self { output: Some(output), checksum: 0, entries: &[], next: 0, refused: false };
        transfer.write([SAVE_MARK, SAVE_VERSION, shape]);
        list(&mut transfer);
        transfer.write([transfer.checksum, 0, 0]);
    }

    /// Reads the parts that `list` names.
    pub fn restore(shape: u64, bytes: &'a [u8], list: impl FnOnce(&mut Self)) -> Result<(), RestoreError> {
        match [0, 1].map(|place| word_at(bytes, place)) {
            [Some(SAVE_MARK), Some(1..=SAVE_VERSION)] => {}
            [Some(SAVE_MARK), Some(version)] if version > SAVE_VERSION => return Err(RestoreError::Newer),
            _ => return Err(RestoreError::Damaged),
        }
        let ([header, entries @ .., end], []) = bytes.as_chunks::<24>() else { return Err(RestoreError::Damaged) };
        let checksum = (0..3 * (1 + entries.len())).filter_map(|place| word_at(bytes, place)).fold(0, stir);
        if word_at(end, 0) != Some(checksum) {
            return Err(RestoreError::Damaged);
        }
        let mut transfer =
            Self { output: None, checksum, entries, next: 0, refused: word_at(header, 2) != Some(shape) };
        list(&mut transfer);
        if transfer.refused { Err(RestoreError::Changed) } else { Ok(()) }
    }

    fn write(&mut self, words: [u64; 3]) {
        self.checksum = words.into_iter().fold(self.checksum, stir);
        if let Some(output) = &mut self.output {
            output(words.map(u64::to_le_bytes).as_flattened());
        }
    }

    /// Saves these words, or answers the saved ones. The key follows from a call path and a part's id and role.
    pub fn words(&mut self, path: u64, key: u64, words: [u64; 2]) -> [u64; 2] {
        let key = stir(path, key);
        if self.output.is_some() {
            if words != [0; 2] {
                self.write([key, words[0], words[1]]);
            }
            return words;
        }
        let mut places = (self.next..self.entries.len()).chain(0..self.next);
        let Some(place) = places.find(|&place| word_at(&self.entries[place], 0) == Some(key)) else { return [0; 2] };
        self.next = place + 1;
        [1, 2].map(|word| word_at(&self.entries[place], word).unwrap_or(0))
    }

    /// Saves or restores one value.
    pub fn value<T: Words>(&mut self, path: u64, role: &str, value: &mut T) {
        match T::from_words(self.words(path, key_of(role), value.to_words())) {
            Some(restored) => *value = restored,
            None => self.refuse(),
        }
    }

    /// Notes that what was saved does not fit the behaviour.
    pub fn refuse(&mut self) {
        self.refused = true;
    }
}
