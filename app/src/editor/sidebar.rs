//! What the project holds: behaviours, characters, scenarios and the game model.

use egui::{Response, ScrollArea, Ui};
use ethogram_core::edit::Refusal;
use ethogram_core::names::Subject as Name;
use ethogram_core::project::{Behaviour, Character, Graph, Id, Project, Scenario};

use super::dialogs::Dialog;
use super::theme::{icon, tokens};
use super::widgets::{self, ListRow};
use super::{Editor, Location, Panel, Subject, Workspace, actions, menus, naming, problems};

pub(super) fn icon_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.graph {
        Graph::Drives(_) => icon::GAUGE,
        Graph::Tree(_) => icon::TREE_STRUCTURE,
        Graph::Machine(_) => icon::GRAPH,
        Graph::Table(_) => icon::TABLE,
    }
}

pub(super) fn kind_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.graph {
        Graph::Drives(_) => "Set of drives",
        Graph::Tree(_) => "Goal tree",
        Graph::Machine(_) => "State machine",
        Graph::Table(_) => "Intention table",
    }
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.project();
    let search = egui::Button::new((
        icon::MAGNIFYING_GLASS,
        egui::RichText::new("Search or run a command").weak(),
        egui::Atom::grow(),
    ));
    let search = ui.add(search.truncate().min_size(egui::vec2(ui.available_width(), 28.0)));
    if widgets::labelled(search, "Search or run a command").on_hover_text(actions::PALETTE.shortcut_text(ui)).clicked()
    {
        workspace.request(&actions::PALETTE);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        behaviours(ui, workspace, &project);
        characters(ui, workspace, &project);
        scenarios(ui, workspace, &project);
        heading(ui, "Tests", |ui| {
            if widgets::icon_button(ui, icon::PLUS, "Add a test").clicked() {
                workspace.request(&super::run::NEW_TEST);
            }
        });
        super::tests::list(ui, workspace);
        heading(ui, "Project", |_| ());
        let on_model = workspace.active_panel == Panel::GameModel;
        if widgets::list_row(ui, icon::PUZZLE_PIECE, "Game model", on_model).clicked() {
            workspace.show(Panel::GameModel);
        }
        if widgets::list_row(ui, icon::BOOKS, "Library", workspace.active_panel == Panel::Library).clicked() {
            workspace.request(&super::library::SEARCH);
        }
        if widgets::list_row(ui, icon::BROADCAST, "Variables and events", workspace.subject == Subject::Project)
            .clicked()
        {
            workspace.inspect(Subject::Project);
        }
    });
}

fn heading(ui: &mut Ui, text: &str, controls: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    egui::Frame::new()
        .inner_margin(egui::Margin { left: 8, ..Default::default() })
        .show(ui, |ui| widgets::section(ui, text, controls));
}

/// What can be done to an entry, from its context menu, by a double click, or with F2 and Delete.
#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Rename,
    Duplicate,
    FindUses,
    MakeMain,
    FindSimilar,
    Store,
    Delete,
}

fn deed(row: &Response, offered: &[Deed]) -> Option<Deed> {
    let pressed = |key| row.has_focus() && row.ctx.input(|input| input.key_pressed(key));
    let mut chosen = (row.double_clicked() || pressed(egui::Key::F2)).then_some(Deed::Rename);
    chosen = chosen.or(pressed(super::commands::DELETE_KEY).then_some(Deed::Delete));
    row.context_menu(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &deed in offered {
            let (icon, label) = match deed {
                Deed::Rename => (icon::PENCIL_SIMPLE, "Rename…"),
                Deed::Duplicate => (icon::COPY, "Duplicate"),
                Deed::FindUses => (icon::LIST_MAGNIFYING_GLASS, "Where is it used?"),
                Deed::MakeMain => (icon::STAR, "Make it the main behaviour"),
                Deed::FindSimilar => (icon::APPROXIMATE_EQUALS, "Find similar"),
                Deed::Store => (icon::BOOKMARK_SIMPLE, "Add to library…"),
                Deed::Delete => (icon::TRASH, "Delete…"),
            };
            chosen = chosen.or(menus::line(ui, icon, label, "", true).then_some(deed));
        }
    });
    chosen
}

/// F2 renames what the inspector shows, when nothing else has the keyboard.
fn deed_on(workspace: &Workspace, subject: Subject, row: &Response, offered: &[Deed]) -> Option<Deed> {
    let has_keys = || workspace.has_keys(&row.ctx, workspace.active_panel);
    let is_renamed = workspace.subject == subject && row.ctx.input(|it| it.key_pressed(egui::Key::F2)) && has_keys();
    deed(row, offered).or(is_renamed.then_some(Deed::Rename))
}

fn behaviours(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Behaviours", |ui| {
        widgets::menu_button(ui, icon::PLUS, "Add a behaviour", |ui| {
            let mut offer = |ui: &mut Ui, command| {
                if menus::entry(ui, command, true) {
                    workspace.request(command);
                }
            };
            offer(ui, &actions::NEW_TREE);
            offer(ui, &actions::NEW_MACHINE);
            ui.separator();
            for command in [&actions::NEW_TABLE, &actions::NEW_DRIVES, &super::library::SEARCH] {
                offer(ui, command);
            }
        });
    });
    let main = project.main_behaviour().map(|main| main.id);
    for behaviour in &project.behaviours {
        let (id, name) = (behaviour.id, &behaviour.name);
        let problem = workspace.findings.worst_in(id).map(|finding| problems::mark(ui, finding));
        let row = ListRow {
            icon: icon_of(behaviour),
            text: name,
            detail: problem.map_or(if main == Some(id) { "main" } else { "" }, |problem| problem.0),
            detail_colour: problem.map(|problem| problem.1),
            selected: workspace.location.is_some_and(|location| location.behaviour == id),
            ..ListRow::default()
        };
        let row = row.show(ui);
        if row.clicked() {
            workspace.open(Location::top_of(id));
        }
        match deed(
            &row,
            &[
                Deed::Rename,
                Deed::Duplicate,
                Deed::MakeMain,
                Deed::FindUses,
                Deed::FindSimilar,
                Deed::Store,
                Deed::Delete,
            ],
        ) {
            Some(deed @ (Deed::FindSimilar | Deed::Store)) => {
                workspace.open(Location::top_of(id));
                workspace.request(if deed == Deed::Store {
                    &super::library::ADD
                } else {
                    &super::library::FIND_SIMILAR
                });
            }
            Some(Deed::Rename) => workspace.ask_to_rename(Name::Behaviour(id), name),
            Some(Deed::Duplicate) => {
                let copy = Behaviour { formerly: Vec::new(), ..behaviour.clone() };
                add_behaviour(workspace, copy, |project, copy| project.behaviours.push(copy));
            }
            Some(Deed::FindUses) => workspace.find_uses(Name::Behaviour(id), name),
            Some(Deed::MakeMain) => make_main(workspace, behaviour),
            Some(Deed::Delete) => workspace.ask_to_delete(Name::Behaviour(id), name, move |project| {
                if project.main_behaviour().is_some_and(|main| main.id == id) {
                    project.main = None;
                }
                project.behaviours.retain(|behaviour| behaviour.id != id);
            }),
            None => {}
        }
    }
}

pub(super) fn make_main(workspace: &mut Workspace, behaviour: &Behaviour) {
    workspace.document.edit("choose the main behaviour", |project, _| project.main = Some(behaviour.name.clone()));
}

pub(super) fn new_behaviour(workspace: &mut Workspace, name: &str, graph: Graph) {
    let id = workspace.document.fresh_id();
    add_behaviour(workspace, Behaviour::new(id, name, graph), super::new_behaviour::add);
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

fn characters(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Characters", |ui| {
        if widgets::icon_button(ui, icon::PLUS, "Add a character").clicked() {
            workspace.request(&actions::NEW_CHARACTER);
        }
    });
    for character in &project.characters {
        let (id, name) = (character.id, &character.name);
        let mark = if character.behaviour.is_some() { icon::PERSON } else { icon::CUBE };
        let icon_colour = Some(super::theme::character_colour(ui.ctx(), character.colour));
        let row = ListRow { icon: mark, icon_colour, text: name, ..ListRow::default() };
        let row = stage_row(ui, workspace, row, id, Subject::Character(id));
        if row.clicked() {
            workspace.inspect(Subject::Character(id));
        }
        match deed_on(
            workspace,
            Subject::Character(id),
            &row,
            &[Deed::Rename, Deed::Duplicate, Deed::FindUses, Deed::Delete],
        ) {
            Some(Deed::Rename) => workspace.ask_to_rename(Name::Character(id), name),
            Some(Deed::Duplicate) => add_character(workspace, Some(character)),
            Some(Deed::FindUses) => workspace.find_uses(Name::Character(id), name),
            Some(Deed::Delete) => {
                workspace.ask_to_delete(Name::Character(id), name, move |project| {
                    project.characters.retain(|it| it.id != id)
                });
            }
            _ => {}
        }
    }
}

fn stage_row(ui: &mut Ui, workspace: &Workspace, row: ListRow<'_>, id: Id, subject: Subject) -> Response {
    let problem = workspace.findings.at(None, Some(id)).next().map(|finding| problems::mark(ui, finding));
    let (detail, detail_colour) = (problem.map_or("", |problem| problem.0), problem.map(|problem| problem.1));
    ListRow { detail, detail_colour, selected: workspace.subject == subject, ..row }.show(ui)
}

pub(super) fn add_character(workspace: &mut Workspace, like: Option<&Character>) {
    let id = workspace.document.fresh_id();
    let pattern = like.cloned().unwrap_or_else(|| Character::unlike(&workspace.project().characters, id, "Character"));
    let name = naming::unused(&pattern.name, workspace.project().characters.iter().map(|other| &other.name));
    let character = Character { id, name: name.clone(), formerly: Vec::new(), ..pattern };
    let cancel = workspace.way_back();
    workspace.document.edit("add a character", |project, _| project.characters.push(character));
    workspace.inspect(Subject::Character(id));
    workspace.ask_to_name_or(Name::Character(id), &name, cancel);
}

fn scenarios(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Scenarios", |ui| {
        if widgets::icon_button(ui, icon::PLUS, "Add a scenario").clicked() {
            workspace.request(&actions::NEW_SCENARIO);
        }
    });
    for scenario in &project.scenarios {
        let id = scenario.id;
        let icon_colour = (workspace.scenario == Some(id)).then_some(tokens(ui).accent);
        let row = ListRow { icon: icon::MAP_TRIFOLD, icon_colour, text: &scenario.name, ..ListRow::default() };
        let row = stage_row(ui, workspace, row, id, Subject::Scenario(id));
        if row.clicked() {
            workspace.open_scenario(id);
        }
        match deed_on(workspace, Subject::Scenario(id), &row, &[Deed::Rename, Deed::Duplicate, Deed::Delete]) {
            Some(Deed::Rename) => {
                workspace.ask(scenario_name(id, &scenario.name, format!("Rename “{}”", scenario.name)))
            }
            Some(Deed::Duplicate) => add_scenario(workspace, Some(scenario)),
            Some(Deed::Delete) => {
                workspace.document.edit("delete", |project, _| project.scenarios.retain(|other| other.id != id));
                workspace.notify(format!("Deleted “{}”. Undo brings it back.", scenario.name));
            }
            _ => {}
        }
    }
}

pub(super) fn add_scenario(workspace: &mut Workspace, like: Option<&Scenario>) {
    let id = workspace.document.fresh_id();
    let pattern = like.cloned().unwrap_or_else(|| Scenario::new(id, "Scenario"));
    let name = naming::unused(&pattern.name, workspace.project().scenarios.iter().map(|other| &other.name));
    let scenario = Scenario { id, name: name.clone(), ..pattern };
    let cancel = workspace.way_back();
    workspace.document.edit("add a scenario", |project, _| project.scenarios.push(scenario));
    workspace.open_scenario(id);
    let dialog = scenario_name(id, &name, "Name the new scenario".into());
    workspace.ask(dialog.on_cancel(|editor, _| cancel(&mut editor.workspace)));
}

fn scenario_name(id: Id, present: &str, title: String) -> Dialog {
    let rename = move |editor: &mut Editor, name: &str| {
        let renamed = editor.workspace.document.try_edit("rename", |project, _| {
            if name.is_empty() || project.scenario_named(name).is_some_and(|other| other.id != id) {
                return Err(Refusal::new("Give it a name that no other scenario has."));
            }
            project.scenarios.iter_mut().find(|scenario| scenario.id == id).ok_or_else(Refusal::gone)?.name =
                name.into();
            Ok(())
        });
        renamed.map_err(|Refusal(why)| why)
    };
    Dialog::name(title, present, rename)
}
