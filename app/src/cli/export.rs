//! `ethogram export`.

use std::path::PathBuf;

use ethogram_core::file::{load, load_model, write_atomically};

use super::{Failure, Outcome, Subject};

#[derive(clap::Args)]
pub(super) struct Export {
    #[command(flatten)]
    subject: Subject,
    /// What to write
    #[arg(long, value_enum)]
    format: Format,
    /// The file to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One Rust file that needs no other crate
    Rust,
    /// A file that ethogram-runtime loads
    Json,
    /// A picture of the diagram, with every level of a state machine
    Svg,
}

impl Export {
    pub fn run(self) -> Outcome {
        let project = self.subject.open()?;
        self.refuse_to_replace_work()?;
        let text = match self.format {
            Format::Rust => ethogram_codegen::to_rust(&self.subject.compile(&project)?),
            Format::Svg => ethogram_codegen::to_svg(&project, self.subject.behaviour(&project)?, None),
            Format::Json => ethogram_codegen::to_json(&self.subject.compile(&project)?),
        };
        Ok(write_atomically(&self.output, text.as_bytes())?)
    }

    fn refuse_to_replace_work(&self) -> Outcome {
        let Ok(output) = std::fs::canonicalize(&self.output) else { return Ok(()) };
        let is_input = std::fs::canonicalize(&self.subject.file).is_ok_and(|input| input == output);
        if is_input || (output.is_file() && (load(&output).is_ok() || load_model(&output).is_ok())) {
            return Err(Failure::about(
                &self.output,
                "An export would replace this source file. Choose another output.",
            ));
        }
        Ok(())
    }
}
