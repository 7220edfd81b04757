//! Several programs of one project as they are stored: what they have in common once, and then the rest of each.

use serde::{Deserialize, Serialize};

use super::{Action, Behaviour, Choice, Definition, EventKind, FORMAT, Scope, Sensor, VERSION, is_default};

pub const CAST_FORMAT: &str = "ethogram-cast";

/// Each key means what it does in the export of one behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CastDefinition {
    pub format: String,
    pub version: u32,
    pub game: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: bool,
    pub queue_capacity: u32,
    pub choices: Vec<Choice>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
    /// A former name and the present one, of an option, a lasting action or an event. A restore follows them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: Vec<(String, String)>,
    /// The first is that of the project's main behaviour.
    pub programs: Vec<CastMember>,
}

/// One behaviour that a game can run, with all that it calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CastMember {
    pub events: Vec<EventKind>,
    pub texts: Vec<String>,
    pub agent: Scope,
    pub behaviours: Vec<Behaviour>,
}

impl CastDefinition {
    /// The definitions must come from one project. There is none of no definitions.
    pub fn of<'a>(definitions: impl IntoIterator<Item = &'a Definition>) -> Option<Self> {
        let mut cast = None;
        for definition in definitions {
            let Definition {
                format: _,
                version,
                game,
                arena,
                queue_capacity,
                choices,
                sensors,
                actions,
                events,
                texts,
                renamed,
                agent,
                behaviours,
            } = definition.clone();
            let format = CAST_FORMAT.into();
            let first = Self {
                format,
                version,
                game,
                arena,
                queue_capacity,
                choices,
                sensors,
                actions,
                renamed,
                programs: vec![],
            };
            cast.get_or_insert(first).programs.push(CastMember { events, texts, agent, behaviours });
        }
        cast
    }

    /// What the export of that one behaviour would hold.
    pub fn definition_of(&self, member: CastMember) -> Definition {
        let CastMember { events, texts, agent, behaviours } = member;
        Definition {
            format: FORMAT.into(),
            version: VERSION,
            game: self.game.clone(),
            arena: self.arena,
            queue_capacity: self.queue_capacity,
            choices: self.choices.clone(),
            sensors: self.sensors.clone(),
            actions: self.actions.clone(),
            events,
            texts,
            renamed: self.renamed.clone(),
            agent,
            behaviours,
        }
    }
}
