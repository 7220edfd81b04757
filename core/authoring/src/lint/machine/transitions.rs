//! Transitions that can never be taken.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::words::Words;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Formula, State, Transition, Trigger, Work};
use ethogram_runtime::internal::maths::milliseconds;

use super::Hierarchy;
use crate::lint::Linter;
use crate::lint::conditions::{MOST_EARLIER, Verdict, applies_first};
use crate::lint::logic::Proposition;

/// A transition that may be taken, and its condition if that can be read.
pub(super) struct Live<'p> {
    pub transition: &'p Transition,
    pub proposition: Option<Proposition>,
}

/// One of the things that a trigger waits for.
#[derive(Clone, PartialEq)]
enum Occasion {
    Settling,
    Event(String),
    Finished,
    Body(bool),
    /// In milliseconds, if it is fixed.
    Delay(Option<u64>),
}

/// Whether a trigger's event name takes in another: `noise` and `*` both take in `noise.loud`.
pub(crate) fn takes_in(name: &str, other: &str) -> bool {
    name == "*" || other.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn fixed_delay_ms(seconds: &Formula) -> Option<u64> {
    match seconds.parse().ok()?.kind {
        ExprKind::Whole(seconds) => Some(milliseconds(seconds as f32)),
        ExprKind::Number(seconds) => Some(milliseconds(seconds)),
        _ => None,
    }
}

struct Rival<'p> {
    place: usize,
    transition: &'p Transition,
    proposition: Proposition,
    occasions: Vec<Occasion>,
    /// It may have to wait for something that cannot be interrupted, while its occasions pass.
    can_be_blocked: bool,
}

impl<'p> Linter<'_, 'p> {
    pub(super) fn live_transitions(&mut self, hierarchy: &Hierarchy<'p>, state: &'p State) -> Vec<Live<'p>> {
        let (mut live, infallible) = (Vec::new(), self.infallible_body(state));
        for transition in &state.transitions {
            if let Some(body) = infallible.as_ref().filter(|_| transition.trigger == Trigger::BodyFalse) {
                let message = format!("This waits for “{body}” to fail, and that cannot fail.");
                let remedy = "Take it when what the state does succeeds or ends, or choose another trigger.";
                self.warn("never-triggered", transition.id, message, remedy);
                continue;
            }
            match self.judge(&transition.when, transition.id, state.id, ", so this transition is never taken") {
                Verdict::Never => {}
                Verdict::Unreadable => live.push(Live { transition, proposition: None }),
                Verdict::Possible(proposition) => live.push(Live { transition, proposition: Some(proposition) }),
            }
            self.judge_steps(&transition.steps, transition.id, state.id);
        }
        let can_be_blocked = self.references.has_uninterruptible_part;
        let rival = |(place, each): (usize, &Live<'p>)| {
            let (transition, proposition) = (each.transition, each.proposition.clone()?);
            let mut occasions = self.occasions(&transition.trigger);
            occasions.retain(|occasion| infallible.is_none() || *occasion != Occasion::Body(false));
            Some(Rival { place, transition, proposition, occasions, can_be_blocked })
        };
        let rivals: Vec<Rival<'p>> = live.iter().enumerate().filter_map(rival).collect();
        let mut covered = vec![false; live.len()];
        for this in &rivals {
            let others = Vec::from_iter(rivals.iter().take(MOST_EARLIER).filter(|other| !covered[other.place]));
            if let Some(covering) = self.covering(this, &others) {
                self.report_covered(hierarchy, state, this, &covering);
                covered[this.place] = true;
            }
        }
        live.into_iter().zip(covered).filter_map(|(each, covered)| (!covered).then_some(each)).collect()
    }

    /// What the state's body is called, if it cannot fail.
    fn infallible_body(&self, state: &State) -> Option<String> {
        let body = state.body.as_ref()?;
        let can_fail = match &body.work {
            Work::Action(action) => self.vocabulary.action(&action.name)?.can_fail,
            Work::Call(call) => self.summary_of(call)?.can_fail,
        };
        (!can_fail).then(|| Words::new(&self.vocabulary).body(body))
    }

    pub(super) fn event_name(&self, written: &str) -> String {
        self.vocabulary.event(written).map_or(written, |event| &event.name).to_owned()
    }

    fn occasions(&self, trigger: &Trigger) -> Vec<Occasion> {
        match trigger {
            Trigger::None => vec![Occasion::Settling],
            Trigger::Events(names) => names.iter().map(|name| Occasion::Event(self.event_name(name))).collect(),
            Trigger::Finished => vec![Occasion::Finished],
            Trigger::BodyTrue => vec![Occasion::Body(true)],
            Trigger::BodyFalse => vec![Occasion::Body(false)],
            Trigger::BodyEnded => vec![Occasion::Body(true), Occasion::Body(false)],
            Trigger::After(seconds) => vec![Occasion::Delay(fixed_delay_ms(seconds))],
        }
    }

    /// The transitions that leave `this` no occasion on which it is taken, if there are such.
    fn covering<'r>(&self, this: &Rival<'p>, others: &[&'r Rival<'p>]) -> Option<Vec<&'r Rival<'p>>> {
        let mut covering: Vec<&Rival<'p>> = Vec::new();
        for occasion in &this.occasions {
            let ahead = Vec::from_iter(others.iter().filter(|other| self.comes_first(other, this, occasion)));
            let propositions = Vec::from_iter(ahead.iter().map(|other| other.proposition.clone()));
            covering.extend(self.logic.cover(&this.proposition, &propositions)?.into_iter().map(|place| *ahead[place]));
        }
        covering.sort_by_key(|rival| rival.place);
        covering.dedup_by_key(|rival| rival.place);
        (!covering.is_empty()).then_some(covering)
    }

    /// Whether `this` is passed over on an occasion whenever the condition of `other` holds.
    fn comes_first(&self, other: &Rival<'_>, this: &Rival<'_>, occasion: &Occasion) -> bool {
        let is_earlier = other.place < this.place;
        other.occasions.iter().take(MOST_EARLIER).any(|theirs| match (theirs, occasion) {
            (Occasion::Settling, Occasion::Settling) => is_earlier,
            // Sensors can change as a body starts an action, and its end is offered before the machine settles again.
            (Occasion::Settling, Occasion::Body(_)) => !other.can_be_blocked && self.logic.always(&other.proposition),
            // The machine settles before anything else is offered.
            (Occasion::Settling, _) => !other.can_be_blocked && self.logic.is_steady(&other.proposition),
            (Occasion::Event(theirs), Occasion::Event(name)) => is_earlier && takes_in(theirs, name),
            (Occasion::Event(theirs), Occasion::Finished) => is_earlier && theirs == "*",
            (&Occasion::Delay(Some(theirs)), &Occasion::Delay(Some(delay))) => {
                let leaves = !other.transition.targets.is_empty() && !other.transition.internal;
                let is_certain = || {
                    self.logic.always(&other.proposition)
                        || (theirs == delay && self.logic.is_steady(&other.proposition))
                };
                leaves && !other.can_be_blocked && (theirs, other.place) < (delay, this.place) && is_certain()
            }
            (Occasion::Delay(_), _) => false,
            _ => is_earlier && theirs == occasion,
        })
    }

    fn report_covered(&mut self, hierarchy: &Hierarchy<'_>, state: &State, this: &Rival<'_>, covering: &[&Rival<'_>]) {
        let words = Words::new(&self.vocabulary);
        let label = |rival: &Rival<'_>| hierarchy.label(words, state, rival.transition);
        let is_by_order = covering.iter().all(|other| match (&other.transition.trigger, &this.transition.trigger) {
            (Trigger::None, trigger) => *trigger == Trigger::None,
            (Trigger::After(_), _) => other.occasions == this.occasions,
            _ => true,
        });
        let first = covering[0];
        let leaves_room = first.occasions.iter().any(|theirs| !this.occasions.contains(theirs))
            || !self.logic.never(&first.proposition.and(&this.proposition.not()));
        let why = applies_first(covering.iter().map(|other| label(other)).collect(), is_by_order);
        let message = format!("“{}” can never be taken: {why}.", label(this));
        let can_move = is_by_order && leaves_room;
        let remedy = if can_move { "Move it up." } else { "Change its trigger or its condition, or delete it." };
        let fix = Fix::MoveBefore { behaviour: self.behaviour, part: this.transition.id, before: first.transition.id };
        let finding = self.warn("covered", this.transition.id, message, remedy);
        finding.related = covering.iter().map(|other| other.transition.id).collect();
        finding.fix = can_move.then_some(fix);
    }
}
