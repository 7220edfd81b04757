//! Exports Ethogram behaviours as Rust or JSON.

#[doc(hidden)]
pub mod compiled;
mod json;
mod rust;
mod svg;

pub use json::to_json;
pub use rust::to_rust;
#[doc(hidden)]
pub use svg::escaped as xml_text;
#[doc(hidden)]
pub use svg::to_svg;
