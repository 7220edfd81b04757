//! Internal to Ethogram: the way in to its model, compiler, authoring tools and simulation, and what needs them all.
//!
//! Nothing here is offered, and any release may change it. A game uses `ethogram-runtime`, its build script uses
//! `ethogram-codegen`, and other tools call the `ethogram` command.

#![doc(hidden)]

pub mod check;
pub mod library;

pub use check::check;
pub use ethogram_authoring::{edit, import, layout, lint, names, refactor, tuning};
pub use ethogram_compiler::compile::compile;
pub use ethogram_compiler::finding::{Finding, Severity};
pub use ethogram_compiler::{compile, finding, orders, references, source_map, vocabulary, words};
pub use ethogram_model::project::Project;
pub use ethogram_model::{Refusal, expression, file, project};
pub use ethogram_sim::arena::{Outcome, Trial};
pub use ethogram_sim::{arena, bench, experiment, recording, testing, why};
