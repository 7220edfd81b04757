//! A hero walks through a dungeon whose goblins run a behaviour from Ethogram.

pub mod dungeon;
pub mod goblin;
#[cfg(test)]
mod tests;

/// Has the tests compile and run the embedding guide's code.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingGuide;
