//! `ethogram trace`.

use std::fmt::Display;
use std::io::{self, BufWriter, Write, stdout};
use std::path::PathBuf;

use ethogram_codegen::compiled::Build;
use ethogram_codegen::target::JSON;
use ethogram_core::bench::{BENCH_SEED, FIRST_MEMBER, TickInput, TracedAgent, Tracer, parse_script_of};
use ethogram_core::file::read_text;
use ethogram_core::finding::Lack;
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Agent, Program};

use super::{Failure, Outcome, Subject};

#[derive(clap::Args)]
pub(super) struct Trace {
    #[command(flatten)]
    subject: Subject,
    /// JSON Lines, one object a tick, with any of the keys dt, set, events and finish
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// Run with the values of one of the behaviour's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// What runs the behaviour
    #[arg(long, value_enum, default_value_t = Via::Interpreter)]
    via: Via,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Via {
    /// The interpreter, as in the editor
    Interpreter,
    /// The JSON export, loaded again
    Json,
    /// The Rust export, compiled with rustc
    Rust,
}

impl Trace {
    pub fn run(self) -> Outcome {
        let project = self.subject.open()?;
        let program = self.subject.compile(&project)?;
        let agent = self.agent(&program)?;
        let script = parse_script_of(&project, &read_text(&self.inputs)?, &program)
            .map_err(|error| Failure::Input(format!("{}, {error}", self.inputs.display())))?;
        for (event, line) in script.unknown_events {
            eprintln!("{}, line {line}: {}", self.inputs.display(), Lack::Event { event });
        }
        let script = script.ticks;
        match self.via {
            Via::Interpreter => self.print(&program, TracedAgent::from(agent), &script),
            Via::Json => {
                let export = self.subject.export(&project, &JSON, false)?;
                let loaded = Program::from_json(&export).map_err(|error| self.failed(error))?;
                self.print(&loaded, TracedAgent::from(self.agent(&loaded)?), &script)
            }
            Via::Rust => {
                let build = Build::new(std::slice::from_ref(&program)).map_err(|error| self.failed(error))?;
                let mut compiled = build.agent(0, BENCH_SEED).map_err(|error| self.failed(error))?;
                if !compiled.switch_variant(agent.variant_name()).map_err(|error| self.failed(error))? {
                    return Err(self.failed("The Rust export lacks the variant."));
                }
                self.print(&program, compiled.in_team_as(FIRST_MEMBER), &script)
            }
        }
    }

    fn agent(&self, program: &Program) -> Result<Agent, Failure> {
        let variant = self.variant.as_deref().unwrap_or_default();
        Agent::with_variant(program, variant, BENCH_SEED).map_err(|_| {
            let known: Vec<String> = program.variants().map(|name| format!("“{name}”")).collect();
            let remedy = match known.is_empty() {
                true => "It has none, so leave out --variant.".to_owned(),
                false => format!("Choose one of {}.", known.join(", ")),
            };
            let file = self.subject.file.display();
            Failure::Input(format!("{file}: “{}” has no variant called “{variant}”. {remedy}", program.name()))
        })
    }

    fn failed(&self, error: impl Display) -> Failure {
        Failure::about(&self.subject.file, error)
    }

    fn print(&self, program: &Program, mut engine: impl Engine<Error: Display>, script: &[TickInput]) -> Outcome {
        let (mut tracer, mut out) = (Tracer::new(program), BufWriter::new(stdout().lock()));
        for input in script {
            let trace = tracer.tick(&mut engine, input).map_err(|error| self.failed(error))?;
            serde_json::to_writer(&mut out, &trace).map_err(io::Error::from)?;
            writeln!(out)?;
        }
        Ok(out.flush()?)
    }
}
