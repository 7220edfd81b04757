//! Finds the most frequent recent sequence of an opponent's actions, and schedules the counters to it.

/// The most actions that are remembered.
pub const LONGEST_WINDOW: usize = 64;
/// The most steps in a pattern.
pub const LONGEST_PATTERN: usize = 6;

/// The goal that answers one of the opponent's actions.
#[derive(Clone, Copy, Debug)]
pub struct Riposte {
    pub action: i32,
    pub goal: u32,
}

/// What to watch, and what counts as a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Study {
    /// These three are expressions.
    pub action: u32,
    pub when: Option<u32>,
    pub only_while: Option<u32>,
    pub length: u32,
    pub gaps: u32,
    pub window: u32,
    pub support: u32,
    pub forget_after: u32,
    pub anticipate_ms: Option<u32>,
    pub patience_ms: u32,
}

/// What an agent has seen of its opponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dossier {
    /// The oldest first.
    pub history: [u32; LONGEST_WINDOW],
    pub remembered: u32,
    pub pattern: [u32; LONGEST_PATTERN],
    /// How many steps the pattern has. It is 0 while there is none.
    pub steps: u32,
    /// How many steps of the occurrence under way have been seen.
    pub reached: u32,
    /// How many other actions have come since the last of those.
    pub strayed: u32,
    /// Predictions of this pattern's next step.
    pub hits: u32,
    pub misses: u32,
    /// How many occurrences in a row were begun and not carried on.
    broken: u32,
    /// How many actions have come since a step was last foreseen.
    since_hit: u32,
    /// The low half of the clock when the last action came.
    seen_at: u32,
    /// Whether the opponent was acting in the last tick, and how.
    acting: u32,
    last: u32,
}

/// How often a sequence occurs without overlapping itself, and then how tightly. Greater is better.
type Frequency = (u32, core::cmp::Reverse<u32>);

impl Dossier {
    pub const BLANK: Self = Self {
        history: [0; LONGEST_WINDOW],
        remembered: 0,
        pattern: [0; LONGEST_PATTERN],
        steps: 0,
        reached: 0,
        strayed: 0,
        hits: 0,
        misses: 0,
        broken: 0,
        since_hit: 0,
        seen_at: 0,
        acting: 0,
        last: 0,
    };

    /// The actions in the window, the oldest first.
    pub fn recent_actions(&self) -> &[u32] {
        &self.history[..LONGEST_WINDOW.min(self.remembered as usize)]
    }

    /// The present pattern. It is empty while there is none.
    pub fn habit(&self) -> &[u32] {
        &self.pattern[..LONGEST_PATTERN.min(self.steps as usize)]
    }

    /// Takes one tick, and answers the goal that counters the pattern now, or 0.
    pub fn study(&mut self, study: &Study, ripostes: &[Riposte], now: u64, beliefs: super::intend::Beliefs<'_>) -> u32 {
        if !super::intend::believes(beliefs, study.only_while) {
            (self.reached, self.acting) = (0, 0);
            return 0;
        }
        let action =
            super::intend::believes(beliefs, study.when).then(|| super::maths::round(beliefs(study.action)) as u32);
        let before = (self.acting != 0).then_some(self.last);
        (self.acting, self.last) = (u32::from(action.is_some()), action.unwrap_or(0));
        if self.reached > 0 && (now as u32).wrapping_sub(self.seen_at) > study.patience_ms {
            if self.reached < self.steps {
                self.miss();
                self.broken = self.broken.saturating_add(1);
            }
            self.reached = 0;
        }
        if let Some(action) = action.filter(|_| action != before) {
            self.seen_at = now as u32;
            self.witness(study, action);
        }
        let step = self.step_to_counter(study, now).and_then(|step| self.habit().get(step));
        step.and_then(|&step| ripostes.iter().find(|it| it.action as u32 == step)).map_or(0, |riposte| riposte.goal)
    }

    /// The first step is left to planning, since nothing foretells it.
    /// Whether it is partway through a pattern, where the time since the last step matters.
    pub fn is_timing(&self) -> bool {
        self.reached > 0
    }

    fn step_to_counter(&self, study: &Study, now: u64) -> Option<usize> {
        let waited = (now as u32).wrapping_sub(self.seen_at);
        let early = self.reached < self.steps && study.anticipate_ms.is_some_and(|delay| waited >= delay);
        let step = self.reached.checked_sub(1)? + u32::from(early);
        (self.strayed == 0 && step > 0).then_some(step as usize)
    }

    fn miss(&mut self) {
        self.misses = self.misses.saturating_add(u32::from(self.strayed == 0));
    }

    fn keep_last(&mut self, count: u32) {
        let held = self.recent_actions().len();
        let dropped = held.saturating_sub(count as usize);
        self.history.copy_within(dropped..held, 0);
        self.history[held - dropped..].fill(0);
        self.remembered = (held - dropped) as u32;
    }

    fn witness(&mut self, study: &Study, action: u32) {
        self.keep_last(study.window.clamp(1, LONGEST_WINDOW as u32) - 1);
        self.history[self.remembered as usize] = action;
        self.remembered += 1;
        self.since_hit = self.since_hit.saturating_add(1);
        if let Some(&expected) = self.habit().get(self.reached as usize).filter(|_| self.reached > 0) {
            if action == expected {
                self.hits = self.hits.saturating_add(u32::from(self.strayed == 0));
                (self.reached, self.strayed, self.broken, self.since_hit) = (self.reached + 1, 0, 0, 0);
                return;
            }
            self.miss();
            self.strayed = self.strayed.saturating_add(1);
            if self.strayed <= study.gaps && action != self.pattern[0] {
                return;
            }
            self.broken = self.broken.saturating_add(1);
        }
        if self.broken >= study.forget_after {
            // The style has changed, so what came before the change is no evidence.
            self.keep_last(self.since_hit);
            self.adopt(&[]);
        }
        self.reconsider(study);
        (self.reached, self.strayed) = (u32::from(self.habit().first() == Some(&action)), 0);
    }

    fn adopt(&mut self, habit: &[u32]) {
        self.pattern = [0; LONGEST_PATTERN];
        self.pattern[..habit.len()].copy_from_slice(habit);
        (self.steps, self.hits, self.misses, self.broken) = (habit.len() as u32, 0, 0, 0);
    }

    /// The present pattern stays while it has support and no other is more frequent.
    fn reconsider(&mut self, study: &Study) {
        let length = LONGEST_PATTERN.min(study.length as usize);
        let held = (self.habit().len() == length).then(|| frequency(self.recent_actions(), self.habit(), study.gaps).0);
        let held = held.filter(|&count| count >= study.support);
        let least = held.map_or(study.support, |count| count + 1);
        let mut search = SequenceSearch { history: self.recent_actions(), length, gaps: study.gaps, least, best: None };
        search.grow(&mut [0; LONGEST_PATTERN], 0);
        match search.best {
            Some((_, habit)) => self.adopt(&habit[..length]),
            None if held.is_none() => self.adopt(&[]),
            None => {}
        }
    }

    /// Its parts, in an order that saved states depend on.
    pub fn each_word(&mut self) -> impl Iterator<Item = &mut u32> {
        let Self { history, remembered, pattern, steps, reached, strayed, hits, misses, .. } = self;
        let counts = [remembered, steps, reached, strayed, hits, misses];
        let private = [&mut self.broken, &mut self.since_hit, &mut self.seen_at, &mut self.acting, &mut self.last];
        counts.into_iter().chain(private).chain(pattern).chain(history)
    }

    /// Saves or restores it.
    pub fn transfer(&mut self, transfer: &mut super::save::Transfer<'_>, path: u64) {
        super::intend::transfer_each(transfer, path, self.each_word());
    }
}

/// Takes each occurrence as soon as it ends, which gives the most that do not overlap.
pub fn frequency(history: &[u32], sequence: &[u32], gaps: u32) -> Frequency {
    // For each step, the last place at which the sequence got that far, and where that attempt began.
    let mut attempts = [None::<(u32, u32)>; LONGEST_PATTERN];
    let (mut count, mut span) = (0, 0);
    for (&action, place) in history.iter().zip(0..) {
        for step in (0..sequence.len()).rev().filter(|&step| sequence[step] == action) {
            let before = step.checked_sub(1).map_or(Some((place, place)), |before| attempts[before]);
            if let Some((_, began)) = before.filter(|&(at, _)| place - at <= gaps.saturating_add(1)) {
                attempts[step] = Some((place, began));
            }
        }
        if let Some((_, began)) = sequence.len().checked_sub(1).and_then(|last| attempts[last]) {
            (count, span, attempts) = (count + 1, span + place - began, [None; LONGEST_PATTERN]);
        }
    }
    (count, core::cmp::Reverse(span))
}

/// Grows sequences a step at a time. None is more frequent than its beginning, so most are cut off early.
struct SequenceSearch<'a> {
    history: &'a [u32],
    length: usize,
    gaps: u32,
    least: u32,
    best: Option<(Frequency, [u32; LONGEST_PATTERN])>,
}

impl SequenceSearch<'_> {
    fn grow(&mut self, sequence: &mut [u32; LONGEST_PATTERN], step: usize) {
        let history = self.history;
        for (_, &action) in history.iter().enumerate().filter(|&(place, action)| !history[..place].contains(action)) {
            sequence[step] = action;
            let found = frequency(history, &sequence[..=step], self.gaps);
            if found.0 < self.least {
                continue;
            } else if step + 1 < self.length {
                self.grow(sequence, step + 1);
            } else if self.best.is_none_or(|(best, _)| found > best) {
                (self.best, self.least) = (Some((found, *sequence)), found.0);
            }
        }
    }
}
