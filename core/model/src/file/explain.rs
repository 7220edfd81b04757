//! Puts the JSON reader's errors into plain words.

use serde_json::error::Category;

use super::FileError;
use super::error::quoted;
use super::text::CONFLICT;

/// Explains an error from reading `text`, with its line and column and, for a misspelt key, the nearest right one.
pub fn explain_json(text: &str, error: &serde_json::Error) -> FileError {
    let whole = error.to_string();
    let message = whole.rsplit_once(" at line ").map_or(&*whole, |(message, _)| message);
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let end = text.ceil_char_boundary(line_start + error.column());
    let last_read = end.saturating_sub(1).max(line_start);
    let stops_in_a_number = message == "invalid number" && text[end..].trim().is_empty();
    let (offset, cause) = match if stops_in_a_number { Category::Eof } else { error.classify() } {
        Category::Eof => (
            text.trim_end().len(),
            "The file is cut off: it ends before it is complete. Restore it from a copy.".into(),
        ),
        Category::Data => explain_content(message, &text[..end]).unwrap_or_else(|| (last_read, sentence(message))),
        _ if ["=======", "|||||||"].iter().any(|marker| text[line_start..].starts_with(marker)) => {
            (line_start, CONFLICT.to_owned())
        }
        _ => (last_read, explain_syntax(message)),
    };
    FileError::at(text, offset, cause)
}

fn explain_syntax(message: &str) -> String {
    let why = match message {
        "recursion limit exceeded" => return "This nests deeper than the limit of 128 levels of brackets.".into(),
        "trailing comma" => "a comma stands before this closing bracket. Remove the comma",
        "trailing characters" => "more follows the last closing bracket. Remove it",
        "expected `,` or `}`" => "a comma or } is missing before this. Add it",
        "expected `,` or `]`" => "a comma or ] is missing before this. Add it",
        "expected `:`" => "a colon is missing before this. Add it",
        "key must be a string" => "a key in double quotes belongs here",
        "expected value" | "expected ident" => "a value belongs here, and text needs double quotes",
        _ if message.starts_with("control character") => "text runs on past the end of its line. Close its quotes",
        _ => message,
    };
    format!("This is not valid JSON: {why}.")
}

/// `read` is the text up to where the reader stopped.
fn explain_content(message: &str, read: &str) -> Option<(usize, String)> {
    let start_of = |word: &str| read.rfind(&format!("\"{word}\"")).unwrap_or(read.len().saturating_sub(1));
    for (prefix, noun) in [("unknown field `", "key"), ("unknown variant `", "word")] {
        if let Some(rest) = message.strip_prefix(prefix) {
            let (written, listed) = rest.rsplit_once("`, expected ").or_else(|| rest.rsplit_once("`, there are"))?;
            let known: Vec<&str> = listed.split('`').skip(1).step_by(2).collect();
            let cause = format!("The {noun} {} is not known here. {}", quoted(written), suggestion(written, &known));
            return Some((start_of(written), cause));
        }
    }
    let named = |prefix: &str| message.strip_prefix(prefix)?.strip_suffix('`');
    if let Some(key) = named("duplicate field `") {
        return Some((start_of(key), format!("The key “{key}” is given twice. Remove one.")));
    }
    let last_read = read.len().saturating_sub(1);
    if let Some(key) = named("missing field `") {
        return Some((last_read, format!("The key “{key}” is missing from the entry that ends here. Add it.")));
    }
    let (found, wanted) = message.strip_prefix("invalid ")?.split_once(": ")?.1.rsplit_once(", expected ")?;
    let key = read.rsplit_once("\":").and_then(|(before, _)| before.rsplit_once('"'));
    let after = key.map_or_else(String::new, |(_, key)| format!(", after {}", quoted(key)));
    let (found, wanted) = (kind_of_value(found), kind_of_value(wanted));
    Some((last_read, format!("Here{after}, the file has {found} where it needs {wanted}.")))
}

/// Short keys, each with the words that people expect in its place.
const SYNONYMS: [(&str, &[&str]); 6] = [
    ("is", &["kind", "type"]),
    ("type", &["kind"]),
    ("to", &["target", "targets"]),
    ("on", &["trigger", "event"]),
    ("when", &["condition", "cond", "guard", "if"]),
    ("children", &["states", "nodes"]),
];

fn suggestion(written: &str, known: &[&str]) -> String {
    let written: String = written.to_lowercase().chars().take(64).collect();
    let meant = SYNONYMS.iter().find(|(key, others)| known.contains(key) && others.contains(&&*written));
    if let Some((key, _)) = meant {
        return format!("Did you mean “{key}”?");
    }
    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&written, word) + strsim::jaro(&written, word);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 1.0 => format!("Did you mean “{nearest}”?"),
        Some(nearest) => format!("The nearest is “{nearest}”, out of: {}.", known.join(", ")),
        None => "Remove it.".to_owned(),
    }
}

/// Says in a user's words what serde calls a value or a type.
fn kind_of_value(words: &str) -> String {
    if let Some((_, value)) = words.strip_suffix('`').and_then(|words| words.split_once('`')) {
        return quoted(value);
    }
    let plain = match words.split(' ').next().unwrap_or_default() {
        _ if words == "a sequence" => "a list in [ ]",
        _ if words == "a string" => "text in quotes",
        _ if words == "a boolean" => "true or false",
        _ if words == "a map" => "an entry in { }",
        "string" => "text",
        "sequence" | "tuple" => "a list in [ ]",
        "map" | "struct" => "an entry in { }",
        "unit" => "a bare word",
        "newtype" => "an entry with a value",
        "f32" | "f64" => "a number",
        "i32" | "i64" => "a whole number of ordinary size",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number of ordinary size, from 0 up",
        _ => words,
    };
    plain.to_owned()
}

fn sentence(message: &str) -> String {
    let mut letters = message.trim_end_matches('.').chars().take(300);
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
