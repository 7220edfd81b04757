//! Ranks a library's cases against a query, and says why each scored as it did.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use ethogram_compiler::words::{spaced, titled};
use ethogram_model::file::FileError;
use ethogram_model::project::{Descriptor, Scale};

use super::criteria::Term;
use super::text::{Index, folded};
use super::{Case, Costs, Criteria, Effort, LabelledGraph, Match, Measure, Shelf};

/// The cases of several shelves, searched as one.
#[derive(Default)]
pub struct Library {
    pub cases: Vec<Arc<Case>>,
    /// The files that could not be read. They hide nothing else.
    pub damaged: Vec<FileError>,
    pub(super) index: Index,
}

/// A shape to look for.
#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    pub shape: LabelledGraph,
    pub measure: Measure,
    /// All labels match.
    pub shape_only: bool,
    pub costs: Costs,
    /// Beside the terms of the criteria.
    pub weight: f64,
}

impl Sketch {
    pub fn new(shape: LabelledGraph) -> Self {
        Self { shape, measure: Measure::default(), shape_only: false, costs: Costs::default(), weight: 1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub criteria: Criteria,
    pub sketch: Option<Sketch>,
}

#[derive(Clone)]
pub struct Hit {
    pub case: Arc<Case>,
    /// From 0 to 1. There is none if nothing was asked.
    pub score: Option<f64>,
    /// Otherwise the shapes were too large to be sure of the best correspondence.
    pub exact: bool,
    pub reasons: Vec<Reason>,
}

/// One term of a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub score: f64,
    pub text: String,
}

impl Library {
    pub fn open(shelves: &[Shelf]) -> Self {
        let (mut cases, mut damaged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for read in shelves.iter().flat_map(|shelf| shelf.read(&mut seen)) {
            read.map_or_else(|error| damaged.push(error), |case| cases.push(case));
        }
        Self { damaged, ..Self::of(cases) }
    }

    pub fn of(mut cases: Vec<Case>) -> Self {
        cases.sort_by_cached_key(|case| case.name().to_lowercase());
        let index = Index::new(cases.iter().map(|case| &case.document));
        Self { cases: cases.into_iter().map(Arc::new).collect(), damaged: Vec::new(), index }
    }

    /// Those for which some case has a value, each name once, with all the values that any case allows.
    pub fn descriptors(&self) -> Vec<Descriptor> {
        let mut scales: BTreeMap<&str, Scale> = BTreeMap::new();
        for rated in self.cases.iter().flat_map(|case| &case.ratings) {
            match (scales.entry(&rated.name).or_insert_with(|| rated.scale.clone()), &rated.scale) {
                (Scale::Number(all), Scale::Number(own)) => (all.0, all.1) = (all.0.min(own.0), all.1.max(own.1)),
                (Scale::Choice(all), Scale::Choice(own)) => {
                    all.extend(Vec::from_iter(own.iter().filter(|option| !all.contains(option)).cloned()));
                }
                _ => {}
            }
        }
        scales.into_iter().map(|(name, scale)| Descriptor { name: name.into(), scale, help: String::new() }).collect()
    }

    /// One of [`Self::descriptors`], however its name is spelt.
    pub fn descriptor(&self, name: &str) -> Option<Descriptor> {
        self.descriptors().into_iter().find(|descriptor| descriptor.name == folded(name))
    }

    /// The best cases that score above zero, at most `limit`, or every case if nothing is asked.
    ///
    /// `goes_on` is asked before each case's shape is compared. Once it says no, there is no result.
    pub fn search(&self, query: &Query, limit: usize, goes_on: impl FnMut() -> bool) -> Option<Vec<Hit>> {
        self.search_among(query, limit, |_| true, goes_on)
    }

    pub fn search_among(
        &self,
        query: &Query,
        limit: usize,
        wanted: impl Fn(&Case) -> bool,
        mut goes_on: impl FnMut() -> bool,
    ) -> Option<Vec<Hit>> {
        let (criteria, sketch) = (query.criteria.folded(), query.sketch.as_ref().filter(|sketch| sketch.weight > 0.0));
        let cosines = self.index.cosines(&criteria.text);
        let terms =
            |place: usize| criteria.terms(cosines[place], &self.cases[place].ratings, &self.cases[place].encloses);
        let score = |place: usize, shape_score: f64| {
            let shape = sketch.map(|sketch| Term { score: shape_score, weight: sketch.weight });
            criteria.combine.of(terms(place).chain(shape))
        };
        let places = (0..self.cases.len()).filter(|&place| wanted(&self.cases[place]));
        let Some(mut hopeful) = places.clone().map(|it| Some((it, score(it, 1.0)?))).collect::<Option<Vec<_>>>() else {
            let listed =
                |place: usize| Hit { case: self.cases[place].clone(), score: None, exact: true, reasons: vec![] };
            return Some(places.map(listed).collect());
        };
        // The likeliest first, so that the floor which the others must reach rises early.
        let gap = |place: usize| sketch.map(|it| it.shape.parts.len().abs_diff(self.cases[place].shape.parts.len()));
        hopeful.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| gap(a.0).cmp(&gap(b.0))));

        let mut best: Vec<(usize, f64, Option<Match>)> = Vec::new();
        for (place, hope) in hopeful {
            let floor = limit.checked_sub(1).map_or(f64::MAX, |last| best.get(last).map_or(0.0, |last| last.1));
            if hope <= floor {
                break;
            }
            let mut matched = None;
            if let Some(Sketch { shape, measure, shape_only, costs, .. }) = sketch {
                goes_on().then_some(())?;
                let needed = least_for(|shape_score| score(place, shape_score).is_some_and(|score| score > floor));
                let case = &self.cases[place].shape;
                matched =
                    shape.with_pairing(case, *shape_only, *costs, |it| it.best_above(*measure, Effort::Quick, needed));
            }
            let reached = score(place, matched.as_ref().map_or(0.0, |matched| matched.similarity)).unwrap_or(0.0);
            if reached > floor && matched.is_some() == sketch.is_some() {
                best.insert(best.partition_point(|other| other.1 >= reached), (place, reached, matched));
                best.truncate(limit);
            }
        }
        let hit = |(place, score, matched): (usize, f64, Option<Match>)| {
            let case = self.cases[place].clone();
            let texts = self.explain(&query.criteria, place).into_iter().zip(terms(place));
            let mut reasons: Vec<Reason> =
                texts.filter(|it| it.1.weight > 0.0).map(|(text, term)| Reason { score: term.score, text }).collect();
            reasons.extend(sketch.zip(matched.as_ref()).map(|(sketch, matched)| explain_shape(sketch, &case, matched)));
            Hit { case, score: Some(score), exact: matched.is_none_or(|matched| matched.exact), reasons }
        };
        Some(best.into_iter().map(hit).collect())
    }

    /// A phrase for each term of the criteria.
    fn explain(&self, criteria: &Criteria, place: usize) -> Vec<String> {
        let (case, mut phrases) = (&self.cases[place], Vec::new());
        if criteria.has_text() {
            phrases.push(match &self.index.shared(&criteria.text, place)[..] {
                [] => "Has none of the words".into(),
                shared => format!("Has the words {}", listed(shared.iter())),
            });
        }
        for asked in &criteria.descriptors {
            let name = titled(&asked.name);
            phrases.push(match case.rated(&folded(&asked.name)) {
                Some(own) => format!("{name} is {}, wanted {} {}", own.value, asked.closeness.words(), asked.value),
                None => format!("{name} is not given"),
            });
        }
        let (found, lacking): (Vec<_>, Vec<_>) =
            criteria.encloses.iter().partition(|it| case.encloses.contains(&folded(it)));
        phrases.extend(match (found.is_empty(), lacking.is_empty()) {
            (true, true) => None,
            (false, true) => Some(format!("Uses {}", listed(found))),
            (true, false) => Some(format!("Does not use {}", listed(lacking))),
            (false, false) => Some(format!("Uses {}, but not {}", listed(found), listed(lacking))),
        });
        phrases
    }
}

/// A little below the least share that passes a test which all greater ones pass too.
fn least_for(passes: impl Fn(f64) -> bool) -> f64 {
    let (mut below, mut above) = (0.0, 1.0);
    for _ in 0..20 {
        let middle = (below + above) / 2.0;
        *if passes(middle) { &mut above } else { &mut below } = middle;
    }
    below
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|name| format!("“{}”", spaced(name))).collect::<Vec<_>>().join(", ")
}

fn explain_shape(sketch: &Sketch, case: &Case, matched: &Match) -> Reason {
    const MOST_NAMED: usize = 3;
    let (own, others, partners) = (&sketch.shape, &case.shape, &matched.partners);
    let pairs = own.parts.iter().zip(partners).filter_map(|(part, other)| Some((part, &others.parts[(*other)?])));
    let kept = |&(from, to): &(usize, usize)| others.graph.edge(partners[from]?, partners[to]?);
    let mut text = format!(
        "Shape matches {} of {} nodes and {} of {} links",
        pairs.clone().count(),
        own.parts.len(),
        own.graph.edges.iter().filter_map(kept).count(),
        own.graph.edges.len()
    );
    if let Some(distance) = matched.distance {
        text += &format!(", at an edit distance of {}", (distance * 100.0).round() / 100.0);
    }
    let renamed = pairs.filter(|(part, other)| part.name != other.name).take(MOST_NAMED);
    let renamed: Vec<String> = renamed.map(|(part, other)| format!("“{}” as “{}”", part.name, other.name)).collect();
    if !renamed.is_empty() {
        text += &format!(": {}", renamed.join(", "));
    }
    Reason { score: matched.similarity, text }
}
