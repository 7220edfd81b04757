//! Prefetches what a mind's turn will read, while those before it take theirs.

use super::Mind;
use crate::prefetch::fetch;

/// Each stage reads only what the one before has asked for.
#[inline]
pub(in crate::arena) fn warm_up(waiting: &[Option<Box<Mind>>]) {
    let mind = |place: usize| waiting.get(place)?.as_deref();
    if let Some(mind) = mind(2) {
        fetch(mind);
    }
    if let Some(mind) = mind(1) {
        fetch(mind.doing.tasks.as_ptr());
    }
    if let Some(task) = mind(0).and_then(|mind| mind.doing.tasks.first()) {
        fetch(task.travel.ahead().as_ptr());
    }
}
