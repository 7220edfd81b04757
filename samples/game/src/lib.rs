//! A hero walks through a dungeon whose monsters run behaviours from Ethogram, on its Bevy plug-in.

pub mod compiled;
pub mod dungeon;
pub mod hero;
pub mod monster;
#[cfg(test)]
mod tests;

/// What the build script exported.
pub mod export {
    include!(concat!(env!("OUT_DIR"), "/monsters.rs"));

    /// The JSON export as it was when the game was built.
    pub const JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/monsters.json"));
}
