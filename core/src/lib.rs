//! Internal: Ethogram's projects, checker, compiler and arena, which its other crates share.
//!
//! Nothing here is offered, and any release may change it. A game uses `ethogram-runtime`, its build script uses
//! `ethogram-codegen`, and other tools call the `ethogram` command.

#![doc(hidden)]

mod advice;
pub mod arena;
pub mod bench;
pub mod check;
pub mod compile;
pub mod drives;
pub mod edit;
pub mod experiment;
pub mod expression;
pub mod file;
mod finding;
pub mod import;
pub mod layout;
pub mod library;
pub mod names;
pub mod orders;
mod prefetch;
pub mod project;
pub mod recording;
pub mod refactor;
pub mod testing;
pub mod why;
pub mod words;

pub use arena::{Outcome, Trial};
pub use check::check;
pub use compile::compile;
pub use finding::{Finding, Severity};
pub use project::Project;
