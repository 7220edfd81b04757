//! A behaviour as a labelled, directed graph.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::label::Sort;
use super::text::{Bag, folded};
use super::wish::Rated;
use super::{Costs, Digraph, Effort, Label, Match, Measure, Pairing, Wish};
use crate::compile::Vocabulary;
use crate::layout::{Diagram, state_kind_name};
use crate::names::{self, Subject};
use crate::project::*;
use crate::words::{self, Words, kind_name};

/// A node of a shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub id: Id,
    /// What the designer calls it.
    pub name: String,
    pub label: Label,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub parts: Vec<Part>,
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
        names::each_reference(&bare, |reference| {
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

impl Shape {
    /// Of several edges between the same two parts, the last is kept.
    pub fn new(parts: Vec<Part>, edges: impl IntoIterator<Item = ((usize, usize), Label)>) -> Self {
        let (edges, arrows) = BTreeMap::from_iter(edges).into_iter().unzip();
        Self { graph: Digraph { nodes: parts.len(), edges }, parts, arrows }
    }

    pub fn of(project: &Project, behaviour: &Behaviour) -> Self {
        Self::knowing(&Vocabulary::new(project), &Enclosures::of(project), behaviour)
    }

    pub(super) fn knowing(vocabulary: &Vocabulary<'_>, enclosures: &Enclosures, behaviour: &Behaviour) -> Self {
        let mut drawing = Drawing { vocabulary, parts: Vec::new(), edges: BTreeMap::new() };
        match (behaviour.tree(), behaviour.machine()) {
            (Some(tree), _) => drawing.tree(tree),
            (_, Some(machine)) => drawing.machine(machine),
            _ => drawing.cards(&Diagram::of(behaviour, None, Words::new(vocabulary))),
        }
        for cell in behaviour.table().into_iter().flat_map(|table| &table.cells) {
            // A grid shows by its places what other diagrams show by links.
            for (from, to) in [(cell.intention, cell.id), (cell.level, cell.id), (cell.id, cell.goal)] {
                drawing.join(from, to, Sort::Card, "");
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
    pub fn only(&self, keep: impl Fn(&Part) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.parts.len()).filter(|&place| keep(&self.parts[place])).collect();
        let renumbered = |place: usize| kept.binary_search(&place).ok();
        let edges =
            self.edges().filter_map(|((from, to), it)| Some(((renumbered(from)?, renumbered(to)?), it.clone())));
        Self::new(kept.iter().map(|&place| self.parts[place].clone()).collect(), edges)
    }

    /// The same as a query: what it leaves blank matches anything, and a part with a wish is compared by that.
    pub fn sketched(mut self, wishes: &BTreeMap<Id, Wish>) -> Self {
        for Part { id, name, label } in &mut self.parts {
            if is_stand_in(name) {
                label.name = Bag::default();
            }
            let wish = wishes.get(id).filter(|wish| !wish.is_empty());
            (label.is_sketch, label.wish) = (true, wish.map(|wish| Arc::new((wish.folded(), Bag::of(&wish.text)))));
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
    match kind {
        NodeKind::Condition(test) => test.is_blank(),
        NodeKind::Action(invocation) | NodeKind::Call(invocation) => invocation.name.is_empty(),
        _ => false,
    }
}

struct Drawing<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    parts: Vec<Part>,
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
        self.parts.push(Part { id, name, label });
    }

    /// Any other kind of behaviour has the shape in which it is drawn.
    fn cards(&mut self, diagram: &Diagram) {
        for card in diagram.cards.iter().filter(|card| !card.shape.is_remark()) {
            let label = Label::new(Sort::Card, &card.name, &format!("{} {}", card.kind, card.details.lines.join(" ")));
            self.add(card.id, card.name.clone(), Label { card: card.kind, ..label }, ("", &Ratings::new()), None);
        }
        for link in &diagram.links {
            self.join(diagram.cards[link.from].id, diagram.cards[link.to].id, Sort::Card, &link.label.lines.join(" "));
        }
    }

    fn tree(&mut self, tree: &Tree) {
        let words = Words::new(self.vocabulary);
        for node in tree.document_order().iter().map(|id| &tree.nodes[id]) {
            let mut does = vec![kind_name(&node.kind).to_owned(), words.does(&node.kind)];
            does.extend(node.continuous.as_ref().map(|continuous| words.until(continuous)));
            match &node.kind {
                NodeKind::Goal { only_while, .. } if !only_while.is_blank() => does.push(words::formula(only_while)),
                NodeKind::Group { stop_early: true, .. } => does.push("early".into()),
                _ => {}
            }
            let call = if let NodeKind::Call(call) = &node.kind { Some(&*call.name) } else { None };
            let label = Label::new(Sort::Node, &node.name, &does.join(" "));
            self.add(node.id, words.node(node), label, (&node.note, &Ratings::new()), call);
            for (slot, child) in node.kind.children() {
                let text = match (slot, &node.kind) {
                    (Slot::Side(Side::Condition), _) => "when".into(),
                    (Slot::Side(Side::Action) | Slot::Only, _) => "do".into(),
                    (Slot::Nth(n), NodeKind::Priority(rows)) => format!("row{n} {}", words::formula(&rows[n].when)),
                    (Slot::Nth(n), NodeKind::WeightedChoice(all)) => {
                        format!("weight {}", words::formula(&all[n].weight))
                    }
                    (Slot::Nth(n), _) => format!("child place{n}"),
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
            let does: Vec<String> = state.body.iter().map(|body| words.body(body)).chain(steps).chain(kind).collect();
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
