//! Follows one expectation through one run.

use std::collections::BTreeMap;

use ethogram_compiler::words::spaced;
use ethogram_model::project::{Assertion, Expectation, Id, Venue};
use ethogram_runtime::Thing;

use super::{Failure, wording};
use crate::recording::{Edition, ProbeScope, Question, Recording, Turn};

pub(super) struct Judge {
    claim: Assertion,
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
        if let Assertion::AtLeast { measure, .. } | Assertion::AtMost { measure, .. } = &claim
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

    /// An agent is judged if it is of the character or one of its kinds, and its behaviour has the parts that are named.
    fn covers(&self, recording: &Recording, thing: Thing, turn: &Turn) -> bool {
        let character =
            recording.now().world().and_then(|world| Some(world.stage().character(world.body(thing)?.figure.kind)));
        let counts_as = |id: Id| character.is_some_and(|it| recording.edition().project.counts_as(it, id));
        let runs = |behaviour: Id| turn.outline.definition().behaviours.iter().any(|it| it.id == behaviour.as_str());
        let mut parts = self.claim.facts().into_iter().filter_map(|fact| fact.part());
        self.character.is_none_or(counts_as) && parts.all(|part| runs(part.behaviour))
    }
}

struct JudgedAgent {
    /// The time of the tick before its first.
    born_ms: u64,
    /// Whether what it owes has happened.
    is_settled: bool,
    has_failed: bool,
    /// Whether there has been a tick after which it could be asked.
    was_asked: bool,
}

impl JudgedAgent {
    fn age_in_seconds(&self, recording: &Recording) -> f64 {
        (recording.now().elapsed_ms() - self.born_ms) as f64 / 1000.0
    }
}

pub(super) struct Hearing<'a> {
    judge: &'a Judge,
    /// With none, the agent is not judged.
    agents: BTreeMap<Thing, Option<JudgedAgent>>,
    /// The first, or where one agent is enough, the last.
    failure: Option<Failure>,
}

impl Hearing<'_> {
    /// Takes the tick that an agent has just had.
    pub fn take(&mut self, recording: &Recording, thing: Thing, who: &str, turn: &Turn) {
        let (judge, now) = (self.judge, recording.now());
        let born_ms = if recording.tick() == 1 { 0 } else { now.elapsed_ms().saturating_sub(crate::arena::TICK_MS) };
        let new = JudgedAgent { born_ms, is_settled: false, has_failed: false, was_asked: false };
        let meet = || judge.covers(recording, thing, turn).then_some(new);
        let Some(agent) = self.agents.entry(thing).or_insert_with(meet) else { return };
        // A removed agent can no longer be asked about.
        let is_gone = now.agent(thing).is_none() && judge.questions.iter().any(|it| it.0.needs_simulation());
        if (self.failure.is_some() && !judge.any) || agent.has_failed || agent.is_settled || is_gone {
            return;
        }
        agent.was_asked = true;
        let holds = |place: usize| judge.questions[place].0.holds(now, thing, turn);
        let words = |place: usize| &judge.questions[place].1;
        let age_ms = (now.elapsed_ms() - agent.born_ms) as f64;
        let seen = match judge.claim {
            Assertion::Always(_) if !holds(0) => format!("For {who}, it is not so that {}.", words(0)),
            Assertion::Never(_) if holds(0) => format!("For {who}, {}.", words(0)),
            Assertion::Within { seconds, .. } if age_ms > (seconds * 1000.0).round() => {
                format!("For {who}, {seconds} s have passed without it.")
            }
            Assertion::Within { .. } | Assertion::Before(..) if holds(0) => return agent.is_settled = true,
            Assertion::Before(..) if holds(1) => format!("For {who}, {} first.", words(1)),
            _ => return,
        };
        agent.has_failed = true;
        self.failure = Some(Failure { seed: recording.seed(), tick: recording.tick(), agent: Some(thing), seen });
    }

    fn judged(&self) -> impl Iterator<Item = (Thing, &JudgedAgent)> {
        self.agents.iter().filter_map(|(&thing, agent)| Some((thing, agent.as_ref()?)))
    }

    /// Whether a finished run left it undecided, and did not merely go against it.
    pub fn is_open(&self, recording: &Recording) -> bool {
        let now = recording.now();
        let mut judged = self.judged().peekable();
        match self.judge.claim {
            _ if recording.tick() == 0 => true,
            Assertion::AtLeast { .. } | Assertion::AtMost { .. } => false,
            _ if judged.peek().is_none() => true,
            // If a rule ends the run, what has not happened by then never will.
            Assertion::Within { seconds, .. } if self.failure.is_none() && !now.was_ended() => {
                judged.any(|(thing, agent)| {
                    !agent.is_settled && now.agent(thing).is_some() && agent.age_in_seconds(recording) < seconds
                })
            }
            Assertion::Within { .. } | Assertion::Always(_) | Assertion::Never(_) | Assertion::Before(..) => false,
        }
    }

    pub fn end(self, recording: &Recording) -> Option<Failure> {
        let failure = |agent, seen| Failure { seed: recording.seed(), tick: recording.tick(), agent, seen };
        let measured = |measure: &str, fits: &dyn Fn(f64) -> bool| {
            let value = recording.now().outcomes().into_iter().find(|it| it.0 == measure).map_or(0.0, |it| it.1);
            (!fits(value)).then(|| failure(None, format!("The run ended with {} at {value}.", spaced(measure))))
        };
        let mut judged = self.judged().peekable();
        let owes_nothing = matches!(self.judge.claim, Assertion::Always(_) | Assertion::Never(_));
        let has_passed =
            |agent: &JudgedAgent| agent.is_settled || (owes_nothing && agent.was_asked && !agent.has_failed);
        match &self.judge.claim {
            _ if recording.tick() == 0 => Some(failure(None, "A rule ended the run before its first tick.".into())),
            Assertion::AtLeast { measure, bound } => measured(measure, &|value| value >= *bound),
            Assertion::AtMost { measure, bound } => measured(measure, &|value| value <= *bound),
            _ if self.judge.any && self.agents.values().flatten().any(has_passed) => None,
            _ if self.failure.is_some() => self.failure.clone(),
            _ if judged.peek().is_none() => Some(failure(None, "No agent that it is about took part.".into())),
            claim => {
                let (thing, agent) = judged.find(|(_, agent)| !has_passed(agent))?;
                let who = recording.journal().label(thing)?;
                let age = agent.age_in_seconds(recording);
                let seen = match claim {
                    _ if !agent.was_asked => format!("{who} was removed before this could be judged."),
                    _ if recording.now().agent(thing).is_none() => format!("{who} was removed before this happened."),
                    Assertion::Within { seconds, .. } if age < *seconds => format!(
                        "The run ended before this could be judged: {who} had had {age} s of its {seconds} s. \
                         Let the run go on for longer, or have the agent arrive sooner."
                    ),
                    _ => format!("The run ended before this happened for {who}."),
                };
                Some(failure(Some(thing), seen))
            }
        }
    }
}
