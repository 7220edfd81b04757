//! `ethogram import`.

use std::path::PathBuf;

use ethogram_core::file::{Kind, Occupant};
use ethogram_core::import::map;
use ethogram_core::{file, import};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Import {
    /// A goal tree (.gobt), a statechart (.scxml), a map (.map, .tmx, .tmj, .json) or a project
    file: PathBuf,
    /// The project to write. A different project that is there is kept beside it as a backup
    #[arg(short, long, value_name = "PROJECT")]
    output: PathBuf,
    /// For a Tiled map: a layer whose tiles are walls, as LAYER or GROUP/LAYER. It can be given more than once
    #[arg(long, value_name = "LAYER")]
    blocking: Vec<String>,
    /// For a Tiled map: a tile that is a wall on any layer, by its number in the map's data
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    blocking_tile: Vec<u32>,
}

impl Import {
    pub fn run(self) -> Outcome {
        let blocking = map::Blocking {
            layers: self.blocking.into_iter().collect(),
            tiles: self.blocking_tile.into_iter().collect(),
        };
        let mut project = if blocking == map::Blocking::default() {
            import::open(&self.file)?
        } else {
            let project = map::open(&self.file, &blocking)?;
            if project.scenarios.iter().any(|scenario| scenario.map.is_all_wall()) {
                let cause = "With those layers and tiles blocking, the map is all wall. Leave out the layer that holds the \
                 floor, or name the walls by number with --blocking-tile.";
                return Err(Failure::about(&self.file, cause));
            }
            project
        };
        if file::is_same_file(&self.file, &self.output) {
            return Err(Failure::about(&self.output, "This is the file being imported. Choose another output."));
        }
        file::refuse_foreign(&self.output, Kind::Project)?;
        file::relink_model(&mut project, &self.file, &self.output);
        if Occupant::of(&self.output).is_some() {
            let there = file::read_text(&self.output).and_then(|text| file::from_text(&text));
            if !there.is_ok_and(|there| file::to_text(&there) == file::to_text(&project)) {
                let backup = file::keep_backup(&self.output)?;
                eprintln!("{} held another project, which is kept as {}.", self.output.display(), backup.display());
            }
        }
        Ok(file::save(&project, &self.output)?)
    }
}
