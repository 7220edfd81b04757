//! Reasons about conditions over yes/no values, choices and number ranges.
//!
//! What it does not understand, it lets take any value. So "never" is certain, and "possible" is not.

mod assignments;
mod example;
mod search;
mod terms;
mod translate;

use std::collections::HashMap;

pub(super) use assignments::Assignment;
pub(super) use search::{Claim, Outcome};
pub(super) use terms::Form;

pub use self::example::Example;
use self::terms::Terms;
use crate::compile::Vocabulary;
use crate::project::{Formula, Id, Type};

/// The reasoning about one behaviour.
pub(super) struct Logic<'p> {
    vocabulary: Vocabulary<'p>,
    terms: Terms,
    claims: HashMap<(&'p Formula, Option<Id>), Option<Claim>>,
}

impl<'p> Logic<'p> {
    pub fn new(vocabulary: Vocabulary<'p>) -> Self {
        Self { vocabulary, terms: Terms::default(), claims: HashMap::new() }
    }

    /// Growing a large table reads every key again, from slow memory.
    pub fn reserve(&mut self, conditions: usize) {
        self.claims.reserve(conditions);
        self.terms.reserve(2 * conditions);
    }

    /// A blank condition always holds, and a wrong one has no claim. `here` is what `time_here` asks about.
    pub fn claim(&mut self, condition: &'p Formula, here: Id) -> Option<Claim> {
        if condition.is_blank() {
            return Some(Claim::all([]));
        }
        let key = (condition, condition.0.contains("time_here").then_some(here));
        let translate = || {
            let resolved = self.vocabulary.resolve(condition, Some(&Type::YesNo));
            resolved.ty.is_ok().then(|| translate::claim(&self.vocabulary, &mut self.terms, &resolved, here))
        };
        self.claims.entry(key).or_insert_with(translate).clone()
    }

    pub fn search(&self, claim: &Claim) -> Outcome {
        search::search(&self.terms, claim)
    }

    pub fn never(&self, claim: &Claim) -> bool {
        matches!(self.search(claim), Outcome::Impossible)
    }

    pub fn always(&self, claim: &Claim) -> bool {
        self.never(&claim.not())
    }

    /// Whether anything that the claim reads has a form that passes the test.
    pub fn reads(&self, claim: &Claim, test: impl Fn(&Form) -> bool) -> bool {
        let mut found = false;
        claim.each_term(&mut |term| self.terms.each_form(term, &mut |_, form| found |= test(form)));
        found
    }

    /// Whether it reads only what stays the same throughout a tick.
    pub fn is_steady(&self, claim: &Claim) -> bool {
        use Form::*;
        !self.reads(claim, |form| matches!(form, Stored(_) | Event(..) | InState(_) | TimeIn(_) | Unique(_)))
    }

    /// The claim, in a state that has only just been entered.
    pub fn on_entry(&self, claim: &Claim) -> Claim {
        let mut parts = vec![claim.clone()];
        let mut pin =
            |term, form: &Form| parts.extend(matches!(form, Form::TimeIn(_)).then_some(Claim::AtMost(term, 0.0)));
        claim.each_term(&mut |term| self.terms.each_form(term, &mut pin));
        Claim::all(parts)
    }

    /// The places of earlier conditions that between them hold whenever `claim` does, if there are such.
    pub fn cover(&self, claim: &Claim, earlier: &[Claim]) -> Option<Vec<usize>> {
        let covers = |places: &[usize]| {
            self.never(&Claim::all([claim.clone()].into_iter().chain(places.iter().map(|&place| earlier[place].not()))))
        };
        let mut places = Vec::from_iter(0..earlier.len());
        if earlier.is_empty() || !covers(&places) {
            return None;
        }
        if let Some(&one) = places.iter().find(|&&place| covers(&[place])) {
            return Some(vec![one]);
        }
        for place in (0..places.len()).rev() {
            let dropped = places.remove(place);
            if !covers(&places) {
                places.insert(place, dropped);
            }
        }
        Some(places)
    }
}
