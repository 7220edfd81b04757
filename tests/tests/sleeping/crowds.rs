//! Who has a turn in a crowd's tick: levels of detail, the limit, threads, and leaving.

use std::time::Duration;

use ethogram_core::compile;
use ethogram_runtime::{Agent, AgentId, Crowd, Event, Program, RestoreError, Thing, Value};
use ethogram_tests::draw::{condition, sequence, set, tree, wait};

use crate::waiting::project;
use crate::world::World;

const FRAME: Duration = Duration::from_millis(20);

fn always_awake() -> Program {
    compile(&project(tree("Main", condition("speed > 500"))), None).unwrap()
}

fn counts_alarms() -> Program {
    let root = sequence(vec![wait("", "", "alarm"), set("seen", "seen + 1")]);
    compile(&project(tree("Main", root)), None).unwrap()
}

fn alarm(program: &Program) -> Event {
    Event::new(program.event("alarm").unwrap(), &[]).sent_by(Thing(3))
}

fn crowd_of(program: &Program, agents: usize) -> (Crowd<Agent>, Vec<AgentId>) {
    let mut crowd = Crowd::new();
    let ids = (0..agents).map(|_| crowd.add(Agent::new(program, 0))).collect();
    (crowd, ids)
}

fn tick(crowd: &mut Crowd<Agent>, program: &Program) -> Vec<usize> {
    let mut world = World::new(program, 1);
    crowd.tick(FRAME).map(|turn| (turn.id().index(), turn.run(&mut world)).0).collect()
}

fn seen(crowd: &mut Crowd<Agent>, id: AgentId) -> f32 {
    crowd.agent(id).unwrap().variable("seen").unwrap().as_number()
}

#[test]
fn a_level_of_detail_is_staggered_and_loses_no_time() {
    let program = always_awake();
    let (mut crowd, ids) = crowd_of(&program, 160);
    ids.iter().step_by(4).for_each(|&id| crowd.poll_every(id, 4));
    tick(&mut crowd, &program);
    let mut turns = [0; 160];
    for _ in 0..48 {
        let due = tick(&mut crowd, &program);
        assert_eq!(due.len(), 120 + 10);
        due.into_iter().for_each(|index| turns[index] += 1);
    }
    assert_eq!([turns[0], turns[1], turns[4]], [12, 48, 12]);
    crowd.send(ids[0], alarm(&program));
    assert!(tick(&mut crowd, &program).contains(&0));
    assert_eq!(crowd.agent(ids[0]).unwrap().variable("hunger"), Some(Value::Number(0.5)));
}

#[test]
fn a_level_of_detail_that_keeps_changing_starves_nobody() {
    let program = always_awake();
    for levels in [[3, 6], [3, 9], [4, 8], [6, 12]] {
        let (mut crowd, ids) = crowd_of(&program, 9);
        let mut last_turn = [0; 9];
        for frame in 1..=60 {
            ids.iter().for_each(|&id| crowd.poll_every(id, levels[frame % 2]));
            tick(&mut crowd, &program).into_iter().for_each(|index| last_turn[index] = frame);
            assert!(last_turn.iter().all(|last| frame - last < usize::from(levels[1])), "{levels:?}");
        }
    }
}

#[test]
fn a_restore_leaves_out_only_those_whose_behaviour_is_gone() {
    let (kept, gone) = (counts_alarms(), compile(&project(tree("Gone", wait("5", "", ""))), None).unwrap());
    let mut crowd = Crowd::new();
    let ids = [&gone, &kept].map(|program| crowd.add(Agent::new(program, 0)));
    tick(&mut crowd, &kept);
    ids.iter().for_each(|&id| crowd.send(id, alarm(&kept)));
    let saved = crowd.save();

    let mut crowd = Crowd::restore(&saved, |bytes| Agent::restore(&kept, bytes)).unwrap();
    assert_eq!(tick(&mut crowd, &kept), [1]);
    assert_eq!(seen(&mut crowd, ids[1]), 1.0);
    crowd.add(Agent::new(&kept, 0));
    assert!(crowd.len() == 2 && crowd.agent(ids[0]).is_none());
    let of_another_game = Crowd::<Agent>::restore(&saved, |_| Err(RestoreError::Changed));
    assert_eq!(of_another_game.err(), Some(RestoreError::Changed));
}

#[test]
fn a_limit_starves_nobody() {
    let program = always_awake();
    let (mut crowd, _) = crowd_of(&program, 100);
    crowd.set_limit(Some(30));
    let mut last_turn = [0; 100];
    for frame in 1..=40 {
        let due = tick(&mut crowd, &program);
        assert!(due.len() == 30 && due.is_sorted());
        due.into_iter().for_each(|index| last_turn[index] = frame);
        assert!(last_turn.iter().all(|last| frame - last < 4), "frame {frame}");
    }
}

#[test]
fn an_event_waits_for_a_turn_that_is_put_off_or_not_run() {
    let program = counts_alarms();
    let (mut crowd, ids) = crowd_of(&program, 10);
    (0..3).for_each(|_| _ = tick(&mut crowd, &program));
    crowd.set_limit(Some(3));
    ids.iter().chain(&ids).for_each(|&id| crowd.send(id, alarm(&program)));
    assert_eq!(crowd.tick(FRAME).len(), 3);
    let mut crowd = Crowd::restore(&crowd.save(), |bytes| Agent::restore(&program, bytes)).unwrap();
    (0..20).for_each(|_| assert!(tick(&mut crowd, &program).len() <= 3));
    assert!(ids.iter().all(|&id| seen(&mut crowd, id) == 2.0));
}

#[test]
fn threads_give_what_one_does() {
    let program = counts_alarms();
    let (mut alone, ids) = crowd_of(&program, 200);
    let mut shared = alone.clone();
    for frame in 0..12 {
        for crowd in [&mut alone, &mut shared] {
            ids.iter().skip(frame).step_by(frame + 1).for_each(|&id| crowd.send(id, alarm(&program)));
        }
        tick(&mut alone, &program);
        std::thread::scope(|scope| {
            for part in shared.tick(FRAME).split(frame % 5) {
                let mut world = World::new(&program, 1);
                scope.spawn(move || part.for_each(|turn| _ = turn.run(&mut world)));
            }
        });
    }
    assert!(seen(&mut shared, ids[11]) > 1.0 && alone.save() == shared.save());
}

#[test]
fn what_is_said_of_one_who_has_left_does_not_reach_the_next_in_its_place() {
    let program = counts_alarms();
    let (mut crowd, ids) = crowd_of(&program, 3);
    crowd.send(ids[1], alarm(&program));
    assert_eq!(crowd.tick(FRAME).len(), 3);
    assert!(crowd.remove(ids[1]).is_some() && crowd.remove(ids[1]).is_none());
    assert_eq!(tick(&mut crowd, &program), [0, 2]);
    let next = crowd.add(Agent::new(&program, 0));
    crowd.send(ids[1], alarm(&program));
    tick(&mut crowd, &program);
    assert_eq!((next.index(), crowd.len(), seen(&mut crowd, next)), (1, 3, 0.0));
    assert!(crowd.agent(ids[1]).is_none());
}

#[test]
fn a_damaged_save_is_refused() {
    let program = counts_alarms();
    let (mut crowd, ids) = crowd_of(&program, 2);
    crowd.send(ids[0], alarm(&program));
    let saved = crowd.save();
    let restore = |bytes: &[u8]| Crowd::restore(bytes, |bytes| Agent::restore(&program, bytes)).map(|_| ());
    for place in 16..saved.len() {
        let mut changed = saved.clone();
        changed[place] ^= 4;
        assert_eq!([restore(&changed), restore(&saved[..place])], [Err(RestoreError::Damaged); 2]);
    }
}
