//! The names that take values as a sensor does: named expressions, and variables with a value for each thing.

use std::rc::Rc;

use ethogram_model::project::{NamedExpression, Variable};

use super::{Bound, Meaning, Origin, Vocabulary};

impl<'a> Vocabulary<'a> {
    /// The names that a named expression sees: its parameters, and those of the whole project.
    pub fn within_expression(&self, named: &'a NamedExpression) -> Self {
        let parameters = named.parameters.iter().zip(0..).map(|(parameter, slot)| Bound {
            name: &parameter.name,
            ty: &parameter.ty,
            range: parameter.range,
            origin: Origin::Argument(named.id),
            slot,
        });
        Self { bound: Rc::new(parameters.collect()), expression: Some(named), ..self.outermost() }
    }

    /// The named expression that a name stands for, if it does.
    pub fn expression_meant(&self, meaning: Meaning) -> Option<&'a NamedExpression> {
        if let Meaning::Expression(place) = meaning { self.project.expressions.get(place) } else { None }
    }

    /// The variable that a name stands for, if it has a value for each thing.
    pub fn per_thing(&self, meaning: Meaning) -> Option<&'a Variable> {
        let Meaning::AgentVariable(place) = meaning else { return None };
        self.project.variables.get(place).filter(|variable| variable.per_thing.is_some())
    }

    pub fn per_thing_variables(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        self.project.variables.iter().filter(|variable| variable.per_thing.is_some())
    }

    /// What a name stands for when values follow it, if that is one of these. It hides a sensor or a function.
    pub fn applied(&self, name: &str) -> Option<Meaning> {
        let variable = self.shared.variables.get(name).map(Meaning::AgentVariable);
        let variable = variable.filter(|&meaning| self.per_thing(meaning).is_some());
        let expression = self.shared.expressions.get(name).map(Meaning::Expression);
        let mut found = variable.into_iter().chain(expression);
        let is_sensors = self.sensor(name).is_some_and(|sensor| sensor.name == name);
        found.clone().find(|&meaning| self.name_of(meaning) == name).or_else(|| found.next().filter(|_| !is_sensors))
    }

    /// The place of the sensor through which a thing stands for its position.
    pub fn locator(&self) -> Option<usize> {
        self.model().sensors.iter().position(|sensor| sensor.locates && sensor.can_locate())
    }
}
