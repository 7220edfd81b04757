//! Turns a designer's names into identifiers, and their text into comments. Neither can become code.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

const LONGEST_NAME: usize = 48;

/// One namespace. A name that is taken gets a number.
#[derive(Default)]
pub(crate) struct Names {
    taken: HashSet<String>,
    /// The last number given to each stem, so that many namesakes take linear time.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// `reserved` holds names apart by spaces.
    pub fn without(reserved: &str) -> Self {
        Self { taken: reserved.split_whitespace().map(str::to_owned).collect(), numbers: HashMap::new() }
    }

    pub fn snake(&mut self, name: &str) -> Ident {
        let stem = ascii(name).to_snake_case();
        self.unique(if stem.starts_with(char::is_alphabetic) { stem } else { format!("n{stem}") }, "_")
    }

    pub fn camel(&mut self, name: &str) -> Ident {
        let stem = ascii(name).to_upper_camel_case();
        self.unique(if stem.starts_with(char::is_alphabetic) { stem } else { format!("N{stem}") }, "")
    }

    fn unique(&mut self, stem: String, separator: &str) -> Ident {
        let mut name =
            if KEYWORDS.split(' ').any(|keyword| keyword == stem) { format!("{stem}_") } else { stem.clone() };
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}{separator}{number}");
        }
        Ident::new(&name, Span::call_site())
    }
}

fn ascii(name: &str) -> String {
    let plain = deunicode::deunicode(name).replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    let short: String = plain.trim().chars().take(LONGEST_NAME).collect();
    if short.is_empty() { "unnamed".into() } else { short }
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
    // These reorder or break the lines of an editor, and rustc refuses some of them.
    let hidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let line = line.replace(hidden, " ");
    let mut escaped = String::new();
    let mut in_prefix = true;
    for letter in line.trim().chars() {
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
