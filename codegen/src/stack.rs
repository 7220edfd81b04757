//! Room for work that recurses as deeply as nodes, states and expressions nest.

const STACK_BYTES: usize = 256 << 20;

/// Does not depend on the caller's stack, which for a build script on Windows is 1 MB.
pub(crate) fn with_large_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}
