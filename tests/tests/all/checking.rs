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
        ("it = target", "misplaced", "it", "count or best"),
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
