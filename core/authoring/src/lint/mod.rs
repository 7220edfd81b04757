//! The checker that reasons: warnings about behaviours that run, but probably not as was meant.
//!
//! A "never" here is certain. The reasoning is bounded, and says nothing where it gives up.

mod channels;
mod conditions;
mod drives;
mod logic;
mod machine;
mod properties;
mod scenarios;
mod scripts;
mod silence;
mod table;
mod traps;
mod tree;
mod usage;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use ethogram_compiler::finding::{Finding, Site};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::{Graph, Id, Invocation, Project};
use petgraph::graph::DiGraph;

use self::channels::Channels;
use self::logic::{Logic, TypedRelations};
pub use self::scenarios::lacks;
pub use self::silence::{drop_silenced, silence};
use self::traps::Traps;
use self::usage::CrossReferences;

/// A graph with one of these is not a tree of bounded depth, so nothing is reasoned about it.
pub(crate) const MISSHAPEN: [&str; 3] = ["cycle", "two-parents", "over-limit"];

/// The most machines of one project that are run in search of loops.
const MOST_FUZZED: usize = 100;

/// Adds warnings to what the compiler has found.
pub fn lint(project: &Project, findings: &mut Vec<Finding>) {
    let is_misshapen = |finding: &&Finding| MISSHAPEN.contains(&finding.code);
    let misshapen: HashSet<Id> =
        findings.iter().filter(is_misshapen).filter_map(|finding| finding.site.behaviour).collect();
    // What is disabled still counts as a use, so that no fix deletes a name that it needs.
    let references = CrossReferences::of(project);
    let enabled = project.enabled();
    let project = &*enabled.with_completed_kinds();
    let vocabulary = Vocabulary::new(project);
    let called: HashSet<Id> = references.calls.iter().map(|&(_, called)| called).collect();
    let given = project.characters.iter().filter_map(|character| vocabulary.called(character.behaviour.as_ref()?));
    let started: HashSet<Id> = given.chain(project.main_behaviour()).map(|behaviour| behaviour.id).collect();
    let (mut summaries, mut warnings) = (HashMap::new(), vec![Vec::new(); project.behaviours.len()]);
    let fuzzings_left = &mut { MOST_FUZZED };
    let is_outermost = |behaviour: Id| !called.contains(&behaviour) || started.contains(&behaviour);
    let nested = nested_in_outermost(&vocabulary, is_outermost);
    let relations = Rc::new(TypedRelations::of(project));
    let mut traps = Traps::default();
    for place in called_first(project, &references.calls) {
        let behaviour = &project.behaviours[place];
        if misshapen.contains(&behaviour.id) {
            continue;
        }
        let vocabulary = vocabulary.within(behaviour);
        let (logic, findings) = (Logic::new(vocabulary.clone(), relations.clone()), &mut warnings[place]);
        let mut linter = Linter {
            behaviour: behaviour.id,
            is_outermost: is_outermost(behaviour.id),
            hears_itself_at_once: nested.contains(&behaviour.id),
            vocabulary,
            logic,
            references: &references,
            summaries: &summaries,
            findings,
            fuzzings_left,
        };
        let summary = match &behaviour.graph {
            Graph::Drives(_) => linter.drives(behaviour),
            Graph::Tree(tree) => linter.tree(tree, called.contains(&behaviour.id)),
            Graph::Table(table) => linter.table(table, called.contains(&behaviour.id)),
            Graph::Machine(machine) => linter.machine(machine),
        };
        traps.look_in(behaviour, &mut linter);
        summaries.insert(behaviour.id, summary);
    }
    findings.extend(warnings.into_iter().flatten());
    findings.extend(traps::large_numbers(&vocabulary));
    references.lint(&vocabulary, findings);
    findings.extend(properties::missing(project, &references));
    findings.extend(lacks(&vocabulary, &project.scenarios));
    findings.extend(scripts::unknown_events(&vocabulary));
}

/// The outermost machines, and those that their states call, however far down.
fn nested_in_outermost(vocabulary: &Vocabulary<'_>, is_outermost: impl Fn(Id) -> bool) -> HashSet<Id> {
    let mut pending = Vec::from_iter(vocabulary.project.behaviours.iter().filter(|it| is_outermost(it.id)));
    let mut found = HashSet::new();
    while let Some(behaviour) = pending.pop() {
        if behaviour.graph.has_states() && found.insert(behaviour.id) {
            pending.extend(behaviour.parts().filter_map(|part| vocabulary.called(&part.call()?.name)));
        }
    }
    found
}

/// The behaviours' places, each after those that it calls.
fn called_first(project: &Project, calls: &[(Id, Id)]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let vertices: HashMap<Id, _> = project.behaviours.iter().map(|each| (each.id, graph.add_node(()))).collect();
    graph.extend_with_edges(calls.iter().map(|(caller, called)| (vertices[caller], vertices[called])));
    petgraph::algo::kosaraju_scc(&graph).into_iter().flatten().map(|vertex| vertex.index()).collect()
}

/// What a parent or a caller needs to know of a node or a behaviour.
struct Summary {
    can_fail: bool,
    channels: Channels,
}

impl Summary {
    fn unknown() -> Self {
        Self { can_fail: true, channels: Channels::default() }
    }
}

/// Lints one behaviour.
struct Linter<'a, 'p> {
    behaviour: Id,
    /// An agent may run it as its main behaviour.
    is_outermost: bool,
    /// What it sends to the agent can arrive in the same tick.
    hears_itself_at_once: bool,
    vocabulary: Vocabulary<'p>,
    logic: Logic<'p>,
    references: &'a CrossReferences,
    summaries: &'a HashMap<Id, Summary>,
    findings: &'a mut Vec<Finding>,
    fuzzings_left: &'a mut usize,
}

impl Linter<'_, '_> {
    fn warn(&mut self, code: &'static str, part: Id, message: String, remedy: &str) -> &mut Finding {
        self.findings.push_mut(Finding::warning(code, Site::at(self.behaviour, Some(part)), message, remedy))
    }

    fn summary_of(&self, call: &Invocation) -> Option<&Summary> {
        self.summaries.get(&self.vocabulary.called(&call.name)?.id)
    }
}
