//! Names, comments and strings in TypeScript.

use crate::identifiers::{Identifiers, on_one_line};

// Names are made distinct while they still begin with a capital, so these lists have one too.

/// What a parameter of a function in a module cannot be called.
const KEYWORDS: &str = "Arguments Await Break Case Catch Class Const Continue Debugger Default Delete Do Else Enum Eval \
    Export Extends False Finally For Function If Implements Import In Instanceof Interface Let New Null Package Private \
    Protected Public Return Static Super Switch This Throw True Try Typeof Undefined Var Void While With Yield";

/// What every object has, what `await` would call, and what declares a constructor in an interface.
const SPECIAL_MEMBERS: &str =
    "Constructor HasOwnProperty IsPrototypeOf New PropertyIsEnumerable Then ToLocaleString ToString ValueOf";

/// Names in `lowerCamelCase`.
pub(super) struct Scope(Identifiers);

impl Scope {
    /// `reserved` holds names apart by spaces, each with a capital.
    pub fn of_members(reserved: &str) -> Self {
        Self(Identifiers::new(SPECIAL_MEMBERS, reserved))
    }

    pub fn of_parameters() -> Self {
        Self(Identifiers::new(KEYWORDS, "Game Handle"))
    }

    pub fn name(&mut self, name: &str) -> String {
        let mut name = self.0.camel(name);
        name[..1].make_ascii_lowercase();
        name
    }
}

/// Nothing in it ends the comment or a script in a page, or is a tag such as `@ts-ignore`.
pub(super) fn comment(text: &str) -> String {
    let harmless = |line| on_one_line(line).replace("*/", "*\\/").replace("</", "<\\/").replace('@', "\\@");
    match &Vec::from_iter(text.lines().map(harmless).filter(|line| !line.is_empty()))[..] {
        [] => String::new(),
        [line] => format!("/** {line} */\n"),
        lines => format!("/**\n * {}\n */\n", lines.join("\n * ")),
    }
}

/// In ASCII, so that it is the same whatever the file is served as.
pub(super) fn literal(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' if letter != '<' => letter.to_string(),
        _ => format!("\\u{{{:x}}}", u32::from(letter)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

pub(super) fn indented(lines: &str) -> String {
    lines.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") }).collect()
}

fn block(open: char, items: impl IntoIterator<Item = String>, close: char) -> String {
    let lines = String::from_iter(items.into_iter().map(|item| item + ",\n"));
    let gap = if lines.is_empty() { "" } else { "\n" };
    format!("{open}{gap}{}{close}", indented(&lines))
}

/// With a line for each member.
pub(super) fn object(members: impl IntoIterator<Item = String>) -> String {
    block('{', members, '}')
}

/// With a line for each item.
pub(super) fn array(items: impl IntoIterator<Item = String>) -> String {
    block('[', items, ']')
}

pub(super) fn with_commas(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_designers_text_stays_text() {
        assert_eq!(literal("a\"\\\n</é😀${b}"), r#""a\"\\\u{a}\u{3c}/\u{e9}\u{1f600}${b}""#);
        assert_eq!(comment("@ts-ignore **/ x\u{2028}</script>"), "/** \\@ts-ignore **\\/ x <\\/script> */\n");
        assert_eq!(comment("a *\n\n/ b"), "/**\n * a *\n * / b\n */\n");
    }

    #[test]
    fn any_name_becomes_a_legal_and_distinct_one() {
        let mut members = Scope::of_members("Send");
        let names = ["__proto__", "proto", "constructor", "Constructor", "to string", "send", "3", "", "class"];
        let expected =
            ["proto", "proto2", "constructor_", "constructor2", "toString_", "send2", "n3", "unnamed", "class"];
        assert_eq!(names.map(|name| members.name(name)), expected);

        let mut parameters = Scope::of_parameters();
        assert_eq!(["class", "this", "game"].map(|name| parameters.name(name)), ["class_", "this_", "game2"]);
    }
}
