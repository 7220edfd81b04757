//! Many runs on other threads, with a progress bar and a way to cancel them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use egui::{Context, ProgressBar, Ui};

use super::background::Background;
use crate::editor::widgets;
use crate::editor::widgets::theme::tokens;

#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn goes_on(&self) -> bool {
        !self.cancelled.load(Ordering::Relaxed)
    }

    pub fn count_one(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}

pub struct Batch<T> {
    job: Background<T>,
    progress: Arc<Progress>,
    total: usize,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { job: Background::default(), progress: Arc::default(), total: 0 }
    }
}

impl<T> Drop for Batch<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> Batch<T> {
    /// Cancels the one under way.
    pub fn start(&mut self, ctx: &Context, total: usize, work: impl FnOnce(&Progress) -> T + Send + 'static) {
        *self = Self::default();
        let progress = Arc::clone(&self.progress);
        self.job.start(ctx, move || work(&progress));
        self.total = total;
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }

    /// The result, once.
    pub fn poll(&mut self) -> Option<T> {
        self.job.poll()
    }

    /// It fills the rest of its line.
    pub fn ui(&mut self, ui: &mut Ui, cancel_label: &str) {
        self.ui_counting(ui, cancel_label, "runs");
    }

    pub fn ui_counting(&mut self, ui: &mut Ui, cancel_label: &str, counted: &str) {
        let done = self.progress.done.load(Ordering::Relaxed);
        if widgets::labelled(widgets::button(ui, "", "Cancel"), cancel_label).clicked() {
            *self = Self::default();
        }
        widgets::faint(ui, &format!("{done} of {} {counted}", self.total));
        ui.add(ProgressBar::new(done as f32 / self.total.max(1) as f32).desired_height(6.0).fill(tokens(ui).accent));
        ui.request_repaint_after(Duration::from_millis(100));
    }
}
