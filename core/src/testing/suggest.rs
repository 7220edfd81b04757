//! Starts a test from a run.

use ethogram_runtime::Thing;

use crate::arena::TICK_MS;
use crate::project::{Claim, Does, Expectation, Fact, Id, PartFact, Test};
use crate::recording::Recording;

/// A test that repeats the run up to its present tick. It expects what the agent is doing there to begin in time,
/// and each measure that has risen to get as far.
///
/// It is run once, and keeps only what held: a run that was edited on the way can go differently from its start.
pub fn test_from_run(recording: &Recording, agent: Option<Thing>, id: Id, name: &str) -> Test {
    let (now, tick) = (recording.now(), recording.tick());
    let seconds = now.elapsed_ms().max(TICK_MS) as f64 / 1000.0;
    let doing = |thing| {
        let look = recording.journal().latest(thing, tick, |turn| turn.doing.is_some())?;
        let (behaviour, part) = look.outline().locate(look.turn.doing?)?.ids()?;
        let of = now.world().and_then(|world| Some(world.stage().character(world.body(thing)?.figure.kind).id));
        let fact = Fact::Part(PartFact { behaviour, part, does: Does::Begins });
        let any = recording.journal().agents().nth(1).is_some();
        Some(Expectation { of, any, ..Claim::Within { seconds, fact }.into() })
    };
    let risen = now.measures().into_iter().filter(|measure| measure.1 > 0.0);
    let risen = risen.map(|(measure, bound)| Claim::AtLeast { measure: measure.to_owned(), bound }.into());
    let mut test = Test {
        id,
        name: name.to_owned(),
        venue: recording.edition().venue,
        seconds,
        seeds: (recording.seed(), recording.seed()),
        script: recording.script().iter().filter(|input| input.after < tick).cloned().collect(),
        expect: agent.and_then(doing).into_iter().chain(risen).collect(),
    };
    let mut verdicts = super::run(&recording.edition().project, &test).verdicts.into_iter();
    test.expect.retain(|_| verdicts.next().is_none_or(|verdict| verdict.passed));
    test
}
