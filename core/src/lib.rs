//! Ethogram without its window: projects, the checker, the compiler and the arena.
//!
//! Only what this page lists is offered. The hidden modules are internal: they are shared between Ethogram's
//! own crates, and are free to change in any release.

mod finding;

mod advice;
#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod compile;
#[doc(hidden)]
pub mod drives;
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod experiment;
#[doc(hidden)]
pub mod expression;
#[doc(hidden)]
pub mod file;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod library;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod orders;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod recording;
#[doc(hidden)]
pub mod refactor;
#[doc(hidden)]
pub mod testing;
#[doc(hidden)]
pub mod why;
#[doc(hidden)]
pub mod words;

pub use arena::{Outcome, Trial};
pub use check::check;
pub use compile::compile;
pub use finding::{Finding, Severity};
pub use project::Project;
