//! The three samples in the arena.

use ethogram_core::arena::{Change, Input, Stage, World};
use ethogram_core::project::stage::Command;
use ethogram_core::project::{Given, Venue};
use ethogram_core::recording::{Edition, Recording};
use ethogram_core::why;

use super::*;

fn world(sample: (&str, &str), scenario: &str, seed: u64) -> World {
    let project = open(sample);
    World::new(&Stage::new(&project, project.scenario_named(scenario).unwrap()).unwrap(), seed)
}

#[test]
fn compared_scenarios_differ_in_one_switch_and_face_the_same_player() {
    let pairs = [
        (SQUADS, ["planning", "transfer"], "uses_transfer", 0),
        (SQUADS, ["transfer", "strategies"], "uses_strategies", 0),
        (SQUADS, ["misjudged-planning", "misjudged-learning"], "uses_learning", 0),
        (DUEL, ["planning", "patterns"], "reads_patterns", 1),
    ];
    for (sample, names, switch, player) in pairs {
        let [plain, mut other] = names.map(|name| open(sample).scenario_named(name).unwrap().clone());
        (other.id, other.name, other.note) = (plain.id, plain.name.clone(), plain.note.clone());
        other.things.iter_mut().for_each(|thing| _ = thing.arguments.remove(switch));
        assert_eq!(other, plain);
        let [first, second] = names.map(|name| {
            let mut world = world(sample, name, 4);
            let mut step = || {
                (world.tick(), world.body(World::placed(player)).map(|it| (it.figure.at, it.figure.properties[1]))).1
            };
            Vec::from_iter((0..700).map(|_| step()))
        });
        assert!(first == second && first.iter().any(|step| *step != first[0]), "{names:?}");
    }
}

#[test]
fn a_combination_from_the_keyboard_hits_twice_as_hard() {
    let lost_to_the_kick = |pause: u32| {
        let (mut world, mut power) = (world(DUEL, "planning", 1), Vec::new());
        for (key, ticks) in [("J", pause), ("K", 30)] {
            world.give(Input { thing: World::placed(1), change: Change::Command(Command::Press(key.into())) });
            (0..ticks).for_each(|_| world.tick());
            power.push(world.measures()[0].1);
        }
        power[0] - power[1]
    };
    assert_eq!([lost_to_the_kick(60), lost_to_the_kick(30)], [1.5, 3.0]);
}

#[test]
fn a_team_rewinds_explains_itself_and_outlasts_an_edit() {
    let mut project = open(SQUADS);
    let (behaviour, table) = (project.main_behaviour().unwrap().id, table_in(&mut project).clone());
    let venue = Venue::Scenario(project.scenario_named("strategies").unwrap().id);
    let mut recording = Recording::new(Edition::new(&project.clone().into(), venue).unwrap(), 1, Vec::new());
    let hashes: Vec<u64> = (0..250).map(|_| (recording.advance(), recording.now().hash()).1).collect();
    recording.seek(130);
    assert_eq!(recording.now().hash(), hashes[129]);
    let (ninja, learnt) = (World::placed(1), |it: &Recording| it.now().world().unwrap().squads()[0].coordinator.save());
    let answer = why::ask(recording.journal(), ninja, 130, behaviour, table.goals[0].id).unwrap().text();
    assert!(answer.contains("The team’s strategy “Press the attack” ordered “Intense fight”"), "{answer}");

    let before = learnt(&recording);
    table_in(&mut project).levels[0].when = "power >= 69".into();
    assert!(recording.edit(Edition::new(&project.into(), venue).unwrap()));
    assert_eq!(learnt(&recording), before);
    let records = |it: &Recording| it.now().world().unwrap().squads()[0].coordinator.experience().count();
    assert!(records(&recording) > 0);
    recording.give(ninja, Given::ClearExperience).unwrap();
    assert_eq!(records(&recording), 0);
}
