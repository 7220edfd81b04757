//! Internal to Ethogram: what a designer makes, valid or not, and the files that hold it.

#![doc(hidden)]

pub mod expression;
pub mod file;
pub mod project;
mod refusal;

pub use refusal::Refusal;
