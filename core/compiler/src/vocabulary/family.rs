//! A set of drives together with what it inherits, and the channels of the game's actions.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

use ethogram_model::expression::{Expr, ExprKind};
use ethogram_model::project::*;
use ethogram_runtime::internal::key_of;

use crate::spelling::titled;
use crate::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source<'p> {
    Own,
    Inherited(&'p Behaviour),
    /// Its own, in the place of one from this behaviour.
    Overrides(&'p Behaviour),
    /// A resource that nobody declared, which the game's actions occupy.
    Channel,
}

#[derive(Clone, Debug)]
pub struct Member<'p, T> {
    pub item: T,
    pub source: Source<'p>,
    /// An inherited drive that starts excluded.
    pub excluded: bool,
}

impl<T> Member<'_, T> {
    pub fn is_own(&self) -> bool {
        matches!(self.source, Source::Own | Source::Overrides(_))
    }
}

impl Member<'_, &Drive> {
    pub fn standing(&self) -> Standing {
        if self.excluded { Standing::Excluded } else { self.item.standing }
    }
}

/// Inherited members come first, and one that is overridden keeps its place.
#[derive(Default)]
pub struct Family<'p> {
    pub drives: Vec<Member<'p, &'p Drive>>,
    pub programs: Vec<Member<'p, &'p RuleProgram>>,
    pub resources: Vec<Member<'p, Cow<'p, Resource>>>,
    pub until: Option<&'p Formula>,
    vocabulary: Option<Vocabulary<'p>>,
    places: HashMap<Id, usize>,
}

/// A resource that a drive may come to hold.
#[derive(Clone, Copy)]
pub struct Demand<'p> {
    /// Its place among the family's.
    pub resource: usize,
    /// With none, an action occupies it.
    pub need: Option<&'p Need>,
}

/// The id of the resource that stands for a channel. Projects store it, so it owes nothing to how a name is shown.
pub fn channel_id(channel: &str) -> Id {
    let text = format!("channel-{:016x}", key_of(&channel.replace('_', " ").to_lowercase()));
    Id::parse(&text).unwrap_or_else(|| Ids::seeded(0).fresh())
}

/// Whether a program's success condition is a drive's goal, with the program's thing standing for the drive's.
pub fn matches_goal(program: &RuleProgram, drive: &Drive) -> bool {
    fn blank_out(expr: &mut Expr, name: Option<&String>) {
        match &mut expr.kind {
            ExprKind::Name(own) if Some(&*own) == name => *own = "\0".into(),
            ExprKind::Whole(whole) => expr.kind = ExprKind::Number(*whole as f32),
            _ => expr.parts_mut().into_iter().for_each(|part| blank_out(part, name)),
        }
    }
    let pattern = |formula: &Formula, name| formula.parse().ok().map(|mut expr| (blank_out(&mut expr, name), expr).1);
    let goal = pattern(&drive.goal, drive.for_each.as_ref().map(|each| &each.name));
    goal.is_some()
        && (program.about.is_none() || drive.for_each.is_some())
        && goal == pattern(&program.success, program.about.as_ref().map(|about| &about.name))
}

fn merge<'p, T>(
    members: &mut Vec<Member<'p, T>>,
    items: impl Iterator<Item = T>,
    id: impl Fn(&T) -> Id,
    ancestor: Option<&'p Behaviour>,
) {
    let places: HashMap<Id, usize> = members.iter().map(|member| id(&member.item)).zip(0..).collect();
    for item in items {
        let place = places.get(&id(&item)).copied();
        let source = match (ancestor, place.map(|place| members[place].source)) {
            (Some(ancestor), _) => Source::Inherited(ancestor),
            (None, Some(Source::Inherited(from))) => Source::Overrides(from),
            (None, _) => Source::Own,
        };
        let member = Member { item, source, excluded: false };
        match place {
            Some(place) => members[place] = member,
            None => members.push(member),
        }
    }
}

impl<'p> Family<'p> {
    /// With no vocabulary, it holds only the behaviour's own.
    pub fn of(behaviour: &'p Behaviour, vocabulary: Option<&Vocabulary<'p>>) -> Self {
        let mut family = Self { vocabulary: vocabulary.cloned(), ..Self::default() };
        let ancestors = vocabulary.map(|all| all.ancestors(behaviour)).unwrap_or_default();
        for ancestor in ancestors.into_iter().rev().map(Some).chain([None]) {
            let Some(own) = ancestor.unwrap_or(behaviour).drives() else { continue };
            let excluded = family.drives.iter_mut().filter(|member| own.excluded.contains(&member.item.id));
            excluded.for_each(|member| member.excluded = true);
            merge(&mut family.drives, own.drives.iter(), |it| it.id, ancestor);
            merge(&mut family.programs, own.programs.iter(), |it| it.id, ancestor);
            merge(&mut family.resources, own.resources.iter().map(Cow::Borrowed), |it| it.id, ancestor);
            family.until = Some(&own.until).filter(|until| !until.is_blank()).or(family.until);
        }
        family.places = family.resources.iter().map(|member| member.item.id).zip(0..).collect();
        for (member, place) in family.resources.iter().zip(0..) {
            family.places.entry(channel_id(&member.item.name)).or_insert(place);
        }
        let actions = vocabulary.into_iter().flat_map(|all| &all.model().actions);
        for channel in actions.flat_map(|action| &action.channels) {
            family.places.entry(channel_id(channel)).or_insert_with_key(|&id| {
                let item = Cow::Owned(Resource::new(id, &titled(channel)));
                family.resources.push(Member { item, source: Source::Channel, excluded: false });
                family.resources.len() - 1
            });
        }
        family
    }

    pub fn drive(&self, id: Id) -> Option<&Member<'p, &'p Drive>> {
        self.drives.iter().find(|member| member.item.id == id)
    }

    pub fn program(&self, id: Id) -> Option<&Member<'p, &'p RuleProgram>> {
        self.programs.iter().find(|member| member.item.id == id)
    }

    pub fn place_of_resource(&self, id: Id) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn resource(&self, id: Id) -> Option<&Member<'p, Cow<'p, Resource>>> {
        self.resources.get(self.place_of_resource(id)?)
    }

    pub fn name_of(&self, id: Id) -> Option<&str> {
        let drive = self.drive(id).map(|member| &member.item.name);
        let name = drive.or_else(|| self.program(id).map(|member| &member.item.name));
        name.or_else(|| self.resource(id).map(|member| &member.item.name)).map(String::as_str)
    }

    /// The program selector.
    pub fn programs_for(&self, drive: &Drive) -> Vec<&'p RuleProgram> {
        self.programs.iter().map(|member| member.item).filter(|program| matches_goal(program, drive)).collect()
    }

    /// The steps of a drive's plans, and the rules of its programs.
    pub fn steps_of(&self, drive: &'p Drive) -> Vec<&'p PlanStep> {
        let rules = self.programs_for(drive).into_iter().flat_map(|program| &program.rules);
        drive.plans.iter().flat_map(|plan| &plan.steps).chain(rules).collect()
    }

    /// The resources that a step's action, or any action of the behaviour that it calls, occupies.
    pub fn channels_of(&self, deed: &Deed) -> BTreeSet<usize> {
        let Some(vocabulary) = &self.vocabulary else { return BTreeSet::new() };
        let mut pending = Vec::from_iter(deed.invoked());
        let mut seen = HashSet::new();
        let mut found = BTreeSet::new();
        while let Some(invoked) = pending.pop() {
            match invoked {
                Invoked::Action(action) => {
                    let channels = vocabulary.action(&action.name).into_iter().flat_map(|action| &action.channels);
                    found.extend(channels.filter_map(|channel| self.place_of_resource(channel_id(channel))));
                }
                Invoked::Call(call) => {
                    let Some(called) = vocabulary.called(&call.name).filter(|it| seen.insert(it.id)) else { continue };
                    let lineage = vocabulary.ancestors(called).into_iter().chain([called]);
                    pending.extend(lineage.flat_map(work_of));
                }
            }
        }
        found
    }

    /// Each resource once, by its first need.
    pub fn demands(&self, drive: &'p Drive) -> Vec<Demand<'p>> {
        let steps = self.steps_of(drive);
        let needs = drive.needs.iter().chain(steps.iter().flat_map(|step| &step.needs));
        let named = needs
            .filter_map(|need| Some(Demand { resource: self.place_of_resource(need.resource)?, need: Some(need) }));
        let occupied = steps.iter().flat_map(|step| self.channels_of(&step.deed));
        let mut seen = HashSet::new();
        named
            .chain(occupied.map(|resource| Demand { resource, need: None }))
            .filter(|it| seen.insert(it.resource))
            .collect()
    }
}

fn work_of(behaviour: &Behaviour) -> Vec<Invoked<'_>> {
    match &behaviour.graph {
        Graph::Tree(tree) => {
            let off = tree.nodes.values().filter(|node| node.disabled).flat_map(|node| tree.branch(node.id));
            let off: HashSet<Id> = off.collect();
            let running = tree.root.iter().flat_map(|&root| tree.branch(root)).filter(|id| !off.contains(id));
            running.filter_map(|id| tree.nodes[&id].kind.invoked()).collect()
        }
        Graph::Machine(_) => behaviour.parts().filter_map(Part::invoked).collect(),
        Graph::Table(table) => table.goals.iter().map(|goal| Invoked::from(&goal.work)).collect(),
        Graph::Drives(drives) => drives.steps().filter_map(|step| step.deed.invoked()).collect(),
    }
}
