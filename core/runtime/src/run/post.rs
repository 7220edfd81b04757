//! An agent's queues. They grow on first use, up to the program's capacity, and keep their room.

use crate::Event;
use crate::portable::mail::{Due, Inbox, Letter, Queue};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Post {
    /// The letters for later ticks. Between ticks, the other lists are empty.
    pub waiting: Letters,
    /// How many delays have been started.
    pub order: u64,
    pub inbox: Inbox<Letters>,
    pub raised: Letters,
    /// The transitions of one microstep, in a machine with parallel regions.
    pub chosen: Vec<Option<u32>>,
}

impl Post {
    pub fn new(capacity: usize) -> Self {
        let empty = Letters { items: Vec::new(), capacity };
        let inbox = Inbox::new(empty.clone());
        Self { waiting: empty.clone(), order: 0, inbox, raised: empty, chosen: Vec::new() }
    }

    pub fn due_at(&mut self, at: u64) -> Due {
        self.order = self.order.saturating_add(1);
        Due { at, order: self.order }
    }

    pub fn end_tick(&mut self) {
        self.inbox.collect(&mut Letters::default(), 0);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Letters {
    items: Vec<Letter<Event>>,
    capacity: usize,
}

impl Letters {
    pub fn items(&self) -> &[Letter<Event>] {
        &self.items
    }
}

impl Queue for Letters {
    type Item = Letter<Event>;

    #[inline]
    fn at(&self, index: usize) -> Option<&Self::Item> {
        self.items.get(index)
    }

    #[inline]
    fn count(&self) -> usize {
        self.items.len()
    }

    fn put(&mut self, index: usize, item: Self::Item) -> bool {
        let has_room = self.items.len() < self.capacity;
        if has_room {
            self.items.insert(index, item);
        }
        has_room
    }

    #[inline]
    fn take(&mut self, index: usize) -> Option<Self::Item> {
        (index < self.items.len()).then(|| self.items.remove(index))
    }
}
