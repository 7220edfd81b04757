//! Follows one expectation through one run.

use std::collections::BTreeMap;

use ethogram_runtime::Thing;

use super::{Failure, wording};
use crate::project::{Claim, Expectation, Id, Venue};
use crate::recording::{Edition, ProbeScope, Question, Recording, Turn};
use crate::words::spaced;

pub(super) struct Judge {
    claim: Claim,
    character: Option<Id>,
    /// One agent for which it holds is enough.
    any: bool,
    /// One for each of the claim's facts, with its words.
    questions: Vec<(Question, String)>,
}

impl Judge {
    pub fn new(expectation: &Expectation, edition: &Edition, scope: &ProbeScope) -> Result<Self, String> {
        let (project, claim) = (&*edition.project, expectation.that.clone());
        let character = expectation.of.filter(|_| matches!(edition.venue, Venue::Scenario(_)));
        if character.is_some_and(|id| project.characters.iter().all(|character| character.id != id)) {
            return Err("The character that an expectation is about no longer exists. Choose another.".into());
        }
        if !(0.0..=100.0).contains(&expectation.percent) {
            return Err(format!("{}% is no share of runs. Give it from 0 to 100.", expectation.percent));
        }
        if let Claim::AtLeast { measure, .. } | Claim::AtMost { measure, .. } = &claim
            && !project.outcome_names(edition.venue).contains(measure)
        {
            return Err(format!("There is no measure called “{measure}” here. Choose another."));
        }
        let question = |fact| Ok((scope.question(fact)?, wording::fact(project, fact)));
        let questions = claim.facts().into_iter().map(question).collect::<Result<_, String>>()?;
        Ok(Self { claim, character, any: expectation.any, questions })
    }

    pub fn hear(&self) -> Hearing<'_> {
        Hearing { judge: self, agents: BTreeMap::new(), failure: None }
    }

    /// An agent is judged if it is of the character, and its behaviour has the parts that are named.
    fn covers(&self, recording: &Recording, thing: Thing, turn: &Turn) -> bool {
        let character = || {
            let world = recording.now().world()?;
            Some(world.stage().character(world.body(thing)?.figure.kind).id)
        };
        let runs = |behaviour: Id| turn.outline.definition().behaviours.iter().any(|it| it.id == behaviour.as_str());
        let mut parts = self.claim.facts().into_iter().filter_map(|fact| fact.part());
        self.character.is_none_or(|id| character() == Some(id)) && parts.all(|part| runs(part.behaviour))
    }
}

struct Subject {
    /// The time of the tick before its first.
    born_ms: u64,
    /// Whether what it owes has happened.
    is_settled: bool,
    has_failed: bool,
}

pub(super) struct Hearing<'a> {
    judge: &'a Judge,
    /// With none, the agent is not judged.
    agents: BTreeMap<Thing, Option<Subject>>,
    /// The first, or where one agent is enough, the last.
    failure: Option<Failure>,
}

impl Hearing<'_> {
    /// Takes the tick that an agent has just had.
    pub fn take(&mut self, recording: &Recording, thing: Thing, who: &str, turn: &Turn) {
        let (judge, now) = (self.judge, recording.now());
        let born_ms = if recording.tick() == 1 { 0 } else { now.elapsed_ms().saturating_sub(crate::arena::TICK_MS) };
        let meet = || {
            judge.covers(recording, thing, turn).then_some(Subject { born_ms, is_settled: false, has_failed: false })
        };
        let Some(subject) = self.agents.entry(thing).or_insert_with(meet) else { return };
        // A removed agent can no longer be asked about.
        let is_gone = now.agent(thing).is_none() && judge.questions.iter().any(|it| it.0.needs_simulation());
        if (self.failure.is_some() && !judge.any) || subject.has_failed || subject.is_settled || is_gone {
            return;
        }
        let holds = |place: usize| judge.questions[place].0.holds(now, thing, turn);
        let words = |place: usize| &judge.questions[place].1;
        let age_ms = (now.elapsed_ms() - subject.born_ms) as f64;
        let seen = match judge.claim {
            Claim::Always(_) if !holds(0) => format!("For {who}, it is not so that {}.", words(0)),
            Claim::Never(_) if holds(0) => format!("For {who}, {}.", words(0)),
            Claim::Within { seconds, .. } if age_ms > (seconds * 1000.0).round() => {
                format!("For {who}, {seconds} s have passed without it.")
            }
            Claim::Within { .. } | Claim::Before(..) if holds(0) => return subject.is_settled = true,
            Claim::Before(..) if holds(1) => format!("For {who}, {} first.", words(1)),
            _ => return,
        };
        subject.has_failed = true;
        self.failure = Some(Failure { seed: recording.seed(), tick: recording.tick(), agent: Some(thing), seen });
    }

    pub fn end(self, recording: &Recording) -> Option<Failure> {
        let failure = |agent, seen| Failure { seed: recording.seed(), tick: recording.tick(), agent, seen };
        let measured = |measure: &str, fits: &dyn Fn(f64) -> bool| {
            let value = recording.now().outcomes().into_iter().find(|it| it.0 == measure).map_or(0.0, |it| it.1);
            (!fits(value)).then(|| failure(None, format!("The run ended with {} at {value}.", spaced(measure))))
        };
        let mut subjects =
            self.agents.iter().filter_map(|(&thing, subject)| Some((thing, subject.as_ref()?))).peekable();
        let owes_nothing = matches!(self.judge.claim, Claim::Always(_) | Claim::Never(_));
        let has_passed = |subject: &Subject| subject.is_settled || (owes_nothing && !subject.has_failed);
        match &self.judge.claim {
            Claim::AtLeast { measure, bound } => measured(measure, &|value| value >= *bound),
            Claim::AtMost { measure, bound } => measured(measure, &|value| value <= *bound),
            _ if self.judge.any && self.agents.values().flatten().any(has_passed) => None,
            _ if self.failure.is_some() => self.failure.clone(),
            _ if subjects.peek().is_none() => Some(failure(None, "No agent that it is about took part.".into())),
            Claim::Always(_) | Claim::Never(_) => None,
            // One that was spawned too late to have had its time is not blamed.
            claim => {
                let had_its_time = |subject: &Subject| match claim {
                    Claim::Within { seconds, .. } if subject.born_ms > 0 && !self.judge.any => {
                        (recording.now().elapsed_ms() - subject.born_ms) as f64 >= seconds * 1000.0
                    }
                    _ => true,
                };
                let (thing, _) = subjects.find(|(_, subject)| !subject.is_settled && had_its_time(subject))?;
                let who = recording.journal().label(thing)?;
                Some(failure(Some(thing), format!("The run ended before this happened for {who}.")))
            }
        }
    }
}
