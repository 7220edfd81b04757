use std::collections::BTreeMap;

use ethogram_core::edit::broken_invariant;

use super::*;

/// A project that holds the query, with the case inserted.
fn adapting(query: &Case, case: &Case, wishes: &BTreeMap<Id, Wish>) -> (Project, Adaptation) {
    let (mut project, ids) = (query.project.clone(), &mut Ids::seeded(4));
    let inserted = Plan::new(&case.project, &project).insert(&case.project, &mut project, ids).unwrap();
    let sketch = (query.behaviour(), &query.shape.clone().sketched(wishes), wishes);
    let adaptation =
        Adaptation::to_wish(inserted, Wish::default()).with_sketch(&project, sketch, Costs::default(), ids);
    (project, adaptation)
}

#[test]
fn accepting_every_change_in_any_order_turns_the_case_into_the_query() {
    let (random, ids) = (&mut Random::seeded(8), &mut Ids::seeded(9));
    let kind = |case: &Case| (std::mem::discriminant(&case.behaviour().graph), case.game.clone());
    let pairs = BUILT_IN.cases.iter().flat_map(|a| BUILT_IN.cases.iter().map(move |b| (a, b)));
    for (query, case) in pairs.filter(|(a, b)| kind(a) == kind(b)).step_by(6) {
        let ((mut project, adaptation), names) = (adapting(query, case, &BTreeMap::new()), (query.name(), case.name()));
        for step in 0.. {
            let changes = Vec::from_iter(adaptation.differences(&project).into_iter().filter_map(|it| it.change));
            assert!(step < 60 && (step > 0 || changes.is_empty() == (names.0 == names.1)), "{names:?}: {changes:?}");
            let Some(&change) = changes.get(below(random, changes.len().max(1))) else { break };
            adaptation.accept(change, &mut project, ids).unwrap_or_else(|why| panic!("{names:?}, {change:?}: {why}"));
            assert_eq!(
                broken_invariant(project.behaviour(adaptation.behaviour).unwrap()),
                None,
                "{names:?}, {change:?}"
            );
        }
        // What the query leaves blank stays as the case had it, so the labels are compared as a sketch's are.
        let adapted = Shape::of(&project, project.behaviour(adaptation.behaviour).unwrap());
        let left =
            query.shape.clone().sketched(&BTreeMap::new()).compare(&adapted, Measure::Edit, false, Costs::default());
        assert!(left.distance.unwrap() < 1e-6, "{names:?}: {left:?}");
        assert_eq!(errors(&project), [""; 0], "{names:?}");
    }
}

#[test]
fn parts_that_fall_short_of_their_queries_are_marked() {
    let keeper = case("Goalkeeper");
    let wishes = BTreeMap::from([(keeper.shape.parts[1].id, Wish::of_text("collect zebras"))]);
    let (project, adaptation) = adapting(keeper, keeper, &wishes);
    let texts =
        |adaptation: &Adaptation| Vec::from_iter(adaptation.differences(&project).into_iter().map(|it| it.text));
    assert_eq!(texts(&adaptation), ["“Collect” is only 71% like what was asked of it"]);

    let wish = Wish { descriptors: vec![Asked::new("defence", Rating::Number(0.8))], ..Wish::default() };
    let by_function = Adaptation::to_wish(adaptation.behaviour, wish);
    assert_eq!(texts(&by_function), ["Defence of “Cover the goal” is 0.5, wanted near 0.8"]);
    assert_eq!(by_function.differences(&project)[0].part, Some(keeper.shape.parts[0].id));
}
