//! Finds the best correspondence between two graphs, by branch and bound.
//!
//! All three measures are one problem: give each of the query's nodes a partner or none, so that the gains of the
//! single pairs, and of each two pairs together, add up to the most.

use std::cmp::Reverse;

use super::{Digraph, Effort, Measure, Pairing};

/// Gains are whole numbers, so that taking a step back restores them exactly.
type Gain = i64;
const UNIT: f64 = (1_u64 << 32) as f64;
/// More than rounding can lose, so that a correspondence that just reaches the floor is found.
const SLACK: Gain = 1 << 12;

/// Beyond these there are no tables and no search, and nodes are paired in one pass.
const MOST_DEPTH: usize = 400;
const MOST_CELLS: usize = 250_000;
/// How far that pass looks ahead in the case for a like node.
const WINDOW: usize = 32;

type Partners = Vec<Option<usize>>;

fn gain(value: f64) -> Gain {
    (value * UNIT).round() as Gain
}

/// If nothing reaches `floor`, it returns some worse correspondence.
pub(super) fn solve(pairing: &Pairing<'_>, measure: Measure, effort: Effort, floor: f64) -> Partners {
    let (query, case) = (pairing.query, pairing.case);
    let cells = (query.nodes * case.nodes).max(query.edges.len() * case.edges.len());
    if query.nodes > MOST_DEPTH || cells > MOST_CELLS {
        return in_one_pass(pairing);
    }
    let mut search = BranchAndBound::new(pairing, measure);
    search.best_gain = gain_for(pairing, measure, floor).saturating_sub(SLACK).max(0);
    if pairing.is_small() {
        search.extend(0, 0, usize::MAX);
        return search.best;
    }
    // Two versions of one behaviour keep their order, which no search by gains alone may find in time.
    let in_order = in_one_pass(pairing);
    let reached = gain_for(pairing, measure, pairing.similarity(measure, &in_order));
    if reached > search.best_gain {
        (search.best, search.best_gain) = (in_order, reached);
    }
    // The likeliest correspondence first, then those that depart from it once, twice and so on.
    search.extend(0, 0, 0);
    search.work_left = if effort == Effort::Quick { 300_000 } else { 30_000_000 };
    for departures in 1..=query.nodes {
        if !std::mem::take(&mut search.was_cut) || search.work_left == 0 {
            break;
        }
        search.extend(0, 0, departures);
    }
    search.best
}

/// The total gain that gives this similarity.
fn gain_for(pairing: &Pairing<'_>, measure: Measure, similarity: f64) -> Gain {
    let nodes = (pairing.query.nodes + pairing.case.nodes) as f64;
    gain(match measure {
        Measure::Edit => pairing.costs.node * nodes - (1.0 / similarity - 1.0),
        _ => similarity * pairing.features(measure),
    })
}

/// Gives each node the most alike of the next few that are free.
fn in_one_pass(pairing: &Pairing<'_>) -> Partners {
    let mut free: Vec<usize> = (0..pairing.case.nodes).rev().collect();
    let partner = |own: usize| {
        let near =
            (free.len().saturating_sub(WINDOW)..free.len()).map(|place| (place, (pairing.nodes)(own, free[place])));
        let (place, similarity) = near.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let can_be_left = pairing.query.nodes - own > free.len();
        (similarity > 0.5 || !can_be_left).then(|| free.remove(place))
    };
    (0..pairing.query.nodes).map(partner).collect()
}

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy)]
struct Link {
    other: usize,
    outward: bool,
    edge: usize,
}

fn links(graph: &Digraph) -> Vec<Vec<Link>> {
    let mut links = vec![Vec::new(); graph.nodes];
    for (edge, &(from, to)) in graph.edges.iter().enumerate() {
        links[from].push(Link { other: to, outward: true, edge });
        links[to].push(Link { other: from, outward: false, edge });
    }
    links
}

/// Each node is the one with most edges to those before it, so that a bad choice shows early.
fn visiting_order(links: &[Vec<Link>]) -> Vec<usize> {
    let (mut left, mut ties, mut order) = (Vec::from_iter(0..links.len()), vec![0; links.len()], Vec::new());
    while let Some(place) = (0..left.len()).min_by_key(|&at| Reverse((ties[left[at]], links[left[at]].len()))) {
        let node = left.remove(place);
        links[node].iter().for_each(|link| ties[link.other] += 1);
        order.push(node);
    }
    order
}

/// A row is one of the query's nodes, by its place in `order`. A column is one of the case's.
struct BranchAndBound {
    order: Vec<usize>,
    columns: usize,
    /// Each row's edges to later rows.
    later: Vec<Vec<Link>>,
    degrees: Vec<usize>,
    case_links: Vec<Vec<Link>>,
    /// What each pair would add to the pairs that are chosen.
    gains: Vec<Gain>,
    /// The most that each pair could add together with later ones.
    hopes: Vec<Gain>,
    /// For each of the query's edges and each of the case's, the gain if they coincide.
    coinciding: Vec<Gain>,
    case_edges: usize,
    /// What any edge between two pairs costs, unless it coincides with another.
    edge_cost: Gain,
    split_cost: Gain,
    one_to_one: bool,
    uses: Vec<usize>,
    chosen: Partners,
    best: Partners,
    best_gain: Gain,
    /// For each column, the most that any row gains from it. It is only kept here to spare an allocation.
    column_most: Vec<Gain>,
    /// The candidates of all rows that are being tried, one row after another.
    candidates: Vec<(Gain, Option<usize>)>,
    /// In cells of the table.
    work_left: usize,
    /// Whether a branch was left out for departing too often.
    was_cut: bool,
}

impl BranchAndBound {
    fn new(pairing: &Pairing<'_>, measure: Measure) -> Self {
        let (query, case, costs) = (pairing.query, pairing.case, pairing.costs);
        let (is_edit, query_links, case_links) = (measure == Measure::Edit, links(query), links(case));
        let order = visiting_order(&query_links);
        let mut row_of = vec![0; query.nodes];
        order.iter().enumerate().for_each(|(row, &node)| row_of[node] = row);
        let later = |(row, &node): (usize, &usize)| {
            let by_row = query_links[node].iter().map(|link| Link { other: row_of[link.other], ..*link });
            by_row.filter(|link| link.other > row).collect()
        };
        let later: Vec<Vec<Link>> = order.iter().enumerate().map(later).collect();

        // An edit keeps a node or an edge in place of deleting one and adding one.
        let of_nodes = |alike| gain(if is_edit { 2.0 * costs.node - costs.of_node_change(alike) } else { alike });
        let of_edges = |alike| gain(if is_edit { 2.0 * costs.edge - costs.of_edge_change(alike) } else { alike });
        let (edge_cost, case_edges) = (if is_edit { gain(costs.edge) } else { 0 }, case.edges.len());
        let all_edges = (0..query.edges.len()).flat_map(|own| (0..case_edges).map(move |other| (own, other)));
        let coinciding: Vec<Gain> = all_edges.map(|(own, other)| of_edges((pairing.edges)(own, other))).collect();
        let (mut gains, mut hopes) = (Vec::new(), Vec::new());
        for (row, &node) in order.iter().enumerate() {
            for (column, links) in case_links.iter().enumerate() {
                let loops = match (query.edge(node, node), case.edge(column, column)) {
                    (Some(own), Some(other)) => coinciding[own * case_edges + other] - 2 * edge_cost,
                    (None, None) => 0,
                    _ => -edge_cost,
                };
                gains.push(of_nodes((pairing.nodes)(node, column)) + loops);
                let hope = |own: &Link| {
                    let alike = links.iter().filter(|other| other.outward == own.outward);
                    alike.map(|other| coinciding[own.edge * case_edges + other.edge]).max()
                };
                hopes.push(if is_edit { 0 } else { later[row].iter().filter_map(hope).sum() });
            }
        }
        Self {
            degrees: order.iter().map(|&node| query_links[node].len()).collect(),
            order,
            columns: case.nodes,
            later,
            case_links,
            gains,
            hopes,
            coinciding,
            case_edges,
            edge_cost,
            split_cost: if measure == Measure::Overlap { gain(1.0) } else { 0 },
            one_to_one: is_edit,
            uses: vec![0; case.nodes],
            chosen: vec![None; query.nodes],
            best: vec![None; query.nodes],
            best_gain: 0,
            column_most: vec![0; case.nodes],
            candidates: Vec::new(),
            work_left: usize::MAX,
            was_cut: false,
        }
    }

    fn is_free(&self, column: usize) -> bool {
        !self.one_to_one || self.uses[column] == 0
    }

    /// The most that the rows from `first` on can add, and the most that those after it can.
    fn bounds(&mut self, first: usize) -> (Gain, Gain) {
        let (mut all, mut rest) = (0, 0);
        self.column_most.fill(0);
        for row in (first..self.order.len()).rev() {
            let (start, mut most) = (row * self.columns, 0);
            for column in 0..self.columns {
                if self.is_free(column) {
                    let hoped = self.gains[start + column] + self.hopes[start + column];
                    most = most.max(hoped);
                    self.column_most[column] = self.column_most[column].max(hoped);
                }
            }
            (rest, all) = (all, all + most);
        }
        (if self.one_to_one { all.min(self.column_most.iter().sum()) } else { all }, rest)
    }

    /// Tries each partner for a row, and for each goes on to the next row.
    fn extend(&mut self, row: usize, so_far: Gain, departures: usize) {
        if so_far > self.best_gain {
            self.best_gain = so_far;
            self.best.clone_from(&self.chosen);
        }
        self.work_left = self.work_left.saturating_sub((self.order.len() - row) * self.columns);
        let (most, rest) = self.bounds(row);
        if row == self.order.len() || so_far + most <= self.best_gain {
            return;
        }
        let (first, start) = (self.candidates.len(), row * self.columns);
        let split = |search: &Self, column: usize| if search.uses[column] == 1 { search.split_cost } else { 0 };
        for column in 0..self.columns {
            if self.is_free(column) {
                let hoped = self.gains[start + column] + self.hopes[start + column] - split(self, column);
                self.candidates.push((hoped, Some(column)));
            }
        }
        self.candidates.push((0, None));
        let unlike = |column: usize| self.case_links[column].len().abs_diff(self.degrees[row]);
        self.candidates[first..].sort_by_key(|&(hoped, column)| (Reverse(hoped), column.map_or(usize::MAX, unlike)));
        for place in first..self.candidates.len() {
            let (hoped, column) = self.candidates[place];
            if so_far + most.min(hoped + rest) <= self.best_gain || self.work_left == 0 {
                break;
            }
            let Some(departures) = departures.checked_sub(usize::from(place > first)) else {
                self.was_cut = true;
                break;
            };
            let added = column.map_or(0, |column| self.gains[start + column] - split(self, column));
            column.into_iter().for_each(|column| self.pair(row, column, 1));
            self.extend(row + 1, so_far + added, departures);
            column.into_iter().for_each(|column| self.pair(row, column, -1));
        }
        self.candidates.truncate(first);
    }

    /// Chooses a pair, or with a sign of −1 takes it back, and brings the gains of later rows up to date.
    fn pair(&mut self, row: usize, column: usize, sign: Gain) {
        self.chosen[self.order[row]] = (sign > 0).then_some(column);
        self.uses[column] = self.uses[column].saturating_add_signed(sign as isize);
        let (columns, edge_cost, case_links) = (self.columns, sign * self.edge_cost, &self.case_links[column]);
        for own in &self.later[row] {
            let gains = &mut self.gains[own.other * columns..][..columns];
            gains.iter_mut().for_each(|gain| *gain -= edge_cost);
            for other in case_links.iter().filter(|other| other.outward == own.outward) {
                gains[other.other] += sign * self.coinciding[own.edge * self.case_edges + other.edge];
            }
        }
        for other in case_links.iter().filter(|_| edge_cost != 0) {
            (row + 1..self.order.len()).for_each(|later| self.gains[later * columns + other.other] -= edge_cost);
        }
    }
}
