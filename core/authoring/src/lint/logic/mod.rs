//! Reasons about conditions over yes/no values, choices and number ranges.
//!
//! What it does not understand, it lets take any value. So "never" is certain, and "possible" is not.

mod assignments;
mod events;
mod example;
mod relations;
mod solver;
mod terms;
mod translate;

use std::collections::HashMap;
use std::rc::Rc;

pub(super) use assignments::Assignment;
use ethogram_compiler::compile::Resolved;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::{Formula, Id, Type};
pub(super) use solver::{Outcome, Proposition};
pub(super) use terms::Form;

pub use self::example::{Example, Input, value_of};
use self::relations::Implications;
pub(super) use self::relations::TypedRelations;
use self::terms::Terms;

/// The reasoning about one behaviour.
pub(super) struct Logic<'p> {
    vocabulary: Vocabulary<'p>,
    terms: Terms,
    relations: Rc<TypedRelations<'p>>,
    implications: Implications,
    /// By condition, and by its place if that matters.
    propositions: HashMap<(&'p Formula, Option<Id>), Option<Proposition>>,
}

impl<'p> Logic<'p> {
    pub fn new(vocabulary: Vocabulary<'p>, relations: Rc<TypedRelations<'p>>) -> Self {
        Self {
            vocabulary,
            terms: Terms::default(),
            relations,
            implications: Implications::new(),
            propositions: HashMap::new(),
        }
    }

    /// Growing a large table reads every key again, from slow memory.
    pub fn reserve(&mut self, conditions: usize) {
        self.propositions.reserve(conditions);
        self.terms.reserve(2 * conditions);
    }

    /// A blank condition always holds, and a wrong one has no proposition. `here` is what `time_here` asks about.
    pub fn proposition(&mut self, condition: &'p Formula, here: Id) -> Option<Proposition> {
        if condition.is_blank() {
            return Some(Proposition::all([]));
        }
        if let Some(known) = [None, Some(here)].iter().find_map(|&place| self.propositions.get(&(condition, place))) {
            return known.clone();
        }
        let resolved = self.vocabulary.resolve(condition, Some(&Type::YesNo));
        let proposition = self.translate(&resolved, here);
        let place = translate::asks_about_here(&resolved).then_some(here);
        // Two draws that are written alike are still two draws.
        if !resolved.draws() {
            self.propositions.insert((condition, place), proposition.clone());
        }
        proposition
    }

    fn translate(&mut self, resolved: &Resolved, here: Id) -> Option<Proposition> {
        let proposition = resolved
            .ty
            .is_ok()
            .then(|| translate::proposition(&self.vocabulary, &mut self.terms, resolved, here, None));
        proposition.iter().for_each(|proposition| self.learn_relations(proposition, here));
        proposition
    }

    /// It goes without the relations between sensors first, so that their cost never loses an answer.
    pub fn search(&self, proposition: &Proposition) -> Outcome {
        let plain = solver::search(&self.terms, proposition, &[]);
        let Outcome::Possible(_) = plain else { return plain };
        let implications = self.implications_for(proposition);
        if implications.is_empty() {
            return plain;
        }
        match solver::search(&self.terms, proposition, &implications) {
            Outcome::GaveUp => plain,
            outcome => outcome,
        }
    }

    /// Unlike the opposite of [`Self::never`], this is false where the reasoning gives up.
    pub fn is_possible(&self, proposition: &Proposition) -> bool {
        matches!(self.search(proposition), Outcome::Possible(_))
    }

    pub fn never(&self, proposition: &Proposition) -> bool {
        matches!(self.search(proposition), Outcome::Impossible)
    }

    pub fn always(&self, proposition: &Proposition) -> bool {
        self.never(&proposition.not())
    }

    /// Whether anything that the proposition reads has a form that passes the test.
    pub fn reads(&self, proposition: &Proposition, test: impl Fn(&Form) -> bool) -> bool {
        let mut found = false;
        proposition.each_term(&mut |term| self.terms.each_form(term, &mut |_, form| found |= test(form)));
        found
    }

    /// Whether it reads only what stays the same throughout a tick.
    pub fn is_steady(&self, proposition: &Proposition) -> bool {
        use Form::*;
        !self.reads(proposition, |form| matches!(form, Stored(_) | Event(..) | InState(_) | TimeIn(_) | Unique(_)))
    }

    /// The proposition, in a state that has only just been entered.
    pub fn on_entry(&self, proposition: &Proposition) -> Proposition {
        let mut parts = vec![proposition.clone()];
        let mut pin =
            |term, form: &Form| parts.extend(matches!(form, Form::TimeIn(_)).then_some(Proposition::AtMost(term, 0.0)));
        proposition.each_term(&mut |term| self.terms.each_form(term, &mut pin));
        Proposition::all(parts)
    }

    /// The places of earlier conditions that between them hold whenever `proposition` does, if there are such.
    pub fn cover(&self, proposition: &Proposition, earlier: &[Proposition]) -> Option<Vec<usize>> {
        let covers = |places: &[usize]| {
            self.never(&Proposition::all(
                [proposition.clone()].into_iter().chain(places.iter().map(|&place| earlier[place].not())),
            ))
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
