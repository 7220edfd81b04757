//! A behaviour that is ready to run.

mod keeping;
mod outlined;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use self::keeping::Keeping;
pub(crate) use self::outlined::Origin;
pub use self::outlined::Outlined;
use crate::definition::{Definition, OTHER_EVENT};
use crate::load::{self, LoadError};
use crate::plan::traits::{Features, Traits};
use crate::plan::{PAIR, Plan, TIME};
use crate::portable::save::key_of;
use crate::{ActionId, EventId, SensorId, Value};

/// A checked behaviour with all that it calls. It never changes, and a clone shares it.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Linked>);

pub(crate) struct Linked {
    pub definition: Definition,
    pub agent: Plan,
    pub plans: Vec<Plan>,
    /// Where an agent keeps what it has done to each of its team's shared variables.
    pub contributions: usize,
    /// Where an agent keeps the time that it counts from when it begins afresh, if it has timers.
    pub carry: Option<usize>,
    /// Where it counts its machines' turns, if it has machines.
    pub turn: Option<usize>,
    /// That slot, and those of the turns in which bodies last ran. They are found when a crowd first needs them.
    pub stamp_slots: OnceLock<Vec<usize>>,
    /// Where it keeps its variant, and which parameters have been set.
    pub tuning: std::ops::Range<usize>,
    pub features: Features,
    /// Whether its agents need queues and counters beside their memory.
    pub needs_post: bool,
    keeping: OnceLock<Keeping>,
    /// The key of each event's name.
    pub event_keys: Vec<u64>,
    events: HashMap<String, EventId>,
}

impl Program {
    /// Reads an exported behaviour. [`Offer::bind`](crate::Offer::bind) then fits it to a game.
    ///
    /// Every number, size and cycle is checked, so an edited file is refused or runs, and cannot panic or hang.
    ///
    /// ```
    /// use ethogram_runtime::Program;
    ///
    /// let json = std::fs::read_to_string("examples/eat.json")?;
    /// assert_eq!(Program::from_json(&json)?.name(), "Eat");
    /// assert!(Program::from_json(&json[..100]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self, LoadError> {
        Self::new(load::parse(json)?)
    }

    #[doc(hidden)]
    pub fn new(definition: Definition) -> Result<Self, LoadError> {
        let facts = load::validate(&definition)?;
        let mut agent = Plan::of_scope(&definition, &definition.agent);
        let contributions = agent.reserve(definition.shared_variables().len() * PAIR);
        let traits = Traits::of(&definition);
        load::check_marks(&definition, &traits)?;
        let features = traits.features;
        let carry = features.timers.then(|| agent.reserve(TIME));
        let turn = definition.behaviours.iter().any(|behaviour| behaviour.is_machine()).then(|| agent.reserve(1));
        let tuning = agent.reserve(definition.behaviours[0].tuning_words())..agent.size;
        let plans = Plan::of_behaviours(&definition, &traits);
        load::check_memory(agent.size.saturating_add(plans.iter().map(|plan| plan.size).max().unwrap_or(0)))?;
        let needs_post = facts.queues_events
            || features.scene
            || features.held > 0
            || plans.iter().any(|plan| plan.has_timers || plan.chart.width > 1);
        let events = definition.events.iter().zip(0..).map(|(event, id)| (event.name.clone(), EventId(id))).collect();
        Ok(Self(Arc::new(Linked {
            keeping: OnceLock::new(),
            event_keys: definition.events.iter().map(|event| key_of(&event.name)).collect(),
            definition,
            agent,
            plans,
            contributions,
            carry,
            turn,
            tuning,
            stamp_slots: OnceLock::new(),
            features,
            needs_post,
            events,
        })))
    }

    #[doc(hidden)]
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The name of the main behaviour.
    pub fn name(&self) -> &str {
        &self.definition().behaviours[0].name
    }

    #[doc(hidden)]
    pub fn sensor(&self, name: &str) -> Option<SensorId> {
        self.definition().sensors.iter().position(|sensor| sensor.name == name).map(|index| SensorId(index as u32))
    }

    #[doc(hidden)]
    pub fn action(&self, name: &str) -> Option<ActionId> {
        self.definition().actions.iter().position(|action| action.name == name).map(|index| ActionId(index as u32))
    }

    /// The event that the program takes this name for, or `None` if it would ignore it.
    ///
    /// An unknown `noise.loud` is taken for `noise`, and any unknown name reaches a transition on every event.
    pub fn event(&self, name: &str) -> Option<EventId> {
        let prefixes = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
        [name].into_iter().chain(prefixes).chain([OTHER_EVENT]).find_map(|name| self.0.events.get(name).copied())
    }

    /// The name of one of its events.
    pub fn event_name(&self, event: EventId) -> &str {
        self.definition().events.get(event.index()).map_or("", |event| &event.name)
    }

    /// The text that a value stands for. It is empty for any other kind of value.
    pub fn text(&self, value: Value) -> &str {
        let Value::Text(text) = value else { return "" };
        self.definition().texts.get(text.0 as usize).map_or("", String::as_str)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.definition() == other.definition()
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program").field(&self.name()).finish()
    }
}
