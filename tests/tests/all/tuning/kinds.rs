//! A character that is a kind of another.

use ethogram_core::check;
use ethogram_core::names::stage::{self, Part};
use ethogram_core::project::stage::{Effect, MAX_ANCESTORS, Occasion, Placement, Property, Rule, Tile, Trait};
use ethogram_core::project::{Character, Project};
use ethogram_runtime::Thing;
use ethogram_tests::draw::{action_with, id, set, tree};

use super::{CAPTAIN, GUARD, barracks, errors, read, run_for};

fn captain(project: &Project) -> Character {
    project.completed_named("Captain").unwrap().into_owned()
}

/// Adds one who stands at the left, looks along the row, and runs this behaviour.
fn with_onlooker(mut project: Project, root: ethogram_tests::draw::Branch) -> Project {
    project.behaviours.push(tree("Look", root));
    // Before the others, so that a kind does not simply follow its parent in the list.
    project.characters.insert(1, Character { behaviour: Some("Look".into()), ..Character::new(id("Thief"), "Thief") });
    project.scenarios[0].things.push(Placement::new(id("thief"), "Thief", Tile(1, 2)));
    project
}

#[test]
fn it_counts_as_its_parent_and_not_the_other_way_round() {
    let sees = |kind: &str, removed: usize| {
        let mut project = with_onlooker(barracks(), set("total", &format!("if sees({kind}) then 1 else 0")));
        project.scenarios[0].things.remove(removed);
        read(&run_for(&project, 1), Thing(2), "total") == 1.0
    };
    assert!(sees("Guard", 0) && sees("Captain", 0));
    assert!(sees("Guard", 1) && !sees("Captain", 1));
    assert!(!sees("Thief", 0));
}

#[test]
fn its_parents_rules_and_measures_take_it_in() {
    let mut project = barracks();
    let wound = |by: &str| vec![Effect::Change { whom: "".into(), property: "health".into(), by: by.into() }];
    project.scenarios[0].rules =
        vec![Rule::new("Guard", Occasion::Start, wound("-1")), Rule::new("Captain", Occasion::Start, wound("-10"))];
    let run = run_for(&project, 1);
    let health = |thing| run.now().world().unwrap().body(thing).unwrap().figure.properties[0];
    assert_eq!([GUARD, CAPTAIN].map(health), [49.0, 39.0]);
    assert_eq!(run.now().measures(), [("strength", 88.0)]);
}

#[test]
fn no_warning_misses_the_parent_where_only_a_kind_is_placed() {
    let mut project = with_onlooker(barracks(), action_with("move_to", &[("target", "nearest(Guard)")]));
    project.scenarios[0].rules.push(Rule::new("Guard", Occasion::Start, vec![Effect::End]));
    let count = |project: &Project| check(project).len();
    let with_both = count(&project);
    project.scenarios[0].things.remove(0);
    assert_eq!(count(&project), with_both);
    project.scenarios[0].things.remove(0);
    assert_eq!(count(&project), with_both + 2);
}

#[test]
fn it_follows_its_parent_in_all_that_it_does_not_override() {
    let mut project = barracks();
    let mut edited = captain(&project);
    assert_eq!((edited.speed, edited.behaviour.as_deref(), edited.properties.len()), (5.0, Some("Watch"), 1));
    // The speed that a new character has is an override like any other.
    edited.speed = 3.0;
    edited.properties.push(Property::new("rank"));
    project.store_completed(edited);
    assert_eq!(project.characters[1].overridden(), [Trait::Variant, Trait::Speed]);

    let guard = &mut project.characters[0];
    guard.speed = 3.0;
    guard.senses.hearing = 2.0;
    guard.properties[0].initial = 70.0;
    project.store_completed(Character { note: "An edit to something else".into(), ..captain(&project) });
    project.characters[0].speed = 9.0;
    let project = ethogram_core::file::from_text(&ethogram_core::file::to_text(&project)).unwrap();
    let now = captain(&project);
    assert_eq!((now.speed, now.senses.hearing), (3.0, 2.0));
    assert_eq!(Vec::from_iter(now.properties.iter().map(|it| it.initial)), [70.0, 100.0]);
}

#[test]
fn it_keeps_what_it_had_when_it_stops_being_a_kind_and_shows_only_differences_when_it_is_one_again() {
    let mut project = barracks();
    project.make_kind_of(id("Captain"), None);
    assert_eq!((project.characters[1].speed, project.characters[1].properties.len()), (5.0, 1));
    project.make_kind_of(id("Captain"), Some(id("Guard")));
    assert_eq!(project.characters[1].overridden(), [Trait::Variant]);
    assert_eq!(project.characters[1].properties, []);
}

#[test]
fn another_behaviour_does_not_inherit_the_variant() {
    let mut project = barracks();
    project.behaviours.push(tree("Rest", set("total", "0")));
    project.characters[0].variant = Some("Boss".into());
    project.characters[1].run(Some("Rest".into()));
    assert_eq!(captain(&project).variant, None);
    assert_eq!(errors(&project), [""; 0]);
}

#[test]
fn an_override_follows_the_rename_of_its_property() {
    let mut project = barracks();
    project.characters[1].properties =
        vec![Property { initial: 90.0, ..Property::new("health") }, Property::new("rank")];
    project.scenarios[0].things[1].properties.insert("health".into(), 5.0);
    assert!(stage::rename(&mut project, id("Guard"), Part::Property(0), "rank").is_err());
    stage::rename(&mut project, id("Guard"), Part::Property(0), "life").unwrap();
    let health = &captain(&project).properties[0];
    assert_eq!((health.name.as_str(), health.initial), ("life", 90.0));
    assert!(project.scenarios[0].things[1].properties.contains_key("life"));
}

#[test]
fn a_circle_a_missing_parent_and_too_long_a_line_are_errors() {
    let mut project = barracks();
    project.characters[0].kind_of = Some("Captain".into());
    assert!(errors(&project).contains(&"“Guard” is a kind of “Captain”, which leads back to it.".into()));
    project.characters[0].kind_of = Some("Guard".into());
    assert_eq!(errors(&project), ["“Guard” is a kind of “Guard”, which leads back to it."]);
    project.characters[0].kind_of = Some("Soldier".into());
    assert_eq!(errors(&project), ["There is no character called “Soldier”."]);

    let mut project = barracks();
    for rank in 2..=MAX_ANCESTORS + 1 {
        assert_eq!(errors(&project), [""; 0]);
        let name = format!("Rank{rank}");
        let kind_of = project.characters.last().map(|last| last.name.clone());
        project.characters.push(Character { kind_of, ..Character::new(id(&name), &name) });
    }
    assert_eq!(errors(&project), ["“Rank17” is a kind of more than the limit of 16 characters."]);
}
