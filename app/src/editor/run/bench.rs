//! The bench: the designer sets the sensors, sends events and finishes actions, for any game model.

use std::collections::HashMap;

use egui::Ui;
use ethogram_core::bench::{Bench, Reading};
use ethogram_core::words::{capitalised, spaced};
use ethogram_runtime::internal::definition::{Definition, OTHER_EVENT, Op, Parameter};
use ethogram_runtime::{Event, EventId, SensorId, TextId, Thing, Type, Value};

use super::Venue;
use super::track::Engine;
use super::values::value_words;
use crate::editor::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};
use crate::editor::{Panel, Workspace};

/// The bench's things are numbered, and this many can be chosen.
const THINGS: u64 = 8;

/// The fields of events that are about to be sent, by event and field.
#[derive(Default)]
pub(super) struct Drafts(HashMap<(String, String), Value>);

/// Each sensor that the program reads, with the arguments that it is known to give.
fn questions(bench: &Bench) -> Vec<(SensorId, Vec<Value>)> {
    let definition = bench.host.program().definition();
    let mut by_sensor: Vec<Vec<Vec<Value>>> = vec![Vec::new(); definition.sensors.len()];
    let mut note = |sensor: usize, arguments: Vec<Value>| {
        if !by_sensor[sensor].contains(&arguments) {
            by_sensor[sensor].push(arguments);
        }
    };
    for scope in definition.behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]) {
        let constant =
            |&at: &u32| if let Op::Constant(value) = scope.expressions[at as usize].op { Some(value) } else { None };
        for expr in &scope.expressions {
            if let Op::Sensor(sensor, arguments) = &expr.op {
                // With no arguments, a reading answers for any.
                note(sensor.index(), arguments.iter().map(constant).collect::<Option<_>>().unwrap_or_default());
            }
        }
    }
    let is_nameable = |value: &Value| !matches!(value, Value::Number(_) | Value::Position(_));
    for (sensor, asked) in bench.host.asked.iter().enumerate() {
        asked.iter().filter(|arguments| arguments.iter().all(is_nameable)).for_each(|it| note(sensor, it.clone()));
    }
    let listed = by_sensor.into_iter().zip(0..).flat_map(|(mut all, sensor)| {
        all.sort_by_key(|arguments| !arguments.is_empty());
        all.into_iter().map(move |arguments| (SensorId(sensor), arguments))
    });
    listed.collect()
}

/// A restart keeps the sensors as the designer has set them, wherever they still mean the same.
pub(super) fn carry_over(old: &Bench, new: &mut Bench) {
    let (before, program) = (old.host.program().definition(), new.host.program().clone());
    let after = program.definition();
    let translate = |ty: Type, value: Value, new_ty: Type| match (value, ty, new_ty) {
        (Value::Choice(_), _, Type::Choice(choice)) => {
            let name = value_words(before, ty, value);
            after.choices[choice as usize].options.iter().position(|it| *it == name).map(|at| Value::Choice(at as u32))
        }
        (Value::Text(text), _, Type::Text) => {
            let text = old.host.program().text(text);
            after.texts.iter().position(|it| it == text).map(|at| Value::Text(TextId(at as u32)))
        }
        _ => (ty == new_ty).then_some(value),
    };
    for (sensor, arguments) in questions(old) {
        let former = &before.sensors[sensor.index()];
        let (Some(id), Some(reading)) = (program.sensor(&former.name), old.host.reading(sensor, &arguments)) else {
            continue;
        };
        let present = &after.sensors[id.index()];
        let pairs = arguments.iter().zip(former.parameters.iter().zip(&present.parameters));
        let arguments: Option<Vec<Value>> = pairs.map(|(&value, (was, is))| translate(was.ty, value, is.ty)).collect();
        let reading = match reading {
            Reading::Value(value) => translate(former.ty, *value, present.ty).map(Reading::Value),
            things => (present.ty == Type::Things).then(|| things.clone()),
        };
        if let (Some(arguments), Some(reading)) = (arguments, reading) {
            new.host.set(id, &arguments, reading);
        }
    }
}

pub(in crate::editor) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.run.venue != Venue::Bench {
        widgets::empty(
            ui,
            icon::SLIDERS_HORIZONTAL,
            "The bench runs a behaviour with no arena: you set its sensors by hand.",
        );
        if ui.vertical_centered(|ui| widgets::button(ui, "", "Use the bench")).inner.clicked() {
            workspace.show(Panel::Bench);
        }
        return;
    }
    let (lane, drafts) = (&mut workspace.run.lanes[Venue::Bench as usize], &mut workspace.run.bench_panel);
    let Some(Engine::Bench(bench)) = lane.track.as_mut().map(|track| &mut track.engine) else {
        let advice = match lane.errors.first() {
            Some(error) => format!("This behaviour cannot run yet. {error}"),
            None => "Open a behaviour to try it here.".into(),
        };
        return widgets::empty(ui, icon::SLIDERS_HORIZONTAL, &advice);
    };
    let program = bench.host.program().clone();
    widgets::scrolled(ui, |ui| {
        widgets::title(ui, program.name(), "On the bench");
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.push_id("sensors", |ui| sensors(ui, bench, program.definition()));
        ui.push_id("variables", |ui| variables(ui, bench, program.definition()));
        ui.push_id("actions", |ui| actions(ui, bench, program.definition()));
        ui.push_id("events", |ui| events(ui, bench, program.definition(), drafts));
    });
}

fn with_arguments(definition: &Definition, name: &str, parameters: &[Parameter], arguments: &[Value]) -> String {
    let given =
        parameters.iter().zip(arguments).map(|(parameter, &value)| value_words(definition, parameter.ty, value));
    let given = if arguments.is_empty() && !parameters.is_empty() {
        "anything".into()
    } else {
        given.collect::<Vec<_>>().join(", ")
    };
    capitalised(format!("{} {given}", spaced(name)).trim_end())
}

fn row<R>(ui: &mut Ui, text: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let label =
        |ui: &mut Ui| _ = ui.add(egui::Label::new(egui::RichText::new(text).color(tokens(ui).text_weak)).truncate());
    ui.push_id(text, |ui| widgets::line_with(ui, label, controls)).inner
}

fn sensors(ui: &mut Ui, bench: &mut Bench, definition: &Definition) {
    let questions = questions(bench);
    if !questions.is_empty() {
        widgets::section(ui, "Sensors", |_| ());
    }
    for (id, arguments) in questions {
        let sensor = &definition.sensors[id.index()];
        let label = with_arguments(definition, &sensor.name, &sensor.parameters, &arguments);
        let changed = row(ui, &label, |ui| match (bench.host.reading(id, &arguments), sensor.ty) {
            (reading, Type::Things) => {
                let mut count = if let Some(Reading::Things(things)) = reading { things.len() as u64 } else { 0 };
                let changed = widgets::number_field(ui, &label, &mut count, 0..=THINGS, "things").changed();
                changed.then(|| Reading::Things((1..=count).map(Thing).collect()))
            }
            (reading, ty) => {
                let value = if let Some(Reading::Value(value)) = reading { *value } else { Value::Nothing };
                value_field(ui, &label, definition, ty, sensor.range, value).map(Reading::Value)
            }
        });
        if let Some(reading) = changed {
            bench.host.set(id, &arguments, reading);
        }
    }
}

fn variables(ui: &mut Ui, bench: &mut Bench, definition: &Definition) {
    for (place, variable) in
        definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables).enumerate()
    {
        if place == 0 {
            widgets::section(ui, "Parameters and variables", |_| ());
        }
        let (label, value) =
            (capitalised(&spaced(&variable.name)), bench.agent.variable(&variable.name).unwrap_or_default());
        if let Some(value) =
            row(ui, &label, |ui| value_field(ui, &label, definition, variable.ty, variable.range, value))
        {
            _ = bench.agent.set_variable(&variable.name, value);
        }
    }
}

fn actions(ui: &mut Ui, bench: &mut Bench, definition: &Definition) {
    let failing: Vec<_> = (0..definition.actions.len() as u32).map(ethogram_runtime::ActionId).collect();
    widgets::section(ui, "Running actions", |ui| {
        let item = |id: &ethogram_runtime::ActionId| {
            Item::new(*id, capitalised(&spaced(&definition.actions[id.index()].name)))
        };
        let button =
            widgets::flat_button(ui, "", "Fail in the next tick…").on_hover_text("Also works for an instant action");
        if let Some(action) = widgets::pick_from(&button, "", || failing.iter().map(item).collect()) {
            bench.host.finish(action, None, false);
        }
    });
    if bench.host.running.is_empty() {
        widgets::faint(ui, "None. A lasting action waits here until you finish it.");
    }
    for running in bench.host.running.clone() {
        let action = &definition.actions[running.action.index()];
        let label = with_arguments(definition, &action.name, &action.parameters, &running.arguments);
        let ending = bench.host.ending(running.action, running.handle);
        let buttons = |ui: &mut Ui| {
            for (success, mark, word) in [(false, icon::X, "Fail"), (true, icon::CHECK, "Succeed")] {
                let button = ui.add(egui::Button::new(format!("{mark} {word}")).selected(ending == Some(success)));
                if widgets::labelled(button, &format!("{word}: {label}")).on_hover_text("In the next tick").clicked() {
                    bench.host.finish(running.action, Some(running.handle), success);
                }
            }
        };
        ui.push_id(running.handle, |ui| row(ui, &label, buttons));
    }
}

fn events(ui: &mut Ui, bench: &mut Bench, definition: &Definition, drafts: &mut Drafts) {
    let sendable = definition
        .events
        .iter()
        .zip(0..)
        .filter(|(event, _)| event.name != OTHER_EVENT && !event.name.starts_with("done."));
    for (place, (event, id)) in sendable.enumerate() {
        if place == 0 {
            widgets::section(ui, "Events", |_| ());
        }
        let label = capitalised(&spaced(&event.name));
        let waiting = bench.events.iter().any(|waiting| waiting.id() == EventId(id));
        let sent = row(ui, &label, |ui| {
            let button = ui.add(egui::Button::new(format!("{} Send", icon::PAPER_PLANE_RIGHT)).selected(waiting));
            widgets::labelled(button, &format!("Send {label}")).on_hover_text("It arrives in the next tick").clicked()
        });
        let field_value = |field: &Parameter| {
            let value = drafts.0.entry((event.name.clone(), field.name.clone())).or_insert(field.default);
            let (name, text) = (format!("{label}, {}", spaced(&field.name)), format!("      {}", spaced(&field.name)));
            let edit = |ui: &mut Ui| value_field(ui, &name, definition, field.ty, field.range, *value);
            *value = ui.push_id(id, |ui| row(ui, &text, edit)).inner.unwrap_or(*value);
            value.conform(field.ty, field.range)
        };
        let fields: Vec<Value> = event.fields.iter().map(field_value).collect();
        if sent {
            bench.events.push(Event::new(EventId(id), &fields));
        }
    }
}

/// The new value, if the designer changed it. It is laid out from the right.
fn value_field(
    ui: &mut Ui,
    label: &str,
    definition: &Definition,
    ty: Type,
    range: Option<[f64; 2]>,
    value: Value,
) -> Option<Value> {
    let [least, most] = range.unwrap_or([f32::MIN.into(), f32::MAX.into()]);
    let options: Vec<Value> = match (value.conform(ty, range), ty) {
        (Value::YesNo(mut yes), _) => return widgets::switch(ui, label, &mut yes).changed().then_some(yes.into()),
        (Value::Whole(mut whole), _) => {
            return widgets::number_field(ui, label, &mut whole, least as i32..=most as i32, "")
                .changed()
                .then_some(whole.into());
        }
        (Value::Number(mut number), _) => {
            return widgets::number_field(ui, label, &mut number, least as f32..=most as f32, "")
                .changed()
                .then_some(number.into());
        }
        (Value::Position(mut position), _) => {
            let mut changed = false;
            for (axis, name) in position.iter_mut().zip(["x", "y", "z"]).rev() {
                changed |=
                    widgets::number_field(ui, &format!("{label}, {name}"), axis, f32::MIN..=f32::MAX, "").changed();
            }
            return changed.then_some(position.into());
        }
        (_, Type::Choice(choice)) => {
            (0..definition.choices[choice as usize].options.len() as u32).map(Value::Choice).collect()
        }
        (_, Type::Text) => (0..definition.texts.len() as u32).map(|text| Value::Text(TextId(text))).collect(),
        _ => [Value::Nothing].into_iter().chain((1..=THINGS).map(|thing| Thing(thing).into())).collect(),
    };
    let items = || options.into_iter().map(|option| Item::new(option, value_words(definition, ty, option))).collect();
    widgets::pick(ui, label, &value_words(definition, ty, value), items)
}
