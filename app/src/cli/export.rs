//! `ethogram export`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ethogram_codegen::target::{Refusal, Source, TARGETS, Target};
use ethogram_core::Project;
use ethogram_core::file::{refuse_foreign, write_output};

use super::{Failure, Outcome, Subject};

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub(super) struct Export {
    #[command(flatten)]
    subject: Subject,
    /// Every behaviour, with its variants, in one file
    #[arg(long)]
    all: bool,
    /// What to write
    #[arg(long, value_parser = targets())]
    format: &'static Target,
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

fn targets() -> impl TypedValueParser<Value = &'static Target> {
    let names = TARGETS.iter().map(|target| PossibleValue::new(target.name).help(target.description));
    PossibleValuesParser::new(names).try_map(|name| Target::named(&name).ok_or("there is no such format"))
}

impl Export {
    pub fn run(self) -> Outcome {
        if self.adapter && !self.format.takes_adapter {
            return Err(Failure::Input("--adapter goes with --format rust.".into()));
        }
        if self.all && !self.format.takes_all() {
            return Err(Failure::Input(format!("--all does not go with --format {}.", self.format.name)));
        }
        if let Some(name) = self.subject.name()?.filter(|_| self.all) {
            return Err(Failure::Input(format!("Both --all and “{name}” are asked for. Leave out one of them.")));
        }
        if self.watch { self.keep_current() } else { self.write(&self.subject.open()?) }
    }

    /// It compares contents, since an editor can replace a file twice within one tick of its clock.
    fn keep_current(&self) -> Outcome {
        refuse_foreign(&self.output, self.format.kind)?;
        let file = &self.subject.file;
        let mut last = None;
        let mut was_there = false;
        loop {
            let opened = self.subject.open();
            let seen = Some(opened.as_ref().map_err(Failure::to_string).cloned());
            if seen != last || (was_there && !self.output.exists()) {
                let written = opened.and_then(|project| self.write(&project));
                was_there = self.output.exists();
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
        let text = if self.all {
            self.format.make_all(project, self.adapter).map_err(|refusal| self.subject.explain(project, refusal))?
        } else {
            self.subject.export(project, self.format, self.adapter)?
        };
        Ok(write_output(&self.output, self.format.kind, text.as_bytes())?)
    }
}

impl Subject {
    /// The text of an export.
    pub(super) fn export(&self, project: &Project, target: &Target, adapter: bool) -> Result<String, Failure> {
        let source = Source { adapter, ..Source::new(project, self.behaviour(project)?) };
        target.make(&source).map_err(|refusal| self.explain(project, refusal))
    }

    fn explain(&self, project: &Project, refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Errors(errors) => Failure::errors(&self.file, project, &errors),
            Refusal::Unusable(unusable) => Failure::about(&self.file, unusable),
        }
    }
}
