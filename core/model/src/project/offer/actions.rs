//! What the arena lets a behaviour do.

use super::Takes;
use crate::project::{Action, Parameter, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    MoveTo,
    Explore,
    Wander,
    Patrol,
    Follow,
    Flee,
    Steer,
    Stand,
    Face,
    LookAround,
    Consume,
    Attack,
    PickUp,
    Drop,
    Push,
    Kick,
    Say,
    MakeNoise,
    Mark,
    Unmark,
    Forget,
    Change,
    Advance,
    Turn,
    FindCover,
    PickPlace,
}

struct Row {
    verb: Verb,
    name: &'static str,
    category: &'static str,
    /// An action that occupies nothing is instant.
    channels: &'static [&'static str],
    takes: &'static [Takes],
    does: &'static str,
    /// Completes "Fails if". It is blank for one that never does.
    fails: &'static str,
    /// The name of its output, if it finds a place.
    finds: Option<&'static str>,
}

impl Row {
    const fn finding(self, output: &'static str) -> Self {
        Self { finds: Some(output), ..self }
    }
}

const fn row(
    (verb, name): (Verb, &'static str),
    (category, channels): (&'static str, &'static [&'static str]),
    takes: &'static [Takes],
    does: &'static str,
    fails: &'static str,
) -> Row {
    Row { verb, name, category, channels, takes, does, fails, finds: None }
}

#[rustfmt::skip]
const TABLE: [Row; 26] = {
    use Takes::{Number, Speed, Target};
    use Verb::*;
    let (moving, looking) = (("Moving", ["legs"].as_slice()), ("Looking", ["eyes"].as_slice()));
    let handling = ("Handling", ["hands"].as_slice());
    let (signalling, remembering) = (("Signalling", [].as_slice()), ("Remembering", [].as_slice()));
    let finding = ("Finding", [].as_slice());
    const LOST: &str = "there is no target, it is not where it was seen, or no known path leads there";
    const APART: &str = "the target is not touched";
    const TAKEN: &str = "the target is not touched, or another gets it first";
    const NOWHERE: &str = "it knows of nowhere to go";
    const UNKNOWN: &str = "it does not know where the target is";
    [
    row((MoveTo, "move_to"), moving, &[Target, Speed], "Goes to a thing or place, by the safest path that it knows.", LOST),
    row((Explore, "explore"), moving, &[Speed], "Keeps going to the nearest unseen ground. When none is left, it roams.", NOWHERE),
    row((Wander, "wander"), moving, &[Takes::Zone, Speed], "Keeps strolling between places in a zone.", NOWHERE),
    row((Patrol, "patrol"), moving, &[Takes::Route, Speed], "Walks to the next point of a route, and the next, without end.", "the route is missing or no known path leads along it"),
    row((Follow, "follow"), moving, &[Target, Number("distance", 2.0, 0.0, 100.0, "tiles"), Speed], "Keeps near a thing.", LOST),
    row((Flee, "flee"), moving, &[Takes::Named("from"), Number("distance", 8.0, 0.0, 100.0, "tiles"), Speed], "Gets this far from a thing or place, looking back now and then.", "it does not know where that is, or is cornered"),
    row((Steer, "steer"), moving, &[Number("heading", 0.0, -360.0, 360.0, "°"), Number("pace", 1.0, 0.0, 2.0, "×")], "Keeps going straight. Heading 0 is right, and 90 is down.", "something blocks the way"),
    row((Stand, "stand"), moving, &[Number("seconds", 1.0, 0.0, 3600.0, "s")], "Stays where it is for a time.", ""),
    row((Face, "face"), looking, &[Target], "Turns towards a thing or place.", UNKNOWN),
    row((LookAround, "look_around"), looking, &[Number("seconds", 2.0, 0.2, 60.0, "s")], "Turns a full circle.", ""),
    row((Consume, "consume"), handling, &[Target], "Removes a thing that it touches or carries, and adds that thing's properties to its own.", TAKEN),
    row((Attack, "attack"), handling, &[Target, Number("damage", 10.0, 0.0, 1e6, ""), Number("reach", 0.5, 0.0, 100.0, "tiles"), Number("seconds", 0.5, 0.0, 60.0, "s")], "Strikes after this time, and lowers the target's vital properties.", "the target leaves its sight or reach"),
    row((PickUp, "pick_up"), handling, &[Target], "Takes a thing that it touches, and carries it.", TAKEN),
    row((Drop, "drop"), ("Handling", &[]), &[Takes::Optional("target")], "Puts down a thing, or with none, the last that it picked up.", "it does not carry that"),
    row((Push, "push"), handling, &[Target], "Moves a thing next to it one tile further away.", "the target is not next to it, is blocked, or another pushes first"),
    row((Kick, "kick"), handling, &[Target, Takes::Optional("towards"), Number("strength", 8.0, 0.0, 40.0, "tiles/s")], "Sends a thing rolling towards another, or straight ahead.", APART),
    row((Say, "say"), signalling, &[Takes::Text], "Shows words over its head.", ""),
    row((MakeNoise, "make_noise"), signalling, &[Number("loudness", 8.0, 0.0, 1000.0, "tiles")], "Makes a noise that carries this far, through walls too.", ""),
    row((Mark, "mark"), remembering, &[Takes::Named("place"), Takes::Mark], "Marks a tile on its own map.", UNKNOWN),
    row((Unmark, "unmark"), remembering, &[Takes::Mark, Takes::Optional("place")], "Removes a mark from a tile, or with none, from all.", ""),
    row((Forget, "forget"), remembering, &[Takes::Kind], "Forgets those of a kind that are out of sight.", ""),
    row((Change, "change"), ("Itself", &[]), &[Takes::Property, Number("by", 10.0, -1e6, 1e6, "")], "Adds to one of its own properties.", "it has no such property"),
    row((Advance, "advance"), moving, &[Number("pace", 1.0, 0.0, 2.0, "×")], "Keeps going the way that it faces, also as it turns.", ""),
    row((Turn, "turn"), looking, &[Number("heading", 0.0, -720.0, 720.0, "°")], "Turns to a heading. 0 is right, and 90 is down.", ""),
    row((FindCover, "find_cover_from"), finding, &[Takes::Named("threat"), Number("distance", 8.0, 0.0, 30.0, "tiles")], "Finds the nearest place that it can reach, and that a wall hides from a thing or place.", "it does not know where the threat is, or knows of no cover that near").finding("cover"),
    row((PickPlace, "pick_place_in"), finding, &[Takes::Zone, Number("distance", 8.0, 1.0, 30.0, "tiles")], "Draws one of the nearby places in a zone that it knows a way to.", NOWHERE).finding("spot"),
    ]
};

impl Verb {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.verb)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|verb| verb.name() == name)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    /// Whether it goes on until it is stopped or fails, and never succeeds.
    pub fn is_endless(self) -> bool {
        matches!(self, Self::Explore | Self::Wander | Self::Patrol | Self::Advance) || self.lasts_until_it_fails()
    }

    /// Whether failing is its usual end: losing what it follows, or meeting a wall.
    pub fn lasts_until_it_fails(self) -> bool {
        matches!(self, Self::Follow | Self::Steer)
    }

    pub fn action(self) -> Action {
        let row = &TABLE[self as usize];
        let can_fail = !row.fails.is_empty();
        Action {
            name: row.name.into(),
            lasting: !row.channels.is_empty(),
            can_fail,
            parameters: row.takes.iter().map(|takes| takes.parameter()).collect(),
            outputs: row.finds.iter().map(|name| Parameter::new(name, Type::Thing)).collect(),
            channels: row.channels.iter().map(|&channel| channel.into()).collect(),
            category: row.category.into(),
            help: if can_fail { format!("{} Fails if {}.", row.does, row.fails) } else { row.does.into() },
            ..Action::default()
        }
    }
}
