//! An agent's variant, and which of its parameters have been set on it. The others follow the variant.
//!
//! Both are kept in a few words: the variant's place counted from 1, or 0 for none, and then a bit for each parameter.

use super::carrying::{Conform, Declared};
use super::save::{Transfer, key_of};

/// The words that an agent needs.
pub const fn words_for_tuning(parameters: usize, variants: usize) -> usize {
    if parameters + variants == 0 { 0 } else { 1 + parameters.div_ceil(32) }
}

/// The place of its variant among the behaviour's.
pub fn chosen_variant(tuning: &[u32]) -> Option<usize> {
    (*tuning.first()? as usize).checked_sub(1)
}

/// Notes the variant, and changes no parameter.
pub fn choose_variant(tuning: &mut [u32], place: Option<usize>) {
    if let Some(word) = tuning.first_mut() {
        *word = place.map_or(0, |place| place as u32 + 1);
    }
}

/// Whether the parameter at this place has been set.
pub fn is_parameter_set(tuning: &[u32], place: usize) -> bool {
    tuning[1 + place / 32] >> (place % 32) & 1 == 1
}

/// Notes whether the parameter at this place has been set.
pub fn mark_parameter(tuning: &mut [u32], place: usize, is_set: bool) {
    let word = &mut tuning[1 + place / 32];
    *word = *word & !(1 << (place % 32)) | u32::from(is_set) << (place % 32);
}

/// Saves or restores the variant by its id. One that is gone leaves the agent with none.
///
/// False for a save that does not say which parameters were set.
pub fn transfer_variant(tuning: &mut [u32], transfer: &mut Transfer<'_>, ids: &[&str]) -> bool {
    let chosen = chosen_variant(tuning).map_or(0, |place| key_of(ids[place]));
    let [is_told, saved] = transfer.words(0, key_of("variant"), [1, chosen]);
    choose_variant(tuning, ids.iter().position(|id| key_of(id) == saved));
    is_told != 0
}

/// Saves or restores whether a parameter has been set. One whose value is lost counts as unset.
pub fn transfer_mark(
    tuning: &mut [u32],
    transfer: &mut Transfer<'_>,
    place: usize,
    declared: &Declared<'_>,
    conform: Conform<'_>,
) {
    let mut is_set = is_parameter_set(tuning, place);
    for (age, name) in declared.names.iter().enumerate() {
        let words = [u64::from(is_set && age == 0), 0];
        is_set |= transfer.words(key_of("set parameter"), key_of(name), words)[0] != 0;
    }
    mark_parameter(tuning, place, is_set && transfer.keeps_value(0, declared, conform));
}

const KEPT_NAME_BYTES: usize = 62;

/// There is no behaviour, or no variant, of the name that was asked for. It prints as a sentence with a remedy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct UnknownName {
    /// The start of the name, so that the error borrows nothing and needs no heap.
    name: [u8; KEPT_NAME_BYTES],
    length: u8,
    is_variant: bool,
}

impl UnknownName {
    pub(crate) fn of_behaviour(name: &str) -> Self {
        let length = (0..=KEPT_NAME_BYTES).rev().find(|&end| name.is_char_boundary(end)).unwrap_or(0);
        let mut kept = [0; KEPT_NAME_BYTES];
        kept[..length].copy_from_slice(&name.as_bytes()[..length]);
        Self { name: kept, length: length as u8, is_variant: false }
    }

    pub(crate) fn of_variant(name: &str) -> Self {
        Self { is_variant: true, ..Self::of_behaviour(name) }
    }
}

impl core::fmt::Display for UnknownName {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let name = core::str::from_utf8(&self.name[..usize::from(self.length)]).unwrap_or_default();
        let lack = if self.is_variant { "The behaviour has no variant" } else { "The export has no behaviour" };
        write!(f, "{lack} called “{name}”. Check the spelling, or export again.")
    }
}

impl core::fmt::Debug for UnknownName {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        core::fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for UnknownName {}
