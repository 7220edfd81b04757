//! A game's scripts as sensors, actions and events.

pub mod binding;
pub mod members;
pub mod provider;
pub mod wiring;
