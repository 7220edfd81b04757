//! Checks every number, size and shape that the interpreter relies on.

use std::collections::HashSet;

use super::LoadError;
use super::limits::*;
use crate::definition::*;
use crate::plan::chart::Chart;
use crate::{Type, Value};

type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(cause()) }
}

fn item<'a, T>(items: &'a [T], index: u32, what: &str) -> Checked<&'a T> {
    items.get(index as usize).ok_or_else(|| format!("there is no {what} number {index}"))
}

fn at<T>(checked: Checked<T>, place: impl FnOnce() -> String) -> Checked<T> {
    checked.map_err(|cause| format!("{}, {cause}", place()))
}

/// What a valid definition needs from its agents.
pub(crate) struct Facts {
    pub queues_events: bool,
}

/// A behaviour's size with its calls expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    parts: u64,
    /// The most rounds of For each nodes inside each other, which can all come in one tick.
    rounds: u64,
}

pub(crate) fn validate(definition: &Definition) -> Result<Facts, LoadError> {
    let refusal = |cause: String, behaviour| LoadError { message: format!("This cannot be run: {cause}."), behaviour };
    validate_shared(definition).map_err(|cause| refusal(cause, None))?;
    let mut extents = vec![Extent::default(); definition.behaviours.len()];
    let mut queues_events = false;
    for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
        let mut validator = Validator::new(definition, behaviour, index, &extents);
        let extent = at(validator.behaviour(), || format!("in “{}”", behaviour.name));
        queues_events |= validator.queues_events;
        extents[index] = extent.map_err(|cause| refusal(cause, Some(index)))?;
    }
    Ok(Facts { queues_events })
}

fn validate_shared(definition: &Definition) -> Checked {
    require(!definition.behaviours.is_empty(), || "it has no main behaviour".into())?;
    require((1..=MAX_QUEUE_CAPACITY).contains(&definition.queue_capacity), || {
        format!("its queue capacity is not between 1 and the limit of {MAX_QUEUE_CAPACITY}")
    })?;
    validate_model(definition)?;
    let agent = Behaviour { scope: definition.agent.clone(), ..Behaviour::default() };
    at(Validator::new(definition, &agent, 0, &[]).scope().and(super::table::validate(&agent)), || {
        "among the agent's variables".into()
    })
}

fn validate_model(definition: &Definition) -> Checked {
    let parameters = |list: &[Parameter]| {
        require(list.len() <= MAX_PARAMETERS, || format!("there are more than the limit of {MAX_PARAMETERS} values"))?;
        list.iter().try_for_each(|p| declaration(definition, p.ty, p.range).and(constant(definition, p.ty, p.default)))
    };
    for sensor in &definition.sensors {
        let checked = declaration(definition, sensor.ty, sensor.range).and(parameters(&sensor.parameters));
        at(checked, || format!("in the sensor “{}”", sensor.name))?;
    }
    for action in &definition.actions {
        at(parameters(&action.parameters).and(parameters(&action.outputs)), || {
            format!("in the action “{}”", action.name)
        })?;
    }
    definition
        .events
        .iter()
        .try_for_each(|event| at(parameters(&event.fields), || format!("in the event “{}”", event.name)))
}

fn declaration(definition: &Definition, ty: Type, range: Option<[f64; 2]>) -> Checked {
    if let Type::Choice(choice) = ty {
        item(&definition.choices, choice, "choice")?;
    }
    let sound = |[least, most]: [f64; 2]| least <= most && (least as f32).is_finite() && (most as f32).is_finite();
    require(range.is_none_or(sound), || "a range is back to front or too wide".into())
}

fn constant(definition: &Definition, ty: Type, value: Value) -> Checked {
    match (value, ty) {
        (Value::Nothing, _) | (Value::Choice(0), Type::Choice(_)) => Ok(()),
        (Value::Text(text), Type::Text) => item(&definition.texts, text.0, "text").map(drop),
        (Value::Choice(option), Type::Choice(choice)) => {
            item(&item(&definition.choices, choice, "choice")?.options, option, "option").map(drop)
        }
        _ => require(value.conform(ty, None) == value, || "a constant is not of its type".into()),
    }
}

struct Validator<'a> {
    definition: &'a Definition,
    behaviour: &'a Behaviour,
    index: usize,
    extents: &'a [Extent],
    used_expressions: Vec<bool>,
    used_nodes: Vec<bool>,
    parts: u64,
    queues_events: bool,
    /// Whether a step that raises an event has been seen.
    raises: bool,
}

impl<'a> Validator<'a> {
    fn new(definition: &'a Definition, behaviour: &'a Behaviour, index: usize, extents: &'a [Extent]) -> Self {
        let (scope, nodes) = (&behaviour.scope, behaviour.nodes.len());
        let parts = scope.expressions.len() + scope.variables.len() + nodes + behaviour.states.len();
        Self {
            definition,
            behaviour,
            index,
            extents,
            used_expressions: vec![false; scope.expressions.len()],
            used_nodes: vec![false; nodes],
            parts: (parts + behaviour.transitions.len()) as u64,
            queues_events: false,
            raises: false,
        }
    }

    fn behaviour(&mut self) -> Checked<Extent> {
        let behaviour = self.behaviour;
        self.scope()?;
        require(behaviour.parameters as usize <= behaviour.scope.variables.len(), || "a parameter is missing".into())?;
        self.variants()?;
        let mut ids =
            HashSet::with_capacity(behaviour.nodes.len() + behaviour.states.len() + behaviour.transitions.len());
        let node_ids = behaviour.nodes.iter().map(|node| &node.id);
        let machine_ids = behaviour.states.iter().map(|s| &s.id).chain(behaviour.transitions.iter().map(|t| &t.id));
        for id in node_ids.chain(machine_ids) {
            require(!id.is_empty() && ids.insert(id), || format!("the id {id:?} is empty or used twice"))?;
        }
        let mut depths = vec![0; behaviour.nodes.len()];
        for (index, node) in behaviour.nodes.iter().enumerate().rev() {
            depths[index] = at(self.node(index, node, &depths), || format!("at the node “{}”", node.name))?;
        }
        self.table()?;
        let depth = match behaviour.kind() {
            BehaviourKind::Machine => self.machine(&depths)?,
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => *item(&depths, 0, "node")?,
        };
        require(depth <= MAX_NESTING, || format!("it nests deeper than the limit of {MAX_NESTING} levels"))?;
        require(self.parts <= MAX_EXPANDED_PARTS, || {
            format!("its calls expand to more than the limit of {MAX_EXPANDED_PARTS} parts")
        })?;
        Ok(Extent { depth, parts: self.parts, rounds: self.rounds()? })
    }

    fn variants(&self) -> Checked {
        let Behaviour { variants, scope, .. } = self.behaviour;
        require(variants.len() <= MAX_VARIANTS, || format!("it has more than the limit of {MAX_VARIANTS} variants"))?;
        let mut parameters = HashSet::new();
        for parameter in self.behaviour.all_parameters() {
            let is_plain = item(&scope.variables, parameter, "parameter")?.per_thing.is_none();
            require(is_plain && parameters.insert(parameter), || {
                "a parameter is listed twice, or is not plain".into()
            })?;
        }
        let mut ids = HashSet::new();
        let mut names = HashSet::from([""]);
        for Variant { id, name, values, .. } in variants {
            require(ids.insert(id) && names.insert(name), || format!("the variant “{name}” is unnamed or repeated"))?;
            for &(parameter, value) in values {
                let checked = require(parameters.contains(&parameter), || "a value is for no parameter".into())
                    .and_then(|()| constant(self.definition, scope.variables[parameter as usize].ty, value));
                at(checked, || format!("at the variant “{name}”"))?;
            }
        }
        Ok(())
    }

    fn rounds(&self) -> Checked<u64> {
        let mut rounds = vec![1_u64; self.behaviour.nodes.len()];
        for (index, node) in self.behaviour.nodes.iter().enumerate().rev() {
            let below = node.kind.children().into_iter().map(|child| rounds[child as usize]);
            let below = below.chain(node.kind.called().map(|called| self.extents[called as usize].rounds));
            let own = if let NodeKind::ForEach(each) = node.kind { each.at_most.into() } else { 1 };
            rounds[index] = below.fold(0, u64::saturating_add).max(1).saturating_mul(own);
        }
        let most = rounds.into_iter().max().unwrap_or(1);
        require(most <= MAX_EXPANDED_PARTS, || {
            format!("its For each nodes can run more than the limit of {MAX_EXPANDED_PARTS} nodes in one tick")
        })?;
        Ok(most)
    }

    fn table(&mut self) -> Checked {
        super::table::validate(self.behaviour)?;
        let Some(table) = &self.behaviour.table else { return Ok(()) };
        self.parts += table.cells.len() as u64;
        self.claim(table.expressions())?;
        self.claim(table.reading.iter().flat_map(|reading| &reading.counters).map(|counter| counter.action))?;
        let Some(team) = &table.team else { return Ok(()) };
        team.roles.iter().map(|role| &role.variable).chain(&team.shared).try_for_each(|&each| self.variable(each))
    }

    fn scope(&mut self) -> Checked {
        let scope = &self.behaviour.scope;
        let mut depths: Vec<(usize, usize)> = Vec::new();
        for (index, expr) in scope.expressions.iter().enumerate() {
            let depth = at(self.expression(expr, &depths), || format!("at expression number {index}"))?;
            depths.push(depth);
        }
        for variable in &scope.variables {
            let checked = declaration(self.definition, variable.ty, variable.range)
                .and(constant(self.definition, variable.ty, variable.initial))
                .and(self.claim(variable.rate))
                .and(self.per_thing(variable));
            at(checked, || format!("at the variable “{}”", variable.name))?;
        }
        Ok(())
    }

    /// Answers its depth, and its depth in surveys.
    fn expression(&mut self, expr: &Expr, earlier: &[(usize, usize)]) -> Checked<(usize, usize)> {
        let (definition, behaviour) = (self.definition, self.behaviour);
        declaration(definition, expr.ty, None)?;
        let (mut depth, mut surveys) = (0, 0);
        for operand in expr.op.operands() {
            let below = item(earlier, operand, "earlier expression")?;
            (depth, surveys) = (depth.max(below.0), surveys.max(below.1));
            self.claim([operand])?;
        }
        match &expr.op {
            Op::Constant(value) => constant(definition, expr.ty, *value)?,
            Op::Variable(variable) => self.variable(*variable)?,
            Op::Sensor(id, arguments) => count(arguments, item(&definition.sensors, id.0, "sensor")?.parameters.len())?,
            Op::Heard(events) => self.events(events)?,
            Op::Field(id, field) => {
                item(&item(&definition.events, id.0, "event")?.fields, *field, "field").map(drop)?
            }
            Op::Sender(id) => self.events(&[*id])?,
            Op::InState(state) | Op::TimeInState(state) | Op::Draw { by: Drawer::State(state), .. } => {
                item(&behaviour.states, *state, "state").map(drop)?
            }
            Op::TimeInNode(node) | Op::Draw { by: Drawer::Node(node) | Drawer::Round(node), .. } => {
                item(&behaviour.nodes, *node, "node").map(drop)?
            }
            Op::Math(function, operands) => count(operands, function.operand_count())?,
            Op::Entry { variable, .. } => self.keeps_things(*variable)?,
            Op::Survey { .. } => surveys += 1,
            Op::Rank { rows, .. } => {
                require(rows.len() <= MAX_SCORES, || format!("it has more than the limit of {MAX_SCORES} scores"))?;
                surveys += 1;
            }
            _ => {}
        }
        require(depth < MAX_EXPRESSION_DEPTH, || format!("it nests deeper than the limit of {MAX_EXPRESSION_DEPTH}"))?;
        require(surveys <= MAX_SURVEY_DEPTH, || format!("lists nest deeper than the limit of {MAX_SURVEY_DEPTH}"))?;
        Ok((depth + 1, surveys))
    }

    /// Each expression has one user. Shared ones could make the work of a tick exponential.
    fn claim(&mut self, expressions: impl IntoIterator<Item = ExprIx>) -> Checked {
        expressions.into_iter().try_for_each(|expr| claim(&mut self.used_expressions, expr, "expression"))
    }

    fn per_thing(&mut self, variable: &Variable) -> Checked {
        let Some(PerThing { capacity, rate }) = variable.per_thing else { return Ok(()) };
        let is_agents = self.behaviour.nodes.is_empty() && !self.behaviour.is_machine();
        require(is_agents, || "only a variable of the agent can have a value for each thing".into())?;
        require((1..=MAX_THINGS_KEPT).contains(&capacity), || {
            format!("its number of things is not between 1 and the limit of {MAX_THINGS_KEPT}")
        })?;
        require(variable.rate.is_none() && (rate.is_none() || variable.ty == Type::Number), || {
            "it has a rate that it cannot have".into()
        })?;
        self.claim(rate)
    }

    fn keeps_things(&self, variable: u32) -> Checked {
        let variable = item(&self.definition.agent.variables, variable, "agent variable")?;
        require(variable.per_thing.is_some(), || format!("“{}” has no value for each thing", variable.name))
    }

    /// What a Set changes.
    fn target(&mut self, variable: VariableRef) -> Checked {
        match variable {
            VariableRef::Entry { variable, thing } => self.keeps_things(variable).and(self.claim([thing])),
            VariableRef::Agent(_) | VariableRef::Local(_) => self.variable(variable),
        }
    }

    fn variable(&self, variable: VariableRef) -> Checked {
        match variable {
            VariableRef::Entry { .. } => Err("only a Set can name one thing's value".into()),
            VariableRef::Agent(index) => item(&self.definition.agent.variables, index, "agent variable").map(drop),
            VariableRef::Local(index) => item(&self.behaviour.scope.variables, index, "variable").map(drop),
        }
    }

    fn events(&mut self, events: &[EventId]) -> Checked {
        self.parts += events.len() as u64;
        events.iter().try_for_each(|id| item(&self.definition.events, id.0, "event").map(drop))
    }

    fn action(&mut self, call: &ActionCall) -> Checked {
        let action = item(&self.definition.actions, call.action.0, "action")?;
        count(&call.arguments, action.parameters.len())?;
        self.outputs(&call.outputs, &action.outputs)?;
        self.claim(call.arguments.iter().copied())
    }

    fn outputs<T>(&mut self, outputs: &[Output], sources: &[T]) -> Checked {
        self.parts += outputs.len() as u64;
        outputs.iter().try_for_each(|output| item(sources, output.from, "output").and(self.variable(output.into)))
    }

    fn sending(&mut self, sending: &Sending) -> Checked {
        count(&sending.fields, item(&self.definition.events, sending.event.0, "event")?.fields.len())?;
        self.queues_events |= matches!(sending.to, Recipient::Machine | Recipient::Myself | Recipient::MyselfAfter(_));
        self.raises |= sending.to == Recipient::Machine;
        if let Recipient::MyselfAfter(expr) | Recipient::Thing(expr) | Recipient::Within(expr) = sending.to {
            self.claim([expr])?;
        }
        self.claim(sending.fields.iter().copied())
    }

    /// Answers its depth, from those of the later nodes.
    fn node(&mut self, index: usize, node: &Node, depths: &[usize]) -> Checked<usize> {
        let mut depth = 0;
        for child in node.kind.children() {
            require(child as usize > index, || "a child comes before its parent".into())?;
            claim(&mut self.used_nodes, child, "node")?;
            depth = depth.max(depths[child as usize]);
        }
        super::drives::mistake(self.behaviour, index, node).map_or(Ok(()), Err)?;
        self.claim(node.continuous.and_then(|continuous| continuous.until))?;
        self.settings(node)?;
        match &node.kind {
            NodeKind::Condition(expr)
            | NodeKind::Repeat { times: expr, .. }
            | NodeKind::TimeLimit { seconds: expr, .. }
            | NodeKind::Cooldown { seconds: expr, .. } => self.claim([*expr])?,
            NodeKind::Action(call) => self.action(call)?,
            NodeKind::Goal { only_while, .. } => self.claim(*only_while)?,
            NodeKind::Priority(rows) => {
                self.claim(rows.iter().flat_map(|row| [row.when, row.stays_while]).flatten())?
            }
            NodeKind::ForEach(each) => {
                require((1..=MAX_VISITS).contains(&each.at_most), || {
                    format!("it visits a number of things that is not from 1 to the limit of {MAX_VISITS}")
                })?;
                self.variable(each.variable)?;
                self.claim(each.filter.into_iter().chain([each.things]))?;
            }
            NodeKind::WeightedChoice(options) => self.claim(options.iter().map(|option| option.0))?,
            NodeKind::Call { behaviour, arguments, outputs } => {
                require(*behaviour as usize > self.index, || "it calls itself or an earlier behaviour".into())?;
                count(arguments, item(&self.definition.behaviours, *behaviour, "behaviour")?.parameters as usize)?;
                self.claim(arguments.iter().copied())?;
                self.outputs(outputs, &self.definition.behaviours[*behaviour as usize].scope.variables)?;
                depth = self.extents[*behaviour as usize].depth;
                self.parts = self.parts.saturating_add(self.extents[*behaviour as usize].parts);
            }
            NodeKind::Set(variable, expr) => self.target(*variable).and(self.claim([*expr]))?,
            NodeKind::Send(sending) => {
                require(sending.to != Recipient::Machine, || "only a machine's step can raise an event".into())?;
                self.sending(sending)?;
            }
            NodeKind::Wait { seconds, up_to, heard } => self.claim([*seconds, *up_to, *heard].into_iter().flatten())?,
            NodeKind::Task(task) => {
                self.parts += task.needs.len() as u64;
                self.claim(task.expressions().concat())?;
            }
            NodeKind::Group { together, order, ends_with_first, .. } => {
                let fits = if *together { *order == Order::Drawn } else { !ends_with_first };
                require(fits, || "it has a setting for groups of the other pace".into())?;
            }
            NodeKind::Not(_) => {}
        }
        Ok(depth + 1)
    }

    fn settings(&mut self, node: &Node) -> Checked {
        let settings = &node.settings;
        let fits = match node.kind {
            NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => !settings.restarts,
            NodeKind::Action(_) | NodeKind::Call { .. } => !settings.falls_through,
            NodeKind::Task(_) => *settings == Settings::default(),
            NodeKind::Condition(_)
            | NodeKind::Goal { .. }
            | NodeKind::Group { .. }
            | NodeKind::Not(_)
            | NodeKind::Set(..)
            | NodeKind::Send(_)
            | NodeKind::Wait { .. }
            | NodeKind::Repeat { .. }
            | NodeKind::ForEach(_)
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. } => !settings.falls_through && !settings.restarts,
        };
        require(fits, || "it has a setting for another kind of node".into())?;
        self.raises = false;
        self.steps(&settings.clean_up, 0)?;
        require(!self.raises, || "only a machine's step can raise an event".into())
    }

    fn steps(&mut self, steps: &[Step], depth: usize) -> Checked {
        require(depth <= MAX_STEP_DEPTH, || format!("steps nest deeper than the limit of {MAX_STEP_DEPTH} levels"))?;
        self.parts += steps.len() as u64;
        steps.iter().try_for_each(|step| match step {
            Step::Do(call) => {
                self.action(call)?;
                require(!self.definition.actions[call.action.index()].lasting, || "a step has a lasting action".into())
            }
            Step::Set(variable, expr) => self.target(*variable).and(self.claim([*expr])),
            Step::Send(sending) => self.sending(sending),
            Step::Draw => Ok(()),
            Step::Log(text, expr) => item(&self.definition.texts, text.0, "text").and(self.claim(*expr)),
            Step::If(branches) => {
                branches.iter().try_for_each(|(when, steps)| self.claim(*when).and(self.steps(steps, depth + 1)))
            }
        })
    }

    /// Answers its depth, from those of its bodies.
    fn machine(&mut self, body_depths: &[usize]) -> Checked<usize> {
        let machine = self.behaviour;
        let states = &machine.states;
        let (mut open, mut depth) = (vec![0], 0);
        for (state, index) in states.iter().zip(0..).skip(1) {
            while open.pop_if(|outer| *outer != state.parent).is_some() {}
            let fits = !open.is_empty()
                && matches!(states[state.parent as usize].kind, StateKind::Plain | StateKind::Parallel);
            require(fits, || format!("the state “{}” does not follow a state that can hold it", state.name))?;
            let body = state.body.map_or(Ok(&0), |body| item(body_depths, body, "node"))?;
            depth = depth.max(open.len() + body);
            require(depth <= MAX_NESTING, || format!("it nests deeper than the limit of {MAX_NESTING} levels"))?;
            open.push(index);
        }
        let is_state = |state: &StateIx| (1..states.len()).contains(&(*state as usize));
        for transition in &machine.transitions {
            let joins_states = is_state(&transition.source) && transition.targets.iter().all(is_state);
            let checked = require(joins_states, || "a state is missing".into()).and(self.transition(transition));
            at(checked, || format!("at the transition {:?}", transition.id))?;
        }
        let (chart, whole) = (Chart::of(machine), &states[0]);
        let has_start = whole.kind == StateKind::Plain && whole.parent == 0 && !chart.children[0].is_empty();
        require(has_start && whole.body.is_none(), || "it has no state to start in".into())?;
        require(chart.width <= MAX_ACTIVE_STATES, || {
            format!("more than the limit of {MAX_ACTIVE_STATES} states can be active at once")
        })?;
        for (state, index) in states.iter().zip(0..) {
            at(self.state(&chart, state, index), || format!("at the state “{}”", state.name))?;
        }
        Ok(depth)
    }

    fn transition(&mut self, transition: &Transition) -> Checked {
        self.parts += transition.targets.len() as u64;
        match &transition.trigger {
            Trigger::Events(events) => self.events(events)?,
            Trigger::After(seconds) => self.claim([*seconds])?,
            _ => {}
        }
        self.claim(transition.when).and(self.steps(&transition.steps, 0))
    }

    fn state(&mut self, chart: &Chart, state: &State, index: StateIx) -> Checked {
        let outer = if state.kind.is_history() { state.parent } else { index };
        let inside = |&target: &StateIx| {
            let other_history =
                |target: &State| state.kind.is_history() && target.kind.is_history() && target.parent == outer;
            target != outer && chart.holds(outer, target) && !other_history(&self.behaviour.states[target as usize])
        };
        require(state.initial.iter().all(inside), || "it starts in a state that is not inside it".into())?;
        if let Some(body) = state.body {
            claim(&mut self.used_nodes, body, "node")?;
        }
        self.parts += state.initial.len() as u64;
        self.queues_events |= state.done.is_some();
        self.events(state.done.as_slice())?;
        [&state.initial_steps, &state.entry, &state.exit].into_iter().try_for_each(|steps| self.steps(steps, 0))
    }
}

fn claim(used: &mut [bool], index: u32, what: &str) -> Checked {
    require(!*item(used, index, what)?, || format!("{what} number {index} is used twice"))?;
    used[index as usize] = true;
    Ok(())
}

fn count(given: &[ExprIx], wanted: usize) -> Checked {
    require(given.len() == wanted, || format!("it is given {} values where it takes {wanted}", given.len()))
}
