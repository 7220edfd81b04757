//! A C++17 header with a base class for the game model, on top of `ethogram.hpp`.

mod game;
mod offer;
mod syntax;

use ethogram_model::file::CPP_OPENING;
use ethogram_runtime::internal::definition::{EventKind, Parameter};
use ethogram_runtime::{Program, Type};

use self::syntax::{comment, indented, literal, namespace, scope};
use super::GameInterface;

/// The names that the header itself uses, beside those of choices.
const TYPES: &str =
    "Game EthogramAction EthogramChoice EthogramEventKind EthogramModel EthogramParameter EthogramSensor";

struct Header<'a> {
    interface: GameInterface<'a>,
    namespace: String,
    /// Of the interface's choices.
    enums: Vec<String>,
}

pub(crate) fn export(programs: &[Program]) -> String {
    let interface = GameInterface::of(programs);
    let name = if interface.name.trim().is_empty() { "game" } else { interface.name };
    let mut types = scope(TYPES);
    let enums = interface.choices.iter().map(|(_, choice)| types.camel(&choice.name)).collect();
    let header = Header { interface, namespace: scope("").snake(&format!("{name} model")), enums };
    let parts = [
        header.enums(),
        header.sensor_ids(),
        header.events(),
        header.behaviours(),
        offer::functions(&header),
        game::class(&header),
    ];
    let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
    format!(
        "{CPP_OPENING} Do not edit it: derive from `Game`, and export again when the game model changes.\n\
         #pragma once\n\n#include <ethogram.hpp>\n\n{}",
        namespace(&header.namespace, &parts.join("\n"))
    )
}

impl Header<'_> {
    fn enums(&self) -> String {
        let each = self.interface.choices.iter().zip(&self.enums).map(|((_, choice), name)| {
            let mut options = scope("");
            let options = String::from_iter(choice.options.iter().map(|option| options.camel(option) + ",\n"));
            format!("enum class {name} : std::uint32_t {{\n{}}};\n", indented(&options))
        });
        Vec::from_iter(each).join("\n")
    }

    fn sensor_ids(&self) -> String {
        let mut names = scope("");
        let each = self.interface.sensors.iter().enumerate();
        let ids = each.map(|(id, it)| format!("inline constexpr std::uint32_t {} = {id};\n", names.snake(&it.name)));
        comment("For reporting changes to a crowd.") + &namespace("sensors", &String::from_iter(ids))
    }

    fn behaviours(&self) -> String {
        let mut behaviours = scope("");
        let each = self.interface.programs.iter().map(|program| {
            let constant =
                |name: &str, text: &str| format!("inline constexpr const char* {name} = {};\n", literal(text));
            let mut names = scope("name");
            let variants = program.variants().map(|variant| constant(&names.snake(variant), variant));
            let constants = constant("name", program.name()) + &String::from_iter(variants);
            namespace(&behaviours.snake(program.name()), &constants)
        });
        comment("The name of each behaviour, and those of its variants.")
            + &namespace("behaviours", &String::from_iter(each))
    }

    fn events(&self) -> String {
        let mut names = scope("");
        let each = Vec::from_iter(self.interface.events.iter().map(|it| self.event(&names.camel(&it.name), it)));
        if each.is_empty() { String::new() } else { namespace("events", &each.join("\n")) }
    }

    fn event(&self, name: &str, event: &EventKind) -> String {
        let fields = self.named(&event.fields, "make read cast event fields");
        let members = fields.iter().map(|(field, ty)| {
            let start = if *ty == Type::Text { "\"\"" } else { "" };
            format!("{} {field}{{{start}}};\n", self.type_name(*ty))
        });
        let values = Vec::from_iter(fields.iter().map(|(field, ty)| self.to_value(*ty, field))).join(", ");
        let read =
            fields.iter().enumerate().map(|(place, (_, ty))| self.read_value(*ty, &format!("(*fields)[{place}]")));
        let read = Vec::from_iter(read).join(", ");
        let text = literal(&event.name);
        let gap = if fields.is_empty() { "" } else { "\n" };
        let inside = format!(
            "{}{gap}ethogram::Result<ethogram::Event> make(const ethogram::Cast& cast) const {{\n    \
                 return cast.make_event({text}, {{{values}}});\n\
             }}\n\n\
             /// There is none if it is another event.\n\
             static std::optional<{name}> read(const ethogram::Cast& cast, const ethogram::Event& event) {{\n    \
                 auto fields = cast.read_event(event);\n    \
                 if (!fields || std::string_view(fields->name) != {text}) return std::nullopt;\n    \
                 return {name}{{{read}}};\n\
             }}\n",
            String::from_iter(members)
        );
        format!("{}struct {name} {{\n{}}};\n", comment(&event.help), indented(&inside))
    }

    fn named(&self, parameters: &[Parameter], reserved: &str) -> Vec<(String, Type)> {
        let mut names = scope(reserved);
        parameters.iter().map(|parameter| (names.snake(&parameter.name), parameter.ty)).collect()
    }

    fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::YesNo => "bool".into(),
            Type::Whole => "std::int32_t".into(),
            Type::Number => "float".into(),
            // In full, since an event can have the name of a choice.
            Type::Choice(number) => {
                format!("::{}::{}", self.namespace, self.enums[self.interface.place_of_choice(number)])
            }
            Type::Text => "const char*".into(),
            Type::Position => "ethogram::Position".into(),
            _ => "std::optional<ethogram::Thing>".into(),
        }
    }

    fn to_value(&self, ty: Type, code: &str) -> String {
        match ty {
            Type::Choice(_) => format!("ethogram::Value::choice(static_cast<std::uint32_t>({code}))"),
            _ => format!("ethogram::Value({code})"),
        }
    }

    fn read_value(&self, ty: Type, code: &str) -> String {
        let reader = match ty {
            Type::Choice(_) => return format!("static_cast<{}>({code}.as_choice())", self.type_name(ty)),
            Type::YesNo => "as_yes_no",
            Type::Whole => "as_whole",
            Type::Number => "as_number",
            Type::Text => "as_text",
            Type::Position => "as_position",
            _ => "as_thing",
        };
        format!("{code}.{reader}()")
    }
}
