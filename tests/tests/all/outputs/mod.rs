//! Outputs of actions and of called behaviours.

mod editing;
mod games;

use std::sync::Arc;

use ethogram_core::bench::{TickTrace, Tracer, parse_script};
use ethogram_core::project::*;
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_core::{Project, check, compile, file, why};
use ethogram_runtime::{Agent, Thing, Value};
use ethogram_tests::draw::*;
use ethogram_tests::shelter::{model, shelter};
use serde_json::json;

const FINDS: &str = r#"{"outputs": {"find_cover": {"spot": 7, "quality": 99}}}
{"finish": {"find_cover": "success"}}"#;

fn play(project: &Project, script: &str) -> (Agent, Vec<TickTrace>) {
    let program = compile(project, None).unwrap();
    let mut tracer = Tracer::new(&program);
    let mut agent = Agent::new(&program, 0);
    let inputs = parse_script(script, &program).unwrap();
    let ticks = inputs.iter().map(|input| tracer.tick(&mut agent, input).unwrap()).collect();
    (agent, ticks)
}

fn last_calls(project: &Project, script: &str) -> Vec<String> {
    play(project, script).1.pop().unwrap().calls
}

/// The project with one piece of its file's text replaced.
fn edited(project: &Project, old: &str, new: &str) -> Project {
    let text = file::to_text(project);
    assert!(text.contains(old), "{old} is not in {text}");
    file::from_text(&text.replace(old, new)).unwrap()
}

fn part(project: &Project, name: &str) -> (Id, Id) {
    let named = |it: &Behaviour| Some((it.id, it.parts().find(|part| part.name() == Some(name))?.id()));
    project.behaviours.iter().find_map(named).unwrap()
}

/// "Hide" as a machine, whose first state calls a machine that finds the cover.
fn as_machines() -> Project {
    let working = |work| move |state: &mut State| state.body = Some(Body { work, repeat: false });
    let find = Work::Action(Invocation::new("find_cover", &[]).putting("spot", "found").putting("quality", "safety"));
    let search = state("Search", vec![]).with(working(find)).to("Found", Trigger::BodyTrue, "");
    let ask = Work::Call(Invocation::new("Scout", &[]).putting("found", "cover"));
    let go = Work::Action(Invocation::new("go_to", &[("target", "cover"), ("hurry", "safety")]));
    let ask = state("Ask", vec![]).with(working(ask)).to("Go", Trigger::BodyTrue, "");
    let mut project = shelter();
    project.behaviours[0].graph = machine("", vec![ask, state("Go", vec![]).with(working(go))]).graph;
    project.behaviours[1].graph = machine("", vec![search, state("Found", vec![]).kind(StateKind::Final)]).graph;
    project
}

#[test]
fn what_was_found_is_used_in_the_same_tick_within_its_range() {
    for project in [shelter(), as_machines()] {
        let (agent, ticks) = play(&project, FINDS);
        assert!(ticks[0].outputs.is_empty(), "an action that is running gives nothing");
        assert_eq!(ticks[1].calls, ["update find_cover", "start go_to(7,10.0)"]);
        let given = [("spot", 7), ("quality", 10)];
        assert_eq!(
            ticks[1].outputs,
            given.map(|(name, value)| json!({"action": "find_cover", "name": name, "value": value}))
        );
        assert_eq!(agent.variable("cover"), Some(Thing(7).into()));
    }
    assert_eq!(check(&shelter()), []);
}

#[test]
fn a_failure_leaves_the_variables_as_they_were() {
    let (agent, ticks) = play(&shelter(), &FINDS.replace("success", "failure"));
    assert_eq!((ticks[1].status, ticks[1].outputs.len()), ("false", 0));
    assert_eq!(["cover", "safety"].map(|name| agent.variable(name)), [Some(Value::Nothing), Some(0.0.into())]);
}

#[test]
fn the_bench_gives_an_outputs_default_until_it_is_set() {
    let calls = last_calls(&shelter(), r#"{"finish": {"find_cover": "success"}}"#);
    assert_eq!(calls, ["start find_cover", "start go_to(null,5.0)"]);
}

#[test]
fn a_script_that_gives_a_wrong_output_is_refused() {
    let program = compile(&shelter(), None).unwrap();
    let refusal = |script| parse_script(script, &program).unwrap_err().to_string();
    assert!(refusal(r#"{"outputs": {"find_cover": {"spott": 1}}}"#).contains("Did you mean “spot”?"));
    let wrong_type = refusal(r#"{"outputs": {"find_cover": {"quality": "good"}}}"#);
    assert_eq!(wrong_type, "line 1: The output “quality” needs a whole number, not \"good\".");
}

#[test]
fn the_checker_says_what_is_wrong_with_an_output() {
    let cases = [
        (r#""spot": "found""#, r#""place": "found""#, "“Find cover” has no output called “place”."),
        (r#""spot": "found""#, r#""spot": "lost""#, "There is no variable called “lost”."),
        (r#""found": "cover""#, r#""found": "safety""#, "The output “found” is a thing, but “safety” holds a number."),
        (r#", "output": true"#, "", "“Scout” has no output called “found”."),
    ];
    for (old, new, message) in cases {
        let errors = compile(&edited(&shelter(), old, new), None).unwrap_err();
        assert_eq!(Vec::from_iter(errors.iter().map(|error| &error.message)), [message]);
    }
}

#[test]
fn why_says_where_a_value_came_from() {
    let project = shelter();
    let edition = Edition::new(&Arc::new(project.clone()), Venue::Bench(project.behaviours[0].id)).unwrap();
    let mut recording = Recording::new(edition, 0, Vec::new());
    let mut finish_and_ask = |action: &str, success, about: &str| {
        recording.give(ON_BENCH, Given::Finish { action: action.into(), success, handle: None }).unwrap();
        assert!(recording.advance());
        let (behaviour, part) = part(&project, about);
        why::ask(recording.journal(), ON_BENCH, recording.tick(), behaviour, part).unwrap().text()
    };
    assert_eq!(finish_and_ask("find_cover", false, "Ask"), "“Search” failed. So “Ask” left “cover” unchanged.");
    assert_eq!(finish_and_ask("find_cover", true, "Ask"), "“Search” succeeded. So “Ask” filled “cover”.");
    assert_eq!(finish_and_ask("go_to", false, "go_to"), "“go_to” failed. “Ask” last filled “cover” at tick 2.");
}
