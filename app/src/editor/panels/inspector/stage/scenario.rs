//! The settings of a scenario.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::arena::limits;
use ethogram_core::compile::ArenaScope;
use ethogram_core::names::stage::Part;
use ethogram_core::project::offer::Verb;
use ethogram_core::project::stage::{Map, Measure, Night, Scenario};
use ethogram_core::project::{ModelSource, Type};
use ethogram_core::words::titled;

use super::{binding_list, cards_asking, field, optional, part_name, rules, show_problems};
use crate::editor::context::{Workspace, commands, naming, parts};
use crate::editor::forms::Form;
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::widgets::map::Picked;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    original: &Scenario,
    binding_to_show: &mut Option<String>,
) {
    let mut scenario = original.clone();
    widgets::title(ui, &scenario.name, "Scenario");
    match widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Name", &scenario.name)) {
        Some(name) if name.is_empty() => workspace.notify("It needs a name."),
        Some(name) if project.scenario_named(&name).is_some() => {
            workspace.notify(format!("The name “{name}” is taken. Choose another."))
        }
        Some(name) => scenario.name = name,
        None => {}
    }
    widgets::property(ui, "Note", |ui| widgets::note_field(ui, "Note", &mut scenario.note));
    widgets::property(ui, "Map", |ui| size(ui, workspace, &mut scenario.map));
    widgets::property(ui, "Time", |ui| {
        optional(ui, ["Ends after", "Length of a run"], &mut scenario.seconds, 60.0, limits::SECONDS)
    });
    widgets::property(ui, "Night", |ui| night(ui, &mut scenario.night));

    let scope = ArenaScope::of_scenario(project, original);
    let mut form = Form { workspace, vocabulary: &scope.vocabulary() };
    measures(ui, &mut form, &mut scenario);
    rules::show(ui, &mut form, project, original, &mut scenario.rules);
    // After the rules, so that none moves from under the pointer when a problem appears.
    show_problems(ui, workspace, original.id, None);
    markings(ui, workspace, original);
    if scenario != *original {
        workspace.edit_scenario("change a scenario", |edited| *edited = scenario);
    }
    let own = project.own_model();
    if project.model != ModelSource::Arena || *own != Default::default() || project.bindings != Default::default() {
        binding_list::show(ui, workspace, project, own, binding_to_show);
    }
}

/// Routes and zones, and any thing that cannot be reached on the map.
fn markings(ui: &mut Ui, workspace: &mut Workspace, scenario: &Scenario) {
    let routes = scenario.routes.iter().enumerate().map(|(place, it)| (Picked::Route(place), icon::PATH, &it.name));
    let zones = scenario.zones.iter().enumerate().map(|(place, it)| (Picked::Zone(place), icon::SELECTION, &it.name));
    let lost = scenario.things.iter().filter(|thing| scenario.map.ground(thing.at).is_none()).take(50);
    let rows: Vec<_> =
        routes.chain(zones).chain(lost.map(|it| (Picked::Placement(it.id), icon::WARNING, &it.character))).collect();
    if !rows.is_empty() {
        widgets::section(ui, "Routes and zones", |_| ());
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (picked, icon, name) in rows {
            if widgets::list_row(ui, icon, name, false).clicked() {
                workspace.pick(Some(picked));
            }
        }
    });
}

fn night(ui: &mut Ui, night: &mut Option<Night>) {
    let switch = widgets::checkbox(ui, "Has nights", &mut night.is_some());
    if switch.on_hover_text("A behaviour can ask for “is night”").changed() {
        *night = night.xor(Some(Night::default()));
    }
    if let Some(night) = night {
        field(ui, "Length of a day", &mut night.after, limits::SECONDS, "s of day");
        field(ui, "Length of a night", &mut night.lasts, limits::SECONDS, "s of night");
    }
}

/// A dragged size applies when it is let go, so that passing through a small one cuts nothing off.
fn size(ui: &mut Ui, workspace: &mut Workspace, map: &mut Map) {
    let draft = ui.make_persistent_id("size");
    let (mut width, mut height) = ui.data(|data| data.get_temp(draft)).unwrap_or((map.width(), map.height()));
    let across = widgets::number_field(ui, "Map width", &mut width, 1..=Map::MAX_SIDE, "wide");
    let fields = across | widgets::number_field(ui, "Map height", &mut height, 1..=Map::MAX_SIDE, "high");
    if fields.dragged() {
        ui.data_mut(|data| data.insert_temp(draft, (width, height)));
    } else if fields.changed() || fields.drag_stopped() {
        ui.data_mut(|data| data.remove::<(usize, usize)>(draft));
        *map = map.resized(width.clamp(1, Map::MAX_SIDE), height.clamp(1, Map::MAX_SIDE));
    }
    if widgets::icon_button(ui, icon::MAP_TRIFOLD, "Import a map as a new scenario").clicked() {
        workspace.request_command(&commands::IMPORT_MAP);
    }
}

fn measures(ui: &mut Ui, form: &mut Form<'_, '_>, scenario: &mut Scenario) {
    let items = || {
        let plain = Item::new(None, "New measure").icon(icon::PLUS).help("Rules add to it, or it is an expression");
        let counts = Verb::all().map(|verb| Item::new(Some(verb), titled(verb.name())).group("Count an action"));
        [plain].into_iter().chain(counts).collect()
    };
    if let Some(verb) = widgets::pick_from(&widgets::section_adding(ui, "Measures", "Add a measure"), "", items) {
        let base = verb.map_or("score".into(), |verb| format!("{}_count", verb.name()));
        let name = naming::unused(&base, scenario.measures.iter().map(|measure| &measure.name));
        match verb {
            Some(verb) => scenario.count_action(&name, verb.name()),
            None => {
                widgets::offer_to_name(ui, &name);
                scenario.measures.push(Measure::new(&name));
            }
        }
    }
    let removed = cards_asking(ui, "measure", &mut scenario.measures, 0, |ui, place, measure| {
        part_name(ui, form.workspace, "Measure name", scenario.id, Part::Measure(place), &measure.name);
        let wanted = Wanted::of(Type::Number).or_blank("what rules add");
        builder::property(ui, "Value", &mut measure.value, &wanted, form.vocabulary);
    });
    if let Some(place) = removed {
        parts::delete(form.workspace, scenario.id, Part::Measure(place), &scenario.measures[place].name);
    }
}
