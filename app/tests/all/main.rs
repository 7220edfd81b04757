//! Tests of the editor and the command line, in one binary so that they link once.

#[cfg(feature = "gui")]
mod ui;
