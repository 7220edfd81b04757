//! Finds everything that is wrong with a project.

mod fix;
mod silence;

pub use fix::Fix;
pub use silence::silence;

pub use crate::finding::{Finding, Severity, Site};
use crate::project::Project;

/// Lists a project's errors, and then its warnings.
pub fn check(project: &Project) -> Vec<Finding> {
    let mut findings = crate::compile::findings(project);
    findings.extend(crate::arena::findings(project));
    crate::advice::advise(project, &mut findings);
    silence::drop_silenced(project, &mut findings);
    findings.sort_by_key(|finding| finding.severity);
    findings
}
