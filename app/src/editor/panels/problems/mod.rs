//! The list of problems, each with its remedy and any one-click fix.

use std::sync::{Arc, Weak};

use egui::{Label, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType};
use ethogram_core::Project;
use ethogram_core::finding::{Finding, Site};

use crate::editor::context::{PanelState, Workspace};
use crate::editor::forms::problem;
use crate::editor::widgets;
use crate::editor::widgets::theme::{RADIUS, icon, tokens};

const MOST_LISTED: usize = 100;
/// Of a row that has not been laid out yet.
const USUAL_HEIGHT: f32 = 64.0;

#[derive(Default)]
pub struct ProblemsPanel;

impl PanelState for ProblemsPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let all = workspace.findings.all();
        if all.is_empty() {
            return widgets::empty(ui, icon::CHECK_CIRCLE, "Nothing is wrong. Problems appear here as you edit.");
        }
        let count = all.len();
        widgets::scrolled(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_read_aloud = ui.accesskit_node_builder(ui.unique_id(), |_| ()).is_some();
            for place in 0..count.min(MOST_LISTED) {
                // A row far out of view only takes up its last height, unless a screen reader is to find it.
                let id = ui.id().with(("height", place));
                let height = ui.data(|data| data.get_temp(id)).unwrap_or(USUAL_HEIGHT);
                let is_near = ui.clip_rect().y_range().expand(height + 200.0).contains(ui.cursor().top());
                match workspace.findings.all().get(place).filter(|_| is_near || is_read_aloud).cloned() {
                    Some(finding) => {
                        let height = ui.push_id(place, |ui| row(ui, workspace, &finding)).response.rect.height();
                        ui.data_mut(|data| data.insert_temp(id, height));
                    }
                    None => _ = ui.allocate_space(egui::vec2(0.0, height)),
                }
            }
            if count > MOST_LISTED {
                widgets::faint(ui, &format!("And {} more, which appear as these are put right.", count - MOST_LISTED));
            }
        });
    }
}

/// Naming a place can search a whole machine, so it is done once, and only for a row that comes into view.
fn place_of(ui: &Ui, workspace: &Workspace, finding: &Finding) -> String {
    type Named = (Weak<Project>, Site, String);
    let (id, project) = (ui.id().with("place"), workspace.document.project());
    match ui.data(|data| data.get_temp::<Named>(id)) {
        Some((then, site, name)) if then.as_ptr() == Arc::as_ptr(project) && site == finding.site => name,
        _ if !ui.clip_rect().expand(80.0).contains(ui.cursor().min) => " ".into(),
        _ => {
            let name = finding.place(project);
            ui.data_mut(|data| data.insert_temp(id, (Arc::downgrade(project), finding.site.clone(), name.clone())));
            name
        }
    }
}

fn row(ui: &mut Ui, workspace: &mut Workspace, finding: &Finding) {
    let background = ui.painter().add(egui::Shape::Noop);
    let (mark, colour) = widgets::finding_mark(ui, finding);
    let place = place_of(ui, workspace, finding);
    let contents = |ui: &mut Ui| {
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(mark).size(15.0).color(colour));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.add(Label::new(finding.to_string()).wrap());
                let place = Label::new(RichText::new(&place).small().color(tokens(ui).text_faint)).truncate();
                widgets::line_with(ui, |ui| _ = ui.add(place), |ui| problem::buttons(ui, workspace, finding));
            });
        });
    };
    let framed = |ui: &mut Ui| egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 3)).show(ui, contents);
    let row = ui.scope_builder(UiBuilder::new().sense(Sense::click()), framed).response;
    row.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Go to the problem: {}", finding.message))
    });
    if row.hovered() || row.has_focus() {
        ui.painter().set(background, egui::Shape::rect_filled(row.rect, RADIUS, tokens(ui).raised));
    }
    if row.clicked() {
        workspace.visit(&finding.site);
    }
}
