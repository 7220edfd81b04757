//! What tells one finding from another, whatever its message says.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Project, is_default};

/// A warning, known by its kind, its place and what it is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindingKey {
    pub code: String,
    /// The part, character, scenario, test or behaviour that it stands on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Id>,
    /// What tells it from others of its code in that place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Vec<Topic>,
}

/// Something that a warning is about: by its id if it has one, and otherwise by its present name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Behaviour(Id),
    Character(Id),
    Drive(Id),
    Sensor(String),
    Action(String),
    Event(String),
    /// A variable, or a behaviour's parameter.
    Variable(String),
    /// A parameter of the sensor or action, or a field of the event, that is the next topic.
    Parameter(String),
    Property(String),
    Zone(String),
    Route(String),
    Measure(String),
    /// A word that nothing declares, or whose spelling is itself the matter. No rename changes it.
    Text(String),
}

impl Topic {
    /// The character that has this name now, or else a word such as “Enemy”.
    pub fn of_kind(project: &Project, name: &str) -> Self {
        match project.characters.iter().find(|character| character.name == name) {
            Some(character) => Self::Character(character.id),
            None => Self::Text(name.to_owned()),
        }
    }

    /// Those who have no team stand together under the name of their character.
    pub fn of_team(project: &Project, name: &str) -> Self {
        let placements = project.scenarios.iter().flat_map(|scenario| &scenario.things);
        let mut teams = placements.flat_map(|it| &it.team).chain(project.characters.iter().map(|it| &it.team));
        if teams.any(|team| team == name) { Self::Text(name.to_owned()) } else { Self::of_kind(project, name) }
    }

    /// What it is called now. There is none if it had an id and has been deleted.
    pub fn name<'a>(&'a self, project: &'a Project) -> Option<&'a str> {
        match self {
            Self::Behaviour(id) => Some(&project.behaviour(*id)?.name),
            Self::Character(id) => Some(&project.characters.iter().find(|character| character.id == *id)?.name),
            Self::Drive(id) => project.behaviours.iter().find_map(|behaviour| behaviour.part(*id)?.name()),
            Self::Sensor(name)
            | Self::Action(name)
            | Self::Event(name)
            | Self::Variable(name)
            | Self::Parameter(name)
            | Self::Property(name)
            | Self::Zone(name)
            | Self::Route(name)
            | Self::Measure(name)
            | Self::Text(name) => Some(name),
        }
    }
}

impl FindingKey {
    /// Lets it follow a rename.
    pub fn replace(&mut self, old: &Topic, new: &Topic) {
        self.about.iter_mut().filter(|topic| *topic == old).for_each(|topic| topic.clone_from(new));
    }
}
