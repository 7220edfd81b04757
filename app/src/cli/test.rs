//! `ethogram test`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use ethogram_core::file::{Kind, is_standard_output, refuse_foreign, write_output};
use ethogram_core::project::Test;
use ethogram_core::testing::{Examiner, Parts, Report, Tally, Verdict};
use ethogram_core::{Finding, Project, import, testing};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Failure, Outcome, check, junit};

#[derive(clap::Args)]
pub(super) struct RunTests {
    /// A project
    file: PathBuf,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "PATH")]
    junit: Option<PathBuf>,
}

type Results<'a> = [(&'a Test, Report)];

impl RunTests {
    pub fn run(self) -> Outcome {
        if let Some(path) = &self.junit {
            refuse_foreign(path, Kind::TestReport)?;
        }
        let project = match import::open(&self.file) {
            Ok(project) => Arc::new(project),
            Err(error) => {
                // Otherwise a build server would show an earlier run's report as this one's.
                self.write_junit(&[], &[error.to_string()])?;
                return Err(error.into());
            }
        };
        let mut errors = ethogram_core::check(&project);
        errors.retain(Finding::is_error);
        let error_lines: Vec<String> = errors.iter().map(|error| error.line(&self.file, &project)).collect();
        let results: Vec<_> = project.tests.iter().map(|test| (test, examine(&project, test))).collect();
        self.write_junit(&results, &error_lines)?;
        let reached: Parts = results.iter().flat_map(|result| &result.1.reached).copied().collect();
        let all = testing::coverable(&project);
        let coverage = (all.intersection(&reached).count(), all.len());
        let printed = if self.junit.as_deref().is_some_and(is_standard_output) {
            Ok(())
        } else if self.json {
            print_json(&results, errors.iter().map(|error| check::as_json(error, &project)).collect(), coverage)
        } else {
            print_text(&results, coverage)
        };
        self.verdict(&results, error_lines)?;
        Ok(printed?)
    }

    fn write_junit(&self, results: &Results<'_>, errors: &[String]) -> Outcome {
        let Some(path) = &self.junit else { return Ok(()) };
        let xml = junit::to_xml(&self.file, results, errors).map_err(|error| Failure::about(path, error))?;
        Ok(write_output(path, Kind::TestReport, xml.as_bytes())?)
    }

    fn verdict(&self, results: &Results<'_>, mut lines: Vec<String>) -> Outcome {
        let file = self.file.display();
        if !lines.is_empty() {
            lines.push(format!("{file}: The tests do not pass while the project has errors."));
        }
        let failed = results.iter().filter(|result| !result.1.passed()).count();
        if failed > 0 {
            lines.push(format!("{file}: {failed} of {} tests failed.", results.len()));
        }
        if lines.is_empty() { Ok(()) } else { Err(Failure::Project(lines.join("\n"))) }
    }
}

fn examine(project: &Arc<Project>, test: &Test) -> Report {
    let all_seeds = |examiner: Examiner| {
        let progress = ProgressBar::new(examiner.seeds().count() as u64);
        let runs = examiner.seeds().into_par_iter().filter_map(|seed| examiner.run(seed, || true));
        let report = examiner.report(runs.inspect(|_| progress.inc(1)).reduce(Tally::default, Tally::merged));
        progress.finish_and_clear();
        report
    };
    Examiner::new(project, test).map_or_else(|report| report, all_seeds)
}

fn print_text(results: &Results<'_>, (reached, parts): (usize, usize)) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if results.is_empty() {
        return writeln!(out, "This project has no tests. Add one in the editor's Tests panel.");
    }
    for (test, report) in results {
        writeln!(out, "{}  {}", if report.passed() { "passed" } else { "FAILED" }, test.name)?;
        report.complaints().iter().try_for_each(|complaint| writeln!(out, "        {complaint}"))?;
    }
    let passed = results.iter().filter(|result| result.1.passed()).count();
    writeln!(
        out,
        "{passed} of {} passed. They reached {reached} of {parts} nodes, states and transitions.",
        results.len()
    )
}

fn print_json(results: &Results<'_>, errors: Vec<Value>, (reached, parts): (usize, usize)) -> io::Result<()> {
    let passed = errors.is_empty() && results.iter().all(|result| result.1.passed());
    let tests: Value = results.iter().map(|(test, report)| test_json(test, report)).collect();
    let coverage = json!({ "reached": reached, "of": parts });
    writeln!(io::stdout(), "{}", json!({ "passed": passed, "errors": errors, "tests": tests, "coverage": coverage }))
}

fn test_json(test: &Test, report: &Report) -> Value {
    let failure = |it: &testing::Failure| json!({ "seed": it.seed, "tick": it.tick, "seen": it.seen });
    let verdict = |verdict: &Verdict| {
        let failure = verdict.failure.as_ref().map(failure);
        json!({ "expectation": verdict.expectation, "passed": verdict.passed, "held": verdict.held, "failure": failure })
    };
    let flaws = report.flaws.iter().map(|(flaw, first)| json!({ "code": flaw.code(), "failure": failure(first) }));
    json!({
        "name": test.name,
        "passed": report.passed(),
        "runs": report.runs,
        "problem": report.problem,
        "flaws": flaws.collect::<Value>(),
        "expectations": report.verdicts.iter().map(verdict).collect::<Value>(),
    })
}
