//! Tests of the editor and the command line, in one binary so that they link once.

mod import;
mod run;
mod running_tests;
mod cli;
#[cfg(feature = "gui")]
mod ui;
