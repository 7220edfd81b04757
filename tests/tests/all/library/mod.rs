//! The behaviour library: its measures, searching, storing, reusing, and the cases that are built in.

mod adapting;
mod content;
mod measures;
mod reusing;
mod searching;
mod storing;

use std::sync::{Arc, LazyLock};

use ethogram_core::library::{Insertion, *};
use ethogram_core::project::*;
use ethogram_core::{check, file, testing};
use ethogram_runtime::internal::Random;
use ethogram_tests::library::{below, built_in};

static BUILT_IN: LazyLock<Library> = LazyLock::new(built_in);

fn case(name: &str) -> &'static Case {
    BUILT_IN.cases.iter().find(|case| case.name() == name).unwrap()
}

fn sample(name: &str) -> Project {
    file::from_text(ethogram_samples::named(name).unwrap().text).unwrap()
}

fn errors(project: &Project) -> Vec<String> {
    check(project).iter().filter(|finding| finding.is_error()).map(ToString::to_string).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}
