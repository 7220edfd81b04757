//! The things that a For each has yet to visit.

use super::basics::Thing;
use super::save::Transfer;

/// How many things are listed, how many have been visited, and then two words for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visits<W>(pub W);

/// How many words hold this many things.
pub const fn words_for_visits(things: usize) -> usize {
    2 + 2 * things
}

impl<W: AsMut<[u32]>> Visits<W> {
    /// Empties the list.
    pub fn forget_all(&mut self) {
        self.0.as_mut().fill(0);
    }

    /// Adds a thing at the end. False if there is no room.
    pub fn enlist_thing(&mut self, thing: Thing) -> bool {
        let words = self.0.as_mut();
        let start = words_for_visits(words[0] as usize);
        let Some([low, high, ..]) = words.get_mut(start..) else { return false };
        *low = thing.0 as u32;
        *high = (thing.0 >> 32) as u32;
        words[0] += 1;
        true
    }

    /// Whether every thing has been visited.
    pub fn is_through(&mut self) -> bool {
        let words = self.0.as_mut();
        words[1] >= words[0]
    }

    /// The next thing, which then counts as visited.
    pub fn visit_next(&mut self) -> Option<Thing> {
        if self.is_through() {
            return None;
        }
        let words = self.0.as_mut();
        let [low, high, ..] = *words.get(words_for_visits(words[1] as usize)..)? else { return None };
        words[1] += 1;
        Some(Thing(u64::from(low) | u64::from(high) << 32))
    }

    /// Saves or restores it. A list that a patch has made shorter loses its last things.
    pub fn transfer(&mut self, transfer: &mut Transfer<'_>, path: u64) {
        if transfer.is_after_patch() || transfer.is_mapping() {
            return self.list_again(transfer, path);
        }
        for (pair, place) in self.0.as_mut().chunks_exact_mut(2).zip(0..) {
            let words = transfer.words(path, place, [pair[0].into(), pair[1].into()]);
            pair.copy_from_slice(&words.map(|word| word as u32));
        }
    }

    /// Keeps those that are still to be visited. None moves to a later place, so none is overwritten unread.
    fn list_again(&mut self, transfer: &mut Transfer<'_>, path: u64) {
        let pair_at = |words: &[u32], transfer: &mut Transfer<'_>, place: u64| {
            let own = words.as_chunks::<2>().0.get(place as usize).map_or([0; 2], |pair| pair.map(u64::from));
            transfer.words(path, place, own)
        };
        let [listed, visited] = pair_at(self.0.as_mut(), transfer, 0);
        self.0.as_mut()[..2].fill(0);
        for place in visited..listed {
            let [low, high] = pair_at(self.0.as_mut(), transfer, place + 1);
            if transfer.mapped(Thing(low | high << 32)).is_some_and(|thing| !self.enlist_thing(thing)) {
                break;
            }
        }
        let words = self.0.as_mut();
        let unused = words_for_visits(words[0] as usize);
        words[unused..].fill(0);
    }
}
