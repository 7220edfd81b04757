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
    if as_json {
        let seed = recording.seed();
        writeln!(stdout(), "{}", json!({ "ticks": ticks, "agents": agents, "seed": seed, "venue": venue }))?;
    } else {
        let summary = format!("{} of {}", counted(ticks as usize, "tick"), counted(agents, "agent"));
        writeln!(stdout(), "{}: {summary}, in “{venue}”.", file.display())?;
    }
    Ok(())
}
