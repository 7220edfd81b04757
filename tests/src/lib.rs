//! What the tests and benchmarks that cross crates share.

pub mod armoury;
pub mod crowd;
pub mod draw;
pub mod library;
pub mod miser;
pub mod random;
pub mod shelter;
