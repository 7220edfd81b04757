use ethogram_core::Trial;
use ethogram_core::arena::{Experience, Training, World};
use ethogram_core::project::Venue;
use ethogram_core::recording::{Edition, Recording};
use ethogram_core::why;

use super::*;

fn trained(project: &Project, scenario: &str, ticks: u32, afresh: bool) -> Result<Vec<Experience>, String> {
    let mut training = Training::new(project, project.scenario_named(scenario).unwrap(), Some(ticks), afresh).unwrap();
    (1..=2).for_each(|seed| _ = training.run(seed, || true).unwrap());
    training.finish()
}

#[test]
fn a_trained_team_starts_better_and_further_training_builds_on_it() {
    let mut project = squads();
    let power_left = |project: &Project| {
        let trial = Trial::new(project, "misjudged-learning").unwrap();
        (11..=12).map(|seed| trial.run(seed, Some(1500)).measures[0].1).sum::<f64>()
    };
    let untrained = power_left(&project);
    trained(&project, "misjudged-learning", 4000, false).unwrap().iter().for_each(|it| it.save_in(&mut project));
    let project = file::from_text(&file::to_text(&project)).unwrap();
    assert!(power_left(&project) < untrained);

    let seconds = |afresh| {
        let learnt = trained(&project, "misjudged-learning", 200, afresh).unwrap();
        learnt[0].means.iter().map(|mean| mean.seconds).sum::<f64>()
    };
    // Six members can run for 48 s in all.
    assert!(seconds(true) <= 48.0 && seconds(false) > 200.0);
}

#[test]
fn the_thesiss_method_is_trained_too_and_a_scenario_that_teaches_nothing_says_so() {
    let mut project = squads();
    let learnt = trained(&project, "transfer", 300, false).unwrap();
    assert!(learnt.len() == 1 && learnt[0].means.is_empty() && !learnt[0].records.is_empty());
    assert!(trained(&project, "planning", 300, false).unwrap_err().starts_with("No team learnt anything new"));
    team_in(&mut project, "Squad member").transfer = None;
    let errors = Training::new(&project, &project.scenarios[0], None, false).err().unwrap();
    assert_eq!(errors[0].message, "Nobody in “planning” is of a team that learns.");
}

#[test]
fn why_tells_a_trial_from_a_better_mean_and_names_a_protected_column() {
    let mut project = squads();
    let behaviour = project.behaviour_named("Learning member").unwrap().id;
    let table = table_in(&mut project, "Learning member").clone();
    let venue = Venue::Scenario(project.scenario_named("misjudged-learning").unwrap().id);
    let mut recording = Recording::new(Edition::new(&project.into(), venue).unwrap(), 2, Vec::new());
    let ninja = World::placed(1);
    let mut unheard = vec!["to find out what it earns", "has earned most on average", "“Low power” is protected"];
    while !unheard.is_empty() {
        assert!(recording.tick() < 6000, "{unheard:?}");
        (0..25).for_each(|_| _ = recording.advance());
        let goal = recording.now().agent(ninja).unwrap().mindsets()[0].2.thought.final_goal();
        let part = table.goals[goal as usize - 1].id;
        let answer = why::ask(recording.journal(), ninja, recording.tick(), behaviour, part).unwrap().text();
        unheard.retain(|phrase| !answer.contains(phrase));
    }
}
