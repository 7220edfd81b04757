//! Saves values by name and id, so that they are found again after a patch.

use super::aspect::CHILD_TO_BEGIN;
use super::basics::Thing;
use super::intend::{Thought, numbered};
use super::loss::Loss;
use super::mail::{Letter, Queue};
use super::maths;
use super::reaction::Held;
use super::save::{Restoring, Transfer, Words, key_after, key_of, stir};

/// A value's type, as a save has it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "they are the types")]
pub enum Sort {
    YesNo = 1,
    Whole,
    Number,
    Choice,
    Text,
    Thing,
    Position,
}

/// Whose a value is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// A variable that all the agent's behaviours see.
    Agent,
    /// The same, with a value for each thing.
    EachThing,
    /// A variable of one behaviour.
    Behaviour,
    /// A field of an event.
    Event,
}

/// A variable or a field, as a save knows it.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    /// Whose it is.
    pub home: Home,
    /// Its present name, and then its former ones.
    pub names: &'a [&'a str],
    /// Its type.
    pub sort: Sort,
    /// A value that was saved with another of these is a namesake's.
    pub owner: u64,
    /// Whether the behaviour can have set it to zero. Version 1 leaves out a zero, and so looks as if it were new.
    pub can_be_zero: bool,
}

/// How a save has a variable.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its name then.
    pub name: &'a str,
    /// Its [`Sort`] then.
    pub sort: u64,
}

/// Brings the words of a value into its range. There are none for an option or a text that is gone.
pub type Conform<'a> = &'a dyn Fn([u64; 2]) -> Option<[u64; 2]>;

/// Saves or restores the fields of an event, and knows it by the key of its name. There is none if that is gone.
pub type EventTransfer<'a, E> = &'a dyn Fn(&mut Transfer<'_>, u64, Option<E>) -> Option<E>;

const SORT_KEY: u64 = key_of("type");
const ID_KEY: u64 = key_of("id");

/// Of the key of an event's name.
pub const EVENT_KEY: u64 = key_of("event");
/// Of when a letter is due.
pub const DUE_KEY: u64 = key_of("due");
/// Of a letter's owner, or a kept event's holder.
pub const OWNER_KEY: u64 = key_of("owner");
/// Of whether an event is kept for a transition.
pub const FOR_TRANSITION_KEY: u64 = key_of("for transition");

/// A waiting letter's parts are keyed as if its place in the queue, from 1, were a call path.
pub const fn letter_path(place: usize) -> u64 {
    place as u64 + 1
}

/// A kept event's place is counted down from the last path.
pub const fn held_path(place: usize) -> u64 {
    !(place as u64)
}

impl Declared<'_> {
    /// The key of its value under one of its names.
    pub fn key_for(&self, name: &str) -> u64 {
        let role = match self.home {
            Home::Agent | Home::EachThing => const { key_of("agent variable ") },
            Home::Behaviour => const { key_of("variable ") },
            Home::Event => const { key_of("field ") },
        };
        key_after(role, name)
    }

    fn accrual_key(&self, name: &str) -> u64 {
        key_after(key_of(if self.home == Home::Agent { "agent accrual " } else { "accrual " }), name)
    }
}

impl Restoring<'_> {
    fn source_of<'n>(&self, path: u64, declared: &Declared<'n>) -> Option<Source<'n>> {
        let mut names = declared.names.iter().copied();
        if !self.saved.is_positional {
            return names.find_map(|name| {
                let [sort, owner] = self.saved.saved_words(path, stir(declared.key_for(name), SORT_KEY));
                (sort != 0 && owner == declared.owner).then_some(Source { name, sort })
            });
        }
        let is_there = |name: &&str| {
            self.saved.has_entry(path, declared.key_for(name)) || self.saved.has_entry(path, declared.accrual_key(name))
        };
        let was_zero = (declared.can_be_zero || !self.is_patched).then_some(declared.names[0]);
        let name = names.find(is_there).or(was_zero).filter(|_| declared.home != Home::EachThing)?;
        Some(Source { name, sort: declared.sort as u64 })
    }

    /// The key of a name, and then the keys of what it has been renamed to.
    pub fn keys_since(&self, key: u64) -> impl Iterator<Item = u64> + '_ {
        let renamed = self.renames.iter().filter(move |[former, _]| *former == key);
        [key].into_iter().chain(renamed.map(|[_, present]| *present))
    }

    /// Saved words as those of a type. Only the two kinds of number turn into each other.
    pub fn convert(&self, words: [u64; 2], from: u64, to: Sort, conform: Conform<'_>) -> Option<[u64; 2]> {
        match to {
            Sort::Whole if from == Sort::Number as u64 => conform(maths::round(f32::from_words(words)?).to_words()),
            Sort::Number if from == Sort::Whole as u64 => conform(maths::to_number(i32::from_words(words)?).to_words()),
            _ if from != to as u64 => None,
            Sort::Choice => self.keys_since(words[0]).find_map(|key| conform([key, 0])),
            _ => conform(words),
        }
    }
}

impl Transfer<'_> {
    /// Tells the game, if this is a restore.
    pub fn report_loss(&mut self, loss: Loss<'_>) {
        if let Some(restoring) = self.as_restoring() {
            (restoring.on_loss)(loss);
        }
    }

    /// The words of a value, with a thing renumbered if that is under way.
    pub fn mapped_words(&mut self, sort: Sort, words: [u64; 2]) -> [u64; 2] {
        let thing = Option::<Thing>::from_words(words).flatten().filter(|_| sort == Sort::Thing);
        thing.map_or(words, |thing| self.mapped(thing).to_words())
    }

    /// Notes a variable in a save, or finds it in one. There is none if it is new.
    pub fn meet_variable<'n>(&mut self, path: u64, declared: &Declared<'n>) -> Option<Source<'n>> {
        let source = match self.as_restoring() {
            Some(restoring) => restoring.source_of(path, declared)?,
            None => {
                let name = declared.names[0];
                self.words(path, stir(declared.key_for(name), SORT_KEY), [declared.sort as u64, declared.owner]);
                Source { name, sort: declared.sort as u64 }
            }
        };
        self.variables_met += u64::from(declared.home != Home::Event);
        Some(source)
    }

    /// Saves the words of a variable or a field, or answers the saved ones. It keeps its own if there are none that fit.
    pub fn named_words(&mut self, path: u64, declared: &Declared<'_>, own: [u64; 2], conform: Conform<'_>) -> [u64; 2] {
        if self.is_mapping() {
            return self.mapped_words(declared.sort, own);
        }
        let Some(source) = self.meet_variable(path, declared) else { return own };
        let words = self.words(path, declared.key_for(source.name), own);
        let Some(restoring) = self.as_restoring() else { return own };
        restoring.explained += usize::from(words != [0; 2]);
        let converted = restoring.convert(words, source.sort, declared.sort, conform);
        if converted.is_none() && declared.home != Home::Event {
            self.report_loss(Loss::Value { variable: declared.names[0] });
        }
        converted.unwrap_or(own)
    }

    /// False if this is a restore, and the variable cannot have the value that was saved for it.
    pub fn keeps_value(&mut self, path: u64, declared: &Declared<'_>, conform: Conform<'_>) -> bool {
        let Some(restoring) = self.as_restoring() else { return true };
        restoring.source_of(path, declared).is_some_and(|source| {
            let words = restoring.saved.saved_words(path, declared.key_for(source.name));
            restoring.convert(words, source.sort, declared.sort, conform).is_some()
        })
    }

    /// Like `named_words` for a typed value, which `clamp` brings into its range.
    pub fn named<T: Words>(&mut self, path: u64, declared: &Declared<'_>, value: &mut T, clamp: fn(T) -> T) {
        if self.is_probing() {
            return;
        }
        let conform = |words| T::from_words(words).map(|value| clamp(value).to_words());
        if let Some(restored) = T::from_words(self.named_words(path, declared, value.to_words(), &conform)) {
            *value = restored;
        }
    }

    /// Saves or restores the sum of a variable's rate.
    pub fn accrual_of<T: Words>(&mut self, path: u64, declared: &Declared<'_>, accrual: &mut T) {
        if let Some(name) = self.companions_name(path, declared) {
            self.keyed(path, declared.accrual_key(name), accrual);
        }
    }

    /// Saves or restores what the agent has done to a variable that its team shares.
    pub fn contribution_to<T: Words>(&mut self, declared: &Declared<'_>, contribution: &mut T) {
        if let Some(name) = self.companions_name(0, declared) {
            self.keyed(0, key_after(key_of("contribution "), name), contribution);
        }
    }

    /// What goes with a variable is kept only while that keeps its type.
    fn companions_name<'n>(&mut self, path: u64, declared: &Declared<'n>) -> Option<&'n str> {
        let own = (!self.is_probing()).then_some(declared.names[0]);
        let Some(restoring) = self.as_restoring() else { return own };
        restoring.source_of(path, declared).filter(|source| source.sort == declared.sort as u64).map(|it| it.name)
    }

    /// Saves or restores a hash of some arguments. It is taken afresh once things have new numbers.
    pub fn hash_of_arguments(&mut self, path: u64, key: u64, hash: &mut u64) {
        self.keyed(path, key, hash);
        if self.is_mapping() {
            *hash = 0;
        }
    }

    /// Saves or restores the place of a group's child, in an engine that counts on from `length` for one that is to begin.
    pub fn cursor<T: Words>(&mut self, path: u64, key: u64, length: u64, cursor: &mut T) {
        let flag = u64::from(CHILD_TO_BEGIN);
        let [own, _] = cursor.to_words();
        let [saved, _] = self.words(path, key, [own.checked_sub(length + 1).map_or(own, |place| place | flag), 0]);
        let place = (saved & !flag).min(length);
        if let Some(restored) = T::from_words([if saved & flag == 0 { place } else { length + 1 + place }, 0]) {
            *cursor = restored;
        }
    }

    /// Saves which of some parts is meant by a number that counts from 1, and after a patch answers its new number.
    pub fn numbered_by_id(&mut self, path: u64, key: u64, parts: &[u64], number: u32) -> u32 {
        let [part, _] = self.words(path, stir(key, ID_KEY), [numbered(parts, number).copied().unwrap_or(0), 0]);
        if !self.is_after_patch() {
            return number;
        }
        parts.iter().position(|&other| other == part).map_or(0, |place| place as u32 + 1)
    }

    /// Saves or restores the child of a state that a history remembers, as its place among `children` counted from 1.
    pub fn remembered_child<T: Words>(&mut self, path: u64, key: u64, children: &[u64], child: &mut T) {
        if !self.is_after_patch() {
            self.keyed(path, key, child);
        }
        let number = self.numbered_by_id(path, key, children, child.to_words()[0] as u32);
        if let Some(restored) = T::from_words(number.to_words()) {
            *child = restored;
        }
    }

    /// Follows the transfer of a table's thought. After a patch, the row, column and goal stay if they still exist.
    pub fn thought_by_id(&mut self, path: u64, [intentions, levels, goals]: [&[u64]; 3], thought: &mut Thought) {
        let intention = self.numbered_by_id(path, const { key_of("intention") }, intentions, thought.intention);
        let level = self.numbered_by_id(path, const { key_of("level") }, levels, thought.level);
        let queued = self.numbered_by_id(path, const { key_of("queued") }, goals, thought.queued);
        if self.is_after_patch() {
            *thought = Thought { intention, level, queued, ..Thought::BLANK };
        }
    }

    /// Saves the key of an event's name, or finds what `known` makes of the saved one.
    pub fn event_named<E>(&mut self, path: u64, own: u64, known: impl Fn(u64) -> Option<E>) -> Option<E> {
        let [key, _] = self.words(path, EVENT_KEY, [own, 0]);
        self.as_restoring().map_or_else(|| known(key), |restoring| restoring.keys_since(key).find_map(&known))
    }

    /// Saves or restores an event's sender.
    pub fn sender_of(&mut self, path: u64, sender: &mut Option<Thing>) {
        self.value(path, "sender", sender);
        *sender = sender.and_then(|thing| self.mapped(thing));
    }

    /// Saves the letter at a place in a queue, or adds the one that was saved there. False if it cannot.
    pub fn waiting_letter<E: Copy>(
        &mut self,
        queue: &mut impl Queue<Item = Letter<E>>,
        place: usize,
        event: EventTransfer<'_, E>,
    ) -> bool {
        let path = letter_path(place);
        self.queued(queue, place, |transfer, own| {
            let event = event(transfer, path, own.map(|letter| letter.event))?;
            let mut letter = Letter { event, due: own.and_then(|it| it.due), owner: own.map_or(0, |it| it.owner) };
            transfer.keyed(path, DUE_KEY, &mut letter.due);
            transfer.keyed(path, OWNER_KEY, &mut letter.owner);
            Some(letter)
        })
    }

    /// The same for an event that outlasts its tick.
    pub fn held_event<E: Copy>(
        &mut self,
        queue: &mut impl Queue<Item = Held<E>>,
        place: usize,
        event: EventTransfer<'_, E>,
    ) -> bool {
        let path = held_path(place);
        self.queued(queue, place, |transfer, own| {
            let event = event(transfer, path, own.map(|held| held.event))?;
            let mut held = own.unwrap_or(Held::at_rest(event, 0, false));
            held.event = event;
            transfer.keyed(path, OWNER_KEY, &mut held.holder);
            transfer.keyed(path, FOR_TRANSITION_KEY, &mut held.is_for_transition);
            Some(held)
        })
    }

    fn queued<Q: Queue>(
        &mut self,
        queue: &mut Q,
        place: usize,
        transfer: impl FnOnce(&mut Self, Option<Q::Item>) -> Option<Q::Item>,
    ) -> bool {
        if self.as_restoring().is_some() {
            return transfer(self, None).is_some_and(|item| queue.add(item));
        }
        let Some(own) = queue.at_mut(place) else { return false };
        *own = transfer(self, Some(*own)).unwrap_or(*own);
        true
    }
}
