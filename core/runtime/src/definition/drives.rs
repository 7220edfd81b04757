//! Drives as they are stored in a compiled behaviour: nodes that one arbiter runs, with ordinary nodes as their work.

use serde::{Deserialize, Serialize};

use super::{Behaviour, ExprIx, NodeIx, NodeKind, Variable, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub role: Role,
    /// Only a goal or a step has any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    pub children: Vec<NodeIx>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Role {
    /// A behaviour's root. Its children are generators and goals.
    Arbiter(Vec<Resource>),
    /// Gives each of its goals one of the things that pass its filter.
    Generator { standing: ExprIx, things: ExprIx, filter: Option<ExprIx> },
    /// Its children are plans.
    Goal(Aim),
    /// Its children are steps.
    Plan { score: Option<ExprIx>, style: PlanStyle },
    /// Its one child is a goal to delegate to, or a node of another kind. `before` is tested before its needs are
    /// bound, and `after` afterwards.
    Step { before: Option<ExprIx>, after: Option<ExprIx> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PlanStyle {
    Sequence,
    Parallel,
    Rules,
}

/// What goals compete for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Resource {
    pub id: String,
    pub name: String,
    /// A sensor of things. With none, the resource is part of the agent.
    pub among: Option<ExprIx>,
    /// With none, 1.
    pub quantity: Option<ExprIx>,
    pub shared: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Aim {
    /// 0 is animate, 1 activated, 2 inanimate and 3 excluded.
    pub standing: ExprIx,
    /// The variable for the thing that its generator gives it.
    pub about: Option<u32>,
    pub views: Vec<View>,
    /// A goal that is delegated to has none.
    pub urgency: Option<ExprIx>,
    pub threshold: Amount,
    pub stays_above: Amount,
    /// Its success condition.
    pub met: Option<ExprIx>,
    pub maintain: bool,
    pub compete: bool,
    /// Once it acts, it grows no weaker until it has ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: bool,
    /// Seconds of rest after it has failed.
    pub retry: Amount,
    /// Seconds of rest after it has succeeded.
    pub rest: Amount,
}

impl Aim {
    pub fn amounts(&self) -> impl Iterator<Item = Amount> {
        let views = self.views.iter().flat_map(|view| [view.smoothing, view.extrapolate, view.significant]);
        views.chain([self.threshold, self.stays_above, self.retry, self.rest])
    }
}

/// A number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a number or an expression is needed here")]
pub enum Amount {
    Fixed(f32),
    /// Evaluated whenever it is needed. Less than 0 counts as 0.
    Computed {
        expression: ExprIx,
    },
}

impl Default for Amount {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl Amount {
    pub fn fixed(self) -> Option<f32> {
        if let Self::Fixed(number) = self { Some(number) } else { None }
    }

    pub fn expression(self) -> Option<ExprIx> {
        if let Self::Computed { expression } = self { Some(expression) } else { None }
    }
}

/// A view of a number or a position, which is kept in a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct View {
    pub variable: u32,
    pub reading: ExprIx,
    pub available: Option<ExprIx>,
    pub filter: Option<ExprIx>,
    pub smoothing: Amount,
    pub extrapolate: Amount,
    pub significant: Amount,
}

/// A need for a resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Need {
    pub resource: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub variable: Option<u32>,
    /// With none, all of it, or 1 of a channel.
    #[serde(skip_serializing_if = "is_default")]
    pub amount: Option<ExprIx>,
    /// Whether the step's action occupies it. These come last.
    #[serde(skip_serializing_if = "is_default")]
    pub channel: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub required: Option<ExprIx>,
    /// Things are compared by the first of these numbers that differs. Higher is better.
    #[serde(skip_serializing_if = "is_default")]
    pub ranks: Vec<ExprIx>,
}

impl Task {
    /// Those that give a list of things, those that give a view's value, and the rest.
    pub fn expressions(&self) -> [Vec<ExprIx>; 3] {
        let [mut lists, mut vectors, mut numbers] = [Vec::new(), Vec::new(), Vec::new()];
        match &self.role {
            Role::Arbiter(resources) => {
                lists.extend(resources.iter().filter_map(|resource| resource.among));
                numbers.extend(resources.iter().filter_map(|resource| resource.quantity));
            }
            Role::Generator { standing, things, filter } => {
                lists.push(*things);
                numbers.extend(filter.iter().chain([standing]));
            }
            Role::Goal(aim) => {
                numbers.extend([Some(aim.standing), aim.urgency, aim.met].into_iter().flatten());
                numbers.extend(aim.views.iter().filter_map(|view| view.available));
                numbers.extend(aim.amounts().filter_map(Amount::expression));
                vectors.extend(aim.views.iter().flat_map(|view| view.filter.into_iter().chain([view.reading])));
            }
            Role::Plan { score, .. } => numbers.extend(score),
            Role::Step { before, after } => numbers.extend(before.iter().chain(after)),
        }
        for need in &self.needs {
            numbers.extend(need.amount.iter().chain(&need.required).chain(&need.ranks));
        }
        [lists, vectors, numbers]
    }

    /// Its expressions that keep the events which make them hold.
    pub fn listeners(&self) -> Vec<ExprIx> {
        match &self.role {
            Role::Goal(aim) => Vec::from_iter(aim.urgency),
            Role::Step { before, after } => before.iter().chain(after).copied().collect(),
            Role::Arbiter(_) | Role::Generator { .. } | Role::Plan { .. } => Vec::new(),
        }
    }

    /// The behaviour's variables that the arbiter sets for it.
    pub fn variables(&self) -> impl Iterator<Item = u32> {
        let aim = self.aim().into_iter();
        let own = aim.flat_map(|aim| aim.about.into_iter().chain(aim.views.iter().map(|view| view.variable)));
        own.chain(self.needs.iter().filter_map(|need| need.variable))
    }

    pub fn aim(&self) -> Option<&Aim> {
        if let Role::Goal(aim) = &self.role { Some(aim) } else { None }
    }
}

impl NodeKind {
    #[inline]
    pub fn task(&self) -> Option<&Task> {
        if let Self::Task(task) = self { Some(task) } else { None }
    }
}

impl Behaviour {
    #[inline]
    pub fn task(&self, node: NodeIx) -> Option<&Task> {
        self.nodes.get(node as usize)?.kind.task()
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.nodes.iter().filter_map(|node| node.kind.task())
    }

    /// Its variables that the arbiter does not set, each with its number.
    pub fn plain_variables(&self) -> impl Iterator<Item = (usize, &Variable)> {
        let bound: std::collections::HashSet<u32> = self.tasks().flat_map(Task::variables).collect();
        self.scope.variables.iter().enumerate().filter(move |(index, _)| !bound.contains(&(*index as u32)))
    }

    /// Its resources, if it is a set of drives.
    #[inline]
    pub fn resources(&self) -> Option<&[Resource]> {
        if let Role::Arbiter(resources) = &self.task(0)?.role { Some(resources) } else { None }
    }
}
