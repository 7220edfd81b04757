//! Work that must not hold up a frame.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::thread;

use egui::Context;

/// As much as a main thread has, since the checker and the compiler recurse as deep as a behaviour nests.
const STACK_BYTES: usize = 16 << 20;

/// One job at a time on a thread of its own. The window is repainted when it is done.
pub struct Background<T>(Option<Receiver<T>>);

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// The result of a job that is under way is dropped.
    pub fn start(&mut self, ctx: &Context, job: impl FnOnce() -> T + Send + 'static) {
        let (ctx, (sender, receiver)) = (ctx.clone(), channel());
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            if sender.send(job()).is_ok() {
                ctx.request_repaint();
            }
        });
        self.0 = spawned.is_ok().then_some(receiver);
    }

    /// The result, once.
    pub fn poll(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            self.0 = None;
        }
        result.ok()
    }

    /// Waits for the job that is under way, if there is one.
    pub fn finish(&mut self) -> Option<T> {
        self.0.take()?.recv().ok()
    }
}
