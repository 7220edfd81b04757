//! Exports Ethogram behaviours as Rust or JSON whenever a game is built.
//!
//! Add this crate to `[build-dependencies]`, and use [`Export`] in `build.rs`. What is hidden from this page is
//! internal, and any release may change it.

#![deny(missing_docs)]

mod build_script;
#[doc(hidden)]
pub mod compiled;
mod identifiers;
mod interfaces;
mod json;
#[doc(hidden)]
pub mod kept;
mod rust;
mod stack;
mod svg;
#[doc(hidden)]
pub mod target;
mod unusable;

pub use build_script::Export;
#[doc(hidden)]
pub use {
    json::to_json,
    rust::{Footprint, footprint, to_rust, to_rust_with_adapter},
    svg::to_svg,
    unusable::{MAX_STACK_BYTES, Unusable},
};
