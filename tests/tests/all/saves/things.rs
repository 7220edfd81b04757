//! A game gives the things in a save their new numbers.

use ethogram_core::bench::{BenchHost, Reading, TickInput};
use ethogram_core::compile;
use ethogram_core::project::*;
use ethogram_runtime::{Agent, Coordinator, Event, Thing, Value};
use ethogram_tests::draw::*;
use ethogram_tests::random;

use super::cases::Game;
use crate::semantics::with;

/// Thing 2 is gone.
fn renumber(thing: Thing) -> Option<Thing> {
    (thing.0 != 2).then_some(Thing(thing.0 + 10))
}

#[test]
fn a_thing_that_is_gone_is_forgotten() {
    let follow = action_with("follow", &[("handle", "seen"), ("mood", "Calm")]);
    let things = "others".into();
    let each = above(follow, |child| NodeKind::ForEach {
        things,
        filter: "".into(),
        variable: "seen".into(),
        at_most: 4,
        child,
    });
    let mut project = with(vec![tree("Main", each)]);
    let trust = Variable { per_thing: Some(4), ..variable("trust", Type::Whole) };
    project.variables = vec![variable("seen", Type::Thing), variable("foe", Type::Thing), trust];
    let mut game = Game::of(project, &["'set': {'others(Calm)': [1, 2, 3]}"]);
    let agent = &mut game.run.agent;
    assert!(agent.set_variable("foe", Thing(2).into()));
    assert!([2, 3].into_iter().all(|thing| agent.set_variable_for("trust", Thing(thing), 5.into())));

    agent.map_things(renumber);
    assert_eq!(["seen", "foe"].map(|name| agent.variable(name).unwrap()), [Thing(11).into(), Value::Nothing]);
    assert_eq!(Vec::from_iter(agent.variable_by_thing("trust")), [(Thing(13), 5.into())]);
    game.run.expect(&[("'finish': {'follow': 'success'}", "true, update follow, start follow(13,\"Calm\")")]);
}

#[test]
fn an_action_still_restarts_for_a_new_target_when_the_old_one_is_forgotten() {
    let follow = action_with("follow", &[("handle", "seen"), ("mood", "Calm")]);
    let mut project = with(vec![tree(
        "Main",
        follow.with(|node| {
            if let NodeKind::Action(call) = &mut node.kind {
                call.restarts = true
            }
        }),
    )]);
    project.variables = vec![variable("seen", Type::Thing)];
    let mut game = Game::of(project, &[""]);
    assert!(game.run.agent.set_variable("seen", Thing(2).into()));
    game.run.expect(&[("", "running, stop follow, start follow(2,\"Calm\")")]);
    game.run.agent.forget_things(|thing| thing == Thing(3));
    game.run.expect(&[("", "running, update follow")]);
    game.run.agent.forget_things(|thing| thing == Thing(2));
    game.run.expect(&[("", "running, stop follow, start follow(null,\"Calm\")")]);
}

/// The input of a world in which every thing has another number.
fn renumbered(input: &TickInput, map: fn(Thing) -> Thing) -> TickInput {
    let value = |value: &mut Value| *value = value.as_thing().map_or(*value, |thing| map(thing).into());
    let mut input = input.clone();
    for (_, arguments, reading) in &mut input.set {
        arguments.iter_mut().for_each(value);
        match reading {
            Reading::Value(read) => value(read),
            Reading::Things(things) => things.iter_mut().for_each(|thing| *thing = map(*thing)),
        }
    }
    input.outputs.iter_mut().for_each(|output| value(&mut output.value));
    for event in &mut input.events {
        *event = event.sender().map_or(*event, |sender| Event::new(event.id(), event.fields()).sent_by(map(sender)));
    }
    input
}

#[test]
fn no_old_number_is_left_anywhere_in_an_agent() {
    const OLD: u64 = 0x5eed_01d0;
    let holds_old = |agent: &Agent| agent.save().chunks(4).any(|word| word == (OLD as u32).to_le_bytes());
    let mut held = 0;
    for seed in 7000..7150 {
        let program = compile(&random::mixed(seed), None).unwrap();
        let mut agent = Agent::new(&program, seed);
        let mut host = BenchHost::new(&program);
        for input in random::script(seed, &program, 12) {
            let input = renumbered(&input, |thing| Thing(OLD << 32 | thing.0 & 7));
            input.prepare(&mut host);
            agent.tick(input.elapsed, &input.events, &mut host);
            host.end_tick();
        }
        held += usize::from(holds_old(&agent));
        agent.map_things(|thing| Some(Thing(thing.0 & 7)));
        assert!(!holds_old(&agent), "seed {seed}");
    }
    assert!(held > 30, "only {held} agents remembered a thing");
}

#[test]
fn a_team_renumbers_its_members_and_what_they_share() {
    let mut project = random::team_project(1);
    let main = project.main_behaviour().unwrap().id;
    project.behaviour_mut(main).unwrap().table_mut().unwrap().team.as_mut().unwrap().shared = vec!["seen".into()];
    let program = compile(&project, None).unwrap();
    let mut agent = Agent::new(&program, 0);
    assert!(agent.set_variable("seen", Thing(7).into()));
    let mut team = Coordinator::new(&program).unwrap();
    assert!((1..=3).all(|member| team.consult(Thing(member), &mut agent, &[], &mut BenchHost::new(&program))));
    team.revise(20);

    let mut team = Coordinator::restore(&program, &team.save()).unwrap();
    team.map_things(renumber);
    assert_eq!(Vec::from_iter(team.council().seats.iter().flatten().map(|seat| seat.member)), [11, 13]);
    team.instruct(Thing(13), &mut agent);
    assert_eq!(agent.variable("seen"), Some(Thing(17).into()));
}
