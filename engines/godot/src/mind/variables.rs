//! An agent's variables, parameters and variant.

use std::rc::Rc;

use ethogram_runtime::internal::definition::Variable;
use ethogram_runtime::{Agent, Program, Thing, Type, Value};
use godot::prelude::*;

use super::Mind;
use crate::values::{Converter, Form};
use crate::{complain, living, things};

/// The main behaviour's.
pub fn parameters_of(program: &Program) -> impl Iterator<Item = &Variable> {
    let main = &program.definition().behaviours[0];
    main.all_parameters().map(|number| &main.scope.variables[number as usize])
}

fn find<'a>(program: &'a Program, name: &str, is_per_thing: bool) -> Result<&'a Variable, String> {
    let definition = program.definition();
    let mut all = definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables);
    all.find(|it| it.name == name && it.per_thing.is_some() == is_per_thing).ok_or_else(|| {
        let sort = if is_per_thing { " with a value for each thing" } else { "" };
        format!("“{}” has no variable “{name}”{sort}.", program.name())
    })
}

fn converted(program: &Program, variable: &Variable, given: &Variant) -> Result<Value, String> {
    let converter = Converter { program, is_flat: false };
    let what = format!("The variable “{}”", variable.name);
    let value = converter.to_value(given, variable.ty, &Form::Usual);
    let value = value.ok_or_else(|| converter.mismatch(&what, given, variable.ty))?;
    if variable.ty == Type::Text && program.text(value) != given.to_string() {
        return Err(format!("{what} can only hold a text that its behaviour has, and “{given}” is none."));
    }
    Ok(value)
}

/// Whose value is meant, of a variable that has one for each thing.
fn subject(thing: Option<&Variant>) -> Result<Option<Thing>, String> {
    let find = |given| things::from_variant(given).flatten().ok_or_else(|| format!("“{given}” is not a thing."));
    thing.map(find).transpose()
}

impl Mind {
    fn reporting<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Option<T> {
        work().map_err(|problem| complain(self.id, &problem)).ok()
    }

    pub fn variable(self: &Rc<Self>, name: &str, thing: Option<&Variant>) -> Option<Variant> {
        let program = self.require_program()?;
        let variable = self.reporting(|| find(&program, name, thing.is_some()))?;
        let thing = self.reporting(|| subject(thing))?;
        let value =
            self.read_agent(|agent| thing.map_or_else(|| agent.variable(name), |it| agent.variable_for(name, it)));
        Some(Converter { program: &program, is_flat: self.is_flat() }.to_variant(value??, variable.ty, &Form::Usual))
    }

    pub fn set_variable(self: &Rc<Self>, name: &str, thing: Option<&Variant>, given: &Variant) -> bool {
        let Some(program) = self.require_program() else { return false };
        let checked = || Ok((converted(&program, find(&program, name, thing.is_some())?, given)?, subject(thing)?));
        let Some((value, thing)) = self.reporting(checked) else { return false };
        let name = name.to_owned();
        self.change(move |mind| {
            mind.meet(value);
            mind.meet(thing.into());
            let is_set = mind.with_agent(|agent| match thing {
                Some(thing) => agent.set_variable_for(&name, thing, value),
                None => agent.set_variable(&name, value),
            });
            if is_set == Some(false) {
                complain(mind.id, &format!("The variable “{name}” has no room for another thing’s value."));
            }
        });
        true
    }

    /// Gives an agent the variant and the parameters of the settings, and answers what does not fit.
    pub(super) fn tune(&self, agent: &mut Agent) -> Vec<String> {
        let settings = self.settings.borrow().clone();
        let variant = agent.switch_variant(&settings.variant).err().map(|error| error.to_string());
        let parameters = settings.parameters.iter().filter_map(|(name, it)| self.put_parameter(agent, name, it).err());
        variant.into_iter().chain(parameters).collect()
    }

    fn put_parameter(&self, agent: &mut Agent, name: &str, given: &Variant) -> Result<(), String> {
        let program = agent.program().clone();
        let parameter = parameters_of(&program).find(|it| it.name == name || it.formerly.iter().any(|it| it == name));
        let parameter = parameter.ok_or_else(|| format!("“{}” has no parameter “{name}”.", program.name()))?;
        let given = match given.try_to::<NodePath>() {
            Ok(_) if godot::classes::Engine::singleton().is_editor_hint() => return Ok(()),
            Ok(path) => living(self.id).and_then(|node| node.get_node_or_null(&path)).to_variant(),
            Err(_) => given.clone(),
        };
        let value = self.meet(converted(&program, parameter, &given)?);
        agent.set_variable(&parameter.name, value).then_some(()).ok_or_else(|| format!("“{name}” cannot be {given}."))
    }

    /// With no value, it follows its variant again.
    pub fn set_parameter(self: &Rc<Self>, name: String, given: Option<Variant>) {
        match &given {
            Some(given) => self.settings.borrow_mut().parameters.insert(name.clone(), given.clone()),
            None => self.settings.borrow_mut().parameters.remove(&name),
        };
        self.retune(move |mind, agent| match &given {
            Some(given) => mind.put_parameter(agent, &name, given),
            None if agent.reset_parameter(&name) => Ok(()),
            None => Err(format!("“{}” has no parameter “{name}”.", agent.program().name())),
        });
    }

    pub fn switch_variant(self: &Rc<Self>, variant: String) {
        self.settings.borrow_mut().variant.clone_from(&variant);
        self.retune(move |_, agent| agent.switch_variant(&variant).map_err(|error| error.to_string()));
    }

    /// An agent that is yet to be made, or to be replaced by one of another behaviour, takes the settings then.
    fn retune(self: &Rc<Self>, edit: impl FnOnce(&Self, &mut Agent) -> Result<(), String> + 'static) {
        self.change(|mind| {
            let is_as_chosen = mind.origin.borrow().as_ref().is_some_and(|it| it.1 == mind.settings.borrow().behaviour);
            if is_as_chosen {
                mind.reporting(|| mind.with_agent(|agent| edit(mind, agent)).transpose());
            }
        });
    }

    /// What a parameter is while nothing sets it.
    pub fn tuned_value(&self, name: &str) -> Option<Variant> {
        let (_, program) = self.wanted().ok()?;
        let parameter = parameters_of(&program).find(|parameter| parameter.name == name)?;
        let agent = Agent::with_variant(&program, &self.settings.borrow().variant, 0);
        let value = agent.unwrap_or_else(|_| Agent::new(&program, 0)).variable(name)?;
        self.as_setting(&program, parameter.ty, value)
    }

    /// As the settings hold them.
    pub(super) fn parameters_set_on(&self, agent: &Agent) -> Vec<(String, Variant)> {
        let set = parameters_of(agent.program()).filter(|it| agent.is_parameter_set(&it.name) == Some(true));
        let setting = |parameter: &Variable| {
            let value = self.as_setting(agent.program(), parameter.ty, agent.variable(&parameter.name)?)?;
            Some((parameter.name.clone(), value))
        };
        set.filter_map(setting).collect()
    }

    /// A node is shown as a path.
    fn as_setting(&self, program: &Program, ty: Type, value: Value) -> Option<Variant> {
        let converter = Converter { program, is_flat: self.is_flat() };
        Some(match ty {
            Type::Thing if !value.as_thing().is_some_and(things::is_place) => {
                let node = value.as_thing().and_then(things::node_of).filter(|node| node.is_inside_tree());
                node.map(|node| self.node.get_path_to(&node)).unwrap_or_default().to_variant()
            }
            // As it was typed, and not with the digits that a 64-bit number would add.
            Type::Number => value.as_number().to_string().parse::<f64>().ok()?.to_variant(),
            ty => converter.to_variant(value, ty, &Form::Usual),
        })
    }
}
