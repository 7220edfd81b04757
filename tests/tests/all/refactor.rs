//! Composition and decomposition keep what a behaviour does.

use ethogram_core::bench::Tracer;
use ethogram_core::edit::broken_invariant;
use ethogram_core::import::from_gobt;
use ethogram_core::project::{Id, Ids, Invocation, NodeKind, Parameter, State, StateKind, Step, Trigger, Type};
use ethogram_core::refactor::{compose_in_order, compose_matching, extract, inline};
use ethogram_core::{Project, compile};
use ethogram_runtime::Agent;
use ethogram_tests::draw::*;
use ethogram_tests::random;

/// What the game sees of the main behaviour on random inputs: its status, calls and events.
fn seen(project: &Project, seed: u64) -> Vec<String> {
    let program = compile(project, None).unwrap();
    // A script follows from a program's events, so it is drawn for one that only declares them.
    let mut declarations = project.clone();
    (declarations.main, declarations.behaviours) = (None, vec![tree("Idle", condition("yes"))]);
    let script = random::script(seed, &compile(&declarations, None).unwrap(), 40);
    let (mut tracer, mut agent) = (Tracer::new(&program), Agent::new(&program, seed));
    let ticks = script.into_iter().map(|input| tracer.tick(&mut agent, &input).unwrap());
    ticks.map(|tick| format!("{} {:?} {:?}", tick.status, tick.calls, tick.sent)).collect()
}

fn assert_sound(project: &Project) {
    project.behaviours.iter().for_each(|behaviour| assert_eq!(broken_invariant(behaviour), None));
}

#[test]
fn extracting_and_inlining_random_branches_keeps_the_trace() {
    let (mut extracted, mut inlined) = (0, 0);
    for seed in 0..120 {
        let (mut project, ids) = (random::project(seed), &mut Ids::seeded(seed));
        project.behaviours.iter_mut().for_each(ethogram_core::layout::tidy);
        let main = project.behaviours[0].clone();
        let Some(tree) = main.tree() else { continue };
        let (expected, order) = (seen(&project, seed), tree.document_order());
        let mut calls =
            Vec::from_iter(order.iter().copied().filter(|id| matches!(tree.nodes[id].kind, NodeKind::Call(_))));
        let before = project.clone();
        match extract(&mut project, ids, main.id, &[order[seed as usize % order.len()]]) {
            Ok(call) => {
                assert_eq!(seen(&project, seed), expected, "extracting, with seed {seed}");
                calls.push(call);
                extracted += 1;
            }
            Err(_) => assert_eq!(project, before),
        }
        for call in calls {
            if inline(&mut project, ids, main.id, call).is_ok() {
                assert_eq!(seen(&project, seed), expected, "inlining, with seed {seed}");
                inlined += 1;
            }
        }
        assert_sound(&project);
    }
    assert!(extracted > 40 && inlined > 40, "only {extracted} extracted and {inlined} inlined");
}

#[test]
fn what_a_branch_reads_becomes_a_parameter_and_comes_back() {
    let branch =
        goal("Rest", condition("power < least"), sequence(vec![set("naps", "naps + 1"), set("rested", "yes")]));
    let (top, ids) = (branch.id(), &mut Ids::seeded(1));
    let mut main = tree("Main", sequence(vec![set("least", "speed"), branch, condition("rested")]));
    main.variables =
        vec![variable("least", Type::Number), variable("naps", Type::Whole), variable("rested", Type::YesNo)];
    let (id, mut project) = (main.id, project(random::model(), vec![main]));
    let call = extract(&mut project, ids, id, &[top]).unwrap();
    let new = &project.behaviours[1];
    let names = [&new.name, &new.parameters[0].name, &new.variables[0].name, &project.variables[0].name];
    assert_eq!(names, ["Rest", "least", "naps", "rested"]);

    inline(&mut project, ids, id, call).unwrap();
    let [main] = &project.behaviours[..] else { panic!("the unused behaviour is deleted") };
    assert_eq!(Vec::from_iter(main.variables.iter().map(|each| &*each.name)), ["least", "naps"]);
    assert!(main.tree().unwrap().nodes.values().any(|node| node.kind == NodeKind::Condition("power < least".into())));
}

fn sentry() -> Project {
    let wave = vec![Step::Do(Invocation::new("wave", &[]))];
    let states = vec![
        state("Idle", vec![]).to("Search", Trigger::After("0.05".into()), ""),
        state("Search", vec![]).doing("look").to("Chase", Trigger::None, "a").to("Idle", Trigger::BodyFalse, ""),
        state("Chase", vec![]).doing("walk").with(|state| state.exit = wave).to("Rest", Trigger::BodyEnded, ""),
        state("Rest", vec![]).to("Idle", Trigger::After("0.05".into()), ""),
    ];
    let mut main = machine("Main", states);
    ethogram_core::layout::tidy(&mut main);
    project(random::model(), vec![main])
}

#[test]
fn states_become_a_called_machine_and_come_back() {
    let (mut project, ids) = (sentry(), &mut Ids::seeded(1));
    let main = project.behaviours[0].id;
    let traces = |project: &Project| Vec::from_iter((0..10).map(|seed| seen(project, seed)));
    let expected = traces(&project);
    assert!(expected.concat().iter().any(|tick| tick.contains("start wave")));
    let caller = extract(&mut project, ids, main, &[id("Search"), id("Chase")]).unwrap();
    let sizes =
        |project: &Project| Vec::from_iter(project.behaviours.iter().map(|each| each.machine().unwrap().states.len()));
    assert_eq!((sizes(&project), traces(&project)), (vec![3, 4], expected.clone()));
    assert_sound(&project);
    inline(&mut project, ids, main, caller).unwrap();
    assert_eq!((sizes(&project), traces(&project)), (vec![4], expected));
    assert_sound(&project);
}

#[test]
fn a_state_that_holds_others_stays_and_calls_its_inside() {
    let inside = vec![
        state("Walk", vec![]).doing("walk").to("Watch", Trigger::BodyEnded, ""),
        state("Watch", vec![]).doing("look").to("Walk", Trigger::BodyTrue, "").to("Rest", Trigger::BodyFalse, ""),
    ];
    let states = vec![
        state("Patrol", inside).to("Rest", on("alarm"), ""),
        state("Rest", vec![]).to("Patrol", Trigger::After("0.05".into()), ""),
    ];
    let before = project(random::model(), vec![machine("Main", states)]);
    let (mut after, main, ids) = (before.clone(), before.behaviours[0].id, &mut Ids::seeded(1));
    assert_eq!(extract(&mut after, ids, main, &[id("Patrol")]), Ok(id("Patrol")));
    assert_eq!((after.behaviours[0].machine().unwrap().states.len(), &*after.behaviours[1].name), (2, "Patrol"));
    (0..10).for_each(|seed| assert_eq!(seen(&after, seed), seen(&before, seed)));
    inline(&mut after, ids, main, id("Patrol")).unwrap();
    (0..10).for_each(|seed| assert_eq!(seen(&after, seed), seen(&before, seed)));
}

#[test]
fn an_inlined_machine_keeps_its_two_endings_apart() {
    let wave = |state: &mut State| state.entry = vec![Step::Do(Invocation::new("wave", &[]))];
    let inner = vec![
        state("Try", vec![]).doing("walk").to("Won", Trigger::BodyTrue, "").to("Lost", Trigger::BodyFalse, ""),
        state("Won", vec![]).kind(StateKind::Final).with(wave),
        state("Lost", vec![]).kind(StateKind::Failure).with(wave),
    ];
    let outer = vec![
        state("Go", vec![]).running("Inner").to("End", Trigger::BodyTrue, "").to("Sulk", Trigger::BodyFalse, ""),
        state("Sulk", vec![]).doing("look").to("Go", Trigger::After("0.05".into()), ""),
        state("End", vec![]).kind(StateKind::Final),
    ];
    let before = project(random::model(), vec![machine("Main", outer), machine("Inner", inner)]);
    let mut after = before.clone();
    inline(&mut after, &mut Ids::seeded(1), before.behaviours[0].id, id("Go")).unwrap();
    (0..10).for_each(|seed| assert_eq!(seen(&after, seed), seen(&before, seed)));
}

#[test]
fn events_that_cross_into_extracted_states_do_what_they_did() {
    let raising = |event| vec![Step::Raise(Invocation::new(event, &[]))];
    let walking = || state("A", vec![]).doing("walk");
    let looking = || state("B", vec![]).doing("look");
    let same_event_in_and_out = vec![walking().to("B", on("alarm"), ""), looking().to("A", on("alarm"), "")];
    let raised_on_the_way_in = vec![
        walking().to("B", on("alarm"), "").taking(raising("noise.loud")),
        looking().to("A", on("noise.loud"), "a"),
    ];
    let raised_on_the_way_out = vec![
        walking().to("B", on("alarm"), "").to("C", on("noise.loud"), "a"),
        looking().to("A", on("alarm"), "").taking(raising("noise.loud")),
        state("C", vec![]).doing("wave").to("A", Trigger::After("0.05".into()), ""),
    ];
    for (case, states) in [same_event_in_and_out, raised_on_the_way_in, raised_on_the_way_out].into_iter().enumerate() {
        let before = project(random::model(), vec![machine("Main", states)]);
        let mut after = before.clone();
        extract(&mut after, &mut Ids::seeded(1), before.behaviours[0].id, &[id("B")]).unwrap();
        let traces = |project: &Project| Vec::from_iter((0..30).map(|seed| seen(project, seed)));
        let expected = traces(&before);
        assert!(expected.concat().iter().any(|tick| tick.contains("start look")), "case {case}");
        assert_eq!(traces(&after), expected, "case {case}");
    }
}

#[test]
fn a_call_is_not_inlined_where_setting_its_values_would_spend_a_cooldown() {
    let inlining = |first: Branch, argument: &str| {
        let mut attack = tree("Attack", sequence(vec![first, condition("power > least"), action("walk")]));
        attack.parameters = vec![Parameter::new("least", Type::Number)];
        let inner = call("Attack", &[("least", argument)]);
        let inner_id = inner.id();
        let cooldown = |child| NodeKind::Cooldown { seconds: "1".into(), after_success: false, child };
        let behaviours = vec![tree("Main", above(call("Fight", &[]), cooldown)), tree("Fight", inner), attack];
        let before = project(random::model(), behaviours);
        let mut after = before.clone();
        let result = inline(&mut after, &mut Ids::seeded(1), before.behaviours[1].id, inner_id);
        (0..5).for_each(|seed| assert_eq!(seen(&after, seed), seen(&before, seed)));
        result
    };
    assert!(inlining(condition("a"), "speed").unwrap_err().0.contains("would count that as doing something"));
    assert!(inlining(condition("a"), "50").is_ok());
    assert!(inlining(action("wave"), "speed").is_ok());
}

#[test]
fn states_that_no_call_could_stand_for_are_refused() {
    let refusal = |project: Project, states: &[&str]| {
        let (mut changed, states) = (project.clone(), Vec::from_iter(states.iter().map(|name| id(name))));
        let refusal = extract(&mut changed, &mut Ids::seeded(1), project.behaviours[0].id, &states).unwrap_err();
        assert_eq!(changed, project);
        refusal.0
    };
    assert!(refusal(sentry(), &["Idle", "Chase"]).contains("a behaviour has one start"));
    let with = |states| project(random::model(), vec![machine("Main", states)]);
    let asked = vec![state("A", vec![]).to("B", Trigger::None, "time_in(B) < 1"), state("B", vec![])];
    assert!(refusal(with(asked), &["B"]).contains("“B” is asked about"));
}

/// A project of several trees in She's notation, over one game model.
fn library(whole: &str, parts: &[&str]) -> (Project, Vec<Id>) {
    let (mut project, ids) = (from_gobt(whole).unwrap(), &mut Ids::seeded(7));
    for part in parts {
        project.behaviours.push(from_gobt(part).unwrap().behaviours.remove(0));
        project.behaviours.last_mut().unwrap().id = ids.fresh();
    }
    project.behaviours[0].name = "Whole".into();
    project.main = None;
    let ids = project.behaviours.iter().map(|behaviour| behaviour.id).collect();
    (project, ids)
}

fn as_main(project: &Project, behaviour: Id) -> Project {
    let mut project = project.clone();
    project.main = Some(project.behaviour(behaviour).unwrap().name.clone());
    project
}

#[test]
fn matching_composition_grows_a_condition_into_a_goal() {
    let whole = "((safe, Hide, duck) & hungry, Eat, bite & chew*)";
    let (mut project, all) = library(whole, &["(safe & hungry, Eat, bite & chew*)", "(safe, Hide, duck)"]);
    let tree = project.behaviours[1].tree().unwrap();
    let safe = tree.nodes.values().find(|node| node.name == "safe").unwrap().id;
    compose_matching(&mut project, &mut Ids::seeded(9), all[1], safe, all[2]).unwrap();
    (0..5).for_each(|seed| assert_eq!(seen(&as_main(&project, all[1]), seed), seen(&project, seed)));
    assert_eq!(project.behaviours.len(), 3);
    assert_sound(&project);
}

#[test]
fn in_order_composition_makes_one_tree_the_condition_of_another() {
    let (first, second) = ("(lost, Find, look*)", "(hungry, Eat, bite & chew*)");
    let (mut project, all) = library(&format!("({first}, Both, {second})"), &[first, second]);
    let new = compose_in_order(&mut project, &mut Ids::seeded(9), all[1], all[2]).unwrap();
    (0..5).for_each(|seed| assert_eq!(seen(&as_main(&project, new), seed), seen(&project, seed)));
    assert_eq!(
        project.behaviour(new).unwrap().tree().unwrap().nodes.len(),
        project.behaviours[0].tree().unwrap().nodes.len()
    );
    assert_sound(&project);
}
