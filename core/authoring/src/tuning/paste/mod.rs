//! Takes cells from a spreadsheet into the table, and tells of each that it leaves out.

mod placing;
mod taking;

use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Id, Ids, Parameter, Project};

use super::{Column, DecimalMark, rows, sheet};

const MOST_CELLS: usize = 100_000;

/// What became of a paste.
#[derive(Debug, Default, PartialEq)]
pub struct Pasted {
    pub changed_cells: usize,
    pub new_variants: Vec<String>,
    /// A sentence for each row, column or cell.
    pub left_out: Vec<String>,
}

/// Cells go by the names of their rows and columns, either way round. Those with none go from `at`, a row's place and
/// a column.
pub fn paste(
    project: &mut Project,
    ids: &mut Ids,
    behaviour: Id,
    text: &str,
    at: Option<(usize, Column)>,
) -> Result<Pasted, Refusal> {
    let original = project.clone();
    let owner = original.behaviour(behaviour).ok_or_else(Refusal::gone)?;
    let parameters = rows(&original, owner).into_iter().map(|row| (row.declared_by, row.parameter.clone())).collect();
    let mut paster = Paster {
        project,
        owner,
        vocabulary: Vocabulary::new(&original),
        parameters,
        mark: None,
        pasted: Pasted::default(),
    };

    let mut grid = padded(sheet::read(text, '\t'))?;
    if grid[0].len() == 1 {
        // The text of a CSV file will do, if it has headings.
        let mut others = [';', ','].into_iter().filter_map(|separator| padded(sheet::read(text, separator)).ok());
        grid = others.find(|other| paster.has_headings(other) || paster.is_sideways(other)).unwrap_or(grid);
    }
    paster.mark = DecimalMark::used_in(grid.iter().flatten().flat_map(|cell| cell.split(" to ")));
    let block = paster.arrange(grid, at, ids)?;
    paster.take(&block);
    Ok(paster.pasted)
}

type Grid = Vec<Vec<String>>;

fn padded(mut grid: Grid) -> Result<Grid, Refusal> {
    let width = grid.iter().map(Vec::len).max().unwrap_or(0);
    if width.saturating_mul(grid.len()) > MOST_CELLS {
        return Err(Refusal(format!("That is more than the limit of {MOST_CELLS} cells. Copy only the table.")));
    }
    grid.iter_mut().for_each(|row| row.resize(width, String::new()));
    Ok(grid)
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Extends,
    /// By its place in the table.
    Parameter(usize),
}

/// Cells, with the place in the table of each row and column that has one.
struct Block {
    cells: Grid,
    rows: Vec<Option<Row>>,
    columns: Vec<Option<Column>>,
}

struct Paster<'a> {
    project: &'a mut Project,
    /// As it was before the paste.
    owner: &'a Behaviour,
    vocabulary: Vocabulary<'a>,
    /// Each with the behaviour that declares it, as the paste has left it so far.
    parameters: Vec<(Id, Parameter)>,
    mark: Option<DecimalMark>,
    pasted: Pasted,
}
