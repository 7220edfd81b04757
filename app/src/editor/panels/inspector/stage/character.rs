//! The settings of a character.

use egui::{Key, Ui};
use ethogram_core::Project;
use ethogram_core::arena::limits;
use ethogram_core::compile::ArenaScope;
use ethogram_core::names::stage::Part;
use ethogram_core::project::offer::GROUPS;
use ethogram_core::project::stage::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::words::capitalised;

use super::{
    cards, cards_asking, choose_behaviour, choose_name, field, kind, number, optional, part_name, show_problems,
};
use crate::editor::context::run::VenueKind;
use crate::editor::context::scenario::WALKING;
use crate::editor::context::{ArenaRequest, Panel, Subject, Workspace, creating, naming, parts};
use crate::editor::forms::{Form, bindings, name, variants};
use crate::editor::widgets::map::ICONS;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, project: &Project, stored: &Character) {
    let original = &*project.completed(stored);
    let mut character = original.clone();
    widgets::title(ui, &character.name, "Character");
    name::row(ui, workspace, Name::Character(character.id), &character.name);
    kind::parent(ui, workspace, project, stored);
    kind::overrides(ui, workspace, project, stored);
    if choose_behaviour(ui, workspace, project, &mut character.behaviour, "None: it is an item") {
        character.variant = None;
    }
    if let Some(behaviour) = character.behaviour.as_ref().and_then(|name| project.behaviour_named(name)) {
        variants::row(ui, workspace, behaviour, &mut character.variant, None);
    }
    widgets::property(ui, "Look", |ui| look(ui, &mut character));
    widgets::property(ui, "", |ui| place_button(ui, workspace, original));
    widgets::property(ui, "Map", |ui| {
        widgets::checkbox(ui, "Knows the layout in advance", &mut character.senses.knows_layout)
    });
    widgets::property(ui, "Team", |ui| widgets::text_field(ui, "Team", &mut character.team, "None"));
    widgets::property(ui, "Speed", |ui| {
        field(ui, "Speed", &mut character.speed, limits::SPEED, "tiles/s");
        widgets::checkbox(ui, "No diagonals", &mut character.no_diagonals);
    });
    widgets::property(ui, "Size", |ui| {
        field(ui, "Size", &mut character.size, limits::SIZE, "tiles");
        widgets::checkbox(ui, "Blocks the way", &mut character.solid);
    });
    widgets::property(ui, "Note", |ui| widgets::note_field(ui, "Note", &mut character.note));
    properties(ui, workspace, project, stored, &mut character);
    senses(ui, &mut character.senses);
    memory(ui, project, &mut character);
    keys(ui, workspace, project, &mut character.keys);
    if character != *original {
        workspace.document.edit_merging("change a character", egui::Id::new(character.id).value(), |project, _| {
            project.store_completed(character)
        });
    }
    show_problems(ui, workspace, original.id, None);
}

fn place_button(ui: &mut Ui, workspace: &mut Workspace, character: &Character) {
    let mut button = widgets::button(ui, icon::USER_PLUS, "Place in the arena");
    if workspace.running_world().is_some() {
        button = button.on_hover_text("This resets the run");
    }
    if button.clicked() {
        if workspace.running_world().is_some() {
            workspace.run.set_venue(VenueKind::Arena);
            workspace.run.reset();
        }
        if workspace.scenario.is_none() {
            creating::add_named_scenario(workspace, "Scenario", None);
            workspace.subject = Subject::Character(character.id);
        }
        workspace.request(ArenaRequest::Place(character.id));
        workspace.show(Panel::Arena);
        workspace.notify(format!("Click the map to place “{}”.", character.name));
    }
}

fn look(ui: &mut Ui, character: &mut Character) {
    fn choose<T: Copy + std::fmt::Debug>(ui: &mut Ui, label: &str, value: &mut T, all: &[T]) {
        let items = || all.iter().map(|&each| Item::new(each, format!("{each:?}"))).collect();
        *value = widgets::pick(ui, label, &format!("{value:?}"), items).unwrap_or(*value);
    }
    choose(ui, "Colour", &mut character.colour, &Colour::ALL);
    choose(ui, "Shape", &mut character.shape, &Shape::ALL);
    let icons = ICONS.iter().map(|&(name, glyph)| Item::new(name, capitalised(name)).icon(glyph));
    let name = capitalised(&character.icon);
    let shown = if name.is_empty() { Shown::Unset("No icon") } else { Shown::Chosen(&name) };
    if let Some(name) =
        widgets::pick_shown(ui, "Icon", shown, || [Item::new("", "No icon")].into_iter().chain(icons).collect())
    {
        character.icon = name.to_owned();
    }
}

fn properties(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    stored: &Character,
    character: &mut Character,
) {
    let own = &character.properties;
    let sensors = || project.own_model().sensors.iter().filter(|sensor| bindings::can_be_property(project, sensor));
    let items = || {
        let others = project.characters.iter().flat_map(|other| &other.properties).map(|property| &property.name);
        let known = others.clone().chain(sensors().map(|sensor| &sensor.name));
        let missing: std::collections::BTreeSet<_> =
            known.filter(|name| own.iter().all(|it| it.name != **name)).collect();
        let new = Item::new(naming::unused("property", others), "New property").icon(icon::PLUS);
        [new].into_iter().chain(missing.into_iter().map(|name| Item::new(name.clone(), capitalised(name)))).collect()
    };
    let added = widgets::pick_from(&widgets::section_adding(ui, "Properties", "Add a property"), "", items);
    if let Some(name) = added {
        let is_known = project.characters.iter().flat_map(|it| &it.properties).any(|it| it.name == name);
        match sensors().find(|sensor| sensor.name == name) {
            Some(sensor) => bindings::make_property(workspace, sensor, character.id),
            None => {
                if !is_known {
                    widgets::offer_to_name(ui, &name);
                }
                character.properties.push(Property::new(&name));
            }
        }
    }
    // Those that it inherits come first, and are named and removed where they are declared.
    let parent = project.lineage(stored).nth(1).map(|parent| project.completed(parent));
    let inherited = parent.as_ref().map_or(0, |parent| parent.properties.len());
    let part_at = |place: usize| {
        let own = stored.properties.iter().enumerate();
        let mut added =
            own.filter(|(_, own)| parent.as_ref().is_none_or(|parent| parent.property(&own.name).is_none()));
        Part::Property(added.nth(place - inherited).map_or(stored.properties.len(), |(place, _)| place))
    };
    let removed = cards_asking(ui, "property", &mut character.properties, inherited, |ui, place, property| {
        match parent.as_ref().filter(|_| place < inherited) {
            Some(parent) => widgets::property(ui, "Name", |ui| {
                ui.label(&property.name);
                let whose = if stored.property(&property.name).is_some() { "overrides" } else { "from" };
                widgets::faint(ui, &format!("{whose} {}", parent.name));
            }),
            None => part_name(ui, workspace, "Property name", character.id, part_at(place), &property.name),
        }
        let (least, most) = (*limits::PROPERTY.start(), *limits::PROPERTY.end());
        widgets::property(ui, "Starts at", |ui| {
            field(
                ui,
                "Starts at",
                &mut property.initial,
                property.range.0..=property.range.1.max(property.range.0),
                "",
            );
            widgets::faint(ui, "from");
            field(ui, "Least", &mut property.range.0, least..=property.range.1.max(least), "");
            widgets::faint(ui, "to");
            field(ui, "Greatest", &mut property.range.1, property.range.0.min(most)..=most, "");
        });
        widgets::property(ui, "Changes by", |ui| {
            field(ui, "Changes by", &mut property.rate, limits::PROPERTY, "a second");
            widgets::checkbox(ui, "Attacks lower it", &mut property.vital);
        });
    });
    if let Some(place) = removed {
        parts::delete(workspace, character.id, part_at(place), &character.properties[place].name);
    }
}

fn senses(ui: &mut Ui, senses: &mut Senses) {
    let items = || {
        let view = Item::new(true, "Field of view").help("A wedge, which walls block");
        vec![view, Item::new(false, "Ray").help("A line, which ends at a wall")]
    };
    match widgets::pick_from(&widgets::section_adding(ui, "Senses", "Add a sense"), "", items) {
        Some(true) => senses.views.push(View::default()),
        Some(false) => senses.rays.push(Ray { direction: 90.0 * (senses.rays.len() % 4) as f64, range: 10.0 }),
        None => {}
    }
    cards(ui, "field of view", &mut senses.views, |ui, _, view| {
        widgets::property(ui, "Field of view", |ui| {
            field(ui, "Angle of view", &mut view.angle, limits::ANGLE, "°");
            field(ui, "Range of view", &mut view.range, limits::SIGHT, "tiles");
            field(ui, "Direction of view", &mut view.direction, limits::DIRECTION, "° right");
        });
    });
    cards(ui, "ray", &mut senses.rays, |ui, _, ray| {
        widgets::property(ui, "Ray", |ui| {
            field(ui, "Range of ray", &mut ray.range, limits::SIGHT, "tiles");
            field(ui, "Direction of ray", &mut ray.direction, limits::DIRECTION, "° right");
        });
    });
    number(ui, "Radius", &mut senses.radius, limits::SIGHT, "tiles, through walls");
    number(ui, "Hearing", &mut senses.hearing, limits::HEARING, "tiles");
    widgets::property(ui, "Zones", |ui| widgets::checkbox(ui, "Ignores what they tell", &mut senses.ignores_zones));
}

fn memory(ui: &mut Ui, project: &Project, character: &mut Character) {
    let kinds = project.characters.iter().map(|character| &*character.name).chain(GROUPS);
    let add = widgets::section_adding(ui, "Memory", "Add a field that repels or attracts");
    let added = widgets::pick_from(&add, "", || {
        kinds.clone().map(|kind| Item::new(kind, kind).group("A field around")).collect()
    });
    character.fields.extend(added.map(Field::threat));
    let senses = &mut character.senses;
    widgets::property(ui, "Things", |ui| {
        optional(ui, ["Forgets after", "Time to forget"], &mut senses.forgets_after, 30.0, limits::SECONDS)
    });
    cards(ui, "field", &mut character.fields, |ui, _, each| {
        widgets::property(ui, "Field", |ui| {
            choose_name(ui, "Around", &mut each.kind, kinds.clone());
            widgets::choose(ui, "Repels or attracts", &mut each.attracts, &[(false, "Repels"), (true, "Attracts")]);
        });
        number(ui, "Strength", &mut each.strength, limits::STRENGTH, "");
        number(ui, "Reach", &mut each.reach, limits::SIGHT, "tiles");
        number(ui, "Fades in", &mut each.fade, limits::SECONDS, "s");
    });
}

fn keys(ui: &mut Ui, workspace: &mut Workspace, project: &Project, keys: &mut Vec<KeyBinding>) {
    let is_free = |key: &&Key| !WALKING.as_flattened().contains(key) && (key.name().len() == 1 || **key == Key::Enter);
    let offered = Key::ALL.iter().filter(is_free).map(|key| key.name());
    if widgets::section_adding(ui, "Keys, when you control it", "Bind a key").clicked() {
        let mut unbound =
            ["E", "Q", "R"].into_iter().chain(offered.clone()).filter(|key| keys.iter().all(|it| it.key != *key));
        let key = unbound.next().unwrap_or("E").to_owned();
        keys.push(KeyBinding { key, action: Default::default() });
    }
    if keys.is_empty() {
        // The list has to have been empty, to know that its first card is new.
        return cards(ui, "key", keys, |_, _, _| ());
    }
    let scope = ArenaScope::of_character(project);
    let mut form = Form { workspace, vocabulary: &scope.vocabulary() };
    cards(ui, "key", keys, |ui, _, binding| {
        widgets::property(ui, "Key", |ui| choose_name(ui, "Key", &mut binding.key, offered.clone()));
        form.action(ui, "Does", &mut binding.action, false);
    });
}
