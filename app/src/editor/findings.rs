//! The project's problems, found off the UI thread as the designer edits.

use std::collections::HashMap;

use egui::Context;
use ethogram_core::check::{Finding, check};
use ethogram_core::edit::Document;
use ethogram_core::project::Id;

use super::background::Background;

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

    pub(super) fn is_current(&self, document: &Document) -> bool {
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
