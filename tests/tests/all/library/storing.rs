use std::fs;

use ethogram_core::arena::Stage;

use super::*;

#[test]
fn every_behaviour_of_every_sample_is_stored_whole_and_can_be_previewed() {
    for (name, source) in ethogram_samples::ALL.iter().map(|it| (it.name, sample(it.name))) {
        for (behaviour, with_scenario) in source.behaviours.iter().flat_map(|it| [(it, false), (it, true)]) {
            let stored = extract(&source, behaviour.id, with_scenario).unwrap();
            assert_eq!(stored.main_behaviour(), Some(behaviour));
            assert_eq!(errors(&stored), [""; 0], "{name}: {}, {with_scenario}", behaviour.name);
            let (project, scenario) = trial_of(&stored);
            let has_values = behaviour.parameters.iter().all(|parameter| !parameter.default.is_blank());
            assert!(Stage::new(&project, &scenario).is_ok() || !has_values, "{name}: {}", behaviour.name);
        }
    }
}

#[test]
fn a_case_holds_what_it_calls_and_nothing_else() {
    let source = sample("soccer");
    let stored = extract(&source, source.behaviour_named("Man marker").unwrap().id, false).unwrap();
    let mut names: Vec<&str> = stored.behaviours.iter().map(|behaviour| behaviour.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["Go to the ball", "Kick towards", "Man marker", "Run to", "Win the ball"]);
    assert!(stored.scenarios.is_empty() && stored.tests.is_empty());
}

#[test]
fn damaged_files_are_reported_and_hide_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, place) in [("Flee", path("")), ("Patrol", path("guards/day"))] {
        store(&case(name).project, &file_for(&place, &case(name).project).0).unwrap();
    }
    let text = file::to_text(&case("Hunt").project);
    fs::write(path("cut.ethogram.json"), &text[..text.len() / 2]).unwrap();
    fs::write(path("newer.ethogram.json"), text.replace("\"version\": 2", "\"version\": 3")).unwrap();
    fs::write(path("empty.ethogram.json"), file::to_text(&Project::new(ModelSource::Arena))).unwrap();
    fs::write(path("game.model.json"), file::model_to_text(&GameModel::default())).unwrap();
    fs::write(path("README.md"), "Our behaviours").unwrap();
    fs::write(path("eat.gobt"), "(hungry, Eat, chew)").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), path("guards/loop")).unwrap();

    let library = Library::open(&[Shelf::Folder(path("")), Shelf::Personal(path("none")), Shelf::Folder(path("gone"))]);
    assert_eq!(Vec::from_iter(library.cases.iter().map(|case| case.name())), ["Eat", "Flee", "Patrol"]);
    let damaged = Vec::from_iter(library.damaged.iter().map(|error| error.path.clone().unwrap()));
    assert_eq!(damaged, ["cut.ethogram.json", "empty.ethogram.json", "newer.ethogram.json", "gone"].map(path));
    assert!(library.damaged[0].place.is_some() && library.damaged[2].cause.contains("newer Ethogram"));
}

#[test]
fn a_name_finds_its_own_file_and_never_another() {
    let folder = tempfile::tempdir().unwrap();
    let file_named = |name: &str| {
        let mut renamed = case("Take cover").project.clone();
        let main = renamed.main_behaviour().unwrap().id;
        renamed.behaviour_mut(main).unwrap().name = name.into();
        renamed.main = Some(name.into());
        file_for(folder.path(), &renamed)
    };
    let (path, is_taken) = file_named("Take cover");
    assert!(path.ends_with("take-cover.ethogram.json") && !is_taken);
    store(&case("Take cover").project, &path).unwrap();
    assert_eq!(file_named("Take cover"), (path, true));
    assert_eq!(file_named("../take/COVER?"), (folder.path().join("take-cover-2.ethogram.json"), false));
    assert!(file_named("…").0.ends_with("behaviour.ethogram.json"));
}

#[test]
fn a_whole_project_in_a_library_is_never_replaced() {
    for whole in ["soccer", "xman"].map(sample) {
        let folder = tempfile::tempdir().unwrap();
        let main = whole.main_behaviour().unwrap();
        let mut namesake = ethogram_core::import::from_gobt("(hungry, Eat, chew)").unwrap();
        namesake.behaviours[0].name.clone_from(&main.name);
        namesake.main = None;
        for stored in [namesake, extract(&whole, main.id, false).unwrap()] {
            let (path, _) = file_for(folder.path(), &stored);
            file::save(&whole, &path).unwrap();
            let (free, is_taken) = file_for(folder.path(), &stored);
            assert!(free != path && !is_taken);
            assert!(store(&stored, &path).unwrap_err().cause.contains("left as it is"));
            assert_eq!(fs::read_to_string(&path).unwrap(), file::to_text(&whole));
        }
    }
}

#[test]
fn whatever_is_stored_can_be_replaced_and_is_then_kept_as_a_backup() {
    for source in ethogram_samples::ALL.iter().map(|it| sample(it.name)) {
        for (behaviour, with_scenario) in source.behaviours.iter().flat_map(|it| [(it, false), (it, true)]) {
            let folder = tempfile::tempdir().unwrap();
            let first = extract(&source, behaviour.id, with_scenario).unwrap();
            let (path, _) = file_for(folder.path(), &first);
            assert_eq!(store(&first, &path), Ok(None));
            assert_eq!(store(&first, &path), Ok(None), "{}, {with_scenario}", behaviour.name);

            let mut second = first.clone();
            second.behaviours[0].note += " Improved.";
            let backup = store(&second, &path).unwrap().unwrap();
            assert_eq!(fs::read_to_string(backup).unwrap(), file::to_text(&first));
            assert_eq!(fs::read_to_string(path).unwrap(), file::to_text(&second));
        }
    }
}
