//! A library of behaviours that can be searched by what they do and by their shape, and then reused.
//!
//! It follows sections 2 to 4 of Flórez Puga, Díaz-Agudo and González-Calero, *Experience-Based Design of Behaviors in
//! Videogames*. A case is the main behaviour of a small project, so every other command works on a case's file too.

mod adapt;
mod case;
mod extract;
mod folder;
mod insert;
mod label;
mod measure;
mod needs;
mod search;
mod shape;
mod solver;
mod suggest;
mod text;
mod wish;

pub use adapt::{Adaptation, Change, Difference};
pub use case::Case;
pub use extract::{extract, trial_of};
pub use folder::{Shelf, file_for, store};
pub use label::Label;
pub use measure::{Costs, Digraph, EXACT_NODES, Effort, Match, Measure, Pairing};
pub use needs::{Answer, Need, Plan, Word};
pub use search::{Hit, Library, Query, Reason, Sketch};
pub use shape::{Part, Shape};
pub use suggest::Suggestion;
pub use wish::{Asked, Closeness, Combine, Wish};
