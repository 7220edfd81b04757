//! Warnings that a project's own list keeps silent: as version 1 stored them, and through rewording and renaming.

use std::path::Path;

use ethogram_core::lint::{drop_silenced, silence};
use ethogram_core::names::{self, stage};
use ethogram_core::project::{FindingKey, Id, Topic};
use ethogram_core::references::{Owner, Subject};
use ethogram_core::{Finding, Project, check, file};

use crate::formats::fixture;

fn load(name: &str) -> Project {
    file::load(&fixture(&format!("{name}.ethogram.json"))).unwrap()
}

fn id(text: &str) -> Id {
    Id::parse(text).unwrap()
}

fn with_none_listed(project: &Project) -> Vec<Finding> {
    check(&Project { silenced: Vec::new(), ..project.clone() })
}

fn with_all_silenced(name: &str) -> Project {
    let mut project = Project { silenced: Vec::new(), ..load(name) };
    check(&project).iter().for_each(|finding| silence(&mut project, finding));
    assert_eq!(check(&project), []);
    project
}

#[test]
fn what_the_release_kept_silent_is_silent_and_nothing_else_is() {
    for name in ["yard", "keep"] {
        let project = load(&format!("silenced/{name}"));
        let shown_as = format!("{name}.ethogram.json");
        // The release did not yet warn of what a scenario lacks, or of a group that cannot end.
        let findings =
            check(&project).into_iter().filter(|finding| finding.lack.is_none() && finding.code != "endless-group");
        let lines = Vec::from_iter(findings.map(|finding| finding.line(Path::new(&shown_as), &project)));
        let printed = file::read_text(&fixture(&format!("silenced/{name}.txt"))).unwrap();
        assert_eq!(lines, Vec::from_iter(printed.lines().filter(|line| line.contains("warning["))));

        let saved_again = file::from_text(&file::to_text(&project)).unwrap();
        assert_eq!(saved_again.silenced, project.silenced);
    }
}

#[test]
fn a_lack_that_version_1_knew_by_its_names_is_silent() {
    let project = load("silenced/yard");
    let shown = check(&project);
    let hidden = with_none_listed(&project).into_iter().filter(|finding| !shown.contains(finding));
    let lacks = Vec::from_iter(hidden.filter_map(|it| Some(format!("{} {}", it.code, it.lack?.names().join(", ")))));
    let expected = [
        "no-route Guard",
        "no-route “Big” Joe, Wall",
        "no-zone Guard, Well",
        "never-placed Guard, Food",
        "no-room Ant, Well",
        "team-full Ant",
        "team-full Hive",
        "unknown-event knock",
    ];
    assert_eq!(lacks, expected);
}

#[test]
fn a_reworded_message_changes_nothing_that_is_silenced() {
    let curfew = FindingKey { code: "never-sent".into(), at: None, about: vec![Topic::Event("curfew".into())] };
    assert_eq!(load("version-1/castle").silenced, [curfew]);

    for name in ["version-1/castle", "silenced/yard", "silenced/keep"] {
        let project = load(name);
        let expected = Vec::from_iter(check(&project).iter().map(Finding::key));
        let mut findings = with_none_listed(&project);
        assert!(findings.len() > expected.len() && !expected.is_empty());
        for finding in &mut findings {
            finding.message = "Quite other words, which quote “curfew”.".into();
            finding.remedy.clear();
        }
        drop_silenced(&project, &mut findings);
        assert_eq!(Vec::from_iter(findings.iter().map(Finding::key)), expected, "{name}");
    }
}

#[test]
fn a_warning_stays_silent_when_what_it_is_about_is_renamed() {
    let mut yard = with_all_silenced("silenced/yard");
    let subjects = [
        Subject::Event("ping".into()),
        Subject::Event("bell".into()),
        Subject::Character(id("guard")),
        Subject::Character(id("food")),
        Subject::Character(id("ant")),
        Subject::Behaviour(id("walker")),
    ];
    for (subject, number) in subjects.iter().zip(1..) {
        names::rename(&mut yard, subject, &format!("Name{number}")).unwrap();
        assert_eq!(check(&yard), [], "{subject:?}");
    }
    let parts = [("food", stage::Part::Property(0)), ("farm", stage::Part::Zone(0)), ("farm", stage::Part::Route(0))];
    for ((owner, part), number) in parts.into_iter().zip(1..) {
        stage::rename(&mut yard, id(owner), part, &format!("other{number}")).unwrap();
        assert_eq!(check(&yard), [], "{part:?}");
    }

    let mut keep = with_all_silenced("silenced/keep");
    let subjects = [
        Subject::Parameter { of: Owner::Action("sing_song".into()), name: "mood".into() },
        Subject::Action("sing_song".into()),
        Subject::Parameter { of: Owner::Behaviour(id("base")), name: "temper".into() },
        Subject::Part { behaviour: id("base"), id: id("idle") },
        Subject::Behaviour(id("chore")),
    ];
    for (subject, number) in subjects.iter().zip(1..) {
        names::rename(&mut keep, subject, &format!("name{number}")).unwrap();
        assert_eq!(check(&keep), [], "{subject:?}");
    }
}

#[test]
fn a_mistake_in_a_list_of_version_1_is_told_with_its_place() {
    let text = r#"{"format": "ethogram-project", "version": 1, "model": "arena",
"silenced": [{"code": "never-sent", "abut": ["curfew"]}]}"#;
    let error = file::from_text(text).unwrap_err();
    assert_eq!(error.to_string(), "Line 2, column 37: The key “abut” is not known here. Did you mean “about”?");
}
