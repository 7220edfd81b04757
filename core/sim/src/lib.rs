//! Internal to Ethogram: all that runs a project, records the run, explains it or judges it.

#![doc(hidden)]

pub mod arena;
pub mod bench;
pub mod experiment;
pub mod recording;
pub mod testing;
pub mod why;
