//! Exports Ethogram behaviours as Rust or JSON.

#[doc(hidden)]
pub mod compiled;
mod json;
mod rust;

pub use json::to_json;
pub use rust::to_rust;
