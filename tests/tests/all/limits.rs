//! At a limit everything works, and past it comes a refusal that names the limit.

use ethogram_core::bench::Bench;
use ethogram_core::project::{Behaviour, GroupOp, NodeKind, Pace};
use ethogram_core::{Project, check, compile, file, import, layout};
use ethogram_tests::draw::*;
use ethogram_tests::random;

/// Everything that opening and running does. Gives the first error.
fn open_and_run(mut project: Project) -> Result<(), String> {
    project.behaviours.iter_mut().take(1).for_each(layout::tidy);
    let project = file::from_text(&file::to_text(&project)).map_err(|error| error.to_string())?;
    check(&project).iter().find(|finding| finding.is_error()).map_or(Ok(()), |error| Err(error.to_string()))?;
    Bench::new(&compile(&project, None).unwrap()).tick(20, &mut ());
    Ok(())
}

fn assert_refused(behaviours: Vec<Behaviour>, limit: &str) {
    let message = open_and_run(project(random::model(), behaviours)).unwrap_err();
    assert!(message.contains("limit") && message.contains(limit), "{message}");
}

#[test]
fn imports_nest_to_the_limit() {
    let gobt = |goals: usize| format!("{}act{}", "(_, G, ".repeat(goals), ")".repeat(goals));
    assert_eq!(open_and_run(import::from_gobt(&gobt(199)).unwrap()), Ok(()));
    assert!(import::from_gobt(&gobt(200)).unwrap_err().cause.contains("limit of 200"));
    let scxml = |states: usize| format!("<scxml>{}{}</scxml>", "<state>".repeat(states), "</state>".repeat(states));
    assert_eq!(open_and_run(import::from_scxml(&scxml(200)).unwrap()), Ok(()));
    assert!(import::from_scxml(&scxml(201)).unwrap_err().cause.contains("limit of 200"));
    let ifs = format!(
        "<scxml><state><onentry>{}{}</onentry></state></scxml>",
        "<if cond='true'>".repeat(16),
        "</if>".repeat(16)
    );
    assert_eq!(open_and_run(import::from_scxml(&ifs).unwrap()), Ok(()));
}

#[test]
fn a_very_deep_project_is_refused() {
    let mut deep = tree("Deep", action("wave"));
    let nodes = deep.tree_mut().unwrap();
    for _ in 0..10_000 {
        let below = nodes.root;
        nodes.root = Some(nodes.insert(Branch::leaf("", NodeKind::Not(below)).0.remove(0)));
    }
    assert_refused(vec![deep], "200");
    let brackets = format!(r#"{{"format": {0}{1}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert!(file::from_text(&brackets).unwrap_err().cause.contains("limit of 128"));
}

#[test]
fn calls_that_go_too_deep_or_expand_too_far_are_refused() {
    let chain = |length: usize, calls_each: usize| {
        let link = |number: usize| {
            let calls = (0..calls_each).map(|_| call(&format!("B{}", number + 1), &[]));
            tree(&format!("B{number}"), group(GroupOp::And, Pace::InOrder, false, calls.collect()))
        };
        (0..length).map(link).chain([tree(&format!("B{length}"), action("wave"))]).collect()
    };
    assert_refused(chain(3000, 1), "200");
    assert_refused(chain(60, 2), "");
}
