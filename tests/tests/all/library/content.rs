use ethogram_core::Trial;
use ethogram_tests::draw::{tree, wait};

use super::*;

#[test]
fn the_built_in_library_is_every_file_of_its_folder_and_each_is_in_order() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/library");
    assert_eq!(BUILT_IN.damaged, []);
    assert_eq!(BUILT_IN.cases.len(), folder.read_dir().unwrap().count());
    assert!(BUILT_IN.cases.len() >= 25 && BUILT_IN.cases.iter().filter(|case| case.game == "Soccer").count() >= 10);
    for (name, text) in ethogram_samples::LIBRARY {
        let project = file::from_text(text).unwrap();
        let (main, model) = (project.main_behaviour().unwrap(), project.game_model());
        assert_eq!(check(&project), [], "{name}");
        assert!(file::to_text(&project) == *text && !main.note.is_empty(), "{name}");
        let is_rated =
            |it: &Descriptor| main.descriptors.get(&it.name).and_then(|value| it.scale.place_of(value)).is_some();
        assert!(model.descriptors.iter().all(is_rated), "{name}");
    }
}

#[test]
fn each_case_passes_its_tests_and_fails_them_if_it_does_nothing() {
    for case in &BUILT_IN.cases {
        let mut idle = case.project.clone();
        idle.behaviour_mut(case.behaviour().id).unwrap().graph = tree("", wait("1", "", "")).graph;
        let (project, idle) = (Arc::new(case.project.clone()), Arc::new(idle));
        assert!(!project.tests.is_empty(), "{}", case.name());
        for test in &project.tests {
            assert_eq!(testing::run(&project, test).complaints(), [""; 0], "{}", case.name());
            let broken = testing::run(&idle, test);
            assert!(broken.problem.is_none() && !broken.passed(), "{}: {:?}", case.name(), broken.problem);
        }
    }
}

#[test]
fn no_two_cases_are_nearly_the_same() {
    for (place, a) in BUILT_IN.cases.iter().enumerate() {
        for b in &BUILT_IN.cases[..place] {
            let best =
                a.shape.with_pairing(&b.shape, false, Costs::default(), |it| it.best(Measure::Edit, Effort::Quick));
            assert!(best.distance.unwrap() > 2.0, "{} and {}: {best:?}", a.name(), b.name());
        }
    }
}

#[test]
fn soccer_is_five_a_side_and_goals_are_scored() {
    let project = sample("soccer");
    let team = |thing: &stage::Placement| find_named(&project.characters, &thing.character).unwrap().team.clone();
    let teams: Vec<String> = project.scenario_named("match").unwrap().things.iter().map(team).collect();
    assert_eq!(["Blue", "Red"].map(|side| teams.iter().filter(|team| *team == side).count()), [5, 5]);
    let trial = Trial::new(&project, "match").unwrap();
    let outcome = trial.run(2, Some(1500));
    assert!(outcome.measures[0].0 == "goals" && outcome.measures[0].1 > 0.0 && outcome.fault.is_none(), "{outcome:?}");
}
