//! Finds everything that is wrong with a project.

mod fix;

pub use fix::Fix;

pub use crate::finding::{Finding, Severity, Site};
use crate::project::Project;

/// Lists a project's errors, and then its warnings.
pub fn check(project: &Project) -> Vec<Finding> {
    let mut findings = crate::compile::findings(project);
    findings.extend(crate::arena::findings(project));
    findings.sort_by_key(|finding| finding.severity);
    findings
}
