//! "Add to library": describing a behaviour, and storing it with all that it needs.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Ui};
use ethogram_core::library::{self, Case, Library, Shelf, Suggestion};
use ethogram_core::project::{Id, Project, Ratings};

use super::LibraryPanel;
use crate::editor::context::Workspace;
use crate::editor::context::background::Background;
use crate::editor::forms::ratings::ratings_form;
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

pub(super) struct Adding {
    behaviour: Id,
    name: String,
    description: String,
    ratings: Ratings,
    /// The other behaviours that it calls.
    calls: Vec<String>,
    /// Whether to keep a scenario with it. There is none if no scenario shows it.
    with_scenario: Option<bool>,
    /// Its place among the libraries that can be written.
    shelf: usize,
    /// For which library's folder a file was last chosen, the file, and whether that replaces one of this name.
    target: Option<(PathBuf, (PathBuf, bool))>,
    suggesting: Background<Vec<Suggestion>>,
    suggestions: Vec<Suggestion>,
    /// The description that those are for.
    suggested_for: Option<String>,
    refusal: String,
}

impl Adding {
    pub fn new(workspace: &Workspace) -> Option<Self> {
        let (project, behaviour) = (workspace.project(), workspace.behaviour()?);
        let [bare, shown] = [false, true].map(|with_scenario| library::extract(&project, behaviour.id, with_scenario));
        Some(Self {
            behaviour: behaviour.id,
            name: behaviour.name.clone(),
            description: behaviour.note.clone(),
            ratings: behaviour.descriptors.clone(),
            with_scenario: (bare != shown).then_some(true),
            calls: bare?.behaviours.iter().skip(1).map(|called| format!("“{}”", called.name)).collect(),
            shelf: 0,
            target: None,
            suggesting: Background::default(),
            suggestions: Vec::new(),
            suggested_for: None,
            refusal: String::new(),
        })
    }

    pub fn is_busy(&self) -> bool {
        self.suggesting.is_busy()
    }

    fn describe(&self, project: &mut Project) {
        if let Some(behaviour) = project.behaviour_mut(self.behaviour) {
            (behaviour.note, behaviour.descriptors) = (self.description.trim().into(), self.ratings.clone());
        }
    }

    fn case(&self, project: &Project) -> Option<Project> {
        let mut case = library::extract(project, self.behaviour, self.with_scenario == Some(true))?;
        self.describe(&mut case);
        Some(case)
    }

    fn suggest(&mut self, ctx: &Context, project: &Project, library: &Arc<Library>) {
        self.suggestions = self.suggesting.poll().unwrap_or_else(|| std::mem::take(&mut self.suggestions));
        if !self.suggesting.is_busy() && self.suggested_for.as_ref() != Some(&self.description) {
            let (case, library) = (self.case(project), library.clone());
            self.suggested_for = Some(self.description.clone());
            self.suggesting.start(ctx, move || {
                let case = case.and_then(|case| Case::new(case, "", None).ok());
                case.map(|case| library.suggest(&case, || true)).unwrap_or_default()
            });
        }
    }

    /// Gives the word for the button that accepts it.
    fn form(&mut self, ui: &mut Ui, workspace: &Workspace, shelves: &[&Shelf]) -> &'static str {
        widgets::property(ui, "Description", |ui| widgets::note_field(ui, "Description", &mut self.description));
        widgets::property(ui, "", |ui| {
            widgets::faint(ui, "Say what it does, in the words that someone would search for.")
        });
        let project = workspace.project();
        ratings_form(ui, &project.game_model().descriptors, &mut self.ratings, &self.suggestions);
        ui.separator();
        let names: Vec<String> = shelves.iter().map(|shelf| shelf.name()).collect();
        let options: Vec<(usize, &str)> = names.iter().map(String::as_str).enumerate().collect();
        widgets::property(ui, "Library", |ui| widgets::choose(ui, "Library to add it to", &mut self.shelf, &options));
        let had_scenario = self.with_scenario;
        if let Some(with_scenario) = &mut self.with_scenario {
            widgets::property(ui, "", |ui| {
                widgets::checkbox(ui, "Keep a scenario and its tests, for previews", with_scenario)
            });
        }
        if !self.calls.is_empty() {
            widgets::property(ui, "", |ui| {
                widgets::faint(ui, &format!("It is stored with {}.", self.calls.join(", ")))
            });
        }
        let folder = shelves.get(self.shelf).and_then(|shelf| shelf.folder());
        if self.target.as_ref().map(|target| target.0.as_path()) != folder || self.with_scenario != had_scenario {
            self.target = folder
                .zip(self.case(&project))
                .map(|(folder, case)| (folder.to_owned(), library::file_for(folder, &case)));
        }
        let replaces = self.target.as_ref().is_some_and(|(_, (_, is_taken))| *is_taken);
        let has_errors = workspace.findings.worst_in(self.behaviour).is_some_and(|finding| finding.is_error());
        for (applies, text) in [
            (
                replaces,
                "This library has a behaviour of that name, which will be replaced and kept only \
                 as a backup. To have both in it, rename yours.",
            ),
            (has_errors, "It has errors, so it cannot be previewed or run as it is. The Problems panel lists them."),
            (!self.refusal.is_empty(), &self.refusal),
        ] {
            applies.then(|| widgets::notice(ui, icon::WARNING, tokens(ui).warning, text));
        }
        if replaces { "Replace" } else { "Add" }
    }

    fn store(&self, workspace: &mut Workspace) -> Result<(), String> {
        let (_, (path, _)) =
            self.target.as_ref().ok_or("There is no library to add it to. Add one in the Library panel.")?;
        let case = self.case(&workspace.project()).ok_or("The behaviour is no longer there.")?;
        let backup = library::store(&case, path).map_err(|error| error.to_string())?;
        workspace.document.edit("describe a behaviour", |project, _| self.describe(project));
        let kept = backup.map(|backup| format!(" The one before it is kept as {}.", backup.display()));
        let kept = kept.unwrap_or_default();
        workspace.notify(format!("“{}” is now in the library, as {}.{kept}", self.name, path.display()));
        Ok(())
    }
}

pub(super) fn ui(ctx: &Context, panel: &mut LibraryPanel, workspace: &mut Workspace) {
    let Some(adding) = &mut panel.adding else { return };
    if let Some(library) = &panel.library {
        adding.suggest(ctx, &workspace.project(), library);
    }
    let shelves: Vec<&Shelf> = panel.shelves.iter().filter(|shelf| shelf.folder().is_some()).collect();
    let title = format!("Add “{}” to a library", adding.name);
    match super::modal(ctx, &title, |ui| adding.form(ui, workspace, &shelves)) {
        Some(true) => match adding.store(workspace) {
            Ok(()) => (panel.adding, panel.must_load) = (None, true),
            // The folder may have changed, so the file is chosen afresh.
            Err(why) => (adding.refusal, adding.target) = (why, None),
        },
        Some(false) => panel.adding = None,
        None => {}
    }
}
