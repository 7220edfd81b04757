//! Everything that the agents did, tick by tick. It can be read without simulating.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use ethogram_runtime::Thing;

use super::{CHAPTER_TICKS, TickView, Turn};
use crate::arena::{Note, Point};

/// Ticks in a row in which an agent took the same steps.
#[derive(Clone)]
pub struct Stretch {
    pub first: u32,
    pub last: u32,
    pub turn: Arc<Turn>,
    /// Where its first tick's values begin among its track's words.
    words: u32,
}

#[derive(Clone, Default)]
pub(super) struct Track {
    pub stretches: Vec<Stretch>,
    pub words: Vec<u32>,
    pub trail: Vec<(u32, Point)>,
}

impl Track {
    pub fn add(&mut self, tick: u32, turn: &Arc<Turn>, words: &[u32]) {
        match self.stretches.last_mut() {
            Some(last) if last.last + 1 == tick && Arc::ptr_eq(&last.turn, turn) => last.last = tick,
            _ => {
                let words = self.words.len() as u32;
                self.stretches.push(Stretch { first: tick, last: tick, turn: Arc::clone(turn), words });
            }
        }
        self.words.extend_from_slice(words);
    }

    fn cut_after(&mut self, tick: u32) {
        self.stretches.retain(|stretch| stretch.first <= tick);
        let kept = self.stretches.last_mut().map_or(0, |last| {
            last.last = last.last.min(tick);
            last.words as usize + (last.last + 1 - last.first) as usize * last.turn.words
        });
        self.words.truncate(kept);
        self.trail.retain(|point| point.0 <= tick);
    }
}

/// Up to [`CHAPTER_TICKS`] ticks. A run and its ghost share those from before they parted.
#[derive(Clone, Default)]
pub(super) struct Chapter {
    pub tracks: BTreeMap<Thing, Track>,
    /// For each tick, a hash of what an onlooker could see.
    pub marks: Vec<u64>,
    pub notes: Vec<(u32, Note)>,
    /// The memory of the turns that were first taken here.
    pub turn_bytes: usize,
}

impl Chapter {
    /// Gives back spare memory, and answers how much it holds.
    pub fn seal(&mut self) -> usize {
        let mut bytes = self.turn_bytes + size_of_val(&self.marks[..]);
        for track in self.tracks.values_mut() {
            track.stretches.shrink_to_fit();
            track.words.shrink_to_fit();
            track.trail.shrink_to_fit();
            bytes += 2 * size_of::<Track>() + size_of_val(&track.stretches[..]);
            bytes += size_of_val(&track.words[..]) + size_of_val(&track.trail[..]);
        }
        bytes + self.notes.iter().map(|note| size_of_val(note) + note.1.text().len()).sum::<usize>()
    }
}

#[derive(Clone, Default)]
pub struct Journal {
    /// How many ticks had run before its first. It is a whole number of chapters.
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) chapters: VecDeque<Arc<Chapter>>,
    /// What every thing is called, and whether it is an agent.
    pub(super) cast: BTreeMap<Thing, (String, bool)>,
}

impl Journal {
    /// The earliest tick that can be gone to. It is 0 until the oldest part has been dropped.
    pub fn start(&self) -> u32 {
        self.start
    }

    pub fn end(&self) -> u32 {
        self.end
    }

    /// Every agent that there has been, with its name.
    pub fn agents(&self) -> impl Iterator<Item = (Thing, &str)> {
        self.cast.iter().filter(|(_, member)| member.1).map(|(&thing, member)| (thing, member.0.as_str()))
    }

    pub fn label(&self, thing: Thing) -> Option<&str> {
        self.cast.get(&thing).map(|member| member.0.as_str())
    }

    fn place_of(&self, tick: u32) -> Option<usize> {
        (tick > self.start && tick <= self.end).then(|| ((tick - self.start - 1) / CHAPTER_TICKS) as usize)
    }

    fn chapters_of(&self, ticks: &RangeInclusive<u32>) -> impl DoubleEndedIterator<Item = &Chapter> + use<'_> {
        let (first, last) = ((*ticks.start()).max(self.start + 1), (*ticks.end()).min(self.end));
        let places = self.place_of(first).zip(self.place_of(last)).filter(|_| first <= last);
        self.chapters.range(places.map_or(0..0, |(first, last)| first..last + 1)).map(|chapter| &**chapter)
    }

    pub fn look(&self, thing: Thing, tick: u32) -> Option<TickView<'_>> {
        let track = self.chapters[self.place_of(tick)?].tracks.get(&thing)?;
        let stretch = track.stretches.get(track.stretches.partition_point(|stretch| stretch.last < tick))?;
        let from = stretch.words as usize + tick.checked_sub(stretch.first)? as usize * stretch.turn.words;
        Some(TickView {
            tick,
            turn: &stretch.turn,
            words: &track.words[from..from + stretch.turn.words],
            horizon: usize::MAX,
        })
    }

    /// An agent's stretches, cut to these ticks.
    pub fn stretches(
        &self,
        thing: Thing,
        ticks: RangeInclusive<u32>,
    ) -> impl DoubleEndedIterator<Item = (RangeInclusive<u32>, &Turn)> {
        let tracks = self.chapters_of(&ticks).filter_map(move |chapter| chapter.tracks.get(&thing));
        tracks.flat_map(|track| &track.stretches).filter_map(move |stretch| {
            let cut = stretch.first.max(*ticks.start())..=stretch.last.min(*ticks.end());
            (!cut.is_empty()).then_some((cut, &*stretch.turn))
        })
    }

    /// The last of an agent's ticks, up to this one, that passes a test.
    pub fn latest(&self, thing: Thing, tick: u32, wanted: impl Fn(&Turn) -> bool) -> Option<TickView<'_>> {
        let (ticks, _) = self.stretches(thing, 0..=tick).rfind(|(_, turn)| wanted(turn))?;
        self.look(thing, *ticks.end())
    }

    /// Logs, failures and faults.
    pub fn notes(&self, ticks: RangeInclusive<u32>) -> impl DoubleEndedIterator<Item = &(u32, Note)> {
        self.chapters_of(&ticks).flat_map(|chapter| &chapter.notes).filter(move |note| ticks.contains(&note.0))
    }

    /// Where an agent was, every few ticks.
    pub fn trail(&self, thing: Thing, ticks: RangeInclusive<u32>) -> impl Iterator<Item = (u32, Point)> {
        let tracks = self.chapters_of(&ticks).filter_map(move |chapter| chapter.tracks.get(&thing));
        tracks.flat_map(|track| &track.trail).copied().filter(move |point| ticks.contains(&point.0))
    }

    /// A hash of what an onlooker could see in a tick: every body, and the actions and states that changed.
    pub fn mark(&self, tick: u32) -> Option<u64> {
        self.chapters[self.place_of(tick)?].marks.get(((tick - 1) % CHAPTER_TICKS) as usize).copied()
    }

    /// Begins the next tick, and answers the chapter to write it in.
    pub(super) fn next_page(&mut self) -> &mut Chapter {
        if self.end.is_multiple_of(CHAPTER_TICKS) {
            self.chapters.push_back(Arc::default());
        }
        self.end += 1;
        let last = self.chapters.len() - 1;
        Arc::make_mut(&mut self.chapters[last])
    }

    /// Adds to the notes of its last tick.
    pub(super) fn add_notes(&mut self, notes: impl Iterator<Item = Note>) {
        if let Some(chapter) = self.chapters.back_mut() {
            Arc::make_mut(chapter).notes.extend(notes.map(|note| (self.end, note)));
        }
    }

    pub(super) fn cut_after(&mut self, tick: u32) {
        self.end = tick.clamp(self.start, self.end);
        self.chapters.truncate((self.end - self.start).div_ceil(CHAPTER_TICKS) as usize);
        if let Some(chapter) = self.chapters.back_mut().filter(|_| !tick.is_multiple_of(CHAPTER_TICKS)) {
            let chapter = Arc::make_mut(chapter);
            chapter.tracks.values_mut().for_each(|track| track.cut_after(tick));
            chapter.marks.truncate((tick % CHAPTER_TICKS) as usize);
            chapter.notes.retain(|note| note.0 <= tick);
        }
    }

    pub(super) fn drop_oldest(&mut self) {
        self.chapters.pop_front();
        self.start += CHAPTER_TICKS;
    }
}
