//! Events that a test sends, and that are declared nowhere.

use std::collections::BTreeSet;

use ethogram_compiler::finding::{Finding, Lack, Site};
use ethogram_compiler::vocabulary::{Vocabulary, family_names};
use ethogram_model::project::DONE_PREFIX;

pub(super) fn unknown_events(vocabulary: &Vocabulary<'_>) -> Vec<Finding> {
    let is_declared =
        |name: &str| name.starts_with(DONE_PREFIX) || family_names(name).any(|name| vocabulary.event(name).is_some());
    let mut findings = Vec::new();
    for test in &vocabulary.project.tests {
        let sent: BTreeSet<&str> = test.script.iter().filter_map(|input| input.give.event_name()).collect();
        for name in sent.into_iter().filter(|name| !is_declared(name)) {
            let site = Site { part: Some(test.id), ..Site::default() };
            findings.push(Lack::Event { event: name.to_owned() }.warning(vocabulary.project, site));
        }
    }
    findings
}
