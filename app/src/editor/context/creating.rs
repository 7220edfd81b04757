//! Adding behaviours, characters and scenarios, and asking what to call them.

use ethogram_core::names;
use ethogram_core::project::stage::{Map, Trait};
use ethogram_core::project::{Behaviour, Character, Graph, Project, Scenario};
use ethogram_core::references::Subject as Name;

use super::{Edit, FollowUp, Location, Naming, Subject, Workspace, naming};

/// What a drop-down of behaviours answers.
pub enum Chosen {
    Existing(String),
    New(&'static str, Graph),
}

fn blank_of(project: &Project) -> Option<&Behaviour> {
    let [only] = &project.behaviours[..] else { return None };
    let is_blank = *only == Behaviour::new(only.id, "Main", Graph::Tree(Default::default()));
    (is_blank && project.tests.is_empty() && project.exports.is_empty()).then_some(only)
}

/// A new project's blank behaviour gives way to the first that the designer adds, and would otherwise stay as an
/// error and as what is exported. Whoever ran it runs the new one.
fn add(project: &mut Project, behaviour: Behaviour) {
    if let Some(blank) = blank_of(project).map(|blank| Name::Behaviour(blank.id))
        && names::rename(project, &blank, &behaviour.name).is_ok()
    {
        project.behaviours.clear();
    }
    project.behaviours.push(behaviour);
}

impl Workspace {
    /// The name for a form to store. A new behaviour is added after the form's own step, opened and named.
    pub fn take_behaviour(&mut self, chosen: Chosen, is_called: bool) -> String {
        let (base, graph) = match chosen {
            Chosen::Existing(name) => return name,
            Chosen::New(base, graph) => (base, graph),
        };
        let before = self.project();
        let cancel = self.way_back().with_form_step(before.clone());
        let name = naming::unused(base, before.behaviours.iter().map(|other| &other.name));
        let id = self.document.fresh_id();
        let behaviour = Behaviour::new(id, &name, graph);
        let edit = Edit::new("add a behaviour", |project| {
            // It was made for one character, so those who had the blank one do not take it over.
            if let Some(blank) = blank_of(project).map(|blank| blank.name.clone()) {
                project.characters.iter_mut().for_each(|it| _ = it.behaviour.take_if(|name| *name == blank));
            }
            add(project, behaviour)
        });
        let top = Location::top_of(id);
        self.request(edit.then(if is_called { FollowUp::Descend(top) } else { FollowUp::Open(top) }));
        self.ask_to_name_or(Name::Behaviour(id), &name, cancel);
        name
    }
}

pub fn make_main(workspace: &mut Workspace, behaviour: &Behaviour) {
    workspace.document.edit("choose the main behaviour", |project, _| project.main = Some(behaviour.name.clone()));
}

pub fn new_behaviour(workspace: &mut Workspace, name: &str, graph: Graph) {
    let id = workspace.document.fresh_id();
    add_behaviour(workspace, Behaviour::new(id, name, graph), add);
}

pub fn duplicate_behaviour(workspace: &mut Workspace, original: &Behaviour) {
    let copy = Behaviour { formerly: Vec::new(), ..original.clone() };
    add_behaviour(workspace, copy, |project, copy| project.behaviours.push(copy));
}

fn add_behaviour(workspace: &mut Workspace, behaviour: Behaviour, add: fn(&mut Project, Behaviour)) {
    let name = naming::unused(&behaviour.name, workspace.project().behaviours.iter().map(|other| &other.name));
    let id = workspace.document.fresh_id();
    let behaviour = Behaviour { id, name: name.clone(), ..behaviour };
    let cancel = workspace.way_back();
    workspace.document.edit("add a behaviour", |project, _| add(project, behaviour));
    workspace.open(Location::top_of(id));
    workspace.ask_to_name_or(Name::Behaviour(id), &name, cancel);
}

pub fn add_character(workspace: &mut Workspace, like: Option<&Character>) {
    let id = workspace.document.fresh_id();
    let pattern = like.cloned().unwrap_or_else(|| Character::unlike(&workspace.project().characters, id, "Character"));
    let name = naming::unused(&pattern.name, workspace.project().characters.iter().map(|other| &other.name));
    let character = Character { id, name: name.clone(), formerly: Vec::new(), ..pattern };
    let cancel = workspace.way_back();
    workspace.document.edit("add a character", |project, _| project.characters.push(character));
    workspace.inspect(Subject::Character(id));
    workspace.ask_to_name_or(Name::Character(id), &name, cancel);
}

/// It differs from its parent only in its colour and shape, by which the two are told apart.
pub fn add_kind(workspace: &mut Workspace, parent: &Character) {
    let project = workspace.project();
    let blank = Character::unlike(&project.with_completed_kinds().characters, parent.id, &parent.name);
    let overrides = [Trait::Colour].into();
    add_character(workspace, Some(&Character { kind_of: Some(parent.name.clone()), overrides, ..blank }));
}

pub fn add_scenario(workspace: &mut Workspace, like: Option<&Scenario>) {
    let id = workspace.document.fresh_id();
    let pattern = like.cloned().unwrap_or_else(|| Scenario::new(id, "Scenario"));
    let name = naming::unused(&pattern.name, workspace.project().scenarios.iter().map(|other| &other.name));
    let scenario = Scenario { id, name: name.clone(), ..pattern };
    let cancel = workspace.way_back();
    workspace.document.edit("add a scenario", |project, _| project.scenarios.push(scenario));
    workspace.open_scenario(id);
    workspace.ask_to_name_new("scenario", Naming::Scenario(id), &name, cancel);
}

/// It takes the name that it is given, and none is asked for.
pub fn add_named_scenario(workspace: &mut Workspace, name: &str, map: Option<Map>) {
    let id = workspace.document.edit("add a scenario", |project, ids| {
        let name = naming::unused(name, project.scenarios.iter().map(|scenario| &scenario.name));
        let id = ids.fresh();
        let empty = Scenario::new(id, &name);
        project.scenarios.push(Scenario { map: map.unwrap_or(empty.map), ..empty });
        id
    });
    workspace.open_scenario(id);
}
