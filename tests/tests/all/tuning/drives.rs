//! A drive's numbers as parameters.

use ethogram_core::names::rename;
use ethogram_core::project::{Amount, Behaviour};
use ethogram_core::references::{Owner, Subject};
use ethogram_tests::armoury::{self, Play, drive, drives, step, with};
use serde_json::json;

use super::{number, variant};

/// It runs while `a` is high enough, which for a jumpy one is sooner.
fn wary(settings: serde_json::Value) -> Behaviour {
    let flee = with(drive("Flee", "a", &[step("run", "nothing")]), settings);
    let mut wary = drives("Wary", json!({ "drives": [flee] }));
    wary.parameters = vec![number("nerve", "0.8")];
    wary.variants = vec![variant("Jumpy", None, &[("nerve", "0.2")])];
    wary
}

fn said(behaviours: Vec<Behaviour>, variant: &str) -> [String; 4] {
    let mut play = Play::of(behaviours);
    play.agent.switch_variant(variant).unwrap();
    [0.3, 0.9, 0.5, 0.05].map(|a| play.set("a", a).tick())
}

#[test]
fn a_threshold_and_the_end_of_a_curve_follow_a_variant() {
    for settings in [json!({ "threshold": "nerve" }), json!({ "curve": { "to": "nerve * 2" } })] {
        assert_eq!(said(vec![wary(settings.clone())], ""), ["", "start run", "stop run", ""]);
        assert_eq!(said(vec![wary(settings)], "Jumpy"), ["start run", "", "", "stop run"]);
    }
}

#[test]
fn a_drive_never_needs_more_to_stay_active_than_to_become_so() {
    let settings = json!({ "threshold": "nerve", "stays_above": 0.6 });
    assert_eq!(said(vec![wary(settings)], "Jumpy"), ["start run", "", "", "stop run"]);
}

#[test]
fn a_variant_tunes_an_inherited_parameter_and_both_follow_its_rename() {
    let mut heir = drives("Heir", json!({ "extends": "Wary" }));
    heir.variants = vec![variant("Timid", None, &[("nerve", "0.1")])];
    let mut project = armoury::project(vec![heir, wary(json!({ "threshold": "nerve" }))]);
    let nerve = Subject::Parameter { of: Owner::Behaviour(project.behaviours[1].id), name: "nerve".into() };
    rename(&mut project, &nerve, "calm").unwrap();
    assert_eq!(project.behaviours[1].drives().unwrap().drives[0].threshold, Amount::Computed("calm".into()));
    assert_eq!(said(project.behaviours, "Timid"), ["start run", "", "", "stop run"]);
}
