//! Internal: the projects that are built into Ethogram. Any release may change this crate.

#![doc(hidden)]

/// A project that shows something of what Ethogram can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// Its file's name, without `.ethogram.json`.
    pub name: &'static str,
    /// One sentence.
    pub description: &'static str,
    /// The project file.
    pub text: &'static str,
}

macro_rules! sample {
    ($name:literal, $description:literal) => {
        Sample { name: $name, description: $description, text: include_str!(concat!("../", $name, ".ethogram.json")) }
    };
}

/// Every sample, the simplest first.
pub const ALL: &[Sample] = &[
    sample!("xman", "A hungry character finds food with a goal tree, and meets a monster with an intention table."),
    sample!("guard", "A nested state machine: guards patrol, grow suspicious and give chase. You can play the thief."),
    sample!("maze", "A runner and ghosts who know only what they have seen."),
    sample!("soccer", "Five a side, with a game model of its own. The library holds more players to try."),
    sample!(
        "village",
        "Drives: people who eat, sleep, work and chat, and guards who inherit from them. You raise the alarm."
    ),
    sample!("tileworld", "Drives with a goal for each hole, and programs that bind tiles by their properties."),
    sample!(
        "dungeon",
        "A goblin for a game with its own game model. It runs on the bench: set its health, and show it a hero."
    ),
    sample!(
        "squads",
        "Two teams fight a monster, learn from experience and follow strategies. You can play the monster."
    ),
    sample!("duel", "A ninja finds the pattern in your moves, and counters it."),
];

/// The sample with this name.
pub fn named(name: &str) -> Option<Sample> {
    ALL.iter().copied().find(|sample| sample.name == name)
}

macro_rules! cases {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../library/", $name, ".ethogram.json")))),*]
    };
}

/// The built-in library: each case's file, with its name less `.ethogram.json`.
#[doc(hidden)]
pub const LIBRARY: &[(&str, &str)] = cases![
    "all-rounder",
    "ambush",
    "ball-chaser",
    "defend-territory",
    "defender",
    "dribbler",
    "escort",
    "fetch-and-carry",
    "flank",
    "flee",
    "forage",
    "goalkeeper",
    "hit-and-run",
    "hunt",
    "idle",
    "investigate",
    "keep-your-distance",
    "man-marker",
    "midfielder",
    "patrol",
    "penalty-taker",
    "poacher",
    "reinforce",
    "rest-when-tired",
    "scout",
    "sentry",
    "striker",
    "sweeper",
    "take-cover",
    "winger",
];
