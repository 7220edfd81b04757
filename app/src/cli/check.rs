//! `ethogram check`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use ethogram_core::recording::Recorded;
use ethogram_core::words::counted;
use ethogram_core::{Finding, Project, recording};
use serde_json::{Value as Json, json};

use super::{Failure, Outcome, Subject};

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    subject: Subject,
    /// Print one JSON object, with the counts and each finding
    #[arg(long)]
    json: bool,
    /// With a game's recording: the project that its behaviour was exported from
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Outcome {
        let file = &self.subject.file;
        let is_named_as_a_run = file.to_string_lossy().to_lowercase().ends_with(recording::ENDING);
        if is_named_as_a_run || self.project.is_some() || Recorded::of(file).is_some() {
            return super::check_recording::run(file, self.project.as_deref(), self.json);
        }
        let (project, file) = (self.subject.open()?, &self.subject.file);
        let mut findings = ethogram_core::check(&project);
        if self.subject.name()?.is_some() {
            let behaviour = self.subject.behaviour(&project)?;
            let in_the_way = ethogram_core::compile(&project, Some(&behaviour.name)).err().unwrap_or_default();
            findings.retain(|finding| finding.site.behaviour == Some(behaviour.id) || in_the_way.contains(finding));
        }
        let errors = findings.iter().filter(|finding| finding.is_error()).count();
        let (warnings, mut out) = (findings.len() - errors, stdout().lock());
        let printed = if self.json {
            let findings: Vec<Json> = findings.iter().map(|finding| as_json(finding, &project)).collect();
            writeln!(out, "{}", json!({ "errors": errors, "warnings": warnings, "findings": findings }))
        } else {
            findings.iter().try_for_each(|finding| writeln!(out, "{}", finding.line(file, &project)))
        };
        let summary = format!("{}: {}, {}.", file.display(), counted(errors, "error"), counted(warnings, "warning"));
        if errors > 0 {
            return Err(Failure::Project(summary));
        }
        eprintln!("{summary}");
        Ok(printed?)
    }
}

pub(super) fn as_json(finding: &Finding, project: &Project) -> Json {
    let site = &finding.site;
    let expression = site.formula.as_ref().map(|(formula, span)| {
        let column = |byte: usize| formula.0.get(..byte).map_or(0, |before| before.chars().count());
        json!({ "text": formula.0, "start": column(span.start), "end": column(span.end) })
    });
    json!({
        "severity": if finding.is_error() { "error" } else { "warning" },
        "code": finding.code,
        "message": finding.message,
        "remedy": finding.remedy,
        "place": finding.place(project),
        "behaviour": site.behaviour.and_then(|id| project.behaviour(id)).map(|behaviour| &behaviour.name),
        "nodes": site.part.iter().chain(&finding.related).collect::<Vec<_>>(),
        "expression": expression,
        "about": finding.lack.as_ref().map(|lack| lack.names()),
    })
}
