//! Small projects for tests, written as nested calls.

use std::sync::atomic::{AtomicU64, Ordering};

use ethogram_core::Project;
use ethogram_core::project::*;

/// A node with all below it.
#[derive(Clone)]
pub struct Branch(pub Vec<Node>);

fn fresh_id() -> Id {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    Ids::seeded(NEXT.fetch_add(1, Ordering::Relaxed)).fresh()
}

impl Branch {
    pub fn new(name: &str, children: Vec<Branch>, kind: impl FnOnce(Vec<Id>) -> NodeKind) -> Self {
        let top = Node::new(fresh_id(), name, kind(children.iter().map(Branch::id).collect()));
        Self([top].into_iter().chain(children.into_iter().flat_map(|child| child.0)).collect())
    }

    pub fn leaf(name: &str, kind: NodeKind) -> Self {
        Self::new(name, Vec::new(), |_| kind)
    }

    pub fn id(&self) -> Id {
        self.0[0].id
    }

    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.0[0]);
        self
    }

    pub fn until(self, until: &str) -> Self {
        self.with(|node| node.continuous = Some(Continuous { until: until.into(), keep_trying: false }))
    }
}

pub fn condition(test: &str) -> Branch {
    Branch::leaf(test, NodeKind::Condition(test.into()))
}

pub fn action(name: &str) -> Branch {
    action_with(name, &[])
}

pub fn action_with(name: &str, arguments: &[(&str, &str)]) -> Branch {
    Branch::leaf(name, NodeKind::Action(Invocation::new(name, arguments)))
}

pub fn call(name: &str, arguments: &[(&str, &str)]) -> Branch {
    Branch::leaf(name, NodeKind::Call(Invocation::new(name, arguments)))
}

pub fn goal(name: &str, when: Branch, then: Branch) -> Branch {
    Branch::new(name, vec![when, then], |ids| NodeKind::goal(Some(ids[0]), Some(ids[1])))
}

pub fn group(op: GroupOp, pace: Pace, stop_early: bool, children: Vec<Branch>) -> Branch {
    Branch::new("", children, |children| NodeKind::group(op, Some(pace), stop_early, children))
}

pub fn sequence(children: Vec<Branch>) -> Branch {
    group(GroupOp::And, Pace::InOrder, true, children)
}

pub fn priority(rows: Vec<(&str, Branch)>) -> Branch {
    let (tests, children): (Vec<&str>, Vec<Branch>) = rows.into_iter().unzip();
    let row = |(when, child): (&str, Id)| Row::new(when, child);
    Branch::new("", children, |ids| NodeKind::Priority {
        rows: tests.into_iter().zip(ids).map(row).collect(),
        falls_through: false,
    })
}

pub fn above(child: Branch, kind: impl FnOnce(Option<Id>) -> NodeKind) -> Branch {
    Branch::new("", vec![child], |ids| kind(Some(ids[0])))
}

pub fn set(variable: &str, value: &str) -> Branch {
    Branch::leaf("", NodeKind::Set { variable: variable.into(), of: Default::default(), value: value.into() })
}

pub fn wait(seconds: &str, up_to: &str, event: &str) -> Branch {
    Branch::leaf("", NodeKind::Wait { seconds: seconds.into(), up_to: up_to.into(), event: event.into() })
}

pub fn tree(name: &str, root: Branch) -> Behaviour {
    let tree = Tree { root: Some(root.id()), nodes: root.0.into_iter().map(|node| (node.id, node)).collect() };
    Behaviour::new(fresh_id(), name, Graph::Tree(tree))
}

/// A state with all inside it. Its id is its name, by which transitions name their targets.
#[derive(Clone)]
pub struct Nest(pub Vec<State>);

pub fn id(name: &str) -> Id {
    Id::parse(name).expect("a test's state has a plain name")
}

pub fn state(name: &str, inside: Vec<Nest>) -> Nest {
    let state = State { children: inside.iter().map(|child| child.0[0].id).collect(), ..State::new(id(name), name) };
    Nest([state].into_iter().chain(inside.into_iter().flat_map(|child| child.0)).collect())
}

impl Nest {
    pub fn with(mut self, change: impl FnOnce(&mut State)) -> Self {
        change(&mut self.0[0]);
        self
    }

    pub fn kind(self, kind: StateKind) -> Self {
        self.with(|state| state.kind = kind)
    }

    pub fn doing(self, action: &str) -> Self {
        self.with(|state| state.body = Some(Body { work: Work::Action(Invocation::new(action, &[])), repeat: false }))
    }

    pub fn running(self, behaviour: &str) -> Self {
        self.with(|state| state.body = Some(Body { work: Work::Call(Invocation::new(behaviour, &[])), repeat: false }))
    }

    /// `targets` holds names apart by spaces.
    pub fn to(self, targets: &str, trigger: Trigger, when: &str) -> Self {
        let transition = Transition::new(fresh_id(), trigger, targets.split_whitespace().map(id).collect());
        self.with(|state| state.transitions.push(Transition { when: when.into(), ..transition }))
    }

    /// Gives steps to the last transition.
    pub fn taking(self, steps: Vec<Step>) -> Self {
        self.with(|state| state.transitions.last_mut().expect("a transition comes first").steps = steps)
    }
}

pub fn on(event: &str) -> Trigger {
    Trigger::Events(vec![event.into()])
}

pub fn machine(name: &str, top: Vec<Nest>) -> Behaviour {
    let mut machine = Machine { top: top.iter().map(|nest| nest.0[0].id).collect(), ..Machine::default() };
    machine.states = top.into_iter().flat_map(|nest| nest.0).map(|state| (state.id, state)).collect();
    Behaviour::new(fresh_id(), name, Graph::Machine(machine))
}

pub fn sensor(name: &str, ty: Type) -> Sensor {
    Sensor { name: name.into(), ty, ..Sensor::default() }
}

pub fn offered(name: &str, lasting: bool, parameters: Vec<Parameter>) -> Action {
    Action { name: name.into(), lasting, can_fail: true, parameters, ..Action::default() }
}

pub fn variable(name: &str, ty: Type) -> Variable {
    Variable { name: name.into(), ty, ..Variable::default() }
}

pub fn project(model: GameModel, behaviours: Vec<Behaviour>) -> Project {
    let mut project = Project::new(ModelSource::Own(model));
    project.behaviours = behaviours;
    project
}

pub fn named(name: &str, parameters: Vec<Parameter>, means: Means) -> NamedExpression {
    NamedExpression { parameters, ..NamedExpression::new(id(&name.replace(' ', "_")), name, means) }
}

/// Each score is a preference, a value and a weight.
pub fn query(among: &str, filters: &[&str], scores: &[(Preference, &str, &str)]) -> Means {
    let score = |&(prefer, value, weight): &(Preference, &str, &str)| Score {
        prefer,
        value: value.into(),
        weight: weight.into(),
    };
    let filters = filters.iter().map(|&filter| filter.into()).collect();
    Means::Query(ThingQuery { among: among.into(), filters, scores: scores.iter().map(score).collect() })
}
