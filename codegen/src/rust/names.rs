//! Turns a designer's names into identifiers, and their text into comments. Neither can become code.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::identifiers::{Identifiers, on_one_line};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

/// One namespace.
pub(crate) struct Names(Identifiers);

impl Default for Names {
    fn default() -> Self {
        Self::without("")
    }
}

impl Names {
    /// `reserved` holds names apart by spaces.
    pub fn without(reserved: &str) -> Self {
        Self(Identifiers::new(KEYWORDS, reserved))
    }

    pub fn snake(&mut self, name: &str) -> Ident {
        Ident::new(&self.0.snake(name), Span::call_site())
    }

    pub fn camel(&mut self, name: &str) -> Ident {
        Ident::new(&self.0.camel(name), Span::call_site())
    }
}

/// A doc comment of a summary and an optional note. Markdown in them is escaped, so that rustdoc finds no test to run.
pub(crate) fn doc(summary: &str, note: &str) -> TokenStream {
    let summary = summary.replace('\n', " ");
    let note = note.lines().filter(|line| !line.trim().is_empty());
    let paragraphs = [summary.as_str()].into_iter().chain(note).map(|line| format!(" {}", escape(line)));
    let lines = paragraphs.flat_map(|line| [String::new(), line]).skip(1);
    quote!(#(#[doc = #lines])*)
}

fn escape(line: &str) -> String {
    let mut escaped = String::new();
    let mut in_prefix = true;
    for letter in on_one_line(line).chars() {
        if "\\`*[]<>~".contains(letter) || (in_prefix && letter.is_ascii_punctuation()) {
            escaped.push('\\');
        }
        in_prefix &= letter.is_ascii_digit();
        escaped.push(letter);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_distinct_identifier() {
        let mut names = Names::without("tick");
        let given = ["Go to", "go_to", "GO\nTO", "type", "type", "3 lives", "", "\"}{", "力", "tick", "self"];
        let made = given.map(|name| names.snake(name).to_string());
        let wanted = [
            "go_to",
            "go_to_2",
            "go_to_3",
            "type_",
            "type_2",
            "n3_lives",
            "unnamed",
            "unnamed_2",
            "li",
            "tick_2",
            "self_",
        ];
        assert_eq!(made, wanted);
        assert_eq!(names.camel("self").to_string(), "Self_");
    }

    #[test]
    fn a_note_holds_no_markdown() {
        assert_eq!(escape("    ```rust\u{202e}"), "\\`\\`\\`rust");
        assert_eq!(escape("1. [a]\r<b>"), "1\\. \\[a\\] \\<b\\>");
    }
}
