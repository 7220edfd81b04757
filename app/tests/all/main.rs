//! Tests of the editor and the command line, in one binary so that they link once.

mod cli;
mod embedding;
mod help;
mod import;
mod library;
mod run;
mod running_tests;
#[cfg(feature = "gui")]
mod ui;
