//! Agents that sleep in a crowd. It is a binary of its own because it includes many exports.

mod compiled;
mod crowds;
#[path = "../all/saves/edits.rs"]
mod edits;
mod twins;
mod waiting;
mod world;
