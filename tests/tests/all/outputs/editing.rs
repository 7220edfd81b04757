//! Outputs through renames, refactoring, a library and onto cards.

use ethogram_core::library::Insertion;
use ethogram_core::names::rename;
use ethogram_core::refactor::{extract, inline};
use ethogram_core::references::{Owner, Subject, uses};
use ethogram_core::words;

use super::*;

#[test]
fn renaming_either_end_of_an_output_keeps_it_joined() {
    let mut project = shelter();
    let give = Given::Output { action: "find_cover".into(), name: "spot".into(), value: json!(7), once: false };
    project.tests.push(Test {
        id: id("test"),
        name: "Hides".into(),
        venue: Venue::Bench(project.behaviours[0].id),
        seconds: 1.0,
        seeds: (1, 1),
        script: vec![Intervention { after: 0, thing: 0, give }],
        expect: Vec::new(),
    });
    project.bindings.outputs.insert("find_cover".into(), [("spot".into(), "myself".into())].into());
    let local = |place: usize, name: &str| Subject::Variable {
        behaviour: Some(project.behaviours[place].id),
        name: name.into(),
    };
    let renames = [
        (local(0, "cover"), "hideout", 2),
        (local(1, "found"), "best", 2),
        (Subject::Parameter { of: Owner::Action("find_cover".into()), name: "spot".into() }, "a place", 3),
        (Subject::Action("find_cover".into()), "seek", 3),
    ];
    for (subject, name, places) in renames {
        assert_eq!(uses(&project, &subject).len(), places, "{subject:?}");
        rename(&mut project, &subject, name).unwrap();
        assert_eq!(check(&project), [], "{subject:?}");
    }
    let script = FINDS.replace("find_cover", "seek").replace("spot", "a place");
    assert_eq!(last_calls(&project, &script)[1], "start go_to(7,10.0)");
    assert_eq!(words::given(&project.tests[0].script[0].give), "Let seek give 7 as its a place");
    assert_eq!(project.bindings.outputs["seek"]["a place"].0, "myself");
}

#[test]
fn inlining_a_call_keeps_its_outputs() {
    for mut project in [shelter(), as_machines()] {
        let (hide, ask) = part(&project, "Ask");
        inline(&mut project, &mut Ids::seeded(1), hide, ask).unwrap();
        assert_eq!(last_calls(&project, FINDS), ["update find_cover", "start go_to(7,10.0)"]);
        assert!(project.behaviours[0].variables.iter().all(|variable| !variable.output));
    }
}

#[test]
fn a_behaviour_does_not_lose_its_output_to_what_is_extracted() {
    let mut project = shelter();
    let (scout, search) = part(&project, "Search");
    let refusal = extract(&mut project, &mut Ids::seeded(1), scout, &[search]).unwrap_err();
    assert!(refusal.0.contains("“Scout” gives it as an output"), "{}", refusal.0);
}

#[test]
fn a_library_case_takes_the_outputs_of_the_action_that_stands_in() {
    let mut theirs = model();
    theirs.actions[0].outputs[0].name = "where".into();
    let mut ours = project(theirs, Vec::new());
    let case = shelter();
    Insertion::new(&case, &ours).insert(&case, &mut ours, &mut Ids::seeded(1)).unwrap();
    assert_eq!(last_calls(&ours, &FINDS.replace("spot", "where"))[1], "start go_to(7,10.0)");
}

#[test]
fn a_card_says_where_outputs_go() {
    let project = shelter();
    let said = |name| {
        let (behaviour, part) = part(&project, name);
        words::outputs(project.behaviour(behaviour)?.part(part)?.invoked()?)
    };
    assert_eq!(said("Ask").unwrap(), "puts found into cover");
    assert_eq!(said("Search").unwrap(), "puts quality into safety and spot into found");
    assert_eq!(said("go_to"), None);
}
