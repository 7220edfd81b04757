use std::collections::BTreeMap;
use std::mem::discriminant;

use ethogram_core::edit::broken_invariant;
use ethogram_core::words::Words;

use super::*;

/// A project that holds the query, with the case inserted.
fn adapting(query: &Case, case: &Case, part_criteria: &BTreeMap<Id, Criteria>) -> (Project, Adaptation) {
    let (mut project, ids) = (query.project.clone(), &mut Ids::seeded(4));
    let inserted = Insertion::new(&case.project, &project).insert(&case.project, &mut project, ids).unwrap();
    let sketch = (query.behaviour(), &query.shape.clone().sketched(part_criteria), part_criteria);
    let adaptation =
        Adaptation::to_criteria(inserted, Criteria::default()).with_sketch(&project, sketch, Costs::default(), ids);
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
        let adapted = LabelledGraph::of(&project, project.behaviour(adaptation.behaviour).unwrap());
        let left =
            query.shape.clone().sketched(&BTreeMap::new()).compare(&adapted, Measure::Edit, false, Costs::default());
        assert!(left.distance.unwrap() < 1e-6, "{names:?}: {left:?}");
        assert_eq!(errors(&project), [""; 0], "{names:?}");
    }
}

#[test]
fn parts_that_fall_short_of_their_queries_are_marked() {
    let keeper = case("Goalkeeper");
    let part_criteria = BTreeMap::from([(keeper.shape.parts[1].id, Criteria::of_text("collect zebras"))]);
    let (project, adaptation) = adapting(keeper, keeper, &part_criteria);
    let texts =
        |adaptation: &Adaptation| Vec::from_iter(adaptation.differences(&project).into_iter().map(|it| it.text));
    assert_eq!(texts(&adaptation), ["“Collect” is only 71% like what was asked of it"]);

    let criteria =
        Criteria { descriptors: vec![DescriptorCriterion::new("defence", Rating::Number(0.8))], ..Criteria::default() };
    let by_function = Adaptation::to_criteria(adaptation.behaviour, criteria);
    assert_eq!(texts(&by_function), ["Defence of “Cover the goal” is 0.5, wanted near 0.8"]);
    assert_eq!(by_function.differences(&project)[0].part, Some(keeper.shape.parts[0].id));
}

#[test]
fn tables_and_drives_are_stored_found_inserted_and_adapted() {
    let is_cards = |behaviour: &&Behaviour| behaviour.tree().is_none() && behaviour.machine().is_none();
    let mut stored = Vec::new();
    for source in ethogram_samples::ALL.iter().map(|it| sample(it.name)) {
        let cards = source.behaviours.iter().filter(is_cards).take(2);
        stored.extend(cards.map(|it| Case::new(extract(&source, it.id, false).unwrap(), "", None).unwrap()));
    }
    let (library, ids) = (Library::of(stored), &mut Ids::seeded(6));
    assert!(library.cases.len() >= 2);
    for case in &library.cases {
        let query = Query { criteria: Criteria::of_text(case.name()), sketch: Some(Sketch::new(case.shape.clone())) };
        assert_eq!(library.search(&query, 1, || true).unwrap()[0].case.name(), case.name());
        let mut empty = Project::new(ModelSource::Own(GameModel::default()));
        Insertion::new(&case.project, &empty).insert(&case.project, &mut empty, ids).unwrap();
        assert_eq!(errors(&empty), [""; 0], "{}", case.name());

        let is_kin =
            |other: &&Arc<Case>| discriminant(&other.behaviour().graph) == discriminant(&case.behaviour().graph);
        let query = library.cases.iter().rfind(is_kin).unwrap();
        let (mut project, adaptation) = adapting(query, case, &BTreeMap::new());
        for step in 0.. {
            let Some(change) = adaptation.differences(&project).into_iter().find_map(|it| it.change) else { break };
            assert!(step < 100 && !Arc::ptr_eq(query, case), "{}: {change:?}", case.name());
            adaptation.accept(change, &mut project, ids).unwrap();
        }
        let adapted = LabelledGraph::of(&project, project.behaviour(adaptation.behaviour).unwrap());
        let is_there = |name: &String| adapted.parts.iter().any(|part| part.name == *name);
        let own_names =
            query.shape.parts.iter().filter(|part| Words::plain().part(query.behaviour(), part.id).is_some());
        assert!(own_names.map(|part| &part.name).all(is_there), "{} into {}", case.name(), query.name());
    }
}
