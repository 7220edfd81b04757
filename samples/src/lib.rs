//! Internal: the samples and templates that are built into Ethogram. Any release may change this crate.

#![doc(hidden)]

/// A project that shows something of what Ethogram can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// Its file's name, without `.ethogram.json`.
    pub name: &'static str,
    /// One sentence.
    pub description: &'static str,
    /// Whether it shows intention tables, teams or drives, which a newcomer can leave for later.
    pub is_advanced: bool,
    /// The project file.
    pub text: &'static str,
}

macro_rules! sample {
    ($name:literal, $description:literal $(, $folder:literal)?) => {
        Sample {
            name: $name,
            description: $description,
            is_advanced: false,
            text: include_str!(concat!("../", $($folder,)? $name, ".ethogram.json")),
        }
    };
}

const fn advanced(sample: Sample) -> Sample {
    Sample { is_advanced: true, ..sample }
}

/// Every sample, the simplest first.
pub const ALL: &[Sample] = &[
    sample!("xman", "A hungry character searches a yard for food, and keeps clear of a monster."),
    sample!("guard", "Guards patrol, grow suspicious and give chase. You can play the thief."),
    sample!("maze", "A runner and ghosts who know only what they have seen."),
    sample!("dungeon", "Monsters with a game model of their own. On the bench, you set what they sense."),
    sample!("soccer", "Five a side, with a game model of its own. The library holds more players."),
    advanced(sample!("duel", "A ninja finds the pattern in your moves, and counters it.")),
    advanced(sample!("squads", "Two teams fight a monster, learn from experience and follow strategies.")),
    advanced(sample!("village", "People eat, sleep, work and chat, until you raise the alarm.")),
    advanced(sample!("tileworld", "An agent has a goal for each hole, and picks the tiles that fit it best.")),
];

/// Small projects to start from. Each can be played as it is.
pub const TEMPLATES: &[Sample] = &[
    sample!("companion", "It follows the player, and fetches the coins that it sees.", "templates/"),
    sample!(
        "patrol-and-chase",
        "A sentry walks a route, chases the player and searches when it loses them.",
        "templates/"
    ),
    sample!(
        "enemy-for-my-game",
        "It has a small game model of its own, for you to turn into your game’s.",
        "templates/"
    ),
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
