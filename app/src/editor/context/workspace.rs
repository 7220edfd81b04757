//! The state that more than one panel reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use ethogram_core::edit::Document;
use ethogram_core::file::FileError;
use ethogram_core::project::{Behaviour, Id, Project};

use super::findings::Findings;
use super::highlights::Highlights;
use super::jobs::Job;
use super::navigation::History;
use super::request::Outbox;
use super::run::Run;
use super::testing::TestResults;
use super::{Location, Panel, Subject};
use crate::editor::widgets::map::Picked;

/// The one thing that a panel is handed, beside its own state.
pub struct Workspace {
    pub document: Document,
    pub files: Files,
    /// None while the project has no behaviour.
    pub location: Option<Location>,
    /// The diagrams whose calls were followed to get here, outermost first.
    pub trail: Vec<Location>,
    pub history: History,
    /// Nodes, states, transitions and markup of the open behaviour.
    pub selection: BTreeSet<Id>,
    pub subject: Subject,
    /// The scenario that the arena shows.
    pub scenario: Option<Id>,
    /// What is selected on its map.
    pub picked: Option<Picked>,
    /// The panel that was last clicked or asked for.
    pub active_panel: Panel,
    /// The arena and the diagram have changed places, to give a scenario room to be edited.
    pub arena_is_large: bool,
    pub findings: Findings,
    pub run: Run,
    pub test_results: TestResults,
    pub highlights: Highlights,
    pub job: Job,
    pub outbox: Outbox,
    /// The revision for which all that names a part of the project was last checked.
    pub(super) repaired_at: Option<u64>,
}

/// What the shell, which does all reading and writing, tells the panels about the project's files.
#[derive(Default)]
pub struct Files {
    /// None until the project has been saved.
    pub project: Option<PathBuf>,
    /// Where the designer's own data is kept.
    pub data_folder: Option<PathBuf>,
    /// Why the game model's own file cannot be read.
    pub model_error: Option<FileError>,
}

/// `xman` for `samples/xman.ethogram.json`.
pub fn project_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".ethogram").unwrap_or(&stem).to_owned()
}

impl Workspace {
    pub fn new(document: Document) -> Self {
        let mut workspace = Self {
            document,
            files: Files::default(),
            location: None,
            trail: Vec::new(),
            history: History::default(),
            selection: BTreeSet::new(),
            subject: Subject::Diagram,
            scenario: None,
            picked: None,
            active_panel: Panel::Diagram,
            arena_is_large: false,
            findings: Findings::default(),
            run: Run::default(),
            test_results: TestResults::default(),
            highlights: Highlights::default(),
            job: Job::default(),
            outbox: Outbox::default(),
            repaired_at: None,
        };
        workspace.forget_what_is_gone();
        workspace
    }

    /// The project as it is now. It can be held while the document is edited.
    pub fn project(&self) -> Arc<Project> {
        self.document.project().clone()
    }

    /// The open behaviour.
    pub fn behaviour(&self) -> Option<&Behaviour> {
        self.document.project().behaviour(self.location?.behaviour)
    }

    /// Whether plain keys are for this panel, and not for a field, a button, a menu or a dialog.
    pub fn has_keys(&self, ctx: &Context, panel: Panel) -> bool {
        let (focused, dialog) = ctx.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        let free = focused.map_or(self.active_panel == panel, |focused| focused == panel.focus_id());
        free && dialog.is_none() && !egui::Popup::is_any_open(ctx)
    }

    /// Runs once in every frame, before anything is drawn.
    pub fn begin_frame(&mut self, ctx: &Context) {
        self.advance_run(ctx);
        self.test_results.collect(self.document.project());
    }

    /// Brings all that follows from the project up to date.
    pub fn catch_up(&mut self, ctx: &Context) {
        self.forget_what_is_gone();
        self.findings.refresh(ctx, &self.document);
        self.prepare_run(ctx);
    }

    /// Whether work is under way that will change what is shown.
    pub fn is_busy(&self) -> bool {
        !self.findings.is_current(&self.document) || self.run.is_preparing() || self.job.status().is_some()
    }
}
