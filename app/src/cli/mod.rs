//! The command line. Results go to standard output and messages to standard error.

/// Takes the place of the standard macro in every command. That one panics when its reader has gone, as after
/// `2>&1 | head`, and the exit status would be lost.
macro_rules! eprintln {
    ($($words:tt)*) => {{
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($words)*)));
    }};
}

mod argument;
mod check;
mod check_recording;
mod completions;
mod examples;
mod export;
mod import;
mod junit;
mod orders;
mod run;
mod sample;
mod search;
mod similar;
mod test;
mod trace;
mod train;

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use argument::FileArgument;
use clap::{Args, Parser, Subcommand};
use ethogram_core::file::FileError;
use ethogram_core::project::Behaviour;
use ethogram_core::{Finding, Project};
use ethogram_runtime::Program;

/// Draw, run and export behaviours for game characters. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "ethogram", version, args_conflicts_with_subcommands = true, after_help = examples::OVERVIEW)]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
    /// A project to open, or a file to import. FILE#NAME opens it at that behaviour
    file: Option<FileArgument>,
}

#[derive(Subcommand)]
enum Command {
    /// List the samples, or write one as a project
    #[command(after_help = examples::SAMPLE)]
    Sample(sample::WriteSample),
    /// Make a project from a file in another notation
    #[command(after_help = examples::IMPORT)]
    Import(import::Import),
    /// List a project's errors and warnings, or say what a recording holds
    #[command(after_help = examples::CHECK)]
    Check(check::Check),
    /// List a goal tree's execution orders
    #[command(after_help = examples::ORDERS)]
    Orders(orders::ListOrders),
    /// Run a behaviour on the bench, from a script of inputs
    #[command(after_help = examples::TRACE)]
    Trace(trace::Trace),
    /// Run a scenario in the arena, with no window
    #[command(after_help = examples::RUN)]
    Run(run::Run),
    /// Train a scenario's teams with no window, and save what they learn in the project
    #[command(after_help = examples::TRAIN)]
    Train(train::Train),
    /// Run a project's tests
    #[command(after_help = examples::TEST)]
    Test(test::RunTests),
    /// Write a behaviour as a file for a game
    #[command(after_help = examples::EXPORT)]
    Export(export::Export),
    /// Find stored behaviours by what they do, or by their shape
    #[command(after_help = examples::SEARCH)]
    Search(Box<search::SearchLibraries>),
    /// Say how alike two behaviours are
    #[command(after_help = examples::SIMILAR)]
    Similar(similar::Similar),
    /// Print a script with which a shell completes these commands
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Completions),
}

/// Why a command did not succeed.
pub(crate) enum Failure {
    /// The project has errors. Exit status 1.
    Project(String),
    /// The call or a file could not be understood. Exit status 2.
    Input(String),
    /// Whoever read the output has gone. A command that can still fail must decide that before it returns this.
    Closed,
}

pub(crate) type Outcome = Result<(), Failure>;

impl Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Project(message) | Self::Input(message) => f.write_str(message),
            Self::Closed => Ok(()),
        }
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::Closed,
            _ => Self::Input(format!("The output could not be written: {error}.")),
        }
    }
}

impl Failure {
    /// A message about a file that could not be understood.
    pub(crate) fn about(file: &Path, message: impl Display) -> Self {
        Self::Input(format!("{}: {message}", file.display()))
    }

    pub(crate) fn errors(file: &Path, project: &Project, findings: &[Finding]) -> Self {
        let lines: Vec<String> = findings.iter().map(|finding| finding.line(file, project)).collect();
        Self::Project(lines.join("\n"))
    }
}

/// A file, and one behaviour in it.
#[derive(Args)]
pub(crate) struct Subject {
    /// A project, or anything that `import` reads. FILE#NAME is one behaviour of it
    pub file: FileArgument,
    /// The behaviour to use, instead of the project's main one
    #[arg(long, value_name = "NAME", alias = "behavior")]
    behaviour: Option<String>,
}

impl Subject {
    pub fn open(&self) -> Result<Project, Failure> {
        Ok(ethogram_core::import::open(&self.file)?)
    }

    /// The behaviour that is asked for, in either way.
    pub fn name(&self) -> Result<Option<&String>, Failure> {
        match (&self.file.behaviour, &self.behaviour) {
            (Some(first), Some(second)) if first != second => {
                Err(Failure::about(&self.file, format!("Both “{first}” and “{second}” are named. Name one behaviour.")))
            }
            (first, second) => Ok(first.as_ref().or(second.as_ref())),
        }
    }

    /// The named behaviour, or the main one.
    pub fn behaviour<'a>(&self, project: &'a Project) -> Result<&'a Behaviour, Failure> {
        let Some(name) = self.name()? else {
            let errors = || ethogram_core::compile(project, None).err().unwrap_or_default();
            return project.main_behaviour().ok_or_else(|| Failure::errors(&self.file, project, &errors()));
        };
        project.behaviour_named(name).ok_or_else(|| {
            let names: Vec<String> =
                project.behaviours.iter().map(|behaviour| format!("“{}”", behaviour.name)).collect();
            let remedy =
                if names.is_empty() { "It has none.".into() } else { format!("Choose one of {}.", names.join(", ")) };
            Failure::about(&self.file, format!("There is no behaviour called “{name}”. {remedy}"))
        })
    }

    pub fn compile(&self, project: &Project) -> Result<Program, Failure> {
        let name = &self.behaviour(project)?.name;
        ethogram_core::compile(project, Some(name)).map_err(|errors| Failure::errors(&self.file, project, &errors))
    }
}

pub fn main() -> ExitCode {
    refuse_mistyped_command();
    let call = Call::parse();
    let outcome = match call.command {
        None => open_editor(call.file),
        Some(Command::Sample(sample)) => sample.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Orders(orders)) => orders.run(),
        Some(Command::Trace(trace)) => trace.run(),
        Some(Command::Run(run)) => run.run(),
        Some(Command::Train(train)) => train.run(),
        Some(Command::Test(test)) => test.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Search(search)) => search.run(),
        Some(Command::Similar(similar)) => similar.run(),
        Some(Command::Completions(completions)) => completions.run(),
    };
    let (message, status) = match outcome {
        Ok(()) | Err(Failure::Closed) => return ExitCode::SUCCESS,
        Err(Failure::Project(message)) => (message, 1),
        Err(Failure::Input(message)) => (message, 2),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}

/// A bare word that names no file is not for the editor. Where no file is expected, clap suggests a command.
fn refuse_mistyped_command() {
    let Some(word) = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return };
    if !Command::has_subcommand(&word) && word.chars().all(char::is_alphabetic) && !Path::new(&word).exists() {
        Command::augment_subcommands(clap::Command::new("ethogram"))
            .subcommand_required(true)
            .try_get_matches()
            .err()
            .filter(|error| error.kind() == clap::error::ErrorKind::InvalidSubcommand)
            .inspect(|error| error.exit());
    }
}

#[cfg(feature = "gui")]
fn open_editor(file: Option<FileArgument>) -> Outcome {
    let (path, behaviour) = file.map(|file| (file.path, file.behaviour)).unzip();
    #[cfg(windows)]
    crate::console::close_own();
    let launched = crate::editor::launch(path, behaviour.flatten());
    #[cfg(windows)]
    let launched = launched.inspect_err(|message| crate::console::show_unseen(message));
    launched.map_err(Failure::Input)
}

#[cfg(not(feature = "gui"))]
fn open_editor(_: Option<FileArgument>) -> Outcome {
    Err(Failure::Input("This build has no editor. Run `ethogram --help` to see its commands.".into()))
}
