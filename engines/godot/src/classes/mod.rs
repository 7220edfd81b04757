//! The classes that Godot sees.

pub mod action;
mod agent;
pub mod cast;
pub mod crowd;
mod inspector;
mod reflection;
pub mod team;
mod things;
