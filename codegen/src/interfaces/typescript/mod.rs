//! A TypeScript module with an interface for the game model, on top of the package `ethogram`.

mod game;
mod syntax;

use ethogram_model::file::TYPESCRIPT_OPENING;
use ethogram_runtime::internal::definition::{EventKind, Parameter};
use ethogram_runtime::{Program, Type};

use self::syntax::{Scope, comment, literal, object, with_commas};
use super::GameInterface;
use crate::identifiers::Identifiers;

/// The names that the module uses, or that compilers add to it, which a choice must not hide.
const TYPES: &str = "Game Iterable Object Promise Record Symbol Uint8Array";

const LOAD: &str = "\
/** Reads a JSON export, and checks it against `Game`. All that does not fit is reported together. */
export function load(json: string | Uint8Array): ethogram.Cast<Game> {
  const cast = ethogram.Cast.load(json);
  try {
    return cast.bind(offer);
  } finally {
    cast.dispose();
  }
}
";

struct Module<'a> {
    interface: GameInterface<'a>,
    /// Of the interface's choices.
    choice_names: Vec<String>,
}

pub(crate) fn export(programs: &[Program]) -> String {
    let interface = GameInterface::of(programs);
    let mut types = Identifiers::new("", TYPES);
    let choice_names = interface.choices.iter().map(|(_, choice)| types.camel(&choice.name)).collect();
    let module = Module { interface, choice_names };
    let mut parts = module.choices();
    parts.extend([module.sensor_numbers(), module.events(), module.behaviours()]);
    parts.extend(game::interface_and_offer(&module));
    format!(
        "{TYPESCRIPT_OPENING} Do not edit it: implement `Game`, and export again when the game model changes.\n\n\
         import * as ethogram from \"ethogram\";\n\n{}\n{LOAD}",
        parts.join("\n")
    )
}

fn constant(name: &str, help: &str, members: impl IntoIterator<Item = String>) -> String {
    format!("{}export const {name} = {} as const;\n", comment(help), object(members))
}

/// An object that gives each of the designer's names by its identifier.
fn spellings<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut keys = Scope::of_members("");
    object(names.into_iter().map(|name| format!("{}: {}", keys.name(name), literal(name))))
}

impl Module<'_> {
    fn choices(&self) -> Vec<String> {
        let each = self.interface.choices.iter().zip(&self.choice_names).map(|((_, choice), name)| {
            let mut keys = Identifiers::new("", "");
            let options = choice.options.iter().map(|option| format!("{}: {}", keys.camel(option), literal(option)));
            constant(name, "", options) + &format!("export type {name} = (typeof {name})[keyof typeof {name}];\n")
        });
        each.collect()
    }

    fn sensor_numbers(&self) -> String {
        let mut keys = Scope::of_members("");
        let each = self.interface.sensors.iter().enumerate();
        let numbers = each.map(|(number, sensor)| format!("{}: {number}", keys.name(&sensor.name)));
        constant("sensors", "For reporting changes to a crowd.", numbers)
    }

    fn events(&self) -> String {
        let mut keys = Scope::of_members("");
        let each = self.interface.events.iter().map(|event| self.event(&keys.name(&event.name), event));
        constant("events", "Each can `make` its event, and `read` one.", each)
    }

    fn event(&self, key: &str, event: &EventKind) -> String {
        let fields = self.named(&event.fields, Scope::of_members(""));
        let members = Vec::from_iter(fields.iter().map(|(name, ty)| format!("{name}: {ty}"))).join("; ");
        let shape = if fields.is_empty() { "Record<string, never>".into() } else { format!("{{ {members} }}") };
        let keys = with_commas(fields.iter().map(|(name, _)| literal(name)));
        format!("{}{key}: new ethogram.TypedEvent<{shape}>({}, [{keys}])", comment(&event.help), literal(&event.name))
    }

    fn behaviours(&self) -> String {
        let mut keys = Scope::of_members("");
        let each = self.interface.programs.iter().map(|program| {
            let main = &program.definition().behaviours[0];
            let parameters = main.all_parameters().map(|place| main.scope.variables[place as usize].name.as_str());
            let members = [
                format!("name: {}", literal(program.name())),
                format!("variants: {}", spellings(program.variants())),
                format!("parameters: {}", spellings(parameters)),
            ];
            format!("{}: {}", keys.name(program.name()), object(members))
        });
        constant("behaviours", "The name of each behaviour, and those of its variants and parameters.", each)
    }

    /// Each one's identifier and type.
    fn named(&self, parameters: &[Parameter], mut names: Scope) -> Vec<(String, &str)> {
        parameters.iter().map(|parameter| (names.name(&parameter.name), self.type_name(parameter.ty))).collect()
    }

    fn choice_name(&self, number: u32) -> &str {
        &self.choice_names[self.interface.place_of_choice(number)]
    }

    fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::YesNo => "boolean",
            Type::Whole | Type::Number => "number",
            Type::Choice(number) => self.choice_name(number),
            Type::Text => "string",
            Type::Position => "ethogram.Position",
            Type::Things => "Iterable<ethogram.Thing>",
            _ => "ethogram.Thing | null",
        }
    }

    /// That of a game's answer.
    fn result_name(&self, ty: Type) -> &str {
        if ty == Type::Position { "ethogram.Point" } else { self.type_name(ty) }
    }
}
