//! What a saved run holds. Files depend on every name and order here.

use std::collections::BTreeMap;

use ethogram_compiler::source_map::{BehaviourMap, NodeSource};
use ethogram_model::project::{Id, Intervention, Venue, is_default};
use ethogram_runtime::Happening;
use ethogram_runtime::internal::Hindrance;
use serde::{Deserialize, Serialize};

use super::named::StoredUse;
use crate::arena::{FailedAction, Message, Reason};
use crate::recording::film::Film;
use crate::recording::{Gave, Topic};

pub const FORMAT: &str = "ethogram-recording";
pub const VERSION: u32 = 2;

/// A step gives its happening by its place here.
pub const HAPPENINGS: [Happening; 6] = {
    use Happening::*;
    [Began, Resumed, Ended(true), Ended(false), Stopped, Left]
};

#[derive(Deserialize)]
pub struct Header {
    pub format: String,
    pub version: u32,
}

/// Version 1 has other types for its programs and notes.
#[derive(Serialize, Deserialize)]
pub struct Stored<P = StoredProgram, N = StoredNote> {
    pub format: String,
    pub version: u32,
    pub seed: u64,
    pub venue: Venue,
    /// The text of each version of the project, after the tick at which it took over.
    pub editions: Vec<(u32, String)>,
    /// The bench's agent as the run began.
    pub agent: Option<Vec<u8>>,
    pub script: Vec<Intervention>,
    pub start: u32,
    /// Each thing, its name, and whether it is an agent.
    pub cast: Vec<(u64, String, bool)>,
    pub programs: Vec<P>,
    /// Each with the place of its program.
    pub turns: Vec<(usize, Vec<StoredStep>)>,
    pub chapters: Vec<StoredChapter<N>>,
    pub film: Film,
    /// Whether it was recorded before the rules that version 2 corrected.
    #[serde(default, skip_serializing_if = "is_default")]
    pub predates_rules: bool,
    /// The tick from which it has only a game's inputs and results, and the sentences that say why.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cutoff: Option<(u32, String)>,
}

/// It is stored so that the journal reads the same whatever a later compiler makes of the project.
#[derive(Serialize, Deserialize)]
pub struct StoredProgram {
    pub export: String,
    pub source_map: Vec<StoredMap>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredMap {
    id: Id,
    nodes: Vec<StoredSource>,
    states: Vec<Option<Id>>,
    transitions: Vec<Id>,
    resources: Vec<Id>,
    written_names: BTreeMap<u32, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    named_uses: Vec<StoredUse>,
}

#[derive(Serialize, Deserialize)]
struct StoredSource(#[serde(with = "NodeSourceNames")] NodeSource);

#[derive(Serialize, Deserialize)]
#[serde(remote = "NodeSource", rename_all = "snake_case")]
enum NodeSourceNames {
    Drawn(Id),
    Body(Id),
    GeneratedGoal(Id),
    Copy(Id),
    Inside(Id),
    Implied,
}

impl From<BehaviourMap> for StoredMap {
    fn from(
        BehaviourMap { id, nodes, states, transitions, resources, written_names, named_uses }: BehaviourMap,
    ) -> Self {
        Self {
            id,
            nodes: nodes.into_iter().map(StoredSource).collect(),
            states,
            transitions,
            resources,
            written_names,
            named_uses: named_uses.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<StoredMap> for BehaviourMap {
    fn from(StoredMap { id, nodes, states, transitions, resources, written_names, named_uses }: StoredMap) -> Self {
        Self {
            id,
            nodes: nodes.into_iter().map(|node| node.0).collect(),
            states,
            transitions,
            resources,
            written_names,
            named_uses: named_uses.into_iter().map(Into::into).collect(),
        }
    }
}

/// Each begins with its call path.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredStep {
    Happened(u64, String, usize),
    Evaluated(u64, u32, Gave),
    Offered(u64, u32),
    Remarked(u64, u32, Topic),
    Hindered(u64, Hindrance),
    Planned(u64),
}

#[derive(Serialize, Deserialize)]
pub struct StoredChapter<N = StoredNote> {
    pub marks: Vec<u64>,
    pub notes: Vec<N>,
    pub tracks: Vec<StoredTrack>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTrack {
    pub thing: u64,
    /// The first tick, the last, and the place of their turn.
    pub stretches: Vec<(u32, u32, usize)>,
    pub words: Vec<u32>,
    pub trail: Vec<(u32, f32, f32)>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredNote {
    pub tick: u32,
    pub thing: u64,
    #[serde(with = "MessageNames")]
    pub message: Message,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Message", rename_all = "snake_case")]
enum MessageNames {
    Log(String),
    Failed(#[serde(with = "FailedActionNames")] FailedAction),
    Shortfall(String),
    Fault(String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FailedAction")]
struct FailedActionNames {
    action: String,
    #[serde(with = "ReasonNames")]
    reason: Reason,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reason", rename_all = "snake_case")]
enum ReasonNames {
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
    NoWayYet,
    NowhereToGo,
    NoSuchZone,
    NoRouteGiven,
    NoSuchRoute,
    Cornered,
    Blocked,
    NoCover,
}
