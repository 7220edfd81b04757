//! A query for what a behaviour does (the paper's section 4.1).

use ethogram_model::project::{Descriptor, Rating, Ratings, Scale};

use super::text::folded;

#[derive(Clone, Debug, PartialEq)]
pub struct Criteria {
    pub text: String,
    pub text_weight: f64,
    pub descriptors: Vec<DescriptorCriterion>,
    /// Behaviours that it should call, and actions that it should do.
    pub encloses: Vec<String>,
    pub encloses_weight: f64,
    pub combine: Combine,
}

impl Default for Criteria {
    fn default() -> Self {
        let (text, descriptors, encloses, combine) = Default::default();
        Self { text, text_weight: 1.0, descriptors, encloses, encloses_weight: 1.0, combine }
    }
}

/// The value that is wanted of one descriptor.
#[derive(Clone, Debug, PartialEq)]
pub struct DescriptorCriterion {
    pub name: String,
    pub value: Rating,
    pub closeness: Closeness,
    pub weight: f64,
}

/// How a case's value is compared with the wanted one. A choice's options count in the order of their list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closeness {
    /// One less the difference, as a share of the range.
    Near,
    /// The same, but no greater value counts against it.
    AtLeast,
    AtMost,
    Exactly,
    Not,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Combine {
    #[default]
    ArithmeticMean,
    GeometricMean,
    Maximum,
}

/// A similarity from 0 to 1, and how much it counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub score: f64,
    pub weight: f64,
}

/// A descriptor's value, with the scale that gives it a meaning.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rated {
    /// Folded.
    pub name: String,
    pub scale: Scale,
    pub value: Rating,
    pub place: f64,
}

impl Rated {
    pub fn all(ratings: &Ratings, descriptors: &[Descriptor]) -> Vec<Self> {
        let rated = |Descriptor { name, scale, .. }: &Descriptor| {
            let value = ratings.get(name)?.clone();
            Some(Self { name: folded(name), scale: scale.clone(), place: scale.place_of(&value)?, value })
        };
        descriptors.iter().filter_map(rated).collect()
    }

    /// It is the same either way round.
    pub fn similarity(&self, other: &Self) -> f64 {
        match (&self.value, &other.value) {
            (Rating::Number(_), Rating::Number(_)) => 1.0 - (self.place - other.place).abs(),
            (own, others) => f64::from(own == others),
        }
    }
}

impl Closeness {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Near, "near"),
        (Self::AtLeast, "at least"),
        (Self::AtMost, "at most"),
        (Self::Exactly, "exactly"),
        (Self::Not, "not"),
    ];

    pub fn words(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl DescriptorCriterion {
    /// A number is wanted near its value, and an option exactly.
    pub fn new(name: &str, value: Rating) -> Self {
        let closeness = if matches!(value, Rating::Number(_)) { Closeness::Near } else { Closeness::Exactly };
        Self { name: name.into(), value, closeness, weight: 1.0 }
    }

    pub(super) fn score(&self, rated: Option<&Rated>) -> f64 {
        let Some(rated) = rated else { return 0.0 };
        // On the command line, an option that is called "2" is read as a number.
        let as_option = || rated.scale.place_of(&Rating::Choice(self.value.to_string()));
        let Some(wanted) = rated.scale.place_of(&self.value).or_else(as_option) else {
            return f64::from(self.closeness == Closeness::Not);
        };
        let excess = rated.place - wanted;
        match self.closeness {
            Closeness::Near => 1.0 - excess.abs(),
            Closeness::AtLeast => 1.0 + excess.min(0.0),
            Closeness::AtMost => 1.0 - excess.max(0.0),
            Closeness::Exactly => f64::from(excess.abs() < 1e-6),
            Closeness::Not => f64::from(excess.abs() >= 1e-6),
        }
    }
}

impl Combine {
    pub const ALL: [(Self, &str); 3] = [
        (Self::ArithmeticMean, "Arithmetic mean"),
        (Self::GeometricMean, "Geometric mean"),
        (Self::Maximum, "Maximum"),
    ];

    /// A term of no weight is left out. With none left, there is no score.
    pub(super) fn of(self, terms: impl Iterator<Item = Term> + Clone) -> Option<f64> {
        let terms = terms.filter(|term| term.weight > 0.0);
        let heaviest = terms.clone().map(|term| term.weight).reduce(f64::max)?;
        let terms = terms.map(|term| (term.score, term.weight / heaviest));
        let total: f64 = terms.clone().map(|(_, weight)| weight).sum();
        Some(match self {
            Self::ArithmeticMean => terms.map(|(score, weight)| score * weight).sum::<f64>() / total,
            Self::GeometricMean => terms.map(|(score, weight)| score.powf(weight / total)).product(),
            Self::Maximum => terms.map(|(score, weight)| score * weight).fold(0.0, f64::max),
        })
    }
}

impl Criteria {
    pub fn of_text(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn has_text(&self) -> bool {
        !self.text.trim().is_empty()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_text() && self.descriptors.is_empty() && self.encloses.is_empty()
    }

    /// The same, with its names as cases keep them.
    pub(super) fn folded(&self) -> Self {
        let mut criteria = self.clone();
        let names = criteria.descriptors.iter_mut().map(|asked| &mut asked.name).chain(&mut criteria.encloses);
        names.for_each(|name| *name = folded(name));
        criteria
    }

    /// Of folded criteria: the text's term, each descriptor's, and that of what is enclosed, as far as they are asked.
    pub(super) fn terms<'a>(
        &'a self,
        text_score: f64,
        ratings: &'a [Rated],
        enclosed: &[String],
    ) -> impl Iterator<Item = Term> + Clone + use<'a> {
        let text = self.has_text().then_some(Term { score: text_score, weight: self.text_weight });
        let descriptors = self.descriptors.iter().map(|asked| Term {
            score: asked.score(ratings.iter().find(|rated| rated.name == asked.name)),
            weight: asked.weight,
        });
        let found = self.encloses.iter().filter(|name| enclosed.contains(name)).count();
        let encloses = (!self.encloses.is_empty())
            .then(|| Term { score: found as f64 / self.encloses.len() as f64, weight: self.encloses_weight });
        text.into_iter().chain(descriptors).chain(encloses)
    }
}
