//! The paper's three measures of how alike two labelled graphs are, in their adapted forms (section 4.2).

use std::collections::HashSet;

use super::solver;

/// Up to this many nodes in each graph, the best correspondence is always found.
pub const EXACT_NODES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// Bunke and Messmer's edit distance `d`, as the similarity `1 / (1 + d)`.
    Edit,
    /// Champin and Solnon's shared features, less one for each node that is split. It is the default
    /// because it most often finds a disturbed behaviour again (`docs/measurements.md`).
    #[default]
    Overlap,
    /// Wang and Ishii's share of the query that is found in the case.
    Weighted,
}

impl Measure {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Edit, "Edit distance"), (Self::Overlap, "Overlap"), (Self::Weighted, "Weighted correspondence")];
}

/// What each edit costs. Adding costs what deleting does, so that the distance is the same either way round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Costs {
    /// A node brings or takes its edges at no extra cost.
    pub node: f64,
    pub edge: f64,
    /// For labels that are not at all alike. It counts as at most a deletion and an addition.
    pub relabel_node: f64,
    pub relabel_edge: f64,
}

impl Default for Costs {
    fn default() -> Self {
        Self { node: 1.0, edge: 1.0, relabel_node: 1.0, relabel_edge: 1.0 }
    }
}

impl Costs {
    pub const GREATEST: f64 = 100.0;

    pub(super) fn of_node_change(&self, similarity: f64) -> f64 {
        self.relabel_node.min(2.0 * self.node) * (1.0 - similarity)
    }

    pub(super) fn of_edge_change(&self, similarity: f64) -> f64 {
        self.relabel_edge.min(2.0 * self.edge) * (1.0 - similarity)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Digraph {
    pub(super) nodes: usize,
    /// In order, and each once.
    pub(super) edges: Vec<(usize, usize)>,
}

impl Digraph {
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().filter(|&(from, to)| from.max(to) < nodes).collect();
        edges.sort_unstable();
        edges.dedup();
        Self { nodes, edges }
    }

    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    pub(super) fn edge(&self, from: usize, to: usize) -> Option<usize> {
        self.edges.binary_search(&(from, to)).ok()
    }
}

/// How long to go on with graphs that are too large to be compared exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For each of many cases.
    Quick,
    Thorough,
}

/// The best correspondence that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub similarity: f64,
    /// Only the edit measure has one.
    pub distance: Option<f64>,
    /// Otherwise a better correspondence may exist.
    pub exact: bool,
    /// For each of the query's nodes, the case's node that it stands for.
    pub partners: Vec<Option<usize>>,
}

/// Two graphs, and how alike each of the query's labels is to each of the case's.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub query: &'a Digraph,
    pub case: &'a Digraph,
    pub nodes: &'a dyn Fn(usize, usize) -> f64,
    /// By the edges' places in their graphs.
    pub edges: &'a dyn Fn(usize, usize) -> f64,
    pub costs: Costs,
}

impl Pairing<'_> {
    /// For each of the query's edges between nodes that have partners, how alike the partners' edge is, if they have one.
    fn edge_similarities<'s>(&'s self, partners: &'s [Option<usize>]) -> impl Iterator<Item = Option<f64>> + 's {
        self.query.edges.iter().enumerate().filter_map(|(own, &(from, to))| {
            Some(self.case.edge(partners[from]?, partners[to]?).map(|other| (self.edges)(own, other)))
        })
    }

    fn node_similarities<'s>(&'s self, partners: &'s [Option<usize>]) -> impl Iterator<Item = f64> + 's {
        partners.iter().enumerate().filter_map(|(own, other)| Some((self.nodes)(own, (*other)?)))
    }

    /// The cost of the edits that a correspondence implies. No two nodes may share a partner.
    pub fn distance(&self, partners: &[Option<usize>]) -> f64 {
        let (costs, kept) = (self.costs, partners.iter().flatten().copied().collect::<HashSet<usize>>());
        let mut distance = costs.node * (self.query.nodes + self.case.nodes - 2 * kept.len()) as f64;
        distance += self.node_similarities(partners).map(|similarity| costs.of_node_change(similarity)).sum::<f64>();
        let mut to_add = self.case.edges.iter().filter(|(from, to)| kept.contains(from) && kept.contains(to)).count();
        for similarity in self.edge_similarities(partners) {
            distance += similarity.map_or(costs.edge, |similarity| costs.of_edge_change(similarity));
            to_add -= usize::from(similarity.is_some());
        }
        distance + costs.edge * to_add as f64
    }

    /// What shared nodes and edges are counted against.
    pub(super) fn features(&self, measure: Measure) -> f64 {
        let (query, case) = (self.query, self.case);
        match measure {
            Measure::Weighted if query.nodes > 0 => (query.nodes + query.edges.len()) as f64,
            _ => (query.nodes.max(case.nodes) + query.edges.len().max(case.edges.len())) as f64,
        }
    }

    /// The value of one correspondence.
    pub fn similarity(&self, measure: Measure, partners: &[Option<usize>]) -> f64 {
        if measure == Measure::Edit {
            return 1.0 / (1.0 + self.distance(partners));
        }
        let shared: f64 = self.node_similarities(partners).chain(self.edge_similarities(partners).flatten()).sum();
        let mut seen = HashSet::new();
        let split: HashSet<_> = partners.iter().flatten().filter(|&&partner| !seen.insert(partner)).collect();
        let splits = if measure == Measure::Overlap { split.len() as f64 } else { 0.0 };
        match self.features(measure) {
            0.0 => 1.0,
            // Adding zero turns the −0 of an empty sum into 0.
            features => (shared - splits) / features + 0.0,
        }
    }

    pub fn best(&self, measure: Measure, effort: Effort) -> Match {
        self.matched(measure, solver::solve(self, measure, effort, 0.0))
    }

    /// Like [`Self::best`], but much quicker to give up on a case whose similarity is below `floor`.
    pub fn best_above(&self, measure: Measure, effort: Effort, floor: f64) -> Option<Match> {
        let best = self.matched(measure, solver::solve(self, measure, effort, floor));
        (best.similarity >= floor).then_some(best)
    }

    fn matched(&self, measure: Measure, partners: Vec<Option<usize>>) -> Match {
        Match {
            similarity: self.similarity(measure, &partners),
            distance: (measure == Measure::Edit).then(|| self.distance(&partners)),
            exact: self.is_small(),
            partners,
        }
    }

    pub(super) fn is_small(&self) -> bool {
        self.query.nodes.max(self.case.nodes) <= EXACT_NODES
    }
}
