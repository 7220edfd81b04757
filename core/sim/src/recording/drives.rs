//! What the arbiter decided in one recorded tick: each goal's urgency, what it held, and whom it waited for.

use ethogram_model::project::Id;
use ethogram_runtime::Thing;
use ethogram_runtime::internal::arbitration::Remark;
pub use ethogram_runtime::internal::arbitration::Verdict;
use ethogram_runtime::internal::definition::{Amount, NodeIx, Role};

use crate::recording::{Journal, Located, Piece, TickView};

/// One goal. What it delegates to counts as its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalReport {
    pub node: NodeIx,
    pub drive: Option<Id>,
    pub name: String,
    pub about: Option<Thing>,
    pub urgency: Option<f32>,
    pub threshold: Option<f32>,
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
pub struct Arbitration {
    pub goals: Vec<GoalReport>,
}

/// The outermost goal above a part of a set of drives, or its generator if it is one.
pub fn goal_above(part: Located<'_>) -> Located<'_> {
    let is_goal = |above: &Located<'_>| above.task().is_some_and(|task| task.aim().is_some());
    part.upwards().take_while(|above| above.path == part.path).filter(is_goal).last().unwrap_or(part)
}

/// One of a goal's settings. There is none if it is computed, and was not needed in this tick.
pub fn amount_in(look: TickView<'_>, goal: Located<'_>, amount: Amount) -> Option<f32> {
    amount.fixed().or_else(|| Some(look.value(goal.path, amount.expression()?)?.as_number().max(0.0)))
}

impl Arbitration {
    /// For the call site of a behaviour that ran in this tick, if any did.
    pub fn find(look: TickView<'_>, behaviour: Id) -> Option<Self> {
        let roots = look.outline().roots_of(behaviour).filter(|root| look.turn.ran(root.site()));
        roots.map(|root| Self::at(look, root)).next()
    }

    /// For the set of drives that a part belongs to.
    pub fn at(look: TickView<'_>, part: Located<'_>) -> Self {
        let (behaviour, mut report) = (part.behaviour(), Self::default());
        for (node, remark) in look.remarks(part.path) {
            let Some(task) = behaviour.task(node) else { continue };
            let goal = goal_above(part.beside(Piece::Node(node)));
            let resource_of = |need: usize| {
                let place = task.needs.get(need)?.resource as usize;
                let id = part.source_map().and_then(|map| map.resources.get(place).copied());
                Some((id, behaviour.resources()?.get(place)?.name.clone()))
            };
            let entry = report.entry(goal);
            match remark {
                Remark::Urgency(urgency) => {
                    entry.urgency = Some(urgency);
                    entry.threshold = task.aim().and_then(|aim| amount_in(look, goal, aim.threshold));
                }
                Remark::About(thing) => entry.about = Some(thing),
                Remark::Verdict(verdict) if goal.piece == Piece::Node(node) => entry.verdict = Some(verdict),
                Remark::Verdict(_) => {}
                Remark::Holds { need, thing, amount } => {
                    let Some((resource, name)) = resource_of(need) else { continue };
                    let amount = task.needs[need].amount.map(|_| amount);
                    entry.held.push(Grant { node, resource, name, thing, amount });
                }
                Remark::Lacks { need, holder } => {
                    let Some((resource, name)) = resource_of(need) else { continue };
                    entry.lacked.push(Shortage { node, resource, name, holder });
                }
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
