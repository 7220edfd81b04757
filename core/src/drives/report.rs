//! What the arbiter decided in one recorded tick: each goal's urgency, what it held, and whom it waited for.

use ethogram_runtime::internal::arbitration::Topic;
pub use ethogram_runtime::internal::arbitration::Verdict;
use ethogram_runtime::internal::definition::{NodeIx, Role, Supply};
use ethogram_runtime::{Thing, Value};

use crate::project::Id;
use crate::recording::{Journal, Located, Look, Piece};

const VERDICTS: [Verdict; 11] = {
    use Verdict::*;
    [Inanimate, Excluded, Weak, Achieved, Resting, Maintained, Waiting, Stuck, Acting, Succeeded, Failed]
};

/// One goal. What it delegates to counts as its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalReport {
    pub node: NodeIx,
    pub drive: Option<Id>,
    pub name: String,
    pub about: Option<Thing>,
    pub urgency: Option<f32>,
    pub verdict: Option<Verdict>,
    pub held: Vec<Grant>,
    pub lacked: Vec<Shortage>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    /// The goal or step that needs it.
    pub node: NodeIx,
    pub resource: Option<Id>,
    pub name: String,
    pub thing: Option<Thing>,
    /// With none, the whole.
    pub amount: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shortage {
    pub node: NodeIx,
    pub resource: Option<Id>,
    pub name: String,
    /// The node of the goal that has it. With none, nothing fits.
    pub holder: Option<NodeIx>,
}

/// The goals of one set of drives, in the order of the drives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub goals: Vec<GoalReport>,
}

/// The outermost goal above a part of a set of drives, or its generator if it is one.
pub fn goal_above(part: Located<'_>) -> Located<'_> {
    let is_goal = |above: &Located<'_>| above.task().is_some_and(|task| task.aim().is_some());
    part.upwards().take_while(|above| above.path == part.path).filter(is_goal).last().unwrap_or(part)
}

impl Report {
    /// For the call site of a behaviour that ran in this tick, if any did.
    pub fn find(look: Look<'_>, behaviour: Id) -> Option<Self> {
        let roots = look.outline().roots_of(behaviour).filter(|root| look.turn.ran(root.site()));
        roots.map(|root| Self::at(look, root)).next()
    }

    /// For the set of drives that a part belongs to.
    pub fn at(look: Look<'_>, part: Located<'_>) -> Self {
        let (behaviour, mut report) = (part.behaviour(), Self::default());
        let remarks = look.values().filter(|value| value.0 == part.path);
        for ((topic, node, need), value) in remarks.filter_map(|(_, expr, value)| Some((Topic::of(expr)?, value))) {
            let Some(task) = behaviour.task(node) else { continue };
            let goal = goal_above(part.beside(Piece::Node(node)));
            let is_own = goal.piece == Piece::Node(node);
            let claim = task.needs.get(need);
            let supply = claim.and_then(|claim| behaviour.supplies()?.get(claim.resource as usize));
            let named = |supply: &Supply| (Id::parse(&supply.id), supply.name.clone());
            let entry = report.entry(goal);
            match (topic, supply.map(named)) {
                (Topic::Urgency, _) => entry.urgency = Some(value.as_number()),
                (Topic::About, _) => entry.about = value.as_thing(),
                (Topic::Verdict, _) if is_own => entry.verdict = VERDICTS.get(value.as_choice() as usize).copied(),
                (Topic::Holds, Some((resource, name))) => {
                    entry.held.push(Grant { node, resource, name, thing: value.as_thing(), amount: None });
                }
                (Topic::Amount, _) if claim.is_some_and(|claim| claim.amount.is_some()) => {
                    entry.held.last_mut().into_iter().for_each(|grant| grant.amount = Some(value.as_number()));
                }
                (Topic::Lacks, Some((resource, name))) => {
                    let holder = if let Value::Whole(node) = value { u32::try_from(node).ok() } else { None };
                    entry.lacked.push(Shortage { node, resource, name, holder });
                }
                _ => {}
            }
        }
        report
    }

    fn entry(&mut self, goal: Located<'_>) -> &mut GoalReport {
        let node = if let Piece::Node(node) = goal.piece { node } else { 0 };
        let place = self.goals.binary_search_by_key(&node, |goal| goal.node).unwrap_or_else(|place| {
            let drive = goal.ids().map(|ids| ids.1);
            self.goals.insert(place, GoalReport { node, drive, name: goal.name(), ..GoalReport::default() });
            place
        });
        &mut self.goals[place]
    }

    pub fn goal(&self, node: NodeIx) -> Option<&GoalReport> {
        self.goals.iter().find(|goal| goal.node == node)
    }

    /// A drive's goals: those that act first, and then by urgency.
    pub fn of_drive(&self, drive: Id) -> Vec<&GoalReport> {
        let mut goals: Vec<_> = self.goals.iter().filter(|goal| goal.drive == Some(drive)).collect();
        let rank = |goal: &GoalReport| goal.urgency.unwrap_or(0.0) + f32::from(goal.is_acting());
        goals.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        goals
    }

    /// The goals that hold some of a resource, each once.
    pub fn holders(&self, resource: Id) -> impl Iterator<Item = (&GoalReport, &Grant)> {
        self.goals
            .iter()
            .filter_map(move |goal| Some((goal, goal.held.iter().find(|it| it.resource == Some(resource))?)))
    }

    /// "waits for Legs, held by Flee".
    pub fn status(&self, goal: &GoalReport) -> String {
        match (goal.verdict, goal.obstacle()) {
            (Some(Verdict::Waiting), Some(lack)) => match lack.holder.and_then(|node| self.goal(node)) {
                Some(holder) if holder.drive == goal.drive => {
                    format!("waits for {}, held by another of its goals", lack.name)
                }
                Some(holder) => format!("waits for {}, held by {}", lack.name, holder.name),
                None => format!("waits: none of {} fits", lack.name),
            },
            (None, _) => String::new(),
            (Some(verdict), _) => match verdict {
                Verdict::Inanimate => "inanimate",
                Verdict::Excluded => "excluded",
                Verdict::Weak => "not urgent enough",
                Verdict::Achieved => "achieved",
                Verdict::Resting => "resting",
                Verdict::Maintained => "its goal holds",
                Verdict::Waiting => "waiting",
                Verdict::Stuck => "no plan or rule applies",
                Verdict::Acting => "acting",
                Verdict::Succeeded => "succeeded",
                Verdict::Failed => "failed",
            }
            .into(),
        }
    }
}

impl GoalReport {
    pub fn is_acting(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Acting | Verdict::Succeeded))
    }

    /// What a waiting goal lacks: the last thing that another goal holds, or else the last that is missing.
    pub fn obstacle(&self) -> Option<&Shortage> {
        let last = self.lacked.iter().rfind(|lack| lack.holder.is_some()).or(self.lacked.last());
        last.filter(|_| self.verdict == Some(Verdict::Waiting))
    }

    /// "Fill (Hole 3)".
    pub fn title(&self, journal: &Journal) -> String {
        self.about.map_or_else(|| self.name.clone(), |thing| format!("{} ({})", self.name, label(journal, thing)))
    }
}

impl Grant {
    /// "Legs", "0.3 of Attention" or "Sword 2".
    pub fn words(&self, journal: &Journal) -> String {
        let what = self.thing.map_or_else(|| self.name.clone(), |thing| label(journal, thing));
        self.amount.map_or_else(|| what.clone(), |amount| format!("{amount} of {what}"))
    }
}

fn label(journal: &Journal, thing: Thing) -> String {
    journal.label(thing).map_or_else(|| format!("thing {}", thing.0), str::to_owned)
}

impl Located<'_> {
    /// Whether it is a drive, or one of a generator's goals.
    pub fn is_drive(self) -> bool {
        self.task().is_some_and(|task| matches!(task.role, Role::Goal(_) | Role::Generator { .. }))
    }
}
