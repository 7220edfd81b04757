//! What a scenario or a test lacks for its run to work. The checker foresees it, or a run meets it.

use std::fmt;

use ethogram_model::project::{Project, Topic};
use ethogram_runtime::internal::limits::MAX_TEAM_MEMBERS;

use crate::finding::{Finding, Site};
use crate::words::spaced;

/// It prints as its message and its remedy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    /// A character patrols a route that is not drawn here. With no name, it is its own, or the name is not known.
    Route { character: String, route: Option<String> },
    /// A character makes for a zone that is not drawn here.
    Zone { character: String, zone: Option<String> },
    /// A character looks for a kind of thing that is neither placed nor spawned.
    Target { character: String, target: String },
    /// A zone has too few free tiles for what a rule puts there.
    Room { character: String, zone: String, wanted: usize, free: usize },
    /// A team has more members than seats.
    Seats { team: String, members: usize },
    /// An event that is declared nowhere.
    Event { event: String },
    /// A sensor of the team's game model is read, and nothing binds it to the arena.
    SensorBinding { sensor: String },
    /// The same for a lasting action.
    ActionBinding { action: String },
}

impl Lack {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Route { .. } => "no-route",
            Self::Zone { .. } => "no-zone",
            Self::Target { .. } => "never-placed",
            Self::Room { .. } => "no-room",
            Self::Seats { .. } => "team-full",
            Self::Event { .. } => "unknown-event",
            Self::SensorBinding { .. } | Self::ActionBinding { .. } => "unbound",
        }
    }

    /// The names that tell it from another of its kind, the chief one first.
    pub fn names(&self) -> Vec<String> {
        match self.clone() {
            Self::Route { character, route: other } | Self::Zone { character, zone: other } => {
                [character].into_iter().chain(other).collect()
            }
            Self::Target { character, target: other } | Self::Room { character, zone: other, .. } => {
                vec![character, other]
            }
            Self::Seats { team: name, .. }
            | Self::Event { event: name }
            | Self::SensorBinding { sensor: name }
            | Self::ActionBinding { action: name } => vec![name],
        }
    }

    /// Whether it is the same trouble as another, which may know more names or have other numbers.
    pub fn is_part_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && other.names().starts_with(&self.names())
    }

    pub fn message(&self) -> String {
        match self {
            Self::Route { character, route: None } => format!("“{character}” patrols, but has no route to follow."),
            Self::Route { character, route: Some(route) } => {
                format!("“{character}” patrols the route “{route}”, which has no points in this scenario.")
            }
            Self::Zone { character, zone: None } => format!("“{character}” makes for a zone that this scenario lacks."),
            Self::Zone { character, zone: Some(zone) } => {
                format!("“{character}” makes for the zone “{zone}”, which this scenario lacks.")
            }
            Self::Target { character, target } => {
                format!("“{character}” looks for “{target}”, and none is placed or spawned in this scenario.")
            }
            Self::Room { character, zone, wanted, free } => {
                format!("A rule puts {wanted} of “{character}” in “{zone}”, which has free tiles for {free}.")
            }
            Self::Seats { team, members } => {
                format!("The team “{team}” has {members} members, and any beyond {MAX_TEAM_MEMBERS} plan alone.")
            }
            Self::Event { event } => format!("The event “{event}” is declared nowhere."),
            Self::SensorBinding { sensor } => {
                format!("The sensor “{}” is read, but nothing binds it to the arena or sets it.", spaced(sensor))
            }
            Self::ActionBinding { action } => {
                format!("The action “{}” is started, but nothing binds it to the arena or finishes it.", spaced(action))
            }
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Route { route: None, .. } => {
                "Draw a route, and give it to the placed character or choose it in Patrol."
            }
            Self::Route { .. } | Self::Zone { .. } => "Draw it here, or choose another.",
            Self::Target { .. } => "Place one, or add a rule that spawns one.",
            Self::Room { .. } => "Make the zone larger, or put fewer there.",
            Self::Seats { .. } => "Split the team, or make it smaller.",
            Self::Event { .. } => "Correct its name, or declare it.",
            Self::SensorBinding { .. } | Self::ActionBinding { .. } => "Bind it under “Your game in the arena”.",
        }
    }

    fn topics(&self, project: &Project) -> Vec<Topic> {
        let kind = |name: &str| Topic::of_kind(project, name);
        match self.clone() {
            Self::Route { character, route } => [kind(&character)].into_iter().chain(route.map(Topic::Route)).collect(),
            Self::Zone { character, zone } => [kind(&character)].into_iter().chain(zone.map(Topic::Zone)).collect(),
            Self::Target { character, target } => vec![kind(&character), kind(&target)],
            Self::Room { character, zone, .. } => vec![kind(&character), Topic::Zone(zone)],
            Self::Seats { team, .. } => vec![Topic::of_team(project, &team)],
            Self::Event { event } => vec![Topic::Event(event)],
            Self::SensorBinding { sensor } => vec![Topic::Sensor(sensor)],
            Self::ActionBinding { action } => vec![Topic::Action(action)],
        }
    }

    pub fn warning(self, project: &Project, site: Site) -> Finding {
        let finding = Finding::warning(self.code(), site, self.message(), self.remedy()).about(self.topics(project));
        Finding { lack: Some(Box::new(self)), ..finding }
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message(), self.remedy())
    }
}
