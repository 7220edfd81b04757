//! The numbers that an experiment can vary.

use ethogram_compiler::words::spaced;
use ethogram_model::project::{Formula, Id, Project, Type, Variable, find_named};

#[derive(Clone, Debug, PartialEq)]
pub enum Factor {
    /// A behaviour's parameter, wherever the behaviour is placed or is called without a value for it.
    Parameter(Id, String),
    /// The first value of a behaviour's variable, or with none, of the agent's.
    Variable(Option<Id>, String),
    /// The first value of a character's property.
    Property(Id, String),
}

impl Factor {
    pub fn all(project: &Project) -> Vec<Self> {
        let is_number = |ty: &Type| matches!(ty, Type::Number | Type::Whole);
        let variables = |owner, variables: &[Variable]| -> Vec<Self> {
            variables.iter().filter(|it| is_number(&it.ty)).map(|it| Self::Variable(owner, it.name.clone())).collect()
        };
        let mut factors = Vec::new();
        for behaviour in &project.behaviours {
            let parameters = behaviour.parameters.iter().filter(|parameter| is_number(&parameter.ty));
            factors.extend(parameters.map(|parameter| Self::Parameter(behaviour.id, parameter.name.clone())));
            factors.extend(variables(Some(behaviour.id), &behaviour.variables));
        }
        factors.extend(variables(None, &project.variables));
        for character in &project.characters {
            factors.extend(character.properties.iter().map(|it| Self::Property(character.id, it.name.clone())));
        }
        factors
    }

    /// "Xman’s power".
    pub fn name(&self, project: &Project) -> String {
        let (owner, name) = match self {
            Self::Parameter(id, name) | Self::Variable(Some(id), name) => {
                (project.behaviour(*id).map(|it| &it.name), name)
            }
            Self::Variable(None, name) => (None, name),
            Self::Property(id, name) => (project.characters.iter().find(|it| it.id == *id).map(|it| &it.name), name),
        };
        owner.map_or_else(|| spaced(name), |owner| format!("{owner}’s {}", spaced(name)))
    }

    /// As the project has it, if that is a plain number.
    pub fn value(&self, project: &Project) -> Option<f64> {
        let formula = match self {
            Self::Parameter(id, name) => {
                &project.behaviour(*id)?.parameters.iter().find(|it| it.name == *name)?.default
            }
            Self::Variable(Some(id), name) => &find_named(&project.behaviour(*id)?.variables, name)?.initial,
            Self::Variable(None, name) => &find_named(&project.variables, name)?.initial,
            Self::Property(id, name) => {
                let character = project.characters.iter().find(|it| it.id == *id)?;
                return character.properties.iter().find(|it| it.name == *name).map(|it| it.initial);
            }
        };
        formula.0.trim().parse().ok()
    }

    pub(super) fn turned(&self, project: &Project, value: f64) -> Result<Project, String> {
        let mut project = project.clone();
        self.turn(&mut project, value).ok_or("The number to vary no longer exists. Choose another.")?;
        Ok(project)
    }

    fn turn(&self, project: &mut Project, value: f64) -> Option<()> {
        let formula = Formula(value.to_string());
        let placements = project.scenarios.iter_mut().flat_map(|scenario| &mut scenario.things);
        match self {
            Self::Parameter(id, name) => {
                let behaviour = project.behaviours.iter_mut().find(|it| it.id == *id)?;
                behaviour.parameters.iter_mut().find(|it| it.name == *name)?.default = formula;
                for placement in placements {
                    let usual =
                        find_named(&project.characters, &placement.character).and_then(|it| it.behaviour.as_ref());
                    let run =
                        placement.behaviour.as_ref().or(usual).and_then(|run| find_named(&project.behaviours, run));
                    if run.is_some_and(|run| run.id == *id) {
                        placement.arguments.remove(name);
                    }
                }
            }
            Self::Variable(owner, name) => {
                let variables = match owner {
                    Some(id) => &mut project.behaviour_mut(*id)?.variables,
                    None => &mut project.variables,
                };
                variables.iter_mut().find(|it| it.name == *name)?.initial = formula;
            }
            Self::Property(id, name) => {
                let character = project.characters.iter_mut().find(|it| it.id == *id)?;
                character.properties.iter_mut().find(|it| it.name == *name)?.initial = value;
                for placement in placements {
                    if let Some(own) = find_named(&project.characters, &placement.character).filter(|it| it.id == *id) {
                        let is_it = |given: &str| find_named(&own.properties, given).is_some_and(|it| it.name == *name);
                        placement.properties.retain(|given, _| !is_it(given));
                    }
                }
            }
        }
        Some(())
    }
}
