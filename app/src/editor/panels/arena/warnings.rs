//! What would make a run dull or misleading, said at the foot of the map with the way to put it right.

use egui::{Label, RichText, Ui};
use ethogram_core::Project;
use ethogram_core::project::Scenario;
use ethogram_core::words::titled;

use crate::editor::context::{PanelRequest, Subject, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

const MOST_NAMED: usize = 3;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, project: &Project, scenario: &Scenario) {
    let acts = |name: &str| project.completed_named(name).is_some_and(|it| it.behaviour.is_some());
    let has_agent = || {
        scenario.things.iter().any(|it| it.behaviour.is_some() || it.player)
            || scenario.cast().any(|(name, _)| acts(name))
    };
    let unbound = unbound(project);
    if !has_agent() {
        let text = match scenario.things.is_empty() {
            true if project.characters.is_empty() => "Nobody is here. Add a character with the + beside Characters.",
            true => "Nobody is here. Select a character, and choose “Place in the arena”.",
            false => "Nobody here acts. Select a character, and give it a behaviour.",
        };
        line(ui, text, |_| ());
    } else if let Some(&first) = unbound.first() {
        let mut names = Vec::from_iter(unbound.iter().take(MOST_NAMED).map(|name| titled(name))).join(", ");
        names.extend((unbound.len() > MOST_NAMED).then(|| format!(" and {} more", unbound.len() - MOST_NAMED)));
        let button = |ui: &mut Ui| widgets::flat_button(ui, "", "Bind…").on_hover_text("Say what each means here");
        if line(ui, &format!("Set by hand until bound: {names}"), button).clicked() {
            workspace.inspect(Subject::Scenario(scenario.id));
            workspace.request(PanelRequest::ShowBinding(first.clone()));
        }
    }
}

/// The sensors and lasting actions of the project's own that mean nothing in the arena yet.
fn unbound(project: &Project) -> Vec<&String> {
    let model = project.own_model();
    let bound = project.bindings.by_present_names(model);
    let sensors = model.sensors.iter().map(|it| &it.name).filter(|name| !bound.sensors.contains_key(*name));
    let actions = model.actions.iter().filter(|it| it.lasting).map(|it| &it.name);
    sensors.chain(actions.filter(|name| !bound.actions.contains_key(*name))).collect()
}

fn line<R>(ui: &mut Ui, text: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let text = RichText::new(format!("{}  {text}", icon::INFO)).size(12.0).color(tokens(ui).running);
    ui.painter().rect_filled(ui.max_rect(), 0, tokens(ui).panel.gamma_multiply(0.9));
    widgets::line_with(ui, |ui| _ = ui.add(Label::new(text).truncate()), controls)
}
