//! Tests of the editor and the command line, in one binary so that they link once.

mod cli;
mod embedding;
mod export_limits;
mod help;
mod import;
mod layers;
mod library;
mod replacing;
mod run;
mod running_tests;
#[cfg(feature = "gui")]
mod ui;
