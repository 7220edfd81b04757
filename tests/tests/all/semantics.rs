//! What each node and state does in a tick, one rule a test.

use ethogram_core::bench::{TickTrace, Tracer, parse_script};
use ethogram_core::project::*;
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, Program, RestoreError, Value};
use ethogram_tests::draw::{Branch, *};
use ethogram_tests::random;

/// Over the random projects' game model, with the events `ping` and `pong` and the variable `n`.
pub fn with(behaviours: Vec<Behaviour>) -> Project {
    let mut project = project(random::model(), behaviours);
    project.events = ["ping", "pong"].map(|name| Event { name: name.into(), ..Event::default() }).into();
    project.variables = vec![variable("n", Type::Whole)];
    project
}

pub struct Run {
    pub agent: Agent,
    tracer: Tracer,
}

impl Run {
    pub fn of(project: &Project) -> Self {
        let program = compile(project, None).unwrap();
        Self { agent: Agent::new(&program, 1), tracer: Tracer::new(&program) }
    }

    pub fn tree(root: Branch) -> Self {
        Self::of(&with(vec![tree("Main", root)]))
    }

    pub fn machine(top: Vec<Nest>) -> Self {
        Self::of(&with(vec![machine("Main", top)]))
    }

    pub fn trace(&mut self, input: &str) -> TickTrace {
        let inputs = parse_script(&format!("{{{}}}", input.replace('\'', "\"")), self.agent.program()).unwrap();
        self.tracer.tick(&mut self.agent, &inputs[0]).unwrap()
    }

    /// Each tick's input, and then its status and calls.
    #[track_caller]
    pub fn expect(&mut self, ticks: &[(&str, &str)]) {
        for (number, (input, wanted)) in ticks.iter().enumerate() {
            let trace = self.trace(input);
            let got = [trace.status.to_owned()].into_iter().chain(trace.calls).collect::<Vec<_>>().join(", ");
            assert_eq!(got, *wanted, "tick {}", number + 1);
        }
    }
}

pub fn say(text: &str) -> Step {
    Step::Do(Invocation::new("say", &[("text", &format!("{text:?}"))]))
}

pub fn send(event: &str, after: &str) -> Sending {
    Sending { event: Invocation::new(event, &[]), to: Audience::Myself, after: after.into() }
}

pub const WALK_ENDS: &str = "'finish': {'walk': 'success'}";

#[test]
fn a_priority_stops_the_old_row_before_it_starts_the_new() {
    Run::tree(priority(vec![("a", action("look")), ("not b", action("walk"))])).expect(&[
        ("", "running, start walk"),
        ("'set': {'a': true}", "running, stop walk, start look"),
        ("'set': {'a': false, 'b': true}", "false, stop look"),
    ]);
}

#[test]
fn a_group_that_stops_early_stops_the_rest_from_right_to_left() {
    let children =
        vec![action("look"), action("walk"), action_with("follow", &[("handle", "nothing"), ("mood", "Angry")])];
    Run::tree(group(GroupOp::Or, Pace::Together, true, children)).expect(&[
        ("", "running, start look, start walk, start follow(null,\"Angry\")"),
        (WALK_ENDS, "true, update look, update walk, stop follow, stop look"),
    ]);
}

#[test]
fn a_goal_heeds_only_while_and_needs_its_action_only_when_told() {
    let eat = |only_while: &str, needs_action| {
        above(action("walk"), |action| NodeKind::Goal {
            condition: None,
            action,
            only_while: only_while.into(),
            needs_action,
        })
    };
    Run::tree(eat("", false)).expect(&[("'finish': {'walk': 'failure'}", "true, start walk")]);
    Run::tree(eat("", true)).expect(&[("'finish': {'walk': 'failure'}", "false, start walk")]);
    Run::tree(eat("a", false)).expect(&[
        ("", "false"),
        ("'set': {'a': true}", "running, start walk"),
        ("'set': {'a': false}", "false, stop walk"),
    ]);
}

#[test]
fn a_continuous_node_keeps_trying_only_when_told() {
    let fails = "'finish': {'wave': 'failure'}";
    Run::tree(action("wave").until("a")).expect(&[
        ("", "running, start wave"),
        (fails, "false, start wave"),
        ("'set': {'a': true}", "true"),
    ]);
    let stubborn =
        action("wave").with(|node| node.continuous = Some(Continuous { until: "a".into(), keep_trying: true }));
    Run::tree(stubborn).expect(&[(fails, "running, start wave"), ("", "running, start wave")]);
}

#[test]
fn repeat_begins_at_most_one_round_a_tick() {
    let thrice = |name| above(action(name), |child| NodeKind::Repeat { times: "3".into(), retry: false, child });
    Run::tree(thrice("wave")).expect(&[
        ("", "running, start wave"),
        ("", "running, start wave"),
        ("", "true, start wave"),
    ]);
    Run::tree(thrice("walk")).expect(&[
        ("", "running, start walk"),
        (WALK_ENDS, "running, update walk, start walk"),
        (WALK_ENDS, "true, start walk"),
    ]);
}

#[test]
fn delays_count_from_their_tick_and_are_due_once_that_much_has_passed() {
    Run::tree(wait("0", "", "")).expect(&[("", "true")]);
    Run::tree(wait("0.04", "", "")).expect(&[("", "running"), ("'dt': 39", "running"), ("'dt': 1", "true")]);
    let limited = above(action("walk"), |child| NodeKind::TimeLimit { seconds: "0.04".into(), child });
    Run::tree(limited).expect(&[("", "running, start walk"), ("", "running, update walk"), ("", "false, stop walk")]);
}

#[test]
fn a_cooldown_counts_on_after_an_interruption_and_a_weighted_choice_leaves_it_out() {
    let cooled =
        |name| above(action(name), |child| NodeKind::Cooldown { seconds: "0.05".into(), after_success: false, child });
    Run::tree(priority(vec![("a", action("wave")), ("", cooled("walk"))])).expect(&[
        ("", "running, start walk"),
        ("'set': {'a': true}", "true, stop walk, start wave"),
        ("'set': {'a': false}, 'dt': 49", "false"),
        ("'dt': 1", "running, start walk"),
    ]);
    let weighted = |ids: Vec<Id>| {
        ["1", "0"].into_iter().zip(ids).map(|(weight, child)| Weighted { weight: weight.into(), child }).collect()
    };
    let choice = Branch::new("", vec![cooled("wave"), action("look")], |ids| NodeKind::WeightedChoice {
        options: weighted(ids),
        draws_again: false,
    });
    Run::tree(choice).expect(&[("", "true, start wave"), ("", "false"), ("'dt': 30", "true, start wave")]);
}

#[test]
fn what_a_tree_sends_to_itself_arrives_on_the_next_tick() {
    let root = sequence(vec![Branch::leaf("", NodeKind::Send(send("ping", ""))), wait("", "", "ping")]);
    Run::tree(root).expect(&[("", "running"), ("", "true")]);
}

#[test]
fn each_call_site_has_its_own_variables_and_arguments_are_evaluated_once() {
    let shout = action_with("say", &[("text", "\"\""), ("times", "calls + step")]);
    let mut count = tree("Count", sequence(vec![set("calls", "calls + 1"), set("n", "n + 10"), shout]));
    (count.parameters, count.variables) =
        (vec![Parameter::new("step", Type::Whole)], vec![variable("calls", Type::Whole)]);
    let main = tree("Main", sequence(vec![call("Count", &[("step", "n")]), call("Count", &[("step", "n")])]));
    Run::of(&with(vec![main, count])).expect(&[
        ("", "true, start say(\"\",1), start say(\"\",11)"),
        ("", "true, start say(\"\",22), start say(\"\",32)"),
    ]);
}

#[test]
fn a_rate_moves_a_variable_within_its_range() {
    let mut project = with(vec![tree("Main", action("walk"))]);
    project.variables = vec![Variable {
        rate: "if a then 4 else -1".into(),
        range: Some(Range(0.0, 3.0)),
        ..variable("fear", Type::Number)
    }];
    let mut run = Run::of(&project);
    for (input, wanted) in
        [("'set': {'a': true}, 'dt': 500", 2.0), ("'dt': 500", 3.0), ("'set': {'a': false}, 'dt': 250", 2.75)]
    {
        run.trace(input);
        assert_eq!(run.agent.variable("fear"), Some(Value::Number(wanted)));
    }
}

#[test]
fn expressions_stay_finite_and_sensors_stay_in_range() {
    let input = "'set': {'power': 500, 'others': [4, 5, 6], 'size of(4)': 1, 'size of(5)': 9, 'size of(6)': 9, 'target': 5}, \
        'events': [{'name': 'noise', 'fields': {'at': [3, 4]}}]";
    for test in [
        "power = 100",
        "7 / 2 = 3.5",
        "1 / 0 = 0",
        "5 % 0 = 0",
        "-7 % 2 = -1",
        "2147483647 + 1 = 2147483647",
        "3e38 * 10 = 3e38 * 20",
        "sqrt(-4) = 0",
        "sqrt(2.25) = 1.5",
        "pow(-2, 3) = -8",
        "pow(-8, 0.5) = 0",
        "pow(16, 0.25) = 2",
        "round(-2.5) = -3",
        "distance(noise.at, here) = 5",
        "noise.level = 3",
        "heard(noise) and not heard(alarm)",
        "count(others, `size of`(it) > 1) = 2",
        "best(others, yes, `size of`(it)) = target",
        "best(others, no, 1) = nothing",
    ] {
        assert_eq!(Run::tree(condition(test)).trace(input).status, "true", "{test}");
    }
}

#[test]
fn leaving_a_state_stops_its_body_and_then_runs_its_exit_steps_innermost_first() {
    let inner = state("Inner", vec![]).doing("walk").with(|state| state.exit = vec![say("inner")]);
    let outer = state("Outer", vec![inner]).doing("look").with(|state| state.exit = vec![say("outer")]);
    let outer = outer.to("Done", on("alarm"), "").taking(vec![say("go")]);
    Run::machine(vec![outer, state("Done", vec![]).kind(StateKind::Failure)]).expect(&[
        ("", "running, start look, start walk"),
        (
            "'events': ['alarm']",
            "false, stop walk, start say(\"inner\",1), stop look, start say(\"outer\",1), start say(\"go\",1)",
        ),
    ]);
}

#[test]
fn a_body_that_ends_hands_over_in_the_same_tick_but_runs_once_a_tick() {
    let walk = state("Walk", vec![]).doing("walk").to("Wave", Trigger::BodyTrue, "");
    let wave = state("Wave", vec![]).doing("wave").to("Walk", Trigger::BodyEnded, "");
    Run::machine(vec![walk, wave]).expect(&[
        ("", "running, start walk"),
        (WALK_ENDS, "running, update walk, start wave"),
        ("'finish': {'walk': 'failure'}", "running, start walk"),
        ("", "running"),
    ]);
}

#[test]
fn a_delay_is_offered_once_and_ties_go_in_order_of_creation() {
    let mut run =
        Run::machine(vec![state("A", vec![]).to("B", Trigger::After("0.02".into()), "a"), state("B", vec![])]);
    assert_eq!(["", "", "'set': {'a': true}"].map(|input| run.trace(input).active), [["A"], ["A"], ["A"]]);

    let first = state("A", vec![]).with(|state| state.entry = vec![Step::Send(send("ping", "0.02"))]);
    let first = first.to("Late", Trigger::After("0.02".into()), "").to("Early", on("ping"), "");
    let mut run = Run::machine(vec![first, state("Late", vec![]), state("Early", vec![])]);
    assert_eq!(["", ""].map(|input| run.trace(input).active), [["A"], ["Early"]]);
}

#[test]
fn an_event_reaches_the_outer_machine_and_then_the_one_that_it_runs() {
    let hears = |name: &str, text| state(name, vec![]).to("", on("alarm"), "").taking(vec![say(text)]);
    let project = with(vec![
        machine("Outer", vec![hears("Host", "outer").running("Inner")]),
        machine("Inner", vec![hears("Guest", "inner")]),
    ]);
    Run::of(&project)
        .expect(&[("", "running"), ("'events': ['alarm']", "running, start say(\"outer\",1), start say(\"inner\",1)")]);
}

#[test]
fn parallel_regions_finish_together_and_deep_history_resumes_them() {
    let region = |name: &str, event| {
        let done = format!("{name}Done");
        state(
            name,
            vec![
                state(&format!("{name}Busy"), vec![]).to(&done, on(event), ""),
                state(&done, vec![]).kind(StateKind::Final),
            ],
        )
    };
    let both = state("Both", vec![region("L", "ping"), region("R", "pong")]).kind(StateKind::Parallel).to(
        "End",
        Trigger::Finished,
        "",
    );
    let work =
        state("Work", vec![both, state("Memory", vec![]).kind(StateKind::DeepHistory)]).to("Pause", on("alarm"), "");
    let mut run = Run::machine(vec![
        work,
        state("Pause", vec![]).to("Memory", on("alarm"), ""),
        state("End", vec![]).kind(StateKind::Final),
    ]);
    let actives =
        ["ping", "alarm", "alarm", "pong"].map(|event| run.trace(&format!("'events': ['{event}']")).active.join(" "));
    assert_eq!(
        actives.map(|active| active.replace("RBusy LDone", "LDone RBusy")),
        ["LDone RBusy", "Pause", "LDone RBusy", "End"]
    );
}

#[test]
fn a_loop_is_a_fault_that_names_its_states_and_a_long_chain_of_sends_is_not() {
    let mut run = Run::machine(vec![
        state("Tick", vec![]).to("Tock", Trigger::None, "a"),
        state("Tock", vec![]).to("Tick", Trigger::None, "a"),
    ]);
    let trace = run.trace("'set': {'a': true}");
    assert!(trace.fault.unwrap().contains("looping through “Tick”, “Tock”."));
    assert_eq!((trace.status, trace.exited.len(), run.trace("'set': {'a': false}").fault), ("running", 1000, None));

    let steps = vec![
        Step::Set { variable: "n".into(), of: Default::default(), value: "n + 1".into() },
        Step::Send(send("ping", "")),
    ];
    let mut run = Run::machine(vec![state("Count", vec![]).to("", on("ping"), "n < 300").taking(steps)]);
    assert_eq!((run.trace("'events': ['ping']").fault, run.agent.variable("n")), (None, Some(Value::Whole(300))));
}

#[test]
fn a_full_queue_is_a_fault() {
    let mut project = with(vec![tree("Main", Branch::leaf("", NodeKind::Send(send("ping", "9"))))]);
    project.queue_capacity = 2;
    let mut run = Run::of(&project);
    assert_eq!(
        [(); 3].map(|()| run.trace("").fault.is_some_and(|fault| fault.contains("“ping” was dropped"))),
        [false, false, true]
    );
}

#[test]
fn a_reload_keeps_what_still_exists_and_goes_on_after_what_does_not() {
    let (first, second, third) = (action("wave"), action("walk"), action("look"));
    let root = sequence(vec![set("n", "n + 1"), first, second.clone(), third]);
    let mut project = with(vec![tree("Main", root)]);
    let mut run = Run::of(&project);
    run.expect(&[("", "running, start wave, start walk")]);
    let reload = |run: &mut Run, project: &Project| {
        run.tracer.host.begin_tick();
        run.agent.reload(&compile(project, None).unwrap(), &mut run.tracer.host);
        run.tracer.host.traced_calls()
    };
    project.variables[0] = Variable { formerly: vec!["n".into()], ..variable("laps", Type::Whole) };
    assert_eq!(reload(&mut run, &project), [""; 0]);
    run.expect(&[("", "running, update walk")]);
    project.behaviours[0].tree_mut().unwrap().nodes.get_mut(&second.id()).unwrap().disabled = true;
    assert_eq!(reload(&mut run, &project), ["stop walk"]);
    run.expect(&[("", "running, start look")]);
    assert_eq!(run.agent.variable("laps"), Some(Value::Whole(1)));
}

#[test]
fn a_saved_state_survives_new_numbers_and_is_refused_if_damaged_or_another_behaviours() {
    let root = sequence(vec![action("walk").until("power > 5"), action("look")]);
    let program =
        |root: Branch| compile(&with(vec![Behaviour { id: id("main"), ..tree("Main", root) }]), None).unwrap();
    let mut run = Run { agent: Agent::new(&program(root.clone()), 0), tracer: Tracer::new(&program(root.clone())) };
    run.trace("");
    let saved = run.agent.save();
    let mut tuned = root.clone();
    tuned.0[1].continuous = Some(Continuous { until: "power > 9".into(), keep_trying: true });
    run.agent = Agent::restore(&program(tuned), &saved).unwrap();
    run.expect(&[("'set': {'power': 7}", "running, update walk")]);

    let refusal = |program: &Program, bytes: &[u8]| Agent::restore(program, bytes).unwrap_err();
    assert_eq!(refusal(&Run::tree(root.clone()).agent.program().clone(), &saved), RestoreError::Changed);
    for cut in 0..saved.len() {
        assert_eq!(refusal(run.agent.program(), &saved[..cut]), RestoreError::Damaged);
    }
    assert_eq!(refusal(run.agent.program(), &[&saved[..8], &[3], &saved[9..]].concat()), RestoreError::Newer);
}

#[test]
fn programs_and_agents_can_cross_threads() {
    let run = Run::tree(action("walk"));
    let (program, agent) = (run.agent.program(), &run.agent);
    let saved =
        std::thread::scope(|scope| scope.spawn(|| (Agent::new(program, 1).save(), agent.save())).join().unwrap());
    assert_eq!(saved.0, saved.1);
}
