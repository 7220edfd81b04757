//! What the arena lets a behaviour or a rule ask. A place is a thing too, so every target can be either.

use super::Takes;
use crate::project::{Sensor, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Sees,
    Notices,
    Touching,
    Nearest,
    NearestInSight,
    CanSee,
    IsTouching,
    IsA,
    InSight,
    HearsNoise,
    LastNoise,
    KnowsOf,
    Known,
    Safest,
    LastSeen,
    TimeSinceSeen,
    HasSeen,
    AllExplored,
    Marked,
    IsMarked,
    Threat,
    ThreatAt,
    AttractionAt,
    DistanceTo,
    PathLengthTo,
    CanReach,
    BearingTo,
    HeadingOf,
    PositionOf,
    Place,
    Behind,
    StartingPlace,
    CentreOf,
    Inside,
    IsInside,
    TilesWithin,
    HiddenFrom,
    RoomAhead,
    Myself,
    Carrying,
    Carried,
    Time,
    IsNight,
    Other,
    NumberOf,
    Total,
    Chance,
    /// A property, by its place among all characters' properties.
    Own(u32),
    Of(u32),
    Measure(u32),
}

/// Its meaning, name, type, parameters, unit and help.
type Row = (Sense, &'static str, Type, &'static [Takes], &'static str, &'static str);

#[rustfmt::skip]
const FOR_AGENTS: &[(&str, &[Row])] = {
    use Sense::*;
    use Takes::{Kind, Mark, Named, Number, Position, Thing, Zone};
    use Type::YesNo;
    &[
    ("Perceiving", &[
        (Sees, "sees", YesNo, &[Kind], "", "Whether it perceives one now. To react only once to each, use “notices”."),
        (Notices, "notices", YesNo, &[Kind], "", "Yes for one tick, as one comes into sight that it has not seen for 10 s."),
        (Touching, "touching", YesNo, &[Kind], "", "Whether it is touching one."),
        (Nearest, "nearest", Type::Thing, &[Kind], "", "The nearest one that it sees or remembers."),
        (NearestInSight, "nearest_in_sight", Type::Thing, &[Kind], "", "The nearest one that it perceives now."),
        (InSight, "in_sight", Type::Things, &[Kind], "", "All those that it perceives now."),
        (CanSee, "can_see", YesNo, &[Thing], "", "Whether it perceives this thing or place now."),
        (IsTouching, "is_touching", YesNo, &[Thing], "", "Whether it is touching this thing, or is at this place."),
        (IsA, "is_a", YesNo, &[Thing, Kind], "", "Whether a thing that it knows is of this kind."),
        (HearsNoise, "hears_noise", YesNo, &[], "", "Whether it heard a noise in the last half second."),
        (LastNoise, "last_noise", Type::Thing, &[], "", "The place of the last noise that it heard."),
    ]),
    ("Remembering", &[
        (KnowsOf, "knows_of", YesNo, &[Kind], "", "Whether it sees one, or remembers where one is."),
        (Known, "known", Type::Things, &[Kind], "", "All those that it sees or remembers."),
        (Safest, "safest", Type::Thing, &[Kind], "", "The one with the shortest known path, allowing for threats. With no path, the nearest."),
        (LastSeen, "last_seen", Type::Thing, &[Kind], "", "The place where it last saw one."),
        (TimeSinceSeen, "time_since_seen", Type::Number, &[Kind], "s", "The time since it saw one, or 9999."),
        (HasSeen, "has_seen", YesNo, &[Named("place")], "", "Whether the tile is on its own map."),
        (AllExplored, "all_explored", YesNo, &[], "", "Whether it knows every tile that it can reach."),
        (Marked, "marked", Type::Thing, &[Mark], "", "The nearest place that it has given this mark."),
        (IsMarked, "is_marked", YesNo, &[Named("place"), Mark], "", "Whether it has given the tile this mark."),
        (Threat, "threat", Type::Number, &[], "", "The strength of its repelling fields where it stands."),
        (ThreatAt, "threat_at", Type::Number, &[Named("place")], "", "The strength of its repelling fields there."),
        (AttractionAt, "attraction_at", Type::Number, &[Named("place")], "", "The strength of its attracting fields there."),
    ]),
    ("Places", &[
        (DistanceTo, "distance_to", Type::Number, &[Thing], "tiles", "The straight distance to where it believes the thing is, or 9999."),
        (PathLengthTo, "path_length_to", Type::Number, &[Thing], "tiles", "The length of the path that it would take, or 9999."),
        (CanReach, "can_reach", YesNo, &[Thing], "", "Whether it knows a path to the thing or place."),
        (BearingTo, "bearing_to", Type::Number, &[Thing], "°", "How far it must turn to the right to face the thing, from −180 to 180."),
        (HeadingOf, "heading_of", Type::Number, &[Thing], "°", "Which way the thing faced when last seen. 0 is right, and 90 is down."),
        (PositionOf, "position_of", Type::Position, &[Thing], "", "Where it believes the thing is. For an unknown one, its own position."),
        (Place, "place", Type::Thing, &[Position], "", "A position, as a target."),
        (Behind, "behind", Type::Thing, &[Thing, Number("distance", 2.0, -100.0, 100.0, "tiles")], "", "The place behind a thing, as it faced when last seen."),
        (StartingPlace, "starting_place", Type::Thing, &[], "", "The place where it began."),
        (CentreOf, "centre_of", Type::Thing, &[Zone], "", "The middle of a zone."),
        (Inside, "inside", YesNo, &[Zone], "", "Whether it stands in the zone."),
        (IsInside, "is_inside", YesNo, &[Thing, Zone], "", "Whether it believes that the thing is in the zone."),
        (TilesWithin, "tiles_within", Type::Things, &[Number("distance", 6.0, 0.0, 30.0, "tiles")], "", "The open tiles that it knows nearby, to choose the best from."),
        (HiddenFrom, "hidden_from", YesNo, &[Named("place"), Thing], "", "Whether a wall that it knows stands between the two."),
        (RoomAhead, "room_ahead", Type::Number, &[Number("direction", 0.0, -180.0, 180.0, "°")], "tiles", "How far known open ground goes on, in a direction from straight ahead."),
    ]),
    ("Itself", &[
        (Myself, "myself", Type::Thing, &[], "", "The character itself."),
        (Carrying, "carrying", YesNo, &[Kind], "", "Whether it carries one."),
        (Carried, "carried", Type::Things, &[Kind], "", "All those that it carries."),
        (Time, "time", Type::Number, &[], "s", "The time since the run began."),
        (IsNight, super::IS_NIGHT, YesNo, &[], "", "Whether it is night. A scenario’s settings give it days and nights."),
    ]),
    ]
};

#[rustfmt::skip]
const FOR_RULES: &[(&str, &[Row])] = &[("Scenario", &[
    (Sense::Other, "other", Type::Thing, &[], "", "What was touched, or the action's target."),
    (Sense::NumberOf, "number_of", Type::Whole, &[Takes::Kind], "", "How many there are in the arena."),
    (Sense::Total, "total", Type::Number, &[Takes::Property, Takes::Kind], "", "A property, added up over all of a kind."),
    (Sense::Chance, "chance", Type::YesNo, &[Takes::Number("percent", 50.0, 0.0, 100.0, "%")], "", "Yes this often, drawn from the run's seed."),
])];

pub(super) fn for_agents() -> impl Iterator<Item = (Sense, Sensor)> {
    listed(FOR_AGENTS)
}

pub(super) fn for_rules() -> impl Iterator<Item = (Sense, Sensor)> {
    listed(FOR_RULES)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FOR_AGENTS.iter().chain(FOR_RULES).flat_map(|(_, rows)| rows.iter().map(|row| row.1))
}

fn listed(table: &'static [(&str, &[Row])]) -> impl Iterator<Item = (Sense, Sensor)> {
    table.iter().flat_map(|(category, rows)| {
        rows.iter().map(|(sense, name, ty, takes, unit, help)| {
            let locates = *sense == Sense::PositionOf;
            (*sense, Sensor { unit: (*unit).into(), locates, ..sensor(name, ty.clone(), takes, category, help) })
        })
    })
}

pub(super) fn sensor(name: &str, ty: Type, takes: &[Takes], category: &str, help: &str) -> Sensor {
    let parameters = takes.iter().map(|takes| takes.parameter()).collect();
    Sensor { name: name.into(), ty, parameters, category: category.into(), help: help.into(), ..Sensor::default() }
}
