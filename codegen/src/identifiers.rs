//! Turns a designer's names into identifiers, and their text into comments, for any language.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

const LONGEST_NAME: usize = 48;

/// One namespace. A keyword gains `_`, and a name that is taken gains a number.
pub(crate) struct Identifiers {
    keywords: &'static str,
    taken: HashSet<String>,
    /// The last number given to each stem, so that many namesakes take linear time.
    numbers: HashMap<String, usize>,
}

impl Identifiers {
    /// Both lists hold names apart by spaces.
    pub fn new(keywords: &'static str, reserved: &str) -> Self {
        Self { keywords, taken: reserved.split_whitespace().map(str::to_owned).collect(), numbers: HashMap::new() }
    }

    pub fn snake(&mut self, name: &str) -> String {
        let stem = ascii(name).to_snake_case();
        self.unique(if stem.starts_with(char::is_alphabetic) { stem } else { format!("n{stem}") }, "_")
    }

    pub fn camel(&mut self, name: &str) -> String {
        let stem = ascii(name).to_upper_camel_case();
        self.unique(if stem.starts_with(char::is_alphabetic) { stem } else { format!("N{stem}") }, "")
    }

    fn unique(&mut self, stem: String, separator: &str) -> String {
        let is_keyword = self.keywords.split_whitespace().any(|keyword| keyword == stem);
        let mut name = if is_keyword { format!("{stem}_") } else { stem.clone() };
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}{separator}{number}");
        }
        name
    }
}

fn ascii(name: &str) -> String {
    let plain = deunicode::deunicode(name).replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    let short: String = plain.trim().chars().take(LONGEST_NAME).collect();
    if short.is_empty() { "unnamed".into() } else { short }
}

/// Without the letters that reorder or break the lines of an editor, some of which compilers refuse.
pub(crate) fn on_one_line(text: &str) -> String {
    let hidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(hidden, " ").trim().to_owned()
}
