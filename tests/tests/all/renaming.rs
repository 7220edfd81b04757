//! A rename changes every use, and nothing else.

use ethogram_core::check::check;
use ethogram_core::file::{from_text, to_text};
use ethogram_core::names::rename;
use ethogram_core::project::{Behaviour, Graph, Id, Ids, ModelSource, Node, NodeKind, Project, Tree};
use ethogram_core::references::{Owner, Subject, use_present_names, uses};

const PROJECT: &str = r#"{"format": "ethogram-project", "version": 1, "main": "Guard",
  "model": {"own": {"name": "Game",
    "choices": [{"name": "Mood", "options": ["Calm", "Wary"]}, {"name": "Sea", "options": ["Calm"]}],
    "sensors": [{"name": "power", "type": "number"}, {"name": "mood", "type": {"choice": "Mood"}},
                {"name": "sea", "type": {"choice": "Sea"}}],
    "actions": [{"name": "say", "parameters": [{"name": "how", "type": {"choice": "Mood"}, "default": "Calm"}]}],
    "events": [{"name": "noise", "fields": [{"name": "level", "type": "number", "default": "1"}]}, {"name": "noise.far"}]}},
  "variables": [{"name": "fear", "type": "number", "rate": "power / 2"}],
  "behaviours": [
    {"id": "guard", "name": "Guard", "is": {"machine": {"top": ["idle", "act"], "states": [
      {"id": "idle", "name": "Idle", "entry": [{"set": {"variable": "fear", "value": "noise.level"}}], "transitions": [
        {"id": "t1", "on": {"events": ["noise", "done.state.Act"]}, "when": "( power+1 )>2 and not in_state(Act)", "to": ["act"]}]},
      {"id": "end", "name": "End", "is": "final"},
      {"id": "act", "name": "Act", "children": ["end"], "body": {"is": {"call": {"name": "Talk", "with": {"power": "power"}}}}}]}}},
    {"id": "talk", "name": "Talk", "parameters": [{"name": "power", "type": "number"}], "is": {"tree": {"root": "g", "nodes": [
      {"id": "c", "is": {"condition": "power > fear and mood = Calm and sea = Calm"}},
      {"id": "a", "is": {"action": {"name": "say", "with": {"how": "Calm"}}}},
      {"id": "g", "name": "Chat", "is": {"goal": {"when": "c", "do": "a", "only_while": "time_in(Chat) < 3"}}}]}}}],
  "bindings": {"sensors": {"power": "3"}}
}"#;

fn id(text: &str) -> Id {
    Id::parse(text).unwrap()
}

fn errors(project: &Project) -> Vec<String> {
    let findings = check(project).into_iter().filter(|finding| finding.is_error() || finding.code == "former-name");
    findings.map(|finding| finding.to_string()).collect()
}

#[test]
fn a_rename_changes_the_right_uses_and_nothing_else() {
    let own = |text: &str| text.to_owned();
    let parameter = |of, name| Subject::Parameter { of, name: own(name) };
    let cases: [(Subject, &[&str]); 12] = [
        (
            Subject::Sensor(own("power")),
            &["( `N 1`+1 )>2", "`N 1` / 2", r#"{"power": "`N 1`"}"#, "power > fear", r#""N 1": "3""#],
        ),
        (parameter(Owner::Behaviour(id("talk")), "power"), &[r#"{"N 1": "power"}"#, "`N 1` > fear", "( power+1 )"]),
        (Subject::Action(own("say")), &[r#"{"action": {"name": "N 1""#, r#""formerly": ["say"]"#]),
        (parameter(Owner::Action(own("say")), "how"), &[r#"{"N 1": "Calm"}"#]),
        (Subject::Event(own("noise")), &[r#"["N 1", "done"#, "`N 1`.level", r#""name": "N 1.far""#]),
        (parameter(Owner::Event(own("noise")), "level"), &["noise.`N 1`"]),
        (Subject::Choice(own("Mood")), &[r#"{"choice": "N 1"}"#]),
        (
            Subject::Option { choice: own("Mood"), name: own("Calm") },
            &["mood = `N 1` and sea = Calm", r#""default": "`N 1`""#],
        ),
        (Subject::Variable { behaviour: None, name: own("fear") }, &[r#""variable": "N 1""#, "power > `N 1`"]),
        (Subject::Behaviour(id("guard")), &[r#""main": "N 1""#]),
        (Subject::Part { behaviour: id("guard"), id: id("act") }, &["done.state.N 1", "in_state(`N 1`)"]),
        (Subject::Part { behaviour: id("talk"), id: id("g") }, &["time_in(`N 1`) < 3"]),
    ];
    for (subject, expected) in cases {
        let mut project = from_text(PROJECT).unwrap();
        rename(&mut project, &subject, " N 1 ").unwrap();
        let text = to_text(&project);
        expected.iter().for_each(|part| assert!(text.contains(part), "{subject:?}: no {part} in {text}"));
        assert_eq!(errors(&project), [""; 0], "{subject:?}");
    }
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let original = from_text(PROJECT).unwrap();
    for (subject, name, expected) in [
        (Subject::Sensor("power".into()), "mood", "is taken"),
        (Subject::Sensor("power".into()), " ", "needs a name"),
        (Subject::Sensor("power".into()), "fear", "would be mistaken"),
        (Subject::Variable { behaviour: None, name: "fear".into() }, "power", "would be mistaken"),
        (Subject::Part { behaviour: id("guard"), id: id("act") }, "Idle", "is taken"),
        (Subject::Event("noise.far".into()), "echo", "begins with “noise.”"),
        (Subject::Sensor("gone".into()), "x", "no longer there"),
    ] {
        let mut project = original.clone();
        let refusal = rename(&mut project, &subject, name).unwrap_err();
        assert!(refusal.0.contains(expected), "{refusal}");
        assert_eq!(project, original);
    }
}

#[test]
fn a_former_name_from_a_merge_resolves_and_can_be_fixed() {
    let mut project = from_text(PROJECT).unwrap();
    let before = project.behaviours[0].clone();
    rename(&mut project, &Subject::Sensor("power".into()), "energy").unwrap();
    rename(&mut project, &Subject::Behaviour(id("talk")), "Speak").unwrap();
    let renamed = project.clone();
    project.behaviours[0] = before;
    assert!(check(&project).iter().all(|finding| !finding.is_error()));
    assert_eq!(errors(&project).len(), 3);
    use_present_names(&mut project);
    assert_eq!(project, renamed);
}

#[test]
fn uses_are_found_even_after_a_mistake_in_their_expression() {
    let project = from_text(&PROJECT.replace("( power+1 )>2", "missing and heard(noise) and power > 1")).unwrap();
    let sites = uses(&project, &Subject::Sensor("power".into()));
    let places = Vec::from_iter(sites.iter().map(|site| (site.part, site.variable.as_deref())));
    assert_eq!(places, [(None, Some("fear")), (Some(id("act")), None), (Some(id("t1")), None), (None, None)]);
}

#[test]
fn a_character_is_renamed_in_expressions_and_scenarios() {
    let (mut project, mut tree) = (Project::new(ModelSource::Arena), Tree::default());
    tree.root = Some(tree.insert(Node::new(id("c"), "", NodeKind::Condition("sees(Food)".into()))));
    project.behaviours.push(Behaviour::new(id("eat"), "Eat", Graph::Tree(tree)));
    project.furnish(&mut Ids::seeded(1));
    let food = Subject::Character(project.characters[1].id);
    rename(&mut project, &food, "Apple").unwrap();
    rename(&mut project, &Subject::Behaviour(id("eat")), "Graze").unwrap();
    let text = to_text(&project);
    assert!(text.contains("sees(Apple)") && text.contains(r#""behaviour": "Graze""#));
    assert_eq!(text.matches("Food").count(), 1, "only as the former name");
    assert_eq!(uses(&project, &food).len(), 2);
    project.scenarios[0].things[1].character = "Food".into();
    assert_eq!(errors(&project), ["“Food” has been renamed “Apple”. Use the new name."]);
    assert!(rename(&mut project, &Subject::Sensor("sees".into()), "spots").unwrap_err().0.contains("arena"));
}

const TESTED: &str = r#"{"format": "ethogram-project", "version": 1,
  "model": {"own": {"name": "Game", "choices": [{"name": "Mood", "options": ["Calm", "Wary"]}],
    "sensors": [{"name": "feels", "type": {"choice": "Mood"}, "parameters": [{"name": "when", "type": {"choice": "Mood"}}]}],
    "events": [{"name": "noise", "fields": [{"name": "how", "type": {"choice": "Mood"}, "default": "Calm"}]}]}},
  "variables": [{"name": "score", "type": "whole"}, {"name": "last", "type": {"choice": "Mood"}}],
  "behaviours": [{"id": "guard", "name": "Guard", "is": {"machine": {"top": ["idle"], "states": [
    {"id": "idle", "name": "Idle", "transitions": [{"id": "t", "on": {"events": ["noise"]},
      "when": "noise.how = Wary and feels(Wary) = Wary and last = Wary", "steps": [{"set": {"variable": "score", "value": "1"}}]}]}]}}}],
  "tests": [{"id": "test", "name": "Scores", "in": {"bench": "guard"}, "seconds": 1, "seeds": [1, 1],
    "script": [{"after": 1, "give": {"sensor": ["feels(\"Wary\")", "Wary"]}}, {"after": 1, "give": {"sensor": ["feels(Wary)", "Wary"]}},
      {"after": 1, "give": {"variable": ["last", "Wary"]}},
      {"after": 2, "give": {"event": {"name": "noise", "fields": {"how": "Wary"}}}}],
    "expect": [{"that": {"at_least": {"measure": "score", "bound": 1}}}]}]
}"#;

fn complaints(project: &Project) -> Vec<String> {
    ethogram_core::testing::run(&std::sync::Arc::new(project.clone()), &project.tests[0]).complaints()
}

#[test]
fn a_test_follows_each_rename_and_outlives_one_that_a_merge_hid_from_it() {
    let (original, own) = (from_text(TESTED).unwrap(), |text: &str| text.to_owned());
    let variable = |name| Subject::Variable { behaviour: None, name: own(name) };
    let field = Subject::Parameter { of: Owner::Event(own("noise")), name: own("how") };
    let option = Subject::Option { choice: own("Mood"), name: own("Wary") };
    let (sensor, event) = (Subject::Sensor(own("feels")), Subject::Event(own("noise")));
    for subject in [sensor, event, option, variable("score"), variable("last"), field] {
        let mut project = original.clone();
        rename(&mut project, &subject, "N (1)").unwrap();
        assert_eq!((errors(&project), complaints(&project)), Default::default(), "{subject:?}");
        if !matches!(subject, Subject::Parameter { .. }) {
            let renamed = std::mem::replace(&mut project.tests, original.tests.clone());
            assert_eq!((errors(&project).len(), complaints(&project)), (1, Vec::new()), "{subject:?}");
            use_present_names(&mut project);
            assert_eq!(project.tests, renamed);
        }
    }
}

#[test]
fn a_test_follows_a_property_and_a_measure_of_the_arena() {
    use ethogram_core::names::stage::{Part, rename};
    let mut project = from_text(
        r#"{"format": "ethogram-project", "version": 1, "model": "arena",
        "behaviours": [{"id": "b", "name": "Rest", "is": {"tree": {"root": "n", "nodes": [{"id": "n", "is": {"condition": "yes"}}]}}}],
        "characters": [{"id": "c", "name": "Cow", "behaviour": "Rest", "properties": [{"name": "milk", "initial": 0, "range": [0, 9]}]}],
        "scenarios": [{"id": "s", "name": "Yard", "map": ["..."], "things": [{"id": "p", "character": "Cow", "at": [1, 0]}],
          "measures": [{"name": "cows", "value": "1"}]}],
        "tests": [{"id": "t", "name": "Fills", "in": {"scenario": "s"}, "seconds": 1, "seeds": [1, 1],
          "script": [{"after": 1, "thing": 1, "give": {"property": ["milk", 5]}}],
          "expect": [{"that": {"at_least": {"measure": "cows", "bound": 1}}},
            {"that": {"within": {"seconds": 1, "fact": {"holds": "milk = 5 and cows = 1"}}}}]}]}"#,
    )
    .unwrap();
    assert_eq!(complaints(&project), [""; 0]);
    rename(&mut project, id("c"), Part::Property(0), "cream").unwrap();
    rename(&mut project, id("s"), Part::Measure(0), "herd").unwrap();
    assert_eq!((errors(&project), complaints(&project)), Default::default());
    assert_eq!(to_text(&project).matches("milk").count(), 1, "only as the former name");
}

#[test]
fn a_property_a_zone_and_a_measure_of_one_name_are_told_apart() {
    use ethogram_core::names::stage::{Part, rename, uses};
    let mut project = from_text(
        r#"{"format": "ethogram-project", "version": 2, "model": "arena",
        "behaviours": [{"id": "b", "name": "Graze", "is": {"tree": {"root": "n", "nodes": [{"id": "n", "is": {"condition": "hay_of(myself) > 1"}}]}}}],
        "characters": [{"id": "c", "name": "Cow", "properties": [{"name": "hay", "initial": 0, "range": [0, 9]}]}],
        "scenarios": [{"id": "s", "name": "Yard", "map": ["..."], "zones": [{"name": "hay", "from": [0, 0], "to": [1, 0]}],
            "rules": [{"who": "Cow", "on": {"enters": "hay"}, "then": [{"add": {"measure": "meals", "amount": "(meals+1)*2"}}]}],
            "measures": [{"name": "meals"}]},
          {"id": "f", "name": "Field", "map": ["..."], "measures": [{"name": "meals"}, {"name": "twice", "value": "meals*2"}]}],
        "tests": [{"id": "t", "name": "Eats", "in": {"scenario": "s"}, "seconds": 1, "seeds": [1, 1],
          "expect": [{"that": {"always": {"holds": "meals<9"}}}]}]}"#,
    )
    .unwrap();
    let places = |owner, part| Vec::from_iter(uses(&project, id(owner), part).iter().filter_map(|site| site.part));
    assert_eq!(places("c", Part::Property(0)), [id("n")]);
    assert_eq!(places("s", Part::Zone(0)), [id("s")]);
    assert_eq!(places("s", Part::Measure(0)), [id("s"), id("t")]);

    rename(&mut project, id("s"), Part::Measure(0), "big meals").unwrap();
    let text = to_text(&project);
    for kept_as_typed in ["(`big meals`+1)*2", "`big meals`<9", r#""measure": "big meals""#, "\"meals*2\""] {
        assert!(text.contains(kept_as_typed), "{kept_as_typed}");
    }
}
