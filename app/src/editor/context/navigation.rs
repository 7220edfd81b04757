//! Where the designer is in the project, and getting from one place to another.

use std::collections::BTreeSet;

use ethogram_core::finding::Site;
use ethogram_core::project::{Behaviour, Id};
use ethogram_core::words::part_name;

use super::{Panel, PanelRequest, Workspace};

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
    /// A named condition, value or query.
    Expression(Id),
    Character(Id),
    Scenario(Id),
    Test(Id),
    /// What is picked on the map.
    Arena,
}

/// A location, and the callers that led to it.
type Visit = (Location, Vec<Location>);

/// The places that Back and Forward lead to, the nearest last.
#[derive(Default)]
pub struct History {
    back: Vec<Visit>,
    forward: Vec<Visit>,
}

impl History {
    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }
}

/// All that is on show at one moment, to return to.
pub(super) struct Bookmark {
    location: Option<Location>,
    trail: Vec<Location>,
    back: Vec<Visit>,
    selection: BTreeSet<Id>,
    subject: Subject,
    scenario: Option<Id>,
    arena_is_large: bool,
}

impl Workspace {
    /// Replaces the selection, and turns the inspector to it.
    pub fn select(&mut self, parts: impl IntoIterator<Item = Id>) {
        self.selection = parts.into_iter().collect();
        self.subject = Subject::Diagram;
    }

    /// Turns the inspector to something that is not on the diagram.
    pub fn inspect(&mut self, subject: Subject) {
        self.subject = subject;
        self.selection.clear();
        self.raise(Panel::Inspector);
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
        self.centre_on(part);
    }

    fn go(&mut self, visit: Visit) {
        if self.location != Some(visit.0) {
            self.history.back.extend(self.here());
            self.history.back.drain(..self.history.back.len().saturating_sub(MOST_REMEMBERED_PLACES));
            self.history.forward.clear();
        }
        self.arrive(visit);
    }

    fn here(&self) -> Option<Visit> {
        Some((self.location?, self.trail.clone()))
    }

    fn arrive(&mut self, (location, trail): Visit) {
        (self.location, self.trail) = (Some(location), trail);
        self.select([]);
        self.arena_is_large = false;
        self.run.reconsider_agent();
        self.show(Panel::Diagram);
    }

    pub fn go_back(&mut self) {
        if let Some(visit) = self.history.back.pop() {
            self.history.forward.extend(self.here());
            self.arrive(visit);
        }
    }

    pub fn go_forward(&mut self) {
        if let Some(visit) = self.history.forward.pop() {
            self.history.back.extend(self.here());
            self.arrive(visit);
        }
    }

    /// Gives a scenario the large panel, and the inspector.
    pub fn open_scenario(&mut self, scenario: Id) {
        if self.scenario != Some(scenario) {
            self.run.pause();
        }
        (self.scenario, self.arena_is_large) = (Some(scenario), true);
        self.inspect(Subject::Scenario(scenario));
        self.raise(Panel::Diagram);
        self.show(Panel::Arena);
    }

    /// Shows the place of a problem or a use.
    pub fn visit(&mut self, site: &Site) {
        let project = self.project();
        let character = project.characters.iter().find(|character| Some(character.id) == site.part);
        let scenario = project.scenarios.iter().find(|scenario| Some(scenario.id) == site.part);
        match (site.behaviour, character, scenario) {
            (Some(behaviour), ..) if site.variant(&project).is_some() => {
                self.open(Location::top_of(behaviour));
                self.show(Panel::Tuning);
            }
            (Some(behaviour), ..) if project.behaviour(behaviour).is_some() => self.reveal(behaviour, site.part),
            (_, Some(character), _) => self.inspect(Subject::Character(character.id)),
            (_, _, Some(scenario)) => self.open_scenario(scenario.id),
            _ if let Some(named) = site.part.and_then(|id| project.expression(id)) => {
                self.inspect(Subject::Expression(named.id));
            }
            _ if let Some(test) = project.tests.iter().find(|test| Some(test.id) == site.part) => {
                self.inspect(Subject::Test(test.id));
            }
            _ if let Some(scenario) = self.scenario
                && let Some(binding) = &site.binding =>
            {
                self.open_scenario(scenario);
                self.request(PanelRequest::ShowBinding(binding.clone()));
            }
            _ => self.inspect(Subject::Project),
        }
    }

    /// The diagram follows, into calls and nested states, and the keyboard stays where it is.
    pub fn follow_to(&mut self, behaviour: Id, part: Option<Id>) {
        if self.project().behaviour(behaviour).is_some() {
            let before = (self.active_panel, self.arena_is_large);
            self.descend(Location::top_of(behaviour));
            self.reveal(behaviour, part);
            (self.active_panel, self.arena_is_large) = before;
        }
    }

    /// The one node, state or transition that is selected, after its behaviour.
    pub fn selected_part(&self) -> Option<(Id, Id)> {
        let (behaviour, part) = (self.behaviour()?, *self.selection.first().filter(|_| self.selection.len() == 1)?);
        part_name(self.document.project(), behaviour, part).map(|_| (behaviour.id, part))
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
        self.history.back.retain(|visit| exists(&visit.0));
        self.history.forward.retain(|visit| exists(&visit.0));

        let has_scenario = |id| project.scenarios.iter().any(|scenario| scenario.id == id);
        self.scenario = self.scenario.filter(|&id| has_scenario(id)).or(project.scenarios.first().map(|it| it.id));
        let subject_exists = match self.subject {
            Subject::Character(id) => project.characters.iter().any(|character| character.id == id),
            Subject::Expression(id) => project.expression(id).is_some(),
            Subject::Scenario(id) => has_scenario(id),
            Subject::Test(id) => project.tests.iter().any(|test| test.id == id),
            _ => true,
        };
        if !subject_exists {
            self.subject = Subject::Diagram;
        }
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark {
            location: self.location,
            trail: self.trail.clone(),
            back: self.history.back.clone(),
            selection: self.selection.clone(),
            subject: self.subject,
            scenario: self.scenario,
            arena_is_large: self.arena_is_large,
        }
    }

    pub(super) fn return_to(&mut self, bookmark: Bookmark) {
        self.location = bookmark.location;
        self.trail = bookmark.trail;
        self.history.back = bookmark.back;
        self.selection = bookmark.selection;
        self.subject = bookmark.subject;
        self.scenario = bookmark.scenario;
        self.arena_is_large = bookmark.arena_is_large;
    }
}
