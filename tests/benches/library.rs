//! Which measure of shape finds a disturbed behaviour again, and how searching grows with the library:
//! `cargo bench -p ethogram-tests --bench library`.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use ethogram_core::library::{Criteria, LabelledGraph, Library, Measure, Query, Sketch};
use ethogram_runtime::internal::Random;
use ethogram_tests::library::{built_in, random_library, random_machine, ranked_first};

const ROUNDS: usize = 20;
const SIZES: [usize; 2] = [1000, 4000];
/// As many as the editor shows.
const RESULTS: usize = 30;
const QUERIES: usize = 10;

fn retrieval(library: &Library) {
    println!("Original ranked first, of {} queries for each of 1, 2 and 3 edits:", ROUNDS * library.cases.len());
    for shape_only in [false, true] {
        for (measure, name) in Measure::ALL {
            let rates = [1, 2, 3].map(|edits| 100.0 * ranked_first(library, measure, shape_only, edits, ROUNDS));
            let (labels, all) = (if shape_only { "shape only" } else { "labels" }, rates.iter().sum::<f64>() / 3.0);
            println!("  {name:<24}{labels:<11}{rates:>5.1?}%, in all {all:.1}%");
        }
    }
}

/// Each query's time is the least of three, in which the libraries take turns.
fn time(name: &str, queries: &[Query], libraries: &[Library; 2]) {
    let mut least = vec![[f64::MAX; 2]; queries.len()];
    for (query, least) in queries.iter().zip(&mut least) {
        for size in [0, 1, 0, 1, 0, 1] {
            let began = Instant::now();
            black_box(libraries[size].search(query, RESULTS, || true));
            least[size] = least[size].min(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    let [few, many] = [0, 1].map(|size| least.iter().map(|it| it[size]).sum::<f64>() / queries.len() as f64);
    let slowest = least.iter().map(|it| it[0]).fold(0.0, f64::max);
    println!("  {name:<36}{few:>8.2} ms, slowest {slowest:>8.2} ms; four times the cases cost {:.2} times", many / few);
}

fn main() {
    let source = built_in();
    retrieval(&source);
    let (libraries, random) = (SIZES.map(|cases| random_library(&source, cases)), &mut Random::seeded(11));
    println!("A query over {} cases (aims: 20 ms by text, 1000 ms by shape, at most 4 times):", SIZES[0]);
    let first_words = |text: &str| Criteria::of_text(&text.split(' ').take(6).collect::<Vec<_>>().join(" "));
    let by_text = source.cases.iter().map(|case| Query { criteria: first_words(case.description()), sketch: None });
    time("Text", &Vec::from_iter(by_text), &libraries);
    let drawn = std::iter::repeat_with(|| random_machine(&source, 8, random)).take(QUERIES);
    let shapes: Vec<LabelledGraph> =
        drawn.map(|it| LabelledGraph::of(&it, &it.behaviours[0]).sketched(&BTreeMap::new())).collect();
    for shape_only in [false, true] {
        for (measure, name) in Measure::ALL {
            let sketch = |shape: &LabelledGraph| Some(Sketch { measure, shape_only, ..Sketch::new(shape.clone()) });
            let queries =
                Vec::from_iter(shapes.iter().map(|shape| Query { sketch: sketch(shape), ..Query::default() }));
            time(&format!("{name}{}", if shape_only { ", shape only" } else { "" }), &queries, &libraries);
        }
    }
}
