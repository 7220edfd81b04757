//! An agent's queues. They grow on first use, up to the program's capacity, and keep their room.

use crate::Event;
use crate::plan::traits::Features;
use crate::portable::mail::{Due, Inbox, Letter, Queue};
use crate::portable::reaction::{Held, Reactions};
use crate::portable::scene::{Arrival, Raised};

pub(crate) type Arrivals = List<Arrival<Event>>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Post {
    /// The letters for later ticks.
    pub waiting: List<Letter<Event>>,
    /// How many delays have been started.
    pub order: u64,
    pub reactions: Reactions<List<Held<Event>>>,
    /// Between ticks, this and the lists after it are empty.
    pub inbox: Inbox<List<Letter<Event>>>,
    pub raised: List<Raised<Event>>,
    /// A tick's scene borrows this room.
    pub arrivals: Arrivals,
    /// The transitions of one microstep, in a machine with parallel regions.
    pub chosen: Vec<Option<u32>>,
}

impl Post {
    pub fn new(capacity: usize, features: &Features) -> Self {
        Self {
            waiting: List::new(capacity),
            order: 0,
            reactions: Reactions::new(List::new(features.held)),
            inbox: Inbox::new(List::new(capacity)),
            raised: List::new(capacity),
            arrivals: List::new(features.arrivals),
            chosen: Vec::new(),
        }
    }

    pub fn due_at(&mut self, at: u64) -> Due {
        self.order = self.order.saturating_add(1);
        Due { at, order: self.order }
    }

    pub fn end_tick(&mut self) {
        self.inbox.collect(&mut List::default(), 0);
        self.reactions.sweep();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct List<T> {
    items: Vec<T>,
    capacity: usize,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T> List<T> {
    fn new(capacity: usize) -> Self {
        Self { items: Vec::new(), capacity }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<T: Copy> Queue for List<T> {
    type Item = T;

    #[inline]
    fn at(&self, index: usize) -> Option<&T> {
        self.items.get(index)
    }

    #[inline]
    fn at_mut(&mut self, index: usize) -> Option<&mut T> {
        self.items.get_mut(index)
    }

    #[inline]
    fn count(&self) -> usize {
        self.items.len()
    }

    fn put(&mut self, index: usize, item: T) -> bool {
        let has_room = self.items.len() < self.capacity;
        if has_room {
            self.items.insert(index, item);
        }
        has_room
    }

    #[inline]
    fn take(&mut self, index: usize) -> Option<T> {
        (index < self.items.len()).then(|| self.items.remove(index))
    }
}
