//! A goal tree's execution orders and traversals, after She's thesis.
//!
//! They are worked out from the tree as drawn, so they are there even while it has errors.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use ethogram_model::project::{GroupOp, Id, Manner, NodeKind, Side, Slot, Tree};

/// One way to the root, assuming that all conditions hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    pub steps: Vec<Id>,
    pub bonds: Vec<Bond>,
}

/// The children of an AND group, which stand or fall together.
#[derive(Clone, Debug, PartialEq)]
pub struct Bond {
    pub group: Id,
    /// Each child's steps.
    pub members: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Step,
    /// A step after this many of its children.
    Goal(usize),
    Join,
    Bond,
    Fork,
}

struct Entry {
    id: Id,
    flow: Flow,
    children: Vec<usize>,
    count: u64,
}

/// The count can be exponential, so an order is made only when it is asked for.
pub struct Orders {
    /// The enabled nodes under the root, depth first.
    entries: Vec<Entry>,
}

enum Task {
    Visit(usize, u64),
    List(Id),
    /// Ends a member of this bond, which began where the last one ended.
    EndMember(usize, usize),
}

impl Orders {
    pub fn of(tree: &Tree) -> Self {
        let (mut entries, mut seen) = (Vec::<Entry>::new(), HashSet::new());
        let mut pending: Vec<_> = tree.root.map(|root| (root, None, None)).into_iter().collect();
        while let Some((id, side, link)) = pending.pop() {
            let Some(node) = tree.nodes.get(&id).filter(|node| !node.disabled && seen.insert(id)) else { continue };
            let place = entries.len();
            if let Some((parent, slot)) = link {
                let parent: &mut Entry = &mut entries[parent];
                parent.children.push(place);
                if slot == Slot::Side(Side::Condition) {
                    parent.flow = Flow::Goal(1);
                }
            }
            entries.push(Entry { id, flow: flow(&node.kind, side), children: Vec::new(), count: 1 });
            for (slot, child) in node.kind.children().into_iter().rev() {
                pending.push((child, if let Slot::Side(side) = slot { Some(side) } else { side }, Some((place, slot))));
            }
        }
        for place in (0..entries.len()).rev() {
            let counts = entries[place].children.iter().map(|&child| entries[child].count);
            entries[place].count = match entries[place].flow {
                Flow::Fork => counts.fold(0, u64::saturating_add).max(1),
                _ => counts.fold(1, u64::saturating_mul),
            };
        }
        Self { entries }
    }

    /// How many orders there are, saturating.
    pub fn count(&self) -> u64 {
        self.entries.first().map_or(0, |root| root.count)
    }

    pub fn iter(&self) -> impl Iterator<Item = Order> {
        (0..).map_while(|index| self.nth(index))
    }

    /// Orders are numbered with the leftmost fork changing slowest.
    pub fn nth(&self, index: u64) -> Option<Order> {
        if index >= self.count() {
            return None;
        }
        let (mut order, mut tasks) = (Order::default(), vec![Task::Visit(0, index)]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Visit(place, index) => self.visit(&self.entries[place], index, &mut order, &mut tasks),
                Task::List(id) => order.steps.push(id),
                Task::EndMember(bond, first_step) => {
                    let members = &mut order.bonds[bond].members;
                    members.push(members.last().map_or(first_step, |last| last.end)..order.steps.len());
                }
            }
        }
        Some(order)
    }

    fn visit(&self, entry: &Entry, mut index: u64, order: &mut Order, tasks: &mut Vec<Task>) {
        if entry.flow == Flow::Fork {
            for &child in &entry.children {
                match index.checked_sub(self.entries[child].count) {
                    Some(rest) => index = rest,
                    None => return tasks.push(Task::Visit(child, index)),
                }
            }
            return;
        }
        let bonded = entry.flow == Flow::Bond && entry.children.len() > 1;
        if bonded {
            order.bonds.push(Bond { group: entry.id, members: Vec::new() });
        }
        for (place, &child) in entry.children.iter().enumerate().rev() {
            if entry.flow == Flow::Goal(place + 1) {
                tasks.push(Task::List(entry.id));
            }
            if bonded {
                tasks.push(Task::EndMember(order.bonds.len() - 1, order.steps.len()));
            }
            tasks.push(Task::Visit(child, index % self.entries[child].count));
            index /= self.entries[child].count;
        }
        if matches!(entry.flow, Flow::Step | Flow::Goal(0)) {
            tasks.push(Task::List(entry.id));
        }
    }

    /// The level traversal: each step, and then the steps directly below it from left to right, level by level.
    pub fn by_level(&self) -> Vec<Id> {
        let (mut steps, mut goals) =
            (Vec::new(), VecDeque::from([if self.entries.is_empty() { vec![] } else { vec![0] }]));
        while let Some(mut pending) = goals.pop_front() {
            while let Some(entry) = pending.pop().map(|place: usize| &self.entries[place]) {
                let children = entry.children.iter().rev().copied();
                if entry.is_step() {
                    steps.push(entry.id);
                    goals.push_back(children.collect());
                } else {
                    pending.extend(children);
                }
            }
        }
        steps
    }

    /// The depth traversal: each goal, then all the way down its conditions, and then down its actions.
    pub fn by_depth(&self) -> Vec<Id> {
        self.entries.iter().filter(|entry| entry.is_step()).map(|entry| entry.id).collect()
    }
}

impl Entry {
    fn is_step(&self) -> bool {
        matches!(self.flow, Flow::Step | Flow::Goal(_))
    }
}

fn flow(kind: &NodeKind, side: Option<Side>) -> Flow {
    use NodeKind::*;
    match kind {
        Goal { .. } => Flow::Goal(0),
        Group { .. } if kind.manner(side) == Some(Manner::TakingTurns) => Flow::Fork,
        Group { .. } if kind.manner(side) == Some(Manner::EndingWithFirst) => Flow::Join,
        Group { op: GroupOp::And, .. } => Flow::Bond,
        Group { stop_early, .. } if *stop_early || side == Some(Side::Condition) => Flow::Fork,
        Priority { .. } | WeightedChoice { .. } => Flow::Fork,
        Group { .. } | Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => Flow::Join,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => Flow::Step,
    }
}
