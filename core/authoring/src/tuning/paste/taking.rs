//! Changes the project by the cells whose places are known.

use ethogram_compiler::words::spaced;
use ethogram_model::project::{Formula, Id, Parameter};

use super::{Block, Paster, Row, is_blank};
use crate::tuning::{
    Column, DecimalMark, can_extend, parameter_mut, range_text, read_range, read_value, set_in_variant, value,
    value_text,
};

impl Paster<'_> {
    pub fn take(&mut self, block: &Block) {
        let mut columns =
            Vec::from_iter(block.columns.iter().enumerate().filter_map(|(place, it)| Some((place, (*it)?))));
        if let Some(row) = block.rows.iter().position(|row| *row == Some(Row::Extends)) {
            self.take_parents(&columns, &block.cells[row]);
        }
        // A value is judged by its range and unit, and compared with what it would inherit.
        let behaviour = self.behaviour();
        columns.sort_by_key(|&(_, column)| match column {
            Column::Range | Column::Unit => 0,
            Column::Default => 1,
            Column::Variant(id) => 1 + behaviour.variant(id).map_or(0, |variant| behaviour.lineage(variant).len()),
        });
        for (row, cells) in block.rows.iter().zip(&block.cells) {
            let Some(Row::Parameter(row)) = *row else { continue };
            for &(place, column) in &columns {
                match self.take_cell(row, column, &cells[place]) {
                    Ok(changed) => self.pasted.changed_cells += usize::from(changed),
                    Err(why) => {
                        let name = spaced(&self.parameters[row].1.name);
                        self.pasted.left_out.push(format!("{}, {name}: {why}", column.heading(self.behaviour())));
                    }
                }
            }
        }
    }

    fn take_parents(&mut self, columns: &[(usize, Column)], cells: &[String]) {
        let variant = |&(place, column)| if let Column::Variant(id) = column { Some((id, place)) } else { None };
        let variants: Vec<(Id, usize)> = columns.iter().filter_map(variant).collect();
        // All let go first, so that two can change places.
        let before = Vec::from_iter(variants.iter().map(|&(id, _)| self.set_parent(id, None)));
        for (&(id, place), before) in variants.iter().zip(before) {
            let parent = self.parent_named(id, cells[place].trim()).unwrap_or_else(|why| {
                let heading = Column::Variant(id).heading(self.behaviour()).to_owned();
                self.pasted.left_out.push(format!("{heading}, extends: {why}"));
                before.as_ref().and_then(|before| self.parent_named(id, before).ok()?)
            });
            self.pasted.changed_cells += usize::from(parent != before);
            self.set_parent(id, parent);
        }
    }

    fn parent_named(&self, variant: Id, name: &str) -> Result<Option<String>, String> {
        let behaviour = self.behaviour();
        match self.column_named(name) {
            _ if name.is_empty() => Ok(None),
            Some(Column::Default) => Ok(None),
            Some(Column::Variant(id)) if let Some(parent) = behaviour.variant(id) => {
                match can_extend(behaviour, variant, parent) {
                    true => Ok(Some(parent.name.clone())),
                    false => Err(format!("“{name}” would lead back to it.")),
                }
            }
            _ => Err(format!("There is no variant called “{name}”.")),
        }
    }

    /// Gives the one that it had.
    fn set_parent(&mut self, variant: Id, parent: Option<String>) -> Option<String> {
        std::mem::replace(&mut self.project.behaviour_mut(self.owner.id)?.variant_mut(variant)?.extends, parent)
    }

    /// Says whether it changed anything.
    fn take_cell(&mut self, row: usize, column: Column, text: &str) -> Result<bool, String> {
        let (declared_by, before) = self.parameters[row].clone();
        let mut parameter = before.clone();
        match column {
            Column::Range if is_written_as(text, |mark| range_text(before.range, mark)) => {}
            Column::Range => parameter.range = read_range(&before, text, self.mark)?,
            Column::Unit => parameter.unit = text.trim().to_owned(),
            // Calls would be left with no value, which is seldom what an empty cell means.
            Column::Default if is_blank(text) => {}
            Column::Default => {
                parameter.default = self.new_value(&before, &before.default, text)?.unwrap_or(parameter.default)
            }
            Column::Variant(id) => return self.take_value(&before, id, text),
        }
        let changed = parameter != before;
        if let Some(stored) = parameter_mut(self.project, declared_by, &before.name) {
            stored.clone_from(&parameter);
        }
        self.parameters[row].1 = parameter;
        Ok(changed)
    }

    /// A cell that says what the variant has already changes nothing, so an inherited value stays inherited.
    fn take_value(&mut self, parameter: &Parameter, variant: Id, text: &str) -> Result<bool, String> {
        let behaviour = self.behaviour();
        let stored = behaviour.variant(variant);
        let Some(new) = self.new_value(parameter, value(behaviour, stored, parameter), text)? else { return Ok(false) };
        let changed = !new.is_blank() || stored.is_some_and(|stored| stored.own_value(&parameter.name).is_some());
        set_in_variant(self.project, self.owner.id, variant, &parameter.name, new);
        Ok(changed)
    }

    /// There is none if the text means the present value.
    fn new_value(&self, parameter: &Parameter, present: &Formula, text: &str) -> Result<Option<Formula>, String> {
        let is_present = |text: &str| is_written_as(text, |mark| value_text(present, mark));
        if self.mark.is_none() && is_present(text) {
            return Ok(None);
        }
        let new = read_value(&self.vocabulary, parameter, text, self.mark);
        match new {
            Ok(new) if is_present(&value_text(&new, DecimalMark::Point)) => Ok(None),
            Err(_) if is_present(text) => Ok(None),
            other => other.map(Some),
        }
    }
}

fn is_written_as(text: &str, write: impl Fn(DecimalMark) -> String) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| write(mark) == text)
}
