//! Checks and lowers what is declared: the game model, events, parameters and variables.

use std::collections::HashSet;

use ethogram_model::project::{Action, Behaviour, Event, ModelSource, Parameter, Range, Topic, Type, Variable};
use ethogram_runtime::internal::definition::{self as program, Definition, FORMAT, Scope, VERSION};
use ethogram_runtime::internal::limits::{MAX_PARAMETERS, MAX_QUEUE_CAPACITY};

use super::lowering::Lowering;
use crate::vocabulary::Vocabulary;

/// Each former name that a save can hold, with the present one.
fn renamed(vocabulary: &Vocabulary<'_>) -> Vec<(String, String)> {
    let model = vocabulary.model();
    let mut renamed: Vec<(String, String)> = model.choices.iter().flat_map(|choice| choice.renamed.clone()).collect();
    for action in model.actions.iter().filter(|action| action.lasting) {
        let is_free = |former: &&String| model.actions.iter().all(|other| other.name != **former);
        renamed.extend(action.formerly.iter().filter(is_free).map(|former| (former.clone(), action.name.clone())));
    }
    for event in vocabulary.events() {
        renamed.extend(event.formerly.iter().map(|former| (former.clone(), event.name.clone())));
    }
    renamed
}

impl Lowering<'_, '_> {
    /// A definition with all but its behaviours, texts and undeclared events.
    pub(super) fn declarations(&mut self) -> Definition {
        let vocabulary = self.vocabulary.clone();
        let (project, model) = (vocabulary.project, vocabulary.model());
        self.distinct("sensor", model.sensors.iter().map(|sensor| &sensor.name));
        self.distinct("action", model.actions.iter().map(|action| &action.name));
        self.distinct("event", vocabulary.events().map(|event| &event.name));
        self.distinct("choice", model.choices.iter().map(|choice| &choice.name));
        self.distinct("behaviour", project.behaviours.iter().map(|behaviour| &behaviour.name));
        self.distinct("variable", project.variables.iter().map(|variable| &variable.name));
        self.distinct("named condition, value or query", project.expressions.iter().map(|named| &named.name));
        if !(1..=MAX_QUEUE_CAPACITY).contains(&project.queue_capacity) {
            let message = format!("The queue size is not between 1 and the limit of {MAX_QUEUE_CAPACITY}.");
            self.error("over-limit", message, "Change it.");
        }
        let mut definition = Definition {
            format: FORMAT.into(),
            version: VERSION,
            game: model.name.clone(),
            arena: project.model == ModelSource::Arena,
            queue_capacity: project.queue_capacity,
            ..Definition::default()
        };
        for choice in &model.choices {
            self.distinct(&format!("option of {}", choice.name), choice.options.iter());
            definition.choices.push(program::Choice { name: choice.name.clone(), options: choice.options.clone() });
        }
        for sensor in &model.sensors {
            let owner = format!("the sensor “{}”", sensor.name);
            if sensor.locates && !sensor.can_locate() {
                let message = format!("“{}” is marked as giving a thing’s position, and it does not.", sensor.name);
                self.error("wrong-type", message, "Have it take one thing and give a position, or remove the mark.");
            }
            let (ty, range) = self.declared(&owner, &sensor.ty, sensor.range, &[Type::Text]);
            let parameters =
                self.parameters(&owner, Topic::Sensor(sensor.name.clone()), &sensor.parameters, &[Type::Things]);
            definition.sensors.push(program::Sensor {
                name: sensor.name.clone(),
                ty,
                range,
                parameters,
                reported: sensor.reported,
                help: sensor.help.clone(),
            });
        }
        for action in &model.actions {
            definition.actions.push(self.declared_action(action));
        }
        let events = vocabulary.events().enumerate();
        definition.events = events.map(|(place, event)| self.event_kind(event, place >= model.events.len())).collect();
        definition.renamed = renamed(&vocabulary);
        let variables = project.variables.iter().map(|variable| self.variable(variable)).collect();
        definition.agent = Scope { variables, expressions: std::mem::take(&mut self.expressions) };
        self.refuse_draws();
        definition
    }

    /// A behaviour's parameters, and then its variables.
    pub(super) fn locals(&mut self, behaviour: &Behaviour) -> Vec<program::Variable> {
        self.focus(None);
        let names = behaviour.parameters.iter().map(|parameter| &parameter.name);
        self.distinct("parameter or variable", names.chain(behaviour.variables.iter().map(|variable| &variable.name)));
        let parameters = behaviour.parameters.iter().map(|parameter| Variable {
            name: parameter.name.clone(),
            formerly: parameter.formerly.clone(),
            ty: parameter.ty.clone(),
            initial: parameter.default.clone(),
            range: parameter.range,
            ..Variable::default()
        });
        parameters.chain(behaviour.variables.iter().cloned()).map(|variable| self.variable(&variable)).collect()
    }

    pub(super) fn distinct<'n>(&mut self, kind: &str, names: impl Iterator<Item = &'n String>) {
        let mut seen = HashSet::new();
        for name in names {
            if name.trim().is_empty() {
                self.error("missing-part", format!("One {kind} has no name."), "Name it.");
            } else if !seen.insert(name) {
                self.error("duplicate-name", format!("More than one {kind} is called “{name}”."), "Rename one.");
            }
        }
    }

    pub(super) fn declared(
        &mut self,
        owner: &str,
        ty: &Type,
        range: Option<Range>,
        refused: &[Type],
    ) -> (ethogram_runtime::Type, Option<[f64; 2]>) {
        if refused.contains(ty) {
            self.error("wrong-type", format!("The type of {owner} cannot be {ty}."), "Choose another type.");
        }
        if let Type::Choice(name) = ty
            && self.vocabulary.choice(name).is_none()
        {
            let message = format!("The type of {owner} is “{name}”, and there is no such choice.");
            self.error("unknown-name", message, "Choose another type, or add the choice to the game model.");
        }
        let range = range.and_then(|Range(least, most)| match ty {
            Type::Whole => Some([least.ceil().max(i32::MIN.into()), most.floor().min(i32::MAX.into())]),
            Type::Number => Some([least.max(f32::MIN.into()), most.min(f32::MAX.into())]),
            _ => None,
        });
        if range.is_some_and(|[least, most]| least > most) {
            self.error("bad-range", format!("The range of {owner} holds no value."), "Put its lower end first.");
        }
        (self.vocabulary.lower_type(ty), range)
    }

    pub(super) fn parameters(
        &mut self,
        owner: &str,
        topic: Topic,
        parameters: &[Parameter],
        refused: &[Type],
    ) -> Vec<program::Parameter> {
        if parameters.len() > MAX_PARAMETERS {
            let message = format!("There are more than the limit of {MAX_PARAMETERS} values in {owner}.");
            self.error("over-limit", message, "Remove some.");
        }
        self.distinct(&format!("value of {owner}"), parameters.iter().map(|parameter| &parameter.name));
        let lower = |parameter: &Parameter| {
            let owner = format!("“{}” in {owner}", parameter.name);
            let (ty, range) = self.declared(&owner, &parameter.ty, parameter.range, refused);
            let reported = self.findings.len();
            let default = self.constant(&parameter.default, &parameter.ty).conform(ty, range);
            for finding in &mut self.findings[reported..] {
                finding.message = format!("In the default of {owner}: {}", finding.message);
                finding.about.splice(..0, [Topic::Parameter(parameter.name.clone()), topic.clone()]);
            }
            program::Parameter { name: parameter.name.clone(), ty, range, default }
        };
        parameters.iter().map(lower).collect()
    }

    fn declared_action(&mut self, action: &Action) -> program::Action {
        let owner = format!("the action “{}”", action.name);
        let topic = Topic::Action(action.name.clone());
        let parameters = self.parameters(&owner, topic.clone(), &action.parameters, &[Type::Things]);
        let outputs =
            self.parameters(&format!("the outputs of {owner}"), topic, &action.outputs, &[Type::Things, Type::Text]);
        for output in outputs.iter().filter(|output| parameters.iter().any(|other| other.name == output.name)) {
            let message = format!("Both a parameter and an output of {owner} are called “{}”.", output.name);
            self.error("duplicate-name", message, "Rename one.");
        }
        program::Action {
            name: action.name.clone(),
            lasting: action.lasting,
            parameters,
            outputs,
            reported: action.reported && action.lasting,
            help: action.help.clone(),
        }
    }

    fn event_kind(&mut self, event: &Event, own: bool) -> program::EventKind {
        let fields = self.parameters(
            &format!("the event “{}”", event.name),
            Topic::Event(event.name.clone()),
            &event.fields,
            &[Type::Things, Type::Text],
        );
        program::EventKind { name: event.name.clone(), fields, own, help: event.help.clone() }
    }

    pub(super) fn variable(&mut self, variable: &Variable) -> program::Variable {
        self.site.variable = Some(variable.name.clone());
        let (ty, range) = self.declared(&format!("“{}”", variable.name), &variable.ty, variable.range, &[Type::Things]);
        if variable.ty != Type::Number && !variable.rate.is_blank() {
            let message = format!("“{}” is {}, and only a number can have a rate.", variable.name, variable.ty);
            self.error("wrong-type", message, "Make it a number, or remove the rate.");
        }
        let initial = self.constant(&variable.initial, &variable.ty).conform(ty, range);
        let per_thing = self.per_thing(variable);
        let rate = if variable.per_thing.is_none() { self.optional(&variable.rate, &Type::Number) } else { None };
        self.site.variable = None;
        program::Variable {
            name: variable.name.clone(),
            formerly: variable.formerly.clone(),
            ty,
            initial,
            range,
            rate,
            per_thing,
            note: variable.note.clone(),
        }
    }
}
