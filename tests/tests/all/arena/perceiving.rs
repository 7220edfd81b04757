use ethogram_core::arena::{Change, Figure, Grid, Input, Point};
use ethogram_core::project::stage::{Command, Cue, Field, Ray, View};
use ethogram_core::project::{Formula, offer};
use ethogram_runtime::internal::Random;
use ethogram_runtime::{SensorId, Value};
use ethogram_tests::draw::{action, action_with, priority, sequence, wait};

use super::*;

#[test]
fn sight_is_a_wedge_that_walls_block() {
    let mut project = staged(&["...W......", ".....I....", "B..A.#H...", "....F.....", "..........", ".........Z"]);
    assert!(holds(&project, "sees(I) and sees(F)"));
    assert!(holds(&project, "not (sees(B) or sees(W) or sees(H) or knows_of(H))"));
    character(&mut project, "A").senses.views[0].range = 6.0;
    assert!(holds(&project, "not sees(Z) and nearest(Z) = nothing"));
    character(&mut project, "A").senses.views.push(View { direction: 180.0, angle: 20.0, range: 5.0 });
    assert!(holds(&project, "sees(B) and not sees(W)"));
}

#[test]
fn a_ray_is_a_line_and_a_radius_passes_through_walls() {
    let mut project = staged(&["..N.", "A#H.", "....", "D..."]);
    let senses = &mut character(&mut project, "A").senses;
    (senses.views, senses.rays) = (Vec::new(), [0.0, 90.0].map(|direction| Ray { direction, range: 9.0 }).into());
    assert!(holds(&project, "sees(D) and not sees(H) and not sees(N)"));
    character(&mut project, "A").senses.radius = 2.1;
    assert!(holds(&project, "sees(H) and not sees(N)"));
}

#[test]
fn sight_does_not_slip_between_two_walls_that_meet_at_a_corner() {
    assert!(holds(&staged(&["A#", "#H"]), "not sees(H) and not has_seen(place(position(1.5, 1.5)))"));
}

#[test]
fn each_in_a_dense_crowd_perceives_just_what_its_senses_reach() {
    let mut random = Random::seeded(3);
    let mut letter = || char::from(b"ABCDE###........"[random.between(0, 15) as usize]);
    let rows: Vec<String> = (0..14).map(|_| (0..22).map(|_| letter()).collect()).collect();
    let mut project = staged(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let view = |direction, angle, range| View { direction, angle, range };
    let senses = [
        ("A", vec![view(0.0, 140.0, 6.0)], 0.0),
        ("B", vec![view(0.0, 20.0, 18.0)], 0.0),
        ("C", vec![view(0.0, 300.0, 9.0)], 0.0),
        ("D", vec![view(90.0, 60.0, 4.0), view(-120.0, 45.0, 11.0)], 0.0),
        ("E", vec![view(0.0, 90.0, 7.0)], 3.5),
    ];
    for (name, views, radius) in senses {
        behave(&mut project, name, action("wander"));
        let senses = &mut character(&mut project, name).senses;
        (senses.views, senses.radius) = (views, radius);
    }
    let (mut world, grid, mut counts) = (start(&project), Grid::new(&project.scenarios[0].map), [0; 2]);
    assert!(world.bodies().len() > 80);
    for _ in 0..12 {
        run(&mut world, 4);
        let figures: Vec<Figure> = world.bodies().iter().map(|body| body.figure.clone()).collect();
        world.tick();
        for (me, other) in figures.iter().flat_map(|me| figures.iter().map(move |other| (me, other))) {
            let (senses, distance) = (&world.stage().character(me.kind).senses, f64::from(me.at.distance(other.at)));
            let bearing = f64::from((other.at - me.at).heading() - me.heading);
            let is_clear = grid.reach(me.at, other.at).distance(other.at) < 1e-3;
            let [surely, possibly] = [-0.05, 0.05].map(|margin| {
                let is_in = |view: &View| {
                    let off_centre = ((bearing - view.direction + 180.0).rem_euclid(360.0) - 180.0).abs();
                    distance <= view.range + margin && off_centre <= view.angle / 2.0 + margin
                };
                distance <= senses.radius + margin || (is_clear && senses.views.iter().any(is_in))
            });
            let perceives = world.knowledge(me.id).unwrap().perceives(other.id);
            if me.id == other.id {
                assert!(!perceives);
            } else if distance > 1.0 && surely == possibly {
                assert_eq!(perceives, surely, "{me:?} and {other:?}");
                counts[usize::from(perceives)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn a_noise_gives_its_place_to_those_who_can_hear_it() {
    let mut project = staged(&["A...#....", "....#..N.", "........."]);
    behave(&mut project, "N", sequence(vec![action_with("make_noise", &[("loudness", "8")]), wait("99", "", "")]));
    behave(
        &mut project,
        "A",
        sequence(vec![wait("", "", "noise"), action_with("move_to", &[("target", "last_noise")])]),
    );
    character(&mut project, "A").senses.knows_layout = true;
    assert_eq!(tile(&after(&project, 200), "A"), Tile(7, 1));
    character(&mut project, "A").senses.hearing = 6.0;
    assert_eq!(tile(&after(&project, 200), "A"), Tile(0, 0));
}

/// What every sensor answers, for a few choices of arguments.
fn readings(project: &Project, world: &World, thing: Thing, target: Thing) -> Vec<Option<Value>> {
    let model = project.game_model();
    let mut values = Vec::new();
    for (sensor, number) in model.sensors.iter().zip(0..) {
        for option in 0..3 {
            let argument = |parameter: &ethogram_core::project::Parameter| match parameter.ty {
                Type::Thing => Value::Thing(target),
                Type::Choice(_) => Value::Choice(option),
                _ => Value::Number(3.0),
            };
            values.push(world.read(
                thing,
                SensorId(number),
                &sensor.parameters.iter().map(argument).collect::<Vec<_>>(),
            ));
        }
    }
    values
}

#[test]
fn a_pursuer_who_loses_sight_at_a_junction_acts_the_same_whichever_way_its_target_turned() {
    let mut rows = vec!["#########..", "#########.#"];
    rows.extend(["#########.#"; 9]);
    rows.push("A....T....#");
    rows.extend(["#########.#"; 10]);
    rows.push("#########..");
    let mut project = staged(&rows);
    let chase = |verb: &str| {
        priority(vec![("knows_of(T)", action_with(verb, &[("target", "nearest(T)")])), ("", action("explore"))])
    };
    character(&mut project, "A").fields.push(Field { attracts: true, ..Field::threat("T") });
    character(&mut project, "T").speed = 9.0;
    for verb in ["move_to", "follow"] {
        behave(&mut project, "A", chase(verb));
        let [mut up, mut down] = [0, 22].map(|end| {
            let mut project = project.clone();
            character(&mut project, "T").senses.knows_layout = true;
            project.scenarios[0].things[1].script = vec![Cue(0, Command::GoTo(Tile(10, end)))];
            start(&project)
        });
        let (pursuer, target) = (the(&up, "A"), the(&up, "T"));
        // It is put round the corner from the middle of the junction, so that its last step gives nothing away.
        run(&mut up, 21);
        run(&mut down, 21);
        for (world, y) in [(&mut up, 9.5), (&mut down, 13.5)] {
            assert!(world.knowledge(pursuer).unwrap().sighting(target).is_some());
            world.give(Input { thing: target, change: Change::Drag(Point::new(9.5, y)) });
        }
        let mut reached_junction = false;
        for _ in 0..160 {
            up.tick();
            down.tick();
            assert_eq!(up.body(pursuer), down.body(pursuer));
            assert_eq!(up.knowledge(pursuer), down.knowledge(pursuer));
            assert_eq!(readings(&project, &up, pursuer, target), readings(&project, &down, pursuer, target));
            reached_junction |= tile(&up, "A").0 >= 8;
        }
        assert!(reached_junction);
        assert_eq!([tile(&up, "T"), tile(&down, "T")], [Tile(10, 0), Tile(10, 22)]);
    }
}

#[test]
fn walls_that_it_has_not_seen_do_not_change_what_it_does() {
    let [open, shut] = [".", "#"].map(|door| {
        let mut project =
            staged(&["A....#......", ".....#......", ".....#######", &format!("..........{door}."), "############"]);
        character(&mut project, "A").senses.views[0].range = 3.0;
        behave(&mut project, "A", action_with("move_to", &[("target", "place(position(11.5, 3.5))")]));
        track(&project, "A", 120)
    });
    assert_eq!(open, shut);
    assert!(open.len() > 4);
}

#[test]
fn it_remembers_an_item_until_it_sees_that_the_place_is_empty() {
    let mut project = staged(&["A...F"]);
    let turn = |x: &str| action_with("face", &[("target", &format!("place(position({x}, 0.5))"))]);
    behave(&mut project, "A", sequence(vec![turn("-9"), wait("1", "", ""), turn("9"), wait("9", "", "")]));
    let mut world = after(&project, 30);
    let (agent, food) = (the(&world, "A"), the(&world, "F"));
    world.give(Input { thing: food, change: Change::Property("power".into(), 7.0) });
    world.give(Input { thing: agent, change: Change::Drag(Point::new(1.5, 0.5)) });
    run(&mut world, 5);
    let remembered = world.knowledge(agent).unwrap().sighting(food).unwrap();
    assert_eq!((remembered.figure.at.tile(), remembered.figure.properties[0]), (Tile(4, 0), 50.0));

    project.scenarios[0].map = Map::from_rows(&[".....", "#####", "....."]);
    let mut world = after(&project, 30);
    world.give(Input { thing: food, change: Change::Drag(Point::new(4.5, 2.5)) });
    run(&mut world, 10);
    assert!(world.knowledge(agent).unwrap().sighting(food).is_some());
    run(&mut world, 60);
    assert!(world.knowledge(agent).unwrap().sighting(food).is_none());
}

#[test]
fn a_threat_falls_off_with_distance_fades_with_time_and_bends_paths() {
    let mut project = staged(&[".........", ".#######.", "A...G...F"]);
    behave(&mut project, "A", action_with("move_to", &[("target", "place(position(8.5, 2.5))")]));
    character(&mut project, "A").senses.knows_layout = true;
    assert!(track(&project, "A", 250).contains(&Tile(4, 2)));
    character(&mut project, "A").fields.push(Field { reach: 2.0, fade: 5.0, ..Field::threat("G") });
    let wary = track(&project, "A", 250);
    assert!(wary.contains(&Tile(4, 0)) && !wary.contains(&Tile(4, 2)));

    let felt = |ticks, x| {
        let world = after(&project, ticks);
        world.field_of(the(&world, "A"))(Point::new(x, 2.5))
    };
    assert_eq!([felt(1, 4.5), felt(1, 5.5), felt(1, 6.5)], [10.0, 5.0, 0.0]);
    assert!(felt(150, 4.5) < felt(50, 4.5) && felt(150, 4.5) > 0.0);
}

#[test]
fn the_safest_thing_is_not_always_the_nearest() {
    let mut project = staged(&["F.....A.G.F"]);
    character(&mut project, "A").senses.views[0].angle = 360.0;
    assert!(holds(&project, "safest(F) = nearest(F)"));
    character(&mut project, "A").fields.push(Field::threat("G"));
    assert!(holds(&project, "position_of(safest(F)).x < 1 and position_of(nearest(F)).x > 10"));
}

#[test]
fn the_best_tile_by_a_filter_and_a_score_is_cover() {
    let mut project = staged(&["A......E", "...#....", "...#....", "........"]);
    character(&mut project, "A").senses.knows_layout = true;
    let cover = "best(tiles_within(6), hidden_from(it, nearest(E)), -distance_to(it))";
    behave(&mut project, "A", sequence(vec![action_with("move_to", &[("target", cover)]), wait("99", "", "")]));
    let world = after(&project, 100);
    let [agent, enemy] = ["A", "E"].map(|name| world.body(the(&world, name)).unwrap().figure.at);
    assert!(!world.stage().grid().is_clear(enemy, agent));
    assert_eq!(agent.tile(), Tile(0, 1));
}

#[test]
fn a_mark_is_its_own_and_shows_at_once() {
    let mut project = staged(&["A.B"]);
    project.variables.push(variable("at_once", Type::YesNo));
    let mark = action_with("mark", &[("place", "nearest(B)"), ("mark", "Danger")]);
    let go = action_with("move_to", &[("target", "marked(Danger)")]);
    behave(
        &mut project,
        "A",
        sequence(vec![mark, set("at_once", "is_marked(nearest(B), Danger)"), wait("0.1", "", ""), go]),
    );
    behave(&mut project, "B", wait("9", "", ""));
    let world = after(&project, 40);
    assert_eq!(world.agent(the(&world, "A")).unwrap().variable("at_once"), Some(true.into()));
    assert_eq!(tile(&world, "A"), Tile(2, 0));
    assert_eq!(world.knowledge(the(&world, "B")).unwrap().marked_tiles().count(), 0);
}

#[test]
fn every_default_of_the_game_model_compiles() {
    let mut project = staged(&["A"]);
    behave(&mut project, "A", wait("1", "", ""));
    assert!(ethogram_core::compile(&project, None).is_ok());
    let model = project.game_model();
    assert_eq!(model.actions.len(), offer::Verb::all().count());
    assert!(offer::Verb::all().zip(&model.actions).all(|(verb, action)| verb.name() == action.name));
    assert!(model.sensors.iter().all(|sensor| !sensor.help.is_empty() && !sensor.category.is_empty()));
    let vocabulary = ethogram_core::vocabulary::Vocabulary::new(&project);
    assert_eq!(vocabulary.type_of(&Formula::from("power < 30 and not sees(A)"), None), Ok(Type::YesNo));
}

#[test]
fn a_noise_is_kept_for_a_moment_to_be_shown() {
    let mut project = staged(&["..N"]);
    behave(&mut project, "N", sequence(vec![action_with("make_noise", &[("loudness", "8")]), wait("99", "", "")]));
    let shown = |ticks| Vec::from_iter(after(&project, ticks).noises().iter().map(|it| (it.at.tile(), it.loudness)));
    assert_eq!(shown(ethogram_core::arena::Noise::SHOWN_TICKS), [(Tile(2, 0), 8.0)]);
    assert_eq!(shown(ethogram_core::arena::Noise::SHOWN_TICKS + 1), []);
}
