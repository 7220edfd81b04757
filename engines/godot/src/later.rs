//! Work that waits until no agent is in mid-tick.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

thread_local! {
    static HOLDS: Cell<usize> = const { Cell::new(0) };
    static JOBS: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
}

pub fn is_held() -> bool {
    HOLDS.get() > 0
}

/// Does the job at once, or when the outermost [`hold`] is over.
pub fn run(job: impl FnOnce() + 'static) {
    if is_held() { JOBS.with_borrow_mut(|jobs| jobs.push_back(Box::new(job))) } else { job() }
}

/// Does work that calls scripts while an agent or a crowd is borrowed.
pub fn hold<T>(work: impl FnOnce() -> T) -> T {
    /// The bindings catch a panic and the game goes on, so the count must come down then too.
    struct Release;

    impl Drop for Release {
        fn drop(&mut self) {
            HOLDS.set(HOLDS.get() - 1);
        }
    }

    HOLDS.set(HOLDS.get() + 1);
    let release = Release;
    let outcome = work();
    drop(release);
    if !is_held() {
        while let Some(job) = JOBS.with_borrow_mut(VecDeque::pop_front) {
            job();
        }
    }
    outcome
}
