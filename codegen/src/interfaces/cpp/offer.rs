//! The tables that say what the game offers, and the function that binds an export to them.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::Parameter;

use super::Header;
use super::syntax::{indented, literal};

/// C++ has no empty arrays, so each table is declared only if it has rows.
#[derive(Default)]
struct Tables {
    declarations: String,
    count: usize,
}

impl Tables {
    /// Answers the table's pointer and length, as two members of a struct.
    fn add(&mut self, row_type: &str, rows: Vec<String>) -> String {
        if rows.is_empty() {
            return "nullptr, 0".into();
        }
        self.count += 1;
        let lines = indented(&(rows.join(",\n") + ","));
        self.declarations += &format!("static constexpr {row_type} table_{}[] = {{\n{lines}}};\n", self.count);
        format!("table_{}, {}", self.count, rows.len())
    }

    fn add_parameters(&mut self, header: &Header<'_>, parameters: &[Parameter]) -> String {
        let row = |it: &Parameter| format!("{{{}, {}, true}}", literal(&it.name), type_members(header, it.ty));
        self.add("EthogramParameter", parameters.iter().map(row).collect())
    }
}

/// A type, and the number of its choice.
fn type_members(header: &Header<'_>, ty: Type) -> String {
    let name = match ty {
        Type::Choice(number) => return format!("ETHOGRAM_TYPE_CHOICE, {}", header.interface.place_of_choice(number)),
        Type::YesNo => "YES_NO",
        Type::Whole => "WHOLE",
        Type::Number => "NUMBER",
        Type::Text => "TEXT",
        Type::Position => "POSITION",
        Type::Things => "THINGS",
        _ => "THING",
    };
    format!("ETHOGRAM_TYPE_{name}, 0")
}

pub(super) fn functions(header: &Header<'_>) -> String {
    let interface = &header.interface;
    let tables = &mut Tables::default();
    let choices = Vec::from_iter(interface.choices.iter().map(|(_, choice)| {
        let options = tables.add("const char*", choice.options.iter().map(|option| literal(option)).collect());
        format!("{{{}, {options}}}", literal(&choice.name))
    }));
    let sensors = Vec::from_iter(interface.sensors.iter().map(|sensor| {
        let parameters = tables.add_parameters(header, &sensor.parameters);
        let ty = type_members(header, sensor.ty);
        format!("{{{}, {ty}, {parameters}, {}, true}}", literal(&sensor.name), sensor.reported)
    }));
    let actions = Vec::from_iter(interface.actions.iter().map(|offered| {
        let action = offered.action;
        let parameters = tables.add_parameters(header, &action.parameters);
        // `Game` has a method only for an output that is used.
        let used = Vec::from_iter(offered.used_outputs.iter().map(|&place| action.outputs[place].clone()));
        let outputs = tables.add_parameters(header, &used);
        format!("{{{}, {}, {parameters}, {outputs}, {}, true}}", literal(&action.name), action.lasting, action.reported)
    }));
    let events = Vec::from_iter(interface.events.iter().map(|event| {
        format!("{{{}, {}, false, true}}", literal(&event.name), tables.add_parameters(header, &event.fields))
    }));
    let lists = [
        tables.add("EthogramChoice", choices),
        tables.add("EthogramSensor", sensors),
        tables.add("EthogramAction", actions),
        tables.add("EthogramEventKind", events),
    ];
    let body = format!("{}return {{{}}};\n", tables.declarations, lists.join(", "));
    format!(
        "/// What `Game` offers.\n\
         inline EthogramModel offer() {{\n{}}}\n\n\
         /// Reads a JSON export, and checks it against `Game`. All that does not fit is reported together.\n\
         inline ethogram::Result<ethogram::Cast> load(std::string_view json) {{\n    \
             auto cast = ethogram::Cast::load(json);\n    \
             if (!cast) return cast;\n    \
             return cast->bind(offer());\n\
         }}\n",
        indented(&body)
    )
}
