//! Expressions as they are stored: readable text, kept as written even when it is wrong.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::expression::{Expr, SyntaxError, parse};

/// The text of an expression, such as `power < 30 and not sees(Monster)`. Blank means not filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Formula(pub String);

impl Formula {
    pub fn is_blank(&self) -> bool {
        self.0.trim().is_empty()
    }

    pub fn parse(&self) -> Result<Expr, SyntaxError> {
        parse(&self.0)
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<&Expr> for Formula {
    fn from(expr: &Expr) -> Self {
        Self(expr.to_string())
    }
}

/// Values by the name of a parameter or an event's field. One that is left out takes its default.
pub type Arguments = BTreeMap<String, Formula>;
