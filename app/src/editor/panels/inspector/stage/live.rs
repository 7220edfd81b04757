//! A thing in a run: what it does, and what can be changed by hand.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::arena::{Change, Input, World};
use ethogram_core::project::{GameModel, Range, Sensor, Type};
use ethogram_core::words::{spaced, titled};
use ethogram_runtime::{SensorId, Thing, Value};

use crate::editor::context::{Subject, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, project: &Project, thing: Thing) {
    let Some((world, body)) = workspace.running_world().and_then(|world| Some((world, world.body(thing)?))) else {
        return;
    };
    let mut changes = Vec::new();
    widgets::title(
        ui,
        &world.label(thing),
        if world.is_driven(thing) { "Controlled by a player" } else { "In the run" },
    );
    if body.figure.animate {
        widgets::property(ui, "Doing", |ui| {
            ui.add(egui::Label::new(world.activity(thing).unwrap_or("Nothing".into())).truncate())
        });
    }
    for (property, &value) in world.stage().character(body.figure.kind).properties.iter().zip(&*body.figure.properties)
    {
        let (label, mut shown) = (titled(&property.name), (value * 10.0).round() / 10.0);
        let range = property.range.0 as f32..=property.range.1 as f32;
        if widgets::property(ui, &label, |ui| widgets::number_field(ui, &label, &mut shown, range, "")).changed() {
            changes.push(Change::Property(property.name.clone(), shown));
        }
    }
    if world.agent(thing).is_some() {
        by_hand(ui, world, &project.game_model(), thing, &mut changes);
    }
    let is_played =
        world.inputs().iter().any(|(_, input)| input.thing == thing && matches!(input.change, Change::Command(_)));
    let keep = world.placement(thing).filter(|_| is_played).filter(|_| {
        let button = widgets::button(ui, icon::RECORD, "Keep my play as its script");
        button.on_hover_text("From now on it repeats what you did, until you take control").clicked()
    });
    let character = world.stage().character(body.figure.kind);
    let edit = widgets::flat_button(ui, icon::ARROW_SQUARE_IN, &format!("Edit {}", character.name));
    let edited = edit.clicked().then_some(character.id);
    let kept = keep.map(|placement| (placement.id, world.script_of(thing)));
    if let Some(why) = world.failure(thing) {
        widgets::notice(ui, icon::WARNING, tokens(ui).warning, &why);
    }
    changes.into_iter().for_each(|change| workspace.give_in_arena(&Input { thing, change }));
    edited.into_iter().for_each(|id| workspace.inspect(Subject::Character(id)));
    if let Some((id, script)) = kept {
        workspace.edit_scenario("record a player", |scenario| {
            scenario
                .things
                .iter_mut()
                .filter(|thing| thing.id == id)
                .for_each(|thing| thing.script.clone_from(&script));
        });
        workspace.run.reset();
        workspace.notify("Kept. Press Play to watch it.");
    }
}

/// What a team's game model has that nothing binds.
fn by_hand(ui: &mut Ui, world: &World, model: &GameModel, thing: Thing, changes: &mut Vec<Change>) {
    let unbound: Vec<_> =
        model.sensors.iter().zip((0..).map(SensorId)).filter(|&(_, id)| world.is_set_by_hand(id)).collect();
    if !unbound.is_empty() || world.waiting_actions(thing).next().is_some() {
        widgets::section(ui, "Set by hand", |_| ());
    }
    for (sensor, id) in unbound.into_iter().filter(|(sensor, _)| sensor.ty != Type::Things) {
        let name = titled(&sensor.name);
        let rows: Vec<(String, Vec<Value>)> = match sensor.parameters.first().map(|first| options(model, &first.ty)) {
            None | Some([]) => vec![(name, Vec::new())],
            Some(options) => options
                .iter()
                .zip(0..)
                .map(|(option, n)| (format!("{name} {option}"), vec![Value::Choice(n)]))
                .collect(),
        };
        for (label, arguments) in rows {
            let present = world.read(thing, id, &arguments).unwrap_or_default();
            let set = widgets::property(ui, &label, |ui| value(ui, &label, world, model, sensor, present));
            changes.extend(set.map(|value| Change::Sensor(id, arguments, value)));
        }
    }
    for (place, (action, name)) in world.waiting_actions(thing).enumerate() {
        ui.push_id(place, |ui| {
            widgets::property(ui, &titled(name), |ui| {
                for (result, icon, word) in [(true, icon::CHECK, "Succeed"), (false, icon::X, "Fail")] {
                    let button =
                        widgets::labelled(widgets::button(ui, icon, word), &format!("{word} {}", spaced(name)));
                    changes.extend(button.clicked().then_some(Change::Finish(action, result)));
                }
            });
        });
    }
}

fn options<'a>(model: &'a GameModel, ty: &Type) -> &'a [String] {
    let choice = model.choices.iter().find(|choice| matches!(ty, Type::Choice(name) if *name == choice.name));
    choice.map_or(&[], |choice| &choice.options)
}

/// The new value, if the designer gave one.
fn value(ui: &mut Ui, label: &str, world: &World, model: &GameModel, sensor: &Sensor, present: Value) -> Option<Value> {
    match &sensor.ty {
        Type::YesNo => {
            let mut yes = present.as_yes_no();
            widgets::choose(ui, label, &mut yes, &[(false, "No"), (true, "Yes")]).then_some(yes.into())
        }
        Type::Whole | Type::Number => {
            let (mut number, Range(least, most)) = (present.as_number(), sensor.range.unwrap_or(Range(-1e9, 1e9)));
            widgets::number_field(ui, label, &mut number, least as f32..=most as f32, &sensor.unit)
                .changed()
                .then_some(number.into())
        }
        Type::Position => {
            let mut position = present.as_position();
            let axes = position.iter_mut().zip(["x", "y", "z"]);
            let fields =
                axes.map(|(axis, name)| widgets::number_field(ui, &format!("{label} {name}"), axis, -1e9..=1e9, ""));
            (fields.filter(egui::Response::changed).count() > 0).then_some(position.into())
        }
        Type::Thing => {
            let name = |thing: Option<Thing>| thing.map_or("Nothing".into(), |thing| world.label(thing));
            let things = [None].into_iter().chain(world.bodies().iter().map(|body| Some(body.figure.id)));
            widgets::pick(ui, label, &name(present.as_thing()), || {
                things.map(|it| widgets::Item::new(it.into(), name(it))).collect()
            })
        }
        other => {
            let options: Vec<(u32, &str)> = (0..).zip(options(model, other).iter().map(String::as_str)).collect();
            let mut chosen = present.as_choice();
            widgets::choose(ui, label, &mut chosen, &options).then_some(Value::Choice(chosen))
        }
    }
}
