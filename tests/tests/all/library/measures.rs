use ethogram_tests::library::{random_machine, ranked_first};

use super::*;

/// The paper's Figure 3. The query's nodes are A to D, and the case's are 1 and 2.
fn with_figure_3(test: impl FnOnce(Pairing<'_>)) {
    let query = Digraph::new(4, [(0, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3)]);
    let nodes = |own: usize, other: usize| [[0.5, 0.0], [1.0, 0.0], [0.5, 0.5], [0.0, 1.0]][own][other];
    let case = Digraph::new(2, [(0, 1), (1, 0)]);
    test(Pairing { query: &query, case: &case, nodes: &nodes, edges: &|_, _| 1.0, costs: Costs::default() });
}

/// The partners of A to D, with 0 for none.
fn to(partners: [usize; 4]) -> [Option<usize>; 4] {
    partners.map(|number| number.checked_sub(1))
}

#[test]
fn the_papers_three_edit_sequences_cost_what_it_says() {
    with_figure_3(|pairing| {
        assert_eq!([[0, 1, 0, 2], [0, 0, 1, 2], [2, 1, 0, 0]].map(|it| pairing.distance(&to(it))), [2.0, 3.5, 4.0]);
        let best = pairing.best(Measure::Edit, Effort::Quick);
        assert_eq!((best.distance, best.exact, &best.partners[..]), (Some(2.0), true, &to([0, 1, 0, 2])[..]));
        assert_near(best.similarity, 1.0 / 3.0);
    });
}

#[test]
fn the_papers_correspondences_have_its_values() {
    with_figure_3(|pairing| {
        assert_near(pairing.similarity(Measure::Overlap, &to([1, 1, 2, 2])), 0.5);
        assert_near(pairing.similarity(Measure::Overlap, &to([1, 0, 1, 2])), 0.2);
        // The paper prints 0.8, but its own terms add up to 7 of 10.
        assert_near(pairing.similarity(Measure::Weighted, &to([1, 1, 2, 2])), 0.7);
        assert_near(pairing.similarity(Measure::Weighted, &to([1, 2, 1, 2])), 0.6);
    });
}

/// Straight from the definitions, and with none of the product's code. There is no edit for a shared partner.
fn by_definition(
    pairing: &Pairing<'_>,
    (n, m): (usize, usize),
    measure: Measure,
    map: &[Option<usize>],
) -> Option<f64> {
    let (own, others, costs) = (pairing.query.edges(), pairing.case.edges(), pairing.costs);
    let pairs = || (0..n).filter_map(|node| Some((node, map[node]?)));
    let splits = (0..m).filter(|&other| pairs().filter(|pair| pair.1 == other).count() > 1).count() as f64;
    let (mut shared, mut distance) = (0.0, costs.node * (n as f64 + m as f64 - 2.0 * pairs().count() as f64));
    for (a, x) in pairs() {
        shared += (pairing.nodes)(a, x);
        distance += costs.relabel_node * (1.0 - (pairing.nodes)(a, x));
        for (b, y) in pairs() {
            match (own.iter().position(|&it| it == (a, b)), others.iter().position(|&it| it == (x, y))) {
                (Some(e), Some(f)) => {
                    shared += (pairing.edges)(e, f);
                    distance += costs.relabel_edge * (1.0 - (pairing.edges)(e, f));
                }
                (None, None) => {}
                _ => distance += costs.edge,
            }
        }
    }
    match measure {
        Measure::Edit => (splits == 0.0).then_some(1.0 / (1.0 + distance)),
        Measure::Overlap => Some((shared - splits) / (n.max(m) + own.len().max(others.len())) as f64),
        Measure::Weighted => Some(shared / (n + own.len()) as f64),
    }
}

fn random_graph(random: &mut Random, nodes: usize) -> Digraph {
    let density = random.fraction() * 0.7;
    let all = (0..nodes).flat_map(|from| (0..nodes).map(move |to| (from, to)));
    Digraph::new(nodes, all.filter(|(from, to)| random.fraction() < if from == to { 0.15 } else { density }))
}

#[test]
fn each_measure_equals_brute_force_on_random_small_graphs() {
    let random = &mut Random::seeded(3);
    for round in 0..240 {
        let (n, m) = [(8, 2), (3, 8), (6, 4)].get(round).copied().unwrap_or((1 + below(random, 4), below(random, 6)));
        let (query, case) = (random_graph(random, n), random_graph(random, m));
        let alike: Vec<f64> = (0..4096).map(|_| if round % 3 == 0 { 1.0 } else { random.fraction() }).collect();
        let mut cost = || if round % 2 == 0 { 1.0 } else { 0.75 + random.fraction() * 0.75 };
        let costs = Costs { node: cost(), edge: cost(), relabel_node: cost(), relabel_edge: cost() };
        let (nodes, edges) = (|a: usize, b: usize| alike[4095 - a * 8 - b], |a: usize, b: usize| alike[a * 64 + b]);
        let pairing = Pairing { query: &query, case: &case, nodes: &nodes, edges: &edges, costs };
        for (measure, name) in Measure::ALL {
            let map =
                |code: usize| Vec::from_iter((0..n as u32).map(|it| (code / (m + 1).pow(it) % (m + 1)).checked_sub(1)));
            let values =
                (0..(m + 1).pow(n as u32)).filter_map(|code| by_definition(&pairing, (n, m), measure, &map(code)));
            let (expected, best) = (values.fold(0.0, f64::max), pairing.best(measure, Effort::Quick));
            assert!(
                best.exact && (best.similarity - expected).abs() < 1e-6,
                "{name}, round {round}: {best:?}, not {expected}"
            );
            assert_near(by_definition(&pairing, (n, m), measure, &best.partners).unwrap(), expected);
            assert!(pairing.best_above(measure, Effort::Quick, expected - 1e-6).is_some(), "{name}, round {round}");
            assert_eq!(pairing.best_above(measure, Effort::Quick, expected + 1e-6), None);
        }
    }
}

fn shape(project: &Project) -> LabelledGraph {
    LabelledGraph::of(project, project.main_behaviour().unwrap())
}

#[test]
fn eight_nodes_are_exact_and_more_are_bounded_and_marked() {
    let random = &mut Random::seeded(5);
    for states in [8, 9, 30, 450] {
        let [a, b] = [(); 2].map(|()| shape(&random_machine(&BUILT_IN, states, random)));
        for (measure, _) in Measure::ALL {
            let quick = |case: &LabelledGraph| {
                a.with_pairing(case, false, Costs::default(), |it| it.best(measure, Effort::Quick))
            };
            let (same, other) = (quick(&a), quick(&b));
            assert_near(same.similarity, 1.0);
            assert!((0.0..1.0).contains(&other.similarity) && other.exact == (states == 8), "{other:?}");
        }
    }
}

#[test]
fn the_edit_distance_is_the_same_either_way_round() {
    let small: Vec<&LabelledGraph> =
        BUILT_IN.cases.iter().map(|it| &it.shape).filter(|it| it.parts.len() <= 6).collect();
    for pair in small.windows(2) {
        let distance = |a: &LabelledGraph, b: &LabelledGraph| {
            a.compare(b, Measure::Edit, false, Costs::default()).distance.unwrap()
        };
        assert_near(distance(pair[0], pair[1]), distance(pair[1], pair[0]));
    }
}

#[test]
fn the_default_measure_ranks_a_disturbed_case_first_nine_times_in_ten() {
    for edits in 1..=3 {
        let rate = ranked_first(&BUILT_IN, Measure::default(), false, edits, 3);
        assert!(rate >= 0.9, "{rate} after {edits} edits");
    }
}
