//! Why a goal tree's node began, ended or was passed over.

use ethogram_runtime::Happening;
use ethogram_runtime::internal::Hindrance;
use ethogram_runtime::internal::definition::{ActionCall, ExprIx, NodeIx, NodeKind, Order, Row};

use super::settings::{befell, settings_of};
use super::{Cause, Inquiry, MOST_ALIKE, quoted};
use crate::arena::{Message, Reason};
use crate::recording::{Located, Piece, TickView};

type Rows<'a> = &'a [Row];

fn place_among(parent: Located<'_>, child: Located<'_>) -> usize {
    parent.children().iter().position(|other| other.site() == child.site()).unwrap_or(0)
}

/// What a node's own test gave. One that has used up its runs tests nothing, not even a fixed value.
fn tested(look: TickView<'_>, part: Located<'_>, test: ExprIx) -> Option<bool> {
    let was_evaluated = look.turn.evaluation(part.path, test, usize::MAX).is_some();
    look.held(part.path, test).filter(|_| was_evaluated || !befell(look, part, Hindrance::Spent))
}

fn goes_on(look: TickView<'_>, part: Located<'_>) -> bool {
    matches!(look.turn.last(part.site()), Some(Happening::Began | Happening::Resumed))
}

impl<'a> Inquiry<'a> {
    /// Explains, if a continuous node's *until* held in this tick.
    pub(super) fn ended_by_until(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let Piece::Node(node) = part.piece else { return false };
        let until = part.behaviour().nodes[node as usize].continuous.and_then(|continuous| continuous.until);
        let has_ended = look.turn.result(part.site()).is_some();
        let until = until.filter(|&until| has_ended && tested(look, part, until) == Some(true));
        let lead = format!("{} ended, because it runs until", quoted(part));
        until.map(|until| self.blame_test(look, part, until, part.site(), &lead)).is_some()
    }

    fn ended_by_only_while(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let Some(&NodeKind::Goal { only_while: Some(test), .. }) = part.kind() else { return false };
        // A goal that keeps trying gives up a round, and has no result.
        let has_let_go =
            look.turn.result(part.site()).is_some() || !part.children().iter().any(|child| goes_on(look, *child));
        let fails = tested(look, part, test) == Some(false) && has_let_go;
        if fails && !self.why_table_chose(look, part) {
            self.blame_test(look, part, test, part.site(), &format!("{} gave up, because it needs", quoted(part)));
        }
        fails
    }

    /// The parent ran in this tick. The child did not, or was stopped.
    pub(super) fn why_passed_over(&mut self, look: TickView<'a>, parent: Located<'a>, child: Located<'a>) {
        use NodeKind::*;
        if self.why_table_chose(look, child)
            || self.ended_by_only_while(look, parent)
            || self.was_left_out(look, parent)
            || self.was_paused(look, parent, child)
        {
            return;
        }
        let Some(kind) = parent.kind() else { return self.had_its_turn(look, parent, child) };
        match *kind {
            Task(_) => self.about_task(look, child),
            Priority(ref rows) => self.why_row_lost(look, parent, rows, child),
            WeightedChoice(ref options) => self.why_not_drawn(look, parent, options, child),
            Goal { condition: Some(condition), .. } if child.piece != Piece::Node(condition) => {
                self.why_goal_holds_back(look, parent, parent.beside(Piece::Node(condition)), child);
            }
            Group { .. } if self.was_out_of_turn(look, parent, child) => {}
            Group { any, together, stop_early, .. } => {
                let (name, children) = (quoted(child), parent.children());
                let earlier = if together { &children[..] } else { &children[..place_among(parent, child)] };
                let last = |sibling: &Located<'_>| look.turn.last(sibling.site());
                let runs = |sibling: &&Located<'_>| goes_on(look, **sibling);
                let decides = |sibling: &&Located<'_>| stop_early && last(sibling) == Some(Happening::Ended(any));
                if let Some(&decider) = earlier.iter().find(decides) {
                    let text = format!("{name} was not needed, as its group stops at the first that is {any}.");
                    self.say(parent, None, text);
                    self.why_ended(look, decider, any);
                } else if let Some(&running) = earlier.iter().find(runs).filter(|_| !together) {
                    self.still_running(look, running, &format!("{name} comes after"));
                } else {
                    self.had_its_turn(look, parent, child);
                }
            }
            TimeLimit { .. } | Cooldown { .. } | Repeat { .. } | ForEach(_) => self.own_reason(look, parent),
            Goal { .. } | Call { .. } | Not(_) | Condition(_) | Action(_) | Set(..) | Send(_) | Wait { .. } => {
                self.had_its_turn(look, parent, child);
            }
        }
    }

    fn why_goal_holds_back(
        &mut self,
        look: TickView<'a>,
        goal: Located<'a>,
        condition: Located<'a>,
        action: Located<'a>,
    ) {
        let name = quoted(action);
        if look.turn.last(condition.site()) == Some(Happening::Ended(false)) {
            self.say(goal, None, format!("{name} runs only once the condition of {} is true.", quoted(goal)));
            self.why_ended(look, condition, false);
        } else if goes_on(look, condition) {
            self.still_running(look, condition, &format!("{name} waits for its goal’s condition,"));
        } else {
            self.had_its_turn(look, goal, action);
        }
    }

    fn had_its_turn(&mut self, look: TickView<'a>, parent: Located<'a>, child: Located<'a>) {
        let Some((then, child, result)) = self.ending(look, child) else {
            let text = format!("{} did not come to {} in this tick.", quoted(parent), quoted(child));
            return self.conclude(parent, None, text, Cause::Other);
        };
        let (name, parent) = (quoted(child), quoted(parent));
        let sequel = match child.is_body() {
            true => format!("{parent} runs it only once. Set its “When it ends” to “Begin again” to keep it going"),
            false => format!("does not run again until {parent} does"),
        };
        let text = format!("{name} ended {result} at tick {}, and {sequel}.", then.tick);
        self.say(child, Some(then.tick), text);
        self.why_ended(then, child, result);
    }

    fn why_row_lost(&mut self, look: TickView<'a>, parent: Located<'a>, rows: Rows<'a>, child: Located<'a>) {
        let place = place_among(parent, child);
        let was_stopped = look.turn.has(child.site(), Happening::Stopped);
        let is_wanted = rows[place].when.is_none_or(|test| look.held(parent.path, test) != Some(false));
        if !was_stopped && is_wanted && self.was_left_out(look, child) {
            return;
        }
        let falls_through = settings_of(parent).is_some_and(|settings| settings.falls_through);
        let won = |row: &&Row| {
            let site = parent.beside(Piece::Node(row.child)).site();
            look.turn.ran(site) && (!falls_through || was_stopped || look.turn.result(site) != Some(false))
        };
        let is_tested = rows[place].when.is_none_or(|test| look.held(parent.path, test) == Some(true));
        let lead = format!("{} waits", quoted(child));
        let winner = if was_stopped { rows[..place].iter().rfind(won) } else { rows[..place].iter().find(won) };
        if !was_stopped && is_tested && befell(look, parent, Hindrance::Blocked) {
            let applies = |row: &&Row| row.when.is_some_and(|test| look.held(parent.path, test) == Some(true));
            if let Some(ahead) = rows[..place].iter().find(applies) {
                let ahead = parent.beside(Piece::Node(ahead.child));
                let text = format!("{} comes before {}, and its condition holds.", quoted(ahead), quoted(child));
                return self.conclude(ahead, None, text, Cause::Other);
            }
            if self.had_to_wait(look, parent, &lead) {
                return;
            }
        }
        match (winner, rows[place].when) {
            (Some(&Row { when: test, child: winner, .. }), _) => {
                let winner = parent.beside(Piece::Node(winner));
                let text = format!("{} comes before {}, and won instead.", quoted(winner), quoted(child));
                self.say(winner, None, text);
                match test {
                    _ if self.why_kept(look, winner) => {}
                    Some(test) if look.held(parent.path, test).is_none() => self.answer.causes.push(Cause::Other),
                    Some(test) => self.blame_test(look, parent, test, winner.site(), "It needs"),
                    None => {
                        self.conclude(parent, None, "It has no condition, so it always applies.".into(), Cause::Other)
                    }
                }
            }
            (None, Some(test)) if !is_wanted => {
                let what = if was_stopped { "was stopped" } else { "did not start" };
                self.blame_test(
                    look,
                    parent,
                    test,
                    child.site(),
                    &format!("{} {what}, because it needs", quoted(child)),
                );
            }
            (None, _) => self.had_its_turn(look, parent, child),
        }
    }

    fn why_not_drawn(
        &mut self,
        look: TickView<'a>,
        parent: Located<'a>,
        options: &[(ExprIx, NodeIx)],
        child: Located<'a>,
    ) {
        if self.was_left_out(look, child) {
            return;
        }
        let (weight, name) = (options[place_among(parent, child)].0, quoted(child));
        let then = self.beginning(look, parent).map(|it| it.0).filter(|it| std::ptr::eq(it.outline(), look.outline()));
        let weighed = then.and_then(|then| Some((then, then.value(parent.path, weight)?)));
        if let Some((then, _)) = weighed.filter(|(_, weight)| weight.as_number() <= 0.0) {
            let shown = self.quote(then, parent, weight).unwrap_or_default();
            let text = format!("{name} could not be drawn{}, because its weight was {shown}.", self.at(then));
            return self.conclude(parent, Some(then.tick), text, Cause::Other);
        }
        let drawn = parent.children().into_iter().find(|other| look.turn.ran(other.site()));
        let Some((then, drawn)) = drawn.and_then(|drawn| self.beginning(look, drawn)) else {
            return self.own_reason(look, parent);
        };
        let text = format!("{} drew {} instead of {name}{}.", quoted(parent), quoted(drawn), self.at(then));
        let cause = Cause::Happened { tick: then.tick, site: drawn.site(), happening: Happening::Began };
        self.conclude(drawn, Some(then.tick), text, cause);
    }

    /// The node ended with this result in this tick.
    pub(super) fn why_ended(&mut self, look: TickView<'a>, part: Located<'a>, result: bool) {
        use NodeKind::*;
        if self.was_forced(part) || (!result && self.was_refused(look, part)) {
            return;
        }
        if if result { self.ended_by_until(look, part) } else { self.ended_by_only_while(look, part) } {
            return;
        }
        let ended = |child: Located<'a>| Some((child, look.turn.result(child.site())?));
        let last_to_end = part.children().into_iter().rev().find_map(ended);
        let Some(kind) = part.kind() else { return self.own_reason(look, part) };
        match (kind, last_to_end) {
            (Task(_), _) => self.why_task_ended(look, part, result),
            (Condition(test), _) => {
                self.blame_test(look, part, *test, part.site(), &format!("{} was {result}: it needs", quoted(part)));
            }
            (Group { ends_with_first: true, .. }, _)
                if let Some((first, inner)) = part.children().first().and_then(|&it| ended(it)) =>
            {
                self.say(part, None, format!("{} ends with {}, and has its result.", quoted(part), quoted(first)));
                self.why_ended(look, first, inner);
            }
            (Group { order: Order::TakingTurns, .. }, Some((child, inner))) => self.why_ended(look, child, inner),
            (Repeat { retry: true, .. }, Some((child, false))) if !result => {
                self.say(part, None, format!("Every try of {} failed.", quoted(child)));
                self.why_ended(look, child, false);
            }
            (Priority(rows), _)
                if !result && !rows.is_empty() && settings_of(part).is_some_and(|it| it.falls_through) =>
            {
                self.say(part, None, format!("Each row of {} failed or did not apply.", quoted(part)));
                self.why_rows_failed(look, part, rows);
            }
            (TimeLimit { .. }, Some((child, _))) if look.turn.has(child.site(), Happening::Stopped) => {
                self.own_reason(look, part)
            }
            (&Group { any, .. }, Some(_)) => self.why_group_ended(look, part, any, result),
            (Call { .. }, Some((child, _))) if matches!(child.piece, Piece::State(_)) => self.why_finished(look, child),
            (Priority(rows), None) if !rows.is_empty() => {
                self.say(part, None, format!("No row of {} applied.", quoted(part)));
                self.why_rows_failed(look, part, rows);
            }
            (Not(_), Some((child, inner))) => {
                self.say(part, None, format!("{} turns round the result of {}.", quoted(part), quoted(child)));
                self.why_ended(look, child, inner);
            }
            (
                Goal { .. }
                | Priority(_)
                | WeightedChoice(_)
                | Call { .. }
                | Repeat { .. }
                | ForEach(_)
                | TimeLimit { .. }
                | Cooldown { .. },
                Some((child, inner)),
            ) => {
                if inner != result {
                    self.say(part, None, format!("{} is true whatever becomes of {}.", quoted(part), quoted(child)));
                }
                self.why_ended(look, child, inner);
            }
            (Action(_) | Set(..) | Send(_) | Wait { .. }, Some(_)) | (_, None) => self.own_reason(look, part),
        }
    }

    /// Explains, if a node was false at once without running.
    fn was_refused(&mut self, look: TickView<'a>, part: Located<'a>) -> bool {
        let is_refused = befell(look, part, Hindrance::Cooling) || befell(look, part, Hindrance::Spent);
        is_refused && !part.children().iter().any(|child| look.turn.ran(child.site())) && self.was_left_out(look, part)
    }

    fn why_group_ended(&mut self, look: TickView<'a>, group: Located<'a>, any: bool, result: bool) {
        let ends = group.children().into_iter().rev().filter_map(|child| self.ending(look, child));
        let mut ends: Vec<_> = ends.filter(|end| end.2 == result).collect();
        if result == any {
            ends = Vec::from_iter(ends.into_iter().max_by_key(|end| end.0.tick));
        }
        for (place, (then, child, _)) in ends.into_iter().rev().take(MOST_ALIKE).enumerate() {
            if place == 0 || self.has_room() {
                self.why_ended(then, child, result);
            }
        }
    }

    fn why_rows_failed(&mut self, look: TickView<'a>, priority: Located<'a>, rows: Rows<'a>) {
        for (place, row) in rows.iter().take(MOST_ALIKE).enumerate() {
            let child = priority.beside(Piece::Node(row.child));
            let failed_test = row.when.filter(|&test| look.held(priority.path, test) == Some(false));
            if place > 0 && !self.has_room() {
                break;
            } else if look.turn.result(child.site()) == Some(false) {
                self.why_ended(look, child, false);
            } else if let Some(test) = failed_test {
                self.blame_test(look, priority, test, child.site(), &format!("{} needs", quoted(child)));
            } else {
                self.was_left_out(look, child);
            }
        }
    }

    /// The node ended for a reason that lies in no child.
    fn own_reason(&mut self, look: TickView<'a>, part: Located<'a>) {
        use NodeKind::*;
        let (name, at, site) = (quoted(part), self.at(look), part.site());
        let result = look.turn.result(site).unwrap_or(false);
        let mut cause = Cause::Happened { tick: look.tick, site, happening: Happening::Ended(result) };
        let mut named_tick = look.tick;
        let text = match part.kind() {
            Some(Action(_)) if result => format!("{name} succeeded{at}."),
            Some(Action(call)) => match self.reason_for_failing(look, call) {
                Some(reason) => {
                    cause = Cause::Failed { tick: look.tick, site, reason };
                    format!("{name} failed{at}, because {reason}.")
                }
                None => format!("{name} failed{at}."),
            },
            Some(TimeLimit { .. }) => match self.beginning(look, part) {
                Some((then, _)) => {
                    named_tick = then.tick;
                    format!("{name}, which began at tick {}, ran out{at}.", then.tick)
                }
                None => format!("{name} ran out{at}."),
            },
            Some(WeightedChoice(_)) => {
                format!(
                    "{name} had nothing to draw{at}: each option had a weight of 0, was left out or had been tried."
                )
            }
            Some(Repeat { .. }) => format!("{name} had no rounds to run{at}."),
            Some(ForEach(_)) => format!("{name} had no things left to visit{at}."),
            Some(Wait { .. }) => format!("{name} was over{at}."),
            Some(Condition(_) | Goal { .. } | Group { .. } | Priority(_) | Call { .. } | Task(_) | Not(_))
            | Some(Set(..) | Send(_) | Cooldown { .. })
            | None => format!("{name} ended {result} at once{at}."),
        };
        self.conclude(part, Some(named_tick), text, cause);
        if !result {
            self.about_arguments(look, part);
        }
    }

    /// The arena notes a failure that repeats only the first time, so this looks back.
    fn reason_for_failing(&self, look: TickView<'a>, call: &ActionCall) -> Option<Reason> {
        let action = &look.outline().definition().actions[call.action.index()].name;
        let notes = self.journal.notes(self.journal.start()..=look.tick).map(|(_, note)| note);
        notes.filter(|note| note.thing == self.thing).rev().find_map(|note| match &note.message {
            Message::Failed(failed) if failed.action == *action => Some(failed.reason),
            _ => None,
        })
    }

    /// Climbs from a part that began in this tick to the nearest decision that let it.
    pub(super) fn why_began(&mut self, look: TickView<'a>, part: Located<'a>) {
        use NodeKind::*;
        let name = quoted(part);
        if matches!(part.piece, Piece::State(_)) && self.why_entered(look, part) {
            return;
        }
        if part.piece != Piece::Node(0) && self.why_table_chose(look, part) {
            return;
        }
        let Some(parent) = part.above() else {
            return self.conclude(part, Some(look.tick), format!("The behaviour begins with {name}."), Cause::Other);
        };
        let place = place_among(parent, part);
        let previous = place.checked_sub(1).map(|place| parent.children()[place]);
        let previous = previous.and_then(|previous| Some((previous, look.turn.result(previous.site())?)));
        match parent.kind() {
            Some(Priority(rows)) if rows[place].when.is_some() || place > 0 => match rows[place].when {
                Some(test) => {
                    self.blame_test(look, parent, test, part.site(), &format!("{name} was chosen, because it needs"))
                }
                None => {
                    self.say(parent, None, format!("{name} was chosen, because no row before it could run."));
                    self.why_rows_failed(look, parent, &rows[..place]);
                }
            },
            Some(Task(_)) => self.about_task(look, parent),
            Some(WeightedChoice(_)) => {
                let cause = Cause::Happened { tick: look.tick, site: part.site(), happening: Happening::Began };
                self.conclude(parent, Some(look.tick), format!("{} drew {name} by chance.", quoted(parent)), cause);
            }
            Some(Group { order: order @ (Order::Shuffled | Order::TakingTurns), .. }) => {
                let how =
                    if *order == Order::Shuffled { "came next in the shuffled order of" } else { "has its turn in" };
                let cause = Cause::Happened { tick: look.tick, site: part.site(), happening: Happening::Began };
                self.conclude(parent, Some(look.tick), format!("{name} {how} {}.", quoted(parent)), cause);
            }
            Some(Group { resumes: true, together: false, .. })
                if place > 0 && previous.is_none() && look.turn.has(parent.site(), Happening::Began) =>
            {
                self.say(
                    parent,
                    None,
                    format!("{} carried on with {name}, where it had been stopped.", quoted(parent)),
                );
                self.why_began(look, parent);
            }
            Some(ForEach(_)) if !look.turn.has(parent.site(), Happening::Began) => {
                self.conclude(parent, None, format!("{} went on to its next thing.", quoted(parent)), Cause::Other);
            }
            Some(Goal { .. } | Group { together: false, .. }) if let Some((previous, result)) = previous => {
                self.say(previous, None, format!("{name} came next once {} ended {result}.", quoted(previous)));
                self.why_ended(look, previous, result);
            }
            Some(
                Goal { .. } | Group { .. } | Priority(_) | Call { .. } | Not(_) | Repeat { .. } | TimeLimit { .. },
            )
            | Some(Cooldown { .. } | ForEach(_) | Condition(_) | Action(_) | Set(..) | Send(_) | Wait { .. })
            | None => self.began_under(look, parent, part),
        }
    }

    /// The parent decided nothing: the part began with it, or is repeated by it.
    fn began_under(&mut self, look: TickView<'a>, parent: Located<'a>, part: Located<'a>) {
        let name = quoted(part);
        if !look.turn.has(parent.site(), Happening::Began) {
            return self.conclude(parent, None, format!("{} repeats {name}.", quoted(parent)), Cause::Other);
        }
        if self.answer.sentences.len() < 2 && parent.name() != part.name() {
            self.say(parent, None, format!("{name} began with {}.", quoted(parent)));
        }
        self.why_began(look, parent);
    }
}
