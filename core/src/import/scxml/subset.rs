//! The part of SCXML that is read. Anything else is refused, so that nothing is dropped unnoticed.

use ethogram_runtime::internal::limits::{MAX_NESTING, MAX_STEP_DEPTH};
use roxmltree::{Document, Error, Node};

use crate::file::{FileError, quoted};

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";
/// Its attributes only tell a validator where the schema is.
const SCHEMA_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";

pub(super) const STATES: [&str; 4] = ["state", "parallel", "final", "history"];
const STEPS: &str = "raise send log if assign";

/// Each element, its attributes, and the elements that it can hold.
const ELEMENTS: [(&str, &str, &[&str]); 18] = [
    ("scxml", "version name initial datamodel binding", &["state parallel final initial transition datamodel"]),
    ("state", "id initial", &["state parallel final history initial onentry onexit transition datamodel"]),
    ("parallel", "id", &["state parallel history onentry onexit transition datamodel"]),
    ("final", "id", &["onentry onexit"]),
    ("history", "id type", &["transition"]),
    ("initial", "", &["transition"]),
    ("transition", "event cond target type", &[STEPS]),
    ("onentry", "", &[STEPS]),
    ("onexit", "", &[STEPS]),
    ("raise", "event", &[]),
    ("send", "event delay target type", &[]),
    ("log", "label expr", &[]),
    ("if", "cond", &[STEPS, "elseif else"]),
    ("elseif", "cond", &[]),
    ("else", "", &[]),
    ("assign", "location expr", &[]),
    ("datamodel", "", &["data"]),
    ("data", "id expr", &[]),
];

pub(super) fn tag<'a>(element: Node<'a, '_>) -> &'a str {
    element.tag_name().name()
}

pub(super) fn error(node: Node<'_, '_>, cause: impl Into<String>) -> FileError {
    FileError::at(node.document().input_text(), node.range().start, cause)
}

pub(super) fn attribute_error(element: Node<'_, '_>, name: &str, cause: impl Into<String>) -> FileError {
    let offset = element.attribute_node(name).map_or(element.range().start, |attribute| attribute.range().start);
    FileError::at(element.document().input_text(), offset, cause)
}

pub(super) fn required<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str, FileError> {
    let missing = || error(element, format!("<{}> needs the attribute “{name}”. Add it.", tag(element)));
    element.attribute(name).map(str::trim).filter(|value| !value.is_empty()).ok_or_else(missing)
}

/// The value of an attribute that can be left out, if it is one of those that are read.
pub(super) fn one_of<'a>(element: Node<'a, '_>, name: &str, read: &[&str]) -> Result<Option<&'a str>, FileError> {
    match element.attribute(name).map(str::trim) {
        Some(value) if !read.contains(&value) => {
            let (value, tag, read) = (quoted(value), tag(element), read.join("” or “"));
            let cause = format!("Ethogram does not read {name}={value} on <{tag}>. Leave it out, or use “{read}”.");
            Err(attribute_error(element, name, cause))
        }
        value => Ok(value),
    }
}

pub(in crate::import) fn parse_xml(text: &str) -> Result<Document<'_>, FileError> {
    Document::parse(text).map_err(|error| explain(text, &error))
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, FileError> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    if tag(root) != "scxml" || !is_ours(root) {
        return Err(error(root, format!("This is not SCXML, which begins with <scxml xmlns=\"{NAMESPACE}\">.")));
    }
    let mut above: Vec<(Node<'_, '_>, Depth)> = Vec::new();
    for element in root.descendants().filter(Node::is_element) {
        while above.pop_if(|(outer, _)| Some(*outer) != element.parent()).is_some() {}
        check_element(element)?;
        let depth = above.last().map_or(Depth::default(), |(_, depth)| *depth).enter(element)?;
        above.push((element, depth));
    }
    Ok(document)
}

fn is_ours(element: Node<'_, '_>) -> bool {
    element.tag_name().namespace().is_none_or(|namespace| namespace == NAMESPACE)
}

#[derive(Clone, Copy, Default)]
struct Depth {
    states: usize,
    ifs: usize,
}

impl Depth {
    fn enter(self, element: Node<'_, '_>) -> Result<Self, FileError> {
        let states = self.states + usize::from(STATES.contains(&tag(element)));
        let ifs = self.ifs + usize::from(tag(element) == "if");
        match [(states, MAX_NESTING), (ifs, MAX_STEP_DEPTH)].into_iter().find(|(depth, limit)| depth > limit) {
            Some((_, limit)) => Err(error(
                element,
                format!("This <{}> nests deeper than the limit of {limit} levels. Make it shallower.", tag(element)),
            )),
            None => Ok(Self { states, ifs }),
        }
    }
}

fn check_element(element: Node<'_, '_>) -> Result<(), FileError> {
    let (text, name) = (element.document().input_text(), tag(element));
    let row = |name: &str| ELEMENTS.into_iter().find(|row| row.0 == name);
    let listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let Some((_, attributes, _)) = row(name).filter(|_| is_ours(element)) else {
        let written = text[element.range()][1..].split([' ', '\t', '\n', '\r', '/', '>']).next().unwrap_or(name);
        return Err(error(element, format!("Ethogram does not read the element <{written}>. Remove or replace it.")));
    };
    if let Some((outer, _, inside)) = element.parent_element().and_then(|parent| row(tag(parent)))
        && !inside.iter().any(|list| listed(list, name))
    {
        return Err(error(element, format!("Ethogram does not read <{name}> inside <{outer}>. Move or remove it.")));
    }
    let is_read = |attribute: &roxmltree::Attribute<'_, '_>| match attribute.namespace() {
        None => listed(attributes, attribute.name()),
        Some(namespace) => namespace == SCHEMA_NAMESPACE,
    };
    if let Some(attribute) = element.attributes().find(|attribute| !is_read(attribute)) {
        let written = quoted(text[attribute.range()].split('=').next().unwrap_or_default().trim());
        let cause = format!("Ethogram does not read the attribute {written} of <{name}>. Remove or replace it.");
        return Err(FileError::at(text, attribute.range().start, cause));
    }
    let mut words = element.children().filter(Node::is_text).filter_map(|node| Some((node, node.text()?.trim())));
    match words.find(|(_, words)| !words.is_empty()) {
        Some((node, words)) if !matches!(name, "data" | "assign") => {
            let offset = node.range().end - text[node.range()].trim_start().len();
            let cause = format!("Ethogram does not read the text {} inside <{name}>. Remove it.", quoted(words));
            Err(FileError::at(text, offset, cause))
        }
        _ => Ok(()),
    }
}

fn explain(text: &str, error: &Error) -> FileError {
    let position = error.pos();
    let cause = match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode => {
            let cause = "The file is cut off: it ends before its last closing tag. Restore it from a copy.";
            return FileError::at(text, text.trim_end().len(), cause);
        }
        Error::DtdDetected => {
            let cause = "Ethogram does not read <!DOCTYPE>. Remove it.";
            return FileError::at(text, text.find("<!DOCTYPE").unwrap_or(0), cause);
        }
        Error::InvalidAttributeValue(_) => "This is not valid XML: in an attribute, write < as &lt;.".to_owned(),
        Error::MalformedEntityReference(_) => "This is not valid XML: write & as &amp;.".to_owned(),
        _ => format!("This is not valid XML: {}.", error.to_string().replace(&format!(" at {position}"), "")),
    };
    FileError { place: Some((position.row as usize, position.col as usize)), ..FileError::new(cause) }
}
