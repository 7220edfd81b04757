//! The answer to "where is this used?".

use egui::Ui;
use ethogram_core::check::Site;
use ethogram_core::compile::{Meaning, Vocabulary};
use ethogram_core::names::{Owner, Subject as Name};
use ethogram_core::project::{Behaviour, Id, NodeKind, Project, Trigger, Work};
use ethogram_core::words::Words;

use super::model::Kind;
use super::naming::places_using;
use super::theme::{ROW_HEIGHT, icon};
use super::widgets::{self, Item};
use super::{Subject, Workspace, sidebar};

/// Something to look for, and what it is called.
type Sought = (Name, String);

#[derive(Default)]
pub(super) struct Uses {
    sought: Option<Sought>,
    /// The places, and the revision in which they were found.
    found: Option<(u64, Vec<(Site, String)>)>,
}

impl Uses {
    pub fn look_for(&mut self, name: Name, present: &str) {
        *self = Self { sought: Some((name, present.to_owned())), found: None };
    }
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (project, revision) = (workspace.project(), workspace.document.revision());
    let chosen = widgets::padded(ui, |ui| {
        let shown = workspace.uses.sought.as_ref().map_or("", |sought| &sought.1);
        let picker = |ui: &mut Ui| widgets::pick(ui, "What to look for", shown, || everything_named(&project));
        if let Some((name, present)) = widgets::property(ui, "Uses of", picker) {
            workspace.uses.look_for(name, &present);
        }
        let Uses { sought, found } = &mut workspace.uses;
        let (name, present) = sought.as_ref()?;
        found.take_if(|found| found.0 != revision && !ui.input(|input| input.pointer.any_down()));
        let (_, places) = found.get_or_insert_with(|| (revision, places_using(&project, name)));
        if places.is_empty() {
            widgets::faint(ui, &format!("Nothing uses “{present}”."));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list =
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, places.len(), |ui, shown| {
                let mut chosen = None;
                for (site, place) in &places[shown] {
                    if widgets::list_row(ui, icon::ARROW_BEND_DOWN_RIGHT, place, false).clicked() {
                        chosen = Some(site.clone());
                    }
                }
                chosen
            });
        list.inner
    });
    if let Some(site) = chosen {
        workspace.visit(&site);
    }
}

fn everything_named(project: &Project) -> Vec<Item<Sought>> {
    let item = |name: Name, present: &String, icon| Item::new((name, present.clone()), present).icon(icon);
    let variable = |behaviour, name: &String| item(Name::Variable { behaviour, name: name.clone() }, name, icon::HASH);
    let mut items = Vec::new();
    for behaviour in &project.behaviours {
        items.push(item(Name::Behaviour(behaviour.id), &behaviour.name, sidebar::icon_of(behaviour)));
        items.extend(
            behaviour.variables.iter().map(|it| variable(Some(behaviour.id), &it.name).detail(&behaviour.name)),
        );
    }
    items.extend(project.variables.iter().map(|it| variable(None, &it.name)));
    items.extend(project.characters.iter().map(|it| item(Name::Character(it.id), &it.name, icon::PERSON)));
    items.extend(project.events.iter().map(|it| item(Name::Event(it.name.clone()), &it.name, icon::BROADCAST)));
    let model = project.game_model();
    for kind in Kind::ALL {
        items.extend(kind.listed(&model).into_iter().map(|(name, _)| item(kind.name(name), name, kind.icon())));
    }
    items
}

/// Asks about what the inspector shows: a character, what the selected part uses, or else the open behaviour.
pub(super) fn of_selection(workspace: &mut Workspace) {
    let project = workspace.project();
    let character = project.characters.iter().find(|character| workspace.subject == Subject::Character(character.id));
    let in_diagram = |behaviour: &Behaviour| {
        let of_part = workspace.selection.first().and_then(|&id| behind(&project, behaviour, id));
        of_part.unwrap_or_else(|| (Name::Behaviour(behaviour.id), behaviour.name.clone()))
    };
    let sought = character.map(|character| (Name::Character(character.id), character.name.clone()));
    if let Some((name, present)) = sought.or_else(|| workspace.behaviour().map(in_diagram)) {
        workspace.find_uses(name, &present);
    }
}

/// The first name that a node or transition is about, or failing that the part itself.
fn behind(project: &Project, behaviour: &Behaviour, id: Id) -> Option<Sought> {
    let vocabulary = Vocabulary::new(project).within(behaviour);
    let meant = |meaning: Meaning| {
        let name = vocabulary.name_of(meaning).to_owned();
        let subject = match meaning {
            Meaning::Sensor(_) => Name::Sensor(name.clone()),
            Meaning::Event(_) => Name::Event(name.clone()),
            Meaning::Parameter(_) => Name::Parameter { of: Owner::Behaviour(behaviour.id), name: name.clone() },
            Meaning::Variable(_) => Name::Variable { behaviour: Some(behaviour.id), name: name.clone() },
            Meaning::AgentVariable(_) => Name::Variable { behaviour: None, name: name.clone() },
            _ => return None,
        };
        Some((subject, name))
    };
    let first_in = |formula| vocabulary.resolve(formula, None).mentions.iter().find_map(|it| meant(it.meaning));
    let event = |name: &String| Some((Name::Event(name.clone()), name.clone()));
    let of_node = behaviour.tree().and_then(|tree| match &tree.nodes.get(&id)?.kind {
        NodeKind::Condition(test) => first_in(test),
        NodeKind::Action(action) => Some((Name::Action(action.name.clone()), action.name.clone())),
        NodeKind::Call(call) => vocabulary.called(&call.name).map(|it| (Name::Behaviour(it.id), it.name.clone())),
        NodeKind::Set { variable, .. } => meant(vocabulary.meaning(variable, None)?),
        NodeKind::Send(sending) => event(&sending.event.name),
        _ => None,
    });
    let of_transition =
        behaviour.machine().and_then(|machine| machine.transition(id)).and_then(|(_, it)| match &it.trigger {
            Trigger::Events(names) => event(names.first()?),
            _ => first_in(&it.when),
        });
    let of_goal = behaviour.table().and_then(|table| match &table.goal_at(id)?.work {
        Work::Action(action) => Some((Name::Action(action.name.clone()), action.name.clone())),
        Work::Call(call) => vocabulary.called(&call.name).map(|it| (Name::Behaviour(it.id), it.name.clone())),
    });
    let itself = || Some((Name::Part { behaviour: behaviour.id, id }, Words::plain().part(behaviour, id)?));
    of_node.or(of_transition).or(of_goal).or_else(itself)
}
