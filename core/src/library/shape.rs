//! A behaviour as a labelled, directed graph.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ethogram_authoring::layout::{Diagram, state_kind_name};
use ethogram_compiler::references::Subject;
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_compiler::words::{Words, kind_name};
use ethogram_compiler::{references, words};
use ethogram_model::project::*;

use super::criteria::Rated;
use super::label::Sort;
use super::text::{Bag, folded};
use super::{Costs, Criteria, Digraph, Effort, Label, Match, Measure, Pairing};

/// A node of a shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Vertex {
    pub id: Id,
    /// What the designer calls it.
    pub name: String,
    pub label: Label,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelledGraph {
    pub parts: Vec<Vertex>,
    pub(super) graph: Digraph,
    /// The label of each of the graph's edges.
    arrows: Vec<Label>,
}

/// The actions that each behaviour's parts do and the behaviours that they call, by present names.
pub(super) struct Enclosures(HashMap<Id, Vec<(Option<Id>, Subject, String)>>);

impl Enclosures {
    pub fn of(project: &Project) -> Self {
        let mut uses: HashMap<Id, Vec<_>> = HashMap::new();
        // Scenarios enclose nothing, and take far longer to walk than behaviours.
        let mut bare = Project::new(ModelSource::Own(project.game_model().into_owned()));
        bare.behaviours.clone_from(&project.behaviours);
        references::each_reference(&bare, |reference| {
            if let (Some(behaviour), Some(subject @ (Subject::Action(_) | Subject::Behaviour(_)))) =
                (reference.site.behaviour, &reference.subject)
            {
                uses.entry(behaviour).or_default().push((
                    reference.site.part,
                    subject.clone(),
                    reference.present.into(),
                ));
            }
        });
        Self(uses)
    }

    /// What one part encloses, or with none a whole behaviour, also through calls.
    pub fn within(&self, behaviour: Id, part: Option<Id>) -> Vec<(&Subject, &str)> {
        let uses = |id: Id| self.0.get(&id).into_iter().flatten();
        let mut pending: Vec<_> = uses(behaviour).filter(|it| part.is_none() || it.0 == part).collect();
        let mut found = BTreeMap::new();
        while let Some((_, subject, name)) = pending.pop() {
            let is_new = found.insert((matches!(subject, Subject::Action(_)), name.as_str()), subject).is_none();
            if let (true, Subject::Behaviour(called)) = (is_new, subject) {
                pending.extend(uses(*called));
            }
        }
        found.into_iter().map(|((_, name), subject)| (subject, name)).collect()
    }
}

/// Beyond this many parts, what each encloses is not worth the time that it takes to find.
const MOST_ENCLOSING: usize = 500;

impl LabelledGraph {
    /// Of several edges between the same two parts, the last is kept.
    pub fn new(parts: Vec<Vertex>, edges: impl IntoIterator<Item = ((usize, usize), Label)>) -> Self {
        let (edges, arrows) = BTreeMap::from_iter(edges).into_iter().unzip();
        Self { graph: Digraph { nodes: parts.len(), edges }, parts, arrows }
    }

    pub fn of(project: &Project, behaviour: &Behaviour) -> Self {
        Self::knowing(&Vocabulary::new(project), &Enclosures::of(project), behaviour)
    }

    pub(super) fn knowing(vocabulary: &Vocabulary<'_>, enclosures: &Enclosures, behaviour: &Behaviour) -> Self {
        let mut drawing = Drawing { vocabulary, parts: Vec::new(), edges: BTreeMap::new() };
        let diagram = || Diagram::of(behaviour, None, Words::new(vocabulary));
        match &behaviour.graph {
            Graph::Tree(tree) => drawing.tree(tree),
            Graph::Machine(machine) => drawing.machine(machine),
            Graph::Drives(_) => drawing.cards(&diagram()),
            Graph::Table(table) => {
                drawing.cards(&diagram());
                drawing.cells(table);
            }
        }
        let Drawing { mut parts, edges, .. } = drawing;
        for part in parts.iter_mut().take(MOST_ENCLOSING) {
            let enclosed = enclosures.within(behaviour.id, Some(part.id));
            part.label.encloses = enclosed.into_iter().map(|(_, name)| folded(name)).collect();
        }
        let places: HashMap<Id, usize> = parts.iter().map(|part| part.id).zip(0..).collect();
        let edge = |((from, to), (sort, text)): ((Id, Id), (Sort, String))| {
            Some(((*places.get(&from)?, *places.get(&to)?), Label::new(sort, "", &text)))
        };
        Self::new(parts, edges.into_iter().filter_map(edge))
    }

    pub fn edges(&self) -> impl Iterator<Item = ((usize, usize), &Label)> {
        self.graph.edges.iter().copied().zip(&self.arrows)
    }

    /// The parts that pass, with the edges among them.
    pub fn only(&self, keep: impl Fn(&Vertex) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.parts.len()).filter(|&place| keep(&self.parts[place])).collect();
        let renumbered = |place: usize| kept.binary_search(&place).ok();
        let edges =
            self.edges().filter_map(|((from, to), it)| Some(((renumbered(from)?, renumbered(to)?), it.clone())));
        Self::new(kept.iter().map(|&place| self.parts[place].clone()).collect(), edges)
    }

    /// The same as a query: what it leaves blank matches anything, and a part with criteria is compared by those.
    pub fn sketched(mut self, part_criteria: &BTreeMap<Id, Criteria>) -> Self {
        for Vertex { id, name, label } in &mut self.parts {
            if is_stand_in(name) {
                label.name = Bag::default();
            }
            let criteria = part_criteria.get(id).filter(|criteria| !criteria.is_empty());
            (label.is_sketch, label.criteria) =
                (true, criteria.map(|criteria| Arc::new((criteria.folded(), Bag::of(&criteria.text)))));
        }
        self.arrows.iter_mut().for_each(|label| label.is_sketch = true);
        self
    }

    /// Lends the pairing of this shape, as the query, with a case's. With `shape_only`, all labels match.
    pub fn with_pairing<R>(
        &self,
        case: &Self,
        shape_only: bool,
        costs: Costs,
        then: impl FnOnce(Pairing<'_>) -> R,
    ) -> R {
        let alike = |own: &Label, other: &Label| if shape_only { 1.0 } else { own.similarity(other) };
        let nodes = |own: usize, other: usize| alike(&self.parts[own].label, &case.parts[other].label);
        let edges = |own: usize, other: usize| alike(&self.arrows[own], &case.arrows[other]);
        then(Pairing { query: &self.graph, case: &case.graph, nodes: &nodes, edges: &edges, costs })
    }

    pub fn compare(&self, case: &Self, measure: Measure, shape_only: bool, costs: Costs) -> Match {
        self.with_pairing(case, shape_only, costs, |pairing| pairing.best(measure, Effort::Thorough))
    }
}

/// Whether a state still has the name that it was given when it was drawn: "State" or "State 3".
pub(super) fn is_stand_in(name: &str) -> bool {
    let rest = name.strip_prefix(state_kind_name(StateKind::Plain));
    rest.is_some_and(|rest| rest.trim_start().chars().all(|letter| letter.is_ascii_digit()))
}

/// Whether nothing has been said of when a transition is taken.
pub(super) fn is_blank(transition: &Transition) -> bool {
    transition.trigger == Trigger::None && transition.when.is_blank() && transition.steps.is_empty()
}

/// Whether a node has been given a kind, and nothing else.
pub(super) fn is_unfilled(kind: &NodeKind) -> bool {
    use NodeKind::*;
    match kind {
        Condition(test) => test.is_blank(),
        Action(invocation) | Call(invocation) => invocation.name.is_empty(),
        Set { .. } | Send(_) | Wait { .. } | Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => {
            false
        }
        Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
    }
}

/// What sets a node apart from others of its kind, beyond what its title says.
fn settings_of(kind: &NodeKind, words: Words<'_, '_>) -> Vec<String> {
    use NodeKind::*;
    match kind {
        Goal { only_while, .. } => Vec::from_iter((!only_while.is_blank()).then(|| words::formula(only_while))),
        // Words that most groups share would make them all alike.
        Group { stop_early, order, resumes, .. } => {
            let all = [(*stop_early, "early"), (*order == GroupOrder::Shuffled, "shuffled"), (*resumes, "resumes")];
            all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_owned()).collect()
        }
        // Every newly drawn Priority falls through, so that says little of what a sketch is looking for.
        Priority { rows, .. } => words.kind_settings(&Priority { rows: rows.clone(), falls_through: false }),
        WeightedChoice { .. } | Cooldown { .. } | ForEach { .. } | Action(_) | Call(_) => words.kind_settings(kind),
        Not(_) | Repeat { .. } | TimeLimit { .. } | Condition(_) | Set { .. } | Send(_) | Wait { .. } => Vec::new(),
    }
}

struct Drawing<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    parts: Vec<Vertex>,
    /// All that joins two parts in one direction is one edge.
    edges: BTreeMap<(Id, Id), (Sort, String)>,
}

impl Drawing<'_, '_> {
    fn join(&mut self, from: Id, to: Id, sort: Sort, text: &str) {
        self.edges.entry((from, to)).or_insert((sort, String::new())).1.extend([" ", text]);
    }

    /// A part that runs a behaviour is described by it too. Its own descriptors come first.
    fn add(&mut self, id: Id, name: String, mut label: Label, (note, own): (&str, &Ratings), call: Option<&str>) {
        let called = call.and_then(|name| self.vocabulary.called(name));
        let mut ratings = called.map(|called| called.descriptors.clone()).unwrap_or_default();
        ratings.extend(own.clone());
        label.ratings = Rated::all(&ratings, &self.vocabulary.model().descriptors);
        label.about = Bag::of(&format!("{note} {}", called.map_or("", |called| &called.note)));
        self.parts.push(Vertex { id, name, label });
    }

    /// A table or a set of drives has the shape in which it is drawn.
    fn cards(&mut self, diagram: &Diagram) {
        for card in diagram.cards.iter().filter(|card| !card.shape.is_remark()) {
            let label = Label::new(Sort::Card, &card.name, &format!("{} {}", card.kind, card.details.lines.join(" ")));
            self.add(card.id, card.name.clone(), Label { card: card.kind, ..label }, ("", &Ratings::new()), None);
        }
        for link in &diagram.links {
            self.join(diagram.cards[link.from].id, diagram.cards[link.to].id, Sort::Card, &link.label.lines.join(" "));
        }
    }

    /// A grid shows by its places what other diagrams show by links.
    fn cells(&mut self, table: &Table) {
        for cell in &table.cells {
            for (from, to) in [(cell.intention, cell.id), (cell.level, cell.id), (cell.id, cell.goal)] {
                self.join(from, to, Sort::Card, "");
            }
        }
    }

    fn tree(&mut self, tree: &Tree) {
        let words = Words::new(self.vocabulary);
        for node in tree.document_order().iter().map(|id| &tree.nodes[id]) {
            let mut does = vec![kind_name(&node.kind).to_owned(), words.does(&node.kind)];
            does.extend(words.node_settings(node));
            does.extend(settings_of(&node.kind, words));
            let call = if let NodeKind::Call(call) = &node.kind { Some(&*call.name) } else { None };
            let label = Label::new(Sort::Node, &node.name, &does.join(" "));
            self.add(node.id, words.node(node), label, (&node.note, &Ratings::new()), call);
            for (slot, child) in node.kind.children() {
                let text = match slot {
                    Slot::Side(Side::Condition) => "when".into(),
                    Slot::Side(Side::Action) | Slot::Only => "do".into(),
                    Slot::Nth(n) => match node.kind.guard(n) {
                        Some(Guard::Row(row)) => format!("row{n} {}", words::formula(&row.when)),
                        Some(Guard::Weight(weight)) => format!("weight {}", words::formula(weight)),
                        None => format!("child place{n}"),
                    },
                };
                self.join(node.id, child, Sort::Wire, &text);
            }
        }
    }

    fn machine(&mut self, machine: &Machine) {
        let words = Words::new(self.vocabulary);
        for state in machine.document_order().iter().map(|id| &machine.states[id]) {
            let kind = (state.kind != StateKind::Plain).then(|| state_kind_name(state.kind).to_owned());
            let steps = state.entry.iter().chain(&state.exit).map(|step| words.step(step));
            let mut does = Vec::from_iter(state.body.iter().map(|body| words.body(body)).chain(steps).chain(kind));
            does.extend(words.state_settings(state));
            let call = match state.body.as_ref().map(|body| &body.work) {
                Some(Work::Call(call)) => Some(&*call.name),
                _ => None,
            };
            let label = Label::new(Sort::State, &state.name, &does.join(" "));
            self.add(state.id, state.name.clone(), label, (&state.note, &state.descriptors), call);
            state.children.iter().for_each(|&child| self.join(state.id, child, Sort::Nesting, ""));
            for transition in &state.transitions {
                let text = if is_blank(transition) { String::new() } else { words.transition(transition) };
                transition.targets.iter().for_each(|&target| self.join(state.id, target, Sort::Transition, &text));
            }
        }
    }
}
