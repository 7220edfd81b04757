//! Exports Ethogram behaviours as Rust or JSON.

mod build_script;
#[doc(hidden)]
pub mod compiled;
mod json;
#[doc(hidden)]
pub mod kept;
mod rust;
mod svg;

pub use build_script::Export;
pub use json::to_json;
pub use rust::{to_rust, to_rust_with_adapter};
#[doc(hidden)]
pub use svg::escaped as xml_text;
#[doc(hidden)]
pub use svg::to_svg;
