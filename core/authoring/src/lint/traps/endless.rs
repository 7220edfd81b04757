//! What never comes to an end, and the groups that wait for it.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::words::titled;
use ethogram_model::project::offer::Verb;
use ethogram_model::project::{
    Behaviour, Continuous, GroupOp, Id, Invoked, Machine, Manner, ModelSource, Node, NodeKind, Side, Slot, Tree,
};

use super::{TrapFinder, children, side_below};

/// How a node or a behaviour goes on, once it is under way.
#[derive(Clone, Default)]
pub(super) struct Course {
    pub endless: Option<Endless>,
    /// Something in it is there to make it false, such as a condition or a time limit.
    gives_up: bool,
    takes_time: bool,
}

/// What keeps something from finishing.
#[derive(Clone)]
pub(super) struct Endless {
    /// The node that goes on, or that calls what does.
    pub part: Id,
    pub name: String,
    /// Failing is a usual way for it to end.
    may_fail: bool,
    /// A warning has said so already, and its fix cures all that waits for it.
    pub is_reported: bool,
}

/// What the nodes above one expect of it.
#[derive(Clone, Copy, Default)]
struct Expectations {
    side: Option<Side>,
    /// Something cannot go on until it has ended.
    is_awaited: bool,
    /// Something in its tree is there to stop it.
    can_be_stopped: bool,
}

impl Endless {
    /// The same, as the fault of another part.
    pub fn at(self, part: Id) -> Self {
        Self { part, ..self }
    }
}

impl Course {
    pub fn unknown() -> Self {
        Self { endless: None, gives_up: true, takes_time: true }
    }

    pub fn without_end(part: Id, name: &str) -> Self {
        let endless = Endless { part, name: name.to_owned(), may_fail: false, is_reported: false };
        Self { endless: Some(endless), gives_up: false, takes_time: true }
    }

    pub fn of_machine(behaviour: &Behaviour, machine: &Machine) -> Self {
        let mut top = machine.top.iter().filter_map(|state| machine.states.get(state));
        if top.any(|state| state.kind.is_final()) {
            Self::unknown()
        } else {
            Self::without_end(behaviour.id, &behaviour.name)
        }
    }

    /// Its endlessness, for a parent that goes on whether it succeeds or fails.
    fn endless_even_by_failing(&self) -> Option<Endless> {
        self.endless.clone().filter(|endless| !endless.may_fail)
    }
}

fn first_endless(courses: &[Course]) -> Option<Endless> {
    courses.iter().find_map(|course| course.endless.clone())
}

fn all_endless(courses: &[Course]) -> Option<Endless> {
    first_endless(courses).filter(|_| courses.iter().all(|course| course.endless.is_some()))
}

impl<'p> TrapFinder<'_, '_, 'p> {
    pub(super) fn course_of_tree(&mut self, tree: &'p Tree, root: &'p Node) -> Course {
        self.course(tree, root, Expectations::default())
    }

    /// `part` is what performs the action or makes the call.
    pub(super) fn course_of_work(&self, invoked: Invoked<'_>, part: Id) -> Course {
        match invoked {
            Invoked::Call(call) => {
                let known = self.called(call).and_then(|called| self.known.courses.get(&called));
                let mut course = known.cloned().unwrap_or_else(Course::unknown);
                course.endless = course.endless.map(|endless| endless.at(part));
                course
            }
            Invoked::Action(action) => {
                let vocabulary = &self.linter.vocabulary;
                let Some(declared) = vocabulary.action(&action.name) else { return Course::unknown() };
                let verb = Verb::named(&declared.name).filter(|_| vocabulary.project.model == ModelSource::Arena);
                let endless = verb.filter(|verb| verb.is_endless()).map(|verb| Endless {
                    part,
                    name: titled(&declared.name),
                    may_fail: verb.lasts_until_it_fails(),
                    is_reported: false,
                });
                Course { endless, gives_up: false, takes_time: declared.lasting }
            }
        }
    }

    fn course(&mut self, tree: &'p Tree, node: &'p Node, expected: Expectations) -> Course {
        let children = children(tree, node);
        let has_until = node.continuous.as_ref().is_some_and(|continuous| self.can_be_met(continuous, node.id));
        let inside =
            if has_until { Expectations { is_awaited: false, can_be_stopped: true, ..expected } } else { expected };
        let mut below = Vec::with_capacity(children.len());
        for (place, &(slot, child)) in children.iter().enumerate() {
            let expected = self.expectations_below(node, inside, slot, place == 0, place + 1 == children.len());
            below.push(self.course(tree, child, expected));
        }
        let nodes = Vec::from_iter(children.iter().map(|&(_, child)| child));
        let mut course = self.course_of_kind(tree, node, inside, &nodes, &below);
        match &node.continuous {
            Some(_) if has_until => course.endless = None,
            Some(continuous) if continuous.keep_trying || !course.gives_up => {
                let may_fail = !continuous.keep_trying && self.performs_what_can_fail(node);
                course.endless = Some(Endless { part: node.id, name: self.name(node), may_fail, is_reported: false });
                course.gives_up = false;
            }
            Some(_) | None => {}
        }
        course.takes_time |= node.continuous.is_some();
        if let Some(result) = node.forced {
            course.endless = course.endless_even_by_failing();
            course.gives_up = !result;
        }
        course.gives_up |= node.run_limit.is_some();
        if let Some(endless) = course.endless.as_ref().filter(|_| node.uninterruptible && expected.can_be_stopped) {
            self.report_protection(node, endless);
        }
        course
    }

    fn report_protection(&mut self, node: &Node, endless: &Endless) {
        if self.linter.findings.iter().any(|other| other.code == "never-ends" && other.site.part == Some(endless.part))
        {
            return;
        }
        let message = format!(
            "This cannot be interrupted, and “{}” never finishes, so whatever would stop it waits for good.",
            endless.name
        );
        let fix = Fix::LetBeInterrupted { behaviour: self.linter.behaviour, node: node.id };
        let remedy = "Give it an “until”, or protect only a part of it that ends.";
        self.warn("endless-protection", node.id, message, remedy).fix = Some(fix);
    }

    fn can_be_met(&mut self, continuous: &'p Continuous, node: Id) -> bool {
        let logic = &mut self.linter.logic;
        !continuous.until.is_blank() && logic.proposition(&continuous.until, node).is_none_or(|it| !logic.never(&it))
    }

    fn performs_what_can_fail(&self, node: &Node) -> bool {
        match node.kind.invoked() {
            Some(Invoked::Action(action)) => self.linter.vocabulary.action(&action.name).is_none_or(|it| it.can_fail),
            Some(Invoked::Call(_)) | None => true,
        }
    }

    fn expectations_below(
        &mut self,
        node: &'p Node,
        expected: Expectations,
        slot: Slot,
        is_first: bool,
        is_last: bool,
    ) -> Expectations {
        use NodeKind::*;
        let same = Expectations { side: side_below(expected.side, slot), ..expected };
        let awaited = Expectations { is_awaited: true, ..same };
        let stoppable = Expectations { is_awaited: false, can_be_stopped: true, ..same };
        match &node.kind {
            Priority { rows, .. } => match slot {
                Slot::Nth(place) if self.is_reaction(&rows[place], node.id) => awaited,
                _ => stoppable,
            },
            TimeLimit { .. } => stoppable,
            Goal { only_while, .. } if !only_while.is_blank() => stoppable,
            Goal { .. } if !is_last => awaited,
            Group { stop_early, .. } => match node.kind.manner(expected.side) {
                Some(Manner::InOrder) if !is_last => awaited,
                Some(Manner::Shuffled) => awaited,
                Some(Manner::EndingWithFirst) if !is_first => stoppable,
                Some(Manner::Together) if *stop_early => stoppable,
                _ => same,
            },
            Repeat { .. } | ForEach { .. } => awaited,
            Goal { .. } | WeightedChoice { .. } | Not(_) | Cooldown { .. } => same,
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => same,
        }
    }

    /// `below` holds the course of each of `children`.
    fn course_of_kind(
        &mut self,
        tree: &'p Tree,
        node: &'p Node,
        expected: Expectations,
        children: &[&'p Node],
        below: &[Course],
    ) -> Course {
        use NodeKind::*;
        let mut course = Course {
            endless: None,
            gives_up: below.iter().any(|course| course.gives_up),
            takes_time: below.iter().any(|course| course.takes_time),
        };
        match &node.kind {
            Action(action) => return self.course_of_work(Invoked::Action(action), node.id),
            Call(call) => return self.course_of_work(Invoked::Call(call), node.id),
            Set { .. } | Send(_) => {}
            Wait { .. } => course.takes_time = true,
            Condition(_) | TimeLimit { .. } => course.gives_up = true,
            Goal { only_while, .. } if !only_while.is_blank() => course.gives_up = true,
            Goal { needs_action: true, .. } | Repeat { .. } | ForEach { .. } => course.endless = first_endless(below),
            Goal { .. } => course.endless = below.iter().find_map(Course::endless_even_by_failing),
            Not(_) => {
                course = Course { endless: first_endless(below).filter(|it| !it.may_fail), gives_up: true, ..course }
            }
            Cooldown { .. } => course = Course { endless: first_endless(below), gives_up: true, ..course },
            WeightedChoice { .. } => course.endless = all_endless(below),
            Priority { rows, .. } => {
                self.row_reactions(tree, node, rows, children, below);
                let has_otherwise = rows.iter().any(|row| row.when.is_blank());
                course.endless = all_endless(below).filter(|_| has_otherwise);
                course.gives_up |= !has_otherwise;
            }
            &Group { op, stop_early, .. } => {
                course.endless = match node.kind.manner(expected.side) {
                    Some(Manner::EndingWithFirst) => below.first().and_then(|first| first.endless.clone()),
                    Some(Manner::Together) if stop_early && op == GroupOp::Or => all_endless(below),
                    Some(Manner::Together) if stop_early && course.gives_up => None,
                    Some(Manner::Together) => self.together(node, expected, children, below),
                    Some(Manner::TakingTurns) => all_endless(below),
                    _ if stop_early && op == GroupOp::Or => all_endless(below),
                    _ => self.in_order(node, stop_early, children, below),
                };
            }
        }
        course
    }

    /// One whose children are all endless is plainly meant to run until it is stopped.
    fn together(
        &mut self,
        group: &Node,
        expected: Expectations,
        children: &[&Node],
        below: &[Course],
    ) -> Option<Endless> {
        let endless = first_endless(below)?;
        let leader = below.iter().position(|course| course.endless.is_none() && course.takes_time);
        let is_mixed = below.iter().any(|course| course.endless.is_none());
        let matters = expected.is_awaited || (leader.is_some() && !expected.can_be_stopped);
        if !is_mixed || !matters || endless.is_reported {
            return Some(endless);
        }
        let behaviour = self.linter.behaviour;
        let (remedy, fix) = match leader.map(|place| children[place]) {
            Some(leader) => {
                let remedy = format!("Let the group end with “{}”.", self.name(leader));
                (remedy, Fix::EndWith { behaviour, group: group.id, child: leader.id })
            }
            None => {
                ("Give it a time limit.".into(), Fix::LimitTime { behaviour, node: group.id, endless: endless.part })
            }
        };
        let message = format!("This group waits for all its children, and “{}” never finishes.", endless.name);
        Some(self.report_group(group, endless, message, &remedy, fix))
    }

    fn in_order(&mut self, group: &Node, stop_early: bool, children: &[&Node], below: &[Course]) -> Option<Endless> {
        // Without stopping early, the next child runs after a failure too.
        let holds_up =
            |course: &Course| if stop_early { course.endless.clone() } else { course.endless_even_by_failing() };
        let (place, endless) = below.iter().enumerate().find_map(|(place, course)| Some((place, holds_up(course)?)))?;
        let Some(next) = children.get(place + 1).filter(|_| !endless.is_reported) else { return Some(endless) };
        let message = format!("“{}” never finishes, so this group never comes to “{}”.", endless.name, self.name(next));
        let fix = Fix::LimitTime { behaviour: self.linter.behaviour, node: children[place].id, endless: endless.part };
        Some(self.report_group(group, endless, message, "Give it an “until” or a time limit, or put it last.", fix))
    }

    fn report_group(&mut self, group: &Node, endless: Endless, message: String, remedy: &str, fix: Fix) -> Endless {
        // This says the same, and has a fix.
        self.linter.findings.retain(|other| other.code != "never-ends" || other.site.part != Some(endless.part));
        let finding = self.warn("endless-group", group.id, message, remedy);
        finding.related = vec![endless.part];
        finding.fix = Some(fix);
        Endless { is_reported: true, ..endless }
    }
}
