//! What `engines/trace` runs, once it has built the engine's puppet.

use std::error::Error;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ethogram_model::file::read_text;
use ethogram_runtime::Cast;
use ethogram_sim::bench::{TickTrace, Tracer, parse_script};
use ethogram_tracer::Puppet;
use serde_json::json;

fn trace(script: &Path, export: &Path, inputs: &Path) -> Result<(), Box<dyn Error>> {
    let cast = Cast::from_json(&read_text(export)?).map_err(|error| format!("{}: {error}", export.display()))?;
    let program = &cast.programs()[0];
    let ticks = parse_script(&read_text(inputs)?, program).map_err(|error| format!("{}, {error}", inputs.display()))?;
    let mut puppet = Puppet::start(script, export, program)?;
    let mut tracer = Tracer::new(program);
    for input in &ticks {
        let TickTrace { tick, status, calls, outputs, sent, .. } = tracer.tick(&mut puppet, input)?;
        let mut line = json!({ "tick": tick, "status": status, "calls": calls });
        for (key, items) in [("outputs", outputs), ("sent", sent)].into_iter().filter(|(_, items)| !items.is_empty()) {
            line[key] = items.into();
        }
        writeln!(stdout(), "{line}")?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let outcome = match &arguments[..] {
        [script, export, inputs] => trace(script, export, inputs),
        _ => Err("Run this through engines/trace.".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
