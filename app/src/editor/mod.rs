//! The editor, in layers: `shell` → `panels` → `forms` → `context` → `widgets`. Imports run only that way.

mod context;
mod forms;
mod panels;
mod shell;
mod widgets;

pub use context::jobs::JobResult;
pub use context::{Location, Panel, Subject, Workspace};
pub use shell::{Answer, Editor, PathRequest, PendingAnswer, Surroundings, SystemDialogs, launch};
pub use widgets::diagram::Light;
