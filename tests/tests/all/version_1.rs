//! What the release of format version 1 stored still opens whole. `fixtures/version-1/README.md` lists the files.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::{TickInput, Tracer, parse_script};
use ethogram_core::library::{Library, Shelf};
use ethogram_core::project::Graph;
use ethogram_core::recording::{ON_BENCH, Recording};
use ethogram_core::{Project, check, compile, file, testing};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Agent, Coordinator, Program, Thing};

use crate::formats::fixture;

/// The ticks that had run when the agents were saved.
const SAVED_AFTER: usize = 6;
const EXPORTS: [&str; 2] = ["json", "rust"];

struct Kind {
    folder: &'static str,
    behaviour: &'static str,
    /// Each tick's calls, apart by `|`.
    calls: &'static str,
    deeds_when_saved: i32,
    /// What the agent is doing in ticks 1, 6 and 12.
    doing: [&'static str; 3],
    arena: ArenaRun,
}

/// How many agents there were, and how the first stood at the end.
struct ArenaRun {
    agents: usize,
    label: &'static str,
    doing: &'static str,
    at: [f32; 2],
    /// The first tick that a corrected rule changes.
    changed_from: Option<u32>,
}

const KINDS: [Kind; 4] = [
    Kind {
        folder: "tree",
        behaviour: "Round",
        calls: "start walk(1.5)|update walk|update walk|update walk|update walk|update walk|\
                update walk|||start shout(\"Calm\")|start rest|update rest",
        deeds_when_saved: 1,
        doing: ["Walk the wall", "Walk the wall", "Rest"],
        arena: ArenaRun {
            agents: 2,
            label: "Xman 1",
            doing: "Explore",
            at: [5.1934404, 5.425623],
            changed_from: Some(2),
        },
    },
    Kind {
        folder: "machine",
        behaviour: "Sentry",
        calls: "start walk(1.5)|update walk|stop walk, start shout(\"Alert\"), start walk(3.0)|update walk|update walk|\
                update walk|update walk||start walk(1.5)|update walk|stop walk, start rest|update rest",
        deeds_when_saved: 2,
        doing: ["Calm", "Alert", "Calm"],
        arena: ArenaRun { agents: 4, label: "Guard 1", doing: "Walk", at: [15.9900055, 1.5], changed_from: None },
    },
    Kind {
        folder: "table",
        behaviour: "Squad",
        calls: "start walk(1.5)|update walk|update walk|update walk|update walk|stop walk, start walk(3.0)|\
                update walk|start walk(3.0)|stop walk, start walk(1.5)|update walk|stop walk, start rest|update rest",
        deeds_when_saved: 1,
        doing: ["Round", "Charge", "Rest"],
        arena: ArenaRun {
            agents: 7,
            label: "Monster 1",
            doing: "Fighting",
            at: [14.297745, 9.297745],
            changed_from: Some(55),
        },
    },
    Kind {
        folder: "drives",
        behaviour: "Needs",
        calls: "start inspect(4)|update inspect|update inspect|update inspect|start inspect(5)|update inspect|\
                update inspect|update inspect|update inspect|update inspect|stop inspect, start rest|update rest",
        deeds_when_saved: 2,
        doing: ["Duty", "Duty", "Sleep"],
        arena: ArenaRun {
            agents: 6,
            label: "Villager 1",
            doing: "Chat + Work",
            at: [4.7674313, 6.7674313],
            changed_from: Some(2),
        },
    },
];

impl Kind {
    fn path(&self, name: &str) -> PathBuf {
        fixture("version-1").join(self.folder).join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn exported(&self) -> Program {
        Program::from_json(&file::read_text(&self.path("export.json")).unwrap()).unwrap()
    }

    fn compiled(&self) -> Program {
        compile(&castle(), Some(self.behaviour)).unwrap()
    }

    /// The engine stands where an agent would after `done` of the inputs.
    #[track_caller]
    fn assert_carries_on(&self, program: &Program, engine: &mut impl Engine<Error: std::fmt::Debug>, done: usize) {
        let inputs = inputs(program);
        // The game's side of the running actions comes from running them.
        let mut tracer = Tracer::new(program);
        let mut forerunner = Agent::new(program, 1);
        inputs[..done].iter().for_each(|input| _ = tracer.tick(&mut forerunner, input));
        let calls = inputs[done..].iter().map(|input| tracer.tick(engine, input).unwrap().calls.join(", "));
        assert_eq!(Vec::from_iter(calls), Vec::from_iter(self.calls.split('|').skip(done)), "{}", self.folder);
    }

    #[track_caller]
    fn assert_is_the_bench_run(&self, recording: &Recording) {
        let journal = recording.journal();
        assert_eq!((journal.end(), journal.agents().count()), (12, 1), "{}", self.folder);
        assert_eq!([1, 6, 12].map(|tick| doing(recording, ON_BENCH, tick)), self.doing);
    }
}

fn castle() -> Project {
    file::load(&fixture("version-1/castle.ethogram.json")).unwrap()
}

fn inputs(program: &Program) -> Vec<TickInput> {
    parse_script(&file::read_text(&fixture("version-1/castle.jsonl")).unwrap(), program).unwrap()
}

fn doing(recording: &Recording, thing: Thing, tick: u32) -> String {
    recording.journal().look(thing, tick).unwrap().turn.doing_name().unwrap()
}

#[test]
fn the_project_keeps_its_behaviours_its_test_and_what_was_silenced() {
    let project = Arc::new(castle());
    let graphs = Vec::from_iter(project.behaviours.iter().map(|behaviour| &behaviour.graph));
    assert!(matches!(graphs[..4], [Graph::Tree(_), Graph::Machine(_), Graph::Table(_), Graph::Drives(_)]));
    assert_eq!(project.behaviours[0].layout.len(), 9);
    assert_eq!(project.exports[0].path, "machine/export.json");
    assert_eq!(testing::run(&project, &project.tests[0]).complaints(), Vec::<String>::new());

    // The event “curfew” has the same warning, which was silenced, as were three in “Spare”.
    let findings = check(&project);
    assert!(matches!(&findings[..], [only] if only.code == "never-sent" && only.message.contains("muster")));
    for kind in &KINDS {
        let program = kind.compiled();
        kind.assert_carries_on(&program, &mut Agent::new(&program, 1), 0);
    }
}

#[test]
fn the_game_model_keeps_its_former_names_and_ranges() {
    let model = file::load_model(&fixture("version-1/castle.model.json")).unwrap();
    assert_eq!(*castle().game_model(), model);
    assert_eq!((model.sensors.len(), model.actions.len(), model.events.len()), (3, 4, 1));
    assert_eq!(model.sensors[0].formerly, ["energy"]);
    assert_eq!(model.sensors[0].range.map(|range| range.1), Some(100.0));
    assert_eq!(model.choices[0].renamed["Wary"], "Alert");
    assert_eq!(model.actions[0].channels, ["legs"]);
}

#[test]
fn exports_and_library_cases_do_what_they_did() {
    for kind in &KINDS {
        let program = kind.exported();
        kind.assert_carries_on(&program, &mut Agent::new(&program, 1), 0);

        let shelf = tempfile::tempdir().unwrap();
        fs::write(shelf.path().join("case.ethogram.json"), kind.bytes("case.ethogram.json")).unwrap();
        let library = Library::open(&[Shelf::Folder(shelf.path().into())]);
        let case = &library.cases[0];
        assert_eq!(case.description(), castle().behaviour_named(kind.behaviour).unwrap().note);
        assert_eq!(compile(&case.project, None).unwrap().name(), kind.behaviour);
    }
}

#[test]
fn saved_agents_carry_on_in_both_engines() {
    let programs = KINDS.each_ref().map(Kind::compiled);
    let build = Build::new(&programs).unwrap();
    for (number, kind) in KINDS.iter().enumerate() {
        for saved in EXPORTS.map(|export| kind.bytes(&format!("{export}.agent"))) {
            for program in [&kind.exported(), &programs[number]] {
                let mut agent = Agent::restore(program, &saved).unwrap();
                assert_eq!(agent.variable("deeds"), Some(kind.deeds_when_saved.into()));
                kind.assert_carries_on(program, &mut agent, SAVED_AFTER);
            }
            let mut compiled = build.agent(number, 0).unwrap();
            assert!(compiled.restore(&saved).unwrap());
            kind.assert_carries_on(&programs[number], &mut compiled, SAVED_AFTER);
        }
    }
}

#[test]
fn saved_teams_keep_their_experience_in_both_engines() {
    let table = &KINDS[2];
    let build = Build::new(&[table.compiled()]).unwrap();
    for saved in EXPORTS.map(|export| table.bytes(&format!("{export}.team"))) {
        let mut compiled = build.agent(0, 0).unwrap();
        assert!(compiled.restore_team(&saved).unwrap());
        for (program, bytes) in [(table.exported(), saved), (table.compiled(), compiled.save_team().unwrap())] {
            let team = Coordinator::restore(&program, &bytes).unwrap();
            let records =
                team.experience().map(|(intention, reward, goals)| (intention, reward, Vec::from_iter(goals)));
            assert_eq!(Vec::from_iter(records), [("All quiet", 80.0, vec![Some("Round")])]);
        }
    }
}

#[test]
fn a_games_recordings_replay() {
    let project = Arc::new(castle());
    for kind in &KINDS {
        for export in EXPORTS {
            let bytes = kind.bytes(&format!("{export}.recording"));
            kind.assert_is_the_bench_run(&Recording::from_game(&bytes, &project).unwrap());
        }
    }
}

#[test]
fn saved_runs_show_what_happened_and_run_the_same_again_until_a_corrected_rule_applies() {
    for kind in &KINDS {
        let on_bench = Recording::from_bytes(&kind.bytes("bench.ethogram-run")).unwrap();
        kind.assert_is_the_bench_run(&on_bench);

        let mut in_arena = Recording::from_bytes(&kind.bytes("arena.ethogram-run")).unwrap();
        in_arena.seek(120);
        let first = Thing(1);
        let journal = in_arena.journal();
        assert_eq!((journal.end(), journal.agents().count()), (120, kind.arena.agents));
        assert_eq!(journal.label(first), Some(kind.arena.label));
        assert_eq!(doing(&in_arena, first, 120), kind.arena.doing);
        let poses = in_arena.now().world().unwrap().poses();
        assert_eq!(poses.iter().find(|pose| pose.thing == first.0).unwrap().at[..2], kind.arena.at);
        assert_eq!(in_arena.script().len(), 1);

        for (recording, changed_from) in [(on_bench, None), (in_arena, kind.arena.changed_from)] {
            assert!(recording.predates_rules());
            let difference = recording.rerun().unwrap().ghost().and_then(|ghost| ghost.first_difference);
            assert_eq!(difference, changed_from, "{}", kind.folder);
            // One that can be carried on still answers from what was recorded then.
            let resumed = recording.resumed().unwrap();
            let [then, now] = [&recording, &resumed].map(|it| it.journal().look(first, 1).unwrap().turn);
            assert_eq!(std::ptr::eq(then, now), changed_from.is_none(), "{}", kind.folder);
        }
    }
}
