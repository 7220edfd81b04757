//! The interface, with a method for each sensor and action, and the offer that calls those methods.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::{EventKind, Parameter, Sensor};

use super::Module;
use super::syntax::{Scope, array, comment, indented, literal, object, with_commas};
use crate::interfaces::OfferedAction;

/// The methods of `ethogram.Body`.
const RESERVED: &str = "Send Log Fault Observe";

/// What a method has to do with the handle of an action's run.
#[derive(Clone, Copy, PartialEq)]
enum Handle {
    /// A sensor has none.
    Absent,
    /// An instant action has no use for it.
    Dropped,
    Passed,
}

struct Game<'a> {
    module: &'a Module<'a>,
    names: Scope,
    methods: String,
}

pub(super) fn interface_and_offer(module: &Module<'_>) -> Vec<String> {
    let interface = &module.interface;
    let mut game = Game { module, names: Scope::of_members(RESERVED), methods: String::new() };
    let lists = [
        format!("sensors: {}", array(interface.sensors.iter().map(|sensor| game.add_sensor(sensor)))),
        format!("actions: {}", array(interface.actions.iter().map(|action| game.add_action(action)))),
        format!("events: {}", array(interface.events.iter().map(|event| game.event(event)))),
    ];
    let help = comment("One agent's view of the world. Attach one to an agent of an export that `load` has read.");
    let declaration = match game.methods.trim_start() {
        "" => "export type Game = ethogram.Body;\n".into(),
        methods => format!("export interface Game extends ethogram.Body {{\n{}}}\n", indented(methods)),
    };
    let offer = format!("export const offer: ethogram.Offer<Game> = {};\n", object(lists));
    [Some(help + &declaration), choices(module), Some(comment("What `Game` offers.") + &offer)]
        .into_iter()
        .flatten()
        .collect()
}

fn choices(module: &Module<'_>) -> Option<String> {
    let each = module.interface.choices.iter().zip(&module.choice_names).map(|((_, choice), key)| {
        let options = with_commas(choice.options.iter().map(|option| literal(option)));
        format!("{key}: {{ name: {}, options: [{options}] }}", literal(&choice.name))
    });
    (!module.choice_names.is_empty()).then(|| format!("const choices = {};\n", object(each)))
}

impl Game<'_> {
    /// Answers the function by which the offer calls it.
    fn declare(&mut self, name: &str, handle: Handle, parameters: &[Parameter], result: &str) -> String {
        let method = self.names.name(name);
        let mut taken = self.module.named(parameters, Scope::of_parameters());
        if handle == Handle::Passed {
            taken.insert(0, ("handle".into(), "ethogram.Handle"));
        }
        let typed = Vec::from_iter(taken.iter().map(|(name, ty)| format!("{name}: {ty}")));
        self.methods += &format!("{method}({}): {result};\n", typed.join(", "));

        let skips_handle = handle == Handle::Dropped && !taken.is_empty();
        let given = with_commas(["game".into()].into_iter().chain(skips_handle.then(|| "_".into())).chain(typed));
        let call = format!("game.{method}({})", with_commas(taken.into_iter().map(|(name, _)| name)));
        if result == "void" { format!("({given}) => {{ {call}; }}") } else { format!("({given}) => {call}") }
    }

    /// This and the next answer its entry in the offer.
    fn add_sensor(&mut self, sensor: &Sensor) -> String {
        self.methods += &comment(&sensor.help);
        let read = self.declare(&sensor.name, Handle::Absent, &sensor.parameters, self.module.result_name(sensor.ty));
        let members = self.declared(&sensor.name, sensor.ty).into_iter();
        object(members.chain(self.list("parameters", &sensor.parameters)).chain([format!("read: {read}")]))
    }

    fn add_action(&mut self, offered: &OfferedAction<'_>) -> String {
        let action = offered.action;
        let name = &action.name;
        self.methods += &format!("\n{}", comment(&action.help));
        let mut members = vec![format!("name: {}", literal(name))];
        members.extend(self.list("parameters", &action.parameters));

        let handle = if action.lasting { Handle::Passed } else { Handle::Dropped };
        if action.lasting {
            let steps = [
                ("start", &action.parameters[..], "ethogram.Status"),
                ("update", &[], "ethogram.Status"),
                ("stop", &[], "void"),
            ];
            for (step, parameters, result) in steps {
                let function = self.declare(&format!("{step} {name}"), handle, parameters, result);
                members.push(format!("{step}: {function}"));
            }
        } else {
            members.push(format!("perform: {}", self.declare(name, handle, &action.parameters, "boolean")));
        }

        // Only an output that is used gets a method.
        let outputs = Vec::from_iter(offered.used_outputs.iter().map(|&place| {
            let output = &action.outputs[place];
            let read =
                self.declare(&format!("{name} {}", output.name), handle, &[], self.module.result_name(output.ty));
            object(self.declared(&output.name, output.ty).into_iter().chain([format!("read: {read}")]))
        }));
        members.extend((!outputs.is_empty()).then(|| format!("outputs: {}", array(outputs))));
        object(members)
    }

    fn event(&self, event: &EventKind) -> String {
        object([format!("name: {}", literal(&event.name))].into_iter().chain(self.list("fields", &event.fields)))
    }

    /// There is no such member for an empty list.
    fn list(&self, key: &str, parameters: &[Parameter]) -> Option<String> {
        let each = parameters.iter().map(|it| format!("{{ {} }}", with_commas(self.declared(&it.name, it.ty))));
        (!parameters.is_empty()).then(|| format!("{key}: [{}]", with_commas(each)))
    }

    /// The members of an `ethogram.Declared`.
    fn declared(&self, name: &str, ty: Type) -> [String; 2] {
        let ty = match ty {
            Type::Choice(number) => format!("choices.{}", self.module.choice_name(number)),
            Type::YesNo => literal("yesNo"),
            Type::Whole => literal("whole"),
            Type::Number => literal("number"),
            Type::Text => literal("text"),
            Type::Position => literal("position"),
            Type::Things => literal("things"),
            _ => literal("thing"),
        };
        [format!("name: {}", literal(name)), format!("type: {ty}")]
    }
}
