//! What each part of a program can do, worked out once for every engine. A part keeps and checks only what these ask.

use crate::definition::{
    Behaviour, Definition, ExprIx, Node, NodeIx, NodeKind, Op, Order, Row, Scope, State, StateIx, StateKind, Trigger,
};

/// Of a node with all below it, through calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeTraits {
    /// A timer can come due in it.
    pub has_timer: bool,
    /// A Wait in it can take an event.
    pub takes_events: bool,
    /// It, or something in it, cannot be interrupted.
    pub protects: bool,
    /// Something in it cannot be interrupted.
    pub protects_inside: bool,
    /// Nothing runs beside what is protected in it, so a second tick repeats nothing.
    pub protects_alone: bool,
    /// It cannot be false before it has done something.
    pub acts_first: bool,
    /// It keeps a mark for each child.
    pub has_marks: bool,
    /// Generated code has it answer a `Status`. Any that can be running when a tick ends does.
    pub lasts: bool,
    /// The same for one round of it, without its settings.
    pub round_lasts: bool,
}

#[derive(Clone, Debug, Default)]
pub struct BehaviourTraits {
    pub nodes: Vec<NodeTraits>,
    pub whole: NodeTraits,
    /// For each state, the machine that it calls, which is then a member of this one's family.
    pub members: Vec<Option<u32>>,
    /// The most bodies that can be waiting to begin at once.
    arrivals: usize,
    /// The most events that can be kept at once.
    held: usize,
}

/// What a whole program uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    pub timers: bool,
    /// A Wait can take an event.
    pub waits: bool,
    /// An event's fields or sender are read.
    pub event_data: bool,
    /// Something cannot be interrupted.
    pub protection: bool,
    /// Something asks whether a node has done anything.
    pub deeds: bool,
    /// Whether machines pass more to their bodies than a tick: see `portable::scene`.
    pub scene: bool,
    /// The room for arrivals.
    pub arrivals: usize,
    /// The room for events that outlast their tick.
    pub held: usize,
}

impl Features {
    /// Whether anything is handed from one part of a tick to the next.
    pub fn flow(&self) -> bool {
        self.timers || self.waits || self.scene
    }
}

#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub behaviours: Vec<BehaviourTraits>,
    pub features: Features,
}

/// The kinds of event that an expression has under `heard`.
pub fn heard_in(scope: &Scope, expr: Option<ExprIx>) -> Vec<u32> {
    let mut kinds = Vec::new();
    let mut pending = Vec::from_iter(expr);
    while let Some(expr) = pending.pop() {
        let op = &scope.expressions[expr as usize].op;
        if let Op::Heard(events) = op {
            kinds.extend(events.iter().map(|event| event.0));
        }
        pending.extend(op.operands());
    }
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

impl Behaviour {
    /// Whether a Priority does no more than run the first row whose condition holds.
    pub fn has_plain_rows(&self, priority: NodeIx, traits: &NodeTraits) -> bool {
        let node = &self.nodes[priority as usize];
        let NodeKind::Priority(rows) = &node.kind else { return false };
        let listens = |when| !heard_in(&self.scope, when).is_empty();
        let is_plain = |row: &Row| {
            let child = &self.nodes[row.child as usize];
            let can_be_left_out = matches!(child.kind, NodeKind::Cooldown { .. }) || child.settings.run_limit.is_some();
            !(can_be_left_out || row.finishes || row.stays_while.is_some() || listens(row.when))
        };
        let table_listens = self.table.iter().flat_map(|table| &table.intentions).any(|row| listens(row.when));
        rows.iter().all(is_plain) && !(node.settings.falls_through || traits.protects_inside || table_listens)
    }

    /// The expressions that keep the events which make them hold.
    pub fn listeners(&self) -> Vec<ExprIx> {
        let mut listeners = Vec::new();
        for node in &self.nodes {
            if let NodeKind::Priority(rows) = &node.kind {
                listeners.extend(rows.iter().filter_map(|row| row.when));
            }
        }
        listeners.extend(self.tasks().flat_map(|task| task.listeners()));
        listeners.extend(self.table.iter().flat_map(|table| &table.intentions).filter_map(|row| row.when));
        listeners
    }
}

impl Traits {
    /// The definition must be valid.
    pub fn of(definition: &Definition) -> Self {
        let mut behaviours = vec![BehaviourTraits::default(); definition.behaviours.len()];
        for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
            behaviours[index] = BehaviourTraits::of(definition, behaviour, &behaviours);
        }
        let main = &behaviours[0];
        let scopes = definition.behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]);
        let mut expressions = scopes.flat_map(|scope| &scope.expressions);
        let mut nodes = definition.behaviours.iter().flat_map(|behaviour| &behaviour.nodes);
        let mut features = Features {
            timers: behaviours.iter().any(|traits| traits.whole.has_timer),
            waits: behaviours.iter().any(|traits| traits.whole.takes_events),
            event_data: expressions.any(|expr| matches!(expr.op, Op::Field(..) | Op::Sender(_))),
            protection: behaviours.iter().any(|traits| traits.whole.protects),
            deeds: nodes.any(asks_about_deeds),
            held: main.held.min(definition.queue_capacity as usize),
            ..Features::default()
        };
        let machines = definition.behaviours.iter().filter(|behaviour| behaviour.is_machine()).count();
        let passes_on = features.timers || features.waits || features.event_data || features.protection;
        features.scene = machines > 1 || (machines == 1 && passes_on);
        features.arrivals = if features.scene { main.arrivals } else { 0 };
        Self { behaviours, features }
    }
}

fn asks_about_deeds(node: &Node) -> bool {
    let settings = &node.settings;
    matches!(node.kind, NodeKind::Cooldown { .. })
        || settings.falls_through
        || settings.run_limit.is_some()
        || !settings.clean_up.is_empty()
}

impl BehaviourTraits {
    /// `all` has the traits of those that it calls.
    fn of(definition: &Definition, behaviour: &Behaviour, all: &[Self]) -> Self {
        let mut traits = Self { nodes: vec![NodeTraits::default(); behaviour.nodes.len()], ..Self::default() };
        for (index, node) in behaviour.nodes.iter().enumerate().rev() {
            traits.nodes[index] = traits.of_node(node, all);
            let round_lasts = traits.round_lasts(definition, behaviour, index as NodeIx);
            traits.nodes[index].round_lasts = round_lasts;
            traits.nodes[index].lasts = round_lasts || node.continuous.is_some() || node.settings.wraps_node();
        }
        let called = |node: NodeIx| behaviour.nodes[node as usize].kind.called().map(|called| &all[called as usize]);
        let calls = (0..behaviour.nodes.len() as NodeIx).filter_map(called);
        let listened = behaviour.listeners().into_iter().map(|expr| heard_in(&behaviour.scope, Some(expr)).len());
        traits.held = listened.chain(calls.clone().map(|called| called.held)).fold(0, usize::saturating_add);
        if behaviour.is_machine() {
            traits.add_states(definition, behaviour);
            traits.arrivals = most_arrivals(behaviour, |body| called(body).map_or(0, |called| called.arrivals));
        } else {
            traits.whole = traits.nodes[0];
            traits.arrivals = calls.map(|called| called.arrivals).max().unwrap_or(0);
        }
        traits.whole.has_timer |= behaviour.delays_events();
        traits
    }

    /// The states that cannot be interrupted, or have something in their bodies that cannot.
    pub fn protectors(&self, machine: &Behaviour) -> Vec<StateIx> {
        let protects =
            |state: &State| state.uninterruptible || state.body.is_some_and(|body| self.nodes[body as usize].protects);
        machine.states.iter().zip(0..).skip(1).filter(|(state, _)| protects(state)).map(|(_, index)| index).collect()
    }

    fn add_states(&mut self, definition: &Definition, machine: &Behaviour) {
        let member = |body: NodeIx| {
            let body = &machine.nodes[body as usize];
            let is_bare = body.continuous.is_none() && !body.settings.wraps_node();
            body.kind.called().filter(|&called| is_bare && definition.behaviours[called as usize].is_machine())
        };
        self.members = machine.states.iter().map(|state| member(state.body?)).collect();
        let has_delay = machine.transitions.iter().any(|transition| matches!(transition.trigger, Trigger::After(_)));
        self.whole = NodeTraits {
            has_timer: has_delay || self.nodes.iter().any(|body| body.has_timer),
            takes_events: self.nodes.iter().any(|body| body.takes_events),
            protects: !self.protectors(machine).is_empty(),
            ..NodeTraits::default()
        };
        if self.whole.protects {
            let on_events = machine.transitions.iter().filter(|transition| transition.trigger.is_event());
            self.held = self.held.saturating_add(on_events.count());
        }
    }

    /// Its other traits are known, and all of its children's.
    fn round_lasts(&self, definition: &Definition, behaviour: &Behaviour, index: NodeIx) -> bool {
        let kind = &behaviour.nodes[index as usize].kind;
        let own = &self.nodes[index as usize];
        let child_lasts = || kind.children().into_iter().any(|child| self.nodes[child as usize].lasts);
        match kind {
            NodeKind::Action(call) => definition.actions[call.action.index()].lasting,
            NodeKind::Call { .. }
            | NodeKind::Wait { .. }
            | NodeKind::Repeat { .. }
            | NodeKind::ForEach(_)
            | NodeKind::Task(_) => true,
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) => false,
            NodeKind::Group { together, ends_with_first, .. } => {
                own.has_marks || *ends_with_first || (*together && own.has_timer) || child_lasts()
            }
            NodeKind::Priority(_) => child_lasts() || !behaviour.has_plain_rows(index, own),
            NodeKind::WeightedChoice(_) => own.has_marks || child_lasts(),
            NodeKind::Goal { .. } | NodeKind::Not(_) | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => {
                child_lasts()
            }
        }
    }

    /// Those of its children are known.
    fn of_node(&self, node: &Node, all: &[Self]) -> NodeTraits {
        let children = node.kind.children().into_iter().map(|child| self.nodes[child as usize]);
        let below: Vec<NodeTraits> =
            children.chain(node.kind.called().map(|called| all[called as usize].whole)).collect();
        let first_acts = below.first().is_some_and(|first| first.acts_first);
        let protects_inside = below.iter().any(|child| child.protects);
        let mut traits = NodeTraits {
            has_timer: below.iter().any(|child| child.has_timer),
            takes_events: below.iter().any(|child| child.takes_events),
            protects: protects_inside || node.settings.uninterruptible,
            protects_inside,
            protects_alone: below.iter().all(|child| !child.protects || child.protects_alone),
            ..NodeTraits::default()
        };
        match &node.kind {
            NodeKind::Action(_) | NodeKind::Set(..) => traits.acts_first = true,
            NodeKind::Send(sending) => {
                traits.acts_first = true;
                traits.has_timer = sending.is_delayed();
            }
            NodeKind::Wait { seconds, heard, .. } => {
                traits.has_timer = seconds.is_some();
                traits.takes_events = heard.is_some();
            }
            NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => traits.has_timer = true,
            NodeKind::Task(_) => {
                traits.has_timer = true;
                traits.protects_alone = false;
            }
            NodeKind::Group { together, order, resumes, .. } => {
                traits.has_marks = *resumes || (!together && (*order != Order::Drawn || protects_inside));
                traits.acts_first = first_acts && !resumes && *order == Order::Drawn;
                traits.protects_alone &= !together;
            }
            NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => traits.has_marks = node.settings.falls_through,
            NodeKind::Goal { only_while, .. } => traits.acts_first = first_acts && only_while.is_none(),
            NodeKind::Call { .. } | NodeKind::Not(_) => traits.acts_first = first_acts,
            NodeKind::Condition(_) | NodeKind::Repeat { .. } | NodeKind::ForEach(_) => {}
        }
        traits.acts_first &= node.continuous.is_none() && node.settings.run_limit.is_none();
        traits.protects_alone |= node.settings.uninterruptible;
        traits
    }
}

/// The most bodies that are active at once, with those of the machines that one of them can reach.
fn most_arrivals(machine: &Behaviour, below: impl Fn(NodeIx) -> usize) -> usize {
    let mut inside = vec![0_usize; machine.states.len()];
    for (index, state) in machine.states.iter().enumerate().skip(1).rev() {
        let own = inside[index].saturating_add(state.body.map_or(0, |body| below(body).saturating_add(1)));
        let siblings = &mut inside[state.parent as usize];
        let is_region = machine.states[state.parent as usize].kind == StateKind::Parallel;
        *siblings = if is_region { siblings.saturating_add(own) } else { own.max(*siblings) };
    }
    inside[0]
}
