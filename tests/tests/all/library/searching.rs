use std::collections::BTreeMap;

use ethogram_tests::draw::{machine, project, state};
use ethogram_tests::library::{random_library, random_machine};

use super::*;

fn hits(criteria: Criteria) -> Vec<Hit> {
    BUILT_IN.search(&Query { criteria, sketch: None }, 100, || true).unwrap()
}

fn score_of(name: &str, criteria: &Criteria) -> f64 {
    hits(criteria.clone()).iter().find(|hit| hit.case.name() == name).map_or(0.0, |hit| hit.score.unwrap())
}

fn asking(descriptors: &[(&str, f64)]) -> Criteria {
    let descriptors =
        descriptors.iter().map(|&(name, value)| DescriptorCriterion::new(name, Rating::Number(value))).collect();
    Criteria { descriptors, ..Criteria::default() }
}

#[test]
fn a_few_words_find_what_they_describe() {
    for (words, name) in [
        ("stays near the goal", "Goalkeeper"),
        ("RUNNING AWAY from danger", "Flee"),
        ("find food", "Forage"),
        ("protect a friend", "Escort"),
        ("hiding behind walls", "Take cover"),
        ("patr", "Patrol"),
    ] {
        assert_eq!(hits(Criteria::of_text(words))[0].case.name(), name, "{words}");
    }
    assert_eq!(hits(Criteria::of_text("food zebra"))[0].reasons[0].text, "Has the words “food”");
    assert!(hits(Criteria::of_text("zebra")).is_empty());
    assert_eq!(hits(Criteria::default()).len(), BUILT_IN.cases.len());
}

#[test]
fn text_is_scored_by_the_cosine_of_tf_idf_vectors() {
    let described = |note: &str| {
        let behaviour = Behaviour { note: note.into(), ..machine("", vec![]) };
        Case::new(project(GameModel::default(), vec![behaviour]), "", None).unwrap()
    };
    let library = Library::of(vec![described("red fox"), described("red hen"), described("守門員")]);
    let best = |text| {
        library.search(&Query { criteria: Criteria::of_text(text), sketch: None }, 1, || true).unwrap().remove(0)
    };
    let (red, fox) = (2.5_f64.ln(), 4.0_f64.ln());
    assert_near(best("foxes").score.unwrap(), fox / red.hypot(fox));
    assert_near(best("the red fox").score.unwrap(), 1.0);
    assert_eq!(best("守門").case.description(), "守門員");
}

#[test]
fn descriptors_are_compared_weighed_and_combined_as_asked() {
    // The defender has a defence of 1 and a mobility of 0.4.
    let mut criteria = asking(&[("defence", 0.8), ("Mobility", 0.9)]);
    criteria.descriptors[0].weight = 3.0;
    let expected = [(3.0 * 0.8 + 0.5) / 4.0, (0.8_f64.powi(3) * 0.5).powf(0.25), 0.8];
    for ((combine, _), expected) in Combine::ALL.into_iter().zip(expected) {
        assert_near(score_of("Defender", &Criteria { combine, ..criteria.clone() }), expected);
    }
    let mut criteria = asking(&[("defence", 0.8)]);
    for ((closeness, _), expected) in Closeness::ALL.into_iter().zip([0.8, 1.0, 0.8, 0.0, 1.0]) {
        criteria.descriptors[0].closeness = closeness;
        assert_near(score_of("Defender", &criteria), expected);
    }
    assert_eq!(score_of("Patrol", &asking(&[("defence", 0.8)])), 0.0);
    let guards = hits(Criteria {
        descriptors: vec![DescriptorCriterion::new("role", Rating::Choice("guard".into()))],
        ..Criteria::default()
    });
    assert!(
        guards.len() > 3 && guards.iter().all(|hit| hit.case.behaviour().descriptors["role"].to_string() == "Guard")
    );
}

#[test]
fn what_a_case_encloses_is_found_through_its_calls() {
    let criteria =
        Criteria { encloses: vec!["Kick towards".into(), "set speed".into(), "flee".into()], ..Criteria::default() };
    assert_near(score_of("Man marker", &criteria), 2.0 / 3.0);
    assert_near(score_of("Flee", &criteria), 1.0 / 3.0);
    assert_eq!(hits(criteria)[0].reasons[0].text, "Uses “Kick towards”, “set speed”, but not “flee”");
}

#[test]
fn a_query_on_a_sketched_state_picks_among_cases_of_one_shape() {
    let to = |name: &str, next: &str| state(name, vec![]).to(next, Trigger::None, "");
    let mut ring = machine("Sketch", vec![to("a", "b"), to("b", "c"), to("c", "a")]);
    ring.machine_mut().unwrap().states.values_mut().for_each(|state| state.name = "State 2".into());
    let drawn = project(GameModel::default(), vec![ring]);
    let best = |criteria: Criteria| {
        let shape = LabelledGraph::of(&drawn, &drawn.behaviours[0])
            .sketched(&BTreeMap::from([(Id::parse("b").unwrap(), criteria)]));
        BUILT_IN
            .search(
                &Query {
                    sketch: Some(Sketch { measure: Measure::Weighted, ..Sketch::new(shape) }),
                    ..Query::default()
                },
                1,
                || true,
            )
            .unwrap()
            .remove(0)
    };
    assert_eq!(best(Criteria::default()).score, Some(1.0));
    assert_eq!(best(Criteria::of_text("sleep")).case.name(), "Rest when tired");
    assert_eq!(best(asking(&[("goalkeeper", 1.0)])).case.name(), "Goalkeeper");
}

#[test]
fn giving_up_early_on_poor_cases_changes_no_result() {
    let (library, random) = (random_library(&BUILT_IN, 45), &mut Random::seeded(2));
    let small = |case: &Case| case.shape.parts.len() <= EXACT_NODES;
    for ((measure, _), (combine, _)) in Measure::ALL.into_iter().flat_map(|it| Combine::ALL.map(|other| (it, other))) {
        let drawn = random_machine(&BUILT_IN, 5, random);
        let sketch = Some(Sketch { measure, ..Sketch::new(LabelledGraph::of(&drawn, &drawn.behaviours[0])) });
        let query = Query { criteria: Criteria { combine, ..Criteria::of_text("ball enemy goal") }, sketch };
        let [few, all] = [4, 1000].map(|limit| library.search_among(&query, limit, small, || true).unwrap());
        assert_eq!(few.len(), 4);
        few.iter().zip(&all).for_each(|(a, b)| assert_near(a.score.unwrap(), b.score.unwrap()));
    }
}

#[test]
fn a_cancelled_search_stops_at_once() {
    let (query, mut asked) = (Query { sketch: Some(Sketch::new(case("Hunt").shape.clone())), ..Query::default() }, 0);
    let goes_on = || {
        asked += 1;
        asked < 3
    };
    assert!(BUILT_IN.search(&query, 10, goes_on).is_none());
    assert_eq!(asked, 3);
}

#[test]
fn values_are_suggested_from_the_most_similar_cases() {
    let mut keeper = case("Goalkeeper").project.clone();
    (keeper.main, keeper.behaviours[0].name) = (None, "Between the posts".into());
    keeper.behaviours[0].descriptors.clear();
    let suggestions = BUILT_IN.suggest(&Case::new(keeper, "", None).unwrap(), || true);
    let value =
        |name: &str| suggestions.iter().find(|it| it.descriptor == name).unwrap().value.to_string().parse::<f64>();
    assert!(value("goalkeeper").unwrap() > 0.7 && value("attack").unwrap() < 0.2, "{suggestions:?}");
    assert_eq!(suggestions[0].from[0], "Goalkeeper");
    let roles = BUILT_IN.suggest(case("Sentry"), || true);
    assert_eq!(roles.last().unwrap().value, Rating::Choice("Guard".into()));
}
