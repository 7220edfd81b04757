//! Follows what steps put in variables, as far as that is a fixed value or the opposite of the one before.

use std::collections::HashMap;

use ethogram_compiler::vocabulary::Meaning;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Formula, Step};
use ethogram_runtime::internal::definition::Op;

use super::translate::number;
use super::{Form, Logic, Proposition};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Put {
    Fixed(f64),
    Opposite,
    Unknown,
}

pub(crate) type Assignment = (Meaning, Put);

/// The variables that have been set, each with its value if that is known.
type Values = HashMap<Meaning, Option<f64>>;

impl Logic<'_> {
    pub fn find_assignments(&self, steps: &[Step], found: &mut Vec<Assignment>) {
        for step in steps {
            match step {
                Step::Set { variable, value, .. } => {
                    found.extend(self.vocabulary.meaning(variable, None).map(|it| (it, self.put(it, value))))
                }
                Step::Do(action) => {
                    let takers = action.outputs.values().filter_map(|name| self.vocabulary.meaning(name, None));
                    found.extend(takers.map(|variable| (variable, Put::Unknown)));
                }
                Step::If(branches) => {
                    let first = found.len();
                    branches.iter().for_each(|branch| self.find_assignments(&branch.steps, found));
                    found[first..].iter_mut().for_each(|assignment| assignment.1 = Put::Unknown);
                }
                _ => {}
            }
        }
    }

    fn put(&self, variable: Meaning, value: &Formula) -> Put {
        if let Ok(ExprKind::Not(inner)) = value.parse().map(|expr| expr.kind)
            && matches!(&inner.kind, ExprKind::Name(name) if self.vocabulary.meaning(name, None) == Some(variable))
        {
            return Put::Opposite;
        }
        let resolved = self.vocabulary.resolve(value, self.vocabulary.type_of_name(variable).as_ref());
        match resolved.parts.last().map(|part| &part.op) {
            Some(&Op::Constant(value)) if resolved.ty.is_ok() => number(value).map_or(Put::Unknown, Put::Fixed),
            _ => Put::Unknown,
        }
    }

    /// What must hold for tests, each followed by its assignments, to pass round after round. There is none if
    /// they read a value that is not known, since they may be counting their way out. `flags` is what the variables
    /// that are only ever turned round start as.
    pub fn for_ever(&self, round: &[(&Proposition, &[Assignment])], flags: bool) -> Option<Proposition> {
        let assignments = || round.iter().flat_map(|step| step.1);
        let mut values: Values = assignments().map(|it| (it.0, Some(f64::from(u8::from(flags))))).collect();
        let assign = |values: &mut Values, &(variable, put): &Assignment| {
            let value = match put {
                Put::Fixed(value) => Some(value),
                Put::Opposite => values[&variable].map(|before| 1.0 - before),
                Put::Unknown => None,
            };
            values.insert(variable, value);
        };
        assignments().for_each(|assignment| assign(&mut values, assignment));
        // A flag that is turned round is back where it was after two rounds.
        let rounds = if assignments().any(|it| it.1 == Put::Opposite) { 2 } else { 1 };
        let mut propositions = Vec::new();
        for (proposition, sets) in round.iter().cycle().take(rounds * round.len()) {
            propositions.push(self.given(proposition, &values)?);
            sets.iter().for_each(|assignment| assign(&mut values, assignment));
        }
        Some(Proposition::all(propositions))
    }

    fn given(&self, proposition: &Proposition, values: &Values) -> Option<Proposition> {
        Some(match proposition {
            Proposition::Not(inner) => self.given(inner, values)?.not(),
            Proposition::All(parts) => {
                Proposition::All(parts.iter().map(|part| self.given(part, values)).collect::<Option<_>>()?)
            }
            &Proposition::AtMost(term, bound) => match &self.terms[term].form {
                Form::Stored(variable) if values.contains_key(variable) => {
                    let range = self.terms[term].declared;
                    let holds = values[variable]?.max(range.0).min(range.1) <= bound;
                    if holds { Proposition::all([]) } else { Proposition::any([]) }
                }
                _ if self.reads(proposition, |form| matches!(form, Form::Stored(it) if values.contains_key(it))) => {
                    return None;
                }
                _ => proposition.clone(),
            },
        })
    }
}
