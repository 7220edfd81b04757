//! The checker that reasons: warnings about behaviours that run, but probably not as was meant.
//!
//! A "never" here is certain. The reasoning is bounded, and says nothing where it gives up.

mod channels;
mod conditions;
mod drives;
mod logic;
mod machine;
mod properties;
mod table;
mod tree;
mod usage;

use std::collections::{HashMap, HashSet};

use petgraph::graph::DiGraph;

use self::channels::Needs;
use self::logic::Logic;
pub(crate) use self::machine::takes_in;
use self::usage::Census;
use crate::compile::Vocabulary;
use crate::finding::{Finding, Site};
use crate::project::{Graph, Id, Invocation, Project};

/// A graph with one of these is not a tree of bounded depth, so nothing is reasoned about it.
pub(crate) const MISSHAPEN: [&str; 3] = ["cycle", "two-parents", "over-limit"];

/// The most machines of one project that are run in search of loops.
const MOST_REHEARSALS: usize = 100;

/// Adds warnings to what the compiler has found.
pub(crate) fn advise(project: &Project, findings: &mut Vec<Finding>) {
    let is_misshapen = |finding: &&Finding| MISSHAPEN.contains(&finding.code);
    let misshapen: HashSet<Id> =
        findings.iter().filter(is_misshapen).filter_map(|finding| finding.site.behaviour).collect();
    // What is disabled still counts as a use, so that no fix deletes a name that it needs.
    let (census, project) = (Census::of(project), &*project.enabled());
    let vocabulary = Vocabulary::new(project);
    let called: HashSet<Id> = census.calls.iter().map(|&(_, called)| called).collect();
    let given = project.characters.iter().filter_map(|character| vocabulary.called(character.behaviour.as_ref()?));
    let started: HashSet<Id> = given.chain(project.main_behaviour()).map(|behaviour| behaviour.id).collect();
    let (mut summaries, mut advice) = (HashMap::new(), vec![Vec::new(); project.behaviours.len()]);
    let rehearsals_left = &mut { MOST_REHEARSALS };
    for place in called_first(project, &census.calls) {
        let behaviour = &project.behaviours[place];
        if misshapen.contains(&behaviour.id) {
            continue;
        }
        let vocabulary = vocabulary.within(behaviour);
        let (logic, findings) = (Logic::new(vocabulary.clone()), &mut advice[place]);
        let is_outermost = !called.contains(&behaviour.id) || started.contains(&behaviour.id);
        let mut adviser = Adviser {
            behaviour: behaviour.id,
            is_outermost,
            vocabulary,
            logic,
            census: &census,
            summaries: &summaries,
            findings,
            rehearsals_left,
        };
        let summary = match &behaviour.graph {
            Graph::Drives(_) => adviser.drives(behaviour),
            Graph::Tree(tree) => adviser.tree(tree, called.contains(&behaviour.id)),
            Graph::Table(table) => adviser.table(table, called.contains(&behaviour.id)),
            Graph::Machine(machine) => adviser.machine(machine),
        };
        summaries.insert(behaviour.id, summary);
    }
    findings.extend(advice.into_iter().flatten());
    census.advise(&vocabulary, findings);
    findings.extend(properties::missing(project, &census));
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
    needs: Needs,
}

impl Summary {
    fn unknown() -> Self {
        Self { can_fail: true, needs: Needs::default() }
    }
}

/// Advises on one behaviour.
struct Adviser<'a, 'p> {
    behaviour: Id,
    /// An agent may run it as its main behaviour.
    is_outermost: bool,
    vocabulary: Vocabulary<'p>,
    logic: Logic<'p>,
    census: &'a Census,
    summaries: &'a HashMap<Id, Summary>,
    findings: &'a mut Vec<Finding>,
    rehearsals_left: &'a mut usize,
}

impl Adviser<'_, '_> {
    fn warn(&mut self, code: &'static str, part: Id, message: String, remedy: &str) -> &mut Finding {
        self.findings.push_mut(Finding::warning(code, Site::at(self.behaviour, Some(part)), message, remedy))
    }

    fn summary_of(&self, call: &Invocation) -> Option<&Summary> {
        self.summaries.get(&self.vocabulary.called(&call.name)?.id)
    }
}
