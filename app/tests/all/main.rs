//! Tests of the editor and the command line, in one binary so that they link once.

mod import;
mod run;
#[cfg(feature = "gui")]
mod ui;
