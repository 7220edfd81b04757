//! What a designer makes and saves. Nothing here is known to be valid: the checker says what is wrong.

mod assignments;
mod behaviour;
mod descriptor;
mod drives;
mod expectations;
mod finding_key;
mod formula;
mod id;
mod leading;
mod list_or_settings;
mod machine;
mod manner;
mod markup;
mod model;
mod named_expression;
pub mod offer;
mod part;
pub mod stage;
mod table;
mod tree;
mod variant;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use behaviour::{Audience, Behaviour, Graph, Invocation, Sending, Spot, Variable};
pub use descriptor::{Descriptor, Rating, Ratings, Scale};
pub use drives::*;
pub use expectations::{Assertion, Does, Expectation, Fact, Given, Intervention, PartFact, Test, Venue};
pub use finding_key::{FindingKey, Topic};
pub use formula::{Arguments, Formula};
pub use id::{Id, Ids};
pub use machine::{Body, Branch, DONE_PREFIX, Machine, State, StateKind, Step, Transition, Trigger, Work};
pub use manner::Manner;
pub use markup::{Markup, Remark};
pub use model::{Action, Choice, Event, GameModel, ModelSource, Parameter, Range, Sensor, Type};
pub use named_expression::{Means, NamedExpression, Preference, Score, ThingQuery};
pub use part::{Invoked, Part};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use stage::{Bindings, Character, Scenario};
pub use table::*;
pub use tree::{Continuous, GroupOp, GroupOrder, Guard, Node, NodeKind, Pace, Row, Side, Slot, Tree, Weighted};
pub use variant::Variant;

/// How many events may wait in one of an agent's queues, unless the project says otherwise.
pub const DEFAULT_QUEUE_CAPACITY: u32 = 32;

fn usual_capacity() -> u32 {
    DEFAULT_QUEUE_CAPACITY
}

fn is_usual_capacity(capacity: &u32) -> bool {
    *capacity == DEFAULT_QUEUE_CAPACITY
}

/// One project file: behaviours, the game model they use, and the characters and scenarios that try them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Project {
    /// The name of the main behaviour. With none, it is the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub main: Option<String>,
    pub model: ModelSource,
    /// The project's own sensors, actions, events and choices, where its game model is the arena's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub additions: GameModel,
    /// Events that the behaviours use among themselves, besides the game model's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    /// Variables that belong to the agent and are seen by all its behaviours.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Vec<Variable>,
    /// Named conditions, values and queries, which all behaviours can use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expressions: Vec<NamedExpression>,
    #[serde(default = "usual_capacity", skip_serializing_if = "is_usual_capacity")]
    pub queue_capacity: u32,
    #[serde(default)]
    pub behaviours: Vec<Behaviour>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub characters: Vec<Character>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenarios: Vec<Scenario>,
    /// How a team's own game model runs in the arena.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bindings: Bindings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<Test>,
    /// Accepted warnings that stand on no node, state, transition or variable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<FindingKey>,
    /// Written again whenever the editor saves the project.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exports: Vec<KeptExport>,
    /// Folders of stored behaviours, relative to the project's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub libraries: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeptExport {
    /// With none, the file holds every behaviour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<Id>,
    pub format: ExportFormat,
    /// Relative to the project's folder.
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Rust,
    Json,
}

impl Project {
    pub fn new(model: ModelSource) -> Self {
        Self {
            main: None,
            model,
            additions: GameModel::default(),
            events: Vec::new(),
            variables: Vec::new(),
            expressions: Vec::new(),
            queue_capacity: DEFAULT_QUEUE_CAPACITY,
            behaviours: Vec::new(),
            characters: Vec::new(),
            scenarios: Vec::new(),
            exports: Vec::new(),
            libraries: Vec::new(),
            bindings: Bindings::default(),
            tests: Vec::new(),
            silenced: Vec::new(),
        }
    }

    pub fn game_model(&self) -> Cow<'_, GameModel> {
        match &self.model {
            ModelSource::Arena => Cow::Owned(offer::Offer::new(self).model.followed_by(&self.additions)),
            ModelSource::Own(model) | ModelSource::File { model, .. } => Cow::Borrowed(model),
        }
    }

    /// The part of the game model that is not the arena's. It comes last in each list, and needs bindings to run there.
    pub fn own_model(&self) -> &GameModel {
        self.model.of_team().unwrap_or(&self.additions)
    }

    pub fn own_model_mut(&mut self) -> &mut GameModel {
        match &mut self.model {
            ModelSource::Arena => &mut self.additions,
            ModelSource::Own(model) | ModelSource::File { model, .. } => model,
        }
    }

    /// The project without its disabled states and transitions.
    pub fn enabled(&self) -> Cow<'_, Self> {
        let mut project = Cow::Borrowed(self);
        for (place, behaviour) in self.behaviours.iter().enumerate() {
            match &behaviour.graph {
                Graph::Machine(machine) => {
                    if let Cow::Owned(machine) = machine.enabled() {
                        project.to_mut().behaviours[place].graph = Graph::Machine(machine);
                    }
                }
                // Whatever reads a tree passes over its disabled nodes.
                Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {}
            }
        }
        project
    }

    pub fn behaviour(&self, id: Id) -> Option<&Behaviour> {
        self.behaviours.iter().find(|behaviour| behaviour.id == id)
    }

    pub fn behaviour_mut(&mut self, id: Id) -> Option<&mut Behaviour> {
        self.behaviours.iter_mut().find(|behaviour| behaviour.id == id)
    }

    pub fn expression(&self, id: Id) -> Option<&NamedExpression> {
        self.expressions.iter().find(|named| named.id == id)
    }

    pub fn expression_mut(&mut self, id: Id) -> Option<&mut NamedExpression> {
        self.expressions.iter_mut().find(|named| named.id == id)
    }

    pub fn behaviour_named(&self, name: &str) -> Option<&Behaviour> {
        find_named(&self.behaviours, name)
    }

    pub fn main_behaviour(&self) -> Option<&Behaviour> {
        match &self.main {
            Some(name) => self.behaviour_named(name),
            None => self.behaviours.first(),
        }
    }
}

/// Something that is referred to by name, and whose former names still resolve.
pub trait Named {
    fn name(&self) -> &str;
    fn former_names(&self) -> &[String];
}

macro_rules! named {
    ($($kind:ty),*) => {$(
        impl Named for $kind {
            fn name(&self) -> &str {
                &self.name
            }
            fn former_names(&self) -> &[String] {
                &self.formerly
            }
        }
    )*};
}
named!(Action, Behaviour, Character, Event, NamedExpression, Sensor, State, Variable, Variant);
named!(stage::Property, stage::Route, stage::Zone);

/// Finds by present name, or failing that by a former one.
pub fn find_named<'a, T: Named>(items: &'a [T], name: &str) -> Option<&'a T> {
    let by_former_name = || items.iter().find(|item| item.former_names().iter().any(|former| former == name));
    items.iter().find(|item| item.name() == name).or_else(by_former_name)
}

/// Whether a name that is written somewhere stands for this one of the items.
pub fn is_name_of<T: Named>(items: &[T], name: &str, item: &T) -> bool {
    find_named(items, name).is_some_and(|found| found.name() == item.name())
}

/// Where each node or state sits on the canvas.
pub type Layout = BTreeMap<Id, Spot>;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
