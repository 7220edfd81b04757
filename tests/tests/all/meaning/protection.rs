//! What cannot be interrupted.

use ethogram_core::bench::BenchHost;

use super::*;
use crate::semantics::{WALK_ENDS, with};

/// A protected walk, and then a wave that must not begin if something waits.
fn swing() -> Branch {
    sequence(vec![protected(action("walk")), action("wave")])
}

const DANGER: &str = "'set': {'a': true}";

#[test]
fn whatever_would_stop_a_protected_node_waits_for_it_and_then_comes_first() {
    let only_while = above(swing(), |action| NodeKind::Goal {
        condition: None,
        action,
        only_while: "not a".into(),
        needs_action: true,
    });
    let decided = group(GroupOp::Or, Pace::Together, true, vec![swing(), wait("0.02", "", "")]);
    let stoppers = [
        (priority(vec![("a", action("look")), ("", swing())]), "running, update walk, start look"),
        (swing().until("a"), "true, update walk"),
        (only_while, "false, update walk"),
        (time_limit("0.02", swing()), "false, update walk"),
        (decided, "true, update walk"),
    ];
    for (root, last) in stoppers {
        Run::tree(root).expect(&[("", "running, start walk"), (DANGER, "running, update walk"), (WALK_ENDS, last)]);
    }
}

#[test]
fn a_row_that_no_longer_wants_to_run_stops_nothing_and_costs_no_tick() {
    let attempt = sequence(vec![condition("a"), action("look")]);
    Run::tree(selector(vec![("", attempt), ("", swing())])).expect(&[
        ("", "running, start walk"),
        (DANGER, "running, update walk"),
        ("'set': {'a': false}, 'finish': {'walk': 'success'}", "true, update walk, start wave"),
    ]);
}

#[test]
fn a_blocked_transition_is_taken_with_its_event_when_the_node_ends() {
    let attack =
        state("Attack", vec![]).running("Swing").to("Idle", Trigger::BodyEnded, "").to("Hurt", on("noise"), "");
    let top = vec![attack, state("Idle", vec![]).doing("look"), state("Hurt", vec![]).running("Show")];
    for swing in [swing(), protected(action("walk"))] {
        let mut run =
            Run::of(&with(vec![machine("Main", top.clone()), tree("Swing", swing), tree("Show", show_level())]));
        run.expect(&[("", "running, start walk"), (&noises(&[8]), "running, update walk")]);
        run.agent = ethogram_runtime::Agent::restore(run.agent.program(), &run.agent.save()).unwrap();
        run.expect(&[("", "running, update walk"), (WALK_ENDS, "running, update walk, start say(\"\",8)")]);
    }
}

#[test]
fn a_protected_state_takes_its_own_transitions_and_then_the_one_that_waited() {
    let protect = |nest: Nest| nest.with(|state| state.uninterruptible = true);
    let first = protect(state("First", vec![]).doing("walk").to("Second", on("alarm"), ""));
    let second = protect(state("Second", vec![]).doing("look").to("First", on("alarm"), ""));
    let alive = state("Alive", vec![first, second]).to("Hurt", on("noise"), "");
    Run::machine(vec![alive, state("Hurt", vec![]).doing("wave")]).expect(&[
        ("", "running, start walk"),
        (&noises(&[1]), "running, update walk"),
        (ALARM, "running, stop walk, start wave"),
    ]);
}

#[test]
fn a_protected_state_with_no_way_out_holds_until_its_work_is_over() {
    let busy = state("Busy", vec![]).doing("walk").with(|state| state.uninterruptible = true);
    let alive = state("Alive", vec![busy]).to("Hurt", Trigger::After("0.02".into()), "");
    Run::machine(vec![alive, state("Hurt", vec![]).doing("wave")]).expect(&[
        ("", "running, start walk"),
        ("", "running, update walk"),
        (WALK_ENDS, "running, update walk, start wave"),
    ]);
}

#[test]
fn stopping_the_agent_and_a_reload_are_never_blocked() {
    let mut run = Run::tree(swing());
    run.trace("");
    let other = ethogram_core::compile(&with(vec![tree("Other", action("look"))]), None).unwrap();
    let mut reloaded = run.agent.clone();
    let mut host = BenchHost::new(run.agent.program());
    reloaded.reload(&other, &mut host);
    run.agent.stop(&mut host);
    assert_eq!(host.traced_calls(), ["stop walk", "stop walk"]);
}

fn drives(first: Drive, second: Drive, called: Vec<Behaviour>) -> Run {
    let drives = Drives { drives: vec![first, second], ..Drives::default() };
    let main = Behaviour::new(id("drives"), "Main", Graph::Drives(Box::new(drives)));
    let mut project = with([vec![main], called].concat());
    if let ModelSource::Own(model) = &mut project.model {
        model.actions.iter_mut().take(2).for_each(|action| action.channels.push("legs".into()));
    }
    Run::of(&project)
}

fn drive(name: &str, urgency: &str, deed: Deed) -> Drive {
    let steps = vec![PlanStep::new(id(&format!("{name}_step")), deed)];
    let plan = Plan {
        id: id(&format!("{name}_plan")),
        name: String::new(),
        score: Formula::default(),
        parallel: false,
        steps,
    };
    Drive { plans: vec![plan], threshold: 0.1.into(), ..Drive::new(id(name), name, urgency) }
}

fn looking(urgency: &str) -> Drive {
    drive("Look", urgency, Deed::Action(Invocation::new("look", &[])))
}

#[test]
fn a_stronger_drive_waits_for_protected_work() {
    let swinging = drive("Swing", "0.5", Deed::Call(Invocation::new("Swing", &[])));
    drives(looking("if a then 0.9 else 0.0"), swinging, vec![tree("Swing", swing())]).expect(&[
        ("", "running, start walk"),
        (DANGER, "running, update walk"),
        (WALK_ENDS, "running, update walk"),
        ("", "running, start look"),
    ]);
}

#[test]
fn a_drive_that_finishes_once_begun_grows_no_weaker() {
    let walking = drive("Walk", "if a then 0.9 else 0.0", Deed::Action(Invocation::new("walk", &[])));
    drives(Drive { finishes: true, ..walking }, looking("0.5"), Vec::new()).expect(&[
        (DANGER, "running, start walk"),
        ("'set': {'a': false}", "running, update walk"),
        (WALK_ENDS, "running, update walk"),
        ("", "running, start look"),
    ]);
}
