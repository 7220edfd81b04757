//! Turns a project into a program. The one pass that lowers a behaviour also finds what keeps it from running.

mod arena_scope;
mod declarations;
mod draws;
mod drives;
mod functions;
mod inline;
mod lowering;
mod machine;
mod named;
mod needs;
mod outputs;
mod per_thing;
mod query;
mod table;
mod tables;
mod tree;
mod typing;
mod variants;

use std::sync::Arc;

pub use arena_scope::{ArenaScope, ScopeInput};
use ethogram_model::project::{Behaviour, Graph, Id, Project};
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{self as program, Definition, NodeKind};
use ethogram_runtime::internal::limits::MAX_CAST;
use petgraph::graph::{DiGraph, NodeIndex};
pub use table::TABLE_SECONDS;
pub use typing::{Mention, Mistake, Resolved};

use self::lowering::Lowering;
use self::tables::Tables;
use crate::finding::{Finding, Site};
use crate::source_map::{BehaviourMap, SourceMap};
use crate::vocabulary::{Vocabulary, suggest};

#[derive(Clone)]
pub struct Compiled {
    pub program: Program,
    pub source_map: Arc<SourceMap>,
}

/// One behaviour, before it has its place in a program.
#[derive(Clone)]
struct Lowered {
    behaviour: program::Behaviour,
    map: BehaviourMap,
}

/// Compiles a behaviour, or the main one, with all that it calls. Otherwise lists the errors in the way.
pub fn compile(project: &Project, behaviour: Option<&str>) -> Result<Program, Vec<Finding>> {
    compile_with_map(project, behaviour).map(|compiled| compiled.program)
}

/// The same, for whoever will show a run of it in the designer's terms.
pub fn compile_with_map(project: &Project, behaviour: Option<&str>) -> Result<Compiled, Vec<Finding>> {
    let main = place_of(project, behaviour).map_err(|finding| vec![*finding])?;
    let (compiled, mut findings) = build(project, &[main]);
    findings.retain(Finding::is_error);
    compiled.ok_or(findings)
}

/// Compiles every behaviour as [`compile`] would, the main one first. Otherwise lists the errors in all of them.
pub fn compile_all(project: &Project) -> Result<Vec<Program>, Vec<Finding>> {
    let main = place_of(project, None).map_err(|finding| vec![*finding])?;
    if project.behaviours.len() > MAX_CAST {
        let message = format!("The project has more than the limit of {MAX_CAST} behaviours for one export.");
        return Err(vec![Finding::error("over-limit", Site::default(), message, "Export them one by one.")]);
    }
    let mut programs = Vec::new();
    let mut errors = Vec::new();
    for place in [main].into_iter().chain((0..project.behaviours.len()).filter(|&place| place != main)) {
        let (compiled, findings) = build(project, &[place]);
        programs.extend(compiled.map(|compiled| compiled.program));
        for error in findings.into_iter().filter(Finding::is_error) {
            // Each of its callers finds a behaviour's error again.
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    if errors.is_empty() { Ok(programs) } else { Err(errors) }
}

/// What compiling finds in every behaviour.
pub fn findings(project: &Project) -> Vec<Finding> {
    let mut findings = build(project, &Vec::from_iter(0..project.behaviours.len())).1;
    if !project.expressions.is_empty() {
        findings.extend(named::findings(&Vocabulary::new(project)));
    }
    if let Some(name) = &project.main {
        match place_of(project, None).map(|place| &project.behaviours[place].name) {
            Err(finding) => findings.push(*finding),
            Ok(present) if present != name => {
                let message = format!("The main behaviour “{name}” has been renamed “{present}”.");
                findings.push(Finding { message, ..Finding::former_name(Site::default(), name, present) });
            }
            Ok(_) => {}
        }
    }
    findings
}

fn place_of(project: &Project, name: Option<&str>) -> Result<usize, Box<Finding>> {
    let found = name.map_or_else(|| project.main_behaviour(), |name| project.behaviour_named(name));
    let place = found.and_then(|found| project.behaviours.iter().position(|other| std::ptr::eq(other, found)));
    place.ok_or_else(|| {
        Box::new(match name.or(project.main.as_deref()) {
            None => Finding::error("missing-part", Site::default(), "The project has no behaviour.", "Add one."),
            Some(name) => {
                let known = project.behaviours.iter().map(|behaviour| behaviour.name.as_str());
                let remedy = suggest(name, known, "Choose another.");
                Finding::error(
                    "unknown-name",
                    Site::default(),
                    format!("There is no behaviour called “{name}”."),
                    remedy,
                )
            }
        })
    })
}

/// Lowers these behaviours and those that they call. There is a program if there is no error.
fn build(project: &Project, wanted: &[usize]) -> (Option<Compiled>, Vec<Finding>) {
    let (vocabulary, mut findings) = (Vocabulary::new(project), Vec::new());
    let mut tables = Tables::new(&vocabulary);
    let mut definition = Lowering::new(vocabulary.clone(), &mut tables, &mut findings).declarations();

    let mut lowered: Vec<Option<Lowered>> = vec![None; project.behaviours.len()];
    let mut calls = DiGraph::<(), Option<Id>>::new();
    let vertices: Vec<NodeIndex> = lowered.iter().map(|_| calls.add_node(())).collect();
    let mut pending: Vec<usize> = wanted.iter().rev().copied().collect();
    while let Some(place) = pending.pop() {
        if lowered[place].is_none() {
            let behaviour = &project.behaviours[place];
            let mut lowering = Lowering::new(vocabulary.within(behaviour), &mut tables, &mut findings);
            lowered[place] = Some(lowering.behaviour(behaviour));
            for (called, part) in lowering.calls {
                calls.add_edge(vertices[place], vertices[called], part);
                pending.push(called);
            }
        }
    }
    let order = callers_first(project, &calls, &mut findings);
    if wanted.is_empty() || findings.iter().any(Finding::is_error) {
        return (None, findings);
    }

    tables.put_in(&mut definition);
    let order: Vec<usize> = order.into_iter().filter(|&place| lowered[place].is_some()).collect();
    let source_map = Arc::new(link(&mut definition, lowered, &order));
    let program = Program::new(definition).map_err(|error| {
        let behaviour = error.behaviour().map(|number| project.behaviours[order[number]].id);
        findings.push(Finding::error(
            "over-limit",
            Site { behaviour, ..Site::default() },
            error.to_string(),
            "Simplify it.",
        ));
    });
    (program.ok().map(|program| Compiled { program, source_map }), findings)
}

/// The vocabulary's behaviour without those that it calls, if it has no error. Its calls lead nowhere.
pub fn lower_alone(vocabulary: &Vocabulary<'_>) -> Option<(Definition, BehaviourMap)> {
    lower_unlinked(vocabulary, &[])
}

/// The same, followed by some others. Each call holds the place in the project of what it calls.
pub fn lower_unlinked<'p>(vocabulary: &Vocabulary<'p>, others: &[&'p Behaviour]) -> Option<(Definition, BehaviourMap)> {
    let (mut tables, mut findings) = (Tables::new(vocabulary), Vec::new());
    let mut definition = Lowering::new(vocabulary.outermost(), &mut tables, &mut findings).declarations();
    let lowered = Lowering::new(vocabulary.clone(), &mut tables, &mut findings).behaviour(vocabulary.behaviour?);
    definition.behaviours.push(lowered.behaviour);
    for other in others {
        let mut lowering = Lowering::new(vocabulary.within(other), &mut tables, &mut findings);
        definition.behaviours.push(lowering.behaviour(other).behaviour);
    }
    tables.put_in(&mut definition);
    (!findings.iter().any(Finding::is_error)).then_some((definition, lowered.map))
}

/// The behaviours' places, each before those that it calls. It reports each call that takes part in recursion.
fn callers_first(project: &Project, calls: &DiGraph<(), Option<Id>>, findings: &mut Vec<Finding>) -> Vec<usize> {
    let components = petgraph::algo::kosaraju_scc(calls);
    let mut component_of = vec![0; calls.node_count()];
    for (number, component) in components.iter().enumerate() {
        component.iter().for_each(|vertex| component_of[vertex.index()] = number);
    }
    for call in calls.raw_edges() {
        let (from, to) = (call.source().index(), call.target().index());
        if component_of[from] == component_of[to] {
            let (caller, called) = (&project.behaviours[from], &project.behaviours[to]);
            let message = if from == to {
                format!("“{}” calls itself.", caller.name)
            } else {
                format!("“{}” calls “{}”, which leads back to it.", caller.name, called.name)
            };
            let remedy = "Remove one of the calls. To do something again, repeat it or make it continuous.";
            findings.push(Finding::error("recursion", Site::at(caller.id, call.weight), message, remedy));
        }
    }
    components.into_iter().rev().flatten().map(NodeIndex::index).collect()
}

/// Puts the behaviours in order, and renumbers their calls to match.
fn link(definition: &mut Definition, mut lowered: Vec<Option<Lowered>>, order: &[usize]) -> SourceMap {
    let mut numbers = vec![0; lowered.len()];
    order.iter().zip(0..).for_each(|(&place, number)| numbers[place] = number);
    let mut source_map = SourceMap::default();
    for Lowered { behaviour, map } in order.iter().filter_map(|&place| lowered[place].take()) {
        definition.behaviours.push(behaviour);
        source_map.behaviours.push(map);
    }
    for node in definition.behaviours.iter_mut().flat_map(|behaviour| &mut behaviour.nodes) {
        if let NodeKind::Call { behaviour, .. } = &mut node.kind {
            *behaviour = numbers[*behaviour as usize];
        }
    }
    source_map
}

impl Lowering<'_, '_> {
    fn behaviour(&mut self, behaviour: &Behaviour) -> Lowered {
        let mut lowered = program::Behaviour {
            id: behaviour.id.as_str().to_owned(),
            name: behaviour.name.clone(),
            note: behaviour.note.clone(),
            parameters: behaviour.parameters.len() as u32,
            ..program::Behaviour::default()
        };
        let mut map = BehaviourMap::new(behaviour.id);
        self.tables.forget_uses_from(0);
        match &behaviour.graph {
            Graph::Drives(_) => self.drives(&mut lowered, &mut map),
            Graph::Tree(tree) => lowered.nodes = self.tree(tree, &mut map),
            Graph::Machine(machine) => self.machine(&machine.enabled(), &mut lowered, &mut map),
            Graph::Table(table) => self.table(behaviour, table, &mut lowered, &mut map),
        }
        lowered.scope.variables.splice(..0, self.locals(behaviour));
        self.variants(&mut lowered);
        map.named_uses = self.tables.take_uses(self.expressions.len());
        self.assign_draws(&mut lowered);
        lowered.scope.expressions = std::mem::take(&mut self.expressions);
        Lowered { behaviour: lowered, map }
    }
}
