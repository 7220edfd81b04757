//! `ethogram check`, of a saved run or a game's recording.

use std::io::{Write, stdout};
use std::path::Path;
use std::sync::Arc;

use ethogram_core::recording::{Recorded, Recording};
use ethogram_core::words::counted;
use serde_json::json;

use super::{Failure, Outcome};

pub(super) fn run(file: &Path, project: Option<&Path>, as_json: bool) -> Outcome {
    if project.is_none() && Recorded::of(file) == Some(Recorded::ByAGame) {
        let message = "A game made this recording. Name the project that it was exported from, with --project FILE.";
        return Err(Failure::about(file, message));
    }
    let project = project.map(ethogram_core::import::open).transpose()?.map(Arc::new);
    let recording = Recording::open(file, project.as_ref())?;
    let journal = recording.journal();
    let ticks = journal.end() - journal.start();
    let agents = journal.agents().count();
    let edition = recording.edition();
    let venue = edition.project.venue_name(edition.venue);
    let log = || journal.notes(0..=journal.end());
    let mut out = stdout().lock();
    if as_json {
        let mut summary = json!({ "ticks": ticks, "agents": agents, "seed": recording.seed(), "venue": venue });
        if let Some(cutoff) = recording.cutoff() {
            let log = Vec::from_iter(log().map(|(tick, note)| json!({ "tick": tick, "text": note.text() })));
            summary["cutoff"] = json!({ "tick": cutoff.tick, "why": cutoff.why, "log": log });
        }
        writeln!(out, "{summary}")?;
    } else {
        let summary = format!("{} of {}", counted(ticks as usize, "tick"), counted(agents, "agent"));
        writeln!(out, "{}: {summary}, in “{venue}”.", file.display())?;
        if let Some(cutoff) = recording.cutoff() {
            writeln!(out, "{}", cutoff.why)?;
            log().try_for_each(|(tick, note)| writeln!(out, "Tick {tick}: {}", note.text()))?;
        }
    }
    Ok(())
}
