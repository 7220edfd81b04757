//! Renaming, deleting, checking and reusing variants.

use ethogram_core::library::{Insertion, extract};
use ethogram_core::names::rename;
use ethogram_core::project::{Given, Ids, Intervention, ModelSource, Project, Test, Venue};
use ethogram_core::references::{Owner, Subject, uses};
use ethogram_core::{check, tuning};
use ethogram_tests::draw::id;

use super::{CAPTAIN, barracks, errors, read, run_for};

fn elite(project: &Project) -> Subject {
    Subject::Variant { behaviour: project.behaviours[0].id, id: id("Elite") }
}

#[test]
fn every_use_follows_a_rename() {
    let mut project = barracks();
    let watch = project.behaviours[0].id;
    project.scenarios[0].things[0].variant = Some("Elite".into());
    project.scenarios[0].things[1].arguments.insert("pace".into(), "7".into());
    let given = [Given::Variant("Elite".into()), Given::ResetParameter("pace".into())];
    let script = given.map(|give| Intervention { after: 0, thing: 0, give }).into();
    let venue = Venue::Bench(watch);
    project.tests.push(Test {
        id: id("test"),
        name: "Test".into(),
        venue,
        seconds: 1.0,
        seeds: (1, 1),
        script,
        expect: Vec::new(),
    });
    let places = Vec::from_iter(uses(&project, &elite(&project)).iter().map(|site| site.place(&project)));
    assert_eq!(places, ["Watch › Boss", "Captain", "Yard", "Test"]);

    let variant = elite(&project);
    assert!(rename(&mut project, &variant, "Boss").is_err() && rename(&mut project, &variant, "default").is_err());
    rename(&mut project, &variant, "Veteran").unwrap();
    rename(&mut project, &Subject::Parameter { of: Owner::Behaviour(watch), name: "pace".into() }, "stride").unwrap();
    rename(&mut project, &Subject::Character(id("Guard")), "Soldier").unwrap();
    let text = ethogram_core::file::to_text(&project).replace("\"id\": \"", "");
    for former in ["\"Elite\"", "\"pace\"", "\"Guard\""] {
        assert_eq!(text.matches(former).count(), 1, "{former} is left only as a former name");
    }
    assert_eq!(check(&project), []);
    assert_eq!(read(&run_for(&project, 1), CAPTAIN, "total"), 7.0);
}

#[test]
fn what_is_wrong_with_a_variant_is_found() {
    let found = |change: fn(&mut Project)| {
        let mut project = barracks();
        change(&mut project);
        errors(&project)
    };
    assert_eq!(
        found(|project| _ = project.behaviours[0].variants.remove(0)),
        ["“Boss” extends “Elite”, which does not exist.", "There is no variant of “Watch” called “Elite”."]
    );
    assert_eq!(
        found(|project| project.behaviours[0].variants[0].extends = Some("Boss".into()))[0],
        "“Elite” extends “Boss”, which leads back to it."
    );
    assert_eq!(
        found(|project| project.scenarios[0].things[0].variant = Some("Bos".into())),
        ["For “Guard” at column 3, row 3: There is no variant of “Watch” called “Bos”."]
    );
    let wrong_type = found(|project| _ = project.behaviours[0].variants[0].values.insert("pace".into(), "true".into()));
    assert!(wrong_type[0].starts_with("In the pace of “Elite”: "), "{wrong_type:?}");
}

#[test]
fn a_parameter_is_deleted_with_the_values_that_it_was_given() {
    let mut project = barracks();
    let watch = project.behaviours[0].id;
    project.scenarios[0].things[1].arguments.insert("nerve".into(), "7".into());
    tuning::delete_parameter(&mut project, watch, "nerve");
    assert_eq!(project.behaviours[0].parameters.len(), 1);
    assert_eq!(check(&project), []);
}

#[test]
fn a_case_brings_its_variants_and_the_parents_of_its_kinds() {
    let mut source = barracks();
    source.scenarios[0].things.remove(0);
    let case = extract(&source, source.behaviours[0].id, true).unwrap();
    let mut own_captain = Project::new(ModelSource::Arena);
    own_captain.characters.push(ethogram_core::project::Character::new(id("own"), "Captain"));

    for mut project in [Project::new(ModelSource::Arena), own_captain] {
        let plan = Insertion { with_scenario: Some(true), ..Insertion::new(&case, &project) };
        plan.insert(&case, &mut project, &mut Ids::seeded(3)).unwrap();
        assert_eq!(errors(&project), [""; 0]);
        assert_eq!(read(&run_for(&project, 1), ethogram_runtime::Thing(1), "total"), 2.0);
    }
}
