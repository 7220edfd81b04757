//! SCXML's data, as variables of the machine.

use std::collections::HashSet;

use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::{Type, Variable};
use roxmltree::Node;
use serde_json::Value;

use super::number::Known;
use super::script::{self, Datum, Names, Sort, Term};
use super::subset::{all_tagged, attribute, required, tag, unreadable};
use crate::import::xml::{error, text_of};

/// The expression of a `<data>` or `<assign>`. Content is no expression: it is JSON, or else text.
pub(super) fn value_text(element: Node<'_, '_>) -> Result<Option<String>, FileError> {
    match (attribute(element, "expr"), text_of(element).trim()) {
        (expr, "") => Ok(expr.map(str::to_owned)),
        (None, content) => match serde_json::from_str(content) {
            Ok(Value::Number(_) | Value::Bool(_)) => Ok(Some(content.to_owned())),
            _ => {
                let why = "it is text or a structure, and not a number or a boolean. A calculation belongs in “expr”";
                Err(unreadable(element, "content", content, why))
            }
        },
        _ => Err(error(element, format!("This <{}> has both “expr” and content. Remove one.", tag(element)))),
    }
}

pub(super) fn value(element: Node<'_, '_>, text: &str, names: &Names<'_>) -> Result<Term, FileError> {
    script::read(text, names).and_then(Term::value).map_err(|why| unreadable(element, "expr", text, &why))
}

/// Adds the chart's data to `names`. Data with no value starts as zero or false, by what is first assigned to it.
pub(super) fn declare<'a>(root: Node<'a, '_>, names: &mut Names<'a>) -> Result<Vec<Variable>, FileError> {
    let mut first_values = Vec::new();
    let mut untyped = HashSet::new();
    for data in all_tagged(root, "data") {
        let id = required(data, "id")?;
        let datum = first_value(data, names)?.unwrap_or_else(|| {
            untyped.insert(id);
            Datum { sort: Sort::Number, known: Known::NOTHING }
        });
        if names.data.insert(id, datum).is_some() {
            return Err(error(data, format!("The data {} is declared twice. Remove one.", quoted(id))));
        }
        first_values.push((id, datum.known));
    }
    note_assignments(root, names, untyped)?;
    let variable = |(id, first): (&str, Known)| {
        let sort = names.data[id].sort;
        let ty = if sort == Sort::Number { Type::Number } else { Type::YesNo };
        let initial = Term::constant(sort, first).formula().unwrap_or_default();
        Variable { name: id.to_owned(), ty, initial, ..Variable::default() }
    };
    Ok(first_values.into_iter().map(variable).collect())
}

fn first_value(data: Node<'_, '_>, names: &Names<'_>) -> Result<Option<Datum>, FileError> {
    let Some(text) = value_text(data)? else { return Ok(None) };
    let Term { sort, known, .. } = value(data, &text, names)?;
    if known.value().is_none() {
        return Err(unreadable(data, "expr", &text, "it uses something before it has a value"));
    }
    Ok(Some(Datum { sort, known }))
}

/// Learns which data can change, how large it can get, and the type of what has no first value.
fn note_assignments<'a>(
    root: Node<'a, '_>,
    names: &mut Names<'a>,
    mut untyped: HashSet<&'a str>,
) -> Result<(), FileError> {
    for assign in all_tagged(root, "assign") {
        if let Some(datum) = names.data.get_mut(required(assign, "location")?) {
            datum.known = datum.known.or(Known::NOTHING);
        }
    }
    for assign in all_tagged(root, "assign") {
        let id = required(assign, "location")?;
        let Some(text) = value_text(assign)? else { continue };
        let term = value(assign, &text, names)?;
        let Some(datum) = names.data.get_mut(id) else { continue };
        if untyped.remove(id) {
            datum.sort = term.sort;
        }
        // How far a variable grows by feeding on itself depends on the run.
        if !term.uses.iter().any(|used| used == id) {
            datum.known = datum.known.or(term.known);
        }
    }
    Ok(())
}
