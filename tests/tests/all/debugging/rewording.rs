//! The words on screen are no data: the runs of version 1 mean the same however they are reworded.

use std::io::{Read, Write};

use ethogram_core::arena::{FailedAction, Message, Reason};
use ethogram_core::recording::drives::Arbitration;
use ethogram_core::recording::{Journal, Step};
use ethogram_core::testing::coverable;
use ethogram_core::why::{self, Answer, Cause};
use ethogram_core::{compile, file};
use ethogram_runtime::Thing;
use ethogram_tests::random;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use super::*;
use crate::formats::fixture;

const KINDS: [&str; 4] = ["tree", "machine", "table", "drives"];

fn frozen(kind: &str, name: &str) -> Vec<u8> {
    std::fs::read(fixture("version-1").join(kind).join(name)).unwrap()
}

fn frozen_runs() -> impl Iterator<Item = (String, Vec<u8>)> {
    let run = |kind, venue| (format!("{kind}/{venue}"), frozen(kind, &format!("{venue}.ethogram-run")));
    KINDS.into_iter().flat_map(move |kind| ["bench", "arena"].map(|venue| run(kind, venue)))
}

/// Those that no corrected rule has changed, so that they can be compared with a run of today.
fn unchanged_runs() -> Vec<(String, Vec<u8>)> {
    let is_unchanged = |bytes: &[u8]| Recording::from_bytes(bytes).unwrap().rerun().unwrap().ghost().is_none();
    let runs = Vec::from_iter(frozen_runs().filter(|(_, bytes)| is_unchanged(bytes)));
    assert!(runs.len() >= 4 && runs.iter().any(|(name, _)| name.ends_with("arena")), "too few are left to compare");
    runs
}

fn unpacked(bytes: &[u8]) -> Json {
    let mut text = String::new();
    GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn opened(run: &Json) -> Recording {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(run.to_string().as_bytes()).unwrap();
    Recording::from_bytes(&packer.finish().unwrap()).unwrap()
}

fn each(list: &mut Json) -> impl Iterator<Item = &mut Json> {
    list.as_array_mut().into_iter().flatten()
}

/// Nothing of the old text is left to be matched, and texts that were alike no longer are.
fn reword(text: &mut Json, count: &mut usize) {
    *count += 1;
    *text = format!("Wording {count}").into();
}

/// Rewords all that a run of version 1 shows: its notes, its cast, and the names that the compiler gave to its parts.
fn reworded(mut run: Json) -> Json {
    let count = &mut 0;
    each(&mut run["cast"]).for_each(|member| reword(&mut member[1], count));
    for chapter in each(&mut run["chapters"]) {
        each(&mut chapter["notes"]).for_each(|note| reword(&mut note[3], count));
    }
    for export in each(&mut run["programs"]) {
        let mut program: Json = serde_json::from_str(export.as_str().unwrap()).unwrap();
        for behaviour in each(&mut program["behaviours"]) {
            for list in ["/nodes", "/states", "/table/intentions", "/table/levels", "/table/team/strategies"] {
                let parts = behaviour.pointer_mut(list).into_iter().flat_map(each);
                parts.for_each(|part| reword(&mut part["name"], count));
            }
        }
        *export = program.to_string().into();
    }
    run
}

/// The same behaviours, with other words on each node of a tree.
fn with_reworded_nodes(project: &Project) -> Project {
    let mut project = project.clone();
    let trees = project.behaviours.iter_mut().filter_map(|behaviour| behaviour.tree_mut());
    for (node, count) in trees.flat_map(|tree| tree.nodes.values_mut()).zip(1..) {
        node.name = format!("Wording {count}");
    }
    project
}

fn marks(journal: &Journal) -> Vec<u64> {
    (1..=journal.end()).map(|tick| journal.mark(tick).unwrap()).collect()
}

/// About every part, for every agent, in each tick of a short run and every few of a long one.
fn answers(recording: &Recording) -> Vec<Answer> {
    let journal = recording.journal();
    let parts = coverable(&recording.edition().project);
    let mut answers = Vec::new();
    for tick in (1..=journal.end()).rev().step_by(journal.end() as usize / 12) {
        for (agent, _) in journal.agents() {
            answers
                .extend(parts.iter().filter_map(|&(behaviour, part)| why::ask(journal, agent, tick, behaviour, part)));
        }
    }
    assert!(answers.iter().any(|answer| answer.causes.iter().any(|cause| *cause != Cause::Other)));
    answers
}

fn causes(answers: &[Answer]) -> Vec<&[Cause]> {
    answers.iter().map(|answer| &answer.causes[..]).collect()
}

/// The marks in the frozen files came from that release's words. If the program's own words went into a mark, then to
/// change one would fail here.
#[test]
fn a_reworded_run_has_the_same_marks_hash_and_causes() {
    for (name, bytes) in unchanged_runs() {
        let original = Recording::from_bytes(&bytes).unwrap();
        let reworded = opened(&reworded(unpacked(&bytes)));
        let [before, after] = [&original, &reworded].map(answers);
        assert!(before.iter().zip(&after).all(|(old, new)| old.question != new.question), "{name}");
        assert_eq!(causes(&before), causes(&after), "{name}");

        let [mut again, mut reworded_again] = [&original, &reworded].map(|recording| recording.rerun().unwrap());
        assert!(reworded_again.ghost().is_none(), "{name}");
        assert_eq!(marks(reworded_again.journal()), marks(original.journal()), "{name}");
        [&mut again, &mut reworded_again].into_iter().for_each(|recording| run(recording, 30));
        assert_eq!(again.now().hash(), reworded_again.now().hash(), "{name}");
    }
}

#[test]
fn a_run_of_reworded_nodes_has_the_frozen_marks_and_the_same_hash() {
    let mut changed = 0;
    for (name, bytes) in unchanged_runs() {
        let original = Recording::from_bytes(&bytes).unwrap();
        let mut stored = unpacked(&bytes);
        stored["editions"][0][1] = file::to_text(&with_reworded_nodes(&original.edition().project)).into();
        let [again, reworded] = [&original, &opened(&stored)].map(|recording| recording.rerun().unwrap());
        changed += usize::from(again.edition().programs() != reworded.edition().programs());
        assert_eq!(marks(reworded.journal()), marks(original.journal()), "{name}");
        assert_eq!(reworded.now().hash(), again.now().hash(), "{name}");
        assert_eq!(causes(&answers(&reworded)), causes(&answers(&again)), "{name}");
    }
    assert!(changed >= 2, "only {changed} runs have a tree");
}

#[test]
fn a_reworded_run_that_goes_differently_still_names_the_tick() {
    for (name, bytes) in unchanged_runs().into_iter().filter(|(name, _)| name.ends_with("arena")) {
        let mut stored = unpacked(&bytes);
        // Without the drag that came after tick 40.
        stored["script"] = json!([]);
        let difference = |run: &Json| opened(run).rerun().unwrap().ghost().unwrap().first_difference;
        assert_eq!(difference(&stored), Some(41), "{name}");
        assert_eq!(difference(&reworded(stored)), Some(41), "{name}");
    }
}

#[test]
fn a_games_recording_replays_the_same_against_reworded_nodes() {
    let castle = file::load(&fixture("version-1/castle.ethogram.json")).unwrap();
    let projects = [with_reworded_nodes(&castle), castle].map(Arc::new);
    assert_ne!(compile(&projects[0], Some("Round")).ok(), compile(&projects[1], Some("Round")).ok());
    for kind in KINDS {
        for name in ["json.recording", "rust.recording"] {
            let bytes = frozen(kind, name);
            let [reworded, original] =
                projects.each_ref().map(|project| Recording::from_game(&bytes, project).unwrap());
            assert_eq!(marks(reworded.journal()), marks(original.journal()), "{kind}/{name}");
            assert_eq!(reworded.now().hash(), original.now().hash(), "{kind}/{name}");
            assert_eq!(causes(&answers(&reworded)), causes(&answers(&original)), "{kind}/{name}");
        }
    }
}

#[test]
fn a_migrated_run_holds_what_one_recorded_today_does() {
    let (mut remarks, mut thoughts) = (0, 0);
    for (name, bytes) in unchanged_runs() {
        let migrated = Recording::from_bytes(&bytes).unwrap();
        let today = migrated.rerun().unwrap();
        let saved_again = Recording::from_bytes(&today.to_bytes().unwrap()).unwrap();
        for other in [&today, &saved_again] {
            assert_eq!(answers(&migrated), answers(other), "{name}");
            for (agent, _) in migrated.journal().agents() {
                for tick in 1..=migrated.journal().end() {
                    let [old, new] = [&migrated, other].map(|recording| recording.journal().look(agent, tick));
                    assert_eq!(old.is_some(), new.is_some(), "{name} at {tick}");
                    let Some((old, new)) = old.zip(new) else { continue };
                    assert_eq!(old.outline().compiled().source_map, new.outline().compiled().source_map, "{name}");
                    assert_eq!(old.turn.steps, new.turn.steps, "{name} at {tick}");
                    assert_eq!(old.thought(0), new.thought(0), "{name} at {tick}");
                    let main = old.outline().compiled().source_map.behaviours[0].id;
                    assert_eq!(Arbitration::find(old, main), Arbitration::find(new, main), "{name} at {tick}");
                    remarks += old.turn.steps.iter().filter(|step| matches!(step, Step::Remarked { .. })).count();
                    thoughts += usize::from(old.thought(0).is_some());
                }
            }
        }
    }
    assert!(remarks > 0 && thoughts > 0);
}

#[test]
fn a_failure_in_that_releases_words_becomes_a_reason_and_is_saved_without_them() {
    let mut stored = unpacked(&frozen("tree", "arena.ethogram-run"));
    let no_way = "“Move to” failed, because it knows no way there. \
        Let it explore first, or tick the character’s “Knows the layout in advance”.";
    stored["chapters"][0]["notes"] = json!([[3, 1, 1, no_way], [4, 1, 1, "Something else."]]);
    let saved = opened(&stored).to_bytes().unwrap();
    assert!(!unpacked(&saved).to_string().contains("no way there"));

    let failed = FailedAction { action: "move_to".into(), reason: Reason::NoWayYet };
    let expected =
        [(3, Thing(1), Message::Failed(failed)), (4, Thing(1), Message::Shortfall("Something else.".into()))];
    for recording in [opened(&stored), Recording::from_bytes(&saved).unwrap()] {
        let notes = recording.journal().notes(0..=120).map(|(tick, note)| (*tick, note.thing, note.message.clone()));
        assert_eq!(Vec::from_iter(notes), expected);
    }
}

/// The compiler's map and the migration's are made in quite different ways, so each checks the other.
#[test]
fn the_source_map_of_any_behaviour_is_what_version_1_implied() {
    let projects = (0..30).flat_map(|seed| [random::project_with_tables(seed), random::mixed(seed)]);
    for (number, project) in projects.enumerate() {
        let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
        run(&mut recording, 1);
        let mut stored = unpacked(&recording.to_bytes().unwrap());
        stored["version"] = 1.into();
        each(&mut stored["programs"]).for_each(|program| *program = program["export"].take());
        stored["chapters"][0]["notes"] = json!([]);
        let map = |it: &Recording| Arc::clone(&it.journal().look(ON_BENCH, 1).unwrap().outline().compiled().source_map);
        let saved = Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap();
        assert_eq!(map(&saved), map(&recording), "project {number}");
        // Version 1 had no named expressions.
        let mut implied = Arc::unwrap_or_clone(map(&recording));
        implied.behaviours.iter_mut().for_each(|behaviour| behaviour.named_uses.clear());
        assert_eq!(*map(&opened(&stored)), implied, "project {number}");
    }
}
