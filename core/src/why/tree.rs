//! Why a goal tree's node began, ended or was passed over.

use ethogram_runtime::Happening;
use ethogram_runtime::internal::definition::{ExprIx, NodeIx, NodeKind};

use super::{Cause, Inquiry, MOST_ALIKE, quoted};
use crate::arena::NoteKind;
use crate::recording::{Located, Look, Piece, verb};

type Rows<'a> = &'a [(Option<ExprIx>, NodeIx)];

fn place_among(parent: Located<'_>, child: Located<'_>) -> usize {
    parent.children().iter().position(|other| other.site() == child.site()).unwrap_or(0)
}

impl<'a> Inquiry<'a> {
    /// Explains, if a continuous node's *until* held in this tick.
    pub(super) fn ended_by_until(&mut self, look: Look<'a>, part: Located<'a>) -> bool {
        let Piece::Node(node) = part.piece else { return false };
        let until = part.behaviour().nodes[node as usize].continuous.and_then(|continuous| continuous.until);
        let until = until.filter(|&until| look.held(part.path, until) == Some(true));
        let lead = format!("{} ended, because it runs until", quoted(part));
        until.map(|until| self.blame_test(look, part, until, part.site(), &lead)).is_some()
    }

    fn ended_by_only_while(&mut self, look: Look<'a>, part: Located<'a>) -> bool {
        let Some(&NodeKind::Goal { only_while: Some(test), .. }) = part.kind() else { return false };
        let fails = look.held(part.path, test) == Some(false);
        if fails && !self.why_table_chose(look, part) {
            self.blame_test(look, part, test, part.site(), &format!("{} gave up, because it needs", quoted(part)));
        }
        fails
    }

    /// The parent ran in this tick. The child did not, or was stopped.
    pub(super) fn why_passed_over(&mut self, look: Look<'a>, parent: Located<'a>, child: Located<'a>) {
        let name = quoted(child);
        match parent.kind() {
            _ if self.why_table_chose(look, child) => {}
            _ if self.ended_by_only_while(look, parent) => {}
            Some(NodeKind::Task(_)) => self.about_task(look, child),
            Some(NodeKind::Priority(rows)) => self.why_row_lost(look, parent, rows, child),
            Some(NodeKind::WeightedChoice(options)) => self.why_not_drawn(look, parent, options, child),
            Some(&NodeKind::Goal { condition: Some(condition), .. }) if child.piece != Piece::Node(condition) => {
                let condition = parent.beside(Piece::Node(condition));
                if look.turn.last(condition.site()) == Some(Happening::Ended(false)) {
                    self.say(
                        parent,
                        None,
                        format!("{name} runs only once the condition of {} is true.", quoted(parent)),
                    );
                    self.why_ended(look, condition, false);
                } else {
                    self.still_running(look, condition, &format!("{name} waits for its goal’s condition,"));
                }
            }
            Some(&NodeKind::Group { any, together, stop_early, .. }) => {
                let (children, place) = (parent.children(), place_among(parent, child));
                let earlier = if together { &children[..] } else { &children[..place] };
                let last = |sibling: &Located<'_>| look.turn.last(sibling.site());
                let runs =
                    |sibling: &&Located<'_>| matches!(last(sibling), Some(Happening::Began | Happening::Resumed));
                let decides = |sibling: &&Located<'_>| stop_early && last(sibling) == Some(Happening::Ended(any));
                if let Some(&decider) = earlier.iter().find(decides) {
                    self.say(
                        parent,
                        None,
                        format!("{name} was not needed, as its group stops at the first that is {any}."),
                    );
                    self.why_ended(look, decider, any);
                } else if let Some(&running) = earlier.iter().find(runs).filter(|_| !together) {
                    self.still_running(look, running, &format!("{name} comes after"));
                } else {
                    self.had_its_turn(look, parent, child);
                }
            }
            Some(NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } | NodeKind::Repeat { .. }) => {
                self.own_reason(look, parent);
            }
            _ => self.had_its_turn(look, parent, child),
        }
    }

    fn had_its_turn(&mut self, look: Look<'a>, parent: Located<'a>, child: Located<'a>) {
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

    fn why_row_lost(&mut self, look: Look<'a>, parent: Located<'a>, rows: Rows<'a>, child: Located<'a>) {
        let place = place_among(parent, child);
        let applies = |row: &&(Option<ExprIx>, NodeIx)| row.0.is_none_or(|it| look.held(parent.path, it) == Some(true));
        match (rows[..place].iter().find(applies), rows[place].0) {
            (Some(&(test, winner)), _) => {
                let winner = parent.beside(Piece::Node(winner));
                let text = format!("{} comes before {}, and won instead.", quoted(winner), quoted(child));
                self.say(winner, None, text);
                match test {
                    Some(test) => self.blame_test(look, parent, test, winner.site(), "It needs"),
                    None => {
                        self.conclude(parent, None, "It has no condition, so it always applies.".into(), Cause::Other)
                    }
                }
            }
            (None, Some(test)) => {
                let what =
                    if look.turn.has(child.site(), Happening::Stopped) { "was stopped" } else { "did not start" };
                self.blame_test(
                    look,
                    parent,
                    test,
                    child.site(),
                    &format!("{} {what}, because it needs", quoted(child)),
                );
            }
            (None, None) => self.had_its_turn(look, parent, child),
        }
    }

    fn why_not_drawn(&mut self, look: Look<'a>, parent: Located<'a>, options: &[(ExprIx, NodeIx)], child: Located<'a>) {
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
    pub(super) fn why_ended(&mut self, look: Look<'a>, part: Located<'a>, result: bool) {
        if if result { self.ended_by_until(look, part) } else { self.ended_by_only_while(look, part) } {
            return;
        }
        let ended = |child: &Located<'a>| Some((*child, look.turn.result(child.site())?));
        match (part.kind(), part.children().iter().rev().find_map(ended)) {
            (Some(NodeKind::Task(_)), _) => self.why_task_ended(look, part, result),
            (Some(NodeKind::Condition(test)), _) => {
                self.blame_test(look, part, *test, part.site(), &format!("{} was {result}: it needs", quoted(part)));
            }
            (Some(&NodeKind::Group { any, .. }), Some(_)) => {
                let ends = part.children().into_iter().rev().filter_map(|child| self.ending(look, child));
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
            (_, Some((child, _))) if matches!(child.piece, Piece::State(_)) => self.why_finished(look, child),
            (kind, Some((child, inner))) => {
                if inner != result {
                    let is_not = matches!(kind, Some(NodeKind::Not(_)));
                    let how = if is_not { "turns round the result of" } else { "is true whatever becomes of" };
                    self.say(part, None, format!("{} {how} {}.", quoted(part), quoted(child)));
                }
                self.why_ended(look, child, inner);
            }
            (Some(NodeKind::Priority(rows)), None) if !rows.is_empty() => {
                self.say(part, None, format!("No row of {} applied.", quoted(part)));
                self.why_rows_failed(look, part, rows);
            }
            (_, None) => self.own_reason(look, part),
        }
    }

    fn why_rows_failed(&mut self, look: Look<'a>, priority: Located<'a>, rows: Rows<'a>) {
        for (place, &(test, child)) in rows.iter().take(MOST_ALIKE).enumerate() {
            let child = priority.beside(Piece::Node(child));
            if let Some(test) = test.filter(|_| place == 0 || self.has_room()) {
                self.blame_test(look, priority, test, child.site(), &format!("{} needs", quoted(child)));
            }
        }
    }

    /// The node ended for a reason that lies in no child.
    fn own_reason(&mut self, look: Look<'a>, part: Located<'a>) {
        let (name, at, site) = (quoted(part), self.at(look), part.site());
        let result = look.turn.result(site).unwrap_or(false);
        let over = |happening| matches!(happening, Happening::Ended(_) | Happening::Stopped);
        let (tick, text) = match part.kind() {
            Some(NodeKind::Action(_)) if result => (Some(look.tick), format!("{name} succeeded{at}.")),
            Some(NodeKind::Action(call)) => {
                // The arena notes a failure that repeats only the first time.
                let own = format!(
                    "“{}”",
                    crate::words::titled(&look.outline().definition().actions[call.action.index()].name)
                );
                let notes = self.journal.notes(self.journal.start()..=look.tick).map(|note| &note.1);
                let mut failures = notes.filter(|note| note.thing == self.thing && note.kind == NoteKind::Failure);
                let note = failures.rfind(|note| note.text.starts_with(&own));
                let cause = note.and_then(|note| note.text.split_once("” failed")).map_or(".", |parts| parts.1);
                (Some(look.tick), format!("{name} failed{at}{cause}"))
            }
            Some(NodeKind::TimeLimit { .. }) => match self.beginning(look, part).map(|(then, _)| then.tick) {
                Some(began) => (Some(began), format!("{name}, which began at tick {began}, ran out{at}.")),
                None => (Some(look.tick), format!("{name} ran out{at}.")),
            },
            Some(NodeKind::Cooldown { .. }) => {
                match part.children().pop().and_then(|it| self.last_time(look, it, over)) {
                    Some((then, child)) => (
                        Some(then.tick),
                        format!("{name} was still counting{at}: {} last ran at tick {}.", quoted(child), then.tick),
                    ),
                    None => (Some(look.tick), format!("{name} was still counting{at}.")),
                }
            }
            Some(NodeKind::WeightedChoice(_)) => (
                Some(look.tick),
                format!("{name} had nothing to draw{at}: each weight was 0, or its Cooldown was counting."),
            ),
            Some(NodeKind::Repeat { .. }) => (Some(look.tick), format!("{name} had no rounds to run{at}.")),
            Some(NodeKind::Wait { .. }) => (Some(look.tick), format!("{name} was over{at}.")),
            _ => (Some(look.tick), format!("{name} ended {result} at once{at}.")),
        };
        self.conclude(part, tick, text, Cause::Happened { tick: look.tick, site, happening: Happening::Ended(result) });
    }

    /// Climbs from a part that began in this tick to the nearest decision that let it.
    pub(super) fn why_began(&mut self, look: Look<'a>, part: Located<'a>) {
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
        match (parent.kind(), previous) {
            (Some(NodeKind::Priority(rows)), _) if rows[place].0.is_some() || place > 0 => match rows[place].0 {
                Some(test) => {
                    self.blame_test(look, parent, test, part.site(), &format!("{name} was chosen, because it needs"))
                }
                None => {
                    self.say(parent, None, format!("{name} was chosen, because no row before it applied."));
                    self.why_rows_failed(look, parent, &rows[..place]);
                }
            },
            (Some(NodeKind::Task(_)), _) => self.about_task(look, parent),
            (Some(NodeKind::WeightedChoice(_)), _) => {
                let cause = Cause::Happened { tick: look.tick, site: part.site(), happening: Happening::Began };
                self.conclude(parent, Some(look.tick), format!("{} drew {name} by chance.", quoted(parent)), cause);
            }
            (Some(NodeKind::Goal { .. } | NodeKind::Group { together: false, .. }), Some((previous, result))) => {
                let ended = verb(Happening::Ended(result));
                self.say(previous, None, format!("{name} came next once {} {ended}.", quoted(previous)));
                self.why_ended(look, previous, result);
            }
            _ if look.turn.has(parent.site(), Happening::Began) => {
                if self.answer.sentences.len() < 2 && parent.name() != part.name() {
                    self.say(parent, None, format!("{name} began with {}.", quoted(parent)));
                }
                self.why_began(look, parent);
            }
            _ => self.conclude(parent, None, format!("{} repeats {name}.", quoted(parent)), Cause::Other),
        }
    }
}
