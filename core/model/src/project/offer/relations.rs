//! How the answers of the arena's sensors to an agent hang together, for the checker to reason with.

use super::{KIND, Sense, Verb};
use crate::project::{Parameter, Range, Type};

/// Whenever `when` holds, so does `then`. Both are expressions, in which `kind` or `thing` stands for any one.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub about: Placeholder,
    pub when: &'static str,
    pub then: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Kind,
    Thing,
    /// The sensors take nothing.
    None,
}

impl Placeholder {
    pub fn parameter(self) -> Option<Parameter> {
        match self {
            Self::Kind => Some(Parameter::new("kind", Type::Choice(KIND.into()))),
            Self::Thing => Some(Parameter::new("thing", Type::Thing)),
            Self::None => None,
        }
    }
}

/// Conditions that hold together or not at all.
const ALIKE_FOR_A_KIND: &[&[&str]] = &[
    &[
        "sees(kind)",
        "nearest_in_sight(kind) != nothing",
        "count(in_sight(kind)) > 0",
        "can_see(nearest_in_sight(kind))",
    ],
    &["knows_of(kind)", "nearest(kind) != nothing", "safest(kind) != nothing", "count(known(kind)) > 0"],
    &["carrying(kind)", "count(carried(kind)) > 0"],
];

const FOR_A_KIND: &[(&str, &str)] = &[
    ("notices(kind)", "sees(kind)"),
    ("touching(kind)", "sees(kind)"),
    ("sees(kind)", "time_since_seen(kind) <= 0"),
    ("sees(kind)", "knows_of(kind)"),
    ("knows_of(kind)", "last_seen(kind) != nothing"),
    ("last_seen(kind) = nothing", "time_since_seen(kind) >= 9999"),
    ("can_see(nearest(kind))", "sees(kind)"),
    ("is_touching(nearest(kind))", "touching(kind)"),
    ("is_touching(nearest_in_sight(kind))", "touching(kind)"),
    ("sees(kind)", "sees(Anything)"),
    ("notices(kind)", "notices(Anything)"),
    ("touching(kind)", "touching(Anything)"),
    ("knows_of(kind)", "knows_of(Anything)"),
    ("carrying(kind)", "carrying(Anything)"),
];

const FOR_A_THING: &[(&str, &str)] = &[
    ("thing = nothing", "not can_see(thing) and not is_touching(thing) and not can_reach(thing)"),
    ("thing = nothing", "distance_to(thing) >= 9999"),
    ("not can_reach(thing)", "path_length_to(thing) >= 9999"),
];

const PLAIN: &[(&str, &str)] = &[("hears_noise", "last_noise != nothing")];

impl Relation {
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for alike in ALIKE_FOR_A_KIND {
            for other in &alike[1..] {
                all.push(Self { about: Placeholder::Kind, when: alike[0], then: other });
                all.push(Self { about: Placeholder::Kind, when: other, then: alike[0] });
            }
        }
        let tables = [(Placeholder::Kind, FOR_A_KIND), (Placeholder::Thing, FOR_A_THING), (Placeholder::None, PLAIN)];
        for (about, rows) in tables {
            all.extend(rows.iter().map(|&(when, then)| Self { about, when, then }));
        }
        all
    }
}

impl Sense {
    /// What its answers lie within, for a number that declares no range because nothing needs clamping.
    pub fn natural_range(self) -> Option<Range> {
        use Sense::*;
        match self {
            TimeSinceSeen | DistanceTo | PathLengthTo | Threat | ThreatAt | AttractionAt | RoomAhead | Time => {
                Some(Range(0.0, f32::MAX.into()))
            }
            BearingTo => Some(Range(-180.0, 180.0)),
            _ => None,
        }
    }
}

impl Verb {
    /// Whether the agent reads another answer from this sensor as soon as it has done this.
    pub fn changes(self, sense: Sense) -> bool {
        use Sense::*;
        match self {
            Self::Mark | Self::Unmark => matches!(sense, Marked | IsMarked),
            Self::Forget => matches!(sense, KnowsOf | Known | Nearest | Safest | LastSeen | TimeSinceSeen),
            Self::Change => matches!(sense, Own(_) | Of(_)),
            Self::Drop => matches!(sense, Carrying | Carried),
            _ => false,
        }
    }
}
