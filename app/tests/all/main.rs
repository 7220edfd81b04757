//! Tests of the editor and the command line, in one binary so that they link once.

mod import;
#[cfg(feature = "gui")]
mod ui;
