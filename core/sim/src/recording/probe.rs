//! Expressions that are asked of an agent from outside its behaviour: by tests, breakpoints and plots.

use ethogram_compiler::compile::compile;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::*;
use ethogram_runtime::internal::definition::{Op, VariableRef};
use ethogram_runtime::{ActionId, Agent, Handle, Host, Program, SensorId, Status, Thing, Value};

use super::{Simulation, Turn};

const PROBE: &str = "an expression asked from outside";

/// A copy of a project with one more behaviour, whose parameters are the further names in scope: the measures, and
/// the parameters and variables of the behaviours that agents run as their main one.
pub struct ProbeScope {
    project: Project,
}

impl ProbeScope {
    pub fn new(original: &Project, venue: Venue) -> Self {
        let scenario = original.scenarios.iter().find(|scenario| venue == Venue::Scenario(scenario.id));
        let is_main = |behaviour: &&Behaviour| {
            let placed = scenario.iter().flat_map(|scenario| &scenario.things).map(|thing| &thing.behaviour);
            let mut run = placed.chain(original.characters.iter().map(|character| &character.behaviour)).flatten();
            venue == Venue::Bench(behaviour.id)
                || (scenario.is_some() && run.any(|name| is_name_of(&original.behaviours, name, behaviour)))
        };
        let measures = scenario.iter().flat_map(|scenario| &scenario.measures).map(|it| (&it.name, &Type::Number));
        let stored = original.behaviours.iter().filter(is_main).flat_map(|behaviour| {
            let parameters = behaviour.parameters.iter().map(|parameter| (&parameter.name, &parameter.ty));
            parameters.chain(behaviour.variables.iter().map(|variable| (&variable.name, &variable.ty)))
        });
        let mut probe = Behaviour::new(Ids::seeded(u64::MAX).fresh(), PROBE, Graph::Tree(Tree::default()));
        let vocabulary = Vocabulary::new(original);
        for (name, ty) in measures.chain(stored) {
            if vocabulary.meaning(name, None).is_none() && probe.variables.iter().all(|known| known.name != *name) {
                probe.variables.push(Variable { name: name.clone(), ty: ty.clone(), ..Variable::default() });
            }
        }
        let mut project = Project { tests: Vec::new(), ..original.clone() };
        // The probe takes each variable as it is, so none may change as its clock runs.
        project.variables.iter_mut().for_each(|variable| variable.rate = Formula::default());
        project.behaviours.push(probe);
        Self { project }
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary::new(&self.project).within(&self.project.behaviours[self.project.behaviours.len() - 1])
    }

    /// Otherwise says what is wrong with the formula.
    pub fn probe(&self, formula: &Formula, ty: Type) -> Result<Probe, String> {
        let mut project = self.project.clone();
        if let Some(probe) = project.behaviours.last_mut() {
            let (mut tree, set) = (
                Tree::default(),
                NodeKind::Set { variable: PROBE.into(), of: Formula::default(), value: formula.clone() },
            );
            tree.root = Some(tree.insert(Node::new(probe.id, "", set)));
            probe.graph = Graph::Tree(tree);
            probe.variables.push(Variable { name: PROBE.into(), ty, ..Variable::default() });
        }
        if formula.is_blank() {
            return Err("The condition is not filled in. Choose one.".into());
        }
        let first = |errors: Vec<ethogram_compiler::finding::Finding>| {
            errors.first().map(|it| format!("{} {}", it.message, it.remedy))
        };
        let program = compile(&project, Some(PROBE)).map_err(|errors| first(errors).unwrap_or_default())?;
        let (definition, scope) = (program.definition(), &program.definition().behaviours[0].scope);
        if scope.expressions.iter().any(|expr| matches!(expr.op, Op::Heard(_) | Op::Field(..) | Op::Sender(_))) {
            return Err(
                "An event is over by the end of its tick. Ask about the transition or node that takes it.".into()
            );
        }
        let name = |expr: &ethogram_runtime::internal::definition::Expr| match expr.op {
            Op::Variable(VariableRef::Agent(index)) | Op::Entry { variable: index, .. } => {
                Some(definition.agent.variables[index as usize].name.clone())
            }
            Op::Variable(VariableRef::Local(index)) => Some(scope.variables[index as usize].name.clone()),
            _ => None,
        };
        Ok(Probe { names: scope.expressions.iter().filter_map(name).collect(), program })
    }

    pub fn question(&self, fact: &Fact) -> Result<Question, String> {
        let exists = |fact: PartFact| {
            let behaviour = self.project.behaviour(fact.behaviour);
            behaviour
                .and_then(|behaviour| ethogram_compiler::words::part_name(&self.project, behaviour, fact.part))
                .is_some()
        };
        if fact.part().is_some_and(|part| !exists(part)) {
            return Err("The node or state that it is about no longer exists. Choose another.".into());
        }
        let probe = fact.formula().map(|formula| self.probe(formula, Type::YesNo)).transpose()?;
        Ok(Question { part: fact.part(), probe })
    }
}

#[derive(Clone)]
pub struct Probe {
    program: Program,
    /// The variables and measures that it reads.
    names: Vec<String>,
}

impl Probe {
    /// There is none if the agent is not there.
    pub fn read(&self, simulation: &Simulation, thing: Thing) -> Option<Value> {
        let (subject, mut agent) = (simulation.agent(thing)?, Agent::new(&self.program, 0));
        for name in &self.names {
            let measure = || simulation.measures().iter().find(|it| it.0 == name).map(|it| Value::Number(it.1 as f32));
            let _ = agent.set_variable(name, subject.variable(name).or_else(measure).unwrap_or_default());
            for (thing, value) in subject.variable_by_thing(name) {
                let _ = agent.set_variable_for(name, thing, value);
            }
        }
        let programs = (&self.program, subject.program());
        agent.tick(0, &[], &mut Onlooker { simulation, thing, programs, list: None });
        agent.variable(PROBE)
    }
}

/// A fact, made ready to be asked.
#[derive(Clone)]
pub struct Question {
    part: Option<PartFact>,
    probe: Option<Probe>,
}

impl Question {
    /// Whether it can be answered from a journal alone.
    pub fn needs_simulation(&self) -> bool {
        self.probe.is_some()
    }

    /// False if the turn alone rules it out.
    pub fn fits(&self, turn: &Turn) -> bool {
        self.part.is_none_or(|part| turn.shows(part))
    }

    /// `turn` is the one that the agent has just taken.
    pub fn holds(&self, simulation: &Simulation, thing: Thing, turn: &Turn) -> bool {
        let holds = |probe: &Probe| probe.read(simulation, thing).is_some_and(Value::as_yes_no);
        self.fits(turn) && self.probe.as_ref().is_none_or(holds)
    }
}

struct Onlooker<'a> {
    simulation: &'a Simulation,
    thing: Thing,
    /// The probe's and the agent's, which is an older version while the past is replayed.
    programs: (&'a Program, &'a Program),
    list: Option<(SensorId, Vec<Value>, Vec<Thing>)>,
}

impl Onlooker<'_> {
    fn theirs(&self, sensor: SensorId) -> Option<SensorId> {
        let ours = &self.programs.0.definition().sensors[sensor.index()];
        let same_place =
            self.programs.1.definition().sensors.get(sensor.index()).is_some_and(|it| it.name == ours.name);
        if same_place { Some(sensor) } else { self.programs.1.sensor(&ours.name) }
    }
}

impl Host for Onlooker<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.theirs(sensor).map_or(Value::Nothing, |sensor| self.simulation.sense(self.thing, sensor, arguments))
    }

    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        let sensor = self.theirs(sensor)?;
        self.list.take_if(|list| list.0 != sensor || list.1 != arguments);
        let read = || (sensor, arguments.to_vec(), self.simulation.list(self.thing, sensor, arguments));
        self.list.get_or_insert_with(read).2.get(index).copied()
    }

    fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
        Status::Failure
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Failure
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}
