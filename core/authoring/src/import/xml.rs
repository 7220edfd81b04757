//! What the importers of XML share.

use ethogram_model::file::FileError;
use roxmltree::{Document, Error, Node, ParsingOptions};

/// A `<!DOCTYPE>` is passed over, and the file that it names is never opened.
pub(super) fn parse(text: &str) -> Result<Document<'_>, FileError> {
    refuse_declarations(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| explain(text, &error))
}

/// The parser ignores attributes' defaults, and entities can make a small file huge.
fn refuse_declarations(text: &str) -> Result<(), FileError> {
    let Some(start) = text.find("<!DOCTYPE") else { return Ok(()) };
    let cause = "Ethogram does not read declarations inside <!DOCTYPE>. Write their values out, and remove them.";
    match ["<!ENTITY", "<!ATTLIST"].into_iter().filter_map(|mark| text[start..].find(mark)).min() {
        Some(offset) => Err(FileError::at(text, start + offset, cause)),
        None => Ok(()),
    }
}

pub(super) fn error(node: Node<'_, '_>, cause: impl Into<String>) -> FileError {
    FileError::at(node.document().input_text(), node.range().start, cause)
}

/// The text directly inside an element, which comments may break into parts.
pub(super) fn text_of(element: Node<'_, '_>) -> String {
    element.children().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

fn explain(text: &str, error: &Error) -> FileError {
    let position = error.pos();
    let cause = match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode => {
            let cause = "The file is cut off: it ends before its last closing tag. Restore it from a copy.";
            return FileError::at(text, text.trim_end().len(), cause);
        }
        Error::InvalidAttributeValue(_) => "This is not valid XML: in an attribute, write < as &lt;.".to_owned(),
        Error::MalformedEntityReference(_) => "This is not valid XML: write & as &amp;.".to_owned(),
        _ => format!("This is not valid XML: {}.", error.to_string().replace(&format!(" at {position}"), "")),
    };
    FileError { place: Some((position.row as usize, position.col as usize)), ..FileError::new(cause) }
}
