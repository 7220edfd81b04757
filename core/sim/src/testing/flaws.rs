//! What makes a run worthless as evidence, whatever its expectations found.

use std::collections::BTreeMap;

use ethogram_compiler::finding::Lack;
use ethogram_compiler::words;
use ethogram_model::project::{Fact, Test, Type};
use ethogram_runtime::internal::definition::Op;
use ethogram_runtime::{SensorId, Thing};

use super::Failure;
use crate::arena::{Change, NoteKind};
use crate::recording::{ProbeScope, Recording};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// An agent or the arena reported a fault.
    Fault,
    /// It depends on a sensor or an action that is not bound, and that the test never sets or finishes.
    Unbound(Lack),
    /// An input of its script was never given.
    Undelivered,
    /// The expectation at this place could be found neither true nor false.
    Unjudged(usize),
}

/// Each flaw with where it was first seen.
pub type Flaws = BTreeMap<Flaw, Failure>;

impl Flaw {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Unbound(lack) => lack.code(),
            Self::Undelivered => "undelivered",
            Self::Unjudged(_) => "unjudged",
        }
    }

    pub(super) fn complaint(&self, Failure { seed, tick, seen, .. }: &Failure) -> String {
        match self {
            Self::Fault => format!("The run with seed {seed} had a fault at tick {tick}. {seen}"),
            Self::Unbound(_) | Self::Undelivered => seen.clone(),
            Self::Unjudged(place) => format!("With seed {seed}, expectation {} could not be judged. {seen}", place + 1),
        }
    }
}

/// The first fault of the tick that has just run, or of the run's start.
pub(super) fn fault(recording: &Recording) -> Option<Failure> {
    let tick = recording.tick();
    let at_start = recording.now().world().filter(|_| tick == 0).into_iter().flat_map(|world| world.notes());
    let mut notes = at_start.chain(recording.journal().notes(tick..=tick).map(|(_, note)| note));
    let note = notes.find(|note| note.kind() == NoteKind::Fault)?;
    let who = recording.journal().label(note.thing);
    let seen = who.map_or_else(|| note.text(), |who| format!("{who}: {}", note.text()));
    Some(Failure { seed: recording.seed(), tick, agent: who.map(|_| note.thing), seen })
}

/// The sensors that a test's own conditions read, with their names.
pub(super) fn sensors_expected(test: &Test, scope: &ProbeScope) -> Vec<(SensorId, String)> {
    let vocabulary = scope.vocabulary();
    let formulas = test.expect.iter().flat_map(|it| it.that.facts()).filter_map(Fact::formula);
    let parts = formulas.flat_map(|formula| vocabulary.resolve(formula, Some(&Type::YesNo)).parts);
    let sensor = |op| match op {
        Op::Sensor(id, _) => Some((id, vocabulary.model().sensors[id.index()].name.clone())),
        _ => None,
    };
    parts.filter_map(|part| sensor(part.op)).collect()
}

/// What a finished run in the arena depended on, that neither a binding nor the test gave it.
pub(super) fn unbound(recording: &Recording, expected: &[(SensorId, String)]) -> Flaws {
    let Some(world) = recording.now().world() else { return Flaws::new() };
    let is_binding = |lack: &Lack| matches!(lack, Lack::SensorBinding { .. } | Lack::ActionBinding { .. });
    let by_agents = world.misses().iter().filter(|miss| is_binding(&miss.lack) && !world.was_made_good(&miss.lack));
    let by_agents = by_agents.map(|miss| (miss.lack.clone(), miss.tick, miss.agent));
    let was_set = |sensor: SensorId| {
        world.inputs().iter().any(|(_, input)| matches!(input.change, Change::Sensor(set, ..) if set == sensor))
    };
    let by_test = expected.iter().filter(|(sensor, _)| world.is_set_by_hand(*sensor) && !was_set(*sensor));
    let by_test = by_test.map(|(_, name)| (Lack::SensorBinding { sensor: name.clone() }, 1, None));
    let mut flaws = Flaws::new();
    for (lack, tick, agent) in by_agents.chain(by_test) {
        let failure = Failure { seed: recording.seed(), tick, agent, seen: lack.to_string() };
        flaws.entry(Flaw::Unbound(lack)).or_insert(failure);
    }
    flaws
}

/// The first input of the script that a finished run never got. A rule may end a run before its script does.
pub(super) fn undelivered(recording: &Recording) -> Option<Failure> {
    let now = recording.now();
    let tick = recording.tick();
    let is_for_nobody = |thing| now.world().is_some_and(|world| !world.has_had(Thing(thing)));
    recording.script().iter().find_map(|input| {
        let why = if input.after > tick && !now.was_ended() {
            "comes after the test has ended. Let the test last longer, or delete that input"
        } else if input.after < tick && is_for_nobody(input.thing) {
            "is for a thing that never takes part. Delete that input"
        } else {
            return None;
        };
        let seen = format!("“{}”, after tick {}, {why}.", words::given(&input.give), input.after);
        Some(Failure { seed: recording.seed(), tick, agent: None, seen })
    })
}
