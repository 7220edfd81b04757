//! Checks and lowers a set of drives. Each goal of a generator, each use of a program and each delegation gets its own
//! copy of the nodes, so that all state has a fixed place.
//!
//! The ids and variable names made here need only be unique, but handles and saved state are keyed by them, so their
//! spelling is fixed. The source map says what each stands for.

use std::collections::{HashMap, HashSet};

use ethogram_model::project::{
    Amount, Behaviour, Deed, Drive, Formula, Id, PlanStep, RuleProgram, Standing, Topic, Type, Variable,
};
use ethogram_runtime::Value;
use ethogram_runtime::internal::arbitration::MAX_GOALS;
use ethogram_runtime::internal::definition::{
    self as program, Aim, ExprIx, NodeIx, NodeKind, Op, PlanStyle, Role, Task, VariableRef,
};

use super::lowering::Lowering;
use crate::finding::Severity;
use crate::source_map::{BehaviourMap, NodeSource};
use crate::vocabulary::{Family, Meaning, Member, Origin, Vocabulary};
use crate::words::Words;

/// The most nodes once every copy is made.
const MOST_NODES: usize = 50_000;
const MOST_DELEGATIONS: usize = 16;

pub(super) struct DrivesLowering<'l, 'a, 'p> {
    pub lowering: &'l mut Lowering<'a, 'p>,
    pub family: &'l Family<'p>,
    /// The behaviour's names, outside any drive.
    outside: Vocabulary<'p>,
    nodes: Vec<program::Node>,
    map: &'l mut BehaviourMap,
    /// Those that follow the behaviour's own.
    variables: Vec<program::Variable>,
    first_slot: usize,
    standings: HashMap<Id, u32>,
    /// The drives that are delegating to the one under way.
    chain: Vec<Id>,
}

/// The resource variables of one plan or program, by name and resource.
pub(super) type Slots = HashMap<(String, usize), u32>;

impl<'p> Lowering<'_, 'p> {
    /// Gives the lowered behaviour its nodes, and the variables that follow its own.
    pub(super) fn drives(&mut self, lowered: &mut program::Behaviour, map: &mut BehaviourMap) {
        let outside = self.vocabulary.clone();
        let Some(behaviour) = outside.behaviour else { return };
        let (family, reported) = (Family::of(behaviour, Some(&outside)), self.findings.len());
        self.check_family(behaviour, &family);
        let variables = outside.bound().iter().filter_map(|bound| self.inherited(bound.origin, bound.name)).collect();
        let first_slot = behaviour.parameters.len() + behaviour.variables.len();
        let (nodes, standings, chain) = Default::default();
        let mut drives = DrivesLowering {
            lowering: self,
            family: &family,
            outside,
            nodes,
            map,
            variables,
            first_slot,
            standings,
            chain,
        };
        drives.root(behaviour);
        (lowered.nodes, lowered.scope.variables) = (drives.nodes, drives.variables);
        self.numbers.clear();
        let mut seen = HashSet::new();
        let mut found = self.findings.split_off(reported);
        found.retain(|finding| seen.insert((finding.site.part, finding.message.clone())));
        self.findings.extend(found);
    }

    fn inherited(&mut self, origin: Origin, name: &str) -> Option<program::Variable> {
        let (Origin::Variable(from) | Origin::Parameter(from)) = origin else { return None };
        let from = self.vocabulary.project.behaviour(from)?;
        let parameter = from.parameters.iter().find(|it| it.name == name).map(|it| Variable {
            name: it.name.clone(),
            formerly: it.formerly.clone(),
            ty: it.ty.clone(),
            initial: it.default.clone(),
            range: it.range,
            ..Variable::default()
        });
        Some(self.variable(&parameter.or_else(|| from.variables.iter().find(|it| it.name == name).cloned())?))
    }

    fn check_family(&mut self, behaviour: &Behaviour, family: &Family<'p>) {
        self.focus(None);
        let extends = behaviour.drives().map_or("", |own| &own.extends);
        let last = self.vocabulary.ancestors(behaviour).pop().unwrap_or(behaviour).drives();
        match self.vocabulary.called(extends) {
            _ if extends.is_empty() => {}
            None => {
                self.error("unknown-name", format!("It extends “{extends}”, which does not exist."), "Choose another.");
            }
            Some(parent) if !parent.graph.can_inherit() => {
                self.error(
                    "misplaced",
                    format!("It extends “{extends}”, which is not a set of drives."),
                    "Choose another.",
                );
            }
            Some(_)
                if last.and_then(|it| self.vocabulary.called(&it.extends)).is_some_and(|it| it.graph.can_inherit()) =>
            {
                self.error(
                    "recursion",
                    format!("It extends “{extends}”, which leads in a circle."),
                    "Have one extend nothing.",
                );
            }
            Some(parent) => self.note_name(extends, &parent.name),
        }
        let (mut names, mut ids) = (HashSet::new(), HashSet::new());
        for member in &family.drives {
            self.focus(Some(member.item.id));
            if !names.insert(&member.item.name) {
                self.error(
                    "duplicate-name",
                    format!("More than one drive is called “{}”.", member.item.name),
                    "Rename one.",
                );
            }
        }
        for (id, name) in behaviour.drives().into_iter().flat_map(|own| own.cards()).filter(|card| !ids.insert(card.0))
        {
            self.focus(Some(id));
            self.error(
                "two-parents",
                format!("“{name}” is in this behaviour twice."),
                "Copy it, delete it and paste it.",
            );
        }
    }
}

impl<'p> DrivesLowering<'_, '_, 'p> {
    fn root(&mut self, behaviour: &Behaviour) {
        let family = self.family;
        for member in family.drives.iter().filter(|member| !member.item.permanent) {
            let slot = self.variable(format!("{} standing", member.item.name), &Type::Whole);
            self.standings.insert(member.item.id, slot);
            if let Some(variable) = self.variables.last_mut() {
                (variable.initial, variable.range) = (Value::Whole(member.standing() as i32), Some([0.0, 3.0]));
                variable.note = "0 is animate, 1 activated, 2 inanimate and 3 excluded.".into();
            }
        }
        let root = self.open("@drives".into(), NodeSource::Implied, &behaviour.name, "");
        self.lowering.focus(None);
        let until = family.until.and_then(|until| self.lowering.optional(until, &Type::YesNo));
        self.nodes[0].continuous = until.map(|until| program::Continuous { until: Some(until), keep_trying: false });
        let resources = family.resources.iter().map(|member| self.resource(&member.item)).collect();
        self.map.resources = family.resources.iter().map(|member| member.item.id).collect();
        let children = family.drives.iter().map(|member| self.drive(member)).collect();
        self.close(root, Role::Arbiter(resources), Vec::new(), children);
        if self.nodes.len() > MOST_NODES {
            self.lowering.focus(None);
            let message =
                format!("Its goals, programs and delegations make more than the limit of {MOST_NODES} parts.");
            self.lowering.error("over-limit", message, "Keep goals for fewer things, or delegate less.");
        }
        let is_used =
            |program: &RuleProgram| family.drives.iter().any(|it| crate::vocabulary::matches_goal(program, it.item));
        family.programs.iter().filter(|it| it.is_own() && !is_used(it.item)).for_each(|it| self.check_unused(it.item));
        self.lowering.vocabulary = self.outside.clone();
    }

    fn check_unused(&mut self, program: &'p RuleProgram) {
        let kept = (self.nodes.len(), self.variables.len(), self.lowering.expressions.len());
        self.lowering.severity = Severity::Warning;
        self.program(program, "", Some(0));
        self.lowering.severity = Severity::Error;
        self.nodes.truncate(kept.0);
        self.map.nodes.truncate(kept.0);
        self.variables.truncate(kept.1);
        self.map.written_names.retain(|&slot, _| (slot as usize) < self.first_slot + kept.1);
        self.lowering.expressions.truncate(kept.2);
        self.lowering.tables.forget_uses_from(kept.2);
    }

    fn resource(&mut self, resource: &ethogram_model::project::Resource) -> program::Resource {
        self.lowering.focus(Some(resource.id));
        self.lowering.here = None;
        let among = self.lowering.optional(&resource.among, &Type::Things);
        let scope = if among.is_some() { self.outside.considering() } else { self.outside.clone() };
        let quantity = self.in_scope(scope, |lowering| lowering.optional(&resource.quantity, &Type::Number));
        program::Resource {
            id: resource.id.as_str().into(),
            name: resource.name.clone(),
            among,
            quantity,
            shared: resource.shared,
        }
    }

    pub fn in_scope<T>(&mut self, scope: Vocabulary<'p>, lower: impl FnOnce(&mut Lowering<'_, 'p>) -> T) -> T {
        let outer = std::mem::replace(&mut self.lowering.vocabulary, scope);
        let lowered = lower(self.lowering);
        self.lowering.vocabulary = outer;
        lowered
    }

    /// One that the arbiter sets. `owner` tells it from the other copies of what the designer named.
    pub fn bound_variable(&mut self, written: &str, owner: &str, ty: &Type) -> u32 {
        let slot = self.variable(format!("{written} @{owner}"), ty);
        self.map.written_names.insert(slot, written.to_owned());
        slot
    }

    fn variable(&mut self, name: String, ty: &Type) -> u32 {
        let (ty, (formerly, range, rate, note)) = (self.outside.lower_type(ty), Default::default());
        self.variables.push(program::Variable {
            name,
            formerly,
            ty,
            initial: Value::Nothing.conform(ty, None),
            range,
            rate,
            per_thing: None,
            note,
        });
        (self.first_slot + self.variables.len() - 1) as u32
    }

    /// A node's place comes before its children's, and its kind is known after theirs.
    fn open(&mut self, id: String, source: NodeSource, name: &str, note: &str) -> NodeIx {
        self.map.nodes.push(source);
        let kind = NodeKind::Condition(0);
        self.nodes.push(program::Node::new(id, name.into(), kind, note.into()));
        self.nodes.len() as NodeIx - 1
    }

    fn close(&mut self, node: NodeIx, role: Role, needs: Vec<program::Need>, children: Vec<NodeIx>) -> NodeIx {
        self.nodes[node as usize].kind = NodeKind::Task(Box::new(Task { role, needs, children }));
        node
    }

    fn standing(&mut self, member: &Member<'p, &'p Drive>) -> ExprIx {
        let op = match self.standings.get(&member.item.id) {
            Some(&slot) => Op::Variable(VariableRef::Local(slot)),
            None => Op::Constant(Value::Whole(member.standing() as i32)),
        };
        self.push(ethogram_runtime::Type::Whole, op)
    }

    fn drive(&mut self, member: &Member<'p, &'p Drive>) -> NodeIx {
        let (drive, id) = (member.item, member.item.id.as_str());
        let Some(each) = &drive.for_each else { return self.goal(member, id.into(), NodeSource::Drawn(drive.id)) };
        let node = self.open(id.into(), NodeSource::Drawn(drive.id), &drive.name, &drive.note);
        self.enter(drive.id, node);
        let (things, filter) = self.lowering.filtered_list(&each.among, &each.filter, "The list of things");
        if !(1..=MAX_GOALS as u32).contains(&each.capacity) {
            let message = format!("The number of goals is not between 1 and the limit of {MAX_GOALS}.");
            self.lowering.error("over-limit", message, "Change it.");
        }
        let goals = (1..=each.capacity.clamp(1, MAX_GOALS as u32))
            .map(|n| self.goal(member, format!("{id}@{n}"), NodeSource::GeneratedGoal(drive.id)));
        let (goals, standing) = (goals.collect(), self.standing(member));
        self.close(node, Role::Generator { standing, things, filter }, Vec::new(), goals)
    }

    /// Findings go to this card, and `time_here` counts from when this node last began.
    fn enter(&mut self, card: Id, node: NodeIx) {
        self.lowering.vocabulary = self.outside.clone();
        self.lowering.focus(Some(card));
        self.lowering.numbers.insert(card, node);
    }

    fn goal(&mut self, member: &Member<'p, &'p Drive>, id: String, source: NodeSource) -> NodeIx {
        let is_delegate = matches!(source, NodeSource::Copy(_));
        let (drive, family) = (member.item, self.family);
        let node = self.open(id.clone(), source, &drive.name, &drive.note);
        if self.nodes.len() > MOST_NODES {
            return node;
        }
        self.enter(drive.id, node);
        let about = drive.for_each.as_ref().map(|each| {
            let slot = self.bound_variable(&each.name, &id, &Type::Thing);
            self.lowering.vocabulary = self.outside.with_thing(each.id, &each.name, slot);
            slot
        });
        let views = drive.views.iter().map(|view| self.view(view, &id)).collect();
        let (threshold, stays_above) = self.thresholds(drive);
        let aim = Aim {
            standing: self.standing(member),
            about,
            views,
            urgency: if is_delegate { None } else { self.urgency(drive, member.standing()) },
            threshold,
            stays_above,
            met: self.lowering.optional(&drive.goal, &Type::YesNo),
            maintain: drive.maintain,
            compete: drive.compete,
            finishes: drive.finishes,
            retry: self.setting(&drive.retry, 1e9, "The rest after failing"),
            rest: self.setting(&drive.rest, 1e9, "The rest after succeeding"),
        };
        let needs = self.needs(&drive.needs, &id, &mut Slots::new());
        let (scope, programs) = (self.lowering.vocabulary.clone(), family.programs_for(drive));
        if drive.plans.is_empty() && programs.is_empty() {
            let remedy = "Add a plan, or a program whose success condition is its goal.";
            let message = format!("“{}” has no plan, so it never acts.", drive.name);
            self.lowering.warn_about("no-plan", vec![Topic::Drive(drive.id)], message, remedy);
        }
        self.chain.push(drive.id);
        let mut plans = Vec::new();
        for plan in &drive.plans {
            let (id, name) = (format!("{id}/{}", plan.id.as_str()), family.plan_words(plan, Words::new(&scope)));
            let own = self.open(id.clone(), NodeSource::Inside(drive.id), &name, "");
            let score = self.lowering.optional(&plan.score, &Type::Number);
            let steps = self.steps(&plan.steps, drive.id, &id);
            let style = if plan.parallel { PlanStyle::Parallel } else { PlanStyle::Sequence };
            plans.push(self.close(own, Role::Plan { score, style }, Vec::new(), steps));
        }
        plans.extend(programs.into_iter().map(|program| self.program(program, &id, about)));
        self.chain.pop();
        self.close(node, Role::Goal(aim), needs, plans)
    }

    fn view(&mut self, view: &'p ethogram_model::project::View, goal: &str) -> program::View {
        let ty = self.lowering.vocabulary.type_of_view(view);
        let variable = self.bound_variable(&view.name, &format!("{goal}/{}", view.id.as_str()), ty);
        let reading = self.lowering.required(&view.reading, ty, &format!("What “{}” reads", view.name));
        let available = self.lowering.optional(&view.available, &Type::YesNo);
        self.lowering.vocabulary = self.lowering.vocabulary.with_view(view, variable);
        program::View {
            variable,
            reading,
            available,
            filter: self.lowering.optional(&view.filter, ty),
            smoothing: self.setting(&view.smoothing, 1e9, "A view’s smoothing"),
            extrapolate: self.setting(&view.extrapolate, 1e9, "A view’s time to extrapolate"),
            significant: self.setting(&view.significant, 1e9, "A significant change"),
        }
    }

    /// What a drive's urgency must be above to activate it, and to keep it so.
    fn thresholds(&mut self, drive: &Drive) -> (program::Amount, program::Amount) {
        let lower = match (drive.stays_above.clone().unwrap_or(1.0.into()), &drive.threshold) {
            (Amount::Fixed(lower), Amount::Fixed(threshold)) => lower.min(*threshold).into(),
            (lower, _) => lower,
        };
        (self.setting(&drive.threshold, 1.0, "The threshold"), self.setting(&lower, 1.0, "The threshold"))
    }

    fn setting(&mut self, amount: &Amount, most: f64, what: &str) -> program::Amount {
        let value = match amount {
            Amount::Fixed(value) => *value,
            Amount::Computed(formula) => {
                return program::Amount::Computed { expression: self.lowering.required(formula, &Type::Number, what) };
            }
        };
        if !(0.0..=most).contains(&value) {
            self.lowering.error("bad-range", format!("{what} is not between 0 and {most}."), "Change it.");
        }
        program::Amount::Fixed(value as f32)
    }

    fn program(&mut self, program: &'p RuleProgram, goal: &str, thing: Option<u32>) -> NodeIx {
        let id = format!("{}@{}", program.id.as_str(), goal.replace('/', "."));
        let node = self.open(id.clone(), NodeSource::Copy(program.id), &program.name, &program.note);
        self.enter(program.id, node);
        if let Some((about, slot)) = program.about.as_ref().zip(thing) {
            self.lowering.vocabulary = self.outside.with_thing(about.id, &about.name, slot);
        }
        // The goal tests it, so here it is only checked.
        let kept = self.lowering.expressions.len();
        self.lowering.required(&program.success, &Type::YesNo, "The success condition");
        self.lowering.expressions.truncate(kept);
        let rules = self.steps(&program.rules, program.id, &id);
        self.close(node, Role::Plan { score: None, style: PlanStyle::Rules }, Vec::new(), rules)
    }

    fn steps(&mut self, steps: &'p [PlanStep], card: Id, plan: &str) -> Vec<NodeIx> {
        let scope = self.lowering.vocabulary.clone();
        let focus = self.lowering.site.part;
        let mut slots = Slots::new();
        let lower = |step: &'p PlanStep| {
            let node = self.step(step, card, plan, &mut slots);
            self.lowering.vocabulary = scope.clone();
            self.lowering.focus(focus);
            node
        };
        steps.iter().map(lower).collect()
    }

    fn step(&mut self, step: &'p PlanStep, card: Id, plan: &str, slots: &mut Slots) -> NodeIx {
        let id = format!("{plan}/{}", step.id.as_str());
        let name = self.family.deed_words(&step.deed, Words::new(&self.outside));
        let node = self.open(id.clone(), NodeSource::Inside(card), &name, "");
        let known = self.lowering.vocabulary.bound().len();
        let mut needs = self.needs(&step.needs, plan, slots);
        self.add_channels(&step.deed, &mut needs);
        let mentions = self.lowering.vocabulary.resolve(&step.when, None).mentions;
        let asks_of_needs = mentions.iter().any(|it| matches!(it.meaning, Meaning::Bound(place) if place >= known));
        let test = self.lowering.optional(&step.when, &Type::YesNo);
        let (before, after) = if asks_of_needs { (None, test) } else { (test, None) };
        let work = self.work(&step.deed, card, id, &name);
        self.close(node, Role::Step { before, after }, needs, vec![work])
    }

    fn work(&mut self, deed: &Deed, card: Id, step: String, name: &str) -> NodeIx {
        let kind = match (deed, deed.as_node()) {
            (_, Some(kind)) => self.lowering.kind(&Default::default(), &kind, None),
            (Deed::Delegate(drive), _) => match self.chosen(*drive).filter(|member| self.can_delegate(member.item)) {
                Some(member) => {
                    let id = format!("{}@{}", member.item.id.as_str(), step.replace('/', "."));
                    return self.goal(member, id, NodeSource::Copy(member.item.id));
                }
                None => NodeKind::Condition(0),
            },
            (Deed::Switch { drive, to }, _) => self.switch(*drive, *to),
            _ => NodeKind::Condition(0),
        };
        let node = self.open(format!("{step}/do"), NodeSource::Inside(card), name, "");
        self.nodes[node as usize].kind = kind;
        if let Some(invoked) = deed.as_node().as_ref().and_then(|kind| kind.invoked()) {
            self.nodes[node as usize].settings = self.lowering.invocation_settings(invoked);
        }
        node
    }

    fn switch(&mut self, drive: Option<Id>, to: Standing) -> NodeKind {
        let member = self.chosen(drive);
        let slot = member.and_then(|member| self.standings.get(&member.item.id)).copied();
        if let (Some(member), None) = (member, slot) {
            let message = format!(
                "“{}” is permanently {}, so it cannot be switched.",
                member.item.name,
                member.standing().word()
            );
            self.lowering.error("misplaced", message, "Untick its “Permanently”, or remove this step.");
        }
        let standing = self.push(ethogram_runtime::Type::Whole, Op::Constant(Value::Whole(to as i32)));
        NodeKind::Set(VariableRef::Local(slot.unwrap_or(0)), standing)
    }
}

impl<'l, 'p> DrivesLowering<'l, '_, 'p> {
    fn chosen(&mut self, drive: Option<Id>) -> Option<&'l Member<'p, &'p Drive>> {
        let found = drive.and_then(|id| self.family.drive(id));
        match (drive, found) {
            (None, _) => {
                self.lowering.error("missing-part", "A step has no drive chosen.", "Choose one in the inspector.")
            }
            (_, None) => {
                self.lowering.error("broken-link", "A step names a drive that no longer exists.", "Choose another.")
            }
            _ => {}
        }
        found
    }

    fn can_delegate(&mut self, to: &Drive) -> bool {
        let (code, why, remedy) = if self.chain.contains(&to.id) {
            ("recursion", "leads back to it".to_owned(), "Remove one of the delegations.")
        } else if to.for_each.is_some() {
            ("misplaced", "makes a goal for each thing".to_owned(), "Delegate to a drive with one goal.")
        } else if self.chain.len() > MOST_DELEGATIONS {
            ("over-limit", format!("lies deeper than the limit of {MOST_DELEGATIONS} delegations"), "Delegate less.")
        } else {
            return true;
        };
        self.lowering.error(code, format!("It delegates to “{}”, which {why}.", to.name), remedy);
        false
    }

    pub fn number(&mut self, formula: &Formula, what: &str) -> ExprIx {
        self.lowering.required(formula, &Type::Number, what)
    }
}
