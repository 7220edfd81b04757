//! Suggests descriptor values for a behaviour, from the stored cases that are most like it.

use ethogram_model::project::{Descriptor, Range, Rating, Scale};

use super::text::folded;
use super::{Case, Criteria, Library, Query, Sketch};

const NEIGHBOURS: usize = 3;
/// How many of the best cases are looked through for those that have a descriptor.
const CONSIDERED: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub descriptor: String,
    pub value: Rating,
    /// The names of the cases that it comes from, the most alike first.
    pub from: Vec<String>,
}

impl Library {
    /// For a number, the mean of its nearest cases' values; for a choice, their vote. Nearer cases count for more.
    pub fn suggest(&self, like: &Case, goes_on: impl FnMut() -> bool) -> Vec<Suggestion> {
        let names = like.shape.parts.iter().map(|part| part.name.as_str());
        let text = [like.name(), like.description()].into_iter().chain(names).collect::<Vec<_>>().join(" ");
        let criteria = Criteria { text, text_weight: 3.0, encloses: like.encloses.clone(), ..Criteria::default() };
        let query = Query { criteria, sketch: Some(Sketch::new(like.shape.clone())) };
        let descriptors = &like.project.game_model().descriptors;
        let is_rated = |case: &Case| descriptors.iter().any(|it| case.rated(&folded(&it.name)).is_some());
        let hits = self.search_among(&query, CONSIDERED, is_rated, goes_on).unwrap_or_default();

        let suggest = |Descriptor { name, scale, .. }: &Descriptor| {
            let fits = |value: &Rating| scale.place_of(value).is_some();
            let rated = hits.iter().filter_map(|hit| {
                Some((hit.case.name(), hit.case.rated(&folded(name)).filter(|it| fits(&it.value))?, hit.score?.powi(4)))
            });
            let near: Vec<_> = rated.take(NEIGHBOURS).collect();
            let total = Some(near.iter().map(|it| it.2).sum::<f64>()).filter(|&total| total > 0.0)?;
            let value = match scale {
                Scale::Number(Range(least, most)) => {
                    let steps = (near.iter().map(|it| it.1.place * it.2).sum::<f64>() / total * 20.0).round();
                    Rating::Number(((least * (20.0 - steps) + most * steps) / 20.0).max(*least).min(*most))
                }
                Scale::Choice(options) => {
                    let votes = |option: &str| -> f64 {
                        near.iter().filter(|it| folded(&it.1.value.to_string()) == folded(option)).map(|it| it.2).sum()
                    };
                    Rating::Choice(options.iter().max_by(|a, b| votes(a).total_cmp(&votes(b)))?.clone())
                }
            };
            Some(Suggestion { descriptor: name.clone(), value, from: near.iter().map(|it| it.0.to_owned()).collect() })
        };
        descriptors.iter().filter_map(suggest).collect()
    }
}
