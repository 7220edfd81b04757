//! What the window shows while no project is open.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::{Align2, Frame, Margin, Rect, Response, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use ethogram_core::arena::{Stage, World};
use ethogram_core::layout::Diagram;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{Words, titled};
use ethogram_samples::Sample;

use crate::editor::context::commands::{self, TAKE_TOUR};
use crate::editor::context::{FileRequest, Workspace, project_name};
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, ListRow, diagram, map};

const WIDEST: f32 = 1240.0;
const NARROWEST_CARD: f32 = 270.0;
const GAP: f32 = 12.0;
/// The height of a card's title and sentence.
const CAPTION: f32 = 70.0;

#[derive(Default)]
pub struct Welcome {
    /// By the sample's name. Each is made when it first comes into view.
    pictures: HashMap<&'static str, Option<Picture>>,
    shows_advanced: bool,
}

/// What a sample opens with.
struct Picture {
    world: Option<World>,
    diagram: Diagram,
    icon: &'static str,
    kind: &'static str,
}

impl Picture {
    fn of(sample: &Sample) -> Option<Self> {
        let project = ethogram_core::file::from_text(sample.text).ok()?;
        let main = project.main_behaviour()?;
        let stage = project.scenarios.first().and_then(|scenario| Stage::new(&project, scenario).ok());
        Some(Self {
            world: stage.map(|stage| World::new(&stage, 1)),
            diagram: Diagram::of(main, None, Words::new(&Vocabulary::new(&project))),
            icon: widgets::icon_of(main),
            kind: widgets::kind_of(main),
        })
    }

    fn paint(&self, ui: &Ui, area: Rect) {
        let (map, diagram) = area.split_left_right_at_fraction(if self.world.is_some() { 0.54 } else { 0.0 });
        diagram::paint_thumbnail(ui, diagram, &self.diagram);
        self.world.iter().for_each(|world| map::paint_thumbnail(ui, map.shrink(4.0), world));
    }
}

pub fn ui(ui: &mut Ui, welcome: &mut Welcome, workspace: &mut Workspace, recent: &[PathBuf]) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(20, 0));
    egui::Panel::left("start").frame(frame).exact_size(272.0).resizable(false).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| start(ui, workspace, recent));
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let width = WIDEST.min(ui.available_width() - 48.0).max(0.0);
        ui.add_space(4.0);
        ui.horizontal_top(|ui| {
            ui.add_space((ui.available_width() - width) / 2.0);
            ui.vertical(|ui| {
                ui.set_width(width);
                gallery(ui, welcome, workspace);
            });
        });
    });
}

fn start(ui: &mut Ui, workspace: &mut Workspace, recent: &[PathBuf]) {
    ui.add_space(20.0);
    ui.label(RichText::new("Ethogram").font(theme::strong(30.0)));
    let purpose = "Draw how characters behave, watch them act, and export them to your game.";
    ui.label(RichText::new(purpose).size(14.0).color(tokens(ui).text_weak));
    ui.add_space(16.0);
    ui.vertical_centered_justified(|ui| {
        ui.spacing_mut().button_padding.y = 10.0;
        if widgets::primary_button(ui, TAKE_TOUR.icon, TAKE_TOUR.label).clicked() {
            workspace.request_command(&TAKE_TOUR);
        }
    });
    widgets::faint(ui, "New here? Draw your first behaviour step by step, and watch it eat.");
    ui.add_space(8.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    widgets::section(ui, "Start", |_| ());
    for (command, help) in [
        (&commands::NEW, "A hero, some food and a yard are ready in the arena. You draw the behaviour."),
        (&commands::NEW_FOR_GAME, "Describe what your game can sense and do, and try behaviours on the bench."),
        (&commands::OPEN, "A project, a goal tree, an SCXML state machine or a map. Or drop one on this window."),
    ] {
        if widgets::list_row(ui, command.icon, command.label, false).on_hover_text(help).clicked() {
            workspace.request_command(command);
        }
    }
    if !recent.is_empty() {
        ui.add_space(8.0);
        widgets::section(ui, "Recent", |_| ());
        recent_files(ui, workspace, recent);
    }
}

pub fn title(sample: &Sample) -> String {
    titled(&sample.name.replace('-', " "))
}

pub fn recent_files(ui: &mut Ui, workspace: &mut Workspace, recent: &[PathBuf]) {
    for path in recent {
        let (text, detail) = (&project_name(path), &path.parent().unwrap_or(path).display().to_string());
        if (ListRow { icon: icon::FILE, text, detail, ..ListRow::default() }).show(ui).clicked() {
            workspace.request(FileRequest::Open(path.clone()));
        }
    }
}

fn gallery(ui: &mut Ui, welcome: &mut Welcome, workspace: &mut Workspace) {
    let samples = |advanced| ethogram_samples::ALL.iter().filter(move |it| it.is_advanced == advanced).map(Some);
    let is_open = welcome.shows_advanced;
    // The card that stands for the advanced samples keeps its place, and they come after it.
    let listed: Vec<_> = samples(false).chain([None]).chain(samples(true).filter(|_| is_open)).collect();
    let templates: Vec<_> = ethogram_samples::TEMPLATES.iter().map(Some).collect();
    let columns = ((ui.available_width() / NARROWEST_CARD) as usize).clamp(1, 3);
    for (heading, cards) in [("Samples to watch", listed), ("Templates for a new project", templates)] {
        ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
        widgets::section(ui, heading, |_| ());
        for row in cards.chunks(columns) {
            ui.columns(columns, |columns| {
                for (ui, card) in columns.iter_mut().zip(row) {
                    match card {
                        Some(sample) => sample_card(ui, welcome, workspace, **sample),
                        None => welcome.shows_advanced ^= advanced_card(ui, is_open).clicked(),
                    }
                }
            });
            ui.add_space(GAP - 2.0);
        }
    }
}

fn sample_card(ui: &mut Ui, welcome: &mut Welcome, workspace: &mut Workspace, sample: Sample) {
    let (response, area) = card(ui, &title(&sample), sample.description);
    if ui.is_rect_visible(area)
        && let Some(picture) = welcome.pictures.entry(sample.name).or_insert_with(|| Picture::of(&sample))
    {
        picture.paint(ui, area);
        let (corner, kind) = (area.right_bottom() + vec2(-6.0, 16.0), format!("{}  {}", picture.icon, picture.kind));
        ui.painter().text(corner, Align2::RIGHT_CENTER, kind, theme::regular(theme::SMALL_SIZE), tokens(ui).text_faint);
    }
    if response.clicked() {
        workspace.request(FileRequest::OpenSample(sample));
    }
}

fn advanced_card(ui: &mut Ui, is_open: bool) -> Response {
    let title = if is_open { "Fewer samples" } else { "More samples" };
    let (response, area) = card(ui, title, "For later: intention tables, teams that learn, and drives.");
    let icons = [icon::TABLE, icon::USERS_THREE, icon::GAUGE].join("   ");
    ui.painter().text(area.center(), Align2::CENTER_CENTER, icons, theme::regular(32.0), tokens(ui).text_faint);
    response
}

/// Also gives the place for its picture.
fn card(ui: &mut Ui, title: &str, text: &str) -> (Response, Rect) {
    let (tokens, width) = (tokens(ui), ui.available_width());
    let (rect, response) = ui.allocate_exact_size(vec2(width, (width * 0.37).round() + CAPTION), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
    ui.accesskit_node_builder(response.id, |node| node.set_description(text));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    let outline = if response.hovered() || response.has_focus() { tokens.accent } else { tokens.line };
    let (painter, picture) = (ui.painter_at(rect), rect.shrink(6.0).with_max_y(rect.bottom() - CAPTION));
    painter.rect(rect, 10, tokens.panel, (1.0, outline), egui::StrokeKind::Inside);
    painter.rect_filled(picture, theme::RADIUS, tokens.canvas);
    let corner = picture.left_bottom() + vec2(6.0, 16.0);
    painter.text(corner, Align2::LEFT_CENTER, title, theme::strong(14.0), tokens.text);
    let text = painter.layout(text.to_owned(), theme::regular(12.0), tokens.text_weak, picture.width() - 12.0);
    painter.galley(corner + vec2(0.0, 14.0), text, tokens.text_weak);
    (response.on_hover_cursor(egui::CursorIcon::PointingHand), picture)
}
