//! Connects each sensor and action of the project's game model to the arena.

use ethogram_compiler::compile::ArenaScope;
use ethogram_compiler::words::titled;
use ethogram_model::project::offer::Verb;
use ethogram_model::project::stage::ActionBinding;
use ethogram_model::project::{Action, ModelSource, Named, Parameter, Sensor, Topic, Type, find_named};

use super::Preparer;
use super::scope::Names;
use crate::arena::script::Script;
use crate::arena::stage::{ActionWire, SensorWire};

/// What is bound to a sensor or action, under its present name or a former one.
fn bound<'a, T>(all: &'a std::collections::BTreeMap<String, T>, item: &impl Named) -> Option<&'a T> {
    all.get(item.name()).or_else(|| item.former_names().iter().find_map(|name| all.get(name)))
}

impl Preparer<'_> {
    pub(super) fn wires(&mut self) -> (Vec<SensorWire>, Vec<(String, ActionWire)>) {
        let model = self.project.own_model();
        self.part = None;
        let bindings = &self.project.bindings;
        let sensors = bindings.sensors.keys().filter(|name| find_named(&model.sensors, name).is_none());
        let actions = bindings.actions.keys().filter(|name| find_named(&model.actions, name).is_none());
        for name in sensors.chain(actions) {
            self.binding = Some(name.clone());
            let message = format!("“{}” is bound to the arena, but is no longer in the game model.", titled(name));
            self.warn("unused-binding", vec![Topic::Text(name.clone())], message, "Remove the binding.");
        }
        let mut sensors = Vec::new();
        let mut actions = Vec::new();
        if self.project.model == ModelSource::Arena {
            let verbs = self.offer.model.actions.iter().filter_map(|action| Verb::named(&action.name));
            actions.extend(verbs.map(|verb| (verb.name().to_owned(), ActionWire::Arena(verb))));
            sensors.extend(self.offer.senses.iter().copied().map(SensorWire::Arena));
        }
        sensors.extend(model.sensors.iter().map(|sensor| self.sensor_wire(sensor)));
        actions.extend(model.actions.iter().map(|action| (action.name.clone(), self.action_wire(action))));
        self.context.clear();
        self.binding = None;
        (sensors, actions)
    }

    /// For each action, the script of each output that is bound.
    pub(super) fn output_scripts(&mut self) -> Vec<Vec<Option<Script>>> {
        let arenas = if self.project.model == ModelSource::Arena { self.offer.model.actions.len() } else { 0 };
        let mut scripts = vec![Vec::new(); arenas];
        scripts.extend(self.project.own_model().actions.iter().map(|action| self.outputs_of(action)));
        self.context.clear();
        self.binding = None;
        scripts
    }

    fn outputs_of(&mut self, action: &Action) -> Vec<Option<Script>> {
        let bindings = &self.project.bindings;
        let Some(values) = bound(&bindings.outputs, action) else { return Vec::new() };
        let found = bound(&bindings.actions, action).map(ActionBinding::arena_outputs).unwrap_or_default();
        let scope = self.binding_scope(&action.name, &found);
        let names = Names::of(&scope);
        let script = |output: &Parameter| {
            let formula = values.get(&output.name).filter(|formula| !formula.is_blank())?;
            let wanted = Parameter::new(&output.name, ArenaScope::type_within(self.project, &output.ty));
            Some(self.script(&names, formula, &wanted))
        };
        action.outputs.iter().map(script).collect()
    }

    fn binding_scope(&mut self, name: &str, parameters: &[Parameter]) -> ArenaScope {
        self.context = format!("In the binding of “{}”: ", titled(name));
        self.binding = Some(name.to_owned());
        ArenaScope::new(self.project, self.offer.clone(), parameters)
    }

    fn sensor_wire(&mut self, sensor: &Sensor) -> SensorWire {
        let formula = bound(&self.project.bindings.sensors, sensor).filter(|formula| !formula.is_blank());
        let Some(formula) = formula else { return SensorWire::ByHand };
        let scope = self.binding_scope(&sensor.name, &sensor.parameters);
        let wanted = Parameter::new("value", ArenaScope::type_within(self.project, &sensor.ty));
        SensorWire::Bound(self.script(&Names::of(&scope), formula, &wanted))
    }

    fn action_wire(&mut self, action: &Action) -> ActionWire {
        let (lasting, by_hand) = (action.lasting, ActionWire::ByHand { lasting: action.lasting });
        let Some(binding) = bound(&self.project.bindings.actions, action) else { return by_hand };
        let scope = self.binding_scope(&action.name, &action.parameters);
        let names = Names::of(&scope);
        match binding {
            ActionBinding::Do(bound) => {
                self.order(&names, bound).map_or(by_hand, |order| ActionWire::Bound { order, lasting })
            }
            ActionBinding::Takes(seconds) => ActionWire::Takes {
                seconds: self.script(&names, seconds, &Parameter::new("time", Type::Number)),
                lasting,
            },
        }
    }
}
