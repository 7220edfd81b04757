//! Experiments that compare variants.

use std::sync::Arc;

use ethogram_core::experiment::{Compared, Experiment, Factor, Plan, Variants};
use ethogram_core::project::{Character, Id, Project, Venue};
use ethogram_tests::draw::{action_with, id, tree};

use super::barracks;

/// Each row's name, and the mean of its first measure after five ticks.
fn means(project: &Project, compared: Compared) -> Result<Vec<(String, f64)>, String> {
    let plan = Plan { compared, seeds: (1, 2), seconds: 0.1, script: Vec::new() };
    let experiment = Experiment::new(&Arc::new(project.clone()), plan)?;
    let table = experiment.table(|runs| runs.iter().map(|&run| experiment.run(run, || true)).collect()).unwrap();
    Ok(table.rows.into_iter().map(|(name, estimates)| (name, estimates[0].unwrap().mean)).collect())
}

fn default_and_boss(project: &Project, venue: Venue, given_to: Option<Id>) -> Result<Vec<(String, f64)>, String> {
    let behaviour = project.behaviours[0].id;
    means(project, Compared::Variants(Variants { venue, behaviour, tried: vec![None, Some(id("Boss"))], given_to }))
}

/// Each gains its pace in health in every tick, from 50.
fn healing() -> Project {
    let mut project = barracks();
    project.behaviours[0].graph = tree("Heal", action_with("change", &[("property", "health"), ("by", "pace")])).graph;
    project
}

#[test]
fn variants_are_compared_on_the_bench() {
    let project = barracks();
    let found = default_and_boss(&project, Venue::Bench(project.behaviours[0].id), None);
    assert_eq!(found.unwrap(), [("Default".into(), 5.0), ("Boss".into(), 10.0)]);
}

#[test]
fn in_a_scenario_they_go_to_all_who_run_the_behaviour_or_to_one_character() {
    let mut project = healing();
    project.scenarios[0].things[1].arguments.insert("pace".into(), "0".into());
    project.characters.push(Character::new(id("Cook"), "Cook"));
    let yard = Venue::Scenario(project.scenarios[0].id);
    let strengths =
        |given_to| Vec::from_iter(default_and_boss(&project, yard, given_to).unwrap().iter().map(|row| row.1));
    assert_eq!(strengths(None), [110.0, 120.0]);
    assert_eq!(strengths(Some(id("Guard"))), [110.0, 120.0]);
    assert_eq!(strengths(Some(id("Captain"))), [110.0, 115.0]);
    assert!(
        default_and_boss(&project, yard, Some(id("Cook"))).unwrap_err().starts_with("No “Cook” runs “Watch” in “Yard”")
    );
}

#[test]
fn no_variant_hides_a_parameter_that_is_varied() {
    let project = healing();
    let pace = Factor::Parameter(project.behaviours[0].id, "pace".into());
    let found = means(&project, Compared::Values(Venue::Scenario(project.scenarios[0].id), pace, vec![0.0]));
    assert_eq!(found.unwrap()[0].1, 100.0);
}
