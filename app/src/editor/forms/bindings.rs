//! How a team's own sensors and actions run in the arena.

use std::sync::Arc;

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::arena::limits;
use ethogram_core::compile::ArenaScope;
use ethogram_core::edit::growing;
use ethogram_core::expression::Expr;
use ethogram_core::project::offer::Offer;
use ethogram_core::project::stage::{ActionBinding, Bindings, Property};
use ethogram_core::project::{Action, Formula, Id, Invocation, Parameter, Range, Sensor, Type, find_named, is_name_of};
use ethogram_core::words::spaced;

use super::builder::{self, Wanted};
use super::{action_items, readable};
use crate::editor::context::{Edit, Workspace};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

pub const BY_HAND: &str = "set by hand";
const TAKES_TIME: &str = "Takes time";

/// The binding of one sensor or action, beside its other settings in the game model.
pub fn of_one(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    bind: impl FnOnce(&mut Ui, &mut Workspace, &mut Bindings),
) {
    let mut bindings = present(project);
    widgets::section(ui, "In the arena", |_| ());
    ui.push_id("binding", |ui| bind(ui, workspace, &mut bindings));
    store(workspace, project, bindings);
}

/// A merge can bring a binding under a former name.
pub fn present(project: &Project) -> Bindings {
    project.bindings.by_present_names(project.own_model())
}

pub fn store(workspace: &mut Workspace, project: &Project, bindings: Bindings) {
    if bindings != present(project) {
        let key = egui::Id::new("bindings").value();
        workspace.document.edit_merging("change a binding", key, |project, _| project.bindings = bindings);
    }
}

/// A button that binds whatever has a namesake in the arena, if anything unbound does.
pub fn offer_to_bind_by_name(ui: &mut Ui, workspace: &mut Workspace) {
    let project = &workspace.project();
    // Finding them types an expression for each, which is too slow for every frame.
    let id = egui::Id::new("bindable by name");
    let known = ui.data(|data| data.get_temp::<(Arc<Project>, usize)>(id));
    let count = known.filter(|known| Arc::ptr_eq(&known.0, project)).map(|known| known.1).unwrap_or_else(|| {
        let found = growing::bindings_by_name(project);
        found.sensors.len() + found.actions.len()
    });
    ui.data_mut(|data| data.insert_temp(id, (Arc::clone(project), count)));
    if count > 0 {
        let button = widgets::button(ui, icon::LINK, &format!("Bind {count} by name"));
        if button.on_hover_text("The arena has a sensor or action of the same name for each of these").clicked() {
            workspace.request(Edit::new("bind by name", growing::bind_by_name));
        }
    }
}

/// Whether a sensor is an unbound number, such as health, that a character could simply have.
pub fn can_be_property(project: &Project, sensor: &Sensor) -> bool {
    let binds_it = |name: &String| {
        project.bindings.sensors.contains_key(name) && is_name_of(&project.own_model().sensors, name, sensor)
    };
    let is_free = !binds_it(&sensor.name) && !sensor.formerly.iter().any(binds_it) && !Offer::reserves(&sensor.name);
    sensor.ty == Type::Number && sensor.parameters.is_empty() && is_free
}

/// Gives a character a property with the sensor's name and range, which the sensor then reads.
pub fn make_property(workspace: &mut Workspace, sensor: &Sensor, character: Id) {
    let usual = Property::new(&sensor.name);
    let within_limits = |end: f64| end.clamp(*limits::PROPERTY.start(), *limits::PROPERTY.end());
    let range = sensor.range.map_or(usual.range, |Range(least, most)| Range(within_limits(least), within_limits(most)));
    let property = Property { range, initial: range.1, ..usual };
    let change = move |project: &mut Project| {
        if project.model.of_team().is_some() {
            project.bindings.sensors.insert(property.name.clone(), Formula::from(&Expr::name(&property.name)));
        } else {
            // The arena now offers a sensor of this name itself.
            project.additions.sensors.retain(|added| added.name != property.name);
        }
        let lacks_it = |it: &_| find_named(&project.completed(it).properties, &property.name).is_none();
        if project.character(character).is_some_and(lacks_it)
            && let Some(character) = project.character_mut(character)
        {
            character.properties.push(property);
        }
    };
    workspace.request(Edit::new("add a property", change));
}

pub fn bind_sensor(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    sensor: &Sensor,
    bindings: &mut Bindings,
) {
    let scope = ArenaScope::of_binding(project, &sensor.parameters);
    let mut formula = bindings.sensors.get(&sensor.name).cloned().unwrap_or_default();
    let wanted = Wanted::of(ArenaScope::type_within(project, &sensor.ty)).or_blank(BY_HAND);
    if builder::property(ui, "Is", &mut formula, &wanted, &scope.vocabulary()) {
        bindings.sensors.remove(&sensor.name);
        bindings.sensors.extend((!formula.is_blank()).then(|| (sensor.name.clone(), formula)));
    }
    if can_be_property(project, sensor) && !project.characters.is_empty() {
        let button = widgets::property(ui, "", |ui| widgets::button(ui, icon::PLUS, "Make it a property of…"));
        let items = || project.characters.iter().map(|it| Item::new(it.id, &it.name)).collect();
        widgets::pick_from(&button, "", items).into_iter().for_each(|chosen| make_property(workspace, sensor, chosen));
    }
}

pub fn bind_action(ui: &mut Ui, project: &Project, action: &Action, bindings: &mut Bindings) {
    let scope = ArenaScope::of_binding(project, &action.parameters);
    let mut binding = bindings.actions.remove(&action.name);
    let vocabulary = &scope.vocabulary();
    let takes = |name: &str| vocabulary.action(name).map(|action| &action.parameters[..]);
    let text = match &binding {
        None => BY_HAND.into(),
        Some(ActionBinding::Takes(_)) => TAKES_TIME.into(),
        Some(ActionBinding::Do(bound)) => readable(&bound.name),
    };
    let shown = match &binding {
        None => Shown::Unset(&text),
        Some(ActionBinding::Takes(_)) => Shown::Chosen(&text),
        Some(ActionBinding::Do(bound)) => Shown::checked(&text, takes(&bound.name).is_some()),
    };
    let items = || {
        let waiting = action.lasting.then(|| Item::new(Some(ActionBinding::Takes("1".into())), TAKES_TIME));
        let doing = |name| Some(ActionBinding::Do(Invocation { name, ..Invocation::default() }));
        let actions = action_items(vocabulary, false).into_iter().map(|item| item.map(doing));
        [Item::new(None, BY_HAND)].into_iter().chain(waiting).chain(actions).collect()
    };
    if let Some(chosen) = widgets::property(ui, "Is", |ui| widgets::pick_shown(ui, "Is", shown, items)) {
        binding = match (chosen, binding) {
            // Choosing what it is already keeps its settings.
            (Some(ActionBinding::Takes(_)), same @ Some(ActionBinding::Takes(_))) => same,
            (Some(ActionBinding::Do(new)), Some(ActionBinding::Do(old))) if new.name == old.name => {
                Some(ActionBinding::Do(old))
            }
            (Some(ActionBinding::Do(Invocation { name, arguments, .. })), former) => {
                let given = if let Some(ActionBinding::Do(old)) = former { old.arguments } else { arguments };
                let parameters = takes(&name).unwrap_or_default();
                let mut arguments = builder::starting_arguments(&given, parameters);
                builder::pass_on_parameters(&mut arguments, parameters, vocabulary);
                Some(ActionBinding::Do(Invocation { name, arguments, ..Invocation::default() }))
            }
            (chosen, _) => chosen,
        };
    }
    match &mut binding {
        Some(ActionBinding::Do(bound)) => {
            builder::arguments(ui, &mut bound.arguments, takes(&bound.name).unwrap_or_default(), vocabulary);
        }
        Some(ActionBinding::Takes(seconds)) => {
            _ = builder::property(ui, "Takes", seconds, &Wanted::seconds(), vocabulary)
        }
        None => {}
    }
    let found = binding.as_ref().map(ActionBinding::arena_outputs).unwrap_or_default();
    bindings.actions.extend(binding.map(|binding| (action.name.clone(), binding)));
    bind_outputs(ui, project, action, &found, bindings);
}

/// `found` holds the outputs of the arena's action, which the values can use.
fn bind_outputs(ui: &mut Ui, project: &Project, action: &Action, found: &[Parameter], bindings: &mut Bindings) {
    if action.outputs.is_empty() {
        return;
    }
    let scope = ArenaScope::of_binding(project, found);
    let vocabulary = scope.vocabulary();
    let mut values = bindings.outputs.remove(&action.name).unwrap_or_default();
    for output in &action.outputs {
        let mut formula = values.remove(&output.name).unwrap_or_default();
        let wanted = Wanted::of(ArenaScope::type_within(project, &output.ty)).or_blank("its stand-in");
        builder::property(ui, &format!("Gives {}", spaced(&output.name)), &mut formula, &wanted, &vocabulary);
        values.extend((!formula.is_blank()).then(|| (output.name.clone(), formula)));
    }
    bindings.outputs.extend((!values.is_empty()).then(|| (action.name.clone(), values)));
}
