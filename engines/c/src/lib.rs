//! Ethogram's runtime for C. `include/ethogram.h` is made from this, and its opening has the rules for every function.

#![deny(missing_docs)]
#![allow(clippy::missing_safety_doc, reason = "the header's opening has the rules for pointers")]

mod actor;
mod agent;
mod arguments;
mod bridge;
mod cast;
mod crowd;
mod description;
mod error;
mod event;
mod handles;
#[cfg(test)]
mod header;
mod host;
mod ledger;
mod model;
mod offer;
mod placement;
mod saving;
mod team;
mod value;
mod variables;

use std::ffi::c_char;

// For the WebAssembly module, whose callbacks are declared in Rust.
pub use self::event::EthogramEvent;
pub use self::host::{EthogramAudience, EthogramHappening, EthogramHost, EthogramPart, EthogramStatus};
pub use self::value::EthogramValue;

/// The version of this header, as major × 10000 + minor × 100 + patch.
pub const ETHOGRAM_VERSION: u32 = 100;

/// The version of the library, as `ETHOGRAM_VERSION` counts. It serves a header of its own version or an earlier one.
///
/// Ownership: nothing. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_version() -> u32 {
    ETHOGRAM_VERSION
}

/// The same as a text, such as "1.2.3".
///
/// Ownership: the library's, for ever. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_version_text() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
