//! How loading, checking and compiling grow with ten times the nodes.

use std::hint::black_box;
use std::time::Instant;

use ethogram_core::project::{Behaviour, Event, GameModel, GroupOp, Pace, Trigger, Type};
use ethogram_core::{Project, check, compile, file, layout};
use ethogram_tests::draw::*;

const SIZES: [usize; 2] = [2_000, 20_000];
/// Without optimisation, one round is enough to tell ten times from a hundred.
const ROUNDS: usize = if cfg!(debug_assertions) { 1 } else { 15 };

/// The game model grows with the behaviour: a sensor, an action and an event for every 20 nodes.
fn project_of(size: usize, behaviours: Vec<Behaviour>) -> Project {
    let model = GameModel {
        name: "Game".into(),
        sensors: (0..size / 20).map(|n| sensor(&format!("level{n}"), Type::Number)).collect(),
        actions: (0..size / 20).map(|n| offered(&format!("act{n}"), true, Vec::new())).collect(),
        events: (0..size / 20).map(|n| Event { name: format!("event{n}"), ..Event::default() }).collect(),
        ..GameModel::default()
    };
    let mut project = project(model, behaviours);
    project.behaviours.iter_mut().for_each(layout::tidy);
    project
}

/// Five nodes.
fn task(number: usize, size: usize) -> Branch {
    let kind = number % (size / 20);
    let test = condition(&format!("level{kind} > {number} and level0 < 70"));
    let acts = vec![action(&format!("act{kind}")).until(&format!("level{kind} < {number}")), action("act0")];
    goal(&format!("Goal {number}"), test, sequence(acts))
}

fn in_tens(mut branches: Vec<Branch>) -> Branch {
    while branches.len() > 1 {
        branches = branches.chunks(10).map(|ten| group(GroupOp::Or, Pace::InOrder, true, ten.to_vec())).collect();
    }
    branches.remove(0)
}

fn one_tree(size: usize) -> Project {
    project_of(size, vec![tree("Main", in_tens((0..size / 5).map(|number| task(number, size)).collect()))])
}

fn one_priority(size: usize) -> Project {
    let tests = Vec::from_iter((0..size).map(|row| format!("level{} > {}", row % 10, size - row)));
    project_of(size, vec![tree("Main", priority(tests.iter().map(|test| (&**test, action("act0"))).collect()))])
}

fn many_trees(size: usize) -> Project {
    let part = |number| tree(&format!("Part {number}"), in_tens((0..4).map(|n| task(4 * number + n, size)).collect()));
    let calls = (0..size / 20).map(|number| call(&format!("Part {number}"), &[]));
    project_of(size, [tree("Main", in_tens(calls.collect()))].into_iter().chain((0..size / 20).map(part)).collect())
}

fn one_machine(size: usize) -> Project {
    let leaf = |number: usize| {
        let (kind, next, far) = (number % (size / 20), (number + 1) % size, (number * 7 + 3) % size);
        state(&format!("s{number}"), Vec::new())
            .doing(&format!("act{kind}"))
            .to(&format!("s{next}"), Trigger::None, &format!("level{kind} > {number} and level{kind} < {}", number + 1))
            .to(&format!("s{far}"), on(&format!("event{kind}")), "")
    };
    let outer = |first: usize| state(&format!("g{first}"), (first..first + 50).map(leaf).collect());
    project_of(size, vec![machine("Main", (0..size).step_by(50).map(outer).collect())])
}

fn main() {
    type Shape = (&'static str, fn(usize) -> Project);
    type Work = (&'static str, fn(&Project, &str));
    let shapes: [Shape; 4] = [
        ("One tree", one_tree),
        ("One Priority", one_priority),
        ("Many called trees", many_trees),
        ("One machine", one_machine),
    ];
    let works: [Work; 3] = [
        ("Load", |_, text| drop(black_box(file::from_text(text).expect("it was just written")))),
        ("Check", |project, _| drop(black_box(check(project)))),
        ("Compile", |project, _| drop(black_box(compile(project, None).expect("it has no errors")))),
    ];
    println!("| Project | Work | 2,000 nodes | 20,000 nodes | Ratio |\n|---|---|--:|--:|--:|");
    for (shape, make) in shapes {
        let projects = SIZES.map(make).map(|project| (file::to_text(&project), project));
        for (work, run) in works {
            // The small one runs ten times a round, so that both are timed over like spans and meet like noise.
            let mut best = [f64::MAX; 2];
            for _ in 0..ROUNDS {
                for ((text, project), (best, repeats)) in projects.iter().zip(best.iter_mut().zip([10, 1])) {
                    let start = Instant::now();
                    (0..repeats).for_each(|_| run(project, text));
                    *best = best.min(start.elapsed().as_secs_f64() * 1000.0 / f64::from(repeats));
                }
            }
            println!("| {shape} | {work} | {:.1} ms | {:.1} ms | {:.1} |", best[0], best[1], best[1] / best[0]);
        }
    }
}
