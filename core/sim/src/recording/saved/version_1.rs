//! Brings a run of version 1 up to date. The sentences, ids and numbers that it used as data are read here alone.
//!
//! Its marks and its words are as they still are.

use std::collections::HashMap;

use ethogram_compiler::compile::Compiled;
use ethogram_compiler::source_map::{BehaviourMap, NodeSource};
use ethogram_model::project::Id;
use ethogram_model::project::offer::Verb;
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{Behaviour, Op, Role};

use super::format::*;
use crate::arena::{FailedAction, Message, Reason};
use crate::recording::{Gave, ProgramOutline, Topic};

/// A program was its export alone.
type OldProgram = String;
/// A note was its tick, its thing, the number of its kind, and its text.
type OldNote = (u32, u64, usize, String);

/// How that release worded each reason. These stay, whatever becomes of the words on screen.
const REASONS: [(Reason, &str); 17] = [
    (Reason::NoTarget, "it has no target"),
    (Reason::TargetUnknown, "it does not know where the target is"),
    (Reason::TargetGone, "the target is not where it was last seen"),
    (Reason::NotTouching, "it is not touching the target"),
    (Reason::OutOfSight, "the target is out of sight"),
    (Reason::OutOfReach, "the target is out of reach"),
    (Reason::NotCarried, "it does not carry that"),
    (Reason::NoSuchProperty, "it has no such property"),
    (Reason::ClaimLost, "another got there first, or the target could not be moved"),
    (Reason::NoWay, "it knows no way there"),
    (
        Reason::NoWayYet,
        "it knows no way there. Let it explore first, or tick the character’s “Knows the layout in advance”",
    ),
    (Reason::NowhereToGo, "it knows of nowhere to go"),
    (Reason::NoSuchZone, "this scenario has no such zone. Draw it here, or play another scenario"),
    (Reason::NoRouteGiven, "it has been given no route"),
    (Reason::NoSuchRoute, "this scenario has no such route. Draw it here, or play another scenario"),
    (Reason::Cornered, "it is cornered"),
    (Reason::Blocked, "something blocks the way"),
];

/// The arbiter's remarks were the values of expressions with this bit in their numbers.
const REMARK_BIT: u32 = 1 << 31;

/// There is none if it is damaged.
pub(super) fn migrate(text: &[u8]) -> Option<Stored> {
    let old: Stored<OldProgram, OldNote> = serde_json::from_slice(text).ok()?;
    let mut programs = Vec::new();
    let mut outlines = Vec::new();
    for export in old.programs {
        let program = Program::from_json(&export).ok()?;
        let maps = program.definition().behaviours.iter().map(source_map).collect::<Option<Vec<_>>>()?;
        programs.push(StoredProgram { export, source_map: maps.into_iter().map(StoredMap::from).collect() });
        outlines.push(ProgramOutline::new(Compiled { program, source_map: Default::default() }));
    }
    let turn = |(program, steps): (usize, _)| Some((program, typed_steps(steps, outlines.get(program)?)?));
    let actions = actions_by_title(&outlines);
    let chapter = |StoredChapter { marks, notes, tracks }: StoredChapter<OldNote>| {
        let notes = notes.into_iter().map(|note| typed_note(note, &actions)).collect::<Option<_>>()?;
        Some(StoredChapter { marks, notes, tracks })
    };
    Some(Stored {
        format: old.format,
        version: VERSION,
        seed: old.seed,
        venue: old.venue,
        editions: old.editions,
        agent: old.agent,
        script: old.script,
        start: old.start,
        cast: old.cast,
        programs,
        turns: old.turns.into_iter().map(turn).collect::<Option<_>>()?,
        chapters: old.chapters.into_iter().map(chapter).collect::<Option<_>>()?,
        film: old.film,
        predates_rules: true,
        cutoff: None,
    })
}

/// A node's id began with that of its drawn part. `@` followed in a copy, and `/` in what lay inside it.
fn source_map(behaviour: &Behaviour) -> Option<BehaviourMap> {
    let mut is_generated = vec![false; behaviour.nodes.len()];
    for generator in behaviour.tasks().filter(|task| matches!(task.role, Role::Generator { .. })) {
        generator.children.iter().for_each(|&goal| is_generated[goal as usize] = true);
    }
    let source = |(id, is_generated): (&str, bool)| {
        if matches!(id, "@drives" | "table/plan" | "table/goals") {
            return Some(NodeSource::Implied);
        }
        let part = Id::parse(id.split(['/', '@']).next()?)?;
        Some(match (id.contains('/'), id.contains('@')) {
            (true, _) if behaviour.is_machine() => NodeSource::Body(part),
            (true, _) => NodeSource::Inside(part),
            (false, true) if is_generated => NodeSource::GeneratedGoal(part),
            (false, true) => NodeSource::Copy(part),
            (false, false) => NodeSource::Drawn(part),
        })
    };
    let written_name = |place: u32| {
        let (written, _) = behaviour.scope.variables.get(place as usize)?.name.rsplit_once(" @")?;
        Some((place, written.to_owned()))
    };
    let resources = behaviour.resources().unwrap_or_default();
    Some(BehaviourMap {
        id: Id::parse(&behaviour.id)?,
        nodes: behaviour.nodes.iter().map(|node| &*node.id).zip(is_generated).map(source).collect::<Option<_>>()?,
        states: behaviour.states.iter().map(|state| Id::parse(&state.id)).collect(),
        transitions: behaviour.transitions.iter().map(|it| Id::parse(&it.id)).collect::<Option<_>>()?,
        resources: resources.iter().map(|resource| Id::parse(&resource.id)).collect::<Option<_>>()?,
        written_names: behaviour.tasks().flat_map(|task| task.variables()).filter_map(written_name).collect(),
        named_uses: Vec::new(),
    })
}

fn typed_steps(old: Vec<StoredStep>, outline: &ProgramOutline) -> Option<Vec<StoredStep>> {
    // A table's choice was a thing that its planning gave, just before its answer.
    let plans = |path, expr: u32| {
        let expr = outline.behaviour_at(path).and_then(|it| it.scope.expressions.get(expr as usize));
        expr.is_some_and(|expr| expr.op == Op::Plan)
    };
    let mut steps = Vec::with_capacity(old.len());
    let mut old = old.into_iter();
    while let Some(step) = old.next() {
        steps.push(match step {
            StoredStep::Evaluated(path, number, gave) if number & REMARK_BIT != 0 => {
                StoredStep::Remarked(path, (number & !REMARK_BIT) >> 8, topic(number, gave, &mut old)?)
            }
            StoredStep::Evaluated(path, expr, Gave::Thing) if plans(path, expr) => StoredStep::Planned(path),
            step => step,
        });
    }
    Some(steps)
}

/// The number's lowest three bits were the topic, and the next five the need. An amount was a step of its own.
fn topic(number: u32, gave: Gave, later_steps: &mut impl Iterator<Item = StoredStep>) -> Option<Topic> {
    let need = (number >> 3 & 31) as u8;
    let mut takes_amount =
        || matches!(later_steps.next(), Some(StoredStep::Evaluated(_, next, Gave::Number)) if next == number + 1);
    match (number & 7, gave) {
        (0, Gave::Number) => Some(Topic::Urgency),
        (1, Gave::Thing) => Some(Topic::About),
        (2, Gave::Choice) => Some(Topic::Verdict),
        (3, Gave::Thing) => takes_amount().then_some(Topic::HoldsThing { need }),
        (3, Gave::Nothing) => takes_amount().then_some(Topic::HoldsAmount { need }),
        (5, Gave::Whole) => Some(Topic::Lacks { need }),
        _ => None,
    }
}

/// The names of the actions that can have failed, by how a sentence gave them: `move_to` was "Move to".
fn actions_by_title(outlines: &[ProgramOutline]) -> HashMap<String, &str> {
    let title = |name: &str| {
        let spaced = name.replace('_', " ");
        let mut letters = spaced.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    };
    let mut names: Vec<&str> = Verb::all().map(|verb| verb.name()).collect();
    names.extend(outlines.iter().flat_map(|outline| &outline.definition().actions).map(|action| &*action.name));
    names.into_iter().map(|name| (title(name), name)).collect()
}

fn typed_note((tick, thing, kind, text): OldNote, actions: &HashMap<String, &str>) -> Option<StoredNote> {
    let message = match kind {
        0 => Message::Log(text),
        1 => failed_action(&text, actions).map_or(Message::Shortfall(text), Message::Failed),
        2 => Message::Fault(text),
        _ => return None,
    };
    Some(StoredNote { tick, thing, message })
}

fn failed_action(sentence: &str, actions: &HashMap<String, &str>) -> Option<FailedAction> {
    let (title, why) = sentence.strip_prefix('“')?.strip_suffix('.')?.rsplit_once("” failed, because ")?;
    let (reason, _) = REASONS.into_iter().find(|(_, words)| *words == why)?;
    Some(FailedAction { action: actions.get(title).map_or(title, |name| name).to_owned(), reason })
}
