//! Making a behaviour in the place that is to run it.

use ethogram_core::names::{self, Subject as Name};
use ethogram_core::project::{Behaviour, Graph, Project};

use super::theme::icon;
use super::widgets::Item;
use super::{Location, Workspace, naming, sidebar};

/// What a drop-down of behaviours answers.
pub(super) enum Chosen {
    Existing(String),
    New(&'static str, Graph),
}

/// The behaviours that pass `offered`, and then the ways to make one.
pub(super) fn items(project: &Project, offered: impl Fn(&Behaviour) -> bool) -> Vec<Item<Chosen>> {
    let existing = project.behaviours.iter().filter(|it| offered(it));
    let existing = existing
        .map(|it| Item::new(Chosen::Existing(it.name.clone()), &it.name).icon(sidebar::icon_of(it)).help(&it.note));
    let new = [
        Item::new(Chosen::New("Goal tree", Graph::Tree(Default::default())), "New goal tree…"),
        Item::new(Chosen::New("State machine", Graph::Machine(Default::default())), "New state machine…"),
    ];
    existing.chain(new.map(|item| item.icon(icon::PLUS))).collect()
}

fn blank_of(project: &Project) -> Option<&Behaviour> {
    let [only] = &project.behaviours[..] else { return None };
    let is_blank = *only == Behaviour::new(only.id, "Main", Graph::Tree(Default::default()));
    (is_blank && project.tests.is_empty() && project.exports.is_empty()).then_some(only)
}

/// A new project's blank behaviour gives way to the first that the designer adds, and would otherwise stay as an
/// error and as what is exported. Whoever ran it runs the new one.
pub(super) fn add(project: &mut Project, behaviour: Behaviour) {
    if let Some(blank) = blank_of(project).map(|blank| Name::Behaviour(blank.id))
        && names::rename(project, &blank, &behaviour.name).is_ok()
    {
        project.behaviours.clear();
    }
    project.behaviours.push(behaviour);
}

impl Workspace {
    /// The name for a form to store. A new behaviour is added after the form's own step, opened and named.
    pub(super) fn take_behaviour(&mut self, chosen: Chosen, is_called: bool) -> String {
        let (base, graph) = match chosen {
            Chosen::Existing(name) => return name,
            Chosen::New(base, graph) => (base, graph),
        };
        let (before, go_back) = (self.project(), self.way_back());
        let name = naming::unused(base, before.behaviours.iter().map(|other| &other.name));
        let id = self.document.fresh_id();
        let behaviour = Behaviour::new(id, &name, graph);
        self.later(move |editor, _| {
            let workspace = &mut editor.workspace;
            workspace.document.edit("add a behaviour", |project, _| {
                // It was made for one character, so those who had the blank one do not take it over.
                if let Some(blank) = blank_of(project).map(|blank| blank.name.clone()) {
                    project.characters.iter_mut().for_each(|it| _ = it.behaviour.take_if(|name| *name == blank));
                }
                add(project, behaviour)
            });
            if is_called { workspace.descend(Location::top_of(id)) } else { workspace.open(Location::top_of(id)) }
        });
        self.ask_to_name_or(Name::Behaviour(id), &name, move |workspace| {
            go_back(workspace);
            if workspace.project() != before {
                workspace.document.retract();
            }
        });
        name
    }
}
