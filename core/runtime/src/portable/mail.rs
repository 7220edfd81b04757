//! The events that an agent sends to itself, and the order in which a tick delivers them.

/// When a delay is over. Ties go in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Due {
    /// The time, in milliseconds.
    pub at: u64,
    /// Counts the agent's delays, from 1.
    pub order: u64,
}

/// An event on its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letter<E> {
    /// What is delivered.
    pub event: E,
    /// With none, it is for the next tick.
    pub due: Option<Due>,
    /// The call path of the behaviour that sent it.
    pub owner: u64,
}

/// Room for a limited number of items, in order.
pub trait Queue {
    /// What it holds.
    type Item: Copy;

    /// The item at a place, if there is one.
    fn at(&self, index: usize) -> Option<&Self::Item>;

    /// The same, to be changed.
    fn at_mut(&mut self, index: usize) -> Option<&mut Self::Item>;

    /// How many items it holds.
    fn count(&self) -> usize;

    /// Puts an item in at a place, unless the queue is full.
    fn put(&mut self, index: usize, item: Self::Item) -> bool;

    /// Takes out the item at a place.
    fn take(&mut self, index: usize) -> Option<Self::Item>;

    /// Puts an item at the end, unless the queue is full.
    fn add(&mut self, item: Self::Item) -> bool {
        self.put(self.count(), item)
    }

    /// Takes out every item that passes a test.
    fn discard(&mut self, unwanted: impl Fn(&Self::Item) -> bool) {
        for index in (0..self.count()).rev() {
            if self.at(index).is_some_and(&unwanted) {
                self.take(index);
            }
        }
    }
}

/// One tick's events: the delayed ones that are due, those left from the last tick, the game's, and then
/// those that the main machine sends while it takes them.
#[derive(Clone, Debug, PartialEq)]
pub struct Inbox<Q> {
    /// All but the game's.
    pub letters: Q,
    /// How many letters come before the game's events.
    early: usize,
    /// How many late letters made room for newer ones.
    forgotten: usize,
}

impl<E: Copy, Q: Queue<Item = Letter<E>>> Inbox<Q> {
    /// The queue must be empty.
    pub const fn new(letters: Q) -> Self {
        Self { letters, early: 0, forgotten: 0 }
    }

    /// Begins a tick with the waiting letters whose time has come.
    pub fn collect(&mut self, waiting: &mut Q, now: u64) {
        self.letters.discard(|_| true);
        let rank = |letter: &Letter<E>| (letter.due.is_none(), letter.due);
        let mut index = 0;
        while let Some(&letter) = waiting.at(index) {
            if letter.due.is_some_and(|due| due.at > now) {
                index += 1;
                continue;
            }
            let before = |&place: &usize| self.letters.at(place).is_some_and(|other| rank(other) <= rank(&letter));
            self.letters.put((0..).take_while(before).count(), letter);
            waiting.take(index);
        }
        self.early = self.letters.count();
        self.forgotten = 0;
    }

    /// The delayed letter at a place among this tick's events, with the time at which it was due.
    pub fn delayed(&self, place: usize) -> Option<(Due, Letter<E>)> {
        let letter = self.letters.at(place)?;
        Some((letter.due?, *letter))
    }

    /// The event at a place in the tick's order. It moves the place on.
    pub fn next(&self, place: &mut usize, from_game: &[E]) -> Option<E> {
        let late = self.early + from_game.len();
        let event = if *place < self.early {
            self.letters.at(*place)?.event
        } else if *place < late {
            from_game[*place - self.early]
        } else {
            *place = (*place).max(late + self.forgotten);
            self.letters.at(*place - from_game.len() - self.forgotten)?.event
        };
        *place += 1;
        Some(event)
    }

    /// Adds a letter at the end. When there is no room, the oldest late letter that is among the `taken`
    /// first events gives way, so that a long chain of events fits in a short queue.
    pub fn append(&mut self, letter: Letter<E>, taken: usize, from_game: &[E]) -> bool {
        if self.letters.add(letter) {
            return true;
        }
        let gives_way = taken > self.early + from_game.len() + self.forgotten;
        self.forgotten += usize::from(gives_way);
        gives_way && self.letters.take(self.early).is_some() && self.letters.add(letter)
    }

    /// The last of this tick's events that passes a test.
    pub fn latest(&self, from_game: &[E], wanted: impl Fn(&E) -> bool) -> Option<E> {
        let own =
            |places: core::ops::Range<usize>| places.rev().filter_map(|place| Some(&self.letters.at(place)?.event));
        let mut newest_first =
            own(self.early..self.letters.count()).chain(from_game.iter().rev()).chain(own(0..self.early));
        newest_first.find(|event| wanted(event)).copied()
    }
}
