//! What a run has to tell besides the steps of its agents, and the words for it.

use std::fmt;

use ethogram_compiler::words::titled;
use ethogram_runtime::{ActionId, SensorId, Thing};

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub thing: Thing,
    pub message: Message,
}

/// A text in one is only ever shown. Whatever a run is asked about has a type.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// From a log step.
    Log(String),
    /// A player's action failed, or a behaviour's did for another reason than the last time.
    Failed(FailedAction),
    /// A rule could not do all that it was to.
    Shortfall(String),
    Fault(String),
}

/// The sorts into which a log divides its notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    Log,
    Failure,
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedAction {
    /// Its name in the game model, or in the arena's if a player asked for it.
    pub action: String,
    pub reason: Reason,
}

/// Why one of the arena's actions failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NoTarget,
    TargetUnknown,
    TargetGone,
    NotTouching,
    OutOfSight,
    OutOfReach,
    NotCarried,
    NoSuchProperty,
    ClaimLost,
    NoWay,
    /// There may be one through what it has not seen.
    NoWayYet,
    NowhereToGo,
    NoSuchZone,
    NoRouteGiven,
    NoSuchRoute,
    Cornered,
    Blocked,
    NoCover,
}

/// What an agent can miss in its turn. It can do so in every tick, so this holds no text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Missed {
    SensorBinding {
        sensor: SensorId,
        /// A value that was set by hand stood in for the binding.
        was_set: bool,
    },
    ActionBinding(ActionId),
    Route,
    Zone,
}

impl Note {
    pub fn kind(&self) -> NoteKind {
        match self.message {
            Message::Log(_) => NoteKind::Log,
            Message::Failed(_) | Message::Shortfall(_) => NoteKind::Failure,
            Message::Fault(_) => NoteKind::Fault,
        }
    }

    pub fn text(&self) -> String {
        match &self.message {
            Message::Log(text) | Message::Shortfall(text) | Message::Fault(text) => text.clone(),
            Message::Failed(failed) => failed.to_string(),
        }
    }
}

impl fmt::Display for FailedAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "“{}” failed, because {}.", titled(&self.action), self.reason)
    }
}

/// It follows "because", and has no full stop.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoTarget => "it has no target",
            Self::TargetUnknown => "it does not know where the target is",
            Self::TargetGone => "the target is not where it was last seen",
            Self::NotTouching => "it is not touching the target",
            Self::OutOfSight => "the target is out of sight",
            Self::OutOfReach => "the target is out of reach",
            Self::NotCarried => "it does not carry that",
            Self::NoSuchProperty => "it has no such property",
            Self::ClaimLost => "another got there first, or the target could not be moved",
            Self::NoWay => "it knows no way there",
            Self::NoWayYet => {
                "it knows no way there. Let it explore first, or tick the character’s “Knows the layout in advance”"
            }
            Self::NowhereToGo => "it knows of nowhere to go",
            Self::NoSuchZone => "this scenario has no such zone. Draw it here, or play another scenario",
            Self::NoRouteGiven => "it has been given no route",
            Self::NoSuchRoute => "this scenario has no such route. Draw it here, or play another scenario",
            Self::Cornered => "it is cornered",
            Self::Blocked => "something blocks the way",
            Self::NoCover => "it knows of no cover that near",
        })
    }
}
