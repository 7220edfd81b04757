//! All of a team's own sensors and actions, each with how it runs in the arena.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::project::stage::ActionBinding;
use ethogram_core::project::{GameModel, find_named};
use ethogram_core::words::{self, spaced, titled};

use crate::editor::context::Workspace;
use crate::editor::forms::bindings::{BY_HAND, bind_action, bind_sensor, offer_to_bind_by_name, present, store};
use crate::editor::forms::problem;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, ListRow};

/// `wanted` is the one to unfold and scroll to. It is taken.
pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    model: &GameModel,
    wanted: &mut Option<String>,
) {
    let mut bindings = present(project);
    widgets::section(ui, "Your game in the arena", |_| ());
    widgets::faint(ui, "Say what each sensor and action means here, for all scenarios. Exports keep your names.");
    offer_to_bind_by_name(ui, workspace);
    for sensor in &model.sensors {
        let summary = bindings.sensors.get(&sensor.name).map_or(BY_HAND.into(), words::formula);
        unfolding(ui, workspace, wanted, icon::EYE, &sensor.name, &summary, |ui, workspace| {
            bind_sensor(ui, workspace, project, sensor, &mut bindings)
        });
    }
    for action in &model.actions {
        let summary = match bindings.actions.get(&action.name) {
            None => BY_HAND.into(),
            Some(ActionBinding::Do(bound)) => spaced(&bound.name),
            Some(ActionBinding::Takes(seconds)) => format!("takes {} s", words::formula(seconds)),
        };
        unfolding(ui, workspace, wanted, icon::LIGHTNING, &action.name, &summary, |ui, _| {
            bind_action(ui, project, action, &mut bindings)
        });
    }
    let mut is_kept =
        |name: &str| !widgets::button(ui, icon::TRASH, &format!("Remove the binding of {}", spaced(name))).clicked();
    // What is still asked for has left the game model, and has only one of these buttons.
    let is_asked_for = wanted.take().is_some();
    bindings.sensors.retain(|name, _| find_named(&model.sensors, name).is_some() || is_kept(name));
    bindings.actions.retain(|name, _| find_named(&model.actions, name).is_some() || is_kept(name));
    bindings
        .outputs
        .retain(|name, _| find_named(&model.actions, name).is_some() || bindings.actions.contains_key(name));
    if is_asked_for {
        ui.scroll_to_cursor(Some(egui::Align::Max));
    }
    store(workspace, project, bindings);
}

/// A row that opens a card. One is open at a time, since a game model can be long.
fn unfolding(
    ui: &mut Ui,
    workspace: &mut Workspace,
    wanted: &mut Option<String>,
    icon: &str,
    name: &str,
    summary: &str,
    contents: impl FnOnce(&mut Ui, &mut Workspace),
) {
    let (memory, own) = (ui.make_persistent_id("open binding"), egui::Id::new((icon, name)));
    let is_asked_for = wanted.take_if(|wanted| wanted == name).is_some();
    let is_open = is_asked_for || ui.data(|data| data.get_temp(memory)) == Some(Some(own));
    let findings = Vec::from_iter(
        workspace.findings.at(None, None).filter(|it| it.site.binding.as_deref() == Some(name)).cloned(),
    );
    let detail_colour = findings.first().map(|finding| widgets::finding_mark(ui, finding).1);
    let row =
        ListRow { icon, text: &titled(name), detail: summary, detail_colour, selected: is_open, ..ListRow::default() }
            .show(ui);
    if is_asked_for {
        row.scroll_to_me(Some(egui::Align::Min));
    }
    if widgets::labelled(row, &format!("Bind {}", spaced(name))).clicked() || is_asked_for {
        ui.data_mut(|data| data.insert_temp(memory, (is_asked_for || !is_open).then_some(own)));
    }
    let was_open = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<bool>(own), is_open));
    if is_open {
        let card = ui.push_id(own, |ui| {
            widgets::card(ui, |ui| {
                contents(ui, workspace);
                findings.iter().for_each(|finding| problem::card(ui, workspace, finding));
            })
        });
        if !was_open && !is_asked_for {
            card.response.scroll_to_me(None);
        }
    }
}
