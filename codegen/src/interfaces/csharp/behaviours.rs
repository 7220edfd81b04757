//! The names of each behaviour, and of its variants, parameters and variables.

use std::collections::HashSet;

use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{Definition, Variable};

use super::File;
use super::syntax::{LIBRARY, block, indented, literal, scope, short_array, summary};

/// Those that a game can reach, each with whether it is a parameter. A behaviour's own hides a shared one of its name.
pub(super) fn variables(definition: &Definition) -> impl Iterator<Item = (&Variable, bool)> {
    let main = &definition.behaviours[0];
    let own = main.scope.variables.iter().zip(0..);
    let own = own.map(|(variable, place)| (variable, main.all_parameters().any(|parameter| parameter == place)));
    let shared = definition.agent.variables.iter().map(|variable| (variable, false));
    let mut seen = HashSet::new();
    own.chain(shared).filter(move |(variable, _)| seen.insert(&variable.name))
}

fn with_names<'a>(file: &File<'a>) -> impl Iterator<Item = (&'a Program, String)> {
    let mut names = scope("Behaviours Name Variants Parameters Variables Expected");
    file.interface.programs.iter().map(move |program| (program, names.camel(program.name())))
}

pub(super) fn class(file: &File<'_>) -> String {
    let each = Vec::from_iter(with_names(file).map(|(program, name)| behaviour(file, program, &name)));
    summary("The name of each behaviour, and those of its variants, parameters and variables.")
        + &block("public static class Behaviours", &each.join("\n"))
}

/// The code for what an export is checked against, for each behaviour.
pub(super) fn expected(file: &File<'_>) -> impl Iterator<Item = String> {
    with_names(file).map(|(_, name)| format!("Behaviours.{name}.Expected"))
}

fn behaviour(file: &File<'_>, program: &Program, name: &str) -> String {
    let variants = Group::new("Variants", "string", program.variants().map(|it| (it, it)), |name, variant| {
        format!("public const string {name} = {};\n", literal(variant))
    });
    let groups = [variants, group_of_variables(file, program, true), group_of_variables(file, program, false)];
    let arrays = Vec::from_iter(groups.iter().map(|group| group.array.as_str())).join(",\n");
    let mut members = vec![
        format!("public const string Name = {};\n", literal(program.name())),
        format!(
            "internal static {LIBRARY}.ExpectedBehaviour Expected => new(\n{}",
            indented(&format!("Name,\n{arrays});"))
        ),
    ];
    members.extend(groups.into_iter().filter_map(|group| group.class));
    block(&format!("public static class {name}"), &members.join("\n"))
}

fn group_of_variables(file: &File<'_>, program: &Program, are_parameters: bool) -> Group {
    let definition = program.definition();
    let chosen = variables(definition).filter(|(_, is_parameter)| *is_parameter == are_parameters);
    let class = if are_parameters { "Parameters" } else { "Variables" };
    let chosen = chosen.map(|(variable, _)| (variable.name.as_str(), variable));
    Group::new(class, &format!("{LIBRARY}.Variable"), chosen, |name, variable| {
        let ty = file.typed_in(definition, variable.ty);
        format!(
            "{}public static readonly {LIBRARY}.Variable<{}> {name} =\n    new({}, {}, value => {}, value => {});\n",
            summary(&variable.note),
            ty.name,
            literal(&variable.name),
            ty.described(file),
            ty.read_value("value"),
            ty.to_value("value"),
        )
    })
}

/// A class of named members.
struct Group {
    /// There is none without members.
    class: Option<String>,
    /// The code for an array of them all.
    array: String,
}

impl Group {
    fn new<'a, T>(
        class: &str,
        member_type: &str,
        items: impl Iterator<Item = (&'a str, T)>,
        declare: impl Fn(&str, T) -> String,
    ) -> Self {
        let mut names = scope(class);
        let mut declarations = String::new();
        let mut members = Vec::new();
        for (name, item) in items {
            let name = names.camel(name);
            declarations += &declare(&name, item);
            members.push(format!("{class}.{name}"));
        }
        let class = (!members.is_empty()).then(|| block(&format!("public static class {class}"), &declarations));
        Self { class, array: short_array(member_type, members) }
    }
}
