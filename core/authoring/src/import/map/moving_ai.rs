//! The format of Sturtevant's "Benchmarks for Grid-Based Pathfinding".

use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::stage::Map;

use super::check_size;

pub(in crate::import) fn parse(text: &str) -> Result<Map, FileError> {
    let at = |part: &str, cause: String| FileError::at(text, part.as_ptr() as usize - text.as_ptr() as usize, cause);
    let (mut lines, mut width, mut height) = (text.lines(), None, None);
    for line in lines.by_ref().take_while(|line| line.trim() != "map") {
        let size = |word: &str| {
            word.parse::<u64>().map_err(|_| at(word, format!("{} is not a number of tiles.", quoted(word))))
        };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["type", "octile" | "tile"] => {}
            ["type", kind] => {
                return Err(at(kind, format!("This map is of type {}. Only “octile” maps are read.", quoted(kind))));
            }
            ["width", word] => width = Some(size(word)?),
            ["height", word] => height = Some(size(word)?),
            _ => {
                return Err(at(
                    line,
                    "This is not a Moving AI map, which begins with “type octile”, its height and its width.".into(),
                ));
            }
        }
    }
    let no_size = || FileError::new("The file does not give the map's height and width. It may be empty or cut off.");
    let (width, height) =
        width.zip(height).ok_or_else(no_size).and_then(|(width, height)| check_size(width, height))?;
    let mut rows = Vec::new();
    for line in lines.map(str::trim_end).filter(|line| !line.is_empty()) {
        let symbol = |(place, symbol): (usize, char)| match symbol {
            '.' | 'G' | 'S' => Ok('.'),
            // Water cannot be entered from land.
            '@' | 'O' | 'T' | 'W' => Ok('#'),
            _ => Err(at(
                &line[place..],
                format!("{} is not a kind of ground in this format.", quoted(&symbol.to_string())),
            )),
        };
        let row = line.char_indices().map(symbol).collect::<Result<String, _>>()?;
        if row.len() != width {
            return Err(at(line, format!("This row has {} tiles, and the map's width is {width}.", row.len())));
        } else if rows.len() == height {
            return Err(at(line, format!("There are more rows than the map's height of {height}.")));
        }
        rows.push(row.into());
    }
    if rows.len() < height {
        let cause = format!("The map ends after {} of its {height} rows. The file may be cut off.", rows.len());
        return Err(FileError::at(text, text.len(), cause));
    }
    Ok(Map(rows))
}
