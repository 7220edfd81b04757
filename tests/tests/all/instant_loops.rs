//! The checker finds an instant loop exactly where the runtime runs into one.

use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::project::{Branch, Invocation, Sending, StateKind, Step, Trigger, Type, Variable};
use ethogram_core::{Project, check, compile};
use ethogram_runtime::Agent;
use ethogram_tests::draw::*;
use ethogram_tests::random;

fn with_states(states: Vec<Nest>) -> Project {
    let mut project = project(random::model(), vec![machine("Main", states)]);
    project.variables = vec![variable("flag", Type::YesNo), variable("laps", Type::Whole)];
    project
}

/// What the checker says, which must agree with one tick in which `a` holds.
#[track_caller]
fn verdict(project: &Project) -> String {
    let program = compile(project, None).unwrap();
    let input = parse_script(r#"{"set": {"a": true}}"#, &program).unwrap();
    let fault = Tracer::new(&program).tick(&mut Agent::new(&program, 0), &input[0]).unwrap().fault;
    let found = check(project).into_iter().find(|finding| finding.code == "instant-loop");
    assert_eq!(found.is_some(), fault.is_some(), "{found:?}, and the run gave {fault:?}");
    found.map(|finding| finding.to_string()).unwrap_or_default()
}

#[track_caller]
fn loops(states: Vec<Nest>, text: &str) {
    let said = verdict(&with_states(states));
    assert!(said.contains(text), "{said}");
}

#[track_caller]
fn ends(states: Vec<Nest>) {
    assert_eq!(verdict(&with_states(states)), "");
}

fn plain(name: &str) -> Nest {
    state(name, vec![])
}

fn send(after: &str) -> Step {
    Step::Send(Sending { event: Invocation::new("alarm", &[]), after: after.into(), ..Sending::default() })
}

fn rally(step: Step) -> Vec<Nest> {
    let side = |name, other| plain(name).with(|it| it.entry = vec![step.clone()]).to(other, on("alarm"), "");
    vec![side("A", "B"), side("B", "A")]
}

#[test]
fn events_that_a_machine_gives_itself_at_once() {
    for step in [send(""), send("0"), Step::Raise(Invocation::new("alarm", &[]))] {
        loops(rally(step), "“A → B → A” can go round for ever within one tick. The loop brings about its own event.");
    }
    ends(rally(send("0.5")));
    let echo = plain("A").with(|it| it.entry = vec![send("")]).to("", on("alarm"), "").taking(vec![send(""); 2]);
    loops(vec![echo], "“A, on alarm” can be taken again and again");
    let called = vec![tree("Main", call("Rally", &[])), machine("Rally", rally(send("")))];
    assert_eq!(verdict(&project(random::model(), called)), "");
    let nested = vec![machine("Main", vec![plain("Outer").running("Rally")]), machine("Rally", rally(send("")))];
    assert!(verdict(&project(random::model(), nested)).contains("within one tick"));
}

#[test]
fn a_state_that_finishes_as_it_starts() {
    let end = |name| plain(name).kind(StateKind::Final);
    loops(vec![state("P", vec![end("F")]).to("P", Trigger::Finished, "")], "“P → P (when finished)”");
    loops(vec![state("P", vec![end("F")]).to("P", on("done.state.P"), "")], "again and again");
    ends(vec![state("P", vec![plain("X").to("F", on("alarm"), ""), end("F")]).to("P", Trigger::Finished, "")]);
    let regions = |second| {
        let regions = vec![state("L", vec![end("F")]), state("R", second)];
        vec![state("P", regions).kind(StateKind::Parallel).to("P", Trigger::Finished, "")]
    };
    loops(regions(vec![end("G")]), "Do not lead straight to the final state");
    ends(regions(vec![plain("X").to("G", on("alarm"), ""), end("G")]));
}

#[test]
fn delays_of_no_time() {
    let after = |seconds: &str| Trigger::After(seconds.into());
    let swap = |back| vec![plain("A").to("B", after("0"), ""), plain("B").to("A", after(back), "")];
    loops(swap("0"), "Make a delay longer than 0 s.");
    ends(swap("0.1"));
    ends(vec![plain("A").to("", after("0"), "")]);
}

#[test]
fn a_history_leads_back_to_the_state_that_was_left() {
    for kind in [StateKind::ShallowHistory, StateKind::DeepHistory] {
        let through = |inside: Vec<Nest>| {
            let inside = inside.into_iter().chain([plain("H").kind(kind)]).collect();
            vec![state("P", inside), plain("Q").to("H", Trigger::None, "")]
        };
        let leaving = || plain("Y").to("Q", Trigger::None, "a");
        loops(through(vec![plain("X").to("Y", Trigger::None, ""), leaving()]), "“Y → Q → H → Y”");
        // It would go round if the history led to X.
        let once = leaving().with(|it| it.transitions[0].when = "not flag".into()).taking(vec![put("flag", "yes")]);
        ends(through(vec![plain("X").to("Y", Trigger::None, "").taking(vec![put("flag", "no")]), once]));
    }
}

fn put(variable: &str, value: &str) -> Step {
    Step::Set { variable: variable.into(), of: Default::default(), value: value.into() }
}

#[test]
fn variables_that_are_set_on_the_way() {
    let pair = |[there, back]: [(&str, Step); 2]| {
        let way = |name, to, (when, step)| plain(name).to(to, Trigger::None, when).taking(vec![step]);
        vec![way("A", "B", there), way("B", "A", back)]
    };
    loops(pair([("not flag and a", put("flag", "yes")), ("flag", put("flag", "no"))]), "for example when a is yes.");
    loops(pair([("not flag", put("flag", "not flag")), ("flag", put("flag", "not flag"))]), "“A → B → A”");
    loops(pair([("laps < 1", put("laps", "3")), ("laps = 3", put("laps", "0"))]), "“A → B → A”");
    ends(pair([("not flag", put("flag", "yes")), ("flag", put("flag", "yes"))]));
    ends(pair([("not flag", put("flag", "not flag")), ("", put("laps", "0"))]));
    ends(pair([("laps < 9", put("laps", "laps + 1")), ("", put("flag", "no"))]));
}

#[test]
fn a_transition_into_its_own_state_is_named_as_it_is_drawn() {
    loops(vec![state("P", vec![plain("X")]).to("X", Trigger::None, "a")], "“P → X (a)” can be taken again and again");
}

#[test]
fn conditions_that_read_what_the_loop_calculates() {
    let pair = |when, value| {
        let there = plain("A").with(|it| it.entry = vec![put("laps", value)]).to("B", Trigger::None, when);
        vec![there, plain("B").to("A", Trigger::None, "")]
    };
    loops(pair("a and laps > 0", "laps + 1"), "again and again within one tick, for example when a is yes.");
    loops(pair("laps = 7", "if a then 7 else 0"), "for example when a is yes.");
    loops(pair("laps < 5000", "laps + 1"), "“A → B (laps below 5000)” and “B → A");
    ends(pair("laps < 400", "laps + 1"));
    ends(pair("laps % 4 > 0", "laps + 1"));
}

#[test]
fn events_that_are_raised_under_a_condition() {
    let only = |when: &str, step| Step::If(vec![Branch { when: when.into(), steps: vec![step] }]);
    for step in [Step::Raise(Invocation::new("alarm", &[])), send("")] {
        loops(rally(only("a", step.clone())), "for example when a is yes.");
        ends(rally(only("a and not a", step)));
    }
    let called = vec![tree("Main", call("Rally", &[])), machine("Rally", rally(only("a", send(""))))];
    assert_eq!(verdict(&project(random::model(), called)), "");
}

#[test]
fn regions_that_take_turns() {
    let regions = |back| {
        let left =
            vec![plain("A").to("B", Trigger::None, "a and in_state(X)"), plain("B").to("A", Trigger::None, back)];
        let right =
            vec![plain("X").to("Y", Trigger::None, "in_state(B)"), plain("Y").to("X", Trigger::None, "in_state(A)")];
        vec![state("P", vec![state("L", left), state("R", right)]).kind(StateKind::Parallel)]
    };
    loops(regions("in_state(Y)"), "for example when a is yes.");
    ends(regions("in_state(Y) and in_state(X)"));
}

#[test]
fn a_loop_between_a_machine_and_one_that_it_calls_is_found() {
    let raising = |event| vec![Step::Raise(Invocation::new(event, &[]))];
    let family = |answer| {
        let serve = plain("Serve").with(|state| state.entry = raising("alarm"));
        let rally = serve.running("Inner").to("", on("noise.loud"), "").taking(raising("alarm"));
        let mut project = with_states(vec![rally]);
        project.behaviours.push(machine("Inner", vec![plain("Return").to("", on("alarm"), "a").taking(answer)]));
        verdict(&project)
    };
    assert!(family(raising("noise.loud")).contains("again and again"));
    assert_eq!(family(Vec::new()), "");
}

fn loops_in(project: &Project) -> Vec<String> {
    check(project).iter().filter(|finding| finding.code == "instant-loop").map(ToString::to_string).collect()
}

#[test]
fn two_loops_through_one_state_are_both_shown() {
    let hub = plain("A").to("B", Trigger::None, "a").to("C", Trigger::None, "b");
    let back = |name| plain(name).to("A", Trigger::None, "");
    let found = loops_in(&with_states(vec![hub, back("B"), back("C")]));
    assert!(found.len() == 2 && found[0].contains("A → B → A") && found[1].contains("A → C → A"), "{found:?}");
}

#[test]
fn a_loop_is_found_far_from_the_start() {
    let step = |at: usize| {
        let onward = plain(&format!("S{at}")).to(&format!("S{}", at + 1), Trigger::After("30".into()), "a");
        onward.to("S0", on("alarm"), "")
    };
    let last = plain("S20").to("S20", Trigger::None, "b and laps >= 0").taking(vec![put("laps", "laps + 1")]);
    assert_eq!(loops_in(&with_states((0..20).map(step).chain([last]).collect())).len(), 1);
}

#[test]
fn a_random_machine_that_runs_away_has_been_warned_of() {
    let (mut runaways, mut missed) = (0, Vec::new());
    for seed in 0..std::env::var("ETHOGRAM_SEEDS").map_or(100, |count| count.parse().unwrap()) {
        let project = random::project(seed);
        let program = compile(&project, None).unwrap();
        let (mut tracer, mut agent) = (Tracer::new(&program), Agent::new(&program, 0));
        let mut faults =
            random::script(seed, &program, 60).into_iter().filter_map(|it| tracer.tick(&mut agent, &it).unwrap().fault);
        if faults.any(|fault| fault.contains("looping")) {
            runaways += 1;
            missed.extend(loops_in(&project).is_empty().then_some(seed));
        }
    }
    println!("{runaways} ran away, and these had no warning: {missed:?}");
    assert!(runaways >= 10 && missed.len() * 10 <= runaways, "{missed:?} of {runaways}");
}

#[test]
fn an_example_has_all_that_the_loop_needs() {
    let echo = plain("A").to("A", on("alarm"), "a").taking(vec![Step::Raise(Invocation::new("alarm", &[]))]);
    let found = loops_in(&with_states(vec![echo]));
    assert!(found[0].contains("for example when alarm arrives and a is yes."), "{found:?}");

    let swap = state("L", vec![plain("A").to("B", Trigger::None, "a"), plain("B").to("A", Trigger::None, "")]);
    let watch = state("R", vec![plain("X").to("Out", Trigger::None, "not b")]);
    let found = loops_in(&with_states(vec![state("P", vec![watch, swap]).kind(StateKind::Parallel), plain("Out")]));
    assert!(found[0].contains("for example when b is yes and a is yes."), "{found:?}");

    let late = plain("A").to("B", Trigger::After("7200".into()), "");
    let found = loops_in(&with_states(vec![late, plain("B").to("B", Trigger::None, "a")]));
    assert!(found[0].contains("for example when it is in “B” and a is yes."), "{found:?}");
}

#[test]
fn thresholds_that_nothing_changes_keep_their_values() {
    let with_bounds = |high: &str, low: &str| {
        let there = plain("A").to("B", Trigger::None, "power > high");
        let mut project = with_states(vec![there, plain("B").to("A", Trigger::None, "power < low")]);
        let bound = |name, first: &str| Variable { initial: first.into(), ..variable(name, Type::Number) };
        project.variables.extend([bound("high", high), bound("low", low)]);
        loops_in(&project)
    };
    assert_eq!(with_bounds("70", "30"), [""; 0]);
    assert!(with_bounds("30", "70")[0].contains("can go round for ever within one tick, for example when power is"));
}

#[test]
fn a_loop_that_needs_several_exact_values_is_found() {
    let when = "power = 42 and speed = 17".into();
    let raise = Step::If(vec![Branch { when, steps: vec![Step::Raise(Invocation::new("alarm", &[]))] }]);
    let found = loops_in(&with_states(rally(raise)));
    assert!(found[0].contains("power is 42 and speed is 17"), "{found:?}");
}
