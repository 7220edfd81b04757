//! What a setting or a rule of the language did to a part: left it out, kept it going, or made others wait for it.

use ethogram_runtime::Happening;
use ethogram_runtime::internal::Hindrance;
use ethogram_runtime::internal::definition::{NodeIx, NodeKind, Order, Settings};

use super::{Cause, Inquiry, quoted};
use crate::recording::{Located, Piece, Step, TickView};

pub(super) fn settings_of(part: Located<'_>) -> Option<&Settings> {
    if let Piece::Node(node) = part.piece { Some(&part.behaviour().nodes[node as usize].settings) } else { None }
}

/// Whether a hindrance of this kind befell a node in a tick.
pub(super) fn befell(look: TickView<'_>, part: Located<'_>, kind: fn(NodeIx) -> Hindrance) -> bool {
    let Piece::Node(node) = part.piece else { return false };
    look.turn.steps.contains(&Step::Hindered { path: part.path, hindrance: kind(node) })
}

fn was_blocked(look: TickView<'_>, transition: Located<'_>) -> bool {
    let Piece::Transition(index) = transition.piece else { return false };
    look.turn.steps.contains(&Step::Hindered { path: transition.path, hindrance: Hindrance::BlockedTransition(index) })
}

fn is_uninterruptible(part: Located<'_>) -> bool {
    match part.piece {
        Piece::Node(node) => part.behaviour().nodes[node as usize].settings.uninterruptible,
        Piece::State(state) => part.behaviour().states[state as usize].uninterruptible,
        Piece::Transition(_) => false,
    }
}

/// What ran in a tick and cannot be interrupted, at or below `outer`. With no `outer`, in the whole agent.
fn protected<'a>(look: TickView<'a>, outer: Option<Located<'_>>) -> Option<Located<'a>> {
    let ran = look.turn.happenings().filter(|step| matches!(step.1, Happening::Began | Happening::Resumed));
    let is_below = |part: &Located<'_>| outer.is_none_or(|outer| part.upwards().any(|it| it.site() == outer.site()));
    ran.filter_map(|step| look.outline().locate(step.0)).filter(is_below).find(|&part| is_uninterruptible(part))
}

fn is_before(children: &[Located<'_>], child: Located<'_>, other: Located<'_>) -> bool {
    let place = |part: Located<'_>| children.iter().position(|it| it.site() == part.site());
    place(child) < place(other)
}

impl<'a> Inquiry<'a> {
    /// Explains, if a node was left out or was false at once, for a Cooldown, a run limit or an earlier failure.
    pub(super) fn was_left_out(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let name = quoted(part);
        let last_run = |inquiry: &Self, part| {
            inquiry.last_time(look, part, |it| matches!(it, Happening::Ended(_) | Happening::Stopped))
        };
        if befell(look, part, Hindrance::Cooling) {
            let ran = part.children().pop().and_then(|child| last_run(self, child));
            let sequel = ran.map(|(then, child)| format!(": {} last ran at tick {}", quoted(child), then.tick));
            let text = format!("{name} was still counting{}{}.", self.at(look), sequel.unwrap_or_default());
            let cause = match look.turn.result(part.site()) {
                Some(result) => {
                    Cause::Happened { tick: look.tick, site: part.site(), happening: Happening::Ended(result) }
                }
                None => Cause::Other,
            };
            self.conclude(part, Some(ran.map_or(look.tick, |(then, _)| then.tick)), text, cause);
        } else if befell(look, part, Hindrance::Spent) {
            let times = match settings_of(part).and_then(|settings| settings.run_limit) {
                Some(1) => "once".to_owned(),
                limit => format!("{} times", limit.unwrap_or(0)),
            };
            self.conclude(part, None, format!("{name} may run only {times}, and has done so."), Cause::Other);
        } else if befell(look, part, Hindrance::PassedOver)
            && let Some((then, part, false)) = self.ending(look, part)
        {
            let text = format!(
                "{name} failed at tick {}. It is passed over until its condition has been false, another row has \
                 ended, or its Priority begins afresh.",
                then.tick
            );
            self.say(part, Some(then.tick), text);
            self.why_ended(then, part, false);
        } else {
            return false;
        }
        true
    }

    /// Says what keeps a row going, if its condition does not.
    pub(super) fn why_kept(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let Some(parent) = part.above().filter(|_| befell(look, part, Hindrance::Kept)) else { return false };
        let Some(NodeKind::Priority(rows)) = parent.kind() else { return false };
        let Some(row) = rows.iter().find(|row| Piece::Node(row.child) == part.piece) else { return false };
        let name = quoted(part);
        match row.stays_while.filter(|_| !row.finishes) {
            Some(test) => {
                self.blame_test(look, parent, test, part.site(), &format!("{name} goes on, as it stays while"))
            }
            None => self.conclude(part, None, format!("{name} goes on, as it finishes once begun."), Cause::Other),
        }
        true
    }

    /// Explains, if a node would have stopped what runs inside it. `lead` says who waits.
    pub(super) fn had_to_wait(&mut self, look: TickView<'a>, node: Located<'a>, lead: &str) -> bool {
        befell(look, node, Hindrance::Blocked) && self.name_protected(look, Some(node), lead)
    }

    /// Explains, if a parent began no further child, so that what had waited to interrupt it could go first.
    pub(super) fn was_paused(&mut self, look: TickView<'a>, parent: Located<'a>, child: Located<'a>) -> bool {
        let children = parent.children();
        let has_ended = |part: &Located<'_>| matches!(look.turn.last(part.site()), Some(Happening::Ended(_)));
        let ran = Vec::from_iter(children.iter().copied().filter(|other| look.turn.ran(other.site())));
        let is_awaited = |step: &Step| {
            matches!(step, Step::Hindered { hindrance: Hindrance::Blocked(_) | Hindrance::BlockedTransition(_), .. })
        };
        let is_between_children = !has_ended(&parent) && ran.iter().all(has_ended);
        let is_in_order = parent.kind().is_some_and(runs_children_in_order);
        let is_next = is_in_order && ran.iter().all(|&other| is_before(&children, other, child));
        if !is_between_children || !is_next || !look.turn.steps.iter().any(is_awaited) {
            return false;
        }
        let Some(&last) = ran.last() else { return false };
        let text = format!(
            "{} did not begin when {} ended, because something had been waiting to interrupt, and that goes first.",
            quoted(child),
            quoted(last)
        );
        self.conclude(parent, None, text, Cause::Other);
        true
    }

    /// Explains, if a transition applied and was blocked.
    pub(super) fn was_held_up(&mut self, look: TickView<'a>, transition: Located<'a>) -> bool {
        let lead = format!("{} applies, and waits", quoted(transition));
        was_blocked(look, transition) && self.name_protected(look, transition.above(), &lead)
    }

    fn name_protected(&mut self, look: TickView<'a>, outer: Option<Located<'a>>, lead: &str) -> bool {
        let Some(part) = protected(look, outer).or_else(|| protected(look, None)) else { return false };
        let since = self.beginning(look, part).map(|(then, _)| then.tick);
        let began = since.map(|tick| format!(", which began at tick {tick}")).unwrap_or_default();
        let text = format!("{lead} for {}{began}. That cannot be interrupted.", quoted(part));
        let cause = match look.turn.active.contains(&part.site()) {
            true => Cause::Running { tick: look.tick, site: part.site() },
            false => Cause::Other,
        };
        self.conclude(part, since, text, cause);
        true
    }

    /// Explains, if a transition that was taken in this tick had been blocked until then.
    pub(super) fn was_taken_late(&mut self, look: TickView<'a>, transition: Located<'a>) -> bool {
        let is_held = |tick: &u32| {
            let then = self.journal.look(self.thing, *tick).filter(|then| std::ptr::eq(then.outline(), look.outline()));
            then.is_some_and(|then| {
                was_blocked(then, transition) && (*tick == look.tick || !then.turn.ran(transition.site()))
            })
        };
        let earlier = (0..look.tick).rev().take_while(is_held).last();
        let Some(first) = earlier.or(Some(look.tick).filter(is_held)) else { return false };
        let text = format!(
            "{} applied at tick {first}, and was taken{} once what cannot be interrupted had ended.",
            quoted(transition),
            self.at(look)
        );
        let cause = Cause::Happened { tick: look.tick, site: transition.site(), happening: Happening::Began };
        self.conclude(transition, Some(first), text, cause);
        true
    }

    /// Explains, if a node's result is forced.
    pub(super) fn was_forced(&mut self, part: Located<'a>) -> bool {
        let forced = settings_of(part).and_then(|settings| settings.forced);
        let text = |result| format!("{} is set to end {result}, whatever comes of it.", quoted(part));
        forced.map(|result| self.conclude(part, None, text(result), Cause::Other)).is_some()
    }

    /// Explains, if a group's own order or its first child kept another child from running.
    pub(super) fn was_out_of_turn(&mut self, look: TickView<'a>, group: Located<'a>, child: Located<'a>) -> bool {
        let Some(&NodeKind::Group { order, resumes, ends_with_first, .. }) = group.kind() else { return false };
        let name = quoted(child);
        let children = group.children();
        let first = children.first().and_then(|&first| Some((first, look.turn.result(first.site())?)));
        if let Some((first, result)) = first.filter(|(first, _)| ends_with_first && first.site() != child.site()) {
            self.say(
                group,
                None,
                format!("{name} runs only until the first of its group ends, which is {}.", quoted(first)),
            );
            self.why_ended(look, first, result);
            return true;
        }
        let Some(&other) = children.iter().rfind(|other| look.turn.ran(other.site())) else { return false };
        let began = self.beginning(look, group).map_or(0, |(then, _)| then.tick);
        let ended = self.ending(look, child).map(|(then, ..)| then.tick);
        let text = match order {
            Order::TakingTurns => format!("{} takes turns, and it is the turn of {}.", quoted(group), quoted(other)),
            Order::Shuffled if ended.is_none_or(|tick| tick < began) => {
                format!("{} runs in shuffled order, and drew {} before {name}.", quoted(group), quoted(other))
            }
            Order::Drawn if resumes && ended.is_some_and(|tick| tick < began) && is_before(&children, child, other) => {
                format!("{} carried on where it was stopped, and {name} had ended before that.", quoted(group))
            }
            Order::Drawn | Order::Shuffled => return false,
        };
        self.conclude(group, None, text, Cause::Other);
        true
    }

    /// Says so, if a node goes on although something above it would stop it.
    pub(super) fn why_still_going(&mut self, look: TickView<'a>, part: Located<'a>) {
        for above in part.upwards() {
            let lead = format!("{} would stop what it runs, and waits", quoted(above));
            if self.has_room() && (self.why_kept(look, above) || self.had_to_wait(look, above, &lead)) {
                return;
            }
        }
    }
}

fn runs_children_in_order(kind: &NodeKind) -> bool {
    use NodeKind::*;
    match kind {
        Goal { .. } => true,
        Group { together, order, .. } => !together && *order == Order::Drawn,
        Priority(_) | WeightedChoice(_) | Task(_) | Call { .. } | Not(_) => false,
        Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => false,
        Condition(_) | Action(_) | Set(..) | Send(_) | Wait { .. } => false,
    }
}
