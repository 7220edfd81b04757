//! A game's recording holds what the game did to the agent between its ticks.

use std::sync::Arc;

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::BenchHost;
use ethogram_core::project::{GameModel, Given, Type};
use ethogram_core::recording::{ON_BENCH, Recording};
use ethogram_core::{Project, compile, file};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Agent, Coordinator, Thing, Value};
use ethogram_tests::draw::{self, action, offered, priority, sequence, tree, variable, wait};
use ethogram_tests::random;

/// It walks once it has paused, and runs from the phase that the game sets.
fn boss(pause: &str) -> Arc<Project> {
    let actions = ["walk", "run"].map(|name| offered(name, true, Vec::new())).into();
    let rows = vec![("phase > 1", action("run")), ("", sequence(vec![wait(pause, "", ""), action("walk")]))];
    let mut project = draw::project(GameModel { actions, ..GameModel::default() }, vec![tree("Boss", priority(rows))]);
    project.variables.push(variable("phase", Type::Whole));
    Arc::new(project)
}

fn with_pause(project: &Project, pause: &str) -> Arc<Project> {
    Arc::new(file::from_text(&file::to_text(project).replace("0.04", pause)).unwrap())
}

struct Game {
    agent: Agent,
    host: BenchHost,
    tape: Vec<u8>,
}

impl Game {
    fn of(project: &Project) -> Self {
        let program = compile(project, None).unwrap();
        let mut game = Self { agent: Agent::new(&program, 1), host: BenchHost::new(&program), tape: Vec::new() };
        game.agent.start_recording(&mut |bytes| game.tape.extend(bytes));
        game
    }

    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.agent.tick_recorded(20, &[], &mut self.host, &mut |bytes| self.tape.extend(bytes));
        }
    }
}

fn log(recording: &Recording) -> Vec<String> {
    recording.journal().notes(1..=99).map(|(tick, note)| format!("{tick}: {}", note.text())).collect()
}

#[test]
fn a_variable_that_the_game_set_and_a_stop_are_replayed() {
    let project = boss("0.04");
    let mut game = Game::of(&project);
    game.play(5);
    assert!(game.agent.set_variable("phase", 2.into()));
    game.play(3);
    game.agent.stop(&mut game.host);
    game.play(2);

    let recording = Recording::from_game(&game.tape, &project).unwrap();
    assert_eq!((recording.tick(), recording.cutoff()), (10, None));
    assert_eq!(recording.now().agent(ON_BENCH).unwrap().save(), game.agent.save());
    assert!(recording.script().iter().any(|input| input.give == Given::Variable("phase".into(), 2.into())));
    let log = log(&recording);
    for line in ["6: start run", "9: The game stopped it", "9: start run"] {
        assert!(log.iter().any(|it| it == line), "{line} is not in {log:?}");
    }
}

#[test]
fn across_a_reload_each_version_lights_its_own_ticks() {
    let old = boss("0.04");
    let new = with_pause(&old, "0.1");
    let neither = with_pause(&old, "1");
    let mut game = Game::of(&old);
    game.play(8);
    game.agent.reload(&compile(&new, None).unwrap(), &mut game.host);
    game.agent.stop(&mut game.host);
    game.play(8);

    for (project, lit, unlit) in [(old, 1..=8, "9 to 16"), (new, 9..=16, "1 to 8")] {
        let recording = Recording::from_game(&game.tape, &project).unwrap();
        let looked = (1..=16).filter(|&tick| recording.journal().look(ON_BENCH, tick).is_some());
        assert_eq!(Vec::from_iter(looked), Vec::from_iter(lit.clone()));
        assert_eq!((recording.tick(), recording.journal().end()), (*lit.end(), 16));
        assert!(recording.cutoff().unwrap().why.contains(unlit));
        assert!(log(&recording).contains(&"9: The game reloaded or restored it".into()));
    }
    assert!(Recording::from_game(&game.tape, &neither).is_err(), "neither version is this one");
}

#[test]
fn a_compiled_agent_that_was_restored_between_ticks_is_replayed() {
    let project = boss("0.04");
    let program = compile(&project, None).unwrap();
    let build = Build::new(std::slice::from_ref(&program)).unwrap();
    let mut compiled = build.agent(0, 1).unwrap();
    let mut host = BenchHost::new(&program);
    let mut enraged = Agent::new(&program, 1);
    assert!(enraged.set_variable("phase", 2.into()));
    compiled.record().unwrap();
    for tick in 0..6 {
        if tick == 3 {
            assert!(compiled.restore(&enraged.save()).unwrap());
        }
        compiled.run_tick(std::time::Duration::from_millis(20), &[], &mut host, &mut ()).unwrap();
    }
    let recording = Recording::from_game(&compiled.record().unwrap(), &project).unwrap();
    assert_eq!(recording.now().agent(ON_BENCH).unwrap().variable("phase"), Some(Value::Whole(2)));
    assert_eq!(recording.cutoff(), None);
}

#[test]
fn a_teams_orders_are_replayed() {
    let teams = (0..60).map(random::mixed).filter(|project| compile(project, None).unwrap().has_team());
    let mut replayed = 0;
    for (project, seed) in teams.zip(0..4) {
        let program = compile(&project, None).unwrap();
        let mut team = Coordinator::new(&program).unwrap();
        let mut games = [Game::of(&project), Game::of(&project)];
        let scripts = [seed, seed + 50].map(|seed| random::script(seed, &program, 30));
        for tick in 0..30 {
            for ((game, script), member) in games.iter_mut().zip(&scripts).zip(1..) {
                script[tick].prepare(&mut game.host);
                team.consult(Thing(member), &mut game.agent, &[], &mut game.host);
            }
            team.revise(20);
            for (game, member) in games.iter_mut().zip(1..) {
                team.instruct(Thing(member), &mut game.agent);
                game.host.begin_tick();
                game.play(1);
                game.host.end_tick();
            }
        }
        let recording = Recording::from_game(&games[1].tape, &Arc::new(project)).unwrap();
        assert_eq!(recording.now().agent(ON_BENCH).unwrap().save(), games[1].agent.save(), "seed {seed}");
        replayed += 1;
    }
    assert!(replayed > 0);
}
