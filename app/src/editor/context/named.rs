//! Adding and deleting named conditions, values and queries.

use std::sync::Arc;

use ethogram_core::project::{Formula, Means, NamedExpression, Project, ThingQuery, Type};
use ethogram_core::references::Subject as Name;

use super::{Edit, FollowUp, Naming, Subject, Workspace, naming};
use crate::editor::widgets::theme::icon;

pub fn icon_of(means: &Means) -> &'static str {
    match means {
        Means::Condition(_) => icon::SEAL_QUESTION,
        Means::Value { .. } => icon::FUNCTION,
        Means::Query(_) => icon::FUNNEL,
    }
}

pub fn kind_of(means: &Means) -> &'static str {
    match means {
        Means::Condition(_) => "Named condition",
        Means::Value { .. } => "Named value",
        Means::Query(_) => "Query",
    }
}

pub fn blank_condition() -> Means {
    Means::Condition(Formula::default())
}

pub fn blank_value() -> Means {
    Means::Value { ty: Type::Number, formula: "1".into() }
}

pub fn blank_query() -> Means {
    Means::Query(ThingQuery::default())
}

/// A name that no value has anywhere in the project.
pub fn unused_name(project: &Project, base: &str) -> String {
    let variables = project.behaviours.iter().flat_map(|behaviour| &behaviour.variables).chain(&project.variables);
    let parameters = project.behaviours.iter().flat_map(|behaviour| &behaviour.parameters);
    let parameters = parameters.chain(project.expressions.iter().flat_map(|named| &named.parameters));
    let model = project.game_model();
    let taken = (variables.map(|variable| &variable.name))
        .chain(parameters.map(|parameter| &parameter.name))
        .chain(project.expressions.iter().map(|named| &named.name))
        .chain(model.sensors.iter().map(|sensor| &sensor.name));
    naming::unused(base, taken)
}

impl Workspace {
    /// Adds one, shows it and asks what to call it.
    pub fn add_expression(&mut self, means: Means) {
        let id = self.document.fresh_id();
        self.add_expression_like(&NamedExpression::new(id, means.noun(), means));
    }

    pub fn add_expression_like(&mut self, pattern: &NamedExpression) {
        let id = self.document.fresh_id();
        let name = unused_name(&self.project(), &pattern.name);
        let named = NamedExpression { id, name: name.clone(), formerly: Vec::new(), ..pattern.clone() };
        let cancel = self.way_back();
        self.document.edit("add a name", |project, _| project.expressions.push(named));
        self.inspect(Subject::Expression(id));
        self.ask_to_name_new(pattern.means.noun(), Naming::New(Name::Expression(id)), &name, cancel);
    }

    /// For one whose stand-in name a form has just used. Cancel takes back the form's step too.
    pub fn declare_expression(&mut self, before: Arc<Project>, named: NamedExpression) {
        let id = self.document.fresh_id();
        let cancel = self.way_back().with_form_step(before);
        let named = NamedExpression { id, ..named };
        let name = named.name.clone();
        let noun = named.means.noun();
        let is_unfinished = named.query().is_some();
        let edit = Edit::new("add a name", |project| project.expressions.push(named));
        self.request(if is_unfinished { edit.then(FollowUp::Inspect(Subject::Expression(id))) } else { edit });
        self.ask_to_name_new(noun, Naming::New(Name::Expression(id)), &name, cancel);
    }

    pub fn ask_to_delete_expression(&mut self, named: &NamedExpression) {
        let id = named.id;
        self.ask_to_delete(Name::Expression(id), &named.name, move |project| {
            project.expressions.retain(|other| other.id != id)
        });
    }
}
