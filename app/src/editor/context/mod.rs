//! What the panels share: the document, the place in it, its problems, the run, and the requests that they can make.
//!
//! It knows each panel only by its name in [`Panel`].

pub mod background;
pub mod commands;
pub mod creating;
mod dialog;
mod edit;
pub mod findings;
pub mod formulas;
pub mod highlights;
pub mod jobs;
mod model;
pub mod named;
pub mod naming;
mod navigation;
mod panel;
pub mod parts;
pub mod progress;
mod request;
pub mod run;
pub mod scenario;
pub mod testing;
mod undoing;
pub mod uses;
mod variants;
mod workspace;

pub use commands::{AnyCommand, Command, PanelCommand};
pub use dialog::{Dialog, NameDialog, Naming};
pub use edit::{Edit, FollowUp, Retraction};
pub use highlights::{OrderStep, Overlay};
pub use model::{ModelKind, type_name};
pub use navigation::{Location, Subject};
pub use panel::{Panel, PanelState};
pub use request::{ArenaRequest, Export, FileRequest, LibraryRequest, PanelRequest, Request, WindowRequest};
pub use workspace::{Files, Workspace, project_name};
