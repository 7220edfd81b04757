//! Seeded random projects that use every kind of node, state, step and expression, and inputs to run them on.

mod drives;
mod expression;
mod machine;
mod named;
mod outputs;
mod script;
mod table;
mod tree;
mod variants;

pub use drives::mixed;
use ethogram_core::Project;
use ethogram_core::project::*;
use ethogram_runtime::internal::Random;
pub use script::script;
pub use variants::variant;

use crate::draw::{offered, sensor, variable};

/// Names that would break generated code if they were pasted into it.
const AWKWARD: [&str; 16] = [
    "into",
    "try_into",
    "type",
    "self",
    "Self",
    "Go to",
    "go_to",
    "\"}; fn main() {",
    "two\nlines",
    "力を 出す",
    "3",
    "tick",
    "Option",
    "*/ ```",
    "cx",
    "{0}",
];

pub(crate) struct Dice {
    random: Random,
    ids: Ids,
    /// The behaviours that the one under way may call.
    callable: Vec<String>,
    /// The states that its expressions may ask about.
    states: Vec<String>,
    in_behaviour: bool,
    /// Whether steps can raise events.
    in_machine: bool,
}

impl Dice {
    fn new(seed: u64) -> Self {
        let (callable, states) = Default::default();
        Self {
            random: Random::seeded(seed),
            ids: Ids::seeded(!seed),
            callable,
            states,
            in_behaviour: false,
            in_machine: false,
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.between(0, bound as u64 - 1) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn up_to<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    /// Blank, but for one time in `odds`.
    fn sometimes(&mut self, odds: usize, ty: &Type) -> Formula {
        if self.one_in(odds) { self.formula(ty) } else { Formula::default() }
    }

    /// A formula for a place that can draw.
    fn drawing(&mut self, ty: &Type) -> Formula {
        match ty {
            Type::YesNo if self.one_in(10) => "chance(0.4)".into(),
            Type::YesNo if self.one_in(20) => "wary(random(0, 90))".into(),
            Type::Whole if self.one_in(6) => "count(others, outsized(if chance(0.5) then it else target))".into(),
            Type::Number if self.one_in(10) => "random(speed, 5)".into(),
            Type::Thing if self.one_in(10) => "best(others, yes, random(0, 1))".into(),
            _ => self.formula(ty),
        }
    }

    /// Often one that reacts to an event.
    fn row_condition(&mut self) -> Formula {
        let reactions = [
            "heard(alarm)",
            "heard(noise) and noise.level > 20",
            "heard(ping) or a",
            "heard(noise) and not heard(alarm)",
        ];
        if self.one_in(3) { self.pick(&reactions).into() } else { self.formula(&Type::YesNo) }
    }

    fn invocation(&mut self, name: &str, parameters: &[Parameter]) -> Invocation {
        let given = parameters.iter().flat_map(|parameter| {
            (parameter.default.is_blank() || self.one_in(2))
                .then(|| (parameter.name.clone(), self.drawing(&parameter.ty)))
        });
        Invocation { name: name.into(), arguments: given.collect(), ..Invocation::default() }
    }

    fn action(&mut self, may_last: bool) -> Invocation {
        let actions: Vec<Action> = model().actions.into_iter().filter(|action| may_last || !action.lasting).collect();
        let action = self.pick(&actions);
        let restarts = may_last && self.one_in(4);
        let invocation = Invocation { restarts, ..self.invocation(&action.name, &action.parameters) };
        self.putting(invocation, &action.outputs)
    }

    fn call(&mut self) -> Option<Invocation> {
        let name = (!self.callable.is_empty()).then(|| self.pick(&self.callable.clone()))?;
        let invocation = Invocation { restarts: self.one_in(5), ..self.invocation(&name, &parameters()) };
        Some(self.putting(invocation, &outputs::of_behaviours()))
    }

    fn event(&mut self) -> Invocation {
        let event = self.pick(&[model().events, own_events()].concat());
        self.invocation(&event.name, &event.fields)
    }

    fn sending(&mut self) -> Sending {
        let (to, after) = match self.below(8) {
            0 => (self.pick(&[Audience::Everyone, Audience::Team]), Formula::default()),
            1 => (Audience::Thing(self.formula(&Type::Thing)), Formula::default()),
            2 => (Audience::Within(self.formula(&Type::Number)), Formula::default()),
            3..6 => (Audience::Myself, self.seconds()),
            _ => (Audience::Myself, Formula::default()),
        };
        Sending { event: self.event(), to, after }
    }

    fn assignment(&mut self) -> (String, Formula) {
        let variable = self.pick(&[agent_variables(), own_variables()].concat());
        let mut value = self.drawing(&variable.ty);
        // A team treats an addition apart from other sets.
        if matches!(variable.ty, Type::Whole | Type::Number) && self.one_in(2) {
            value = format!("{} {} ({})", variable.name, self.pick(&["+", "-"]), value.0).as_str().into();
        }
        (variable.name, value)
    }

    fn seconds(&mut self) -> Formula {
        self.pick(&["0", "0.02", "0.03", "0.04", "0.1", "0.02 * abs(ammo % 4)", "random(0.01, 0.06)"]).into()
    }
}

fn mood() -> Type {
    Type::Choice("Mood".into())
}

fn ranged(name: &str, ty: Type, default: &str) -> Parameter {
    Parameter { default: default.into(), range: Some(Range(-2.0, 50.0)), ..Parameter::new(name, ty) }
}

pub fn model() -> GameModel {
    let taking = |name, ty, parameter| Sensor { parameters: vec![parameter], ..sensor(name, ty) };
    let options = ["Calm", "Angry", "self"].map(String::from).into();
    let event = |name: &str, fields| Event { name: name.into(), fields, ..Event::default() };
    GameModel {
        descriptors: Vec::new(),
        name: "Random".into(),
        choices: vec![Choice { name: "Mood".into(), options, ..Choice::default() }],
        sensors: vec![
            sensor("a", Type::YesNo),
            sensor("b", Type::YesNo),
            sensor("type", Type::YesNo),
            Sensor { range: Some(Range(0.0, 100.0)), ..sensor("power", Type::Number) },
            sensor("speed", Type::Number),
            Sensor { range: Some(Range(-5.0, 5.0)), ..sensor("ammo", Type::Whole) },
            sensor("mood", mood()),
            sensor("target", Type::Thing),
            sensor("here", Type::Position),
            taking("sees", Type::YesNo, Parameter::new("who", mood())),
            taking("size of", Type::Number, Parameter::new("thing", Type::Thing)),
            taking("others", Type::Things, Parameter { default: "Calm".into(), ..Parameter::new("who", mood()) }),
            Sensor { locates: true, ..taking("spot of", Type::Position, Parameter::new("thing", Type::Thing)) },
        ],
        actions: vec![
            offered("walk", true, vec![]),
            outputs::with_outputs(offered("look", true, vec![])),
            offered("go to", true, vec![Parameter::new("where", Type::Position), ranged("speed", Type::Number, "1.5")]),
            offered("follow", true, vec![Parameter::new("handle", Type::Thing), Parameter::new("mood", mood())]),
            outputs::with_outputs(offered("wave", false, vec![])),
            offered("say", false, vec![Parameter::new("text", Type::Text), ranged("times", Type::Whole, "1")]),
            offered("send", false, vec![Parameter::new("loud", Type::YesNo)]),
        ],
        events: vec![
            event("alarm", vec![]),
            event("noise", vec![ranged("level", Type::Number, "3"), Parameter::new("at", Type::Position)]),
            event("noise.loud", vec![]),
        ],
    }
}

fn own_events() -> Vec<Event> {
    let ping = Event { name: "ping".into(), fields: vec![ranged("count", Type::Whole, "2")], ..Event::default() };
    vec![ping, Event { name: "pong".into(), ..Event::default() }]
}

fn agent_variables() -> Vec<Variable> {
    let fear = Variable { range: Some(Range(0.0, 10.0)), initial: "2".into(), ..variable("fear", Type::Number) };
    vec![fear, variable("seen", Type::Thing), variable("flag", Type::YesNo), variable("feeling", mood())]
}

fn own_variables() -> Vec<Variable> {
    vec![
        Variable { output: true, ..variable("laps", Type::Whole) },
        variable("heat", Type::Number),
        variable("home", Type::Position),
        Variable { output: true, ..variable("word", Type::Text) },
    ]
}

fn parameters() -> Vec<Parameter> {
    vec![ranged("limit", Type::Number, "7"), Parameter::new("bold", Type::YesNo)]
}

/// Like [`project`], and for a quarter of the seeds an intention table calls its behaviours.
pub fn project_with_tables(seed: u64) -> Project {
    let mut project = project(seed);
    if seed % 4 == 3 {
        add_table(&mut project, seed, false);
    }
    project
}

/// Its main behaviour is an intention table with a team.
pub fn team_project(seed: u64) -> Project {
    let mut project = project(seed);
    // A machine can loop, which is slow over a pipe for a whole team.
    project.behaviours.retain(|behaviour| behaviour.tree().is_some());
    project.behaviours.drain(..project.behaviours.len().saturating_sub(1));
    if ethogram_core::compile(&project, None).is_err() {
        project.behaviours.clear();
    }
    add_table(&mut project, seed, true);
    project
}

/// The table calls the others. Without `has_team`, a tree may call it in turn.
fn add_table(project: &mut Project, seed: u64, has_team: bool) {
    let dice = &mut Dice { in_behaviour: true, ..Dice::new(seed.rotate_left(32) ^ 0x7ab1e) };
    dice.callable = project.behaviours.iter().map(|behaviour| behaviour.name.clone()).collect();
    let mut add = |dice: &mut Dice, name: &str, graph| {
        let behaviour = Behaviour::new(dice.ids.fresh(), name, graph);
        project.behaviours.insert(0, Behaviour { parameters: parameters(), variables: own_variables(), ..behaviour });
    };
    let table = Graph::Table(Box::new(dice.table(has_team)));
    add(dice, "plan", table);
    if !has_team && dice.one_in(2) {
        dice.callable = vec!["plan".into()];
        let mut tree = Tree::default();
        let children = [(); 2]
            .map(|()| tree.insert(Node::new(dice.ids.fresh(), "", NodeKind::Call(dice.call().unwrap_or_default()))));
        let both = NodeKind::group(GroupOp::And, Some(Pace::Together), false, children.into());
        tree.root = Some(tree.insert(Node::new(dice.ids.fresh(), "", both)));
        add(dice, "two plans", Graph::Tree(tree));
    }
}

/// A project with no errors, whose first behaviour is the main one.
pub fn project(seed: u64) -> Project {
    let dice = &mut Dice::new(seed);
    let mut project = Project::new(ModelSource::Own(model()));
    (project.events, project.variables) = (own_events(), agent_variables());
    dice.add_names(&mut project);
    project.queue_capacity = dice.pick(&[4, DEFAULT_QUEUE_CAPACITY]);
    project.variables[0].rate = dice.sometimes(2, &Type::Number);
    dice.in_behaviour = true;
    for number in 0..1 + dice.below(3) {
        dice.states.clear();
        let graph = if dice.one_in(2) { Graph::Tree(dice.tree()) } else { Graph::Machine(dice.machine()) };
        let name = format!("{}{}", dice.pick(&AWKWARD), "!".repeat(number));
        let mut behaviour = Behaviour::new(dice.ids.fresh(), &name, graph);
        (behaviour.parameters, behaviour.variables) = (parameters(), own_variables());
        behaviour.variables[1].rate = if dice.one_in(3) { "power - 2 * heat".into() } else { Formula::default() };
        behaviour.variants = variants::of_seed(seed);
        behaviour.note = dice.pick(&AWKWARD).into();
        dice.callable.push(name);
        project.behaviours.insert(0, behaviour);
    }
    project
}

/// Like [`mixed`], in a game that reports. For one seed in four it leaves a sensor and an action to be polled.
pub fn reporting(seed: u64) -> Project {
    let mut project = mixed(seed);
    let is_polled = |place: usize, count: usize| seed % 4 == 1 && place == seed as usize / 4 % count;
    let GameModel { sensors, actions, .. } = project.own_model_mut();
    let count = sensors.len();
    sensors.iter_mut().enumerate().for_each(|(place, sensor)| sensor.reported = !is_polled(place, count));
    actions.iter_mut().enumerate().for_each(|(place, action)| action.reported = !is_polled(place, 4));
    project
}
