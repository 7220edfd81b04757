//! The class that says what the game offers, and binds an export to that.

use ethogram_runtime::internal::definition::Parameter;

use super::syntax::{LIBRARY, array, block, indented, listed, literal, short_array, summary};
use super::{File, behaviours, game};

pub(super) fn class(file: &File<'_>) -> String {
    let load = |json_type: &str| {
        summary("Reads a JSON export, and checks it against this file. All that does not fit is reported together.")
            + &block(
                &format!("public static {LIBRARY}.Cast Load({json_type} json)"),
                &format!("using var unbound = {LIBRARY}.Cast.Load(json);\nreturn unbound.Bind(Offer);\n"),
            )
    };
    let members = [
        offer(file),
        load("string"),
        load("global::System.ReadOnlySpan<byte>"),
        summary("The game is also the listener, if it has any of the library's interfaces for one.")
            + &format!(
                "public static void Attach(this {LIBRARY}.Agent agent, IGame game) => agent.Attach(HostOf(game), game);\n"
            ),
        format!("public static {LIBRARY}.IHost HostOf(IGame game) => new Host(game);\n"),
        choices(file),
        game::host(file),
    ];
    summary("Joins an export to the game.") + &block("public static class Binding", &members.join("\n"))
}

/// They have a class of their own, since the offer and the variables that it lists both need them as they are made.
fn choices(file: &File<'_>) -> String {
    let rows = file.choices.iter().map(|(choice, _)| {
        format!("new({})", listed([&choice.name].into_iter().chain(&choice.options).map(|name| literal(name))))
    });
    let row_type = format!("{LIBRARY}.ChoiceDescription");
    block(
        "internal static class Choices",
        &format!("public static readonly {row_type}[] All = {};", array(&row_type, rows)),
    )
}

fn parameters<'a>(file: &File<'_>, parameters: impl IntoIterator<Item = &'a Parameter>) -> String {
    let row = |it: &Parameter| format!("new({}, {})", literal(&it.name), file.typed(it.ty).described(file));
    short_array(&format!("{LIBRARY}.ParameterDescription"), parameters.into_iter().map(row))
}

fn offer(file: &File<'_>) -> String {
    let interface = &file.interface;
    let sensors = interface.sensors.iter().map(|sensor| {
        let ty = file.typed(sensor.ty).described(file);
        format!("new({}, {ty}, {})", literal(&sensor.name), parameters(file, &sensor.parameters))
    });
    let actions = interface.actions.iter().map(|offered| {
        let action = offered.action;
        // `IGame` has a method only for an output that is used.
        let outputs = parameters(file, offered.used_outputs.iter().map(|&place| &action.outputs[place]));
        format!(
            "new({}, {}, {}, {outputs})",
            literal(&action.name),
            action.lasting,
            parameters(file, &action.parameters)
        )
    });
    let events =
        interface.events.iter().map(|it| format!("new({}, {})", literal(&it.name), parameters(file, &it.fields)));
    let lists = [
        "Choices.All".into(),
        array(&format!("{LIBRARY}.SensorDescription"), sensors),
        array(&format!("{LIBRARY}.ActionDescription"), actions),
        array(&format!("{LIBRARY}.EventDescription"), events),
    ];
    let model = format!("new {LIBRARY}.ModelDescription(\n{})", indented(&lists.join(",\n")).trim_end());
    let arguments = Vec::from_iter([model].into_iter().chain(behaviours::expected(file))).join(",\n");
    summary("What IGame offers.")
        + &format!("public static {LIBRARY}.Offer Offer {{ get; }} = new(\n{}", indented(&(arguments + ");")))
}
