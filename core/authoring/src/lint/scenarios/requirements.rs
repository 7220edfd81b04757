//! What a behaviour requires of a scenario, through its calls, its parameters and its bindings.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use ethogram_compiler::compile::{ArenaScope, lower_alone};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::offer::{GROUPS, KIND, Offer, Sense, Verb};
use ethogram_model::project::stage::{ActionBinding, Bindings, Placement};
use ethogram_model::project::{Behaviour, Formula, Type, Variant};
use ethogram_runtime::Value;
use ethogram_runtime::internal::definition::{
    self as program, ActionCall, Expr, ExprIx, NodeKind, Op, Step, VariableRef,
};

/// Calls with ever new arguments are followed no further than this from one behaviour.
const MOST_CALLS: usize = 2000;

/// Routes, zones and kinds go by the numbers of the arena's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Requirement {
    OwnRoute,
    Route(u32),
    Zone(u32),
    /// It gives one of this kind to an action.
    ActsOn(u32),
    /// It picks one of this kind for something else, such as a variable or a condition.
    LooksFor(u32),
    /// It asks whether there is one. With none, the question may be about any kind.
    AsksFor(Option<u32>),
}

/// The option that each parameter is sure to hold, if any.
type Options = Vec<Option<u32>>;
/// A behaviour's place in the project, with what it is given.
type Call = (usize, Options);

pub(super) struct Collector<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    offer: &'a Offer,
    bindings: Bindings,
    /// There is none for a behaviour with errors.
    lowered: HashMap<usize, Option<Rc<program::Behaviour>>>,
    of_bound_sensors: HashMap<(usize, bool), Vec<Requirement>>,
    of_bound_actions: HashMap<usize, Vec<Requirement>>,
    of_calls: HashMap<Call, Rc<BTreeSet<Requirement>>>,
}

impl<'a, 'p> Collector<'a, 'p> {
    pub fn new(vocabulary: &'a Vocabulary<'p>, offer: &'a Offer) -> Self {
        let project = vocabulary.project;
        Self {
            vocabulary,
            offer,
            bindings: project.bindings.by_present_names(project.own_model()),
            lowered: HashMap::new(),
            of_bound_sensors: HashMap::new(),
            of_bound_actions: HashMap::new(),
            of_calls: HashMap::new(),
        }
    }

    pub fn requirements(
        &mut self,
        behaviour: &Behaviour,
        variant: Option<&Variant>,
        placement: Option<&Placement>,
    ) -> Rc<BTreeSet<Requirement>> {
        let place = self.vocabulary.project.behaviours.element_offset(behaviour);
        let Some((place, lowered)) = place.and_then(|place| Some((place, self.lowered(place)?))) else {
            return Rc::default();
        };
        let options = behaviour.parameters.iter().zip(&lowered.scope.variables).map(|(parameter, variable)| {
            let placed = placement.and_then(|placement| placement.arguments.get(&parameter.name));
            let tuned = || Some(behaviour.value_in(variant?, &parameter.name)?.0);
            match placed.filter(|given| !given.is_blank()).or_else(tuned) {
                Some(given) => last_option(&self.vocabulary.resolve(given, Some(&parameter.ty)).parts),
                None => option(variable.initial),
            }
        });
        let call = (place, options.collect());
        if let Some(requirements) = self.of_calls.get(&call) {
            return Rc::clone(requirements);
        }
        let requirements = Rc::new(self.follow(call.clone()));
        self.of_calls.insert(call, Rc::clone(&requirements));
        requirements
    }

    fn lowered(&mut self, place: usize) -> Option<Rc<program::Behaviour>> {
        let vocabulary = self.vocabulary;
        let lower = || lower_alone(&vocabulary.within(&vocabulary.project.behaviours[place]))?.0.behaviours.pop();
        self.lowered.entry(place).or_insert_with(|| lower().map(Rc::new)).clone()
    }

    fn follow(&mut self, first: Call) -> BTreeSet<Requirement> {
        let mut requirements = BTreeSet::new();
        let mut seen = HashSet::new();
        let mut pending = vec![first];
        while let Some(call) = pending.pop().filter(|_| seen.len() < MOST_CALLS) {
            if seen.insert(call.clone())
                && let Some(behaviour) = self.lowered(call.0)
            {
                pending.extend(self.read(&behaviour, call.1, &mut requirements));
            }
        }
        requirements
    }

    /// Adds what one behaviour requires itself, and answers with its calls.
    fn read(
        &mut self,
        behaviour: &program::Behaviour,
        mut options: Options,
        requirements: &mut BTreeSet<Requirement>,
    ) -> Vec<Call> {
        let has_arenas_model = self.vocabulary.project.model.of_team().is_none();
        let effects = Effects::of(behaviour);
        for &changed in &effects.changed {
            options.get_mut(changed as usize).into_iter().for_each(|option| *option = None);
        }
        let expressions = Expressions { all: &behaviour.scope.expressions, options: &options };
        for call in &effects.actions {
            match self.offer.model.actions.get(call.action.index()).filter(|_| has_arenas_model) {
                None => requirements.extend(self.of_bound_action(call.action.index())),
                Some(action) => {
                    let verb = Verb::named(&action.name);
                    let first = call.arguments.first().and_then(|&first| expressions.option(first));
                    requirements.extend(verb.zip(first).and_then(|(verb, first)| of_verb(verb, first)));
                }
            }
        }
        let acted_on = expressions.beneath(effects.actions.iter().flat_map(|call| &call.arguments).copied().collect());
        for (expr, place) in expressions.all.iter().zip(0..) {
            let Op::Sensor(sensor, arguments) = &expr.op else { continue };
            let is_acted_on = acted_on.contains(&place);
            match has_arenas_model && sensor.index() < self.offer.senses.len() {
                true => requirements.extend(self.of_sense(sensor.index(), arguments, expressions, is_acted_on)),
                false => requirements.extend(self.of_bound_sensor(sensor.index(), is_acted_on)),
            }
        }
        let call = |node: &program::Node| {
            let NodeKind::Call { behaviour, arguments, .. } = &node.kind else { return None };
            Some((*behaviour as usize, arguments.iter().map(|&argument| expressions.option(argument)).collect()))
        };
        behaviour.nodes.iter().filter_map(call).collect()
    }

    /// What reading one of the arena's sensors requires.
    fn of_sense(
        &self,
        sensor: usize,
        arguments: &[ExprIx],
        within: Expressions<'_>,
        is_acted_on: bool,
    ) -> Option<Requirement> {
        use Sense::{CentreOf, InSight, Known, LastSeen, Nearest, NearestInSight, Safest};
        let sense = *self.offer.senses.get(sensor)?;
        if sense == CentreOf && is_acted_on {
            return zone(within.option(*arguments.first()?)?);
        }
        let parameters = &self.offer.model.sensors[sensor].parameters;
        let place = parameters.iter().position(|it| matches!(&it.ty, Type::Choice(name) if name == KIND))?;
        let kind = within.option(*arguments.get(place)?);
        let picks = matches!(sense, Nearest | NearestInSight | Safest | LastSeen | Known | InSight);
        let is_group =
            |kind: u32| self.offer.options(KIND).get(kind as usize).is_some_and(|it| GROUPS.contains(&&**it));
        Some(match kind {
            Some(kind) if picks && is_acted_on => Requirement::ActsOn(kind),
            Some(kind) if picks => Requirement::LooksFor(kind),
            _ => Requirement::AsksFor(kind.filter(|&kind| !is_group(kind))),
        })
    }

    /// What an expression of a binding requires. Its parameters can have any value.
    fn of_formula(&self, parts: &[Expr], is_acted_on: bool) -> Vec<Requirement> {
        let expressions = Expressions { all: parts, options: &[] };
        let requirement = |expr: &Expr| {
            let Op::Sensor(sensor, arguments) = &expr.op else { return None };
            self.of_sense(sensor.index(), arguments, expressions, is_acted_on)
        };
        parts.iter().filter_map(requirement).collect()
    }

    fn of_bound_sensor(&mut self, place: usize, is_acted_on: bool) -> Vec<Requirement> {
        if !self.of_bound_sensors.contains_key(&(place, is_acted_on)) {
            let project = self.vocabulary.project;
            let sensor = &self.vocabulary.model().sensors[place];
            let formula = self.bindings.sensors.get(&sensor.name);
            let requirements = formula.map(|formula| {
                let scope = ArenaScope::of_binding(project, &sensor.parameters);
                let ty = ArenaScope::type_within(project, &sensor.ty);
                self.of_formula(&scope.vocabulary().resolve(formula, Some(&ty)).parts, is_acted_on)
            });
            self.of_bound_sensors.insert((place, is_acted_on), requirements.unwrap_or_default());
        }
        self.of_bound_sensors[&(place, is_acted_on)].clone()
    }

    fn of_bound_action(&mut self, place: usize) -> Vec<Requirement> {
        if !self.of_bound_actions.contains_key(&place) {
            self.of_bound_actions.insert(place, self.read_binding(place).unwrap_or_default());
        }
        self.of_bound_actions[&place].clone()
    }

    fn read_binding(&self, place: usize) -> Option<Vec<Requirement>> {
        let action = &self.vocabulary.model().actions[place];
        let ActionBinding::Do(bound) = self.bindings.actions.get(&action.name)? else { return None };
        let verb = Verb::named(&bound.name)?;
        let scope = ArenaScope::of_binding(self.vocabulary.project, &action.parameters);
        let vocabulary = scope.vocabulary();
        let mut requirements = Vec::new();
        for (place, parameter) in verb.action().parameters.iter().enumerate() {
            let given = bound.arguments.get(&parameter.name).filter(|given: &&Formula| !given.is_blank());
            let parts = vocabulary.resolve(given.unwrap_or(&parameter.default), Some(&parameter.ty)).parts;
            requirements.extend(self.of_formula(&parts, true));
            requirements.extend(last_option(&parts).filter(|_| place == 0).and_then(|first| of_verb(verb, first)));
        }
        Some(requirements)
    }
}

/// What one of the arena's actions requires, whose first argument is this option.
fn of_verb(verb: Verb, first: u32) -> Option<Requirement> {
    match verb {
        Verb::Patrol if first == 0 => Some(Requirement::OwnRoute),
        Verb::Patrol => Some(Requirement::Route(first)),
        Verb::Wander | Verb::PickPlace => zone(first),
        _ => None,
    }
}

/// The first zone is the whole map, which every scenario has.
fn zone(option: u32) -> Option<Requirement> {
    (option > 0).then_some(Requirement::Zone(option))
}

fn option(value: Value) -> Option<u32> {
    if let Value::Choice(option) = value { Some(option) } else { None }
}

fn last_option(parts: &[Expr]) -> Option<u32> {
    if let Op::Constant(value) = parts.last()?.op { option(value) } else { None }
}

#[derive(Clone, Copy)]
struct Expressions<'a> {
    all: &'a [Expr],
    options: &'a [Option<u32>],
}

impl Expressions<'_> {
    fn option(self, expr: ExprIx) -> Option<u32> {
        match self.all.get(expr as usize)?.op {
            Op::Constant(value) => option(value),
            Op::Variable(VariableRef::Local(place)) => *self.options.get(place as usize)?,
            _ => None,
        }
    }

    /// These expressions and all their parts, but for the tests that choose between values.
    fn beneath(self, mut pending: Vec<ExprIx>) -> HashSet<ExprIx> {
        let mut found = HashSet::new();
        while let Some(expr) = pending.pop() {
            match self.all.get(expr as usize).filter(|_| found.insert(expr)).map(|expr| &expr.op) {
                Some(Op::If(_, then, otherwise)) => pending.extend([then, otherwise]),
                Some(op) => pending.extend(op.operands()),
                None => {}
            }
        }
        found
    }
}

/// The actions that a behaviour can start, and those of its own variables and parameters that it sets.
#[derive(Default)]
struct Effects<'b> {
    actions: Vec<&'b ActionCall>,
    changed: Vec<u32>,
}

impl<'b> Effects<'b> {
    fn of(behaviour: &'b program::Behaviour) -> Self {
        let mut effects = Self::default();
        for node in &behaviour.nodes {
            use NodeKind::*;
            effects.add(&node.settings.clean_up);
            match &node.kind {
                Action(call) => effects.actions.push(call),
                Set(VariableRef::Local(place), _) => effects.changed.push(*place),
                ForEach(each) => {
                    if let VariableRef::Local(place) = each.variable {
                        effects.changed.push(place);
                    }
                }
                Set(VariableRef::Agent(_) | VariableRef::Entry { .. }, _)
                | Condition(_)
                | Call { .. }
                | Send(_)
                | Wait { .. } => {}
                Goal { .. } | Group { .. } | Priority(_) | WeightedChoice(_) | Task(_) => {}
                Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } => {}
            }
        }
        let of_actions = behaviour.action_calls().into_iter().flat_map(|call| &call.outputs);
        for output in behaviour.nodes.iter().flat_map(|node| node.kind.outputs()).chain(of_actions) {
            if let VariableRef::Local(place) = output.into {
                effects.changed.push(place);
            }
        }
        let of_states = behaviour.states.iter().flat_map(|state| [&state.initial_steps, &state.entry, &state.exit]);
        of_states.chain(behaviour.transitions.iter().map(|it| &it.steps)).for_each(|steps| effects.add(steps));
        effects
    }

    fn add(&mut self, steps: &'b [Step]) {
        for step in steps {
            match step {
                Step::Do(call) => self.actions.push(call),
                Step::Set(VariableRef::Local(place), _) => self.changed.push(*place),
                Step::If(branches) => branches.iter().for_each(|(_, steps)| self.add(steps)),
                _ => {}
            }
        }
    }
}
