//! `ethogram import`.

use std::path::PathBuf;

use ethogram_core::file::{self, Format};
use ethogram_core::import::{self, map};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Import {
    /// A goal tree (.gobt), a statechart (.scxml), a map (.map, .tmx, .tmj) or a project
    file: PathBuf,
    /// The project to write. An Ethogram project that is there is replaced, and any other file is left alone
    #[arg(short, long, value_name = "PROJECT")]
    output: PathBuf,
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
            map::open(&self.file, &blocking)?
        };
        if file::is_same_file(&self.file, &self.output) {
            return Err(Failure::about(&self.output, "This is the file being imported. Choose another output."));
        }
        file::refuse_foreign(&self.output, Format::PROJECT)?;
        file::relink_model(&mut project, &self.file, &self.output);
        Ok(file::save(&project, &self.output)?)
    }
}
