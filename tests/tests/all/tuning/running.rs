//! Variants in the arena and on the bench, and tuning them during a run.

use std::sync::Arc;

use ethogram_core::project::stage::{Effect, Occasion, Rule};
use ethogram_core::project::{Given, Venue, offer};
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_runtime::Thing;

use super::{CAPTAIN, GUARD, advance, barracks, edition, read, run_for};

#[test]
fn a_placed_one_overrides_its_characters_variant_and_that_variants_values() {
    let values = |variant: Option<&str>, pace: Option<&str>| {
        let mut project = barracks();
        let captain = &mut project.scenarios[0].things[1];
        captain.variant = variant.map(str::to_owned);
        captain.arguments.extend(pace.map(|pace| ("pace".to_owned(), pace.into())));
        let run = run_for(&project, 1);
        assert_eq!(read(&run, GUARD, "total"), 1.0);
        [read(&run, CAPTAIN, "total"), read(&run, CAPTAIN, "nerve")]
    };
    assert_eq!(values(None, None), [2.0, 10.0]);
    assert_eq!(values(Some("Boss"), None), [2.0, 99.0]);
    assert_eq!(values(Some(""), None), [1.0, 10.0]);
    assert_eq!(values(Some("Boss"), Some("8")), [8.0, 99.0]);
}

#[test]
fn a_spawned_one_has_its_characters_variant() {
    let mut project = barracks();
    let spawn = Effect::Spawn { character: "Captain".into(), count: "1".into(), zone: offer::ANYWHERE.into() };
    project.scenarios[0].rules.push(Rule::new("", Occasion::Start, vec![spawn]));
    assert_eq!(read(&run_for(&project, 3), Thing(3), "total"), 6.0);
}

#[test]
fn each_kind_of_tuning_reaches_a_run_at_once() {
    let mut project = barracks();
    let mut run = run_for(&project, 10);
    let mut paces_after = |project: &_| {
        assert!(run.edit(edition(project)), "the run carries on");
        assert_eq!(run.tick(), 10);
        [GUARD, CAPTAIN].map(|thing| read(&run, thing, "pace"))
    };
    project.behaviours[0].parameters[0].default = "4".into();
    assert_eq!(paces_after(&project), [4.0, 2.0]);
    project.behaviours[0].variants[0].values.insert("pace".into(), "5".into());
    assert_eq!(paces_after(&project), [4.0, 5.0]);
    project.characters[0].variant = Some("Boss".into());
    assert_eq!(paces_after(&project), [5.0, 5.0]);
    project.scenarios[0].things[1].variant = Some(String::new());
    assert_eq!(paces_after(&project), [5.0, 4.0]);
    project.scenarios[0].things[1].arguments.insert("pace".into(), "9".into());
    assert_eq!(paces_after(&project), [5.0, 9.0]);
}

#[test]
fn tuning_and_values_set_by_hand_outlast_a_rewind_and_a_saved_run() {
    let mut project = barracks();
    let mut run = run_for(&project, 10);
    run.give(GUARD, Given::Variable("pace".into(), 100.into())).unwrap();
    run.give(CAPTAIN, Given::Variable("total".into(), 0.into())).unwrap();
    advance(&mut run, 110);
    project.behaviours[0].parameters[0].default = "4".into();
    project.behaviours[0].variants[0].values.insert("pace".into(), "5".into());
    assert!(run.edit(edition(&project)));
    advance(&mut run, 10);
    assert!(run.now().is_set_by_hand(GUARD, "pace"));
    run.give(GUARD, Given::ResetParameter("pace".into())).unwrap();
    advance(&mut run, 10);

    let totals_at = |run: &mut Recording, tick| {
        run.seek(tick);
        [GUARD, CAPTAIN].map(|thing| read(run, thing, "total"))
    };
    let mut opened = Recording::from_bytes(&run.to_bytes().unwrap()).unwrap().rerun().unwrap();
    for run in [&mut run, &mut opened] {
        assert_eq!(totals_at(run, 5), [5.0, 10.0]);
        assert_eq!(totals_at(run, 120), [11_010.0, 220.0]);
        assert_eq!(totals_at(run, 140), [12_050.0, 320.0]);
    }
}

#[test]
fn a_reset_goes_back_to_a_placed_ones_own_value_until_that_is_removed() {
    let mut project = barracks();
    project.scenarios[0].things[1].arguments.insert("pace".into(), "9".into());
    let mut run = run_for(&project, 1);
    assert!(!run.now().is_set_by_hand(CAPTAIN, "pace"));
    run.give(CAPTAIN, Given::Variable("pace".into(), 3.into())).unwrap();
    run.give(CAPTAIN, Given::ResetParameter("pace".into())).unwrap();
    assert_eq!(read(&run, CAPTAIN, "pace"), 9.0);

    advance(&mut run, 1);
    project.scenarios[0].things[1].arguments.clear();
    assert!(run.edit(edition(&project)));
    assert_eq!(read(&run, CAPTAIN, "pace"), 2.0);
}

#[test]
fn the_bench_takes_a_variant_as_an_input_and_follows_its_values() {
    let mut project = barracks();
    let on_bench = |project: &ethogram_core::Project| {
        Edition::new(&Arc::new(project.clone()), Venue::Bench(project.behaviours[0].id)).unwrap()
    };
    let mut run = Recording::new(on_bench(&project), 0, Vec::new());
    assert_eq!(run.give(ON_BENCH, Given::Variant("Elit".into())), Err("There is no variant called “Elit”.".into()));
    run.give(ON_BENCH, Given::Variant("Boss".into())).unwrap();
    advance(&mut run, 2);
    project.behaviours[0].variants[0].values.insert("pace".into(), "5".into());
    assert!(run.edit(on_bench(&project)));
    advance(&mut run, 1);
    assert_eq!(read(&run, ON_BENCH, "total"), 9.0);
}
