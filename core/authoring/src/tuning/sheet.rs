//! Cells as spreadsheets put them on the clipboard: tabs between them, and quotes around the awkward ones.

use ethogram_model::project::{Behaviour, Parameter, Project, Type, Variant};

use super::{Column, DecimalMark, EXTENDS, PARAMETER, range_text, rows, value, value_text};

/// The whole table, with inherited values written out so that a spreadsheet can work with them.
pub fn copy(project: &Project, behaviour: &Behaviour, mark: DecimalMark) -> String {
    let columns = Column::all(behaviour);
    let line = |first: &str, cell: &dyn Fn(Column) -> String| {
        let cells = [text_cell(first)].into_iter().chain(columns.iter().map(|&column| cell(column)));
        Vec::from_iter(cells).join("\t") + "\n"
    };
    let variant = |column| if let Column::Variant(id) = column { behaviour.variant(id) } else { None };
    let parent = |column| variant(column).and_then(|variant: &Variant| variant.extends.as_deref());

    let mut text = line(PARAMETER, &|column| text_cell(column.heading(behaviour)));
    if columns.iter().any(|&column| parent(column).is_some()) {
        text += &line(EXTENDS, &|column| text_cell(parent(column).unwrap_or_default()));
    }
    for parameter in rows(project, behaviour).into_iter().map(|row| row.parameter) {
        text += &line(&parameter.name, &|column| match column {
            Column::Range => text_cell_if(range_text(parameter.range, mark), |range| range.starts_with('-')),
            Column::Unit => text_cell(&parameter.unit),
            Column::Default | Column::Variant(_) => {
                text_cell_if(value_text(value(behaviour, variant(column), parameter), mark), |text| {
                    !is_number(parameter, text)
                })
            }
        });
    }
    text
}

/// A value that is wrong can be any text at all.
fn is_number(parameter: &Parameter, text: &str) -> bool {
    matches!(parameter.ty, Type::Whole | Type::Number) && text.replace(',', ".").parse::<f64>().is_ok()
}

fn text_cell_if(text: String, is_text: impl FnOnce(&str) -> bool) -> String {
    if is_text(&text) { text_cell(&text) } else { text }
}

/// An apostrophe goes before whatever a spreadsheet could take for a formula, a number or a date.
fn text_cell(text: &str) -> String {
    let is_risky = text.trim_start().starts_with(|it: char| it.is_ascii_digit() || "=+-@'.".contains(it));
    let text = if is_risky { format!("'{text}") } else { text.to_owned() };
    if text.contains(['\t', '\n', '\r', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// A blank line is a row too, since it is an empty cell of a single column.
pub(super) fn read(text: &str, separator: char) -> Vec<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = text.strip_suffix('\n').unwrap_or(&text);
    let mut rows = Vec::new();
    let mut row = Vec::new();
    loop {
        let (cell, after) = quoted(rest, separator).unwrap_or_else(|| {
            let (cell, after) = rest.split_at(rest.find([separator, '\n']).unwrap_or(rest.len()));
            (cell.to_owned(), after)
        });
        row.push(cell.strip_prefix('\'').map_or_else(|| cell.clone(), str::to_owned));
        if !after.starts_with(separator) {
            rows.push(std::mem::take(&mut row));
        }
        match after.strip_prefix([separator, '\n']) {
            Some(next) => rest = next,
            None => return rows,
        }
    }
}

/// The cell in quotes with which a text begins, and what follows it. Some spreadsheets leave a cell that merely begins
/// with a quote as it is, so there is none unless the closing quote ends the cell.
fn quoted(text: &str, separator: char) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?;
    let mut cell = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        cell.push_str(part);
        match after.strip_prefix('"') {
            Some(next) => {
                cell.push('"');
                rest = next;
            }
            None => return (after.is_empty() || after.starts_with([separator, '\n'])).then_some((cell, after)),
        }
    }
}
