//! The bench: the designer sets the sensors, sends events and finishes actions, for any game model.

mod outputs;
mod teammates;

use std::collections::HashMap;

use egui::Ui;
use ethogram_core::bench::{Bench, Reading};
use ethogram_core::project::Given;
use ethogram_core::recording::{ON_BENCH, Simulation, given};
use ethogram_core::words::{capitalised, spaced, titled};
use ethogram_runtime::internal::definition::{Definition, OTHER_EVENT, Op, Parameter};
use ethogram_runtime::{Event, EventId, SensorId, Thing, Type, Value};

use crate::editor::context::run::VenueKind;
use crate::editor::context::run::values::value_words;
use crate::editor::context::{Panel, PanelState, Workspace};
use crate::editor::forms::agent::{self, THINGS, row, value_field};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// The fields of events that are about to be sent, by event and field.
type Drafts = HashMap<(String, String), Value>;

#[derive(Default)]
pub struct BenchPanel {
    drafts: Drafts,
}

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

impl PanelState for BenchPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.run.venue() != VenueKind::Bench {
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

        let Some(bench) = workspace.run.recording().and_then(|recording| recording.now().bench()) else {
            let advice = match workspace.run.errors().first() {
                Some(error) => {
                    format!("This behaviour cannot run yet.\n{}: {error}", error.place(workspace.document.project()))
                }
                None => "Open a behaviour to try it here.".into(),
            };
            return widgets::empty(ui, icon::SLIDERS_HORIZONTAL, &advice);
        };
        let now = workspace.run.recording().map(|recording| recording.now());
        let with_agent = now.filter(|now| now.agent(ON_BENCH).is_some());
        let (program, mut given) = (bench.host.program(), Vec::new());
        widgets::scrolled(ui, |ui| {
            widgets::title(ui, program.name(), "On the bench");
            ui.spacing_mut().item_spacing.y = 3.0;
            if with_agent.is_some() {
                variant(ui, bench, &mut given);
            }
            ui.push_id("sensors", |ui| sensors(ui, bench, &mut given));
            let Some(simulation) = with_agent else {
                widgets::faint(ui, "This recording has no variables for this tick. Its actions are in the Log.");
                return;
            };
            ui.push_id("variables", |ui| variables(ui, simulation, &mut given));
            ui.push_id("actions", |ui| actions(ui, bench, &mut given));
            ui.push_id("outputs", |ui| outputs::ui(ui, bench, &mut given));
            ui.push_id("events", |ui| events(ui, bench, &mut given, &mut self.drafts));
            ui.push_id("teammates", |ui| teammates::ui(ui, bench, &mut given, &mut self.drafts));
        });
        given.into_iter().for_each(|given| workspace.give(VenueKind::Bench, ON_BENCH, given));
    }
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

fn sensors(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>) {
    let (program, definition) = (bench.host.program(), bench.host.program().definition());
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
            given.push(given::sensor(program, id, &arguments, &reading));
        }
    }
}

fn variant(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>) {
    let variants = bench.host.program().variants();
    if variants.len() > 0 {
        let options = Vec::from_iter([("", "None: the defaults")].into_iter().chain(variants.map(|name| (name, name))));
        let mut chosen = bench.agent.variant_name();
        if row(ui, "Variant", |ui| widgets::choose(ui, "Variant on the bench", &mut chosen, &options)) {
            given.push(Given::Variant(chosen.to_owned()));
        }
    }
}

fn variables(ui: &mut Ui, simulation: &Simulation, given: &mut Vec<Given>) {
    let variables = agent::settable(simulation, ON_BENCH);
    if !variables.is_empty() {
        widgets::section(ui, "Parameters and variables", |_| ());
    }
    for variable in variables {
        given.extend(agent::variable_row(ui, simulation, ON_BENCH, variable, &titled(&variable.name)));
    }
}

fn actions(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>) {
    let (program, definition) = (bench.host.program(), bench.host.program().definition());
    let failing: Vec<_> = (0..definition.actions.len() as u32).map(ethogram_runtime::ActionId).collect();
    widgets::section(ui, "Running actions", |ui| {
        let item = |id: &ethogram_runtime::ActionId| Item::new(*id, titled(&definition.actions[id.index()].name));
        let button =
            widgets::flat_button(ui, "", "Fail in the next tick…").on_hover_text("Also works for an instant action");
        if let Some(action) = widgets::pick_from(&button, "", || failing.iter().map(item).collect()) {
            given.push(given::finish(program, action, None, false));
        }
    });
    if bench.host.running.is_empty() {
        widgets::faint(ui, "None. A lasting action waits here until you finish it.");
    }
    for running in &bench.host.running {
        let action = &definition.actions[running.action.index()];
        let label = with_arguments(definition, &action.name, &action.parameters, &running.arguments);
        let ending = bench.host.ending(running.action, running.handle);
        let buttons = |ui: &mut Ui| {
            for (success, mark, word) in [(false, icon::X, "Fail"), (true, icon::CHECK, "Succeed")] {
                let button = ui.add(egui::Button::new(format!("{mark} {word}")).selected(ending == Some(success)));
                if widgets::labelled(button, &format!("{word}: {label}")).on_hover_text("In the next tick").clicked() {
                    given.push(given::finish(program, running.action, Some(running.handle), success));
                }
            }
        };
        ui.push_id(running.handle, |ui| row(ui, &label, buttons));
    }
}

fn events(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>, drafts: &mut Drafts) {
    let (program, definition) = (bench.host.program(), bench.host.program().definition());
    let sendable = definition
        .events
        .iter()
        .zip(0..)
        .filter(|(event, _)| event.name != OTHER_EVENT && !event.name.starts_with("done."));
    for (place, (event, id)) in sendable.enumerate() {
        if place == 0 {
            widgets::section(ui, "Events", |_| ());
        }
        let label = titled(&event.name);
        let waiting = bench.events.iter().any(|waiting| waiting.id() == EventId(id));
        let sent = row(ui, &label, |ui| {
            let button = ui.add(egui::Button::new(format!("{} Send", icon::PAPER_PLANE_RIGHT)).selected(waiting));
            widgets::labelled(button, &format!("Send {label}")).on_hover_text("It arrives in the next tick").clicked()
        });
        let field_value = |field: &Parameter| {
            let value = drafts.entry((event.name.clone(), field.name.clone())).or_insert(field.default);
            let (name, text) = (format!("{label}, {}", spaced(&field.name)), format!("      {}", spaced(&field.name)));
            let edit = |ui: &mut Ui| value_field(ui, &name, definition, field.ty, field.range, *value);
            *value = ui.push_id(id, |ui| row(ui, &text, edit)).inner.unwrap_or(*value);
            value.conform(field.ty, field.range)
        };
        let fields: Vec<Value> = event.fields.iter().map(field_value).collect();
        if sent {
            given.push(given::event(program, &Event::new(EventId(id), &fields)));
        }
    }
}
