//! What reported sensors have answered to an agent that something else keeps awake, so that they are not polled too.

use crate::load::limits::MAX_KEPT_REPORTS;

#[derive(Clone, Debug, Default)]
struct Entry {
    sensor: usize,
    /// Of the arguments.
    key: u64,
    words: [u64; 2],
    things: Vec<u64>,
    was_read: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    /// Those past `count` are kept for their room.
    entries: Vec<Entry>,
    count: usize,
}

impl Known {
    fn find(&mut self, sensor: usize, key: u64) -> Option<usize> {
        let place = self.entries[..self.count].iter().position(|entry| entry.sensor == sensor && entry.key == key)?;
        self.entries[place].was_read = true;
        Some(place)
    }

    fn add(&mut self, sensor: usize, key: u64) -> Option<usize> {
        if self.count == MAX_KEPT_REPORTS {
            return None;
        }
        if self.count == self.entries.len() {
            self.entries.push(Entry::default());
        }
        let entry = &mut self.entries[self.count];
        entry.sensor = sensor;
        entry.key = key;
        entry.was_read = true;
        entry.things.clear();
        self.count += 1;
        Some(self.count - 1)
    }

    pub fn words(&mut self, sensor: usize, key: u64) -> Option<[u64; 2]> {
        self.find(sensor, key).map(|place| self.entries[place].words)
    }

    pub fn keep_words(&mut self, sensor: usize, key: u64, words: [u64; 2]) {
        if let Some(place) = self.find(sensor, key).or_else(|| self.add(sensor, key)) {
            self.entries[place].words = words;
        }
    }

    /// The place of a list's entry, which holds until something is forgotten.
    pub fn list(&mut self, sensor: usize, key: u64, read: impl FnOnce(&mut Vec<u64>)) -> Option<usize> {
        self.find(sensor, key).or_else(|| self.add(sensor, key).inspect(|&place| read(&mut self.entries[place].things)))
    }

    pub fn thing(&self, entry: usize, place: usize) -> Option<u64> {
        self.entries[entry].things.get(place).copied()
    }

    pub fn forget_all(&mut self) {
        self.count = 0;
    }

    pub fn forget_sensor(&mut self, sensor: usize) {
        self.retain(|entry| entry.sensor != sensor);
    }

    /// Follows a tick. A change in a sensor that it did not read would go unnoticed.
    pub fn forget_unread(&mut self) {
        self.retain(|entry| std::mem::take(&mut entry.was_read));
    }

    fn retain(&mut self, mut keeps: impl FnMut(&mut Entry) -> bool) {
        for place in (0..self.count).rev() {
            if !keeps(&mut self.entries[place]) {
                self.count -= 1;
                self.entries.swap(place, self.count);
            }
        }
    }
}
