//! What a person does to a run. It is data, so a run can be replayed from its seed and its inputs.

use std::sync::Arc;

use ethogram_model::project::find_named;
use ethogram_model::project::stage::{Command, Cue};
use ethogram_runtime::{ActionId, SensorId, Thing, Value};

use super::World;
use crate::arena::geometry::Point;
use crate::arena::mind::HandSet;

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub thing: Thing,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Command(Command),
    /// Has no effect if the point is in a wall.
    Drag(Point),
    Property(String, f32),
    /// Sets one of its agent's variables, or a variable or parameter of its main behaviour.
    Variable(String, Value),
    /// Has a parameter that was set by hand follow the project again.
    ResetParameter(String),
    /// Sets a sensor that nothing binds, for all arguments that begin with those given.
    Sensor(SensorId, Vec<Value>, Value),
    /// Ends a running action that nothing binds, with this result.
    Finish(ActionId, bool),
    /// Empties the experience table of its team.
    ClearExperience,
}

impl World {
    /// Applies an input between two ticks, and records it.
    pub fn give(&mut self, input: Input) {
        self.take(input.thing, &input.change);
        Arc::make_mut(&mut self.inputs).push((self.ticks, input));
    }

    /// Every input so far, each with the number of ticks that had run.
    pub fn inputs(&self) -> &[(u32, Input)] {
        &self.inputs
    }

    /// The commands that one thing has been given, as a script that replays them.
    pub fn script_of(&self, thing: Thing) -> Vec<Cue> {
        let cue = |(tick, input): &(u32, Input)| match &input.change {
            Change::Command(command) if input.thing == thing => Some(Cue(*tick, command.clone())),
            _ => None,
        };
        let scripted = self.placement(thing).into_iter().flat_map(|placement| &placement.script);
        let played: Vec<Cue> = self.inputs.iter().filter_map(cue).collect();
        let taken_over = played.first().map_or(u32::MAX, |cue| cue.0);
        scripted.filter(|cue| cue.0 < taken_over).cloned().chain(played).collect()
    }

    /// The value that a placed thing has of its own for a parameter.
    pub fn placed_value(&self, thing: Thing, parameter: &str) -> Option<Value> {
        self.stage.tuning_of(&self.body(thing)?.figure).value(parameter)
    }

    /// A script ends when a person takes over.
    pub(super) fn follow_scripts(&mut self) {
        let (stage, now) = (Arc::clone(&self.stage), self.ticks);
        let due = &stage.cues[stage.cues.partition_point(|(cue, _)| cue.0 < now)..];
        for (Cue(_, command), role) in due.iter().take_while(|(cue, _)| cue.0 == now) {
            let thing = Thing(*role as u64 + 1);
            let is_played =
                |(_, input): &(u32, Input)| input.thing == thing && matches!(input.change, Change::Command(_));
            if !self.inputs.iter().any(is_played) {
                self.take(thing, &Change::Command(command.clone()));
            }
        }
    }

    fn take(&mut self, thing: Thing, change: &Change) {
        let Some(place) = self.place_of(thing) else { return };
        match change {
            Change::Command(command) => {
                let mind = self.mind_for(place);
                mind.driven = *command != Command::Release;
                mind.commands.push(command.clone());
            }
            Change::Drag(to) if !(to.x + to.y).is_finite() || self.stage.grid.is_wall(to.tile()) => {}
            Change::Drag(to) => self.put(place, *to),
            Change::ClearExperience => self.clear_experience(thing),
            Change::Property(name, value) => {
                let properties = &self.stage.character(self.bodies[place].figure.kind).properties;
                if let Some(slot) = find_named(properties, name).and_then(|found| properties.element_offset(found)) {
                    self.bodies[place].set_property(&self.stage, slot, *value);
                }
            }
            Change::Variable(name, value) => {
                if let Some(agent) = self.minds[place].as_mut().and_then(|mind| mind.agent.as_mut()) {
                    _ = agent.set_variable(name, *value);
                }
            }
            Change::ResetParameter(name) => {
                if let Some(agent) = self.minds[place].as_mut().and_then(|mind| mind.agent.as_mut()) {
                    self.stage.tuning_of(&self.bodies[place].figure).restore(agent, name);
                }
            }
            Change::Sensor(sensor, arguments, value) => {
                let Some(mind) = &mut self.minds[place] else { return };
                let by_hand = Arc::make_mut(&mut mind.by_hand);
                by_hand.retain(|set| set.sensor != *sensor || set.arguments != *arguments);
                by_hand.push(HandSet { sensor: *sensor, arguments: arguments.clone(), value: *value });
            }
            Change::Finish(action, result) => {
                let tasks = self.minds[place].iter_mut().flat_map(|mind| &mut mind.doing.tasks);
                let waiting = tasks.filter(|task| task.verb.is_none() && task.action == Some(*action));
                let mut was_running = false;
                for task in waiting {
                    task.answer = Some(*result);
                    was_running = true;
                }
                if was_running {
                    self.note_finished(*action);
                }
            }
        }
    }
}
