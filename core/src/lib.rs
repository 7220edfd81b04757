//! Ethogram without its window: projects, the checker, the compiler and the arena.
//!
//! Only what this page lists is offered. The hidden modules are internal: they are shared between Ethogram's
//! own crates, and are free to change in any release.

#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod expression;
#[doc(hidden)]
pub mod file;
#[doc(hidden)]
pub mod project;

pub use project::Project;
