//! A game model as tables. An export is described with them, and a game makes its offer with them.

use std::ffi::c_char;

use crate::value::{EthogramType, EthogramValue};

/// A list of options.
#[repr(C)]
pub struct EthogramChoice {
    /// As the game model spells it.
    pub name: *const c_char,
    /// Their names.
    pub options: *const *const c_char,
    /// How many.
    pub option_count: usize,
}

/// A parameter of a sensor or action, an output of an action, or a field of an event.
#[repr(C)]
pub struct EthogramParameter {
    /// As the game model spells it.
    pub name: *const c_char,
    /// Of its values.
    pub r#type: EthogramType,
    /// For a choice, its place among the model's.
    pub choice: u32,
    /// False for an output that no behaviour uses. It is ignored in an offer.
    pub is_needed: bool,
}

/// Something that an agent can ask.
#[repr(C)]
pub struct EthogramSensor {
    /// As the game model spells it.
    pub name: *const c_char,
    /// Of its answer.
    pub r#type: EthogramType,
    /// For a choice, its place among the model's.
    pub choice: u32,
    /// In order.
    pub parameters: *const EthogramParameter,
    /// How many.
    pub parameter_count: usize,
    /// Whether the game must report its changes to a crowd. It is ignored in an offer.
    pub is_reported: bool,
    /// Whether any behaviour uses it. It is ignored in an offer.
    pub is_needed: bool,
}

/// Something that an agent can do.
#[repr(C)]
pub struct EthogramAction {
    /// As the game model spells it.
    pub name: *const c_char,
    /// Whether it can go on over several ticks.
    pub is_lasting: bool,
    /// In order.
    pub parameters: *const EthogramParameter,
    /// How many.
    pub parameter_count: usize,
    /// What it gives when it succeeds.
    pub outputs: *const EthogramParameter,
    /// How many.
    pub output_count: usize,
    /// Whether the game must report its end to a crowd. It is ignored in an offer.
    pub is_reported: bool,
    /// Whether any behaviour uses it. It is ignored in an offer.
    pub is_needed: bool,
}

/// Something that can happen.
#[repr(C)]
pub struct EthogramEventKind {
    /// As the game model spells it.
    pub name: *const c_char,
    /// In order.
    pub fields: *const EthogramParameter,
    /// How many.
    pub field_count: usize,
    /// Whether it is the project's own, which a game need only pass on. An offer passes over such an event.
    pub is_own: bool,
    /// Whether the game must offer it. It is ignored in an offer.
    pub is_needed: bool,
}

/// A game model. Callbacks know a sensor, an action and an output by its place in these lists.
#[repr(C)]
pub struct EthogramModel {
    /// The choices.
    pub choices: *const EthogramChoice,
    /// How many.
    pub choice_count: usize,
    /// The sensors.
    pub sensors: *const EthogramSensor,
    /// How many.
    pub sensor_count: usize,
    /// The actions.
    pub actions: *const EthogramAction,
    /// How many.
    pub action_count: usize,
    /// The events.
    pub events: *const EthogramEventKind,
    /// How many.
    pub event_count: usize,
}

/// A variable or a parameter that a game can read and set.
#[repr(C)]
pub struct EthogramVariable {
    /// As the designer spells it.
    pub name: *const c_char,
    /// Of its values.
    pub r#type: EthogramType,
    /// For a choice, its place among the model's.
    pub choice: u32,
    /// What it starts as, with no variant.
    pub initial: EthogramValue,
    /// For a number, the ends of its range, which are infinite if it has none.
    pub range: [f64; 2],
    /// Whether variants can give it values.
    pub is_parameter: bool,
    /// Whether it has a value for each thing.
    pub is_per_thing: bool,
}

/// What an agent can run.
#[repr(C)]
pub struct EthogramBehaviour {
    /// As the designer spells it.
    pub name: *const c_char,
    /// Their names.
    pub variants: *const *const c_char,
    /// How many.
    pub variant_count: usize,
    /// Its own, and then those that all behaviours share.
    pub variables: *const EthogramVariable,
    /// How many.
    pub variable_count: usize,
    /// Whether it is an intention table with a team.
    pub has_team: bool,
}

/// All that an export holds and needs.
#[repr(C)]
pub struct EthogramDescription {
    /// The name of the game model.
    pub game: *const c_char,
    /// Of a bound cast, it has the offer's numbers.
    pub model: EthogramModel,
    /// The project's main one is first.
    pub behaviours: *const EthogramBehaviour,
    /// How many.
    pub behaviour_count: usize,
}
