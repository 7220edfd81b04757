use ethogram_core::Trial;
use ethogram_tests::draw::{action_with, condition, goal, offered, project, sensor, tree};

use super::*;

fn new_project() -> Project {
    let mut project = Project::new(ModelSource::Arena);
    project.behaviours.push(tree("Mine", condition("yes")));
    project.furnish(&mut Ids::seeded(1));
    project
}

fn inserted(case: &Project, plan: &Insertion, mut project: Project) -> Project {
    plan.insert(case, &mut project, &mut Ids::seeded(2)).unwrap();
    project
}

#[test]
fn every_case_goes_without_errors_into_a_project_of_its_game_and_into_an_empty_model() {
    let own = project(GameModel::default(), vec![tree("Mine", condition("yes"))]);
    for case in &BUILT_IN.cases {
        for before in [if case.game == "Soccer" { sample("soccer") } else { new_project() }, own.clone()] {
            let after = inserted(&case.project, &Insertion::new(&case.project, &before), before.clone());
            assert_eq!(errors(&after), [""; 0], "{} into {:?}", case.name(), before.game_model().name);
            assert_eq!(after.behaviours[..before.behaviours.len()], before.behaviours);
            assert!(after.behaviours[before.behaviours.len()].name.starts_with(case.name()));
        }
    }
}

#[test]
fn a_case_that_brings_its_scenario_runs_there() {
    for case in BUILT_IN.cases.iter().filter(|case| case.game == "Arena") {
        let plan = Insertion { with_scenario: Some(true), ..Insertion::new(&case.project, &new_project()) };
        let project = inserted(&case.project, &plan, new_project());
        assert_eq!(errors(&project), [""; 0], "{}", case.name());
        assert_eq!(project.characters[0].behaviour.as_deref(), Some("Mine"));
        if case.name() == "Forage" {
            assert!(Trial::new(&project, "forage").unwrap().run(1, None).measures[0].1 > 0.0);
        }
    }
}

#[test]
fn called_behaviours_are_shared_if_they_are_the_same_and_renamed_if_not() {
    let (case, mut project) = (&case("Sweeper").project, sample("soccer"));
    let new_names = |project: &Project| {
        let after = inserted(case, &Insertion::new(case, project), project.clone());
        assert_eq!(errors(&after), [""; 0]);
        Vec::from_iter(after.behaviours[project.behaviours.len()..].iter().map(|it| it.name.clone()))
    };
    assert_eq!(new_names(&project), ["Sweeper"]);
    let changed = project.behaviour_named("Go to the ball").unwrap().id;
    project.behaviour_mut(changed).unwrap().graph = tree("", condition("yes")).graph;
    assert_eq!(new_names(&project), ["Sweeper", "Win the ball 2", "Go to the ball 2"]);
}

#[test]
fn sensors_and_actions_are_mapped_to_those_of_another_game() {
    let mut theirs = new_project();
    let flee = action_with("flee", &[("from", "nearest(Food)"), ("distance", "power / 2"), ("speed", "Run")]);
    theirs.behaviours[0] = tree("Mine", goal("Escape", condition("not sees(Food) or power < 3"), flee));
    let model = GameModel {
        sensors: vec![
            sensor("ammo", Type::Number),
            sensor("sees_enemy", Type::YesNo),
            sensor("power_level", Type::Number),
        ],
        actions: vec![
            offered("shoot", true, vec![]),
            offered("flee_away", true, vec![Parameter::new("metres", Type::Number)]),
        ],
        ..GameModel::default()
    };
    let mut ours = project(GameModel::default(), vec![]);
    ours.model = ModelSource::File { path: "game.model.json".into(), model };
    let mut plan = Insertion::new(&theirs, &ours);
    let answer = |name: &str| plan.needs.iter().find(|need| need.name == name).unwrap().answer.clone();
    assert_eq!(["power", "flee"].map(answer), ["power_level", "flee_away"].map(|it| Answer::Use(it.into())));
    // Seeing food is not seeing an enemy, so that stand-in waits for the designer.
    let sees = plan.needs.iter_mut().find(|need| need.name == "sees").unwrap();
    assert_eq!((&sees.answer, &sees.offers[0]), (&Answer::Leave, &Answer::Use("sees_enemy".into())));
    sees.answer = sees.offers[0].clone();
    let after = inserted(&theirs, &plan, ours);
    let text = file::to_text(&after);
    assert!(text.contains("not sees_enemy or power_level < 3"), "{text}");
    assert!(text.contains(r#"{"name": "flee_away", "with": {"metres": "power_level / 2"}}"#), "{text}");
    assert_eq!(errors(&after), [""; 0]);
}

#[test]
fn a_soccer_case_in_the_arenas_model_is_offered_its_bindings() {
    let (case, project) = (&case("Ball chaser").project, new_project());
    let plan = Insertion::new(case, &project);
    let answer = |name: &str| plan.needs.iter().find(|need| need.name == name).unwrap().answer.clone();
    assert_eq!(answer("can_kick"), Answer::Compute("touching(Ball)".into()));
    assert_eq!(
        ["set_speed", "set_heading"].map(answer),
        ["advance", "turn"].map(|it| Answer::Perform(Invocation::new(it, &[])))
    );
    assert!(plan.slowed(case, &project).contains(&"set_speed"));
    let after = inserted(case, &plan, project);
    assert!(find_named(&after.characters, "Ball").is_some());
    assert_eq!(errors(&after), [""; 0]);
}

#[test]
fn a_sensor_that_would_drop_its_values_is_offered_but_not_chosen() {
    let plan = Insertion::new(&case("Flee").project, &sample("soccer"));
    let need = plan.needs.iter().find(|need| need.name == "distance_to").unwrap();
    assert!(need.offers.contains(&Answer::Use("ball_distance".into())));
    assert_eq!(need.answer, Answer::Bring);
}
