//! `paths MAP SCEN` prints the length of the shortest path for each problem in a Moving AI scenario file.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ethogram_core::arena::{Grid, Pathfinder, path_length};
use ethogram_core::file::{FileError, read_text};
use ethogram_core::import::map::{Blocking, open};
use ethogram_core::project::stage::Tile;

fn main() -> ExitCode {
    let outcome = match &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        [map, problems] => print_lengths(map, problems),
        _ => Err("Usage: paths MAP SCEN".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn print_lengths(map: &Path, problems: &Path) -> Result<(), Box<dyn Error>> {
    let grid = Grid::new(&open(map, &Blocking::default())?.scenarios[0].map);
    let (text, mut offset) = (read_text(problems)?, 0);
    let (mut paths, mut out) = (Pathfinder::default(), BufWriter::new(std::io::stdout().lock()));
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() && !line.starts_with("version") {
            let cause = "A problem ends with its start, its goal and its length.";
            let (from, to) = ends(line).ok_or_else(|| FileError::at(&text, offset, cause).in_file(problems))?;
            let length = paths.shortest(&grid, from, to).map_or(f64::INFINITY, |path| path_length(from, &path));
            writeln!(out, "{length:.8}")?;
        }
        offset += line.len();
    }
    Ok(out.flush()?)
}

/// Read from the right, since a map's name can hold spaces.
fn ends(line: &str) -> Option<(Tile, Tile)> {
    let mut numbers = line.split_whitespace().rev().skip(1).map(|word| word.parse().ok());
    let mut tile = || numbers.next().flatten().zip(numbers.next().flatten()).map(|(y, x)| Tile(x, y));
    tile().zip(tile()).map(|(to, from)| (from, to))
}
