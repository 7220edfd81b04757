//! Setting a running agent's values by hand, on the bench and in the arena.

use egui::Ui;
use ethogram_core::arena::World;
use ethogram_core::project::Given;
use ethogram_core::recording::{Simulation, given};
use ethogram_core::words::titled;
use ethogram_runtime::internal::definition::{Definition, Variable};
use ethogram_runtime::{TextId, Thing, Type, Value};

use crate::editor::context::run::values::value_words;
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};

/// The bench's things are numbered, and this many can be chosen.
pub const THINGS: u64 = 8;

/// The parameters and variables that can be set on an agent.
pub fn settable(simulation: &Simulation, thing: Thing) -> Vec<&Variable> {
    let Some(definition) = simulation.agent(thing).map(|agent| agent.program().definition()) else { return Vec::new() };
    let main = simulation.source_map(thing).and_then(|map| map.behaviours.first());
    // The arbiter sets some afresh in every tick, so there is no use in setting those by hand.
    let is_arbiters = |place: u32| main.is_some_and(|main| main.written_names.contains_key(&place));
    let own = definition.behaviours[0].scope.variables.iter().zip(0..).filter(|&(_, place)| !is_arbiters(place));
    let shared = definition.agent.variables.iter().filter(|variable| variable.per_thing.is_none());
    own.map(|(variable, _)| variable).chain(shared).collect()
}

/// A line for one of them. It gives the input that the designer has made, if any.
pub fn variable_row(
    ui: &mut Ui,
    simulation: &Simulation,
    thing: Thing,
    variable: &Variable,
    label: &str,
) -> Option<Given> {
    let agent = simulation.agent(thing)?;
    let name = &variable.name;
    let value = match agent.variable(name)? {
        // A rate leaves more digits than there is room for.
        Value::Number(number) if variable.rate.is_some() => Value::Number((number * 100.0).round() / 100.0),
        value => value,
    };
    row(ui, &titled(name), |ui| {
        let new = match simulation.world().filter(|_| variable.ty == Type::Thing) {
            Some(world) => thing_field(ui, label, world, value),
            None => value_field(ui, label, agent.program().definition(), variable.ty, variable.range, value),
        };
        // A field also says that it has changed while its text is still being typed.
        let new = new.filter(|new| *new != value);
        let help = format!("Reset {} to follow the project", titled(name));
        let is_reset = simulation.is_set_by_hand(thing, name)
            && widgets::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &help).clicked();
        is_reset.then(|| Given::ResetParameter(name.clone())).or_else(|| given::variable(agent.program(), name, new?))
    })
}

fn thing_field(ui: &mut Ui, label: &str, world: &World, value: Value) -> Option<Value> {
    let name = |thing: Option<Thing>| thing.map_or("nothing".into(), |thing| world.label(thing));
    let things = [None].into_iter().chain(world.bodies().iter().map(|body| Some(body.figure.id)));
    widgets::pick(ui, label, &name(value.as_thing()), || things.map(|it| Item::new(it.into(), name(it))).collect())
}

/// A name, with controls at its right.
pub fn row<R>(ui: &mut Ui, text: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let label =
        |ui: &mut Ui| _ = ui.add(egui::Label::new(egui::RichText::new(text).color(tokens(ui).text_weak)).truncate());
    ui.push_id(text, |ui| widgets::line_with(ui, label, controls)).inner
}

/// The new value, if the designer changed it. It is laid out from the right.
pub fn value_field(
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
