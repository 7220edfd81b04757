use ethogram_core::arena::{Change, Grid, Input, NoteKind, Pathfinder, Point, path_length};
use ethogram_core::project::stage::{Command, Ground, KeyBinding, Route, Zone};
use ethogram_core::project::{Audience, Event, Invocation, NodeKind, Parameter, Sending};
use ethogram_tests::draw::{action, action_with, sequence, wait};
use proptest::prelude::*;

use super::*;

fn on(verb: &str, target: &str) -> Branch {
    action_with(verb, &[("target", target)])
}

fn once(mut steps: Vec<Branch>) -> Branch {
    steps.push(wait("999", "", ""));
    sequence(steps)
}

/// Lengths from one tile to all others, by relaxing every step until nothing changes.
fn relaxed(map: &Map, from: Tile) -> std::collections::BTreeMap<Tile, f64> {
    let cost = |x, y| if let Some(Ground::Cost(cost)) = map.ground(Tile(x, y)) { Some(f64::from(cost)) } else { None };
    let (mut lengths, mut changed) = (std::collections::BTreeMap::from([(from, 0.0)]), true);
    while std::mem::take(&mut changed) {
        for (Tile(x, y), so_far) in lengths.clone() {
            for (a, b) in (x - 1..=x + 1).flat_map(|a| (y - 1..=y + 1).map(move |b| (a, b))) {
                let (Some(ground), Some(_), Some(_)) = (cost(a, b), cost(a, y), cost(x, b)) else { continue };
                let length = so_far + ground * f64::from(a - x).hypot(f64::from(b - y));
                if lengths.get(&Tile(a, b)).is_none_or(|&known| length < known - 1e-9) {
                    changed = true;
                    lengths.insert(Tile(a, b), length);
                }
            }
        }
    }
    lengths
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_path_is_the_cheapest_that_cuts_no_corner(cells in prop::collection::vec(0_u8..8, 64)) {
        let ground = |Tile(x, y)| match cells[(y * 8 + x) as usize] {
            0 | 1 if (x, y) != (0, 0) => Ground::Wall,
            2 => Ground::Cost(4),
            _ => Ground::OPEN,
        };
        let (map, from) = (Map::from_fn(8, 8, ground), Tile(0, 0));
        let (grid, wanted, mut paths) = (Grid::new(&map), relaxed(&map, from), Pathfinder::default());
        for to in (0..64).map(|cell| Tile(cell % 8, cell / 8)) {
            let cost = |path: Vec<Tile>| -> f64 {
                let steps = [from].into_iter().chain(path.clone()).zip(path);
                steps.map(|(a, b)| path_length(a, &[b]) * f64::from(grid.cost(b))).sum()
            };
            let found = paths.shortest(&grid, from, to).map(cost);
            prop_assert_eq!(found.is_some(), wanted.contains_key(&to));
            prop_assert!(found.is_none_or(|found| (found - wanted[&to]).abs() < 1e-6));
        }
    }
}

#[test]
fn with_four_neighbours_it_never_steps_diagonally() {
    let mut project = staged(&["A...", "....", "...F"]);
    behave(&mut project, "A", once(vec![on("move_to", "place(position_of(nearest(F)))")]));
    character(&mut project, "A").senses.knows_layout = true;
    assert!(holds(&project, "abs(path_length_to(nearest(F)) - 3.828) < 0.01"));
    character(&mut project, "A").no_diagonals = true;
    assert_eq!(path_length(Tile(0, 0), &track(&project, "A", 100)[1..]), 5.0);
}

#[test]
fn an_unreachable_target_leads_to_the_nearest_known_point_and_then_fails() {
    let mut project = staged(&["A....#.", ".....#.", ".....#F"]);
    character(&mut project, "A").senses.radius = 9.0;
    behave(&mut project, "A", on("move_to", "nearest(F)"));
    let world = after(&project, 150);
    assert_eq!(tile(&world, "A"), Tile(4, 2));
    let failure = world.failure(the(&world, "A")).unwrap();
    assert!(failure.starts_with("“Move to” failed, because it knows no way there. Let it explore first"), "{failure}");
}

#[test]
fn a_missing_target_is_reported_once() {
    let mut project = staged(&["A#F"]);
    behave(&mut project, "A", on("move_to", "nearest(F)"));
    let mut world = after(&project, 1);
    assert_eq!(world.notes()[0].kind(), NoteKind::Failure);
    assert_eq!(world.notes()[0].text(), "“Move to” failed, because it has no target.");
    world.tick();
    assert!(world.notes().is_empty());
}

#[test]
fn exploring_finds_every_tile_that_can_be_reached() {
    let mut project = staged(&["A.#.....#.", "..#.###.#.", "..#.#.#.#.", "....#...#."]);
    behave(&mut project, "A", once(vec![action("explore").until("all_explored")]));
    let world = after(&project, 600);
    let knowledge = world.knowledge(the(&world, "A")).unwrap();
    assert!(knowledge.has_seen(Tile(5, 2)) && !knowledge.has_seen(Tile(9, 0)));
    assert_eq!(world.activity(the(&world, "A")), None);
}

#[test]
fn a_patrol_loops_or_turns_back_and_wandering_keeps_to_its_zone() {
    let mut project = staged(&["A.....", "......", "......"]);
    let points = vec![Tile(0, 0), Tile(2, 0), Tile(2, 2)];
    project.scenarios[0].routes.push(Route { name: "Round".into(), points, ..Route::default() });
    project.scenarios[0].zones.push(Zone { name: "Pen".into(), from: Tile(3, 0), to: Tile(5, 1), ..Zone::default() });
    character(&mut project, "A").senses.knows_layout = true;
    behave(&mut project, "A", action_with("patrol", &[("route", "Round")]));
    assert_eq!(track(&project, "A", 140)[4..7], [Tile(2, 2), Tile(1, 1), Tile(0, 0)]);
    project.scenarios[0].routes[0].back_and_forth = true;
    assert_eq!(track(&project, "A", 140)[4..7], [Tile(2, 2), Tile(2, 1), Tile(2, 0)]);

    behave(&mut project, "A", action_with("wander", &[("zone", "Pen")]));
    let tiles = track(&project, "A", 600);
    assert!(tiles.len() > 15 && tiles[4..].iter().all(|tile| tile.0 >= 3 && tile.1 <= 1));
}

#[test]
fn fleeing_gains_distance_and_looks_back() {
    let mut project = staged(&["..........A.G"]);
    behave(&mut project, "A", once(vec![action_with("flee", &[("from", "nearest(G)"), ("distance", "10")])]));
    let mut world = after(&project, 40);
    let (agent, ghost) = (the(&world, "A"), the(&world, "G"));
    let sightings: Vec<bool> =
        (0..40).map(|_| (world.tick(), world.knowledge(agent).unwrap().perceives(ghost)).1).collect();
    assert!(!sightings[0] && sightings.contains(&true));
    run(&mut world, 100);
    assert_eq!(tile(&world, "A"), Tile(2, 0));
}

#[test]
fn a_contested_meal_goes_to_one_and_the_order_of_the_list_does_not_decide() {
    let mut project = staged(&["A.F.B"]);
    project.scenarios[0].things[2].facing = 180;
    for name in ["A", "B"] {
        behave(&mut project, name, once(vec![on("move_to", "nearest(F)"), on("consume", "nearest(F)")]));
    }
    let winners = |project: &Project| -> Vec<bool> {
        let stage = Stage::new(project, &project.scenarios[0]).unwrap();
        let winner = |seed| {
            let mut world = World::new(&stage, seed);
            run(&mut world, 40);
            let [a, b] = ["A", "B"].map(|name| power(&world, the(&world, name)));
            assert_eq!((a + b, all(&world, "F").len()), (150.0, 0));
            a > b
        };
        (0..20).map(winner).collect()
    };
    let forwards = winners(&project);
    project.scenarios[0].things.reverse();
    assert_eq!(winners(&project), forwards);
    assert!(forwards.contains(&true) && forwards.contains(&false));
}

#[test]
fn blows_in_one_tick_both_land() {
    let mut project = staged(&["AB"]);
    project.scenarios[0].things[1].facing = 180;
    behave(&mut project, "A", once(vec![action_with("attack", &[("target", "nearest(B)"), ("damage", "50")])]));
    behave(&mut project, "B", once(vec![action_with("attack", &[("target", "nearest(A)"), ("damage", "60")])]));
    let powers = |ticks| {
        let world = after(&project, ticks);
        ["A", "B"].map(|name| power(&world, the(&world, name)))
    };
    assert_eq!([powers(25), powers(26)], [[50.0, 50.0], [0.0, 0.0]]);
}

#[test]
fn things_can_be_carried_pushed_and_kicked() {
    let mut project = staged(&["A.F.........#"]);
    let (fetch, home) = (|| on("move_to", "nearest(F)"), on("move_to", "starting_place"));
    behave(&mut project, "A", once(vec![fetch(), on("pick_up", "nearest(F)"), home, action("drop")]));
    let world = after(&project, 100);
    assert_eq!((tile(&world, "F"), world.body(the(&world, "F")).unwrap().carrier), (Tile(0, 0), None));

    behave(&mut project, "A", once(vec![fetch(), action_with("kick", &[("target", "nearest(F)"), ("strength", "4")])]));
    assert_eq!(tile(&after(&project, 200), "F"), Tile(4, 0));
    behave(
        &mut project,
        "A",
        once(vec![fetch(), action_with("kick", &[("target", "nearest(F)"), ("strength", "40")])]),
    );
    assert!(track(&project, "F", 300).iter().all(|tile| (0..12).contains(&tile.0)));

    character(&mut project, "F").solid = true;
    behave(&mut project, "A", sequence(vec![fetch(), on("push", "nearest(F)")]));
    let world = after(&project, 400);
    assert_eq!([tile(&world, "A"), tile(&world, "F")], [Tile(10, 0), Tile(11, 0)]);
}

#[test]
fn a_path_goes_round_a_solid_thing() {
    let mut project = staged(&["A.R.F", "....."]);
    character(&mut project, "R").solid = true;
    behave(&mut project, "A", once(vec![on("move_to", "place(position_of(nearest(F)))")]));
    let tiles = track(&project, "A", 150);
    assert!(!tiles.contains(&Tile(2, 0)) && tiles.ends_with(&[Tile(4, 0)]));
}

#[test]
fn an_event_reaches_its_audience_with_its_fields() {
    let mut project = staged(&["A.N......T..E"]);
    project.events.push(Event {
        name: "gift".into(),
        fields: vec![Parameter::new("size", Type::Number)],
        ..Event::default()
    });
    for (name, team) in [("A", "Red"), ("N", ""), ("T", "Red"), ("E", "Blue")] {
        character(&mut project, name).team = team.into();
        let accept = action_with("change", &[("property", "power"), ("by", "gift.size")]);
        behave(&mut project, name, once(vec![wait("", "", "gift"), accept]));
    }
    character(&mut project, "A").senses.views[0].range = 20.0;
    for (to, wanted) in [
        (Audience::Everyone, [57.0, 57.0, 57.0]),
        (Audience::Team, [50.0, 57.0, 50.0]),
        (Audience::Within("3".into()), [57.0, 50.0, 50.0]),
        (Audience::Thing("nearest(Enemy)".into()), [50.0, 50.0, 57.0]),
    ] {
        let sending = Sending { event: Invocation::new("gift", &[("size", "7")]), to, ..Sending::default() };
        behave(&mut project, "A", once(vec![Branch::leaf("", NodeKind::Send(sending))]));
        let world = after(&project, 3);
        assert_eq!(["N", "T", "E"].map(|name| power(&world, the(&world, name))), wanted);
    }
}

#[test]
fn a_player_takes_over_and_the_recorded_play_repeats_as_a_script() {
    let mut project = staged(&["A..F.#", "......"]);
    behave(&mut project, "A", action("look_around"));
    let action = Invocation::new("consume", &[("target", "nearest(F)")]);
    character(&mut project, "A").keys.push(KeyBinding { key: "E".into(), action });
    let mut world = after(&project, 3);
    let thing = the(&world, "A");
    for (command, ticks) in
        [(Command::Steer(1, 0), 45), (Command::Press("E".into()), 60), (Command::GoTo(Tile(3, 1)), 60)]
    {
        world.give(Input { thing, change: Change::Command(command) });
        run(&mut world, ticks);
    }
    assert_eq!((tile(&world, "A"), power(&world, thing), world.activity(thing)), (Tile(3, 1), 100.0, None));

    let mut replayed = start(&project);
    while replayed.ticks() < world.ticks() {
        let due: Vec<Input> =
            world.inputs().iter().filter(|input| input.0 == replayed.ticks()).map(|input| input.1.clone()).collect();
        due.into_iter().for_each(|input| replayed.give(input));
        replayed.tick();
    }
    assert_eq!(replayed.hash(), world.hash());
    project.scenarios[0].things[0].script = world.script_of(thing);
    assert_eq!(after(&project, world.ticks()).hash(), world.hash());

    world.give(Input { thing, change: Change::Drag(Point::new(5.5, 0.5)) });
    world.give(Input { thing, change: Change::Command(Command::Release) });
    world.tick();
    assert_eq!((tile(&world, "A"), world.activity(thing).as_deref()), (Tile(3, 1), Some("Look around")));
}
