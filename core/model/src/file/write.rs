//! Writes JSON so that a diff is short and git can merge it.
//!
//! Git calls two edits a conflict unless an untouched line stands between them. So whatever has an id, and each
//! position, gets an opening and a closing line of its own, which also take the commas.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Format;
use super::stored::stored_order;
use crate::project::{GameModel, Project};

/// The longest value that stays on one line.
const WIDTH: usize = 100;
const LAYOUT_KEY: &str = "layout";

/// The text of a project's file.
pub fn to_text(project: &Project) -> String {
    let mut file = with_header(Format::PROJECT, project);
    let stored = file.get_mut("behaviours").and_then(Value::as_array_mut).into_iter().flatten();
    for (stored, behaviour) in stored.zip(&project.behaviours) {
        if let Some(Value::Object(layout)) = stored.get_mut(LAYOUT_KEY) {
            let mut rest = std::mem::take(layout);
            layout.extend(stored_order(&behaviour.graph).iter().filter_map(|id| rest.swap_remove_entry(id.as_str())));
            rest.sort_keys();
            layout.extend(rest);
        }
    }
    text_of(&file)
}

/// The text of a game model's own file.
pub fn model_to_text(model: &GameModel) -> String {
    text_of(&with_header(Format::MODEL, model))
}

fn with_header(format: Format, content: &impl Serialize) -> Map<String, Value> {
    // Going through text keeps an `f32` as short as it was typed, which `to_value` would not.
    let text = serde_json::to_string(content).expect("every key in a project is text");
    let mut json = serde_json::Deserializer::from_str(&text);
    json.disable_recursion_limit();
    let content: Map<String, Value> = serde::Deserialize::deserialize(&mut json).expect("it was written as an object");
    let header = [("format".to_owned(), format.name.into()), ("version".to_owned(), format.version.into())];
    header.into_iter().chain(content).collect()
}

fn text_of(file: &Map<String, Value>) -> String {
    let mut writer = Writer::default();
    writer.entries(file, Writer::entry);
    writer.text + "\n"
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }

    fn block<T>(&mut self, brackets: [char; 2], items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.text.push(brackets[0]);
        self.depth += 1;
        for (index, item) in items.into_iter().enumerate() {
            self.text.extend((index > 0).then_some(','));
            self.new_line();
            write(self, item);
        }
        self.depth -= 1;
        self.new_line();
        self.text.push(brackets[1]);
    }

    fn entries(&mut self, entries: &Map<String, Value>, write: fn(&mut Self, &str, &Value)) {
        self.block(['{', '}'], entries, |writer, (key, value)| write(writer, key, value));
    }

    fn entry(&mut self, key: &str, value: &Value) {
        push_key(&mut self.text, key);
        match value {
            Value::Object(spots) if key == LAYOUT_KEY && spots.values().all(Value::is_array) => {
                self.entries(spots, Self::spot);
            }
            Value::Array(items) if items.len() > 1 && items.iter().all(Value::is_object) => {
                self.block(['[', ']'], items, Self::value);
            }
            _ => self.value(value),
        }
    }

    fn spot(&mut self, id: &str, spot: &Value) {
        push_key(&mut self.text, id);
        let numbers: Vec<String> = spot.as_array().into_iter().flatten().map(Value::to_string).collect();
        self.block(['[', ']'], [numbers.join(", ")], |writer, line| writer.text.push_str(&line));
    }

    fn value(&mut self, value: &Value) {
        let mut line = String::new();
        match value {
            Value::Array(_) | Value::Object(_) if fits_one_line(value, &mut line) => self.text.push_str(&line),
            Value::Array(items) => self.block(['[', ']'], items, Self::value),
            Value::Object(entries) => match entries.iter().next() {
                Some((key, only)) if entries.len() == 1 && key != "id" => {
                    self.text.push('{');
                    self.entry(key, only);
                    self.text.push('}');
                }
                _ => self.entries(entries, Self::entry),
            },
            _ => self.text.push_str(&value.to_string()),
        }
    }
}

fn push_key(text: &mut String, key: &str) {
    text.push_str(&Value::from(key).to_string());
    text.push_str(": ");
}

/// Writes a value on one line, giving up if it grows too long or holds something with an id.
fn fits_one_line(value: &Value, line: &mut String) -> bool {
    let mut join = |brackets: [char; 2], items: &mut dyn Iterator<Item = (Option<&str>, &Value)>| {
        line.push(brackets[0]);
        let fits = items.enumerate().all(|(index, (key, item))| {
            line.extend((index > 0).then_some(", "));
            key.inspect(|key| push_key(line, key));
            key != Some("id") && fits_one_line(item, line)
        });
        line.push(brackets[1]);
        fits
    };
    match value {
        Value::Array(items) => join(['[', ']'], &mut items.iter().map(|item| (None, item))),
        Value::Object(entries) => join(['{', '}'], &mut entries.iter().map(|(key, item)| (Some(key.as_str()), item))),
        _ => {
            line.push_str(&value.to_string());
            line.len() <= WIDTH
        }
    }
}
