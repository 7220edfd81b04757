//! An intention table's planning cycle. Rows, columns and goals are numbered from 1, and 0 is none.

/// Gives the value of an expression by its number. Yes is 1, no is 0, and an option is its place.
pub type Beliefs<'a> = &'a mut dyn FnMut(u32) -> f32;

/// A missing condition holds.
pub fn believes(beliefs: Beliefs<'_>, condition: Option<u32>) -> bool {
    condition.is_none_or(|condition| beliefs(condition) != 0.0)
}

/// The item with a number that is counted from 1.
pub fn numbered<T>(items: &[T], number: u32) -> Option<&T> {
    items.get((number as usize).checked_sub(1)?)
}

/// The conditions of a row or a column.
#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub when: Option<u32>,
    pub stay: Option<u32>,
    /// Whether a team's learning leaves its goals alone.
    pub is_protected: bool,
}

/// A goal in an intention's queue, and the column whose condition it needs.
#[derive(Clone, Copy, Debug)]
pub struct Queued {
    pub intention: u32,
    pub level: u32,
    pub goal: u32,
}

/// A table's rows, columns and cells.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub intentions: &'a [Heading],
    pub levels: &'a [Heading],
    /// Row by row, and the highest priority first.
    pub queues: &'a [Queued],
}

/// What a team tells a member. It holds for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Directive {
    /// The goal from the team's experience.
    pub recalled: u32,
    /// The goal from a strategy.
    pub ordered: u32,
    pub strategy: u32,
    /// It is 1 if the recalled goal is only being tried out.
    pub explores: u32,
}

/// What a table chose in its last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thought {
    pub intention: u32,
    /// It is 0 if no goal matched, and the last in the queue was taken.
    pub level: u32,
    /// Which of the two were kept by their conditions for staying.
    pub stayed: u32,
    /// The goal from the queue.
    pub queued: u32,
    /// The goal that counters the opponent's pattern.
    pub counter: u32,
    pub followed: Directive,
    /// For the next tick.
    pub pending: Directive,
}

impl Thought {
    pub const STAYED_IN_INTENTION: u32 = 1;
    pub const STAYED_IN_LEVEL: u32 = 2;
    pub const BLANK: Self = {
        let none = Directive { recalled: 0, ordered: 0, strategy: 0, explores: 0 };
        Self { intention: 0, level: 0, stayed: 0, queued: 0, counter: 0, followed: none, pending: none }
    };

    /// External beliefs choose the intention. Its queue is refilled, and popped until internal beliefs match.
    pub fn deliberate(&mut self, grid: Grid<'_>, beliefs: Beliefs<'_>) {
        let stays = |headings: &[Heading], current, beliefs: Beliefs<'_>| {
            numbered(headings, current).and_then(|heading| heading.stay).is_some_and(|stay| beliefs(stay) != 0.0)
        };
        self.stayed = 0;
        if stays(grid.intentions, self.intention, beliefs) {
            self.stayed = Self::STAYED_IN_INTENTION;
        } else {
            let first = grid.intentions.iter().position(|heading| believes(beliefs, heading.when));
            self.intention = first.map_or(0, |place| place as u32 + 1);
        }
        let intention = self.intention;
        let queue = || grid.queues.iter().filter(move |queued| queued.intention == intention);
        let kept = queue().find(|queued| queued.level == self.level).filter(|it| stays(grid.levels, it.level, beliefs));
        if kept.is_some() {
            self.stayed |= Self::STAYED_IN_LEVEL;
        }
        let matched = kept.or_else(|| {
            queue().find(|queued| numbered(grid.levels, queued.level).is_some_and(|it| believes(beliefs, it.when)))
        });
        self.level = matched.map_or(0, |queued| queued.level);
        self.queued = matched.or_else(|| queue().next_back()).map_or(0, |queued| queued.goal);
        self.followed = core::mem::take(&mut self.pending);
        // The team chose by the last tick's clock and variables, and the column can have changed since.
        if self.is_protected(grid) {
            self.followed = Directive { recalled: 0, explores: 0, ..self.followed };
        }
    }

    /// Whether it is in a row or a column that learning must leave alone.
    pub fn is_protected(&self, grid: Grid<'_>) -> bool {
        let headings = [numbered(grid.intentions, self.intention), numbered(grid.levels, self.level)];
        headings.into_iter().flatten().any(|heading| heading.is_protected)
    }

    /// The agent's own choice.
    pub fn planned_goal(&self) -> u32 {
        if self.counter == 0 { self.queued } else { self.counter }
    }

    /// The choice after the team's experience.
    pub fn revised_goal(&self) -> u32 {
        if self.followed.recalled == 0 { self.planned_goal() } else { self.followed.recalled }
    }

    /// The choice after the team's strategies, which is the one that runs.
    pub fn final_goal(&self) -> u32 {
        if self.followed.ordered == 0 { self.revised_goal() } else { self.followed.ordered }
    }

    /// Its parts, in an order that saved states depend on.
    pub fn each_word(&mut self) -> impl Iterator<Item = &mut u32> {
        let Self { intention, level, stayed, queued, counter, followed, pending } = self;
        let own = [intention, level, stayed, queued, counter];
        let followed_goals = [&mut followed.recalled, &mut followed.ordered, &mut followed.strategy];
        let pending_goals = [&mut pending.recalled, &mut pending.ordered, &mut pending.strategy];
        let exploring = [&mut followed.explores, &mut pending.explores];
        own.into_iter().chain(followed_goals).chain(pending_goals).chain(exploring)
    }

    /// Saves or restores it.
    pub fn transfer(&mut self, transfer: &mut super::save::Transfer<'_>, path: u64) {
        transfer_each(transfer, path, self.each_word());
    }
}

/// Saves or restores words by their places.
pub fn transfer_each<'a>(
    transfer: &mut super::save::Transfer<'_>,
    path: u64,
    words: impl Iterator<Item = &'a mut u32>,
) {
    for (word, place) in words.zip(0..) {
        *word = transfer.words(path, place, [u64::from(*word), 0])[0] as u32;
    }
}
