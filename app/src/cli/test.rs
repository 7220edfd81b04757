//! `ethogram test`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use ethogram_codegen::xml_text;
use ethogram_core::file::write_atomically;
use ethogram_core::project::Test;
use ethogram_core::testing::{self, Examiner, Parts, Report, Verdict};
use ethogram_core::{Project, import};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Failure, Outcome};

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
        let project = Arc::new(import::open(&self.file)?);
        if let Some(path) = self.junit.as_ref().filter(|it| it.canonicalize().ok() == self.file.canonicalize().ok()) {
            return Err(Failure::about(path, "This is the project itself. Choose another file for the results."));
        }
        let mut errors = ethogram_core::check(&project);
        errors.retain(|finding| finding.is_error() && project.tests.is_empty());
        if !errors.is_empty() {
            return Err(Failure::errors(&self.file, &project, &errors));
        }
        let results: Vec<_> = project.tests.iter().map(|test| (test, examine(&project, test))).collect();
        if let Some(path) = &self.junit {
            write_atomically(path, junit(&self.file.display().to_string(), &results).as_bytes())?;
        }
        let reached: Parts = results.iter().flat_map(|result| &result.1.reached).copied().collect();
        let all = testing::coverable(&project);
        let coverage = (all.intersection(&reached).count(), all.len());
        let printed = if self.json { print_json(&results, coverage) } else { print_text(&results, coverage) };
        match results.iter().filter(|result| !result.1.passed()).count() {
            0 => Ok(printed?),
            failed => {
                Err(Failure::Project(format!("{}: {failed} of {} tests failed.", self.file.display(), results.len())))
            }
        }
    }
}

fn examine(project: &Arc<Project>, test: &Test) -> Report {
    let all_seeds = |examiner: Examiner| {
        let progress = ProgressBar::new(examiner.seeds().count() as u64);
        let runs = examiner.seeds().into_par_iter().filter_map(|seed| examiner.run(seed, || true));
        let report = examiner.report(runs.inspect(|_| progress.inc(1)).collect());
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

fn print_json(results: &Results<'_>, (reached, parts): (usize, usize)) -> io::Result<()> {
    let verdict = |verdict: &Verdict| {
        let failure = verdict.failure.as_ref().map(|it| json!({ "seed": it.seed, "tick": it.tick, "seen": it.seen }));
        json!({ "expectation": verdict.expectation, "passed": verdict.passed, "held": verdict.held, "failure": failure })
    };
    let test = |(test, report): &(&Test, Report)| {
        let verdicts: Value = report.verdicts.iter().map(verdict).collect();
        let (passed, runs) = (report.passed(), report.runs);
        json!({ "name": test.name, "passed": passed, "runs": runs, "problem": report.problem, "expectations": verdicts })
    };
    let (passed, tests): (_, Value) = (results.iter().all(|it| it.1.passed()), results.iter().map(test).collect());
    writeln!(
        io::stdout(),
        "{}",
        json!({ "passed": passed, "tests": tests, "coverage": { "reached": reached, "of": parts } })
    )
}

fn junit(suite: &str, results: &Results<'_>) -> String {
    let errors = results.iter().filter(|result| result.1.problem.is_some()).count();
    let failures = results.iter().filter(|result| !result.1.passed()).count() - errors;
    let (suite, tests) = (xml_text(suite), results.len());
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{suite}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n"
    );
    for (test, report) in results {
        xml += &format!("    <testcase name=\"{}\" classname=\"{suite}\"", xml_text(&test.name));
        let (tag, complaints) = (if report.problem.is_some() { "error" } else { "failure" }, report.complaints());
        xml += &complaints.first().map_or("/>\n".into(), |first| {
            let (first, all) = (xml_text(first), xml_text(&complaints.join("\n")));
            format!(">\n      <{tag} message=\"{first}\">{all}</{tag}>\n    </testcase>\n")
        });
    }
    xml + "  </testsuite>\n</testsuites>\n"
}
