//! Starts a test from a run.

use ethogram_model::project::{Assertion, Does, Expectation, Fact, Id, PartFact, Test};
use ethogram_runtime::Thing;

use crate::arena::TICK_MS;
use crate::recording::Recording;

/// A test that repeats the run up to its present tick. It expects what the agent is doing there to begin in time,
/// and each measure that has risen to get as far.
///
/// It is run once, and keeps only what held: a run that was edited on the way can go differently from its start.
pub fn test_from_run(recording: &Recording, agent: Option<Thing>, id: Id, name: &str) -> Test {
    let doing = |thing| {
        let look = recording.journal().latest(thing, recording.tick(), |turn| turn.doing.is_some())?;
        Some(begins_in_time(recording, thing, look.outline().locate(look.turn.doing?)?.ids()?))
    };
    let risen = recording.now().measures().into_iter().filter(|measure| measure.1 > 0.0);
    let risen = risen.map(|(measure, bound)| Assertion::AtLeast { measure: measure.to_owned(), bound }.into());
    let mut test = repeating(recording, id, name, agent.and_then(doing).into_iter().chain(risen).collect());
    let mut verdicts = super::run(&recording.edition().project, &test).verdicts.into_iter();
    test.expect.retain(|_| verdicts.next().is_none_or(|verdict| verdict.passed));
    test
}

/// A test that repeats the run up to its present tick, and expects a part to have begun by then, whether or not it did.
pub fn test_expecting(recording: &Recording, agent: Thing, part: (Id, Id), id: Id, name: &str) -> Test {
    repeating(recording, id, name, vec![begins_in_time(recording, agent, part)])
}

fn seconds_run(recording: &Recording) -> f64 {
    recording.now().elapsed_ms().max(TICK_MS) as f64 / 1000.0
}

fn begins_in_time(recording: &Recording, agent: Thing, (behaviour, part): (Id, Id)) -> Expectation {
    let world = recording.now().world();
    let of = world.and_then(|world| Some(world.stage().character(world.body(agent)?.figure.kind).id));
    let fact = Fact::Part(PartFact { behaviour, part, does: Does::Begins });
    let any = recording.journal().agents().nth(1).is_some();
    Expectation { of, any, ..Assertion::Within { seconds: seconds_run(recording), fact }.into() }
}

fn repeating(recording: &Recording, id: Id, name: &str, expect: Vec<Expectation>) -> Test {
    Test {
        id,
        name: name.to_owned(),
        venue: recording.edition().venue,
        seconds: seconds_run(recording),
        seeds: (recording.seed(), recording.seed()),
        script: recording.script().iter().filter(|input| input.after < recording.tick()).cloned().collect(),
        expect,
    }
}
