//! The system's file dialogs, and finding out that it has none.
//!
//! `rfd` answers `None` both for Cancel and when it could show nothing. Only its log and its speed tell them apart.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::PathRequest;

/// Nobody cancels a dialog sooner than this.
const QUICKEST_CANCEL: Duration = Duration::from_millis(300);

pub(super) enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

/// Notes that `rfd` has failed to start zenity, which is its last resort.
struct GaveUp(AtomicBool);

static GAVE_UP: GaveUp = GaveUp(AtomicBool::new(false));

impl log::Log for GaveUp {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() == log::Level::Error && metadata.target().starts_with("rfd")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) && record.args().to_string().contains("zenity") {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}

pub(super) fn ask(request: &PathRequest) -> Answer {
    if log::set_logger(&GAVE_UP).is_ok() {
        log::set_max_level(log::LevelFilter::Error);
    }
    let extensions: Vec<&str> = request.endings.iter().filter_map(|ending| ending.rsplit('.').next()).collect();
    let dialog = rfd::FileDialog::new().set_title(&request.title).set_directory(&request.folder);
    let dialog =
        if extensions.is_empty() { dialog } else { dialog.add_filter(request.endings.join(", "), &extensions) };
    let began = Instant::now();
    let chosen = match &request.new_name {
        Some(name) => dialog.set_file_name(name).save_file(),
        None if extensions.is_empty() => dialog.pick_folder(),
        None => dialog.pick_file(),
    };
    let gave_up = GAVE_UP.0.swap(false, Ordering::Relaxed);
    match chosen {
        Some(path) => Answer::Chosen(path),
        None if gave_up || began.elapsed() < QUICKEST_CANCEL => Answer::NoDialog,
        None => Answer::Cancelled,
    }
}
