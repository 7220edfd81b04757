//! The tuning table: the open behaviour's parameters against its variants.

mod cells;
mod clipboard;
mod headings;

use egui::{Grid, Layout, Rect, ScrollArea, Ui, vec2};
use ethogram_core::project::{Behaviour, Id, Parameter, Project, Type};
use ethogram_core::tuning::{self, Column};
use ethogram_core::vocabulary::Vocabulary;

use self::cells::Cells;
use crate::editor::context::{Location, Panel, PanelState, Workspace, named};
use crate::editor::forms::problem;
use crate::editor::widgets::theme::{GRID, ROW_HEIGHT, icon};
use crate::editor::widgets::{self, Item};

const NAME_WIDTH: f32 = 160.0;
const MOST_PROBLEMS_SHOWN: usize = 8;

#[derive(Default)]
pub struct TuningPanel {
    /// The place of the row, and the column, of the cell that has the keyboard.
    focused: Option<(usize, Column)>,
    /// What became of the last paste, and the behaviour into which it went.
    pasted: Option<(Id, tuning::Pasted)>,
}

impl PanelState for TuningPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(id) = workspace.behaviour().map(|behaviour| behaviour.id) else {
            return widgets::empty(ui, icon::FADERS, "Add a behaviour, and its parameters can be tuned here.");
        };
        self.follow_clipboard(ui, workspace, id);
        let project = workspace.project();
        let Some(behaviour) = project.behaviour(id) else { return };
        widgets::padded(ui, |ui| {
            toolbar(ui, workspace, &project, behaviour);
            self.paste_report(ui, id);
            problems(ui, workspace, behaviour);
            ScrollArea::both()
                .id_salt(id)
                .auto_shrink(false)
                .show(ui, |ui| self.table(ui, workspace, &project, behaviour));
        });
    }
}

impl TuningPanel {
    fn table(&mut self, ui: &mut Ui, workspace: &mut Workspace, project: &Project, behaviour: &Behaviour) {
        self.focused = None;
        let vocabulary = Vocabulary::new(project);
        let rows = vocabulary.parameters_of(behaviour);
        if rows.is_empty() && behaviour.variants.is_empty() {
            let advice = "Nothing to tune yet. Right-click a number in the inspector to make it a parameter.";
            return widgets::empty(ui, icon::FADERS, advice);
        }
        let columns = Column::all(behaviour);
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        Grid::new("tuning").min_row_height(ROW_HEIGHT + 2.0).spacing([GRID, 2.0]).show(ui, |ui| {
            headings::rows(ui, workspace, project, behaviour, &columns);
            let mut cells = Cells { workspace, vocabulary: &vocabulary, behaviour };
            for (place, row) in rows.iter().enumerate() {
                cell(ui, (place, "name"), NAME_WIDTH, |ui| cells.name(ui, row));
                for &column in &columns {
                    let rect = cell(ui, (place, column), width_of(column), |ui| cells.show(ui, row, column));
                    if focused.as_ref().is_some_and(|focused| rect.contains(focused.rect.center())) {
                        self.focused = Some((place, column));
                    }
                }
                ui.end_row();
            }
        });
        cells::leftovers(ui, workspace, behaviour, &rows);
        ui.add_space(GRID);
        let advice = match behaviour.variants.is_empty() {
            true => {
                "A variant, such as “Elite”, gives some parameters other values. Add one, and choose it for a character."
            }
            false => "Faint values are inherited. A change reaches running agents at once.",
        };
        widgets::faint(ui, advice);
    }
}

fn width_of(column: Column) -> f32 {
    match column {
        Column::Range => 88.0,
        Column::Unit => 56.0,
        Column::Default => 88.0,
        Column::Variant(_) => 116.0,
    }
}

/// One cell of the grid, whose controls keep to its width.
fn cell(ui: &mut Ui, salt: impl egui::AsIdSalt, width: f32, contents: impl FnOnce(&mut Ui)) -> Rect {
    let size = vec2(width, ROW_HEIGHT);
    let sized = |ui: &mut Ui| {
        ui.set_min_size(size);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.push_id(salt, contents);
    };
    ui.allocate_ui_with_layout(size, Layout::left_to_right(egui::Align::Center), sized).response.rect
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace, project: &Project, behaviour: &Behaviour) {
    ui.horizontal_wrapped(|ui| {
        let items =
            || project.behaviours.iter().map(|it| Item::new(it.id, &it.name).icon(widgets::icon_of(it))).collect();
        if let Some(other) = widgets::pick(ui, "Behaviour to tune", &behaviour.name, items) {
            workspace.open(Location::top_of(other));
            workspace.show(Panel::Tuning);
        }
        if widgets::button(ui, icon::PLUS, "New variant").clicked() {
            workspace.add_variant(behaviour.id, None);
        }
        if widgets::flat_button(ui, icon::PLUS, "New parameter").clicked() {
            let blank = Parameter::new(&named::unused_name(project, "parameter"), Type::Number);
            workspace.declare_parameter(&workspace.project(), behaviour.id, Parameter { default: "1".into(), ..blank });
        }
        clipboard::buttons(ui, workspace, project, behaviour);
    });
}

fn problems(ui: &mut Ui, workspace: &mut Workspace, behaviour: &Behaviour) {
    let all = behaviour.variants.iter().flat_map(|variant| workspace.findings.of_part(behaviour.id, variant.id));
    let findings: Vec<_> = all.take(MOST_PROBLEMS_SHOWN).cloned().collect();
    ui.push_id("problems", |ui| findings.iter().for_each(|finding| problem::card(ui, workspace, finding)));
}
