//! Mistakes that the game carries on after.

use std::fmt;

use bevy_ecs::prelude::*;

/// Something that is wrong with an export, an agent, or what the game offers. Each is also logged as an error.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The entity that it concerns, if there is one.
    pub entity: Option<Entity>,
    /// One sentence a line.
    pub text: String,
}

impl Problem {
    pub(crate) fn new(entity: Option<Entity>, text: impl fmt::Display) -> Self {
        Self { entity, text: text.to_string().trim_end().into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entity {
            Some(entity) => write!(f, "Entity {entity}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

pub(crate) fn log_problems(mut problems: MessageReader<Problem>) {
    problems.read().for_each(|problem| log::error!("{problem}"));
}
