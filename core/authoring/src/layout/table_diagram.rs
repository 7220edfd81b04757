//! An intention table as cards: the grid, and under it the goals, the reading of an opponent and the team.

use emath::{Rect, Vec2, pos2};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Id, Table, TablePart};

use super::{Card, CardShape, Diagram};

const GAP: f32 = 6.0;
const BETWEEN_SECTIONS: f32 = 32.0;
const CARDS_IN_A_LINE: usize = 4;

pub(super) fn fill(diagram: &mut Diagram, table: &Table, words: Words<'_, '_>) {
    let card = |id: Id, part: TablePart<'_>| {
        let shape =
            if matches!(part, TablePart::Cell(_) | TablePart::Goal(_)) { CardShape::Leaf } else { CardShape::Goal };
        Card::new(
            id,
            shape,
            words.table_part(table, part),
            ethogram_compiler::words::table_part_kind(part),
            &words.table_details(table, part),
        )
    };
    let columns = table.levels.iter().map(|level| Some(card(level.id, TablePart::Level(level))));
    let mut grid = vec![Vec::from_iter([None].into_iter().chain(columns))];
    for row in &table.intentions {
        let queue = table.queue(row.id);
        let cells = table.levels.iter().map(|level| {
            queue
                .iter()
                .find(|(_, column)| column.id == level.id)
                .map(|&(cell, _)| card(cell.id, TablePart::Cell(cell)))
        });
        grid.push([Some(card(row.id, TablePart::Intention(row)))].into_iter().chain(cells).collect());
    }
    let mut top = lay_out(diagram, grid, 0.0);
    let sections: [fn(&TablePart<'_>) -> bool; 3] = [
        |part| matches!(part, TablePart::Goal(_)),
        |part| matches!(part, TablePart::Reading(_)),
        |part| matches!(part, TablePart::Team(_) | TablePart::Strategy(_) | TablePart::Role(_)),
    ];
    for belongs in sections {
        let cards: Vec<_> =
            table.parts().filter(|part| belongs(&part.1)).map(|(id, part)| Some(card(id, part))).collect();
        if !cards.is_empty() {
            top = lay_out(diagram, cards.chunks(CARDS_IN_A_LINE).map(<[_]>::to_vec).collect(), top + BETWEEN_SECTIONS);
        }
    }
}

/// Gives each card its column's width and its line's height. Answers where the last line ends.
fn lay_out(diagram: &mut Diagram, lines: Vec<Vec<Option<Card>>>, mut top: f32) -> f32 {
    let size = |card: &Option<Card>| card.as_ref().map_or(Vec2::ZERO, |card| card.rect.size());
    let width =
        |column: usize| lines.iter().filter_map(|line| line.get(column)).map(|it| size(it).x).fold(0.0, f32::max);
    let widths: Vec<f32> = (0..lines.first().map_or(0, Vec::len)).map(width).collect();
    for line in lines {
        let (mut left, height) = (0.0, line.iter().map(|card| size(card).y).fold(0.0, f32::max));
        for (card, &width) in line.into_iter().zip(&widths) {
            let rect = Rect::from_min_size(pos2(left, top), Vec2::new(width, height));
            card.into_iter().for_each(|card| _ = diagram.push(Card { rect, ..card }));
            left += width + GAP;
        }
        top += height + GAP;
    }
    top
}
