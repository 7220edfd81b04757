//! The checker, renaming, copying, pictures and "Why?" on drives.

use std::sync::Arc;

use ethogram_core::edit::Clip;
use ethogram_core::project::*;
use ethogram_core::recording::drives::Arbitration;
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_core::references::Subject;
use ethogram_core::{check, compile, layout, names, references, why};
use ethogram_runtime::Program;

use super::*;

fn id(text: &str) -> Id {
    Id::parse(text).unwrap()
}

fn codes(behaviours: Vec<Behaviour>) -> Vec<&'static str> {
    check(&project(behaviours)).iter().map(|finding| finding.code).collect()
}

#[test]
fn the_checker_names_each_mistake_once() {
    let delegate = |to: &str| json!({ "do": { "delegate": to } });
    let go = || drive("Go", "a", &[act("walk")]);
    let each = json!({ "for_each": { "name": "foe", "among": "enemies" } });
    let rules = json!([{ "name": "P", "success": "done", "rules": [act("walk"), act("run")] }]);
    for (set, wanted) in [
        (json!({ "drives": [go()] }), ""),
        (json!({ "drives": [with(drive("Go", "oops", &[act("walk")]), each.clone())] }), "unknown-name"),
        (json!({ "drives": [drive("Go", "", &[act("walk")])] }), "missing-part"),
        (json!({ "drives": [{ "name": "Go", "urgency": "a" }] }), "no-plan"),
        (json!({ "drives": [drive("Go", "0.5", &[act("walk")])] }), "never-activated"),
        (json!({ "drives": [drive("Go", "a", &[delegate("Go")])] }), "recursion"),
        (json!({ "drives": [drive("Go", "a", &[delegate("Gone")])] }), "broken-link"),
        (json!({ "drives": [with(go(), each), drive("Ask", "a", &[delegate("Go")])] }), "misplaced"),
        (json!({ "drives": [with(go(), json!({ "threshold": 2 }))] }), "bad-range"),
        (json!({ "drives": [with(go(), json!({ "curve": { "from": 1 } }))] }), "bad-range"),
        (
            json!({ "drives": [with(go(), json!({ "needs": [with(legs(), json!({ "amount": "2" }))] }))] }),
            "need-too-large",
        ),
        (json!({ "drives": [go()], "programs": rules }), "unused-program shadowed-rule"),
        (json!({ "drives": [go()], "extends": "Main" }), "recursion"),
        (json!({ "drives": [go()], "extends": "Nobody" }), "unknown-name"),
    ] {
        assert_eq!(codes(vec![drives("Main", set.clone())]).join(" "), wanted, "{set}");
    }
}

fn family() -> Project {
    let need = json!([{ "id": "need", "resource": "Tools", "name": "tool", "ranges": [{ "value": "range_of(it)", "most": "reach" }] }]);
    let work = drive("Work", "a", &[with(needing(need, "use", "tool"), json!({ "when": "is_carried(tool)" }))]);
    let mut human =
        drives("Human", json!({ "resources": [{ "name": "Tools", "among": "weapons" }], "drives": [work] }));
    human.variables.push(Variable { rate: "1".into(), ..ethogram_tests::draw::variable("reach", Type::Number) });
    project(vec![
        drives("Guard", json!({ "extends": "Human", "drives": [drive("Fight", "reach", &[act("shoot")])] })),
        human,
    ])
}

#[test]
fn renaming_follows_into_needs_heirs_and_resource_variables() {
    let (mut project, human) = (family(), id("Human"));
    let reach = Subject::Variable { behaviour: Some(human), name: "reach".into() };
    assert_eq!(references::uses(&project, &reach).len(), 2);
    let variable = Subject::Part { behaviour: human, id: id("need") };
    for (subject, to) in [
        (&reach, "span"),
        (&variable, "gear"),
        (&Subject::Sensor("range_of".into()), "gap"),
        (&Subject::Behaviour(human), "Person"),
    ] {
        names::rename(&mut project, subject, to).unwrap();
    }
    assert_eq!(check(&project), []);
    let text = serde_json::to_string(&project.behaviours).unwrap();
    assert!(
        ["is_carried(gear)", "gap(it)", r#""urgency":"span""#, r#""extends":"Person""#]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    assert!(names::rename(&mut project, &Subject::Part { behaviour: id("Guard"), id: id("Work") }, "Toil").is_err());
}

#[test]
fn a_pasted_drive_brings_its_resource_or_uses_the_one_that_is_there() {
    let mut project = family();
    let clip = Clip::from_text(&Clip::of(&project, &project.behaviours[1], &[id("Work")]).unwrap().to_text()).unwrap();
    project.behaviours.push(drives("Empty", json!({})));
    let ids = &mut Ids::seeded(1);
    for place in [1, 2] {
        let target = project.behaviours[place].id;
        clip.bring_along(&mut project, target, ids);
        clip.paste(&mut project.behaviours[place], ids, None, layout::pos2(0.0, 0.0)).unwrap();
    }
    let cards =
        |place: usize| Vec::from_iter(project.behaviours[place].drives().unwrap().cards().map(|card| card.1.as_str()));
    assert_eq!((cards(1), cards(2)), (vec!["Work", "Work 2", "Tools"], vec!["Work", "Tools"]));
    assert_eq!(check(&project), []);
    assert!(
        clip.paste(
            &mut ethogram_tests::draw::tree("Tree", ethogram_tests::draw::action("walk")),
            ids,
            None,
            layout::pos2(0.0, 0.0)
        )
        .is_err()
    );
}

#[test]
fn a_picture_shows_what_is_inherited() {
    let project = family();
    let svg = ethogram_codegen::to_svg(&project, &project.behaviours[0], None);
    roxmltree::Document::parse(&svg).unwrap();
    assert!(
        ["Fight", "Work", "inherited from Human", "Tools", "Hands"]
            .iter()
            .all(|text| svg.contains(&format!(">{text}<")))
    );
}

#[test]
fn an_export_whose_drives_are_misshapen_is_refused() {
    let text = ethogram_codegen::to_json(&compile(&family(), None).unwrap());
    let mut json: Json = serde_json::from_str(&text).unwrap();
    let nodes = &mut json["behaviours"][0]["nodes"];
    nodes[0]["is"]["task"]["role"] = nodes[2]["is"]["task"]["role"].clone();
    assert!(Program::from_json(&json.to_string()).unwrap_err().to_string().contains("cannot be run"));
}

#[test]
fn why_says_who_waits_for_whom_at_any_tick() {
    let set = json!({ "drives": [drive("Stroll", "0.6", &[act("walk")]), drive("Flee", "a", &[act("run")]), drive("Chat", "0.55", &[act("talk")])] });
    let edition = Edition::new(&Arc::new(project(vec![drives("Main", set)])), Venue::Bench(id("Main"))).unwrap();
    let mut recording = Recording::new(edition, 0, Vec::new());
    for a in [0.25, 0.9] {
        recording.give(ON_BENCH, Given::Sensor("a".into(), a.into())).unwrap();
        (0..5).for_each(|_| assert!(recording.advance()));
    }
    let journal = recording.journal();
    let ask = |tick, drive| why::ask(journal, ON_BENCH, tick, id("Main"), id(drive)).unwrap().text();
    assert_eq!(ask(3, "Flee"), "“Flee” has urgency 0.25, which is not above its threshold of 0.5: a was 0.25.");
    assert_eq!(
        ask(8, "Stroll"),
        "“Stroll” has urgency 0.60, above its threshold of 0.5. It waits for Legs, held by “Flee”, which has urgency 0.90."
    );
    assert!(
        ask(8, "Flee").contains("It holds Legs") && ask(8, "Flee").ends_with("since tick 6."),
        "{}",
        ask(8, "Flee")
    );
    let look = journal.look(ON_BENCH, 8).unwrap();
    assert_eq!(look.turn.doing_name().unwrap(), "Flee + Chat");
    let report = Arbitration::find(look, id("Main")).unwrap();
    assert_eq!(report.status(report.of_drive(id("Stroll"))[0]), "waits for Legs, held by Flee");
}
