//! Finds where in the table each pasted cell belongs.

use ethogram_compiler::words::counted;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Id, Ids, Parameter, Variant};

use super::{Block, Grid, Paster, Row, is_blank};
use crate::tuning::{Column, EXTENDS, PARAMETER, add_variant, find_loosely, is_heading, read_value};

impl Paster<'_> {
    fn row_named(&self, name: &str) -> Option<Row> {
        let all = self.parameters.iter().enumerate().map(|(place, (_, parameter))| (parameter, Row::Parameter(place)));
        let present = all.clone().map(|(parameter, row)| (parameter.name.as_str(), row));
        let former = all.flat_map(|(parameter, row)| parameter.formerly.iter().map(move |name| (name.as_str(), row)));
        find_loosely(present.chain(former).chain([(EXTENDS, Row::Extends)]), name)
    }

    pub fn column_named(&self, name: &str) -> Option<Column> {
        let behaviour = self.behaviour();
        let columns = Column::all(behaviour);
        let present = columns.iter().map(|&column| (column.heading(behaviour), column));
        find_loosely(present, name).or_else(|| Some(Column::Variant(behaviour.variant_named(name.trim())?.id)))
    }

    pub fn behaviour(&self) -> &Behaviour {
        self.project.behaviour(self.owner.id).unwrap_or(self.owner)
    }

    pub fn has_headings(&self, grid: &Grid) -> bool {
        let Some((corner, headings)) = grid[0].split_first() else { return false };
        let is_known = headings.iter().any(|heading| self.column_named(heading).is_some());
        self.row_named(corner).is_none()
            && (is_known || (!headings.is_empty() && corner.eq_ignore_ascii_case(PARAMETER)))
    }

    /// Whether the parameters run along the top.
    pub fn is_sideways(&self, grid: &Grid) -> bool {
        !self.has_headings(grid) && grid[0].iter().skip(1).any(|heading| self.row_named(heading).is_some())
    }

    pub fn arrange(&mut self, mut grid: Grid, at: Option<(usize, Column)>, ids: &mut Ids) -> Result<Block, Refusal> {
        let is_sideways = self.is_sideways(&grid);
        if is_sideways {
            grid = (0..grid[0].len()).map(|place| grid.iter().map(|row| row[place].clone()).collect()).collect();
        }
        let width = grid[0].len();
        let has_names = width > 1 && grid.iter().any(|row| self.row_named(&row[0]).is_some());
        let begins_with_name = has_names && self.row_named(&grid[0][0]).is_some();
        let all = Column::all(self.owner);

        if is_sideways || self.has_headings(&grid) || (has_names && !begins_with_name && at.is_none()) {
            let headings = grid.remove(0);
            let rows = self.rows_by_name(&grid);
            let mut block = Block { cells: grid, rows, columns: vec![None] };
            for heading in &headings[1..] {
                let column = self.column_for(heading.trim(), &block, ids);
                block.columns.push(column);
            }
            return Ok(block);
        }
        let whole_rows = (has_names && width == all.len() + 1).then_some((0, Column::Range));
        let Some((first_row, first_column)) = whole_rows.or(at) else {
            return Err(Refusal::new(
                "Those cells do not say where they belong. Copy them with their headings and the parameters’ names, \
                 or click the cell where they begin.",
            ));
        };
        let from_there = all.into_iter().skip_while(|&column| column != first_column).map(Some);
        let mut columns = Vec::from_iter(has_names.then_some(None).into_iter().chain(from_there));
        self.note_overhang(width.saturating_sub(columns.len()), "column");
        columns.resize(width, None);
        let rows = if has_names { self.rows_by_name(&grid) } else { self.rows_from(first_row, grid.len()) };
        Ok(Block { cells: grid, rows, columns })
    }

    fn rows_from(&mut self, first: usize, count: usize) -> Vec<Option<Row>> {
        let mut rows = Vec::from_iter((first..self.parameters.len()).map(|place| Some(Row::Parameter(place))));
        self.note_overhang(count.saturating_sub(rows.len()), "row");
        rows.resize(count, None);
        rows
    }

    fn note_overhang(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.pasted.left_out.push(format!("{} went past the edge of the table.", counted(count, what)));
        }
    }

    fn rows_by_name(&mut self, grid: &Grid) -> Vec<Option<Row>> {
        let mut rows = Vec::new();
        for cells in grid {
            let name = cells[0].trim();
            let row = self.row_named(name);
            let is_repeated = row.is_some() && rows.contains(&row);
            self.pasted.left_out.extend(match row {
                Some(_) => is_repeated.then(|| format!("“{name}” is there twice, and only the first was taken.")),
                None if cells.iter().all(|cell| is_blank(cell)) => None,
                None if name.is_empty() => Some("A row has no parameter’s name.".into()),
                None => Some(format!("“{}” has no parameter called “{name}”.", self.owner.name)),
            });
            rows.push(row.filter(|_| !is_repeated));
        }
        rows
    }

    /// The next column of a block. An unknown heading is a new variant, unless what is under it looks like notes.
    fn column_for(&mut self, heading: &str, block: &Block, ids: &mut Ids) -> Option<Column> {
        let place = block.columns.len();
        let filled = block.rows.iter().zip(&block.cells).filter_map(|(row, cells)| match row {
            Some(Row::Parameter(row)) if !is_blank(&cells[place]) => Some((&self.parameters[*row].1, &cells[place])),
            _ => None,
        });
        let unlimited = |parameter: &Parameter| Parameter { range: None, ..parameter.clone() };
        let fits = Vec::from_iter(
            filled.map(|(it, cell)| read_value(&self.vocabulary, &unlimited(it), cell, self.mark).is_ok()),
        );
        let has_values = fits.iter().filter(|&&fits| fits).count() * 2 > fits.len();

        let found = match self.column_named(heading) {
            Some(known) if block.columns.contains(&Some(known)) => {
                Err(format!("“{heading}” is there twice, and only the first was taken."))
            }
            Some(known) => Ok(known),
            None if heading.is_empty() && fits.is_empty() => return None,
            None if heading.is_empty() => Err("A column has no heading.".into()),
            None if !has_values || is_heading(heading) => {
                Err(format!("There is no variant called “{heading}”, and that column has too few values to make one."))
            }
            None => self.new_variant(heading, ids.fresh()).map_err(|Refusal(why)| why),
        };
        found.map_err(|why| self.pasted.left_out.push(why)).ok()
    }

    fn new_variant(&mut self, name: &str, id: Id) -> Result<Column, Refusal> {
        let behaviour = self.project.behaviour_mut(self.owner.id).ok_or_else(Refusal::gone)?;
        self.pasted.new_variants.push(add_variant(behaviour, Variant::new(id, name))?);
        Ok(Column::Variant(id))
    }
}
