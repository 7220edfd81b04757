//! The line above the diagram: breadcrumbs, Tidy, Fit and the zoom.

use egui::{Align, Button, Layout, RichText, Ui, vec2};
use ethogram_core::project::Project;

use super::{Canvas, commands};
use crate::editor::context::{Location, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

const LONGEST_CRUMB: usize = 28;

/// Every level from the first caller to the open diagram.
pub fn crumbs(workspace: &Workspace) -> Vec<(Location, &str)> {
    let project = workspace.document.project();
    workspace.trail.iter().chain(&workspace.location).flat_map(|&location| levels(project, location)).collect()
}

/// Finding what holds a state takes a walk over its machine, so it is not done in every frame.
#[derive(Default)]
pub struct Crumbs {
    made_from: (Vec<Location>, u64),
    list: Vec<(Location, String)>,
}

impl Crumbs {
    fn of(&mut self, workspace: &Workspace) -> &[(Location, String)] {
        let now = (workspace.trail.iter().chain(&workspace.location).copied().collect(), workspace.document.revision());
        if self.made_from != now {
            self.made_from = now;
            self.list = crumbs(workspace).into_iter().map(|(location, name)| (location, name.to_owned())).collect();
        }
        &self.list
    }
}

fn levels(project: &Project, location: Location) -> Vec<(Location, &str)> {
    let Some(behaviour) = project.behaviour(location.behaviour) else { return Vec::new() };
    let mut levels = vec![(Location::top_of(behaviour.id), behaviour.name.as_str())];
    if let Some((machine, inside)) = behaviour.machine().zip(location.inside) {
        let states = machine.ancestors(inside).into_iter().chain([inside]).filter_map(|id| machine.states.get(&id));
        levels.extend(states.map(|state| (Location { inside: Some(state.id), ..location }, state.name.as_str())));
    }
    levels
}

impl Canvas {
    pub(super) fn strip(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let size = vec2(ui.available_width(), theme::ROW_HEIGHT + theme::GRID);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.add_space(theme::GRID);
            let percent = self.camera.zoom * 100.0;
            let zoom = format!("{percent:.*}%", usize::from(percent < 1.0));
            let tidy = if workspace.selection.len() > 1 { &commands::TIDY_SELECTION } else { &commands::TIDY };
            let is_drawn = super::is_drawn(workspace);
            let buttons = [(zoom.as_str(), &commands::ACTUAL_SIZE), ("Fit", &commands::FIT), ("Tidy", tidy)];
            for (text, command) in buttons.into_iter().filter(|_| is_drawn) {
                let tip = format!("{} ({})", command.label, command.shortcut_text(ui));
                if widgets::flat_button(ui, "", text).on_hover_text(tip).clicked() {
                    workspace.request_command(command);
                }
            }
            let chosen = ui
                .with_layout(Layout::left_to_right(Align::Center), |ui| breadcrumbs(ui, self.crumbs.of(workspace)))
                .inner;
            chosen.into_iter().for_each(|location| workspace.open(location));
        });
    }
}

/// Those that do not fit go into a menu at the left.
fn breadcrumbs(ui: &mut Ui, crumbs: &[(Location, String)]) -> Option<Location> {
    let (tokens, mut chosen) = (tokens(ui), None);
    let short = |name: &str| match name.char_indices().nth(LONGEST_CRUMB) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    };
    let mut room = ui.available_width() - 40.0;
    let fits = |crumb: &&(Location, String)| {
        room -=
            ui.painter().layout_no_wrap(short(&crumb.1), theme::strong(theme::TEXT_SIZE), tokens.text).size().x + 28.0;
        room > 0.0
    };
    let first_shown = crumbs.len().saturating_sub(crumbs.iter().rev().take_while(fits).count().max(1));
    ui.add_space(theme::GRID);
    if first_shown > 0 {
        widgets::menu_button(ui, icon::DOTS_THREE, "Outer levels", |ui| {
            chosen =
                crumbs[..first_shown].iter().filter(|crumb| ui.button(short(&crumb.1)).clicked()).last().map(|it| it.0);
        });
    }
    for (place, (location, name)) in crumbs.iter().enumerate().skip(first_shown) {
        if place > 0 {
            ui.label(RichText::new(icon::CARET_RIGHT).size(10.0).color(tokens.text_faint));
        }
        let text = match RichText::new(short(name)) {
            text if place + 1 == crumbs.len() => text.font(theme::strong(theme::TEXT_SIZE)),
            text => text.color(tokens.text_faint),
        };
        let crumb = ui.add(Button::new(text).frame_when_inactive(false).truncate());
        if widgets::labelled(crumb, &format!("Go to {name}")).clicked() {
            chosen = Some(*location);
        }
    }
    chosen
}
