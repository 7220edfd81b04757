//! An open intention table: its grid, its team and its reading of an opponent, each with what the run is doing.

mod experience;
mod goal_list;
mod grid;
mod live_teams;
mod mind;
mod opponent;
mod team;
mod tile;
mod training;

use egui::{RichText, ScrollArea, Ui};
use ethogram_core::project::{Behaviour, Id, Ids, Table, TablePart};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::Words;
use ethogram_core::{Refusal, edit};

use self::mind::Live;
pub(super) use self::training::Trainer;
use crate::editor::context::{Panel, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Grid,
    Team,
    Opponent,
}

impl Page {
    fn of(part: TablePart<'_>) -> Self {
        match part {
            TablePart::Team(_) | TablePart::Strategy(_) | TablePart::Role(_) => Self::Team,
            TablePart::Reading(_) => Self::Opponent,
            TablePart::Intention(_) | TablePart::Level(_) | TablePart::Goal(_) | TablePart::Cell(_) => Self::Grid,
        }
    }
}

/// One frame of the panel.
struct TableView<'a, 'p> {
    workspace: &'a mut Workspace,
    vocabulary: &'a Vocabulary<'p>,
    behaviour: &'p Behaviour,
    table: &'p Table,
    /// The watched agent, if it runs this table.
    live: Option<Live>,
}

/// It turns to the page of `wanted`.
pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace, trainer: &mut Trainer, wanted: Option<Id>) {
    let project = workspace.project();
    let behaviour = workspace.location.and_then(|location| project.behaviour(location.behaviour));
    let Some((behaviour, table)) = behaviour.and_then(|it| Some((it, it.table()?))) else { return };
    if ui.interact(ui.available_rect_before_wrap(), Panel::Diagram.focus_id(), egui::Sense::click()).clicked() {
        workspace.select([]);
    }
    let key = egui::Id::new(("table page", behaviour.id));
    let asked = wanted.and_then(|id| table.part(id)).map(Page::of);
    let mut page = asked.or(ui.data(|data| data.get_temp(key))).unwrap_or_default();
    let (vocabulary, live) = (Vocabulary::new(&project).within(behaviour), Live::of(&workspace.run, behaviour.id));
    let mut view = TableView { workspace, vocabulary: &vocabulary, behaviour, table, live };
    ui.horizontal(|ui| {
        ui.add_space(theme::GRID);
        let pages = [
            (Page::Grid, icon::TABLE, "Table"),
            (Page::Team, icon::USERS_THREE, "Team"),
            (Page::Opponent, icon::SWORD, "Opponent"),
        ];
        for (each, icon, name) in pages {
            let tab = ui.add(egui::Button::selectable(page == each, (icon, RichText::new(name))));
            if widgets::labelled(tab, &format!("{name} page")).clicked() {
                page = each;
            }
        }
    });
    ScrollArea::vertical().id_salt((key, page as u8)).auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| match page {
            Page::Grid => {
                view.grid(ui);
                view.mind(ui);
                view.goals(ui);
                view.beliefs(ui);
            }
            Page::Team => view.team(ui, trainer),
            Page::Opponent => view.opponent(ui),
        })
    });
    ui.data_mut(|data| data.insert_temp(key, page));
    if ui.ui_contains_pointer() {
        workspace.hint("Click an empty cell to give it a goal\tDouble-click a goal to open it\tRight-click for more");
    }
}

impl<'p> TableView<'_, 'p> {
    fn words(&self) -> Words<'_, 'p> {
        Words::new(self.vocabulary)
    }

    /// One undo step. What it answers is selected.
    fn change(&mut self, label: &str, change: impl FnOnce(&mut Table, &mut Ids) -> Option<Id>) {
        let edit = |behaviour: &mut Behaviour, ids: &mut Ids| Ok(change(edit::table_of(behaviour)?, ids));
        match self.workspace.document.edit_behaviour(label, self.behaviour.id, edit) {
            Ok(Some(part)) => self.select(part),
            Ok(None) => {}
            Err(Refusal(why)) => self.workspace.notify(why),
        }
    }

    fn select(&mut self, part: Id) {
        self.workspace.select([part]);
        self.workspace.active_panel = Panel::Diagram;
    }
}
