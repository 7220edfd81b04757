//! Each error is attached to its node, and each mistake in an expression to its place.

use ethogram_core::orders::Orders;
use ethogram_core::project::*;
use ethogram_core::{Project, check, compile};
use ethogram_tests::draw::{Branch, *};

use crate::semantics::with;

/// The errors, as codes and places.
fn errors(project: &Project) -> Vec<(&'static str, String)> {
    let findings = check(project).into_iter().filter(|finding| finding.is_error());
    findings.map(|finding| (finding.code, finding.place(project))).collect()
}

fn in_tree(root: Branch) -> Vec<(&'static str, String)> {
    errors(&with(vec![tree("Main", root)]))
}

#[test]
fn a_mistake_in_an_expression_points_at_its_place() {
    for (test, code, part, words) in [
        ("a and powr > 3", "unknown-name", "powr", "Did you mean “power”?"),
        ("a and power", "wrong-type", "power", "Compare it with something."),
        ("sees(Sad)", "unknown-name", "Sad", "not an option of Mood"),
        ("not sees", "missing-part", "sees", "needs a value for who"),
        ("sees(``)", "missing-part", "``", "not chosen yet"),
        ("sees(Calm, 3)", "extra-argument", "3", "Remove “3”."),
        ("mood < Angry", "wrong-type", "mood < Angry", "only numbers"),
        ("noise.levl > 1", "unknown-name", "noise.levl", "Did you mean “level”?"),
        ("it = target", "misplaced", "it", "a count, a best or a query"),
        ("in_state(Home)", "misplaced", "in_state(Home)", "Only a state machine"),
        ("power > > 1", "syntax", ">", "A value is missing"),
    ] {
        let node = condition(test);
        let findings = compile(&with(vec![tree("Main", node.clone())]), None).unwrap_err();
        let (finding, (_, span)) = (&findings[0], findings[0].site.formula.clone().unwrap());
        assert_eq!(
            (findings.len(), finding.code, &test[span], finding.site.part),
            (1, code, part, Some(node.id())),
            "{test}"
        );
        assert!(finding.to_string().contains(words), "{test}: {finding}");
    }
}

#[test]
fn missing_and_unknown_parts_are_errors_on_their_nodes() {
    let lonely = Branch::leaf("Lonely", NodeKind::Not(None));
    let root =
        sequence(vec![action("fly"), action("go to"), lonely, set("n", "1.5").with(|node| node.name = "Count".into())]);
    let wanted =
        [("unknown-name", "fly"), ("missing-part", "go to"), ("missing-part", "Lonely"), ("wrong-type", "Count")];
    assert_eq!(in_tree(root), wanted.map(|(code, node)| (code, format!("Main › {node}"))));
}

#[test]
fn what_never_runs_is_no_error() {
    let mut project =
        with(vec![tree("Main", sequence(vec![action("walk"), action("fly").with(|node| node.disabled = true)]))]);
    project.behaviours[0].tree_mut().unwrap().insert(condition("nonsense >").0.remove(0));
    assert_eq!(errors(&project), []);
    assert!(check(&project).iter().any(|finding| finding.code == "syntax"));
    project.behaviours.push(tree("Uncalled", action("fly")));
    assert!(compile(&project, None).is_ok() && compile(&project, Some("Uncalled")).is_err());
}

#[test]
fn recursion_and_cycles_are_errors_where_they_close() {
    let project = with(vec![tree("A", call("B", &[])), machine("B", vec![state("Loop", vec![]).running("A")])]);
    assert_eq!(errors(&project), [("recursion", "A › B".into()), ("recursion", "B › Loop".into())]);

    let mut root = above(Branch::leaf("Back", NodeKind::Not(None)), NodeKind::Not);
    root.0[1].kind = NodeKind::Not(Some(root.id()));
    assert_eq!(in_tree(root), [("cycle", "Main › Back".into())]);

    let inner = state("Inner", vec![]).with(|state| state.children = vec![id("Outer")]);
    assert_eq!(errors(&with(vec![machine("M", vec![state("Outer", vec![inner])])])), [("cycle", "M › Inner".into())]);
}

#[test]
fn targets_must_lie_in_different_regions_and_steps_must_be_instant() {
    let walks = |state: &mut State| state.entry = vec![Step::Do(Invocation::new("walk", &[]))];
    let top = vec![state("A", vec![]).to("A B", on("alarm"), ""), state("B", vec![]).with(walks)];
    assert_eq!(
        errors(&with(vec![machine("M", top)])),
        [("bad-targets", "M › A → A, B".into()), ("misplaced", "M › B".into())]
    );
}

fn either(a: &str, b: &str) -> Branch {
    group(GroupOp::Or, Pace::InOrder, false, vec![condition(a), condition(b)])
}

#[test]
fn orders_fork_on_the_condition_side_and_bond_and_siblings() {
    let both =
        group(GroupOp::And, Pace::InOrder, false, vec![either("a", "b"), goal("Sub", condition("c"), action("d"))]);
    let behaviour = tree("Main", goal("Top", both, either("e", "f")));
    let (tree, orders) = (behaviour.tree().unwrap(), Orders::of(behaviour.tree().unwrap()));
    let named = |ids: Vec<Id>| ids.iter().map(|id| tree.nodes[id].name.as_str()).collect::<Vec<_>>().join(" ");
    assert_eq!(
        orders.iter().map(|order| named(order.steps)).collect::<Vec<_>>(),
        ["a c Sub d Top e f", "b c Sub d Top e f"]
    );
    assert_eq!(orders.nth(1).unwrap().bonds[0].members, [0..1, 1..4]);
    assert_eq!([orders.by_level(), orders.by_depth()].map(named), ["Top a b Sub e f c d", "Top a b Sub c d e f"]);
}

#[test]
fn orders_are_counted_without_being_listed() {
    for (forks, count) in [(40, 1 << 40), (70, u64::MAX)] {
        let behaviour =
            tree("Main", goal("Top", sequence((0..forks).map(|_| either("a", "b")).collect()), action("walk")));
        let orders = Orders::of(behaviour.tree().unwrap());
        assert_eq!((orders.count(), orders.nth(count - 1).unwrap().steps.len()), (count, forks + 2));
    }
}

#[test]
fn messages_say_what_is_so_in_the_words_of_the_canvas() {
    let go_to = offered("go_to", true, vec![Parameter::new("far_place", Type::Thing)]);
    let mut project =
        project(GameModel { actions: vec![go_to], ..GameModel::default() }, vec![tree("Main", action("go_to"))]);
    project.behaviours[0].parameters.push(Parameter { default: "3*10".into(), ..Parameter::new("p", Type::Number) });
    let said = Vec::from_iter(check(&project).into_iter().map(|finding| finding.message));
    for message in
        ["“3*10” has to be worked out, and only a plain value can stand here.", "“Go to” needs a value for far place."]
    {
        assert!(said.iter().any(|it| it == message), "{said:?}");
    }
}

#[test]
fn a_key_is_suggested_by_its_meaning() {
    let text =
        ethogram_core::file::to_text(&with(vec![machine("Main", vec![state("A", vec![]).kind(StateKind::Final)])]));
    let error = ethogram_core::file::from_text(&text.replace("\"is\": \"final\"", "\"kind\": \"final\"")).unwrap_err();
    assert!(error.to_string().ends_with("Did you mean “is”?"), "{error}");
}

#[test]
fn a_script_can_use_former_names() {
    let old = |name: &str| vec![format!("old_{name}")];
    let mood = Type::Choice("Mood".into());
    let renamed = [("Cross".into(), "Angry".into())].into();
    let model = GameModel {
        choices: vec![Choice { name: "Mood".into(), options: vec!["Calm".into(), "Angry".into()], renamed }],
        sensors: vec![Sensor {
            formerly: old("feels"),
            parameters: vec![Parameter::new("of", mood.clone())],
            ..sensor("feels", mood.clone())
        }],
        actions: vec![Action { formerly: old("walk"), ..offered("walk", true, Vec::new()) }],
        events: vec![Event {
            name: "cry".into(),
            formerly: old("cry"),
            fields: vec![Parameter::new("how", mood)],
            ..Event::default()
        }],
        ..GameModel::default()
    };
    let root = sequence(vec![condition("feels(Calm) = Angry and heard(cry)"), action("walk")]);
    let project = project(model, vec![tree("Main", root)]);
    let program = compile(&project, None).unwrap();
    let read = |text: &str| ethogram_core::bench::parse_script_of(&project, text, &program).unwrap().ticks;
    let former = r#"{"set": {"old_feels(Cross)": "Cross"}, "finish": {"old_walk": "failure"}, "events": ["old_cry", {"name": "old_cry", "fields": {"how": "Cross"}}]}"#;
    assert_eq!(read(former), read(&former.replace("old_", "").replace("Cross", "Angry")));
    assert_eq!(read(former)[0].events.len(), 2);
}
