//! Drives: the examples of the GRUE paper, what GAIA adds, the arbiter's invariants, and the tools around them.

mod gaia;
mod grue;
mod invariants;
mod tools;

use ethogram_tests::armoury::*;
use serde_json::{Value as Json, json};

fn legs() -> Json {
    json!({ "resource": ethogram_core::vocabulary::channel_id("legs") })
}

fn act(action: &str) -> Json {
    step(action, "nothing")
}
