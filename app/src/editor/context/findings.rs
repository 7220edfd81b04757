//! The project's problems, found off the UI thread as the designer edits.

use std::collections::HashMap;

use egui::Context;
use ethogram_core::check::check;
use ethogram_core::edit::Document;
use ethogram_core::finding::Finding;
use ethogram_core::project::Id;
use ethogram_core::words::counted;

use super::background::Background;
use super::{Dialog, Panel, Request, Workspace};

#[derive(Default)]
struct Report {
    list: Vec<Finding>,
    /// Places in the list, by behaviour and part.
    by_site: HashMap<(Option<Id>, Option<Id>), Vec<usize>>,
    /// The first, and so the gravest, in each behaviour.
    worst: HashMap<Id, usize>,
}

impl Report {
    fn new(list: Vec<Finding>) -> Self {
        let mut report = Self::default();
        for (place, finding) in list.iter().enumerate() {
            report.by_site.entry((finding.site.behaviour, finding.site.part)).or_default().push(place);
            if let Some(behaviour) = finding.site.behaviour {
                report.worst.entry(behaviour).or_insert(place);
            }
        }
        Self { list, ..report }
    }
}

/// They can be a few frames older than the project, so they may name parts that are gone.
#[derive(Default)]
pub struct Findings {
    report: Report,
    job: Background<Report>,
    asked_at: Option<u64>,
    generation: u64,
}

impl Findings {
    /// Errors first.
    pub fn all(&self) -> &[Finding] {
        &self.report.list
    }

    /// Those of a node, state or transition, errors first.
    pub fn of_part(&self, behaviour: Id, part: Id) -> impl Iterator<Item = &Finding> {
        self.at(Some(behaviour), Some(part))
    }

    /// Those with exactly this site, errors first.
    pub fn at(&self, behaviour: Option<Id>, part: Option<Id>) -> impl Iterator<Item = &Finding> {
        self.report.by_site.get(&(behaviour, part)).into_iter().flatten().map(|&place| &self.report.list[place])
    }

    pub fn worst_in(&self, behaviour: Id) -> Option<&Finding> {
        self.report.worst.get(&behaviour).map(|&place| &self.report.list[place])
    }

    /// Grows whenever they are replaced.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn is_current(&self, document: &Document) -> bool {
        !self.job.is_busy() && self.asked_at == Some(document.revision())
    }

    pub(super) fn refresh(&mut self, ctx: &Context, document: &Document) {
        if let Some(report) = self.job.poll() {
            self.report = report;
            self.generation += 1;
        }
        if !self.job.is_busy() && self.asked_at.replace(document.revision()) != Some(document.revision()) {
            let project = document.project().clone();
            self.job.start(ctx, move || Report::new(check(&project)));
        }
    }
}

/// "2 errors, 1 warning".
pub fn summary(findings: &[Finding]) -> String {
    let errors = findings.partition_point(Finding::is_error);
    let counts = [(errors, "error"), (findings.len() - errors, "warning")].into_iter().filter(|count| count.0 > 0);
    let parts: Vec<_> = counts.map(|(count, word)| counted(count, word)).collect();
    if parts.is_empty() { "No problems".into() } else { parts.join(", ") }
}

/// Goes to the problem after the selected one.
pub fn visit_next(workspace: &mut Workspace) {
    let here = (workspace.location.map(|location| location.behaviour), workspace.selection.first().copied());
    let mut sites: Vec<_> = workspace.findings.all().iter().map(|finding| &finding.site).collect();
    let mut seen = std::collections::HashSet::new();
    sites.retain(|site| seen.insert((site.behaviour, site.part)));
    let next = sites.iter().position(|site| (site.behaviour, site.part) == here).map_or(0, |place| place + 1);
    if let Some(site) = sites.get(next).or(sites.first()).map(|&site| site.clone()) {
        workspace.visit(&site);
    }
}

impl Workspace {
    pub fn refuse_for_errors(&mut self, title: String, errors: &[Finding]) {
        let project = self.project();
        let lines = errors.iter().take(20).map(|error| format!("{}: {error}", error.place(&project))).collect();
        let refusal = Dialog::message(title, "These must be put right first:").listing(lines);
        self.ask(refusal.answer("Show the problems", Request::Show(Panel::Problems)));
    }
}
