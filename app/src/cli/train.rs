//! `ethogram train`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use ethogram_core::arena::Training;
use ethogram_core::words::counted;
use ethogram_core::{Trial, file};

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub(super) struct Train {
    /// The project. What its teams learn is saved in it
    file: PathBuf,
    /// The scenario to train in, instead of the project's first
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// One seed, or all from A to B inclusive. Each run starts with what was learnt in those before it
    #[arg(long, value_name = "A..B", default_value = "1..10", value_parser = super::run::seeds)]
    seeds: RangeInclusive<u64>,
    /// End each run after this many ticks of 20 ms, in place of the scenario's own time
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Start with no experience, in place of what the project has saved
    #[arg(long)]
    afresh: bool,
}

impl Train {
    pub fn run(self) -> Outcome {
        let project = file::load(&self.file)?;
        let Some(name) = self.scenario.as_ref().or(project.scenarios.first().map(|first| &first.name)) else {
            return Err(Failure::about(&self.file, "It has no scenario to train in. Add one in the editor."));
        };
        let Some(scenario) = project.scenario_named(name) else {
            let errors = Trial::new(&project, name).err().unwrap_or_default();
            return Err(Failure::about(&self.file, errors.iter().map(ToString::to_string).collect::<String>()));
        };
        let failed = |errors: Vec<_>| Failure::errors(&self.file, &project, &errors);
        let mut training = Training::new(&project, scenario, self.ticks, self.afresh).map_err(failed)?;
        for seed in self.seeds.clone() {
            let measures = training.run(seed, || true).map_err(failed)?;
            let measures: Vec<String> = measures.iter().map(|(name, value)| format!("{name} {value}")).collect();
            // The training is still saved if nobody reads this.
            let _ = writeln!(
                io::stdout(),
                "Seed {seed}: {}",
                if measures.is_empty() { "done".into() } else { measures.join(", ") }
            );
        }
        let learnt = training.finish().map_err(|why| Failure::Project(format!("{}: {why}", self.file.display())))?;

        // It may have been edited meanwhile.
        let mut project = file::load(&self.file)?;
        learnt.iter().for_each(|experience| experience.save_in(&mut project));
        file::save(&project, &self.file)?;
        for experience in &learnt {
            let Some(table) = project.behaviour(experience.table) else { continue };
            let kept = match experience.means.len() {
                0 => counted(experience.records.len(), "record"),
                means => counted(means, "mean"),
            };
            writeln!(io::stdout(), "“{}” now starts with {kept}. Export it again to ship them.", table.name)?;
        }
        Ok(())
    }
}
