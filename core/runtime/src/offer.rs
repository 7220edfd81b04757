//! Binding a program to a game by name, once, so that play needs no look-ups and meets no surprises.

use std::collections::BTreeSet;
use std::fmt;

use crate::definition::*;
use crate::{ActionId, EventId, Program, SensorId, Type, Value};

/// What a game offers to behaviours. Sensors, actions, events and options are each numbered from 0 as they are added.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    choices: Vec<Choice>,
    sensors: Vec<Sensor>,
    actions: Vec<Action>,
    events: Vec<EventKind>,
}

/// All that a program needs and a game does not offer. It prints as one sentence a line.
#[derive(Clone, PartialEq, Eq)]
pub struct BindError(pub(crate) Vec<String>);

/// It is what `?` in `main` and `expect` print, so it has the same lines.
impl fmt::Debug for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

impl std::error::Error for BindError {}

fn declare(parameters: &[(&str, Type)]) -> Vec<Parameter> {
    parameters
        .iter()
        .map(|&(name, ty)| Parameter { name: name.into(), ty, range: None, default: Value::Nothing })
        .collect()
}

fn add<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

impl Offer {
    /// An offer of nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a choice, and answers its type.
    pub fn choice(&mut self, name: &str, options: &[&str]) -> Type {
        Type::Choice(add(
            &mut self.choices,
            Choice { name: name.into(), options: options.iter().map(|&option| option.into()).collect() },
        ))
    }

    /// Adds a sensor.
    pub fn sensor(&mut self, name: &str, parameters: &[(&str, Type)], ty: Type) -> SensorId {
        SensorId(add(
            &mut self.sensors,
            Sensor {
                name: name.into(),
                ty,
                range: None,
                parameters: declare(parameters),
                reported: false,
                help: String::new(),
            },
        ))
    }

    /// Adds an action that ends as it starts.
    pub fn instant_action(&mut self, name: &str, parameters: &[(&str, Type)]) -> ActionId {
        ActionId(add(
            &mut self.actions,
            Action { name: name.into(), parameters: declare(parameters), ..Action::default() },
        ))
    }

    /// Adds an action that can go on over several ticks.
    pub fn lasting_action(&mut self, name: &str, parameters: &[(&str, Type)]) -> ActionId {
        let id = self.instant_action(name, parameters);
        self.actions[id.index()].lasting = true;
        id
    }

    /// Adds an output to one of this offer's actions, and answers the `index` that
    /// [`Host::output`](crate::Host::output) is asked for. Each action's outputs are numbered from 0.
    ///
    /// # Panics
    ///
    /// If the action was not added to this offer.
    pub fn output(&mut self, action: ActionId, name: &str, ty: Type) -> usize {
        let outputs = &mut self.actions[action.index()].outputs;
        outputs.extend(declare(&[(name, ty)]));
        outputs.len() - 1
    }

    /// Adds an event that the game sends or takes.
    pub fn event(&mut self, name: &str, fields: &[(&str, Type)]) -> EventId {
        EventId(add(
            &mut self.events,
            EventKind { name: name.into(), fields: declare(fields), own: false, help: String::new() },
        ))
    }

    /// The same behaviour, calling its host with this offer's numbers. Only what it uses must be offered.
    ///
    /// ```
    /// use ethogram_runtime::{Offer, Program, Type};
    ///
    /// let program = Program::from_json(&std::fs::read_to_string("examples/eat.json")?)?;
    /// let mut offer = Offer::new();
    /// offer.sensor("hungry", &[], Type::YesNo);
    /// assert!(offer.bind(&program).unwrap_err().to_string().contains("does not offer the action “chew”"));
    ///
    /// offer.instant_action("chew", &[]);
    /// assert!(offer.bind(&program).is_ok());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bind(&self, program: &Program) -> Result<Program, BindError> {
        let (binding, agent, behaviours) = self.binding(program.definition());
        if !binding.problems.is_empty() {
            return Err(BindError(binding.problems.into_iter().collect()));
        }
        Program::new(Definition { agent, behaviours, ..binding.bound })
            .map_err(|error| BindError(vec![error.to_string()]))
    }

    /// Also gives the agent's scope and the behaviours, with this offer's numbers.
    fn binding<'a>(&self, from: &'a Definition) -> (Binding<'a>, Scope, Vec<Behaviour>) {
        let mut bound = from.clone();
        (bound.choices, bound.sensors) = (self.choices.clone(), self.sensors.clone());
        (bound.actions, bound.events) = (self.actions.clone(), self.events.clone());
        let mut agent = std::mem::take(&mut bound.agent);
        let mut behaviours = std::mem::take(&mut bound.behaviours);
        let events = vec![None; from.events.len()];
        let mut binding = Binding { from, bound, events, needs: Needs::default(), problems: BTreeSet::new() };
        // Every program of a project then numbers the project's own events alike, so passing one on costs nothing.
        for (_, id) in from.events.iter().zip(0..).filter(|(event, _)| event.own) {
            binding.event(&mut EventId(id));
        }
        binding.scope(&mut agent);
        behaviours.iter_mut().for_each(|behaviour| binding.behaviour(behaviour));
        (binding, agent, behaviours)
    }
}

/// The parts of its game model that a program uses.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "internal")]
pub struct Needs {
    pub sensors: BTreeSet<SensorId>,
    pub actions: BTreeSet<ActionId>,
    pub outputs: BTreeSet<(ActionId, usize)>,
    /// Without the project's own.
    pub events: BTreeSet<EventId>,
}

impl Program {
    #[doc(hidden)]
    pub fn needs(&self) -> Needs {
        let Definition { choices, sensors, actions, events, .. } = self.definition().clone();
        Offer { choices, sensors, actions, events }.binding(self.definition()).0.needs
    }
}

/// Rewrites a program's numbers, and gathers what does not fit.
struct Binding<'a> {
    from: &'a Definition,
    bound: Definition,
    events: Vec<Option<EventId>>,
    needs: Needs,
    problems: BTreeSet<String>,
}

fn type_name(choices: &[Choice], ty: Type) -> String {
    match ty {
        Type::Choice(choice) => choices
            .get(choice as usize)
            .map_or_else(|| "an unknown choice".into(), |choice| format!("“{}”", choice.name)),
        _ => format!("{ty:?}"),
    }
}

fn signature(choices: &[Choice], parameters: &[Parameter]) -> String {
    let each = parameters.iter().map(|parameter| format!("{}: {}", parameter.name, type_name(choices, parameter.ty)));
    format!("({})", each.collect::<Vec<_>>().join(", "))
}

impl Binding<'_> {
    /// A choice that the game does not know is the behaviour's own affair.
    fn ty(&mut self, ty: &mut Type) {
        if let Type::Choice(place) = ty {
            let choice = &self.from.choices[*place as usize];
            let known = self.bound.choices.iter().position(|offered| offered.name == choice.name);
            *place = known.map_or_else(|| add(&mut self.bound.choices, choice.clone()), |known| known as u32);
        }
    }

    fn typed(&mut self, ty: &mut Type, value: &mut Value) {
        let before = *ty;
        self.ty(ty);
        if let (Type::Choice(from), Type::Choice(to), Value::Choice(option)) = (before, *ty, value) {
            let choice = &self.from.choices[from as usize];
            let Some(name) = choice.options.get(*option as usize) else { return };
            match self.bound.choices[to as usize].options.iter().position(|offered| offered == name) {
                Some(place) => *option = place as u32,
                None => self.problems.extend([format!("The game's choice “{}” has no option “{name}”.", choice.name)]),
            }
        }
    }

    /// An offered name that differs only in capitals, spaces and punctuation.
    fn spelt_like(&self, name: &str) -> Option<&String> {
        let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let Definition { sensors, actions, events, .. } = &self.bound;
        let names = sensors.iter().map(|it| &it.name).chain(actions.iter().map(|it| &it.name));
        names.chain(events.iter().map(|it| &it.name)).find(|other| *other != name && letters(other) == letters(name))
    }

    /// Reports a part that is missing or differs. `offered` is its place and its signature.
    fn compare(&mut self, (kind, name): (&str, &str), needed: String, offered: Option<(usize, String)>) -> Option<u32> {
        let what = format!("{kind} “{name}”");
        self.problems.insert(match offered {
            Some((place, offered)) if offered == needed => return Some(place as u32),
            Some((_, offered)) => {
                format!("The behaviour needs the {what} as {needed}, and the game offers it as {offered}.")
            }
            None => {
                let hint = self.spelt_like(name).map(|other| format!(" It offers “{other}”: spell the two alike."));
                format!(
                    "The game does not offer the {what}, which the behaviour needs as {needed}.{}",
                    hint.unwrap_or_default()
                )
            }
        });
        None
    }

    /// The program's ranges and defaults still hold.
    fn parameters(&mut self, declared: &[Parameter]) -> Vec<Parameter> {
        let mut parameters = declared.to_vec();
        parameters.iter_mut().for_each(|parameter| self.typed(&mut parameter.ty, &mut parameter.default));
        parameters
    }

    fn sensor(&mut self, id: &mut SensorId) {
        self.needs.sensors.insert(*id);
        let describe = |all: &[Choice], sensor: &Sensor| {
            format!("{} -> {}", signature(all, &sensor.parameters), type_name(all, sensor.ty))
        };
        let (sensor, offered) = (&self.from.sensors[id.index()], &self.bound.sensors);
        let offered = offered
            .iter()
            .position(|other| other.name == sensor.name)
            .map(|place| (place, describe(&self.bound.choices, &offered[place])));
        if let Some(place) = self.compare(("sensor", &sensor.name), describe(&self.from.choices, sensor), offered) {
            *id = SensorId(place);
            self.bound.sensors[id.index()].range = sensor.range;
            self.bound.sensors[id.index()].reported = sensor.reported;
            self.bound.sensors[id.index()].parameters = self.parameters(&sensor.parameters);
        }
    }

    fn action(&mut self, ActionCall { action: id, outputs, .. }: &mut ActionCall) {
        self.needs.actions.insert(*id);
        self.needs.outputs.extend(outputs.iter().map(|output| (*id, output.from as usize)));
        let describe = |all: &[Choice], action: &Action| {
            format!("{} {}", if action.lasting { "lasting" } else { "instant" }, signature(all, &action.parameters))
        };
        let (action, offered) = (&self.from.actions[id.index()], &self.bound.actions);
        let offered = offered
            .iter()
            .position(|other| other.name == action.name)
            .map(|place| (place, describe(&self.bound.choices, &offered[place])));
        if let Some(place) = self.compare(("action", &action.name), describe(&self.from.choices, action), offered) {
            *id = ActionId(place);
            self.bound.actions[id.index()].reported = action.reported;
            self.bound.actions[id.index()].parameters = self.parameters(&action.parameters);
            outputs.iter_mut().for_each(|output| self.output(action, *id, output));
        }
    }

    /// `action` is the program's, and `id` is the game's for it.
    fn output(&mut self, action: &Action, id: ActionId, output: &mut Output) {
        let needed = &action.outputs[output.from as usize];
        let offered = &self.bound.actions[id.index()].outputs;
        let place = offered.iter().position(|other| other.name == needed.name);
        let offered = place.map(|place| (place, type_name(&self.bound.choices, offered[place].ty)));
        let kind = format!("“{}” output", action.name);
        if let Some(place) = self.compare((&kind, &needed.name), type_name(&self.from.choices, needed.ty), offered) {
            output.from = place;
            let declared = self.parameters(std::slice::from_ref(needed)).remove(0);
            self.bound.actions[id.index()].outputs[place as usize] = declared;
        }
    }

    fn event(&mut self, id: &mut EventId) {
        if self.events[id.index()].is_none() {
            let (event, offered) = (&self.from.events[id.index()], &self.bound.events);
            self.needs.events.extend((!event.own).then_some(*id));
            let offered = offered.iter().position(|other| !other.own && other.name == event.name);
            let offered =
                offered.map(|place| (place, signature(&self.bound.choices, &self.bound.events[place].fields)));
            let place = match offered {
                None if event.own => Some(add(&mut self.bound.events, event.clone())),
                _ => self.compare(("event", &event.name), signature(&self.from.choices, &event.fields), offered),
            };
            let Some(place) = place else { return };
            self.bound.events[place as usize].fields = self.parameters(&event.fields);
            self.events[id.index()] = Some(EventId(place));
        }
        *id = self.events[id.index()].unwrap_or(*id);
    }

    fn scope(&mut self, scope: &mut Scope) {
        scope.variables.iter_mut().for_each(|variable| self.typed(&mut variable.ty, &mut variable.initial));
        for expr in &mut scope.expressions {
            match &mut expr.op {
                Op::Constant(value) => {
                    self.typed(&mut expr.ty, value);
                    continue;
                }
                Op::Sensor(id, _) => self.sensor(id),
                Op::Heard(events) => events.iter_mut().for_each(|id| self.event(id)),
                Op::Field(id, _) | Op::Sender(id) => self.event(id),
                _ => {}
            }
            self.ty(&mut expr.ty);
        }
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        for (parameter, value) in behaviour.variants.iter_mut().flat_map(|variant| &mut variant.values) {
            let mut ty = behaviour.scope.variables[*parameter as usize].ty;
            self.typed(&mut ty, value);
        }
        self.scope(&mut behaviour.scope);
        for node in &mut behaviour.nodes {
            self.steps(&mut node.settings.clean_up);
            match &mut node.kind {
                NodeKind::Action(call) => self.action(call),
                NodeKind::Send(sending) => self.event(&mut sending.event),
                NodeKind::Condition(_)
                | NodeKind::Goal { .. }
                | NodeKind::Group { .. }
                | NodeKind::Priority(_)
                | NodeKind::Call { .. }
                | NodeKind::Not(_)
                | NodeKind::Set(..)
                | NodeKind::Wait { .. }
                | NodeKind::Repeat { .. }
                | NodeKind::ForEach(_)
                | NodeKind::TimeLimit { .. }
                | NodeKind::Cooldown { .. }
                | NodeKind::WeightedChoice(_)
                | NodeKind::Task(_) => {}
            }
        }
        for state in &mut behaviour.states {
            state.done.iter_mut().for_each(|id| self.event(id));
            [&mut state.initial_steps, &mut state.entry, &mut state.exit]
                .into_iter()
                .for_each(|steps| self.steps(steps));
        }
        for transition in &mut behaviour.transitions {
            if let Trigger::Events(events) = &mut transition.trigger {
                events.iter_mut().for_each(|id| self.event(id));
            }
            self.steps(&mut transition.steps);
        }
    }

    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(call) => self.action(call),
                Step::Send(sending) => self.event(&mut sending.event),
                Step::If(branches) => branches.iter_mut().for_each(|(_, steps)| self.steps(steps)),
                Step::Set(..) | Step::Log(..) | Step::Draw => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_spelt_another_way_is_pointed_out() {
        let program = Program::from_json(include_str!("../examples/eat.json")).unwrap();
        let mut offer = Offer::new();
        offer.sensor("Hungry?", &[], Type::YesNo);
        let said = offer.bind(&program).unwrap_err().to_string();
        assert!(said.ends_with("It offers “Hungry?”: spell the two alike."), "{said}");
    }
}
