//! What the checker knows of how the arena's sensors hang together, and that the arena keeps to it.

use ethogram_core::arena::{Stage, World};
use ethogram_core::project::offer::{Placeholder, Relation};
use ethogram_core::project::stage::{Map, Placement, Tile};

use super::*;

fn pair(there: &str, back: &str) -> Project {
    let chase = state("Chase", vec![]).to("Search", Trigger::None, there);
    in_arena(vec![machine("Main", vec![chase, state("Search", vec![]).to("Chase", Trigger::None, back)])])
}

#[test]
fn a_loop_that_needs_readings_which_the_arena_never_gives_together_is_not_reported() {
    for (there, back) in [
        ("time_since_seen(Player) > 10", "sees(Player)"),
        ("time_since_seen(Player) > 1", "touching(Player) or notices(Player)"),
        ("not knows_of(Anything)", "sees(Player)"),
        ("nearest(Player) = nothing", "count(in_sight(Player)) > 0"),
        ("not knows_of(Player)", "distance_to(nearest(Player)) < 5"),
        ("not sees(Player)", "is_touching(nearest(Player))"),
        ("last_noise = nothing", "hears_noise"),
    ] {
        assert_eq!(check(&pair(there, back)), [], "{there}, and {back}");
    }
}

#[test]
fn a_loop_that_the_arena_can_set_off_is_still_reported() {
    for (there, back) in [
        ("time_since_seen(Player) > 10", "knows_of(Player)"),
        ("time_since_seen(Player) > 10", "sees(Enemy)"),
        ("not touching(Player)", "sees(Player)"),
    ] {
        assert_eq!(codes(&pair(there, back)), ["instant-loop"], "{there}, and {back}");
    }
    // A team's sensors mean what its game makes of them, whatever they are called.
    let mut project = pair("time_since_seen(Player) > 10", "sees(Player)");
    project.model = ModelSource::Own(project.game_model().into_owned());
    assert_eq!(codes(&project), ["instant-loop"]);
}

#[test]
fn a_loop_that_changes_what_it_senses_is_let_be() {
    let marking = |when| {
        let mark = vec![Step::Do(Invocation::new("mark", &[("place", "myself")]))];
        in_arena(vec![machine("Main", vec![state("Here", vec![]).to("Here", Trigger::None, when).taking(mark)])])
    };
    assert_eq!(codes(&marking("not is_marked(myself)")), [""; 0]);
    assert_eq!(codes(&marking("sees(Player)")), ["instant-loop"]);
}

#[test]
fn the_other_warnings_use_the_relations_too() {
    assert_eq!(codes(&with_tree(condition("touching(Player) and not sees(Player)"))), ["never-true"]);
    assert_eq!(codes(&with_tree(condition("distance_to(nearest(Player)) < 0"))), ["never-true"]);
    let rows = priority(vec![("sees(Player)", action("stand")), ("touching(Player)", action("say"))]);
    assert_eq!(codes(&with_tree(rows)), ["covered"]);
}

/// Each relation, for each of a few kinds and things.
fn cases() -> Vec<[String; 2]> {
    let mut cases = Vec::new();
    for relation in Relation::all() {
        let values: &[&str] = match relation.about {
            Placeholder::Kind => &["Player", "Food", "Enemy", "Anything"],
            Placeholder::Thing => &["nearest(Player)", "nearest(Food)", "last_noise"],
            Placeholder::None => &[""],
        };
        let filled = |text: &str, value: &str| {
            text.replace("(kind)", &format!("({value})"))
                .replace("(thing)", &format!("({value})"))
                .replace("thing = ", &format!("{value} = "))
        };
        cases.extend(values.iter().map(|value| [filled(relation.when, value), filled(relation.then, value)]));
    }
    cases
}

/// Agents roam a walled yard, make noises, pick up, drop and eat food, and forget. Each counts, for every case, the
/// ticks in which its first side held, and those in which the second then did not.
fn busy_yard(cases: &[[String; 2]]) -> Project {
    let mut project = in_arena(Vec::new());
    let mut counts = Vec::new();
    for (number, [when, then]) in cases.iter().enumerate() {
        for (name, test) in
            [(format!("met{number}"), when.clone()), (format!("broken{number}"), format!("({when}) and not ({then})"))]
        {
            counts.push(set(&name, &format!("{name} + (if {test} then 1 else 0)")));
            project.variables.push(variable(&name, Type::Whole));
        }
    }
    let food = [("target", "nearest(Food)")];
    let for_a_while = |child| above(child, |child| NodeKind::TimeLimit { seconds: "2".into(), child });
    let errands = vec![
        for_a_while(action("wander")),
        for_a_while(action_with("move_to", &food)),
        action_with("pick_up", &food),
        for_a_while(action_with("move_to", &[("target", "nearest(Player)")])),
        action("make_noise"),
        action("drop"),
        action_with("forget", &[("kind", "Player")]),
        action_with("consume", &food),
    ];
    let errands = group(GroupOp::And, Pace::InOrder, false, errands)
        .with(|it| it.continuous = Some(Continuous { keep_trying: true, ..Continuous::default() }));
    project.behaviours = vec![tree("Main", together(vec![errands, sequence(counts).until("")]))];
    project.characters[0].behaviour = Some("Main".into());
    project.characters[0].senses.forgets_after = Some(3.0);
    project.characters.push(Character::new(id("food"), "Food"));

    let map = Map::from_rows(&["..........", "...##.....", "...#....##", "........#."]);
    let mut yard = Scenario { map, ..Scenario::new(id("yard"), "Yard") };
    let ids = &mut Ids::seeded(3);
    for (team, at) in [("red", Tile(0, 0)), ("blue", Tile(7, 0)), ("red", Tile(5, 3))] {
        yard.things.push(Placement { team: Some(team.into()), ..Placement::new(ids.fresh(), "Player", at) });
    }
    yard.things
        .extend([Tile(2, 0), Tile(6, 1), Tile(9, 3), Tile(1, 3)].map(|at| Placement::new(ids.fresh(), "Food", at)));
    project.scenarios.push(yard);
    project
}

#[test]
fn the_arena_keeps_to_every_relation() {
    let cases = cases();
    let project = busy_yard(&cases);
    let stage = Stage::new(&project, &project.scenarios[0]).unwrap();
    let mut met = vec![0; cases.len()];
    for seed in 0..2 {
        let mut world = World::new(&stage, seed);
        (0..900).for_each(|_| world.tick());
        for agent in world.agents().filter_map(|thing| world.agent(thing)) {
            for (number, [when, then]) in cases.iter().enumerate() {
                met[number] += agent.variable(&format!("met{number}")).unwrap().as_whole();
                assert_eq!(agent.variable(&format!("broken{number}")), Some(Value::Whole(0)), "{when}, and not {then}");
            }
        }
    }
    // Nobody carries a player.
    let never_met = cases.iter().zip(met).filter(|(case, met)| *met == 0 && !case[0].contains("carr"));
    assert_eq!(Vec::from_iter(never_met.map(|(case, _)| &case[0])), [""; 0]);
}
