//! What every panel shares: the document, where the designer is in it, its problems and the run.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::Context;
use ethogram_core::edit::Document;
use ethogram_core::project::{Behaviour, Id, Project};

use super::Editor;
use super::commands::Command;
use super::dialogs::{Dialog, Then};
use super::dock::Panel;
use super::findings::Findings;
use super::run::Run;
use super::uses::Uses;

const MOST_REMEMBERED_PLACES: usize = 100;

/// What the diagram shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub behaviour: Id,
    /// The state whose inside is shown.
    pub inside: Option<Id>,
}

impl Location {
    pub fn top_of(behaviour: Id) -> Self {
        Self { behaviour, inside: None }
    }
}

/// What the inspector shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The selection, or with none, the open behaviour.
    #[default]
    Diagram,
    /// The agent's variables and the project's events.
    Project,
    Character(Id),
    Scenario(Id),
    Test(Id),
    /// Whatever the arena panel has selected.
    Arena,
}

/// A location, and the callers that led to it.
type Visit = (Location, Vec<Location>);

pub struct Workspace {
    pub document: Document,
    /// None while the project has no behaviour.
    pub location: Option<Location>,
    /// The diagrams whose calls were followed to get here, outermost first.
    pub trail: Vec<Location>,
    /// Nodes, states, transitions and markup of the open behaviour.
    pub selection: BTreeSet<Id>,
    pub subject: Subject,
    /// A part for the diagram to bring into view. The diagram takes it.
    pub centre_on: Option<Id>,
    /// The scenario that the arena shows.
    pub scenario: Option<Id>,
    pub findings: Findings,
    pub run: Run,
    pub(super) tests: super::tests::Results,
    pub(super) watching: super::watch::Watching,
    /// The step of an execution order to light in place of the run. The diagram takes it.
    pub walk: Option<Arc<super::orders::Walk>>,
    /// The panel that was last clicked or asked for.
    pub active_panel: Panel,
    /// The arena and the diagram have changed places, to give a scenario room to be edited.
    pub staging: bool,
    pub(super) panel_to_focus: Option<Panel>,
    /// The sensor or action whose binding a scenario's inspector is to unfold. It takes it.
    pub(super) binding_to_show: Option<String>,
    pub(super) map_wants_focus: bool,
    pub(super) deferred: Vec<Then>,
    pub(super) uses: Uses,
    /// How the behaviour that was last inserted from the library differs from the query.
    pub(super) adapting: Option<super::library::changes::Adapting>,
    pub(super) panels_to_show: Vec<Panel>,
    pub(super) requests: Vec<&'static Command>,
    pub(super) hint: String,
    pub(super) notice: Option<String>,
    pub(super) back: Vec<Visit>,
    pub(super) forward: Vec<Visit>,
    repaired_at: Option<u64>,
}

impl Workspace {
    pub fn new(document: Document) -> Self {
        let mut workspace = Self {
            document,
            location: None,
            trail: Vec::new(),
            selection: BTreeSet::new(),
            subject: Subject::Diagram,
            centre_on: None,
            scenario: None,
            findings: Findings::default(),
            run: Run::default(),
            tests: Default::default(),
            watching: Default::default(),
            walk: None,
            active_panel: Panel::Diagram,
            staging: false,
            panel_to_focus: None,
            binding_to_show: None,
            map_wants_focus: false,
            deferred: Vec::new(),
            uses: Uses::default(),
            adapting: None,
            panels_to_show: Vec::new(),
            requests: Vec::new(),
            hint: String::new(),
            notice: None,
            back: Vec::new(),
            forward: Vec::new(),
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

    /// Replaces the selection, and turns the inspector to it.
    pub fn select(&mut self, parts: impl IntoIterator<Item = Id>) {
        self.selection = parts.into_iter().collect();
        self.subject = Subject::Diagram;
    }

    /// Turns the inspector to something that is not on the diagram.
    pub fn inspect(&mut self, subject: Subject) {
        self.subject = subject;
        self.selection.clear();
        self.panels_to_show.push(Panel::Inspector);
    }

    /// Shows a diagram. Within one behaviour, or back to a caller, the trail that led there is kept.
    pub fn open(&mut self, location: Location) {
        let chain = self.trail.iter().chain(&self.location);
        let kept = chain.clone().position(|earlier| earlier.behaviour == location.behaviour).unwrap_or(0);
        self.go((location, chain.take(kept).copied().collect()));
    }

    /// Follows a call, so that the breadcrumbs lead back to the caller.
    pub fn descend(&mut self, location: Location) {
        let chain: Vec<Location> = self.trail.iter().chain(&self.location).copied().collect();
        if chain.iter().any(|earlier| earlier.behaviour == location.behaviour) {
            self.open(location);
        } else {
            self.go((location, chain));
        }
    }

    /// Opens the diagram that holds a node, state or transition, and selects it.
    pub fn reveal(&mut self, behaviour: Id, part: Option<Id>) {
        let project = self.project();
        let machine = project.behaviour(behaviour).and_then(Behaviour::machine);
        let inside = machine.zip(part).and_then(|(machine, part)| {
            let state = machine.transition(part).map_or(part, |(source, _)| source.id);
            machine.parents().get(&state).copied()
        });
        self.open(Location { behaviour, inside });
        self.select(part);
        self.centre_on = part;
    }

    fn go(&mut self, visit: Visit) {
        if self.location != Some(visit.0) {
            self.back.extend(self.here());
            self.back.drain(..self.back.len().saturating_sub(MOST_REMEMBERED_PLACES));
            self.forward.clear();
        }
        self.arrive(visit);
    }

    fn here(&self) -> Option<Visit> {
        Some((self.location?, self.trail.clone()))
    }

    fn arrive(&mut self, (location, trail): Visit) {
        (self.location, self.trail) = (Some(location), trail);
        self.select([]);
        self.staging = false;
        self.run.reconsider_agent();
        self.show(Panel::Diagram);
    }

    pub(super) fn go_back(&mut self) {
        if let Some(visit) = self.back.pop() {
            self.forward.extend(self.here());
            self.arrive(visit);
        }
    }

    pub(super) fn go_forward(&mut self) {
        if let Some(visit) = self.forward.pop() {
            self.back.extend(self.here());
            self.arrive(visit);
        }
    }

    /// Brings a panel to the front, and gives it the keyboard.
    pub fn show(&mut self, panel: Panel) {
        self.panels_to_show.push(panel);
        self.active_panel = panel;
    }

    /// Also moves the focus to the panel's first control.
    pub fn focus(&mut self, panel: Panel) {
        self.show(panel);
        self.panel_to_focus = Some(panel);
    }

    /// Gives a scenario the large panel, and the inspector.
    pub fn open_scenario(&mut self, scenario: Id) {
        if self.scenario != Some(scenario) {
            self.run.pause();
        }
        (self.scenario, self.staging) = (Some(scenario), true);
        self.inspect(Subject::Scenario(scenario));
        self.panels_to_show.push(Panel::Diagram);
        self.show(Panel::Arena);
    }

    /// Runs at the end of this frame, when the whole editor is at hand.
    pub fn later(&mut self, then: impl FnOnce(&mut Editor, &Context) + 'static) {
        self.deferred.push(Box::new(then));
    }

    pub(super) fn ask(&mut self, dialog: Dialog) {
        self.later(|editor, _| editor.dialogs.push(dialog));
    }

    /// Runs a command at the end of this frame.
    pub fn request(&mut self, command: &'static Command) {
        self.requests.push(command);
    }

    /// What the status bar suggests in this frame. Tabs part one suggestion from the next.
    pub fn hint(&mut self, hint: impl Into<String>) {
        self.hint = hint.into();
    }

    /// Shows a sentence for a few seconds.
    pub fn notify(&mut self, message: impl Into<String>) {
        self.notice = Some(message.into());
    }

    /// Whether plain keys are for this panel, and not for a field, a button, a menu or a dialog.
    pub fn has_keys(&self, ctx: &Context, panel: Panel) -> bool {
        let (focused, dialog) = ctx.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        let free = focused.map_or(self.active_panel == panel, |focused| focused == panel.focus_id());
        free && dialog.is_none() && !egui::Popup::is_any_open(ctx)
    }

    /// After an edit or an undo, lets go of whatever no longer exists.
    pub(super) fn forget_what_is_gone(&mut self) {
        if self.repaired_at.replace(self.document.revision()) == Some(self.document.revision()) {
            return;
        }
        let project = self.project();
        let exists = |location: &Location| {
            let holds = |behaviour: &Behaviour, id| behaviour.machine().is_some_and(|all| all.states.contains_key(&id));
            project.behaviour(location.behaviour).is_some_and(|it| location.inside.is_none_or(|id| holds(it, id)))
        };
        if !self.location.as_ref().is_some_and(exists) {
            let same = self.location.and_then(|location| project.behaviour(location.behaviour));
            let behaviour = same.or(project.main_behaviour()).or(project.behaviours.first());
            self.location = behaviour.map(|behaviour| Location::top_of(behaviour.id));
            self.trail.clear();
        }
        self.trail.retain(exists);
        self.back.retain(|visit| exists(&visit.0));
        self.forward.retain(|visit| exists(&visit.0));

        let has_scenario = |id| project.scenarios.iter().any(|scenario| scenario.id == id);
        self.scenario = self.scenario.filter(|&id| has_scenario(id)).or(project.scenarios.first().map(|it| it.id));
        let subject_exists = match self.subject {
            Subject::Character(id) => project.characters.iter().any(|character| character.id == id),
            Subject::Scenario(id) => has_scenario(id),
            Subject::Test(id) => project.tests.iter().any(|test| test.id == id),
            _ => true,
        };
        if !subject_exists {
            self.subject = Subject::Diagram;
        }
    }
}
