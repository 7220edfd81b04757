//! A drive's setting that is a number, or follows a parameter.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::expression::ExprKind;
use crate::project::Formula;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number or an expression is needed here")]
pub enum Amount {
    Fixed(f64),
    /// Worked out whenever it is needed.
    Computed(Formula),
}

impl Amount {
    pub fn fixed(&self) -> Option<f64> {
        if let Self::Fixed(number) = self { Some(*number) } else { None }
    }

    pub fn formula_mut(&mut self) -> Option<&mut Formula> {
        if let Self::Computed(formula) = self { Some(formula) } else { None }
    }

    pub fn to_formula(&self) -> Formula {
        match self {
            Self::Fixed(number) => Formula(number.to_string()),
            Self::Computed(formula) => formula.clone(),
        }
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl From<f64> for Amount {
    fn from(number: f64) -> Self {
        Self::Fixed(number)
    }
}

impl From<Formula> for Amount {
    fn from(formula: Formula) -> Self {
        let is_number = formula.parse().is_ok_and(|expr| matches!(expr.kind, ExprKind::Whole(_) | ExprKind::Number(_)));
        formula.0.trim().parse().ok().filter(|_| is_number).map_or(Self::Computed(formula), Self::Fixed)
    }
}
