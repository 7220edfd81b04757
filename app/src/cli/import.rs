//! `ethogram import`.

use std::path::PathBuf;

use ethogram_core::file::{self, Format};
use ethogram_core::import::{self, map};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Import {
    /// A goal tree (.gobt), a statechart (.scxml), a map (.map, .tmx, .tmj) or a project
    file: PathBuf,
    /// The project to write
    #[arg(short, long, value_name = "PROJECT")]
    output: PathBuf,
    /// Replace a different project that is already there. Any other file is still left alone
    #[arg(long)]
    replace: bool,
    /// For a Tiled map: a layer whose tiles are walls. It can be given more than once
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
        file::refuse_foreign(&self.output, Format::PROJECT)?;
        file::relink_model(&mut project, &self.file, &self.output);
        let is_taken = self.output.metadata().is_ok_and(|there| there.is_file() && there.len() > 0);
        if is_taken && !self.replace {
            let there = file::read_text(&self.output).and_then(|text| file::from_text(&text));
            if !there.is_ok_and(|there| file::to_text(&there) == file::to_text(&project)) {
                let cause = "Another project is already here, and has been left as it is. Choose another output, or \
                     add --replace.";
                return Err(Failure::about(&self.output, cause));
            }
        }
        Ok(file::save(&project, &self.output)?)
    }
}
