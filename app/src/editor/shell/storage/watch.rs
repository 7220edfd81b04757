//! Notices that a file has changed, without waking the window until one has.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use egui::Context;

const INTERVAL: Duration = Duration::from_millis(400);

/// It looks at times and sizes, which also works on network drives and for files that are replaced whole.
pub struct Watcher {
    paths: Vec<PathBuf>,
    sender: Sender<Vec<PathBuf>>,
    changed: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(ctx: &Context) -> Self {
        let ((sender, receiver), changed) = (channel::<Vec<PathBuf>>(), Arc::new(AtomicBool::new(false)));
        let (ctx, flag) = (ctx.clone(), changed.clone());
        std::thread::spawn(move || {
            let (mut paths, mut known) = (Vec::new(), Vec::new());
            loop {
                match receiver.recv_timeout(INTERVAL) {
                    Ok(others) => paths = others,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                let stamp = |path: &PathBuf| path.metadata().ok().map(|file| (file.modified().ok(), file.len()));
                let stamps: Vec<_> = paths.iter().map(stamp).collect();
                if stamps != known {
                    known = stamps;
                    flag.store(true, Ordering::Release);
                    ctx.request_repaint();
                }
            }
        });
        Self { paths: Vec::new(), sender, changed }
    }

    /// Whether any of these may have changed since this was last asked.
    pub fn may_have_changed(&mut self, paths: Vec<PathBuf>) -> bool {
        if paths != self.paths {
            self.paths.clone_from(&paths);
            _ = self.sender.send(paths);
        }
        self.changed.swap(false, Ordering::Acquire)
    }
}
