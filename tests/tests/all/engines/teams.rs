//! A team of interpreted agents and a compiled one do the same, as members come and go and states are restored.

use ethogram_codegen::compiled::Build;
use ethogram_codegen::to_json;
use ethogram_core::project::{ByMeans, Mean};
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, Coordinator, Program, Thing};
use ethogram_tests::random;

use super::{Witness, assert_same, seeds};

const MEMBERS: u64 = 4;
const TICKS: usize = 40;

/// Half of them learn by means, and some have a protected column.
fn team_project(seed: u64) -> Project {
    let mut project = random::team_project(seed);
    let main = project.main_behaviour().unwrap().id;
    let table = project.behaviour_mut(main).unwrap().table_mut().unwrap();
    table.levels[0].protected = seed.is_multiple_of(3);
    let team = table.team.as_mut().unwrap();
    if let Some(transfer) = team.transfer.as_mut().filter(|_| seed.is_multiple_of(4)) {
        transfer.means = Some(ByMeans { exploration: 40.0, evidence: 1, any_row: !seed.is_multiple_of(8) });
        let shipped = table.cells.iter().take(2);
        team.means.extend(shipped.map(|it| Mean {
            intention: it.intention,
            level: it.level,
            goal: it.goal,
            reward: -0.1,
            seconds: 0.5,
        }));
    }
    project
}

#[test]
fn a_team_does_the_same_in_both_engines() {
    let seeds = Vec::from_iter(seeds().step_by(2));
    let programs: Vec<Program> = seeds.iter().map(|&seed| compile(&team_project(seed), None).unwrap()).collect();
    let build = Build::new(&programs).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(build.warnings, "");
    let [mut recalled, mut explored, mut ordered, mut appointed] = [0; 4];
    for (number, (&seed, program)) in seeds.iter().zip(&programs).enumerate() {
        let program = &Program::from_json(&to_json(program)).unwrap();
        let (mut team, mut compiled) = (Coordinator::new(program).unwrap(), build.agent(number, 0).unwrap());
        let mut agents: Vec<Agent> = (0..MEMBERS).map(|member| Agent::new(program, member)).collect();
        // The compiled members take turns in one agent, so each is restored several times in every tick.
        let mut states: Vec<Vec<u8>> = agents.iter().map(Agent::save).collect();
        let mut hosts: Vec<[Witness; 2]> = (0..MEMBERS).map(|_| [(); 2].map(|()| Witness::new(program))).collect();
        let scripts: Vec<_> =
            (0..MEMBERS).map(|member| random::script(seed * MEMBERS + member, program, TICKS)).collect();
        let inputs_in = |tick: usize| Vec::from_iter(scripts.iter().map(|script| &script[tick]));
        for (tick, inputs) in (0..TICKS).map(inputs_in).enumerate() {
            let is_present = |member: &usize| !(tick / 5 + member * 3).is_multiple_of(7);
            for member in (0..agents.len()).filter(is_present) {
                let ([ours, theirs], input, thing) = (&mut hosts[member], inputs[member], Thing(member as u64));
                [&mut *ours, &mut *theirs].into_iter().for_each(|host| input.prepare(&mut host.bench));
                // As text, since an event that it holds can have a field that is not a number.
                let state = |agent: &Agent| format!("{agent:?}");
                let before = state(&agents[member]);
                assert!(team.consult(thing, &mut agents[member], &input.events, ours));
                assert!(
                    state(&agents[member]) == before && ours.record.is_empty(),
                    "seed {seed}: planning had effects"
                );
                assert!(
                    compiled.restore(&states[member]).unwrap()
                        && compiled.consult(thing, &input.events, theirs).unwrap()
                );
            }
            let frame = std::time::Duration::from_nanos(16_666_667);
            team.revise(frame);
            assert!(compiled.revise(frame).unwrap());
            for (member, agent) in agents.iter_mut().enumerate() {
                let ([ours, theirs], input, thing) = (&mut hosts[member], inputs[member], Thing(member as u64));
                team.instruct(thing, agent);
                assert!(compiled.restore(&states[member]).unwrap() && compiled.instruct(thing).unwrap());
                assert_same(seed, tick, "Rust", &theirs.tick(&mut compiled, input), &ours.tick(agent, input));
                states[member] = compiled.save().unwrap();
            }
            for seat in team.council().seats.iter().flatten() {
                recalled += u32::from(seat.directive.recalled != 0);
                explored += seat.directive.explores;
                ordered += u32::from(seat.directive.ordered != 0);
                appointed += u32::from(seat.role != 0);
            }
            let saved = compiled.save_team().unwrap();
            assert!(saved == team.save(), "seed {seed}, tick {tick}: the teams differ");
            match tick % 6 {
                1 => assert!(compiled.restore_team(&team.save()).unwrap()),
                4 => team = Coordinator::restore(program, &saved).unwrap(),
                _ => {}
            }
        }
    }
    assert!(
        recalled > explored && explored > 0 && ordered > 0 && appointed > 0,
        "{recalled}, {explored}, {ordered}, {appointed}"
    );
}
