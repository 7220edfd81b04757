//! A struct for each event of the game model.

use ethogram_runtime::internal::definition::EventKind;

use super::syntax::{LIBRARY, block, listed, literal, scope, summary};
use super::{File, Named};

/// No member of a type can have that type's name.
const METHODS: &str = "Make TryRead";

pub(super) fn class(file: &File<'_>) -> String {
    let mut names = scope(&format!("Events {METHODS}"));
    let each = Vec::from_iter(file.interface.events.iter().map(|it| event(file, &names.camel(&it.name), it)));
    if each.is_empty() { String::new() } else { block("public static class Events", &each.join("\n")) }
}

fn event(file: &File<'_>, name: &str, event: &EventKind) -> String {
    let fields = file.named(&event.fields, &format!("{name} {METHODS}"));
    let text = literal(&event.name);
    let mut members = Vec::new();
    if !fields.is_empty() {
        members.push(constructor(name, &fields));
        members.push(fields.iter().map(|it| format!("public {} {} {{ get; }}\n", it.ty.name, it.property)).collect());
    }
    members.extend([make(&text, &fields), try_read(name, &text, &fields)]);
    summary(&event.help) + &block(&format!("public readonly struct {name}"), &members.join("\n"))
}

fn constructor(name: &str, fields: &[Named]) -> String {
    let parameters = listed(fields.iter().map(|field| format!("{} {}", field.ty.name, field.local)));
    let assignments = fields.iter().map(|field| format!("{} = {};\n", field.property, field.local));
    block(&format!("public {name}({parameters})"), &String::from_iter(assignments))
}

fn make(text: &str, fields: &[Named]) -> String {
    let added = String::from_iter(fields.iter().map(|it| format!("open.Add({});\n", it.ty.to_value(&it.property))));
    block(
        &format!("public {LIBRARY}.PackedEvent Make({LIBRARY}.Cast cast)"),
        &format!("var open = new {LIBRARY}.OpenEvent({text});\n{added}return cast.MakeEvent(open);\n"),
    )
}

fn try_read(name: &str, text: &str, fields: &[Named]) -> String {
    let values = listed(fields.iter().enumerate().map(|(place, it)| it.ty.read_value(&format!("open[{place}]"))));
    let method = block(
        &format!("public static bool TryRead({LIBRARY}.Cast cast, in {LIBRARY}.PackedEvent packed, out {name} read)"),
        &format!(
            "bool isSuch = cast.TryReadEvent(packed, out var open) && open.Name == {text};\n\
             read = isSuch ? new {name}({values}) : default;\n\
             return isSuch;\n"
        ),
    );
    summary("Answers false if it is another event.") + &method
}
