//! How loading, checking and compiling grow with ten times the nodes.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use ethogram_core::project::{Behaviour, Event, GameModel, GroupOp, Pace, Trigger, Type};
use ethogram_core::{Project, check, compile, file, layout};
use ethogram_tests::draw::*;

const ONE_FILE: &str = "ETHOGRAM_TIME_ONE_FILE";
const SIZES: [usize; 2] = [2_000, 20_000];
/// Without optimisation, one round is enough to tell ten times from a hundred.
const ROUNDS: usize = if cfg!(debug_assertions) { 1 } else { 9 };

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

/// Loads, checks and compiles a file, and prints the milliseconds that each took.
fn time_once(path: &Path) {
    let (text, mut start) = (file::read_text(path).expect("it was just written"), Instant::now());
    let mut lap = || println!("{}", std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64() * 1000.0);
    let project = file::from_text(&text).expect("it was just written");
    lap();
    black_box(check(&project));
    lap();
    black_box(compile(&project, None).expect("it has no errors"));
    lap();
}

/// In a process of its own, as a command does. Repeats within one would find only the small project still cached.
fn times(path: &Path) -> Vec<f64> {
    let this = std::env::current_exe().expect("the benchmark is a file");
    let output = Command::new(this).env(ONE_FILE, path).output().expect("the benchmark can be started");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| line.parse().expect("it prints numbers")).collect()
}

/// For each size, the three times and their sum. The small one runs five times before the large one and five times
/// after, so that both are timed over like spans and meet like noise.
fn round([small, large]: &[PathBuf; 2]) -> [[f64; 4]; 2] {
    let mut means = [[0.0; 4]; 2];
    for turn in 0..=10 {
        let (path, means, share) = if turn == 5 { (large, &mut means[1], 1.0) } else { (small, &mut means[0], 0.1) };
        for (work, time) in times(path).into_iter().enumerate() {
            means[work] += time * share;
            means[3] += time * share;
        }
    }
    means
}

fn main() {
    if let Some(path) = std::env::var_os(ONE_FILE) {
        return time_once(Path::new(&path));
    }
    type Shape = (&'static str, fn(usize) -> Project);
    let shapes: [Shape; 4] = [
        ("One tree", one_tree),
        ("One Priority", one_priority),
        ("Many called trees", many_trees),
        ("One machine", one_machine),
    ];
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    println!("| Project | Load | Check | Compile | All three | Ratio |\n|---|--:|--:|--:|--:|--:|");
    for (shape, make) in shapes {
        let paths = SIZES.map(|size| {
            let path = folder.path().join(format!("{size}.ethogram.json"));
            file::save(&make(size), &path).expect("the folder can be written to");
            path
        });
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| round(&paths)));
        let median = |of: &dyn Fn(&[[f64; 4]; 2]) -> f64| {
            let mut all = Vec::from_iter(rounds.iter().map(of));
            all.sort_by(f64::total_cmp);
            all[ROUNDS / 2]
        };
        let [load, check, compile, ratio] =
            [0, 1, 2, 3].map(|work| median(&|[small, large]| large[work] / small[work]));
        let [small, large] = [0, 1].map(|size| median(&|round| round[size][3]));
        println!("| {shape} | {load:.1} | {check:.1} | {compile:.1} | {small:.0} ms → {large:.0} ms | {ratio:.1} |");
    }
}
