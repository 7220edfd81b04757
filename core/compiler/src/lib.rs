//! Internal to Ethogram: what a project's names mean, how its parts read, and its lowering to a program.

#![doc(hidden)]

pub mod compile;
pub mod finding;
pub mod orders;
pub mod references;
pub mod source_map;
mod spelling;
pub mod vocabulary;
pub mod words;
