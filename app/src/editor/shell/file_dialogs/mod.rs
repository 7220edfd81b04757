//! Asking for a file: by the system's dialog, or by a box of our own where that is missing or fails.

mod native;
mod path;
mod system;

use std::path::PathBuf;

use egui::Ui;

use self::path::PathBox;
use self::system::Waiting;
pub use native::NativeDialogs;
pub use path::PathRequest;
pub use system::{Answer, PendingAnswer, SystemDialogs};

pub struct FileDialog {
    request: PathRequest,
    body: Body,
}

enum Body {
    Own(PathBox),
    System(Waiting),
}

pub enum PathOutcome {
    Chosen {
        path: PathBuf,
        /// The designer has already agreed to replace any file of this name.
        system_has_asked: bool,
    },
    Cancelled,
    /// The system's dialog has gone with no word of why. This says what was left undone.
    Vanished(String),
    /// The system's dialog has failed, and our own has taken its place.
    FellBack,
}

impl FileDialog {
    pub fn open(system: Option<&dyn SystemDialogs>, request: PathRequest) -> Self {
        let body = match system {
            Some(system) => Body::System(Waiting::new(system.ask(&request))),
            None => Body::Own(PathBox::new(request.clone())),
        };
        Self { request, body }
    }

    pub fn title(&self) -> &str {
        &self.request.title
    }

    pub fn text(&self) -> &'static str {
        match self.body {
            Body::Own(_) => "",
            Body::System(_) => "Waiting for the system’s file dialog.",
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, opening: bool) -> Option<PathOutcome> {
        let waiting = match &mut self.body {
            Body::Own(path_box) => return path_box.ui(ui, opening),
            Body::System(waiting) => waiting,
        };
        Some(match waiting.ui(ui)? {
            Answer::Chosen(chosen) => {
                // The system has asked about replacing the name that it was given, but not about a longer one.
                let path = self.request.completed(&chosen);
                PathOutcome::Chosen { system_has_asked: path == chosen, path }
            }
            Answer::Cancelled => PathOutcome::Cancelled,
            // Somebody who has just closed one dialog does not want another. But it may have crashed, and a save
            // is worth asking twice.
            Answer::Ended if waiting.lost_focus && self.request.new_name.is_none() => {
                PathOutcome::Vanished("No file was chosen, so nothing was opened.".into())
            }
            Answer::Ended | Answer::Failed => {
                self.body = Body::Own(PathBox::new(self.request.clone()));
                PathOutcome::FellBack
            }
        })
    }
}
