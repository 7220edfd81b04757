//! The samples that ship with the editor.

use ethogram_core::arena::{Change, Input, Point, Stage, World};
use ethogram_core::{Project, Trial, file};

fn open(name: &str) -> Project {
    file::from_text(ethogram_samples::named(name).unwrap().text).unwrap()
}

#[test]
fn each_checks_clean_and_saves_to_the_same_bytes() {
    for sample in ethogram_samples::ALL.iter().chain(ethogram_samples::TEMPLATES) {
        let project = file::from_text(sample.text).unwrap();
        assert_eq!(ethogram_core::check(&project), [], "{}", sample.name);
        assert_eq!(file::to_text(&project), sample.text, "{}", sample.name);
    }
}

#[test]
fn a_seed_decides_a_run_and_each_measure_is_above_zero() {
    for (sample, scenario, measure, ticks) in [
        ("xman", "eat", "meals", 1000),
        ("guard", "patrol", "catches", 2500),
        ("maze", "one-ghost", "pellets", 400),
        ("maze", "three-ghosts", "pellets", 400),
    ] {
        let trial = Trial::new(&open(sample), scenario).unwrap();
        let [first, again, other] = [1, 1, 2].map(|seed| trial.run(seed, Some(ticks)));
        assert_eq!(first, again);
        assert_ne!(first.hash, other.hash, "{scenario}");
        assert_eq!(first.fault, None);
        assert!(first.measures.iter().any(|(name, value)| name == measure && *value > 0.0), "{first:?}");
    }
}

#[test]
fn a_clone_of_a_world_carries_on_as_the_original_does() {
    for sample in ethogram_samples::ALL {
        let project = open(sample.name);
        let Some(scenario) = project.scenarios.first() else { continue };
        let mut world = World::new(&Stage::new(&project, scenario).unwrap(), 3);
        (0..333).for_each(|_| world.tick());
        let mut clone = world.clone();
        for _ in 0..300 {
            world.tick();
            clone.tick();
            clone = clone.clone();
        }
        assert_eq!(clone.hash(), world.hash(), "{}", sample.name);
    }
}

#[test]
fn a_guard_calls_the_others_to_where_it_last_saw_the_player() {
    let project = open("guard");
    let mut world = World::new(&Stage::new(&project, project.scenario_named("stealth").unwrap()).unwrap(), 1);
    let (far_guard, player, seen_at) = (World::placed(2), World::placed(3), Point::new(13.5, 1.5));
    world.give(Input { thing: player, change: Change::Drag(seen_at) });
    while world.speech(World::placed(0)) != Some("Stop, thief!") {
        assert!(world.ticks() < 100 && !world.is_over());
        world.tick();
    }
    world.give(Input { thing: player, change: Change::Drag(Point::new(1.5, 13.5)) });
    let distances = (0..300).map(|_| (world.tick(), world.body(far_guard).unwrap().figure.at.distance(seen_at)).1);
    assert!(distances.fold(f32::MAX, f32::min) < 0.1);
    assert!(world.knowledge(far_guard).unwrap().sighting(player).is_none());
}

#[test]
fn something_happens_in_each_template_before_the_player_moves() {
    for template in ethogram_samples::TEMPLATES {
        let project = file::from_text(template.text).unwrap();
        let outcome = Trial::new(&project, &project.scenarios[0].name).unwrap().run(1, Some(1500));
        assert!(outcome.fault.is_none() && outcome.measures[0].1 > 0.0, "{}: {outcome:?}", template.name);
    }
}
