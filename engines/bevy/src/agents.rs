//! Reaching running agents from a system.

use std::borrow::Cow;
use std::fmt;

use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use ethogram_runtime::{Agent, Program, Status, Thing, Type, UnknownName, Value};

use crate::GameValue;
use crate::inbox::{Inbox, Notice};
use crate::runner::{Member, Runner, RunnerSlot};
use crate::things::Things;
use crate::values::Datum;

/// A system's access to the running agents.
#[derive(SystemParam)]
pub struct Agents<'w> {
    slot: ResMut<'w, RunnerSlot>,
    things: ResMut<'w, Things>,
    inbox: ResMut<'w, Inbox>,
    entities: &'w Entities,
}

/// Why something could not be done to an agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentError {
    /// The entity has no agent, or one that has not [started](crate::Started).
    NotStarted(Entity),
    /// The agents are in a tick: the caller is an action, or an observer that one set off.
    InTick,
    /// The agent has no variable or parameter of this name and kind.
    NoVariable(String),
    /// This variable has another type, cannot hold the value, or has no room for another thing.
    WrongValue(String),
    /// The behaviour has no such variant.
    NoVariant(UnknownName),
}

impl fmt::Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(entity) => write!(f, "Entity {entity} has no agent that has started."),
            Self::InTick => f.write_str("An agent cannot be reached in the middle of a tick."),
            Self::NoVariable(name) => write!(f, "The agent has no such variable as “{name}”."),
            Self::WrongValue(name) => write!(f, "The variable “{name}” does not hold such a value."),
            Self::NoVariant(unknown) => fmt::Display::fmt(unknown, f),
        }
    }
}

impl std::error::Error for AgentError {}

/// That of a variable of the main behaviour or of the agent.
fn type_of(program: &Program, name: &str, is_per_thing: bool) -> Result<Type, AgentError> {
    let definition = program.definition();
    let mut variables = definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables);
    let variable = variables.find(|variable| variable.name == name && variable.per_thing.is_some() == is_per_thing);
    variable.map(|variable| variable.ty).ok_or_else(|| AgentError::NoVariable(name.into()))
}

impl Agents<'_> {
    fn runner(&mut self) -> Result<&mut Runner, AgentError> {
        self.slot.0.as_deref_mut().ok_or(AgentError::InTick)
    }

    fn member(&self, entity: Entity) -> Result<&Member, AgentError> {
        self.slot.0.as_ref().ok_or(AgentError::InTick)?.members.of(entity).ok_or(AgentError::NotStarted(entity))
    }

    fn recording(&mut self, entity: Entity) -> Result<&mut Option<Vec<u8>>, AgentError> {
        Ok(&mut self.runner()?.members.of_mut(entity).ok_or(AgentError::NotStarted(entity))?.recording)
    }

    fn read<T>(&mut self, entity: Entity, read: impl FnOnce(&Agent) -> T) -> Result<T, AgentError> {
        let id = self.member(entity)?.id;
        Ok(read(&self.runner()?.crowd.agent(id).ok_or(AgentError::NotStarted(entity))?.interpreted()))
    }

    fn edit<T>(&mut self, entity: Entity, change: impl FnOnce(&mut Agent) -> T) -> Result<T, AgentError> {
        let id = self.member(entity)?.id;
        Ok(self.runner()?.crowd.agent_mut(id).ok_or(AgentError::NotStarted(entity))?.edit(change))
    }

    fn get<V: GameValue>(&mut self, agent: Entity, name: &str, about: Option<Thing>) -> Result<V, AgentError> {
        let value =
            self.read(agent, |it| about.map_or_else(|| it.variable(name), |thing| it.variable_for(name, thing)))?;
        let program = &self.member(agent)?.program;
        let ty = type_of(program, name, about.is_some())?;
        let datum = Datum::of(program, ty, value.unwrap_or_default(), |it| self.things.entity_of(it, self.entities));
        V::from_datum(&datum).ok_or_else(|| AgentError::WrongValue(name.into()))
    }

    fn set(&mut self, agent: Entity, name: &str, about: Option<Thing>, datum: &Datum) -> Result<(), AgentError> {
        let program = self.member(agent)?.program.clone();
        let ty = type_of(&program, name, about.is_some())?;
        let show = |entity| self.entities.contains_spawned(entity).then(|| self.things.show(entity, agent));
        let write = |agent: &mut Agent, value: Value| match about {
            Some(thing) => agent.set_variable_for(name, thing, value),
            None => agent.set_variable(name, value),
        };
        match datum.value(&program, ty, show) {
            Some(value) if self.edit(agent, |agent| write(agent, value))? => Ok(()),
            _ => Err(AgentError::WrongValue(name.into())),
        }
    }

    /// The value of one of an agent's variables, or of a variable or parameter of its behaviour.
    pub fn variable<V: GameValue>(&mut self, agent: Entity, name: &str) -> Result<V, AgentError> {
        self.get(agent, name, None)
    }

    /// Sets what [`variable`](Self::variable) reads, within its range.
    pub fn set_variable(&mut self, agent: Entity, name: &str, value: impl GameValue) -> Result<(), AgentError> {
        self.set(agent, name, None, &value.into_datum())
    }

    /// The value for one thing, of a variable that has a value for each.
    pub fn variable_for<V: GameValue>(&mut self, agent: Entity, name: &str, thing: Entity) -> Result<V, AgentError> {
        let thing = self.things.number(thing);
        self.get(agent, name, Some(thing))
    }

    /// Sets what [`variable_for`](Self::variable_for) reads.
    pub fn set_variable_for(
        &mut self,
        agent: Entity,
        name: &str,
        thing: Entity,
        value: impl GameValue,
    ) -> Result<(), AgentError> {
        let thing = self.things.show(thing, agent);
        self.set(agent, name, Some(thing), &value.into_datum())
    }

    /// Changes an agent's variant as it runs. A blank name is no variant.
    pub fn switch_variant(&mut self, agent: Entity, variant: &str) -> Result<(), AgentError> {
        self.edit(agent, |agent| agent.switch_variant(variant))?.map_err(AgentError::NoVariant)
    }

    /// Lets a parameter that the game has set follow its variant again.
    pub fn reset_parameter(&mut self, agent: Entity, name: &str) -> Result<(), AgentError> {
        let is_known = self.edit(agent, |agent| agent.reset_parameter(name))?;
        is_known.then_some(()).ok_or_else(|| AgentError::NoVariable(name.into()))
    }

    /// How an agent's last tick ended. A behaviour that has ended begins afresh in its next.
    pub fn status(&self, agent: Entity) -> Result<Status, AgentError> {
        Ok(self.member(agent)?.status)
    }

    /// Says that a reported sensor may now give an agent another answer. An action can call this too.
    pub fn report_change(&mut self, agent: Entity, sensor: impl Into<Cow<'static, str>>) {
        self.inbox.notices.push(Notice::Changed { entity: Some(agent), sensor: sensor.into() });
    }

    /// The same for every agent.
    pub fn report_change_to_all(&mut self, sensor: impl Into<Cow<'static, str>>) {
        self.inbox.notices.push(Notice::Changed { entity: None, sensor: sensor.into() });
    }

    /// Sets the most agents that have a turn in one frame. The others stay due, and none is starved.
    pub fn set_limit(&mut self, agents: Option<usize>) -> Result<(), AgentError> {
        self.runner().map(|runner| runner.crowd.set_limit(agents))
    }

    /// How many agents had a turn in the last finished tick. The others slept.
    pub fn turns_taken(&self) -> usize {
        self.slot.0.as_ref().map_or(0, |runner| runner.turns_taken)
    }

    /// Starts a recording of an agent, for the editor to replay. The agent stays awake meanwhile.
    pub fn start_recording(&mut self, agent: Entity) -> Result<(), AgentError> {
        let mut recording = Vec::new();
        self.edit(agent, |agent| agent.start_recording(&mut |bytes| recording.extend(bytes)))?;
        *self.recording(agent)? = Some(recording);
        Ok(())
    }

    /// What has been recorded since the last call, to add to the recording's file. It is lost if the agent is removed.
    pub fn take_recording(&mut self, agent: Entity) -> Result<Vec<u8>, AgentError> {
        Ok(self.recording(agent)?.as_mut().map(std::mem::take).unwrap_or_default())
    }

    /// Ends a recording, and gives what has not been taken.
    pub fn stop_recording(&mut self, agent: Entity) -> Result<Vec<u8>, AgentError> {
        Ok(self.recording(agent)?.take().unwrap_or_default())
    }
}
