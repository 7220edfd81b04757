//! The settings of what is drawn on the map: a placed thing, a route or a zone.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::compile::ArenaScope;
use ethogram_core::names::stage::Part;
use ethogram_core::project::stage::{Placement, Scenario, Tile};
use ethogram_core::project::{Arguments, Behaviour, Character, Formula, Parameter, Type, find_named};
use ethogram_core::tuning;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{spaced, titled};

use super::{choose_behaviour, choose_name, choose_optional, number, part_name, show_problems};
use crate::editor::context::{ArenaRequest, Subject, Workspace};
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, variants};
use crate::editor::widgets;
use crate::editor::widgets::theme::{GRID, ROW_HEIGHT, icon};

/// Counted from 1 for the designer.
fn tile(ui: &mut Ui, label: &str, Tile(x, y): &mut Tile, scenario: &Scenario) {
    widgets::property(ui, label, |ui| {
        for (axis, value, side) in [("column", x, scenario.map.width()), ("row", y, scenario.map.height())] {
            let mut shown = value.saturating_add(1);
            widgets::faint(ui, axis);
            if widgets::number_field(ui, &format!("{label} {axis}"), &mut shown, 1..=side.max(1) as i32, "").changed() {
                *value = shown - 1;
            }
        }
    });
}

/// The heading, with the ways out of this form. True if the thing was removed.
fn heading(ui: &mut Ui, workspace: &mut Workspace, name: &str, kind: &str) -> bool {
    widgets::title(ui, name, kind);
    let buttons = ui.horizontal(|ui| {
        if widgets::flat_button(ui, icon::ARROW_LEFT, "Back to the scenario").clicked() {
            workspace.pick(None);
        }
        widgets::flat_button(ui, icon::TRASH, "Remove").clicked()
    });
    if buttons.inner {
        workspace.remove_picked();
    }
    buttons.inner
}

pub(super) fn placement(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    scenario: &Scenario,
    original: &Placement,
) {
    if heading(ui, workspace, &original.character, "In this scenario") {
        return;
    }
    let mut thing = original.clone();
    let complete = project.completed_named(&original.character);
    let character = complete.as_deref();
    widgets::property(ui, "Character", |ui| {
        choose_name(ui, "Character", &mut thing.character, project.characters.iter().map(|it| &*it.name));
        if let Some(character) = character
            && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Edit {}", character.name)).clicked()
        {
            workspace.inspect(Subject::Character(character.id));
        }
    });
    tile(ui, "At", &mut thing.at, scenario);
    widgets::property(ui, "Facing", |ui| widgets::number_field(ui, "Facing", &mut thing.facing, -360..=360, "°"));
    let usual = character.and_then(|character| character.behaviour.as_deref());
    let none = usual.map_or("None".into(), |name| format!("As its character: {name}"));
    choose_behaviour(ui, workspace, project, &mut thing.behaviour, &none);
    let behaviour = project.behaviour_of(original);
    if project.behaviour_of(&thing).map(|run| run.id) != behaviour.map(|run| run.id) {
        thing.variant = None;
    }
    if let Some(behaviour) = behaviour {
        variants::row(ui, workspace, behaviour, &mut thing.variant, project.usual_variant_of(original));
    }
    parameters(ui, project, behaviour, &mut thing);
    character.into_iter().for_each(|character| overrides(ui, character, &mut thing));
    widgets::property(ui, "Route", |ui| {
        choose_optional(ui, "Route", &mut thing.route, "None", scenario.routes.iter().map(|route| &*route.name));
    });
    widgets::property(ui, "Player", |ui| {
        widgets::checkbox(ui, "I control it", &mut thing.player);
        if !thing.script.is_empty() && widgets::button(ui, icon::X, "Forget the recorded play").clicked() {
            thing.script.clear();
        }
    });
    if thing != *original {
        workspace.edit_scenario("change a placed character", |scenario| {
            scenario.things.iter_mut().filter(|other| other.id == thing.id).for_each(|old| old.clone_from(&thing));
        });
    }
    show_problems(ui, workspace, scenario.id, Some(original.id));
}

pub(super) fn route(ui: &mut Ui, workspace: &mut Workspace, scenario: &Scenario, place: usize) {
    let mut route = scenario.routes[place].clone();
    if heading(ui, workspace, &route.name, "Route") {
        return;
    }
    part_name(ui, workspace, "Name", scenario.id, Part::Route(place), &route.name);
    let ways = [(false, "In a loop"), (true, "Back and forth")];
    widgets::property(ui, "Walked", |ui| widgets::choose(ui, "Walked", &mut route.back_and_forth, &ways));
    widgets::property(ui, "Points", |ui| {
        ui.label(route.points.len().to_string());
        if widgets::button(ui, icon::PLUS, "Add more").clicked() {
            workspace.request(ArenaRequest::ExtendRoute(place));
        }
        if route.points.len() > 1 && widgets::button(ui, icon::MINUS, "Remove the last").clicked() {
            route.points.pop();
        }
    });
    widgets::faint(ui, "The action Patrol walks it. Name it there, or make it a placed character's own route.");
    if route != scenario.routes[place] {
        workspace.edit_scenario("change a route", |scenario| scenario.routes[place] = route);
    }
}

pub(super) fn zone(ui: &mut Ui, workspace: &mut Workspace, project: &Project, scenario: &Scenario, place: usize) {
    let mut zone = scenario.zones[place].clone();
    if heading(ui, workspace, &zone.name, "Zone") {
        return;
    }
    part_name(ui, workspace, "Name", scenario.id, Part::Zone(place), &zone.name);
    tile(ui, "From", &mut zone.from, scenario);
    tile(ui, "To", &mut zone.to, scenario);
    if widgets::checkbox(ui, "Tells whoever enters something", &mut zone.tells.is_some()).changed() {
        zone.tells = zone.tells.xor(Some(Default::default()));
    }
    if let Some(event) = &mut zone.tells {
        Form { workspace, vocabulary: &ArenaScope::of_scenario(project, scenario).vocabulary() }.event(ui, event);
    }
    if zone != scenario.zones[place] {
        workspace.edit_scenario("change a zone", |scenario| scenario.zones[place] = zone);
    }
}

fn parameters(ui: &mut Ui, project: &Project, behaviour: Option<&Behaviour>, thing: &mut Placement) {
    let vocabulary = Vocabulary::new(project);
    let variant = project.variant_of(thing);
    let mut declared = Vec::new();
    if let Some(behaviour) = behaviour {
        declared.extend(
            vocabulary.parameters_of(behaviour).iter().map(|row| row.parameter).filter(|it| it.ty != Type::Text),
        );
        for parameter in &declared {
            own_value(ui, &vocabulary, parameter, tuning::value(behaviour, variant, parameter), &mut thing.arguments);
        }
    }
    thing.arguments.retain(|name, _| declared.iter().any(|it| it.name == *name) || is_kept(ui, name));
}

/// `usual` is its variant's value, or the default.
fn own_value(ui: &mut Ui, vocabulary: &Vocabulary<'_>, parameter: &Parameter, usual: &Formula, own: &mut Arguments) {
    let label = titled(&parameter.name);
    let is_own = own.contains_key(&parameter.name);
    let mut value = own.get(&parameter.name).unwrap_or(usual).clone();
    widgets::property(ui, &label, |ui| {
        let wanted = Wanted::parameter(parameter).constant();
        let field = ui.scope(|ui| {
            ui.set_width(ui.available_size_before_wrap().x - ROW_HEIGHT - GRID);
            builder::formula(ui, &label, &mut value, &wanted, vocabulary)
        });
        if is_own && widgets::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &format!("Inherit {label}")).clicked() {
            own.remove(&parameter.name);
        } else if field.inner {
            own.remove(&parameter.name);
            own.extend((value != *usual).then(|| (parameter.name.clone(), value)));
        }
    });
}

/// A value that nothing takes any more stays until the designer removes it.
fn is_kept(ui: &mut Ui, name: &str) -> bool {
    !widgets::property(ui, "Unused", |ui| {
        widgets::button(ui, icon::TRASH, &format!("Remove {}", spaced(name))).clicked()
    })
}

fn overrides(ui: &mut Ui, character: &Character, thing: &mut Placement) {
    for property in &character.properties {
        let before = thing.properties.get(&property.name).copied().unwrap_or(property.initial);
        let (mut value, range) = (before, property.range.0..=property.range.1.max(property.range.0));
        number(ui, &titled(&property.name), &mut value, range, "");
        if value != before {
            thing.properties.remove(&property.name);
            thing.properties.extend((value != property.initial).then(|| (property.name.clone(), value)));
        }
    }
    thing.properties.retain(|name, _| find_named(&character.properties, name).is_some() || is_kept(ui, name));
    let (mut team, usual) =
        (thing.team.clone().unwrap_or_default(), if character.team.is_empty() { "None" } else { &character.team });
    if widgets::property(ui, "Team", |ui| widgets::text_field(ui, "Team", &mut team, usual)).changed() {
        thing.team = Some(team).filter(|team| !team.is_empty());
    }
}
