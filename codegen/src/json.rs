//! The JSON export: a program's definition, one node, state or expression a line.

use ethogram_runtime::Program;
use serde_json::Value as Json;

/// The text that [`Program::from_json`] loads. The same program always gives the same bytes.
pub fn to_json(program: &Program) -> String {
    // Through text, because a `Json` made directly would widen each `f32` and print its noise.
    let compact = serde_json::to_string(program.definition()).unwrap_or_default();
    let mut text = String::new();
    write(&serde_json::from_str(&compact).unwrap_or_default(), true, 0, &mut text);
    text + "\n"
}

fn write(json: &Json, spread: bool, depth: usize, text: &mut String) {
    let (entries, [open, close]): (Vec<(Option<&String>, &Json)>, _) = match json {
        Json::Object(map) if spread => (map.iter().map(|(key, value)| (Some(key), value)).collect(), ['{', '}']),
        Json::Array(items) if spread && !items.is_empty() => {
            (items.iter().map(|item| (None, item)).collect(), ['[', ']'])
        }
        _ => return text.push_str(&json.to_string()),
    };
    text.push(open);
    for (index, (key, value)) in entries.into_iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&"  ".repeat(depth + 1));
        if let Some(key) = key {
            text.push_str(&format!("{}: ", Json::from(key.as_str())));
        }
        let is_behaviour = value.get("scope").is_some();
        write(value, key.is_some() || is_behaviour, depth + 1, text);
    }
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
    text.push(close);
}
