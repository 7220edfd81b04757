//! Finds everything that is wrong with a project.

use ethogram_authoring::lint;
use ethogram_compiler::compile;
use ethogram_compiler::finding::Finding;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::{Project, Scenario};
use ethogram_sim::arena;

/// Lists a project's errors, and then its warnings.
pub fn check(project: &Project) -> Vec<Finding> {
    let mut findings = compile::findings(project);
    findings.extend(arena::findings(project));
    lint::lint(project, &mut findings);
    lint::drop_silenced(project, &mut findings);
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// The part of [`check`] that says what cannot work in one scenario, although it runs.
pub fn lacks(project: &Project, scenario: &Scenario) -> Vec<Finding> {
    let completed = project.with_completed_kinds();
    let vocabulary = Vocabulary::new(&completed);
    let mut findings = lint::lacks(&vocabulary, std::slice::from_ref(scenario));
    lint::drop_silenced(project, &mut findings);
    findings
}
