//! A game that answers at random, with numbers near those that the machine compares things with.

use std::collections::{BTreeSet, HashMap};

use ethogram_compiler::words::spaced;
use ethogram_model::project::Id;
use ethogram_runtime::internal::Random;
use ethogram_runtime::internal::definition::{
    Definition, ExprIx, OTHER_EVENT, Op, Step, Trigger, Variable, VariableRef,
};
use ethogram_runtime::{
    ActionId, Agent, Event, EventId, Fault, Handle, Host, SensorId, Status, TextId, Thing, Type, Value,
};

use super::isolated::Isolated;
use super::readings::{Reading, as_conditions};
use super::{Taken, TransitionLog};
use crate::lint::logic::{Input, value_of};

/// Long ticks let delays run out.
const TICK_LENGTHS_MS: [u64; 6] = [20, 20, 1000, 10_000, 3_600_000, 3_600_000];
/// The most readings that are kept for one tick. The rest answer nothing.
const MOST_READINGS: usize = 64;

pub(super) struct RandomHost<'a> {
    definition: &'a Definition,
    transitions: &'a HashMap<String, Id>,
    random: Random,
    /// The machine's numbers, and for each sensor those that it is compared with.
    numbers: Vec<f32>,
    thresholds: HashMap<SensorId, Vec<f32>>,
    /// What the machine reads and does not set, and so a caller or another behaviour may.
    given: Vec<&'a Variable>,
    /// The events that it listens for.
    events: Vec<EventId>,
    /// The values that it is to give in this tick.
    wanted: &'a [(Input, f64)],
    /// In this tick, every number is exactly one that it is compared with.
    is_exact: bool,
    sent: Vec<Event>,
    settings: Vec<Value>,
    readings: Vec<Reading>,
    pub saw_runaway: bool,
}

impl<'a> RandomHost<'a> {
    pub fn new(isolated: &'a Isolated, fixed: &[String]) -> Self {
        let definition = isolated.program.definition();
        let machine = &definition.behaviours[0];
        let expressions = &machine.scope.expressions;
        let (mut numbers, mut thresholds) = (vec![0.0, 10.0], HashMap::<_, Vec<f32>>::new());
        let (mut read, mut events) = (Vec::new(), BTreeSet::new());
        for (expr, place) in expressions.iter().zip(0..) {
            match &expr.op {
                Op::Constant(value @ (Value::Whole(_) | Value::Number(_))) => numbers.push(value.as_number()),
                Op::Compare(..) => {
                    let (mut sensors, mut constants) = (Vec::new(), Vec::new());
                    find_leaves(definition, place, &mut sensors, &mut constants);
                    sensors.into_iter().for_each(|sensor| thresholds.entry(sensor).or_default().extend(&constants));
                }
                Op::Variable(variable) if !read.contains(variable) => read.push(*variable),
                Op::Heard(heard) => events.extend(heard.iter().map(|event| event.index())),
                _ => {}
            }
        }
        for transition in definition.behaviours.iter().flat_map(|each| &each.transitions) {
            match &transition.trigger {
                Trigger::Events(heard) => events.extend(heard.iter().map(|event| event.index())),
                Trigger::AnyEvent => events.extend(0..definition.events.len()),
                _ => {}
            }
        }
        let states = machine.states.iter().flat_map(|it| [&it.initial_steps, &it.entry, &it.exit]);
        states.chain(machine.transitions.iter().map(|it| &it.steps)).for_each(|steps| drop_set(steps, &mut read));
        let given = read.into_iter().filter_map(|variable| match variable {
            VariableRef::Entry { .. } => None,
            VariableRef::Agent(place) => definition.agent.variables.get(place as usize),
            VariableRef::Local(place) => machine.scope.variables[..machine.parameters as usize].get(place as usize),
        });
        // Another behaviour or agent can send the project's own events, but only the machine finishes its states.
        let is_done = |event: &EventId| {
            definition.behaviours.iter().flat_map(|each| &each.states).any(|state| state.done == Some(*event))
        };
        let events = events.into_iter().map(EventId::from_index).filter(|event| !is_done(event)).collect();
        let stored = machine.scope.variables.iter().chain(&definition.agent.variables);
        numbers
            .extend(stored.filter(|it| matches!(it.ty, Type::Whole | Type::Number)).map(|it| it.initial.as_number()));
        let (given, random) = (given.filter(|it| !fixed.contains(&it.name)).collect(), Random::seeded(1));
        let (wanted, is_exact, sent, settings, readings, saw_runaway) = Default::default();
        Self {
            definition,
            transitions: &isolated.transitions,
            random,
            numbers,
            thresholds,
            given,
            events,
            wanted,
            is_exact,
            sent,
            settings,
            readings,
            saw_runaway,
        }
    }

    /// Makes up a tick and runs it. What is not wanted is drawn at random.
    pub fn tick(&mut self, agent: &mut Agent, wanted: &'a [(Input, f64)], is_eventful: bool) -> Taken {
        (self.wanted, self.is_exact, self.saw_runaway) = (wanted, self.random.fraction() < 0.2, false);
        self.readings.clear();
        self.settings.clear();
        for place in 0..self.given.len() {
            let variable = self.given[place];
            let value = self.wanted_or_drawn(|| Input::Variable(variable.name.clone()), variable.ty, variable.range);
            self.settings.push(value);
            _ = agent.set_variable(&variable.name, value);
        }
        let count = pick(&mut self.random, &[0, 0, 0, 1, 1, 2]).filter(|_| is_eventful).unwrap_or_default();
        let events = Vec::from_iter((0..count).filter_map(|_| self.event()));
        let mut log = TransitionLog { drawn: self.transitions, taken: Taken::default() };
        agent.tick_observed(pick(&mut self.random, &TICK_LENGTHS_MS).unwrap_or_default(), &events, self, &mut log);
        self.sent = events;
        log.taken
    }

    fn event(&mut self) -> Option<Event> {
        let id = pick(&mut self.random, &self.events)?;
        let fields = &self.definition.events[id.index()].fields;
        Some(Event::new(
            id,
            &Vec::from_iter(
                fields.iter().map(|it| self.wanted_or_drawn(|| Input::Field(it.name.clone()), it.ty, it.range)),
            ),
        ))
    }

    fn wanted_or_drawn(&mut self, input: impl Fn() -> Input, ty: Type, range: Option<[f64; 2]>) -> Value {
        self.wanted_value(input, ty).unwrap_or_else(|| self.value(ty, range, None))
    }

    fn wanted_value(&self, input: impl Fn() -> Input, ty: Type) -> Option<Value> {
        // Most ticks want nothing, and need not make the input.
        let input = self.wanted.first().map(|_| input())?;
        value_of(ty, self.wanted.iter().find(|it| it.0 == input)?.1)
    }

    fn question(&self, id: SensorId, arguments: &[Value]) -> String {
        let sensor = &self.definition.sensors[id.index()];
        let each = Vec::from_iter(sensor.parameters.iter().zip(arguments).map(|(it, value)| self.words(it.ty, *value)));
        spaced(&sensor.name) + &if each.is_empty() { String::new() } else { format!("({})", each.join(", ")) }
    }

    /// What its sensors answered in the last tick.
    pub fn conditions(&self) -> Vec<String> {
        as_conditions(self.definition, &self.readings)
    }

    /// What to want, for a tick like the last.
    pub fn values(&self) -> Vec<(Input, f64)> {
        let number = |value| match value {
            Value::YesNo(yes) => f64::from(u8::from(yes)),
            Value::Choice(option) => f64::from(option),
            _ => f64::from(value.as_number()),
        };
        let readings =
            self.readings.iter().map(|(id, arguments, value)| (Input::Sensor(*id, arguments.clone()), *value));
        let settings =
            self.given.iter().zip(&self.settings).map(|(it, value)| (Input::Variable(it.name.clone()), *value));
        readings.chain(settings).map(|(input, value)| (input, number(value))).collect()
    }

    /// What the machine was told in the last tick, such as "alarm arrives" and "power is 50".
    pub fn example(&self) -> Vec<String> {
        let arrival = |event: &Event| {
            let declared = &self.definition.events[event.id().index()];
            let fields = declared.fields.iter().zip(event.fields());
            let fields = fields.map(|(it, value)| format!(" with {} {}", spaced(&it.name), self.words(it.ty, *value)));
            let name = if declared.name == OTHER_EVENT { "any event".into() } else { spaced(&declared.name) };
            format!("{name} arrives{}", String::from_iter(fields))
        };
        let readings = self.readings.iter().map(|(id, arguments, value)| {
            (self.question(*id, arguments), self.definition.sensors[id.index()].ty, *value)
        });
        let settings = self.given.iter().zip(&self.settings).map(|(it, value)| (spaced(&it.name), it.ty, *value));
        let told = readings.chain(settings).map(|(about, ty, value)| format!("{about} is {}", self.words(ty, value)));
        self.sent.iter().map(arrival).chain(told).collect()
    }

    fn words(&self, ty: Type, value: Value) -> String {
        match (ty, value) {
            (Type::YesNo, _) => if value.as_yes_no() { "yes" } else { "no" }.into(),
            (Type::Things, _) => format!("a list of {}", value.as_whole()),
            (Type::Whole, _) => value.as_whole().to_string(),
            (Type::Number, _) => value.as_number().to_string(),
            (_, Value::Position([x, y, _])) => format!("({x}, {y})"),
            (_, Value::Thing(Thing(number))) => format!("thing {number}"),
            (Type::Choice(choice), _)
                if let Some(option) =
                    self.definition.choices[choice as usize].options.get(value.as_choice() as usize) =>
            {
                spaced(option)
            }
            (_, Value::Text(text)) if let Some(text) = self.definition.texts.get(text.0 as usize) => spaced(text),
            _ => "nothing".into(),
        }
    }

    fn value(&mut self, ty: Type, range: Option<[f64; 2]>, sensor: Option<SensorId>) -> Value {
        let mut below = |count: usize| self.random.between(0, count.saturating_sub(1) as u64);
        let value = match ty {
            Type::YesNo => Value::YesNo(below(2) == 1),
            Type::Choice(choice) => Value::Choice(below(self.definition.choices[choice as usize].options.len()) as u32),
            Type::Text => Value::Text(TextId(below(self.definition.texts.len()) as u32)),
            Type::Whole => Value::Whole(self.number(sensor) as i32),
            Type::Number => Value::Number(self.number(sensor)),
            Type::Position => Value::Position([self.number(sensor), self.number(sensor), 0.0]),
            // The length of the list.
            Type::Things => return Value::Whole(below(4) as i32),
            _ => Some(below(3)).filter(|&thing| thing > 0).map_or(Value::Nothing, |thing| Value::Thing(Thing(thing))),
        };
        value.conform(ty, range)
    }

    fn number(&mut self, sensor: Option<SensorId>) -> f32 {
        let own = sensor.and_then(|sensor| self.thresholds.get(&sensor));
        if let Some(exact) = own.filter(|_| self.is_exact).and_then(|own| pick(&mut self.random, own)) {
            return exact;
        }
        let own = own.filter(|own| !own.is_empty() && self.random.fraction() < 0.75);
        let [a, b] = [(); 2].map(|()| pick(&mut self.random, own.unwrap_or(&self.numbers)).unwrap_or_default());
        pick(&mut self.random, &[a, a + 1.0, a - 1.0, (a + b) / 2.0, a + b + 1.0, 0.0]).unwrap_or_default()
    }
}

fn pick<T: Copy>(random: &mut Random, from: &[T]) -> Option<T> {
    from.get(random.between(0, from.len().saturating_sub(1) as u64) as usize).copied()
}

fn find_leaves(definition: &Definition, at: ExprIx, sensors: &mut Vec<SensorId>, constants: &mut Vec<f32>) {
    const MOST: usize = 8;
    match &definition.behaviours[0].scope.expressions[at as usize].op {
        _ if sensors.len() + constants.len() >= MOST => {}
        Op::Sensor(sensor, _) => sensors.push(*sensor),
        Op::Constant(value @ (Value::Whole(_) | Value::Number(_))) => constants.push(value.as_number()),
        op => op.operands().into_iter().for_each(|operand| find_leaves(definition, operand, sensors, constants)),
    }
}

fn drop_set(steps: &[Step], variables: &mut Vec<VariableRef>) {
    for step in steps {
        match step {
            Step::Set(set, _) => variables.retain(|variable| variable != set),
            Step::If(branches) => branches.iter().for_each(|(_, steps)| drop_set(steps, variables)),
            _ => {}
        }
    }
}

impl Host for RandomHost<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        if let Some(known) = self.readings.iter().find(|it| it.0 == sensor && it.1 == arguments) {
            return known.2;
        } else if self.readings.len() == MOST_READINGS {
            return Value::Nothing;
        }
        let declared = &self.definition.sensors[sensor.index()];
        let wanted = self.wanted_value(|| Input::Sensor(sensor, arguments.to_vec()), declared.ty);
        let value = wanted.unwrap_or_else(|| self.value(declared.ty, declared.range, Some(sensor)));
        self.readings.push((sensor, arguments.to_vec(), value));
        value
    }

    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        (index < self.sense(sensor, arguments).as_whole() as usize).then_some(Thing(index as u64 + 1))
    }

    fn start(&mut self, action: ActionId, handle: Handle, _: &[Value]) -> Status {
        self.update(action, handle)
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        pick(&mut self.random, &[Status::Running, Status::Running, Status::Success, Status::Failure])
            .unwrap_or(Status::Running)
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}

    fn output(&mut self, action: ActionId, _: Handle, index: usize) -> Value {
        let declared = &self.definition.actions[action.index()].outputs[index];
        self.value(declared.ty, declared.range, None)
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.saw_runaway |= matches!(fault, Fault::Loop { .. });
    }
}
