//! Internal to Ethogram: all that changes a project, lays it out, imports it or reasons about it.

#![doc(hidden)]

pub mod edit;
pub mod import;
pub mod layout;
pub mod lint;
pub mod names;
pub mod refactor;
pub mod tuning;
