//! What a journal shows at a glance: last results, where the time went, and agents that are in trouble.

use std::collections::HashMap;

use ethogram_model::project::Id;
use ethogram_runtime::{Happening, Thing};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Journal, PartSite, Piece, Step, Turn};

/// The last thing that happened to a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latest {
    pub site: PartSite,
    pub happening: Happening,
    pub piece: Piece,
    pub tick: u32,
}

/// By behaviour and part, up to a tick, or up to and including one of its steps. Of a behaviour's call sites, one
/// that is running counts before those that have ended. A state's body is left out.
pub fn latest(journal: &Journal, thing: Thing, tick: u32, step: Option<usize>) -> HashMap<(Id, Id), Latest> {
    let (mut found, mut sites, mut turns) = (HashMap::new(), FxHashSet::default(), FxHashSet::default());
    let runs = |happening| matches!(happening, Happening::Began | Happening::Resumed);
    let partial = journal.look(thing, tick).zip(step);
    let last = tick - u32::from(partial.is_some());
    let mut take = |turn: &Turn, steps: &[Step], at: u32| {
        for step in steps.iter().rev() {
            let Step::Happened(site, mut happening) = *step else { continue };
            let part = sites.insert(site).then(|| turn.outline.locate(site)).flatten();
            let Some((part, ids)) = part.filter(|part| !part.is_body()).and_then(|it| Some((it, it.ids()?))) else {
                continue;
            };
            let is_transition = matches!(part.piece, Piece::Transition(_));
            // Whatever runs is heard of in every tick, so one that fell silent was stopped by an edit.
            if runs(happening) && !is_transition && at < last {
                happening = Happening::Stopped;
            }
            let new = Latest { site, happening, piece: part.piece, tick: at };
            let known = found.entry(ids).or_insert(new);
            if runs(happening) && !is_transition && !runs(known.happening) {
                *known = new;
            }
        }
    };
    if let Some((look, step)) = partial {
        take(look.turn, &look.turn.steps[..look.turn.steps.len().min(step + 1)], tick);
    }
    for (ticks, turn) in journal.stretches(thing, 0..=last).rev() {
        if turns.insert(std::ptr::from_ref(turn)) {
            take(turn, &turn.steps, *ticks.end());
        }
    }
    found
}

/// For each part, the share of an agent's ticks, up to this one, in which it ran.
pub fn heat(journal: &Journal, thing: Thing, tick: u32) -> HashMap<(Id, Id), f32> {
    let (mut turns, mut total) = (FxHashMap::<*const Turn, (&Turn, u32)>::default(), 0);
    for (ticks, turn) in journal.stretches(thing, 0..=tick) {
        let length = ticks.end() + 1 - ticks.start();
        turns.entry(turn).or_insert((turn, 0)).1 += length;
        total += length;
    }
    let mut counts = HashMap::new();
    for (turn, ticks) in turns.into_values() {
        let parts: FxHashSet<_> = turn.happenings().filter_map(|step| turn.outline.locate(step.0)?.ids()).collect();
        parts.into_iter().for_each(|part| *counts.entry(part).or_insert(0) += ticks);
    }
    counts.into_iter().map(|(part, ticks)| (part, ticks as f32 / total as f32)).collect()
}

/// Flipping is this many changes between the same two choices, within so many ticks.
const FLIPS: (usize, u32) = (6, 150);
/// Stuck is this long in a moving action without getting this many tiles from where it was.
const STUCK: (u32, f32) = (250, 0.5);
/// It is also this many ticks in a row in which the same action fails.
const FAILURES: u32 = 100;
/// Bouncing is this many passes through a state that never gets to act, within so many ticks.
const BOUNCES: (usize, u32) = (3, 500);

/// A sentence, if an agent is bouncing off a state, is flipping between two choices or is stuck at this tick.
pub fn trouble(journal: &Journal, thing: Thing, tick: u32, is_travelling: bool) -> Option<String> {
    let what = flipping(journal, thing, tick).or_else(|| failing(journal, thing, tick));
    let what = what.or_else(|| bouncing(journal, thing, tick));
    let what = what.or_else(|| is_travelling.then(|| getting_nowhere(journal, thing, tick)).flatten())?;
    Some(format!("{} {what}", journal.label(thing)?))
}

fn flipping(journal: &Journal, thing: Thing, tick: u32) -> Option<String> {
    let recent = journal.stretches(thing, tick.saturating_sub(FLIPS.1)..=tick).rev();
    let mut choices: Vec<&Turn> = recent.map(|(_, turn)| turn).filter(|turn| !turn.active.is_empty()).collect();
    choices.dedup_by_key(|turn| turn.doing);
    let choices = choices.get(..=FLIPS.0).filter(|all| all.windows(3).all(|three| three[0].doing == three[2].doing))?;
    let mut names = [choices[0].doing_name()?, choices[1].doing_name()?];
    names.sort();
    Some(format!("keeps flipping between “{}” and “{}”.", names[0], names[1]))
}

fn bouncing(journal: &Journal, thing: Thing, tick: u32) -> Option<String> {
    let doing = journal.look(thing, tick)?.turn.doing;
    let recent = journal.stretches(thing, tick.saturating_sub(BOUNCES.1)..=tick).rev().map(|(_, turn)| turn);
    let mut passes = recent.take_while(|turn| turn.doing == doing).filter_map(|turn| {
        let mut left = turn.happenings().filter(|step| step.1 == Happening::Left);
        Some((turn, left.find_map(|step| turn.outline.locate(step.0).filter(|&state| turn.passed_through(state)))?))
    });
    let (turn, state) = passes.nth(BOUNCES.0 - 1)?;
    let is_for_sight = turn.outline.definition().arena;
    let hint = if is_for_sight { " To react once to what it sees, use “notices”." } else { "" };
    Some(format!(
        "keeps going back to “{}”: “{}” is left as soon as it is entered.{hint}",
        turn.doing_name()?,
        state.name()
    ))
}

fn failing(journal: &Journal, thing: Thing, tick: u32) -> Option<String> {
    let (turn, since) = (journal.look(thing, tick)?.turn, tick.checked_sub(FAILURES)?);
    let failed = turn.happenings().filter(|step| step.1 == Happening::Ended(false));
    let mut actions = failed.filter_map(|step| turn.outline.locate(step.0)).filter(|part| part.is_action());
    let keeps_failing = |site| journal.stretches(thing, since..=tick).all(|it| it.1.result(site) == Some(false));
    let action = actions.find(|action| turn.doing == Some(action.site()) && keeps_failing(action.site()))?;
    Some(format!("is stuck: “{}” fails in every tick.", action.name()))
}

fn getting_nowhere(journal: &Journal, thing: Thing, tick: u32) -> Option<String> {
    let (turn, since) = (journal.look(thing, tick)?.turn, tick.checked_sub(STUCK.0)?);
    let action = turn.active.iter().filter_map(|&site| turn.outline.locate(site)).rfind(|part| part.is_action())?;
    let mut trail = journal.trail(thing, since..=tick).map(|point| point.1);
    let from = trail.next()?;
    let all_along = journal.stretches(thing, since..=tick).all(|it| it.1.active.contains(&action.site()));
    (all_along && trail.all(|at| (at.x - from.x).hypot(at.y - from.y) < STUCK.1))
        .then(|| format!("is stuck: “{}” is getting nowhere.", action.name()))
}
