//! What one agent did in one tick. Most ticks repeat an earlier one but for their numbers, which are kept apart.

use std::sync::Arc;

use ethogram_model::project::{Does, PartFact};
use ethogram_runtime::internal::Hindrance;
use ethogram_runtime::internal::arbitration::Remark;
use ethogram_runtime::internal::definition::{ExprIx, NodeIx, Op};
use ethogram_runtime::internal::table::Thought;
use ethogram_runtime::{Happening, Value};
use rustc_hash::FxHashSet;

use super::numbers::{Gave, THOUGHT_WORDS, Topic, read_thought};
use super::{Located, PartSite, Piece, ProgramOutline, mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Happened(PartSite, Happening),
    Evaluated {
        path: u64,
        expr: ExprIx,
        gave: Gave,
    },
    Offered {
        path: u64,
        event: u32,
    },
    /// The arbiter said something of a goal or a step.
    Remarked {
        path: u64,
        node: NodeIx,
        topic: Topic,
    },
    Hindered {
        path: u64,
        hindrance: Hindrance,
    },
    /// An intention table chose its goal.
    Planned {
        path: u64,
    },
}

impl Step {
    fn words(&self) -> usize {
        match self {
            Self::Happened(..) | Self::Offered { .. } | Self::Hindered { .. } => 0,
            Self::Evaluated { gave, .. } => gave.words(),
            Self::Remarked { topic, .. } => topic.words(),
            Self::Planned { .. } => THOUGHT_WORDS,
        }
    }
}

/// The steps of a tick. It is shared by all ticks and agents that took the same ones.
pub struct Turn {
    pub outline: Arc<ProgramOutline>,
    pub steps: Box<[Step]>,
    /// What is running when the tick ends, each after what lies above it.
    pub active: Box<[PartSite]>,
    /// The part that best says what the agent is doing.
    pub doing: Option<PartSite>,
    /// If that is a drive: the others that act beside it, from the most urgent down.
    pub also: Box<[PartSite]>,
    pub(super) words: usize,
    /// A hash of the actions and states that began and ended: what an onlooker could tell apart.
    pub(super) conduct: u64,
}

impl Turn {
    pub(super) fn new(outline: &Arc<ProgramOutline>, steps: &[Step]) -> Self {
        let (mut active, mut conduct, mut last_deed) = (Vec::new(), 0, None);
        // A row that others have waited for can be resumed twice.
        let has_waited =
            steps.iter().any(|step| matches!(step, Step::Hindered { hindrance: Hindrance::Blocked(_), .. }));
        for (site, happening) in happenings(steps) {
            let Some(part) = outline.locate(site) else { continue };
            let is_action = part.is_action();
            if (is_action || matches!(part.piece, Piece::State(_)))
                && let Some(change) = mark::of_change(part.id(), happening)
            {
                conduct = mark::mix(conduct, change);
                last_deed = if is_action { Some(site) } else { last_deed };
            }
            match (happening, part.piece) {
                (_, Piece::Transition(_)) => {}
                (Happening::Resumed, _) if has_waited && active.contains(&site) => {}
                (Happening::Began | Happening::Resumed, _) => active.push(site),
                _ => _ = active.iter().rposition(|&other| other == site).map(|place| active.remove(place)),
            }
        }
        let doing = headline(outline, &active).or(last_deed);
        let words = steps.iter().map(Step::words).sum();
        let also = doing.map(|doing| beside(outline, doing, &active)).unwrap_or_default();
        Self { outline: Arc::clone(outline), steps: steps.into(), active: active.into(), doing, also, words, conduct }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.steps) + size_of_val(&*self.active)
    }

    pub fn happenings(&self) -> impl DoubleEndedIterator<Item = (PartSite, Happening)> {
        happenings(&self.steps)
    }

    /// The steps at which stepping by node pauses, by their places: every change, and each innermost running part.
    /// A part that begins and ends at once is one step, and a state's body is shown by its state.
    pub fn stops(&self) -> Vec<(usize, Located<'_>, Happening)> {
        let located = self.steps.iter().enumerate().filter_map(|(place, step)| match *step {
            Step::Happened(site, happening) => Some((place, self.outline.locate(site)?, happening)),
            _ => None,
        });
        let steps: Vec<_> = located.filter(|step| !step.1.is_body()).collect();
        let holders: FxHashSet<PartSite> = steps
            .iter()
            .flat_map(|step| step.1.upwards().skip(1).find(|it| !it.is_body()))
            .map(Located::site)
            .collect();
        let pauses = |&(index, &(_, part, happening)): &(usize, &(usize, Located<'_>, Happening))| {
            let ends_next = steps.get(index + 1).is_some_and(|next| next.1.site() == part.site());
            match happening {
                Happening::Began => !ends_next || part.kind().is_none(),
                Happening::Resumed => !ends_next && !holders.contains(&part.site()),
                _ => true,
            }
        };
        steps.iter().enumerate().filter(pauses).map(|(_, step)| *step).collect()
    }

    pub fn has(&self, site: PartSite, happening: Happening) -> bool {
        self.steps.contains(&Step::Happened(site, happening))
    }

    /// The last thing that happened to a part.
    pub fn last(&self, site: PartSite) -> Option<Happening> {
        self.happenings().rfind(|step| step.0 == site).map(|step| step.1)
    }

    /// Whether a part was given a turn, and not merely stopped.
    pub fn ran(&self, site: PartSite) -> bool {
        self.has(site, Happening::Began) || self.has(site, Happening::Resumed)
    }

    /// Whether a state with something to do was entered, and left before it could begin that.
    pub fn passed_through(&self, state: Located<'_>) -> bool {
        self.has(state.site(), Happening::Began)
            && self.last(state.site()) == Some(Happening::Left)
            && state.body().is_some_and(|body| !self.ran(body.site()))
    }

    /// The result with which a part last ended.
    pub fn result(&self, site: PartSite) -> Option<bool> {
        self.happenings().rev().find_map(|step| match step {
            (other, Happening::Ended(result)) if other == site => Some(result),
            _ => None,
        })
    }

    /// The place of an expression's last evaluation before a step, and what it gave.
    pub fn evaluation(&self, path: u64, expr: ExprIx, before: usize) -> Option<(usize, Gave)> {
        self.steps.iter().enumerate().take(before).rev().find_map(|(place, step)| match *step {
            Step::Evaluated { path: at, expr: which, gave } if (at, which) == (path, expr) => Some((place, gave)),
            _ => None,
        })
    }

    pub fn shows(&self, fact: PartFact) -> bool {
        self.outline.find(fact.behaviour, fact.part).any(|part| {
            let (site, ending) = (part.site(), part.body().unwrap_or(part).site());
            match fact.does {
                Does::Begins => self.has(site, Happening::Began),
                Does::Runs => self.has(site, Happening::Began) || self.active.contains(&site),
                Does::EndsTrue => self.has(ending, Happening::Ended(true)),
                Does::EndsFalse => self.has(ending, Happening::Ended(false)),
            }
        })
    }

    pub fn doing_name(&self) -> Option<String> {
        let others = self.also.iter().filter_map(|&site| self.outline.locate(site));
        Some(others.fold(self.outline.locate(self.doing?)?.name(), |names, other| names + " + " + &other.name()))
    }
}

fn happenings(steps: &[Step]) -> impl DoubleEndedIterator<Item = (PartSite, Happening)> {
    steps.iter().filter_map(|step| if let Step::Happened(site, what) = *step { Some((site, what)) } else { None })
}

/// The outermost choice that is in force: an innermost state, or what a Priority or Weighted choice has picked.
/// Failing that, the innermost goal or action.
fn headline(outline: &ProgramOutline, active: &[PartSite]) -> Option<PartSite> {
    let parts = || active.iter().filter_map(|&site| outline.locate(site));
    let is_chosen = |part: &Located<'_>| match part.piece {
        Piece::State(state) => part.chart().children[state as usize].is_empty(),
        Piece::Node(_) => part.is_drive() || part.above().is_some_and(Located::chooses),
        Piece::Transition(_) => false,
    };
    let chosen = parts().skip_while(|part| !is_chosen(part)).find(|part| part.is_telling());
    chosen.or_else(|| parts().rfind(|part| part.is_telling())).or_else(|| parts().next_back()).map(Located::site)
}

/// The other drives that are running in the same set as this goal.
fn beside(outline: &ProgramOutline, goal: PartSite, active: &[PartSite]) -> Box<[PartSite]> {
    let Some(goal) = outline.locate(goal).filter(|part| part.is_drive()) else { return Box::default() };
    let is_other = |part: &Located<'_>| {
        part.path == goal.path
            && part.above().is_some_and(|above| above.piece == Piece::Node(0))
            && part.ids() != goal.ids()
    };
    active.iter().filter_map(|&site| outline.locate(site)).filter(is_other).map(Located::site).collect()
}

/// One agent's tick, with its values.
#[derive(Clone, Copy)]
pub struct TickView<'a> {
    pub tick: u32,
    pub turn: &'a Turn,
    pub(super) words: &'a [u32],
    /// Values from this step on are out of sight.
    pub(super) horizon: usize,
}

impl<'a> TickView<'a> {
    pub fn outline(self) -> &'a ProgramOutline {
        &self.turn.outline
    }

    /// The same tick, with only the values from before a step.
    pub fn up_to(self, step: usize) -> Self {
        Self { horizon: step, ..self }
    }

    /// The same tick, with only the values up to an expression's last evaluation.
    pub fn as_tested(self, path: u64, expr: ExprIx) -> Self {
        self.up_to(self.turn.evaluation(path, expr, self.horizon).map_or(0, |(place, _)| place + 1))
    }

    /// What an expression last gave.
    pub fn value(self, path: u64, expr: ExprIx) -> Option<Value> {
        if let Op::Constant(value) = self.outline().behaviour_at(path)?.scope.expressions.get(expr as usize)?.op {
            return Some(value);
        }
        let (place, gave) = self.turn.evaluation(path, expr, self.horizon)?;
        Some(gave.read(&self.words[self.turn.steps[..place].iter().map(Step::words).sum()..]))
    }

    /// What the arbiter at a call path said in the whole tick, in order, each with the node that it is about.
    pub fn remarks(self, arbiter: u64) -> impl Iterator<Item = (NodeIx, Remark)> {
        self.steps_with_words().filter_map(move |(step, words)| match step {
            Step::Remarked { path, node, topic } if path == arbiter => Some((node, topic.read(words)?)),
            _ => None,
        })
    }

    /// What the intention table at a call path last chose, if it planned.
    pub fn thought(self, path: u64) -> Option<Thought> {
        let (_, words) = self.steps_with_words().filter(|(step, _)| *step == Step::Planned { path }).last()?;
        Some(read_thought(words))
    }

    fn steps_with_words(self) -> impl Iterator<Item = (Step, &'a [u32])> {
        let mut rest = self.words;
        self.turn.steps.iter().map_while(move |step| Some((*step, rest.split_off(..step.words())?)))
    }

    /// What a condition last gave, if it was tested.
    pub fn held(self, path: u64, expr: ExprIx) -> Option<bool> {
        self.value(path, expr).map(Value::as_yes_no)
    }
}
