//! Describes a cast in tables, which last as long as it does.

use std::any::Any;
use std::ffi::c_char;

use ethogram_runtime::internal::Needs;
use ethogram_runtime::internal::definition::{Choice, Definition, Parameter, Variable};
use ethogram_runtime::{ActionId, EventId, SensorId, Type};

use crate::arguments::ZeroEnded;
use crate::cast::Source;
use crate::model::*;
use crate::value::{EthogramValue, type_number};

pub(crate) struct Description {
    pub tables: EthogramDescription,
    /// What the tables point into.
    _kept: Vec<Box<dyn Any>>,
}

// SAFETY: it points only into plain data that it or its cast owns, and none of that changes.
unsafe impl Send for Description {}
unsafe impl Sync for Description {}

struct Describer<'a> {
    sources: &'a [Source],
    needs: Vec<Needs>,
    /// Bound programs can number their own choices differently, so these go by name.
    choices: Vec<&'a Choice>,
    kept: Vec<Box<dyn Any>>,
}

impl Description {
    pub fn of(sources: &[Source]) -> Self {
        let mut choices: Vec<&Choice> = Vec::new();
        for choice in sources.iter().flat_map(|source| &source.program().definition().choices) {
            if choices.iter().all(|known| known.name != choice.name) {
                choices.push(choice);
            }
        }
        let needs = sources.iter().map(|source| source.program().needs()).collect();
        let mut describer = Describer { sources, needs, choices, kept: Vec::new() };
        Self { tables: describer.tables(), _kept: describer.kept }
    }
}

impl<'a> Describer<'a> {
    fn text(&mut self, text: &str) -> *const c_char {
        let text = ZeroEnded::new(text);
        let pointer = text.as_ptr();
        self.kept.push(Box::new(text));
        pointer
    }

    fn list<S, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = S>,
        mut describe: impl FnMut(&mut Self, S) -> T,
    ) -> (*const T, usize) {
        let list = Vec::from_iter(items.into_iter().map(|item| describe(self, item)));
        let table = (list.as_ptr(), list.len());
        self.kept.push(Box::new(list));
        table
    }

    fn definitions(&self) -> impl Iterator<Item = &'a Definition> + use<'a> {
        self.sources.iter().map(|source| source.program().definition())
    }

    fn tables(&mut self) -> EthogramDescription {
        let first = self.sources[0].program().definition();
        let (choices, choice_count) = self.list(self.choices.clone(), Self::choice);
        let (sensors, sensor_count) = self.list(0..first.sensors.len(), Self::sensor);
        let (actions, action_count) = self.list(0..first.actions.len(), Self::action);
        let (events, event_count) = self.list(self.distinct_events(), Self::event);
        let (behaviours, behaviour_count) = self.list(self.sources, Self::behaviour);
        let model =
            EthogramModel { choices, choice_count, sensors, sensor_count, actions, action_count, events, event_count };
        EthogramDescription { game: self.text(&first.game), model, behaviours, behaviour_count }
    }

    fn choice(&mut self, choice: &Choice) -> EthogramChoice {
        let (options, option_count) = self.list(&choice.options, |this, option| this.text(option));
        EthogramChoice { name: self.text(&choice.name), options, option_count }
    }

    fn place_of_choice(&self, definition: &Definition, ty: Type) -> u32 {
        let Type::Choice(number) = ty else { return 0 };
        let name = &definition.choices[number as usize].name;
        self.choices.iter().position(|choice| choice.name == *name).unwrap_or_default() as u32
    }

    fn parameter(&mut self, definition: &Definition, parameter: &Parameter, is_needed: bool) -> EthogramParameter {
        let choice = self.place_of_choice(definition, parameter.ty);
        EthogramParameter { name: self.text(&parameter.name), r#type: type_number(parameter.ty), choice, is_needed }
    }

    fn parameters(&mut self, definition: &Definition, parameters: &[Parameter]) -> (*const EthogramParameter, usize) {
        self.list(parameters, |this, parameter| this.parameter(definition, parameter, true))
    }

    fn sensor(&mut self, place: usize) -> EthogramSensor {
        let definition = self.sources[0].program().definition();
        let sensor = &definition.sensors[place];
        let (parameters, parameter_count) = self.parameters(definition, &sensor.parameters);
        EthogramSensor {
            name: self.text(&sensor.name),
            r#type: type_number(sensor.ty),
            choice: self.place_of_choice(definition, sensor.ty),
            parameters,
            parameter_count,
            is_reported: self.definitions().any(|definition| definition.sensors[place].reported),
            is_needed: self.needs.iter().any(|needs| needs.sensors.contains(&SensorId::from_index(place))),
        }
    }

    fn action(&mut self, place: usize) -> EthogramAction {
        let definition = self.sources[0].program().definition();
        let action = &definition.actions[place];
        let id = ActionId(place as u32);
        let (parameters, parameter_count) = self.parameters(definition, &action.parameters);
        let (outputs, output_count) = self.list(action.outputs.iter().enumerate(), |this, (index, output)| {
            this.parameter(definition, output, this.needs.iter().any(|needs| needs.outputs.contains(&(id, index))))
        });
        EthogramAction {
            name: self.text(&action.name),
            is_lasting: action.lasting,
            parameters,
            parameter_count,
            outputs,
            output_count,
            is_reported: self.definitions().any(|definition| definition.actions[place].reported),
            is_needed: self.needs.iter().any(|needs| needs.actions.contains(&id)),
        }
    }

    /// Each as the first program that has it does.
    fn distinct_events(&self) -> Vec<(&'a Definition, usize)> {
        let mut names = std::collections::HashSet::new();
        let all =
            self.definitions().flat_map(|definition| (0..definition.events.len()).map(move |at| (definition, at)));
        all.filter(|&(definition, place)| names.insert(&definition.events[place].name)).collect()
    }

    fn event(&mut self, (definition, place): (&Definition, usize)) -> EthogramEventKind {
        let event = &definition.events[place];
        let (fields, field_count) = self.parameters(definition, &event.fields);
        let needs_it = |(other, needs): (&Definition, &Needs)| {
            needs.events.iter().any(|id: &EventId| other.events[id.index()].name == event.name)
        };
        let is_needed = self.definitions().zip(&self.needs).any(needs_it);
        EthogramEventKind { name: self.text(&event.name), fields, field_count, is_own: event.own, is_needed }
    }

    fn behaviour(&mut self, source: &Source) -> EthogramBehaviour {
        let program = source.program();
        let main = &program.definition().behaviours[0];
        let own = main.scope.variables.iter().zip(0..);
        let own = own.map(|(variable, place)| (variable, main.all_parameters().any(|parameter| parameter == place)));
        let shared = program.definition().agent.variables.iter().map(|variable| (variable, false));
        let (variables, variable_count) = self
            .list(own.chain(shared), |this, (variable, is_parameter)| this.variable(source, variable, is_parameter));
        let (variants, variant_count) = self.list(program.variants(), Self::text);
        let name = self.text(program.name());
        EthogramBehaviour { name, variants, variant_count, variables, variable_count, has_team: program.has_team() }
    }

    fn variable(&mut self, source: &Source, variable: &Variable, is_parameter: bool) -> EthogramVariable {
        EthogramVariable {
            name: self.text(&variable.name),
            r#type: type_number(variable.ty),
            choice: self.place_of_choice(source.program().definition(), variable.ty),
            initial: EthogramValue::of(variable.initial.conform(variable.ty, variable.range), source),
            range: variable.range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
            is_parameter,
            is_per_thing: variable.per_thing.is_some(),
        }
    }
}
