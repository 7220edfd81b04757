//! What a node or an edge of a shape stands for, and how alike two of them are.

use std::sync::Arc;

use super::Criteria;
use super::criteria::Rated;
use super::text::Bag;

/// Words that a part has somewhere count for less than a name or a deed that is just those words.
const MENTIONED: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    #[default]
    State,
    Node,
    Transition,
    /// From a state to one inside it.
    Nesting,
    /// From a node to one that hangs below it.
    Wire,
    /// A part or a link of any other kind of behaviour.
    Card,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub(super) sort: Sort,
    /// Which kind of card it is, in a behaviour that is neither a tree nor a machine.
    pub(super) card: &'static str,
    pub(super) name: Bag,
    /// What a node does, or when an edge is followed.
    pub(super) does: Bag,
    /// Its note, and that of the behaviour that it runs.
    pub(super) about: Bag,
    pub(super) ratings: Vec<Rated>,
    /// Folded names of behaviours and actions.
    pub(super) encloses: Vec<String>,
    /// It is part of a query, so what it leaves blank matches anything.
    pub(super) is_sketch: bool,
    /// A query that is attached to it and takes the place of the rest, folded, with the words of its text.
    pub(super) criteria: Option<Arc<(Criteria, Bag)>>,
}

impl Label {
    pub(super) fn new(sort: Sort, name: &str, does: &str) -> Self {
        Self { sort, name: Bag::of(name), does: Bag::of(does), ..Self::default() }
    }

    /// From 0 to 1: the mean over the name, what is done and the descriptors. Unless this one is sketched, it is the
    /// same either way round.
    pub fn similarity(&self, other: &Self) -> f64 {
        if let Some((criteria, words)) = self.criteria.as_deref() {
            return criteria
                .combine
                .of(criteria.terms(other.says(words), &other.ratings, &other.encloses))
                .unwrap_or(1.0);
        }
        let counts = |is_blank: bool, others_is_blank: bool| !is_blank || !(others_is_blank || self.is_sketch);
        let name = || if self.is_sketch { other.says(&self.name) } else { self.name.cosine(&other.name) };
        let terms = [
            counts(self.name.is_empty(), other.name.is_empty()).then(name),
            counts(self.does.is_empty(), other.does.is_empty()).then(|| self.does.cosine(&other.does)),
            counts(self.ratings.is_empty(), other.ratings.is_empty()).then(|| self.rated_alike(other)),
        ];
        match terms.iter().flatten().count() {
            0 => f64::from(self.sort == other.sort),
            count => terms.iter().flatten().sum::<f64>() / count as f64,
        }
    }

    fn says(&self, words: &Bag) -> f64 {
        let mentioned = MENTIONED * words.found_in(&[&self.name, &self.does, &self.about]);
        mentioned.max(words.cosine(&self.name)).max(words.cosine(&self.does))
    }

    fn rated_alike(&self, other: &Self) -> f64 {
        let alike = |own: &Rated| Some(own.similarity(other.ratings.iter().find(|rated| rated.name == own.name)?));
        let asked = if self.is_sketch { self.ratings.len() } else { self.ratings.len().max(other.ratings.len()) };
        self.ratings.iter().filter_map(alike).sum::<f64>() / asked as f64
    }
}
