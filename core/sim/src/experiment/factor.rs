//! The numbers that an experiment can vary.

use ethogram_compiler::vocabulary::{Tunable, Vocabulary};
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

    /// Whatever would hide the new value goes: those of variants, and those of placed things.
    fn turn(&self, project: &mut Project, value: f64) -> Option<()> {
        let formula = Formula(value.to_string());
        let original = project.clone();
        let placements = project.scenarios.iter_mut().flat_map(|scenario| &mut scenario.things);
        match self {
            Self::Parameter(id, name) => {
                let vocabulary = Vocabulary::new(&original);
                let is_it = |it: &Tunable<'_>| it.declared_by == *id && it.parameter.name == *name;
                let has_it = original.behaviours.iter().filter(|it| vocabulary.parameters_of(it).iter().any(is_it));
                let have_it: Vec<Id> = has_it.map(|behaviour| behaviour.id).collect();
                for placement in placements {
                    if original.behaviour_of(placement).is_some_and(|run| have_it.contains(&run.id)) {
                        placement.arguments.remove(name);
                    }
                }
                for behaviour in project.behaviours.iter_mut().filter(|it| have_it.contains(&it.id)) {
                    behaviour.variants.iter_mut().for_each(|variant| _ = variant.values.remove(name));
                }
                project.behaviour_mut(*id)?.parameters.iter_mut().find(|it| it.name == *name)?.default = formula;
            }
            Self::Variable(owner, name) => {
                let variables = match owner {
                    Some(id) => &mut project.behaviour_mut(*id)?.variables,
                    None => &mut project.variables,
                };
                variables.iter_mut().find(|it| it.name == *name)?.initial = formula;
            }
            Self::Property(id, name) => {
                for placement in placements {
                    let Some(own) = find_named(&original.characters, &placement.character) else { continue };
                    // A kind that overrides the property has a number of its own to vary.
                    let giver = original.lineage(own).find(|character| character.property(name).is_some());
                    if let Some(giver) = giver.filter(|giver| giver.id == *id) {
                        let is_it =
                            |given: &str| find_named(&giver.properties, given).is_some_and(|it| it.name == *name);
                        placement.properties.retain(|given, _| !is_it(given));
                    }
                }
                project.character_mut(*id)?.properties.iter_mut().find(|it| it.name == *name)?.initial = value;
            }
        }
        Some(())
    }
}
