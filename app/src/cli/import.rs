//! `ethogram import`.

use std::path::{Path, PathBuf};

use ethogram_core::file::{self, Format};
use ethogram_core::import::{self, map};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Import {
    /// A goal tree (.gobt), a statechart (.scxml), a map (.map, .tmx, .tmj) or a project
    file: PathBuf,
    /// The project to write. A different project that is there is kept beside it as a backup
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
        if is_taken {
            let there = file::read_text(&self.output).and_then(|text| file::from_text(&text));
            if !there.is_ok_and(|there| file::to_text(&there) == file::to_text(&project)) {
                keep_backup(&self.output)?;
            }
        }
        Ok(file::save(&project, &self.output)?)
    }
}

fn keep_backup(path: &Path) -> Outcome {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("{number}.bak")));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::copy(path, &backup).map_err(|error| {
        let cause =
            format!("Another project is here, and no backup of it could be made: {error}. Choose another output.");
        Failure::about(path, cause)
    })?;
    eprintln!("{} held another project, which is kept as {}.", path.display(), backup.display());
    Ok(())
}
