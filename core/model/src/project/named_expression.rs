//! Conditions, values and queries that are given a name once, and used in any behaviour.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Formula, Id, Parameter, Type, is_default};

/// It sees its parameters and the names that the whole project sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NamedExpression {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    #[serde(rename = "is")]
    pub means: Means,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Means {
    Condition(Formula),
    Value {
        #[serde(rename = "type")]
        ty: Type,
        formula: Formula,
    },
    Query(ThingQuery),
}

/// It gives the best of the things that pass its filters. Where a list is wanted, it gives all that pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ThingQuery {
    /// A list of things, or another query.
    pub among: Formula,
    /// Conditions about `it`, tested in order. A blank one holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filters: Vec<Formula>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub prefer: Preference,
    /// The position or thing to be near or far from. Otherwise a number, or a yes or no, about `it`.
    pub value: Formula,
    /// How much the row counts beside the others. Blank is 1.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub weight: Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    Nearer,
    Further,
    Higher,
    Lower,
}

impl Preference {
    pub fn is_by_distance(self) -> bool {
        matches!(self, Self::Nearer | Self::Further)
    }

    pub fn wants_less(self) -> bool {
        matches!(self, Self::Nearer | Self::Lower)
    }
}

impl NamedExpression {
    pub fn new(id: Id, name: &str, means: Means) -> Self {
        Self { id, name: name.to_owned(), formerly: Vec::new(), note: String::new(), parameters: Vec::new(), means }
    }

    pub fn query(&self) -> Option<&ThingQuery> {
        if let Means::Query(query) = &self.means { Some(query) } else { None }
    }
}

impl Means {
    /// What it gives where one value is wanted.
    pub fn ty(&self) -> &Type {
        match self {
            Self::Condition(_) => &Type::YesNo,
            Self::Value { ty, .. } => ty,
            Self::Query(_) => &Type::Thing,
        }
    }

    /// Reads within a sentence: "the query “nearest locker”".
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Condition(_) => "condition",
            Self::Value { .. } => "value",
            Self::Query(_) => "query",
        }
    }
}
