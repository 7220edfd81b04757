//! The names that an expression outside a behaviour can use, and its compilation to a script.

use std::sync::Arc;

use ethogram_runtime::Value;
use ethogram_runtime::internal::definition::Op;

use super::Preparer;
use crate::arena::script::{RESULT, Script, ScriptInput};
use crate::arena::stage::Order;
use crate::compile::{Vocabulary, compile};
use crate::expression::ExprKind;
use crate::finding::{Finding, Site};
use crate::project::offer::{Offer, Sense, Verb};
use crate::project::*;

/// A stand-in project with one behaviour, whose game model and parameters are the names in scope.
pub struct Scope {
    project: Project,
    senses: Arc<[Sense]>,
    inputs: Arc<[ScriptInput]>,
}

impl Scope {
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

    pub(super) fn new(project: &Project, mut offer: Offer, parameters: &[Parameter]) -> Self {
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
            inputs.push(ScriptInput { name: parameter.name.clone(), options });
        }
        if let Some(model) = teams {
            let renamed = |choice: &Choice| Choice { name: teams_choice(&choice.name), ..choice.clone() };
            offer.model.choices.extend(model.choices.iter().map(renamed));
            offer.model.events.clone_from(&model.events);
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

    fn compile(&self, formula: &Formula, ty: &Type, range: Option<Range>) -> Result<Script, Vec<Finding>> {
        let (value, ty) = match ty {
            Type::Things => (Formula(format!("count({})", formula.0)), Type::Whole),
            _ => (formula.clone(), ty.clone()),
        };
        let mut project = self.project.clone();
        let (behaviour, mut tree) = (&mut project.behaviours[0], Tree::default());
        behaviour.variables.push(Variable { name: RESULT.into(), ty, range, ..Variable::default() });
        tree.root = Some(tree.insert(Node::new(behaviour.id, "", NodeKind::Set { variable: RESULT.into(), value })));
        behaviour.graph = Graph::Tree(tree);
        let (senses, inputs) = (Arc::clone(&self.senses), Arc::clone(&self.inputs));
        compile(&project, None).map(|program| Script::Compiled { program, senses, inputs })
    }
}

fn teams_choice(name: &str) -> String {
    format!("the game’s {name}")
}

/// A scope with its vocabulary, which is worth building only once.
pub(super) struct Names<'a> {
    scope: &'a Scope,
    pub vocabulary: Vocabulary<'a>,
}

impl<'a> Names<'a> {
    pub fn of(scope: &'a Scope) -> Self {
        Self { scope, vocabulary: scope.vocabulary() }
    }
}

impl Preparer<'_> {
    /// Reports a mistake. The value is there if the formula is a constant.
    pub(super) fn typed(&mut self, vocabulary: &Vocabulary<'_>, formula: &Formula, ty: &Type) -> Option<Option<Value>> {
        let resolved = vocabulary.resolve(formula, Some(ty));
        if let Err(mistake) = resolved.ty {
            let site = Site { formula: Some((formula.clone(), mistake.span)), ..self.site() };
            let message = format!("{}{}", self.context, mistake.message);
            self.findings.push(Finding::error(mistake.code, site, message, mistake.remedy));
            return None;
        }
        Some(resolved.parts.last().and_then(|part| if let Op::Constant(value) = part.op { Some(value) } else { None }))
    }

    /// The parameter gives the type, the range, the value of a blank formula, and the name to report.
    pub(super) fn script(&mut self, names: &Names<'_>, formula: &Formula, wanted: &Parameter) -> Script {
        let stand_in = Script::Constant(Value::Nothing);
        let formula = if formula.is_blank() { &wanted.default } else { formula };
        if formula.is_blank() {
            self.error("missing-part", format!("No {} is given.", wanted.name), "Choose it in the inspector.");
            return stand_in;
        }
        match (self.typed(&names.vocabulary, formula, &wanted.ty), formula.parse().map(|expr| expr.kind)) {
            (Some(_), Ok(ExprKind::Text(text))) => Script::Text(text.into()),
            (Some(Some(value)), _) => {
                let range = wanted.range.map(|range| [range.0, range.1]);
                Script::Constant(value.conform(names.vocabulary.lower_type(&wanted.ty), range))
            }
            (Some(None), _) if self.compiles => {
                names.scope.compile(formula, &wanted.ty, wanted.range).unwrap_or_else(|errors| {
                    errors.into_iter().take(1).for_each(|error| self.error(error.code, error.message, error.remedy));
                    stand_in
                })
            }
            _ => stand_in,
        }
    }

    pub(super) fn arguments(&mut self, names: &Names<'_>, given: &Invocation, parameters: &[Parameter]) -> Vec<Script> {
        let blank = Formula::default();
        parameters
            .iter()
            .map(|each| self.script(names, given.arguments.get(&each.name).unwrap_or(&blank), each))
            .collect()
    }

    pub(super) fn verb(&mut self, name: &str) -> Option<Verb> {
        self.found(Verb::named(name), "action of the arena", name, Verb::all().map(|verb| verb.name()))
    }

    pub(super) fn order(&mut self, names: &Names<'_>, action: &Invocation) -> Option<Order> {
        let verb = self.verb(&action.name)?;
        Some(Order { verb, arguments: self.arguments(names, action, &verb.action().parameters) })
    }
}
