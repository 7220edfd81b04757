//! Names, comments and strings in C#.

use crate::identifiers::{Identifiers, on_one_line};

/// In full, since a designer's names can hide any other.
pub(super) const LIBRARY: &str = "global::Ethogram";

/// What every type has already.
const INHERITED: &str = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString";

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default \
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int \
    interface internal is lock long namespace new null object operator out override params private protected public \
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof \
    uint ulong unchecked unsafe ushort using virtual void volatile while";

/// For names that begin with a capital, as no keyword does. `reserved` holds names apart by spaces.
pub(super) fn scope(reserved: &str) -> Identifiers {
    Identifiers::new(INHERITED, reserved)
}

/// The parameter for a name from a [`scope`]. Those of different names differ.
pub(super) fn local(name: &str) -> String {
    let (first, rest) = name.split_at(1);
    let local = first.to_ascii_lowercase() + rest;
    if KEYWORDS.split_whitespace().any(|keyword| keyword == local) { format!("@{local}") } else { local }
}

pub(super) fn summary(text: &str) -> String {
    // XML has no way to write these two.
    let line = on_one_line(&text.replace(['\u{fffe}', '\u{ffff}'], " "));
    let escaped = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    if escaped.is_empty() { escaped } else { format!("/// <summary>{escaped}</summary>\n") }
}

/// In ASCII, so that it is the same whatever the compiler takes the file to be.
pub(super) fn literal(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

pub(super) fn indented(lines: &str) -> String {
    lines.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

pub(super) fn block(head: &str, inside: &str) -> String {
    format!("{head}\n{{\n{}}}\n", indented(inside))
}

pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// On one line.
pub(super) fn short_array(item_type: &str, items: impl IntoIterator<Item = String>) -> String {
    let items = listed(items);
    if items.is_empty() { format!("new {item_type}[0]") } else { format!("new {item_type}[] {{ {items} }}") }
}

/// With a line for each item.
pub(super) fn array(item_type: &str, items: impl IntoIterator<Item = String>) -> String {
    let lines = String::from_iter(items.into_iter().map(|item| item + ",\n"));
    block(&format!("new {item_type}[]"), &lines).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_designers_text_stays_text() {
        assert_eq!(literal("a\"b\\u0022\n\u{2028}é😀"), r#""a\"b\\u0022\u000a\u2028\u00e9\ud83d\ude00""#);
        assert_eq!(summary("a < b\u{85}#error &\n"), "/// <summary>a &lt; b #error &amp;</summary>\n");
        assert_eq!(summary(" \n"), "");
    }

    #[test]
    fn a_name_is_no_keyword_and_hides_nothing() {
        let mut names = scope("Handle");
        let made = ["class", "Class", "to string", "handle", "3"].map(|name| local(&names.camel(name)));
        assert_eq!(made, ["@class", "class2", "toString_", "handle2", "n3"]);
    }
}
