//! The frozen saves, which hold positions and no ids. `version_1.rs` has them carry on in an unchanged project.

use ethogram_codegen::compiled::Build;
use ethogram_codegen::target::Target;
use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::project::*;
use ethogram_core::references::Subject;
use ethogram_core::{Project, compile, edit, file, names};
use ethogram_runtime::internal::keys::{Aspect, Key};
use ethogram_runtime::internal::{Engine, Random, key_of, word_at};
use ethogram_runtime::{Agent, Cast, Coordinator, Loss, Program, RestoreError};
use ethogram_tests::draw::{id, variable};

use crate::formats::fixture;

/// Each folder, its behaviour, its `deeds` when it was saved, and its first call when it begins.
const KINDS: [(&str, &str, i32, &str); 4] = [
    ("tree", "Round", 1, "start walk(1.5)"),
    ("machine", "Sentry", 2, "start walk(1.5)"),
    ("table", "Squad", 1, "start walk(1.5)"),
    ("drives", "Needs", 2, "start inspect(4)"),
];

fn castle() -> Project {
    file::load(&fixture("version-1/castle.ethogram.json")).unwrap()
}

/// A Cooldown around the walk, a renamed variable and a new one.
fn patched_castle() -> Project {
    let mut project = castle();
    let cooldown = NodeKind::Cooldown { seconds: "60".into(), after_success: false, child: None };
    edit::wrap(&mut project.behaviours[0], &mut Ids::seeded(1), &[id("walk")], cooldown).unwrap();
    names::rename(&mut project, &Subject::Variable { behaviour: None, name: "deeds".into() }, "feats").unwrap();
    project.variables.push(Variable { initial: "7".into(), ..variable("luck", Type::Whole) });
    project
}

fn frozen(folder: &str, ending: &str) -> [Vec<u8>; 2] {
    ["json", "rust"].map(|export| std::fs::read(fixture(&format!("version-1/{folder}/{export}.{ending}"))).unwrap())
}

fn restored(program: &Program, bytes: &[u8]) -> (Agent, Vec<String>) {
    let mut report = Vec::new();
    let agent = Agent::restore_reporting(program, bytes, &mut |loss| report.push(loss.to_string())).unwrap();
    (agent, report)
}

fn stir(hash: u64, word: u64) -> u64 {
    Random::seeded(hash ^ word).bits()
}

/// The first word of one of the main behaviour's entries.
fn entry(bytes: &[u8], key: u64) -> Option<u64> {
    word_at(bytes.chunks(24).find(|entry| word_at(entry, 0) == Some(stir(0, key)))?, 1)
}

fn first_calls(program: &Program, engine: &mut impl Engine<Error: std::fmt::Debug>) -> Vec<String> {
    let inputs = parse_script(&file::read_text(&fixture("version-1/castle.jsonl")).unwrap(), program).unwrap();
    Tracer::new(program).tick(engine, &inputs[0]).unwrap().calls
}

#[test]
fn while_the_structure_is_unchanged_nothing_is_lost_and_a_new_save_survives_a_patch() {
    for (folder, behaviour, ..) in KINDS {
        for bytes in frozen(folder, "agent") {
            let (agent, report) = restored(&compile(&castle(), Some(behaviour)).unwrap(), &bytes);
            assert_eq!(report, [""; 0]);
            assert_eq!(agent.running_actions().count(), 1, "{folder}");

            let mut project = castle();
            project.variables.push(variable("luck", Type::Whole));
            let (patched, report) = restored(&compile(&project, Some(behaviour)).unwrap(), &agent.save());
            assert_eq!(report, [""; 0]);
            assert!(patched.running_actions().eq(agent.running_actions()), "{folder}");
        }
    }
}

#[test]
fn after_a_patch_they_keep_their_variables_and_clock_and_begin_afresh_in_both_engines() {
    let programs = KINDS.map(|(_, behaviour, ..)| compile(&patched_castle(), Some(behaviour)).unwrap());
    let build = Build::new(&programs).unwrap();
    for (number, (folder, _, deeds, first_call)) in KINDS.into_iter().enumerate() {
        let program = &programs[number];
        for bytes in frozen(folder, "agent") {
            let (mut agent, report) = restored(program, &bytes);
            assert_eq!(report, [Loss::Progress.to_string()]);
            let mut compiled = build.agent(number, 0).unwrap();
            assert!(compiled.restore(&bytes).unwrap());
            for saved in [agent.save(), compiled.save().unwrap()] {
                let again = Agent::restore(program, &saved).unwrap();
                assert_eq!([again.variable("feats"), again.variable("luck")], [Some(deeds.into()), Some(7.into())]);
                assert_eq!(entry(&saved, key_of("now")).unwrap(), entry(&bytes, key_of("now")).unwrap());
                assert_eq!(again.running_actions().count(), 0);
            }
            assert_eq!(first_calls(program, &mut agent), [first_call], "{folder}");
            assert_eq!(first_calls(program, &mut compiled), [first_call], "{folder}");
        }
    }
}

/// No frozen save has a cooldown that counts, so one is given the entry that version 1 wrote for such.
#[test]
fn after_a_patch_a_cooldown_counts_on_and_a_variable_that_was_zero_stays_so() {
    let mut project = patched_castle();
    project.variables[0].initial = "5".into();
    let nodes = &project.behaviours[0].tree().unwrap().nodes;
    let cooldown = nodes.values().find(|node| matches!(node.kind, NodeKind::Cooldown { .. })).unwrap().id;
    let ready = key_of(&format!("{} ready", cooldown.as_str()));
    assert_eq!(ready, Key::Part(cooldown.as_str(), Aspect::Ready).hashed());

    let [bytes, _] = frozen("tree", "agent");
    let mut words = Vec::from_iter((0..bytes.len() / 8 - 3).filter_map(|place| word_at(&bytes, place)));
    let deeds = words.iter().position(|&word| word == stir(0, key_of("agent variable deeds"))).unwrap();
    words[deeds..deeds + 3].copy_from_slice(&[stir(0, ready), 60_000, 0]);
    words.extend([words.iter().copied().fold(0, stir), 0, 0]);

    let program = compile(&project, Some("Round")).unwrap();
    let (mut agent, _) = restored(&program, &Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes)));
    assert_eq!(agent.variable("feats"), Some(0.into()));
    assert_eq!(first_calls(&program, &mut agent), [""; 0]);
}

#[test]
fn each_is_known_for_its_own_behaviours_before_and_after_a_patch() {
    for project in [castle(), patched_castle()] {
        let cast = Cast::from_json(&Target::named("json").unwrap().make_all(&project, false).unwrap()).unwrap();
        for (folder, behaviour, ..) in KINDS {
            for bytes in frozen(folder, "agent") {
                assert_eq!(cast.restore(&bytes).unwrap().program().name(), behaviour);
                for other in cast.programs().iter().filter(|program| program.name() != behaviour) {
                    assert_eq!(Agent::restore(other, &bytes).err(), Some(RestoreError::Changed), "{folder}");
                }
            }
        }
    }
}

#[test]
fn a_team_keeps_its_experience_after_a_patch_and_is_no_agent() {
    let mut project = patched_castle();
    let Graph::Table(table) = &mut project.behaviours[2].graph else { panic!("“Squad” is a table") };
    table.intentions[1].name = "All quiet!".into();
    table.goals.reverse();
    let program = compile(&project, Some("Squad")).unwrap();
    for bytes in frozen("table", "team") {
        let team = Coordinator::restore(&program, &bytes).unwrap();
        let records = team.experience().map(|(intention, reward, goals)| (intention, reward, Vec::from_iter(goals)));
        assert_eq!(Vec::from_iter(records), [("All quiet!", 80.0, vec![Some("Round")])]);
        assert_eq!(Agent::restore(&program, &bytes).err(), Some(RestoreError::Changed));
        assert_eq!(Agent::restore(&program, &team.save()).err(), Some(RestoreError::Changed));
    }
}
