//! The settings of nodes, rows and states on the designer's side: in the file, in words, in edits and in warnings.

use ethogram_core::layout::Card;
use ethogram_core::orders::Orders;
use ethogram_core::project::*;
use ethogram_core::refactor::{extract, inline};
use ethogram_core::references::Subject;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{self, Words};
use ethogram_core::{check, edit, file, names};
use ethogram_tests::draw::{Branch, *};
use ethogram_tests::random;

fn project_of(behaviours: Vec<Behaviour>) -> Project {
    let mut model = random::model();
    model.actions.push(Action { can_fail: false, ..offered("dance", true, vec![]) });
    project(model, behaviours)
}

fn with_tree(root: Branch) -> Project {
    project_of(vec![tree("Main", root)])
}

fn codes(root: Branch) -> Vec<&'static str> {
    check(&with_tree(root)).iter().map(|finding| finding.code).collect()
}

fn falling(rows: Vec<(&str, Branch)>) -> Branch {
    priority(rows).with(|node| {
        let NodeKind::Priority { falls_through, .. } = &mut node.kind else { unreachable!() };
        *falls_through = true;
    })
}

fn with_first_row(priority: Branch, change: impl FnOnce(&mut Row)) -> Branch {
    priority.with(|node| {
        let NodeKind::Priority { rows, .. } = &mut node.kind else { unreachable!() };
        change(&mut rows[0]);
    })
}

fn in_manner(manner: Manner, children: Vec<Branch>) -> Branch {
    sequence(children).with(|node| node.kind.set_manner(Some(manner)))
}

fn cooled(child: Branch) -> Branch {
    above(child, |child| NodeKind::Cooldown { seconds: "2".into(), after_success: true, child })
}

fn endless() -> Branch {
    action("dance").until("")
}

fn visiting(child: Branch) -> Branch {
    above(child, |child| NodeKind::ForEach {
        things: "others".into(),
        filter: "it != guest".into(),
        variable: "guest".into(),
        at_most: 4,
        child,
    })
}

fn forget_guest() -> Step {
    Step::Set { variable: "guest".into(), of: Default::default(), value: "nothing".into() }
}

#[test]
fn a_priority_is_a_bare_list_in_the_file_until_it_falls_through() {
    let rows = || vec![("a", action("walk")), ("", action("look"))];
    for (root, start) in
        [(priority(rows()), r#"{"priority":[{"when""#), (falling(rows()), r#"{"priority":{"falls_through":true,"#)]
    {
        assert!(serde_json::to_string(&root.0[0].kind).unwrap().starts_with(start));
        let project = with_tree(root);
        assert_eq!(file::from_text(&file::to_text(&project)).unwrap(), project);
    }
    let misspelt = file::to_text(&with_tree(falling(rows()))).replace("falls_through", "falls_thru");
    let error = file::from_text(&misspelt).unwrap_err().to_string();
    assert!(error.contains("falls_thru") && error.contains("falls_through"), "{error}");
}

#[test]
fn each_setting_reads_on_its_card() {
    let says = |branch: Branch| {
        let card = Card::of_node(&branch.0[0], Words::plain());
        format!("{}: {}", card.name, card.details.lines.join(" "))
    };
    let row = with_first_row(falling(vec![("a", action("walk"))]), |row| {
        row.stays_while = "b".into();
        row.finishes = true;
    });
    assert_eq!(says(row), "Priority: if a row fails, tries the next row 1 stays while b row 1 finishes once begun");
    assert_eq!(says(in_manner(Manner::Shuffled, vec![])), "AND: in shuffled order, stops early");
    assert_eq!(says(in_manner(Manner::TakingTurns, vec![])), "Take turns: ");
    assert_eq!(says(in_manner(Manner::EndingWithFirst, vec![])), "Together, until child 1 ends: ");
    assert_eq!(says(cooled(action("walk"))), "Cooldown 2 s: only after a success");
    assert_eq!(says(visiting(action("walk"))), "For each guest in others: where it is not guest at most 4");
    let careful = action("walk").with(|node| {
        node.uninterruptible = true;
        node.run_limit = Some(1);
        node.forced = Some(true);
        node.clean_up.push(forget_guest());
    });
    assert_eq!(
        says(careful),
        "walk: cannot be interrupted runs only once always ends true clean-up: Set guest to nothing"
    );
    assert_eq!(says(wait("random(1, 2.5)", "", "")), "Wait random (1 to 2.5) s: Wait");
}

#[test]
fn a_chance_reads_in_percent_only_where_it_is_known_to_be_the_function() {
    let project = with_tree(action("walk"));
    let vocabulary = Vocabulary::new(&project);
    let said = Words::new(&vocabulary).formula(&"chance(0.3) or chance(luck)".into());
    assert_eq!(said, "30% chance or a chance of luck");
    assert_eq!(words::formula(&"chance(0.3)".into()), "chance 0.3");
}

#[test]
fn a_rename_reaches_rows_clean_up_and_for_each() {
    let rows = with_first_row(priority(vec![("a", visiting(action("walk")))]), |row| {
        row.stays_while = "guest != nothing".into()
    });
    let mut project = with_tree(rows.with(|node| node.clean_up.push(forget_guest())));
    project.variables.push(variable("guest", Type::Thing));
    names::rename(&mut project, &Subject::Variable { behaviour: None, name: "guest".into() }, "visitor").unwrap();
    let text = serde_json::to_string(&project.behaviours).unwrap();
    assert_eq!((text.matches("guest").count(), text.matches("visitor").count()), (0, 4));
}

#[test]
fn a_group_that_takes_turns_forks_its_orders() {
    let count = |manner| {
        let behaviour = tree("Main", in_manner(manner, vec![action("walk"), action("look"), action("wave")]));
        Orders::of(behaviour.tree().unwrap()).count()
    };
    assert_eq!([Manner::TakingTurns, Manner::Shuffled, Manner::EndingWithFirst].map(count), [3, 1, 1]);
}

#[test]
fn a_row_that_can_give_way_covers_none_below_it() {
    let rows = |first: Branch| vec![("a", first), ("a and b", action("look"))];
    assert_eq!(codes(priority(rows(action("walk")))), ["covered"]);
    assert_eq!(codes(falling(rows(action("dance")))), ["covered"]);
    assert_eq!(codes(falling(rows(action("walk").with(|node| node.forced = Some(true))))), ["covered"]);

    assert_eq!(codes(falling(rows(action("walk")))), [""; 0]);
    assert_eq!(codes(priority(rows(action("dance").with(|node| node.run_limit = Some(1))))), [""; 0]);
    assert_eq!(codes(priority(rows(cooled(action("dance"))))), [""; 0]);
}

#[test]
fn what_nothing_may_stop_needs_an_end_of_its_own() {
    let rows = |child: Branch| priority(vec![("a", child)]);
    assert_eq!(codes(rows(endless())), [""; 0]);
    assert_eq!(codes(rows(endless().with(|node| node.uninterruptible = true))), ["never-ends"]);
    assert_eq!(codes(with_first_row(rows(endless()), |row| row.finishes = true)), ["never-ends"]);
    assert_eq!(codes(in_manner(Manner::EndingWithFirst, vec![action("look"), endless()])), [""; 0]);
    assert!(codes(in_manner(Manner::EndingWithFirst, vec![endless(), action("look")])).contains(&"never-ends"));
}

#[test]
fn a_goal_that_hides_its_failure_from_a_retry_is_warned_of() {
    let retry = |child| above(child, |child| NodeKind::Repeat { times: "3".into(), retry: true, child });
    let reach = || goal("Reach", condition("a"), action("walk"));
    assert_eq!(codes(retry(reach())), ["ignored-failure"]);
    assert_eq!(codes(falling(vec![("b", reach()), ("", action("look"))])), ["ignored-failure"]);
    assert_eq!(codes(retry(reach().with(|node| node.forced = Some(true)))), [""; 0]);
}

#[test]
fn edits_lose_no_setting() {
    let doomed = action("look");
    let once = sequence(vec![action("walk"), doomed.clone()]).with(|node| node.run_limit = Some(1));
    let mut behaviour = tree("Main", once.clone());
    edit::delete(&mut behaviour, &[doomed.id()]).unwrap();
    assert_eq!(behaviour.tree().unwrap().root, Some(once.id()), "the group gave way to its last child");

    let ids = &mut Ids::seeded(1);
    let attack = cooled(action("walk"));
    let mut project = with_tree(priority(vec![("a", attack.clone())]));
    let main = project.behaviours[0].id;
    assert!(extract(&mut project, ids, main, &[attack.id()]).unwrap_err().0.contains("must see this Cooldown"));

    let chase = Invocation { restarts: true, ..Invocation::new("Chase", &[("whom", "target")]) };
    let chase = Branch::leaf("", NodeKind::Call(chase));
    let called = Behaviour { parameters: vec![Parameter::new("whom", Type::Thing)], ..tree("Chase", action("look")) };
    let mut project = project_of(vec![tree("Main", chase.clone()), called]);
    let main = project.behaviours[0].id;
    assert!(inline(&mut project, ids, main, chase.id()).unwrap_err().0.contains("when its values change"));
}
