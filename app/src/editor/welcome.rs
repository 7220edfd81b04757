//! What the window shows while no project is open.

use egui::{Align2, Response, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use ethogram_core::project::{Behaviour, GameModel, Graph, Ids, ModelSource, Project, Tree};
use ethogram_core::words::{capitalised, spaced};
use ethogram_samples::Sample;

use super::dialogs::Dialog;
use super::storage::{Origin, project_name};
use super::theme::{self, icon, tokens};
use super::widgets::{self, ListRow};
use super::{Editor, Panel, actions, random_seed};

const WIDTH: f32 = 820.0;
const TILE_HEIGHT: f32 = 112.0;

pub(super) fn ui(ui: &mut Ui, editor: &mut Editor) {
    let (width, height) = (WIDTH.min(ui.available_width() - 48.0), ui.available_height());
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(((height - 600.0) / 2.5).max(24.0));
        ui.horizontal_top(|ui| {
            ui.add_space((ui.available_width() - width) / 2.0);
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing = vec2(12.0, 8.0);
                contents(ui, editor);
            });
        });
        ui.add_space(24.0);
    });
}

fn contents(ui: &mut Ui, editor: &mut Editor) {
    ui.label(RichText::new("Ethogram").font(theme::strong(32.0)));
    ui.label(
        RichText::new("Draw how characters behave, watch them act, and export them to your game.")
            .size(15.0)
            .color(tokens(ui).text_weak),
    );
    ui.add_space(12.0);
    widgets::section(ui, "Start", |_| ());
    let starts = [
        (&actions::NEW, "New project", "A hero, some food and a yard are ready in the arena. You draw the behaviour."),
        (
            &actions::NEW_FOR_GAME,
            "New project for my game",
            "Describe what your game can sense and do, and try behaviours on the bench.",
        ),
        (&actions::OPEN, "Open…", "A project, a .gobt goal tree or an SCXML statechart. Or drop one on this window."),
    ];
    tiles(ui, &starts, |ui, &(command, title, text)| {
        if tile(ui, command.icon, title, text).clicked() {
            editor.workspace.request(command);
        }
    });
    widgets::section(ui, "Samples", |_| ());
    tiles(ui, ethogram_samples::ALL, |ui, &sample| {
        if tile(ui, icon::PLAY_CIRCLE, &sample_title(&sample), sample.description).clicked() {
            editor.workspace.later(move |editor, ctx| editor.open_sample(ctx, sample));
        }
    });
    if !editor.preferences.recent.is_empty() {
        widgets::section(ui, "Recent", |_| ());
        ui.spacing_mut().item_spacing.y = 0.0;
        recent_files(ui, editor);
    }
}

pub(super) fn sample_title(sample: &Sample) -> String {
    capitalised(&spaced(&sample.name.replace('-', " ")))
}

pub(super) fn recent_files(ui: &mut Ui, editor: &mut Editor) {
    for path in editor.preferences.recent.clone() {
        let (text, detail) = (&project_name(&path), &path.parent().unwrap_or(&path).display().to_string());
        if (ListRow { icon: icon::FILE, text, detail, ..ListRow::default() }).show(ui).clicked() {
            editor.workspace.later(move |editor, ctx| editor.open(ctx, path));
        }
    }
}

fn tiles<T>(ui: &mut Ui, items: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    let count = ((ui.available_width() / 250.0) as usize).max(1);
    for row in items.chunks(count) {
        ui.columns(count, |columns| columns.iter_mut().zip(row).for_each(|(ui, item)| show(ui, item)));
    }
}

fn tile(ui: &mut Ui, icon: &str, title: &str, text: &str) -> Response {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), TILE_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
    let lit = response.hovered() || response.has_focus();
    let (painter, inside) = (ui.painter_at(rect), rect.shrink(16.0));
    painter.rect(
        rect,
        10,
        tokens.panel,
        (1.0, if lit { tokens.accent } else { tokens.line }),
        egui::StrokeKind::Inside,
    );
    painter.text(inside.min + vec2(0.0, 10.0), Align2::LEFT_CENTER, icon, theme::regular(20.0), tokens.accent);
    painter.text(inside.min + vec2(30.0, 10.0), Align2::LEFT_CENTER, title, theme::strong(14.0), tokens.text);
    let text = painter.layout(text.to_owned(), theme::regular(12.5), tokens.text_faint, inside.width());
    painter.galley(inside.min + vec2(0.0, 32.0), text, tokens.text_faint);
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

impl Editor {
    /// One empty goal tree and, with the arena's game model, somebody to run it and somewhere to do so.
    pub(super) fn new_project(&mut self, ctx: &egui::Context, for_arena: bool) {
        self.before_dropping_work(ctx, move |editor, _| {
            let own = ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() });
            let (mut project, mut ids) =
                (Project::new(if for_arena { ModelSource::Arena } else { own }), Ids::seeded(random_seed()));
            project.behaviours.push(Behaviour::new(ids.fresh(), "Main", Graph::Tree(Tree::default())));
            if for_arena {
                project.furnish(&mut ids);
            }
            editor.begin(project, Origin::named("Untitled"));
            editor.workspace.show(if for_arena { Panel::Diagram } else { Panel::GameModel });
        });
    }

    pub(super) fn open_sample(&mut self, ctx: &egui::Context, sample: Sample) {
        self.before_dropping_work(ctx, move |editor, _| match ethogram_core::file::from_text(sample.text) {
            Ok(project) => editor.begin(project, Origin::named(sample.name)),
            Err(error) => editor.dialogs.push(Dialog::message("The sample could not be opened", error)),
        });
    }
}
