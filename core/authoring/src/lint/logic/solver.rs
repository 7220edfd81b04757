//! Looks for values that make a proposition hold, by splitting the bounds of its terms.

use std::rc::Rc;

use super::relations::Implication;
use super::terms::{Bounds, Term, Terms};

/// The most parts of propositions and terms that one search looks at before it gives up.
const MOST_WORK: usize = 20_000;
/// The most splits on the way to one answer.
const MOST_SPLITS: usize = 128;

/// A condition in which every comparison has become a term against a constant.
#[derive(Clone, Debug)]
pub(crate) enum Proposition {
    AtMost(Term, f64),
    Not(Rc<Proposition>),
    /// With no parts, it always holds.
    All(Rc<[Proposition]>),
}

impl Proposition {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::All(parts.into_iter().collect())
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::all(parts.into_iter().map(|part| part.not())).not()
    }

    pub fn not(&self) -> Self {
        match self {
            Self::Not(inner) => Self::clone(inner),
            _ => Self::Not(Rc::new(self.clone())),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    pub fn each_term(&self, visit: &mut impl FnMut(Term)) {
        match self {
            Self::AtMost(term, _) => visit(*term),
            Self::Not(inner) => inner.each_term(visit),
            Self::All(parts) => parts.iter().for_each(|part| part.each_term(visit)),
        }
    }
}

pub enum Outcome {
    /// No values make it hold. This is certain.
    Impossible,
    /// It holds when these terms are within these bounds. Terms that are built from others may not get there.
    Possible(Vec<(Term, Bounds)>),
    GaveUp,
}

pub(super) fn search(terms: &Terms, proposition: &Proposition, implications: &[&Implication]) -> Outcome {
    let mut search = Solver { terms, implications, narrowed: Vec::new(), work: 0 };
    match search.split(proposition) {
        Ok(false) => Outcome::Impossible,
        Ok(true) => Outcome::Possible(search.narrowed),
        Err(GaveUp) => Outcome::GaveUp,
    }
}

struct GaveUp;

enum Truth {
    Known(bool),
    /// It hangs on whether this term is at most this value.
    Open(Term, f64),
}

struct Solver<'a> {
    terms: &'a Terms,
    implications: &'a [&'a Implication],
    narrowed: Vec<(Term, Bounds)>,
    work: usize,
}

impl Solver<'_> {
    fn spend(&mut self) -> Result<(), GaveUp> {
        self.work += 1;
        if self.work > MOST_WORK || self.narrowed.len() > MOST_SPLITS { Err(GaveUp) } else { Ok(()) }
    }

    fn split(&mut self, proposition: &Proposition) -> Result<bool, GaveUp> {
        let truth = match self.truth(proposition)? {
            Truth::Known(true) => self.truth_of_implications()?,
            other => other,
        };
        let (term, limit) = match truth {
            Truth::Known(holds) => return Ok(holds && self.is_consistent()?),
            Truth::Open(term, limit) => (term, limit),
        };
        for half in [Bounds(f64::MIN, limit), Bounds(self.terms[term].next_above(limit), f64::MAX)] {
            self.narrowed.push((term, half));
            if self.split(proposition)? {
                return Ok(true);
            }
            self.narrowed.pop();
        }
        Ok(false)
    }

    /// Only one that has a side settled is followed up. Leaving the others open can only miss a contradiction.
    fn truth_of_implications(&mut self) -> Result<Truth, GaveUp> {
        let mut first_open = None;
        for implication in self.implications {
            match (self.truth(&implication.when)?, self.truth(&implication.then)?) {
                (Truth::Known(true), Truth::Known(false)) => return Ok(Truth::Known(false)),
                (Truth::Known(true), open @ Truth::Open(..)) | (open @ Truth::Open(..), Truth::Known(false)) => {
                    first_open = first_open.or(Some(open));
                }
                _ => {}
            }
        }
        Ok(first_open.unwrap_or(Truth::Known(true)))
    }

    /// Narrowing an operand can rule out what was assumed earlier of a term that is built from it.
    fn is_consistent(&mut self) -> Result<bool, GaveUp> {
        for place in 0..self.narrowed.len() {
            if self.bounds(self.narrowed[place].0)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn bounds(&mut self, term: Term) -> Result<Bounds, GaveUp> {
        self.spend()?;
        let entry = &self.terms[term];
        let operands = entry.operands.iter().map(|&operand| self.bounds(operand)).collect::<Result<Vec<_>, _>>()?;
        if let Some(&empty) = operands.iter().find(|bounds| bounds.is_empty()) {
            return Ok(empty);
        }
        let assumed = self.narrowed.iter().filter(|(other, _)| *other == term);
        Ok(assumed.fold(entry.bounds_from(&operands), |bounds, (_, half)| bounds.meet(*half)))
    }

    fn truth(&mut self, proposition: &Proposition) -> Result<Truth, GaveUp> {
        self.spend()?;
        Ok(match proposition {
            &Proposition::AtMost(term, limit) => match self.bounds(term)? {
                Bounds(_, most) if most <= limit => Truth::Known(true),
                Bounds(least, _) if least > limit => Truth::Known(false),
                _ => Truth::Open(term, limit),
            },
            Proposition::Not(inner) => match self.truth(inner)? {
                Truth::Known(holds) => Truth::Known(!holds),
                open => open,
            },
            Proposition::All(parts) => {
                let mut first_open = None;
                for part in parts.iter() {
                    match self.truth(part)? {
                        Truth::Known(false) => return Ok(Truth::Known(false)),
                        Truth::Known(true) => {}
                        open => first_open = first_open.or(Some(open)),
                    }
                }
                first_open.unwrap_or(Truth::Known(true))
            }
        })
    }
}
