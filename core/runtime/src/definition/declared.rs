//! How a save knows a program's variables and the fields of its events.

use std::collections::HashSet;

use super::words::words_of;
use super::{Behaviour, Definition, NodeKind, Op, Parameter, Step, Variable, VariableRef};
use crate::Type;
pub use crate::portable::carrying::{Declared, Home, Sort};
use crate::portable::save::{key_of, stir};

/// What a [`Declared`] borrows from.
#[derive(Clone, Debug)]
pub struct Declaration {
    home: Home,
    names: Vec<String>,
    sort: Sort,
    owner: u64,
    can_be_zero: bool,
}

impl Declaration {
    pub fn of_field(field: &Parameter) -> Self {
        Self {
            home: Home::Event,
            names: vec![field.name.clone()],
            sort: sort_of(field.ty),
            owner: 0,
            can_be_zero: false,
        }
    }

    pub fn lend<T>(&self, borrower: impl FnOnce(&Declared<'_>) -> T) -> T {
        let Self { home, sort, owner, can_be_zero, .. } = *self;
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        borrower(&Declared { home, names: &names, sort, owner, can_be_zero })
    }
}

fn sort_of(ty: Type) -> Sort {
    match ty {
        Type::YesNo => Sort::YesNo,
        Type::Whole => Sort::Whole,
        Type::Number => Sort::Number,
        Type::Choice(_) => Sort::Choice,
        Type::Text => Sort::Text,
        Type::Thing | Type::Things => Sort::Thing,
        Type::Position => Sort::Position,
    }
}

impl Definition {
    /// One for each variable of a behaviour, or with none, of the agent.
    pub fn declarations(&self, behaviour: Option<&Behaviour>) -> Vec<Declaration> {
        let setters = behaviour.map_or(&self.behaviours[..], std::slice::from_ref);
        let set: HashSet<VariableRef> = setters.iter().flat_map(set_by).collect();
        let standings = behaviour.map(standings_of).unwrap_or_default();
        let declare = |(variable, index): (&Variable, u32)| {
            let (home, reference, mut owner) = match (behaviour, variable.per_thing) {
                (Some(behaviour), _) => (Home::Behaviour, VariableRef::Local(index), key_of(&behaviour.id)),
                (None, Some(_)) => (Home::EachThing, VariableRef::Agent(index), key_of("for each thing")),
                (None, None) => (Home::Agent, VariableRef::Agent(index), 0),
            };
            if standings.contains(&reference) {
                // A standing that the designer has changed overrules the one that the drive was switched to.
                owner = stir(owner, words_of(self, variable.ty, variable.initial)[0]);
            }
            let has_zero = !matches!(variable.ty, Type::Choice(_) | Type::Text)
                && variable.range.is_none_or(|[least, most]| (least..=most).contains(&0.0));
            Declaration {
                home,
                names: [&variable.name].into_iter().chain(&variable.formerly).cloned().collect(),
                sort: sort_of(variable.ty),
                owner,
                can_be_zero: has_zero && (variable.rate.is_some() || set.contains(&reference)),
            }
        };
        behaviour.map_or(&self.agent, |behaviour| &behaviour.scope).variables.iter().zip(0..).map(declare).collect()
    }
}

/// The variables that its nodes and steps set.
fn set_by(behaviour: &Behaviour) -> Vec<VariableRef> {
    let mut set = Vec::new();
    for node in &behaviour.nodes {
        if let NodeKind::Set(variable, _) = node.kind {
            set.push(variable);
        }
    }
    for step in behaviour.steps() {
        if let Step::Set(variable, _) = step {
            set.push(*variable);
        }
    }
    set
}

/// The variables that say whether its drives are animate.
fn standings_of(behaviour: &Behaviour) -> HashSet<VariableRef> {
    let standings = behaviour.tasks().filter_map(|task| task.aim()).map(|aim| aim.standing as usize);
    let variable = |op: &Op| if let Op::Variable(variable) = *op { Some(variable) } else { None };
    standings.filter_map(|standing| variable(&behaviour.scope.expressions[standing].op)).collect()
}
