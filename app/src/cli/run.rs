//! `ethogram run`.

mod variants;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use ethogram_core::arena::TICK_MS;
use ethogram_core::check::lacks;
use ethogram_core::experiment::{Compared, Experiment, Plan, Variants};
use ethogram_core::finding::Lack;
use ethogram_core::{Outcome as Ending, Project, Trial, import};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPool;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use self::variants::Comparison;
use super::{Failure, Outcome};

/// Seeds are run and printed in batches, so that a long range needs little memory and shows results early.
const SEEDS_A_THREAD: usize = 32;

#[derive(clap::Args)]
pub(super) struct Run {
    /// A project, or anything that `import` reads
    file: PathBuf,
    /// The scenario to run, instead of the project's first
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// One seed, or all from A to B inclusive
    #[arg(long, value_name = "A..B", default_value = "1", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    /// Stop after this many ticks of 20 ms, in place of the scenario's own time
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// How many seeds to run at once, instead of one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print a line of JSON for each seed, or for each variant that is compared
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    comparison: Comparison,
}

pub(super) fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.trim_start_matches('=').parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("put the lower seed first".into()),
        _ => Err("give a whole number, or a range such as 1..200".into()),
    }
}

impl Run {
    pub fn run(self) -> Outcome {
        let project = import::open(&self.file)?;
        let Some(scenario) = self.scenario.as_ref().or(project.scenarios.first().map(|first| &first.name)) else {
            return Err(Failure::about(&self.file, "It has no scenario to run. Add one in the editor."));
        };
        let trial = Trial::new(&project, scenario).map_err(|errors| match project.scenario_named(scenario) {
            Some(_) => Failure::errors(&self.file, &project, &errors),
            None => Failure::about(&self.file, errors.iter().map(ToString::to_string).collect::<String>()),
        })?;
        let foreseen = project.scenario_named(scenario).map(|scenario| lacks(&project, scenario)).unwrap_or_default();
        foreseen.iter().for_each(|finding| eprintln!("{}", finding.line(&self.file, &project)));
        let mut told = Told { lacks: foreseen.into_iter().filter_map(|it| Some(*it.lack?)).collect(), target: false };

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| Failure::Input(format!("The threads could not be started: {error}.")))?;

        if let Some((behaviour, scenario)) =
            self.comparison.compare_variants.as_ref().zip(project.scenario_named(scenario))
        {
            let variants = self.comparison.variants(&self.file, &project, scenario, behaviour)?;
            return self.compare(&project, variants, trial.ticks(self.ticks), &pool);
        }

        let count = (self.seeds.end() - self.seeds.start()).saturating_add(1);
        let progress = progress_bar(count, "seeds");
        let mut seeds = self.seeds.clone();
        let mut sums = Vec::new();
        loop {
            let batch: Vec<u64> = seeds.by_ref().take(SEEDS_A_THREAD * pool.current_num_threads()).collect();
            if batch.is_empty() {
                break;
            }
            let one = |&seed: &u64| (seed, trial.run(seed, self.ticks), progress.inc(1));
            let endings: Vec<_> = pool.install(|| batch.par_iter().map(one).collect());
            progress.suspend(|| {
                endings.iter().try_for_each(|(seed, ending, ())| {
                    told.tell(*seed, ending);
                    self.print(*seed, ending)
                })
            })?;
            endings.into_iter().for_each(|(_, ending, ())| add(&mut sums, ending));
        }
        progress.finish_and_clear();
        if !self.json && count > 1 && !sums.is_empty() {
            let means: Vec<String> =
                sums.iter().map(|(name, sum)| format!("{name} {:.3}", sum / count as f64)).collect();
            writeln!(io::stdout(), "Mean of {count} seeds: {}", means.join(", "))?;
        }
        Ok(())
    }

    fn compare(&self, project: &Project, variants: Variants, ticks: u32, pool: &ThreadPool) -> Outcome {
        let plan = Plan {
            compared: Compared::Variants(variants),
            seeds: (*self.seeds.start(), *self.seeds.end()),
            seconds: f64::from(ticks) * TICK_MS as f64 / 1000.0,
            script: Vec::new(),
        };
        let experiment =
            Experiment::new(&Arc::new(project.clone()), plan).map_err(|why| Failure::about(&self.file, why))?;
        let progress = progress_bar(experiment.run_count() as u64, "runs");
        let one = |&run: &(usize, u64)| experiment.run(run, || true).inspect(|_| progress.inc(1));
        let table = experiment.table(|runs| pool.install(|| runs.par_iter().map(one).collect()));
        progress.finish_and_clear();
        Ok(self.comparison.print(&table.unwrap_or_default(), self.json)?)
    }

    fn print(&self, seed: u64, ending: &Ending) -> io::Result<()> {
        let (ticks, hash) = (ending.ticks, format!("{:016x}", ending.hash));
        if self.json {
            let measures: Map<String, Value> =
                ending.measures.iter().map(|(name, value)| (name.clone(), number(*value))).collect();
            writeln!(io::stdout(), "{}", json!({ "seed": seed, "ticks": ticks, "hash": hash, "measures": measures }))
        } else {
            let measures: String = ending.measures.iter().map(|(name, value)| format!(", {name} {value}")).collect();
            writeln!(io::stdout(), "Seed {seed}: {ticks} ticks{measures}, hash {hash}")
        }
    }
}

fn progress_bar(count: u64, things: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}} of {{len}} {things}, {{eta}} left"));
    ProgressBar::new(count).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// What has been said to be missing, so that many seeds say it once.
struct Told {
    lacks: Vec<Lack>,
    target: bool,
}

impl Told {
    fn tell(&mut self, seed: u64, ending: &Ending) {
        if let Some(fault) = &ending.fault {
            eprintln!("Seed {seed}: {fault}");
        }
        for miss in &ending.misses {
            if !self.lacks.iter().any(|known| miss.lack.is_part_of(known)) {
                eprintln!("Seed {seed}, at tick {}: {}", miss.tick, miss.lack);
                self.lacks.push(miss.lack.clone());
            }
        }
        if let Some(failure) = ending.missing_target.as_ref().filter(|_| !self.target) {
            eprintln!("Seed {seed}: {failure} If that is not meant, place one, or check first that it knows of one.");
            self.target = true;
        }
    }
}

fn add(sums: &mut Vec<(String, f64)>, ending: Ending) {
    if sums.is_empty() {
        *sums = ending.measures;
    } else {
        sums.iter_mut().zip(ending.measures).for_each(|(sum, measure)| sum.1 += measure.1);
    }
}

/// A count is printed as 12, and not as 12.0.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
