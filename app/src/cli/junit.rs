//! A project's test results as JUnit XML.

use std::collections::HashSet;
use std::path::Path;

use ethogram_core::file::REPORT_NAME;
use ethogram_core::project::Test;
use ethogram_core::testing::Report;
use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

/// `errors` are the project's own. If there are any, they make one more case, so that the report fails as the command does.
pub(super) fn to_xml(file: &Path, results: &[(&Test, Report)], errors: &[String]) -> Result<String, SerializeError> {
    let tests = results.iter().map(|(test, report)| {
        let kind = if report.problem.is_some() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        (&*test.name, status(kind, &report.complaints()))
    });
    let check = (!errors.is_empty()).then(|| ("The project has no errors", status(NonSuccessKind::Error, errors)));
    let (names, statuses): (Vec<&str>, Vec<TestCaseStatus>) = tests.chain(check).unzip();
    let class = class_name(file);
    let mut suite = TestSuite::new(one_line(&file.display().to_string()));
    for (name, status) in distinct(&names).into_iter().zip(statuses) {
        let mut case = TestCase::new(name, status);
        case.set_classname(&class);
        suite.add_test_case(case);
    }
    quick_junit::Report::new(REPORT_NAME).add_test_suite(suite).to_string()
}

fn status(kind: NonSuccessKind, complaints: &[String]) -> TestCaseStatus {
    let lines: Vec<String> = complaints.iter().map(|complaint| one_line(complaint)).collect();
    let Some(first) = lines.first() else { return TestCaseStatus::success() };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_message(first).set_description(lines.join("\n"));
    status
}

/// Jenkins shows what follows the last full stop as the class, and the rest as its package.
fn class_name(file: &Path) -> String {
    let stem = one_line(&file.file_stem().unwrap_or_default().to_string_lossy());
    format!("ethogram.{}", stem.strip_suffix(".ethogram").unwrap_or(&stem).replace('.', "_"))
}

/// XML cannot hold some characters, and a control character could take the text after it away with it.
fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A reader of JUnit takes tests of one name for one test. The first keeps its name, and the rest are numbered.
fn distinct(names: &[&str]) -> Vec<String> {
    let tidy = |name: &&str| match one_line(name).trim() {
        "" => "Test".to_owned(),
        name => name.to_owned(),
    };
    let mut names: Vec<String> = names.iter().map(tidy).collect();
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    for name in names.iter_mut().filter(|name| !seen.insert(String::clone(name))) {
        let mut number = 2;
        while !taken.insert(format!("{name} ({number})")) {
            number += 1;
        }
        *name = format!("{name} ({number})");
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_tests_share_a_name_and_none_loses_its_own() {
        let names = ["Moves", "Moves", "Moves (2)", "Moves\n", " ", "a\u{1b}[b", "a\u{ffff}[b"];
        assert_eq!(distinct(&names), ["Moves", "Moves (3)", "Moves (2)", "Moves (4)", "Test", "a [b", "a [b (2)"]);
    }

    #[test]
    fn the_class_is_the_projects_name() {
        assert_eq!(class_name(Path::new("../ai.d/door.ethogram.json")), "ethogram.door");
        assert_eq!(class_name(Path::new("Tür v1.2.json")), "ethogram.Tür v1_2");
    }
}
