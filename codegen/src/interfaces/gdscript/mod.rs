//! A GDScript with a blank member for each sensor, action and event, on top of the Godot add-on's `EthogramAgent`.

mod extras;
mod syntax;

use ethogram_model::file::sealed_script;
use ethogram_model::project::{self, GameModel, find_named};
use ethogram_runtime::internal::definition::{Action, Choice, EventKind, Parameter, Sensor};
use ethogram_runtime::{Program, Type};

use self::syntax::{Notes, comment, literal, members, options, parameters};
use super::GameInterface;
use crate::identifiers::Identifiers;

const OPENING: &str = "\
extends EthogramAgent
## The sensors, actions and events of a game model. Attach it to an agent node.
##
## An action fails by returning false or an error. A lasting one can await, and then has to check action.is_running.
## Emit a signal to give the agent that event. In a 2D game, write Vector2 for Vector3.

@warning_ignore_start(\"unused_parameter\", \"unused_signal\")
";

struct Script<'a> {
    interface: &'a GameInterface<'a>,
    model: &'a GameModel,
    /// In the arena's model a place is a thing too.
    has_places: bool,
    members: Identifiers,
    /// Of the interface's choices.
    enums: Vec<String>,
    /// The lines of `GAME_MODEL`.
    notes: String,
}

pub(crate) fn export(model: &GameModel, programs: &[Program]) -> String {
    let interface = &GameInterface::of(programs);
    let has_places = programs[0].definition().arena;
    let mut script =
        Script { interface, model, has_places, members: members(), enums: Vec::new(), notes: String::new() };
    let enums = String::from_iter(interface.choices.iter().map(|(_, choice)| script.enumeration(choice)));

    // Parameters must not hide members, so all of those are named first.
    let sensors = Vec::from_iter(interface.sensors.iter().map(|it| (script.members.snake(&it.name), *it)));
    let actions = Vec::from_iter(interface.actions.iter().map(|it| (script.members.snake(&it.action.name), it.action)));
    let events = Vec::from_iter(interface.events.iter().map(|it| (script.members.snake(&it.name), *it)));
    let names = sensors.iter().map(|it| &*it.0).chain(actions.iter().map(|it| &*it.0));
    let taken = &Vec::from_iter(names.chain(events.iter().map(|it| &*it.0))).join(" ");

    let signals = String::from_iter(events.iter().map(|(name, event)| script.signal(name, event, taken)));
    let (plain, taking): (Vec<_>, Vec<_>) = sensors.iter().partition(|(_, sensor)| sensor.parameters.is_empty());
    let properties = String::from_iter(plain.iter().map(|(name, sensor)| script.sensor(name, sensor, taken)));
    let mut methods = Vec::from_iter(taking.iter().map(|(name, sensor)| script.sensor(name, sensor, taken)));
    methods.extend(actions.iter().map(|(name, action)| script.action(name, action, taken)));

    let notes = match &*script.notes {
        "" => String::new(),
        lines => format!("## What the declarations cannot say.\nconst GAME_MODEL := {{\n{lines}}}\n"),
    };
    let parts = [OPENING, &signals, &enums, &notes, &properties];
    let declarations = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
    sealed_script(&(declarations + &String::from_iter(methods.iter().map(|method| format!("\n\n{method}")))))
}

impl Script<'_> {
    fn note(&mut self, identifier: &str, notes: Notes) {
        if !notes.is_empty() {
            self.notes += &format!("\t\"{identifier}\": {notes},\n");
        }
    }

    /// The ending keeps it apart from all of Godot's classes.
    fn enumeration(&mut self, choice: &Choice) -> String {
        let name = self.members.camel(&format!("{} choice", choice.name));
        let mut names = options();
        let constants = Vec::from_iter(choice.options.iter().map(|option| names.snake(option).to_uppercase()));
        let mut notes = Notes::naming(&name, &choice.name);
        notes.add_list("options", choice.options.iter().map(|option| literal(option)));
        self.note(&name, notes);
        self.enums.push(name.clone());
        format!("enum {name} {{ {} }}\n", constants.join(", "))
    }

    fn signal(&mut self, name: &str, event: &EventKind, taken: &str) -> String {
        let mut notes = Notes::naming(name, &event.name);
        let written = find_named(&self.model.events, &event.name).inspect(|it| notes.add_event_extras(it));
        let written = written.map_or(&[][..], |it| &it.fields);
        let fields = self.declare(&event.fields, written, taken, &mut notes, "fields").join(", ");
        self.note(name, notes);
        let fields = if fields.is_empty() { fields } else { format!("({fields})") };
        format!("{}signal {name}{fields}\n", comment(&event.help))
    }

    fn sensor(&mut self, name: &str, sensor: &Sensor, taken: &str) -> String {
        let mut notes = Notes::naming(name, &sensor.name);
        self.note_type(&mut notes, sensor.ty, sensor.range);
        notes.add_if(sensor.reported, "reported", "true");
        let written = find_named(&self.model.sensors, &sensor.name).inspect(|it| notes.add_sensor_extras(it));
        let written = written.map_or(&[][..], |it| &it.parameters);
        let parameters = self.declare(&sensor.parameters, written, taken, &mut notes, "parameters").join(", ");
        self.note(name, notes);
        let help = comment(&sensor.help);
        let ty = self.type_name(sensor.ty);
        let blank = self.blank(sensor.ty);
        match &*parameters {
            "" => format!("{help}var {name}: {ty} = {blank}\n"),
            _ => format!("{help}func {name}({parameters}) -> {ty}:\n\treturn {blank}\n"),
        }
    }

    fn action(&mut self, name: &str, action: &Action, taken: &str) -> String {
        let takes_action = action.lasting || !action.outputs.is_empty();
        let mut notes = Notes::naming(name, &action.name);
        notes.add_if(takes_action && !action.lasting, "lasting", "false");
        notes.add_if(action.reported, "reported", "true");
        let written = find_named(&self.model.actions, &action.name).inspect(|it| notes.add_action_extras(it));
        let written_parameters = written.map_or(&[][..], |it| &it.parameters);
        let written_outputs = written.map_or(&[][..], |it| &it.outputs);
        let mut parameters = self.declare(&action.parameters, written_parameters, taken, &mut notes, "parameters");
        notes.add_list("outputs", action.outputs.iter().map(|it| self.output_notes(it, written_outputs).to_string()));
        self.note(name, notes);
        if takes_action {
            parameters.insert(0, "action: EthogramAction".into());
        }
        let outputs = action
            .outputs
            .iter()
            .map(|output| format!("\taction.set_output({}, {})\n", literal(&output.name), self.blank(output.ty)));
        let ending = if takes_action { "bool" } else { "Error" };
        let success = if takes_action { "true" } else { "OK" };
        let help = comment(&action.help);
        let body = String::from_iter(outputs);
        format!("{help}func {name}({}) -> {ending}:\n{body}\treturn {success}\n", parameters.join(", "))
    }

    /// Also notes, under `key`, what their declarations leave out. `written` is the same as the game model has them.
    fn declare(
        &self,
        declared: &[Parameter],
        written: &[project::Parameter],
        taken: &str,
        notes: &mut Notes,
        key: &str,
    ) -> Vec<String> {
        let mut names = parameters(taken);
        let named = Vec::from_iter(declared.iter().map(|parameter| (names.snake(&parameter.name), parameter)));
        let each = Vec::from_iter(named.iter().map(|(name, parameter)| {
            let mut notes = Notes::naming(name, &parameter.name);
            self.note_type(&mut notes, parameter.ty, parameter.range);
            if let Some(written) = written.iter().find(|it| it.name == parameter.name) {
                notes.add_parameter_extras(written);
            }
            notes
        }));
        if each.iter().any(|notes| !notes.is_empty()) {
            notes.add_list(key, each.iter().map(Notes::to_string));
        }
        named.iter().map(|(name, parameter)| format!("{name}: {}", self.type_name(parameter.ty))).collect()
    }

    fn note_type(&self, notes: &mut Notes, ty: Type, range: Option<[f64; 2]>) {
        notes.add_if(ty == Type::Thing && self.has_places, "type", "\"thing\"");
        notes.add_list("range", range.into_iter().flatten().map(|end| format!("{end:?}")));
    }

    /// As the game model file has it, since nothing declares an output.
    fn output_notes(&self, output: &Parameter, written: &[project::Parameter]) -> Notes {
        let ty = match output.ty {
            Type::Choice(number) => {
                let (_, choice) = self.interface.choices[self.interface.place_of_choice(number)];
                let options = Vec::from_iter(choice.options.iter().map(|option| literal(option))).join(", ");
                format!("{{\"choice\": {}, \"options\": [{options}]}}", literal(&choice.name))
            }
            plain => serde_json::to_string(&plain).unwrap_or_default(),
        };
        let mut notes = Notes::default();
        notes.add("name", &literal(&output.name));
        notes.add("type", &ty);
        notes.add_list("range", output.range.into_iter().flatten().map(|end| format!("{end:?}")));
        if let Some(written) = written.iter().find(|it| it.name == output.name) {
            notes.add_parameter_extras(written);
        }
        notes
    }

    fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::YesNo => "bool",
            Type::Whole => "int",
            Type::Number => "float",
            Type::Choice(number) => &self.enums[self.interface.place_of_choice(number)],
            Type::Text => "String",
            Type::Position => "Vector3",
            Type::Things if self.has_places => "Array",
            Type::Things => "Array[Node]",
            _ if self.has_places => "Variant",
            _ => "Node",
        }
    }

    fn blank(&self, ty: Type) -> String {
        match ty {
            Type::YesNo => "false".into(),
            Type::Whole => "0".into(),
            Type::Number => "0.0".into(),
            Type::Choice(number) => {
                let (_, choice) = self.interface.choices[self.interface.place_of_choice(number)];
                let first = choice.options.first().map(|first| options().snake(first).to_uppercase());
                format!("{}.{}", self.type_name(ty), first.unwrap_or_default())
            }
            Type::Text => "\"\"".into(),
            Type::Position => "Vector3.ZERO".into(),
            Type::Things => "[]".into(),
            _ => "null".into(),
        }
    }
}
