//! Controls that edit the project, and that more than one panel shows. They keep no state of their own.

pub mod agent;
pub mod behaviours;
pub mod bindings;
pub mod builder;
pub mod declarations;
pub mod fact;
mod form;
pub mod goals;
pub mod name;
mod outputs;
pub mod problem;
pub mod ratings;
pub mod runs;
pub mod settings;
pub mod variants;

pub use form::{Form, action_items, order_buttons, readable};
