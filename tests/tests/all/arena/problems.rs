use ethogram_core::project::Range;
use ethogram_core::project::stage::{Effect, Field, Occasion, Route, Rule, Zone};

use super::*;

#[test]
fn what_keeps_a_scenario_from_running_is_said_plainly() {
    fn rule(project: &mut Project, who: &str, on: Occasion, then: Vec<Effect>) {
        project.scenarios[0].rules.push(Rule::new(who, on, then));
    }
    type Case = (fn(&mut Project), &'static str);
    let cases: [Case; 18] = [
        (
            |it| it.scenarios[0].things[0].at = Tile(1, 0),
            "“A” is in a wall, at column 2, row 1. Move it, or paint ground there.",
        ),
        (|it| it.scenarios[0].things[0].at = Tile(i32::MAX, -4), "“A” is off the map"),
        (
            |it| it.scenarios[0].map = Map::default(),
            "The map has no tiles. Give it a width and a height, or import one.",
        ),
        (|it| it.scenarios[0].map = Map::walled(3000, 3), "The map is 3000 by 3 tiles, and the limit is 2048 by 2048."),
        (|it| it.scenarios[0].map = Map::from_rows(&["..", "."]), "Row 2 of the map is 1 tiles long"),
        (|it| it.scenarios[0].map = Map::from_rows(&[".é"]), "The map has “é” at column 2, row 1."),
        (|it| it.scenarios[0].map = Map::from_rows(&["##"]), "The map is all wall."),
        (|it| it.scenarios[0].things[0].character = "Gone".into(), "There is no character called “Gone”."),
        (|it| it.scenarios[0].things[0].route = Some("Round".into()), "There is no route called “Round”."),
        (|it| it.characters[0].behaviour = Some("Eat".into()), "There is no behaviour called “Eat”."),
        (|it| it.characters[0].speed = 1e30, "Give it a value from 0 to 20."),
        (|it| it.characters[0].properties[0].range = Range(5.0, 1.0), "The greatest “power” is 1."),
        (|it| it.characters[0].fields.push(Field::threat("Wolf")), "There is no character called “Wolf”."),
        (|it| rule(it, "A", Occasion::Enters("Den".into()), vec![]), "In rule 1: There is no zone called “Den”."),
        (|it| rule(it, "", Occasion::Every(0.0), vec![Effect::End]), "In rule 1: The number of seconds is 0."),
        (
            |it| rule(it, "", Occasion::Start, vec![Effect::Remove { whom: "".into() }]),
            "It does not say whom it is about.",
        ),
        (
            |it| it.scenarios[0].routes.push(Route { name: "R".into(), points: vec![Tile(1, 0)], ..Route::default() }),
            "Point 1 of the route “R” is in a wall",
        ),
        (
            |it| {
                it.scenarios[0].zones.push(Zone {
                    name: "Z".into(),
                    from: Tile(9, 9),
                    to: Tile(9, 9),
                    ..Zone::default()
                })
            },
            "The zone “Z” is off the map.",
        ),
    ];
    assert_eq!(ethogram_core::check(&staged(&["A#."])), []);
    for (spoil, wanted) in cases {
        let mut project = staged(&["A#."]);
        spoil(&mut project);
        let refused = Stage::new(&project, &project.scenarios[0]).err().unwrap_or_else(|| panic!("{wanted}"));
        assert_eq!(refused, ethogram_core::check(&project));
        assert!(refused.len() == 1 && refused[0].to_string().contains(wanted), "{refused:?}");
        assert!(refused[0].site.part.is_some());
    }
}

#[test]
fn a_rule_with_no_effect_is_warned_of_and_does_not_keep_the_scenario_from_running() {
    let mut project = staged(&["A#."]);
    project.scenarios[0].rules.push(Rule::new("A", Occasion::Start, vec![]));
    let findings = ethogram_core::check(&project);
    assert!(findings.len() == 1 && findings[0].to_string().contains("In rule 1: It has no effect."), "{findings:?}");
    assert!(Stage::new(&project, &project.scenarios[0]).is_ok());
}
