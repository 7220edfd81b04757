//! The names that an expression outside a behaviour can use: in a key, a rule, a measure or a binding.

use std::sync::Arc;

use ethogram_model::project::offer::{Offer, Sense};
use ethogram_model::project::*;
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::Op;

use super::compile;
use crate::finding::{Finding, Site};
use crate::vocabulary::Vocabulary;

/// A parameter of the sensor or action that a script binds.
pub struct ScopeInput {
    pub name: String,
    /// For a team's choice that stands for one of the arena's, the arena's number for each option.
    pub options: Option<Vec<u32>>,
}

/// A stand-in project with one behaviour, whose game model and parameters are the names in scope.
pub struct ArenaScope {
    project: Project,
    pub senses: Arc<[Sense]>,
    pub inputs: Arc<[ScopeInput]>,
}

impl ArenaScope {
    /// The variable that a script's one node sets.
    pub const RESULT: &str = "the value of the expression";

    /// For a character's keys.
    pub fn of_character(project: &Project) -> Self {
        Self::new(project, Offer::new(project), &[])
    }

    /// For a scenario's rules and measures, and what its zones tell.
    pub fn of_scenario(project: &Project, scenario: &Scenario) -> Self {
        let measures = scenario.measures.iter().map(|measure| measure.name.as_str());
        Self::new(project, Offer::new(project).for_rules(measures), &[])
    }

    /// For binding a team's sensor or action that has these parameters.
    pub fn of_binding(project: &Project, parameters: &[Parameter]) -> Self {
        Self::new(project, Offer::new(project), parameters)
    }

    pub fn new(project: &Project, mut offer: Offer, parameters: &[Parameter]) -> Self {
        let mut behaviour = Behaviour::new(Ids::seeded(0).fresh(), "Expression", Graph::Tree(Tree::default()));
        let mut inputs = Vec::new();
        let teams = project.model.of_team();
        for parameter in parameters {
            let choice = teams
                .into_iter()
                .flat_map(|model| &model.choices)
                .find(|choice| parameter.ty == Type::Choice(choice.name.clone()));
            let stands_for = |arenas: &Choice| {
                let number = |option: &String| offer.option(&arenas.name, option).map(|number| number as u32);
                Some((
                    Type::Choice(arenas.name.clone()),
                    choice?.options.iter().map(number).collect::<Option<Vec<u32>>>()?,
                ))
            };
            let (ty, options) = offer.model.choices.iter().find_map(stands_for).unzip();
            let ty = ty.unwrap_or_else(|| Self::type_within(project, &parameter.ty));
            behaviour.parameters.push(Parameter::new(&parameter.name, ty));
            inputs.push(ScopeInput { name: parameter.name.clone(), options });
        }
        if let Some(model) = teams {
            let renamed = |choice: &Choice| Choice { name: teams_choice(&choice.name), ..choice.clone() };
            offer.model.choices.extend(model.choices.iter().map(renamed));
            offer.model.events.clone_from(&model.events);
        } else {
            offer.model.choices.extend_from_slice(&project.additions.choices);
            offer.model.events.extend_from_slice(&project.additions.events);
        }
        offer.model.events.extend(project.events.iter().cloned());
        for field in offer.model.events.iter_mut().flat_map(|event| &mut event.fields) {
            field.ty = Self::type_within(project, &field.ty);
        }
        let mut stand_in = Project::new(ModelSource::Own(offer.model));
        stand_in.behaviours.push(behaviour);
        Self { project: stand_in, senses: offer.senses.into(), inputs: inputs.into() }
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary::new(&self.project).within(&self.project.behaviours[0])
    }

    /// What a type of the project's game model is called in any scope. A team's choices keep apart from the arena's.
    pub fn type_within(project: &Project, ty: &Type) -> Type {
        match ty {
            Type::Choice(name) if project.model.of_team().is_some() => Type::Choice(teams_choice(name)),
            other => other.clone(),
        }
    }

    /// A program of one node, which puts the value in [`Self::RESULT`].
    pub fn compile(&self, formula: &Formula, ty: &Type, range: Option<Range>) -> Result<Program, Vec<Finding>> {
        let (value, ty) = match ty {
            Type::Things => (Formula(format!("count({})", formula.0)), Type::Whole),
            _ => (formula.clone(), ty.clone()),
        };
        let mut project = self.project.clone();
        let (behaviour, mut tree) = (&mut project.behaviours[0], Tree::default());
        behaviour.variables.push(Variable { name: Self::RESULT.into(), ty, range, ..Variable::default() });
        tree.root = Some(tree.insert(Node::new(
            behaviour.id,
            "",
            NodeKind::Set { variable: Self::RESULT.into(), of: Formula::default(), value },
        )));
        behaviour.graph = Graph::Tree(tree);
        let program = compile(&project, None)?;
        let mut expressions = program.definition().behaviours[0].scope.expressions.iter();
        if expressions.any(|expr| matches!(expr.op, Op::Draw { .. })) {
            let message = "Only a behaviour's nodes, states and steps can draw a random number.";
            return Err(vec![Finding::error("misplaced", Site::default(), message, "Give a plain value or a sensor.")]);
        }
        Ok(program)
    }
}

fn teams_choice(name: &str) -> String {
    format!("the game’s {name}")
}
