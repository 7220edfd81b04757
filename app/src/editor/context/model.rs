//! The entries of a game model, as every list of them shows them.

use ethogram_core::project::{Action, GameModel, Type};
use ethogram_core::references::Subject as Name;
use ethogram_core::words::capitalised;

use crate::editor::widgets::theme::icon;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelKind {
    Sensor,
    Action,
    Event,
    Choice,
}

impl ModelKind {
    pub const ALL: [Self; 4] = [Self::Sensor, Self::Action, Self::Event, Self::Choice];

    pub fn word(self) -> &'static str {
        ["sensor", "action", "event", "choice"][self as usize]
    }

    pub fn icon(self) -> &'static str {
        [icon::EYE, icon::LIGHTNING, icon::BROADCAST, icon::LIST_BULLETS][self as usize]
    }

    pub fn name(self, name: &str) -> Name {
        [Name::Sensor, Name::Action, Name::Event, Name::Choice][self as usize](name.to_owned())
    }

    /// The name of each one in a model, with a word about it.
    pub fn listed(self, model: &GameModel) -> Vec<(&String, String)> {
        let pace = |action: &Action| if action.lasting { "Lasting" } else { "Instant" }.into();
        match self {
            Self::Sensor => model.sensors.iter().map(|sensor| (&sensor.name, type_name(&sensor.ty))).collect(),
            Self::Action => model.actions.iter().map(|action| (&action.name, pace(action))).collect(),
            Self::Event => model.events.iter().map(|event| (&event.name, String::new())).collect(),
            Self::Choice => {
                model.choices.iter().map(|choice| (&choice.name, choice.options.len().to_string())).collect()
            }
        }
    }
}

pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::Choice(name) => name.clone(),
        _ => capitalised(ty.to_string().trim_start_matches("a ")),
    }
}
