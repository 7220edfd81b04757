//! What the project holds: behaviours, characters, scenarios and the game model.

use egui::{Response, ScrollArea, Ui};
use ethogram_core::project::{Id, Project};
use ethogram_core::references::Subject as Name;

use crate::editor::context::{Command, Location, Naming, Panel, Subject, Workspace, commands, creating, named};
use crate::editor::forms::runs;
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, ListRow};

pub fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.project();
    let search = egui::Button::new((
        icon::MAGNIFYING_GLASS,
        egui::RichText::new("Search or run a command").weak(),
        egui::Atom::grow(),
    ));
    let search = ui.add(search.truncate().min_size(egui::vec2(ui.available_width(), 28.0)));
    if widgets::labelled(search, "Search or run a command").on_hover_text(commands::PALETTE.shortcut_text(ui)).clicked()
    {
        workspace.request_command(&commands::PALETTE);
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        behaviours(ui, workspace, &project);
        named_expressions(ui, workspace, &project);
        characters(ui, workspace, &project);
        scenarios(ui, workspace, &project);
        heading(ui, "Tests", |ui| {
            if widgets::icon_button(ui, icon::PLUS, "Add a test").clicked() {
                workspace.request_command(&commands::NEW_TEST);
            }
        });
        project.tests.iter().for_each(|test| runs::test_row(ui, workspace, &project, test, false));
        heading(ui, "Project", |_| ());
        let on_model = workspace.active_panel == Panel::GameModel;
        if widgets::list_row(ui, icon::PUZZLE_PIECE, "Game model", on_model).clicked() {
            workspace.show(Panel::GameModel);
        }
        if widgets::list_row(ui, icon::BOOKS, "Library", workspace.active_panel == Panel::Library).clicked() {
            workspace.request_command(&commands::SEARCH_LIBRARY);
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
enum RowAction {
    Rename,
    Duplicate,
    AddKind,
    FindUses,
    MakeMain,
    FindSimilar,
    Store,
    Delete,
}

fn row_action(row: &Response, offered: &[RowAction]) -> Option<RowAction> {
    let pressed = |key| row.has_focus() && row.ctx.input(|input| input.key_pressed(key));
    let mut chosen = (row.double_clicked() || pressed(egui::Key::F2)).then_some(RowAction::Rename);
    chosen = chosen.or(pressed(commands::DELETE_KEY).then_some(RowAction::Delete));
    row.context_menu(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &row_action in offered {
            let (icon, label) = match row_action {
                RowAction::Rename => (icon::PENCIL_SIMPLE, "Rename…"),
                RowAction::Duplicate => (icon::COPY, "Duplicate"),
                RowAction::AddKind => (icon::TREE_STRUCTURE, "New kind of it"),
                RowAction::FindUses => (icon::LIST_MAGNIFYING_GLASS, "Where is it used?"),
                RowAction::MakeMain => (icon::STAR, "Make it the main behaviour"),
                RowAction::FindSimilar => (icon::APPROXIMATE_EQUALS, "Find similar"),
                RowAction::Store => (icon::BOOKMARK_SIMPLE, "Add to library…"),
                RowAction::Delete => (icon::TRASH, "Delete…"),
            };
            chosen = chosen.or(widgets::menu_line(ui, icon, label, "", true).then_some(row_action));
        }
    });
    chosen
}

/// F2 renames what the inspector shows, when nothing else has the keyboard.
fn row_action_on(workspace: &Workspace, subject: Subject, row: &Response, offered: &[RowAction]) -> Option<RowAction> {
    let has_keys = || workspace.has_keys(&row.ctx, workspace.active_panel);
    let is_renamed = workspace.subject == subject && row.ctx.input(|it| it.key_pressed(egui::Key::F2)) && has_keys();
    row_action(row, offered).or(is_renamed.then_some(RowAction::Rename))
}

fn behaviours(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Behaviours", |ui| {
        widgets::menu_button(ui, icon::PLUS, "Add a behaviour", |ui| {
            let mut offer = |ui: &mut Ui, command: &'static Command| {
                if command.menu_line(ui, true) {
                    workspace.request_command(command);
                }
            };
            offer(ui, &commands::NEW_TREE);
            offer(ui, &commands::NEW_MACHINE);
            ui.separator();
            for command in [&commands::NEW_TABLE, &commands::NEW_DRIVES, &commands::SEARCH_LIBRARY] {
                offer(ui, command);
            }
        });
    });
    let main = project.main_behaviour().map(|main| main.id);
    for behaviour in &project.behaviours {
        let (id, name) = (behaviour.id, &behaviour.name);
        let problem = workspace.findings.worst_in(id).map(|finding| widgets::finding_mark(ui, finding));
        let row = ListRow {
            icon: widgets::icon_of(behaviour),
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
        match row_action(
            &row,
            &[
                RowAction::Rename,
                RowAction::Duplicate,
                RowAction::MakeMain,
                RowAction::FindUses,
                RowAction::FindSimilar,
                RowAction::Store,
                RowAction::Delete,
            ],
        ) {
            Some(row_action @ (RowAction::FindSimilar | RowAction::Store)) => {
                workspace.open(Location::top_of(id));
                workspace.request_command(if row_action == RowAction::Store {
                    &commands::ADD_TO_LIBRARY
                } else {
                    &commands::FIND_SIMILAR
                });
            }
            Some(RowAction::Rename) => workspace.ask_to_rename(Naming::Existing(Name::Behaviour(id)), name),
            Some(RowAction::Duplicate) => creating::duplicate_behaviour(workspace, behaviour),
            Some(RowAction::FindUses) => workspace.find_uses(Name::Behaviour(id), name),
            Some(RowAction::MakeMain) => creating::make_main(workspace, behaviour),
            Some(RowAction::Delete) => workspace.ask_to_delete(Name::Behaviour(id), name, move |project| {
                if project.main_behaviour().is_some_and(|main| main.id == id) {
                    project.main = None;
                }
                project.behaviours.retain(|behaviour| behaviour.id != id);
            }),
            Some(RowAction::AddKind) | None => {}
        }
    }
}

fn named_expressions(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Conditions and queries", |ui| {
        widgets::menu_button(ui, icon::PLUS, "Add a named condition, value or query", |ui| {
            for command in [&commands::NEW_CONDITION, &commands::NEW_VALUE, &commands::NEW_QUERY] {
                if command.menu_line(ui, true) {
                    workspace.request_command(command);
                }
            }
        });
    });
    for expression in &project.expressions {
        let name = Name::Expression(expression.id);
        let subject = Subject::Expression(expression.id);
        let row = ListRow { icon: named::icon_of(&expression.means), text: &expression.name, ..ListRow::default() };
        let row = stage_row(ui, workspace, row, expression.id, subject);
        if row.clicked() {
            workspace.inspect(subject);
        }
        let offered = [RowAction::Rename, RowAction::Duplicate, RowAction::FindUses, RowAction::Delete];
        match row_action_on(workspace, subject, &row, &offered) {
            Some(RowAction::Rename) => workspace.ask_to_rename(Naming::Existing(name), &expression.name),
            Some(RowAction::Duplicate) => workspace.add_expression_like(expression),
            Some(RowAction::FindUses) => workspace.find_uses(name, &expression.name),
            Some(RowAction::Delete) => workspace.ask_to_delete_expression(expression),
            _ => {}
        }
    }
}

fn characters(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Characters", |ui| {
        if widgets::icon_button(ui, icon::PLUS, "Add a character").clicked() {
            workspace.request_command(&commands::NEW_CHARACTER);
        }
    });
    for character in &project.characters {
        let (id, name) = (character.id, &character.name);
        let complete = project.completed(character);
        let mark = if complete.behaviour.is_some() { icon::PERSON } else { icon::CUBE };
        let icon_colour = Some(theme::character_colour(ui.ctx(), complete.colour));
        let row = ListRow { icon: mark, icon_colour, text: name, ..ListRow::default() };
        let row = stage_row(ui, workspace, row, id, Subject::Character(id));
        if row.clicked() {
            workspace.inspect(Subject::Character(id));
        }
        match row_action_on(
            workspace,
            Subject::Character(id),
            &row,
            &[RowAction::Rename, RowAction::Duplicate, RowAction::AddKind, RowAction::FindUses, RowAction::Delete],
        ) {
            Some(RowAction::Rename) => workspace.ask_to_rename(Naming::Existing(Name::Character(id)), name),
            Some(RowAction::Duplicate) => creating::add_character(workspace, Some(character)),
            Some(RowAction::AddKind) => creating::add_kind(workspace, character),
            Some(RowAction::FindUses) => workspace.find_uses(Name::Character(id), name),
            Some(RowAction::Delete) => {
                workspace.ask_to_delete(Name::Character(id), name, move |project| {
                    project.characters.retain(|it| it.id != id)
                });
            }
            _ => {}
        }
    }
}

fn stage_row(ui: &mut Ui, workspace: &Workspace, row: ListRow<'_>, id: Id, subject: Subject) -> Response {
    let problem = workspace.findings.at(None, Some(id)).next().map(|finding| widgets::finding_mark(ui, finding));
    let (detail, detail_colour) = (problem.map_or("", |problem| problem.0), problem.map(|problem| problem.1));
    ListRow { detail, detail_colour, selected: workspace.subject == subject, ..row }.show(ui)
}

fn scenarios(ui: &mut Ui, workspace: &mut Workspace, project: &Project) {
    heading(ui, "Scenarios", |ui| {
        if widgets::icon_button(ui, icon::PLUS, "Add a scenario").clicked() {
            workspace.request_command(&commands::NEW_SCENARIO);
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
        match row_action_on(
            workspace,
            Subject::Scenario(id),
            &row,
            &[RowAction::Rename, RowAction::Duplicate, RowAction::Delete],
        ) {
            Some(RowAction::Rename) => workspace.ask_to_rename(Naming::Scenario(id), &scenario.name),
            Some(RowAction::Duplicate) => creating::add_scenario(workspace, Some(scenario)),
            Some(RowAction::Delete) => {
                workspace.document.edit("delete", |project, _| project.scenarios.retain(|other| other.id != id));
                workspace.notify(format!("Deleted “{}”. Undo brings it back.", scenario.name));
            }
            _ => {}
        }
    }
}
