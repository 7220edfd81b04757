//! Why a drive acts, waits or rests, and why one of its plans or steps was passed over.

use ethogram_runtime::Happening;
use ethogram_runtime::internal::definition::{Aim, ExprIx, Op, PlanStyle, Role};

use super::grounds::phrases;
use super::{Cause, Inquiry, MOST_ALIKE, quoted};
use crate::recording::drives::{Arbitration, GoalReport, Verdict, amount_in, goal_above};
use crate::recording::{Located, Piece, TickView};

fn node_of(part: Located<'_>) -> u32 {
    if let Piece::Node(node) = part.piece { node } else { 0 }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    items.dedup();
    items.join(" and ")
}

impl<'a> Inquiry<'a> {
    /// Accounts for any part of a set of drives that ran in this tick, but for its root.
    pub(super) fn about_task(&mut self, look: TickView<'a>, part: Located<'a>) {
        let (report, goal) = (Arbitration::at(look, part), goal_above(part));
        if matches!(part.task().map(|task| &task.role), Some(Role::Generator { .. })) {
            return self.about_generator(look, part, &report);
        }
        let Some(entry) = report.goal(node_of(goal)) else {
            return self.conclude(part, None, format!("{} has no thing to be about.", quoted(goal)), Cause::Other);
        };
        if goal.site() != part.site() {
            self.say(goal, None, format!("{} serves {}.", quoted(part), quoted(goal)));
        }
        match part.upwards().take_while(|above| !look.turn.ran(above.site())).last() {
            Some(idle) if entry.is_acting() && idle.site() != goal.site() => {
                self.why_not_its_turn(look, idle, &report, entry)
            }
            _ => self.about_goal(look, goal, &report, entry),
        }
    }

    fn about_generator(&mut self, look: TickView<'a>, generator: Located<'a>, report: &Arbitration) {
        let goals = generator.ids().map(|ids| report.of_drive(ids.1)).unwrap_or_default();
        let Some(first) = goals.first() else {
            let text = format!("{} has no goal, because no thing passes its filter.", quoted(generator));
            return self.conclude(generator, None, text, Cause::Other);
        };
        if goals.len() > 1 {
            let acting = goals.iter().filter(|goal| goal.is_acting()).count();
            self.say(
                generator,
                None,
                format!("{} has {} goals, of which {acting} can act.", quoted(generator), goals.len()),
            );
        }
        self.about_goal(look, generator.beside(Piece::Node(first.node)), report, first);
    }

    fn about_goal(&mut self, look: TickView<'a>, goal: Located<'a>, report: &Arbitration, entry: &GoalReport) {
        let name = format!("“{}”", entry.title(self.journal));
        let aim = goal.task().and_then(|task| task.aim());
        let plain = |own: &mut Self, text: String| own.conclude(goal, None, text, Cause::Other);
        match (entry.verdict, aim) {
            (Some(Verdict::Inanimate), _) => {
                plain(self, format!("{name} is inanimate, so it runs only when a plan delegates to it."))
            }
            (Some(Verdict::Excluded), _) => plain(self, format!("{name} is excluded.")),
            (Some(Verdict::Achieved | Verdict::Maintained), Some(&Aim { met: Some(met), maintain, .. })) => {
                if look.held(goal.path, met).is_some() {
                    self.blame_test(
                        look,
                        goal,
                        met,
                        goal.site(),
                        &format!("{name} has nothing to do, because it wants"),
                    );
                } else if !maintain {
                    // Only in a run that release 0.1.0 saved is an achieved goal not tested again.
                    let then = self.ending(look, goal).map(|ending| ending.0.tick);
                    let text = format!(
                        "{name} had been achieved, and came back only after its urgency had fallen and risen again."
                    );
                    self.conclude(goal, then, text, Cause::Other);
                }
            }
            (Some(Verdict::Resting), _) => match self.ending(look, goal) {
                Some((then, goal, result)) => {
                    let how = if result { "succeeded" } else { "failed" };
                    self.say(
                        goal,
                        Some(then.tick),
                        format!("{name} is resting, since it {how} at tick {}.", then.tick),
                    );
                    self.why_task_ended(then, goal, result);
                }
                None => plain(self, format!("{name} is resting after its last attempt.")),
            },
            (Some(verdict), Some(aim)) => {
                self.tell_urgency(look, goal, aim, entry);
                match verdict {
                    Verdict::Weak => self.answer.causes.push(Cause::Other),
                    Verdict::Waiting | Verdict::Stuck => self.why_held_up(look, goal, report, entry),
                    Verdict::Succeeded | Verdict::Failed => {
                        self.why_task_ended(look, goal, verdict == Verdict::Succeeded)
                    }
                    _ => self.tell_work(look, goal, entry),
                }
            }
            _ => plain(self, format!("{name} was not weighed in this tick.")),
        }
    }

    fn tell_urgency(&mut self, look: TickView<'a>, goal: Located<'a>, aim: &Aim, entry: &GoalReport) {
        let urgency = entry.urgency.unwrap_or(0.0);
        let threshold = amount_in(look, goal, aim.threshold).unwrap_or(0.0);
        let how = match entry.verdict {
            Some(Verdict::Weak) => format!("which is not above its threshold of {threshold}"),
            _ if urgency > threshold => format!("above its threshold of {threshold}"),
            _ if look.value(goal.path, aim.standing).is_some_and(|it| it.as_whole() == 1) => {
                "and is activated whatever that is".into()
            }
            _ => format!(
                "and stays activated while that is above {}",
                amount_in(look, goal, aim.stays_above).unwrap_or(1.0).min(threshold)
            ),
        };
        let mut inputs = Vec::new();
        aim.urgency.into_iter().for_each(|urgency| self.inputs(look, goal, urgency, &mut inputs));
        let because = match (&inputs[..], aim.urgency.and_then(|urgency| look.value(goal.path, urgency))) {
            ([], None) if aim.urgency.is_some() => ". No view has changed enough for it to be computed again".into(),
            ([], _) => String::new(),
            _ => format!(": {}", listed(inputs.into_iter())),
        };
        self.say(goal, None, format!("“{}” has urgency {urgency:.2}, {how}{because}.", entry.title(self.journal)));
    }

    /// The sensors and variables that an expression read: "hunger was 72".
    fn inputs(&mut self, look: TickView<'a>, owner: Located<'a>, expr: ExprIx, found: &mut Vec<String>) {
        let op = &owner.behaviour().scope.expressions[expr as usize].op;
        if !matches!(
            op,
            Op::Sensor(..)
                | Op::Variable(_)
                | Op::Entry { .. }
                | Op::Survey { .. }
                | Op::Rank { .. }
                | Op::TimeInNode(_)
                | Op::Heard(_)
        ) {
            op.operands().into_iter().for_each(|operand| self.inputs(look, owner, operand, found));
        } else if found.len() < MOST_ALIKE {
            let name = phrases(self.journal, owner).expression(expr);
            found.extend(self.quote(look, owner, expr).map(|value| format!("{name} was {value}")));
        }
    }

    fn tell_work(&mut self, look: TickView<'a>, goal: Located<'a>, entry: &GoalReport) {
        if !entry.held.is_empty() {
            let held = listed(entry.held.iter().map(|grant| grant.words(self.journal)));
            self.say(goal, None, format!("It holds {held}, which no stronger drive needs."));
        }
        if look.turn.active.contains(&goal.site()) {
            self.still_running(look, goal, "The arbiter runs");
        } else {
            self.answer.causes.push(Cause::Other);
        }
    }

    fn why_held_up(&mut self, look: TickView<'a>, goal: Located<'a>, report: &Arbitration, entry: &GoalReport) {
        let holder = entry.obstacle().and_then(|lack| Some((lack, report.goal(lack.holder?)?)));
        if let Some((lack, holder)) = holder {
            let (other, theirs) = (goal.beside(Piece::Node(holder.node)), holder.urgency.unwrap_or(0.0));
            let why = if holder.urgency == entry.urgency {
                "the same urgency, and comes first".into()
            } else {
                format!("urgency {theirs:.2}")
            };
            let text =
                format!("It waits for {}, held by “{}”, which has {why}.", lack.name, holder.title(self.journal));
            return self.conclude(other, None, text, Cause::Running { tick: look.tick, site: other.site() });
        }
        let steps: Vec<_> = goal.children().into_iter().flat_map(Located::children).collect();
        let said = self.answer.causes.len();
        for part in [goal].into_iter().chain(steps) {
            if self.answer.causes.len() < said + MOST_ALIKE {
                self.why_refused(look, part, report, entry);
            }
        }
        if self.answer.causes.len() == said {
            self.conclude(
                goal,
                None,
                "It has no plan with a score above 0, and no rule that applies.".into(),
                Cause::Other,
            );
        }
    }

    /// Says why a goal or step could not be bound, or its condition did not hold. False if neither was so.
    fn why_refused(&mut self, look: TickView<'a>, part: Located<'a>, report: &Arbitration, entry: &GoalReport) -> bool {
        let tests = match part.task().map(|task| &task.role) {
            Some(&Role::Step { before, after }) => before.or(after),
            Some(Role::Arbiter(_) | Role::Generator { .. } | Role::Goal(_) | Role::Plan { .. }) | None => None,
        };
        if let Some(lack) = entry.lacked.iter().find(|lack| lack.node == node_of(part)) {
            let why = lack
                .holder
                .and_then(|node| report.goal(node))
                .map(|it| format!("“{}” holds it", it.title(self.journal)));
            let text = format!("{} needs {}, and {}.", quoted(part), lack.name, why.unwrap_or("none fits".into()));
            self.conclude(part, None, text, Cause::Other);
        } else if let Some(test) = tests.filter(|&test| look.held(part.path, test) == Some(false)) {
            self.blame_test(look, part, test, part.site(), &format!("{} needs", quoted(part)));
        } else {
            return false;
        }
        true
    }

    /// The goal acts, but not through this plan or step.
    fn why_not_its_turn(&mut self, look: TickView<'a>, idle: Located<'a>, report: &Arbitration, entry: &GoalReport) {
        let inside = [idle].into_iter().chain(idle.children());
        if inside.take(1 + MOST_ALIKE).filter(|&part| self.why_refused(look, part, report, entry)).count() > 0 {
            return;
        }
        let Some(parent) = idle.above() else { return };
        let lead = match parent.task().map(|task| &task.role) {
            Some(Role::Plan { style: PlanStyle::Rules, .. }) => "gives way to an earlier rule,",
            Some(Role::Plan { .. }) => "is not the step under way, which is",
            Some(Role::Arbiter(_) | Role::Generator { .. } | Role::Goal(_) | Role::Step { .. }) | None => {
                "gives way to a plan that was chosen before it,"
            }
        };
        match parent.children().into_iter().rfind(|other| look.turn.ran(other.site())) {
            Some(other) if look.turn.active.contains(&other.site()) => {
                self.still_running(look, other, &format!("{} {lead}", quoted(idle)))
            }
            Some(other) => {
                self.conclude(other, None, format!("{} {lead} {}.", quoted(idle), quoted(other)), Cause::Other)
            }
            None => self.conclude(parent, None, format!("{} did not come to it.", quoted(parent)), Cause::Other),
        }
    }

    /// Follows an ending down to the work, or the refusal, that caused it.
    pub(super) fn why_task_ended(&mut self, look: TickView<'a>, part: Located<'a>, result: bool) {
        let ended = |child: &Located<'a>| look.turn.has(child.site(), Happening::Ended(result));
        let report = Arbitration::at(look, part);
        let entry = report.goal(node_of(goal_above(part)));
        match part.children().into_iter().rfind(ended) {
            Some(child) => self.why_ended(look, child, result),
            None if !result && entry.is_some_and(|entry| self.why_refused(look, part, &report, entry)) => {}
            None => {
                let why = if result { "has nothing left to do" } else { "is excluded, or has no plan left to try" };
                self.conclude(part, Some(look.tick), format!("{} {why}{}.", quoted(part), self.at(look)), Cause::Other);
            }
        }
    }
}
