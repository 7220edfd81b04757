//! `<log>`, whose expression is kept as text if it cannot be read and running it would do nothing else.

use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::{Formula, Step};
use roxmltree::Node;

use super::subset::{attribute, elements, tag, unreadable};
use super::{Reader, script};

/// Words of ECMAScript and SCXML that need no `<data>`, and cannot change any.
const HARMLESS_WORDS: &str = "true false null undefined NaN Infinity typeof new In Math JSON Date String Number \
                              Boolean parseInt parseFloat isNaN _event _name _sessionid _ioprocessors";
const CHANGING_WORDS: [&str; 5] = ["delete", "eval", "Function", "this", "globalThis"];

impl Reader<'_> {
    pub(super) fn log(&self, element: Node<'_, '_>) -> Result<Step, FileError> {
        let expr = attribute(element, "expr").unwrap_or_default();
        let read = script::read(expr, &self.names).and_then(|term| term.value()?.formula());
        let (words, value) = match (read, script::string(expr)) {
            (Ok(value), _) => ("", value),
            (_, Some((words, ""))) => (words, Formula::default()),
            _ => match self.effect(element, &without_strings(expr)) {
                Some(why) => return Err(unreadable(element, "expr", expr, &why)),
                None => (expr, Formula::default()),
            },
        };
        let parts: Vec<&str> =
            attribute(element, "label").into_iter().chain([words]).filter(|p| !p.is_empty()).collect();
        Ok(Step::Log { text: parts.join(": "), value })
    }

    /// What would be lost if the code were not run.
    fn effect(&self, log: Node<'_, '_>, code: &str) -> Option<String> {
        if assigns(code) || words(code).any(|word| CHANGING_WORDS.contains(&word)) {
            return Some("it can change data. Use <assign> for that".into());
        }
        let is_known =
            |word: &&str| self.names.data.contains_key(word) || HARMLESS_WORDS.split(' ').any(|it| it == *word);
        // A failure raises an event, and skips the steps that follow.
        if !self.hears_errors && !is_followed(log) {
            return None;
        }
        // Data holds numbers, truth and text, so a property of its property is one of `undefined`.
        let is_too_deep = |path: &str| {
            let names: Vec<&str> = path.split('.').collect();
            self.names.data.contains_key(names[0]) && names.len() > 2
        };
        let is_unfinished =
            code.trim_end().ends_with(['+', '-', '*', '/', '%', '&', '|', '<', '>', '?', ':', ',', '(']);
        if is_unfinished || code.matches('(').count() != code.matches(')').count() || paths(code).any(is_too_deep) {
            return Some("it would fail. Correct it, or put text in quotes".into());
        }
        let unknown = words(code).find(|word| !is_known(word))?;
        Some(format!("no <data> declares {}, so it would fail. Put text in quotes", quoted(unknown)))
    }
}

fn is_followed(step: Node<'_, '_>) -> bool {
    let mut nested = step.ancestors().take_while(|&node| node == step || tag(node) == "if");
    nested.any(|node| node.parent().and_then(|block| elements(block).next_back()) != Some(node))
}

/// Empties each string, unless a template holds code: then all of it is taken for code.
fn without_strings(expr: &str) -> String {
    if expr.contains('`') && expr.contains("${") {
        return expr.to_owned();
    }
    let mut code = String::new();
    let mut letters = expr.chars();
    while let Some(letter) = letters.next() {
        code.push(letter);
        if matches!(letter, '\'' | '"' | '`') {
            while let Some(inner) = letters.next().filter(|&inner| inner != letter) {
                if inner == '\\' {
                    letters.next();
                }
            }
        }
    }
    code
}

fn assigns(code: &str) -> bool {
    let comparisons = ["===", "!==", "==", "!=", "<=", ">="];
    let rest = comparisons.iter().fold(code.to_owned(), |rest, mark| rest.replace(mark, " "));
    rest.contains('=') || ["++", "--", "<<=", ">>="].iter().any(|mark| code.contains(mark))
}

/// Names with their properties, such as `a.b`.
fn paths(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !(unicode_ident::is_xid_continue(letter) || matches!(letter, '$' | '.')))
}

/// The names that are looked up, without their properties.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let roots = paths(code).filter_map(|path| path.split('.').next());
    roots.filter(|root| root.starts_with(|letter: char| !letter.is_ascii_digit()))
}
