//! Damaged input never panics a parser, or what is done with whatever it lets through.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ethogram_core::bench::{Bench, parse_script};
use ethogram_core::project::{Ids, ModelSource};
use ethogram_core::{Project, check, compile, expression, file, import, layout, refactor, references};
use ethogram_runtime::Program;
use ethogram_runtime::internal::Random;
use ethogram_tests::random;
use serde_json::{Value, json};

use crate::formats::fixture;

const SCRAPS: [&str; 24] = [
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "<",
    ">",
    "/>",
    "&",
    "`",
    "*",
    ",",
    ".",
    "\n",
    "é",
    "力",
    "-",
    "1e999",
    "99999999999999999999",
    "null",
    "\u{feff}",
];

fn below(random: &mut Random, bound: usize) -> usize {
    random.between(0, bound.max(1) as u64 - 1) as usize
}

/// Cuts, copies, overwrites or inserts a few stretches of bytes.
fn damage_bytes(random: &mut Random, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..1 + below(random, 3) {
        let (start, other) = (below(random, bytes.len()), below(random, bytes.len()));
        let end = (start + 1 + below(random, 12)).min(bytes.len());
        match below(random, 8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.splice(start..end, [random.bits() as u8])),
            2 | 3 => drop(bytes.drain(start..end)),
            4 | 5 => drop(bytes.splice(other..other, bytes[start..end].to_vec())),
            _ => drop(bytes.splice(start..start, SCRAPS[below(random, SCRAPS.len())].bytes())),
        }
    }
    bytes
}

/// Swaps in other values under the same key, or extreme ones, so that the result is JSON and often loads.
fn damage_values(random: &mut Random, text: &str) -> Option<Vec<u8>> {
    fn leaves<'a>(key: &'a str, value: &'a mut Value, found: &mut Vec<(&'a str, &'a mut Value)>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| leaves(key, item, found)),
            Value::Object(entries) => entries.iter_mut().for_each(|(key, item)| leaves(key, item, found)),
            _ => found.push((key, value)),
        }
    }
    let (mut json, mut found) = (serde_json::from_str::<Value>(text).ok()?, Vec::new());
    leaves("", &mut json, &mut found);
    for _ in 0..1 + below(random, 3) {
        let place = below(random, found.len());
        let mut alike =
            Vec::from_iter(found.iter().filter(|other| other.0 == found[place].0).map(|other| other.1.clone()));
        if found[place].1.is_number() {
            alike = vec![json!(0), json!(1), json!(3), json!(-1), json!(i32::MAX), json!(u32::MAX), json!(1e300)];
        }
        *found[place].1 = alike.swap_remove(below(random, alike.len()));
    }
    Some(json.to_string().into_bytes())
}

/// `read` says whether it accepted the text. Some must get through, or only the first check would be tried.
fn survives(originals: &[String], rounds: u64, read: impl Fn(&str) -> bool) {
    let rounds = rounds * std::env::var("ETHOGRAM_EFFORT").map_or(1, |times| times.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let (random, original) = (&mut Random::seeded(seed), &originals[seed as usize / 2 % originals.len()]);
        let bytes = (seed % 2 == 0).then(|| damage_values(random, original)).flatten();
        let Ok(text) = file::decode(bytes.unwrap_or_else(|| damage_bytes(random, original))) else { continue };
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&text)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} panicked on:\n{text}")));
    }
    assert!(accepted > rounds / 50 && accepted < rounds, "{accepted} of {rounds} were accepted");
}

fn run(program: &Program) {
    let mut bench = Bench::new(program);
    (0..5).for_each(|_| _ = bench.tick(20, &mut ()));
}

fn use_project(mut project: Project) {
    check(&project);
    compile(&project, None).iter().for_each(run);
    references::use_present_names(&mut project);
    project.behaviours.iter_mut().take(1).for_each(layout::tidy);
    if let Some((behaviour, part)) =
        project.behaviours.first().and_then(|first| Some((first.id, *first.layout.keys().next()?)))
    {
        let ids = &mut Ids::seeded(u64::MAX);
        _ = refactor::extract(&mut project, ids, behaviour, &[part])
            .and_then(|call| refactor::inline(&mut project, ids, behaviour, call));
    }
    assert!(file::from_text(&file::to_text(&project)) == Ok(project));
}

fn kept(name: &str) -> String {
    file::read_text(&fixture(name)).unwrap()
}

#[test]
fn projects() {
    let mut texts = Vec::from_iter((0..12).map(|seed| file::to_text(&random::mixed(seed))));
    texts.extend(ethogram_samples::ALL.iter().map(|sample| sample.text.to_owned()));
    survives(&texts, 200, |text| file::from_text(text).map(use_project).is_ok());
}

#[test]
fn game_models() {
    let project = random::mixed(3);
    let with_model = |model| {
        let mut project = project.clone();
        project.model = ModelSource::Own(model);
        check(&project)
    };
    survives(&[file::model_to_text(&random::model())], 200, |text| file::model_from_text(text).map(with_model).is_ok());
}

#[test]
fn expressions() {
    let texts = ["power < 30 and not sees(Calm)", "if `size of`(target) ≥ -1.5e3 then \"a\\\"b\" else noise.level % 2"];
    survives(&texts.map(String::from), 3000, |text| {
        expression::parse(text)
            .map(|expr| assert_eq!(expression::parse(&expr.to_string()).unwrap_or(expr.clone()), expr))
            .is_ok()
    });
}

#[test]
fn goal_trees() {
    survives(&[kept("forager.gobt")], 1000, |text| import::from_gobt(text).map(use_project).is_ok());
}

#[test]
fn statecharts() {
    survives(&[kept("door.scxml")], 1000, |text| import::from_scxml(text).map(use_project).is_ok());
}

#[test]
fn exported_behaviours() {
    let texts =
        Vec::from_iter((0..12).map(|seed| ethogram_codegen::to_json(&compile(&random::mixed(seed), None).unwrap())));
    survives(&texts, 400, |text| Program::from_json(text).map(|program| run(&program)).is_ok());
}

#[test]
fn trace_inputs() {
    let program = compile(&file::load(&fixture("version-1/sentry.ethogram.json")).unwrap(), None).unwrap();
    let whole = kept("sentry.jsonl");
    let texts = Vec::from_iter(whole.lines().map(String::from).chain([whole.clone()]));
    survives(&texts, 2000, |text| parse_script(text, &program).is_ok());
}
