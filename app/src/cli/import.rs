//! `ethogram import`.

use std::path::PathBuf;

use ethogram_core::file::{self, Format};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Import {
    /// A goal tree (.gobt), a statechart (.scxml) or a project
    file: PathBuf,
    /// The project to write. An Ethogram project that is there is replaced, and any other file is left alone
    #[arg(short, long, value_name = "PROJECT")]
    output: PathBuf,
}

impl Import {
    pub fn run(self) -> Outcome {
        let mut project = ethogram_core::import::open(&self.file)?;
        if file::is_same_file(&self.file, &self.output) {
            return Err(Failure::about(&self.output, "This is the file being imported. Choose another output."));
        }
        file::refuse_foreign(&self.output, Format::PROJECT)?;
        file::relink_model(&mut project, &self.file, &self.output);
        Ok(file::save(&project, &self.output)?)
    }
}
