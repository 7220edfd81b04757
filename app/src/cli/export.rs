//! `ethogram export`.

use std::path::PathBuf;
use std::time::Duration;

use ethogram_core::Project;
use ethogram_core::file::{is_same_file, refuse_source, write_atomically};

use super::{Failure, Outcome, Subject};

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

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
    /// With --format rust: also let the same trait run the JSON export
    #[arg(long)]
    adapter: bool,
    /// Keep running, and export again whenever the project or its game model changes
    #[arg(long)]
    watch: bool,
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
        if self.adapter && !matches!(self.format, Format::Rust) {
            return Err(Failure::Input("--adapter goes with --format rust.".into()));
        }
        self.refuse_to_replace_work()?;
        if self.watch { self.keep_current() } else { self.write(&self.subject.open()?) }
    }

    /// It compares contents, since an editor can replace a file twice within one tick of its clock.
    fn keep_current(&self) -> Outcome {
        let (file, mut last, mut is_written) = (&self.subject.file, None, false);
        loop {
            let opened = self.subject.open();
            let seen = Some(opened.as_ref().map_err(Failure::to_string).cloned());
            if seen != last || (is_written && !self.output.exists()) {
                let written = opened.and_then(|project| self.write(&project));
                is_written = written.is_ok();
                match written {
                    Ok(()) => eprintln!("Wrote {}. Watching {} for changes.", self.output.display(), file.display()),
                    Err(failure) if last.is_none() && !file.exists() => return Err(failure),
                    Err(failure) => eprintln!("{failure}"),
                }
                last = seen;
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }

    fn write(&self, project: &Project) -> Outcome {
        let text = match self.format {
            Format::Rust if self.adapter => ethogram_codegen::to_rust_with_adapter(&self.subject.compile(project)?),
            Format::Rust => ethogram_codegen::to_rust(&self.subject.compile(project)?),
            Format::Svg => ethogram_codegen::to_svg(project, self.subject.behaviour(project)?, None),
            Format::Json => ethogram_codegen::to_json(&self.subject.compile(project)?),
        };
        Ok(write_atomically(&self.output, text.as_bytes())?)
    }

    fn refuse_to_replace_work(&self) -> Outcome {
        if is_same_file(&self.subject.file, &self.output) {
            return Err(Failure::about(
                &self.output,
                "An export would replace this source file. Choose another output.",
            ));
        }
        Ok(refuse_source(&self.output)?)
    }
}
