//! Names, comments and strings in GDScript.

use std::fmt;

use crate::identifiers::{Identifiers, on_one_line};

/// The language's keywords, types and functions, and the members of `EthogramAgent` with all that it inherits.
/// The add-on's tests compare the last with the Godot that they run in.
const KEYWORDS: &str = include_str!("reserved.txt");

pub(super) fn members() -> Identifiers {
    Identifiers::new(KEYWORDS, "")
}

/// `members` holds names apart by spaces.
pub(super) fn parameters(members: &str) -> Identifiers {
    Identifiers::new(KEYWORDS, &format!("action {members}"))
}

/// Its names are to be put in capitals.
pub(super) fn options() -> Identifiers {
    Identifiers::new("inf nan pi tau", "")
}

pub(super) fn comment(text: &str) -> String {
    text.lines().map(on_one_line).filter(|line| !line.is_empty()).map(|line| format!("## {line}\n")).collect()
}

/// Godot refuses a string that holds an unescaped control of the text's direction.
pub(super) fn literal(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter == ' ' || letter.is_ascii_graphic() || letter.is_alphanumeric() => letter.into(),
        _ => format!("\\U{:06x}", u32::from(letter)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// A dictionary of what the game model says of one member.
#[derive(Default)]
pub(super) struct Notes(Vec<String>);

impl Notes {
    pub fn naming(identifier: &str, name: &str) -> Self {
        let mut notes = Self::default();
        notes.add_if(identifier != name, "name", &literal(name));
        notes
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, key: &str, code: &str) {
        self.0.push(format!("\"{key}\": {code}"));
    }

    pub fn add_if(&mut self, applies: bool, key: &str, code: &str) {
        if applies {
            self.add(key, code);
        }
    }

    /// An empty one is left out.
    pub fn add_list(&mut self, key: &str, items: impl Iterator<Item = String>) {
        let items = Vec::from_iter(items);
        self.add_if(!items.is_empty(), key, &format!("[{}]", items.join(", ")));
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use ethogram_model::file::{Kind, sealed_script};

    use super::*;

    #[test]
    fn a_designers_text_stays_text() {
        assert_eq!(literal("a\"b\\\n力\u{202e}"), r#""a\"b\\\U00000a力\U00202e""#);
        assert_eq!(comment("one\n\ntwo\rfree()"), "## one\n## two free()\n");
    }

    #[test]
    fn names_keep_clear_of_the_language_the_engine_and_each_other() {
        let mut names = members();
        let given = ["match", "Queue free", "tick", "Go to", "go_to", "3"].map(|name| names.snake(name));
        assert_eq!(given, ["match_", "queue_free_", "tick_", "go_to", "go_to_2", "n3"]);
        assert_eq!(parameters("speed").snake("speed"), "speed_2");
    }

    #[test]
    fn a_script_is_replaced_only_until_it_is_edited() {
        let script = sealed_script("func rest() -> Error:\n\treturn OK\n");
        assert_eq!(Kind::of(script.as_bytes()), Some(Kind::BlankScript));
        assert_eq!(Kind::of(script.replace('\n', "\r\n").as_bytes()), Some(Kind::BlankScript));
        assert_eq!(Kind::of(script.replace("OK", "FAILED").as_bytes()), None);
    }
}
