//! A library of behaviours that can be searched by what they do and by their shape, and then reused.
//!
//! It follows sections 2 to 4 of Flórez Puga, Díaz-Agudo and González-Calero, *Experience-Based Design of Behaviors in
//! Videogames*. A case is the main behaviour of a small project, so every other command works on a case's file too.

mod adapt;
mod case;
mod criteria;
mod dependencies;
mod extract;
mod folder;
mod insert;
mod label;
mod measure;
mod search;
mod shape;
mod solver;
mod suggest;
mod text;

pub use adapt::{Adaptation, Change, Difference};
pub use case::Case;
pub use criteria::{Closeness, Combine, Criteria, DescriptorCriterion};
pub use dependencies::{Answer, Dependency, Insertion, Word};
pub use extract::{extract, trial_of};
pub use folder::{Shelf, file_for, store};
pub use label::Label;
pub use measure::{Costs, Digraph, EXACT_NODES, Effort, Match, Measure, Pairing};
pub use search::{Hit, Library, Query, Reason, Sketch};
pub use shape::{LabelledGraph, Vertex};
pub use suggest::Suggestion;
