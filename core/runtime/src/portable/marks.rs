//! What a node remembers of each of its children, as a word for each.

use super::random::Random;

/// A child that may run.
pub const UNMARKED: u32 = 0;
/// A child that has had its turn, or a row that is passed over.
pub const HAS_RUN: u32 = 1;
/// A child that has had its turn, and gave the result that decides its group.
pub const HAS_DECIDED: u32 = 2;
/// A child that has begun and not ended.
pub const HAS_BEGUN: u32 = 3;
/// A row that has failed in this tick.
const JUST_FAILED: u32 = 4;

/// Whether any child of a group is still to end.
pub fn any_left(marks: &[u32]) -> bool {
    marks.iter().any(|&mark| mark == UNMARKED || mark == HAS_BEGUN)
}

/// Whether choosing a shuffled group's next child takes a draw.
pub fn needs_draw(marks: &[u32]) -> bool {
    !marks.contains(&HAS_BEGUN) && marks.iter().filter(|&&mark| mark == UNMARKED).count() > 1
}

/// Begins a group's next child: the one that was interrupted, or else the first of those left, or one that is drawn.
pub fn begin_next(marks: &mut [u32], random: Option<&mut Random>) -> Option<usize> {
    let mut left = (0..marks.len()).filter(|&place| marks[place] == UNMARKED);
    let skipped = random.map_or(0, |random| random.between(0, left.clone().count().saturating_sub(1) as u64));
    let next = marks.iter().position(|&mark| mark == HAS_BEGUN).or_else(|| left.nth(skipped as usize))?;
    marks[next] = HAS_BEGUN;
    Some(next)
}

/// Clears the marks of a group that ends, and says whether a child had decided it.
pub fn wind_up(marks: &mut [u32]) -> bool {
    let is_decided = marks.contains(&HAS_DECIDED);
    marks.fill(UNMARKED);
    is_decided
}

/// Passes over a row that has failed. That is the end of another row for those that failed in earlier ticks.
pub fn pass_over(marks: &mut [u32], row: usize) {
    marks.iter_mut().filter(|mark| **mark != JUST_FAILED).for_each(|mark| *mark = UNMARKED);
    marks[row] = JUST_FAILED;
}

/// Whether a row is passed over. One that failed in an earlier tick is forgiven once its condition is false.
pub fn is_passed_over(mark: &mut u32, holds: bool) -> bool {
    if *mark == HAS_RUN && !holds {
        *mark = UNMARKED;
    }
    *mark != UNMARKED
}

/// Ends a Priority's tick, in which a row has failed.
pub fn age_failures(marks: &mut [u32]) {
    marks.iter_mut().filter(|mark| **mark == JUST_FAILED).for_each(|mark| *mark = HAS_RUN);
}
