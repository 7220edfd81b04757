//! The part of SCXML that is read. Anything else is refused, so that nothing is dropped unnoticed.

use ethogram_model::file::{FileError, quoted};
use ethogram_runtime::internal::limits::{MAX_NESTING, MAX_STEP_DEPTH};
use roxmltree::{Attribute, Document, Node};

use crate::import::xml;
use crate::import::xml::error;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";
const QT_NAMESPACE: &str = "http://www.qt.io/2015/02/scxml-ext";
const VS_CODE_NAMESPACE: &str = "http://phrogz.net/visual-scxml";
const XINCLUDE_NAMESPACE: &str = "http://www.w3.org/2001/XInclude";

pub(super) const STATES: [&str; 4] = ["state", "parallel", "final", "history"];
const STEPS: &str = "raise send cancel log if assign";

/// Each element, its attributes, and the elements that it can hold.
const ELEMENTS: [(&str, &str, &[&str]); 19] = [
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
    ("send", "event delay target type id", &[]),
    ("cancel", "sendid", &[]),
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

/// The elements directly inside, without other tools' markup.
pub(super) fn elements<'a, 'input>(parent: Node<'a, 'input>) -> impl DoubleEndedIterator<Item = Node<'a, 'input>> {
    parent.children().filter(|node| node.is_element() && is_ours(*node))
}

/// An element and all that it holds, in document order, without other tools' markup.
pub(super) fn descendants<'a, 'input>(root: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || pending.pop().inspect(|&element| pending.extend(elements(element).rev())))
}

pub(super) fn all_tagged<'a, 'input>(root: Node<'a, 'input>, name: &str) -> impl Iterator<Item = Node<'a, 'input>> {
    descendants(root).filter(move |element| tag(*element) == name)
}

/// The parser's own look-up would also find `qt:id` for `id`.
fn attribute_node<'a, 'input>(element: Node<'a, 'input>, name: &str) -> Option<Attribute<'a, 'input>> {
    element.attributes().find(|attribute| attribute.namespace().is_none() && attribute.name() == name)
}

/// Editors write a field that was not filled in as an empty attribute, which is therefore the same as none.
pub(super) fn attribute<'a>(element: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute_node(element, name).map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
}

pub(super) fn is_written(element: Node<'_, '_>, name: &str) -> bool {
    attribute_node(element, name).is_some()
}

pub(super) fn attribute_error(element: Node<'_, '_>, name: &str, cause: impl Into<String>) -> FileError {
    let offset = attribute_node(element, name).map_or(element.range().start, |attribute| attribute.range().start);
    FileError::at(element.document().input_text(), offset, cause)
}

/// `why` is the end of a sentence.
pub(super) fn unreadable(element: Node<'_, '_>, attribute: &str, text: &str, why: &str) -> FileError {
    let cause = format!("Ethogram does not read the {attribute} {} of <{}>: {why}.", quoted(text), tag(element));
    attribute_error(element, attribute, cause)
}

pub(super) fn required<'a>(element: Node<'a, '_>, name: &str) -> Result<&'a str, FileError> {
    let missing = || error(element, format!("<{}> needs the attribute “{name}”. Add it.", tag(element)));
    attribute(element, name).ok_or_else(missing)
}

/// The value of an attribute that can be left out, if it is one of those that are read.
pub(super) fn one_of<'a>(element: Node<'a, '_>, name: &str, read: &[&str]) -> Result<Option<&'a str>, FileError> {
    match attribute(element, name) {
        Some(value) if !read.contains(&value) => {
            let (value, tag, read) = (quoted(value), tag(element), read.join("” or “"));
            let cause = format!("Ethogram does not read {name}={value} on <{tag}>. Leave it out, or use “{read}”.");
            Err(attribute_error(element, name, cause))
        }
        value => Ok(value),
    }
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, FileError> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    if tag(root) != "scxml" || !is_ours(root) {
        return Err(error(root, format!("This is not SCXML, which begins with <scxml xmlns=\"{NAMESPACE}\">.")));
    }
    let mut above: Vec<(Node<'_, '_>, Depth)> = Vec::new();
    for element in descendants(root) {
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

/// Other tools' elements are passed over, except where they would be a step, a value or more of the chart.
fn is_passed_over(foreign: Node<'_, '_>, outer: &str) -> bool {
    match (foreign.tag_name().namespace(), tag(foreign)) {
        (Some(QT_NAMESPACE), "editorinfo" | "metadata") | (Some(VS_CODE_NAMESPACE), _) => true,
        (Some(XINCLUDE_NAMESPACE), _) => false,
        _ => !matches!(outer, "transition" | "onentry" | "onexit" | "if" | "send" | "data" | "assign"),
    }
}

fn unknown_element(element: Node<'_, '_>) -> FileError {
    let source = &element.document().input_text()[element.range()];
    let written = source[1..].split([' ', '\t', '\n', '\r', '/', '>']).next().unwrap_or_default();
    error(element, format!("Ethogram does not read the element <{written}>. Remove or replace it."))
}

fn check_element(element: Node<'_, '_>) -> Result<(), FileError> {
    let (text, name) = (element.document().input_text(), tag(element));
    let row = |name: &str| ELEMENTS.into_iter().find(|row| row.0 == name);
    let listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let (_, attributes, _) = row(name).ok_or_else(|| unknown_element(element))?;
    let mut foreign = element.children().filter(|node| node.is_element() && !is_ours(*node));
    if let Some(meaningful) = foreign.find(|node| !is_passed_over(*node, name)) {
        return Err(unknown_element(meaningful));
    }
    if let Some((outer, _, inside)) = element.parent_element().and_then(|parent| row(tag(parent)))
        && !inside.iter().any(|list| listed(list, name))
    {
        return Err(error(element, format!("Ethogram does not read <{name}> inside <{outer}>. Move or remove it.")));
    }
    let is_read = |attribute: &Attribute<'_, '_>| match attribute.namespace() {
        None => listed(attributes, attribute.name()) || attribute.value().trim().is_empty(),
        Some(namespace) => namespace != NAMESPACE,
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
